//! The values after `--vary KEY=`, with ranges and `all` spelled out.

use crate::cards::MAX_SEATS;
use crate::error::{Result, refuse};
use crate::input::{Node, count, fold, limits, quoted, real};
use crate::rules::{Options, PRESETS};

/// What a range or `all` gives is left out if the list has it already, so `7,4..10` makes 7 the baseline.
/// `all` begins with `own`, the value that the key has anyway.
pub(super) fn values(key: &str, list: &Node, own: Option<&str>) -> Result<Vec<Node>> {
    let mut values: Vec<Node> = Vec::new();
    for item in list.items()? {
        let spelled_out = match item.text() {
            Ok(text) if fold(text) == "all" => Some(every_value(key, own)),
            Ok(text) => range(key, text),
            Err(_) => None,
        };
        let Some(texts) = spelled_out.transpose().map_err(|error| error.at(key).at(&item.place))? else {
            values.push(item);
            continue;
        };
        for text in texts {
            if values.len() <= limits::VALUES && values.iter().all(|known| known.text() != Ok(&text)) {
                values.push(Node::new(&text, &item.place));
            }
        }
        if values.len() > limits::VALUES {
            return Err(list.error(format!("`{key}` has more than {} values; vary fewer", limits::VALUES)));
        }
    }
    if values.is_empty() {
        return Err(list.error(format!("`{key}` has no values to vary")));
    }
    Ok(values)
}

fn every_value(key: &str, own: Option<&str>) -> Result<Vec<String>> {
    let table = match key.split('.').collect::<Vec<_>>()[..] {
        ["effect", _] | ["ranks" | "rank", _, "effect"] => "effects",
        ["ranks" | "rank", _, "wild"] => "stacks",
        ["ranks" | "rank", _, table] | [table, ..] => table,
        [] => key,
    };
    let option = Options::catalog().into_iter().find(|option| option.name.split('.').next() == Some(table));
    let all: Vec<String> = match option {
        _ if key == "rules" => PRESETS.map(String::from).into(),
        _ if key == "players" => (2..=MAX_SEATS).map(|players| players.to_string()).collect(),
        Some(option) if !option.domain.is_empty() => {
            option.domain.iter().flat_map(|span| (0..span.count()).map(|index| span.at(index))).collect()
        }
        // Setting it says best what is wrong with the key.
        None if !table.starts_with("bot") => return Ok(vec!["all".into()]),
        _ => refuse!("`all` is for rule options with a fixed set of values; list the values instead"),
    };
    Ok(own.map(String::from).into_iter().chain(all).collect())
}

/// `4..10`, `10..4`, `100..500:50`, `0..0.5:0.1` or `draw1..draw4`, both ends included. `None` for any other text,
/// such as a path or a kind of card.
fn range(key: &str, text: &str) -> Option<Result<Vec<String>>> {
    let (first, rest) = text.split_once("..").filter(|_| !text.contains(['/', '\\', '[']))?;
    let (last, step) = rest.split_once(':').unwrap_or((rest, "1"));
    let stem = first.trim_end().trim_end_matches(|c: char| c.is_ascii_digit());
    let stem = if stem.starts_with(char::is_alphabetic) { stem } else { "" };
    let [first, last] = [first, last.trim_start_matches('=')].map(|end| end.trim());
    let numbers = [first, last, step].map(|part| {
        let part = part.strip_prefix(stem.trim_end()).unwrap_or(part).trim_start();
        let whole = || count(part, 0..=1_000_000_000).map(|number| number as f64);
        // Only bots have fractions. Elsewhere `1.000` must not pass for 1.
        if key.starts_with("bot") { real(part, -1e9..=1e9).or_else(|_| whole()) } else { whole() }
    });
    let spelled_out = || {
        let [first, last, step] = numbers.map(|number| {
            number.map_err(|error| {
                error
                    .at(format!("in {}", quoted(text)))
                    .advise("A range has both ends, as in 4..10 or 100..500:50.")
            })
        });
        let (first, last, step) = (first?, last?, step?);
        let steps = ((last - first).abs() / step + 1e-9).floor();
        if step <= 0.0 {
            refuse!("the step of the range {} must be above 0", quoted(text));
        } else if steps >= limits::VALUES as f64 {
            refuse!(
                "the range {} has more than {} values; give a shorter one, or a step, as in 100..500:50",
                quoted(text),
                limits::VALUES
            );
        }
        let spell = |number: f64| format!("{stem}{}", (number * 1e9).round() / 1e9 + 0.0);
        let value = |index: u32| spell(first + f64::from(index) * step.copysign(last - first));
        let (reached, end) = (value(steps as u32), spell(last));
        if steps == 0.0 && first != last {
            refuse!(
                "the range {} is shorter than its step; give a smaller one, as in 0..0.5:0.1",
                quoted(text)
            );
        } else if reached != end {
            let shorter = format!("{}..{reached}:{step}", value(0));
            refuse!(
                "the steps of the range {} miss its end; write {shorter} to stop at {reached}, or {shorter},{end} \
                 to play {end} too",
                quoted(text)
            );
        }
        Ok((0..=steps as u32).map(value).collect())
    };
    Some(spelled_out())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spelled(key: &str, list: &str) -> Result<String> {
        let values = values(key, &Node::new(list, ""), Options::default().get(key).as_deref())?;
        Ok(values.iter().map(|value| value.text().unwrap()).collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn ranges_and_all_are_spelled_out() {
        for (key, list, expected) in [
            ("hand_size", "7,5..8", "7 5 6 8"),
            ("hand_size", "6 ..= 4", "6 5 4"),
            ("match_to", "0,500..1k:250", "0 500 750 1000"),
            ("bot.0.forget_uno", "0..0.3:0.1", "0 0.1 0.2 0.3"),
            ("effects.7", "swap,draw1..draw3,skip2..3", "swap draw1 draw2 draw3 skip2 skip3"),
            ("effects.7", "next draws 1..2", "next draws 1 next draws 2"),
            ("wild4", "ALL", "restricted free challenge"),
            ("ranks.storm.wild", "all", "false true"),
            ("copies.skip", "all", "2 0 1 3 4 5 6 7 8"),
            ("rules", "../mine.toml,super,super", "../mine.toml super super"),
        ] {
            assert_eq!(spelled(key, list).unwrap(), expected);
        }
        assert_eq!(spelled("effects.7", "all").unwrap().split(' ').count(), 62);
        for list in ["4..", "..4", "1..9:0", "0..0.5", "0..5000", "all", "a..b", "1.000..3.000"] {
            assert!(spelled("match_to", list).is_err(), "{list}");
        }
    }

    #[test]
    fn a_step_that_misses_the_end_is_refused_with_both_fixes() {
        for (key, range, shorter, end, all) in [
            ("hand_size", "4..9:2", "4..8:2", "9", "4 6 8 9"),
            ("hand_size", "9..4:2", "9..5:2", "4", "9 7 5 4"),
            ("effects.7", "draw1..draw4:2", "draw1..draw3:2", "draw4", "draw1 draw3 draw4"),
            ("bot.0.forget_uno", "0..0.5:0.2", "0..0.4:0.2", "0.5", "0 0.2 0.4 0.5"),
            ("bot.0.wild", "-1..0.5", "-1..0:1", "0.5", "-1 0 0.5"),
        ] {
            let (error, longer) = (spelled(key, range).unwrap_err().to_string(), format!("{shorter},{end}"));
            assert!(error.contains(&format!("write {shorter} ")) && error.contains(&longer), "{error}");
            assert_eq!(spelled(key, &longer).unwrap(), all);
        }
    }
}

//! What `--find` asks of a game.

use crate::engine::End;
use crate::error::{Result, refuse};
use crate::input::{choose, count, fold, quoted, real, unknown};
use crate::sim::{PlayedGame, Settings};
use crate::stats::{Pace, Tally, Topics, mechanic_names};
use std::cmp::Ordering::{self, Equal, Greater, Less};

/// The longer signs come first.
const SIGNS: [(&str, &[Ordering]); 7] = [
    (">=", &[Greater, Equal]),
    ("<=", &[Less, Equal]),
    ("!=", &[Less, Greater]),
    ("==", &[Equal]),
    (">", &[Greater]),
    ("<", &[Less]),
    ("=", &[Equal]),
];
const MINUTES: &str = "minutes";

/// Finds the metric or mechanic that has a plain name in reports.
pub(crate) type KeyCalled = fn(&str) -> Option<&'static str>;

/// One game at one table.
pub(super) struct Facts<'a> {
    pub number: u64,
    pub variant: usize,
    pub game: &'a PlayedGame,
    pub tally: &'a Tally,
}

/// A number of a game, if it has it.
type Measure = Box<dyn Fn(&Facts) -> Option<f64> + Sync>;

/// The columns of `games.csv` that hold a number, the minutes and the mechanics.
fn measures(settings: &Settings) -> Vec<(&'static str, Measure)> {
    let mut all: Vec<(_, Measure)> = vec![
        ("game", Box::new(|it| Some(it.number as f64))),
        ("deal", Box::new(|it| Some(it.game.deal as f64))),
        ("winner_seat", Box::new(|it| Some(it.game.stats.winner? as f64))),
        ("winner_entry", Box::new(|it| Some(it.game.winner_entry? as f64))),
        ("turns", Box::new(|it| Some(it.game.stats.turns.into()))),
        ("points", Box::new(|it| Some(it.game.stats.points.into()))),
    ];
    // The cards drawn can be asked for without a pace too.
    for (name, count) in (Topics { pace: Some(Pace::default()), ..settings.topics() }).counts() {
        all.push((name, Box::new(move |it| Some(count(&it.game.stats).into()))));
    }
    if let Some(pace) = settings.pace {
        all.push((
            MINUTES,
            Box::new(move |it| Some(pace.minutes(it.game.stats.turns, it.game.stats.cards_drawn))),
        ));
    }
    for name in mechanic_names() {
        all.push((name, Box::new(move |it| Some(it.tally.mechanic(name).occurrences as f64))));
    }
    all
}

pub(super) struct Condition {
    subject: Subject,
    /// How the game's value may lie to the given one.
    sides: &'static [Ordering],
}

enum Subject {
    Variant(usize),
    End(&'static str),
    Number { name: &'static str, measure: Measure, bound: f64 },
}

impl Condition {
    /// A comma parts conditions, but may belong to a variant's name, or to a number, which is then refused.
    pub fn parse_all(text: &str, settings: &Settings, key_called: KeyCalled) -> Result<Vec<Self>> {
        let is_in_a_number = |rest: &str| rest.starts_with(|letter: char| letter.is_ascii_digit());
        let (mut conditions, mut rest) = (Vec::new(), text);
        while let Some((first, others)) = rest.split_once(',')
            && !(is_in_a_number(others) || fold(rest).starts_with("variant"))
        {
            conditions.push(Self::parse(first, settings, key_called)?);
            rest = others;
        }
        conditions.push(Self::parse(rest, settings, key_called)?);
        Ok(conditions)
    }

    /// A name alone asks for it to have happened.
    fn parse(text: &str, settings: &Settings, key_called: KeyCalled) -> Result<Self> {
        let (name, comparison) = text.find(['<', '>', '=', '!']).map_or((text, ">0"), |at| text.split_at(at));
        let sign =
            SIGNS.iter().find_map(|&(sign, sides)| Some((comparison.strip_prefix(sign)?.trim(), sides)));
        // `=>` is a slip, but a variant's name may start with any sign.
        let is_a_value =
            |value: &str| !value.is_empty() && (fold(name) == "variant" || !value.starts_with(['<', '>']));
        let Some((value, sides)) = sign.filter(|(value, _)| is_a_value(value) && !name.trim().is_empty())
        else {
            refuse!(
                "expected a name, one of >= <= > < = != and a value, as in 'turns>=100', found {}",
                quoted(text)
            );
        };
        let name = key_called(name).map_or_else(|| fold(name), String::from);
        let subject = match name.as_str() {
            "variant" | "end" if sides.contains(&Less) != sides.contains(&Greater) => {
                refuse!("`{name}` takes = or != and a name")
            }
            "variant" => {
                let labels: Vec<&str> =
                    settings.variants.iter().map(|variant| variant.label.as_str()).collect();
                let exact = labels.iter().position(|label| *label == value);
                let position = exact.or(labels.iter().position(|label| fold(label) == fold(value)));
                Subject::Variant(position.ok_or_else(|| unknown("variant", value, &labels))?)
            }
            "end" => {
                let ends: Vec<&str> = End::ALL.iter().map(|end| end.name()).chain(["forfeit"]).collect();
                Subject::End(ends[choose("end", value, &ends)?])
            }
            MINUTES | "minutes_mean" if settings.pace.is_none() => {
                refuse!("`{MINUTES}` needs a run that was played with --pace")
            }
            _ => {
                let (name, measure) = measure_named(&name, settings)?;
                Subject::Number { name, measure, bound: bound(value)? }
            }
        };
        Ok(Self { subject, sides })
    }

    /// `None` unless the game meets it. The inner value is worth showing, if there is one.
    pub fn met_by(&self, facts: &Facts) -> Option<Option<String>> {
        let (side, shown) = match &self.subject {
            Subject::Variant(variant) => (facts.variant.cmp(variant), None),
            Subject::End(end) if facts.game.is_forfeit => ("forfeit".cmp(end), None),
            Subject::End(end) => (facts.game.stats.end.name().cmp(end), None),
            Subject::Number { name, measure, bound } => {
                let value = measure(facts)?;
                (value.total_cmp(bound), Some(format!("{name} = {}", (value * 100.0).round() / 100.0)))
            }
        };
        self.sides.contains(&side).then_some(shown)
    }
}

/// `2.5`, or a count such as `1k`.
fn bound(text: &str) -> Result<f64> {
    match text.ends_with(['k', 'K', 'm', 'M']) {
        true => Ok(count(text, 0..=10u64.pow(15))? as f64),
        false => real(text, 0.0..=1e15),
    }
}

/// A metric's name stands for what it is the mean or the rate of.
fn measure_named(name: &str, settings: &Settings) -> Result<(&'static str, Measure)> {
    let mut all = measures(settings);
    let names: Vec<&str> = all.iter().map(|(name, _)| *name).chain(["end", "variant"]).collect();
    let stem = name.strip_suffix("_mean").or(name.strip_suffix("_rate"));
    let position = all.iter().position(|&(known, _)| known == name || Some(known) == stem);
    Ok(all.swap_remove(position.ok_or_else(|| unknown("measure of a game", name, &names))?))
}

//! Random scripted cards and house rules: entries of a cookbook, and short scripts drawn from the grammar.

use crate::input::Node;
use crate::random::Stream;
use crate::rules::Options;
use crate::rules::script::Writer;
use serde::Deserialize;
use serde_json::Value as Json;
use std::sync::LazyLock;

/// Designers write few scripts that are longer, and most longer ones from the grammar mean nothing.
const LONGEST_DRAWN: usize = 44;
const FROM_COOKBOOK: f64 = 0.62;

#[derive(Deserialize)]
struct Entry {
    /// Training never sees it, so that it can test the result.
    held_out: bool,
    rules: Json,
}

static COOKBOOK: LazyLock<Vec<Node>> = LazyLock::new(|| {
    let lines = include_str!("../../../../strategies/cookbook.jsonl").lines();
    let entries = lines.map(|line| serde_json::from_str::<Entry>(line).expect("a test reads the cookbook"));
    entries.filter(|entry| !entry.held_out).flat_map(|entry| Node::from_json(&entry.rules)).collect()
});

pub(super) fn pick<'a, T>(items: &'a [T], stream: &mut Stream) -> &'a T {
    &items[stream.below(items.len())]
}

/// Adds one to four. One that does not go with the others is left out.
pub(super) fn add_scripts(options: &mut Options, stream: &mut Stream) {
    for number in 0..*pick(&[1, 2, 2, 3, 3, 3, 4], stream) {
        let mut changed = options.clone();
        let changes = match stream.chance(FROM_COOKBOOK) {
            true => from_cookbook(stream),
            false => from_grammar(options, number, stream),
        };
        let is_set = changed.set_stored(changes.iter().map(|(key, node)| (key.as_str(), node))).is_ok();
        if is_set && changed.check_scripts().is_ok() {
            *options = changed;
        }
    }
}

/// Most of its cards are wilds, so some become colored ones.
fn from_cookbook(stream: &mut Stream) -> Vec<(String, Node)> {
    let (entries, is_colored) =
        (pick(&COOKBOOK, stream).dotted_entries().unwrap_or_default(), stream.chance(0.3));
    let copies = (1 + stream.below(2)).to_string();
    let change =
        |(key, node): (String, &Node)| match key.strip_prefix("ranks.").and_then(|key| key.split_once('.')) {
            Some((_, "wild")) if is_colored => (key, Node::new("false", "")),
            Some((_, "copies")) if is_colored => (key, Node::new(&copies, "")),
            _ => (key, node.clone()),
        };
    entries.into_iter().map(change).collect()
}

fn from_grammar(options: &Options, number: usize, stream: &mut Stream) -> Vec<(String, Node)> {
    let ranks = Vec::from_iter(options.ranks().map(|(_, rank)| rank.name.clone()));
    let counters = Vec::from_iter(options.counters.iter().map(|(name, _)| name.clone()));
    let short = |option: &str, stream: &mut Stream| loop {
        let script = Writer { stream, option, ranks: &ranks, counters: &counters }.script();
        if script.len() <= LONGEST_DRAWN {
            break script;
        }
    };
    let (rank, is_wild, kind) = (format!("ranks.drawn{number}"), stream.chance(0.4), stream.below(10));
    let copies = if is_wild { 4 } else { 1 + stream.below(2) };
    let mut fields = vec![("wild", is_wild.to_string()), ("copies", copies.to_string())];
    match kind {
        0 => {
            let test = *pick(&["facing draw", "facing any", "facing draw and it is [matching]"], stream);
            let answer = short("answer", stream) + *pick(&["", "; cancel"], stream);
            fields.extend([("answer_when", test.into()), ("answer", answer)]);
        }
        1..=4 => {
            let chooser = *pick(&["you", "you", "you", "next"], stream);
            fields.push((
                "effect",
                format!("{chooser} choose {{ {} | {} }}", short("effects", stream), short("effects", stream)),
            ));
        }
        _ => fields.push(("effect", short("effects", stream))),
    }
    fields.into_iter().map(|(field, value)| (format!("{rank}.{field}"), Node::new(&value, ""))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn three_quarters_of_the_cookbook_are_trained_on_and_each_is_a_rule_set() {
        assert_eq!(COOKBOOK.len(), 99);
        for entry in &*COOKBOOK {
            Options::from_table(entry).unwrap().check_scripts().unwrap();
        }
    }
}

//! Random rule sets and table sizes, of the kinds that designers try.

use super::any_scripts::{add_scripts, pick};
use crate::input::Node;
use crate::random::Stream;
use crate::rules::{Effect, OptionInfo, Options, PRESETS, Rules};

const TABLE_SIZES: [usize; 16] = [2, 2, 2, 2, 2, 3, 3, 3, 4, 4, 4, 4, 5, 5, 6, 6];
const LARGE_TABLES: f64 = 0.04;
const UNCHANGED_PRESETS: f64 = 0.12;
/// These change nothing that a bot can act on.
const IDLE_OPTIONS: [&str; 3] = ["max_turns", "uno_penalty", "knockout_points"];
/// The shares of the rule sets that have scripts, and of those the share that are otherwise `classic`.
const SCRIPTED: (f64, f64) = (0.25, 0.6);
const PLAYING_ON: f64 = 0.04;

/// An option whose values cannot be listed holds a script or a name, and comes with the scripts.
fn is_varied(option: &OptionInfo) -> bool {
    !IDLE_OPTIONS.contains(&option.name)
        && !option.name.contains("NAME")
        && (!option.domain.is_empty() || option.name == "table_changes")
}

/// A preset with a few options changed, effects given to numbers, ranks declared and scripts added.
pub(crate) fn any_rules(stream: &mut Stream) -> Rules {
    let is_scripted = stream.chance(SCRIPTED.0);
    loop {
        let players = if stream.chance(LARGE_TABLES) {
            7 + stream.below(4)
        } else {
            *pick(&TABLE_SIZES[usize::from(is_scripted) * 3..], stream)
        };
        let is_classic = is_scripted && stream.chance(SCRIPTED.1);
        let is_changed = !is_classic && !stream.chance(UNCHANGED_PRESETS);
        let rules =
            Options::preset(if is_classic { "classic" } else { PRESETS[stream.below(PRESETS.len())] })
                .and_then(|mut options| {
                    let changes = if is_changed { changes(&options, players, stream) } else { Vec::new() };
                    changes
                        .iter()
                        .try_for_each(|(key, value)| options.set(key, &Node::new(value, "")).map(drop))?;
                    options.play_on |= stream.chance(PLAYING_ON);
                    if is_scripted {
                        add_scripts(&mut options, stream);
                    }
                    Rules::compile(options, players)
                });
        if let Ok(rules) = rules {
            return rules;
        }
    }
}

/// Low numbers are likelier.
fn up_to(most: usize, stream: &mut Stream) -> usize {
    stream.below(most + 1).min(stream.below(most + 1))
}

fn changes(base: &Options, players: usize, stream: &mut Stream) -> Vec<(String, String)> {
    let mut changes = Vec::new();
    let mut catalog = Options::catalog();
    catalog.retain(is_varied);
    for _ in 0..1 + stream.below(5) {
        let option = pick(&catalog, stream);
        let mut set = |key: &str, value: String| changes.push((key.to_owned(), value));
        match option.name {
            "decks" => set("decks", (1 + stream.below(3)).to_string()),
            "hand_size" => set("hand_size", (2 + stream.below(9) + up_to(10, stream)).to_string()),
            "hand_limit" => set("hand_limit", (10 + up_to(30, stream)).to_string()),
            "hand_cap" => set("hand_cap", (10 + up_to(15, stream)).to_string()),
            "max_draw" => {
                set("draw", "until_playable".into());
                set("max_draw", (1 + stream.below(6)).to_string());
            }
            "teams" => {
                let counts: Vec<usize> =
                    (2..players).filter(|&teams| players.is_multiple_of(teams)).collect();
                counts
                    .get(stream.below(counts.len().max(1)))
                    .inspect(|teams| set("teams", teams.to_string()));
            }
            "match_to" | "scoring" => {
                set("match_to", pick(&[100, 200, 300, 500, 500], stream).to_string());
                set("scoring", (*pick(&["winner", "winner", "lowest"], stream)).into());
            }
            "table_changes" => {
                let change = pick(&["leave", "join"], stream);
                set("table_changes", format!("{}:{}:{change}", 5 + stream.below(30), stream.below(players)));
            }
            name => match name.strip_suffix("RANK") {
                Some(table) => {
                    let ranks: Vec<&str> = base.ranks().map(|(_, rank)| rank.name.as_str()).collect();
                    let value = if table == "points." {
                        stream.below(60).to_string()
                    } else if table == "effects." {
                        value(&Effect::names().join(", "), stream)
                    } else {
                        value(&option.values, stream)
                    };
                    set(&format!("{table}{}", pick(&ranks, stream)), value);
                }
                None => set(name, value(&option.values, stream)),
            },
        }
    }
    if players >= 4 && players.is_multiple_of(2) && stream.chance(0.1) {
        changes.push(("teams".into(), "2".into()));
    }
    let effects = Effect::names().join(", ");
    for _ in 0..stream.below(4) {
        changes.push((format!("effects.{}", stream.below(10)), value(&effects, stream)));
    }
    for rank in 0..*pick(&[0, 0, 0, 1, 1, 2], stream) {
        let is_wild = stream.chance(0.4);
        let copies = 1 + stream.below(if is_wild { 6 } else { 2 });
        let fields = [
            ("wild", is_wild.to_string()),
            ("copies", copies.to_string()),
            ("effect", value(&effects, stream)),
        ];
        changes.extend(fields.map(|(field, value)| (format!("ranks.own{rank}.{field}"), value)));
    }
    changes
}

/// One of the values that the catalog lists, such as `off, same` or `draw1 to draw10`.
fn value(values: &str, stream: &mut Stream) -> String {
    let values: Vec<&str> = values.split(", ").collect();
    let value = *pick(&values, stream);
    let Some((low, high)) = value.split_once(" to ") else { return value.into() };
    let stem = low.trim_end_matches(|c: char| c.is_ascii_digit());
    let [low, high]: [usize; 2] = [low, high].map(|end| end[stem.len()..].parse().unwrap_or(0));
    format!("{stem}{}", low + up_to(up_to(high - low, stream) + 2, stream).min(high - low))
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    #[test]
    fn every_option_effect_and_table_size_turns_up() {
        let (stream, classic) = (&mut Stream::new(1), Options::default());
        let (mut changed, mut effects, mut sizes) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
        for _ in 0..1500 {
            let rules = any_rules(stream);
            let keys = rules.options.changes_from(&classic).into_iter().map(|(key, _)| key);
            changed.extend(keys.map(|key| key.split('.').next().unwrap().to_owned()));
            effects.extend(rules.options.declared().iter().map(|rank| rank.effect.kind() as u8));
            sizes.insert(rules.players);
        }
        for name in Options::catalog()
            .iter()
            .filter(|option| is_varied(option))
            .map(|option| option.name)
            .chain(["before_turn", "answer", "counters"])
        {
            assert!(changed.contains(name.split('.').next().unwrap()), "{name}");
        }
        assert_eq!((effects.len(), sizes.len()), (crate::rules::EffectKind::Script as usize + 1, 9));
    }
}

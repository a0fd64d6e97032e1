//! Random rule sets for property tests.

use super::{Options, PRESETS, Rules};
use crate::cards::Rank;
use crate::input::Node;
use crate::random::Stream;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// The same cases on every run.
pub(crate) fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Options come from the catalog, so a new one is covered as soon as it is declared.
pub(crate) fn rules(seed: u64) -> Rules {
    let stream = &mut Stream::new(seed);
    loop {
        let mut options = Options::preset(PRESETS[stream.below(3)]).unwrap();
        let (players, is_small_deck) = (2 + stream.below(9).min(stream.below(9)), stream.chance(0.3));
        let mut set = |key: &str, value: String| _ = options.set(key, &Node::new(&value, "")).unwrap();
        for option in Options::catalog() {
            let pick = |stream: &mut Stream| {
                let values: Vec<&str> = option.values.split(", ").collect();
                match values[stream.below(values.len())].split_once(" to ") {
                    Some(("draw1", _)) => format!("draw{}", 1 + stream.below(10)),
                    Some((low, high)) => {
                        let (low, high): (usize, usize) = (low.parse().unwrap(), high.parse().unwrap());
                        (low + stream.below(high - low + 1).min(stream.below(high - low + 1))).to_string()
                    }
                    None => values[stream.below(values.len())].replace("draw1 to ", ""),
                }
            };
            match option.name.strip_suffix("RANK") {
                Some(table) => {
                    for rank in Rank::all() {
                        if table == "copies." && is_small_deck {
                            set(&format!("{table}{rank}"), stream.below(3).saturating_sub(1).to_string());
                        } else if stream.chance(0.25) {
                            set(&format!("{table}{rank}"), pick(stream));
                        }
                    }
                }
                None if option.name == "max_turns" => set(option.name, (1 + stream.below(200)).to_string()),
                None if option.name == "table_changes" => set(option.name, table_changes(players, stream)),
                None if stream.chance(0.5) => set(option.name, pick(stream)),
                None => {}
            }
        }
        if let Ok(rules) = Rules::compile(options, players) {
            return rules;
        }
    }
}

fn table_changes(players: usize, stream: &mut Stream) -> String {
    let (mut is_away, mut turn): (Vec<bool>, usize) = ((0..players).map(|_| stream.chance(0.3)).collect(), 0);
    let changes = (0..stream.below(12).saturating_sub(7)).map(|_| {
        let seat = stream.below(players);
        (turn, is_away[seat]) = (turn + stream.below(10), !is_away[seat]);
        format!("{turn}:{seat}:{}", if is_away[seat] { "leave" } else { "join" })
    });
    changes.collect::<Vec<_>>().join("+")
}

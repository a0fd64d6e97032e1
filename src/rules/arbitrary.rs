//! Random rule sets for property tests.

use super::{Options, PRESETS, Rules, Span};
use crate::cards::{Faces, RankSlot, Scope};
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
/// One rule set in three keeps to `Scope::Basic`.
pub(crate) fn rules(seed: u64) -> Rules {
    let stream = &mut Stream::new(seed);
    let is_basic = stream.below(3) == 0;
    loop {
        let players = 2 + stream.below(9).min(stream.below(9));
        if let Ok(rules) = Rules::compile(options(players, is_basic, stream), players) {
            return rules;
        }
    }
}

/// Low numbers are likelier.
fn pick(domain: &[Span], stream: &mut Stream) -> String {
    let span = &domain[stream.below(domain.len())];
    span.at(if span.count() > 1 { stream.below(span.count()).min(stream.below(span.count())) } else { 0 })
}

fn options(players: usize, is_basic: bool, stream: &mut Stream) -> Options {
    let mut options =
        Options::preset(PRESETS[stream.below(if is_basic { 3 } else { PRESETS.len() })]).unwrap();
    let is_small_deck = stream.chance(0.3);
    let set = |options: &mut Options, key: &str, value: String| {
        let before = options.clone();
        options.set(key, &Node::new(&value, "")).unwrap();
        if is_basic && options.scope().is_full() {
            *options = before;
        }
    };
    let room = RankSlot::MOST_DECLARED - options.declared().len();
    for rank in 0..[0, 1, 3, room][stream.below(4)] {
        set(&mut options, &format!("ranks.own{rank}.wild"), stream.chance(0.4).to_string());
    }
    let ranks: Vec<String> = options.ranks().map(|(_, rank)| rank.name.clone()).collect();
    let has_table_changes = stream.chance(if is_basic { 1.0 } else { 0.3 });
    for option in Options::catalog() {
        let value = match (option.name.split_once('.'), option.name) {
            (Some(("ranks", _)), _) => continue,
            (Some((table, _)), _) => {
                for (position, rank) in ranks.iter().enumerate() {
                    let key = format!("{table}.{rank}");
                    if table == "copies" && is_small_deck {
                        set(&mut options, &key, stream.below(3).saturating_sub(1).to_string());
                    } else if stream.chance(if position < RankSlot::BUILT_IN { 0.25 } else { 0.6 }) {
                        set(&mut options, &key, pick(&option.domain, stream));
                    }
                }
                continue;
            }
            (_, "max_turns") => (1 + stream.below(200)).to_string(),
            (_, "table_changes") if has_table_changes => table_changes(players, stream),
            (_, "table_changes") => continue,
            // The values that these allow are mostly refused, or out of reach in a short game.
            (_, "hand_limit" | "teams" | "match_to") if has_table_changes || stream.chance(0.5) => "0".into(),
            (_, "hand_limit") => (options.hand_size.0 as usize + 1 + stream.below(10)).to_string(),
            (_, "teams") => (2..players)
                .rfind(|&teams| players.is_multiple_of(teams) && stream.chance(0.8))
                .unwrap_or(0)
                .to_string(),
            (_, "match_to") => (1 + stream.below(400)).to_string(),
            (_, "hand_size") if stream.chance(0.3) => (1 + stream.below(3)).to_string(),
            _ if stream.chance(0.5) => pick(&option.domain, stream),
            _ => continue,
        };
        set(&mut options, option.name, value);
    }
    options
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

impl Rules {
    /// The same rules, for the engine's most general path.
    pub(crate) fn without_shortcuts(mut self) -> Self {
        (self.quiet, self.plain) = ([Faces::NONE; 2].into(), Faces::NONE);
        self.gapped = Faces::ANY;
        self.scope = Scope::Full;
        self
    }
}

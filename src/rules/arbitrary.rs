//! Random rule sets for property tests.

use super::script::Writer;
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
/// One rule set in three keeps to `Scope::Basic`, and one in three is scripted.
pub(crate) fn rules(seed: u64) -> Rules {
    let stream = &mut Stream::new(seed);
    let level = [Level::Basic, Level::Full, Level::Scripted][stream.below(3)];
    of_level(level, stream)
}

pub(crate) fn scripted_rules(seed: u64) -> Rules {
    of_level(Level::Scripted, &mut Stream::new(seed))
}

#[derive(Clone, Copy, PartialEq)]
enum Level {
    Basic,
    Full,
    Scripted,
}

fn of_level(level: Level, stream: &mut Stream) -> Rules {
    loop {
        let players = 2 + stream.below(9).min(stream.below(9));
        if let Ok(rules) = Rules::compile(options(players, level, stream), players) {
            return rules;
        }
    }
}

/// Low numbers are likelier.
fn pick(domain: &[Span], stream: &mut Stream) -> String {
    let span = &domain[stream.below(domain.len())];
    span.at(if span.count() > 1 { stream.below(span.count()).min(stream.below(span.count())) } else { 0 })
}

fn options(players: usize, level: Level, stream: &mut Stream) -> Options {
    let (is_basic, is_scripted) = (level == Level::Basic, level == Level::Scripted);
    let mut options =
        Options::preset(PRESETS[stream.below(if is_basic { 3 } else { PRESETS.len() })]).unwrap();
    let is_small_deck = stream.chance(0.3);
    let set = |options: &mut Options, key: &str, value: String| {
        let before = options.clone();
        let is_taken = options.set(key, &Node::new(&value, "")).is_ok()
            && (!is_scripted || options.check_scripts().is_ok());
        if !is_taken || is_basic && options.scope().is_full() || !is_scripted && options.is_scripted() {
            *options = before;
        }
    };
    let room = RankSlot::MOST_DECLARED - options.declared().len();
    for rank in 0..[0, 1, 3, room][stream.below(4)] {
        set(&mut options, &format!("ranks.own{rank}.wild"), stream.chance(0.4).to_string());
    }
    let ranks: Vec<String> = options.ranks().map(|(_, rank)| rank.name.clone()).collect();
    let has_table_changes = stream.chance([1.0, 0.3, 0.0][level as usize]);
    for option in Options::catalog() {
        let value = match (option.name.split_once('.'), option.name) {
            (Some(("ranks" | "counters" | "answer" | "answer_when", _)), _)
            | (_, "before_turn" | "after_turn") => continue,
            (Some((table @ ("wild_color" | "colors" | "matches_as" | "finishes"), _)), _) => {
                let fitting = options
                    .ranks()
                    .filter(|(_, it)| table != if it.is_wild { "colors" } else { "wild_color" });
                let fitting = Vec::from_iter(fitting.map(|(_, rank)| rank.name.clone()));
                let rank = &fitting[stream.below(fitting.len())];
                let value = match table {
                    "colors" => ["red", "blue+green", "yellow+red+blue"][stream.below(3)].to_owned(),
                    "matches_as" => ranks[stream.below(ranks.len())].clone(),
                    _ => pick(&option.domain, stream),
                };
                set(&mut options, &format!("{table}.{rank}"), value);
                continue;
            }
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
            (_, "hand_cap") if stream.chance(0.7) => continue,
            (_, "hand_limit" | "hand_cap") => {
                (options.hand_size.0 as usize + 1 + stream.below(10)).to_string()
            }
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
    if is_scripted {
        scripts(&ranks, stream).into_iter().for_each(|(key, text)| set(&mut options, &key, text));
    }
    options
}

fn scripts(ranks: &[String], stream: &mut Stream) -> Vec<(String, String)> {
    let counters = Vec::from_iter((0..stream.below(3)).map(|counter| format!("tally{counter}")));
    let mut all =
        Vec::from_iter(counters.iter().map(|name| (format!("counters.{name}"), stream.below(4).to_string())));
    let mut keys = Vec::from_iter(
        ["before_turn", "after_turn"].into_iter().filter(|_| stream.chance(0.3)).map(String::from),
    );
    for _ in 0..1 + stream.below(6) {
        let rank = &ranks[stream.below(ranks.len())];
        let tables: &[&str] = if stream.chance(0.3) { &["answer_when", "answer"] } else { &["effects"] };
        keys.extend(tables.iter().map(|table| format!("{table}.{rank}")));
    }
    for key in keys {
        let option = key.split('.').next().unwrap();
        let mut writer = Writer { stream, option, ranks, counters: &counters };
        let text = if option == "answer_when" { writer.condition() } else { writer.script() };
        all.push((key, text));
    }
    all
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
    pub(crate) fn without_quick_paths(mut self) -> Self {
        (self.quiet, self.plain) = ([Faces::NONE; 2].into(), Faces::NONE);
        self.gapped = Faces::ANY;
        self.scope = Scope::Full;
        let needs = &mut self.program.needs;
        [needs.turns, needs.terms, needs.draws, needs.plays, needs.matching] = [self.is_scripted; _];
        self
    }
}

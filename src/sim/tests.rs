use super::*;
use crate::bots::{Brain, Policy};
use crate::cards::Rank;
use crate::engine::{Event, State};
use crate::notation::{Record, RecordFile, Story, replay};
use crate::random::Seed;
use crate::rules::Rules;
use crate::rules::arbitrary::{rules, seeded};
use crate::stats::CardCount;
use proptest::prelude::*;
use std::collections::HashMap;
use std::path::Path;
use std::sync::atomic::AtomicBool;

fn plan(rules: &Rules, seed: u64, record: bool) -> Plan {
    let player = |policy| Player { attention: (0.3, 0.5), ..Player::new("bot", Brain::Policy(policy)) };
    let players =
        [Policy::Uniform, Policy::Random].into_iter().cycle().take(rules.players).map(player).collect();
    let mut table = Table::new(rules.clone(), players, Seating::Rotate);
    table.rules_json = rules.options.to_json().to_string();
    Plan { all_stats: true, per_game: true, record, ..Plan::new(Seed::for_play(seed), vec![table]) }
}

fn play(rules: &Rules, seed: u64, record: bool) -> Block {
    play_one_game(&plan(rules, seed, record), 0, &AtomicBool::new(false)).unwrap()
}

fn read_record(line: &[u8]) -> crate::error::Result<Option<Record>> {
    Ok(RecordFile::new(Path::new("file"), std::io::Cursor::new(line.to_vec()))
        .next_record()?
        .map(|(_, record)| record))
}

/// A turn as a spectator would note it.
struct Turn {
    seat: usize,
    present: Vec<usize>,
    is_active: bool,
    accepted: bool,
    sizes_after: Vec<u16>,
}

fn turns_of(record: &Record) -> (Vec<Turn>, u16, State) {
    let (mut turns, mut largest_hand, mut is_closed): (Vec<Turn>, u16, bool) = (Vec::new(), 0, true);
    let mut before_leaving: Option<Vec<u16>> = None;
    let end = replay(record, |state, event| {
        let table = &state.public;
        largest_hand = largest_hand.max(*table.sizes.iter().max().unwrap());
        // A leaver's discards come between turns, so the sizes are put back as they were.
        let mut sizes = table.sizes.to_vec();
        if let Event::Discarded { seat, .. } = event {
            sizes[seat] += 1;
        }
        let is_between = matches!(event, Event::Turn { .. } | Event::Joined { .. })
            || matches!(event, Event::Discarded { seat, .. } if !table.ring.has(seat));
        if is_between && !std::mem::replace(&mut is_closed, true) {
            turns.last_mut().unwrap().sizes_after = before_leaving.take().unwrap_or(sizes);
        }
        match (event, turns.last_mut()) {
            (Event::Turn { seat }, _) => {
                let (present, is_active) = (table.ring.seats().collect(), table.attack().is_none());
                turns.push(Turn { seat, present, is_active, accepted: false, sizes_after: Vec::new() });
                is_closed = false;
            }
            (Event::Played { .. } | Event::Draws { .. }, Some(turn)) => turn.is_active = true,
            (Event::Accepted { .. }, Some(turn)) => turn.accepted = true,
            _ => {}
        }
    })
    .unwrap();
    if !is_closed {
        turns.last_mut().unwrap().sizes_after = end.public.sizes.to_vec();
    }
    (turns, largest_hand.max(*end.public.sizes.iter().max().unwrap()), end)
}

/// The per-game metrics, worked out slowly from their definitions.
fn plain_metrics(record: &Record) -> (HashMap<&'static str, usize>, State) {
    let (turns, largest_hand, end) = turns_of(record);
    let smallest = |turn: &Turn| turn.present.iter().map(|&seat| turn.sizes_after[seat]).min().unwrap();
    let sole_leader = |turn: &Turn| {
        let leaders: Vec<_> =
            turn.present.iter().copied().filter(|&seat| turn.sizes_after[seat] == smallest(turn)).collect();
        (leaders.len() == 1).then(|| leaders[0])
    };
    let leaders: Vec<usize> = turns.iter().filter_map(sole_leader).collect();
    let waits = (0..record.rules.players).flat_map(|seat| {
        turns
            .split(move |turn| !turn.present.contains(&seat) || (turn.seat == seat && turn.is_active))
            .map(<[Turn]>::len)
    });
    let was_behind = |winner: usize| turns.iter().any(|turn| turn.sizes_after[winner] >= smallest(turn) + 5);
    let metrics = HashMap::from([
        ("turns", turns.len()),
        ("active_turns", turns.iter().filter(|turn| turn.is_active).count()),
        ("accept_turns", turns.iter().filter(|turn| turn.accepted).count()),
        ("longest_wait", waits.max().unwrap()),
        ("lead_changes", leaders.windows(2).filter(|pair| pair[0] != pair[1]).count()),
        ("comeback", end.outcome().unwrap().winner.is_some_and(was_behind).into()),
        ("largest_hand", largest_hand.into()),
    ]);
    (metrics, end)
}

#[test]
fn games_csv_keeps_its_released_columns() {
    let released = include_str!("../../tests/samples/format-1/compare/games.csv").lines().next().unwrap();
    assert!(games_header().replace('\n', ",").starts_with(&format!("{released},")));
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn every_record_replays_to_the_same_statistics(seed: u64) {
        let rules = rules(seed);
        let (block, fast) = (play(&rules, seed, true), play(&rules, seed, false));
        prop_assert_eq!((&block.totals, &block.streams[0]), (&fast.totals, &fast.streams[0]));

        let record = read_record(&block.streams[1]).unwrap().unwrap();
        let (mut metrics, end) = plain_metrics(&record);
        // A seat that leaves and joins between two turns starts a new wait, which a list of turns cannot show.
        if rules.options.table_changes.len() > 1 {
            metrics.remove("longest_wait");
        }
        let (header, row) = (games_header(), String::from_utf8(block.streams[0].clone()).unwrap());
        let (names, cells) = (header.trim_end().split(','), row.trim_end().split(','));
        prop_assert_eq!(names.clone().count(), cells.clone().count());
        let cells: HashMap<&str, &str> = names.zip(cells).collect();
        for (column, value) in &metrics {
            prop_assert_eq!(cells.get(column).copied(), Some(&*value.to_string()), "{}", column);
        }
        let (tally, mut attack_draws, mut story) = (&block.totals.tables[0], 0, Story::new(&rules));
        replay(&record, |state, event| {
            story.event(state, event);
            attack_draws += match event {
                Event::Drew { reason: crate::DrawReason::Attack, .. } => 1,
                Event::Accepted { attack: crate::Attack::Pickup, .. } => state.public.discards_size.into(),
                _ => 0,
            };
        }).unwrap();
        prop_assert!(story.finish(Some(&end)).lines().count() > metrics["turns"]);
        prop_assert_eq!(Rank::all().map(|rank| tally.card_count(CardCount::DrawsCaused, rank)).sum::<u64>(), attack_draws);
        for rank in Rank::all() {
            let held: u32 = end.hands[..rules.players].iter().map(|hand| hand.count_rank(rank)).sum();
            prop_assert_eq!(tally.left_in_hand(rank), u64::from(held));
        }
    }

    #[test]
    fn the_play_pile_holds_the_covered_cards_at_every_event(seed: u64) {
        let record = read_record(&play(&rules(seed), seed, true).streams[1]).unwrap().unwrap();
        let (mut covered, mut top) = (Vec::new(), None);
        replay(&record, |state, event| {
            if let Event::Opened { card } | Event::Played { card, .. } = event {
                covered.extend(top.replace(card));
            }
            assert_eq!(state.view(&record.rules, 0).play_pile(), covered);
            if event == Event::Reshuffled {
                covered.clear();
            }
        }).unwrap();
    }

    #[test]
    fn a_damaged_record_is_refused_or_judged(seed in 0..20u64, at: usize, cut in 0..6usize, patch in "[\\[\\]{}\",:0-9a-z-]{0,3}") {
        let mut line = play(&rules(seed), seed, true).streams[1].clone();
        let at = at % (line.len() - cut);
        line.splice(at..at + cut, patch.bytes());
        match read_record(&line) {
            Ok(record) => prop_assert!(replay(&record.unwrap(), |_, _| ()).err().is_none_or(|difference| !difference.is_empty())),
            Err(error) => prop_assert!(error.to_string().starts_with("file, line 1: ")),
        }
    }
}

use super::*;
use crate::bots::{Agent, Controller, Policy};
use crate::cards::{MAX_SEATS, Scope};
use crate::engine::{Attention, DrawReason, Event, State};
use crate::notation::{Record, RecordFile, Story, replay};
use crate::random::Seed;
use crate::rules::Rules;
use crate::rules::arbitrary::{rules, scripted_rules, seeded};
use crate::rules::script::Source;
use crate::stats::{FairShares, Metric, ScriptCount, Topics};
use proptest::prelude::*;
use std::collections::HashMap;
use std::path::Path;
use std::sync::atomic::AtomicBool;

fn plan(rules: &Rules, seed: u64, record: bool) -> Plan {
    let player = |policy| Agent {
        attention: Attention { forget_uno: 0.3, notice_uno: 0.5, notice_jump: 0.7 },
        ..Agent::plain("bot".into(), Controller::Policy(policy))
    };
    let players =
        [Policy::Uniform, Policy::Random].into_iter().cycle().take(rules.sides).map(player).collect();
    let table = Table::new(rules.clone(), players, Seating::Rotate);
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
    round: u32,
    seat: usize,
    present: Vec<usize>,
    is_active: bool,
    accepted: bool,
    /// The seats that are still in, with their hands' sizes.
    after: Vec<(usize, u16)>,
    /// The seat that won the round with this turn, or went out first.
    winner: Option<usize>,
}

impl Turn {
    fn close(&mut self, state: &State) {
        let table = &state.public;
        let still_in = self.present.iter().filter(|&&seat| !table.out.has(seat));
        (self.after, self.winner) =
            (still_in.map(|&seat| (seat, table.size(seat))).collect(), self.winner.or(table.winner()));
    }
}

fn turns_of(record: &Record) -> (Vec<Turn>, u16, usize, State) {
    let (mut turns, mut largest_hand, mut knockouts, mut is_closed): (Vec<Turn>, u16, usize, bool) =
        (Vec::new(), 0, 0, true);
    let end = replay(record, |state, event| {
        let table = &state.public;
        largest_hand = largest_hand.max(*table.sizes.iter().max().unwrap());
        if let Event::Received { seat, cards } = event {
            largest_hand = largest_hand.max(table.size(seat) + cards);
        }
        knockouts += usize::from(matches!(event, Event::KnockedOut { .. }));
        let leaver = if let Event::Discarded { seat, .. } = event {
            Some(seat).filter(|&seat| !table.ring.has(seat))
        } else {
            None
        };
        let is_between =
            matches!(event, Event::Turn { .. } | Event::Joined { .. } | Event::RoundEnded { .. })
                || leaver.is_some();
        if is_between && !std::mem::replace(&mut is_closed, true) {
            let turn = turns.last_mut().unwrap();
            turn.close(state);
            // A leaver's discards come between turns, so the sizes are put back as they were.
            turn.after.iter_mut().for_each(|(seat, size)| *size += u16::from(Some(*seat) == leaver));
        }
        match (event, turns.last_mut()) {
            (Event::Turn { seat }, _) => {
                let (round, present, is_active) =
                    (state.standing.round, table.ring.seats().collect(), table.attack().is_none());
                turns.push(Turn {
                    round,
                    seat,
                    present,
                    is_active,
                    accepted: false,
                    after: Vec::new(),
                    winner: None,
                });
                is_closed = false;
            }
            (Event::Played { .. } | Event::Draws { .. }, Some(turn)) => turn.is_active = true,
            (Event::Accepted { .. }, Some(turn)) => turn.accepted = true,
            (Event::Missed { .. }, Some(turn)) => turn.is_active = false,
            (Event::WentOut { seat, place: 1 }, Some(turn)) => turn.winner = Some(seat),
            _ => {}
        }
    })
    .unwrap();
    if !is_closed {
        turns.last_mut().unwrap().close(&end);
    }
    (turns, largest_hand.max(*end.public.sizes.iter().max().unwrap()), knockouts, end)
}

/// The turns of a round until first place was settled.
fn race(round: &[Turn]) -> &[Turn] {
    round.split_inclusive(|turn| turn.winner.is_some()).next().unwrap_or_default()
}

/// The per-game metrics, worked out slowly from their definitions.
fn plain_metrics(record: &Record) -> (HashMap<&'static str, usize>, State) {
    let (turns, largest_hand, knockouts, end) = turns_of(record);
    let rounds = || turns.chunk_by(|a, b| a.round == b.round);
    let smallest = |turn: &Turn| turn.after.iter().map(|(_, size)| *size).min().unwrap();
    let sole_leader = |turn: &Turn| {
        let leaders: Vec<_> = turn.after.iter().filter(|(_, size)| *size == smallest(turn)).collect();
        turn.winner.or((leaders.len() == 1).then(|| leaders[0].0))
    };
    let lead_changes = |round: &[Turn]| {
        round
            .iter()
            .filter_map(sole_leader)
            .collect::<Vec<_>>()
            .windows(2)
            .filter(|pair| pair[0] != pair[1])
            .count()
    };
    let waits = (0..record.rules.players).flat_map(|seat| {
        let ends_wait =
            move |turn: &Turn| !turn.present.contains(&seat) || (turn.seat == seat && turn.is_active);
        rounds().flat_map(move |round| round.split(ends_wait).map(<[Turn]>::len))
    });
    let outcome = end.outcome(&record.rules).unwrap();
    let has_trailed = |turn: &Turn| {
        turn.winner.is_none()
            && turn.after.iter().any(|&(seat, size)| outcome.payoff(seat) > 0.0 && size >= smallest(turn) + 5)
    };
    let mut metrics = HashMap::from([
        ("turns", turns.len()),
        ("active_turns", turns.iter().filter(|turn| turn.is_active).count()),
        ("accept_turns", turns.iter().filter(|turn| turn.accepted).count()),
        ("longest_wait", waits.max().unwrap()),
        ("lead_changes", rounds().map(race).map(lead_changes).sum()),
        ("comeback", rounds().flat_map(race).any(has_trailed).into()),
        ("largest_hand", largest_hand.into()),
    ]);
    let options = &record.rules.options;
    if options.has_knockouts() {
        let has_won_with_cards =
            |turn: &Turn| turn.after.iter().any(|&(seat, size)| turn.winner == Some(seat) && size > 0);
        let by_knockout = outcome.winner.is_some() && turns.last().is_some_and(has_won_with_cards);
        metrics.extend([("knockouts", knockouts), ("knockout_win", by_knockout.into())]);
    }
    if options.play_on {
        metrics.insert("first_out_wait", turns.len() - race(&turns).len());
    }
    if options.is_match() {
        let totals = &end.standing.totals[..record.rules.sides];
        let gaps = |team: usize| {
            (0..totals.len())
                .filter(move |&other| other != team)
                .map(move |other| totals[team].abs_diff(totals[other]))
        };
        let margin = outcome.winner.and_then(|team| gaps(team).min()).unwrap_or(0);
        metrics.extend([("rounds", rounds().count()), ("margin", margin as usize)]);
    }
    (metrics, end)
}

/// Whether the sole leader halfway, and the sole last, went on to win. `None` where there was no such seat.
fn plain_halfway(record: &Record) -> [Option<bool>; 2] {
    let (turns, _, _, end) = turns_of(record);
    let outcome = end.outcome(&record.rules).unwrap();
    let is_counted = outcome.winner.is_some() && !record.rules.options.is_match();
    let middle =
        (race(&turns).len() / 2).checked_sub(1).map(|turn| &turns[turn].after).filter(|_| is_counted);
    [u16::min, u16::max].map(|pick| {
        let extreme = middle?.iter().map(|&(_, size)| size).reduce(pick)?;
        match middle?.iter().filter(|&&(_, size)| size == extreme).collect::<Vec<_>>()[..] {
            [&(seat, _)] => Some(outcome.payoff(seat) > 0.0),
            _ => None,
        }
    })
}

#[test]
fn a_script_can_change_the_lead_in_the_turn_of_a_stalemate() {
    for (seed, changes) in [(440, 2), (709, 3), (1622, 14)] {
        let rules = scripted_rules(seed);
        let block = play(&rules, seed, true);
        let (metrics, end) = plain_metrics(&read_record(&block.streams[1]).unwrap().unwrap());
        assert_eq!((end.public.end, metrics["lead_changes"]), (Some(crate::End::Stalemate), changes));
        let column =
            games_header(Topics::of([&rules.options])).split(',').position(|name| name == "lead_changes");
        let row = String::from_utf8(block.streams[0].clone()).unwrap();
        assert_eq!(row.split(',').nth(column.unwrap()), Some(&*changes.to_string()));
    }
}

#[test]
fn games_csv_keeps_its_released_columns() {
    let released = include_str!("../../tests/samples/format-1/compare/games.csv").lines().next().unwrap();
    assert!(games_header(Topics::NONE).replace('\n', ",").starts_with(&format!("{released},")));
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
        let (header, row) = (games_header(Topics::of([&rules.options])), String::from_utf8(block.streams[0].clone()).unwrap());
        let (names, cells) = (header.trim_end().split(','), row.trim_end().split(','));
        prop_assert_eq!(names.clone().count(), cells.clone().count());
        let cells: HashMap<&str, &str> = names.zip(cells).collect();
        for (column, value) in &metrics {
            prop_assert_eq!(cells.get(column).copied(), Some(&*value.to_string()), "{}", column);
        }
        let (tally, mut hits, mut story) = (&block.totals.tables[0], [0; MAX_SEATS], Story::new(&rules));
        let figure = |name| tally.metric(Metric::named(name).unwrap(), &FairShares::new(&rules, tally, false)).value;
        let halfway = ["halfway_leader_edge", "halfway_last_edge"].map(|name| figure(name).map(|edge| edge >= 0.0));
        // A game of one turn is halfway at its opening, which a list of turns does not have.
        prop_assert!(metrics["turns"] - metrics.get("first_out_wait").unwrap_or(&0) < 2 || halfway == plain_halfway(&record), "{:?}", halfway);
        let mut left_over = Vec::new();
        replay(&record, |state, event| {
            story.event(state, event);
            match event {
                Event::KnockedOut { seat } => left_over.extend(state.hand(seat).each_copy()),
                Event::RoundEnded { .. } => left_over.extend(state.all_hands(&rules, Scope::Full).each_copy()),
                _ => {}
            }
            match event {
                Event::Drew { seat, reason: DrawReason::Attack | DrawReason::Effect | DrawReason::Roulette | DrawReason::FaceUp, .. } => hits[seat] += 1,
                Event::Accepted { seat, attack: crate::Attack::Pickup, .. } => hits[seat] += u64::from(state.public.discards_size),
                _ => {}
            }
        }).unwrap();
        let (attack_draws, worst) = (hits.iter().sum::<u64>(), hits.into_iter().max().unwrap() as f64);
        prop_assert!(figure("worst_hit_share").map_or(attack_draws == 0, |share| (share - worst / attack_draws as f64).abs() < 1e-3));
        prop_assert!(story.finish(Some(&end)).lines().count() > metrics["turns"]);
        let sources = rules.ranks.slots().map(Source::Effect).chain([Source::BeforeTurn, Source::AfterTurn]);
        prop_assert_eq!(sources.map(|source| tally.script_count(&rules, ScriptCount::Draws, source)).sum::<u64>(), attack_draws);
        if !rules.options.is_match() {
            left_over.extend(end.all_hands(&rules, Scope::Full).each_copy());
        }
        for rank in rules.ranks.slots() {
            prop_assert_eq!(tally.left_in_hand(&rules, rank), left_over.iter().filter(|face| face.rank() == rank).count() as u64);
        }
    }

    #[test]
    fn the_quick_paths_for_quiet_cards_and_basic_rules_change_no_game(seed: u64) {
        let (rules, forgets) = (rules(seed), seed % 2 == 0);
        let plain = Rules::without_quick_paths(rules.clone());
        let [fast, slow] = [rules, plain].map(|rules| {
            let mut plan = plan(&rules, seed, false);
            plan.tables[0].agents.iter_mut().for_each(|player| player.attention.forget_uno *= f64::from(forgets));
            let block = play_one_game(&plan, 0, &AtomicBool::new(false)).unwrap();
            (block.totals, block.streams)
        });
        prop_assert_eq!(fast, slow);
    }

    #[test]
    fn the_play_pile_holds_the_covered_cards_at_every_event(seed: u64) {
        let record = read_record(&play(&rules(seed), seed, true).streams[1]).unwrap().unwrap();
        let (mut covered, mut top, mut shown_in_deal) = (Vec::new(), None, None);
        replay(&record, |state, event| {
            let view = state.view(&record.rules, 0);
            match event {
                Event::Opened { card } | Event::Played { card, .. } => covered.extend(top.replace(card)),
                Event::LaidUnder { card, .. } | Event::Revealed { card } => covered.push(card),
                Event::RoundBegan { .. } => (covered, top) = (Vec::new(), None),
                _ => {}
            }
            // During the deal, the top card is the one that is about to open.
            if let (Some(shown), Event::Opened { card }) = (shown_in_deal.take(), event) {
                assert_eq!(shown, card);
            }
            shown_in_deal = top.is_none().then(|| view.top());
            assert_eq!(view.play_pile(), covered);
            if event == Event::Reshuffled {
                covered.drain(..covered.len() - usize::from(state.public.revealed));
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

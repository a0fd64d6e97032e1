use super::*;
use crate::bots::encoding::Setup;
use crate::notation::{Origin, RecordFile};
use crate::sim::live::{Lineup, LiveGame};

/// Thirty games in which seat 0 stands for a person.
fn playtests(rules: &Rules, person: &str, seed: u64) -> Playtests {
    let bot = |seat| Agent::named(if seat == 0 { person } else { "greedy" }, rules).unwrap();
    let lineup =
        Arc::new(Lineup { setup: Setup::of(rules.clone()), agents: (0..rules.players).map(bot).collect() });
    let mut live = LiveGame::blank(&lineup);
    let records = String::from_iter((0..30).map(|game| {
        let origin = Origin { seed, game, ..Origin::default() };
        live.deal(&lineup, origin, std::array::from_fn(|seat| seat as u8), &AtomicBool::new(false)).unwrap();
        live.record()
    }));
    let (mut file, mut playtests) =
        (RecordFile::new("".as_ref(), std::io::Cursor::new(records)), Playtests::default());
    while let Some((_, record)) = file.next_record().unwrap() {
        playtests.add(&record, &[0]).unwrap();
    }
    playtests
}

#[test]
fn the_intervals_cover_planted_values() {
    let starfall = concat!(env!("CARGO_MANIFEST_DIR"), "/rules/starfall.toml");
    let tables = [("classic", 4), ("super", 3), ("no_mercy", 2), ("extreme", 4), (starfall, 3)];
    let (tables, mut covered) = (tables.map(|(name, players)| Rules::new(name, players).unwrap()), [0; 2]);
    for seed in 0..100 {
        let planted = [[0.05, 0.5], [0.3, 0.1], [0.5, 0.25], [0.8, 0.03]][seed % 4];
        let person = format!("greedy:mistakes={}:forget_uno={}", planted[0], planted[1]);
        let (found, _) = playtests(&tables[seed % 5], &person, 1000 + seed as u64).fit().unwrap();
        assert_eq!(found.unexplained, 0);
        for (at, estimate) in [found.mistakes, found.forget_uno].into_iter().enumerate() {
            let (low, high) = estimate.interval.unwrap();
            covered[at] += u32::from((low..=high).contains(&planted[at]));
            assert!(high - low < [0.4, 0.8][at], "{estimate:?} says nothing");
        }
    }
    println!("of 100 intervals, {covered:?} cover mistakes and forget_uno");
    assert!(covered.iter().all(|&seeds| seeds >= 90), "{covered:?}");
}

#[test]
fn the_lengths_tell_a_player_whom_no_setting_fits() {
    let rules = Rules::new("classic", 2).unwrap();
    let fit = |person| playtests(&rules, person, 1).calibrate(&AtomicBool::new(false)).unwrap();
    let (like_greedy, hoarder) = (fit("greedy"), fit("uniform"));
    assert_eq!((like_greedy.mistakes.value, like_greedy.forget_uno.value), (Some(0.0), Some(0.0)));
    assert!(like_greedy.lengths.unwrap().p_value > 0.05);
    assert!(hoarder.unexplained > 0 && hoarder.lengths.unwrap().p_value < 0.05);
}

#[test]
fn a_pace_is_the_line_through_the_turns() {
    let pace = |turn_seconds, draw_seconds| Pace { turn_seconds, draw_seconds };
    assert_eq!(Pace::fitted(&[(0, 5.0), (0, 7.0), (1, 8.0), (4, 14.0)]), pace(6.0, 2.0));
    assert_eq!(Pace::fitted(&[(0, 5.0), (2, 1.0)]), pace(3.0, 0.0));
    assert_eq!(Pace::fitted(&[(1, 4.0)]), pace(4.0, 0.0));
}

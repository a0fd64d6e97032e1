use super::*;
use crate::cards::RankSlot;
use crate::error::Result;
use crate::rules::Rules;
use crate::rules::arbitrary::seeded;
use crate::sim::{Plan, Settings, Totals};
use crate::stats::{Estimate, Verdict};
use proptest::prelude::*;

pub(crate) fn resolve(experiment: &str) -> Result<Settings> {
    Ok(Study::resolve(&Request::from_text(experiment, "file")?)?.manifest.settings)
}

/// Plays until the deals run out or the stopping rule says so.
pub(crate) fn play(settings: &Settings, deals: u64) -> Totals {
    let mut totals = Totals::default();
    play_here(&Plan::of_settings(settings).unwrap(), settings, &mut totals, deals).unwrap();
    totals
}

fn covers(estimate: Estimate, truth: f64) -> bool {
    estimate.interval.is_some_and(|(low, high)| low <= truth && truth <= high)
}

pub(crate) const EQUAL_NUMBERS: &str =
    "copies = { 0 = 2, skip = 0, reverse = 0, draw2 = 0, wild = 0, wild4 = 0 }";

/// `scripts/check_intervals.py` is the long form of this test and the next.
#[test]
fn intervals_cover_what_symmetry_says() {
    let mut settings =
        resolve(&format!("skill = off\nvary.hand_size = [3, 5]\n[set]\n{EQUAL_NUMBERS}")).unwrap();
    let rules = Rules::compile(settings.variants[0].rules.clone(), 4).unwrap();
    let mut hits = [0; 3];
    for seed in 0..400 {
        settings.seed = seed;
        let totals = play(&settings, 200);
        let tables = Analysis::new(&settings, &totals).tables;
        hits[0] += u32::from(covers(tables[0].estimate("win_rate_0"), 0.25));
        hits[1] += u32::from(covers(tables[1].difference("win_rate_0").unwrap().estimate, 0.0));
        hits[2] += u32::from(covers(tables[0].tally.opening_value(&rules, RankSlot::at(9)), 0.0));
    }
    assert!(hits.iter().all(|hits| (366..=392).contains(hits)), "{hits:?}");
}

#[test]
fn the_sequential_test_keeps_its_error_rates() {
    let found_better = |bots: &str| {
        let mut settings = resolve(&format!("bots = '{bots}'\nsprt = '10%'\nstats = outcomes")).unwrap();
        let verdicts = (0..60).map(|seed| {
            settings.seed = seed;
            Analysis::new(&settings, &play(&settings, 100_000)).verdict().unwrap()
        });
        verdicts.filter(|verdict| matches!(verdict, Verdict::Better { .. })).count()
    };
    // The second is a `random` bot in all but its use of random numbers.
    assert!(found_better("random,random:wild_weight=1.000001") <= 7);
    assert_eq!(found_better("greedy,greedy"), 0);
    assert!(found_better("random,greedy") >= 56);
}

#[test]
fn opening_value_finds_a_planted_card() {
    let settings = resolve(&format!("[set]\neffects.5 = draw10\n{EQUAL_NUMBERS}")).unwrap();
    let (rules, totals) =
        (Rules::compile(settings.variants[0].rules.clone(), 4).unwrap(), play(&settings, 20_000));
    let mut intervals: Vec<(f64, f64)> = rules
        .ranks
        .slots()
        .filter_map(|rank| totals.tables[0].opening_value(&rules, rank).interval)
        .collect();
    let planted = intervals.remove(5);
    assert_eq!(intervals.len(), 9);
    assert!(intervals.iter().all(|plain| plain.1 < planted.0));
    // Some pair of nine honest intervals often misses each other, so they are tested together.
    let mean = intervals.iter().map(|(low, high)| (low + high) / 2.0).sum::<f64>() / 9.0;
    let chi_square: f64 =
        intervals.iter().map(|(low, high)| (1.96 * (low + high - 2.0 * mean) / (high - low)).powi(2)).sum();
    // 15.51 is the 95% point with 8 degrees of freedom; ranks share one hand, which adds a ninth to the spread.
    assert!(chi_square < 15.51 * 10.0 / 9.0, "{chi_square} for {intervals:?}");
}

#[test]
fn precision_stops_soon_after_the_interval_is_narrow_enough() {
    let settings = resolve("precision = 'turns_mean=1'").unwrap();
    let totals = play(&settings, 100_000);
    let (low, high) = Analysis::new(&settings, &totals).tables[0].estimate("turns_mean").interval.unwrap();
    assert!((1.85..=2.0).contains(&(high - low)), "{low} to {high}");
}

#[test]
fn precision_does_not_take_a_missing_interval_for_a_narrow_one() {
    let studies = [
        // None of the first few hundred games is that long.
        "vary.max_turns = [10000, 200]\nprecision = 'turns_mean=0.01'",
        "vary.decks = [1, 1]\nprecision = 'turns_p99=0.1'",
        "set.max_turns = 1\nvary.decks = [1, 2]\nprecision = 'turns_mean=1'",
        "set.max_turns = 1\nvary.decks = [1, 2]\nprecision = 'first_seat_edge=5%'",
        "vary.players = [4, 2]\nprecision = 'win_rate_3=0.1%'",
    ];
    for study in studies {
        let settings = resolve(&format!("skill = off\nstats = outcomes\n{study}")).unwrap();
        let totals = play(&settings, 2000);
        assert!(totals.deals >= 2000 && Analysis::new(&settings, &totals).misses_precision(), "{study}");
    }
    // A game can move a rate by 1 at most, so one that never varies is soon known well enough.
    assert_eq!(play(&resolve("vary.decks = [1, 1]\nprecision = 'win_rate=1%'").unwrap(), 2000).deals, 512);
}

#[test]
fn a_parameter_of_all_bots_reaches_the_skill_bots_that_have_it() {
    let edits = "'bot.all.forget_uno' = 0.5\n'bot.all.iterations' = 9\n'bot.0.notice_uno' = 0";
    let settings =
        resolve(&format!("bots = mcts\nvary.'bot.all.never' = [none, set]\n[set]\n{edits}")).unwrap();
    let skill = settings.variants[1].skill.as_ref().unwrap();
    let labels = skill.iter().map(|bot| bot.label.as_str()).collect::<Vec<_>>();
    assert_eq!(
        labels,
        [
            "network:forget_uno=0.5:never=set",
            "greedy:forget_uno=0.5:never=set",
            "random:forget_uno=0.5:never=set"
        ]
    );
    assert!(skill.iter().all(|bot| bot.param("forget_uno") == Some(0.5) && bot.never == ["set"]));
}

#[test]
fn each_cell_of_a_grid_has_the_baseline_of_its_own_table_size() {
    let settings =
        resolve("rules = super\n[vary]\nSkip-Stacking = [OFF, from_self]\nplayers = [2, 6]").unwrap();
    let cells: Vec<_> =
        settings.variants.iter().map(|variant| (variant.label.as_str(), variant.baseline)).collect();
    let expected = [
        ("skip_stacking=off;players=2", None),
        ("skip_stacking=from_self;players=2", Some(0)),
        ("skip_stacking=off;players=6", None),
        ("skip_stacking=from_self;players=6", Some(2)),
    ];
    assert_eq!(cells, expected);
}

#[test]
fn an_unknown_key_gets_its_line_and_the_nearest_key() {
    let error = resolve("games = 10\nplayrs = 3").unwrap_err().to_string();
    assert!(error.starts_with("file, line 2: unknown key `playrs`; did you mean `players`?"), "{error}");
}

const KEYS: &str = "(command|rules|bots|players|games|shard|sprt|skill|precision|only_game|vary|set|variants|vary\\.(players|decks|bot\\.[0-9a]\\.?(never)?|rules)|set\\.(table_changes|copies\\.[0-9]|bot\\.1)|variants\\.a\\.(bots|players|set))";
const VALUES: &str = "(\"?(cards|tournament|greedy|random,mcts|super|turns_mean=1|decks=[0-9]|[0-9]/[0-9]|[0-9]:[0-9]:join|[0-9]{1,2}%?|é|,)\"?|\\[\\]|\\{\\}|\\[2, 3\\]|\\[\\[1\\]\\]|\"\")";

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn an_experiment_is_played_or_refused(text in proptest::string::string_regex(&format!("({KEYS} = {VALUES}\n){{0,3}}")).unwrap()) {
        match resolve(&text) {
            Ok(settings) => prop_assert!(!settings.tables().is_empty()),
            Err(error) => prop_assert_eq!(error.exit_status(), 2),
        }
    }
}

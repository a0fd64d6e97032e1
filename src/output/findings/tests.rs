//! Between equals, every claim of a difference is false. `scripts/check_intervals.py` is the long form.

use crate::output::changes::Judged;
use crate::sim::{Question, Settings};
use crate::study::Analysis;
use crate::study::tests::{EQUAL_NUMBERS, play, resolve};

const SEEDS: u64 = 400;
const MOST_FALSE: usize = 30;
/// A `random` bot in all but its use of random numbers.
const TWIN: &str = "random:wild_weight=1.000001";

/// A row of any comparison's table.
const ANY_CLEAR_CHANGE: [&str; 3] =
    [r#""verdict":"rises""#, r#""verdict":"falls""#, r#""verdict":"depends""#];

/// Each kind of claim is known by any of its wordings.
fn assert_rarely_claims(mut settings: Settings, deals: u64, kinds: &[&[&str]]) {
    let said = |seed| {
        settings.seed = seed;
        let totals = play(&settings, deals);
        let analysis = Analysis::new(&settings, &totals);
        serde_json::to_string(&super::of_figures(&Judged::new(&analysis, &[]))).unwrap()
    };
    let answers: Vec<String> = (0..SEEDS).map(said).collect();
    for words in kinds {
        let claims = answers.iter().filter(|said| words.iter().any(|word| said.contains(word))).count();
        assert!(claims <= MOST_FALSE, "{words:?} in {claims} of {SEEDS} seeds");
    }
}

#[test]
fn no_entry_stands_out_among_equals() {
    let study = format!("players = 8\nbots = '{TWIN},random'\nstats = outcomes\nset.hand_size = 2");
    assert_rarely_claims(resolve(&study).unwrap(), 80, &[&["above its fair", "below its fair"]]);
}

#[test]
fn no_entrant_leads_among_equals() {
    let study = format!(
        "command = tournament\nbots = '{TWIN},random,random:wild_weight=0.999999'\nset.hand_size = 2"
    );
    assert_rarely_claims(resolve(&study).unwrap(), 30, &[&["has the highest rating"], &["is fair."]]);
}

/// Variants that differ only in which number acts as a skip.
fn renamed_skips(grid: &str, skill: &str) -> Settings {
    let variant = |rank| format!("[[variants]]\nname = 'skip on {rank}'\nset.effects.{rank} = skip\n");
    let variants: String = (1..=3).map(variant).collect();
    let shared =
        format!("bots = random\nskill = '{TWIN},{skill}'\n{grid}\n[set]\nhand_size = 2\n{EQUAL_NUMBERS}");
    resolve(&format!("{shared}\n{variants}")).unwrap()
}

#[test]
fn no_card_matters_between_equal_variants() {
    assert_rarely_claims(
        Settings { command: Question::Cards, ..renamed_skips("", "random") },
        40,
        &[&["These clearly", "is too strong: being dealt one is worth"], &ANY_CLEAR_CHANGE],
    );
}

#[test]
fn no_change_and_no_dependence_between_equal_variants() {
    let kinds: [&[&str]; 3] = [&["Yes.", "Yes,"], &ANY_CLEAR_CHANGE, &["Skill pays", "does worse"]];
    assert_rarely_claims(renamed_skips("vary.players = [2, 3, 4, 5]", "random"), 30, &kinds);
}

#[test]
fn no_variant_leads_among_equals() {
    assert_rarely_claims(renamed_skips("", "random"), 30, &[&["Highest"]]);
}

#[test]
fn equal_variants_with_a_real_effect_are_tied() {
    let variant = |rank| format!("[[variants]]\nname = 'on {rank}'\nset.effects.{rank} = draw4\n");
    let variants: String = (1..=4).map(variant).collect();
    let study = format!(
        "bots = random\nskill = off\n[set]\nhand_size = 2\n{EQUAL_NUMBERS}\n[[variants]]\nname = plain\n{variants}"
    );
    let untied: [&str; 4] = [", the largest of", r#"","1",""#, r#"","4",""#, r#"","1 to 2, tied""#];
    assert_rarely_claims(resolve(&study).unwrap(), 40, &[&untied]);
}

#[test]
fn no_step_stands_out_on_a_ladder_of_equals() {
    let kinds: [&[&str]; 3] = [
        &["reward for skill rises", "reward for skill falls", "skill depends"],
        &["is not stronger than"],
        &["Skill pays", "does worse", "The steps disagree", "Only some steps"],
    ];
    assert_rarely_claims(renamed_skips("", &format!("random,{TWIN},random")), 30, &kinds);
}

#[test]
fn steps_agree_only_if_all_clearly_go_one_way() {
    use crate::output::changes::Agreement::{self, AllDown, AllNoise, AllUp, Opposed, Partial};
    use std::cmp::Ordering::{Equal, Greater, Less};
    for (sides, expected) in [
        ([Greater, Greater, Greater], AllUp),
        ([Less, Less, Less], AllDown),
        ([Greater, Equal, Less], Opposed),
        ([Greater, Greater, Equal], Partial),
        ([Equal, Less, Less], Partial),
        ([Equal, Equal, Equal], AllNoise),
    ] {
        assert_eq!(Agreement::of(sides), expected);
    }
}

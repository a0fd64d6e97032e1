use super::*;
use crate::input::Node;
use crate::rules::{Effect, OptionValue, Span};
use std::collections::{BTreeSet, HashSet};

fn with(mut rules: Options, changes: &[(&str, &str)]) -> Options {
    changes.iter().for_each(|(key, value)| _ = rules.set(key, &Node::new(value, "")).unwrap());
    rules
}

fn sheet(rules: &Options) -> String {
    RuleSheet::new("it", rules).markdown()
}

/// Each name, and both ends of each series.
fn ends(domain: &[Span]) -> BTreeSet<String> {
    domain.iter().flat_map(|span| [span.at(0), span.at(span.count() - 1)]).collect()
}

#[test]
fn every_value_of_every_option_has_words_of_its_own() {
    let idle_nowhere = [("match_to", "500"), ("hand_limit", "30"), ("decks", "2")];
    let extreme = with(Options::preset("extreme").unwrap(), &idle_nowhere);
    for option in Options::catalog() {
        let rules = match option.name {
            "set_of" => with(extreme.clone(), &[("sets", "true")]),
            "wild4_blocked_by" => Options::default(),
            "answer.RANK" => with(extreme.clone(), &[("answer_when.9", "facing any")]),
            _ => extreme.clone(),
        };
        let of = |values: &[&str]| values.iter().map(|value| value.to_string()).collect();
        let (key, values) = match option.name {
            "table_changes" => {
                (option.name.into(), of(&["none", "5:1:leave", "5:1:join", "6:1:join", "6:2:join"]))
            }
            "max_turns" => (option.name.into(), of(&["auto", "1", "1000000"])),
            "ranks.NAME" => ("ranks.storm.wild".into(), of(&["true", "false"])),
            "before_turn" | "after_turn" => (option.name.into(), of(&["none", "you draw 1", "next draws 1"])),
            "answer_when.RANK" => ("answer_when.3".into(), of(&["", "facing draw", "facing skip"])),
            "answer.RANK" => ("answer.9".into(), of(&["none", "cancel", "draw2"])),
            "wild_color.RANK" => ("wild_color.wild".into(), ends(&option.domain)),
            "colors.RANK" => ("colors.3".into(), of(&["red", "blue", "red+blue", "red+yellow+green+blue"])),
            "matches_as.RANK" => ("matches_as.3".into(), of(&["none", "4", "4+skip"])),
            "counters.NAME" => ("counters.coins".into(), ends(&option.domain)),
            name => (name.replace("RANK", "draw2"), ends(&option.domain)),
        };
        let sheets: HashSet<String> =
            values.iter().map(|value| sheet(&with(rules.clone(), &[(&key, value)]))).collect();
        assert!(values.len() > 1 && sheets.len() == values.len(), "{key}: {values:?}");
    }
}

#[test]
fn every_effect_has_words_of_its_own_with_its_number() {
    let mut seen = HashSet::new();
    for name in ends(&Effect::spans()) {
        let words = name.parse::<Effect>().unwrap().in_words();
        let number = name.trim_start_matches(|letter: char| !letter.is_ascii_digit());
        assert!(words.contains(number) && seen.insert(words), "{name}");
    }
}

#[test]
fn a_departure_names_only_what_differs() {
    let boxed = RuleSheet::new("a", &Options::default());
    let changed = with(Options::default(), &[("effects.7", "swap"), ("sets", "true"), ("copies.0", "0")]);
    let departures = RuleSheet::new("b", &changed).departures_from(&boxed);
    let found: Vec<_> =
        departures.iter().map(|it| (it.topic.as_str(), it.before.is_some(), it.after.is_some())).collect();
    assert_eq!(
        found,
        [
            ("Deck", true, true),
            ("Sets", false, true),
            ("The 7 card", true, true),
            ("The 0 card", true, false)
        ]
    );
}

#[test]
fn no_topic_comes_twice_in_any_rule_set() {
    for seed in 0..200 {
        let sheet = RuleSheet::new("it", &crate::rules::arbitrary::rules(seed).options);
        let topics: Vec<&str> = sheet.statements().into_iter().map(|(topic, _)| topic).collect();
        assert_eq!(topics.iter().collect::<HashSet<_>>().len(), topics.len(), "{topics:?}");
    }
}

#[test]
fn a_sheet_speaks_only_of_what_its_deck_has() {
    let [boxed, extreme] = ["classic", "extreme"].map(|name| Options::preset(name).unwrap());
    for (rules, said, unsaid) in [
        (boxed.clone(), "You may not stack a card on a draw.", "pick"),
        (with(boxed.clone(), &[("deflect", "match")]), "move a draw on", "further skip"),
        (with(boxed.clone(), &[("deflect", "match"), ("sets", "true")]), "further skip", "pick"),
        (extreme, "never their last. That is any 6 or 9.", "further skip"),
        (
            with(boxed.clone(), &[("effects.reverse", "reverse_draw2")]),
            "players, you face the draw",
            "also skips",
        ),
        (
            with(boxed, &[("wild4", "challenge"), ("effects.wild4", "swap")]),
            "whatever else you hold",
            "bluff",
        ),
    ] {
        let sheet = sheet(&rules);
        assert!(sheet.contains(said) && !sheet.contains(unsaid), "{said}\n{sheet}");
    }
}

#[test]
fn a_sheet_has_no_sentence_that_is_false_or_cannot_apply() {
    const EXCEPTION: &str = "current color, except as an answer";
    let no_numbers =
        "copies.0=0 copies.1=0 copies.2=0 copies.3=0 copies.4=0 copies.5=0 copies.6=0 copies.7=0";
    for (changes, said, unsaid) in [
        ("", "When you draw instead of playing, take one card.", &["answer", "10,000", "Draw one card"][..]),
        ("draw_stacking=same", EXCEPTION, &[]),
        ("draw_stacking=rising", EXCEPTION, &[]),
        ("effects.wild4=skip deflect=match", EXCEPTION, &[]),
        ("draw_stacking=any wild4=challenge", "bluff, except as an answer", &[]),
        ("draw_stacking=any stacks.wild4=false", "Wild +4 cannot be stacked", &[EXCEPTION, "or is wild"]),
        ("draw_stacking=any stacks.wild4=false stacks.draw2=false", "may not stack a card", &["answer"]),
        ("finish_on_action=false", "still draws for a Wild +4.", &[]),
        ("finish_on_action=false finish_on_wild4=false", "not go out on", &["That last card"]),
        ("sets=true", "Each Skip, Reverse or +2 in such a set counts.", &["answer", "effect once"]),
        ("wild4_color=on_pickup", "only after its cards have been drawn.", &["Until then"]),
        ("copies.wild=0", "put a Wild +4 back", &["If it is wild"]),
        ("effects.8=pickup", "so the next player only loses a turn", &["Leave room", "takes the whole"]),
        ("effects.8=pickup hand_limit=20", "If drawing brings", &["picking up"]),
        ("effects.8=pickup effects.1=discard", "takes the whole discard pile", &["only loses"]),
        ("teams=2", "2 equal teams", &["two players"]),
        (
            "copies.draw2=0 copies.wild4=0 penalty_ends_turn=false",
            "player skip is an",
            &["still have your turn"],
        ),
        ("effects.5=all_draw1", "is an attack. A 5 is not.", &[]),
        ("effects.wild=roulette", "unless it is a Wild you name", &[]),
        ("jump_in=numbers", "may jump in", &["during an attack"]),
        ("hand_limit=20", "If drawing brings you to 20", &["and 0 for"]),
        ("hand_limit=200 knockout_points=5", "The winner scores", &["are out", "is out"]),
        ("table_changes=5:2:join", "Whoever joins", &["leaves", "discard pile"]),
        ("match_to=6500", "6,500", &["Give the"]),
        ("match_to=500 max_turns=900", "Give the match up after 900 turns", &[]),
        (&format!("{no_numbers} trains=gapped"), "Play a card", &["train"]),
        (&format!("{no_numbers} copies.8=0 copies.9=0 opening=number"), "Turn up any card", &[]),
    ] {
        let changes: Vec<_> = changes.split(' ').filter_map(|change| change.split_once('=')).collect();
        let sheet = sheet(&with(Options::default(), &changes));
        assert!(sheet.contains(said) && unsaid.iter().all(|it| !sheet.contains(it)), "{changes:?}\n{sheet}");
    }
}

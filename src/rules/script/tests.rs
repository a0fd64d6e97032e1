use super::arbitrary::Writer;
use super::parsing::split;
use super::words::all_words;
use super::*;
use crate::cards::RankSlot;
use crate::error::Result;
use crate::random::Stream;
use crate::rules::arbitrary::seeded;
use crate::rules::{Options, Rules};
use proptest::prelude::*;
use std::collections::{BTreeSet, HashMap};

fn with(key: &str, text: &str) -> Result<Rules> {
    let answers = if key == "answer.7" { "facing any" } else { "" };
    let changes = [
        ("color_names.red", "Mars"),
        ("counters.coins", "2"),
        ("counters.heat", "0"),
        ("answer_when.7", answers),
        (key, text),
    ];
    Rules::with_options("classic", 4, &changes)
}

fn english(key: &str, text: &str) -> Result<String> {
    let source = if key == "after_turn" { Source::AfterTurn } else { Source::Effect(RankSlot::at(7)) };
    Ok(with(key, text)?.options.in_words(source))
}

fn random_script(option: &str, stream: &mut Stream) -> String {
    let (ranks, counters) = (["skip".into(), "5".into()], ["coins".into(), "heat".into()]);
    Writer { stream, option, ranks: &ranks, counters: &counters }.script()
}

/// The word over the mark.
fn marked(error: &str) -> String {
    let lines: Vec<&str> = error.lines().collect();
    let row =
        lines.iter().position(|line| line.trim_start().starts_with('^')).unwrap_or_else(|| panic!("{error}"));
    lines[row - 1]
        .chars()
        .zip(lines[row].chars())
        .filter(|(_, mark)| *mark == '^')
        .map(|(letter, _)| letter)
        .collect()
}

#[test]
fn a_slip_is_marked_and_mended() {
    for (text, word, meant) in [
        ("next drwas 2", "drwas", "`next draws 2`"),
        ("nxt draws 2", "nxt", "`next draws 2`"),
        ("if nxt has [red] { skip }", "nxt", "`if next has [red] { skip }`"),
        ("you draw 2 cards", "cards", "`you draw 2`"),
        ("you discard 1 red", "red", "`you discard 1 [red]`"),
        ("next draws two", "two", "`2`"),
        ("next draws hnad", "hnad", "`hand`"),
        ("next draws coin", "coin", "`coins`"),
        ("draw 2; reverse", "draw", "`you draw 2`. A card's attack is one word, as in `draw2`"),
        ("next draws 1\nreverse", "reverse", "`next draws 1; reverse`?"),
        ("if next has no [red] { skip }", "no", "`not next has [red]`"),
        ("you discard 1 [+2]", "+", "`draw2`"),
        ("you discard 1 [red 5]", "5", "`you discard 1 [red and 5]` or `you discard 1 [red or 5]`"),
        ("next draws 1.5", ".", "whole"),
        ("you set coins to -1", "-", "coins - 1"),
        ("next may play [red]", "play", "`next may also play [red]` or `next may only play [red]`"),
        ("next skips", "skips", "`next misses 1`"),
        ("if hand = 1 { skip } else if hand = 2 { again }", "if", "braces"),
        ("coins = coins + 1", "coins", "`you set coins to coins + 1`"),
        ("if (hand > 1) { skip }", ">", "not tests"),
        ("you choose { skip }", "}", "two or more"),
        ("next misses turn", "turn", "Write a number"),
        ("you discard 1 [mars]", "mars", "plain name `red`"),
        ("skip, reverse; again", ",", "`skip; reverse; again`"),
        ("reverse; skip;", "", "`reverse; skip`"),
        ("if hand == 1 { skip }", "=", "`if hand = 1 { skip }`"),
        ("if hand = 1 { skip", "", "`if hand = 1 { skip }`"),
        ("you steal 1 from next", "steal", "`you take 1 from next`"),
        ("you draw hand \u{2013} 2", "\u{2013}", "`you draw hand - 2`"),
        ("you discard 1 [wild_card]", "wild_card", "`wild"),
        ("you discard 1 [plus2]", "plus2", "`draw2`"),
        ("you discard 1 [5..2]", "5", "`2..5`"),
    ] {
        let error = with("effects.7", text).unwrap_err().to_string();
        assert!(
            error.starts_with("effects.7: ") && marked(&error) == word && error.contains(meant),
            "{error}"
        );
    }
}

#[test]
fn what_parses_but_cannot_be_meant_is_refused_at_its_word() {
    let nested = |opening: &str, times: usize| format!("{}skip{}", opening.repeat(times), " }".repeat(times));
    for (key, text, word, advice) in [
        ("effects.7", "them draw 1", "them", "for chosen"),
        ("effects.7", "for next { chooser draws 1 }", "chooser", "chooses"),
        ("effects.7", "for others { if hand = 1 { skip } }", "hand", "`cards(them)`"),
        ("effects.7", "for others { self draws 1 }", "self", "`them`"),
        ("effects.7", "for others { them choose { attack coins | skip } }", "coins", "`coins(them)`"),
        ("effects.7", "attack stack", "stack", "stack becomes"),
        ("effects.7", "draw2; skip", "skip", "`next draws 2`"),
        ("effects.7", "again; attack 3", "again", "`next draws 2`"),
        ("effects.7", "you draw cards(chosen)", "chosen", "Pick it first"),
        ("effects.7", "others where count(random) = 1 draw 1", "random", "Pick it first"),
        ("effects.7", "you draw drawn(you)", "drawn", "`moved`"),
        ("effects.7", "you draw 256", "256", "0 to 255"),
        ("effects.7", "1 times { skip }", "1", "2 to 10"),
        ("effects.7", "random { none | none | none | none | none | none | none }", "random", "limit of 6"),
        ("effects.7", "you discard 1 [12]", "12", "0 to 9"),
        ("effects.7", &nested("2 times { ", 9), "{", "limit of 8"),
        ("effects.7", &nested("10 times { ", 8), "10", "limit of 200,000"),
        ("before_turn", "if hand = 1 { skip }", "skip", "`next misses 1`"),
        ("after_turn", "next plays next", "plays", "only a card"),
        ("after_turn", "repeat", "repeat", "only a card"),
        ("answer_when.7", "next has [red]", "has", "cannot look into hands"),
        ("answer_when.7", "cards(you [red]) > 1", "cards", "cannot look into hands"),
        ("answer_when.7", "count(others without [red]) > 1", "without", "cannot look into hands"),
    ] {
        let error = with(key, text).unwrap_err().to_string();
        assert!(error.starts_with(key) && marked(&error) == word && error.contains(advice), "{error}");
    }
    assert!(with("effects.7", &"reverse; ".repeat(112)).unwrap_err().to_string().contains("limit of 1,000"));
    for (key, text) in [
        ("effects.7", &*nested("2 times { ", 8)),
        (
            "effects.7",
            "for others { them draw hand; others where hand = 1 draw coins; lowest(coins) draws 1 }",
        ),
        ("effects.7", "draw2; if hand = 1 { skip }; attack 1"),
        ("answer.7", "draw2; again"),
        ("answer_when.7", "cards(attacker) = 1 and it is [red]"),
        ("before_turn", "none; stack becomes 0"),
    ] {
        assert!(with(key, text).is_ok(), "{text}");
    }
}

#[test]
fn repeat_counts_the_work_of_what_it_could_run() {
    let thousand = "10 times { 10 times { 10 times { STEP } } }";
    let changes = [
        ("effects.7", thousand.replace("STEP", "repeat")),
        ("effects.8", thousand.replace("STEP", "reverse")),
    ];
    let compiled =
        |count| Options::find_and_change("classic", &changes[..count]).and_then(|it| Rules::compile(it, 4));
    assert!(compiled(1).is_ok() && compiled(2).unwrap_err().to_string().contains("operations"));
}

#[test]
fn a_script_is_kept_on_one_line_in_lower_case() {
    let rules = with("effects.7", "For Chosen {\n  They DISCARD 1 [Colour]\n}").unwrap();
    assert_eq!(rules.option("effects.7").unwrap(), "for chosen { they discard 1 [color] }");
    assert_eq!(with("effects.7", "Draw 2").unwrap().option("effects.7").unwrap(), "draw2");
}

#[test]
fn scripts_are_read_back_as_people_would_say_them() {
    for (text, words) in [
        (
            "fewest draws cards(you) - hand at most 4",
            "The other player or players with the fewest cards immediately draw cards until they hold as many as you, but they draw at most four.",
        ),
        (
            "for chosen { them discard 1 [color]; if moved = 0 { them draw 2; them miss 1 } }",
            "For another player of your choice: that player discards one card of the current color (they choose which); then if no \
             card was just discarded, that player immediately draws two cards, and then that player misses their next turn.",
        ),
        (
            "everyone where hand < 3 shows all",
            "Each player (you included) who holds fewer than three cards shows all their cards to everyone.",
        ),
        (
            "if coins > 0 { you set coins to coins - 1; again } else { skip }",
            "If your \"coins\" counter is more than 0, you subtract 1 from your \"coins\" counter, down to 0, and then you have \
             another turn. Otherwise, whoever plays next is skipped.",
        ),
        (
            "skip; skip; reverse",
            "Whoever plays next is skipped. Then one more player is skipped. Then the direction of play changes.",
        ),
        (
            "if top is [not color] { stop }; attack 2 - hand + count(others)",
            "If the top card is not of the current color, this whole rule ends. If the rule has not ended: whoever plays next faces a draw \
             attack of as many cards as (2 minus the number of cards you hold, but not below 0) plus the number of other players.",
        ),
    ] {
        assert_eq!(english("effects.7", text).unwrap(), words);
    }
}

/// Wherever one word of a script is replaced by another, the English must change with it.
#[test]
fn every_word_of_the_language_has_its_english() {
    // These cannot be replaced, or left out, without the words around them.
    let phrases = [
        ("you draw 1 face up", "you draw 1"),
        ("you discard up to 2", "you discard 2"),
        ("you draw hand at most 2", "you draw hand"),
        ("you draw 3 until [red]", "you draw 3"),
        ("next drops out", "next pools"),
        ("next plays next", "next names color"),
        ("you give 1 to next", "you take 1 from next"),
        ("you swap with next", "you show all to next"),
        ("you may only play [red]", "you set coins to 1"),
        ("stack becomes 2", "reveal 2"),
        ("2 times { skip }", "for next { skip }"),
        ("if top is [red] { skip } else { again }", "if top is [red] { skip }; again"),
        ("if facing any { skip }", "if you has [red] { skip }"),
        ("next choose { skip | again }", "random { skip | again }"),
        ("first among everyone draws 1", "first draws 1"),
        ("chosen by next draws 1", "chosen draws 1"),
        ("left of next draws 1", "left draws 1"),
        ("others where hand = 1 draw 1", "others draw 1"),
        ("if top is [red] { skip }", "skip"),
        ("if not laid = 1 { skip }", "if laid = 1 { skip }"),
    ];
    let mut told = BTreeSet::new();
    for (one, other) in phrases {
        assert_ne!(english("effects.7", one).unwrap(), english("effects.7", other).unwrap());
        let words = [one, other].map(|text| split(text).unwrap());
        told.extend(
            all_words().filter(|word| {
                words[0].iter().any(|it| it.is(word)) != words[1].iter().any(|it| it.is(word))
            }),
        );
    }
    let places = [
        ("effects.7", "for others { next chooses { WORD draws 1 | none } }"),
        ("effects.7", "next draws cards(WORD)"),
        ("effects.7", "WORD(laid) draws 1"),
        ("effects.7", "you discard 1 [WORD]"),
        ("effects.7", "you discard WORD"),
        ("effects.7", "you WORD 1"),
        ("effects.7", "you WORD color"),
        ("effects.7", "you may WORD play [red]"),
        ("effects.7", "others WORD [red] draw 1"),
        ("effects.7", "you draw WORD"),
        ("effects.7", "WORD; reverse"),
        ("effects.7", "WORD 2"),
        ("effects.7", "if WORD is [red] { skip }"),
        ("effects.7", "if facing WORD { skip }"),
        ("effects.7", "if laid = 1 WORD moved = 1 { skip }"),
        ("after_turn", "you draw WORD(others)"),
    ];
    for (key, place) in places {
        let mut readings = HashMap::new();
        for (word, reading) in
            all_words().filter_map(|word| Some((word, english(key, &place.replace("WORD", word)).ok()?)))
        {
            assert_eq!(readings.insert(reading, word), None, "{word} in {place}");
        }
        assert!(readings.len() > 1, "{place}");
        told.extend(readings.into_values());
    }
    assert_eq!(Vec::from_iter(all_words().filter(|word| !told.contains(word))), [""; 0]);
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_script_of_the_grammar_parses_and_has_whole_sentences(seed: u64) {
        let key = ["effects.7", "after_turn"][seed as usize % 2];
        let text = random_script(key, &mut Stream::new(seed));
        match english(key, &text) {
            Ok(words) => prop_assert!(words.starts_with(char::is_uppercase) && words.ends_with('.') && !words.contains("  "), "{}", words),
            Err(error) => prop_assert!(!error.to_string().contains("describes the language"), "{}", error),
        }
    }

    #[test]
    fn a_damaged_script_is_read_or_refused_with_a_mark(seed: u64, junk in proptest::collection::vec(any::<char>(), 0..3)) {
        let stream = &mut Stream::new(seed);
        let mut text = random_script("effects", stream);
        let (start, word) = (stream.below(text.len() + 1), all_words().nth(stream.below(all_words().count())).unwrap());
        let new = if stream.chance(0.5) { String::from_iter(junk) } else { format!(" {word} ") };
        text.replace_range(start..text.len().min(start + stream.below(8)), &new);
        if let Err(error) = english("effects.7", &text) {
            let told = error.to_string();
            prop_assert!(error.is_bad_input() && (told.contains('^') || told.contains("effect") || told.contains("limit")), "{}", told);
        }
    }
}

//! Scripts in words, and what players must know to follow them.

use super::Section;
use crate::cards::RankSlot;
use crate::input::listed;
use crate::rules::Options;
use crate::rules::script::Source;
use crate::rules::script::syntax::{Deed, Handling};

/// A sentence or more on when the rank answers an attack, and what it does then.
pub(super) fn answer(rules: &Options, slot: RankSlot) -> Option<String> {
    let test = rules.answer_test_in_words(slot)?;
    let does = rules.in_words(Source::Answer(slot));
    Some(format!("{test} As an answer it has this effect instead: {does}"))
}

pub(super) fn counters(rules: &Options, section: &mut Section) {
    let each =
        rules.counters.iter().map(|(name, start)| format!("\"{}\" at {start}", name.replace('_', " ")));
    section.say_if(
        !rules.counters.is_empty(),
        "Counters",
        format!(
            "Each player keeps count, for all to see, and starts every round with {}.",
            listed(&Vec::from_iter(each), "and")
        ),
    );
}

pub(super) fn around_turns(rules: &Options) -> Section {
    let mut section = Section::new("Before and after each turn");
    for (source, topic, when) in
        [(Source::BeforeTurn, "Before a turn", "Before"), (Source::AfterTurn, "After a turn", "After")]
    {
        section.say_if(
            rules.script(source).is_some(),
            topic,
            format!("{when} your turn: {}", rules.in_words(source)),
        );
    }
    section.say_if(
        [Source::BeforeTurn, Source::AfterTurn].iter().any(|&source| rules.script(source).is_some()),
        "Which turns count",
        "A turn in which you are skipped or take an attack counts as a turn for this. One that a rule has you miss does not.",
    );
    section
}

/// The words that the scripts of these rules use, as far as they are not plain.
pub(super) fn fine_print(rules: &Options) -> Section {
    let mut section = Section::new("Special moves");
    let has = |test: &dyn Fn(&Deed) -> bool| rules.scripts_in_play().any(|(_, script)| script.has_deed(test));
    let handles =
        |kinds: &[Handling]| has(&|deed| matches!(deed, Deed::Handle(kind, ..) if kinds.contains(kind)));
    section.say_if(
        rules.scripts_say("matching"),
        "Matching cards",
        "A matching card has the color or the symbol of the top card, or is wild.",
    );
    section.say_if(
        rules.scripts_say("repeat"),
        "The latest effect",
        "For the latest effect, pass over the first card, cards without an effect, answers to an attack, and cards that themselves repeat one.",
    );
    section.say_if(
        handles(&[Handling::Discard]),
        "Discarding under the top card",
        "To discard, slide the cards face up under the top card. They have no effect.",
    );
    section.say_if(
        handles(&[Handling::Give, Handling::Take]),
        "Giving and taking",
        "Cards are given and taken face down. If several players do so, all pick their cards before any arrive.",
    );
    section.say_if(
        handles(&[Handling::Discard, Handling::Show, Handling::Give, Handling::Take]),
        "Too few cards",
        "If a rule asks for more cards of some kind than a hand has, use those that it has.",
    );
    section.say_if(
        has(&|deed| matches!(deed, Deed::Miss(_))),
        "Missing turns",
        "Turns to miss add up. A turn in which you face an attack is not missed, and does not count as one.",
    );
    section.say_if(
        has(&|deed| matches!(deed, Deed::MayOnlyPlay(_))),
        "Limits on a play",
        "A limit on what you may play holds for answers and drawn cards too, and lapses if you miss that turn.",
    );
    section.say_if(
        has(&|deed| matches!(deed, Deed::MayAlsoPlay(_))),
        "As if it matched",
        "Playing a card as if it matched does not make it an answer to an attack, and lifts no other limit on it.",
    );
    section.say_if(
        has(&|deed| *deed == Deed::DropOut),
        "Dropping out",
        "If you drop out, set your cards aside; they join the next draw pile. You win at once when all your opponents are out.",
    );
    section.say_if(
        handles(&[Handling::Discard, Handling::Give, Handling::Take]),
        "An empty hand",
        "If your hand is empty once a card or a rule has been carried out in full, you go out. Of several players, the first from the one whose turn it is goes out first.",
    );
    section
}

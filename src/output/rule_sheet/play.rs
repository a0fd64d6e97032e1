//! The set-up, a turn and the end.

use super::Section;
use super::cards::{cards_where, cards_with, rank_named};
use crate::input::{counted, listed};
use crate::output::thousands;
use crate::rules::EffectKind::{self, Discard, Pickup, Reverse, ReverseDraw, Shed};
use crate::rules::{Change, Draw, Effect, JumpIn, OpeningCard, Options, RankOptions, Scoring, Trains, Wild4};

pub(super) fn set_up(rules: &Options) -> Section {
    let mut section = Section::new("Set-up");
    section.say_if(
        rules.teams.0 > 0,
        "Teams",
        format!(
            "Form {} equal teams, and sit so that they take turns. Partners do not show each other their hands.",
            rules.teams.0
        ),
    );
    let hand = counted(rules.hand_size.0.into(), "card");
    section.say("Hands", format!("Shuffle, and deal {hand} to each player. The rest is the draw pile."));
    let (is_official, has_wild4) =
        (rules.opening == OpeningCard::Official, rank_named(rules, "wild4").is_some());
    let acts_at_opening = |rank: &RankOptions| {
        matches!(rank.effect, Effect::Skip | Effect::Reverse | Effect::Draw(_))
            && !(is_official && rank.name == "wild4")
    };
    let acts = cards_where(rules, acts_at_opening).map_or("It has no effect.".into(), |cards| {
        let reverse = cards_with(rules, &[Reverse]).map_or("", |_| " After a reverse, the dealer starts.");
        format!("Only a {cards} has its effect there, and the first player cannot answer it.{reverse}")
    });
    let wild = cards_where(rules, |rank| rank.is_wild)
        .map_or("", |_| " If it is wild, whoever starts names the color.");
    let opening = match rules.opening {
        OpeningCard::Official if has_wild4 => {
            format!("a card to start the play pile; put a Wild +4 back and take another. {acts}{wild}")
        }
        OpeningCard::Official | OpeningCard::Acts => format!("any card to start the play pile. {acts}{wild}"),
        OpeningCard::Inert => format!("any card to start the play pile. It has no effect.{wild}"),
        OpeningCard::Number => {
            "a number to start the play pile, shuffling any other card back. It has no effect.".into()
        }
    };
    section.say("First card", format!("Turn up {opening}"));
    section.say_if(
        cards_with(rules, &[Discard, Shed, Pickup]).is_some() || !rules.table_changes.is_empty(),
        "Discard pile",
        "Leave room for a face-up discard pile, apart from the play pile. It is never shuffled back.",
    );
    section.say("First player", "The player to the dealer's left starts, and play goes to the left.");
    section
}

pub(super) fn turn(rules: &Options) -> Section {
    let mut section = Section::new("A turn");
    let has = |name| rank_named(rules, name).is_some();
    section.say("Matching", "Play a card that has the color of the top card, or its number or symbol.");
    section.say_if(
        rules.two_matches_draw2 && has("2") && has("draw2"),
        "2 and +2",
        "A 2 and a +2 count as the same symbol.",
    );
    section.say_if(
        cards_where(rules, |rank| rank.is_wild).is_some(),
        "Wild cards",
        "A wild card goes on anything, and you name the color that counts next.",
    );
    let wild4 = match rules.wild4 {
        Wild4::Restricted => "You may play a Wild +4 only if you hold no card of the current color.",
        Wild4::Challenge
            if cards_where(rules, |it| it.name == "wild4" && it.effect.kind() == EffectKind::Draw)
                .is_some() =>
        {
            "You may play a Wild +4 while you hold the current color, but that is a bluff."
        }
        Wild4::Free | Wild4::Challenge => "You may play a Wild +4 whatever else you hold.",
    };
    section.say_if(has("wild4"), "Playing a Wild +4", wild4);
    section.say_if(
        rules.sets,
        "Sets",
        "You may play several colored cards of one number or symbol together, in any colors, also as an answer. \
         Skips, draws and plain reverses count once for each card; any other effect happens once.",
    );
    let train = |steps: &str| {
        format!(
            "You may play a train: three or more numbers of one color that rise or fall {steps}. The card on \
             top counts as the first, if it fits. Only the last card has its effect."
        )
    };
    match rules.trains {
        Trains::Off => {}
        Trains::Consecutive => section.say("Trains", train("one at a time")),
        Trains::Gapped => section.say("Trains", train("by any steps")),
    }
    drawing(rules, &mut section);
    if let Some(cards) = cards_with(rules, &[Reverse, ReverseDraw]) {
        let skipping = cards_with(rules, &[Reverse]).map(|it| format!("a {it} also skips the other player"));
        let drawing =
            cards_with(rules, &[ReverseDraw]).map(|it| format!("you face the draw of your own {it}"));
        let what = match rules.two_player_reverse_skips {
            true => Vec::from_iter(skipping.into_iter().chain(drawing)).join(", and "),
            false => format!("the other player still comes next after a {cards}"),
        };
        section.say("Two players", format!("With two players, {what}."));
    }
    section
}

fn drawing(rules: &Options, section: &mut Section) {
    let when = match rules.must_play {
        true => "If you can play, you must. If you cannot, draw.",
        false => "If you cannot play, or do not want to, draw.",
    };
    section.say("When to draw", when);
    let how_many = match (rules.draw, rules.max_draw.0) {
        (Draw::One, _) => "Draw one card.".into(),
        (Draw::UntilPlayable, 0) => "Draw until you get a card that you can play.".into(),
        (Draw::UntilPlayable, most) => {
            format!(
                "Draw until you get a card that you can play, but at most {}.",
                counted(most.into(), "card")
            )
        }
    };
    section.say("How many to draw", how_many);
    let after = match (rules.play_drawn, rules.must_play || rules.must_play_drawn) {
        (false, _) => "Drawing ends your turn, even if the card fits.",
        (true, false) => "If the card that you drew last fits, you may play it at once, by itself.",
        (true, true) => "If the card that you drew last fits, you must play it at once, by itself.",
    };
    section.say("After drawing", after);
    section.say(
        "Empty draw pile",
        "When the draw pile runs out, shuffle the play pile, but for its top card, into a new one.",
    );
}

pub(super) fn at_any_time(rules: &Options) -> Section {
    let mut section = Section::new("During the game");
    let call = match rules.uno_penalty.0 {
        0 => "There is no penalty for not calling \"UNO\" at one card.".into(),
        cards => format!(
            "Call \"UNO\" when you come down to one card. If you are caught not calling, draw {}.",
            counted(cards.into(), "card")
        ),
    };
    section.say("Calling UNO", call);
    let jump = |card: &str, attack: &str| {
        format!(
            "When {card} has just been played, anyone who holds the very same card may jump in and play it out \
             of turn. Play goes on from them. {attack}"
        )
    };
    match rules.jump_in {
        JumpIn::Off => {}
        JumpIn::Numbers => section.say("Jumping in", jump("a number", "Nobody jumps in during an attack.")),
        JumpIn::Cancels => section.say(
            "Jumping in",
            jump("a colored card", "Their card cancels any attack, and then has its own effect."),
        ),
        JumpIn::Adds => section.say(
            "Jumping in",
            jump("a colored card", "A draw card adds to a draw attack; any other attack is canceled first."),
        ),
    }
    section.say_if(
        rules.has_knockouts(),
        "Knock-outs",
        format!(
            "If drawing or picking up brings you to {} cards, you are out. Set your cards aside; they join the \
             next draw pile. You win at once when all your opponents are out.",
            rules.hand_limit.0
        ),
    );
    let changes = rules.table_changes.iter().map(|it| {
        let verb = if it.change == Change::Join { "joins" } else { "leaves" };
        format!("seat {} {verb} after turn {}", it.seat, it.turn)
    });
    section.say_if(
        !rules.table_changes.is_empty(),
        "Leaving and joining",
        format!(
            "Counting seats from 0 at the dealer's left, {}. Whoever leaves puts their hand on the discard pile, \
             and whoever joins draws a new hand.",
            listed(&changes.collect::<Vec<_>>(), "and")
        ),
    );
    section
}

pub(super) fn winning(rules: &Options) -> Section {
    let mut section = Section::new("Winning");
    let (round, has_teams) = (if rules.is_match() { "round" } else { "game" }, rules.teams.0 > 0);
    let for_team = if has_teams { " for their team" } else { "" };
    section.say("Going out", format!("Whoever plays their last card wins the {round}{for_team}."));
    let but = cards_with(rules, &[EffectKind::Draw])
        .map_or(String::new(), |cards| format!(", except that the next player still draws for a {cards}"));
    section.say("Last card's effect", format!("That last card has no effect{but}."));
    let barred = cards_where(rules, |rank| match (rank.is_wild, rank.name.as_str()) {
        (true, "wild4") => !rules.finish_on_wild4,
        (true, _) => !rules.finish_on_wild,
        (false, name) => !rules.finish_on_action && name.parse::<u8>().is_err(),
    });
    let last_card = barred
        .map_or("Any card may be your last.".into(), |cards| format!("You may not go out on a {cards}."));
    section.say("Last card", last_card);

    let (side, is_lowest) = (if has_teams { "team" } else { "player" }, rules.scoring == Scoring::Lowest);
    let knockouts = |whom: &str| match rules.knockout_points.0 {
        points if rules.has_knockouts() => format!(", and {points} for {whom}"),
        _ => String::new(),
    };
    let score = match rules.is_match() && is_lowest {
        true => format!(
            "After a round, each {side} scores the points of the cards that they still hold{}.",
            knockouts("being knocked out")
        ),
        false => format!(
            "The winner scores the points of the cards that the opponents still hold{}.",
            knockouts("each who is out")
        ),
    };
    section.say("Scoring", score);
    section.say_if(
        rules.is_match(),
        "Match",
        format!(
            "Play rounds, passing the deal to the left, until a total reaches {}. Then the {side} with the {} \
             total wins the match; after a tie, play another round.",
            thousands(rules.match_to.0.into()),
            if is_lowest { "lowest" } else { "highest" }
        ),
    );
    section.say(
        "No winner",
        format!(
            "Nobody wins the {round} if everyone in turn tries to draw and finds no card. Give up after {} in all.",
            counted(rules.max_turns.0.into(), "turn")
        ),
    );
    section
}

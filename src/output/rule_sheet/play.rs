//! The set-up, a turn and the end.

use super::Section;
use super::attacks::{allows_two_players, attack_of, is_answer};
use super::cards::{cards_where, cards_with, has_discard_pile, rank_named};
use super::scripts;
use crate::input::{counted, listed, thousands, with_article};
use crate::rules::EffectKind::{self, AimDraw, AllDraw, Pickup, Reverse, ReverseDraw, Roulette, Skip};
use crate::rules::{
    AttackKind, Change, Draw, Effect, JumpIn, OpeningCard, Options, RankOptions, Scoring, SetOf, Trains,
    TurnLimit, Wild4, Wild4BlockedBy, WildColor,
};

pub(super) fn set_up(rules: &Options) -> Section {
    let mut section = Section::new("Set-up");
    section.say_if(
        rules.teams.0 > 0,
        "Teams",
        format!(
            "Form {} equal teams, and sit so that they take turns. Partners do not show each other their hands{}.",
            rules.teams.0,
            if rules.has_scripts() { ", unless a rule says so" } else { "" }
        ),
    );
    let hand = counted(rules.hand_size.0.into(), "card");
    section.say("Hands", format!("Shuffle, and deal {hand} to each player. The rest is the draw pile."));
    section.say("First card", first_card(rules));
    section.say_if(
        has_discard_pile(rules),
        "Discard pile",
        "Leave room for a face-up discard pile, apart from the play pile. It is never shuffled back.",
    );
    scripts::counters(rules, &mut section);
    section.say("First player", "The player to the dealer's left starts, and play goes to the left.");
    section
}

fn first_card(rules: &Options) -> String {
    let qualifies = |rank: &RankOptions| match rules.opening {
        OpeningCard::Official => rank.name != "wild4",
        OpeningCard::Number => rank.number().is_some(),
        OpeningCard::Acts | OpeningCard::Inert => true,
    };
    // If no card qualifies, any will do.
    let is_any = rules.in_deck().all(qualifies) || !rules.in_deck().any(qualifies);
    let opening =
        |test: &dyn Fn(&RankOptions) -> bool| cards_where(rules, |it| (is_any || qualifies(it)) && test(it));
    let which = match rules.opening {
        _ if is_any => "any card to start the play pile",
        OpeningCard::Number => "a number to start the play pile, shuffling any other card back",
        _ => &format!(
            "a card to start the play pile; put a {} back and take another",
            rules.card_title("wild4")
        ),
    };
    let acts = opening(&|it| matches!(it.effect, Effect::Skip | Effect::Reverse | Effect::Draw(_)))
        .filter(|_| matches!(rules.opening, OpeningCard::Official | OpeningCard::Acts));
    let acts = acts.map_or("It has no effect.".into(), |cards| {
        let reverse = opening(&|it| it.effect == Effect::Reverse)
            .map_or("", |_| " After a reverse, the dealer starts.");
        format!(
            "Only {} has its effect there, and the first player can do nothing about it.{reverse}",
            with_article(&cards)
        )
    });
    let wild = opening(&|it| it.is_wild).map_or("", |_| " If it is wild, whoever starts names the color.");
    format!("Turn up {which}. {acts}{wild}")
}

pub(super) fn turn(rules: &Options) -> Section {
    let mut section = Section::new("A turn");
    let has = |name| rank_named(rules, name).is_some();
    section.say("Matching", "Play a card that has the color of the top card, or its number or symbol.");
    section.say_if(
        rules.two_matches_draw2 && has("2") && has("draw2"),
        "2 and +2",
        format!("A {} and a {} count as the same symbol.", rules.card_title("2"), rules.card_title("draw2")),
    );
    wilds(rules, &mut section);
    sets(rules, &mut section);
    trains(rules, &mut section);
    drawing(rules, &mut section);
    if let Some(cards) = cards_with(rules, &[Reverse, ReverseDraw]).filter(|_| allows_two_players(rules)) {
        let skipping = cards_with(rules, &[Reverse])
            .map(|it| format!("{} also skips the other player", with_article(&it)));
        let drawing =
            cards_with(rules, &[ReverseDraw]).map(|it| format!("you face the draw of your own {it}"));
        let what = match rules.two_player_reverse_skips {
            true => Vec::from_iter(skipping.into_iter().chain(drawing)).join(", and "),
            false => format!("the other player still comes next after {}", with_article(&cards)),
        };
        let by_script =
            rules.two_player_reverse_skips && (rules.scripts_say("reverse") || rules.scripts_say("repeat"));
        let but =
            if by_script { " Where another rule changes the direction, it does only that." } else { "" };
        section.say("Two players", format!("With two players, {what}.{but}"));
    }
    section
}

fn wilds(rules: &Options, section: &mut Section) {
    let names_none = |it: &RankOptions| it.effect.kind() == Roulette || it.wild_color() != WildColor::Named;
    let wilds = |is_unnamed| cards_where(rules, |it| it.is_wild && names_none(it) == is_unnamed);
    let naming = match (wilds(false), wilds(true)) {
        (None, None) => return,
        (None, Some(_)) => String::new(),
        (Some(_), None) => ", and you name the color that counts next".into(),
        (Some(_), Some(cards)) => {
            format!(", and unless it is {} you name the color that counts next", with_article(&cards))
        }
    };
    section.say("Wild cards", format!("A wild card goes on anything{naming}."));
    let Some(wild4) = rank_named(rules, "wild4") else { return };
    let name = rules.card_title("wild4");
    let (none_held, one_held) = match rules.wild4_blocked_by {
        Wild4BlockedBy::Color => ("no card of the current color", "the current color"),
        Wild4BlockedBy::Match => {
            ("no other kind of card that matches, wilds included", "another kind of card that matches")
        }
    };
    let (rule, is_bound) = match rules.wild4 {
        Wild4::Restricted => (format!("only if you hold {none_held}"), true),
        Wild4::Challenge if wild4.effect.kind() == EffectKind::Draw => {
            (format!("while you hold {one_held}, but that is a bluff"), true)
        }
        Wild4::Free | Wild4::Challenge => ("whatever else you hold".into(), false),
    };
    let as_answer =
        if is_bound && is_answer(rules, wild4) { ", except as an answer to an attack" } else { "" };
    section.say("Playing a Wild +4", format!("You may play {} {rule}{as_answer}.", with_article(&name)));
}

fn sets(rules: &Options, section: &mut Section) {
    let colored = |test: &dyn Fn(&RankOptions) -> bool| {
        cards_where(rules, |it| {
            !it.is_wild && (rules.set_of != SetOf::Numbers || it.number().is_some()) && test(it)
        })
    };
    let adds_up =
        |it: &RankOptions| [Skip, Reverse, EffectKind::Draw, AimDraw, AllDraw].contains(&it.effect.kind());
    let is_once =
        |it: &RankOptions| !adds_up(it) && ![EffectKind::None, ReverseDraw].contains(&it.effect.kind());
    let answer = colored(&|it| is_answer(rules, it)).map_or("", |_| ", also as an answer");
    let which = match rules.set_of {
        SetOf::Any => "colored cards of one number or symbol together, in any colors",
        SetOf::Numbers => "cards of one number together, in any colors",
        SetOf::Identical => "identical colored cards together",
    };
    let sentences = [
        Some(format!("You may play several {which}{answer}.")),
        colored(&adds_up).map(|cards| format!("Each {cards} in such a set counts.")),
        colored(&|it| it.effect.kind() == ReverseDraw)
            .map(|cards| format!("A set of {cards} adds up its draws, but changes the direction once.")),
        colored(&is_once).map(|cards| format!("A set of {cards} has its effect once.")),
    ];
    let text = Vec::from_iter(sentences.into_iter().flatten()).join(" ");
    section.say_if(rules.sets && colored(&|_| true).is_some(), "Sets", text);
}

fn trains(rules: &Options, section: &mut Section) {
    let numbers: Vec<u8> = rules.in_deck().filter_map(RankOptions::number).collect();
    let steps = match rules.trains {
        Trains::Consecutive if numbers.windows(3).any(|three| three[0] + 2 == three[2]) => "one at a time",
        Trains::Gapped if numbers.len() >= 3 => "by any steps",
        _ => return,
    };
    let effect = cards_where(rules, |it| it.number().is_some() && it.effect != Effect::None)
        .map_or("", |_| " Only the last card has its effect.");
    let text = format!(
        "You may play a train: three or more numbers of one color that rise or fall {steps}. The card on top \
         counts as the first, if it fits.{effect}"
    );
    section.say("Trains", text);
}

fn drawing(rules: &Options, section: &mut Section) {
    let when = match rules.must_play {
        true => "If you can play, you must. If you cannot, draw.",
        false => "If you cannot play, or do not want to, draw.",
    };
    section.say("When to draw", when);
    let how_many = match (rules.draw, rules.max_draw.0) {
        (Draw::One, _) => "When you draw instead of playing, take one card.".into(),
        (Draw::UntilPlayable, 0) => {
            "When you draw instead of playing, go on until you get a card that you can play.".into()
        }
        (Draw::UntilPlayable, most) => {
            format!(
                "When you draw instead of playing, go on until you get a card that you can play, but take at most {}.",
                counted(most.into(), "card")
            )
        }
    };
    section.say("How many to draw", how_many);
    let after = match (rules.play_drawn, rules.must_play || rules.must_play_drawn) {
        (false, _) => "Drawing ends your turn, even if the card fits.",
        (true, false) => "If you can play the card that you drew last, you may do so at once, by itself.",
        (true, true) => "If you can play the card that you drew last, you must do so at once, by itself.",
    };
    section.say("After drawing", after);
    section.say_if(
        rules.hand_cap.0 > 0,
        "Largest hand",
        format!("While you hold {} cards or more you draw none, whatever a rule says.", rules.hand_cap.0),
    );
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
    jumping_in(rules, &mut section);
    let picking_up =
        cards_with(rules, &[Pickup]).filter(|_| has_discard_pile(rules)).map_or("", |_| " or picking up");
    section.say_if(
        can_knock_out(rules),
        "Knock-outs",
        format!(
            "If drawing{picking_up} brings you to {} cards or more, you are out. Set your cards aside; they join \
             the next draw pile. You win at once when all your opponents are out.",
            rules.hand_limit.0
        ),
    );
    let changes = rules.table_changes.iter().map(|it| {
        let verb = if it.change == Change::Join { "joins" } else { "leaves" };
        format!("seat {} {verb} after turn {}", it.seat, it.turn)
    });
    let how = [
        (Change::Leave, " Whoever leaves puts their hand on the discard pile."),
        (Change::Join, " Whoever joins has no cards until then, and draws a new hand."),
    ];
    let occurs = |change| rules.table_changes.iter().any(|it| it.change == change);
    let how: String = how.iter().filter(|(change, _)| occurs(*change)).map(|(_, how)| *how).collect();
    section.say_if(
        !rules.table_changes.is_empty(),
        "Leaving and joining",
        format!(
            "Counting seats from 0 at the dealer's left, {}.{how}",
            listed(&changes.collect::<Vec<_>>(), "and")
        ),
    );
    section
}

fn can_knock_out(rules: &Options) -> bool {
    rules.has_hand_limit() && rules.hand_limit.0 < rules.deck_size()
}

fn jumping_in(rules: &Options, section: &mut Section) {
    let is_for_numbers = rules.jump_in == JumpIn::Numbers;
    let has_twin = |it: &&RankOptions| !it.is_wild && it.copies() * rules.decks.0 > 1;
    let jumpable = || rules.in_deck().filter(has_twin).filter(|it| !is_for_numbers || it.number().is_some());
    let makes = |kind| jumpable().any(|it| attack_of(rules, it) == kind);
    let meets_others = jumpable().any(|it| match attack_of(rules, it) {
        AttackKind::Draw => false,
        attack => attack != AttackKind::None || is_answer(rules, it),
    });
    let attack = match (rules.jump_in, makes(AttackKind::Draw), meets_others) {
        (JumpIn::Off, ..) => return,
        (_, false, false) => "",
        (JumpIn::Numbers, ..) => " Nobody jumps in during an attack.",
        (JumpIn::Adds, true, true) => {
            " A draw card adds to a draw attack; any other attack is canceled first."
        }
        (JumpIn::Adds, true, false) => " A draw card adds to a draw attack.",
        (JumpIn::Adds | JumpIn::Cancels, ..) => {
            " Their card cancels any attack, and then has its own effect."
        }
    };
    let card = if is_for_numbers { "a number" } else { "a colored card" };
    let text = format!(
        "When {card} has just been played, anyone who holds the very same card may jump in and play it out of \
         turn. Play goes on from them.{attack}"
    );
    section.say_if(jumpable().next().is_some(), "Jumping in", text);
}

pub(super) fn winning(rules: &Options) -> Section {
    let mut section = Section::new("Winning");
    let (round, has_teams) = (if rules.is_match() { "round" } else { "game" }, rules.teams.0 > 0);
    let for_team = if has_teams { " for their team" } else { "" };
    let who = if rules.play_on { "Whoever is first to play" } else { "Whoever plays" };
    section.say("Going out", format!("{who} their last card wins the {round}{for_team}."));
    section.say_if(rules.play_on, "Playing on", "The others play on for their places until one is left.");
    let last = |draws: bool| {
        let is_such =
            |it: &RankOptions| it.effect != Effect::None && (it.effect.kind() == EffectKind::Draw) == draws;
        cards_where(rules, |it| rules.may_be_last(it) && is_such(it))
    };
    let is_void = |it: &RankOptions| it.effect == Effect::Script || it.effect.moves_cards();
    match (last(true), last(false)) {
        (Some(_), _) | (_, Some(_)) if rules.play_on => {
            let void = cards_where(rules, |it| rules.may_be_last(it) && is_void(it))
                .map_or(String::new(), |it| format!(", unless it is {}", with_article(&it)));
            section.say(
                "Last card's effect",
                format!("While two others are left, your last card still has its effect{void}."),
            )
        }
        (None, None) => {}
        (None, Some(_)) => section.say("Last card's effect", "That last card has no effect."),
        (Some(cards), _) => section.say(
            "Last card's effect",
            format!(
                "That last card has no effect, except that the next player still draws for {}.",
                with_article(&cards)
            ),
        ),
    }
    let barred = cards_where(rules, |rank| !rules.may_be_last(rank));
    let last_card = barred.map_or("Any card may be your last.".into(), |cards| {
        format!("You may not go out on {}.", with_article(&cards))
    });
    section.say("Last card", last_card);

    let (side, is_lowest) = (if has_teams { "team" } else { "player" }, rules.scoring == Scoring::Lowest);
    let knockouts = |whom: &str| match rules.knockout_points.0 {
        points @ 1.. if can_knock_out(rules) || rules.has_knockouts() && !rules.has_hand_limit() => {
            format!(", and {points} for {whom}")
        }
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
        format!("Nobody wins the {round} if everyone in turn tries to draw and finds no card."),
    );
    // The usual limit only guards against bots that never finish.
    section.say_if(
        rules.max_turns.turns != TurnLimit::AUTO.turns,
        "Turn limit",
        format!(
            "Give the {} up after {} in all.",
            if rules.is_match() { "match" } else { "game" },
            counted(rules.max_turns.turns.into(), "turn")
        ),
    );
    section
}

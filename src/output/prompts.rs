//! What a person at the table is asked, and each choice, in words.

use super::rule_sheet::card_in_words;
use crate::cards::{Action, Card, Color, Rank};
use crate::engine::{Actions, Ask, Attack, View};
use crate::input::counted;
use crate::notation::Paint;
use crate::rules::EffectKind::{Again, Draw, PushBack, Reverse, ReverseDraw, ReverseSkip, Skip};
use crate::rules::script::{Question, Source};
use crate::rules::{AgainDeflects, Effect};

/// Cards go by color, as people hold them, and wilds last.
pub fn as_held(mut cards: Vec<Card>) -> Vec<Card> {
    cards.sort_by_key(|card| (card.color().map_or(Color::ALL.len(), |color| color as usize), card.rank()));
    cards
}

pub fn in_order(legal: Actions) -> Vec<Action> {
    let card = |action| if let Action::Card(card) = action { Some(card) } else { None };
    let cards = as_held(legal.iter().filter_map(card).collect()).into_iter().map(Action::Card);
    cards.chain(legal.iter().filter(|&action| card(action).is_none())).collect()
}

pub fn card_name(view: &View, card: Card, paint: Paint) -> String {
    paint(view.rules.options.card_name(card), card.color())
}

pub fn color_name(view: &View, color: Color, paint: Paint) -> String {
    paint(view.rules.options.color_name(color).into(), Some(color))
}

pub fn card_list(view: &View, cards: impl Iterator<Item = Card>, paint: Paint) -> String {
    as_held(cards.collect())
        .into_iter()
        .map(|card| card_name(view, card, paint))
        .collect::<Vec<_>>()
        .join(", ")
}

pub fn cards(count: usize) -> String {
    counted(count as u64, "card")
}

pub fn other_seat(view: &View, seat: usize) -> String {
    if seat == view.seat {
        return "yourself".into();
    }
    let is_partner = view.rules.team_of(seat) == view.rules.team_of(view.seat);
    format!("seat {seat} ({}{})", if is_partner { "partner, " } else { "" }, cards(view.hand_size(seat)))
}

fn step_in_words(view: &View) -> Question {
    view.instruction().map_or(Question::default(), |it| view.rules.options.question_of(it))
}

pub fn asked(view: &View, legal: Actions) -> String {
    let words = match legal.asks().unwrap_or(Ask::Play) {
        Ask::Play => "Your turn.",
        Ask::Answer if legal.len() == 1 && legal.contains(Action::Accept) => {
            return format!("You are attacked: you must {}.", attack(view));
        }
        Ask::Answer => return format!("You are attacked: you must {}, unless you answer.", attack(view)),
        Ask::PlayDrawn => "You may play the card that you drew.",
        Ask::Continue => "You may add a card to your play.",
        Ask::Color => "Name the color.",
        Ask::Swap => "With whom do you swap hands?",
        Ask::Discard => "Which card do you discard?",
        Ask::Shed => "You may discard one of these.",
        Ask::Aim => "Who must draw?",
        Ask::Roulette => "Name the color that you must draw for.",
        Ask::JumpIn => "You hold the very same card, so you may jump in.",
        Ask::Option if usize::from(view.scripting.run.you) == view.seat => {
            return "Choose what happens.".into();
        }
        Ask::Option => {
            return format!("Choose what happens. Here \"you\" is seat {}.", view.scripting.run.you);
        }
        Ask::Seat => "Which player do you choose?",
        Ask::PickColor => "Pick a color.",
        Ask::LayUnder => "Which card do you discard?",
        Ask::Show => "Which card do you show?",
        Ask::Give => &format!("Which card do you give to seat {}?", view.scripting.run.step.other),
        Ask::Take => &format!("Which card do you take from seat {}?", view.scripting.run.step.other),
    };
    match step_in_words(view).step {
        step if step.is_empty() => words.into(),
        step if usize::from(view.scripting.run.you) == view.seat => format!("The rule says: {step}\n{words}"),
        step => format!("The rule says, where \"you\" is seat {}: {step}\n{words}", view.scripting.run.you),
    }
}

pub fn attack(view: &View) -> String {
    match view.attack() {
        Some(Attack::Draw { cards: due }) => format!("draw {}", cards(due as usize)),
        Some(Attack::Pickup) => format!("take the discard pile ({})", cards(view.table.discards_size.into())),
        Some(Attack::Roulette) => "draw until a color comes".into(),
        Some(Attack::Skip { .. }) | None => "lose your turn".into(),
    }
}

fn as_answer(view: &View, card: Card) -> &'static str {
    match (view.attack(), view.rules.effect(card.rank()).kind()) {
        _ if card.rank() == Rank::WILD && view.rules.options.wild_cancels => "Cancels the attack.",
        (Some(Attack::Skip { .. }), Skip) | (_, Draw) => "Adds to the attack, and passes it on.",
        (_, ReverseDraw) => "Adds to the attack, and changes the direction.",
        (_, Reverse) => "Changes the direction, and sends the attack back.",
        (_, ReverseSkip) => "Changes the direction, and sends the attack two players back.",
        (_, PushBack) => "Sends the attack to the player before you.",
        (_, Again) if view.rules.options.again_deflects == AgainDeflects::Stays => {
            "You have another turn, and still face the attack."
        }
        _ => "Moves the attack on.",
    }
}

pub fn choice(view: &View, legal: Actions, action: Action, paint: Paint) -> String {
    match action {
        Action::Card(card) => {
            let (name, options, rank) =
                (card_name(view, card, paint), &view.rules.options, card.face().rank());
            match legal.asks() {
                Some(Ask::Answer) if options.rank(rank).has_answer() => {
                    format!("{name}: {}", options.in_words(Source::Answer(rank)))
                }
                Some(Ask::Answer) => format!("{name}: {}", as_answer(view, card)),
                Some(Ask::Play | Ask::PlayDrawn)
                    if let Some(text) = options.look.texts.get(card.rank().name()) =>
                {
                    format!("{name}: \"{text}\" {}", card_in_words(options, rank))
                }
                Some(Ask::Play | Ask::PlayDrawn)
                    if options.rank(rank).effect != Effect::None || card.color().is_none() =>
                {
                    format!("{name}: {}", card_in_words(options, rank))
                }
                _ => name,
            }
        }
        Action::Color(color) => color_name(view, color, paint),
        Action::Option(number) => step_in_words(view).options.get(number - 1).cloned().unwrap_or_default(),
        Action::Seat(seat) => other_seat(view, seat),
        Action::Draw => "draw".into(),
        Action::Accept => format!("accept, and {}", attack(view)),
        Action::Pass => "pass".into(),
        Action::Challenge => "challenge it as a bluff".into(),
    }
}

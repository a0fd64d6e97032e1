//! What the user at the table is shown.

use crate::bots::Agent;
use crate::cards::{Action, Card, Color, Rank};
use crate::engine::{Actions, Ask, Attack, View};
use crate::input::counted;
use crate::output::card_in_words;
use crate::rules::EffectKind::{Again, Draw, PushBack, Reverse, ReverseDraw, ReverseSkip, Skip};
use crate::rules::script::{Question, Source};
use crate::rules::{AgainDeflects, Effect};
use clap::ColorChoice;
use clap::builder::styling::AnsiColor;

/// Dresses the name of a card or a color, which is `None` for a wild.
pub(super) type Paint = fn(String, Option<Color>) -> String;

pub(super) fn paint(choice: ColorChoice) -> Paint {
    let is_wanted = anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never;
    if choice == ColorChoice::Always || choice == ColorChoice::Auto && is_wanted {
        in_color
    } else {
        |name, _| name
    }
}

fn in_color(name: String, color: Option<Color>) -> String {
    let ink = match color {
        Some(Color::Red) => AnsiColor::Red,
        Some(Color::Yellow) => AnsiColor::Yellow,
        Some(Color::Green) => AnsiColor::Green,
        Some(Color::Blue) => AnsiColor::BrightBlue,
        None => AnsiColor::Magenta,
    };
    let style = ink.on_default().bold();
    format!("{style}{name}{style:#}")
}

pub(super) fn welcome(rules: &str, seated: &[Agent], own_seat: usize, seed: u64) -> String {
    let others = seated.iter().enumerate().filter(|&(seat, _)| seat != own_seat);
    let others: Vec<String> =
        others.map(|(seat, player)| format!("seat {seat} is {}", player.label)).collect();
    format!(
        "You play {rules} in seat {own_seat}; {}. Seed {seed}.\n\
         Answer with a choice's number. Moves that you have no choice about, and your call of UNO, are made for you.\n\n",
        others.join(", ")
    )
}

/// Cards go by color, as people hold them, and wilds last.
fn as_held(mut cards: Vec<Card>) -> Vec<Card> {
    cards.sort_by_key(|card| (card.color().map_or(Color::ALL.len(), |color| color as usize), card.rank()));
    cards
}

pub(super) fn in_order(legal: Actions) -> Vec<Action> {
    let card = |action| if let Action::Card(card) = action { Some(card) } else { None };
    let cards = as_held(legal.iter().filter_map(card).collect()).into_iter().map(Action::Card);
    cards.chain(legal.iter().filter(|&action| card(action).is_none())).collect()
}

fn card_name(view: &View, card: Card, paint: Paint) -> String {
    paint(view.rules.options.card_name(card), card.color())
}

fn color_name(view: &View, color: Color, paint: Paint) -> String {
    paint(view.rules.options.color_name(color).into(), Some(color))
}

fn card_list(view: &View, cards: impl Iterator<Item = Card>, paint: Paint) -> String {
    as_held(cards.collect())
        .into_iter()
        .map(|card| card_name(view, card, paint))
        .collect::<Vec<_>>()
        .join(", ")
}

fn cards(count: usize) -> String {
    counted(count as u64, "card")
}

fn other_seat(view: &View, seat: usize) -> String {
    if seat == view.seat {
        return "yourself".into();
    }
    let is_partner = view.rules.team_of(seat) == view.rules.team_of(view.seat);
    format!("seat {seat} ({}{})", if is_partner { "partner, " } else { "" }, cards(view.hand_size(seat)))
}

/// The table, the hand and the numbered choices.
pub(super) fn question(view: &View, legal: Actions, paint: Paint) -> String {
    let color = match (view.top().color(), view.color()) {
        (own, Some(color)) if own != Some(color) => {
            format!(", and the color is {}", color_name(view, color, paint))
        }
        _ => String::new(),
    };
    let others: Vec<String> =
        view.table.others_in_order(view.seat).map(|seat| other_seat(view, seat)).collect();
    let mut lines = vec![
        format!(
            "Top card:  {}{color}. The draw pile has {}.",
            card_name(view, view.top(), paint),
            cards(view.draw_pile_size())
        ),
        format!("After you: {}", others.join(", ")),
    ];
    if view.table.discards_size > 0 {
        lines.push(format!("Discards:  {}", card_list(view, view.discards().cards(), paint)));
    }
    if view.rules.options.is_match() {
        let side = if view.rules.has_teams() { "team" } else { "seat" };
        let totals =
            view.scores().iter().enumerate().map(|(team, total)| format!("{total} for {side} {team}"));
        let totals = totals.collect::<Vec<_>>().join(", ");
        lines.push(format!("Totals:    {totals}; the match ends at {}", view.rules.options.match_to.0));
    }
    lines.extend(marks(view, paint));
    lines.extend([format!("Your hand: {}", card_list(view, view.hand().cards(), paint)), asked(view, legal)]);
    let choices = in_order(legal).into_iter().zip(1..);
    lines.extend(
        choices.map(|(action, number)| format!("{number:>3}) {}", choice(view, legal, action, paint))),
    );
    format!("\n{}\n", lines.join("\n"))
}

/// What scripts have noted, and the cards that are known to be in other hands.
fn marks(view: &View, paint: Paint) -> Vec<String> {
    let by_seat = |value: &dyn Fn(usize) -> Option<String>| {
        let each = view.table.ring.seats().filter_map(|seat| {
            Some(format!(
                "{} {}",
                if seat == view.seat { "you".into() } else { format!("seat {seat}") },
                value(seat)?
            ))
        });
        Some(Vec::from_iter(each).join("; ")).filter(|line| !line.is_empty())
    };
    let counters = view.rules.counters().map(|name| {
        (format!("Counter {name}:"), by_seat(&|seat| Some(view.counter(name, seat)?.to_string())))
    });
    let known = |seat| {
        Some(card_list(view, view.known_cards(seat).cards(), paint))
            .filter(|cards| !cards.is_empty() && view.rules.is_scripted)
    };
    let others = [
        (
            "To miss:  ",
            by_seat(&|seat| {
                Some(view.turns_to_miss(seat)).filter(|&turns| turns > 0).map(|turns| turns.to_string())
            }),
        ),
        ("Picked:   ", view.picked_color().map(|color| color_name(view, color, paint))),
        ("You know: ", by_seat(&|seat| Some(format!("holds {}", known(seat)?)))),
    ];
    let all = counters.chain(others.map(|(label, line)| (label.to_owned(), line)));
    all.filter_map(|(label, line)| Some(format!("{label} {}", line?))).collect()
}

fn step_in_words(view: &View) -> Question {
    view.instruction().map_or(Question::default(), |it| view.rules.options.question_of(it))
}

fn asked(view: &View, legal: Actions) -> String {
    let words = match legal.asks().unwrap_or(Ask::Play) {
        Ask::Play => "Your turn.",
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
        step => format!("The rule says, to seat {}: {step}\n{words}", view.scripting.run.you),
    }
}

fn attack(view: &View) -> String {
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

pub(super) fn choice(view: &View, legal: Actions, action: Action, paint: Paint) -> String {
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

//! What the user at the table is shown.

use crate::bots::Agent;
use crate::cards::Color;
use crate::engine::{Actions, View};
use crate::notation::Paint;
use crate::output::prompts::{asked, card_list, card_name, cards, choice, color_name, in_order, other_seat};
use clap::ColorChoice;
use clap::builder::styling::AnsiColor;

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

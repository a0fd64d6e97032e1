//! The user at the terminal. Like any bot, they are shown only their seat's view and events.

use super::keyboard::read_line;
use super::screen;
use crate::bots::Agent;
use crate::cards::Action;
use crate::cli::console;
use crate::env::OwnedGame;
use crate::error::{Error, Result};
use crate::input::{fold, quoted};
use crate::notation::{Paint, Story};
use crate::output::{fitted, prompts};
use std::io::IsTerminal;

pub(super) struct Person {
    pub seat: usize,
    pub adviser: Agent,
    /// The rules in words.
    pub sheet: String,
    pub paint: Paint,
    pub story: Story<'static>,
    /// How many of the game's events are in the story.
    pub events_told: usize,
}

/// Leaving is no failure, so it ends the game as an interruption does.
fn leave() -> Error {
    Error::interrupted("left")
}

fn show(text: &str) -> Result<()> {
    console::print_styled(&fitted(text))?.then_some(()).ok_or_else(leave)
}

impl Person {
    /// Tells what has happened since the last call. Unless the game is over, it then asks for an action.
    pub fn decide(&mut self, game: &OwnedGame) -> Result<Option<Action>> {
        let mut events = 0;
        game.tell(self.seat, |view, event| {
            events += 1;
            if events > self.events_told {
                self.story.seen(view, event);
            }
        })?;
        self.events_told = events;
        if game.outcome().is_some() {
            return console::print_styled(&fitted(&self.story.rest())).map(|_| None);
        }
        let (view, legal, paint) = (&game.view(self.seat)?, game.legal(), self.paint);
        let (choices, question) = (prompts::in_order(legal), screen::question(view, legal, paint));
        show(&(self.story.so_far() + &question))?;
        let numbered = |action: Action| {
            let number = 1 + choices.iter().position(|&choice| choice == action).unwrap_or(0);
            format!("{number}) {}", prompts::choice(view, legal, action, paint))
        };
        loop {
            show(&format!("Choose 1 to {} (hint, rules, quit): ", choices.len()))?;
            let Some(answer) = read_line() else { return show("\n").and(Err(leave())) };
            if !std::io::stdin().is_terminal() {
                show(&format!("{}\n", answer.replace(char::is_control, "")))?;
            }
            let by_number =
                answer.parse::<usize>().ok().and_then(|number| choices.get(number.checked_sub(1)?));
            let is_called = |action: &&Action| match **action {
                Action::Card(card) => fold(&view.rules.options.card_name(card)) == fold(&answer),
                Action::Color(color) => fold(view.rules.options.color_name(color)) == fold(&answer),
                _ => false,
            };
            let by_name =
                choices.iter().find(is_called).copied().or(view.rules.ranks.read_action(&answer).ok());
            if let Some(action) = by_number.copied().or(by_name.filter(|&action| legal.contains(action))) {
                return show("\n").map(|()| Some(action));
            }
            show(&match fold(&answer).as_str() {
                "q" | "quit" | "exit" => return Err(leave()),
                "h" | "hint" => {
                    let action = game.advice_of(&self.adviser, None, console::interrupt())?.action;
                    format!("{} would choose {}\n", self.adviser.label, numbered(action))
                }
                "r" | "rules" => format!("\n{}{question}", self.sheet),
                "" | "?" | "help" => question.clone(),
                _ => format!("{} is not one of the choices.\n", quoted(&answer)),
            })?;
        }
    }
}

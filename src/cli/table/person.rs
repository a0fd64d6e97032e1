//! The user as a strategy. Like any bot, it is given only its seat's view and events.

use super::keyboard::read_line;
use super::screen::{self, Paint};
use crate::bots::{Brain, Context, Strategy};
use crate::cards::Action;
use crate::cli::console;
use crate::engine::{Actions, Event, Outcome, View};
use crate::error::{Error, Result};
use crate::input::{fold, quoted};
use crate::notation::Story;
use crate::output::fitted;
use crate::random::Stream;
use crate::rules::Rules;
use crate::sim::Player;
use std::io::IsTerminal;

/// What the user sits down with.
#[derive(Clone)]
pub(super) struct Place {
    pub seat: usize,
    pub adviser: Player,
    /// The rules in words.
    pub sheet: String,
    pub paint: Paint,
}

pub(super) struct Person {
    place: Place,
    story: Story<'static>,
    /// The adviser, if it is one that follows the game.
    follower: Option<Box<dyn Strategy>>,
}

/// Leaving is no failure, so it ends the game as an interruption does.
fn leave() -> Error {
    Error::interrupted("left")
}

fn show(text: &str) -> Result<()> {
    console::print_styled(&fitted(text))?.then_some(()).ok_or_else(leave)
}

impl Person {
    pub fn new(rules: &Rules, place: Place) -> Self {
        let follower = place.adviser.brain.instance(rules);
        Self { story: Story::for_seat(rules.clone(), place.seat, place.paint), place, follower }
    }

    /// It has a random stream of its own, so that asking changes nothing, and asking again gives the same.
    fn hint(&mut self, view: &View, legal: Actions, context: &Context) -> Result<Action> {
        let (stream, adviser) = (&mut Stream::new(view.turns().into()), &self.place.adviser);
        let offered = adviser.never.filter(view.rules, view.table, legal.legal).named_by(view.rules.ranks);
        match (&mut self.follower, &adviser.brain) {
            (Some(bot), _) if offered.len() > 1 => {
                bot.decide(view, offered, &mut Context { stream, cancel: context.cancel })
            }
            (_, Brain::Policy(policy)) if offered.len() > 1 => {
                Ok(offered.action(policy.choose(view, offered.legal, stream)))
            }
            _ => Ok(offered.action(offered.legal.choices.first())),
        }
    }
}

impl Strategy for Person {
    fn start_game(&mut self, rules: &Rules, seat: usize, context: &mut Context) -> Result<()> {
        self.follower.iter_mut().try_for_each(|bot| bot.start_game(rules, seat, context))
    }

    fn wants_events(&self) -> bool {
        true
    }

    fn observe(&mut self, view: &View, event: Event) {
        self.story.seen(view, event);
        self.follower.iter_mut().filter(|bot| bot.wants_events()).for_each(|bot| bot.observe(view, event));
    }

    fn decide(&mut self, view: &View, legal: Actions, context: &mut Context) -> Result<Action> {
        let (choices, paint) = (screen::in_order(legal), self.place.paint);
        let question = screen::question(view, legal, paint);
        show(&(self.story.so_far() + &question))?;
        let numbered = |action: Action| {
            let number = 1 + choices.iter().position(|&choice| choice == action).unwrap_or(0);
            format!("{number}) {}", screen::choice(view, legal, action, paint))
        };
        loop {
            show(&format!("Choose 1 to {} (hint, rules, quit): ", choices.len()))?;
            let Some(answer) = read_line(context) else { return show("\n").and(Err(leave())) };
            if !std::io::stdin().is_terminal() {
                show(&format!("{}\n", answer.replace(char::is_control, "")))?;
            }
            let by_number =
                answer.parse::<usize>().ok().and_then(|number| choices.get(number.checked_sub(1)?));
            let by_name = view.rules.ranks.read_action(&answer).ok();
            if let Some(action) = by_number.copied().or(by_name.filter(|&action| legal.contains(action))) {
                return show("\n").map(|()| action);
            }
            show(&match fold(&answer).as_str() {
                "q" | "quit" | "exit" => return Err(leave()),
                "h" | "hint" => {
                    let action = self.hint(view, legal, context)?;
                    format!("{} would choose {}\n", self.place.adviser.label, numbered(action))
                }
                "r" | "rules" => format!("\n{}{question}", self.place.sheet),
                "" | "?" | "help" => question.clone(),
                _ => format!("{} is not one of the choices.\n", quoted(&answer)),
            })?;
        }
    }

    fn end_game(&mut self, outcome: Outcome, context: &mut Context) -> Result<()> {
        console::print_styled(&fitted(&self.story.rest()))?;
        self.follower.iter_mut().try_for_each(|bot| bot.end_game(outcome, context))
    }
}

//! A bot of your own, and a batch that measures it: `cargo run --release --example custom_bot`.

use unolab::{Action, Actions, Batch, Bot, Context, Error, Rules, Strategy, View};

/// Plays the color that it holds most of, and keeps its wilds for last.
struct LongestColor;

impl Strategy for LongestColor {
    fn decide(&mut self, view: &View, legal: Actions, _: &mut Context) -> Result<Action, Error> {
        let held = |color| view.hand().cards().filter(|card| card.color() == Some(color)).count();
        let score = |action: &Action| match *action {
            Action::Card(card) => card.color().map_or(2, |color| 2 + held(color)),
            Action::Color(color) => held(color),
            Action::Challenge => 0,
            _ => 1,
        };
        legal.iter().max_by_key(score).ok_or_else(|| Error::new("there is no legal action"))
    }
}

fn main() -> Result<(), Error> {
    let rules = Rules::new("classic", 2)?;
    for opponent in ["random", "greedy"] {
        let bots = [Bot::custom("longest color", || LongestColor), Bot::named(opponent)];
        let rate = Batch::new(&rules, bots).games(100_000).run()?.win_rate(0);
        if let (Some(value), Some((low, high))) = (rate.value, rate.interval) {
            println!("Against {opponent} it wins {value:.3} of the games ({low:.3} to {high:.3}).");
        }
    }
    Ok(())
}

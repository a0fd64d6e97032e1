//! What `benchmark` prints.

use super::numbers::{PERCENT, PLAIN, Style};
use super::{Sheet, fitted, render_sheet};
use crate::input::{counted, quoted};
use crate::study::benchmark::Benchmark;

const MULTIPLE: Style = Style { decimals: 3, ..PLAIN };

impl Benchmark {
    /// The cells as a table, and then the score.
    pub fn summary(&self) -> String {
        let rows = self.cells.iter().map(|it| {
            vec![
                it.rules.clone(),
                it.players.to_string(),
                it.opponent.clone(),
                PERCENT.full(it.win_rate),
                MULTIPLE.value(it.multiple),
            ]
        });
        let header = ["rules", "seats", "opponent", "win rate", "times the fair share"];
        let (bot, games) = (quoted(&self.bot), counted(self.score.games, "game"));
        render_sheet(&Sheet::new(&format!("Benchmark {}", self.suite), &header, 3, rows))
            + &fitted(&format!("The score of {bot} is {}, from {games}.\n", MULTIPLE.full(self.score)))
    }
}

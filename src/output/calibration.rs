//! What `calibrate` prints and writes.

use super::numbers::{PLAIN, Style};
use crate::input::{counted, quoted, thousands};
use crate::study::calibration::{BREAK_SECONDS, Calibration, Lengths};

const CHANCE: Style = Style { decimals: 3, ..PLAIN };
const TURNS: Style = Style { suffix: " turns", ..PLAIN };
/// Fewer games, or fewer calls of UNO, are too few to go by.
const FEWEST: u64 = 10;
/// So are games that leave `mistakes` less certain than this.
const WIDEST_MARGIN: f64 = 0.15;

impl Calibration {
    /// A paragraph for each finding.
    pub fn summary(&self) -> String {
        format!("{}\n\n{}\n", self.of_the_fit().join("\n\n"), self.of_lengths())
    }

    fn of_the_fit(&self) -> Vec<String> {
        let figures = [self.of_mistakes(), self.of_calls(), self.of_pace()];
        [self.scope()].into_iter().chain(self.too_few()).chain(figures).collect()
    }

    pub fn strategy_file(&self) -> String {
        let comments = textwrap::fill(&self.of_the_fit().join("\n"), 110);
        let parameters = self.parameters().map(|(name, value)| format!("{name} = {value}\n"));
        format!(
            "# Written by `unolab calibrate`.\n{}\nbot = \"greedy\"\n{}",
            textwrap::indent(&comments, "# "),
            String::from_iter(parameters)
        )
    }

    fn scope(&self) -> String {
        let left_out =
            |records, why| (records > 0).then(|| format!(" Left out: {} {why}.", counted(records, "record")));
        let left_out = [
            left_out(self.repeated, "of games that another one has too"),
            left_out(self.without_people, "without people, whose seats --seats can name"),
            (self.with_other_seats > 0).then(|| {
                format!(
                    " The flag --seats does not apply to {} that name other seats themselves.",
                    counted(self.with_other_seats, "record")
                )
            }),
        ];
        let (decisions, games) = (counted(self.decisions, "decision"), counted(self.games, "game"));
        format!(
            "People made {decisions} in {games}. The ranges are 95% intervals.{}",
            String::from_iter(left_out.into_iter().flatten())
        )
    }

    fn too_few(&self) -> Option<String> {
        let margin = self.mistakes.margin().unwrap_or(1.0);
        let wanted = (self.games as f64 * (margin / WIDEST_MARGIN).powi(2)).ceil().max(FEWEST as f64) as u64;
        (self.games < wanted).then(|| {
            format!("These are too few games to rely on. Collect about {}, which should give `mistakes` to within {WIDEST_MARGIN}.", wanted.max(30))
        })
    }

    fn of_mistakes(&self) -> String {
        let unexplained = match self.unexplained {
            0 => String::new(),
            count => format!(
                " Neither bot would make {} of their decisions, such as a draw by choice. Those count as mistakes, but the fitted bot will not repeat them.",
                thousands(count)
            ),
        };
        format!(
            "mistakes = {}. This is the share of decisions that they made as `random` would, instead of as `greedy` would.{unexplained}",
            CHANCE.full(self.mistakes)
        )
    }

    fn of_calls(&self) -> String {
        let (calls, share) = (self.forget_uno.games, CHANCE.full(self.forget_uno));
        match calls {
            0 => "forget_uno is not measured, since no person had UNO to call. The bot never forgets.".into(),
            1..FEWEST => format!(
                "forget_uno = {share}, from only {} of UNO, which is too few to rely on.",
                counted(calls, "call")
            ),
            _ => format!("forget_uno = {share}, from {} of UNO.", counted(calls, "call")),
        }
    }

    fn of_pace(&self) -> String {
        let Some((pace, turns)) = self.pace else {
            return "The pace is not measured, since these records have no times.".into();
        };
        format!(
            "They played at --pace turn={},draw={} in {}, not counting breaks of over {BREAK_SECONDS} seconds.",
            pace.turn_seconds,
            pace.draw_seconds,
            counted(turns, "turn")
        )
    }

    fn of_lengths(&self) -> String {
        let Some(Lengths { real, simulated, p_value, stand_ins }) = &self.lengths else {
            return "The lengths cannot be compared, since no game was played to a win.".into();
        };
        let verdict = match *p_value < 0.05 {
            _ if real.games < FEWEST => "That is too few to say whether the lengths fit.",
            false => "The lengths fit: the gap is within noise.",
            true => "The lengths do not fit, so these people differ from the bot in some other way.",
        };
        let stand_ins = stand_ins
            .iter()
            .map(|(bot, other)| format!(" In the simulation, {other} stood in for {}.", quoted(bot)));
        let unfinished = (self.unfinished > 0).then(|| {
            format!(" This leaves out {} that nobody won or that stopped early, which may have been the long ones.", counted(self.unfinished, "game"))
        });
        format!(
            "The {} took {} on average. With the fitted bot in the people's seats, the same tables take {}. {verdict}{}",
            counted(real.games, "won game"),
            TURNS.full(real.map(|turns| turns.max(0.0))),
            TURNS.exact(*simulated),
            String::from_iter(stand_ins.chain(unfinished))
        )
    }
}

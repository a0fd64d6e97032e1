//! What `tune` says of its result.

use super::numbers::PERCENT;
use super::warnings::cut_off_warning;
use super::{Sheet, fitted, render_sheet};
use crate::input::{path_word, quoted};
use crate::study::tune::{Tuned, is_confirmed};

impl Tuned {
    pub fn summary(&self) -> String {
        if self.confirmations.is_empty() {
            return String::new();
        }
        let rows = self.confirmations.iter().map(|it| {
            let gain = PERCENT.of_changes().full(it.gain.estimate);
            vec![
                it.variant.clone(),
                it.opponent.clone(),
                PERCENT.full(it.before),
                PERCENT.full(it.after),
                gain,
            ]
        });
        let header = ["rules", "opponent", &self.start, "the result", "gain"];
        let warnings: String = self.warnings().iter().map(|it| fitted(&format!("Note: {it}\n"))).collect();
        render_sheet(&Sheet::new("Win rates on fresh deals", &header, 2, rows)) + &warnings
    }

    pub fn warnings(&self) -> Vec<String> {
        let worst = self.confirmations.iter().max_by(|a, b| a.cut_off.total_cmp(&b.cut_off));
        let warning = worst
            .and_then(|it| cut_off_warning(&it.rules, it.cut_off, &format!("the test ({})", it.variant)));
        Vec::from_iter(warning)
    }

    /// Lines that end with the verdict.
    pub fn closing(&self) -> String {
        let as_response = self.confirmations.iter().filter(|_| self.is_best_response).map(|it| {
            format!(
                "As a best response to {} it wins {}, where {:.1}% is a fair share of the games that were won. A longer training may find more.",
                quoted(&it.opponent),
                PERCENT.full(it.after),
                100.0 * it.fair_share
            )
        });
        let spared = self.written.spared.iter().map(|path| format!("{} is left as it was.", path_word(path)));
        let kept = self.written.set_aside.iter().map(|path| {
            format!(
                "No fingerprint showed that the earlier file was unedited, so it is kept as {}.",
                path_word(path)
            )
        });
        as_response.chain(spared).chain(kept).chain([self.verdict()]).collect::<Vec<_>>().join("\n")
    }

    fn verdict(&self) -> String {
        let (seed, path, start) = (self.seed, path_word(&self.written.path), quoted(&self.start));
        let gains = || self.confirmations.iter().map(|it| it.gain.estimate);
        // More games would not make up for so many that have no winner.
        let is_cut_off = self.confirmations.iter().any(|it| it.cut_off >= 0.25);
        let remedy = if is_cut_off { "let the games finish" } else { "try more --games" };
        if self.is_unchanged && is_cut_off {
            return format!("The training changed nothing: {path} plays as {start} does. First {remedy}.");
        } else if self.is_unchanged {
            return format!(
                "So short a training changed nothing: {path} plays as {start} does. Give it 500k --games or more."
            );
        } else if self.confirmations.is_empty() {
            return format!(
                "The network of {path} chooses as {start} does, and only its value is new. Seed {seed}."
            );
        }
        let losses = gains().filter(|gain| gain.value.is_some_and(|value| value < 0.0)).count();
        if losses > 0 {
            let is_clear = gains().any(|gain| gain.interval.is_some_and(|(_, high)| high < 0.0));
            let rows = gains().count();
            let place = if losses < rows { format!(" in {losses} of {rows} tests") } else { String::new() };
            let noise = if is_clear { "" } else { ", though within noise" };
            return format!(
                "The result is WORSE than {start} on fresh deals{place}{noise}. Keep {start}, or {remedy}. \
                 Seed {seed}. The result is in {path}"
            );
        }
        let verdict = match is_confirmed(&self.confirmations) {
            true => "The gain is confirmed on fresh deals.".into(),
            false => format!("The gain is NOT confirmed on fresh deals; {remedy}."),
        };
        format!("{verdict} Seed {seed}. Play it with --bots {path}")
    }
}

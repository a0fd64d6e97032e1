//! One measure of a variant beside its baseline's.

use super::size::{LEAST_BASELINE, Size, Yardstick};
use crate::output::numbers::{PERCENT, Style, UNDEFINED};
use crate::output::vocabulary::Words;
use crate::stats::{Estimate, Unit};
use crate::study::TableResult;
use std::cmp::Ordering;

/// A change without any variation has no test. The same one in this many games is no luck.
const FEWEST_FOR_A_CONSTANT: u64 = 30;

/// In the order in which a table lists them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::output) enum Certainty {
    Clear,
    /// It stands out by itself, but not among all the changes that were looked at.
    Doubtful,
    Noise,
    Unchanged,
    Unknown,
}

impl Certainty {
    pub fn name(self) -> &'static str {
        ["clear", "could be luck", "within noise", "no change seen", "too few games"][self as usize]
    }
}

pub(in crate::output) struct Change {
    pub words: Words,
    pub before: Estimate,
    pub after: Estimate,
    pub difference: Estimate,
    pub certainty: Certainty,
    /// Why it does not mean what its name says, so that no verdict may rest on it.
    pub objection: Option<&'static str>,
    pub yardstick: Yardstick,
}

impl Change {
    pub(super) fn new(
        words: &Words,
        table: &TableResult,
        base: &TableResult,
        stands_out: bool,
    ) -> Option<Self> {
        let [before, after] = [base, table].map(|it| it.estimate(&words.key));
        let difference = table.difference(&words.key)?.estimate;
        let has_many_games =
            [before, after].iter().all(|it| it.games >= FEWEST_FOR_A_CONSTANT && it.interval.is_some());
        let certainty = match (difference.value, difference.interval) {
            (Some(0.0), None) if has_many_games => Certainty::Unchanged,
            (Some(_), None) if has_many_games => Certainty::Clear,
            (None, _) | (_, None) => Certainty::Unknown,
            _ if stands_out => Certainty::Clear,
            (_, Some((low, high))) if low > 0.0 || high < 0.0 => Certainty::Doubtful,
            _ => Certainty::Noise,
        };
        let yardstick = Yardstick::new(words.unit, before.value.unwrap_or(0.0));
        Some(Self { words: words.clone(), before, after, difference, certainty, objection: None, yardstick })
    }

    pub fn value(&self) -> f64 {
        self.difference.value.unwrap_or(0.0)
    }

    pub fn is_clear(&self) -> bool {
        self.certainty == Certainty::Clear
    }

    pub fn decides(&self) -> bool {
        self.objection.is_none()
    }

    pub fn clear_side(&self) -> Ordering {
        if self.is_clear() { self.value().total_cmp(&0.0) } else { Ordering::Equal }
    }

    pub fn size(&self) -> Size {
        self.yardstick.size(self.value())
    }

    pub fn weight(&self) -> f64 {
        self.yardstick.weight(self.value())
    }

    /// The sizes at the interval's two ends.
    fn sizes(&self) -> [Size; 2] {
        let ends = self.difference.interval.map_or([self.value(); 2], <[f64; 2]>::from);
        let [first, second] = ends.map(|end| self.yardstick.size(end));
        [first.min(second), first.max(second)]
    }

    pub fn largest_possible(&self) -> Option<Size> {
        (self.certainty != Certainty::Unknown).then(|| self.sizes()[1])
    }

    /// `small`, `small to moderate`, `at most small`.
    pub fn size_in_words(&self) -> String {
        match (self.certainty, self.sizes()) {
            (Certainty::Unknown, _) => UNDEFINED.into(),
            (Certainty::Unchanged, _) => "none".into(),
            (_, [_, Size::Negligible]) => Size::Negligible.name().into(),
            (Certainty::Clear, [least, most]) if least == most => most.name().into(),
            (Certainty::Clear, [least, most]) => format!("{} to {}", least.name(), most.name()),
            (_, [_, Size::Large]) => "may be large".into(),
            (_, [_, most]) => format!("at most {}", most.name()),
        }
    }

    /// The baseline, if a change is given in percent of it.
    pub fn whole(&self) -> Option<f64> {
        self.before.value.filter(|&baseline| self.words.unit == Unit::Plain && baseline >= LEAST_BASELINE)
    }

    fn percent(&self) -> Option<String> {
        Some(Style { is_signed: true, ..PERCENT }.exact(self.difference.value? / self.whole()?))
    }

    /// `+12.5%`, `-3.10 pp`.
    pub fn relative(&self) -> String {
        self.percent().unwrap_or_else(|| self.words.style.of_changes().value(self.difference))
    }

    pub fn verb(&self) -> &'static str {
        if self.value() > 0.0 { "raises" } else { "lowers" }
    }

    /// `the game length from 47.0 to 61.2 turns (+30.2%)`.
    pub fn in_words(&self) -> String {
        let style = self.words.style.spelled_out();
        let [from, to] = [self.before, self.after].map(|it| it.value.unwrap_or(0.0));
        // A change too small for one decimal would read as none.
        let style = if style.bare(from) == style.bare(to) { Style { decimals: 2, ..style } } else { style };
        let percent = self.percent().map_or(String::new(), |percent| format!(" ({percent})"));
        format!("{} from {} to {}{percent}", self.words.in_a_sentence(), style.bare(from), style.exact(to))
    }
}

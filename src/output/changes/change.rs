//! One measure of a variant beside its baseline's.

use super::size::{LEAST_BASELINE, Size, Yardstick};
use crate::output::numbers::{PERCENT, Style};
use crate::output::vocabulary::Words;
use crate::stats::{Estimate, Unit};
use crate::study::TableResult;

/// A change without any variation has no test. The same one in this many games is no luck.
const FEWEST_FOR_A_CONSTANT: u64 = 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    /// Who plays at its table.
    pub players: String,
    pub unit: Unit,
    pub style: Style,
    pub before: Estimate,
    pub after: Estimate,
    pub difference: Estimate,
    pub certainty: Certainty,
}

impl Change {
    pub(super) fn new(
        words: &Words,
        key: &str,
        players: String,
        [table, base]: [&TableResult; 2],
        stands_out: bool,
    ) -> Option<Self> {
        let [before, after] = [base, table].map(|it| it.estimate(key));
        let difference = table.difference(key)?.estimate;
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
        Some(Self { players, unit: words.unit, style: words.style, before, after, difference, certainty })
    }

    pub fn yardstick(&self) -> Yardstick {
        Yardstick::new(self.unit, self.before.value.unwrap_or(0.0))
    }

    pub fn value(&self) -> f64 {
        self.difference.value.unwrap_or(0.0)
    }

    pub fn is_clear(&self) -> bool {
        self.certainty == Certainty::Clear
    }

    /// As a part of its baseline if it is an amount, so that tables and cells compare.
    pub fn scaled(&self) -> Estimate {
        let is_constant = self.difference.interval.is_none() && self.certainty != Certainty::Unknown;
        let difference =
            if is_constant { Estimate::exact(self.value(), self.difference.games) } else { self.difference };
        difference.times(1.0 / self.whole().unwrap_or(1.0))
    }

    pub fn size(&self) -> Size {
        self.yardstick().size(self.value())
    }

    /// The sizes at the interval's two ends.
    fn sizes(&self) -> [Size; 2] {
        let ends = self.difference.interval.map_or([self.value(); 2], <[f64; 2]>::from);
        let [first, second] = ends.map(|end| self.yardstick().size(end));
        [first.min(second), first.max(second)]
    }

    pub fn largest_possible(&self) -> Option<Size> {
        (self.certainty != Certainty::Unknown).then(|| self.sizes()[1])
    }

    /// `small`, `small to moderate`, `at most small`.
    pub fn size_in_words(&self) -> String {
        match (self.certainty, self.sizes()) {
            (Certainty::Unchanged, _) => "none".into(),
            (Certainty::Clear, [least, most]) => least.up_to(most),
            _ => Size::at_most(self.largest_possible()),
        }
    }

    /// The baseline, if a change is given in percent of it.
    pub fn whole(&self) -> Option<f64> {
        self.before.value.filter(|&baseline| self.unit == Unit::Plain && baseline >= LEAST_BASELINE)
    }

    fn percent(&self) -> Option<String> {
        Some(Style { is_signed: true, ..PERCENT }.exact(self.difference.value? / self.whole()?))
    }

    /// `+12.5%`, `-3.10 pp`.
    pub fn relative(&self) -> String {
        self.percent().unwrap_or_else(|| self.style.of_changes().value(self.difference))
    }

    /// `from 47.0 to 61.2 turns (+30.2%)`.
    pub fn in_words(&self) -> String {
        let style = self.style.spelled_out();
        let [from, to] = [self.before, self.after].map(|it| it.value.unwrap_or(0.0));
        // A change too small for one decimal would read as none.
        let style = if style.bare(from) == style.bare(to) { Style { decimals: 2, ..style } } else { style };
        let percent = self.percent().map_or(String::new(), |percent| format!(" ({percent})"));
        format!("from {} to {}{percent}", style.bare(from), style.exact(to))
    }
}

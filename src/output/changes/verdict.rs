//! What a change does to one measure, whoever plays.

use super::{Change, Size, Yardstick};
use crate::output::vocabulary::Words;
use crate::stats::Estimate;
use Ruling::{Depends, Falls, Negligible, Rises, Unsettled};

/// In the order in which a table lists them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub(in crate::output) enum Ruling {
    Rises,
    Falls,
    Depends,
    Unsettled,
    Negligible,
}

/// One measure over the main table and the panel, or skill over the steps of the ladder.
pub(in crate::output) struct Verdict {
    pub words: Words,
    /// One for each table; never none.
    pub changes: Vec<Change>,
    pub ruling: Ruling,
    /// Why it does not mean what its name says, so that no answer may rest on it.
    pub objection: Option<&'static str>,
}

impl Ruling {
    fn of(changes: &[Change]) -> Self {
        let matters = |change: &&Change| change.is_clear() && change.size() > Size::Negligible;
        let is_small = |change: &Change| change.largest_possible().is_some_and(|it| it < Size::Moderate);
        let pairs = changes.len() * (changes.len() - 1) / 2;
        let is_missing_elsewhere = |one: &Change| {
            let sign = one.value().signum();
            changes
                .iter()
                .any(|other| one.scaled().times(sign / 3.0).exceeds(other.scaled().times(sign), pairs))
        };
        let all_go =
            |sign: f64| changes.iter().all(|change| change.is_clear() && sign * change.value() > 0.0);
        match changes.iter().find(matters) {
            None if changes.iter().all(is_small) => Negligible,
            _ if changes.iter().filter(matters).any(is_missing_elsewhere) => Depends,
            _ if all_go(1.0) => Rises,
            _ if all_go(-1.0) => Falls,
            _ => Unsettled,
        }
    }
}

impl Verdict {
    /// `None` if no table has a figure for the measure.
    pub(super) fn new(words: Words, changes: Vec<Change>) -> Option<Self> {
        changes.iter().find(|it| it.before.value.or(it.after.value).is_some())?;
        Some(Self { words, ruling: Ruling::of(&changes), changes, objection: None })
    }

    /// Whether something clearly changes.
    pub fn is_a_change(&self) -> bool {
        self.ruling <= Depends
    }

    /// The tables with the lowest change and the highest.
    pub fn extremes(&self) -> [&Change; 2] {
        let mut all = Vec::from_iter(self.changes.iter().filter(|it| it.difference.value.is_some()));
        all.sort_by(|a, b| a.scaled().value.unwrap_or(0.0).total_cmp(&b.scaled().value.unwrap_or(0.0)));
        [all.first(), all.last()].map(|it| it.copied().unwrap_or(&self.changes[0]))
    }

    /// Over its tables, in the unit of [`Change::scaled`].
    pub fn mean(&self) -> Estimate {
        Estimate::mean(self.changes.iter().map(Change::scaled))
    }

    /// How large the change is at an average table, on the scale that ranks all measures.
    pub fn weight(&self) -> Estimate {
        let sizes = self.changes.iter().map(|it| it.scaled().times(it.value().signum()));
        let yardstick = Yardstick::new(self.words.unit, 1.0);
        Estimate::mean(sizes).map(|size| yardstick.weight(size.max(0.0)))
    }

    /// That of its largest clear change.
    pub fn size(&self) -> Option<Size> {
        self.changes.iter().filter(|change| change.is_clear()).map(Change::size).max()
    }

    /// `None` if some table has too few games to say.
    pub fn largest_possible(&self) -> Option<Size> {
        self.changes.iter().try_fold(Size::Negligible, |most, it| Some(most.max(it.largest_possible()?)))
    }

    /// `small`, `small to moderate`, `at most small`.
    pub fn size_in_words(&self) -> String {
        let least = self.changes.iter().map(Change::size).min().unwrap_or(Size::Negligible);
        match (&self.changes[..], self.size().filter(|_| self.is_a_change())) {
            ([only], _) => only.size_in_words(),
            (_, Some(most)) if self.ruling == Depends => format!("up to {}", most.name()),
            (_, Some(most)) => least.up_to(most),
            (_, None) => Size::at_most(self.largest_possible()),
        }
    }

    /// `+12.5%`, `-0.5% to +36.0%`.
    pub fn span(&self) -> String {
        let [lowest, highest] = self.extremes().map(Change::relative);
        if lowest == highest { lowest } else { format!("{lowest} to {highest}") }
    }

    /// `the game length rises by between 44.0% and 67.0%`.
    pub fn in_words(&self) -> String {
        let (subject, [lowest, highest]) = (self.words.in_a_sentence(), self.extremes());
        let verb = <&str>::from(self.ruling);
        let verb = if self.words.is_plural() { verb.trim_end_matches('s') } else { verb };
        let told = |it: &Change| format!("{} for {}", it.relative(), it.players);
        let words = match (self.ruling, &self.changes[..]) {
            (Rises | Falls, [only]) => format!("{subject} {verb} {}", only.in_words()),
            (Rises | Falls, _) => {
                let ends = if self.ruling == Rises { [lowest, highest] } else { [highest, lowest] };
                let mut ends = ends.map(|it| it.relative()[1..].to_owned()).to_vec();
                ends.dedup();
                let between = if ends.len() > 1 { "between " } else { "" };
                format!("{subject} {verb} by {between}{}", ends.join(" and "))
            }
            (Depends, _) => {
                format!(
                    "the change in {subject} depends on who plays: {}, but {}",
                    told(lowest),
                    told(highest)
                )
            }
            (Unsettled, _) if lowest.difference.value.is_none() => {
                format!("there is no figure to compare for {subject}")
            }
            (Unsettled, _) => format!("the change in {subject} is unsettled ({})", self.span()),
            (Negligible, _) => format!("the change in {subject} is negligible"),
        };
        match self.objection.filter(|_| self.is_a_change()) {
            Some(objection) => format!("{words}, though {objection}"),
            None => words,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::output::changes::change::Certainty;
    use crate::stats::Unit;

    /// In percentage points, with its margin.
    fn change((value, margin): (f64, f64)) -> Change {
        let interval = Some(((value - margin) / 100.0, (value + margin) / 100.0));
        Change {
            players: String::new(),
            unit: Unit::Edge,
            style: crate::output::numbers::POINTS,
            before: Estimate::exact(0.0, 100),
            after: Estimate::exact(value / 100.0, 100),
            difference: Estimate { value: Some(value / 100.0), interval, games: 100 },
            certainty: if value.abs() > margin { Certainty::Clear } else { Certainty::Noise },
        }
    }

    #[test]
    fn the_first_line_that_fits_gives_the_verdict() {
        for (tables, expected) in [
            ([(0.5, 0.1), (0.9, 0.1)], Negligible),
            ([(0.5, 0.1), (1.2, 1.5)], Negligible),
            ([(0.5, 0.1), (1.2, 2.0)], Unsettled),
            ([(25.6, 0.4), (-12.6, 1.0)], Depends),
            ([(6.1, 0.4), (0.3, 1.0)], Depends),
            ([(9.0, 0.4), (1.5, 0.4)], Depends),
            ([(-9.0, 0.4), (-1.5, 0.4)], Depends),
            ([(6.0, 0.4), (1.8, 0.4)], Rises),
            ([(-6.0, 0.4), (-3.0, 1.0)], Falls),
            ([(2.0, 0.4), (0.6, 1.0)], Unsettled),
        ] {
            assert_eq!(Ruling::of(&tables.map(change)), expected, "{tables:?}");
        }
    }
}

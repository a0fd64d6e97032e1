//! Orders that the games bear out, with ties named as ties.

use super::Comparison;
use crate::stats::Estimate;

/// The best place that something may have and the worst, from 1.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::output) struct Places {
    first: usize,
    last: usize,
}

impl Places {
    /// By size, the largest first. One comes before another only if it is clearly larger, as one of all pairs.
    pub fn of(all: &[Estimate], further_tests: usize) -> Vec<Self> {
        let tests = further_tests * all.len() * all.len().saturating_sub(1) / 2;
        let places = |own: &Estimate| Self {
            first: 1 + all.iter().filter(|other| other.exceeds(*own, tests)).count(),
            last: all.len() - all.iter().filter(|other| own.exceeds(**other, tests)).count(),
        };
        all.iter().map(places).collect()
    }

    pub fn of_comparisons(all: &[&Comparison]) -> Vec<Self> {
        Self::of(&all.iter().map(|it| it.weight()).collect::<Vec<_>>(), 1)
    }

    pub fn may_lead(self) -> bool {
        self.first == 1
    }

    pub fn in_words(self) -> String {
        if self.first == self.last {
            self.first.to_string()
        } else {
            format!("{} to {}, tied", self.first, self.last)
        }
    }
}

/// The one that changes the game most comes first, as far as the games can tell.
pub(in crate::output) fn ranked<'c, 'a>(
    all: impl IntoIterator<Item = &'c Comparison<'a>>,
) -> Vec<&'c Comparison<'a>> {
    let key = |it: &'c Comparison<'a>| ((!it.leading().is_empty(), it.weight().value.unwrap_or(0.0)), it);
    let mut all = Vec::from_iter(all.into_iter().map(key));
    all.sort_by(|(a, _), (b, _)| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)));
    all.into_iter().map(|(_, it)| it).collect()
}

/// Those that change the game and may change it most, in the order of the variants.
pub(in crate::output) fn leaders<'c, 'a>(all: &[&'c Comparison<'a>]) -> Vec<&'c Comparison<'a>> {
    let placed = all.iter().copied().zip(Places::of_comparisons(all));
    let mut leaders = Vec::from_iter(placed.filter(|(_, places)| places.may_lead()).map(|(it, _)| it));
    leaders.sort_by_key(|it| it.table.spec.variant_index);
    leaders
}

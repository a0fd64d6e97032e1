//! The decisions that are too obvious to ask a network about.
//!
//! Under most rules a network lays a colored card whenever it can, unless someone is about to win. Under others it
//! often draws instead. So it is watched for a few games under each rule set, to see where the first holds.

use crate::cards::{Choice, Choices};
use crate::engine::{Legal, Phase, View};

/// Three sizes of the smallest other hand, by two of its own.
const SITUATIONS: usize = 6;
/// That in which every hand has three cards or more.
const COMMONEST: usize = SITUATIONS - 1;
/// A shortcut is taken where it would have changed fewer than one choice in so many.
const RARELY: u32 = 50;
const WATCHED_DECISIONS: u32 = 4000;

/// By situation: whether only the colored cards need to be rated.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Shortcuts([bool; SITUATIONS]);

/// The situation of a decision at which a colored card can be laid, and those cards.
#[inline(always)]
fn situation(view: &View, legal: Legal) -> Option<(usize, Choices)> {
    let (table, colored) = (view.table, legal.cards() & view.rules.ranks.colored());
    if !matches!(legal.phase, Phase::Free | Phase::Drawn) || colored.is_empty() {
        return None;
    }
    let none_holds = |cards| table.holding(cards).without(view.seat).is_empty();
    let smallest = usize::from(none_holds(1)) << usize::from(none_holds(2));
    Some((2 * smallest + usize::from(table.size(view.seat) > 2), Choices::of_faces(colored)))
}

impl Shortcuts {
    /// The choices that are worth rating.
    #[inline(always)]
    pub fn shortlist(self, view: &View, legal: Legal) -> Choices {
        if !self.0[COMMONEST] {
            return legal.choices;
        }
        situation(view, legal).filter(|&(at, _)| self.0[at]).map_or(legal.choices, |(_, cards)| cards)
    }
}

/// Counts how often a network that takes no shortcuts does something else than lay a colored card.
#[derive(Default)]
pub(super) struct Survey {
    decisions: u32,
    seen: [u32; SITUATIONS],
    exceptions: [u32; SITUATIONS],
}

impl Survey {
    pub fn add(&mut self, view: &View, legal: Legal, choice: Choice) {
        self.decisions += 1;
        if let Some((at, cards)) = situation(view, legal) {
            self.seen[at] += 1;
            self.exceptions[at] += u32::from(!cards.has(choice));
        }
    }

    pub fn is_complete(&self) -> bool {
        self.decisions >= WATCHED_DECISIONS || 2 * RARELY * self.exceptions[COMMONEST] > WATCHED_DECISIONS
    }

    pub fn shortcuts(&self) -> Shortcuts {
        Shortcuts(std::array::from_fn(|at| RARELY * (self.exceptions[at] + 1) <= self.seen[at]))
    }
}

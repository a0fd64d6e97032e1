//! The bots that need no memory, dispatched statically, and the `never=` filter.

use super::greedy::{Greedy, choose_greedily};
use super::random;
use crate::cards::{Choice, Choices, Scope};
use crate::engine::{Legal, Mechanic, Phase, Public, View};
use crate::error::Result;
use crate::input::choose;
use crate::random::Stream;
use crate::rules::Rules;
use std::sync::Arc;

#[derive(Clone)]
#[repr(u8)]
pub(crate) enum Policy {
    Random,
    Greedy(Arc<Greedy>),
    Weighted(f64),
    Uniform,
}

impl Policy {
    /// `greedy` is out of line here, to spare the compiler.
    #[inline(always)]
    pub fn choose(&self, view: &View, legal: Legal, stream: &mut Stream) -> Choice {
        // Two plain tests are predicted better than a jump table.
        if let Self::Random = self {
            random::random(legal, stream)
        } else if let Self::Greedy(greedy) = self {
            // Copies, or the caller's view and question would be kept in memory on its hot path too.
            choose_greedily(greedy, &{ *view }, Legal { phase: legal.phase, choices: legal.choices }, stream)
        } else {
            self.choose_rarely(view.rules, legal.phase, legal.choices, stream)
        }
    }

    /// Cold functions take the parts of a `Legal`, or it would be kept in memory on the hot path too.
    #[cold]
    fn choose_rarely(&self, rules: &Rules, phase: Phase, choices: Choices, stream: &mut Stream) -> Choice {
        let legal = Legal { phase, choices };
        match self {
            Self::Weighted(wild_weight) => random::weighted(rules.ranks, legal, *wild_weight, stream),
            _ => random::uniform(legal.choices, stream),
        }
    }
}

/// The mechanics that a bot is kept from using, as a mask.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Never(u32);

impl Never {
    pub const NONE: Self = Self(0);

    pub fn from_names(names: &[impl AsRef<str>]) -> Result<Self> {
        let bit = |name: &str| choose("mechanic", name, &Mechanic::NAMES).map(|position| 1 << position);
        names.iter().try_fold(0, |all, name| Ok(all | bit(name.as_ref())?)).map(Self)
    }

    pub fn names(self) -> Vec<String> {
        let named = Mechanic::NAMES.iter().enumerate().filter(|(position, _)| self.0 >> position & 1 == 1);
        named.map(|(_, name)| (*name).to_owned()).collect()
    }

    pub fn only(mechanic: Mechanic) -> Self {
        Self(1 << mechanic as u32)
    }

    pub fn has(self, mechanic: Mechanic) -> bool {
        self.0 >> mechanic as u32 & 1 == 1
    }

    /// Hides the mechanics' actions, unless nothing else is left.
    #[inline(always)]
    pub fn filter(self, rules: &Rules, table: &Public, legal: Legal) -> Legal {
        Legal {
            choices: if self.0 == 0 {
                legal.choices
            } else {
                self.allowed(rules, table, legal.phase, legal.choices)
            },
            ..legal
        }
    }

    #[cold]
    fn allowed(self, rules: &Rules, table: &Public, phase: Phase, choices: Choices) -> Choices {
        let (legal, mut left) = (Legal { phase, choices }, choices);
        let mut hide = |mechanic: Mechanic, choices: Choices, _| {
            left = left & !choices.when(self.has(mechanic));
        };
        Mechanic::sort(rules, table, legal, Scope::Full, &mut hide);
        if Mechanic::go_by_effect(rules, legal) {
            Mechanic::sort_by_effect(rules, legal, hide);
        }
        if left.is_empty() { legal.choices } else { left }
    }
}

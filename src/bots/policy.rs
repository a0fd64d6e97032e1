//! The bots that need no memory, dispatched statically, and the `never=` filter.

use super::greedy::Greedy;
use super::random;
use crate::engine::{Actions, Mechanic, Public, View};
use crate::error::Result;
use crate::input::choose;
use crate::random::Stream;
use crate::rules::Rules;

#[derive(Clone)]
#[repr(u8)]
pub(crate) enum Policy {
    Random,
    Greedy(Box<Greedy>),
    Weighted(f64),
    Uniform,
}

impl Policy {
    #[inline(always)]
    pub fn choose(&self, view: &View, legal: Actions, stream: &mut Stream) -> u8 {
        // Two plain tests are predicted better than a jump table.
        if let Self::Random = self {
            random::random(legal, stream)
        } else if let Self::Greedy(greedy) = self {
            greedy.choose(view, legal, stream)
        } else {
            self.choose_rarely(legal, stream)
        }
    }

    #[cold]
    fn choose_rarely(&self, legal: Actions, stream: &mut Stream) -> u8 {
        match self {
            Self::Weighted(wild_weight) => random::weighted(legal, *wild_weight, stream),
            _ => random::uniform(legal.bits, stream),
        }
    }
}

/// The mechanics that a bot is kept from using, as a mask.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Never(u16);

impl Never {
    pub fn from_names(names: &[impl AsRef<str>]) -> Result<Self> {
        let bit = |name: &str| choose("mechanic", name, &Mechanic::NAMES).map(|position| 1 << position);
        names.iter().try_fold(0, |all, name| Ok(all | bit(name.as_ref())?)).map(Self)
    }

    pub fn names(self) -> Vec<String> {
        crate::cards::mask::bits(self.0.into())
            .map(|bit| Mechanic::NAMES[usize::from(bit)].to_owned())
            .collect()
    }

    /// Hides the mechanics' actions, unless nothing else is left.
    #[inline(always)]
    pub fn filter(self, rules: &Rules, table: &Public, legal: Actions) -> Actions {
        Actions { bits: if self.0 == 0 { legal.bits } else { self.allowed(rules, table, legal) }, ..legal }
    }

    #[cold]
    fn allowed(self, rules: &Rules, table: &Public, legal: Actions) -> u64 {
        let mut bits = legal.bits;
        Mechanic::sort(rules, table, legal, |mechanic, actions, _| {
            if self.0 >> mechanic as u16 & 1 == 1 {
                bits &= !actions;
            }
        });
        if bits == 0 { legal.bits } else { bits }
    }
}

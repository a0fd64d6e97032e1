//! Everything outside the engine that a game needs: chance, decisions and someone to tell.

use super::{Event, Legal, State};
use crate::cards::{Choice, Face, Faces, Scope, SeatList, Seats};
use crate::random::{Purpose, Seed, Stream, mix};
use crate::rules::Rules;
use serde::{Deserialize, Serialize};
use std::ops::DerefMut;

/// What a card is picked for.
#[derive(Clone, Copy)]
pub(crate) enum Pick {
    /// This seat takes it from the draw pile.
    Draw(usize),
    /// This seat gets it from the pooled hands.
    Pooled(usize),
    /// A script picks it from this seat's hand.
    FromHand(usize),
    Revealed,
    Opening,
}

/// What chance has decided. A host hears of it only where the events do not tell that it was chance.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Luck {
    /// A host hears of a card from a hand, just before its event.
    Card(Face),
    Roll(u8),
}

/// Implemented by generators and by records.
pub(crate) trait Chance {
    /// The position of a card. The pile is never empty.
    fn pick(&mut self, purpose: Pick, pile: &[Face]) -> usize;

    /// One of two or more seats, or numbers of options.
    fn roll(&mut self, outcomes: SeatList) -> usize;

    /// The position of a card among the faces in `allowed`, or among all if the pile has none of those.
    #[inline(always)]
    fn pick_opening(&mut self, pile: &[Face], allowed: Faces) -> usize {
        loop {
            let position = self.pick(Pick::Opening, pile);
            if allowed.has(pile[position]) || pile.iter().all(|&face| !allowed.has(face)) {
                return position;
            }
        }
    }

    /// A further round of a match is about to be dealt.
    #[inline(always)]
    fn begin_round(&mut self, _round: u32) {}

    /// False if no call can be missed, which spares the engine the check.
    #[inline(always)]
    fn calls_can_be_missed(&self) -> bool {
        false
    }

    /// Whether `seat`, which must call UNO now, is caught not doing so.
    fn is_caught(&mut self, _seat: usize, _present: Seats, _turn: u32) -> bool {
        false
    }
}

/// Drives one game. Hosts see the whole state; bots get only a view from them.
pub(crate) trait Host: Sized {
    /// It must cover the rules that this host is used with.
    const SCOPE: Scope = Scope::Full;
    /// A plain constant, so that the code that it rules out is never handed to the optimizer.
    const IS_FULL: bool = Self::SCOPE.is_full();
    /// Whether it can play scripted rules, which need `Scope::Full`.
    const HAS_SCRIPTS: bool = Self::IS_FULL;
    /// True if its chance never lets a call be missed, so that the compiler drops the checks.
    const IS_ATTENTIVE: bool = false;

    type Chance: Chance + ?Sized;

    fn chance(&mut self) -> &mut Self::Chance;

    #[inline(always)]
    fn calls_can_be_missed(&mut self) -> bool {
        !Self::IS_ATTENTIVE && self.chance().calls_can_be_missed()
    }

    /// Itself, for rare work that is out of line. A host that is only references can hand out a copy of them:
    /// once its own address is passed on, the game loop must read them from memory at every use.
    #[inline(always)]
    fn lend(&mut self) -> impl DerefMut<Target = impl Host> {
        self
    }

    /// One of two or more legal choices. `None` suspends the game at this decision.
    fn decide(&mut self, state: &State, seat: usize, legal: Legal) -> Option<Choice>;

    #[inline(always)]
    fn event(&mut self, _state: &State, _event: Event) {}

    /// A choice, free or forced, is about to be carried out.
    #[inline(always)]
    fn acting(&mut self, _state: &State, _seat: usize, _legal: Legal, _choice: Choice) {}

    #[inline(always)]
    fn luck(&mut self, _luck: Luck) {}

    /// The top card has begun an attack, or has had an effect that leaves none.
    #[inline(always)]
    fn attack_began(&mut self, _state: &State) {}

    /// The top card has passed the attack on, and added `growth` to it.
    #[inline(always)]
    fn attack_answered(&mut self, _state: &State, _growth: u32) {}

    /// A draw attack has made a seat take this many cards.
    #[inline(always)]
    fn attack_drew(&mut self, _state: &State, _seat: usize, _cards: u32) {}

    /// A roulette has made a seat take this many cards.
    #[inline(always)]
    fn roulette_drew(&mut self, _state: &State, _seat: usize, _cards: u32) {}

    /// The top card, or a turn's script, has made a seat take this many cards in another way.
    #[inline(always)]
    fn effect_drew(&mut self, _state: &State, _seat: usize, _cards: u32) {}

    /// The hands and the opening card lie on the table.
    #[inline(always)]
    fn dealt(&mut self, _state: &State) {}

    /// A turn is over, and the round is not.
    #[inline(always)]
    fn turn_passed(&mut self, _state: &State) {}
}

/// A constant false for a host that plays no scripted rules.
#[inline(always)]
pub(super) fn is_scripted<H: Host>(rules: &Rules) -> bool {
    H::HAS_SCRIPTS && rules.is_scripted
}

impl State {
    /// A seat's faces, within the host's scope.
    #[inline(always)]
    pub(super) fn held<H: Host>(&self, seat: usize) -> Faces {
        self.hand(seat).faces(H::SCOPE)
    }
}

/// The chances that a seat's attention holds or lapses.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Attention {
    pub forget_uno: f64,
    pub notice_uno: f64,
    pub notice_jump: f64,
}

impl Attention {
    pub const PERFECT: Self = Self { forget_uno: 0.0, notice_uno: 1.0, notice_jump: 1.0 };
}

/// Chance from generators.
#[derive(Clone, Default)]
#[repr(C)]
pub(crate) struct Dealer {
    cards: Stream,
    /// Later rounds take their streams from this, so that variants share every round's deal.
    origin: u64,
    /// By seat; empty if nobody forgets to call UNO.
    attention: Vec<Attention>,
    lapses: Stream,
}

impl Dealer {
    #[inline(always)]
    pub fn new(cards: Stream) -> Self {
        Self { origin: cards.clone().next_u64(), lapses: cards.clone(), cards, attention: Vec::new() }
    }

    /// With the streams of one deal. `attention` is by seat, and may be empty.
    #[inline(always)]
    pub fn of_deal(deal: Seed, attention: impl Iterator<Item = Attention> + Clone) -> Self {
        let mut dealer = Self::new(deal.stream(Purpose::Cards));
        if attention.clone().any(|seat| seat.forget_uno > 0.0) {
            (dealer.attention, dealer.lapses) = (attention.collect(), deal.stream(Purpose::Uno));
        }
        dealer
    }
}

impl Chance for Dealer {
    #[inline(always)]
    fn pick(&mut self, _: Pick, pile: &[Face]) -> usize {
        self.cards.below(pile.len())
    }

    fn roll(&mut self, outcomes: SeatList) -> usize {
        outcomes.iter().nth(self.cards.below(outcomes.len())).unwrap_or(0)
    }

    #[inline(always)]
    fn begin_round(&mut self, round: u32) {
        self.cards = Stream::new(self.origin ^ mix(round.into()));
    }

    #[inline(always)]
    fn calls_can_be_missed(&self) -> bool {
        !self.attention.is_empty()
    }

    #[inline(always)]
    fn is_caught(&mut self, seat: usize, present: Seats, _turn: u32) -> bool {
        let Self { attention, lapses, .. } = self;
        lapses.chance(attention[seat].forget_uno)
            && present.without(seat).iter().any(|other| lapses.chance(attention[other].notice_uno))
    }
}

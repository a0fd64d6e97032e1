//! Everything outside the engine that a game needs: chance, decisions and someone to tell.

use super::{Actions, Event, State};
use crate::cards::Card;
use crate::random::{Stream, scale};
use crate::rules::MAX_HAND_SIZE;

/// Implemented by generators and by records.
pub(crate) trait Chance {
    /// The position of the card that `seat` draws. The pile is never empty.
    fn pick(&mut self, seat: usize, pile: &[Card]) -> usize;

    /// The same among the faces in `allowed`, or among all if the pile has none of those.
    fn pick_opening(&mut self, pile: &[Card], allowed: u64) -> usize;

    /// False if no call can be missed, which spares the engine the check.
    fn calls_can_be_missed(&self) -> bool;

    /// Whether `seat`, which must call UNO now, is caught not doing so.
    fn is_caught(&mut self, seat: usize, present: u16, turn: u32) -> bool;
}

/// Drives one game. Hosts see the whole state; bots get only a view from them.
pub(crate) trait Host {
    type Chance: Chance;

    fn chance(&mut self) -> &mut Self::Chance;

    /// The bit of one of two or more legal actions. `None` suspends the game at this decision.
    fn decide(&mut self, state: &State, seat: usize, legal: Actions) -> Option<u8>;

    #[inline(always)]
    fn event(&mut self, _state: &State, _event: Event) {}

    /// A seat has its opening hand, which `cards` begins with. An event for each card follows.
    #[inline(always)]
    fn dealt(&mut self, _seat: usize, _cards: &[Card; MAX_HAND_SIZE]) {}

    /// An action, chosen or forced, is about to be carried out.
    #[inline(always)]
    fn acting(&mut self, _state: &State, _seat: usize, _legal: Actions, _action: u8) {}

    /// The top card has begun an attack, or has had an effect that leaves none.
    #[inline(always)]
    fn attack_began(&mut self, _state: &State) {}

    /// The top card has passed the attack on, and added `growth` to it.
    #[inline(always)]
    fn attack_answered(&mut self, _state: &State, _growth: u32) {}

    /// A draw attack has made a seat take this many cards.
    #[inline(always)]
    fn attack_drew(&mut self, _state: &State, _cards: u32) {}

    /// A turn is over, without a win or a stalemate.
    #[inline(always)]
    fn turn_passed(&mut self, _state: &State) {}
}

/// Chance from generators.
#[derive(Clone)]
pub(crate) struct Dealer<'a> {
    cards: Stream,
    /// The stream's next number, made ahead so that a draw need not wait for it.
    ready: u64,
    lapses: Option<Lapses<'a>>,
}

#[derive(Clone)]
struct Lapses<'a> {
    stream: Stream,
    /// By seat: the chance to forget a call, and the chance to notice that another did.
    attention: &'a [(f64, f64)],
}

impl<'a> Dealer<'a> {
    /// Nobody forgets to call UNO.
    #[inline(always)]
    pub fn new(mut cards: Stream) -> Self {
        Self { ready: cards.next_u64(), cards, lapses: None }
    }

    pub fn with_lapses(self, stream: Stream, attention: &'a [(f64, f64)]) -> Self {
        Self { lapses: Some(Lapses { stream, attention }), ..self }
    }
}

impl Chance for Dealer<'_> {
    #[inline(always)]
    fn pick(&mut self, _seat: usize, pile: &[Card]) -> usize {
        scale(std::mem::replace(&mut self.ready, self.cards.next_u64()), pile.len())
    }

    #[inline(always)]
    fn pick_opening(&mut self, pile: &[Card], allowed: u64) -> usize {
        let none_qualifies = pile.iter().all(|card| card.bit() & allowed == 0);
        loop {
            let position = self.pick(0, pile);
            if none_qualifies || pile[position].bit() & allowed != 0 {
                return position;
            }
        }
    }

    #[inline(always)]
    fn calls_can_be_missed(&self) -> bool {
        self.lapses.is_some()
    }

    #[inline(always)]
    fn is_caught(&mut self, seat: usize, present: u16, _turn: u32) -> bool {
        let Some(Lapses { stream, attention }) = &mut self.lapses else { return false };
        let mut others = (0..attention.len()).filter(|&other| other != seat && present >> other & 1 == 1);
        stream.chance(attention[seat].0) && others.any(|other| stream.chance(attention[other].1))
    }
}

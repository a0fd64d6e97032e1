//! What a game loop works on, and setting it up for a game.

use crate::bots::{Agent, Controller, Greedy, Policy};
use crate::cards::SEAT_SLOTS;
use crate::engine::{Dealer, State};
use crate::random::{Purpose, Seed, Stream};
use crate::stats::Observer;

/// The game loop is short of registers, and one is enough to reach all of this.
#[repr(C)]
pub(super) struct WorkerState<'p> {
    pub state: State,
    pub chance: Dealer,
    pub seats: [Seat<'p>; SEAT_SLOTS],
    pub observer: Observer,
}

pub(super) struct Seat<'p> {
    pub stream: Stream,
    pub habits: Habits<'p>,
}

/// How an agent decides in the loops for simple bots.
#[derive(Clone, Copy)]
pub(super) struct Habits<'p> {
    /// Its policy, if that is `greedy` and nothing is hidden from it.
    pub plain_greedy: Option<&'p Greedy>,
    pub agent: &'p Agent,
}

impl<'p> Habits<'p> {
    pub fn of(agent: &'p Agent) -> Self {
        let plain_greedy = match &agent.controller {
            Controller::Policy(Policy::Greedy(greedy)) if agent.is_unhindered() => Some(&**greedy),
            _ => None,
        };
        Self { plain_greedy, agent }
    }

    #[inline(always)]
    pub fn policy(self) -> &'p Policy {
        if let Controller::Policy(policy) = &self.agent.controller { policy } else { &Policy::Random }
    }
}

pub(super) static NOBODY: Agent = Agent::plain(String::new(), Controller::Caller);

impl<'p> WorkerState<'p> {
    pub fn new() -> Self {
        Self {
            state: State::new(),
            chance: Dealer::default(),
            seats: std::array::from_fn(|_| Seat { stream: Stream::new(0), habits: Habits::of(&NOBODY) }),
            observer: Observer::new(),
        }
    }

    /// Seats the agents in this order, and gives them and the dealer the streams of a deal.
    #[inline(always)]
    pub fn prepare(
        &mut self,
        deal: Seed,
        seated: impl ExactSizeIterator<Item = Habits<'p>>,
        can_forget: bool,
    ) {
        let players = seated.len();
        for (seat, (chair, habits)) in self.seats.iter_mut().zip(seated).enumerate() {
            *chair = Seat { stream: deal.stream(Purpose::Bot(seat)), habits };
        }
        let attention =
            self.seats[..if can_forget { players } else { 0 }].iter().map(|seat| seat.habits.agent.attention);
        self.chance = Dealer::of_deal(deal, attention);
    }
}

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
    pub chance: GameChance,
    pub seats: [Seat<'p>; SEAT_SLOTS],
    pub observer: Observer,
}

pub(super) struct GameChance {
    pub dealer: Dealer<'static>,
    pub can_forget: bool,
    /// Decides who is caught not calling UNO, if anyone can forget.
    pub lapses: Stream,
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
            Controller::Policy(Policy::Greedy(greedy)) if agent.is_offered_everything() => Some(&**greedy),
            _ => None,
        };
        Self { plain_greedy, agent }
    }

    #[inline(always)]
    pub fn policy(self) -> &'p Policy {
        if let Controller::Policy(policy) = &self.agent.controller { policy } else { &Policy::Random }
    }
}

static NOBODY: Agent = Agent::plain(String::new(), Controller::Caller);

impl<'p> WorkerState<'p> {
    pub fn new() -> Self {
        Self {
            state: State::new(),
            chance: GameChance {
                dealer: Dealer::new(Stream::new(0)),
                can_forget: false,
                lapses: Stream::new(0),
            },
            seats: std::array::from_fn(|_| Seat { stream: Stream::new(0), habits: Habits::of(&NOBODY) }),
            observer: Observer::new(),
        }
    }

    /// Seats the agents in this order, and gives them and the dealer the streams of a deal.
    #[inline(always)]
    pub fn prepare(&mut self, deal: Seed, seated: impl Iterator<Item = Habits<'p>>, can_forget: bool) {
        for (seat, (chair, habits)) in self.seats.iter_mut().zip(seated).enumerate() {
            *chair = Seat { stream: deal.stream(Purpose::Bot(seat)), habits };
        }
        self.chance.dealer = Dealer::new(deal.stream(Purpose::Cards));
        self.chance.can_forget = can_forget;
        if can_forget {
            self.chance.lapses = deal.stream(Purpose::Uno);
        }
    }
}

//! What a game loop works on, and setting it up for a game.

use super::Player;
use crate::bots::{Brain, Greedy, Never, Policy};
use crate::cards::SEAT_SLOTS;
use crate::engine::{Attention, Dealer, State};
use crate::random::{Purpose, Seed, Stream};
use crate::stats::Watch;

/// The game loop is short of registers, and one is enough to reach all of this.
#[repr(C)]
pub(super) struct WorkerState<'p> {
    pub state: State,
    pub chance: GameChance,
    pub seats: [Seat<'p>; SEAT_SLOTS],
    pub watch: Watch,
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

/// How a player decides where no boxed bot does it.
#[derive(Clone, Copy)]
pub(super) struct Habits<'p> {
    /// Its policy, if that is `greedy` and nothing is hidden from it.
    pub plain_greedy: Option<&'p Greedy>,
    pub player: &'p Player,
}

impl<'p> Habits<'p> {
    pub fn of(player: &'p Player) -> Self {
        let plain_greedy = match player.policy() {
            Policy::Greedy(greedy) if player.is_offered_everything() => Some(&**greedy),
            _ => None,
        };
        Self { plain_greedy, player }
    }
}

static NOBODY: Player = Player {
    label: String::new(),
    brain: Brain::Policy(Policy::Random),
    never: Never::NONE,
    attention: Attention::PERFECT,
    may_remember: false,
    log: None,
    instances: [0; _],
};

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
            watch: Watch::new(),
        }
    }

    /// Seats the players in this order, and gives them and the dealer the streams of a deal.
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

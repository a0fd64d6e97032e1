//! The state of a game: a public part, a hidden part, and moving cards between them.

use super::ring::Ring;
use super::{Attack, End, Legal, Scripting, Secrets, Standing};
use crate::cards::{
    Card, Color, Colors, DeckRanks, Face, Faces, Hand, MAX_SEATS, Pile, SEAT_SLOTS, Scope, Seats, Target,
};
use crate::rules::script::Source;
use crate::rules::{AttackKind, Direction, MAX_HAND_SIZE, Rules, Rung};
use wide::bytemuck::cast;
use wide::{i8x16, i16x16};

/// What the cards of the play under way have made it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PlayShape {
    Single,
    Set,
    RisingTrain,
    FallingTrain,
}

/// What every seat knows of the round, the two open piles aside.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub(crate) struct Public {
    pub sizes: [u16; SEAT_SLOTS],
    /// Whose turn it is.
    // The fields that each turn waits for are whole words, which a processor forwards fastest.
    pub seat: usize,
    pub direction: Direction,
    // No busy byte starts a word. The compiler might read the whole word, which must wait for a write to the byte.
    pub rung: Rung,
    pub top: Face,
    pub target: Target,
    pub attack: AttackKind,
    /// Cards to draw, skips down or pickups stacked.
    pub attack_size: u32,
    pub skips_left: u32,
    /// Counted over all rounds.
    pub turns: u32,
    /// The number of turns at which the turn limit or a table change needs a look.
    pub next_check: u32,
    pub discards_size: u16,
    /// By seat: the color on which it last drew, until its hand changes by force.
    pub drew_on: [Colors; SEAT_SLOTS],
    /// The size at which a seat that draws is out; beyond reach during the opening, and without `hand_limit`.
    pub hand_limit: u16,
    pub out: Seats,
    pub aside_size: u16,

    // The play under way.
    pub laid: u16,
    /// The cards of a set, and 1 for any other play.
    pub set_size: u32,
    /// Whether the card under the play counts as the first of the train.
    pub under_counts: bool,
    /// The top card before the play.
    pub under: Face,
    pub shape: PlayShape,
    /// The seat that has made a play in the latest turn.
    pub layer: Option<u8>,
    /// The color that was named last for a wild.
    pub named: Color,
    /// The color on which the +4 that may be challenged was laid.
    pub color_before: Color,
    /// Who played the last wild.
    pub wild_player: u8,
    pub may_challenge: bool,
    /// Whether the turn goes on as a free one once the late color is named.
    pub free_after_color: bool,
    /// Seats that held one card before cards moved.
    pub had_one: Seats,

    pub end: Option<End>,
    pub(super) winner: u8,
    /// The script that is under way.
    pub script: Option<Source>,
    /// The cards under the top card that a script is revealing. A reshuffle leaves them out.
    pub revealed: u16,

    pub ring: Ring,
    // What few turns need comes last, so that the rest takes few lines of the cache.
    pub changes_made: usize,
    /// Draws in a row that found no card, and the turn of the last.
    pub dry_draws: u32,
    pub last_dry_turn: u32,
}

/// The decision at which a game stands. It is hidden: it tells that a seat has a choice.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pending {
    pub legal: Legal,
    pub seat: u8,
}

/// Every seat sees `public`, `standing`, `discards`, `played` and `scripting`. The rest is hidden.
// The game loop is short of registers, and a first field needs none for its address. So the busiest ones lead here and in `Public`.
// The piles are mostly spare room, so they follow all else that a turn needs, which then lies on few pages of memory.
#[derive(Clone)]
#[repr(C, align(64))]
pub(crate) struct State {
    pub public: Public,
    pub pending: Pending,
    pub standing: Standing,
    pub discards: Hand,
    pub hands: [Hand; SEAT_SLOTS],
    pub pile: Pile<Face>,
    /// The play pile, which ends with the top card.
    pub played: Pile<Card>,
    /// The cards of seats that are out, until the draw pile needs them.
    pub aside: Hand,
    /// By seat: the hand that it was dealt in this round, and spare room.
    pub dealt: [[Face; MAX_HAND_SIZE]; SEAT_SLOTS],
    /// Whether the +4 that may be challenged was a bluff.
    pub guilty: bool,
    /// That of the last deal, which the next one can mostly use again.
    pub(super) starting_ring: Ring,
    /// By seat. Only scripted rules have any.
    pub secrets: [Secrets; MAX_SEATS],
    pub scripting: Scripting,
}

impl Public {
    pub(super) const BEFORE_DEAL: Self = Self {
        sizes: [0; SEAT_SLOTS],
        ring: Ring::EMPTY,
        seat: 0,
        direction: Direction::FORWARD,
        top: Face::WILD,
        target: Target::card(Face::WILD),
        attack: AttackKind::None,
        attack_size: 0,
        skips_left: 0,
        rung: Rung::NONE,
        turns: 0,
        next_check: 0,
        changes_made: 0,
        dry_draws: 0,
        last_dry_turn: 0,
        discards_size: 0,
        drew_on: [Colors::NONE; SEAT_SLOTS],
        hand_limit: u16::MAX,
        out: Seats::NONE,
        aside_size: 0,
        shape: PlayShape::Single,
        laid: 0,
        set_size: 1,
        under: Face::WILD,
        under_counts: false,
        layer: None,
        named: Color::Red,
        color_before: Color::Red,
        wild_player: 0,
        may_challenge: false,
        free_after_color: false,
        had_one: Seats::NONE,
        end: None,
        winner: 0,
        script: None,
        revealed: 0,
    };

    #[inline(always)]
    pub fn seat(&self) -> usize {
        self.seat % SEAT_SLOTS
    }

    #[inline(always)]
    pub fn size(&self, seat: usize) -> u16 {
        self.sizes[seat % SEAT_SLOTS]
    }

    /// The top card, and those that are being revealed.
    #[inline(always)]
    pub fn kept_by_reshuffle(&self) -> usize {
        1 + usize::from(self.revealed)
    }

    /// The seats that hold so many cards, present or not.
    #[inline(always)]
    pub fn holding(&self, cards: i8) -> Seats {
        let sizes: i16x16 = cast(self.sizes);
        Seats::from_bits(i8x16::from_i16x16_saturate(sizes).simd_eq(i8x16::splat(cards)).to_bitmask())
    }

    #[inline(always)]
    pub fn top(&self, scope: Scope) -> Face {
        self.top.within(scope)
    }

    /// The colored faces of the current color.
    #[inline(always)]
    pub fn color_faces(&self, rules: &Rules) -> Faces {
        rules.color_faces.get(self.target.index())
    }

    /// `None` while it is open.
    #[inline(always)]
    pub fn color(&self, rules: &Rules) -> Option<Color> {
        rules.colors[self.target.index()]
    }

    /// Puts a card on top. A wild leaves the color open.
    #[inline(always)]
    pub(super) fn set_top(&mut self, face: Face) {
        (self.top, self.target) = (face, Target::card(face));
    }

    /// Makes this the current color.
    #[inline(always)]
    pub(super) fn set_color(&mut self, color: Color) {
        (self.target, self.named) = (Target::named(color), color);
    }

    #[inline(always)]
    pub fn attack(&self) -> Option<Attack> {
        match self.attack {
            AttackKind::None => None,
            AttackKind::Draw => Some(Attack::Draw { cards: self.attack_size }),
            AttackKind::Pickup => Some(Attack::Pickup),
            AttackKind::Skip => Some(Attack::Skip { down: self.attack_size, left: self.skips_left }),
            AttackKind::Roulette => Some(Attack::Roulette),
        }
    }
}

impl State {
    pub fn new() -> Self {
        let empty = Hand::empty(DeckRanks::BUILT_IN);
        Self {
            public: Public::BEFORE_DEAL,
            standing: Standing::START,
            discards: empty,
            played: Pile::empty(Card::FILLER),
            scripting: Scripting::UNUSED,
            secrets: [Secrets::none(DeckRanks::BUILT_IN); MAX_SEATS],
            hands: [empty; SEAT_SLOTS],
            pile: Pile::empty(Face::BLANK),
            aside: empty,
            dealt: [[Face::BLANK; MAX_HAND_SIZE]; SEAT_SLOTS],
            pending: Pending { legal: Legal::NONE, seat: 0 },
            guilty: false,
            starting_ring: Ring::EMPTY,
        }
    }

    /// Readies the state for these rules, whatever it held before. Afterwards no card beyond their scope is left.
    #[inline(always)]
    pub(super) fn adopt(&mut self, rules: &Rules) {
        if self.discards.ranks() != rules.ranks {
            std::hint::cold_path();
            let empty = Hand::empty(rules.ranks);
            (self.hands, self.discards, self.aside) = ([empty; SEAT_SLOTS], empty, empty);
        }
    }

    /// Like `clone_from`, but copies only what the rest of the round depends on.
    #[inline(always)]
    pub fn copy_from(&mut self, other: &Self, rules: &Rules, scope: Scope) {
        self.adopt(rules);
        (self.public, self.standing) = (other.public, other.standing);
        (self.pending, self.guilty) = (other.pending, other.guilty);
        self.discards.copy_from(&other.discards, scope);
        for (hand, theirs) in self.hands[..rules.players].iter_mut().zip(&other.hands) {
            hand.copy_from(theirs, scope);
        }
        self.played.fill_from(other.played.as_slice());
        self.pile.fill_from(other.pile.as_slice());
        if scope.is_full() {
            self.aside = other.aside;
            if rules.is_scripted {
                self.scripting = other.scripting;
            }
            if rules.program.needs.has_hidden_zones() {
                self.secrets[..rules.players].copy_from_slice(&other.secrets[..rules.players]);
            }
        }
    }

    #[inline(always)]
    pub fn hand(&self, seat: usize) -> &Hand {
        &self.hands[seat % SEAT_SLOTS]
    }

    #[inline(always)]
    pub(super) fn give(&mut self, seat: usize, face: Face) {
        self.hands[seat % SEAT_SLOTS].add(face);
        self.public.sizes[seat % SEAT_SLOTS] += 1;
    }

    #[inline(always)]
    pub(super) fn remove(&mut self, seat: usize, face: Face) {
        self.hands[seat % SEAT_SLOTS].remove(face);
        self.public.sizes[seat % SEAT_SLOTS] -= 1;
    }
}

//! The part of a game's state that only scripted rules have. Other games neither reset nor read it.

use super::Phase;
use crate::cards::{Color, DeckRanks, Face, Faces, Hand, MAX_SEATS, RankSlot, SEAT_SLOTS, SeatList, Seats};
use crate::input::limits;
use crate::rules::Rules;
use crate::rules::script::{Label, Role};

/// A script's loops, and those of the effect that it repeats.
const MOST_LOOPS: usize = 2 * limits::SCRIPT_NESTING;
/// No phrase has more selectors that pick.
const MOST_PICKS: usize = limits::SCRIPT_CHARS / "chosen".len();

/// What every seat knows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub(crate) struct Scripting {
    /// Those of the turn under way.
    pub terms: Terms,
    pub play: LatestPlay,
    /// The seat whose turn it is, until its `after_turn` begins; only where scripts govern turns.
    pub turn_seat: Option<u8>,
    /// Beyond reach during the opening, and without `hand_cap`.
    pub hand_cap: u16,
    pub picked: Option<Color>,
    pub to_repeat: Option<RankSlot>,
    /// By seat.
    pub misses: [u8; SEAT_SLOTS],
    /// By counter and seat.
    pub counters: [[u8; SEAT_SLOTS]; limits::COUNTERS],
    /// By seat: those for its next turn.
    pub stored_terms: [Terms; MAX_SEATS],
    pub places: SeatList,
    /// The latest comes first.
    pub knocked_out: SeatList,
    /// By seat: how many cards its `Secrets` has on their way, and has drawn.
    pub passing_sizes: [u16; SEAT_SLOTS],
    pub drawn_sizes: [u8; SEAT_SLOTS],
    pub run: Run,
}

/// What one seat alone knows, beside its hand.
#[derive(Clone, Copy)]
pub(crate) struct Secrets {
    /// The cards that it gets when the step under way is done.
    pub passing: Hand,
    /// Those that it has drawn in this turn, if any script asks.
    pub drawn: Hand,
    /// Those that it has shown in the step under way.
    pub shown: Hand,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Terms {
    pub only: Faces,
    pub also: Faces,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct LatestPlay {
    pub turn: u32,
    pub cards: u8,
    pub seat: Option<u8>,
    /// The seat of the play before it.
    pub earlier_seat: Option<u8>,
    /// The top card and the current color before it.
    pub on_card: Face,
    pub on_color: Option<Color>,
    /// The faces that made it a bluff to hold, if it can be challenged.
    pub blockers: Faces,
}

/// Where the script under way stands. It holds all that is needed to go on from a decision.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub(crate) struct Run {
    pub label: Label,
    /// Where it goes on after the effect that it repeats.
    pub back: Option<Label>,
    pub you: u8,
    pub it: Face,
    pub moved: u8,
    /// The seat that a step has named to play next.
    pub next: Option<u8>,
    pub depth: u8,
    pub step: Progress,
    pub loops: [Loop; MOST_LOOPS],
    /// The seats picked so far for the list that is being worked out; `MAX_SEATS` for nobody.
    pub picks: [u8; MOST_PICKS],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Loop {
    pub role: Role,
    /// That of this round, or for `times` the rounds that are left.
    pub seat: u8,
    pub left: SeatList,
}

/// How far the step under way has come.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Progress {
    pub stage: Stage,
    pub picks: u8,
    /// A sampled world has other hands, so it could not work this out again.
    pub wanted: Option<Wanted>,
    pub doer: u8,
    /// The seat that is given to, or taken from.
    pub other: u8,
    /// Whether the portion is known to be every card that fits.
    pub is_whole: bool,
    /// The cards that the portion may still have, and those that the step has handled.
    pub left: u16,
    pub handled: u16,
    pub swapped: Seats,
    /// Those that are still to do the deed.
    pub doers: SeatList,
    /// The seats after `to` or `from`; for `give` and `take`, those still to come.
    pub others: SeatList,
    pub fitting: Faces,
}

/// A pick that is still to be made.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Wanted {
    /// `None` for chance.
    pub chooser: Option<u8>,
    pub among: SeatList,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stage {
    Start,
    NextDoer,
    /// The doer works out its seats, or names its color.
    Doing,
    NextOther,
    Portion,
    /// A named effect asks.
    Named(Phase),
}

impl Terms {
    pub const NONE: Self = Self { only: Faces::ANY, also: Faces::NONE };
}

impl Scripting {
    pub const UNUSED: Self = Self {
        terms: Terms::NONE,
        play: LatestPlay {
            turn: 0,
            cards: 0,
            seat: None,
            earlier_seat: None,
            on_card: Face::WILD,
            on_color: None,
            blockers: Faces::NONE,
        },
        turn_seat: None,
        hand_cap: u16::MAX,
        picked: None,
        to_repeat: None,
        misses: [0; _],
        counters: [[0; _]; _],
        stored_terms: [Terms::NONE; _],
        places: SeatList::EMPTY,
        knocked_out: SeatList::EMPTY,
        passing_sizes: [0; _],
        drawn_sizes: [0; _],
        run: Run {
            label: 0,
            back: None,
            you: 0,
            it: Face::WILD,
            moved: 0,
            next: None,
            depth: 0,
            step: Progress {
                stage: Stage::Start,
                picks: 0,
                wanted: None,
                doer: 0,
                other: 0,
                is_whole: false,
                left: 0,
                handled: 0,
                swapped: Seats::NONE,
                doers: SeatList::EMPTY,
                others: SeatList::EMPTY,
                fitting: Faces::NONE,
            },
            loops: [Loop { role: Role::Times, seat: 0, left: SeatList::EMPTY }; _],
            picks: [0; _],
        },
    };

    #[inline(always)]
    pub fn begin_round(&mut self, rules: &Rules) {
        *self = Self::UNUSED;
        self.counters
            .iter_mut()
            .zip(&rules.options.counters)
            .for_each(|(by_seat, (_, start))| by_seat.fill(*start));
    }
}

impl Secrets {
    pub fn none(ranks: DeckRanks) -> Self {
        let none = Hand::empty(ranks);
        Self { passing: none, drawn: none, shown: none }
    }
}

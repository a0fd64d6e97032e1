//! A rough estimate of each seat's chances between two turns. All that helps or harms a seat is counted in cards.

use crate::bots::tempo::tempo_faces;
use crate::cards::{Color, Faces, MAX_SEATS, RankSlot, Scope, SeatList, Seats};
use crate::engine::{Public, Scripting, State, Terms};
use crate::rules::{AttackKind, Direction, Rules};

/// What a turn is worth, and what it costs to have no card to play in it.
const TURN: f32 = 0.6;
const STUCK: f32 = 1.2;
/// For a seat that is not to move: the chance that it will face much the same top card.
const TOP_STAYS: f32 = 0.6;
/// The share of a pending attack that is neither answered nor passed on.
const ATTACK_LANDS: f32 = 0.9;
const ROULETTE_CARDS: u32 = 4;
const SHOWN_CARD: f32 = 0.03;
/// The cards that make up one unit of log-odds, for a hand of five.
const CARDS_PER_LOG_ODDS: f32 = 6.0;

/// What it is worth to hold a card of each rank instead of a number, and to have each value of a counter.
pub(super) struct Worths {
    pub ranks: [f32; RankSlot::COUNT],
    pub counters: Vec<ByValue>,
}

pub(super) type ByValue = [f32; 256];

impl Worths {
    /// Before anything has been measured.
    pub fn of_plain_cards(rules: &Rules) -> Self {
        let (mut ranks, tempo) = ([0.0; _], tempo_faces(rules, rules.players == 2, Scope::Full));
        for face in rules.ranks.faces().iter() {
            let parts = [
                (rules.ranks.wilds(), 0.45),
                (tempo, 0.15),
                (rules.program.answering, 0.2),
                (rules.never_last, -0.1),
            ];
            ranks[face.rank().index()] =
                parts.iter().filter(|(faces, _)| faces.has(face)).map(|(_, worth)| worth).sum();
        }
        Self { ranks, counters: Vec::new() }
    }

    /// What a seat's counters and turns to miss add to its burden.
    pub fn of_marks(&self, scripting: &Scripting, seat: usize) -> f32 {
        let counters = self.counters.iter().zip(&scripting.counters);
        let counted: f32 = counters.map(|(worths, by_seat)| worths[usize::from(by_seat[seat])]).sum();
        TURN * f32::from(scripting.misses[seat]) - counted
    }
}

/// Where a play leaves the turn, if nobody answers it.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Sequel {
    pub attack: AttackKind,
    pub attack_size: u32,
    pub faced: usize,
    /// The seat with the next free turn.
    pub free: usize,
}

impl Sequel {
    #[inline(always)]
    pub fn quiet(free: usize) -> Self {
        Self { attack: AttackKind::None, attack_size: 0, faced: free, free }
    }

    /// Also gives the turns that the attack takes away, from `faced` on.
    fn of(rules: &Rules, table: &Public, faced: usize) -> (Self, u32) {
        let (attack_size, lost_turns) = match table.attack {
            AttackKind::None => (0, 0),
            AttackKind::Draw => (table.attack_size, rules.options.penalty_ends_turn.into()),
            AttackKind::Skip => (table.attack_size, table.skips_left.min(4 * MAX_SEATS as u32)),
            AttackKind::Pickup => (table.discards_size.into(), 1),
            AttackKind::Roulette => (ROULETTE_CARDS, 1),
        };
        let free = (0..lost_turns).fold(faced, |seat, _| table.next(seat));
        (Self { attack: table.attack, attack_size, faced, free }, lost_turns)
    }
}

/// Looks at worlds for one seat.
pub(super) struct Appraiser<'a> {
    pub rules: &'a Rules,
    pub worths: &'a Worths,
    pub viewer: usize,
    /// By seat: the faces that are in its hand because the viewer knew of them. The others were dealt by the
    /// sampler, and would only add noise.
    pub familiar: [Faces; MAX_SEATS],
}

#[derive(Clone, Copy)]
pub(super) struct Prospects {
    /// By seat: how many cards it is from winning, in effect.
    pub burdens: [f32; MAX_SEATS],
    /// The part of that which does not depend on which cards it holds.
    pub dues: [f32; MAX_SEATS],
    pub sizes: [u16; MAX_SEATS],
    /// By seat: in proportion to its chance to go out first.
    strengths: [f32; MAX_SEATS],
    pub present: Seats,
    pub direction: Direction,
    pub sequel: Sequel,
    pub winner: Option<usize>,
    places: SeatList,
}

impl Appraiser<'_> {
    /// As if `mover` had the next turn. `shown` counts the cards that each seat has let others see.
    pub fn appraise(&self, game: &State, mover: usize, shown: &[u8; MAX_SEATS]) -> Prospects {
        crate::cpu::for_each_cpu! {
            fn appraise(appraiser: &Appraiser, game: &State, mover: usize, shown: &[u8; MAX_SEATS]) -> Prospects {
                appraiser.prospects(game, mover, shown)
            }
        }
        appraise(self, game, mover, shown)
    }

    #[inline(always)]
    fn prospects(&self, game: &State, mover: usize, shown: &[u8; MAX_SEATS]) -> Prospects {
        let (rules, table) = (self.rules, &game.public);
        let scripting = if rules.is_scripted { &game.scripting } else { &Scripting::UNUSED };
        let (present, mover) =
            (table.ring.present, if table.ring.has(mover) { mover } else { table.next(mover) });
        let ((sequel, lost_turns), seats) = (Sequel::of(rules, table, mover), present.count());
        let ([mut dues, mut burdens, mut strengths], mut seat) = ([[0.0; _]; 3], mover);
        for place in 0..seats {
            let is_hit = place == 0 && sequel.attack != AttackKind::Skip;
            let cards =
                f32::from(table.size(seat)) + f32::from(is_hit) * ATTACK_LANDS * sequel.attack_size as f32;
            let turns = place as f32 / seats as f32 + lost_turns.saturating_sub(place).div_ceil(seats) as f32;
            let stuck =
                self.chance_to_be_stuck(game, seat, scripting.stored_terms[seat], seat == sequel.free);
            dues[seat] = cards + TURN * turns + self.worths.of_marks(scripting, seat);
            burdens[seat] = dues[seat] + STUCK * stuck + SHOWN_CARD * f32::from(shown[seat])
                - if seat == self.viewer { self.quality_of_own_hand(game) } else { 0.0 };
            let room = (f32::from(table.hand_limit) - cards).max(0.2);
            strengths[seat] = room / ((room + 2.0) * (burdens[seat].max(0.0) + 0.5));
            seat = table.next(seat);
        }
        let (sizes, direction) = (std::array::from_fn(|seat| table.size(seat)), table.direction);
        Prospects {
            burdens,
            dues,
            sizes,
            strengths,
            present,
            direction,
            sequel,
            winner: table.winner(),
            places: scripting.places,
        }
    }

    #[inline(always)]
    fn chance_to_be_stuck(
        &self,
        game: &State,
        seat: usize,
        Terms { only, also }: Terms,
        is_to_move: bool,
    ) -> f32 {
        let (rules, hand, size) = (self.rules, game.hand(seat), u32::from(game.public.size(seat)));
        let (fitting, known) =
            (rules.fitting.get(game.public.target.index()), hand.faces(Scope::Full) & self.familiar[seat]);
        let on_this_top =
            chance_to_be_stuck(rules, (fitting | also) & only, known, size - hand.count_among(known));
        let playable = share_of_deck(rules, only & also)
            + share_of_deck(rules, only & !also) * share_of_deck(rules, fitting);
        if is_to_move {
            on_this_top
        } else {
            TOP_STAYS * on_this_top + (1.0 - TOP_STAYS) * power(1.0 - playable, size)
        }
    }

    /// Good cards, and many of few colors.
    #[inline(always)]
    fn quality_of_own_hand(&self, game: &State) -> f32 {
        let hand = game.hand(self.viewer);
        let known = hand.faces(Scope::Full) & self.familiar[self.viewer];
        let cards: f32 =
            known.iter().map(|face| hand.copies(face) as f32 * self.worths.ranks[face.rank().index()]).sum();
        let of_color =
            Color::ALL.map(|color| (known & self.rules.ranks.of_color(color)).count().min(6).pow(2));
        cards + 0.012 * of_color.iter().sum::<u32>() as f32
    }
}

/// For a hand with the faces `known`, and so many unknown cards besides.
#[inline(always)]
pub(crate) fn chance_to_be_stuck(rules: &Rules, playable: Faces, known: Faces, unknown: u32) -> f32 {
    f32::from(!known.overlaps(playable)) * power(1.0 - share_of_deck(rules, playable), unknown)
}

#[inline(always)]
fn share_of_deck(rules: &Rules, faces: Faces) -> f32 {
    (rules.ranks.faces() & faces).count() as f32 / rules.ranks.faces().count() as f32
}

/// Up to the fifteenth. `powi` may round differently from one platform to the next.
#[inline(always)]
fn power(base: f32, exponent: u32) -> f32 {
    let (mut result, mut square) = (1.0, base);
    for bit in 0..4 {
        result *= if exponent.min(15) >> bit & 1 == 1 { square } else { 1.0 };
        square *= square;
    }
    result
}

impl Prospects {
    /// The chance that the seat's team wins the round. Under `play_on` it is the share of the others that it will beat.
    pub fn chance(&self, rules: &Rules, seat: usize) -> f32 {
        let strength = |seats: Seats| seats.iter().map(|seat| self.strengths[seat]).sum::<f32>();
        if !rules.options.play_on {
            let team = rules.team_seats(seat);
            return self
                .winner
                .map_or_else(|| strength(team) / strength(self.present), |winner| team.has(winner).into());
        } else if !self.present.has(seat) || self.winner.is_some() {
            return place_return(rules, self.places, seat);
        }
        let (own, knocked_out) =
            (self.strengths[seat], rules.players - self.places.len() - self.present.count() as usize);
        let beaten: f32 =
            self.present.without(seat).iter().map(|other| own / (own + self.strengths[other])).sum();
        (beaten + knocked_out as f32) / (rules.players - 1) as f32
    }
}

/// Under `play_on`: the share of the other seats that come after this one, or 0 if it has no place.
pub(crate) fn place_return(rules: &Rules, places: SeatList, seat: usize) -> f32 {
    let place = places.iter().position(|placed| placed == seat);
    place.map_or(0.0, |place| 1.0 - place as f32 / (rules.players - 1) as f32)
}

/// About how many cards a seat would have to shed for its chance to grow so.
pub(super) fn gain_in_cards(before: f32, after: f32) -> f32 {
    let odds = |chance: f32| (chance + 0.004) / (1.004 - chance);
    CARDS_PER_LOG_ODDS * libm::logf(odds(after) / odds(before))
}

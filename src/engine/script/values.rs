//! Works out seats, cards, amounts and tests. It changes nothing.

use crate::cards::{Face, Faces, Hand, SEAT_SLOTS, Scope, SeatList};
use crate::engine::scripting::Wanted;
use crate::engine::{Public, State};
use crate::rules::script::Role;
use crate::rules::script::syntax::*;
use crate::rules::{AttackKind, Hop, Rules};

#[derive(Clone, Copy)]
pub(super) struct Values<'a> {
    rules: &'a Rules,
    state: &'a State,
    you: usize,
    it: Face,
    moved: u8,
}

/// The answers so far to the selectors of one phrase that choose or go by chance.
///
/// Nothing changes between them, so the phrase is simply worked out again after each.
pub(super) struct Picks<'a> {
    pub made: &'a [u8],
    /// Hears of each list that a selector picks from, once all earlier picks are used up.
    pub tell: &'a mut dyn FnMut(At, SeatList),
}

impl State {
    /// Within the script under way.
    #[inline(always)]
    pub(super) fn values<'a>(&'a self, rules: &'a Rules) -> Values<'a> {
        let run = &self.scripting.run;
        Values { rules, state: self, you: run.you.into(), it: run.it, moved: run.moved }
    }

    /// For the test of a card that `you` might answer with.
    #[inline(always)]
    pub(super) fn values_for_answer<'a>(&'a self, rules: &'a Rules, you: usize, it: Face) -> Values<'a> {
        Values { rules, state: self, you, it, moved: 0 }
    }
}

impl Public {
    /// The present seats in the order of play, from this one on.
    #[inline(always)]
    pub(super) fn everyone_from(&self, anchor: usize) -> SeatList {
        let first = if self.ring.has(anchor) { anchor } else { self.next(anchor) };
        std::iter::once(first).chain(self.others_in_order(first)).collect()
    }
}

impl Values<'_> {
    /// For a phrase that has no pick. `subject` is `self`.
    #[inline(always)]
    pub fn seats(&self, who: &Who, subject: usize) -> SeatList {
        self.plain_seats(who, subject).unwrap_or_else(|| {
            self.picked_seats(who, subject, &mut Picks { made: &[], tell: &mut |_, _| {} })
                .unwrap_or_default()
        })
    }

    /// `None` unless the phrase is one word.
    #[inline(always)]
    pub fn plain_seats(&self, who: &Who, subject: usize) -> Option<SeatList> {
        let (scripting, table) = (&self.state.scripting, &self.state.public);
        let of_loop = |role: Role| {
            let loops = &scripting.run.loops[..scripting.run.depth.into()];
            loops.iter().rfind(|it| it.role == role).map(|it| it.seat.into())
        };
        let seat = match who {
            Who::You => Some(self.you),
            Who::Subject(_) => Some(subject),
            Who::Them(_) => of_loop(Role::Them),
            Who::Chooser(_) => of_loop(Role::Chooser),
            Who::Attacker if scripting.play.turn == table.turns => {
                scripting.play.earlier_seat.map(usize::from)
            }
            Who::Attacker => scripting.play.seat.map(usize::from),
            Who::Relative(relative, None) => return Some(self.relative(*relative, subject)),
            _ => return None,
        };
        Some(SeatList::of_those(seat.map(|seat| (seat, table.ring.has(seat)))))
    }

    pub fn picked_seats(&self, who: &Who, subject: usize, picks: &mut Picks) -> Result<SeatList, Wanted> {
        Ok(match who {
            Who::Relative(relative, Some(anchor)) => self
                .picked_seats(anchor, subject, picks)?
                .first()
                .map_or(SeatList::EMPTY, |seat| self.relative(*relative, seat)),
            Who::Narrowed(who, narrow) => self.narrowed(self.picked_seats(who, subject, picks)?, narrow),
            Who::Selected(at, selector, among) => self.selected(*at, selector, among, subject, picks)?,
            _ => self.plain_seats(who, subject).unwrap_or_default(),
        })
    }

    #[inline(always)]
    fn relative(&self, relative: Relative, anchor: usize) -> SeatList {
        let table = &self.state.public;
        let others = || {
            let mut everyone = table.everyone_from(anchor);
            everyone.pop_if(table.ring.has(anchor));
            everyone
        };
        SeatList::of(match relative {
            Relative::Next => table.next(anchor),
            Relative::Previous => table.hop(anchor, Hop::Previous),
            Relative::Left => table.ring.present.above(anchor),
            Relative::Right => table.ring.present.below(anchor),
            Relative::Opposite => {
                (0..table.ring.present.count() / 2).fold(anchor, |seat, _| table.next(seat))
            }
            Relative::Everyone => return table.everyone_from(anchor),
            Relative::Others => return others(),
            Relative::Partners | Relative::Opponents => {
                return others().keeping(|seat| {
                    self.rules.team_seats(anchor).has(seat) == (relative == Relative::Partners)
                });
            }
        })
    }

    fn narrowed(&self, seats: SeatList, narrow: &Narrow) -> SeatList {
        match narrow {
            Narrow::Holding { cards, is_held, .. } => {
                let faces = self.cards(cards);
                seats.keeping(|seat| self.holds(seat, faces) == *is_held)
            }
            Narrow::Where(test) => seats.keeping(|seat| self.test(test, seat)),
        }
    }

    fn selected(
        &self,
        at: At,
        selector: &Selector,
        among: &Who,
        subject: usize,
        picks: &mut Picks,
    ) -> Result<SeatList, Wanted> {
        let chooser = match selector {
            Selector::Chosen(by) => {
                self.picked_seats(by.as_ref().unwrap_or(&Who::Subject(at)), subject, picks)?.first()
            }
            _ => None,
        };
        let among = self.picked_seats(among, subject, picks)?;
        if picks.made.is_empty() {
            (picks.tell)(at, among);
        }
        Ok(match selector {
            Selector::First => among.first().into_iter().collect(),
            Selector::Extreme { is_highest, amount } => {
                let mut by_seat = [0; SEAT_SLOTS];
                for seat in among.iter() {
                    by_seat[seat] = amount
                        .as_ref()
                        .map_or(self.state.public.size(seat), |amount| self.amount(amount, seat).into());
                }
                let values = among.iter().map(|seat| by_seat[seat]);
                let extreme = if *is_highest { values.max() } else { values.min() };
                among.keeping(|seat| Some(by_seat[seat]) == extreme)
            }
            _ => {
                let can_pick = chooser.is_some() || *selector == Selector::Random;
                let wanted =
                    Wanted { chooser: chooser.map(|seat| seat as u8), among: among.keeping(|_| can_pick) };
                let seat = usize::from(*picks.made.split_off_first().ok_or(wanted)?);
                SeatList::of_those([(seat, self.state.public.ring.has(seat))])
            }
        })
    }

    #[inline(always)]
    fn holds(&self, seat: usize, faces: Faces) -> bool {
        self.state.hand(seat).faces(Scope::Full).overlaps(faces)
    }

    #[inline(always)]
    pub fn cards(&self, cards: &Cards) -> Faces {
        match cards.only() {
            Some(&Term { is_negated, item: Kind::Fixed(faces), .. }) if !is_negated => faces,
            _ => self.joined_kinds(cards),
        }
    }

    #[inline(never)]
    fn joined_kinds(&self, cards: &Cards) -> Faces {
        let deck = self.rules.ranks.faces();
        let (mut any, mut all) = (Faces::NONE, deck);
        for Term { is_negated, goes_on, item } in &cards.0 {
            let faces = match item {
                Kind::Fixed(faces) => *faces,
                Kind::Changing(kind) => self.changing(*kind),
                Kind::Word(..) | Kind::Range(..) => unreachable!("the checks have looked it up"),
            };
            all = all & if *is_negated { !faces } else { faces };
            if !goes_on {
                (any, all) = (any | all, deck);
            }
        }
        any
    }

    /// Every card, if none are named.
    #[inline(always)]
    pub fn cards_or_all(&self, cards: &Option<Cards>) -> Faces {
        cards.as_ref().map_or(Faces::ANY, |cards| self.cards(cards))
    }

    fn changing(&self, kind: Changing) -> Faces {
        let (rules, table) = (self.rules, &self.state.public);
        let of_color = |color: Option<_>| color.map_or(Faces::NONE, |color| rules.ranks.of_color(color));
        match kind {
            Changing::Color => table.color_faces(rules),
            Changing::Picked => of_color(self.state.scripting.picked),
            Changing::Symbol => rules.with_symbol.get(table.top.rank().index()),
            Changing::Matching => table.matching(rules),
            Changing::SameColor => of_color(rules.ranks.color(self.it)),
            Changing::SameRank => rules.ranks.faces().of_rank(self.it.rank()),
        }
    }

    #[inline(always)]
    pub fn test(&self, test: &Test, subject: usize) -> bool {
        match test.only() {
            Some(term) => self.fact(&term.item, subject) != term.is_negated,
            None => self.joined_facts(test, subject),
        }
    }

    #[inline(never)]
    fn joined_facts(&self, test: &Test, subject: usize) -> bool {
        let mut holds = true;
        for Term { is_negated, goes_on, item } in &test.0 {
            holds = holds && self.fact(item, subject) != *is_negated;
            if !goes_on && std::mem::replace(&mut holds, true) {
                return true;
            }
        }
        false
    }

    /// In a loop, the compiler would prepare every kind of fact before the first.
    #[inline(never)]
    fn fact(&self, fact: &Fact, subject: usize) -> bool {
        let table = &self.state.public;
        match fact {
            Fact::TopIs(cards) => self.cards(cards).has(table.top),
            Fact::ItIs(cards) => self.cards(cards).has(self.it),
            Fact::Has(_, who, cards) => self.any_holds(who, cards, subject),
            Fact::ColorIs(color) => table
                .color(self.rules)
                .is_some_and(|current| color.or(self.state.scripting.picked) == Some(current)),
            Fact::Facing(kind) => kind.map_or(table.attack != AttackKind::None, |kind| table.attack == kind),
            Fact::Compare(left, comparison, right) => {
                let order = self.amount(left, subject).cmp(&self.amount(right, subject));
                match comparison {
                    Comparison::Equal => order.is_eq(),
                    Comparison::Unequal => order.is_ne(),
                    Comparison::Below => order.is_lt(),
                    Comparison::AtMost => order.is_le(),
                    Comparison::Above => order.is_gt(),
                    Comparison::AtLeast => order.is_ge(),
                }
            }
        }
    }

    #[inline(never)]
    fn any_holds(&self, who: &Who, cards: &Cards, subject: usize) -> bool {
        let faces = self.cards(cards);
        self.seats(who, subject).iter().any(|seat| self.holds(seat, faces))
    }

    /// The commonest amounts need no call.
    #[inline(always)]
    pub fn amount(&self, amount: &Amount, subject: usize) -> u8 {
        match amount {
            Amount::Number(number) => *number,
            Amount::Hand(_) => cut(self.state.public.size(subject).into()),
            Amount::Counter(counter, None) if self.state.public.ring.has(subject) => {
                self.counter(counter, subject)
            }
            _ => cut(self.uncut(amount, subject)),
        }
    }

    #[inline(always)]
    fn counter(&self, counter: &Counter, seat: usize) -> u8 {
        self.state.scripting.counters[usize::from(counter.index)][seat % SEAT_SLOTS]
    }

    #[inline(never)]
    fn uncut(&self, amount: &Amount, subject: usize) -> u32 {
        let (state, table) = (self.state, &self.state.public);
        let sum =
            |who: &Who, of_seat: &dyn Fn(usize) -> u32| self.seats(who, subject).iter().map(of_seat).sum();
        let count = |who: &Who, cards: &Option<Cards>, heap: for<'s> fn(&'s State, usize) -> &'s Hand| {
            let faces = self.cards_or_all(cards);
            sum(who, &|seat| heap(state, seat).count_among(faces))
        };
        match amount {
            Amount::Number(_) | Amount::Hand(_) => self.amount(amount, subject).into(),
            Amount::Moved => self.moved.into(),
            Amount::Laid => {
                u32::from(state.scripting.play.cards) * u32::from(state.scripting.play.turn == table.turns)
            }
            Amount::Stack(_) => table.attack_size * u32::from(table.attack == AttackKind::Draw),
            Amount::NumberOnIt => self.rules.ranks.rank(self.it.rank()).number().map_or(0, u32::from),
            Amount::Counter(counter, who) => {
                sum(who.as_deref().unwrap_or(&Who::Subject(0)), &|seat| self.counter(counter, seat).into())
            }
            Amount::Count(who) => self.seats(who, subject).len() as u32,
            Amount::Held(_, who, None) => sum(who, &|seat| table.size(seat).into()),
            Amount::Held(_, who, cards) => count(who, cards, State::hand),
            Amount::Drawn(_, who, cards) => count(who, cards, |state, seat| &state.secrets[seat].drawn),
            Amount::Operation(left, operator, right) => {
                let [left, right] = [left, right].map(|it| u32::from(self.amount(it, subject)));
                match operator {
                    Operator::Plus => left + right,
                    Operator::Minus => left.saturating_sub(right),
                    Operator::Times => left * right,
                    Operator::DividedBy => left.checked_div(right).unwrap_or(0),
                    Operator::AtMost => left.min(right),
                }
            }
        }
    }
}

#[inline(always)]
pub(super) fn cut(value: u32) -> u8 {
    value.min(u8::MAX.into()) as u8
}

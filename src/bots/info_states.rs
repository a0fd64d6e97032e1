//! The information states of some seats at a table, for a host that keeps them itself.

use super::info_state::{InfoState, ONLOOKER};
use crate::cards::{Scope, Seats};
use crate::engine::{DrawReason, Event, State, View};
use crate::rules::{EffectKind, Rules};

#[derive(Default)]
pub(crate) struct InfoStates {
    /// The seats that hear of events. [`ONLOOKER`] stands in for those that have no information state of their own.
    kept: Seats,
    by_seat: Vec<InfoState>,
}

impl InfoStates {
    /// Whether a seat can learn more of another's hand than an onlooker does: from a hand that it has held,
    /// or at two seats from the cards that are left.
    pub(super) fn seats_can_know_more(rules: &Rules) -> bool {
        use EffectKind::{Rotate, ShuffleHands, Swap};
        let options = &rules.options;
        let can_become_a_duel =
            rules.players == 2 || options.has_knockouts() || !options.table_changes.is_empty();
        can_become_a_duel || !rules.with_effects(&[Rotate, ShuffleHands, Swap]).is_empty()
    }

    /// Where the rules allow it the seats share one information state, so that each event is heard once.
    pub fn start_game(&mut self, rules: &Rules, seats: Seats) {
        self.forget_all(rules);
        self.kept =
            if seats.is_empty() || Self::seats_can_know_more(rules) { seats } else { Seats::of(ONLOOKER) };
        self.kept.iter().for_each(|seat| self.by_seat[seat] = InfoState::new(rules));
    }

    #[inline(always)]
    pub fn forget_all(&mut self, rules: &Rules) {
        self.kept = Seats::NONE;
        if self.by_seat.first().is_none_or(|info| info.ranks() != rules.ranks) {
            self.make_room(rules);
        }
    }

    #[cold]
    fn make_room(&mut self, rules: &Rules) {
        self.by_seat = vec![InfoState::new(rules); ONLOOKER + 1];
    }

    /// From here on the seat remembers as well, starting with a copy of `info`.
    #[inline(always)]
    pub fn add(&mut self, seat: usize, info: &InfoState, rules: &Rules, scope: Scope) {
        self.kept = self.kept | Seats::of(seat);
        self.by_seat[seat].copy_from(info, rules.players, scope);
    }

    #[inline(always)]
    pub fn of(&self, seat: usize) -> &InfoState {
        &self.by_seat[seat]
    }

    /// Lends what a seat that was named in [`Self::start_game`] remembers.
    #[inline(always)]
    pub fn consult<T>(&mut self, seat: usize, read: impl FnOnce(&InfoState) -> T) -> T {
        self.by_seat[if self.kept.has(seat) { seat } else { ONLOOKER }].without_evidence_on(seat, read)
    }

    /// Where the engine tells of an event, its kind is a constant. So each common kind gets a function of its
    /// own, and no jump on the kind is mispredicted.
    #[inline(always)]
    pub fn observe(&mut self, rules: &Rules, state: &State, event: Event) {
        use Event::{Draws, Drew, Opened, Played, Turn};
        match event {
            // The opening card follows, and the whole deal is noted with it.
            Drew { reason: DrawReason::Deal, .. } => {}
            Opened { card } => self.each_hears(rules, state, move |info, view| info.observe_deal(view, card)),
            Turn { seat } => self.tell(rules, state, move || Turn { seat }),
            Played { seat, card } => self.tell(rules, state, move || Played { seat, card }),
            Draws { seat } => self.tell(rules, state, move || Draws { seat }),
            Drew { seat, card, reason: DrawReason::Turn } => {
                self.tell(rules, state, move || Drew { seat, card, reason: DrawReason::Turn })
            }
            Drew { seat, card, reason: DrawReason::Attack } => {
                self.tell(rules, state, move || Drew { seat, card, reason: DrawReason::Attack })
            }
            rare => self.each_hears(rules, state, move |info, view| {
                info.observe_in_any_scope(view, rare.seen_by(view.seat))
            }),
        }
    }

    #[inline(always)]
    fn tell(&mut self, rules: &Rules, state: &State, event: impl Fn() -> Event + Copy) {
        self.each_hears(
            rules,
            state,
            #[inline(always)]
            move |info, view| {
                view.rules.scope.specialized(
                    #[inline(always)]
                    |scope| info.observe(&view.within(scope), event().seen_by(view.seat)),
                )
            },
        );
    }

    #[inline(always)]
    fn each_hears(&mut self, rules: &Rules, state: &State, hear: impl Fn(&mut InfoState, &View) + Copy) {
        #[inline(never)]
        fn out_of_line(
            info: &mut InfoState,
            rules: &Rules,
            state: &State,
            seat: usize,
            hear: impl Fn(&mut InfoState, &View),
        ) {
            hear(info, &state.view(rules, seat));
        }
        for seat in self.kept.iter() {
            out_of_line(&mut self.by_seat[seat], rules, state, seat, hear);
        }
    }
}

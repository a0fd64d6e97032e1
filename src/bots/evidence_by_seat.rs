//! The evidence of the seats at a table that networks play.

use super::Evidence;
use crate::cards::{SEAT_SLOTS, Scope, Seats};
use crate::engine::{DrawReason, Event, ONLOOKER, State, View};
use crate::rules::{EffectKind, Rules};

#[derive(Default)]
pub(crate) struct EvidenceBySeat {
    /// The seats that hear of events. [`ONLOOKER`] stands in for those that have no evidence of their own.
    kept: Seats,
    /// By seat: the position in `all` of what it remembers.
    places: [u8; SEAT_SLOTS],
    /// Any beyond the kept ones are spare.
    all: Vec<Evidence>,
}

impl EvidenceBySeat {
    /// Whether a seat can learn more of another's hand than an onlooker does: from a hand that it has held,
    /// through a script, or at two seats from the cards that are left.
    pub(super) fn seats_can_know_more(rules: &Rules) -> bool {
        use EffectKind::{Rotate, ShuffleHands, Swap};
        rules.program.needs.secrets
            || rules.options.play_on
            || rules.players == 2
            || rules.options.has_hand_limit()
            || !rules.options.table_changes.is_empty()
            || !rules.with_effects(&[Rotate, ShuffleHands, Swap]).is_empty()
    }

    /// Where the rules allow it the seats share their evidence, so that each event is heard once.
    pub fn start_game(&mut self, rules: &Rules, seats: Seats) {
        self.kept =
            if seats.is_empty() || Self::seats_can_know_more(rules) { seats } else { Seats::of(ONLOOKER) };
        self.places = [0; _];
        self.kept.iter().zip(0..).for_each(|(seat, place)| self.places[seat] = place);
        self.all.clear();
        self.all.resize_with(self.kept.count() as usize, || Evidence::new(rules));
    }

    /// Goes on from copies of a seat's evidence and, if it is given, the onlooker's.
    #[inline(always)]
    pub fn go_on_from(
        &mut self,
        seat: usize,
        own: &Evidence,
        public: Option<&Evidence>,
        rules: &Rules,
        scope: Scope,
    ) {
        if self.all.is_empty() {
            self.all = vec![*own; 2];
        }
        self.kept = Seats::of(seat) | Seats::of(public.map_or(seat, |_| ONLOOKER));
        (self.places[seat], self.places[ONLOOKER]) = (0, 1);
        self.all[0].copy_from(own, rules, scope);
        if let Some(public) = public {
            self.all[1].copy_from(public, rules, scope);
        }
    }

    #[inline(always)]
    pub fn of(&self, seat: usize) -> &Evidence {
        &self.all[usize::from(self.places[seat % SEAT_SLOTS])]
    }

    /// Lends what a seat that was named in [`Self::start_game`] remembers.
    #[inline(always)]
    pub fn consult<T>(&mut self, seat: usize, read: impl FnOnce(&Evidence) -> T) -> T {
        self.all[usize::from(self.places[seat % SEAT_SLOTS])].without_room_of(seat, read)
    }

    /// Where the engine tells of an event, its kind is a constant. So each common kind gets a function of its
    /// own, and no jump on the kind is mispredicted.
    #[inline(always)]
    pub fn observe(&mut self, rules: &Rules, state: &State, event: Event) {
        use DrawReason::{Attack, Deal, Roulette};
        use Event::{Accepted, Draws, Drew, LaidUnder, Named, Opened, Played, Turn};
        match event {
            // The opening card follows, and the whole deal is noted with it.
            Drew { reason: Deal, .. } => {}
            Opened { card } => {
                self.each_hears(rules, state, 0, move |evidence, view| evidence.observe_deal(view, card))
            }
            Turn { seat } => self.tell(rules, state, seat, move || Turn { seat }),
            Played { seat, card } => self.tell(rules, state, seat, move || Played { seat, card }),
            LaidUnder { seat, card } => self.tell(rules, state, seat, move || LaidUnder { seat, card }),
            Named { seat, color } => self.tell(rules, state, seat, move || Named { seat, color }),
            Accepted { seat, attack } => self.tell(rules, state, seat, move || Accepted { seat, attack }),
            Draws { seat } => self.tell(rules, state, seat, move || Draws { seat }),
            Drew { seat, card, reason: DrawReason::Turn } => {
                self.tell(rules, state, seat, move || Drew { seat, card, reason: DrawReason::Turn })
            }
            Drew { seat, card, reason: Attack } => {
                self.tell(rules, state, seat, move || Drew { seat, card, reason: Attack })
            }
            Drew { seat, card, reason: Roulette } => {
                self.tell(rules, state, seat, move || Drew { seat, card, reason: Roulette })
            }
            _ if event.is_aside() => {}
            rare => self.each_hears(rules, state, 0, move |evidence, view| {
                rare.seen_by(view.seat)
                    .into_iter()
                    .for_each(|event| evidence.observe_in_any_scope(view, event))
            }),
        }
    }

    #[inline(always)]
    fn tell(&mut self, rules: &Rules, state: &State, actor: usize, event: impl Fn() -> Event + Copy) {
        self.each_hears(
            rules,
            state,
            actor,
            #[inline(always)]
            move |evidence, view| {
                if let Some(event) = event().seen_by(view.seat) {
                    evidence.observe(view, event)
                }
            },
        );
    }

    #[inline(always)]
    fn each_hears(
        &mut self,
        rules: &Rules,
        state: &State,
        actor: usize,
        hear: impl Fn(&mut Evidence, &View),
    ) {
        #[inline(never)]
        fn out_of_line(
            (kept, places): (Seats, &[u8; SEAT_SLOTS]),
            all: &mut [Evidence],
            rules: &Rules,
            state: &State,
            actor: usize,
            hear: impl Fn(&mut Evidence, &View),
        ) {
            if kept == Seats::of(ONLOOKER) {
                return hear(&mut all[0], &state.view(rules, ONLOOKER));
            }
            // The seat that acts hears first, so that the branches on whose event it is can be predicted.
            for seat in kept.iter_from(actor) {
                hear(&mut all[usize::from(places[seat])], &state.view(rules, seat));
            }
        }
        if !self.kept.is_empty() {
            out_of_line((self.kept, &self.places), &mut self.all, rules, state, actor, hear);
        }
    }
}

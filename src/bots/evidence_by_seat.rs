//! The evidence of the seats at a table that networks play.

use super::Evidence;
use crate::cards::{Scope, Seats};
use crate::engine::{DrawReason, Event, ONLOOKER, State, View};
use crate::rules::{EffectKind, Rules};

#[derive(Default)]
pub(crate) struct EvidenceBySeat {
    /// The seats that hear of events. [`ONLOOKER`] stands in for those that have no evidence of their own.
    kept: Seats,
    /// In the order of those seats. Any further ones are spare.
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
        self.all[0].copy_from(own, rules, scope);
        if let Some(public) = public {
            self.all[1].copy_from(public, rules, scope);
        }
    }

    #[inline(always)]
    pub fn of(&self, seat: usize) -> &Evidence {
        &self.all[self.kept.position(seat)]
    }

    /// Lends what a seat that was named in [`Self::start_game`] remembers.
    #[inline(always)]
    pub fn consult<T>(&mut self, seat: usize, read: impl FnOnce(&Evidence) -> T) -> T {
        // No seat lies above the onlooker, so its evidence is found for any seat.
        self.all[self.kept.position(seat)].without_room_of(seat, read)
    }

    /// Where the engine tells of an event, its kind is a constant. So each common kind gets a function of its
    /// own, and no jump on the kind is mispredicted.
    #[inline(always)]
    pub fn observe(&mut self, rules: &Rules, state: &State, event: Event) {
        use Event::{Draws, Drew, Opened, Played, Turn};
        match event {
            // The opening card follows, and the whole deal is noted with it.
            Drew { reason: DrawReason::Deal, .. } => {}
            Opened { card } => {
                self.each_hears(rules, state, move |evidence, view| evidence.observe_deal(view, card))
            }
            Turn { seat } => self.tell(rules, state, move || Turn { seat }),
            Played { seat, card } => self.tell(rules, state, move || Played { seat, card }),
            Draws { seat } => self.tell(rules, state, move || Draws { seat }),
            Drew { seat, card, reason: DrawReason::Turn } => {
                self.tell(rules, state, move || Drew { seat, card, reason: DrawReason::Turn })
            }
            Drew { seat, card, reason: DrawReason::Attack } => {
                self.tell(rules, state, move || Drew { seat, card, reason: DrawReason::Attack })
            }
            _ if event.is_aside() => {}
            rare => self.each_hears(rules, state, move |evidence, view| {
                rare.seen_by(view.seat)
                    .into_iter()
                    .for_each(|event| evidence.observe_in_any_scope(view, event))
            }),
        }
    }

    #[inline(always)]
    fn tell(&mut self, rules: &Rules, state: &State, event: impl Fn() -> Event + Copy) {
        self.each_hears(
            rules,
            state,
            #[inline(always)]
            move |evidence, view| {
                view.rules.scope.specialized(
                    #[inline(always)]
                    |scope| {
                        if let Some(event) = event().seen_by(view.seat) {
                            evidence.observe(&view.within(scope), event)
                        }
                    },
                )
            },
        );
    }

    #[inline(always)]
    fn each_hears(&mut self, rules: &Rules, state: &State, hear: impl Fn(&mut Evidence, &View) + Copy) {
        #[inline(never)]
        fn out_of_line(
            evidence: &mut Evidence,
            rules: &Rules,
            state: &State,
            seat: usize,
            hear: impl Fn(&mut Evidence, &View),
        ) {
            hear(evidence, &state.view(rules, seat));
        }
        for (seat, evidence) in self.kept.iter().zip(&mut self.all) {
            out_of_line(evidence, rules, state, seat, hear);
        }
    }
}

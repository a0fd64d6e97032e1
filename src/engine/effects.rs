//! The named effects that move cards at once, instead of making an attack: as a card's effect, and as steps of a script.

use super::{Chance, DrawReason, Event, Host, Phase, Pick, State};
use crate::cards::{Choice, Choices, Colors, Face, Faces, Pile, SEAT_SLOTS, Scope, SeatList, Seats};
use crate::rules::{Effect, EffectKind, Rules};

impl State {
    #[inline(always)]
    pub(super) fn discard(&mut self, rules: &Rules, host: &mut impl Host, seat: usize, face: Face) {
        self.remove(seat, face);
        self.discards.add(face);
        self.public.discards_size += 1;
        host.event(self, Event::Discarded { seat, card: rules.ranks.card(face) });
    }

    /// Returns the stage that asks for what the effect needs, if it needs anything.
    #[inline(always)]
    pub(super) fn begin_moving_cards<H: Host>(
        &mut self,
        rules: &Rules,
        host: &mut H,
        effect: Effect,
    ) -> Phase {
        let player = self.public.seat();
        self.pending.seat = player as u8;
        match effect.kind() {
            EffectKind::Swap => return Phase::Swap,
            EffectKind::Discard => return Phase::Discard,
            EffectKind::Shed => return Phase::Shed,
            EffectKind::AimDraw if H::IS_FULL => return Phase::Aim,
            EffectKind::AllDraw if H::IS_FULL => self.make_all_draw(rules, &mut *host.lend(), player, effect),
            EffectKind::DiscardColor if H::IS_FULL => self.discard_color(rules, host, player),
            EffectKind::ShuffleHands if H::IS_FULL => {
                host.event(self, Event::Pooled);
                self.deal_out_hands(rules, &mut *host.lend(), self.public.ring.present, player);
            }
            _ => self.rotate(host, player),
        }
        Phase::Done
    }

    #[inline(always)]
    pub(super) fn move_cards<H: Host>(
        &mut self,
        rules: &Rules,
        host: &mut H,
        phase: Phase,
        effect: Effect,
    ) -> Option<()> {
        let player = self.public.seat();
        let others = Choices::of_seats(self.public.ring.present.without(player));
        if phase == Phase::Swap {
            let other = self.ask(host, Phase::Swap, player, others)?.seat();
            self.swap_hands(host, player, other, H::SCOPE);
        } else if phase == Phase::Shed {
            self.shed(rules, host)?;
        } else if H::IS_FULL && phase == Phase::Aim {
            let target = self.ask(host, Phase::Aim, player, others)?.seat();
            host.event(self, Event::Aimed { seat: player, target });
            self.make_draw(rules, &mut *host.lend(), target, effect);
        } else {
            let mut queue = self.queue::<H>(Faces::ANY);
            while let Some(seat) = queue.first() {
                let choice = self.ask(host, Phase::Discard, seat, Choices::of_faces(self.held::<H>(seat)))?;
                self.discard(rules, host, seat, choice.face(H::SCOPE));
                queue.pop_if(true);
            }
        }
        Some(())
    }

    #[inline(always)]
    fn shed<H: Host>(&mut self, rules: &Rules, host: &mut H) -> Option<()> {
        let sheddable = rules.with_effect(EffectKind::Shed);
        let mut queue = self.queue::<H>(sheddable);
        while let Some(seat) = queue.first() {
            let choices = Choices::of_faces(self.held::<H>(seat) & sheddable) | Choices::of(Choice::PASS);
            let choice = self.ask(host, Phase::Shed, seat, choices)?;
            if choice != Choice::PASS {
                self.discard(rules, host, seat, choice.face(H::SCOPE));
            }
            queue.pop_if((choice == Choice::PASS) | !self.can_part_with::<H>(seat, sheddable));
        }
        Some(())
    }

    #[inline(always)]
    fn can_part_with<H: Host>(&self, seat: usize, faces: Faces) -> bool {
        self.held::<H>(seat).overlaps(faces) & (self.public.size(seat) > 1)
    }

    /// The seats still to be asked that can part with one of `faces`.
    /// A loop over these mispredicts once, where a test for each seat would do so often.
    #[inline(always)]
    fn queue<H: Host>(&self, faces: Faces) -> SeatList {
        let next = |&seat: &usize| Some(self.public.next(seat)).filter(|&next| next != self.public.seat());
        let seats = std::iter::successors(Some(usize::from(self.pending.seat)), next);
        SeatList::of_those(seats.map(
            #[inline(always)]
            |seat| (seat, self.can_part_with::<H>(seat, faces)),
        ))
    }

    #[inline(always)]
    pub(super) fn swap_hands(&mut self, host: &mut impl Host, seat: usize, other: usize, scope: Scope) {
        host.event(self, Event::Swapped { seat, other });
        self.exchange(seat, other, scope);
    }

    #[inline(always)]
    fn rotate<H: Host>(&mut self, host: &mut H, player: usize) {
        host.event(self, Event::Rotated);
        // The player's place holds each hand on its way to the next seat.
        let mut seat = self.public.next(player);
        while seat != player {
            self.exchange(player, seat, H::SCOPE);
            seat = self.public.next(seat);
        }
    }

    #[inline(always)]
    fn exchange(&mut self, seat: usize, other: usize, scope: Scope) {
        let (seat, other) = (seat % SEAT_SLOTS, other % SEAT_SLOTS);
        if let Ok([own, theirs]) = self.hands.get_disjoint_mut([seat, other]) {
            own.exchange(theirs, scope);
        }
        self.public.sizes.swap(seat, other);
        self.public.drew_on.swap(seat, other);
    }

    #[inline(never)]
    fn make_draw(&mut self, rules: &Rules, host: &mut impl Host, seat: usize, effect: Effect) {
        self.draw_many(
            rules,
            host,
            seat,
            u32::from(effect.strength()) * self.public.set_size,
            DrawReason::Effect,
        );
    }

    #[inline(never)]
    fn make_all_draw(&mut self, rules: &Rules, host: &mut impl Host, player: usize, effect: Effect) {
        let mut seat = self.public.next(player);
        while seat != player && self.public.end.is_none() {
            self.make_draw(rules, host, seat, effect);
            seat = self.public.next(seat);
        }
    }

    #[inline(always)]
    fn discard_color<H: Host>(&mut self, rules: &Rules, host: &mut H, seat: usize) {
        let Some(color) = self.public.color(rules) else { return };
        host.event(self, Event::DiscardsColor { seat, color });
        let of_color = self.public.color_faces(rules);
        while self.held::<H>(seat).overlaps(of_color) {
            self.lay_under(rules, host, seat, (self.held::<H>(seat) & of_color).first());
        }
    }

    #[inline(always)]
    pub(super) fn lay_under(&mut self, rules: &Rules, host: &mut impl Host, seat: usize, face: Face) {
        let card = rules.ranks.card(face);
        self.remove(seat, face);
        self.played.push_under_top(card);
        host.event(self, Event::LaidUnder { seat, card });
    }

    /// Pools the hands of `seats`, and deals them out among those, from the first after `seat`.
    #[inline(never)]
    pub(super) fn deal_out_hands(
        &mut self,
        rules: &Rules,
        host: &mut impl Host,
        seats: Seats,
        mut seat: usize,
    ) {
        let mut pool = Pile::empty(Face::BLANK);
        for seat in seats.iter() {
            pool.extend(self.hands[seat].each_copy());
            self.hands[seat].clear(Scope::Full);
            (self.public.sizes[seat], self.public.drew_on[seat]) = (0, Colors::NONE);
        }
        while pool.len() > 0 {
            seat = self.public.next(seat);
            if seats.has(seat) {
                let face = pool.take(host.chance().pick(Pick::Pooled(seat), pool.as_slice()));
                self.give(seat, face);
                host.event(
                    self,
                    Event::Drew { seat, card: Some(rules.ranks.card(face)), reason: DrawReason::Shuffle },
                );
            }
        }
    }
}

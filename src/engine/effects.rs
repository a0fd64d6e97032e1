//! The effects that move cards at once, instead of making an attack.

use super::{Chance, DrawReason, Event, Host, Phase, Pick, State};
use crate::cards::{Choice, Choices, Colors, Face, Faces, Pile, SEAT_SLOTS, Scope, Seats};
use crate::rules::{EffectKind, Rules};

/// Seats in the order in which they are asked, as seat + 1 in four bits each.
/// A loop over these mispredicts once, where a test for each seat would do so often.
struct Queue(u64);

impl Queue {
    #[inline(always)]
    fn front(&self) -> Option<usize> {
        (self.0 != 0).then(|| (self.0 as usize).wrapping_sub(1) % SEAT_SLOTS)
    }

    #[inline(always)]
    fn pop_if(&mut self, condition: bool) {
        self.0 >>= 4 * u32::from(condition);
    }
}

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
    pub(super) fn begin_moving_cards<H: Host>(&mut self, rules: &Rules, host: &mut H) -> Phase {
        let table = &mut self.public;
        let player = table.seat();
        if host.calls_can_be_missed() {
            // The player held more before its play, whatever it holds now.
            table.had_one =
                table.ring.seats().filter(|&seat| table.size(seat) == 1).collect::<Seats>().without(player);
        }
        self.pending.seat = player as u8;
        match rules.effect_of(table.top.rank()).kind() {
            EffectKind::Swap => return Phase::Swap,
            EffectKind::Discard => return Phase::Discard,
            EffectKind::Shed => return Phase::Shed,
            EffectKind::AimDraw if H::IS_FULL => return Phase::Aim,
            EffectKind::AllDraw if H::IS_FULL => self.make_all_draw(rules, &mut *host.lend(), player),
            EffectKind::DiscardColor if H::IS_FULL => self.discard_color(rules, host, player),
            EffectKind::ShuffleHands if H::IS_FULL => self.shuffle_hands(rules, &mut *host.lend(), player),
            _ => self.rotate(host, player),
        }
        self.end_moving_cards(rules, host);
        Phase::Done
    }

    #[inline(always)]
    pub(super) fn move_cards<H: Host>(&mut self, rules: &Rules, host: &mut H, phase: Phase) -> Option<()> {
        let player = self.public.seat();
        let others = Choices::of_seats(self.public.ring.present.without(player));
        if phase == Phase::Swap {
            let other = self.ask(host, Phase::Swap, player, others)?.seat();
            host.event(self, Event::Swapped { seat: player, other });
            self.exchange(player, other, H::SCOPE);
        } else if phase == Phase::Shed {
            self.shed(rules, host)?;
        } else if H::IS_FULL && phase == Phase::Aim {
            let target = self.ask(host, Phase::Aim, player, others)?.seat();
            host.event(self, Event::Aimed { seat: player, target });
            self.make_draw(rules, &mut *host.lend(), target);
        } else {
            let mut queue = self.queue::<H>(Faces::ANY);
            while let Some(seat) = queue.front() {
                let choice = self.ask(host, Phase::Discard, seat, Choices::of_faces(self.held::<H>(seat)))?;
                self.discard(rules, host, seat, choice.face(H::SCOPE));
                queue.pop_if(true);
            }
        }
        self.end_moving_cards(rules, host);
        Some(())
    }

    #[inline(always)]
    fn shed<H: Host>(&mut self, rules: &Rules, host: &mut H) -> Option<()> {
        let sheddable = rules.with_effect(EffectKind::Shed);
        let mut queue = self.queue::<H>(sheddable);
        while let Some(seat) = queue.front() {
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
    #[inline(always)]
    fn queue<H: Host>(&self, faces: Faces) -> Queue {
        let (mut seat, mut queue, mut length) = (usize::from(self.pending.seat), 0, 0);
        loop {
            let is_asked = u64::from(self.can_part_with::<H>(seat, faces));
            queue |= (is_asked * (seat as u64 + 1)) << length;
            length += 4 * is_asked;
            seat = self.public.next(seat);
            if seat == self.public.seat() {
                return Queue(queue);
            }
        }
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
    fn make_draw(&mut self, rules: &Rules, host: &mut impl Host, seat: usize) {
        let due = u32::from(rules.effect_of(self.public.top.rank()).strength()) * self.public.set_size;
        self.draw_many(rules, host, seat, due, DrawReason::Effect);
    }

    #[inline(never)]
    fn make_all_draw(&mut self, rules: &Rules, host: &mut impl Host, player: usize) {
        let mut seat = self.public.next(player);
        while seat != player && self.public.end.is_none() {
            self.make_draw(rules, host, seat);
            seat = self.public.next(seat);
        }
    }

    #[inline(always)]
    fn discard_color<H: Host>(&mut self, rules: &Rules, host: &mut H, seat: usize) {
        let Some(color) = self.public.color(rules) else { return };
        host.event(self, Event::DiscardsColor { seat, color });
        let of_color = self.public.color_faces(rules);
        while self.held::<H>(seat).overlaps(of_color) {
            let face = (self.held::<H>(seat) & of_color).first();
            let card = rules.ranks.card(face);
            self.remove(seat, face);
            self.played.push_under_top(card);
            host.event(self, Event::LaidUnder { seat, card });
        }
        if self.public.size(seat) == 0 {
            self.public.declare_winner(seat);
        }
    }

    #[inline(never)]
    fn shuffle_hands(&mut self, rules: &Rules, host: &mut impl Host, mut seat: usize) {
        host.event(self, Event::Pooled);
        let mut pool = Pile::empty(Face::BLANK);
        for seat in self.public.ring.seats() {
            pool.extend(self.hands[seat].each_copy());
            self.hands[seat].clear(Scope::Full);
        }
        (self.public.sizes, self.public.drew_on) = ([0; SEAT_SLOTS], [Colors::NONE; SEAT_SLOTS]);
        while pool.len() > 0 {
            seat = self.public.next(seat);
            let face = pool.take(host.chance().pick(Pick::Pooled(seat), pool.as_slice()));
            self.give(seat, face);
            host.event(
                self,
                Event::Drew { seat, card: Some(rules.ranks.card(face)), reason: DrawReason::Shuffle },
            );
        }
    }

    #[inline(always)]
    fn end_moving_cards(&mut self, rules: &Rules, host: &mut impl Host) {
        self.close_play();
        if host.calls_can_be_missed() {
            self.check_calls(rules, &mut *host.lend(), !self.public.had_one);
        }
        self.public.pass_turn();
    }
}

//! Playing out of turn. Who was asked, and passed, leaves no trace in the public state.

use super::{Event, Host, Phase, State};
use crate::cards::{Choice, Choices, Face, Faces, Scope};
use crate::rules::{AttackKind, EffectKind, JumpIn, Rules};

impl State {
    #[inline(always)]
    pub(super) fn is_held_by_anyone(&self, rules: &Rules, face: Face) -> bool {
        self.hands[..rules.players].iter().map(|hand| hand.copies(face)).sum::<u32>() > 0
    }

    /// The seat that laid the top card in the turn just past, if seats may jump in on it.
    #[inline(always)]
    pub(super) fn jumpable_layer(&self, rules: &Rules) -> Option<usize> {
        let table = &self.public;
        let may_jump = rules.jumpable.has(table.top)
            && (rules.options.jump_in != JumpIn::Numbers || table.attack == AttackKind::None)
            && table.turns < rules.options.max_turns.0;
        table.layer.filter(|_| may_jump).map(usize::from)
    }

    /// Asks round the table, going on from a seat at which the game was suspended. Returns whether one jumped in;
    /// its turn has then begun, with the card laid.
    #[inline(always)]
    pub(super) fn offer_jump_in(
        &mut self,
        rules: &Rules,
        host: &mut impl Host,
        layer: usize,
    ) -> Option<bool> {
        let (top, first) = (self.public.top(Scope::Full), self.public.next(layer));
        let was_suspended = std::mem::replace(&mut self.pending.legal.phase, Phase::Done) == Phase::JumpIn;
        let mut seat = if was_suspended { self.pending.seat.into() } else { first };
        let choices = Choices::of_faces(Faces::of(top)) | Choices::of(Choice::PASS);
        loop {
            if self.may_jump_in(rules, seat) && self.ask(host, Phase::JumpIn, seat, choices)? != Choice::PASS
            {
                self.jump_in(rules, host, seat, top);
                return Some(true);
            }
            seat = self.public.next(seat);
            if seat == first {
                return Some(false);
            }
        }
    }

    #[inline(always)]
    fn may_jump_in(&self, rules: &Rules, seat: usize) -> bool {
        let table = &self.public;
        self.hand(seat).copies(table.top) > 0
            && (seat != table.seat() || table.attack != AttackKind::None)
            && !(table.size(seat) == 1 && rules.never_last.has(table.top))
    }

    #[inline(always)]
    fn jump_in(&mut self, rules: &Rules, host: &mut impl Host, seat: usize, face: Face) {
        host.event(self, Event::JumpedIn { seat });
        let draws = matches!(rules.effect_of(face.rank()).kind(), EffectKind::Draw | EffectKind::ReverseDraw);
        if !(rules.options.jump_in == JumpIn::Adds && self.public.attack == AttackKind::Draw && draws) {
            self.public.attack = AttackKind::None;
        }
        self.public.seat = seat;
        self.begin_turn(host, seat);
        self.lay(rules, host, seat, face);
    }
}

//! Playing out of turn. Who was asked, and passed, leaves no trace in the public state.

use super::{Event, Host, Phase, State, Terms};
use crate::cards::{Choice, Choices, Face, Faces};
use crate::rules::{AttackKind, EffectKind, JumpIn, Rules};

impl State {
    /// Whether any seat holds this face, leaving out `ignored`.
    #[inline(always)]
    pub(super) fn is_held(&self, rules: &Rules, face: Face, ignored: Option<usize>) -> bool {
        let copies: u32 = self.hands[..rules.players].iter().map(|hand| hand.copies(face)).sum();
        copies > ignored.map_or(0, |seat| self.hand(seat).copies(face))
    }

    /// The seat that laid the top card in the turn just past, if another may be able to jump in on it.
    #[inline(always)]
    fn jumpable_layer(&self, rules: &Rules, top: Face) -> Option<usize> {
        let (table, layer) = (&self.public, self.public.layer?);
        let is_free = table.attack == AttackKind::None;
        let may_jump = rules.jumpable.has(top)
            & (is_free | (rules.options.jump_in != JumpIn::Numbers))
            & (table.turns < self.standing.turn_limit(rules))
            & self.is_held(rules, top, is_free.then_some(table.seat()));
        may_jump.then_some(layer.into())
    }

    /// Asks round the table, going on from a seat at which the game was suspended. Returns whether one jumped in;
    /// its turn has then begun, with the card laid.
    #[inline(always)]
    pub(super) fn offer_jump_in<H: Host>(&mut self, rules: &Rules, host: &mut H) -> Option<bool> {
        let top = self.public.top(H::SCOPE);
        let Some(layer) = self.jumpable_layer(rules, top) else { return Some(false) };
        let first = self.public.next(layer);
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
    fn jump_in<H: Host>(&mut self, rules: &Rules, host: &mut H, seat: usize, face: Face) {
        host.event(self, Event::JumpedIn { seat });
        let draws = matches!(rules.effect_of(face.rank()).kind(), EffectKind::Draw | EffectKind::ReverseDraw)
            && !(H::HAS_SCRIPTS && rules.program.answering.has(face));
        if !(rules.options.jump_in == JumpIn::Adds && self.public.attack == AttackKind::Draw && draws) {
            self.public.attack = AttackKind::None;
        }
        self.public.seat = seat;
        self.begin_turn(host, seat);
        if H::HAS_SCRIPTS && rules.program.needs.turns {
            self.open_turn(rules, seat);
            self.scripting.terms = Terms::NONE;
        }
        self.lay(rules, host, seat, face);
    }
}

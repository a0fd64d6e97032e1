//! A turn that faces no attack: play a card, or draw.

use super::legal::unrestricted;
use super::{DrawReason, End, Event, Host, Phase, Public, State};
use crate::cards::{Choice, Choices, Colors, Face, Faces, Target};
use crate::rules::{Draw, EffectKind, Rules};

impl State {
    /// Plays free turns for as long as each is one quiet card, and leaves `seat` at the last.
    /// Each turn waits for the card before it, so the seat and the target stay in registers.
    #[inline(always)]
    pub(super) fn free_turns<H: Host>(
        &mut self,
        rules: &Rules,
        host: &mut H,
        seat: &mut usize,
    ) -> Option<Phase> {
        let (mut target, has_terms) = (self.public.target, has_terms::<H>(rules));
        loop {
            let held = self.held::<H>(*seat);
            // The mask and the assertion change nothing, but spare the bots and the observer their own.
            let fitting = Faces::ANY
                & match has_terms {
                    true => self.playable_on_terms(rules, held),
                    false => self.public.fitting(rules, target, held),
                };
            // This branch is often mispredicted, so it must not wait for the restriction.
            if fitting.is_empty() {
                self.ask(host, Phase::Free, *seat, Choices::of(Choice::DRAW))?;
                break;
            }
            let playable = if has_terms { fitting } else { fitting & unrestricted(rules, target, held) };
            assert!(!playable.is_empty());
            let choices = Choices::of_faces(playable).with_if(Choice::DRAW, !rules.options.must_play);
            let choice = self.ask(host, Phase::Free, *seat, choices)?;
            if choice == Choice::DRAW {
                std::hint::cold_path();
                break;
            }
            let face = choice.face(H::SCOPE);
            let at = self.lay_first(rules, host, *seat, face);
            if at != Phase::Laid {
                return Some(at);
            }
            if self.held::<H>(*seat).is_empty() {
                std::hint::cold_path();
                return Some(at);
            }
            if !self.public.is_quiet(rules, face) {
                return Some(self.prepare_effect::<H>(rules, *seat, face));
            }
            if H::HAS_SCRIPTS && rules.program.after_turn.is_some() {
                return Some(at);
            }
            if self.public.turns >= self.public.next_check || host.calls_can_be_missed() {
                std::hint::cold_path();
                return Some(at);
            }
            if !rules.plain.has(face) {
                std::hint::cold_path();
                let is_reverse = rules.with_effect(EffectKind::Reverse).has(face);
                let due = (!is_reverse).then_some(self.public.next(*seat));
                if rules.jumpable.has(face) && self.is_held(rules, face, due) {
                    return Some(at);
                }
                self.public.turn_if_reverse(rules, face, 1);
            }
            *seat = self.public.next(*seat);
            self.public.seat = *seat;
            target = Target::card(face);
            if H::HAS_SCRIPTS {
                self.scripting.turn_seat = None;
            }
            host.turn_passed(self);
            self.begin_turn(host, *seat);
            if H::HAS_SCRIPTS && rules.program.needs.turns {
                if self.before_turn(rules, host, *seat)? == Phase::Done {
                    return Some(Phase::Done);
                }
                target = self.public.target;
            }
        }
        self.draw_for_turn(rules, host, *seat)
    }

    #[inline(always)]
    fn draw_for_turn<H: Host>(&mut self, rules: &Rules, host: &mut H, seat: usize) -> Option<Phase> {
        host.event(self, Event::Draws { seat });
        self.public.drew_on[seat] = Colors::of(self.public.color(rules));
        let (options, mut drawn, mut found_any) = (&rules.options, 0, false);
        while let Some(face) = self.draw(rules, host, seat, DrawReason::Turn) {
            (drawn, found_any) = (drawn + 1, true);
            if self.is_at_limit::<H>(seat) {
                self.knock_out(rules, &mut *host.lend(), seat);
                break;
            }
            let until_playable = options.draw == Draw::UntilPlayable;
            if !until_playable && !options.play_drawn {
                break;
            }
            if self.is_playable::<H>(rules, seat, face) {
                if !options.play_drawn {
                    break;
                }
                let must_play = options.must_play || H::IS_FULL && options.must_play_drawn;
                self.pending.legal.choices =
                    Choices::of_faces(Faces::of(face)).with_if(Choice::PASS, !must_play);
                return Some(Phase::Drawn);
            }
            if !until_playable || H::IS_FULL && drawn == options.max_draw.0 {
                break;
            }
        }
        // A script after the turn comes before this check.
        if !found_any && self.count_dry_draw() && !(H::HAS_SCRIPTS && rules.program.after_turn.is_some()) {
            self.public.end = Some(End::Stalemate);
            return None;
        }
        self.public.seat = self.public.next(seat);
        Some(Phase::Done)
    }

    #[inline(always)]
    fn is_playable<H: Host>(&self, rules: &Rules, seat: usize, face: Face) -> bool {
        let held = self.held::<H>(seat);
        if has_terms::<H>(rules) {
            return self.playable_on_terms(rules, held).has(face);
        }
        // The first test is implied by the second, but settles most draws sooner.
        rules.fitting.get(self.public.target.index()).has(face) && self.public.playable(rules, held).has(face)
    }

    #[inline(always)]
    pub(super) fn offer_drawn_card<H: Host>(
        &mut self,
        rules: &Rules,
        host: &mut H,
        seat: usize,
    ) -> Option<Phase> {
        let choices = self.pending.legal.choices.within(H::SCOPE);
        if self.ask(host, Phase::Drawn, seat, choices)? == Choice::PASS {
            self.public.pass_turn();
            return Some(Phase::Done);
        }
        self.lay(rules, host, seat, choices.faces().first());
        Some(Phase::Laid)
    }

    /// For a draw that found no card. Returns whether that makes a stalemate.
    #[cold]
    fn count_dry_draw(&mut self) -> bool {
        let table = &mut self.public;
        table.dry_draws = if table.last_dry_turn + 1 == table.turns { table.dry_draws + 1 } else { 1 };
        table.last_dry_turn = table.turns;
        table.is_stalemate()
    }
}

/// Whether more than the tables of the rules decides what is playable.
#[inline(always)]
fn has_terms<H: Host>(rules: &Rules) -> bool {
    H::HAS_SCRIPTS && rules.program.needs.terms | rules.program.needs.matching
}

impl Public {
    #[inline(always)]
    pub(super) fn is_stalemate(&self) -> bool {
        self.last_dry_turn == self.turns && self.dry_draws >= self.ring.present.count()
    }
}

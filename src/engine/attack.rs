//! A turn that begins by facing an attack.

use super::{Attack, DrawReason, Event, Host, Phase, State, is_scripted};
use crate::cards::{Choice, Choices, Colors};
use crate::rules::{AttackKind, Rules};

impl State {
    #[inline(always)]
    pub(super) fn face_attack<H: Host>(&mut self, rules: &Rules, host: &mut H, seat: usize) -> Option<Phase> {
        let mut others = Choices::NONE.with_if(Choice::CHALLENGE, self.public.may_challenge);
        if rules.answerable[self.public.attack as usize]
            || H::HAS_SCRIPTS && !rules.program.answer_tests.is_empty()
        {
            let answers = match is_scripted::<H>(rules) {
                true => self.answers_on_terms::<H>(rules, seat),
                false => self.public.answers(rules, self.held::<H>(seat), H::SCOPE),
            };
            others = others | Choices::of_faces(answers);
        }
        let accept = Choices::of(Choice::ACCEPT);
        if others.is_empty() {
            self.ask(host, Phase::Attacked, seat, accept)?;
        } else {
            let choice = self.ask(host, Phase::Attacked, seat, others | accept)?;
            self.public.may_challenge = false;
            if choice.is_card() {
                return Some(self.lay_first(rules, host, seat, choice.face(H::SCOPE)));
            }
            if choice == Choice::CHALLENGE && self.challenge(rules, host, seat) {
                return Some(self.end_attack::<H>(rules, true));
            }
        }
        Some(self.accept(rules, host, seat))
    }

    /// Returns whether the challenge succeeds.
    #[inline(always)]
    fn challenge(&mut self, rules: &Rules, host: &mut impl Host, seat: usize) -> bool {
        std::hint::cold_path();
        let (player, guilty) = (usize::from(self.public.wild_player), self.guilty);
        host.event(self, Event::Challenged { seat, player, guilty });
        if guilty {
            self.draw_many(rules, host, player, self.public.attack_size, DrawReason::Attack);
        } else {
            self.public.attack_size += 2;
        }
        guilty
    }

    #[inline(always)]
    fn accept<H: Host>(&mut self, rules: &Rules, host: &mut H, seat: usize) -> Phase {
        let size = self.public.attack_size;
        if self.public.attack == AttackKind::Skip {
            let left = self.public.skips_left;
            host.event(self, Event::Accepted { seat, attack: Attack::Skip { down: size, left } });
            self.public.skips_left = left - 1;
            self.public.attack = if left == 1 { AttackKind::None } else { AttackKind::Skip };
            self.public.pass_turn();
            Phase::Done
        } else if self.public.attack == AttackKind::Draw {
            host.event(self, Event::Accepted { seat, attack: Attack::Draw { cards: size } });
            self.draw_many(rules, host, seat, size, DrawReason::Attack);
            self.end_attack::<H>(rules, !rules.options.penalty_ends_turn && !self.has_left::<H>(seat))
        } else if H::IS_FULL && self.public.attack == AttackKind::Roulette {
            host.event(self, Event::Accepted { seat, attack: Attack::Roulette });
            Phase::Roulette
        } else {
            self.pick_up(rules, host, seat);
            self.end_attack::<H>(rules, false)
        }
    }

    #[inline(always)]
    fn pick_up<H: Host>(&mut self, rules: &Rules, host: &mut H, seat: usize) {
        host.event(self, Event::Accepted { seat, attack: Attack::Pickup });
        let cards = std::mem::take(&mut self.public.discards_size);
        self.hands[seat].add_all(&self.discards, H::SCOPE);
        self.discards.clear(H::SCOPE);
        self.public.sizes[seat] += cards;
        self.public.drew_on[seat] = Colors::NONE;
        if cards > 0 && self.is_at_limit::<H>(seat) {
            self.knock_out(rules, &mut *host.lend(), seat);
        }
    }

    /// The seat that accepted a roulette names a color, and draws until it finds it.
    #[inline(always)]
    pub(super) fn draw_for_color<H: Host>(
        &mut self,
        rules: &Rules,
        host: &mut H,
        seat: usize,
    ) -> Option<Phase> {
        let color = self.ask(host, Phase::Roulette, seat, Choices::COLORS)?.color();
        if self.public.color(rules).is_none() {
            self.public.set_color(color);
        }
        host.event(self, Event::Named { seat, color });
        self.public.drew_on[seat] = Colors::NONE;
        let (wanted, mut drawn) = (rules.ranks.of_color(color), 0);
        while let Some(face) = self.draw(rules, host, seat, DrawReason::Roulette) {
            drawn += 1;
            if wanted.has(face) | self.is_at_limit::<H>(seat) {
                break;
            }
        }
        host.roulette_drew(self, seat, drawn);
        if drawn > 0 && self.is_at_limit::<H>(seat) {
            self.knock_out(rules, &mut *host.lend(), seat);
        }
        Some(self.end_attack::<H>(rules, false))
    }

    #[inline(always)]
    fn end_attack<H: Host>(&mut self, rules: &Rules, turn_goes_on: bool) -> Phase {
        self.public.attack = AttackKind::None;
        if !turn_goes_on {
            self.public.pass_turn();
        }
        if self.is_cut_short::<H>() {
            Phase::Done
        } else if self.public.color(rules).is_none()
            && !(H::HAS_SCRIPTS && rules.names_no_color.has(self.public.top))
        {
            self.public.free_after_color = turn_goes_on;
            Phase::LateColor
        } else if turn_goes_on {
            Phase::Free
        } else {
            Phase::Done
        }
    }

    #[inline(always)]
    pub(super) fn name_late_color<H: Host>(&mut self, host: &mut H) -> Option<Phase> {
        let player = usize::from(self.public.wild_player);
        let seat = if self.has_left::<H>(player) { self.public.next(player) } else { player };
        self.ask_color(host, Phase::LateColor, seat)?;
        Some(if self.public.free_after_color { Phase::Free } else { Phase::Done })
    }
}

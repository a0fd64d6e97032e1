//! A turn that begins by facing an attack.

use super::{ACCEPT, Attack, CHALLENGE, DrawReason, Event, Host, Phase, State};
use crate::cards::{Card, Hand};
use crate::rules::{AttackKind, OPEN_COLOR, Rules};

impl State {
    #[inline(always)]
    pub(super) fn face_attack(&mut self, rules: &Rules, host: &mut impl Host, seat: usize) -> Option<Phase> {
        let mut others = u64::from(self.public.may_challenge) << CHALLENGE;
        if rules.answerable[self.public.attack as usize] {
            others |= self.public.answers(rules, self.hand(seat).faces());
        }
        if others == 0 {
            self.ask(host, Phase::Attacked, seat, 1 << ACCEPT)?;
        } else {
            let action = self.ask(host, Phase::Attacked, seat, others | 1 << ACCEPT)?;
            self.public.may_challenge = false;
            if action < ACCEPT {
                return Some(self.lay_first(rules, host, seat, Card::from_index(action)));
            }
            if action == CHALLENGE && self.challenge(host, seat) {
                return Some(self.end_attack(true));
            }
        }
        Some(self.accept(rules, host, seat))
    }

    /// Returns whether the challenge succeeds.
    #[inline(always)]
    fn challenge(&mut self, host: &mut impl Host, seat: usize) -> bool {
        std::hint::cold_path();
        let (player, guilty) = (usize::from(self.public.wild_player), self.guilty);
        host.event(self, Event::Challenged { seat, player, guilty });
        if guilty {
            let drawn = self.draw_many(host, player, self.public.attack_size, DrawReason::Attack);
            host.attack_drew(self, drawn);
        } else {
            self.public.attack_size += 2;
        }
        guilty
    }

    #[inline(always)]
    fn accept(&mut self, rules: &Rules, host: &mut impl Host, seat: usize) -> Phase {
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
            let drawn = self.draw_many(host, seat, size, DrawReason::Attack);
            host.attack_drew(self, drawn);
            self.end_attack(!rules.options.penalty_ends_turn)
        } else {
            host.event(self, Event::Accepted { seat, attack: Attack::Pickup });
            self.hands[seat].add_all(&self.discards);
            self.discards = Hand::EMPTY;
            self.public.sizes[seat] += std::mem::take(&mut self.public.discards_size);
            self.public.drew_on[seat] = 0;
            self.end_attack(false)
        }
    }

    #[inline(always)]
    fn end_attack(&mut self, turn_goes_on: bool) -> Phase {
        self.public.attack = AttackKind::None;
        if !turn_goes_on {
            self.public.pass_turn();
        }
        if self.public.color == OPEN_COLOR {
            self.public.free_after_color = turn_goes_on;
            Phase::LateColor
        } else if turn_goes_on {
            Phase::Free
        } else {
            Phase::Done
        }
    }

    #[inline(always)]
    pub(super) fn name_late_color(&mut self, host: &mut impl Host) -> Option<Phase> {
        self.ask_color(host, Phase::LateColor)?;
        Some(if self.public.free_after_color { Phase::Free } else { Phase::Done })
    }
}

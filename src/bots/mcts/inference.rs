//! Follows the other seats' moves, and keeps a hunch about each.

use super::Tuning;
use super::hunch::{Hunch, Odds};
use super::lesson::{ALL_CARDS, Lesson, OpenTurn};
use super::tells::{Manner, Move, Tell};
use crate::bots::memory::{Memory, is_drawing_for_color};
use crate::cards::{Color, Face, MAX_SEATS, SEAT_SLOTS, Scope};
use crate::engine::{Event, View};
use crate::random::Stream;
use crate::rules::{AttackKind, Draw};

/// By seat.
pub(crate) type Manners = [Manner; SEAT_SLOTS];

pub(crate) struct Inference {
    /// By manner: its share before any move.
    expected: [f64; Manner::ALL.len()],
    hunches: [Hunch; MAX_SEATS],
    turn: Option<OpenTurn>,
    /// The next turn is a jump-in, in which only a copy of the top card can be laid.
    is_jumping_in: bool,
    /// A seat that is parting with all its cards of a color.
    discarding: Option<(usize, Color)>,
}

impl Inference {
    pub fn new(tuning: &Tuning) -> Self {
        let Tuning { mirror, noise, .. } = *tuning;
        let expected = [mirror, (1.0 - mirror) * (1.0 - noise), (1.0 - mirror) * noise];
        Self { expected, hunches: Default::default(), turn: None, is_jumping_in: false, discarding: None }
    }

    /// By manner: the chance that `seat` plays so.
    fn shares(&self, seat: usize) -> [f64; Manner::ALL.len()] {
        self.hunches[seat].shares(self.expected)
    }

    #[inline(always)]
    pub fn sample_manners(&self, view: &View, stream: &mut Stream) -> Manners {
        let mut manners = [Manner::Greedy; SEAT_SLOTS];
        for seat in (0..view.rules.players).filter(|&seat| seat != view.seat) {
            let ([network, greedy, _], ticket) = (self.shares(seat), stream.unit());
            manners[seat] =
                Manner::ALL[usize::from(ticket >= network) + usize::from(ticket >= network + greedy)];
        }
        manners
    }

    /// The seat's oldest unknown cards. Nothing is known of any others.
    #[inline(always)]
    pub(super) fn cards(&self, seat: usize, manner: Manner) -> &[Odds] {
        &self.hunches[seat].cards[manner as usize]
    }

    /// `memory` must not have heard of the event yet.
    pub fn observe(&mut self, view: &View, memory: &Memory, event: Event) {
        match event {
            Event::JumpedIn { .. } => self.is_jumping_in = true,
            Event::Turn { seat } => self.begin_turn(view, memory, seat),
            Event::Draws { seat } if seat != view.seat => self.draws(view, memory),
            Event::Played { seat, card } if seat != view.seat => self.played(view, memory, seat, card.face()),
            Event::Discarded { seat, card } | Event::LaidUnder { seat, card } if seat != view.seat => {
                self.lesson_with_card(view, memory, seat, card.face()).show(0)
            }
            Event::Named { seat, color } if seat != view.seat && !is_drawing_for_color(view) => {
                self.lesson(view, memory, seat).named(color)
            }
            Event::Accepted { seat, .. }
                if seat != view.seat && view.rules.answerable[view.table.attack as usize] =>
            {
                let answers = view.table.answers(view.rules, view.rules.ranks.faces(), Scope::Full);
                let tell = |manner| Tell::of(Move::AcceptedAttack, manner, false);
                self.lesson(view, memory, seat).passed_over(ALL_CARDS, answers, tell)
            }
            Event::DiscardsColor { seat, color } if seat != view.seat => {
                self.discarding = Some((seat, color))
            }
            Event::Swapped { seat, other } => self.pass_hands(&[seat, other]),
            Event::Rotated => {
                let player = view.table.seat();
                self.pass_hands(
                    &[player].into_iter().chain(view.table.others_in_order(player)).collect::<Vec<_>>(),
                )
            }
            Event::Left { seat } | Event::KnockedOut { seat } => self.hunches[seat].forget_cards(),
            Event::Pooled | Event::RoundBegan { .. } => self.forget_cards(),
            // The memory then knows the whole hand.
            Event::Reshuffled if view.table.ring.two_seats => self.forget_cards(),
            _ => {}
        }
    }

    fn forget_cards(&mut self) {
        self.hunches.iter_mut().for_each(Hunch::forget_cards);
        (self.turn, self.discarding) = (None, None);
    }

    /// Each hand goes to the next of these seats.
    fn pass_hands(&mut self, seats: &[usize]) {
        let hands: Vec<_> =
            seats.iter().map(|&seat| self.hunches[seat].give_up_cards(self.expected)).collect();
        for (&seat, hand) in seats.iter().cycle().skip(1).zip(hands) {
            self.hunches[seat].cards = hand;
        }
    }

    fn begin_turn(&mut self, view: &View, memory: &Memory, seat: usize) {
        let (rules, table) = (view.rules, view.table);
        if let Some(turn @ OpenTurn { first_drawn: Some(first), .. }) = self.turn {
            self.lesson(view, memory, turn.seat).kept_drawn_cards(turn, first);
        }
        if let Some((seat, color)) = self.discarding.take() {
            self.lesson(view, memory, seat)
                .passed_over(ALL_CARDS, rules.ranks.of_color(color), |_| Tell::FORCED);
        }
        let is_early = table.ring.present.iter().all(|seat| table.size(seat) > 2);
        let is_free = !std::mem::take(&mut self.is_jumping_in) && table.attack == AttackKind::None;
        self.turn = (seat != view.seat && is_free).then(|| OpenTurn {
            seat,
            playable: rules.fitting.get(table.target.index()) & !table.barred_as_last(rules),
            of_current_color: table.color_faces(rules),
            may_hoard: is_early
                && table.ring.two_seats
                && rules.options.draw == Draw::One
                && !rules.options.must_play,
            first_drawn: None,
        });
    }

    fn draws(&mut self, view: &View, memory: &Memory) {
        let Some(turn) = self.turn else { return };
        let mut lesson = self.lesson(view, memory, turn.seat);
        lesson.passed_over(ALL_CARDS, turn.playable, |manner| match view.rules.options.must_play {
            true => Tell::FORCED,
            false => Tell::of(Move::Drew, manner, turn.may_hoard),
        });
        self.turn = Some(OpenTurn { first_drawn: Some(lesson.unknown_cards), ..turn });
    }

    fn played(&mut self, view: &View, memory: &Memory, seat: usize, face: Face) {
        let (rules, turn) = (view.rules, self.turn.take().filter(|turn| turn.seat == seat));
        let mut lesson = self.lesson_with_card(view, memory, seat, face);
        let Some(turn) = turn else { return lesson.show(0) };
        if let Some(first) = turn.first_drawn {
            lesson.show(lesson.unknown_cards.saturating_sub(1));
            return lesson.passed_over(first..usize::MAX, turn.playable, |_| Tell::FORCED);
        }
        lesson.show(0);
        let made = if rules.ranks.is_wild(face) { Move::LaidWild } else { Move::LaidColored };
        lesson.passed_over(ALL_CARDS, turn.playable, |manner| Tell::of(made, manner, turn.may_hoard));
        if rules.restricted.has(face) {
            lesson.passed_over(ALL_CARDS, turn.of_current_color, |_| Tell::FORCED);
        }
    }

    fn lesson<'a>(&'a mut self, view: &'a View, memory: &Memory, seat: usize) -> Lesson<'a> {
        let unknown_cards = view.table.size(seat).saturating_sub(memory.hands[seat].known_size);
        Lesson::new(&mut self.hunches[seat], view, memory, unknown_cards.into(), None)
    }

    /// For a card that has just left the hand.
    fn lesson_with_card<'a>(
        &'a mut self,
        view: &'a View,
        memory: &Memory,
        seat: usize,
        face: Face,
    ) -> Lesson<'a> {
        let hand = &memory.hands[seat];
        let unknown_cards = (view.table.size(seat) + 1).saturating_sub(hand.known_size);
        let shown = (hand.known.copies(face) == 0).then_some(face);
        Lesson::new(&mut self.hunches[seat], view, memory, unknown_cards.into(), shown)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bots::tests::{spec, watch_events};
    use crate::bots::{Brain, Policy};
    use crate::rules::Rules;

    struct Findings {
        /// By manner: its mean share at the viewer's turns.
        shares: [f64; 3],
        /// The mean logarithm of the odds of the cards that were really held.
        log_odds: f32,
    }

    fn infer(rules: &Rules, bot: &str, manner: Manner) -> Findings {
        let Brain::Policy(policy) = spec(bot, rules).brain(&mut Default::default(), rules).unwrap() else {
            panic!("not a policy")
        };
        let (mut shares, mut turns, mut log_odds, mut cards) = ([0.0; 3], 0.0, 0.0, 0.0);
        for seed in 0..60 {
            let tuning = Tuning::from_fn(|name| spec("mcts", rules).param(name));
            let mut inference = Inference::new(&tuning);
            watch_events(rules, seed, Policy::clone(&policy), &mut |state, memory, event| {
                inference.observe(&state.view(rules, 0), memory, event);
                if event != (Event::Turn { seat: 0 }) || memory.hands[1].known_size > 0 {
                    return;
                }
                turns += 1.0;
                shares.iter_mut().zip(inference.shares(1)).for_each(|(sum, share)| *sum += share);
                let (unknown, size) = (inference.cards(1, manner), f32::from(state.public.size(1)));
                for face in state.hand(1).each_copy() {
                    let total: f32 = unknown.iter().map(|card| card.by_face[face.index()] - 1.0).sum();
                    (log_odds, cards) = (log_odds + (1.0 + total / size).ln(), cards + 1.0);
                }
            });
        }
        Findings { shares: shares.map(|sum| sum / turns), log_odds: log_odds / cards }
    }

    #[test]
    fn moves_give_away_a_seats_manner_and_its_cards() {
        let rules = Rules::new("classic", 2).unwrap();
        let (greedy, random) =
            (infer(&rules, "greedy", Manner::Greedy), infer(&rules, "random", Manner::Random));
        let hoarder = infer(&rules, "uniform", Manner::Network);
        // Before any move the shares are 0.5, 0.35 and 0.15.
        assert!(greedy.shares[Manner::Greedy as usize] > 0.45, "{:?}", greedy.shares);
        assert!(random.shares[Manner::Random as usize] > 0.25, "{:?}", random.shares);
        assert!(hoarder.shares[Manner::Network as usize] > 0.6, "{:?}", hoarder.shares);
        assert!(greedy.log_odds > 0.1 && random.log_odds > 0.1, "{} {}", greedy.log_odds, random.log_odds);
    }

    #[test]
    fn a_jump_in_says_nothing_of_the_seat_or_its_other_cards() {
        let rules = Rules::with_options("classic", 4, &[("jump_in", "adds")]).unwrap();
        let (tuning, mut jumps) = (Tuning::from_fn(|_| None), 0);
        for seed in 0..20 {
            // It hears only of one jump-in.
            let mut listening = None;
            watch_events(&rules, seed, Policy::Random, &mut |state, memory, event| {
                if matches!(event, Event::JumpedIn { seat: 1.. }) {
                    listening = Some(Inference::new(&tuning));
                }
                let Some(inference) = &mut listening else { return };
                inference.observe(&state.view(&rules, 0), memory, event);
                let Event::Played { seat, .. } = event else { return };
                assert_eq!(inference.shares(seat), Inference::new(&tuning).shares(seat));
                let mut cards = Manner::ALL.iter().flat_map(|&manner| inference.cards(seat, manner));
                assert!(cards.all(|card| card.by_face.iter().all(|&odds| odds == card.by_face[0])));
                (listening, jumps) = (None, jumps + 1);
            });
        }
        assert!(jumps > 20, "{jumps}");
    }

    #[test]
    fn hands_are_read_under_other_rules_too() {
        for (preset, players) in [("super", 3), ("extreme", 4), ("no_mercy", 4)] {
            let log_odds = infer(&Rules::new(preset, players).unwrap(), "greedy", Manner::Greedy).log_odds;
            assert!(log_odds > 0.05, "{preset}: {log_odds}");
        }
    }
}

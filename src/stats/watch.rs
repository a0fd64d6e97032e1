//! Follows one game and measures it. This runs in every turn, so it avoids branches.

use super::lead::Lead;
use super::{CardCount, Counters, Happening};
use crate::cards::{Card, Rank, mask};
use crate::engine::{
    ACCEPT, Actions, Attack, DRAW, DrawReason, End, Event, Mechanic, Outcome, Phase, Public, State,
};
use crate::rules::{AttackKind, MAX_HAND_SIZE, Rules, SEAT_SLOTS};
use std::hint::select_unpredictable;

/// One game's measures. With `--stats outcomes` only the first three are filled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct GameStats {
    pub end: End,
    pub winner: Option<usize>,
    pub turns: u32,
    pub points: u32,
    pub active_turns: u32,
    pub choice_turns: u32,
    pub accept_turns: u32,
    pub longest_wait: u32,
    pub lead_changes: u32,
    pub comeback: bool,
    pub largest_attack: u32,
    pub largest_hand: u32,
}

impl GameStats {
    const BLANK: Self = Self {
        end: End::Won,
        winner: None,
        turns: 0,
        points: 0,
        active_turns: 0,
        choice_turns: 0,
        accept_turns: 0,
        longest_wait: 0,
        lead_changes: 0,
        comeback: false,
        largest_attack: 0,
        largest_hand: 0,
    };

    #[inline(always)]
    pub fn of_outcome(outcome: Outcome) -> Self {
        Self { end: outcome.end, winner: outcome.winner, turns: outcome.turns, ..Self::BLANK }
    }
}

/// More than the plays that one attack can have.
const ATTACK_PLAYS: usize = 2048;

pub(crate) struct Watch {
    game: GameStats,
    /// By seat: its last active turn.
    last_active: [u32; SEAT_SLOTS],
    /// The most turns from one active turn of a seat to its next.
    longest_gap: u32,
    /// Turns that accepting an attack ended; all others are active.
    lost_turns: u32,
    /// Whether a free turn is about to follow an attack within the same turn.
    turn_goes_on: bool,
    lead: Lead,
    /// By seat: its opening hand, and spare room.
    dealt: [[Card; MAX_HAND_SIZE]; SEAT_SLOTS],
    /// The plays that made the pending attack grow: the rank, and what it added.
    attack: [(Rank, u16); ATTACK_PLAYS],
    /// The place of the last of them.
    last_play: usize,
    penalty_ends_turn: bool,
}

impl Watch {
    pub fn new() -> Self {
        Self {
            game: GameStats::BLANK,
            last_active: [0; SEAT_SLOTS],
            longest_gap: 1,
            lost_turns: 0,
            turn_goes_on: false,
            lead: Lead::new(),
            dealt: [[Card::WILD; MAX_HAND_SIZE]; SEAT_SLOTS],
            attack: [(Rank::WILD, 0); ATTACK_PLAYS],
            last_play: 0,
            penalty_ends_turn: true,
        }
    }

    #[inline(always)]
    pub fn start(&mut self, rules: &Rules) {
        self.game = GameStats { largest_hand: rules.options.hand_size.0, ..GameStats::BLANK };
        (self.last_active, self.lost_turns, self.turn_goes_on) = ([0; SEAT_SLOTS], 0, false);
        self.lead.start();
        self.longest_gap = 1;
        self.penalty_ends_turn = rules.options.penalty_ends_turn;
    }

    #[inline(always)]
    pub fn dealt(&mut self, seat: usize, cards: &[Card; MAX_HAND_SIZE]) {
        self.dealt[seat % SEAT_SLOTS] = *cards;
    }

    #[inline(always)]
    pub fn event(&mut self, counters: &mut Counters, rules: &Rules, state: &State, event: Event) {
        let table = &state.public;
        match event {
            Event::Drew { reason: DrawReason::Deal, .. } => {}
            Event::Drew { seat, card: Some(card), .. } => {
                self.game.largest_hand = self.game.largest_hand.max(table.size(seat).into());
                counters.card(CardCount::Drawn, card.rank(), 1);
            }
            Event::Opened { card } => {
                (self.last_play, self.attack[0].0) = (0, card.rank());
                counters.cards(CardCount::Dealt, &state.all_hands(rules));
            }
            Event::Played { card, .. } => counters.card(CardCount::Played, card.rank(), 1),
            Event::Discarded { card, .. } => counters.card(CardCount::Discarded, card.rank(), 1),
            Event::Accepted { seat, attack } => self.accepted(counters, state, seat, attack),
            Event::Challenged { guilty, .. } => {
                self.turn_goes_on = guilty;
                counters.happening(Happening::ChallengeWon, table.attack_size, guilty);
            }
            Event::Swapped { .. } => counters.happening(Happening::Swap, 1, true),
            Event::Rotated => counters.happening(Happening::Rotate, 1, true),
            Event::Reshuffled => counters.happening(Happening::Reshuffle, 1, true),
            Event::Caught { .. } => counters.happening(Happening::UnoCaught, 1, true),
            Event::Left { seat } => {
                self.end_wait(seat, table.turns + 1);
                counters.happening(Happening::Leave, 1, true);
            }
            Event::Joined { seat } => {
                self.last_active[seat] = table.turns;
                counters.happening(Happening::Join, 1, true);
            }
            _ => {}
        }
    }

    #[inline(always)]
    fn accepted(&mut self, counters: &mut Counters, state: &State, seat: usize, attack: Attack) {
        self.game.accept_turns += 1;
        let costs_turn = self.penalty_ends_turn || !matches!(attack, Attack::Draw { .. });
        self.lost_turns += u32::from(costs_turn);
        self.turn_goes_on = !costs_turn;
        counters.card(CardCount::TurnsCost, self.culprit(), costs_turn.into());
        match attack {
            Attack::Skip { down, left } => counters.happening(Happening::SkipTaken, down, left == 1),
            Attack::Draw { cards } => {
                self.game.largest_attack = self.game.largest_attack.max(cards);
                counters.happening(Happening::DrawTaken, cards, true);
            }
            Attack::Pickup => {
                let cards = u32::from(state.public.discards_size);
                self.game.largest_hand =
                    self.game.largest_hand.max(u32::from(state.public.size(seat)) + cards);
                counters.cards(CardCount::PickedUp, &state.discards);
                counters.card(CardCount::DrawsCaused, self.culprit(), cards);
                counters.happening(Happening::Pickup, cards, true);
            }
        }
    }

    #[inline(always)]
    pub fn acting(
        &mut self,
        counters: &mut Counters,
        rules: &Rules,
        state: &State,
        seat: usize,
        legal: Actions,
        action: u8,
    ) {
        let table = &state.public;
        let has_choice = u32::from(mask::has_several(legal.cards()));
        match legal.phase {
            Phase::Attacked => {
                self.game.choice_turns += has_choice;
                if action < ACCEPT {
                    self.end_wait(seat, table.turns);
                }
            }
            Phase::Free => {
                if self.turn_goes_on {
                    std::hint::cold_path();
                    self.turn_goes_on = false;
                } else {
                    self.game.choice_turns += has_choice;
                }
                self.end_wait(seat, table.turns);
                // As `Mechanic::sort` has it, but with a branch that the engine is about to take anyway.
                if legal.cards() != 0 {
                    counters.mechanic(Mechanic::DrawByChoice, 1, false, legal.bits >> DRAW & 1 == 1);
                    if action == DRAW {
                        std::hint::cold_path();
                        counters.mechanic(Mechanic::DrawByChoice, 1, true, false);
                    }
                }
                return;
            }
            _ => {}
        }
        if legal.bits != 1 << ACCEPT {
            Mechanic::sort(
                rules,
                table,
                legal,
                #[inline(always)]
                |mechanic, actions, size| {
                    counters.mechanic(mechanic, size, actions >> action & 1 == 1, actions != 0);
                },
            );
        }
    }

    #[inline(always)]
    fn end_wait(&mut self, seat: usize, turn: u32) {
        let last = std::mem::replace(&mut self.last_active[seat % SEAT_SLOTS], turn);
        self.longest_gap = self.longest_gap.max(turn - last);
    }

    #[inline(always)]
    pub fn attack_began(&mut self, state: &State) {
        let (table, rank) = (&state.public, state.public.top.rank());
        self.attack[0] = (rank, table.attack_size as u16);
        self.last_play = 0;
        self.note_attack_size(table);
    }

    #[inline(always)]
    pub fn attack_answered(&mut self, state: &State, growth: u32) {
        self.attack[(self.last_play + 1) % ATTACK_PLAYS] = (state.public.top.rank(), growth as u16);
        self.last_play += usize::from(growth > 0);
        self.note_attack_size(&state.public);
    }

    #[inline(always)]
    fn note_attack_size(&mut self, table: &Public) {
        let cards = select_unpredictable(table.attack == AttackKind::Draw, table.attack_size, 0);
        self.game.largest_attack = self.game.largest_attack.max(cards);
    }

    /// The rank that last made the attack grow.
    #[inline(always)]
    fn culprit(&self) -> Rank {
        self.attack[self.last_play % ATTACK_PLAYS].0
    }

    /// Shares out the cards among the plays that made the attack, first come first served.
    #[inline(always)]
    pub fn attack_drew(&mut self, counters: &mut Counters, mut cards: u32) {
        self.game.largest_attack = self.game.largest_attack.max(cards);
        for &(rank, added) in &self.attack[..self.last_play % ATTACK_PLAYS] {
            let share = cards.min(added.into());
            counters.card(CardCount::DrawsCaused, rank, share);
            cards -= share;
        }
        counters.card(CardCount::DrawsCaused, self.culprit(), cards);
    }

    #[inline(always)]
    pub fn turn_passed(&mut self, state: &State) {
        self.lead.log(state.public.turns, state.public.sizes);
    }

    #[inline(always)]
    pub fn finish(&mut self, rules: &Rules, state: &State, outcome: Outcome) -> GameStats {
        for seat in state.public.ring.seats() {
            self.end_wait(seat, outcome.turns + 1);
        }
        let (Outcome { end, winner, turns }, points) = (outcome, state.points(rules));
        // The turn that ends a game is not logged. In a stalemate it has changed no hand.
        let logged_turns = turns - u32::from(end != End::TurnLimit);
        let (lead_changes, comeback) = self.lead.finish(rules.players, logged_turns, winner);
        let (active_turns, longest_wait) = (turns - self.lost_turns, self.longest_gap - 1);
        GameStats {
            end,
            winner,
            turns,
            points,
            active_turns,
            longest_wait,
            lead_changes,
            comeback,
            ..self.game
        }
    }

    /// The winner's opening hand, if there is a winner and it was dealt in.
    #[inline(always)]
    pub fn winning_hand(&self, rules: &Rules, game: &GameStats) -> &[Card] {
        match game.winner.filter(|&seat| rules.starting_seats >> seat & 1 == 1) {
            Some(seat) => &self.dealt[seat][..rules.options.hand_size.0 as usize],
            None => &[],
        }
    }
}

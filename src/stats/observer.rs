//! Follows one game and measures it. This runs in every turn, so it avoids branches.

use super::halfway::sole_extremes;
use super::lead::Lead;
use super::{CardCount, Counters, GameStats, Happening, ScriptCount};
use crate::cards::{Choice, Choices, Face, MAX_SEATS, RankSlot, SEAT_SLOTS, Scope, Seats};
use crate::engine::{
    Attack, DrawReason, End, Event, Legal, Mechanic, Outcome, Phase, Public, ScriptKind, State, View,
};
use crate::rules::script::Source;
use crate::rules::{AttackKind, MAX_HAND_SIZE, Rules};
use std::hint::select_unpredictable;
use wide::bytemuck::cast;
use wide::u32x8;

/// More than the plays that one attack can have.
const ATTACK_PLAYS: usize = 2048;

#[repr(C)]
pub(crate) struct Observer {
    /// First, so that the address of its log takes no register.
    lead: Lead,
    game: GameStats,
    /// By seat: its last active turn.
    last_active: [u32; SEAT_SLOTS],
    /// By seat: the cards that attacks and effects have made it take.
    hits: [u32; SEAT_SLOTS],
    /// The most turns from one active turn of a seat to its next.
    longest_gap: u32,
    /// Turns that accepting an attack ended; all others are active.
    lost_turns: u32,
    /// Whether a free turn is about to follow an attack within the same turn.
    turn_goes_on: bool,
    /// In a match, by seat: its hand at the first deal, and spare room.
    first_hands: [[Face; MAX_HAND_SIZE]; SEAT_SLOTS],
    /// Room for the opening hands of a whole team.
    team_hands: [Face; MAX_HAND_SIZE * MAX_SEATS / 2],
    /// The plays that made the pending attack grow: the rank, and what it added.
    attack: [(RankSlot, u16); ATTACK_PLAYS],
    /// The place of the last of them.
    last_play: usize,
    penalty_ends_turn: bool,
    /// By seat: the script that last made it miss a turn.
    miss_causes: [Source; SEAT_SLOTS],
    /// Whether a turn under attack counts as lost for now, since its `before_turn` may end it.
    may_be_cut_short: bool,
    /// Under `play_on`: the turn in which the first seat went out. Who led and who came back is settled then.
    first_out: Option<u32>,
}

impl Observer {
    pub fn new() -> Self {
        Self {
            game: GameStats::default(),
            last_active: [0; SEAT_SLOTS],
            hits: [0; SEAT_SLOTS],
            longest_gap: 1,
            lost_turns: 0,
            turn_goes_on: false,
            lead: Lead::new(),
            first_hands: [[Face::BLANK; MAX_HAND_SIZE]; SEAT_SLOTS],
            team_hands: [Face::BLANK; MAX_HAND_SIZE * MAX_SEATS / 2],
            attack: [(RankSlot::WILD, 0); ATTACK_PLAYS],
            last_play: 0,
            penalty_ends_turn: true,
            miss_causes: [Source::BeforeTurn; _],
            may_be_cut_short: false,
            first_out: None,
        }
    }

    #[inline(always)]
    pub fn start(&mut self, rules: &Rules) {
        self.game = GameStats { largest_hand: rules.options.hand_size.0, ..GameStats::default() };
        (self.last_active, self.lost_turns, self.turn_goes_on) = ([0; SEAT_SLOTS], 0, false);
        self.lead.start(rules.players, rules.options.is_match());
        self.hits = [0; SEAT_SLOTS];
        (self.longest_gap, self.first_out) = (1, None);
        self.penalty_ends_turn = rules.options.penalty_ends_turn;
    }

    #[inline(always)]
    pub fn event(
        &mut self,
        counters: &mut Counters,
        rules: &Rules,
        scope: Scope,
        state: &State,
        event: Event,
    ) {
        let table = &state.public;
        match event {
            // A shuffle moves cards between hands, and makes none larger than the largest was.
            Event::Drew { reason: DrawReason::Deal | DrawReason::Shuffle, .. } => {}
            Event::Drew { seat, card: Some(card), .. } => {
                self.game.largest_hand = self.game.largest_hand.max(table.size(seat).into());
                self.game.cards_drawn += 1;
                counters.card(CardCount::Drawn, card.face().rank(), 1);
            }
            Event::Played { card, .. } => counters.card(CardCount::Played, card.face().rank(), 1),
            Event::Discarded { card, .. } | Event::LaidUnder { card, .. } => {
                counters.card(CardCount::Discarded, card.face().rank(), 1)
            }
            Event::Accepted { seat, attack } => self.accepted(counters, scope, state, seat, attack),
            Event::Swapped { .. } => counters.happening(Happening::Swap, 1, true),
            Event::Rotated => counters.happening(Happening::Rotate, 1, true),
            Event::Turn { .. } | Event::Draws { .. } | Event::Named { .. } | Event::Opened { .. } => {}
            Event::ScriptBegan { .. } | Event::Counted { .. } | Event::GotTerms { .. } => {}
            _ if event.is_aside() => {}
            rare => self.rare_event(counters, rules, state, rare),
        }
    }

    /// Charges the script under way, if there is one, with what it does.
    #[inline(always)]
    pub fn scripted_event(&mut self, counters: &mut Counters, state: &State, event: Event) {
        let table = &state.public;
        let cards_of = |seats: Seats| seats.iter().map(|seat| u32::from(table.size(seat))).sum();
        match event {
            Event::ScriptBegan { seat, script: ScriptKind::BeforeTurn } => {
                self.may_be_cut_short = table.attack != AttackKind::None;
                self.lost_turns += u32::from(self.may_be_cut_short);
                if !self.may_be_cut_short {
                    self.end_wait(seat, table.turns);
                }
            }
            Event::Accepted { .. } | Event::Played { .. } | Event::Challenged { .. } => {
                self.lost_turns -= u32::from(std::mem::take(&mut self.may_be_cut_short))
            }
            Event::Turn { .. } => self.may_be_cut_short = false,
            _ => {}
        }
        let Some(source) = table.script else { return };
        match event {
            Event::ScriptBegan { .. } => counters.script(ScriptCount::Runs, source, 1),
            Event::WillMiss { seat, .. } => self.miss_causes[seat] = source,
            Event::LaidUnder { .. } | Event::Discarded { .. } | Event::Gave { .. } | Event::Took { .. } => {
                counters.script(ScriptCount::Moved, source, 1)
            }
            Event::Swapped { seat, other } => {
                counters.script(ScriptCount::Moved, source, cards_of(Seats::of(seat) | Seats::of(other)))
            }
            Event::Rotated | Event::Pooled => {
                counters.script(ScriptCount::Moved, source, cards_of(table.ring.present))
            }
            Event::PooledAmong { seats } => {
                counters.script(ScriptCount::Moved, source, cards_of(seats.as_set()))
            }
            _ => {}
        }
    }

    /// Out of line, since the engine tells of events in many places.
    #[inline(never)]
    fn rare_event(&mut self, counters: &mut Counters, rules: &Rules, state: &State, event: Event) {
        let table = &state.public;
        match event {
            Event::Challenged { guilty, .. } => {
                self.turn_goes_on = guilty;
                counters.happening(Happening::ChallengeWon, table.attack_size, guilty);
            }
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
            Event::DiscardsColor { seat, .. } => {
                let cards = state.hand(seat).count_among(table.color_faces(rules));
                counters.happening(Happening::ColorDiscarded, cards, true)
            }
            Event::KnockedOut { seat } => self.knocked_out(counters, table, seat),
            Event::JumpedIn { seat } => self.end_wait(seat, table.turns + 1),
            Event::WentOut { seat, place } => {
                self.end_wait(seat, table.turns + 1);
                if place == 1 {
                    self.settle_lead(table, Some(seat), false);
                    self.game.comeback = self.lead.has_trailed(Seats::of(seat));
                    self.first_out = Some(table.turns);
                }
            }
            Event::Received { seat, cards } => {
                self.game.largest_hand = self.game.largest_hand.max((table.size(seat) + cards).into())
            }
            Event::Missed { seat } => {
                self.lost_turns += 1;
                counters.script(ScriptCount::TurnsCost, self.miss_causes[seat], 1);
                counters.happening(Happening::TurnMissed, 1, true);
            }
            Event::RoundEnded { .. } => {
                if state.standing.round == 0 {
                    self.first_hands = state.dealt;
                }
                self.finish_round(table, true);
            }
            Event::RoundBegan { .. } => {
                self.lead.start_round(table.turns);
                self.turn_goes_on = false;
                self.last_active = [table.turns; SEAT_SLOTS];
            }
            _ => {}
        }
    }

    #[inline(always)]
    pub fn dealt(&mut self, counters: &mut Counters, rules: &Rules, scope: Scope, state: &State) {
        (self.last_play, self.attack[0].0) = (0, state.public.top.rank());
        counters.cards(CardCount::Dealt, &state.all_hands(rules, scope), scope);
        self.log_opening(&state.public);
    }

    #[inline(always)]
    fn log_opening(&mut self, table: &Public) {
        if table.turns == 0 {
            self.lead.log(0, &table.sizes);
        }
    }

    #[inline(always)]
    fn accepted(
        &mut self,
        counters: &mut Counters,
        scope: Scope,
        state: &State,
        seat: usize,
        attack: Attack,
    ) {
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
                counters.cards(CardCount::PickedUp, &state.discards, scope);
                counters.card(CardCount::DrawsCaused, self.culprit(), cards);
                self.hits[seat % SEAT_SLOTS] += cards;
                counters.happening(Happening::Pickup, cards, true);
            }
            Attack::Roulette => {}
        }
    }

    fn knocked_out(&mut self, counters: &mut Counters, table: &Public, seat: usize) {
        self.game.knockouts += 1;
        counters.happening(Happening::Knockout, table.size(seat).into(), true);
        self.end_wait(seat, table.turns + 1);
        // The attack has cost it the rest of its turn after all.
        if seat == table.seat() && std::mem::take(&mut self.turn_goes_on) {
            self.lost_turns += 1;
            counters.card(CardCount::TurnsCost, self.culprit(), 1);
        }
    }

    /// `view` is that of the seat that acts.
    #[inline(always)]
    pub fn acting(&mut self, counters: &mut Counters, view: &View, legal: Legal, choice: Choice) {
        let (rules, table, seat) = (view.rules, view.table, view.seat);
        let has_choice = u32::from(legal.cards().has_several());
        if view.scope.is_full() && Mechanic::go_by_effect(rules, legal) {
            Mechanic::sort_by_effect(rules, legal, counter_of(counters, choice));
        }
        match legal.phase {
            Phase::Attacked => {
                self.game.choice_turns += has_choice;
                if choice.is_card() {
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
                if !legal.cards().is_empty() {
                    counters.mechanic(Mechanic::DrawByChoice, 1, false, legal.choices.has(Choice::DRAW));
                    if choice == Choice::DRAW {
                        std::hint::cold_path();
                        counters.mechanic(Mechanic::DrawByChoice, 1, true, false);
                    }
                }
                return;
            }
            _ => {}
        }
        if legal.choices != Choices::of(Choice::ACCEPT) {
            Mechanic::sort(rules, table, legal, view.scope, counter_of(counters, choice.within(view.scope)));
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
    fn culprit(&self) -> RankSlot {
        self.attack[self.last_play % ATTACK_PLAYS].0
    }

    /// Shares out the cards among the plays that made the attack, first come first served.
    #[inline(always)]
    pub fn attack_drew(&mut self, counters: &mut Counters, table: &Public, seat: usize, mut cards: u32) {
        self.hits[seat % SEAT_SLOTS] += cards;
        self.log_opening(table);
        self.game.largest_attack = self.game.largest_attack.max(cards);
        for &(rank, added) in &self.attack[..self.last_play % ATTACK_PLAYS] {
            let share = cards.min(added.into());
            counters.card(CardCount::DrawsCaused, rank, share);
            cards -= share;
        }
        counters.card(CardCount::DrawsCaused, self.culprit(), cards);
    }

    #[inline(always)]
    pub fn roulette_drew(&mut self, counters: &mut Counters, table: &Public, seat: usize, cards: u32) {
        self.effect_drew(counters, table, seat, cards);
        counters.happening(Happening::RouletteTaken, cards, true);
    }

    #[inline(always)]
    pub fn effect_drew(&mut self, counters: &mut Counters, table: &Public, seat: usize, cards: u32) {
        self.hits[seat % SEAT_SLOTS] += cards;
        counters.script(ScriptCount::Draws, table.script.unwrap_or(Source::Effect(table.top.rank())), cards);
    }

    #[inline(always)]
    pub fn turn_passed(&mut self, table: &Public) {
        self.lead.log(table.turns, &table.sizes);
    }

    #[inline(always)]
    fn finish_round(&mut self, table: &Public, is_match: bool) {
        for seat in table.ring.seats() {
            self.end_wait(seat, table.turns + 1);
        }
        if self.first_out.is_none() {
            self.settle_lead(table, table.winner(), is_match);
        }
        self.game.won_by_knockout = table.winner().is_some_and(|seat| table.size(seat) > 0);
    }

    #[inline(always)]
    fn settle_lead(&mut self, table: &Public, winner: Option<usize>, is_match: bool) {
        if winner.is_some() && !is_match {
            [self.game.halfway_leader, self.game.halfway_last] =
                sole_extremes(self.lead.sizes_after(table.turns / 2));
        }
        // The turn that ends a round has not been logged. In a stalemate, a script can still have changed a hand.
        if table.end == Some(End::Stalemate) {
            self.turn_passed(table);
        }
        let last_logged =
            table.turns - u32::from(!matches!(table.end, Some(End::TurnLimit | End::Stalemate)));
        self.game.lead_changes += self.lead.finish_round(last_logged, winner);
    }

    #[inline(always)]
    pub fn finish(&mut self, rules: &Rules, scope: Scope, state: &State, outcome: Outcome) -> GameStats {
        let (is_match, points) = (rules.options.is_match(), state.points(rules, scope));
        if !is_match {
            self.finish_round(&state.public, false);
        }
        // The first seat out has not won a game that is cut off.
        let (first_out, is_won) = (self.first_out.filter(|_| scope.is_full()), outcome.winner.is_some());
        if first_out.is_some() && !is_won {
            (self.game.halfway_leader, self.game.halfway_last) = (Seats::NONE, Seats::NONE);
        }
        let [low, high]: [u32x8; 2] = cast(self.hits);
        GameStats {
            hits: (low + high).reduce_add(),
            worst_hit: low.max(high).reduce_max(),
            points,
            margin: if is_match && outcome.winner.is_some() {
                state.standing.leader(rules).1
            } else {
                points
            },
            active_turns: outcome.turns - self.lost_turns,
            longest_wait: self.longest_gap - 1,
            comeback: first_out
                .map_or(self.lead.has_trailed(outcome.winning_team), |_| self.game.comeback && is_won),
            first_out_wait: first_out.map_or(0, |turn| outcome.turns - turn),
            won_by_knockout: self.game.won_by_knockout && outcome.winner.is_some(),
            ..self.game.with_outcome(state, outcome)
        }
    }

    /// The hands that the winning team was first dealt; none if there is no winner, or it joined later.
    #[inline(always)]
    pub fn winning_hands<'a>(&'a mut self, rules: &Rules, state: &'a State, game: &GameStats) -> &'a [Face] {
        let (team, size) = (game.winning_team & rules.starting_seats, rules.options.hand_size.0 as usize);
        let dealt = if rules.options.is_match() { &self.first_hands } else { &state.dealt };
        if team.count() == 1 {
            return &dealt[team.lowest()][..size];
        }
        for (place, seat) in self.team_hands.chunks_exact_mut(size).zip(team.iter()) {
            place.copy_from_slice(&dealt[seat][..size]);
        }
        &self.team_hands[..size * team.count() as usize]
    }
}

/// Counts each mechanic that was offered, and whether `choice` used it.
#[inline(always)]
fn counter_of(counters: &mut Counters, choice: Choice) -> impl FnMut(Mechanic, Choices, u32) {
    #[inline(always)]
    move |mechanic, choices, size| counters.mechanic(mechanic, size, choices.has(choice), !choices.is_empty())
}

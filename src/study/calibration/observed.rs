//! What one record shows of the people who played it.

use crate::bots::{Agent, Arena, Matchup, choose_at_random};
use crate::cards::{Action, Choice, Choices, Face, MAX_SEATS, Seats};
use crate::engine::{DrawReason, End, Event, Legal, Listener, State};
use crate::error::{Error, Result};
use crate::notation::{Caught, ForcedMove, Record, TERMINAL_USER, replay_with_calls};
use crate::random::Stream;
use crate::rules::Rules;
use crate::stats::Likelihoods;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// A longer move is taken for a break, and its turn does not count toward the pace.
pub(crate) const BREAK_SECONDS: f64 = 120.0;

pub(super) struct Observed {
    pub rules: Arc<Rules>,
    pub people: Seats,
    /// By seat, if the record names them.
    pub bots: Vec<String>,
    pub deal: Vec<Face>,
    pub decisions: Vec<(Action, Option<f64>)>,
    /// Of each of the people's decisions, for `greedy` and for `random`.
    pub choices: Vec<Likelihoods>,
    /// Those that neither bot would ever make.
    pub unexplained: u64,
    /// For each call of UNO that was theirs to make, whether it was missed.
    pub calls: Vec<bool>,
    /// Each of their turns that was timed, with its cards drawn and its seconds.
    pub timed_turns: Vec<(u32, f64)>,
    /// The turns, if someone has won.
    pub length: Option<u32>,
}

/// What a seat has drawn and spent since its last turn.
#[derive(Clone, Copy, Default)]
struct Spent {
    cards: u32,
    seconds: Option<f64>,
    has_break: bool,
}

struct Watcher<'a> {
    matchup: Matchup<'a>,
    /// With `greedy` in every seat.
    arena: Arena,
    observed: &'a mut Observed,
    decisions: usize,
    /// The turn and the seat of each card that a person has laid.
    laid: Vec<Caught>,
    on_turn: Option<usize>,
    spent: [Spent; MAX_SEATS],
    /// By turn and seat.
    forced: BTreeMap<(u32, usize), Vec<f64>>,
}

impl Observed {
    pub fn of(record: &Record, people: Seats, greedy: &Agent) -> Result<Self> {
        let rules = &*record.rules;
        let dealt = rules.players * rules.options.hand_size.0 as usize;
        let mut observed = Self {
            rules: record.rules.clone(),
            people,
            bots: record.bots.clone(),
            deal: record.cards.iter().take(dealt).copied().collect(),
            decisions: record.actions().zip(record.people.seconds.iter().copied()).collect(),
            choices: Vec::new(),
            unexplained: 0,
            calls: Vec::new(),
            timed_turns: Vec::new(),
            length: None,
        };
        let matchup =
            Matchup { rules, agents: std::slice::from_ref(greedy), cancel: &AtomicBool::new(false) };
        let (mut arena, mut forced, mut due) = (Arena::default(), BTreeMap::<_, Vec<_>>::new(), Vec::new());
        arena.start_game(matchup)?;
        for &ForcedMove(turn, seat, seconds) in &record.people.forced {
            forced.entry((turn, seat)).or_default().push(seconds);
        }
        let (laid, spent) = Default::default();
        let mut watcher = Watcher {
            matchup,
            arena,
            observed: &mut observed,
            decisions: 0,
            laid,
            on_turn: None,
            spent,
            forced,
        };
        let state = replay_with_calls(record, &mut watcher, Some(&mut due)).map_err(Error::input)?;
        if state.public.end.is_some() {
            watcher.end_turn();
        }
        let laid = watcher.laid;
        // Any other call is made for a person, or costs nothing to miss.
        let is_theirs = |call: &&Caught| {
            let is_at_terminal = record.bots.get(call.seat as usize).is_some_and(|bot| bot == TERMINAL_USER);
            laid.binary_search(call).is_ok() && !is_at_terminal && rules.options.uno_penalty.0 > 0
        };
        observed.calls = due.iter().filter(is_theirs).map(|call| record.caught.contains(call)).collect();
        observed.length = (state.public.end == Some(End::Won)).then_some(state.public.turns);
        Ok(observed)
    }

    /// Whether this is the other game again, or its beginning. A tester's every download has all games so far.
    pub fn is_part_of(&self, other: &Self) -> bool {
        (self.people, &self.deal) == (other.people, &other.deal)
            && other.decisions.starts_with(&self.decisions)
            && self.rules.options == other.rules.options
    }
}

/// For a bot that takes each of its favorites equally often.
fn chance_of(taken: Choice, mut choose: impl FnMut(Stream) -> Choice) -> f64 {
    /// These find each of twenty favorites in all but one position in a thousand.
    const TRIES: u64 = 200;
    let favorites = (0..TRIES).fold(Choices::NONE, |all, seed| all | Choices::of(choose(Stream::new(seed))));
    if favorites.has(taken) { 1.0 / favorites.count() as f64 } else { 0.0 }
}

impl Watcher<'_> {
    fn spend(&mut self, seat: usize, seconds: f64) {
        let spent = &mut self.spent[seat];
        spent.seconds = Some(spent.seconds.unwrap_or(0.0) + seconds);
        spent.has_break |= !(0.0..=BREAK_SECONDS).contains(&seconds);
    }

    fn end_turn(&mut self) {
        let Some(seat) = self.on_turn.take() else { return };
        let Spent { cards, seconds, has_break } = std::mem::take(&mut self.spent[seat]);
        let counts = self.observed.people.has(seat) && !has_break;
        self.observed.timed_turns.extend(seconds.filter(|_| counts).map(|seconds| (cards, seconds)));
    }
}

impl Listener for Watcher<'_> {
    fn event(&mut self, state: &State, event: Event) {
        self.arena.observe(self.matchup.rules, state, event);
        let turn = state.public.turns;
        match event {
            Event::Turn { seat } => {
                self.end_turn();
                self.on_turn = Some(seat);
                self.forced.remove(&(turn, seat)).into_iter().flatten().for_each(|it| self.spend(seat, it));
            }
            Event::Played { seat, .. } if self.observed.people.has(seat) => {
                self.laid.push(Caught { turn, seat: seat as u32 })
            }
            Event::Drew { reason: DrawReason::Deal | DrawReason::Shuffle, .. } => {}
            Event::Drew { seat, .. } => self.spent[seat].cards += 1,
            _ => {}
        }
    }

    fn acting(&mut self, state: &State, seat: usize, legal: Legal, taken: Choice) {
        if !legal.choices.has_several() {
            return;
        }
        self.decisions += 1;
        if !self.observed.people.has(seat) {
            return;
        }
        self.observed.decisions[self.decisions - 1].1.into_iter().for_each(|it| self.spend(seat, it));
        let first = chance_of(taken, |stream| {
            self.arena.streams[seat] = stream;
            self.arena.decide(self.matchup, state, seat, legal, None).unwrap_or(taken)
        });
        let second = chance_of(taken, |mut stream| choose_at_random(legal, &mut stream));
        // Such a choice is no move of `greedy`, so it counts as a mistake.
        let is_unexplained = first + second == 0.0;
        self.observed.unexplained += u64::from(is_unexplained);
        self.observed.choices.push(Likelihoods { first, second: if is_unexplained { 1.0 } else { second } });
    }
}

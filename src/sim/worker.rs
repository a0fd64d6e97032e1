//! One thread's share of a run: plays a block of deals at every table and tallies them.

use super::ahead::{Fixture, play_ahead};
use super::extras::Extras;
use super::forfeit::Faults;
use super::live::{Lanes, Tape};
use super::loops::{GameLoop, leanest_loop, loop_with_extras};
use super::rows::{PlayedGame, add_skill_win};
use super::seating::SeatingChart;
use super::worker_state::{Habits, NOBODY, WorkerState};
use super::{OnFault, Plan, Role, Table, Totals};
use crate::bots::{Agent, Controller, Matchup, Policy};
use crate::cards::{SEAT_SLOTS, Seats};
use crate::error::{Error, Result};
use crate::notation::{Heading, Recorder};
use crate::stats::{BlockSums, Counters, GameStats, Sample, Scores, Tally};
use std::sync::atomic::{AtomicBool, Ordering};

/// The results of some consecutive deals.
#[derive(Default)]
pub(crate) struct Block {
    pub totals: Totals,
    /// Lines of `games.csv`, and of the record file.
    pub streams: [Vec<u8>; 2],
    /// By table, from [`play_one_game`] alone.
    pub games: Vec<PlayedGame>,
}

/// What one table gathers during a block.
struct Gathered<'p> {
    table: &'p Table,
    chart: SeatingChart,
    /// By entry.
    habits: [Habits<'p>; SEAT_SLOTS],
    /// The deals that it has played.
    deals: u64,
    sample: Sample,
    sums: BlockSums,
    counters: Counters,
    /// For the games that need no extras.
    game_loop: GameLoop,
    all_stats: bool,
    /// Whether it has a bot with memory, or a function.
    needs_extras: bool,
    can_forget: bool,
}

impl<'p> Gathered<'p> {
    fn new(plan: &Plan, table: &'p Table, games_per_deal: u64) -> Self {
        let (rules, agents, all_stats) = (&table.rules, &table.agents, plan.observes(table));
        let is_plain_random = |agent: &Agent| {
            matches!(agent.controller, Controller::Policy(Policy::Random))
                && agent.is_unhindered()
                && !agent.can_forget()
        };
        Self {
            table,
            chart: SeatingChart::new(table.seating, plan.root, rules.sides),
            habits: std::array::from_fn(|entry| Habits::of(&agents[entry % agents.len()])),
            sample: Sample::new(rules, all_stats, plan.topics, games_per_deal as u32),
            deals: 0,
            sums: BlockSums::EMPTY,
            counters: Counters::new(),
            game_loop: leanest_loop(rules, agents.iter().all(is_plain_random), all_stats),
            all_stats,
            needs_extras: table.lineup.is_some() || agents.iter().any(|agent| agent.has_memory(rules)),
            can_forget: agents.iter().any(Agent::can_forget),
        }
    }
}

pub(super) struct Worker<'p> {
    plan: &'p Plan,
    worker_state: WorkerState<'p>,
    /// Takes the counts of games that go through the loop with extras, but keep only outcomes.
    unwanted: Counters,
    extras: Extras<'p>,
    tables: Vec<Gathered<'p>>,
    block: Block,
    lanes: Lanes,
    /// Of the block's further games that have been played ahead.
    tapes: std::vec::IntoIter<Tape>,
}

impl<'p> Worker<'p> {
    pub fn new(plan: &'p Plan, cancel: &'p AtomicBool) -> Box<Self> {
        let mut extras = Extras::new(Matchup { rules: &plan.tables[0].rules, agents: &[], cancel });
        (extras.recorder, extras.arena.forfeits) =
            (plan.record.then(Recorder::default), plan.on_fault == OnFault::Forfeit);
        Box::new(Self {
            plan,
            worker_state: WorkerState::new(),
            unwanted: Counters::new(),
            extras,
            tables: Vec::new(),
            block: Block::default(),
            lanes: Lanes::default(),
            tapes: Vec::new().into_iter(),
        })
    }

    pub fn play_block(&mut self, deals: impl Iterator<Item = u64> + Clone) -> Result<Block> {
        let plan = self.plan;
        self.play_ahead(deals.clone().flat_map(|deal| {
            plan.tables_of(deal).flat_map(move |(index, table)| {
                table.games_of(deal).map(move |game| Fixture { table: index, deal, game })
            })
        }))?;
        self.start_block(|table| table.seating.games_per_deal(table.rules.sides));
        for deal in deals {
            play_deal(self, deal)?;
        }
        Ok(self.finish_block())
    }

    fn play_ahead(&mut self, fixtures: impl Iterator<Item = Fixture>) -> Result<()> {
        if self.plan.lineups().next().is_some() {
            self.tapes =
                play_ahead(self.plan, &mut self.lanes, fixtures, self.extras.matchup.cancel)?.into_iter();
        }
        Ok(())
    }

    fn start_block(&mut self, games_per_deal: impl Fn(&Table) -> u64) {
        let plan = self.plan;
        self.tables.clear();
        self.tables.extend(plan.tables.iter().map(|table| Gathered::new(plan, table, games_per_deal(table))));
        self.block = Block::default();
        self.block.totals.scores = vec![Scores::default(); self.plan.entrants.len()];
    }

    fn finish_block(&mut self) -> Block {
        let mut block = std::mem::take(&mut self.block);
        for gathered in &self.tables {
            let tally = Tally::of_block(gathered.deals, &gathered.sample, &gathered.sums, &gathered.counters);
            block.totals.tables.push(tally);
        }
        block
    }

    #[inline(always)]
    fn play_game(&mut self, index: usize, deal: u64, game: u64, keep: impl FnOnce(PlayedGame)) -> Result<()> {
        if self.extras.matchup.cancel.load(Ordering::Relaxed) {
            return Err(Error::interrupted("interrupted"));
        }
        let (plan, gathered) = (self.plan, &mut self.tables[index]);
        let (table, rules) = (gathered.table, &gathered.table.rules);
        let mut entries = gathered.chart.entries_of(game);
        (rules.sides..rules.players).for_each(|seat| entries[seat] = entries[seat - rules.sides]);
        let entries = &entries[..rules.players];
        let seated = entries.iter().map(|&entry| gathered.habits[usize::from(entry) % SEAT_SLOTS]);
        self.worker_state.prepare(table.deal(plan.root, deal, game), seated, gathered.can_forget);

        let is_timed = plan.times(deal, gathered.needs_extras);
        let played = if gathered.needs_extras || plan.record || is_timed {
            self.play_with_extras(index, deal, game, entries, is_timed)
        } else {
            (gathered.game_loop)(rules, &mut self.worker_state, &mut gathered.counters, &mut self.extras)
        };
        // Read in place: a copy would wait for the fields that were just written.
        let (Ok(stats), gathered) = (&played, &mut self.tables[index]) else { return played.map(drop) };

        let WorkerState { state, observer, .. } = &mut self.worker_state;
        let winning_hands =
            if gathered.all_stats { Some(observer.winning_hands(rules, state, stats)) } else { None };
        let winning_entry = stats.winner.map(|seat| entries[seat].into());
        gathered.sample.add_game(stats, winning_entry, winning_hands.unwrap_or_default());
        if !stats.places.is_empty() {
            gathered.sample.add_places(stats.places, entries);
        }
        gathered.counters.length(stats.end, stats.turns);
        let (rows, faults) = (&mut self.block.streams[0], &self.extras.arena.faults);
        let played = || PlayedGame {
            deal: if table.own_deals.is_some() { game } else { deal },
            stats: *stats,
            winner_entry: winning_entry,
            is_forfeit: gathered.needs_extras && !faults.is_empty(),
        };
        keep(played());
        if plan.per_game && !table.role.is_side_table() {
            played().write_row(table, game, entries, winning_hands, plan.topics, rows);
        } else if plan.per_game && table.gives_skill_win && winning_entry.is_some() {
            add_skill_win(rows, winning_entry == Some(0));
        }
        Ok(())
    }

    #[inline(never)]
    fn play_with_extras(
        &mut self,
        index: usize,
        deal: u64,
        game: u64,
        entries: &[u8],
        is_timed: bool,
    ) -> Result<GameStats> {
        let Gathered { table, all_stats, .. } = self.tables[index];
        let (rules, extras) = (&table.rules, &mut self.extras);
        extras.tape = table.lineup.as_ref().and_then(|_| self.tapes.next());
        // No bot needs to hear a game that it has played already.
        let agents = if extras.tape.is_some() { std::slice::from_ref(&NOBODY) } else { &table.agents };
        extras.matchup = Matchup { rules, agents, ..extras.matchup };
        let seated = entries.iter().map(|&entry| if extras.tape.is_some() { 0 } else { entry });
        extras.arena.seat(table.deal(self.plan.root, deal, game), seated);
        extras.recorder.iter_mut().for_each(Recorder::clear);
        extras.arena.clocks = is_timed.then(Box::default);
        let counters = if all_stats { &mut self.tables[index].counters } else { &mut self.unwanted };
        let played = loop_with_extras(rules)(rules, &mut self.worker_state, counters, extras);
        if let Some(tape) = extras.tape.take() {
            (extras.arena.faults, extras.arena.clocks) = (tape.faults, tape.clocks);
        }
        let (agent_in, mut faults) =
            (|seat: usize| &table.agents[usize::from(entries[seat])], Faults::default());
        for (seat, error) in &extras.arena.faults {
            faults.0 |= Seats::of(*seat);
            let kind = match table.role {
                Role::Skill => " (skill table)",
                Role::Panel => " (panel table)",
                _ => "",
            };
            let place = format!("game {game}, seat {seat}, table `{}`{kind}", table.label);
            agent_in(*seat).log.iter().for_each(|log| log.add_fault(&error.clone().at(&place)));
        }
        let stats = played.map_err(|error| error.in_game(game))?;
        let state = &self.worker_state.state;
        let outcome = state.outcome(rules).filter(|_| !all_stats);
        let stats = outcome.map_or(stats, |outcome| GameStats::of_outcome(state, outcome));
        let stats = faults.settle(stats, rules, state, table.role, entries);
        if faults.any() {
            self.block.totals.forfeits.entry(index).or_default().add_game(game, faults, entries);
        }
        if let Some(&by_seat) = extras.arena.clocks.as_deref() {
            let clocks = self.block.totals.clocks.entry(index).or_insert_with(|| vec![[0; 2]; rules.sides]);
            for (&entry, [decisions, nanoseconds]) in entries.iter().zip(by_seat) {
                let clock = &mut clocks[usize::from(entry)];
                *clock = [clock[0] + decisions, clock[1] + nanoseconds];
            }
        }
        if let Some(recorder) = extras.recorder.as_ref().filter(|_| !table.role.is_side_table()) {
            let name = format!("{}, game {game}{}", table.label, faults.remark(&stats));
            let bots = (0..rules.players).map(|seat| agent_in(seat).label.as_str()).collect();
            recorder.write_line(
                &mut self.block.streams[1],
                &Heading { name, game: Some(game), bots, ..Heading::default() },
                rules,
                state,
            );
        }
        Ok(stats)
    }

    /// Adds every table's sample to its sums, once all have played the deal.
    #[inline(always)]
    fn finish_deal(&mut self, deal: u64) {
        for (index, table) in self.plan.tables_of(deal) {
            let (earlier, [own, ..]) = self.tables.split_at_mut(index) else { break };
            own.deals += 1;
            own.sums.add(&own.sample);
            if let Some(baseline) = table.baseline.and_then(|baseline| earlier.get(baseline)) {
                own.sums.add_pair(&own.sample, &baseline.sample);
            }
        }
        if !self.plan.entrants.is_empty() {
            self.add_scores();
        }
        self.block.totals.deals += 1;
    }

    fn add_scores(&mut self) {
        let mut tables = self.plan.tables.iter().zip(&self.tables).peekable();
        for (variant, &entrants) in self.plan.entrants.iter().enumerate() {
            let scores = &mut [0; crate::input::limits::ENTRANTS][..entrants];
            while let Some((table, gathered)) = tables.next_if(|(table, _)| table.variant == variant) {
                if let (Role::Pairing { hero, rival }, (wins, won_games)) =
                    (table.role, gathered.sample.wins())
                {
                    let score = i64::from(wins) * table.rules.sides as i64 - i64::from(won_games);
                    scores[hero] += score;
                    scores[rival] -= score;
                }
            }
            self.block.totals.scores[variant].add_deal(scores);
        }
    }
}

crate::cpu::for_each_cpu! {
    fn play_deal(worker: &mut Worker, deal: u64) -> Result<()> {
        for (index, table) in worker.plan.tables_of(deal) {
            worker.tables[index].sample.clear();
            for game in table.games_of(deal) {
                worker.play_game(index, deal, game, drop)?;
            }
        }
        worker.finish_deal(deal);
        Ok(())
    }
}

/// Plays game number `game` of every table, as the whole run would.
pub(crate) fn play_one_game(plan: &Plan, game: u64, cancel: &AtomicBool) -> Result<Block> {
    let (mut worker, mut games) = (Worker::new(plan, cancel), Vec::new());
    worker.start_block(|_| 1);
    // Only side tables leave out deals, and theirs are numbered as their games are.
    let fixtures = || {
        let deal_at = |table: &Table| game / table.seating.games_per_deal(table.rules.sides);
        plan.tables_of(game).map(move |(index, table)| Fixture { table: index, deal: deal_at(table), game })
    };
    worker.play_ahead(fixtures())?;
    for Fixture { table, deal, game } in fixtures() {
        worker.play_game(table, deal, game, |played| games.push(played))?;
    }
    worker.finish_deal(game);
    Ok(Block { games, ..worker.finish_block() })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bots::{BotKind, BotSpec};
    use crate::random::Seed;
    use crate::sim::referee::{POLICIES, Referee, SCRIPTED};
    use crate::stats::Topics;

    #[test]
    fn every_cpu_and_scope_plays_the_same_games_without_the_heap() {
        let cancel = AtomicBool::new(false);
        for seed in 0..200 {
            let rules = &crate::rules::arbitrary::rules(seed);
            let players = [BotKind::Greedy, BotKind::Random]
                .map(|kind| Agent::of_spec(&BotSpec::new(kind), rules).unwrap());
            let [portable, dispatched] = [false, true].map(|is_dispatched| {
                let (worker_state, counters) = (&mut WorkerState::new(), &mut Counters::new());
                let extras = &mut Extras::new(Matchup { rules, agents: &[], cancel: &cancel });
                let seated = (0..rules.players).map(|seat| Habits::of(&players[seat % 2]));
                worker_state.prepare(Seed::for_play(seed), seated.clone(), false);
                let unobserved =
                    || _ = leanest_loop(rules, false, false)(rules, worker_state, counters, extras);
                assert_eq!(allocation_counter::measure(unobserved).count_total, 0);
                worker_state.prepare(Seed::for_play(seed), seated, false);
                let stats = if is_dispatched {
                    leanest_loop(rules, false, true)(rules, worker_state, counters, extras)
                } else {
                    let WorkerState { state, chance, seats, observer } = worker_state;
                    Referee::<true, POLICIES, SCRIPTED> { rules, chance, seats, observer, counters, extras }
                        .play(state)
                };
                let sample = Sample::new(rules, true, Topics::NONE, 1);
                (
                    stats.unwrap(),
                    worker_state.state.hands,
                    Tally::of_block(1, &sample, &BlockSums::EMPTY, counters),
                )
            });
            assert_eq!(portable, dispatched);
        }
    }
}

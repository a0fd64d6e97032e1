//! One thread's share of a run: plays a block of deals at every table and tallies them.

use super::extras::{Extras, Occupant, Place};
use super::loops::{GameLoop, leanest_loop, play_with_everything};
use super::referee::Seat;
use super::rows::{Row, add_skill_win};
use super::seating::SeatingChart;
use super::{Plan, Player, Role, Seating, Table, Totals};
use crate::bots::{Brain, Never, Policy};
use crate::cards::{MAX_SEATS, SEAT_SLOTS};
use crate::engine::{Attention, Dealer, State};
use crate::error::{Error, Result};
use crate::notation::Recorder;
use crate::random::{Purpose, Stream};
use crate::stats::{BlockSums, Counters, GameStats, Sample, Scores, Tally, Watch};
use std::sync::atomic::{AtomicBool, Ordering};

/// A tournament times the decisions of one deal in this many, since reading the clock slows fast bots.
const TIMED_EVERY: u64 = 16;

/// The results of some consecutive deals.
#[derive(Default)]
pub(crate) struct Block {
    pub totals: Totals,
    /// Lines of `games.csv`, and of the record file.
    pub streams: [Vec<u8>; 2],
}

/// What one table gathers during a block.
struct Gathered {
    chart: SeatingChart,
    sample: Sample,
    sums: BlockSums,
    counters: Counters,
    /// For the games that need no extras.
    game_loop: GameLoop,
    has_boxed_bots: bool,
    can_forget: bool,
}

pub(super) struct Worker<'p> {
    plan: &'p Plan,
    state: State,
    seats: [Seat<'p>; SEAT_SLOTS],
    watch: Watch,
    /// Takes the counts of games that go through the loop with everything, but keep only outcomes.
    unwanted: Counters,
    extras: Extras<'p>,
    tables: Vec<Gathered>,
    block: Block,
}

impl<'p> Worker<'p> {
    pub fn new(plan: &'p Plan, cancel: &'p AtomicBool) -> Box<Self> {
        let seats = std::array::from_fn(|_| Seat {
            stream: Stream::new(0),
            policy: &Policy::Random,
            never: Never::default(),
            notice_jump: 1.0,
        });
        let extras = Extras::new(plan.record.then(Recorder::default), plan.on_fault, cancel);
        Box::new(Self {
            plan,
            state: State::new(),
            seats,
            watch: Watch::new(),
            unwanted: Counters::new(),
            extras,
            tables: Vec::new(),
            block: Block::default(),
        })
    }

    pub fn play_block(&mut self, deals: impl Iterator<Item = u64>) -> Result<Block> {
        self.start_block(|table| table.seating.games_per_deal(table.rules.sides));
        for deal in deals {
            play_deal(self, deal)?;
        }
        Ok(self.finish_block())
    }

    fn start_block(&mut self, games_per_deal: impl Fn(&Table) -> u64) {
        self.tables.clear();
        self.tables.extend(self.plan.tables.iter().map(|table| Gathered {
            sample: Sample::new(
                &table.rules,
                self.plan.watches(table),
                self.plan.topics,
                games_per_deal(table) as u32,
            ),
            chart: SeatingChart::new(table.seating, self.plan.root, table.rules.sides),
            sums: BlockSums::EMPTY,
            counters: Counters::new(),
            has_boxed_bots: table.players.iter().any(|player| matches!(player.brain, Brain::Boxed { .. })),
            game_loop: leanest_loop(
                table.rules.scope,
                table.players.iter().all(Player::is_plain_random),
                self.plan.watches(table),
            ),
            can_forget: table.players.iter().any(|player| player.attention.forget_uno > 0.0),
        }));
        self.block = Block::default();
        self.block.totals.scores = vec![Scores::default(); self.plan.entrants.len()];
    }

    fn finish_block(&mut self) -> Block {
        let mut block = std::mem::take(&mut self.block);
        for gathered in &self.tables {
            let tally =
                Tally::of_block(block.totals.deals, &gathered.sample, &gathered.sums, &gathered.counters);
            block.totals.tables.push(tally);
        }
        block
    }

    #[inline(always)]
    fn play_game(&mut self, index: usize, deal: u64, game: u64) -> Result<()> {
        if self.extras.cancel.load(Ordering::Relaxed) {
            return Err(Error::interrupted("interrupted"));
        }
        let (plan, table) = (self.plan, &self.plan.tables[index]);
        let (rules, seed) = (&table.rules, plan.root.deal(deal));
        let mut entries = self.tables[index].chart.entries_of(game);
        (rules.sides..rules.players).for_each(|seat| entries[seat] = entries[seat - rules.sides]);
        let entries = &entries[..rules.players];
        for (seat, (chair, &entry)) in self.seats.iter_mut().zip(entries).enumerate() {
            *chair = Seat::of(&table.players[usize::from(entry)], seed.stream(Purpose::Bot(seat)));
        }
        let mut attention;
        let mut dealer = Dealer::new(seed.stream(Purpose::Cards));
        if self.tables[index].can_forget {
            attention = [Attention::PERFECT; MAX_SEATS];
            attention
                .iter_mut()
                .zip(entries)
                .for_each(|(seat, &entry)| *seat = table.players[usize::from(entry)].attention);
            dealer = dealer.with_lapses(seed.stream(Purpose::Uno), &attention[..rules.players]);
        }

        let all_stats = plan.watches(table);
        let is_timed = !plan.entrants.is_empty()
            && (deal.is_multiple_of(TIMED_EVERY) || self.tables[index].has_boxed_bots);
        let stats = if self.tables[index].has_boxed_bots || plan.record || is_timed {
            self.play_with_extras(index, game, entries, &mut dealer, (all_stats, is_timed))?
        } else {
            let Gathered { game_loop, counters, .. } = &mut self.tables[index];
            game_loop(
                rules,
                &mut self.state,
                &mut dealer,
                &mut self.seats,
                &mut self.watch,
                counters,
                &mut self.extras,
            )?
        };

        let winning_hands = all_stats.then(|| self.watch.winning_hands(rules, &self.state, &stats));
        let winning_entry = stats.winner.map(|seat| entries[seat].into());
        self.tables[index].sample.add_game(&stats, winning_entry, winning_hands.unwrap_or_default());
        self.tables[index].counters.length(stats.end, stats.turns);
        let rows = &mut self.block.streams[0];
        if plan.per_game && table.role != Role::Skill {
            let is_forfeit = self.tables[index].has_boxed_bots && self.extras.faults.any();
            Row { variant: &table.cell, game, deal, entries, stats: &stats, winning_hands, is_forfeit }
                .write(rules.ranks, plan.topics, rows);
        } else if plan.per_game && table.gives_skill_win && winning_entry.is_some() {
            add_skill_win(rows, winning_entry == Some(0));
        }
        Ok(())
    }

    #[inline(never)]
    fn play_with_extras(
        &mut self,
        index: usize,
        game: u64,
        entries: &[u8],
        dealer: &mut Dealer,
        (all_stats, is_timed): (bool, bool),
    ) -> Result<GameStats> {
        let table = &self.plan.tables[index];
        let (rules, extras) = (&table.rules, &mut self.extras);
        extras.place = Some(Place { table, game });
        extras.occupants.clear();
        extras.occupants.extend(entries.iter().enumerate().map(|(seat, &entry)| {
            let player = &table.players[usize::from(entry)];
            Occupant { player, instance: player.instances[seat / rules.sides] }
        }));
        extras.clocks = is_timed.then(Default::default);
        let counters = if all_stats { &mut self.tables[index].counters } else { &mut self.unwanted };
        let stats = play_with_everything(
            rules,
            &mut self.state,
            dealer,
            &mut self.seats,
            &mut self.watch,
            counters,
            extras,
        )
        .map_err(|error| error.in_game(game))?;
        let outcome = self.state.outcome(rules).filter(|_| !all_stats);
        let stats = outcome.map_or(stats, |outcome| GameStats::of_outcome(&self.state, outcome));
        let stats = extras.faults.settle(stats, rules, &self.state, table.role, entries);
        if extras.faults.any() {
            self.block.totals.forfeits.entry(index).or_default().add_game(game, &extras.faults, entries);
        }
        for occupant in extras.occupants.iter().filter(|it| !it.player.keeps(it.instance)) {
            extras.instances[occupant.instance] = None;
        }
        if let Some(by_seat) = extras.clocks {
            let clocks = self.block.totals.clocks.entry(index).or_insert_with(|| vec![[0; 2]; rules.sides]);
            for (&entry, [decisions, nanoseconds]) in entries.iter().zip(by_seat) {
                let clock = &mut clocks[usize::from(entry)];
                *clock = [clock[0] + decisions, clock[1] + nanoseconds];
            }
        }
        if let Some(recorder) = extras.recorder.as_ref().filter(|_| table.role != Role::Skill) {
            let name =
                serde_json::json!(format!("{}, game {game}{}", table.label, extras.faults.remark(&stats)));
            let bots: serde_json::Value =
                extras.occupants.iter().map(|it| it.player.label.as_str()).collect();
            let heading =
                format_args!(r#""name":{name},"game":{game},"bots":{bots},"rules":{}"#, table.rules_json);
            recorder.write(&mut self.block.streams[1], heading, rules, &self.state);
        }
        Ok(stats)
    }

    /// Adds every table's sample to its sums, once all have played the deal.
    #[inline(always)]
    fn finish_deal(&mut self) {
        for (index, table) in self.plan.tables.iter().enumerate() {
            let (earlier, [own, ..]) = self.tables.split_at_mut(index) else { break };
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
        for (index, Table { seating, rules, .. }) in worker.plan.tables.iter().enumerate() {
            worker.tables[index].sample.clear();
            let games = seating.games_per_deal(rules.sides);
            for game in deal * games..(deal + 1) * games {
                worker.play_game(index, deal, game)?;
            }
        }
        worker.finish_deal();
        Ok(())
    }
}

/// Plays game number `game` of every table, as the whole run would.
pub(crate) fn play_one_game(plan: &Plan, game: u64, cancel: &AtomicBool) -> Result<Block> {
    let mut worker = Worker::new(plan, cancel);
    worker.start_block(|_| 1);
    for (index, table) in plan.tables.iter().enumerate() {
        worker.play_game(index, game / Seating::games_per_deal(table.seating, table.rules.sides), game)?;
    }
    worker.finish_deal();
    Ok(worker.finish_block())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bots::BotSpec;
    use crate::random::Seed;
    use crate::sim::referee::{POLICIES, Referee};
    use crate::stats::Topics;

    #[test]
    fn every_cpu_and_scope_plays_the_same_games_without_the_heap() {
        let (plan, cancel) = (Plan::new(Seed::for_play(0), Vec::new()), AtomicBool::new(false));
        for seed in 0..100 {
            let rules = &crate::rules::arbitrary::rules(seed);
            let Brain::Policy(greedy) =
                Player::of_spec(&BotSpec::new(crate::bots::Kind::Greedy), rules).unwrap().brain
            else {
                panic!("greedy is a policy");
            };
            let [portable, dispatched] = [false, true].map(|is_dispatched| {
                let Worker { mut state, mut seats, mut watch, mut extras, .. } = *Worker::new(&plan, &cancel);
                seats[0].policy = &greedy;
                let (dealer, counters) = (&mut Dealer::new(Stream::new(seed)), &mut Counters::new());
                let (seats, watch, extras) = (&mut seats, &mut watch, &mut extras);
                let unwatched = || {
                    _ = leanest_loop(rules.scope, false, false)(
                        rules,
                        &mut state,
                        &mut dealer.clone(),
                        seats,
                        watch,
                        counters,
                        extras,
                    )
                };
                assert_eq!(allocation_counter::measure(unwatched).count_total, 0);
                let stats = match is_dispatched {
                    true => leanest_loop(rules.scope, false, true)(
                        rules, &mut state, dealer, seats, watch, counters, extras,
                    ),
                    false => {
                        Referee::<true, POLICIES, true> { rules, dealer, seats, watch, counters, extras }
                            .play(&mut state)
                    }
                };
                (
                    stats.unwrap(),
                    state.hands,
                    Tally::of_block(
                        1,
                        &Sample::new(rules, true, Topics::NONE, 1),
                        &BlockSums::EMPTY,
                        counters,
                    ),
                )
            });
            assert_eq!(portable, dispatched);
        }
    }
}

use super::tests::{Arrays, GO_ON, options};
use super::{
    Answers, BotFunction, Decisions, Env, FunctionBot, FunctionOptions, OwnedGame, Roster, Samples,
    SelfPlayOptions, Setup, Slots,
};
use crate::bots::{Agent, BotSpec};
use crate::error::Error;
use crate::random::Seed;
use crate::rules::{Rules, arbitrary};
use crate::sim::{Plan, Seating, Table};
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

/// Takes the lowest legal number, and checks what it is given against the position's game.
#[derive(Default)]
struct Lowest {
    /// By slot: the seed of its seat.
    seeds: Mutex<HashMap<usize, u64>>,
}

impl BotFunction for Lowest {
    fn act(&self, all: Decisions) -> Result<Answers, Error> {
        let masks = all.action_mask.chunks(all.action_mask.len() / all.rows);
        let observations = all.observation.chunks(all.observation.len() / all.rows);
        for (position, observation) in all.positions.iter().zip(observations) {
            let known = self.seeds.lock().unwrap().insert(position.slot, position.seed);
            assert!(position.is_first || known == Some(position.seed));
            if position.actions.len() % 16 == 0 && position.actions.len() < 100 {
                let game = OwnedGame::sampled_at(position)?;
                assert_eq!(game.observation(game.to_act().unwrap())?, observation);
            }
        }
        let actions = masks.map(|mask| mask.iter().position(|&is_legal| is_legal).unwrap() as i64).collect();
        Ok(Answers { actions, time: Default::default() })
    }
}

fn lowest(batch_size: usize) -> FunctionBot {
    let options = FunctionOptions {
        name: "lowest".into(),
        encoding: 1,
        stateless: true,
        wants_positions: true,
        batch_size,
    };
    FunctionBot::new(options, Arc::new(Lowest::default()), Slots::default()).unwrap()
}

fn short_rules(seed: u64) -> Rules {
    let mut rules = arbitrary::rules(seed);
    rules.options.set("max_turns", &crate::input::Node::new("150", "")).unwrap();
    Rules::compile(rules.options, rules.players).unwrap()
}

const RIVALS: [&str; 4] = ["greedy:forget_uno=0.5", "network", "random", "casual"];

#[test]
fn a_function_plays_the_same_games_in_a_run_an_env_and_a_data_set() {
    for seed in 0..32 {
        let (rules, rival) = (short_rules(seed), RIVALS[seed as usize % RIVALS.len()]);
        let (setup, functions) = (Setup::of(rules.clone()), vec![lowest(1 + seed as usize % 7)]);
        let mut own = BotSpec::parse("@lowest", "".as_ref(), &rules.options, rules.players).unwrap();
        own.supply(&functions);
        let mut agents = vec![Agent::named(rival, &rules).unwrap(); rules.sides];
        agents[0] = Agent::of_spec(&own, &rules).unwrap();
        let plan = Plan::new(Seed::for_play(seed), vec![Table::new(rules, agents, Seating::Rotate)]);
        let block = Plan { record: true, all_stats: true, ..plan }.block(0..12).unwrap();
        let decisions = |line: &str| line[line.find(r#""rules":"#).unwrap()..].trim().to_owned();
        let of_run = Vec::from_iter(str::from_utf8(block.records()).unwrap().lines().map(decisions));

        let roster = Roster { functions, ..Roster::of(&["@lowest", rival]) };
        let wanted = SelfPlayOptions { games: 12, seed, threads: Some(2), records: true };
        let mut samples = Samples::of_bots(&setup, &roster, wanted).unwrap();
        while samples.next_chunk(1000, &GO_ON).unwrap().is_some() {}
        assert!(
            of_run.iter().cloned().eq(samples.take_records().iter().map(|it| decisions(it))),
            "seed {seed}"
        );

        let roster =
            Roster { partner: Some(roster.bots[0].clone()), bots: roster.bots[1..].into(), ..roster };
        let mut env = Env::new(&[setup], options(5, 1, Some(12)), Some(&roster), seed).unwrap();
        let mut arrays = Arrays::of(&env);
        let mut records = env.reset(None, arrays.step(), &GO_ON).unwrap().records;
        while records.len() < 12 {
            records.extend(env.step_with(&roster.functions[0], arrays.step(), &GO_ON).unwrap().records);
        }
        assert!(records.iter().all(|line| of_run.contains(&decisions(line))), "seed {seed}");
        assert_eq!(env.wins().1, block.totals.tables[0].entry(0).1, "seed {seed}");
    }
}

#[test]
fn steps_against_a_mixture_depend_on_no_thread_batch_size_or_saving() {
    for seed in 0..12 {
        let setup = Setup::of(short_rules(seed));
        let [mut one, mut many] = [(1, 1000), (3, 17)].map(|(threads, batch_size)| {
            let mixture = vec![("@lowest".into(), 3.0), ("greedy".into(), 1.0), ("network".into(), 0.0)];
            let roster = Roster { bots: vec![mixture], partner: None, functions: vec![lowest(batch_size)] };
            let options = super::EnvOptions { records: false, ..options(260, threads, None) };
            Env::new(std::slice::from_ref(&setup), options, Some(&roster), seed).unwrap()
        });
        let (mut own, mut theirs) = (Arrays::of(&one), Arrays::of(&many));
        let opponents = one
            .reset(None, own.step(), &GO_ON)
            .and(many.reset(None, theirs.step(), &GO_ON))
            .unwrap()
            .opponents;
        let share = opponents.iter().filter(|&&it| one.names()[it as usize] == "lowest").count() as f64
            / opponents.len() as f64;
        assert!((0.65..0.85).contains(&share) && one.names().len() == 3, "{share}");
        for step in 0..8 {
            if step == 4 {
                let (text, functions) = many.save().unwrap();
                many = Env::load(&text, functions).unwrap();
            }
            let actions = own.first_legal();
            let [ended, other] = [(&mut one, &mut own), (&mut many, &mut theirs)]
                .map(|(env, arrays)| env.step(&actions, &[], arrays.step(), &GO_ON).unwrap());
            assert!(
                own == theirs
                    && (ended.observations, ended.opponents) == (other.observations, other.opponents),
                "seed {seed}"
            );
        }
    }
}

use super::trail::Trail;
use super::{Encoding, Env, EnvOptions, OwnedGame, Roster, Samples, SelfPlayOptions, Setup, Step};
use crate::cards::{Action, Face, Hand, Seats};
use crate::engine::tests::assert_cards_are_conserved;
use crate::engine::{Ask, Game, State, Zone};
use crate::notation::{RecordFile, replay};
use crate::random::Stream;
use crate::rules::{PRESETS, Rules, arbitrary};
use crate::sim::{Batch, Bot};
use std::path::Path;
use std::sync::atomic::AtomicBool;

pub(super) static GO_ON: AtomicBool = AtomicBool::new(false);

pub(super) fn any_action(game: &OwnedGame, stream: &mut Stream) -> Option<Action> {
    game.legal().iter().nth(stream.below(game.legal().len()))
}

/// A game under random rules, stopped at a random decision or at its end.
pub(super) fn game_under_way(seed: u64) -> OwnedGame {
    let (mut game, stream) = (OwnedGame::new(arbitrary::rules(seed), seed), &mut Stream::new(!seed));
    for _ in 0..stream.below(150) {
        any_action(&game, stream).into_iter().for_each(|action| game.step(action).unwrap());
    }
    game
}

fn assert_replays(line: String) {
    let mut file = RecordFile::new(Path::new("record"), std::io::Cursor::new(line.clone()));
    let (_, record) = file.next_record().unwrap().unwrap();
    assert_eq!(replay(&record, |_, _| {}).map(drop), Ok(()), "{line}");
}

fn hands(game: &OwnedGame) -> Vec<String> {
    (0..game.rules().players).map(|seat| format!("{:?}", game.view(seat).unwrap().hand())).collect()
}

#[test]
fn an_owned_game_is_the_borrowed_one_and_its_numbers_are_its_actions() {
    for seed in 0..300 {
        let (rules, stream) = (arbitrary::rules(seed), &mut Stream::new(seed));
        let (mut owned, mut borrowed) = (OwnedGame::new(rules.clone(), seed + 1), Game::new(&rules, seed));
        owned.reset(seed);
        while let Some(seat) = owned.to_act() {
            assert_eq!((Some(seat), owned.legal()), (borrowed.to_act(), borrowed.legal()));
            let (encoding, next) = (owned.encoding(), (seat + 1) % rules.players);
            assert_eq!(
                owned.view(seat).unwrap().known_cards(next),
                borrowed.view(seat).unwrap().known_cards(next)
            );
            for (number, is_legal) in owned.action_mask().into_iter().enumerate() {
                let action = encoding.action(number, seat).unwrap();
                assert_eq!(owned.legal().contains(action), is_legal);
                assert_eq!(encoding.choice_of(owned.play.state.pending, number).is_some(), is_legal);
            }
            let action = any_action(&owned, stream).unwrap();
            let number = encoding.number(action, seat).unwrap();
            owned.step(action).and(borrowed.step(action)).unwrap();
            assert_eq!(owned.play.actions.last(), Some(&(number as u8)));
        }
        assert_eq!(owned.outcome(), borrowed.outcome());
        assert_replays(owned.record());
    }
}

/// The trail follows every card with all of them in sight, and so shares no reasoning with the information state.
#[test]
fn what_a_seat_is_certain_of_is_true_and_a_sampled_world_has_every_card_that_it_has_seen() {
    let holds = |whole: &Hand, part: Vec<Face>| {
        part.iter()
            .all(|face| part.iter().filter(|&other| other == face).count() as u32 <= whole.copies(*face))
    };
    let mut seen_cards = 0;
    for (seed, game) in (0..600).map(|seed| (seed, game_under_way(seed))) {
        let (Some(viewer), rules) = (game.to_act(), game.rules()) else { continue };
        let (view, mut trail) = (game.view(viewer).unwrap(), Trail::new(rules, viewer, 0));
        game.play.retold(&game.setup, Seats::NONE, &mut |state: &State, event| trail.follow(state, event));
        let world = Game::sample(&view, game.legal(), seed);
        assert_cards_are_conserved(rules, &world.state);
        assert_eq!((world.state.public, world.legal()), (*view.table, game.legal()));
        assert!(holds(&world.state.aside, trail.seen_in(Zone::Aside).collect()), "seed {seed}");
        for seat in 0..rules.players {
            let (known, seen) = (view.known_cards(seat), Vec::from_iter(trail.seen_in(Zone::Hand(seat))));
            seen_cards += if seat == viewer { 0 } else { seen.len() };
            assert!(holds(game.play.state.hand(seat), known.each_copy().collect()), "seed {seed}");
            // Once a card has been passed out of sight, the trail knows more than the viewer.
            assert!(holds(world.state.hand(seat), seen) || !trail.passes.is_empty(), "seed {seed}");
            assert_eq!(world.view(viewer).unwrap().known_cards(seat), known);
        }
    }
    assert!(seen_cards > 500, "{seen_cards}");
}

#[test]
fn a_color_named_for_a_wild_that_cancels_a_roulette_is_observed() {
    let changes = [("effects.5", "roulette"), ("wild_cancels", "true"), ("hand_size", "3")];
    let cards = ["r-5", "b-1", "b-2", "wild", "g-1", "g-2", "r-9"];
    let mut game =
        OwnedGame::dealt(Rules::with_options("classic", 2, &changes).unwrap(), &cards, &[]).unwrap();
    ["r-5", "wild", "blue"].into_iter().for_each(|action| game.step(action.parse().unwrap()).unwrap());
    let column = game.encoding().features().iter().position(|name| name == "seat-1.named.blue").unwrap();
    assert_eq!(game.observation(0).unwrap()[column], 1);
}

#[test]
fn what_an_observation_calls_known_is_true() {
    let mut known_cards = 0;
    for seed in 0..400 {
        let game = game_under_way(seed);
        let (players, features) = (game.rules().players, game.encoding().features());
        let seat = seed as usize % players;
        let (observation, view) = (game.observation(seat).unwrap(), game.view(seat).unwrap());
        for (name, &value) in features.iter().zip(&observation) {
            let card = |name: &str| game.rules().ranks.card(game.rules().ranks.read_card(name).unwrap());
            let value = usize::from(value);
            match name.split('.').collect::<Vec<_>>()[..] {
                ["hand", name] => assert_eq!(value, view.hand().count(card(name))),
                ["played", name] => {
                    let pile = view.play_pile().iter().copied().chain([view.top()]);
                    assert_eq!(value, pile.filter(|&played| played == card(name)).count());
                }
                [other, "known", name] => {
                    let other = (seat + other["seat-".len()..].parse::<usize>().unwrap()) % players;
                    assert!(value <= game.view(other).unwrap().hand().count(card(name)), "seed {seed}");
                    known_cards += value;
                }
                _ => {}
            }
        }
    }
    assert!(known_cards > 500, "{known_cards}");
}

#[test]
fn games_that_differ_only_in_hidden_cards_look_the_same() {
    let mut different = 0;
    for seed in 0..400 {
        let game = game_under_way(seed);
        let seat = game.to_act().filter(|_| seed % 3 > 0).unwrap_or(seed as usize % game.rules().players);
        let mut other = game.resample(seat, seed).unwrap();
        different += usize::from(hands(&other) != hands(&game));
        assert!(other.events(seat).unwrap().starts_with(&game.events(seat).unwrap()), "seed {seed}");
        if game.to_act().is_none_or(|asked| asked == seat) {
            assert_eq!(other.observation(seat), game.observation(seat), "seed {seed}");
            assert_eq!(other.events_json(seat), game.events_json(seat));
            assert_eq!((other.view_json(seat), other.to_act()), (game.view_json(seat), game.to_act()));
        }
        if game.to_act() == Some(seat) {
            assert_eq!(other.action_mask(), game.action_mask());
            assert_eq!(other.ask_until("greedy", Some(1), &GO_ON), game.ask_until("greedy", Some(1), &GO_ON));
        }
        let mut loaded = OwnedGame::load(&other.save().unwrap()).unwrap();
        while let Some(action) = any_action(&other, &mut Stream::new(other.play.actions.len() as u64)) {
            other.step(action).and(loaded.step(action)).unwrap();
        }
        assert_eq!((loaded.record(), loaded.observation(seat)), (other.record(), other.observation(seat)));
        assert_replays(other.record());
    }
    assert!(different > 300, "{different}");
}

/// Every position of some games in which choices are often hidden, and mostly passed up.
fn positions_with_hidden_choices(games: u64) -> impl Iterator<Item = OwnedGame> {
    let changes = [
        ("jump_in", "adds"),
        ("sets", "true"),
        ("draw_stacking", "same"),
        ("effects.5", "shed"),
        ("effects.7", "swap"),
    ];
    let rules = Rules::with_options("classic", 4, &changes).unwrap();
    (0..games).flat_map(move |seed| {
        let mut stream = Stream::new(seed);
        let next = move |game: &OwnedGame| {
            let passes = game.legal().contains(Action::Pass) && stream.chance(0.7);
            let (mut game, action) = (game.clone(), any_action(game, &mut stream)?);
            game.step(if passes { Action::Pass } else { action }).ok().map(|()| game)
        };
        std::iter::successors(Some(OwnedGame::new(rules.clone(), seed)), next).take(25)
    })
}

#[test]
fn a_resampled_game_does_not_know_that_another_seat_is_asked() {
    // The most that such a question recurs by chance, which a leak would make 1.
    let limits = [
        (Ask::JumpIn, 0.2),
        (Ask::Answer, 0.6),
        (Ask::PlayDrawn, 0.5),
        (Ask::Continue, 0.6),
        (Ask::Shed, 0.6),
        (Ask::Play, 0.95),
    ];
    let mut counts = [(0.0, 0.0); 6];
    for (seed, game) in (0..).zip(positions_with_hidden_choices(150)) {
        let Some(kind) = limits.iter().position(|limit| Some(limit.0) == game.legal().asks()) else {
            continue;
        };
        if counts[kind].1 == 150.0 {
            continue;
        }
        let viewer = (game.to_act().unwrap() + 1 + seed as usize % 3) % 4;
        let other = game.resample(viewer, seed).unwrap();
        let moment = |game: &OwnedGame| (game.to_act(), game.legal().asks(), game.events(viewer));
        assert!(other.events(viewer).unwrap().starts_with(&game.events(viewer).unwrap()));
        counts[kind] = (counts[kind].0 + f64::from(moment(&other) == moment(&game)), counts[kind].1 + 1.0);
    }
    for ((ask, limit), (recurred, asked)) in limits.into_iter().zip(counts) {
        assert!(asked >= 40.0 && recurred > 0.0 && recurred < limit * asked, "{ask}: {recurred} of {asked}");
    }
}

#[test]
fn a_seat_cannot_tell_that_another_has_passed_up_a_jump_in() {
    let (mut passes, mut still_held) = (0, 0);
    for (seed, mut game) in (0..).zip(positions_with_hidden_choices(150)) {
        let (Some(passer), Some(Ask::JumpIn)) = (game.to_act(), game.legal().asks()) else { continue };
        let card = game.view(passer).unwrap().top();
        game.step(Action::Pass).unwrap();
        let Some(seat) = game.to_act().filter(|&seat| seat != passer) else { continue };
        let other = game.resample(seat, seed).unwrap();
        let known = |game: &OwnedGame| {
            let advice =
                ["random", "network", "mcts:iterations=16"].map(|bot| game.ask_until(bot, Some(1), &GO_ON));
            (game.view_json(seat), game.events_json(seat), game.observation(seat), game.action_mask(), advice)
        };
        assert_eq!(known(&other), known(&game), "position {seed}");
        passes += 1;
        still_held += other.view(passer).unwrap().hand().count(card);
    }
    assert!(passes > 100 && still_held * 5 < passes, "{still_held} of {passes}");
}

#[test]
fn the_search_tells_its_own_policy_and_value() {
    let (mut asked, mut mixed, mut revalued) = (0, 0, 0);
    for game in (0..60).map(game_under_way).filter(|game| game.to_act().is_some()) {
        let (search, network) = (game.ask("mcts:iterations=64").unwrap(), game.ask("network").unwrap());
        let shares = search.probabilities.unwrap();
        let chosen = shares.iter().find(|(action, _)| *action == search.action).unwrap().1;
        assert!(shares.iter().all(|&(action, share)| game.legal().contains(action) && share <= chosen));
        assert!((shares.iter().map(|(_, share)| share).sum::<f32>() - 1.0).abs() < 1e-5);
        assert!((0.0..=1.0).contains(&search.value.unwrap()));
        asked += 1;
        mixed += usize::from(chosen < 0.99);
        revalued += usize::from(search.value != network.value);
    }
    assert!(asked > 20 && mixed * 4 > asked && revalued * 4 > asked * 3, "{asked} {mixed} {revalued}");
}

/// If a resampled hand knew of the real one, it would share more cards with it than with another sample.
#[test]
fn a_resampled_hand_is_no_closer_to_the_real_one_than_to_another() {
    for preset in PRESETS {
        let (mut with_real, mut with_sample) = (0, 0);
        for seed in 0..150 {
            let (mut game, stream) =
                (OwnedGame::new(Rules::new(preset, 2).unwrap(), seed), &mut Stream::new(seed));
            (0..25).for_each(|_| any_action(&game, stream).into_iter().for_each(|it| game.step(it).unwrap()));
            let sample = game.resample(0, seed).unwrap();
            // Far from the real game, whatever one step of resampling leaves of it.
            let stranger =
                (1..4).fold(game.clone(), |game, step| game.resample(0, seed + 1000 * step).unwrap());
            let shared = |other: &OwnedGame| {
                let (one, other) = (sample.play.state.hand(1), other.play.state.hand(1));
                game.rules()
                    .ranks
                    .faces()
                    .iter()
                    .map(|face| one.copies(face).min(other.copies(face)))
                    .sum::<u32>()
            };
            (with_real, with_sample) = (with_real + shared(&game), with_sample + shared(&stranger));
        }
        assert!(
            f64::from(with_real) < 1.15 * f64::from(with_sample) + 10.0,
            "{preset}: {with_real} {with_sample}"
        );
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Arrays {
    observation: Vec<u8>,
    action_mask: Vec<bool>,
    numbers: [Vec<i64>; 2],
    rewards: [Vec<f32>; 2],
    flags: [Vec<bool>; 3],
}

impl Arrays {
    pub(super) fn of(env: &Env) -> Self {
        let (games, encoding) = (env.options.size, env.setups()[0].encoding());
        Self {
            observation: vec![0; games * encoding.features().len()],
            action_mask: vec![false; games * encoding.actions().len()],
            numbers: [(); 2].map(|()| vec![0; games]),
            rewards: [env.schedule.seats, 1].map(|width| vec![0.0; games * width]),
            flags: [(); 3].map(|()| vec![false; games]),
        }
    }

    pub(super) fn step(&mut self) -> Step<'_> {
        let Self { observation, action_mask, numbers: [seat, game], rewards: [rewards, reward], flags } =
            self;
        let [terminated, truncated, illegal] = flags;
        Step {
            observation,
            action_mask,
            hidden_state: &mut [],
            seat,
            game,
            rewards,
            reward,
            terminated,
            truncated,
            illegal,
        }
    }

    pub(super) fn first_legal(&self) -> Vec<i64> {
        let rows = self.action_mask.chunks(self.action_mask.len() / self.flags[0].len());
        rows.map(|row| row.iter().position(|&is_legal| is_legal).unwrap_or(0) as i64).collect()
    }
}

pub(super) fn options(size: usize, threads: usize, games: Option<u64>) -> EnvOptions {
    EnvOptions {
        size,
        threads: Some(threads),
        hidden_state: false,
        records: true,
        illegal_loses: false,
        games,
    }
}

struct LowestNumber(std::sync::Arc<Setup>);

impl crate::Strategy for LowestNumber {
    fn decide(
        &mut self,
        view: &crate::View,
        legal: crate::Actions,
        _: &mut crate::Context,
    ) -> Result<Action, crate::Error> {
        Ok(legal.iter().min_by_key(|&action| self.0.encoding.number(action, view.seat())).unwrap())
    }
}

#[test]
fn a_limited_batch_plays_the_games_of_a_run() {
    for seed in 0..100 {
        let setup = Setup::of(arbitrary::rules(seed));
        let rival = [
            "greedy:forget_uno=0.5:notice_jump=0.5",
            "network",
            "random:never=set",
            "random",
            "greedy",
            "random:notice_jump=0.3",
        ][seed as usize % 6];
        let options = options(7, 1, Some(40));
        let rivals = Roster { partner: Some(vec![("self".into(), 1.0)]), ..Roster::of(&[rival]) };
        let mut env = Env::new(std::slice::from_ref(&setup), options, Some(&rivals), seed).unwrap();
        let mut arrays = Arrays::of(&env);
        let mut records = env.reset(None, arrays.step(), &GO_ON).unwrap().records;
        while arrays.action_mask.contains(&true) {
            records.extend(env.step(&arrays.first_legal(), &[], arrays.step(), &GO_ON).unwrap().records);
        }
        assert_eq!(records.len(), 40);
        records.into_iter().take(5).for_each(assert_replays);

        let (rules, rivals) = (setup.rules.clone(), vec![Bot::named(rival); setup.rules.sides - 1]);
        let own = Bot::custom("lowest", move || LowestNumber(setup.clone()));
        let run = Batch::new(&rules, [own].into_iter().chain(rivals)).games(40).seed(seed).threads(1).run();
        assert_eq!(env.wins().1, run.unwrap().win_rate(0), "seed {seed}");
    }
}

#[test]
fn threads_and_saving_change_no_step() {
    for (seed, preset) in (0..).zip(PRESETS) {
        let setup = Setup::new(preset, &[("jump_in".into(), "adds".into())], Some(3), 0).unwrap();
        let opponents = Roster::of(&["network", "random:forget_uno=0.5"]);
        let opponents = Some(&opponents).filter(|_| seed != 1);
        let [mut one, mut many] = [1, 3].map(|threads| {
            let options = EnvOptions { records: false, ..options(260, threads, None) };
            Env::new(std::slice::from_ref(&setup), options, opponents, seed).unwrap()
        });
        let (mut own, mut theirs) = (Arrays::of(&one), Arrays::of(&many));
        one.reset(None, own.step(), &GO_ON).and(many.reset(None, theirs.step(), &GO_ON)).unwrap();
        for step in 0..40 {
            if step == 15 && opponents.is_some() {
                [&mut one, &mut many]
                    .into_iter()
                    .for_each(|env| env.set_opponents(&Roster::of(&["greedy"])).unwrap());
            }
            if step == 25 {
                many = Env::load(&many.save().unwrap().0, Vec::new()).unwrap();
            }
            let actions = own.first_legal();
            let ended = one.step(&actions, &[], own.step(), &GO_ON).unwrap();
            assert_eq!(
                ended.observations,
                many.step(&actions, &[], theirs.step(), &GO_ON).unwrap().observations
            );
            assert!(own == theirs, "{preset}, step {step}");
        }
    }
}

#[test]
fn a_step_shows_what_a_copy_of_its_game_shows() {
    for seed in 0..150 {
        let opponents = [Roster::of(&["random"]), Roster::of(&["greedy"])];
        let opponents = opponents.get(seed as usize % 3);
        let mut env =
            Env::new(&[Setup::of(arbitrary::rules(seed))], options(1, 1, Some(99)), opponents, seed).unwrap();
        let mut arrays = Arrays::of(&env);
        env.reset(None, arrays.step(), &GO_ON).unwrap();
        for _ in 0..40 {
            let game = env.game(0).unwrap();
            let Some(seat) = game.to_act() else { break };
            assert_eq!(
                (&game.observation(seat).unwrap(), &game.action_mask()),
                (&arrays.observation, &arrays.action_mask)
            );
            env.step(&arrays.first_legal(), &[], arrays.step(), &GO_ON).unwrap();
        }
    }
}

#[test]
fn an_interrupted_step_changes_nothing() {
    let setup = Setup::new("classic", &[], None, 2).unwrap();
    let mut env =
        Env::new(&[setup], options(8, 2, None), Some(&Roster::of(&["mcts:iterations=20"])), 0).unwrap();
    let mut arrays = Arrays::of(&env);
    env.reset(None, arrays.step(), &GO_ON).unwrap();
    let (before, actions) = (env.save(), arrays.first_legal());
    assert!(
        env.step(&actions, &[], arrays.step(), &AtomicBool::new(true)).is_err_and(|it| it.is_interruption())
    );
    assert_eq!(env.save(), before);
}

#[test]
fn records_give_the_rows_of_the_games_that_wrote_them() {
    let folder = tempfile::tempdir().unwrap();
    for seed in 0..60 {
        let (setup, path) = (Setup::of(arbitrary::rules(seed)), folder.path().join(seed.to_string()));
        let rows_of = |samples: &mut Samples, rows| {
            let chunks: Vec<_> = std::iter::from_fn(|| samples.next_chunk(rows, &GO_ON).unwrap()).collect();
            assert!(chunks.iter().all(|chunk| chunk.action.len() <= rows));
            let reals = chunks.iter().flat_map(|it| it.observation.clone()).collect::<Vec<_>>();
            let rest = chunks.iter().flat_map(|it| it.game.iter().zip(&it.action).zip(&it.result));
            (reals, rest.map(|((&game, &action), &result)| (game, action, result)).collect::<Vec<_>>())
        };
        let mut played = Samples::of_bots(
            &setup,
            &Roster::of(&["uniform:forget_uno=0.3"]),
            SelfPlayOptions { games: 5, seed, threads: Some(2), records: true },
        )
        .unwrap();
        let rows = rows_of(&mut played, 37);
        std::fs::write(&path, played.take_records().concat()).unwrap();
        assert!(rows == rows_of(&mut Samples::of_records(&path, 1).unwrap(), 1000), "seed {seed}");
    }
}

/// A trained network depends on every number here. To change one, add a version of the encoding.
#[test]
fn the_first_encoding_stays() {
    let mut hash = xxhash_rust::xxh3::Xxh3::new();
    let changes: [&[(&str, &str)]; 2] = [&[], &[("teams", "2"), ("match_to", "150"), ("jump_in", "adds")]];
    for (preset, changes) in PRESETS.into_iter().flat_map(|preset| changes.map(|changes| (preset, changes))) {
        let rules = Rules::with_options(preset, 2 + 2 * changes.len().min(1), changes).unwrap();
        let (mut game, stream) = (OwnedGame::new(rules, 1), &mut Stream::new(1));
        let encoding = game.encoding();
        hash.update(format!("{:?}", (encoding.features(), game.setup.hidden_features())).as_bytes());
        encoding.actions().iter().for_each(|action| hash.update(action.to_string().as_bytes()));
        for seed in 0..2000 {
            let Some(seat) = game.to_act() else {
                game.reset(seed);
                continue;
            };
            let values = [game.observation(seat).unwrap(), game.hidden_state(seat).unwrap()].concat();
            hash.update(&values);
            game.step(any_action(&game, stream).unwrap()).unwrap();
        }
    }
    assert_eq!((Encoding::VERSION, hash.digest()), (1, 11_799_561_929_441_502_233));
}

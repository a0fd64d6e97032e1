use super::tests::{any_action, game_under_way};
use super::{Belief, OwnedGame, Setup};
use crate::engine::tests::assert_cards_are_conserved;
use crate::random::Stream;
use crate::rules::{Rules, arbitrary};

/// With some in which a seat draws many cards unseen, and then shows its whole hand.
fn cases(count: u64) -> impl Iterator<Item = u64> {
    (0..count).chain([865, 1127, 2049, 2062])
}

fn known_to(game: &OwnedGame, seat: usize) -> impl PartialEq + std::fmt::Debug {
    (game.view_json(seat), game.observation(seat), game.events_json(seat), game.to_act(), game.legal())
}

/// All that it holds, and the cards that are to come.
fn everything(game: &OwnedGame) -> String {
    let (mut game, mut all, stream) = (game.clone(), String::new(), &mut Stream::new(0));
    for _ in 0..20 {
        for seat in 0..game.rules().players {
            all += &format!(
                "{:?}",
                (game.view_json(seat), game.observation(seat), game.hidden_state(seat), game.legal())
            );
        }
        any_action(&game, stream).into_iter().for_each(|action| game.step(action).unwrap());
    }
    all
}

fn rebuilt(game: &OwnedGame, seat: usize, seed: u64) -> Result<OwnedGame, crate::Error> {
    let asks = game.legal().asks().filter(|_| game.to_act() == Some(seat)).map(|ask| ask.to_string());
    OwnedGame::from_events(game.setup.clone(), seat, &game.events_json(seat)?, asks.as_deref(), seed)
}

#[test]
fn a_game_is_rebuilt_from_the_events_of_the_seat_to_act() {
    for seed in cases(120) {
        let game = game_under_way(seed);
        let Some(seat) = game.to_act() else { continue };
        let rebuilt = rebuilt(&game, seat, 5).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        assert_eq!(known_to(&rebuilt, seat), known_to(&game, seat), "seed {seed}");
        assert_eq!(rebuilt.ask("network"), game.ask("network"), "seed {seed}");
        // The events are all that it was given, so a world that equals it depends on no hidden card either.
        for belief in [Belief::Uniform, Belief::Network] {
            let [real, other] =
                [&game, &rebuilt].map(|it| everything(&it.worlds(seat, 2, 9, belief).unwrap()[1]));
            assert!(real == other, "seed {seed}");
        }
        assert!(
            everything(&rebuilt) == everything(&game.worlds(seat, 1, 5, Belief::Uniform).unwrap()[0]),
            "seed {seed}"
        );
    }
}

#[test]
fn any_seat_has_worlds_at_any_point_and_bots_can_play_them_out() {
    for seed in cases(60) {
        let game = game_under_way(seed);
        let (seat, rules) = (seed as usize % game.rules().players, game.rules());
        let told = game.events(seat).unwrap();
        let worlds = game
            .worlds(seat, 1, seed, Belief::Uniform)
            .unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        assert!(game.to_act().is_some() || worlds[0].to_act().is_none(), "seed {seed}");
        let rebuilt = rebuilt(&game, seat, seed).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        for mut world in worlds.into_iter().chain([rebuilt]) {
            assert!(world.events(seat).unwrap().starts_with(&told), "seed {seed}");
            for step in 0..12 {
                let Some(actor) = world.to_act() else { break };
                assert_cards_are_conserved(rules, &world.play.state);
                if step == 5 {
                    world = world.worlds(actor, 1, 0, Belief::Uniform).unwrap().swap_remove(0);
                }
                world.step(world.ask(["network", "greedy"][step % 2]).unwrap().action).unwrap();
            }
        }
    }
}

#[test]
fn the_worlds_of_the_search_hold_fewer_cards_that_a_seat_has_drawn_on() {
    let rules = Rules::with_options("classic", 2, &[("must_play", "true")]).unwrap();
    let mut playable = [0; 2];
    for seed in 0..40 {
        let (mut game, stream) = (OwnedGame::new(rules.clone(), seed), &mut Stream::new(seed));
        while let Some(seat) = game.to_act() {
            let events = game.events(seat).unwrap();
            if let [
                ..,
                crate::Event::Draws { .. },
                crate::Event::Drew { card: None, .. },
                crate::Event::Turn { .. },
            ] = events[..]
            {
                let color = game.view(seat).unwrap().color();
                for (count, belief) in playable.iter_mut().zip([Belief::Uniform, Belief::Network]) {
                    for world in game.worlds(seat, 20, seed, belief).unwrap() {
                        *count += world
                            .view(1 - seat)
                            .unwrap()
                            .hand()
                            .cards()
                            .filter(|it| it.color() == color)
                            .count();
                    }
                }
            }
            game.step(any_action(&game, stream).unwrap()).unwrap();
        }
    }
    assert!(playable[0] > 500 && 10 * playable[1] < playable[0], "{playable:?}");
}

#[test]
fn false_events_are_refused_or_fit_some_game() {
    let mut refused = 0;
    for seed in 0..8 {
        let (game, stream) = (game_under_way(seed), &mut Stream::new(seed));
        let mut events: Vec<serde_json::Value> = serde_json::from_str(&game.events_json(0).unwrap()).unwrap();
        let (from, to) = (stream.below(events.len()), stream.below(events.len()));
        events[to] = events[from].clone();
        let text = serde_json::to_string(&events).unwrap();
        match OwnedGame::from_events(game.setup.clone(), 0, &text, None, 0) {
            Ok(fitting) => assert!(fitting.events_json(0).unwrap().starts_with(text.trim_end_matches(']'))),
            Err(error) => refused += usize::from(error.is_bad_input()),
        }
    }
    assert!(refused > 4, "{refused}");
}

#[test]
fn a_recorded_game_follows_its_record_until_it_takes_another_action() {
    for seed in 0..80 {
        let (whole, stream) = (game_under_way(seed), &mut Stream::new(seed));
        let (line, taken) = (whole.record(), stream.below(whole.play.actions.len() + 1));
        let mut game =
            OwnedGame::load(&OwnedGame::from_record(&line, Some(taken), 1).unwrap().save().unwrap()).unwrap();
        let mut other = game.clone();
        for &number in &whole.play.actions[taken..] {
            game.step(game.encoding().action(number.into(), game.to_act().unwrap()).unwrap()).unwrap();
            any_action(&other, stream).into_iter().for_each(|action| other.step(action).unwrap());
        }
        assert_eq!(game.record(), line);
        assert_eq!(OwnedGame::from_record(&other.record(), None, 1).unwrap().record(), other.record());
    }
}

#[test]
fn the_rules_of_a_game_can_be_given_as_they_are_shown() {
    for rules in (0..300).map(arbitrary::rules) {
        let text = Setup::of(rules.clone()).rules_json();
        assert_eq!(Setup::new(&text, &[], Some(rules.players), 2).map(|it| it.rules_json()), Ok(text));
    }
}

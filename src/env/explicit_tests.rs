use super::tests::{any_action, game_under_way};
use super::{OwnedGame, Setup};
use crate::random::Stream;
use crate::rules::{Rules, arbitrary};
use serde_json::Value as Json;

#[test]
fn explicit_chance_can_give_each_card_and_roll_of_an_ordinary_game() {
    for seed in 0..150 {
        let real = game_under_way(seed);
        let record: Json = serde_json::from_str(&real.record()).unwrap();
        let list = |key: &str| record[key].as_array().cloned().unwrap_or_default().into_iter();
        let (mut cards, mut rolls, mut decisions) = (list("cards"), list("rolls"), list("decisions"));
        let (mut game, mut steps) = (real.clone(), 0);
        game.reset_with_explicit_chance();
        loop {
            let outcomes = game.chance_outcomes();
            assert!(outcomes.is_empty() || (outcomes.iter().map(|it| it.1).sum::<f64>() - 1.0).abs() < 1e-9);
            let name = match outcomes.first() {
                Some((name, _)) if name.starts_with("roll-") => format!("roll-{}", rolls.next().unwrap()),
                Some(_) => cards.next().unwrap().as_str().unwrap().into(),
                None if let Some(decision) = decisions.next() => decision["action"].as_str().unwrap().into(),
                None => break,
            };
            steps += 1;
            if steps == 1 + seed % 40 {
                let loaded = OwnedGame::load(&game.save().unwrap()).unwrap();
                assert_eq!(
                    (loaded.chance_outcomes(), loaded.information_state(1)),
                    (outcomes, game.information_state(1))
                );
                game = loaded;
            }
            game.step_by_name(&name).unwrap();
        }
        assert_eq!(
            (game.record(), game.information_state(0)),
            (real.record(), real.information_state(0)),
            "seed {seed}"
        );
    }
}

#[test]
fn an_information_state_tells_games_apart_exactly_when_its_seat_can() {
    for seed in 0..100 {
        let game = game_under_way(seed);
        let Some(seat) = game.to_act() else { continue };
        let (own, other) = (game.information_state(seat), game.resample(seat, seed).unwrap());
        assert_eq!(other.information_state(seat), own, "seed {seed}");
        let next = (seat + 1) % game.rules().players;
        assert!(
            other.events_json(next) == game.events_json(next)
                || other.information_state(next) != game.information_state(next)
        );
        // Even a pass, which no event tells of.
        let mut states = std::collections::BTreeSet::from([own.unwrap()]);
        for action in game.legal().iter() {
            let mut after = game.clone();
            after.step(action).unwrap();
            assert!(states.insert(after.information_state(seat).unwrap()), "seed {seed}");
        }
    }
}

fn in_second_encoding(rules: Rules, seed: u64) -> OwnedGame {
    OwnedGame::with_setup(Setup::of(rules).with_encoding(2).unwrap(), seed)
}

#[test]
fn the_second_encoding_has_the_same_columns_under_all_rules_and_shows_no_hidden_card() {
    let (first, mut descriptions) =
        (in_second_encoding(arbitrary::rules(0), 0), std::collections::BTreeSet::new());
    let described = first.encoding().features().iter().position(|name| name.starts_with("rules.")).unwrap();
    for seed in 0..200 {
        let plain = game_under_way(seed);
        let game = plain.with_encoding(2).unwrap();
        assert_eq!(
            (game.encoding().features(), game.encoding().actions()),
            (first.encoding().features(), first.encoding().actions())
        );
        for seat in 0..game.rules().players {
            let (row, plain_row) = (game.observation(seat).unwrap(), plain.observation(seat).unwrap());
            for (name, value) in plain.encoding().features().iter().zip(plain_row).filter(|_| seat == 0) {
                let column = game.encoding().features().iter().position(|own| own == name);
                assert!(column.is_none_or(|column| row[column] == value), "seed {seed}: {name}");
            }
        }
        assert!(descriptions.insert(game.observation(0).unwrap()[described..].to_vec()), "seed {seed}");
        let Some(seat) = game.to_act() else { continue };
        assert_eq!(game.resample(seat, 1).unwrap().observation(seat), game.observation(seat), "seed {seed}");
        for (number, is_legal) in game.action_mask().into_iter().enumerate() {
            assert_eq!(
                game.encoding().action(number, seat).is_some_and(|it| game.legal().contains(it)),
                is_legal
            );
        }
    }
}

#[test]
fn a_seven_that_swaps_hands_shows_whether_it_is_named_or_scripted() {
    let column = |effect, name: &str| {
        let game =
            in_second_encoding(Rules::with_options("classic", 3, &[("effects.7", effect)]).unwrap(), 0);
        game.observation(0).unwrap()[game.encoding().features().iter().position(|own| own == name).unwrap()]
    };
    assert_eq!(
        ["none", "swap", "you swap with chosen"].map(|effect| column(effect, "rules.rank.7.swap")),
        [0, 1, 1]
    );
    assert_eq!(column("draw3", "rules.rank.7.draw"), 3);
}

#[test]
fn the_spelling_of_a_script_changes_no_feature() {
    let features = |script| {
        let rules = Rules::with_options("classic", 3, &[("effects.7", script)]).unwrap();
        in_second_encoding(rules, 0).observation(0).unwrap()
    };
    assert_eq!(features("next draws 2; you draw 1"), features("Next draw 2 ;you draws 1"));
    assert_ne!(features("next draws 2; you draw 1"), features("you draw 1; next draws 2"));
}

/// A trained network depends on every number here. To change one, add a version of the encoding.
#[test]
fn the_second_encoding_stays() {
    let mut hash = xxhash_rust::xxh3::Xxh3::new();
    for (seed, line) in (0..).zip(include_str!("../study/benchmark-v1.jsonl").lines()) {
        let table: Json = serde_json::from_str(line).unwrap();
        let rules =
            Rules::new(&table["rules"].to_string(), table["players"].as_u64().unwrap() as usize).unwrap();
        let (mut game, stream) = (in_second_encoding(rules, seed), &mut Stream::new(seed));
        let encoding = game.encoding();
        hash.update(
            format!("{:?}{}", encoding.features(), crate::notation::names_json(encoding.actions()))
                .as_bytes(),
        );
        for _ in 0..150 {
            let Some(seat) = game.to_act() else { break };
            hash.update(&[game.observation(seat).unwrap(), game.hidden_state(seat).unwrap()].concat());
            hash.update(&Vec::from_iter(game.action_mask().into_iter().map(u8::from)));
            game.step(any_action(&game, stream).unwrap()).unwrap();
        }
    }
    assert_eq!(hash.digest(), 9_001_586_046_737_478_440);
}

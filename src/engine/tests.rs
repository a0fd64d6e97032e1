use super::*;
use crate::cards::{Action, Card, Color, Face, Hand, Rank};
use crate::notation::view_json;
use crate::random::Stream;
use crate::rules::Rules;
use crate::rules::arbitrary::{rules, scripted_rules, seeded};
use proptest::prelude::*;

/// Calls `check` at every decision of a game of uniform choices, and at its end.
fn at_every_step(rules: &Rules, seed: u64, mut check: impl FnMut(&Game)) {
    let (mut game, mut stream) = (Game::new(rules, seed), Stream::new(seed));
    check(&game);
    while game.outcome().is_none() {
        game.step(game.legal().iter().nth(stream.below(game.legal().len())).unwrap()).unwrap();
        check(&game);
    }
}

pub(crate) fn assert_cards_are_conserved(rules: &Rules, state: &State) {
    let mut cards: Vec<Face> = state.pile.as_slice().to_vec();
    cards.extend(state.played.under_top().iter().map(|card| card.face()).chain([state.public.top]));
    let heaps = state.hands[..rules.players].iter().chain([&state.discards, &state.aside]);
    let passing =
        state.secrets[..rules.players].iter().map(|it| &it.passing).filter(|_| rules.program.needs.shows);
    cards.extend(heaps.chain(passing).flat_map(Hand::each_copy));
    cards.sort();
    assert_eq!(cards, rules.deck);
    for seat in 0..rules.players {
        assert_eq!(state.hand(seat).cards().count(), usize::from(state.public.size(seat)));
    }
    assert_eq!(state.discards.cards().count(), usize::from(state.public.discards_size));
    assert_eq!(state.aside.cards().count(), usize::from(state.public.aside_size));
}

fn every_action(rules: &Rules) -> impl Iterator<Item = Action> {
    let words = [Action::Draw, Action::Accept, Action::Pass, Action::Challenge];
    let ranks = rules.ranks;
    ranks
        .faces()
        .iter()
        .map(move |face| ranks.card(face))
        .map(Action::Card)
        .chain(Color::ALL.map(Action::Color))
        .chain((0..300).flat_map(|number| [Action::Seat(number), Action::Option(number)]))
        .chain(words)
}

fn snapshot(game: &Game) -> impl PartialEq + std::fmt::Debug + use<> {
    let state = &game.state;
    (
        state.public,
        state.pending,
        state.scripting,
        state.hands,
        state.discards,
        state.pile.as_slice().to_vec(),
        state.played.as_slice().to_vec(),
    )
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn cards_are_conserved_and_an_unfinished_game_has_a_choice(seed: u64) {
        let rules = rules(seed);
        at_every_step(&rules, seed, |game| {
            assert_cards_are_conserved(&rules, &game.state);
            assert_eq!(game.legal().len() >= 2, game.outcome().is_none());
            assert_eq!(game.legal().asks().is_some(), game.outcome().is_none());
            assert!(game.to_act().is_none_or(|seat| game.state.public.ring.has(seat)));
            assert!(game.state.public.turns <= rules.options.max_turns.turns);
        });
    }

    #[test]
    fn under_scripts_cards_are_conserved_and_what_a_seat_knows_is_true(seed: u64) {
        let rules = scripted_rules(seed);
        at_every_step(&rules, seed, |game| {
            assert_cards_are_conserved(&rules, &game.state);
            let Some(viewer) = game.to_act() else { return };
            let view = game.view(viewer).unwrap();
            for seat in 0..rules.players {
                let known = view.known_cards(seat);
                assert!(known.cards().all(|card| known.count(card) <= game.state.hand(seat).count(card)));
            }
            let mut world = Game::sample(&view, game.legal(), seed);
            assert_eq!(view_json(&world.view(viewer).unwrap()), view_json(&view));
            assert_cards_are_conserved(&rules, &world.state);
            game.legal().iter().last().into_iter().for_each(|action| world.step(action).unwrap());
            assert_cards_are_conserved(&rules, &world.state);
        });
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn an_illegal_action_is_refused_and_changes_nothing(seed: u64) {
        let rules = rules(seed);
        at_every_step(&rules, seed, |game| {
            let mut copy = game.clone();
            for action in every_action(&rules).filter(|&action| !game.legal().contains(action)) {
                assert!(copy.step(action).is_err());
            }
            assert_eq!(snapshot(&copy), snapshot(game));
            for action in game.legal().iter() {
                assert!(game.legal().contains(action.to_string().parse().unwrap()), "{action}");
            }
        });
    }

    #[test]
    fn a_sampled_game_fits_the_view(seed: u64) {
        let rules = rules(seed);
        at_every_step(&rules, seed, |game| {
            let Some(seat) = game.to_act() else { return };
            let view = game.view(seat).unwrap();
            let mut world = Game::sample(&view, game.legal(), seed);
            assert_cards_are_conserved(&rules, &world.state);
            assert_eq!(view_json(&world.view(seat).unwrap()), view_json(&view));
            game.legal().iter().take(1).for_each(|action| world.step(action).unwrap());
            assert_cards_are_conserved(&rules, &world.state);
        });
    }
}

#[test]
fn the_largest_deck_fits() {
    let counts = Rank::BUILT_IN_NAMES.iter().zip([8, 8, 8, 8, 8, 8, 8, 0, 0, 0, 0, 0, 4, 2, 8]);
    let copies: Vec<(String, String)> =
        counts.map(|(rank, copies)| (format!("copies.{rank}"), copies.to_string())).collect();
    let mut changes: Vec<(&str, &str)> =
        copies.iter().map(|(key, value)| (key.as_str(), value.as_str())).collect();
    changes.extend([("decks", "8"), ("hand_size", "30"), ("effects.draw2", "draw10"), ("max_turns", "1500")]);
    let rules = Rules::with_options("super", 10, &changes).unwrap();
    assert_eq!(rules.deck.len(), 2000);
    at_every_step(&rules, 1, |game| assert_cards_are_conserved(&rules, &game.state));

    let mut whole_deck = Hand::empty(rules.ranks);
    rules.deck.iter().for_each(|&face| whole_deck.add(face));
    assert_eq!(whole_deck.worth(&rules.points, rules.scope), 256 * 21 + 128 * 20 + 80 * 50);
}

#[test]
fn a_declared_card_is_the_same_card_in_every_deck() {
    let [first, second] =
        [&[("ranks.gale.copies", "8")][..], &[("ranks.calm.wild", "true"), ("ranks.gale.copies", "8")]]
            .map(|changes| Rules::with_options("classic", 2, changes).unwrap());
    let [gale, calm]: [Card; 2] = ["b-gale", "calm"].map(|name| name.parse().unwrap());
    assert_eq!((gale.color(), calm.color(), calm.rank().is_wild()), (Some(Color::Blue), None, true));
    assert!(first.deck().contains(&gale) && second.deck().contains(&gale) && !first.deck().contains(&calm));
    assert_eq!((first.points(calm.rank()), second.points(calm.rank())), (0, 50));
    let held = |seed| {
        let game = Game::new(&second, seed);
        let hand = *game.view(0).unwrap().hand();
        assert_eq!(hand.count(gale), hand.cards().filter(|card| card.to_string() == "b-gale").count());
        hand.count(gale)
    };
    assert!((0..20).map(held).sum::<usize>() > 0);
}

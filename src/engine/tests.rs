use super::*;
use crate::cards::{Card, Color, Hand, mask};
use crate::notation::view_json;
use crate::random::Stream;
use crate::rules::Rules;
use crate::rules::arbitrary::{rules, seeded};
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
    let mut cards: Vec<Card> =
        [state.pile.as_slice(), state.played.under_top(), &[state.public.top]].concat();
    cards.extend(state.hands[..rules.players].iter().chain([&state.discards]).flat_map(Hand::cards));
    cards.sort();
    assert_eq!(cards, rules.deck);
    for seat in 0..rules.players {
        assert_eq!(state.hand(seat).cards().count(), usize::from(state.public.size(seat)));
    }
    assert_eq!(state.discards.cards().count(), usize::from(state.public.discards_size));
}

fn every_action() -> impl Iterator<Item = Action> {
    let words = [Action::Draw, Action::Accept, Action::Pass, Action::Challenge];
    mask::cards(mask::CARDS)
        .map(Action::Card)
        .chain(Color::ALL.map(Action::Color))
        .chain((0..70).map(Action::Seat))
        .chain(words)
}

fn snapshot(game: &Game) -> impl PartialEq + std::fmt::Debug + use<> {
    let state = &game.state;
    (
        state.public,
        state.pending,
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
            assert!(game.state.public.turns <= rules.options.max_turns.0);
        });
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn an_illegal_action_is_refused_and_changes_nothing(seed: u64) {
        at_every_step(&rules(seed), seed, |game| {
            let mut copy = game.clone();
            for action in every_action().filter(|&action| !game.legal().contains(action)) {
                assert!(copy.step(action).is_err());
            }
            assert_eq!(snapshot(&copy), snapshot(game));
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
    let copies: Vec<String> = crate::cards::Rank::all().map(|rank| format!("copies.{rank}")).collect();
    let mut changes: Vec<(&str, &str)> = copies.iter().map(|key| (key.as_str(), "8")).collect();
    changes.extend([("decks", "4"), ("hand_size", "30"), ("effects.draw2", "draw10"), ("max_turns", "1500")]);
    let rules = Rules::with_options("super", 10, &changes).unwrap();
    assert_eq!(rules.deck.len(), 1728);
    at_every_step(&rules, 1, |game| assert_cards_are_conserved(&rules, &game.state));
}

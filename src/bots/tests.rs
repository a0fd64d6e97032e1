use super::mcts::Beliefs;
use super::*;
use crate::cards::{Choice, Color, Hand, Scope};
use crate::engine::tests::assert_cards_are_conserved;
use crate::engine::{Attention, Dealer, Determinizer, Event, InfoState, Legal, Pending, State};
use crate::notation::view_json;
use crate::random::{Seed, Stream};
use crate::rules::arbitrary::{rules, seeded};
use crate::rules::{Options, Rules};
use proptest::prelude::*;
use std::cell::RefCell;
use std::path::Path;
use std::sync::atomic::AtomicBool;

static NOT_CANCELLED: AtomicBool = AtomicBool::new(false);

pub(super) fn spec(text: &str, rules: &Rules) -> BotSpec {
    BotSpec::parse(text, Path::new(""), &rules.options, rules.players).unwrap()
}

fn context(stream: &mut Stream) -> Context<'_> {
    Context { stream, cancel: &NOT_CANCELLED }
}

/// Asks each of the bots that follow the game in seat 0 what it would do there.
type Ask<'a> = &'a mut dyn FnMut(&State, Legal) -> Vec<Choice>;
type Check<'a> = &'a mut dyn FnMut(&State, Legal, &Evidence, Ask);
/// It hears of an event as seat 0 sees it, before the information state does.
type Listener<'a> = &'a mut dyn FnMut(&State, &InfoState, Event);

pub(super) fn watch_game(rules: &Rules, seed: u64, policy: Policy, bots: &[&str], check: Check) {
    watch(rules, seed, policy, bots, check, &mut |_, _, _| {});
}

pub(super) fn watch_events(rules: &Rules, seed: u64, policy: Policy, listener: Listener) {
    watch(rules, seed, policy, &[], &mut |_, _, _, _| {}, listener);
}

/// Plays by `policy`, with seat 0 remembering and some bots following, and calls `check` at seat 0's decisions.
fn watch(rules: &Rules, seed: u64, policy: Policy, bots: &[&str], check: Check, listener: Listener) {
    let pairs: Vec<_> =
        bots.iter().map(|name| [Agent::named(name, rules).unwrap(), Agent::caller("")]).collect();
    let followers = pairs.iter().map(|agents| {
        let (matchup, mut arena) = (Matchup { rules, agents, cancel: &NOT_CANCELLED }, Arena::default());
        arena.seat(Seed::for_play(0), (0..rules.players).map(|seat| u8::from(seat > 0)));
        arena.start_game(matchup).unwrap();
        (matchup, arena)
    });
    let attention = Attention { forget_uno: 0.3, notice_uno: 0.5, notice_jump: 1.0 };
    let mut dealer = Dealer::of_deal(Seed::for_play(seed), std::iter::repeat_n(attention, rules.players));
    let (mut stream, mut evidence) = (Stream::new(!seed), Evidence::new(rules));
    let (mut followers, mut state, mut choice) = (Vec::from_iter(followers), State::new(), None);
    loop {
        let mut hear = |state: &State, event: Event| {
            if let Some(seen) = event.seen_by(0) {
                listener(state, &evidence.info, seen);
                evidence.observe_in_any_scope(&state.view(rules, 0), seen);
            }
            followers.iter_mut().for_each(|(_, arena)| arena.observe(rules, state, event));
        };
        state.step(rules, &mut dealer, &mut hear, choice);
        let Some(Pending { seat, legal }) = state.question() else { return };
        if seat == 0 {
            check(&state, legal, &evidence, &mut |state, legal| {
                let ask = |(matchup, arena): &mut (Matchup, Arena)| {
                    arena.streams[0] = Stream::new(1);
                    arena.decide(*matchup, state, 0, legal, None).unwrap()
                };
                followers.iter_mut().map(ask).collect()
            });
        }
        choice = Some(policy.choose(&state.view(rules, seat.into()), legal, &mut stream));
    }
}

/// Deals every card that seat 0 cannot see again.
fn with_hidden_cards_exchanged(state: &State, rules: &Rules, stream: &mut Stream) -> State {
    let mut other = state.clone();
    (1..rules.players)
        .flat_map(|seat| state.hand(seat).each_copy())
        .chain(state.aside.each_copy())
        .for_each(|face| other.pile.push(face));
    for seat in 1..rules.players {
        other.hands[seat] = Hand::empty(rules.ranks);
        (0..state.public.size(seat))
            .for_each(|_| other.hands[seat].add(other.pile.take(stream.below(other.pile.len()))));
    }
    other.aside.clear(Scope::Full);
    (0..state.public.aside_size)
        .for_each(|_| other.aside.add(other.pile.take(stream.below(other.pile.len()))));
    other.guilty = !state.guilty;
    other
}

/// Each card that seat 0 is sure of lies where it thinks, and its counts of the cards in play are right.
fn assert_certain_cards_are_there(rules: &Rules, evidence: &Evidence, game: &State) {
    let info = &evidence.info;
    let holds = |whole: &Hand, part: &Hand| part.cards().all(|card| whole.count(card) >= part.count(card));
    let (mut hidden, mut known) = (Hand::empty(rules.ranks), info.pooled);
    for (seat, hand) in info.known[..rules.players].iter().enumerate().skip(1) {
        assert!(holds(game.hand(seat), hand));
        assert_eq!(hand.cards().count(), usize::from(info.known_sizes[seat]));
        hidden.add_all(game.hand(seat), Scope::Full);
        known.add_all(hand, Scope::Full);
    }
    for (seat, secrets) in
        game.secrets[..rules.players].iter().enumerate().filter(|_| rules.program.needs.shows)
    {
        assert!(holds(&secrets.passing, &info.passing[seat]));
        hidden.add_all(&secrets.passing, Scope::Full);
    }
    assert!(holds(&hidden, &known) && holds(&game.aside, &info.aside));
    let mut in_play = hidden;
    [game.hand(0), &game.aside].into_iter().for_each(|cards| in_play.add_all(cards, Scope::Full));
    game.pile.as_slice().iter().for_each(|&face| in_play.add(face));
    for (rank, _) in rules.options.ranks() {
        assert_eq!(u32::from(evidence.in_play(Attribute::of_rank(rank))), in_play.count_rank(rank));
    }
    for color in Color::ALL {
        let cards = in_play.count_among(rules.ranks.of_color(color));
        assert_eq!(u32::from(evidence.in_play(Attribute::of_color(color))), cards);
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn hidden_cards_change_neither_a_view_nor_a_decision(seed: u64) {
        let (rules, mut stream) = (rules(seed), Stream::new(seed));
        let bots = ["random", "uniform", "greedy", "tuned", "network", "mcts:iterations=30:adversary=0.5", "mcts:iterations=10:network=classic-table:blend=1"];
        watch_game(&rules, seed, Policy::Uniform, &bots, &mut |state, legal, _, ask| {
            let [real, other] = [state, &with_hidden_cards_exchanged(state, &rules, &mut stream)].map(|state| {
                let choices = ask(state, legal);
                assert!(choices.iter().all(|&choice| legal.choices.has(choice)));
                (view_json(&state.view(&rules, 0)), choices)
            });
            assert_eq!(real, other);
        });
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn what_a_bot_is_certain_of_is_true(seed: u64) {
        let rules = rules(seed);
        for policy in [Policy::Uniform, Policy::Random] {
            watch_game(&rules, seed, policy, &[], &mut |state, _, evidence, _| assert_certain_cards_are_there(&rules, evidence, state));
        }
    }

    #[test]
    fn worlds_fit_the_view_and_information_state_and_differ(seed: u64) {
        let (rules, mut stream) = (rules(seed), Stream::new(seed));
        let (mut determinizer, mut world) = (Determinizer::new(), State::new());
        let beliefs = RefCell::new(Beliefs::new(&Tuning::from_fn(|_| None)));
        let listener: Listener = &mut |state, info, event| beliefs.borrow_mut().observe(&state.view(&rules, 0), info, event);
        watch(&rules, seed, Policy::Uniform, &[], &mut |state, legal, evidence, _| {
            let (view, beliefs) = (state.view(&rules, 0), beliefs.borrow());
            determinizer.prepare(&view, legal, &evidence.info);
            let samples: Vec<_> = (0..6).map(|_| {
                let types = beliefs.sample_types(view.rules, view.seat, &mut stream);
                determinizer.sample(&mut world, &rules, rules.scope, &mut stream, beliefs.chances_to_keep(&types));
                assert_cards_are_conserved(&rules, &world);
                assert_eq!(view_json(&world.view(&rules, 0)), view_json(&view));
                assert_certain_cards_are_there(&rules, evidence, &world);
                world.hands
            }).collect();
            let unknown: u16 = (1..rules.players).map(|seat| state.public.size(seat) - evidence.known_size(seat)).sum();
            if usize::from(unknown) >= 6 + evidence.info.pooled.cards().count() && state.pile.len() >= 40 {
                assert!(samples.iter().any(|hands| *hands != samples[0]));
            }
        }, listener);
    }

    #[test]
    fn a_bot_spec_is_read_or_refused(text in "(mcts|greedy|random|best|tuned|x|[./\\\\é]{1,3})(:[a-z_]{0,3}(never|name|iterations|network|color)?=?[-+0-9a-zé/.]{0,4}){0,3}") {
        match BotSpec::parse(&text, Path::new(""), &Options::default(), 4) {
            Ok(bot) => prop_assert!(!bot.label.is_empty()),
            Err(error) => prop_assert_eq!(error.exit_status(), 2),
        }
    }
}

#[test]
fn a_bot_that_draws_only_when_it_must_never_contradicts_the_evidence() {
    let (rules, mut ruled_out) = (Rules::new("classic", 3).unwrap(), 0);
    for seed in 0..200 {
        watch_game(&rules, seed, Policy::Random, &[], &mut |state, _, evidence, _| {
            for seat in 1..3 {
                assert!(
                    state.hand(seat).each_copy().all(|face| evidence.room_for(seat, face) > 0),
                    "seed {seed}"
                );
                assert_eq!(evidence.doubts[seat].colored + evidence.doubts[seat].wild, 0);
                ruled_out += usize::from(
                    Color::ALL.iter().any(|&color| evidence.room_for_color(seat, color, Scope::Full) == 0),
                );
            }
        });
    }
    assert!(ruled_out > 500, "{ruled_out}");
}

#[test]
fn a_swapped_hand_is_remembered() {
    let (rules, mut whole_hands) = (Rules::new("extreme", 2).unwrap(), 0);
    for seed in 0..20 {
        watch_game(&rules, seed, Policy::Random, &[], &mut |state, _, evidence, _| {
            whole_hands += usize::from(evidence.known(1) == state.hand(1));
        });
    }
    assert!(whole_hands > 20, "{whole_hands}");
}

#[test]
fn shuffled_cards_face_up_draws_and_cards_set_aside_are_remembered() {
    let known_after = |preset, changes: &[(&str, &str)], players, known: fn(&InfoState) -> &Hand| {
        let (rules, mut cards) = (Rules::with_options(preset, players, changes).unwrap(), 0);
        for seed in 0..20 {
            watch_game(&rules, seed, Policy::Random, &[], &mut |_, _, evidence, _| {
                cards += known(&evidence.info).cards().count()
            });
        }
        cards
    };
    let shuffles = [("effects.5", "shuffle_hands")];
    assert!(known_after("classic", &shuffles, 4, |info| &info.pooled) > 100);
    assert!(known_after("classic", &shuffles, 2, |info| &info.known[1]) > 100);
    assert!(known_after("classic", &[("effects.5", "roulette")], 4, |info| &info.known[1]) > 100);
    assert!(known_after("no_mercy", &[], 4, |info| &info.aside) > 100);
}

#[test]
fn a_warm_search_allocates_nothing_and_is_the_same_on_every_cpu_and_in_every_scope() {
    let rules = Rules::new("extreme", 4).unwrap();
    let game = crate::Game::new(&rules, 3);
    let (view, legal) = (game.view(game.to_act().unwrap()).unwrap(), game.legal().legal);
    let tuning = Tuning::from_fn(|name| spec("mcts:confidence=1000", &rules).param(name));
    let evaluator =
        network::Evaluator::new(&spec("mcts", &rules).load_network().unwrap(), Never::NONE, &rules);
    let mut mcts = Mcts::new(tuning, evaluator, Never::default(), &rules);
    let portable = mcts.search::<true>(&view, legal, &mut context(&mut Stream::new(1)));
    let counted = allocation_counter::measure(|| {
        assert_eq!(search(&mut mcts, &view, legal, &mut context(&mut Stream::new(1))), portable);
    });
    assert!(portable.1 > 1000);
    assert_eq!(counted.count_total, 0);
}

#[test]
fn a_network_chooses_by_the_common_evidence_as_by_its_own() {
    const NAMES: [&str; 2] = ["network", "network:network=classic-table"];
    let mut decisions = 0;
    for (seed, rules) in (0..600).map(|seed| (seed, rules(seed))) {
        if EvidenceBySeat::seats_can_know_more(&rules) {
            continue;
        }
        let agents = NAMES.map(|name| Agent::named(name, &rules).unwrap());
        watch_game(&rules, seed, Policy::Random, &NAMES, &mut |state, legal, own, ask| {
            for (by_common, agent) in ask(state, legal).into_iter().zip(&agents) {
                let Controller::Network(evaluator) = &agent.controller else { panic!("no network") };
                let by_own = evaluator.favorite(&mut Default::default(), &state.view(&rules, 0), own, legal);
                assert_eq!(by_common, by_own, "seed {seed}");
                decisions += 1;
            }
        });
    }
    assert!(decisions > 1000, "{decisions}");
}

/// At a table of `network` bots, by seat: the mean of the values at its first decision of each game.
fn values_at_the_deal(rules: &Rules, totals: [u32; 2]) -> Vec<f32> {
    const GAMES: u64 = 1000;
    let agents = &[Agent::named("network", rules).unwrap()];
    let (matchup, mut arena, mut state) =
        (Matchup { rules, agents, cancel: &NOT_CANCELLED }, Arena::default(), State::new());
    let mut means = vec![0.0; rules.players];
    for deal in (0..GAMES).map(Seed::for_play) {
        arena.seat(deal, vec![0; rules.players]);
        arena.start_game(matchup).unwrap();
        let (mut dealer, mut choice, mut values) =
            (Dealer::of_deal(deal, std::iter::empty()), None, vec![None; rules.players]);
        while values.contains(&None) {
            state.step(
                rules,
                &mut dealer,
                &mut |state: &State, event: Event| arena.observe(rules, state, event),
                choice,
            );
            let Some(Pending { seat, legal }) = state.question() else { break };
            let (seat, mut advice) = (usize::from(seat), Vec::new());
            state.standing.totals[..2].copy_from_slice(&totals);
            choice = Some(arena.decide(matchup, &state, seat, legal, Some(&mut advice)).unwrap());
            values[seat] = values[seat].or(advice[0].value);
        }
        means.iter_mut().zip(values).for_each(|(mean, value)| *mean += value.unwrap_or(0.0) / GAMES as f32);
    }
    means
}

/// `--nocapture` prints the figures that `docs/bots.md` gives.
#[test]
fn the_network_expects_a_fair_share_at_the_deal_and_reads_a_matchs_totals() {
    let mut furthest = 0.0_f32;
    for (preset, players) in crate::rules::PRESETS.into_iter().flat_map(|preset| [(preset, 2), (preset, 4)]) {
        let mean = values_at_the_deal(&Rules::new(preset, players).unwrap(), [0, 0]).iter().sum::<f32>()
            / players as f32;
        println!("{preset}, {players} seats: {mean:.3}");
        furthest = furthest.max((mean - 1.0 / players as f32).abs());
    }
    assert!(furthest < 0.015);
    let rules = Rules::with_options("classic", 2, &[("match_to", "500")]).unwrap();
    let [even, uneven] = [[0, 0], [450, 100]].map(|totals| values_at_the_deal(&rules, totals));
    assert!((even[0] - 0.5).abs() < 0.02 && uneven[0] > 0.9 && uneven[1] < 0.1, "{even:?} {uneven:?}");
}

#[test]
fn the_docs_list_every_parameter_of_the_search() {
    for param in Tuning::PARAMS.iter().chain(COMMON_PARAMS) {
        let row = format!("| `{}` | {} |", param.name, spec("mcts", &rules(0)).param(param.name).unwrap());
        assert!(include_str!("../../docs/bots.md").contains(&row), "docs/bots.md lacks {row}");
    }
}

#[test]
fn shortcuts_are_taken_only_where_they_change_next_to_nothing() {
    let swaps = [("effects.7", "swap"), ("effects.0", "rotate")];
    let own_card = [("ranks.storm.effect", "all_draw1"), ("hand_size", "5")];
    for (changes, has_any) in
        [(&[][..], true), (&own_card, true), (&swaps, false), (&[("teams", "2")], false)]
    {
        let rules = Rules::with_options("classic", 4, changes).unwrap();
        let (mut decisions, mut changed, mut settled) = (0, 0, 0);
        let mut game = crate::OwnedGame::new(rules, 0);
        for seed in 0..40 {
            game.reset(seed);
            while game.to_act().is_some() {
                let [quick, careful] = ["network", "network:shortcuts=0"].map(|bot| game.ask(bot).unwrap());
                let [rated, all] = [&quick, &careful].map(|it| it.probabilities.as_ref().unwrap().len());
                (decisions, changed) = (decisions + 1, changed + u32::from(quick.action != careful.action));
                settled += u32::from(rated == 1 && all > 1);
                game.step(careful.action).unwrap();
            }
        }
        assert!(100 * changed < decisions, "{changes:?}: {changed} of {decisions}");
        assert_eq!(5 * settled > decisions, has_any, "{changes:?}: {settled} of {decisions}");
    }
}

#[test]
fn only_a_default_network_takes_shortcuts_unasked() {
    let takes_them = |bot| spec(bot, &rules(0)).param("shortcuts") == Some(1.0);
    assert!(["network", "mcts", "network:shortcuts=1:network=general"].into_iter().all(takes_them));
    assert!(
        !["network:network=general-2", "mcts:network=general", "network:shortcuts=0", "best"]
            .into_iter()
            .any(takes_them)
    );
}

use super::Summary;
use crate::bots::tests::watch_game;
use crate::bots::{Agent, Controller, Policy};
use crate::cards::{Choice, Choices, Color, Face, Faces, RankSlot, Scope, Seats};
use crate::engine::{Legal, Phase, State};
use crate::rules::{Effect, EffectKind, Rules};
use std::sync::Arc;

fn classic(players: usize, changes: &[(&str, &str)]) -> Rules {
    Rules::with_options("classic", players, changes).unwrap()
}

/// Every 7 has the script.
fn summary_of(script: &str, more: &[(&str, &str)]) -> (Arc<Summary>, RankSlot) {
    let rules = classic(4, &[&[("effects.7", script)], more].concat());
    (Summary::of(&rules).unwrap(), rules.ranks.slots().nth(7).unwrap())
}

#[test]
fn a_script_that_spells_a_named_effect_is_read_as_that_effect_and_needs_no_trial() {
    for (script, effect) in [
        ("you swap with chosen", Effect::Swap),
        ("chosen draws 2", Effect::AimDraw(2)),
        ("others draw 1", Effect::AllDraw(1)),
        ("attack 3", Effect::Draw(3)),
        ("reverse; draw2", Effect::ReverseDraw(2)),
        ("skip; skip", Effect::SkipSeveral(2)),
        ("you play next", Effect::Again),
        ("everyone gives all to next", Effect::Rotate),
        ("you discard all [color]", Effect::DiscardColor),
    ] {
        let (summary, seven) = summary_of(script, &[]);
        assert_eq!(summary.stand_in.effect_of(seven), effect, "{script}");
        assert!(summary.tried.is_empty() && summary.surpluses[seven.index()].abs() < 0.1, "{script}");
    }
}

#[test]
fn a_script_whose_worth_depends_on_the_table_is_tried_and_its_usual_gain_has_the_right_sign() {
    for (script, is_good) in [
        ("you discard up to 2 [color]", true),
        ("fewest draws cards(you) - hand at most 4", true),
        ("if top is [red] { others draw 3 }", true),
        ("you draw 2", false),
        ("others discard 1", false),
    ] {
        let (summary, seven) = summary_of(script, &[]);
        assert!(!summary.tried.of_rank(seven).is_empty(), "{script}");
        let gain = summary.usual_gains[seven.index()];
        assert!(gain.abs() > 0.2 && (gain > 0.0) == is_good, "{script}: {gain}");
    }
}

#[test]
fn chance_in_an_option_that_is_seldom_taken_still_calls_for_several_worlds() {
    let is_certain = |script| {
        let (summary, seven) = summary_of(script, &[]);
        !summary.certain.of_rank(seven).is_empty()
    };
    assert!(is_certain("you choose { you draw 3 | next draws 3 }"));
    assert!(!is_certain("you choose { random { you draw 4 | none } | others draw 3 }"));
    assert!(!is_certain("you choose { next draws until [red]; you draw 9 | others draw 3 }"));
}

#[test]
fn plain_cards_are_tried_only_if_the_script_after_a_turn_tells_them_apart() {
    let tried = |script| Summary::of(&classic(4, &[("after_turn", script)])).unwrap().tried;
    assert!(tried("if laid > 0 and top is [actions] { you draw 1 }").has(Face::WILD));
    assert!(tried("if hand > 1 { you give 1 random to next }").is_empty());
    assert!(tried("everyone where hand = 1 shows all").is_empty());
}

#[test]
fn a_counter_is_worth_what_it_goes_on_to_do() {
    let worth = |before_turn| {
        let more = [("counters.mark", "0"), ("before_turn", before_turn)];
        summary_of("chosen sets mark to 1", &more).0.worths.counters[0][1]
    };
    assert!(worth("if mark = 1 { you draw 3; you set mark to 0 }") < -1.0);
    assert!(worth("if mark = 1 { you discard 1; you set mark to 0 }") > 0.5);
    assert_eq!(worth("you set mark to 0"), 0.0);
}

#[test]
fn each_step_toward_a_counters_threshold_counts() {
    let worths = |script, after_turn| {
        summary_of(script, &[("counters.gold", "0"), ("after_turn", after_turn)]).0.worths.counters[0]
    };
    let gold = worths("you set gold to gold + 1", "if gold >= 3 { you discard all }");
    assert!(gold[1] > 0.3 && gold[2] > gold[1] + 0.3, "{:?}", &gold[..4]);
    let gold = worths(
        "random { you set gold to gold + 20 | you set gold to gold + 50 }",
        "if gold >= 100 { you discard all }",
    );
    assert!(gold[50] > gold[20] && gold[90] > gold[60]);
    let fuse = worths("next sets gold to 5", "if gold = 1 { you draw 8 }; you set gold to gold - 1");
    assert!(fuse[5] < -1.0, "{:?}", &fuse[..7]);
}

/// The right answers of seat 0, where some are plainly right and some plainly wrong.
type Judge = fn(&Rules, &State, Legal) -> Option<Choices>;

struct Planted {
    script: &'static str,
    more: &'static [(&'static str, &'static str)],
    judge: Judge,
}

fn option<const N: usize>(_: &Rules, state: &State, legal: Legal) -> Option<Choices> {
    (legal.phase == Phase::Option && state.public.size(0) > 1).then(|| Choices::of(Choice::of_option(N)))
}

/// The one other seat whose hand is smaller than the rest by three cards or more.
fn clear_leader(_: &Rules, state: &State, legal: Legal) -> Option<Choices> {
    let size = |seat: &usize| state.public.size(*seat);
    let leader = (1..4).min_by_key(size)?;
    let is_clear =
        size(&leader) <= 2 && (1..4).all(|seat| seat == leader || size(&seat) >= size(&leader) + 3);
    (legal.phase == Phase::Seat && is_clear).then(|| Choices::of(Choice::of_seat(leader)))
}

fn opponent(_: &Rules, _: &State, legal: Legal) -> Option<Choices> {
    (legal.phase == Phase::Seat).then(|| legal.choices & !Choices::of(Choice::of_seat(2)))
}

fn colored_card(rules: &Rules, state: &State, legal: Legal) -> Option<Choices> {
    let has_wild = legal.phase == Phase::Give && legal.cards().overlaps(rules.ranks.wilds());
    (has_wild && state.public.size(0) > 1).then(|| Choices::of_faces(rules.ranks.colored()))
}

fn any_card(_: &Rules, _: &State, legal: Legal) -> Option<Choices> {
    (legal.phase == Phase::LayUnder).then(|| Choices::of_faces(Faces::ANY))
}

/// Unless it has another of these cards, which would be worth keeping.
fn longest_color(rules: &Rules, state: &State, legal: Legal) -> Option<Choices> {
    let held = state.hand(0).by_color();
    let longest = Color::ALL.into_iter().max_by_key(|&color| held[color as usize])?;
    let is_clear = Color::ALL
        .into_iter()
        .all(|color| color == longest || held[color as usize] + 2 <= held[longest as usize]);
    let has_another = state.hand(0).faces(Scope::Full).overlaps(rules.with_effect(EffectKind::Script));
    (legal.phase == Phase::PickColor && is_clear && !has_another)
        .then(|| Choices::of(Choice::of_color(longest)))
}

const DOOM: &[(&str, &str)] =
    &[("counters.doom", "0"), ("before_turn", "if doom > 0 { you draw 3; you set doom to 0 }")];

#[rustfmt::skip]
const PLANTED: [Planted; 10] = [
    Planted { script: "you choose { you draw 3 | next draws 3 }", more: &[], judge: option::<2> },
    Planted { script: "previous chooses { chooser draws 1 | chooser draws 4 }", more: &[], judge: option::<1> },
    Planted { script: "you choose { you miss 2 | others miss 1 }", more: &[], judge: option::<2> },
    Planted { script: "you choose { random { you draw 4 | you draw 4 | others draw 1 } | others draw 1 }", more: &[], judge: option::<2> },
    Planted { script: "you choose { next sets doom to 1 | you set doom to 1 }", more: DOOM, judge: option::<1> },
    Planted { script: "you swap with chosen", more: &[], judge: clear_leader },
    Planted { script: "chosen draws 3", more: &[("teams", "2")], judge: opponent },
    Planted { script: "you give 1 to next", more: &[], judge: colored_card },
    Planted { script: "you discard up to 1 [numbers]", more: &[], judge: any_card },
    Planted { script: "you pick color; you discard all [picked]", more: &[], judge: longest_color },
];

/// By bot: in how many of `cases` decisions it was right.
fn right_answers<const N: usize>(rules: &Rules, judge: Judge, bots: [&str; N], cases: u32) -> [u32; N] {
    let (mut met, mut right) = (0, [0; N]);
    for seed in 0..100 * u64::from(cases) {
        watch_game(rules, seed, Policy::Random, &bots, &mut |state, legal, _, ask| {
            let is_open = |answers: &Choices| {
                ![legal.choices & *answers, legal.choices & !*answers].contains(&Choices::NONE)
            };
            if let Some(answers) =
                judge(rules, state, legal).filter(|answers| met < cases && is_open(answers))
            {
                right
                    .iter_mut()
                    .zip(ask(state, legal))
                    .for_each(|(right, choice)| *right += u32::from(answers.has(choice)));
                met += 1;
            }
        });
        if met == cases {
            return right;
        }
    }
    panic!("the choice came up only {met} times")
}

/// `--nocapture` prints the figures that `docs/bots.md` gives.
#[test]
fn planted_choices_are_answered_rightly() {
    let mut least = u32::MAX;
    for Planted { script, more, judge } in PLANTED {
        let rules = classic(4, &[&[("effects.6", script), ("effects.7", script)], more].concat());
        let right = right_answers(&rules, judge, ["greedy", "network", "mcts:iterations=100"], 200);
        println!("{right:?} of 200: {script}");
        least = right.into_iter().fold(least, u32::min);
    }
    assert!(least >= 190);
}

#[test]
fn networks_of_earlier_formats_answer_a_script_by_its_trial() {
    let rules = classic(4, &[("effects.7", PLANTED[0].script)]);
    let bots = ["network:network=general", "network:network=classic-table"];
    assert_eq!(right_answers(&rules, option::<2>, bots, 50), [50; 2]);
}

#[test]
fn greedy_keeps_an_answer_for_an_attack_and_then_uses_it_unless_it_backfires() {
    fn another_card(rules: &Rules, state: &State, legal: Legal) -> Option<Choices> {
        let plain = Faces::NUMBERS & !rules.program.answering;
        let has_both = legal.cards().overlaps(rules.program.answering) && legal.cards().overlaps(plain);
        let is_calm = state.public.size(0) <= 5 && legal.phase == Phase::Free;
        (has_both && is_calm).then(|| !Choices::of_faces(rules.program.answering))
    }
    fn answer(_: &Rules, _: &State, legal: Legal) -> Option<Choices> {
        (legal.phase == Phase::Attacked).then(|| Choices::of_faces(legal.cards()))
    }
    let with_answer = |script| classic(4, &[("answer_when.7", "facing draw"), ("answer.7", script)]);
    assert!(right_answers(&with_answer("cancel"), another_card, ["greedy"], 100)[0] >= 95);
    assert_eq!(right_answers(&with_answer("cancel"), answer, ["greedy"], 100), [100]);
    assert!(right_answers(&with_answer("you draw 3 * stack; cancel"), answer, ["greedy"], 100)[0] <= 5);
}

#[test]
fn bots_use_the_last_card_that_they_were_shown() {
    fn blocking_color(rules: &Rules, state: &State, legal: Legal) -> Option<Choices> {
        let next = state.public.next(0);
        let color = rules.ranks.color(state.hand(next).faces(Scope::Full).first())?;
        let is_open =
            legal.phase == Phase::Color && state.public.top == Face::WILD && state.public.size(next) == 1;
        is_open.then(|| !Choices::of(Choice::of_color(color)))
    }
    let rules = classic(3, &[("after_turn", "everyone where hand = 1 shows all")]);
    let right = right_answers(&rules, blocking_color, ["greedy", "network", "mcts:iterations=100"], 60);
    assert!(right.iter().all(|&right| right >= 57), "{right:?}");
}

#[test]
fn no_bot_risks_the_round_on_a_card_while_it_can_draw_and_yet_their_games_end() {
    fn another_action(rules: &Rules, state: &State, legal: Legal) -> Option<Choices> {
        let is_open = legal.phase == Phase::Free && state.public.size(0) > 1 && state.public.turns < 100;
        is_open.then(|| !Choices::of_faces(rules.with_effect(EffectKind::Script)))
    }
    for script in ["you drop out", "next discards all", "random { others draw 1 | you drop out }"] {
        let rules = classic(4, &[("effects.7", script), ("max_turns", "1500")]);
        let right =
            right_answers(&rules, another_action, ["greedy", "network", "network:network=general"], 100);
        assert!(right.iter().all(|&right| right >= 97), "{script}: {right:?}");
        let Controller::Policy(greedy) = Agent::named("greedy", &rules).unwrap().controller else {
            panic!("no policy")
        };
        for seed in 0..20 {
            watch_game(&rules, seed, greedy.clone(), &[], &mut |state, _, _, _| {
                assert!(state.public.turns < 1000)
            });
        }
    }
}

#[test]
fn greedy_takes_free_terms_and_does_not_hand_the_turn_to_a_last_card() {
    fn another_seat(_: &Rules, state: &State, legal: Legal) -> Option<Choices> {
        let last_cards: Seats = (1..5).filter(|&seat| state.public.size(seat) == 1).collect();
        // The seat before its own cannot be passed over.
        let is_open = last_cards.count() == 1 && state.public.next(last_cards.lowest()) != 0;
        (legal.phase == Phase::Seat && is_open).then(|| !Choices::of_seats(last_cards))
    }
    let rules = classic(5, &[("effects.7", "chosen plays next")]);
    assert_eq!(right_answers(&rules, another_seat, ["greedy"], 100), [100]);
    let rules = classic(4, &[("effects.7", "you choose { none | you may also play [all] }")]);
    assert!(right_answers(&rules, option::<2>, ["greedy"], 100)[0] >= 90);
}

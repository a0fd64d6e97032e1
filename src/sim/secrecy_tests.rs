//! What a seat is told depends on nothing that it may not know.

use crate::cards::{Action, Card, Choice, Face, Hand, Scope, SeatList};
use crate::engine::{
    Actions, Ask, CardMove, Chance, DrawReason, Event, Legal, Listener, ONLOOKER, Pending, Phase, Pick,
    Public, Scripting, Standing, State, View,
};
use crate::notation::view_json;
use crate::random::{Stream, mix};
use crate::rules::Rules;
use crate::rules::arbitrary::rules;
use crate::{Batch, Bot, Context, Error, Game, Strategy};
use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

/// All that a view leads to.
type Sight = (Event, serde_json::Value, Public, Vec<Card>, Option<Box<Scripting>>);

fn sight(view: &View, event: Event) -> Sight {
    (
        event,
        view_json(view),
        *view.table,
        view.play_pile().to_vec(),
        view.rules.is_scripted.then(|| Box::new(*view.scripting)),
    )
}

/// Notes what the referee shows it, and takes the first action but never jumps in.
struct Spy(Arc<Mutex<Vec<(usize, Sight)>>>);

impl Strategy for Spy {
    fn decide(&mut self, _: &View, legal: Actions, _: &mut Context) -> Result<Action, Error> {
        Ok(if legal.asks() == Some(Ask::JumpIn) { Action::Pass } else { legal.iter().next().unwrap() })
    }

    fn wants_events(&self) -> bool {
        true
    }

    fn observe(&mut self, view: &View, event: Event) {
        self.0.lock().unwrap().push((view.seat(), sight(view, event)));
    }
}

fn spy_on(rules: &Rules, seed: u64) -> Vec<(usize, Sight)> {
    let notes = Arc::new(Mutex::new(Vec::new()));
    let shared = notes.clone();
    let spies = vec![Bot::custom("spy", move || Spy(shared.clone())); rules.teams()];
    Batch::new(rules, spies).games(1).seed(seed).threads(1).run().unwrap();
    std::mem::take(&mut notes.lock().unwrap())
}

#[test]
fn a_bot_is_shown_its_own_draws_and_those_made_face_up_and_no_others() {
    let mut reasons_hidden = Vec::new();
    for seed in 0..60 {
        for (viewer, (event, view, ..)) in spy_on(&rules(seed), seed) {
            let Event::Drew { seat, card, reason } = event else { continue };
            assert_eq!(
                card.is_some(),
                seat == viewer || matches!(reason, DrawReason::Roulette | DrawReason::FaceUp),
                "{event:?} for seat {viewer}"
            );
            match card {
                Some(card) if seat == viewer => {
                    assert!(view["hand"].as_array().unwrap().contains(&card.to_string().into()))
                }
                None if !reasons_hidden.contains(&reason) => reasons_hidden.push(reason),
                _ => {}
            }
        }
    }
    // The deal, a turn, an attack, a join, an effect and a shuffle; spies never miss a call.
    assert_eq!(reasons_hidden.len(), 6, "{reasons_hidden:?}");
}

#[test]
fn a_bot_that_has_given_its_hand_away_knows_it_and_samples_it() {
    /// It is not `Send`.
    struct Swapper(Rc<()>, Arc<AtomicUsize>, Option<Hand>);

    impl Strategy for Swapper {
        fn decide(&mut self, view: &View, legal: Actions, _: &mut Context) -> Result<Action, Error> {
            let (other, world) =
                (view.next_seat(), Game::sample(view, legal, Rc::strong_count(&self.0) as u64));
            if let Some(given) = self.2.take() {
                assert_eq!((view.known_cards(other), world.view(other).unwrap().hand()), (given, &given));
                self.1.fetch_add(1, Ordering::Relaxed);
            }
            Ok(legal.iter().next().unwrap())
        }

        fn wants_events(&self) -> bool {
            true
        }

        fn observe(&mut self, view: &View, event: Event) {
            match event {
                Event::Swapped { .. } => self.2 = Some(*view.hand()),
                Event::Turn { .. } => {}
                _ => self.2 = None,
            }
        }
    }
    let (rules, checked) =
        (Rules::with_options("classic", 2, &[("effects.7", "swap")]).unwrap(), Arc::default());
    let shared = Arc::clone(&checked);
    let bot = Bot::custom("swapper", move || Swapper(Rc::default(), Arc::clone(&shared), None));
    Batch::new(&rules, [bot, Bot::named("random")]).games(100).threads(2).run().unwrap();
    assert!(checked.load(Ordering::Relaxed) > 20);
}

#[test]
fn chances_to_jump_in_that_nobody_takes_leave_no_trace() {
    for seed in 0..20 {
        let [without, with] = ["off", "adds"].map(|jump_in| {
            spy_on(
                &Rules::with_options("no_mercy", 4, &[("jump_in", jump_in), ("max_turns", "60")]).unwrap(),
                seed,
            )
        });
        assert!(without == with, "seed {seed}");
    }
}

/// A choice other than a pass, and how many events came before it.
#[derive(Clone, Copy, PartialEq)]
struct Deed {
    after: usize,
    seat: usize,
    phase: Phase,
    choice: Choice,
}

/// Picks by chance, or repeats the cards of another game for as long as they are in the pile.
#[derive(Default)]
struct Shuffler {
    stream: Stream,
    script: Option<VecDeque<Face>>,
    is_off_script: bool,
    cards: Vec<Face>,
    rolls: u64,
}

impl Chance for Shuffler {
    fn pick(&mut self, _: Pick, pile: &[Face]) -> usize {
        let scripted = self.script.as_mut().map(VecDeque::pop_front);
        let position = scripted.map(|face| pile.iter().position(|&held| Some(held) == face));
        self.is_off_script |= position == Some(None);
        let position = position.flatten().unwrap_or_else(|| self.stream.below(pile.len()));
        self.cards.push(pile[position]);
        position
    }

    fn roll(&mut self, outcomes: SeatList) -> usize {
        self.rolls += 1;
        outcomes.iter().nth(mix(self.rolls) as usize % outcomes.len()).unwrap()
    }
}

struct Notes<'a> {
    rules: &'a Rules,
    deeds: Vec<Deed>,
    /// The faces that seat 0 has met, and what it was told.
    seen: Vec<Face>,
    sights: Vec<Sight>,
    /// What happened, as an onlooker sees it.
    history: Vec<Event>,
    totals: Vec<Standing>,
}

/// Plays by chance, or repeats the deeds of another game for as long as they are legal.
fn play<'a>(rules: &'a Rules, shuffler: &mut Shuffler, script: Option<&[Deed]>) -> Notes<'a> {
    let (deeds, seen, sights, history, totals) = Default::default();
    let (mut notes, mut state) = (Notes { rules, deeds, seen, sights, history, totals }, State::new());
    state.step(rules, shuffler, &mut notes, None);
    while let Some(Pending { seat, legal }) = state.question() {
        let now = (notes.history.len(), seat.into(), legal.phase);
        let choice = match script.map(|deeds| deeds.iter().find(|it| (it.after, it.seat, it.phase) == now)) {
            Some(due) => due.map_or(Choice::PASS, |deed| deed.choice),
            None => legal.choices.nth(shuffler.stream.below(legal.choices.count())),
        };
        if !legal.choices.has(choice) {
            break;
        }
        state.step(rules, shuffler, &mut notes, Some(choice));
    }
    notes
}

impl Listener for Notes<'_> {
    fn acting(&mut self, _: &State, seat: usize, legal: Legal, choice: Choice) {
        self.deeds.extend((choice != Choice::PASS).then_some(Deed {
            after: self.history.len(),
            seat,
            phase: legal.phase,
            choice,
        }));
    }

    fn event(&mut self, state: &State, event: Event) {
        let view = state.view(self.rules, 0);
        self.seen.extend(view.hand.each_copy().chain(view.discards().each_copy()).chain([view.table.top]));
        let Some(seen) = event.seen_by(0) else { return };
        seen.moves(view.table, |moved| match moved {
            CardMove::One { face, .. } => self.seen.extend(face),
            CardMove::Shown { card, .. } => self.seen.extend(card.map(|(face, _)| face)),
            _ => {}
        });
        self.totals.push(state.standing);
        self.sights.push(sight(&view, seen));
        self.history.extend(event.seen_by(ONLOOKER));
    }
}

#[test]
fn a_game_with_hidden_cards_exchanged_looks_the_same() {
    let mut compared = [0; 2];
    for seed in 0..700 {
        let rules = rules(seed);
        let mut shuffler = Shuffler { stream: Stream::new(seed), ..Shuffler::default() };
        let real = play(&rules, &mut shuffler, None);
        let is_hidden = |face: &&Face| !real.seen.contains(face);
        let Some(&drawn) = shuffler.cards.iter().find(is_hidden) else { continue };
        let Some(&other) = rules.deck.iter().filter(is_hidden).rfind(|&&face| face != drawn) else {
            continue;
        };
        let exchanged = |&face: &Face| {
            if face == drawn {
                other
            } else if face == other {
                drawn
            } else {
                face
            }
        };
        let script = Some(shuffler.cards.iter().map(exchanged).collect());
        let mut shuffler = Shuffler { script, ..Shuffler::default() };
        let passes_card = |deed: &Deed| matches!(deed.phase, Phase::Show | Phase::Give | Phase::Take);
        let exchange = |&deed: &Deed| match passes_card(&deed) {
            true => Deed { choice: Choice::of_face(exchanged(&deed.choice.face(Scope::Full))), ..deed },
            false => deed,
        };
        let twin = play(&rules, &mut shuffler, Some(&Vec::from_iter(real.deeds.iter().map(exchange))));
        // The rules themselves can give a card away, as when a seat must draw until it can play, or
        // a hand is scored.
        if !shuffler.is_off_script && twin.history == real.history && twin.totals == real.totals {
            twin.sights
                .iter()
                .zip(&real.sights)
                .for_each(|(twin, real)| assert_eq!(twin, real, "seed {seed}"));
            compared[usize::from(rules.is_scripted)] += 1;
        }
    }
    assert!(compared[0] > 100 && compared[1] > 40, "{compared:?}");
}

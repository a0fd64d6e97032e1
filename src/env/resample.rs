//! Finds another history that one seat cannot tell from the real one.
//!
//! It proposes other cards for the draws that the seat did not see, and keeps a proposal if the engine, given the
//! same moves, shows that seat the same game. So no rule is written twice, and the result has a valid record.
//!
//! That another seat is asked tells of its cards, as that it can jump in or answer. So a history need not stop
//! where the real one does: it goes on through forced moves to its own next decision.

use super::trail::{Pass, Shuffle, Trail};
use crate::bots::encoding::Setup;
use crate::cards::{Choice, Face, Hand, Seats};
use crate::engine::{Event, Legal, Listener, Luck, Phase, State};
use crate::error::{Error, Result};
use crate::notation::{Calls, Caught, Origin};
use crate::random::{Stream, mix};
use crate::sim::live::Play;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};

/// Tries at dealing all unseen cards of a shuffle anew, which leaves no trace of the real ones.
const FRESH_DEALS: usize = 40;
/// If the rules refuse all of those: exchanges of two cards, for each card.
const EXCHANGES: usize = 24;
/// How many of the latest hidden draws may trade places with a later one, and how far away that may be.
const REORDERED: usize = 200;
const REORDER_REACH: usize = 12;

/// Tries at another card for each of the latest cards that were passed or shown unseen.
const REPICKS: usize = 4;

/// A choice, free or forced, and how many events the viewer had seen before it.
struct Act {
    events: usize,
    seat: usize,
    phase: Phase,
    choice: Choice,
}

/// The real game: what the viewer saw, and what is needed to make the same moves.
#[derive(Default)]
struct Testimony {
    viewer: usize,
    sights: Vec<(Event, Hand)>,
    acts: Vec<Act>,
    /// How often the viewer has chosen.
    decisions: usize,
    caught: Vec<Caught>,
    cards: Vec<Face>,
    rolls: Vec<u8>,
    /// The positions in `cards` of the latest round's draws that the viewer did not see.
    hidden: Vec<usize>,
}

/// An event as the viewer sees it, and the hand that it holds or is about to be given.
fn sight(viewer: usize, state: &State, event: Event) -> Option<(Event, &Hand)> {
    Some((event.seen_by(viewer)?, state.hand(event.giver(&state.public, viewer).unwrap_or(viewer))))
}

impl Listener for Testimony {
    fn event(&mut self, state: &State, event: Event) {
        let Some((seen, hand)) = sight(self.viewer, state, event) else { return };
        self.sights.push((seen, *hand));
        match event {
            Event::Opened { card } | Event::Revealed { card } | Event::Drew { card: Some(card), .. } => {
                self.hidden.extend((seen != event).then_some(self.cards.len()));
                self.cards.push(card.face());
            }
            Event::Caught { seat } => {
                self.caught.push(Caught { turn: state.public.turns, seat: seat as u32 })
            }
            Event::RoundBegan { .. } => self.hidden.clear(),
            _ => {}
        }
    }

    fn luck(&mut self, luck: Luck) {
        match luck {
            Luck::Card(face) => self.cards.push(face),
            Luck::Roll(outcome) => self.rolls.push(outcome),
        }
    }

    fn acting(&mut self, _: &State, seat: usize, legal: Legal, choice: Choice) {
        self.acts.push(Act { events: self.sights.len(), seat, phase: legal.phase, choice });
        self.decisions += usize::from(seat == self.viewer && legal.choices.has_several());
    }
}

impl Testimony {
    /// A seat that was never asked must pass now.
    fn choice(&self, events: usize, seat: usize, phase: Phase) -> Choice {
        let from_then = &self.acts[self.acts.partition_point(|act| act.events < events)..];
        let mut just_then = from_then.iter().take_while(|act| act.events == events);
        just_then.find(|act| (act.seat, act.phase) == (seat, phase)).map_or(Choice::PASS, |act| act.choice)
    }
}

/// Compares a trial with the testimony, event by event.
struct Comparison<'a> {
    testimony: &'a Testimony,
    events: usize,
    agrees: bool,
}

impl Listener for Comparison<'_> {
    fn event(&mut self, state: &State, event: Event) {
        let Testimony { viewer, sights, .. } = self.testimony;
        let Some(sight) = sight(*viewer, state, event) else { return };
        let is_same = |(seen, hand): &(Event, Hand)| (*seen, hand) == sight;
        self.agrees &= sights.get(self.events).is_none_or(is_same);
        self.events += 1;
    }
}

/// What a proposal changes.
#[derive(Clone, Default)]
struct Hidden {
    origin: Origin,
    /// By the events before it: the card that a seat passes or shows, in place of the real one.
    passed: BTreeMap<usize, Face>,
}

/// Follows the cards for as long as the real game went.
struct Follower<'a> {
    trail: Trail<'a>,
    viewer: usize,
    events_left: usize,
}

impl Listener for Follower<'_> {
    fn event(&mut self, state: &State, event: Event) {
        if self.events_left > 0 {
            self.events_left -= usize::from(event.seen_by(self.viewer).is_some());
            self.trail.follow(state, event);
        }
    }

    fn luck(&mut self, luck: Luck) {
        self.trail.note(luck);
    }
}

struct Search<'a> {
    setup: &'a Setup,
    real: &'a Play,
    testimony: &'a Testimony,
    cancel: &'a AtomicBool,
    /// The last history that fitted.
    hidden: Hidden,
    actions: Vec<u8>,
    trial: Box<Play>,
}

pub(super) fn resample(
    setup: &Setup,
    real: &Play,
    viewer: usize,
    seed: u64,
    cancel: &AtomicBool,
) -> Result<Box<Play>> {
    let mut testimony = Testimony { viewer, ..Testimony::default() };
    let trial = real.retold(setup, Seats::NONE, &mut testimony);
    let calls = Calls::listed(testimony.caught.clone());
    let mut stream = Stream::new(mix(seed));
    let origin = Origin {
        seed: stream.next_u64(),
        cards: testimony.cards.clone(),
        rolls: testimony.rolls.clone(),
        calls,
        ..Origin::default()
    };
    let hidden = Hidden { origin, passed: BTreeMap::new() };
    let mut search =
        Search { setup, real, testimony: &testimony, cancel, hidden, actions: real.actions.clone(), trial };
    // This drops the passes that other seats have made since the viewer last saw or did anything.
    search.try_history(search.hidden.clone());
    search.reorder_draws(&mut Stream::new(stream.next_u64()))?;
    search.pass_other_cards(&mut stream)?;
    let mut earliest = 0;
    while let Some(shuffle) = search.follow_cards()?.shuffle_from(earliest) {
        search.deal_again(&shuffle, &mut stream)?;
        earliest = shuffle.time + 1;
    }
    Ok(search.trial)
}

impl<'a> Search<'a> {
    /// Leaves the trial at the last history that fitted.
    fn follow_cards(&mut self) -> Result<Trail<'a>> {
        let Testimony { viewer, ref sights, .. } = *self.testimony;
        let mut follower =
            Follower { trail: Trail::new(&self.setup.rules, viewer, 0), viewer, events_left: sights.len() };
        self.trial.replay(self.setup, (&self.hidden.origin, &self.actions), Seats::NONE, &mut follower)?;
        Ok(follower.trail)
    }

    /// The viewer may know a hand, and still not know which of its cards has gone to another.
    fn pass_other_cards(&mut self, stream: &mut Stream) -> Result<()> {
        let passes = if self.setup.rules.is_scripted { self.follow_cards()?.passes } else { Vec::new() };
        for Pass { event, time, hand, .. } in &passes[passes.len().saturating_sub(REORDERED)..] {
            for _ in 0..REPICKS {
                let face = hand[stream.below(hand.len())];
                self.propose(|hidden| {
                    hidden.passed.insert(*event, face);
                    time.iter().for_each(|&time| hidden.origin.cards[time] = face);
                })?;
            }
        }
        Ok(())
    }

    /// The viewer does not know whether a card that was played was an old or a new one, which decides what
    /// the rules say about the cards that are left.
    fn reorder_draws(&mut self, stream: &mut Stream) -> Result<()> {
        let hidden = &self.testimony.hidden[self.testimony.hidden.len().saturating_sub(REORDERED)..];
        for (position, &time) in hidden.iter().enumerate() {
            if let Some(&later) = hidden.get(position + 1 + stream.below(REORDER_REACH)) {
                self.propose(|hidden| hidden.origin.cards.swap(time, later))?;
            }
        }
        Ok(())
    }

    fn deal_again(&mut self, shuffle: &Shuffle, stream: &mut Stream) -> Result<()> {
        let count = shuffle.cards.len();
        let give = |hidden: &mut Hidden, card: usize, face: Face| {
            shuffle.cards[card].times.iter().for_each(|&time| hidden.origin.cards[time] = face);
            hidden.passed.extend(shuffle.cards[card].passes.iter().map(|&event| (event, face)));
        };
        let mut faces: Vec<Face> = shuffle.cards.iter().map(|card| card.face).collect();
        let mut fresh = faces.clone();
        fresh.sort();
        for _ in 0..FRESH_DEALS {
            (1..count).for_each(|last| fresh.swap(last, stream.below(last + 1)));
            if self.propose(|hidden| (0..count).for_each(|card| give(hidden, card, fresh[card])))? {
                return Ok(());
            }
        }
        for _ in 0..EXCHANGES {
            for one in (0..count).filter(|&card| !shuffle.cards[card].times.is_empty()) {
                let other = stream.below(count);
                if self.propose(|hidden| {
                    [(one, other), (other, one)]
                        .into_iter()
                        .for_each(|(card, giver)| give(hidden, card, faces[giver]))
                })? {
                    faces.swap(one, other);
                }
            }
        }
        Ok(())
    }

    /// Keeps the change if the viewer could not tell.
    fn propose(&mut self, change: impl FnOnce(&mut Hidden)) -> Result<bool> {
        if self.cancel.load(Ordering::Relaxed) {
            return Err(Error::interrupted("interrupted"));
        }
        let mut hidden = self.hidden.clone();
        change(&mut hidden);
        if (&hidden.origin.cards, &hidden.passed) == (&self.hidden.origin.cards, &self.hidden.passed) {
            return Ok(true);
        }
        Ok(self.try_history(hidden))
    }

    fn try_history(&mut self, Hidden { origin, passed }: Hidden) -> bool {
        let fits = self.fits(origin, &passed);
        if fits {
            self.hidden.origin.clone_from(self.trial.origin());
            self.hidden.passed = passed;
            self.actions.clone_from(&self.trial.actions);
        }
        fits
    }

    fn fits(&mut self, origin: Origin, passed: &BTreeMap<usize, Face>) -> bool {
        let Self { setup, real, testimony, trial, .. } = self;
        let asked = |play: &Play| {
            play.state.question().map(|question| (usize::from(question.seat), question.legal.phase))
        };
        let is_waiting = asked(real).is_some_and(|(seat, _)| seat != testimony.viewer);
        let (mut comparison, mut decisions) = (Comparison { testimony, events: 0, agrees: true }, 0);
        trial.deal(setup, origin, Seats::NONE, Some(&mut comparison));
        while comparison.agrees && !trial.has_strayed() {
            let has_caught_up =
                comparison.events >= testimony.sights.len() && decisions == testimony.decisions;
            if has_caught_up && is_waiting {
                return true;
            }
            if comparison.events > testimony.sights.len() {
                break;
            }
            if has_caught_up && asked(trial) == asked(real) {
                return trial.state.standing == real.state.standing;
            }
            let Some(question) = trial.state.question() else { break };
            let choice = match (passed.get(&comparison.events), question.legal.phase) {
                (Some(&face), Phase::Show | Phase::Give | Phase::Take) => Choice::of_face(face),
                (_, phase) => testimony.choice(comparison.events, question.seat.into(), phase),
            };
            if !question.legal.choices.has(choice) {
                break;
            }
            decisions += usize::from(usize::from(question.seat) == testimony.viewer);
            trial.apply(setup, choice, Some(&mut comparison));
        }
        false
    }
}

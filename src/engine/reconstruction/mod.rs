//! Rebuilds a game from what one seat has seen, so that no rule is written a second time for that.
//!
//! It goes a turn at a time, and searches for hidden cards with which the engine shows the seat that very turn.
//! Each turn gets hidden cards of its own. So the table and all that the seat knows come out exactly, but the
//! other hands have no history.

mod guess;
mod placing;
mod trial;

use super::{Determinizer, Event, InfoState, InfoStates, Legal, Listener, Sight, Standing, State};
use crate::cards::{Face, Scope, Seats};
use crate::error::{Result, refuse};
use crate::random::Stream;
use crate::rules::Rules;
use guess::{Guess, Miss};
pub(crate) use trial::Until;
use trial::{Passage, Start};

/// Fresh guesses at one turn, and the changes that are tried on each.
const GUESSES: usize = 200;
const CHANGES: usize = 2000;

/// A game that has been rebuilt up to the start of its last turn.
pub(crate) struct Reconstruction {
    viewer: usize,
    start: Start,
    /// The sights of that turn, and how many came before them.
    last_turn: Vec<Sight>,
    earlier: usize,
}

impl Reconstruction {
    /// The listener hears each event before the last turn, with hidden cards that are made up.
    pub fn new(rules: &Rules, viewer: usize, sights: &[Sight], listener: &mut dyn Listener) -> Result<Self> {
        let mut own =
            Self { viewer, start: Start::Deal(Standing::START, 0), last_turn: Vec::new(), earlier: 0 };
        let (mut info_states, mut state) = (InfoStates::new(Seats::of(viewer)), Box::new(State::new()));
        let begins_turn = |at: &usize| match sights[*at].event {
            Event::Turn { .. } => !matches!(sights[at - 1].event, Event::JumpedIn { .. }),
            event => matches!(event, Event::RoundBegan { .. }),
        };
        for end in (1..sights.len()).filter(begins_turn) {
            let passage = Passage {
                rules,
                viewer,
                sights: &sights[own.earlier..end],
                until: Until::Next(sights[end].event),
            };
            let mut hear = |state: &State, event: Event| {
                info_states.observe(rules, state, event);
                listener.event(state, event);
            };
            own.play(&passage, GUESSES, &mut Stream::new(end as u64), &mut state, &mut hear)?;
            own.earlier = end;
            if let Event::RoundBegan { .. } = sights[end].event {
                own.start = Start::Deal(state.standing, state.public.turns);
                continue;
            }
            let (view, mut determinizer) =
                (info_states.view(rules, &state, viewer), Box::new(Determinizer::new()));
            determinizer.prepare(&view, Legal::NONE, view.info.unwrap_or(&InfoState::new(rules.ranks)));
            own.start = Start::Turn(determinizer);
        }
        Ok(Self { last_turn: sights[own.earlier..].to_vec(), ..own })
    }

    /// Plays the last turn, and leaves the game in `state`.
    pub fn finish(
        &self,
        rules: &Rules,
        until: Until,
        stream: &mut Stream,
        state: &mut State,
        listener: &mut dyn Listener,
    ) -> Result<()> {
        // If the viewer is to be asked at all, few hidden cards stand in the way.
        let guesses = if matches!(until, Until::ViewerIsAsked(None)) { GUESSES / 20 } else { GUESSES };
        let passage = Passage { rules, viewer: self.viewer, sights: &self.last_turn, until };
        self.play(&passage, guesses, stream, state, listener)
    }

    /// A local search: it keeps each change to its guess with which the turn goes right for no less long.
    fn play(
        &self,
        passage: &Passage,
        guesses: usize,
        stream: &mut Stream,
        state: &mut State,
        listener: &mut dyn Listener,
    ) -> Result<()> {
        let (mut furthest, unheard) = (0, &mut |_: &State, _: Event| {});
        for nth in 0..guesses {
            let (mut guess, pooled) = self.first_guess(passage, stream, state);
            if nth % 3 < 2 {
                placing::place_seen_cards(&mut guess, state, &pooled, self.viewer, passage.sights, stream);
            }
            let mut result = passage.play(&self.start, &mut guess, state, unheard);
            // Most guesses are better begun again than mended, but a few need long.
            for _ in 0..if nth % 8 == 7 { CHANGES } else { CHANGES / 20 } {
                let Err(miss) = &result else { break };
                let mut changed = match nth % 3 == 1 || stream.chance(0.1) {
                    true => guess.redrawn(passage.sights, miss, stream),
                    false => guess.changed(passage.rules, miss, stream),
                };
                let tried = passage.play(&self.start, &mut changed, state, unheard);
                if tried.as_ref().err().is_none_or(|other| other.progress() >= miss.progress()) {
                    (guess, result) = (changed, tried);
                }
            }
            match result.and_then(|()| passage.play(&self.start, &mut guess, state, listener)) {
                Ok(()) => return Ok(()),
                Err(Miss { at, .. }) => furthest = furthest.max(at),
            }
        }
        if furthest == passage.sights.len() && !matches!(passage.until, Until::Next(_)) {
            refuse!("the events stop where seat {} is not asked that", self.viewer);
        }
        refuse!(
            "event {} does not follow from those before it; give all that seat {} was told since `start`, in order, under the rules of that game",
            self.earlier + furthest,
            self.viewer
        )
    }

    /// Leaves its sample in `state`. Also gives the cards that must be in some hand.
    fn first_guess(&self, passage: &Passage, stream: &mut Stream, state: &mut State) -> (Guess, Vec<Face>) {
        let (loose, pooled) = match &self.start {
            Start::Deal(..) => {
                *state = State::new();
                Default::default()
            }
            Start::Turn(determinizer) => {
                determinizer.sample(state, passage.rules, Scope::Full, stream, |_, _, _| None);
                (determinizer.loose_cards(state), determinizer.pooled.each_copy().collect())
            }
        };
        (Guess::new(loose, passage.sights.len(), stream), pooled)
    }
}

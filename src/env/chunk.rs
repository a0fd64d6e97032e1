//! Rows of a data set, and the games that they come from.

use crate::bots::Advice;
use crate::bots::encoding::Setup;
use crate::engine::{Outcome, Pending};
use crate::notation::Origin;
use crate::sim::live::Play;
use std::sync::Arc;

/// Rows of one encoding. `docs/python.md` describes the arrays.
#[allow(missing_docs)]
pub struct Chunk {
    pub setup: Arc<Setup>,
    pub observation: Vec<u8>,
    pub action_mask: Vec<bool>,
    pub hidden_state: Option<Vec<u8>>,
    pub action: Vec<i64>,
    pub seat: Vec<i64>,
    pub game: Vec<i64>,
    /// A position in `bots`, or -1 if a record does not tell.
    pub bot: Vec<i64>,
    pub result: Vec<f32>,
    pub probabilities: Vec<f32>,
    pub value: Vec<f32>,
    /// The names of all bots of the data set so far.
    pub bots: Vec<String>,
}

/// A game whose rows are still to come.
pub(super) struct Played {
    pub setup: Arc<Setup>,
    pub origin: Origin,
    pub actions: Vec<u8>,
    /// By seat, if they are known.
    pub bots: Vec<String>,
    /// For each action, or for none.
    pub advice: Vec<Advice>,
    pub outcome: Option<Outcome>,
    pub record: Option<String>,
}

impl Played {
    pub fn of(setup: &Arc<Setup>, play: &Play, bots: Vec<String>) -> Self {
        let (origin, actions, outcome) =
            (play.origin().clone(), play.actions.clone(), play.state.outcome(&setup.rules));
        Self { setup: setup.clone(), origin, actions, bots, advice: Vec::new(), outcome, record: None }
    }
}

fn new_row<T: Clone>(array: &mut Vec<T>, width: usize, value: T) -> &mut [T] {
    let start = array.len();
    array.resize(start + width, value);
    &mut array[start..]
}

impl Chunk {
    pub(super) fn empty(setup: &Arc<Setup>, has_hidden_state: bool) -> Self {
        let (observation, action_mask, action, seat, game, bot, result, probabilities, value, bots) =
            Default::default();
        let (setup, hidden_state) = (setup.clone(), has_hidden_state.then(Vec::new));
        Self {
            setup,
            observation,
            action_mask,
            hidden_state,
            action,
            seat,
            game,
            bot,
            result,
            probabilities,
            value,
            bots,
        }
    }

    /// Adds the decision at which `play` stands, and moves it on. `bots` has the number of each seat's bot.
    pub(super) fn add_next_row(&mut self, game: &Played, bots: &[usize], play: &mut Play) {
        let (setup, encoding, position) = (&game.setup, &game.setup.encoding, play.actions.len());
        let question @ Pending { seat, legal } = play.state.pending;
        let (seat, number, actions) = (usize::from(seat), game.actions[position], encoding.actions().len());
        let Some(choice) = setup.numbering.choice_of(question, number.into()) else {
            unreachable!("a game plays the same way twice")
        };
        play.observe(setup, seat, new_row(&mut self.observation, encoding.features().len(), 0));
        encoding.write_mask(Some(question), new_row(&mut self.action_mask, actions, false));
        if let Some(hidden) = &mut self.hidden_state {
            encoding.reveal(&play.state, seat, new_row(hidden, encoding.hidden_features.len(), 0));
        }
        self.bot.push(bots.get(seat).map_or(-1, |&bot| bot as i64));
        self.action.push(encoding.number_of(question, choice) as i64);
        self.seat.push(seat as i64);
        self.game.push(game.origin.game as i64);
        self.result.push(game.outcome.map_or(f32::NAN, |outcome| outcome.payoff(seat) as f32));

        let advice = game.advice.get(position);
        self.value.push(advice.and_then(|advice| advice.value).unwrap_or(f32::NAN));
        let shares = advice.and_then(|advice| advice.probabilities.as_ref());
        let row = new_row(&mut self.probabilities, actions, if shares.is_some() { 0.0 } else { f32::NAN });
        for &(action, share) in shares.into_iter().flatten() {
            let choice = legal.named_by(setup.rules.ranks).choice_of(action);
            choice.into_iter().for_each(|choice| row[encoding.number_of(question, choice)] = share);
        }
        play.apply(setup, choice, None);
    }
}

//! What makes a seat's decisions.

use super::network::Evaluator;
use super::{FunctionBot, Policy, Strategy};
use crate::rules::Rules;
use std::sync::Arc;

/// Makes a bot's instance for one seat.
pub(crate) type Factory = Arc<dyn Fn(&Rules) -> Box<dyn Strategy + Send> + Send + Sync>;

/// It is ready for one rule set, and holds nothing of a game.
#[derive(Clone)]
pub(crate) enum Controller {
    /// Whoever steps the game, which waits for it. So it can answer many games at once.
    Caller,
    /// A caller for which a network's evidence is kept.
    Learner,
    /// The game waits for it too, until its driver asks it for all games that do.
    Function(FunctionBot),
    Policy(Policy),
    Network(Evaluator),
    Strategy(Factory),
}

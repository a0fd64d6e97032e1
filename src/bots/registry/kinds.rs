//! The kinds of bot, each with one description: what it does, its parameters and how it is made.

use crate::bots::external::{self, ExternalParams, Program};
use crate::bots::greedy::{Greedy, Weights};
use crate::bots::mcts::{Mcts, Tuning};
use crate::bots::network::{Evaluator, Network};
use crate::bots::params::{Range, params};
use crate::bots::random::RandomParams;
use crate::bots::{Controller, Never, Param, Policy};
use crate::error::Result;
use crate::rules::Rules;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use strum::{EnumString, IntoStaticStr, VariantArray};

params! {
    CommonParams {
        /// Chance to forget to call UNO
        forget_uno = 0 in Range::Share,
        /// Chance to notice that another seat forgot
        notice_uno = 1 in Range::Share,
        /// Chance to notice that it can jump in
        notice_jump = 1 in Range::Share,
        /// Chance to act as `random` would at a decision
        mistakes = 0 in Range::Share,
    }
}

params! {
    NetworkParams {
        /// Whether it plays an obvious card without asking the network. Naming a network turns this off, unless you set it
        shortcuts = 0 in Range::Whole(0, 1),
    }
}

pub(crate) const COMMON_PARAMS: &[Param] = CommonParams::PARAMS;

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    EnumString,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub(crate) enum BotKind {
    #[default]
    Random,
    Uniform,
    Greedy,
    Network,
    Mcts,
    External,
    Function,
}

pub(crate) struct Description {
    pub about: &'static str,
    /// For a reader who designs games, to follow the bot's name.
    pub as_a_player: &'static str,
    /// Those besides `COMMON_PARAMS`.
    pub params: &'static [Param],
    pub(super) make: Make,
}

/// The value of a parameter, by its name.
type Values<'a> = &'a dyn Fn(&str) -> Option<f64>;

/// What a bot is made from, besides its parameters.
pub(super) enum Make {
    Plain(fn(Values, &Rules) -> Controller),
    WithNetwork(fn(Values, Network, Never, &Rules) -> Controller),
    WithProgram(fn(Values, Program, Option<u32>) -> Result<Controller>),
    /// The caller supplies it.
    Supplied,
}

impl BotKind {
    pub fn description(self) -> Description {
        match self {
            Self::Random => Description {
                about: "Plays a random card if it can; never challenges",
                as_a_player: "plays any card that fits, without a thought",
                params: RandomParams::PARAMS,
                make: Make::Plain(|values, _| match RandomParams::from_fn(values).wild_weight {
                    1.0 => Controller::Policy(Policy::Random),
                    weight => Controller::Policy(Policy::Weighted(weight)),
                }),
            },
            Self::Uniform => Description {
                about: "Picks any legal action; for tests",
                as_a_player: "does anything that the rules allow, and often draws when it could play",
                params: &[],
                make: Make::Plain(|_, _| Controller::Policy(Policy::Uniform)),
            },
            Self::Greedy => Description {
                about: "Picks the action whose features weigh most; no search",
                as_a_player: "plays by rules of thumb, such as saving its wilds, keeping to its best color and attacking a player who is about to win. It does not plan, and remembers only cards that it is shown",
                params: Weights::PARAMS,
                make: Make::Plain(|values, rules| {
                    Controller::Policy(Policy::Greedy(Greedy::new(&Weights::from_fn(values), rules).into()))
                }),
            },
            Self::Network => Description {
                about: "A learned policy with memory of the game; no search",
                as_a_player: "is a strong player, which has learned from millions of games. It remembers the cards, and draws on purpose where that pays",
                params: NetworkParams::PARAMS,
                make: Make::WithNetwork(|values, network, never, rules| {
                    let takes_shortcuts = NetworkParams::from_fn(values).shortcuts > 0.0;
                    Controller::Network(
                        Evaluator::new(&network, never, rules).with_shortcuts_if(takes_shortcuts, rules),
                    )
                }),
            },
            Self::Mcts => Description {
                about: "Information-set tree search, guided by the learned network",
                as_a_player: "is the strongest player. It remembers the cards, guesses the other hands, and thinks several turns ahead",
                params: Tuning::PARAMS,
                make: Make::WithNetwork(|values, network, never, rules| {
                    let tuning = Tuning::from_fn(values);
                    let evaluator = Evaluator::new(&network, never, rules)
                        .with_shortcuts_if(tuning.takes_shortcuts(), rules);
                    Controller::Strategy(Arc::new(move |rules| {
                        Box::new(Mcts::new(tuning, evaluator.clone(), never, rules))
                    }))
                }),
            },
            Self::External => Description {
                about: "A program named by `command` in a strategy file",
                as_a_player: "is a program of the study's author",
                params: ExternalParams::PARAMS,
                make: Make::WithProgram(|values, program, encoding| {
                    external::factory(program, ExternalParams::from_fn(values), encoding)
                        .map(Controller::Strategy)
                }),
            },
            Self::Function => Description {
                about: "A `unolab.Bot`, which only Python can name",
                as_a_player: "is a function in a program of the study's author",
                params: &[],
                make: Make::Supplied,
            },
        }
    }

    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn params(self) -> impl Iterator<Item = &'static Param> {
        self.description().params.iter().chain(COMMON_PARAMS)
    }

    /// Users' files may still name these, to no effect.
    pub fn removed_params(self) -> &'static [&'static str] {
        if self == Self::Mcts { &["infer", "trust"] } else { &[] }
    }

    /// Whether the user's code decides for it.
    pub fn is_users_own(self) -> bool {
        matches!(self, Self::External | Self::Function)
    }

    pub fn uses_network(self) -> bool {
        matches!(self.description().make, Make::WithNetwork(_))
    }
}

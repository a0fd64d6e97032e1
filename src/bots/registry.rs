//! The kinds of bot: their names, their parameters and how each is built.

use super::external::{External, ExternalParams, Logs, Program, find_program};
use super::files::FileCache;
use super::greedy::{Greedy, Weights};
use super::mcts::{Mcts, Tuning};
use super::network::{Evaluator, NetworkBot};
use super::params::{Range, params};
use super::random::RandomParams;
use super::{BotSpec, Never, Param, Policy, Strategy};
use crate::engine::Attention;
use crate::error::{Result, refuse};
use crate::input::shell_word;
use crate::rules::Rules;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

params! {
    AttentionParams {
        /// Chance to forget to call UNO
        forget_uno = 0 in Range::Share,
        /// Chance to notice that another seat forgot
        notice_uno = 1 in Range::Share,
        /// Chance to notice that it can jump in
        notice_jump = 1 in Range::Share,
    }
}

pub(crate) const COMMON_PARAMS: &[Param] = AttentionParams::PARAMS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kind {
    Random,
    Uniform,
    Greedy,
    Network,
    Mcts,
    External,
}

impl Kind {
    pub const ALL: [Self; 6] =
        [Self::Random, Self::Uniform, Self::Greedy, Self::Network, Self::Mcts, Self::External];

    /// The name, what the bot does, and its own parameters.
    pub fn describe(self) -> (&'static str, &'static str, &'static [Param]) {
        match self {
            Self::Random => {
                ("random", "Plays a random card if it can; never challenges", RandomParams::PARAMS)
            }
            Self::Uniform => ("uniform", "Picks any legal action; for tests", &[]),
            Self::Greedy => {
                ("greedy", "Picks the action whose features weigh most; no search", Weights::PARAMS)
            }
            Self::Network => ("network", "A learned policy with memory of the game; no search", &[]),
            Self::Mcts => {
                ("mcts", "Information-set tree search, guided by the learned network", Tuning::PARAMS)
            }
            Self::External => {
                ("external", "A program named by `command` in a strategy file", ExternalParams::PARAMS)
            }
        }
    }

    pub fn name(self) -> &'static str {
        self.describe().0
    }

    pub fn params(self) -> impl Iterator<Item = &'static Param> {
        self.describe().2.iter().chain(COMMON_PARAMS)
    }

    /// Users' files may still name these, to no effect.
    pub fn removed_params(self) -> &'static [&'static str] {
        if self == Self::Mcts { &["infer", "trust"] } else { &[] }
    }

    pub fn uses_network(self) -> bool {
        matches!(self, Self::Network | Self::Mcts)
    }
}

/// Builds a bot's instance for one worker and seat.
pub(crate) type Factory = Arc<dyn Fn(&Rules) -> Box<dyn Strategy> + Send + Sync>;

/// A bot that is ready to play under one rule set.
#[derive(Clone)]
pub(crate) enum Brain {
    Policy(Policy),
    /// The table keeps its information state.
    Network(Evaluator),
    /// Bots with equal `key`s can share an instance between tables.
    Boxed {
        key: String,
        factory: Factory,
        is_process: bool,
    },
}

impl Brain {
    /// The bot with an information state of its own, if it needs one.
    pub fn instance(&self, rules: &Rules) -> Option<Box<dyn Strategy>> {
        match self {
            Self::Policy(_) => None,
            Self::Network(evaluator) => Some(Box::new(NetworkBot::new(evaluator.clone(), rules))),
            Self::Boxed { factory, .. } => Some(factory(rules)),
        }
    }
}

/// Like a [`Factory`], for a bot that can move between threads.
type SendFactory = Arc<dyn Fn(&Rules) -> Box<dyn Strategy + Send> + Send + Sync>;

/// How a bot that has a spec is made.
pub(crate) enum Maker {
    Policy(Policy),
    Network(Evaluator),
    Boxed(SendFactory),
}

impl Maker {
    /// Like [`Brain::instance`].
    pub fn instance(&self, rules: &Rules) -> Option<Box<dyn Strategy + Send>> {
        match self {
            Self::Policy(_) => None,
            Self::Network(evaluator) => Some(Box::new(NetworkBot::new(evaluator.clone(), rules))),
            Self::Boxed(make) => Some(make(rules)),
        }
    }
}

/// What the bots of one run share, so that a thousand variants cost little more than one.
#[derive(Default)]
pub(crate) struct Supplies {
    files: FileCache,
    pub logs: Logs,
}

impl BotSpec {
    pub fn attention(&self) -> Attention {
        let AttentionParams { forget_uno, notice_uno, notice_jump } =
            AttentionParams::from_fn(|name| self.param(name));
        Attention { forget_uno, notice_uno, notice_jump }
    }

    pub fn brain(&self, supplies: &mut Supplies, rules: &Rules) -> Result<Brain> {
        Ok(match self.maker(supplies, rules)? {
            Maker::Policy(policy) => Brain::Policy(policy),
            Maker::Network(evaluator) => Brain::Network(evaluator),
            Maker::Boxed(make) => Brain::Boxed {
                key: format!("{self:?}"),
                factory: Arc::new(move |rules| make(rules)),
                is_process: self.kind == Kind::External,
            },
        })
    }

    pub fn maker(&self, supplies: &mut Supplies, rules: &Rules) -> Result<Maker> {
        self.check_not_retired()?;
        if self.kind == Kind::External && !self.may_start {
            let words: Vec<String> = self.command.iter().map(|word| shell_word(word)).collect();
            refuse!(
                "it is a program that you have not named, and would run with your rights:\n  {}\n\
                 If you trust it, name its own strategy file as the bot, or add --allow-programs (allow_programs=True for a study in Python)",
                words.join(" ").replace('\n', "\\n")
            );
        }
        supplies.files.check(self)?;
        let param = |name: &str| self.param(name);
        let factory: SendFactory = match self.kind {
            Kind::Uniform => return Ok(Maker::Policy(Policy::Uniform)),
            Kind::Random => {
                let weight = RandomParams::from_fn(param).wild_weight;
                return Ok(Maker::Policy(if weight == 1.0 {
                    Policy::Random
                } else {
                    Policy::Weighted(weight)
                }));
            }
            Kind::Greedy => {
                return Ok(Maker::Policy(Policy::Greedy(
                    Greedy::new(&Weights::from_fn(param), rules).into(),
                )));
            }
            Kind::Network => {
                let (network, never) = (supplies.files.network(self)?, Never::from_names(&self.never)?);
                return Ok(Maker::Network(Evaluator::new(&network, never, rules)));
            }
            Kind::Mcts => {
                let (network, never) = (supplies.files.network(self)?, Never::from_names(&self.never)?);
                let tuning = Tuning::from_fn(param);
                Arc::new(move |rules| Box::new(Mcts::new(tuning, &network, never, rules)))
            }
            Kind::External => {
                let Some((name, arguments)) = self.command.split_first() else {
                    refuse!("an external bot needs a strategy file with a `command`");
                };
                let path = find_program(name, &self.folder)?;
                let (arguments, folder) = (arguments.to_vec(), self.folder.clone());
                let program = Program { path, arguments, folder, log: supplies.logs.of(self) };
                let params = ExternalParams::from_fn(param);
                Arc::new(move |_| Box::new(External::new(program.clone(), params)))
            }
        };
        Ok(Maker::Boxed(factory))
    }
}

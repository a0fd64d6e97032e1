//! A design study with every setting resolved. This is what its `run.json` stores.

use super::Quantity;
use super::constraints::{Constraint, Goal, check_constraints};
use crate::bots::BotSpec;
use crate::error::{Result, refuse};
use crate::input::{Node, counted, limits};
use crate::rules::{Options, Rules};
use crate::stats::{Pace, Topics};
use serde::{Deserialize, Serialize, Serializer};
use std::collections::BTreeSet;

/// For each table size. Below this, the finalists would get too few games for an interval.
const FEWEST_GAMES: u64 = 1000;

#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "command", rename = "design")]
pub(crate) struct DesignSpec {
    pub seed: u64,
    /// For everything, at all tables together.
    pub games: u64,
    /// What the user calls the starting rules.
    pub base: String,
    #[serde(serialize_with = "with_limit_as_given")]
    pub rules: Options,
    pub vary: Vec<Varied>,
    pub max_changes: Option<usize>,
    pub want: Vec<Constraint>,
    /// The first one decides.
    pub goals: Vec<Goal>,
    pub pace: Option<Pace>,
    pub tables: Vec<TableSize>,
    /// Whether both steps are one ladder, which goals and constraints hold for. If not, the second is only a check.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_ladder: bool,
    /// Whether it has the measures of `Topics::BALANCE`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub measures_balance: bool,
}

/// The starting rules may be a single round, whose stored limit would cut off the designs' matches.
fn with_limit_as_given<S: Serializer>(
    rules: &Options,
    serializer: S,
) -> std::result::Result<S::Ok, S::Error> {
    let mut json = rules.to_stored_json();
    json["max_turns"] = rules.to_full_json()["max_turns"].take();
    json.serialize(serializer)
}

/// A rule option and its values, in their standard spelling. Numbers rise.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Varied {
    pub key: String,
    pub values: Vec<String>,
}

/// Who plays at one table size. Every design gets the same bots.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct TableSize {
    pub players: usize,
    /// The last one fills the other seats.
    pub bots: Vec<BotSpec>,
    /// The step that `skill_edge` is measured at, and a second one. Empty under `--skill off`.
    pub steps: Vec<Pair>,
    /// The finalists also play a table of each.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub panel: Vec<BotSpec>,
}

/// One bot among copies of another.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Pair {
    pub stronger: BotSpec,
    pub weaker: BotSpec,
}

impl Pair {
    pub fn in_words(&self) -> String {
        format!("{} among {} bots", self.stronger.label, self.weaker.label)
    }
}

impl TableSize {
    /// Those that the search plays with.
    pub(super) fn all_bots(&self) -> Vec<&BotSpec> {
        self.bots.iter().chain(self.steps.iter().flat_map(|it| [&it.stronger, &it.weaker])).collect()
    }
}

impl DesignSpec {
    pub fn has_skill(&self) -> bool {
        !self.tables[0].steps.is_empty()
    }

    /// The steps that goals and constraints on skill hold for.
    pub fn sought_steps(&self) -> usize {
        if self.has_ladder { 2 } else { 1 }
    }

    /// Whether a figure is judged at more than one step.
    pub fn has_steps(&self, quantity: &Quantity) -> bool {
        self.has_ladder && quantity.is_skill()
    }

    /// What the goals and then the constraints name, each once.
    pub fn quantities(&self) -> Vec<Quantity> {
        let mut all = Vec::new();
        for quantity in self.goals.iter().map(|it| &it.metric).chain(self.want.iter().map(|it| &it.metric)) {
            all.extend((!all.contains(quantity)).then(|| quantity.clone()));
        }
        all
    }

    /// All that the finalists are measured on.
    pub fn measured(&self) -> Vec<Quantity> {
        let topics = self.topics();
        let is_measured = |it: &Quantity| topics.covers(it.needs()) && (self.has_skill() || !it.is_skill());
        let is_further =
            |it: &Quantity| *it != Quantity::Changes && Quantity::usual().all(|usual| usual != *it);
        Quantity::usual()
            .filter(is_measured)
            .chain(self.quantities().into_iter().filter(is_further))
            .collect()
    }

    /// The starting rules, and those with every option at its largest value, which brings any topic or rank.
    pub(super) fn extremes(&self) -> [Options; 2] {
        let largest: Vec<(&str, Node)> =
            self.vary.iter().filter_map(|it| Some((&*it.key, Node::new(it.values.last()?, "")))).collect();
        let mut fullest = self.rules.clone();
        _ = fullest.set_stored(largest.iter().map(|(key, node)| (*key, node)));
        [self.rules.clone(), fullest]
    }

    /// What any of the rule sets has to measure.
    pub(super) fn topics(&self) -> Topics {
        Topics { pace: self.pace, balance: self.measures_balance, ..Topics::of(&self.extremes()) }
    }

    /// Those that any of the decks has.
    pub(super) fn ranks(&self) -> BTreeSet<String> {
        self.extremes().iter().flat_map(Options::in_deck).map(|rank| rank.name.to_string()).collect()
    }

    /// Refuses the win rate of a bot that is not there, and the value of a card that no deck has.
    fn check_subject(&self, quantity: &Quantity) -> Result<()> {
        let sides = self.tables.iter().map(|it| self.rules.sides(it.players)).min().unwrap_or(0);
        match quantity {
            Quantity::WinRate(entry) if *entry >= sides => {
                refuse!("the bots of a table count from 0, so the last is `win_rate_{}`", sides - 1)
            }
            Quantity::OpeningValue(rank) if !self.ranks().contains(rank) => {
                refuse!("no deck has this card; set or vary `copies.{rank}`")
            }
            _ => Ok(()),
        }
    }

    /// Refuses what cannot be searched.
    pub(super) fn check(&self) -> Result<()> {
        let steps = self.tables.first().map_or(1, |first| first.steps.len());
        if ![0, 2].contains(&steps)
            || self.tables.iter().any(|table| {
                table.bots.is_empty()
                    || table.steps.len() != steps
                    || table.panel.len() != self.tables[0].panel.len()
            })
            || self.vary.iter().any(|varied| !(1..=limits::VALUES).contains(&varied.values.len()))
            || self.want.iter().any(|constraint| constraint.metric == Quantity::Changes)
            || self.has_ladder && steps == 0
            || self.vary.is_empty()
            || self.goals.is_empty()
            || self.games > limits::GAMES
        {
            refuse!("its tables, values, goals or games are not valid");
        }
        for table in &self.tables {
            Rules::compile(self.rules.clone(), table.players)
                .map_err(|error| error.at("the starting rules"))?;
        }
        let fewest = FEWEST_GAMES * self.tables.len() as u64;
        if self.games < fewest {
            refuse!(
                "--games is the budget for the whole search, and must be at least {} for each table size; a million or more is usual",
                counted(FEWEST_GAMES, "game")
            );
        }
        check_constraints(&self.want)?;
        self.quantities()
            .iter()
            .try_for_each(|it| self.check_subject(it).map_err(|error| error.at(it.name())))?;
        let (measured, topics) = (self.measured(), self.topics());
        let is_lacking = |it: &Quantity| *it != Quantity::Changes && !measured.contains(it);
        let Some(lacking) = self.quantities().into_iter().find(is_lacking) else { return Ok(()) };
        let need = match lacking.needs() {
            Topics { knockouts: true, .. } if !topics.knockouts => "a `hand_limit`; set or vary one",
            Topics { matches: true, .. } if !topics.matches => "a match; set or vary `match_to`",
            Topics { balance: true, .. } => "a new search, since this one began without it",
            Topics { pace: Some(_), .. } => "your table's pace; add --pace turn=6,draw=2",
            _ => "a table that measures skill; leave out --skill off",
        };
        refuse!("`{}` needs {need}", lacking.name())
    }
}

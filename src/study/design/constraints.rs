//! What a designer asks for: ranges that figures must lie in, and figures to have much or little of.

use super::search::Scale;
use crate::error::{Result, refuse};
use crate::input::{Node, Value, choose, fold, quoted, real};
use crate::stats::{Metric, Topics, Unit};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

const LEAST_FINISHED: f64 = 0.99;
/// In each pair, the first can never exceed the second.
const NEVER_ABOVE: [[&str; 2]; 2] = [["active_turns_mean", "turns_mean"], ["turns_median", "turns_p99"]];

#[derive(Clone, Copy)]
pub(crate) enum Quantity {
    Metric(&'static Metric),
    /// The share of games that have a winner.
    Finished,
    /// How many settings differ from the starting rules.
    Changes,
}

impl Quantity {
    pub fn all() -> impl Iterator<Item = Self> {
        Metric::all().map(Self::Metric).chain([Self::Finished, Self::Changes])
    }

    pub(super) fn named(name: &str) -> Result<Self> {
        let all: Vec<Self> = Self::all().collect();
        if let Some(mean) = Metric::named(&format!("{}_mean", fold(name))) {
            refuse!("unknown metric {}; did you mean `{}`?", quoted(name), mean.name);
        }
        Ok(all[choose("metric", name, &all.iter().map(|it| it.name()).collect::<Vec<_>>())?])
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Metric(metric) => metric.name,
            Self::Finished => "finish_rate",
            Self::Changes => "changes",
        }
    }

    pub fn unit(self) -> Unit {
        match self {
            Self::Metric(metric) => metric.unit,
            Self::Finished => Unit::Rate,
            Self::Changes => Unit::Plain,
        }
    }

    pub fn is_skill(self) -> bool {
        matches!(self, Self::Metric(metric) if metric.is_skill)
    }

    pub(super) fn needs(self) -> Topics {
        if let Self::Metric(metric) = self { metric.needs } else { Topics::NONE }
    }

    pub(super) fn is_outcome(self) -> bool {
        !matches!(self, Self::Metric(metric) if !metric.is_outcome)
    }

    /// A quantile of the turns is a whole number.
    pub(super) fn is_whole(self) -> bool {
        ["turns_median", "turns_p99"].contains(&self.name())
    }

    pub(super) fn scale(self) -> Scale {
        match self.unit() {
            Unit::Rate => Scale::Share,
            Unit::Edge => Scale::Edge,
            Unit::Plain if self.is_skill() => Scale::LogOdds,
            Unit::Plain => Scale::Amount,
        }
    }

    /// The least and the most that it can be.
    pub(super) fn extent(self) -> (f64, f64) {
        match self.scale() {
            Scale::Share => (0.0, 1.0),
            Scale::Edge => (-1.0, 1.0),
            Scale::LogOdds => (-100.0, 100.0),
            Scale::Amount => (0.0, 1e9),
        }
    }
}

impl PartialEq for Quantity {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl Serialize for Quantity {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for Quantity {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        Self::named(&String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Bound {
    Value(f64),
    /// A multiple of the starting rules' figure at the same table.
    TimesBase(f64),
}

impl Bound {
    fn parse(text: &str, quantity: Quantity) -> Result<Option<Self>> {
        let (text, (least, most)) = (text.trim().to_lowercase(), quantity.extent());
        if let Some((before, after)) = text.split_once("base") {
            let factor =
                match (before.trim_end_matches(['*', 'x', ' ']), after.trim_start().strip_prefix('*')) {
                    ("", None) if after.is_empty() => "1",
                    ("", Some(factor)) => factor,
                    (factor, None) if after.is_empty() => factor,
                    _ => "",
                };
            let Ok(factor) = real(factor, 0.0..=1000.0) else {
                refuse!("expected `base` or a multiple of it, as in 0.8*base, found {}", quoted(&text));
            };
            return Ok(Some(Self::TimesBase(factor)));
        }
        let is_fraction = quantity.unit() != Unit::Plain;
        let value = match text.strip_suffix('%').or(text.strip_suffix("pp")).filter(|_| is_fraction) {
            _ if text.is_empty() => return Ok(None),
            Some(percent) => real(percent, 100.0 * least..=100.0 * most)? / 100.0,
            None if is_fraction => real(&text, least..=most).map_err(|error| {
                error.advise(format!("This metric is a fraction; for a percentage write {text}%."))
            })?,
            None => real(&text, least..=most)?,
        };
        Ok(Some(Self::Value(value)))
    }

    pub fn at(self, base: Option<f64>) -> Option<f64> {
        match self {
            Self::Value(value) => Some(value),
            Self::TimesBase(factor) => Some(factor * base?),
        }
    }

    fn is_above(self, other: Self) -> bool {
        matches!((self, other), (Self::Value(a), Self::Value(b)) | (Self::TimesBase(a), Self::TimesBase(b)) if a > b)
    }
}

/// It must hold at every table size.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Constraint {
    pub metric: Quantity,
    pub low: Option<Bound>,
    pub high: Option<Bound>,
}

impl Constraint {
    /// `30..40`, `..40` or `8%..`; a file may also give a list of the two ends.
    pub(super) fn read(name: &str, node: &Node) -> Result<Self> {
        if let Some((metric, _)) = name.split_once('.') {
            return Err(node.error(format!("expected a range, as in {metric} = \"30..40\", not a table")));
        }
        let metric = Quantity::named(name).map_err(|error| error.at(&node.place))?;
        if metric == Quantity::Changes {
            return Err(node.error("limit the number of changes with --max-changes N"));
        }
        let text = match &node.value {
            Value::List(ends) => ends.iter().map(Node::text).collect::<Result<Vec<_>>>()?.join(".."),
            _ => node.text()?.to_owned(),
        };
        let read = || {
            let [low, high] = match text.split("..").collect::<Vec<_>>()[..] {
                [low, high] if text.trim() != ".." && !text.contains("...") => {
                    [low, high.trim_start_matches('=')]
                }
                _ => refuse!("expected a range, as in 30..40, ..40, 30.. or ..base, found {}", quoted(&text)),
            };
            Ok(Self { metric, low: Bound::parse(low, metric)?, high: Bound::parse(high, metric)? })
        };
        read().map_err(|error| error.at(metric.name()).at(&node.place))
    }

    pub(super) fn is_relative(&self) -> bool {
        [self.low, self.high].iter().any(|end| matches!(end, Some(Bound::TimesBase(_))))
    }

    /// An end is infinite if it is open, or if it needs a figure that the starting rules lack.
    pub fn range(&self, base: Option<f64>) -> (f64, f64) {
        let end = |bound: Option<Bound>| bound?.at(base);
        (end(self.low).unwrap_or(f64::NEG_INFINITY), end(self.high).unwrap_or(f64::INFINITY))
    }
}

/// Adds that games must end, unless the constraints say how many may not.
pub(super) fn require_finishing(constraints: &mut Vec<Constraint>) {
    let is_unfinished =
        |constraint: &&Constraint| ["stalemate_rate", "turn_limit_rate"].contains(&constraint.metric.name());
    let allowed: f64 =
        constraints.iter().filter(is_unfinished).map(|constraint| constraint.range(None).1).sum();
    let least = LEAST_FINISHED.min(1.0 - allowed);
    if least > 0.0 && constraints.iter().all(|constraint| constraint.metric != Quantity::Finished) {
        constraints.push(Constraint {
            metric: Quantity::Finished,
            low: Some(Bound::Value(least)),
            high: None,
        });
    }
}

pub(super) fn check_constraints(constraints: &[Constraint]) -> Result<()> {
    for (lower, upper) in
        constraints.iter().flat_map(|lower| constraints.iter().map(move |upper| (lower, upper)))
    {
        let [first, second] = [lower.metric.name(), upper.metric.name()];
        let is_empty = lower.low.zip(upper.high).is_some_and(|(low, high)| low.is_above(high));
        if is_empty && first == second {
            refuse!(
                "--want: what is asked of `{first}` is contradictory, since a lower end lies above an upper end; widen or drop a range"
            );
        }
        if NEVER_ABOVE.contains(&[first, second]) && lower.range(None).0 > upper.range(None).1 {
            refuse!(
                "--want: `{first}` is never above `{second}`, so these ranges contradict each other; widen one"
            );
        }
    }
    let least_of = |name: &str| {
        constraints
            .iter()
            .filter(|constraint| constraint.metric.name() == name)
            .map(|constraint| constraint.range(None).0)
            .fold(0.0, f64::max)
    };
    if ["finish_rate", "stalemate_rate", "turn_limit_rate"].map(least_of).iter().sum::<f64>() > 1.0 + 1e-9 {
        refuse!(
            "--want: `finish_rate`, `stalemate_rate` and `turn_limit_rate` add up to 100%, but these ask for more"
        );
    }
    Ok(())
}

/// Over several table sizes, it is their mean.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Goal {
    pub metric: Quantity,
    pub maximize: bool,
}

impl Goal {
    pub(super) fn add_to(goals: &mut Vec<Self>, node: &Node, maximize: bool) -> Result<()> {
        let metric = node.parse(|name| Quantity::named(&fold(name)))?;
        let is_same = |goal: &&Self| goal.metric == metric || goal.metric.is_skill() && metric.is_skill();
        if let Some(earlier) = goals.iter().find(is_same) {
            let fault = if earlier.maximize == maximize { "repeats" } else { "contradicts" };
            let verb = if earlier.maximize { "maximize" } else { "minimize" };
            let (name, earlier) = (metric.name(), earlier.metric.name());
            return Err(node.error(format!("`{name}` {fault} the goal to {verb} `{earlier}`; keep one")));
        }
        goals.push(Self { metric, maximize });
        Ok(())
    }

    pub fn sign(self) -> f64 {
        if self.maximize { 1.0 } else { -1.0 }
    }
}

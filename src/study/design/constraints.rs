//! What a designer asks for: ranges that figures must lie in, and figures to have much or little of.

use super::Quantity;
use crate::error::{Result, refuse};
use crate::input::{Node, Value, quoted, real};
use crate::stats::Unit;
use serde::{Deserialize, Serialize};

const LEAST_FINISHED: f64 = 0.99;
/// In each pair, the first can never exceed the second.
const NEVER_ABOVE: [[&str; 2]; 4] = [
    ["active_turns_mean", "turns_mean"],
    ["turns_median", "turns_p90"],
    ["turns_median", "turns_p99"],
    ["turns_p90", "turns_p99"],
];

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Bound {
    Value(f64),
    /// A multiple of the starting rules' figure at the same table.
    TimesBase(f64),
}

impl Bound {
    fn parse(text: &str, quantity: &Quantity) -> Result<Option<Self>> {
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

/// It must hold at every table size, and one on skill at every step of the ladder.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Constraint {
    pub metric: Quantity,
    pub low: Option<Bound>,
    pub high: Option<Bound>,
}

impl Constraint {
    /// `30..40`, `..40` or `8%..`; a file may also give a list of the two ends.
    pub(super) fn read(name: &str, node: &Node) -> Result<Self> {
        if let Some((metric, _)) = name.split_once('.').filter(|_| Quantity::named(name).is_err()) {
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
            let (low, high) = (Bound::parse(low, &metric)?, Bound::parse(high, &metric)?);
            if metric == Quantity::OpeningValueMax && low.is_some() {
                refuse!(
                    "it takes only an upper end; for a lower one name the card, as in opening_value.wild4=5%.."
                );
            }
            Ok(Self { metric: metric.clone(), low, high })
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
        |constraint: &&Constraint| constraint.metric.is_one_of(&["stalemate_rate", "turn_limit_rate"]);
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
        if NEVER_ABOVE.contains(&[&first, &second]) && lower.range(None).0 > upper.range(None).1 {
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

/// Over the steps of a ladder, it is the smallest gain. Over several table sizes, it is the mean of that.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Goal {
    pub metric: Quantity,
    pub maximize: bool,
}

impl Goal {
    pub(super) fn add_to(goals: &mut Vec<Self>, node: &Node, maximize: bool) -> Result<()> {
        let metric = node.parse(Quantity::named)?;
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

    pub fn sign(&self) -> f64 {
        if self.maximize { 1.0 } else { -1.0 }
    }
}

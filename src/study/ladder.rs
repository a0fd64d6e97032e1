//! The steps of a `--skill` ladder, and the names of what is measured at them.

use crate::bots::BotSpec;
use crate::sim::{Settings, Variant};
use crate::stats::Metric;

pub(crate) const SKILL_EDGE: &str = "skill_edge";
const STEP_INFIX: &str = "_step_";

/// One bot of the ladder among copies of the next.
pub(crate) struct Step<'a> {
    /// From 1, at the strongest bot.
    pub number: usize,
    pub stronger: &'a BotSpec,
    pub weaker: &'a BotSpec,
    /// The name of the measure that holds its edge.
    pub edge: String,
}

impl<'a> Step<'a> {
    pub fn all(variant: &'a Variant) -> Vec<Self> {
        let step = |(number, [stronger, weaker]): (usize, [&'a BotSpec; 2])| {
            let edge = if variant.has_ladder() { at_step(SKILL_EDGE, number) } else { SKILL_EDGE.into() };
            Self { number, stronger, weaker, edge }
        };
        (1..).zip(variant.skill_steps()).map(step).collect()
    }
}

pub(super) fn at_step(metric: &str, number: usize) -> String {
    format!("{metric}{STEP_INFIX}{number}")
}

/// The metric that a measure's name stands for, at whichever step.
pub(crate) fn without_step(name: &str) -> &str {
    name.split_once(STEP_INFIX).map_or(name, |(metric, _)| metric)
}

pub(crate) fn step_of(name: &str) -> Option<&str> {
    name.split_once(STEP_INFIX).map(|(_, step)| step)
}

/// A metric at one of a variant's tables.
pub(super) struct Reading {
    pub name: String,
    pub metric: &'static Metric,
    /// The number of the step, if it is read at a skill table. Those follow the main table in this order.
    pub step: Option<usize>,
}

/// The run's metrics, with skill at the first step. Then, if there are several, skill at each.
pub(super) fn readings(settings: &Settings) -> Vec<Reading> {
    let plain = settings.metrics().map(|metric| Reading {
        name: metric.name.into(),
        metric,
        step: metric.is_skill.then_some(1),
    });
    let ladder = settings.variants.first().filter(|variant| variant.has_ladder());
    let by_step = ladder.into_iter().flat_map(Step::all).flat_map(|Step { number, .. }| {
        let metrics = settings.metrics().filter(|metric| metric.is_skill);
        metrics.map(move |metric| Reading { name: at_step(metric.name, number), metric, step: Some(number) })
    });
    plain.chain(by_step).collect()
}

//! One variant against its baseline.

use super::{Size, Verdict};
use crate::output::vocabulary::Emphasis;
use crate::rules::Options;
use crate::stats::{Difference, Estimate, Metric, Topics};
use crate::study::{Analysis, SKILL_EDGE, Step, TableResult};
use std::cmp::Ordering::{Equal, Greater, Less};

pub(in crate::output) struct Comparison<'a> {
    pub table: &'a TableResult<'a>,
    pub base: &'a TableResult<'a>,
    pub name: String,
    /// In the order of the measures.
    pub verdicts: Vec<Verdict>,
}

impl<'a> Comparison<'a> {
    pub(super) fn new(
        analysis: &Analysis,
        table: &'a TableResult,
        base: &'a TableResult,
        mut verdicts: Vec<Verdict>,
    ) -> Self {
        let variant = table.spec.variant;
        let tests = analysis.tables.len() * variant.skill_steps().count();
        let is_stronger = |step: &Step| {
            let sides = [table, base].map(|it| it.showing(&step.edge).map_or(Equal, |it| it.side(tests)));
            sides.contains(&Greater) && !sides.contains(&Less)
        };
        let are_stronger = Step::all(variant).iter().all(is_stronger);
        let has_same_shares = variant.sides() == base.spec.variant.sides();
        for verdict in &mut verdicts {
            verdict.objection = match &*verdict.words.key {
                _ if !has_same_shares && verdict.words.goes_with_fair_share() => {
                    Some("the fair shares differ, which alone can do that")
                }
                SKILL_EDGE if !are_stronger => Some("a bot that should be stronger is not clearly so"),
                _ => None,
            };
        }
        Self { table, base, name: analysis.name(table), verdicts }
    }

    /// Its own, and the baseline's.
    pub fn rules(&self) -> [&Options; 2] {
        [self.table, self.base].map(|table| &table.spec.variant.rules)
    }

    pub fn verdict(&self, key: &str) -> Option<&Verdict> {
        self.verdicts.iter().find(|verdict| verdict.words.key == key)
    }

    /// Those that a report tells, the clear changes first, and among them the largest.
    pub fn told(&self) -> Vec<&Verdict> {
        let mut told = Vec::from_iter(self.verdicts.iter().filter(|it| it.words.emphasis > Emphasis::Untold));
        let weight = |it: &Verdict| {
            it.weight().value.filter(|_| it.is_a_change()).unwrap_or(-f64::from(it.ruling as u8))
        };
        told.sort_by(|a, b| weight(b).total_cmp(&weight(a)));
        told
    }

    /// Whether it tells what the change does to the game, and neither what the change is nor what follows from the length.
    fn is_news(&self, verdict: &Verdict) -> bool {
        let needs = Metric::named(&verdict.words.key).map_or(Topics::NONE, |metric| metric.needs);
        let has_it = |rules: &&Options| Topics { pace: needs.pace, ..Topics::of([*rules]) }.covers(needs);
        verdict.words.emphasis > Emphasis::Echo
            && verdict.objection.is_none()
            && self.rules().iter().all(has_it)
    }

    /// The changes that an answer may rest on, the largest first.
    pub fn leading(&self) -> Vec<&Verdict> {
        self.told().into_iter().filter(|verdict| verdict.is_a_change() && self.is_news(verdict)).collect()
    }

    /// The unsettled changes that are clear, and more than negligible, for some of the players.
    pub fn for_some(&self) -> Vec<&Verdict> {
        let is_partial =
            |it: &&Verdict| !it.is_a_change() && it.size() > Some(Size::Negligible) && self.is_news(it);
        self.told().into_iter().filter(is_partial).collect()
    }

    /// `None` without a clear change.
    pub fn size(&self) -> Option<Size> {
        self.leading().iter().filter_map(|verdict| verdict.size()).max()
    }

    /// How much it changes the game: the weight that is surest to be large.
    pub fn weight(&self) -> Estimate {
        let weights = self.verdicts.iter().filter(|verdict| self.is_news(verdict)).map(Verdict::weight);
        let least = |weight: &Estimate| weight.interval.map_or(-1.0, |(low, _)| low);
        weights.max_by(|a, b| least(a).total_cmp(&least(b))).unwrap_or_default()
    }

    /// The largest size that these games leave room for, and where; `None` if they are too few to say.
    pub fn room(&self) -> Option<(Size, &Verdict)> {
        let headlines =
            self.verdicts.iter().filter(|it| self.is_news(it) && it.words.emphasis == Emphasis::Headline);
        let rooms: Option<Vec<_>> = headlines.map(|it| Some((it.largest_possible()?, it))).collect();
        rooms?.into_iter().rev().max_by_key(|&(size, _)| size)
    }

    /// Whether each deal gave the same results as in the baseline, the skill tables aside.
    pub fn is_identical(&self) -> bool {
        let is_zero =
            |it: Difference| it.p_value.is_none() && it.estimate.value.is_none_or(|value| value == 0.0);
        self.table.with_panel().zip(self.base.with_panel()).all(|(table, base)| {
            let own = table.measures.iter().filter(|it| !it.name.starts_with("skill_"));
            table.tally.lengths == base.tally.lengths && own.filter_map(|it| it.difference).all(is_zero)
        })
    }
}

//! Judges every change of a comparison twice over: by its size, and by how sure it is.

mod agreement;
mod change;

pub(super) use agreement::Agreement;
pub(super) use change::Change;

use super::headlines::{echoes_length, told};
use super::names::full_name;
use super::size::Size;
use super::vocabulary::Words;
use crate::stats::{holm, stands_out};
use crate::study::{
    Analysis, Contrast, ENTRY_EDGE, SKILL_EDGE, Step, TableResult, highest_first, lowest_first, without_step,
};
use std::cmp::Ordering::{Equal, Greater, Less};
use std::rc::Rc;

pub(super) struct Judged<'a> {
    pub analysis: &'a Analysis<'a>,
    /// For every measure.
    pub words: Vec<Rc<Words>>,
    /// For those that the findings speak of.
    pub told: Vec<Rc<Words>>,
    /// In the order of the variants.
    pub comparisons: Vec<Comparison<'a>>,
}

/// One variant against its baseline.
pub(super) struct Comparison<'a> {
    pub table: &'a TableResult<'a>,
    pub base: &'a TableResult<'a>,
    pub name: String,
    /// The clear ones first, and among those the largest.
    pub changes: Vec<Change>,
    /// How the steps change, if skill is told of on a ladder.
    pub ladder: Option<Agreement>,
}

impl<'a> Judged<'a> {
    /// A reader looks for a change anywhere, so Holm's method runs over all variants and measures at once.
    pub fn new(analysis: &'a Analysis<'a>) -> Self {
        let (words, keys): (Vec<Rc<Words>>, _) =
            (Words::all(analysis).into_iter().map(Rc::new).collect(), told(analysis));
        let told: Vec<Rc<Words>> = words.iter().filter(|it| keys.contains(&&*it.key)).cloned().collect();
        let p_values = analysis.comparisons().flat_map(|(table, _)| {
            told.iter().map(|words| table.contrast(&words.key).and_then(|it| it.difference.p_value))
        });
        let mut adjusted = holm(&p_values.collect::<Vec<_>>()).into_iter();
        let compare = |(table, base)| {
            let judge = |words: &Rc<Words>| Change::new(words, table, base, stands_out(adjusted.next()?, 1));
            Comparison::new(analysis, table, base, told.iter().filter_map(judge).collect())
        };
        let comparisons = analysis.comparisons().map(compare).collect();
        Self { analysis, words, told, comparisons }
    }

    pub fn words(&self, key: &str) -> Option<&Words> {
        self.words.iter().find(|words| words.key == key).map(|words| &**words)
    }
}

/// The one that changes the game most comes first.
pub(super) fn ranked<'c, 'a>(
    comparisons: impl IntoIterator<Item = &'c Comparison<'a>>,
) -> Vec<&'c Comparison<'a>> {
    let weight = |it: &&Comparison| it.leading().first().map_or(-1.0, |change| change.weight());
    highest_first(comparisons.into_iter().collect(), weight)
}

/// A comeback by any partner counts, so larger teams have more of them for that alone.
pub(super) fn team_sizes_differ(table: &TableResult, base: &TableResult) -> bool {
    let [own, theirs] = [table, base].map(|it| it.spec.variant.players / it.spec.variant.sides());
    own != theirs
}

fn is_skill(change: &Change) -> bool {
    without_step(&change.words.key) == SKILL_EDGE
}

impl<'a> Comparison<'a> {
    fn new(
        analysis: &Analysis,
        table: &'a TableResult,
        base: &'a TableResult,
        mut changes: Vec<Change>,
    ) -> Self {
        let variant = table.spec.variant;
        let steps: Vec<_> = changes.iter().filter(|it| is_skill(it)).map(Change::clear_side).collect();
        let ladder = (variant.has_ladder() && !steps.is_empty()).then(|| Agreement::of(steps));
        let steps_agree = ladder.is_none_or(|it| matches!(it, Agreement::AllUp | Agreement::AllDown));
        let tests = analysis.tables.len() * variant.skill_steps().count();
        let is_stronger = |step: &Step| {
            let side = |table: &TableResult| {
                table.measure(&step.edge).and_then(|it| it.showing).map_or(Equal, |it| it.side(tests))
            };
            let sides = [table, base].map(side);
            sides.contains(&Greater) && !sides.contains(&Less)
        };
        let are_stronger = Step::all(variant).iter().all(is_stronger);
        // A fair share alone can change an edge.
        let has_same_shares = variant.sides() == base.spec.variant.sides();
        for change in &mut changes {
            change.objection = match without_step(&change.words.key) {
                SKILL_EDGE | ENTRY_EDGE if !has_same_shares => Some("the fair shares differ"),
                SKILL_EDGE if !steps_agree => Some("the steps of the ladder do not agree"),
                SKILL_EDGE if !are_stronger => Some("a bot that should be stronger is not clearly so"),
                "comeback_rate" if team_sizes_differ(table, base) => Some("any partner's comeback counts"),
                _ => None,
            };
        }
        let by_weight = highest_first(changes, |it| if it.is_clear() { it.weight() } else { 0.0 });
        let changes = lowest_first(by_weight, |it| f64::from(it.certainty as u8));
        Self { table, base, name: full_name(analysis.settings, variant), changes, ladder }
    }

    pub fn change(&self, key: &str) -> Option<&Change> {
        self.changes.iter().find(|change| change.words.key == key)
    }

    /// The clear changes that a verdict may rest on, the largest first. The least step speaks for a ladder.
    pub fn leading(&self) -> Vec<&Change> {
        let deciding = || self.changes.iter().filter(|change| change.is_clear() && change.decides());
        let length = deciding().find(|change| change.words.key == "turns_mean").map(Change::size);
        let least_step = deciding().rfind(|change| is_skill(change)).map(|change| &change.words.key);
        let adds_something = |change: &&Change| match &change.words.key {
            key if is_skill(change) => least_step == Some(key),
            key => !echoes_length(key) || length < Some(change.size()),
        };
        deciding().filter(adds_something).collect()
    }

    /// `None` without a clear change.
    pub fn size(&self) -> Option<Size> {
        self.leading().first().map(|change| change.size())
    }

    /// The clear changes that give no verdict, and are not negligible.
    pub fn disputed(&self) -> impl Iterator<Item = &Change> {
        self.changes.iter().filter(|it| it.is_clear() && !it.decides() && it.size() > Size::Negligible)
    }

    /// The largest size that these games leave room for, and where; `None` if they are too few to say.
    pub fn room(&self) -> Option<(Size, &Change)> {
        let is_open = |change: &&Change| change.decides() || !change.is_clear();
        let main = self.changes.iter().filter(is_open).filter(|change| !echoes_length(&change.words.key));
        let rooms: Option<Vec<_>> = main.map(|change| Some((change.largest_possible()?, change))).collect();
        rooms?.into_iter().rev().max_by_key(|&(size, _)| size)
    }

    /// Whether each deal gave the same results as in the baseline, the skill tables aside.
    pub fn is_identical(&self) -> bool {
        let is_zero = |it: &Contrast| {
            it.difference.p_value.is_none() && it.difference.estimate.value.is_none_or(|value| value == 0.0)
        };
        let mut own = self.table.contrasts.iter().filter(|it| !it.name.starts_with("skill_"));
        self.table.tally.lengths == self.base.tally.lengths && own.all(is_zero)
    }
}

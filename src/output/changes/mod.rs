//! Judges every change of a comparison twice over: by its size, and by how sure it is.

mod agreement;
mod change;
mod size;

pub(super) use agreement::Agreement;
pub(super) use change::Change;
pub(super) use size::{Size, Yardstick};

use super::vocabulary::{Emphasis, Words};
use crate::rules::Options;
use crate::stats::{Difference, holm, stands_out};
use crate::study::{Analysis, ENTRY_EDGE, SKILL_EDGE, Step, TableResult, without_step};
use std::cmp::Ordering::{Equal, Greater, Less};

pub(super) struct Judged<'a> {
    pub analysis: &'a Analysis<'a>,
    /// For every measure.
    pub words: Vec<Words>,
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
    /// The measures that the user has `asked` about are headlines.
    pub fn new(analysis: &'a Analysis<'a>, asked: &[&str]) -> Self {
        let emphasis =
            |key| if asked.contains(&key) { Emphasis::Headline } else { Emphasis::of(analysis, key) };
        let keys = analysis.tables[0].measures.iter().map(|measure| &*measure.name);
        let words: Vec<Words> = keys.map(|key| Words::new(key, analysis.nouns(), emphasis(key))).collect();
        let told = || words.iter().filter(|words| words.emphasis > Emphasis::Untold);
        // A reader looks for a change anywhere, so Holm's method runs over all variants and measures at once.
        let p_values =
            analysis.comparisons().flat_map(|(table, _)| told().map(|it| table.difference(&it.key)?.p_value));
        let mut adjusted = holm(&p_values.collect::<Vec<_>>()).into_iter();
        let compare = |(table, base)| {
            let judge = |words| Change::new(words, table, base, stands_out(adjusted.next()?, 1));
            Comparison::new(analysis, table, base, told().filter_map(judge).collect())
        };
        let comparisons = analysis.comparisons().map(compare).collect();
        Self { analysis, words, comparisons }
    }

    pub fn words(&self, key: &str) -> Option<&Words> {
        self.words.iter().find(|words| words.key == key)
    }

    /// The measures that have at least this emphasis.
    pub fn from(&self, least: Emphasis) -> impl Iterator<Item = &Words> {
        self.words.iter().filter(move |words| words.emphasis >= least)
    }
}

/// The one that changes the game most comes first.
pub(super) fn ranked<'c, 'a>(all: impl IntoIterator<Item = &'c Comparison<'a>>) -> Vec<&'c Comparison<'a>> {
    let weight = |it: &Comparison| it.leading().first().map_or(-1.0, |change| change.weight());
    let mut all = Vec::from_iter(all);
    all.sort_by(|a, b| weight(b).total_cmp(&weight(a)));
    all
}

impl<'a> Comparison<'a> {
    fn new(
        analysis: &Analysis,
        table: &'a TableResult,
        base: &'a TableResult,
        mut changes: Vec<Change>,
    ) -> Self {
        let variant = table.spec.variant;
        let steps: Vec<_> = changes.iter().filter(|it| it.words.is_skill()).map(Change::clear_side).collect();
        let ladder = (variant.has_ladder() && !steps.is_empty()).then(|| Agreement::of(steps));
        let steps_agree = ladder.is_none_or(|it| matches!(it, Agreement::AllUp | Agreement::AllDown));
        let tests = analysis.tables.len() * variant.skill_steps().count();
        let is_stronger = |step: &Step| {
            let sides = [table, base].map(|it| it.showing(&step.edge).map_or(Equal, |it| it.side(tests)));
            sides.contains(&Greater) && !sides.contains(&Less)
        };
        let are_stronger = Step::all(variant).iter().all(is_stronger);
        // A fair share alone can change an edge.
        let has_same_shares = variant.sides() == base.spec.variant.sides();
        // A comeback by any partner counts, so larger teams have more of them for that alone.
        let [partners, base_partners] = [variant, base.spec.variant].map(|it| it.players / it.sides());
        for change in &mut changes {
            change.objection = match without_step(&change.words.key) {
                SKILL_EDGE | ENTRY_EDGE if !has_same_shares => Some("the fair shares differ"),
                SKILL_EDGE if !steps_agree => Some("the steps of the ladder do not agree"),
                SKILL_EDGE if !are_stronger => Some("a bot that should be stronger is not clearly so"),
                "comeback_rate" if partners != base_partners => Some("any partner's comeback counts"),
                _ => None,
            };
        }
        let weight = |change: &Change| if change.is_clear() { change.weight() } else { 0.0 };
        changes.sort_by(|a, b| a.certainty.cmp(&b.certainty).then(weight(b).total_cmp(&weight(a))));
        Self { table, base, name: analysis.name(table), changes, ladder }
    }

    /// Its own, and the baseline's.
    pub fn rules(&self) -> [&Options; 2] {
        [self.table, self.base].map(|table| &table.spec.variant.rules)
    }

    pub fn change(&self, key: &str) -> Option<&Change> {
        self.changes.iter().find(|change| change.words.key == key)
    }

    /// The clear changes that a verdict may rest on, the largest first. The least step speaks for a ladder.
    pub fn leading(&self) -> Vec<&Change> {
        let deciding = || self.changes.iter().filter(|change| change.is_clear() && change.decides());
        let length = deciding().find(|change| change.words.key == "turns_mean").map(Change::size);
        let least_step = deciding().rfind(|change| change.words.is_skill()).map(|change| &change.words.key);
        let adds_something = |change: &&Change| match &change.words {
            words if words.is_skill() => least_step == Some(&words.key),
            words => words.emphasis > Emphasis::Echo || length < Some(change.size()),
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
        let main =
            self.changes.iter().filter(is_open).filter(|change| change.words.emphasis > Emphasis::Echo);
        let rooms: Option<Vec<_>> = main.map(|change| Some((change.largest_possible()?, change))).collect();
        rooms?.into_iter().rev().max_by_key(|&(size, _)| size)
    }

    /// Whether each deal gave the same results as in the baseline, the skill tables aside.
    pub fn is_identical(&self) -> bool {
        let is_zero =
            |it: Difference| it.p_value.is_none() && it.estimate.value.is_none_or(|value| value == 0.0);
        let own = self.table.measures.iter().filter(|it| !it.name.starts_with("skill_"));
        self.table.tally.lengths == self.base.tally.lengths && own.filter_map(|it| it.difference).all(is_zero)
    }
}

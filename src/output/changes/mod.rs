//! Judges every change of a comparison by its size and by how sure it is, and gives one verdict over all tables.

mod agreement;
mod change;
mod comparison;
mod ranking;
mod size;
mod verdict;

pub(super) use agreement::Agreement;
pub(super) use change::Change;
pub(super) use comparison::Comparison;
pub(super) use ranking::{Places, leaders, ranked};
pub(super) use size::{Size, Yardstick};
pub(super) use verdict::{Ruling, Verdict};

use super::vocabulary::{Emphasis, Words};
use crate::stats::{holm, stands_out};
use crate::study::{Analysis, SKILL_EDGE, Step, TableResult};

pub(super) struct Judged<'a> {
    pub analysis: &'a Analysis<'a>,
    /// For every measure.
    pub words: Vec<Words>,
    /// In the order of the variants.
    pub comparisons: Vec<Comparison<'a>>,
}

/// One measure at one table, beside the baseline's.
struct Test<'a> {
    key: String,
    players: String,
    tables: [&'a TableResult<'a>; 2],
}

impl<'a> Test<'a> {
    /// Those that one verdict rests on.
    fn all(words: &Words, table: &'a TableResult, base: &'a TableResult) -> Vec<Self> {
        // A change in one bot of the main table does not reach the others, which would show none by definition.
        let [own, theirs] = [table, base].map(|it| it.spec.variant);
        let is_reached = (&own.rules, own.players) != (&theirs.rules, theirs.players);
        if words.is_skill() {
            let players = |it: &Step| format!("{} among {}", it.stronger.label, it.weaker.label);
            let steps = Step::all(own).into_iter().filter(|_| is_reached || own.skill != theirs.skill);
            return steps
                .map(|it| Self { players: players(&it), key: it.edge, tables: [table, base] })
                .collect();
        }
        let test = |(own, theirs): (&'a TableResult, _)| Self {
            key: words.key.clone(),
            players: own.players(),
            tables: [own, theirs],
        };
        let tables = if is_reached || own.panel != theirs.panel { usize::MAX } else { 1 };
        table.with_panel().zip(base.with_panel()).take(tables).map(test).collect()
    }

    fn p_value(&self) -> Option<f64> {
        self.tables[0].difference(&self.key)?.p_value
    }
}

impl<'a> Judged<'a> {
    /// The measures that the user has `asked` about beforehand are headlines, and each is tested on its own.
    pub fn new(analysis: &'a Analysis<'a>, asked: &[&str]) -> Self {
        let emphasis = |key| {
            if asked.contains(&key) && key != SKILL_EDGE {
                Emphasis::Headline
            } else {
                Emphasis::of(analysis, key)
            }
        };
        let keys = analysis.tables[0].measures.iter().map(|measure| &*measure.name);
        let rules = &analysis.settings.variants[0].rules;
        let words: Vec<Words> =
            keys.map(|key| Words::new(key, rules, analysis.nouns(), emphasis(key))).collect();
        // All steps of the ladder have one verdict.
        let of_skill = if analysis.has_skill_forfeits { Emphasis::Untold } else { Emphasis::Headline };
        let mut judged = Vec::from_iter(words.iter().filter(|it| !it.key.starts_with("skill_")).cloned());
        judged.push(Words::new(SKILL_EDGE, rules, analysis.nouns(), of_skill));

        // A reader looks for a change anywhere, so Holm's method runs over all variants, measures and tables at once.
        let is_asked = |words: &Words| asked.contains(&&*words.key);
        let told = || judged.iter().filter(|words| words.emphasis > Emphasis::Untold && !is_asked(words));
        let tests =
            analysis.comparisons().flat_map(|(table, base)| told().flat_map(|it| Test::all(it, table, base)));
        let p_values: Vec<_> = tests.map(|test| test.p_value()).collect();
        let (count, mut adjusted) = (p_values.iter().flatten().count().max(1), holm(&p_values).into_iter());
        let compare = |(table, base)| {
            let verdicts = judged.iter().filter_map(|words| {
                let changes = Test::all(words, table, base).into_iter().filter_map(|test| {
                    let is_clear = match words.emphasis {
                        Emphasis::Untold => stands_out(test.p_value(), count),
                        _ if is_asked(words) => stands_out(test.p_value(), analysis.comparisons().count()),
                        _ => stands_out(adjusted.next()?, 1),
                    };
                    Change::new(words, &test.key, test.players, test.tables, is_clear)
                });
                Verdict::new(words.clone(), changes.collect())
            });
            Comparison::new(analysis, table, base, verdicts.collect())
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

    /// The same among those that get a verdict.
    pub fn ruled_on(&self, least: Emphasis) -> impl Iterator<Item = &Words> {
        let verdicts = self
            .comparisons
            .iter()
            .rev()
            .map(|it| &it.verdicts)
            .max_by_key(|it| it.len())
            .into_iter()
            .flatten();
        verdicts.map(|it| &it.words).filter(move |words| words.emphasis >= least)
    }
}

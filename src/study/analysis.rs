//! Every estimate of a run, from its settings and totals.

use crate::sim::{Question, Role, Settings, Stop, TableSpec, Totals, Variant};
use crate::stats::{Difference, Estimate, METRICS, Pairing, Scores, Tally, Unit, Verdict, holm, ratings};
use std::collections::BTreeMap;

pub(crate) struct Analysis<'a> {
    pub settings: &'a Settings,
    pub totals: &'a Totals,
    /// One for each variant, or each table of a tournament. Skill tables are folded into their variants.
    pub tables: Vec<TableResult<'a>>,
}

pub(crate) struct TableResult<'a> {
    pub spec: TableSpec<'a>,
    pub tally: &'a Tally,
    /// The metrics, then each entry's win rate.
    pub measures: Vec<Measure>,
    /// The same, less the baseline's.
    pub contrasts: Vec<Contrast>,
}

pub(crate) struct Measure {
    pub name: String,
    pub title: String,
    pub unit: Unit,
    pub estimate: Estimate,
}

pub(crate) struct Contrast {
    pub name: String,
    pub difference: Difference,
    pub p_adjusted: Option<f64>,
}

impl Contrast {
    /// Whether the difference stands out from noise. One that was the same in every game has no test.
    pub fn is_clear(&self) -> bool {
        self.p_adjusted.is_some_and(|p| p < 0.05)
    }
}

impl TableResult<'_> {
    pub fn measure(&self, name: &str) -> Option<&Measure> {
        self.measures.iter().find(|measure| measure.name == name)
    }

    pub fn estimate(&self, name: &str) -> Estimate {
        self.measure(name).map(|measure| measure.estimate).unwrap_or_default()
    }

    pub fn contrast(&self, name: &str) -> Option<&Contrast> {
        self.contrasts.iter().find(|contrast| contrast.name == name)
    }

    pub fn has_unequal_bots(&self) -> bool {
        self.spec.bots.iter().any(|bot| *bot != self.spec.bots[0])
    }
}

/// One variant of a tournament.
pub(crate) struct Standings<'a> {
    pub variant: &'a Variant,
    pub ratings: Vec<Estimate>,
    /// By entrant and opponent: its wins and win rate, and the tally of that table.
    pub matchups: BTreeMap<(usize, usize), (u64, Estimate, &'a Tally)>,
    /// By entrant: seconds for a decision.
    pub pace: Vec<Option<f64>>,
}

impl Standings<'_> {
    /// The entrants, strongest first.
    pub fn order(&self) -> Vec<usize> {
        let rating = |entrant: usize| self.ratings[entrant].value.unwrap_or(0.0);
        let mut order: Vec<usize> = (0..self.ratings.len()).collect();
        order.sort_by(|&a, &b| rating(b).total_cmp(&rating(a)));
        order
    }
}

impl<'a> Analysis<'a> {
    pub fn new(settings: &'a Settings, totals: &'a Totals) -> Self {
        let specs = settings.tables();
        let sizes: Vec<usize> = specs.iter().map(|spec| spec.variant.players).collect();
        let mut tables = Vec::new();
        for (index, spec) in specs.into_iter().enumerate().filter(|(_, spec)| spec.role != Role::Skill) {
            let (mut measures, mut contrasts) = (Vec::new(), Vec::new());
            let contrast =
                |name: &str, difference| Contrast { name: name.to_owned(), difference, p_adjusted: None };
            let kept = METRICS.iter().filter(|metric| metric.is_outcome || settings.all_stats);
            for metric in kept.filter(|metric| !metric.is_skill || spec.variant.skill.is_some()) {
                let tally_of = |table: usize| &totals.tables[table + usize::from(metric.is_skill)];
                let estimate = tally_of(index).metric(metric, sizes[index]);
                measures.push(Measure {
                    name: metric.name.into(),
                    title: metric.title.into(),
                    unit: metric.unit,
                    estimate,
                });
                contrasts.extend(spec.baseline.map(|base| {
                    contrast(
                        metric.name,
                        tally_of(index).metric_difference(
                            tally_of(base),
                            metric,
                            (sizes[index], sizes[base]),
                        ),
                    )
                }));
            }
            let tally = &totals.tables[index];
            for entry in 0..sizes[index] {
                let (name, title) = (format!("win_rate_{entry}"), format!("win rate of entry {entry}"));
                let base = spec.baseline.filter(|&base| entry < sizes[base]);
                contrasts.extend(
                    base.map(|base| contrast(&name, tally.entry_difference(&totals.tables[base], entry))),
                );
                measures.push(Measure { name, title, unit: Unit::Rate, estimate: tally.entry(entry).1 });
            }
            tables.push(TableResult { spec, tally, measures, contrasts });
        }
        adjust_p_values(&mut tables);
        Self { settings, totals, tables }
    }

    pub fn is_comparison(&self) -> bool {
        self.tables.iter().any(|table| table.spec.baseline.is_some())
    }

    /// Each compared variant, with its baseline.
    pub fn comparisons(&self) -> impl Iterator<Item = (&TableResult<'a>, &TableResult<'a>)> {
        self.tables.iter().filter_map(|table| Some((table, &self.tables[table.spec.variant.baseline?])))
    }

    pub fn verdict(&self) -> Option<Verdict> {
        verdict(self.settings, self.totals)
    }

    /// Whether `--precision` was asked for and not reached.
    pub fn misses_precision(&self) -> bool {
        matches!(&self.settings.stop, Some(Stop::Precision { metric, half_width })
            if super::stopping::widest(self, metric, self.totals.deals) > *half_width)
    }

    pub fn standings(&self) -> Vec<Standings<'a>> {
        let variants = self.settings.variants.iter().enumerate();
        variants
            .filter(|_| self.settings.command == Question::Tournament)
            .map(|(index, variant)| self.standings_of(index, variant))
            .collect()
    }

    fn standings_of(&self, index: usize, variant: &'a Variant) -> Standings<'a> {
        let (mut matchups, mut clocks, mut pairings) =
            (BTreeMap::new(), vec![[0; 2]; variant.bots.len()], Vec::new());
        for (position, table) in
            self.tables.iter().enumerate().filter(|(_, table)| table.spec.variant_index == index)
        {
            let Role::Pairing { hero, rival } = table.spec.role else { continue };
            pairings.extend(pairing(table.spec.role, table.tally));
            for (entry, pair) in [(hero, rival), (rival, hero)]
                .into_iter()
                .enumerate()
                .take(if variant.players == 2 { 2 } else { 1 })
            {
                let (wins, rate) = table.tally.entry(entry);
                matchups.insert(pair, (wins, rate, table.tally));
            }
            for (entry, [decisions, nanoseconds]) in
                self.totals.clocks.get(&position).into_iter().flatten().enumerate()
            {
                let clock = &mut clocks[if entry == 0 { hero } else { rival }];
                *clock = [clock[0] + decisions, clock[1] + nanoseconds];
            }
        }
        let no_scores = Scores::default();
        let scores = self.totals.scores.get(index).unwrap_or(&no_scores);
        let pace = clocks.iter().map(|&[decisions, nanoseconds]| {
            (decisions > 0).then(|| nanoseconds as f64 / decisions as f64 / 1e9)
        });
        Standings {
            variant,
            ratings: ratings(variant.bots.len(), variant.players, &pairings, scores, self.totals.deals),
            matchups,
            pace: pace.collect(),
        }
    }
}

fn pairing(role: Role, tally: &Tally) -> Option<Pairing> {
    let Role::Pairing { hero, rival } = role else { return None };
    Some(Pairing { hero, rival, hero_wins: tally.entry(0).0, won_games: tally.won_games() })
}

/// Where the sequential test stands, if there is one.
pub(super) fn verdict(settings: &Settings, totals: &Totals) -> Option<Verdict> {
    let Some(Stop::Sprt(sprt)) = &settings.stop else { return None };
    let pairings: Vec<_> = settings
        .tables()
        .iter()
        .zip(&totals.tables)
        .filter_map(|(table, tally)| pairing(table.role, tally))
        .collect();
    let judge = |scores| sprt.verdict(settings.variants[0].players, &pairings, scores, totals.deals);
    Some(totals.scores.first().map_or(Verdict::Undecided, judge))
}

fn adjust_p_values(tables: &mut [TableResult]) {
    let mut families: BTreeMap<String, Vec<&mut Contrast>> = BTreeMap::new();
    for contrast in tables.iter_mut().flat_map(|table| &mut table.contrasts) {
        families.entry(contrast.name.clone()).or_default().push(contrast);
    }
    for family in families.into_values() {
        let adjusted = holm(&family.iter().map(|contrast| contrast.difference.p_value).collect::<Vec<_>>());
        family.into_iter().zip(adjusted).for_each(|(contrast, p)| contrast.p_adjusted = p);
    }
}

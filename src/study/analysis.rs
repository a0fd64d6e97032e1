//! Every estimate of a run, from its settings and totals.

use super::ladder::{Reading, readings};
use crate::rules::Rules;
use crate::sim::{Role, Seating, Settings, TableSpec, Totals};
use crate::stats::{Difference, Estimate, FairShares, Showing, Tally, Unit, holm, stands_out};
use std::collections::BTreeMap;
use std::rc::Rc;

/// Entry 0's win rate less its fair share. Only comparisons of unequal fair shares have this measure.
pub(crate) const ENTRY_EDGE: &str = "entry_0_edge";

pub(crate) struct Analysis<'a> {
    pub settings: &'a Settings,
    pub totals: &'a Totals,
    /// One for each variant, or each table of a tournament. Skill tables are folded into their variants.
    pub tables: Vec<TableResult<'a>>,
    /// Whether a bot of a skill table failed, so that the wins there do not measure skill.
    pub has_skill_forfeits: bool,
}

pub(crate) struct TableResult<'a> {
    pub spec: TableSpec<'a>,
    /// Settings whose rules do not compile are refused before any game is played or read.
    pub rules: Option<Rc<Rules>>,
    pub tally: &'a Tally,
    pub shares: FairShares,
    /// The metrics, then each entry's win rate.
    pub measures: Vec<Measure>,
    /// The same, less the baseline's.
    pub contrasts: Vec<Contrast>,
}

pub(crate) struct Measure {
    pub name: String,
    pub unit: Unit,
    pub estimate: Estimate,
    /// For an edge.
    pub showing: Option<Showing>,
}

pub(crate) struct Contrast {
    pub name: String,
    pub difference: Difference,
    pub p_adjusted: Option<f64>,
}

impl Contrast {
    /// Whether the difference stands out from noise. One that was the same in every game has no test.
    pub fn is_clear(&self) -> bool {
        stands_out(self.p_adjusted, 1)
    }
}

impl TableResult<'_> {
    pub fn measure(&self, name: &str) -> Option<&Measure> {
        self.measures.iter().find(|measure| measure.name == name)
    }

    pub fn estimate(&self, name: &str) -> Estimate {
        self.measure(name).map(|measure| measure.estimate).unwrap_or_default()
    }

    pub fn entry(&self, entry: usize) -> Showing {
        self.tally.entry_showing(entry, &self.shares)
    }

    pub fn seat(&self, seat: usize) -> Showing {
        self.tally.seat_showing(seat, &self.shares)
    }

    pub fn contrast(&self, name: &str) -> Option<&Contrast> {
        self.contrasts.iter().find(|contrast| contrast.name == name)
    }

    pub fn has_unequal_bots(&self) -> bool {
        self.spec.bots.iter().any(|bot| *bot != self.spec.bots[0])
    }
}

impl<'a> Analysis<'a> {
    /// Whether a seat's wins are also a bot's, so that neither edge can be told from the other.
    pub fn confounds_seats_with_bots(&self, table: &TableResult) -> bool {
        self.settings.seating == Seating::Fixed && table.has_unequal_bots()
    }

    pub fn new(settings: &'a Settings, totals: &'a Totals) -> Self {
        let specs = settings.tables();
        let has_skill_forfeits = totals.forfeits.keys().any(|&table| specs[table].role == Role::Skill);
        let sizes: Vec<usize> = specs.iter().map(|spec| spec.variant.sides()).collect();
        let rules: Vec<Option<Rc<Rules>>> =
            settings.variants.iter().map(|it| it.compile().ok().map(Rc::new)).collect();
        let fair_shares = |(spec, tally): (&TableSpec, &Tally)| {
            let entries_keep_seats = settings.seating_of(spec.role) == Seating::Fixed;
            Some(FairShares::new(rules[spec.variant_index].as_ref()?, tally, entries_keep_seats))
        };
        let shares: Vec<FairShares> =
            specs.iter().zip(&totals.tables).map(fair_shares).map(Option::unwrap_or_default).collect();
        let has_unequal_shares = specs
            .iter()
            .zip(&sizes)
            .any(|(spec, &size)| spec.baseline.is_some_and(|base| sizes[base] != size));
        let (readings, mut tables) = (readings(settings), Vec::new());
        for (index, spec) in specs.into_iter().enumerate().filter(|(_, spec)| spec.role != Role::Skill) {
            let (mut measures, mut contrasts) = (Vec::new(), Vec::new());
            let contrast =
                |name: &str, difference| Contrast { name: name.to_owned(), difference, p_adjusted: None };
            for &Reading { ref name, metric, step } in &readings {
                let measured_at = |table: usize| table + step.unwrap_or(0);
                let (tally, own_shares) = (&totals.tables[measured_at(index)], &shares[measured_at(index)]);
                measures.push(Measure {
                    name: name.clone(),
                    unit: metric.unit,
                    estimate: tally.metric(metric, own_shares),
                    showing: tally
                        .metric_showing(metric, own_shares)
                        .filter(|_| !(metric.is_skill && settings.skill_seating == Seating::Fixed)),
                });
                contrasts.extend(spec.baseline.map(measured_at).map(|base| {
                    let both = [own_shares, &shares[base]];
                    contrast(name, tally.metric_difference(&totals.tables[base], metric, both))
                }));
            }
            let tally = &totals.tables[index];
            if has_unequal_shares {
                let showing = tally.entry_showing(0, &shares[index]);
                measures.push(Measure {
                    name: ENTRY_EDGE.into(),
                    unit: Unit::Edge,
                    estimate: showing.edge(),
                    showing: Some(showing),
                });
                contrasts.extend(spec.baseline.map(|base| {
                    let both = [&shares[index], &shares[base]];
                    contrast(ENTRY_EDGE, tally.entry_edge_difference(&totals.tables[base], 0, both))
                }));
            }
            for entry in 0..sizes[index] {
                let name = format!("win_rate_{entry}");
                let base = spec.baseline.filter(|&base| entry < sizes[base]);
                contrasts.extend(
                    base.map(|base| contrast(&name, tally.entry_difference(&totals.tables[base], entry))),
                );
                measures.push(Measure {
                    name,
                    unit: Unit::Rate,
                    estimate: tally.entry(entry).1,
                    showing: None,
                });
            }
            let rules = rules[spec.variant_index].clone();
            tables.push(TableResult {
                spec,
                rules,
                tally,
                shares: shares[index].clone(),
                measures,
                contrasts,
            });
        }
        adjust_p_values(&mut tables);
        Self { settings, totals, tables, has_skill_forfeits }
    }

    pub fn is_comparison(&self) -> bool {
        self.tables.iter().any(|table| table.spec.baseline.is_some())
    }

    /// Each compared variant, with its baseline.
    pub fn comparisons(&self) -> impl Iterator<Item = (&TableResult<'a>, &TableResult<'a>)> {
        self.tables.iter().filter_map(|table| Some((table, &self.tables[table.spec.variant.baseline?])))
    }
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

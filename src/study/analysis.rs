//! Every estimate of a run, from its settings and totals.

use super::ladder::{Reading, readings};
use crate::rules::Rules;
use crate::sim::{Role, Seating, Settings, TableSpec, Totals};
use crate::stats::{Difference, Estimate, FairShares, Showing, Tally, holm};
use std::collections::BTreeMap;
use std::rc::Rc;

/// Entry 0's win rate less its fair share. Only comparisons of unequal fair shares have this measure.
pub(crate) const ENTRY_EDGE: &str = "entry_0_edge";

pub(crate) struct Analysis<'a> {
    pub settings: &'a Settings,
    pub totals: &'a Totals,
    /// One for each variant, or each table of a tournament. Side tables are folded into their variants.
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
    /// The same variant, with other players. These have the metrics alone, without those of skill.
    pub panel: Vec<Self>,
}

#[derive(Clone, Default)]
pub(crate) struct Measure {
    pub name: String,
    pub estimate: Estimate,
    /// For an edge.
    pub showing: Option<Showing>,
    /// From the baseline's, if that has one.
    pub difference: Option<Difference>,
    /// Of that difference, among those of the same measure.
    pub p_adjusted: Option<f64>,
}

impl Measure {
    pub(super) fn new(name: &str, estimate: Estimate) -> Self {
        Self { name: name.into(), estimate, ..Self::default() }
    }
}

impl TableResult<'_> {
    /// Itself, and the tables of its panel.
    pub fn with_panel(&self) -> impl Iterator<Item = &Self> + Clone {
        [self].into_iter().chain(&self.panel)
    }

    /// Who plays here, as in `greedy` or `mcts with greedy`.
    pub fn players(&self) -> String {
        let mut labels: Vec<&str> = self.spec.bots.iter().map(|bot| bot.label.as_str()).collect();
        labels.dedup();
        labels.join(" with ")
    }

    /// What being dealt a card of this rank is worth here, if the deck has any.
    pub fn opening_value(&self, rank: &str) -> Estimate {
        let value =
            |rules: &Rc<Rules>| Some(self.tally.opening_value(rules, rules.options.slot_named(rank)?));
        self.rules.as_ref().and_then(value).unwrap_or_default()
    }

    /// The same, at each of those tables.
    pub fn opening_values(&self, rank: &str) -> Vec<Estimate> {
        self.with_panel().map(|table| table.opening_value(rank)).filter(|it| it.value.is_some()).collect()
    }

    /// A measure at each of those tables that has it.
    pub fn estimates(&self, name: &str) -> Vec<Estimate> {
        self.with_panel().map(|table| table.estimate(name)).filter(|it| it.value.is_some()).collect()
    }

    pub fn measure(&self, name: &str) -> Option<&Measure> {
        self.measures.iter().find(|measure| measure.name == name)
    }

    pub fn estimate(&self, name: &str) -> Estimate {
        self.measure(name).map(|measure| measure.estimate).unwrap_or_default()
    }

    pub fn difference(&self, name: &str) -> Option<Difference> {
        self.measure(name)?.difference
    }

    /// Of an edge, if there are games enough to test it.
    pub fn showing(&self, name: &str) -> Option<Showing> {
        self.measure(name)?.showing.filter(|showing| showing.p_value.is_some())
    }

    pub fn entry(&self, entry: usize) -> Showing {
        self.tally.entry_showing(entry, &self.shares)
    }

    pub fn seat(&self, seat: usize) -> Showing {
        self.tally.seat_showing(seat, &self.shares)
    }

    pub fn has_unequal_bots(&self) -> bool {
        self.spec.bots.iter().any(|bot| *bot != self.spec.bots[0])
    }
}

impl<'a> Analysis<'a> {
    pub fn new(settings: &'a Settings, totals: &'a Totals) -> Self {
        Self::of_readings(settings, totals, &readings(settings))
    }

    pub(super) fn of_readings(settings: &'a Settings, totals: &'a Totals, readings: &[Reading]) -> Self {
        let specs = settings.tables();
        let has_skill_forfeits = totals.forfeits.keys().any(|&table| specs[table].role == Role::Skill);
        let sides: Vec<usize> = specs.iter().map(|spec| spec.variant.sides()).collect();
        let has_unequal_shares =
            specs.iter().any(|spec| spec.baseline.is_some_and(|base| sides[base] != spec.variant.sides()));
        let rules: Vec<Option<Rc<Rules>>> =
            settings.variants.iter().map(|it| it.compile().ok().map(Rc::new)).collect();
        let fair_shares = |(spec, tally): (&TableSpec, &Tally)| {
            let entries_keep_seats = settings.seating_of(spec.role) == Seating::Fixed;
            Some(FairShares::new(rules[spec.variant_index].as_ref()?, tally, entries_keep_seats))
        };
        let shares: Vec<FairShares> =
            specs.iter().zip(&totals.tables).map(fair_shares).map(Option::unwrap_or_default).collect();
        let at = |table: usize| (&totals.tables[table], &shares[table]);

        let mut tables = Vec::<TableResult>::new();
        for (index, spec) in specs.into_iter().enumerate().filter(|(_, spec)| spec.role != Role::Skill) {
            let (mut measures, is_panel) = (Vec::new(), spec.role == Role::Panel);
            for &Reading { ref name, metric, step } in
                readings.iter().filter(|it| !(is_panel && it.metric.is_skill))
            {
                let offset = step.unwrap_or(0);
                let ((tally, own), base) = (at(index + offset), spec.baseline.map(|base| at(base + offset)));
                let is_confounded = metric.is_skill && settings.skill_seating == Seating::Fixed;
                measures.push(Measure {
                    showing: tally.metric_showing(metric, own).filter(|_| !is_confounded),
                    difference: base
                        .map(|(base, theirs)| tally.metric_difference(base, metric, [own, theirs])),
                    ..Measure::new(name, tally.metric(metric, own))
                });
            }
            let ((tally, own), base) = (at(index), spec.baseline.map(at));
            measures.extend((has_unequal_shares && !is_panel).then(|| Measure {
                difference: base.map(|(base, theirs)| tally.entry_edge_difference(base, 0, [own, theirs])),
                ..Measure::new(ENTRY_EDGE, tally.entry_showing(0, own).edge())
            }));
            for entry in (0..sides[index]).filter(|_| !is_panel) {
                let base = spec.baseline.filter(|&base| entry < sides[base]);
                measures.push(Measure {
                    difference: base.map(|base| tally.entry_difference(&totals.tables[base], entry)),
                    ..Measure::new(&format!("win_rate_{entry}"), tally.entry(entry).1)
                });
            }
            let rules = rules[spec.variant_index].clone();
            let table = TableResult { spec, rules, tally, shares: own.clone(), measures, panel: Vec::new() };
            match tables.last_mut() {
                Some(main) if is_panel => main.panel.push(table),
                _ => tables.push(table),
            }
        }
        adjust_p_values(&mut tables);
        Self { settings, totals, tables, has_skill_forfeits }
    }

    /// Whether a seat's wins are also a bot's, so that neither edge can be told from the other.
    pub fn confounds_seats_with_bots(&self, table: &TableResult) -> bool {
        self.settings.seating == Seating::Fixed && table.has_unequal_bots()
    }

    pub fn forfeited_games(&self) -> u64 {
        self.totals.forfeits.values().map(|table| table.games).sum()
    }

    /// Each compared variant, with its baseline.
    pub fn comparisons(&self) -> impl Iterator<Item = (&TableResult<'a>, &TableResult<'a>)> {
        self.tables.iter().filter_map(|table| Some((table, &self.tables[table.spec.variant.baseline?])))
    }

    /// The tables that are compared with no other.
    pub fn baselines(&self) -> impl Iterator<Item = &TableResult<'a>> {
        self.tables.iter().filter(|table| table.spec.baseline.is_none())
    }
}

fn adjust_p_values(tables: &mut [TableResult]) {
    let mut families: BTreeMap<String, Vec<&mut Measure>> = BTreeMap::new();
    for measure in tables.iter_mut().flat_map(|table| &mut table.measures) {
        families.entry(measure.name.clone()).or_default().push(measure);
    }
    for family in families.into_values() {
        let adjusted = holm(&family.iter().map(|measure| measure.difference?.p_value).collect::<Vec<_>>());
        family.into_iter().zip(adjusted).for_each(|(measure, p)| measure.p_adjusted = p);
    }
}

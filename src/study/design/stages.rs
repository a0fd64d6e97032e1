//! The games of a design study, as ordinary comparisons.

use super::spec::TableSize;
use super::{DesignSpec, Quantity};
use crate::error::Result;
use crate::random::Seed;
use crate::rules::Options;
use crate::sim::{
    OnFault, Plan, Question, Role, Seating, Settings, Totals, Variant, deals_within, stride_of,
};
use crate::study::Analysis;
use crate::study::analysis::Measure;
use crate::study::ladder::{Reading, at_step};
use std::ops::Range;

pub(crate) const SECOND_STEP: &str = "skill_edge_step_2";

/// The measure that holds a metric of skill at a step, from 0.
pub(crate) fn name_at(metric: &str, step: usize) -> String {
    if step == 0 { metric.into() } else { at_step(metric, step + 1) }
}

/// A rule set and its name.
pub(super) type Entrant = (String, Options);

/// The tables at which each rule set is played. Without the main table, it is one step of skill alone.
#[derive(Clone, Default)]
pub(super) struct Tables {
    pub main: bool,
    pub steps: Range<usize>,
    pub panel: bool,
}

impl Tables {
    pub const MAIN: Self = Self { main: true, steps: 0..0, panel: false };

    pub fn of_step(step: usize) -> Self {
        Self { steps: step..step + 1, ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        !self.main && self.steps.is_empty()
    }
}

/// The parts of a study besides the search.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stage {
    /// The starting rules alone, for the constraints and the gains that refer to them.
    Reference,
    /// The starting rules and the finalists.
    Finals,
    /// The same, at a second step that is no part of the ladder.
    Check,
    /// The leading design, and the same without each of its changes.
    Parts,
}

impl Stage {
    pub const ALL: [Self; 4] = [Self::Reference, Self::Finals, Self::Check, Self::Parts];

    pub fn tables(self, spec: &DesignSpec) -> Tables {
        let refers =
            |is_skill| spec.want.iter().any(|it| it.is_relative() && it.metric.is_skill() == is_skill);
        let steps = 0..if spec.has_skill() { spec.sought_steps() } else { 0 };
        match self {
            Self::Reference if spec.quantities().iter().any(|it| spec.has_steps(it)) => {
                Tables { steps, ..Tables::MAIN }
            }
            Self::Reference => Tables { main: refers(false), steps: 0..refers(true).into(), panel: false },
            Self::Finals => Tables { main: true, steps, panel: true },
            Self::Check if steps.len() == 1 => Tables::of_step(1),
            Self::Check => Tables::default(),
            Self::Parts => Tables { steps, ..Tables::MAIN },
        }
    }

    /// Its part of the budget, for all table sizes together.
    pub fn games(self, spec: &DesignSpec) -> u64 {
        let percent = match self {
            _ if self.tables(spec).is_empty() => 0,
            Self::Reference => 3,
            Self::Finals if spec.has_ladder => 33,
            Self::Parts if spec.has_ladder => 7,
            Self::Finals => 16,
            Self::Check | Self::Parts => 5,
        };
        spec.games * percent / 100
    }

    /// What each of so many rule sets plays at each table size.
    pub fn deals(self, spec: &DesignSpec, entrants: usize) -> u64 {
        let trial =
            Trial::new(spec, self.tables(spec), &spec.tables[..1], &[(String::new(), spec.rules.clone())]);
        let strides: Vec<u64> = trial.settings.tables().iter().map(|table| table.stride).collect();
        deals_within(self.games(spec) / (spec.tables.len() * entrants) as u64, &strides)
    }
}

/// A `compare` of rule sets with the first of them. Several table sizes make it a grid.
pub(crate) struct Trial {
    settings: Settings,
    totals: Totals,
    tables: Tables,
}

impl Trial {
    pub(super) fn new(spec: &DesignSpec, tables: Tables, sizes: &[TableSize], entrants: &[Entrant]) -> Self {
        let axes = ["variant", "players"].map(String::from)[..sizes.len().min(2)].to_vec();
        let mut variants = Vec::new();
        for size in sizes {
            let steps = &size.steps[tables.steps.clone()];
            let weaker = steps.iter().map(|it| it.weaker.clone());
            let ladder =
                steps.first().map(|top| Vec::from_iter([top.stronger.clone()].into_iter().chain(weaker)));
            // A step that is played alone takes the main table's place.
            let bots = ladder.as_ref().filter(|_| !tables.main).unwrap_or(&size.bots);
            let (first, players) = (variants.len(), size.players.to_string());
            for (name, rules) in entrants {
                let sides = 0..rules.sides(size.players);
                variants.push(Variant {
                    label: if sizes.len() > 1 { format!("{name};players={players}") } else { name.clone() },
                    levels: [name.clone(), players.clone()][..axes.len()].to_vec(),
                    changes: [rules.changes_from(&spec.rules), vec![("players".into(), players.clone())]]
                        .concat(),
                    baseline: (variants.len() > first).then_some(first),
                    players: size.players,
                    base: Some(spec.base.clone()),
                    rules: rules.clone(),
                    bots: sides.map(|side| bots[side.min(bots.len() - 1)].clone()).collect(),
                    skill: ladder.clone().filter(|_| tables.main),
                    panel: if tables.panel { size.panel.clone() } else { Vec::new() },
                });
            }
        }
        // The winner is judged at every step, so only the panel is thinned.
        let stride = |table: (Role, _)| if table.0 == Role::Panel { stride_of(table) } else { 1 };
        let settings = Settings {
            command: Question::Compare,
            seed: spec.seed,
            all_stats: tables.main,
            seating: Seating::Rotate,
            skill_seating: Seating::Rotate,
            on_fault: OnFault::Stop,
            pace: spec.pace,
            measures_balance: spec.measures_balance,
            strides: variants[0].side_tables().map(stride).collect(),
            per_game: false,
            record: false,
            gauntlet: false,
            stop: None,
            only_game: None,
            axes,
            variants,
        };
        Self { settings, totals: Totals::default(), tables }
    }

    /// `key` tells it from the study's other plans.
    pub(super) fn plan(&self, spec: &DesignSpec, root: Seed, key: u64) -> Result<Plan> {
        Ok(Plan { root, topics: spec.topics(), ..Plan::of_settings(&self.settings)?.apart(key) })
    }

    /// With what was played at each table size. What was not played has no games.
    pub(super) fn played(mut self, by_size: &[Totals]) -> Self {
        self.totals.deals = by_size.first().map_or(0, |totals| totals.deals);
        self.totals.tables = by_size.iter().flat_map(|totals| totals.tables.clone()).collect();
        self.totals.tables.resize_with(self.settings.tables().len(), Default::default);
        self
    }

    /// Of those `quantities` that its tables measure.
    pub fn analysis(&self, quantities: &[Quantity]) -> Analysis<'_> {
        let (Tables { main, steps, .. }, mut readings) = (&self.tables, Vec::new());
        for quantity in quantities {
            let &Quantity::Metric(metric) = quantity else { continue };
            readings.extend((*main && !metric.is_skill).then(|| Reading {
                name: metric.name.into(),
                metric,
                step: None,
            }));
            for step in steps.clone().filter(|_| metric.is_skill) {
                let of_ladder = (step == 0 && steps.len() > 1).then(|| at_step(metric.name, 1));
                let names = [name_at(metric.name, step)].into_iter().chain(of_ladder);
                readings.extend(names.map(|name| Reading { name, metric, step: main.then_some(step + 1) }));
            }
        }
        let mut analysis = Analysis::of_readings(&self.settings, &self.totals, &readings);
        for table in analysis.tables.iter_mut().filter(|_| *main) {
            let derived =
                quantities.iter().filter_map(|it| Some(Measure::new(&it.name(), it.derived_at(table)?)));
            table.measures.extend(derived.collect::<Vec<_>>());
        }
        analysis
    }
}

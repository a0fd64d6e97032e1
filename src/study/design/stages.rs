//! The games of a design study, as ordinary comparisons.

use super::spec::TableSize;
use super::{DesignSpec, Quantity};
use crate::error::Result;
use crate::random::Seed;
use crate::rules::Options;
use crate::sim::{OnFault, Plan, Question, Seating, Settings, Totals, Variant};
use crate::study::analysis::Measure;
use crate::study::ladder::Reading;
use crate::study::{Analysis, SKILL_EDGE};

/// The skill edge at the step that checks the first.
pub(crate) const SECOND_STEP: &str = "skill_edge_step_2";

/// A rule set and its name.
pub(super) type Entrant = (String, Options);

/// The tables at which each rule set is played: the main one, that of one step of skill, or both.
#[derive(Clone, Copy)]
pub(super) struct Tables {
    pub main: bool,
    pub step: Option<usize>,
}

impl Tables {
    pub fn count(self) -> usize {
        usize::from(self.main) + usize::from(self.step.is_some())
    }
}

/// The parts of a study besides the search.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stage {
    /// The starting rules alone, for the constraints that refer to them.
    Reference,
    /// The starting rules and the finalists.
    Finals,
    /// The same, at the second step of the ladder.
    Check,
    /// The leading design, and the same without each of its changes.
    Parts,
}

impl Stage {
    pub const ALL: [Self; 4] = [Self::Reference, Self::Finals, Self::Check, Self::Parts];

    pub fn tables(self, spec: &DesignSpec) -> Tables {
        let refers =
            |is_skill| spec.want.iter().any(|it| it.is_relative() && it.metric.is_skill() == is_skill);
        match self {
            Self::Reference => Tables { main: refers(false), step: refers(true).then_some(0) },
            Self::Check => Tables { main: false, step: spec.has_skill().then_some(1) },
            Self::Finals | Self::Parts => Tables { main: true, step: spec.has_skill().then_some(0) },
        }
    }

    /// Its part of the budget, for all table sizes together.
    pub fn games(self, spec: &DesignSpec) -> u64 {
        let percent = match self {
            _ if self.tables(spec).count() == 0 => 0,
            Self::Reference => 3,
            Self::Finals => 16,
            Self::Check | Self::Parts => 5,
        };
        spec.games * percent / 100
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
            let step = tables.step.map(|step| &size.steps[step]);
            let pair = step.map(|it| vec![it.stronger.clone(), it.weaker.clone()]);
            // A step that is played alone takes the main table's place.
            let bots = pair.as_ref().filter(|_| !tables.main).unwrap_or(&size.bots);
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
                    skill: pair.clone().filter(|_| tables.main),
                });
            }
        }
        let settings = Settings {
            command: Question::Compare,
            seed: spec.seed,
            all_stats: tables.main,
            seating: Seating::Rotate,
            skill_seating: Seating::Rotate,
            on_fault: OnFault::Stop,
            pace: spec.pace,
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
        let Tables { main, step } = self.tables;
        let reading = |quantity: &Quantity| {
            let &Quantity::Metric(metric) = quantity else { return None };
            let name = match (metric.is_skill, step) {
                (false, _) if main => metric.name,
                (true, Some(0)) => metric.name,
                (true, Some(_)) if metric.name == SKILL_EDGE => SECOND_STEP,
                _ => return None,
            };
            Some(Reading { name: name.into(), metric, step: (main && metric.is_skill).then_some(1) })
        };
        let readings: Vec<Reading> = quantities.iter().filter_map(reading).collect();
        let mut analysis = Analysis::of_readings(&self.settings, &self.totals, &readings);
        for table in analysis.tables.iter_mut().filter(|_| main) {
            table.measures.push(Measure::new(Quantity::Finished.name(), table.tally.finish_rate()));
        }
        analysis
    }
}

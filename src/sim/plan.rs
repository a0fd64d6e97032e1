//! Settings compiled into what the workers need.

use super::live::Lineup;
use super::{OnFault, Role, Seating, Settings, thinning};
use crate::bots::encoding::Setup;
use crate::bots::{Agent, FunctionOptions, Supplies};
use crate::error::Result;
use crate::random::{Seed, mix};
use crate::rules::Rules;
use crate::stats::Topics;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

/// A tournament times the decisions of one deal in this many, since reading the clock slows fast bots.
const TIMED_EVERY: u64 = 16;

pub(crate) struct Plan {
    pub root: Seed,
    pub tables: Vec<Table>,
    pub all_stats: bool,
    pub topics: Topics,
    pub per_game: bool,
    pub record: bool,
    pub on_fault: OnFault,
    /// Names the folder for what external bots write to standard error.
    pub keep_logs_in: Box<dyn Fn(&Path) + Send + Sync>,
    /// The entrants of each variant of a tournament.
    pub entrants: Vec<usize>,
}

pub(crate) struct Table {
    pub label: String,
    pub rules: Rules,
    /// One for each entry: a team, or without teams a seat.
    pub agents: Vec<Agent>,
    pub seating: Seating,
    pub role: Role,
    pub variant: usize,
    pub baseline: Option<usize>,
    pub(super) gives_skill_win: bool,
    pub(super) stride: u64,
    /// If a bot here may remember hands: a number that no other table of the study has, for deals of its own.
    pub(super) own_deals: Option<u64>,
    /// If a function plays here, so that its games must be able to wait.
    pub(super) lineup: Option<Arc<Lineup>>,
    /// The label as a CSV cell.
    pub(super) cell: String,
}

impl Table {
    pub fn new(rules: Rules, agents: Vec<Agent>, seating: Seating) -> Self {
        let (label, cell) = Default::default();
        Self {
            label,
            rules,
            agents,
            seating,
            role: Role::Main,
            variant: 0,
            baseline: None,
            gives_skill_win: false,
            stride: 1,
            own_deals: None,
            lineup: None,
            cell,
        }
    }

    /// The numbers of the games that it plays for a deal.
    #[inline(always)]
    pub(super) fn games_of(&self, deal: u64) -> std::ops::Range<u64> {
        let games = self.seating.games_per_deal(self.rules.sides);
        deal * games..(deal + 1) * games
    }

    /// The seed of one of the games that this table plays for a deal's number. The first game of the first table
    /// always has the common deal.
    #[inline(always)]
    pub(super) fn deal(&self, root: Seed, deal: u64, game: u64) -> Seed {
        let common = root.deal(deal);
        let Some(table) = self.own_deals else { return common };
        match (table, game % self.seating.games_per_deal(self.rules.sides)) {
            (0, 0) => common,
            (table, seating) => common.deal(table).deal(seating),
        }
    }
}

impl Plan {
    /// A plan that keeps only outcomes and streams nothing.
    pub fn new(root: Seed, mut tables: Vec<Table>) -> Self {
        // A table's number leaves out the side tables, so that games can be found again without them.
        let (mut main_tables, mut step) = (0u64, 0);
        for table in &mut tables {
            (main_tables, step) =
                if table.role.is_side_table() { (main_tables, step + 1) } else { (main_tables + 1, 0) };
            let number = main_tables.saturating_sub(1) << 32 | step;
            let may_remember =
                table.agents.iter().flat_map(|agent| &agent.spec).any(|spec| spec.may_remember());
            table.own_deals = may_remember.then_some(number);
            let lineup =
                || Lineup { setup: Setup::of(table.rules.clone()), agents: table.agents.clone() }.into();
            table.lineup = table.agents.iter().any(|agent| agent.function().is_some()).then(lineup);
        }
        Self {
            root,
            topics: Topics::of(tables.iter().map(|table| &table.rules.options)),
            tables,
            all_stats: false,
            per_game: false,
            record: false,
            on_fault: OnFault::Stop,
            keep_logs_in: Box::new(|_| {}),
            entrants: Vec::new(),
        }
    }

    pub fn of_settings(settings: &Settings) -> Result<Self> {
        let (mut tables, mut supplies) = (Vec::new(), Supplies::default());
        // A single game is told from its record.
        let record = settings.record || settings.only_game.is_some();
        for spec in settings.tables() {
            let rules = spec.variant.compile()?;
            let agents = Agent::of_specs(spec.bots.iter().copied(), &mut supplies, &rules)?;
            tables.push(Table {
                cell: csv_cell(&spec.label),
                label: spec.label,
                role: spec.role,
                variant: spec.variant_index,
                baseline: spec.baseline,
                gives_skill_win: spec.gives_skill_win,
                stride: spec.stride,
                ..Table::new(rules, agents, settings.seating_of(spec.role))
            });
        }
        let is_tournament = settings.command == super::Question::Tournament;
        Ok(Self {
            all_stats: settings.all_stats,
            per_game: settings.per_game,
            record,
            topics: settings.topics(),
            on_fault: settings.on_fault,
            keep_logs_in: Box::new(move |folder| supplies.logs.keep_in(folder)),
            entrants: settings
                .variants
                .iter()
                .filter(|_| is_tournament)
                .map(|variant| variant.bots.len())
                .collect(),
            ..Self::new(Seed::for_play(settings.seed), tables)
        })
    }

    /// For a study of several plans on the same deals. `key` tells this one from the others.
    pub fn apart(mut self, key: u64) -> Self {
        let tables = self.tables.iter_mut().filter_map(|table| table.own_deals.as_mut());
        tables.for_each(|number| *number ^= mix(key));
        self
    }

    /// Those that play this deal, with their positions.
    #[inline(always)]
    pub(super) fn tables_of(&self, deal: u64) -> impl Iterator<Item = (usize, &Table)> {
        self.tables.iter().enumerate().filter(move |(_, table)| thinning::plays(table.stride, deal))
    }

    /// Whether all statistics are kept at this table.
    #[inline(always)]
    pub(super) fn observes(&self, table: &Table) -> bool {
        self.all_stats && table.role != Role::Skill
    }

    #[inline(always)]
    pub(super) fn times(&self, deal: u64, has_slow_bots: bool) -> bool {
        !self.entrants.is_empty() && (deal.is_multiple_of(TIMED_EVERY) || has_slow_bots)
    }

    /// Those of the tables at which a function plays.
    pub(super) fn lineups(&self) -> impl Iterator<Item = &Lineup> + Clone {
        self.tables.iter().filter_map(|table| table.lineup.as_deref())
    }

    /// A trained policy cannot tell that a column has come to mean something else.
    pub fn remarks(&self) -> Vec<String> {
        let (mut first_tables, mut remarks) = (BTreeMap::new(), BTreeMap::new());
        for (table, lineup) in self.tables.iter().filter_map(|table| Some((table, table.lineup.as_ref()?))) {
            for FunctionOptions { name, encoding, .. } in
                table.agents.iter().filter_map(|it| Some(&*it.function()?.options))
            {
                let columns = lineup.setup.using(*encoding).encoding.fingerprint;
                let &mut (first, first_columns) = first_tables.entry(name).or_insert((&table.label, columns));
                if columns != first_columns {
                    remarks.entry(name).or_insert_with(|| format!(
                        "The bot `{name}` gets other features or actions in `{}` than in `{first}`. Only encoding=2 is the same under all rules.",
                        table.label
                    ));
                }
            }
        }
        remarks.into_values().collect()
    }

    pub(super) fn starts_processes(&self) -> bool {
        self.tables.iter().flat_map(|table| &table.agents).any(Agent::is_program)
    }
}

/// A user's text for a cell. The apostrophe keeps a spreadsheet from taking it for a formula.
pub(crate) fn csv_text(text: &str) -> String {
    if text.starts_with(['=', '+', '-', '@', '\t', '\r']) { format!("'{text}") } else { text.to_owned() }
}

fn csv_cell(label: &str) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    // Writing to a `Vec` cannot fail.
    _ = writer.write_record([csv_text(label)]);
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).trim_end_matches('\n').to_owned()
}

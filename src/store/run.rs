//! How a `run`, `compare`, `cards` or `tournament` is stored.

use super::names::run_files;
use super::{Manifest, Portion, Spec, Stored};
use crate::bots::BotSpec;
use crate::error::{Result, refuse};
use crate::input::{limits, quoted};
use crate::sim::{OnFault, Question, Settings, Shard, TableSpec, Totals, games_header};
use crate::stats::Tally;

pub(crate) type Run = Stored<Settings>;

impl Run {
    pub fn totals(&self) -> &Totals {
        &self.progress
    }
}

impl Portion {
    fn deals(self, settings: &Settings) -> u64 {
        match settings.only_game {
            Some(_) => 1,
            None => self.shard.share_of(self.games.div_ceil(settings.games_per_deal())),
        }
    }
}

impl Manifest {
    /// The deals that this folder holds when it is complete, unless it stops early.
    pub fn deals(&self) -> u64 {
        self.portion().deals(&self.settings)
    }

    /// The command that plays the same games again, or only one of them.
    pub fn reproduction(&self, only_game: Option<u64>) -> String {
        let start = format!("{} --seed {}", self.command_line, self.settings.seed);
        match only_game.or(self.settings.only_game) {
            Some(game) => format!("{start} --only-game {game}"),
            None if self.shard == Shard::WHOLE => format!("{start} --games {}", self.games),
            None => {
                format!("{start} --games {} --shard {}/{}", self.games, self.shard.index, self.shard.count)
            }
        }
    }
}

impl Spec for Settings {
    type Progress = Totals;

    const IS_DESIGN: bool = false;

    fn seed(&self) -> u64 {
        self.seed
    }

    fn bots_mut(&mut self) -> Vec<&mut BotSpec> {
        self.variants.iter_mut().flat_map(|variant| variant.all_bots_mut()).collect()
    }

    fn clear_incidentals(&mut self) {
        self.on_fault = OnFault::Stop;
        // These only restate other settings.
        self.variants.iter_mut().for_each(|variant| (variant.changes, variant.base) = Default::default());
    }

    fn derived_files() -> Vec<String> {
        run_files()
    }

    fn check_stored(&self) -> Result<()> {
        let Some(first) = self.variants.first() else { refuse!("it has no variants") };
        for (index, variant) in self.variants.iter().enumerate() {
            variant.compile()?;
            let bots_fit = match self.command {
                Question::Tournament => (2..=limits::ENTRANTS).contains(&variant.bots.len()),
                Question::Tune => !variant.bots.is_empty(),
                _ => variant.bots.len() == variant.sides(),
            };
            let [skill_bots, first_skill_bots] = [variant, first].map(|it| it.skill.as_ref().map(Vec::len));
            let skill_fits = skill_bots == first_skill_bots
                && skill_bots.is_none_or(|bots| (2..=limits::SKILL_BOTS).contains(&bots));
            if !bots_fit
                || !skill_fits
                || variant.panel.len() != first.panel.len()
                || self.command == Question::Tournament && variant.side_tables().next().is_some()
                || variant.levels.len() != self.axes.len()
                || variant.baseline >= Some(index)
            {
                refuse!("variant {} does not fit the other settings", quoted(&variant.label));
            }
        }
        Ok(())
    }

    fn start(&self) -> Totals {
        Totals { tables: vec![Tally::default(); self.tables().len()], ..Totals::default() }
    }

    fn fits(&self, totals: &Totals) -> bool {
        let fits = |(table, tally): (&TableSpec, &Tally)| {
            let has_seat = |seat| tally.seat(seat).1.value.is_some();
            (tally.deals == totals.deals || tally.deals < totals.deals && table.stride > 1)
                && (tally.deals == 0 || has_seat(table.variant.players - 1))
                && !has_seat(table.variant.players)
        };
        let tables = self.tables();
        tables.len() == totals.tables.len() && tables.iter().zip(&totals.tables).all(fits)
    }

    fn games_done(&self, totals: &Totals) -> u64 {
        totals.deals.saturating_mul(if self.only_game.is_some() { 1 } else { self.games_per_deal() })
    }

    fn is_complete(&self, portion: Portion, totals: &Totals) -> bool {
        totals.deals >= portion.deals(self)
    }

    fn is_beyond(&self, portion: Portion, totals: &Totals) -> bool {
        totals.deals > portion.deals(self)
    }

    fn games_header(&self) -> Option<String> {
        self.per_game.then(|| games_header(self.topics()))
    }
}

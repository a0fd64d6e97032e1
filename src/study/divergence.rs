//! Where a variant's games first differ from its baseline's on the same deals.

use super::transcript::{affordable_deals, main_tables};
use super::{TableResult, Transcript};
use crate::engine::Event;
use crate::error::Result;
use crate::sim::{Plan, Settings};
use crate::store::Run;
use std::mem::discriminant;

/// The deals that show how often the two part. More are played only to find one in which they do.
const SAMPLE: u64 = 200;

/// The first deals of a run, played again under a variant and its baseline.
pub(crate) struct Sampled {
    pub deals: u64,
    pub parted: u64,
    /// Of those, the ones that differ before the first turn.
    pub parted_at_once: u64,
    /// And the ones in which the first difference is a bot's choice of another card, color or seat.
    pub parted_by_choice: u64,
    pub example: Option<Divergence>,
}

pub(crate) struct Divergence {
    pub deal: u64,
    /// The first line that differs.
    pub line: usize,
    pub baseline: Transcript,
    pub variant: Transcript,
}

impl Divergence {
    fn of(deal: u64, baseline: Transcript, variant: Transcript) -> Option<Self> {
        let line = baseline.lines.iter().zip(&variant.lines).position(|(before, after)| before != after)?;
        Some(Self { deal, line, baseline, variant })
    }

    /// Whether they differ before the first turn.
    pub fn is_at_once(&self) -> bool {
        !self.baseline.lines[..=self.line].iter().any(|line| Transcript::is_turn(line))
    }

    /// Whether no turn follows in either, so that little but the score can differ.
    fn is_at_the_end(&self) -> bool {
        let mut rest = [&self.baseline, &self.variant].into_iter().flat_map(|it| &it.lines[self.line + 1..]);
        !rest.any(|line| Transcript::is_turn(line))
    }

    /// Whether something else happens, where a bot might merely have preferred another card.
    fn shows_the_rule(&self) -> bool {
        let mut events = self.baseline.events.iter().zip(&self.variant.events);
        let first = events.find(|(before, after)| before != after);
        first.is_none_or(|(before, after)| {
            let is_a_choice = matches!(
                before,
                Event::Played { .. }
                    | Event::Named { .. }
                    | Event::Swapped { .. }
                    | Event::Aimed { .. }
                    | Event::Discarded { .. }
            );
            !is_a_choice || discriminant(before) != discriminant(after)
        })
    }
}

impl Sampled {
    /// The error says why these games cannot be played again.
    pub fn new(run: &Run, table: &TableResult, base: &TableResult) -> Result<Self> {
        let most = affordable_deals(&run.manifest, &[table, base])?.min(run.totals().deals);
        let plan = |table: &TableResult| {
            let settings =
                Settings { variants: vec![table.spec.variant.clone()], ..run.manifest.settings.clone() };
            Plan::of_settings(&Settings { record: true, ..main_tables(&settings) })
        };
        let (base_plan, own_plan) = (plan(base)?, plan(table)?);
        let mut sampled = Self { deals: 0, parted: 0, parted_at_once: 0, parted_by_choice: 0, example: None };
        while sampled.deals < most && sampled.example.is_none() {
            let deals = sampled.deals..most.min(sampled.deals + SAMPLE);
            let told = |plan: &Plan| Transcript::of_records(plan.block(deals.clone())?.records().to_vec());
            let pairs = deals.clone().zip(told(&base_plan)?.into_iter().zip(told(&own_plan)?));
            let divergences: Vec<Divergence> = pairs
                .filter_map(|(deal, (baseline, variant))| Divergence::of(deal, baseline, variant))
                .collect();
            sampled = Self {
                deals: deals.end,
                parted: divergences.len() as u64,
                parted_at_once: divergences.iter().filter(|it| it.is_at_once()).count() as u64,
                parted_by_choice: divergences
                    .iter()
                    .filter(|it| !it.is_at_once() && !it.shows_the_rule())
                    .count() as u64,
                example: divergences
                    .into_iter()
                    .min_by_key(|it| (it.is_at_once(), !it.shows_the_rule(), it.is_at_the_end())),
            };
        }
        Ok(sampled)
    }
}

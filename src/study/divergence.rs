//! Where a variant's games first differ from its baseline's on the same deals.

use super::transcript::{affordable_deals, recording};
use super::{TableResult, Transcript};
use crate::engine::Event;
use crate::error::Result;
use crate::sim::{Plan, Settings};
use crate::store::Run;
use std::mem::discriminant;

/// The deals that show how often the two part. More are played only to find one in which they do.
const SAMPLE: u64 = 200;

/// The first deals of a run, played again under a variant and its baseline.
#[derive(Default)]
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

    /// Whether the same kind of thing happens in both, so that a bot might merely have preferred another card.
    fn is_by_choice(&self) -> bool {
        use Event::{Aimed, Discarded, Named, Played, Swapped};
        let mut events = self.baseline.events.iter().zip(&self.variant.events);
        events.find(|(before, after)| before != after).is_some_and(|(before, after)| {
            matches!(before, Played { .. } | Named { .. } | Swapped { .. } | Aimed { .. } | Discarded { .. })
                && discriminant(before) == discriminant(after)
        })
    }
}

impl Sampled {
    /// The error says why these games cannot be played again.
    pub fn new(run: &Run, table: &TableResult, base: &TableResult) -> Result<Self> {
        let most = affordable_deals(&run.manifest, &[table, base])?.min(run.totals().deals);
        let plan = |table: &TableResult| {
            recording(&Settings {
                variants: vec![table.spec.variant.clone()],
                ..run.manifest.settings.clone()
            })
        };
        let (base_plan, own_plan) = (plan(base)?, plan(table)?);
        let mut sampled = Self::default();
        while sampled.deals < most && sampled.example.is_none() {
            let deals = sampled.deals..most.min(sampled.deals + SAMPLE);
            let told = |plan: &Plan| Transcript::of_records(plan.block(deals.clone())?.records().to_vec());
            let pairs = deals.clone().zip(told(&base_plan)?.into_iter().zip(told(&own_plan)?));
            let all = Vec::from_iter(pairs.filter_map(|(deal, (base, own))| Divergence::of(deal, base, own)));
            let count = |test: fn(&&Divergence) -> bool| all.iter().filter(test).count() as u64;
            let dullness = |it: &Divergence| (it.is_at_once(), it.is_by_choice(), it.is_at_the_end());
            sampled = Self {
                deals: deals.end,
                parted: all.len() as u64,
                parted_at_once: count(|it| it.is_at_once()),
                parted_by_choice: count(|it| !it.is_at_once() && it.is_by_choice()),
                example: all.into_iter().min_by_key(dullness),
            };
        }
        Ok(sampled)
    }
}

//! Finds a deal in which a variant's change acts, by playing it again beside the baseline's.

use super::transcript::{Moment, affordable_deals, recording};
use super::{TableResult, Transcript};
use crate::engine::Event;
use crate::error::Result;
use crate::rules::Options;
use crate::sim::{Plan, Role, Settings, Variant};
use crate::store::Run;

/// The deals that show how often it acts. More are played only to find one in which it does.
const SAMPLE: u64 = 200;

/// The first deals of a run, played again under a variant and its baseline.
#[derive(Default)]
pub(crate) struct Sampled {
    pub players: String,
    /// The change acts at no main table of these deals.
    pub is_of_panel: bool,
    pub deals: u64,
    /// Those in which the change is seen to act.
    pub acts: u64,
    pub example: Option<Example>,
}

pub(crate) struct Example {
    pub deal: u64,
    /// The baseline's game and the variant's.
    pub games: [Transcript; 2],
    pub scene: Scene,
}

/// Where a change acts, from the most telling to the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Scene {
    /// The two games are the same up to this line.
    Divergence { is_at_the_end: bool, line: usize },
    /// They have parted before. In this line of one of them, a card that was changed is played.
    Play { is_baseline: bool, line: usize },
    /// They differ before the first turn.
    Start,
}

/// The ranks that are not the same in both.
pub(crate) fn changed_ranks(own: &Options, theirs: &Options) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for (one, other) in [(own, theirs), (theirs, own)] {
        for rank in one.in_deck().filter(|&rank| other.in_deck().all(|known| known != rank)) {
            names.extend((!names.contains(&rank.name)).then(|| rank.name.clone()));
        }
    }
    names
}

impl Scene {
    /// `None` if the games are the same, or part only because a bot's luck does. `ranks` are those that were changed.
    fn of([before, after]: &[Transcript; 2], ranks: &[String], changes_bots: bool) -> Option<Self> {
        let line = before.lines.iter().zip(&after.lines).position(|(before, after)| before != after)?;
        let plays_one = |it: &&Moment| matches!(it.event, Event::Played { card, .. } if ranks.iter().any(|rank| rank == card.rank().name()));
        let play = [(false, after), (true, before)].into_iter().find_map(|(is_baseline, game)| {
            Some(Self::Play { is_baseline, line: game.line_of(game.moments.iter().find(plays_one)?.turns) })
        });
        let has_turn = |lines: &[String]| lines.iter().any(|line| Transcript::is_turn(line));
        if !has_turn(&before.lines[..=line]) {
            return if ranks.is_empty() { Some(Self::Start) } else { play };
        }
        // One more option, even if it is not taken, shifts the chance behind a bot's choices.
        let is_luck = |(one, other): (&Moment, &Moment)| match (one.cause, other.cause) {
            (Some((own, legal)), Some((theirs, other_legal))) => {
                own != theirs && legal.contains(theirs) && other_legal.contains(own)
            }
            _ => false,
        };
        let first = before.moments.iter().zip(&after.moments).find(|(one, other)| one.event != other.event);
        if first.is_some_and(is_luck) && !changes_bots {
            return play;
        }
        let is_at_the_end = [before, after].iter().all(|game| !has_turn(&game.lines[line + 1..]));
        Some(Self::Divergence { is_at_the_end, line })
    }

    /// Lower is better. The line is no part of it, so that the first such deal is shown.
    fn dullness(self) -> Self {
        match self {
            Self::Divergence { is_at_the_end, .. } => Self::Divergence { is_at_the_end, line: 0 },
            Self::Play { is_baseline, .. } => Self::Play { is_baseline, line: 0 },
            Self::Start => self,
        }
    }
}

impl Sampled {
    /// The error says why these games cannot be played again.
    pub fn new(run: &Run, table: &TableResult, base: &TableResult) -> Result<Self> {
        let main = Self::at(run, table, base)?;
        let at_panel = table.panel.iter().zip(&base.panel).filter(|_| main.example.is_none());
        let found = at_panel
            .filter_map(|(table, base)| Self::at(run, table, base).ok())
            .find(|it| it.example.is_some());
        Ok(found.unwrap_or(main))
    }

    fn at(run: &Run, table: &TableResult, base: &TableResult) -> Result<Self> {
        let most = affordable_deals(&run.manifest, &[table, base])?.min(table.tally.deals);
        let plan = |table: &TableResult| {
            recording(&Settings {
                variants: vec![Variant {
                    bots: table.spec.bots.iter().copied().cloned().collect(),
                    ..table.spec.variant.clone()
                }],
                ..run.manifest.settings.clone()
            })
        };
        let (base_plan, own_plan) = (plan(base)?, plan(table)?);
        let ranks = changed_ranks(&table.spec.variant.rules, &base.spec.variant.rules);
        let mut sampled =
            Self { players: table.players(), is_of_panel: table.spec.role == Role::Panel, ..Self::default() };
        while sampled.deals < most && sampled.example.is_none() {
            let deals = sampled.deals..most.min(sampled.deals + SAMPLE);
            let told = |plan: &Plan| Transcript::of_records(plan.block(deals.clone())?.records().to_vec());
            let example = |(deal, pair): (u64, (Transcript, Transcript))| {
                let games = pair.into();
                Some(Example {
                    deal,
                    scene: Scene::of(&games, &ranks, table.spec.bots != base.spec.bots)?,
                    games,
                })
            };
            let pairs = deals.clone().zip(told(&base_plan)?.into_iter().zip(told(&own_plan)?));
            let all = Vec::from_iter(pairs.filter_map(example));
            (sampled.deals, sampled.acts) = (deals.end, all.len() as u64);
            sampled.example = all.into_iter().min_by_key(|it| it.scene.dullness());
        }
        Ok(sampled)
    }
}

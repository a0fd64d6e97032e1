//! Plays a study into its folder, with checkpoints.

use super::stopping::{next_look, should_stop};
use crate::error::Result;
use crate::sim::{Block, Plan, Schedule, Settings, Totals, play_one_game, run};
use crate::store::{Folder, Spec};
use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;

const BLOCK_DEALS: u64 = 4096;

/// How a long job is run, watched and stopped.
pub(crate) struct Controls<'a> {
    pub pool: &'a rayon::ThreadPool,
    pub interrupt: &'a AtomicBool,
    /// Gets the games done and the games in all.
    pub progress: &'a (dyn Fn(u64, u64) + Sync),
}

/// Plays what is missing. Whatever stops it, `totals` and the folder's streams are the same whole prefix afterwards.
/// Returns the records of `--only-game`, if it played that game.
pub(crate) fn play(
    plan: &Plan,
    folder: &mut Folder<Settings>,
    totals: &mut Totals,
    controls: &Controls,
) -> Result<Option<Vec<u8>>> {
    let (settings, deals) = (folder.manifest.settings.clone(), folder.manifest.deals());
    (plan.keep_logs_in)(&folder.path);
    let commit = |folder: &mut Folder<Settings>, totals: &mut Totals, block: Block| {
        folder.append([block.rows(), block.records()]).map(|()| totals.merge(block.totals))
    };
    let mut records = None;
    if let Some(game) = settings.only_game.filter(|_| totals.deals == 0) {
        let block = play_one_game(plan, game, controls.interrupt)?;
        records = Some(block.records().to_vec());
        commit(folder, totals, block)?;
    } else if !should_stop(&settings, totals) {
        let mut schedule = Schedule { shard: folder.manifest.shard, ..Schedule::whole(totals.deals..deals) };
        if settings.stop.is_some() {
            schedule.next_look = next_look;
        }
        run(plan, &schedule, controls.pool, controls.interrupt, |block| {
            if let Some(block) = block {
                commit(folder, totals, block)?;
                (controls.progress)(settings.games_done(totals), deals * settings.games_per_deal());
                if should_stop(&settings, totals) {
                    return Ok(ControlFlow::Break(()));
                }
            }
            folder.save_now_and_then(totals).map(ControlFlow::Continue)
        })?;
    }
    folder.manifest.complete = true;
    Ok(records)
}

/// Plays on this thread until there are `deals`, or a stopping rule is met. Returns whether one is.
pub(crate) fn play_here(plan: &Plan, settings: &Settings, totals: &mut Totals, deals: u64) -> Result<bool> {
    while totals.deals < deals && !should_stop(settings, totals) {
        let look = if settings.stop.is_some() { next_look(totals.deals) } else { deals };
        let end = look.min(deals).min(totals.deals + BLOCK_DEALS);
        totals.merge(plan.block(totals.deals..end)?.totals);
    }
    Ok(should_stop(settings, totals))
}

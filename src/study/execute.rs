//! Plays a study into its folder, with checkpoints.

use super::stopping::{next_look, should_stop};
use crate::error::Result;
use crate::sim::{Plan, Schedule, play_one_game, run};
use crate::store::Folder;
use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

const CHECKPOINT_EVERY: Duration = Duration::from_secs(1);

/// How a long job is run, watched and stopped.
pub(crate) struct Controls<'a> {
    pub pool: &'a rayon::ThreadPool,
    pub interrupt: &'a AtomicBool,
    /// Gets the games done and the games in all.
    pub progress: &'a (dyn Fn(u64, u64) + Sync),
}

/// Plays what is missing. Whatever stops it, the folder's run is a whole prefix afterwards, ready to be saved.
/// Returns the records of `--only-game`, if it played that game.
pub(crate) fn play(plan: &Plan, folder: &mut Folder, controls: &Controls) -> Result<Option<Vec<u8>>> {
    let (settings, deals) = (folder.run.manifest.settings.clone(), folder.run.manifest.deals());
    (plan.keep_logs_in)(&folder.path);
    let (done, mut records) = (folder.run.totals().deals, None);
    if let Some(game) = settings.only_game.filter(|_| done == 0) {
        let block = play_one_game(plan, game, controls.interrupt)?;
        records = Some(block.records().to_vec());
        folder.commit(block)?;
    } else if !should_stop(&settings, folder.run.totals()) {
        let mut schedule = Schedule { shard: folder.run.manifest.shard, ..Schedule::whole(done..deals) };
        if settings.stop.is_some() {
            schedule.next_look = next_look;
        }
        let mut saved = (Instant::now(), done);
        run(plan, &schedule, controls.pool, controls.interrupt, |block| {
            if let Some(block) = block {
                folder.commit(block)?;
                (controls.progress)(folder.run.games_done(), deals * settings.games_per_deal());
                if should_stop(&settings, folder.run.totals()) {
                    return Ok(ControlFlow::Break(()));
                }
            }
            if saved.0.elapsed() >= CHECKPOINT_EVERY && saved.1 != folder.run.totals().deals {
                folder.save()?;
                saved = (Instant::now(), folder.run.totals().deals);
            }
            Ok(ControlFlow::Continue(()))
        })?;
    }
    folder.run.manifest.complete = true;
    Ok(records)
}

//! Following a study, and stopping it.

use crate::error::printable;
use crate::study::Controls;
use std::sync::atomic::AtomicBool;

/// How the caller follows a study, and stops it.
#[derive(Clone, Copy)]
pub struct Monitor<'a> {
    /// Once it is set, the study saves what it has and ends with an error that says how to go on.
    pub interrupt: &'a AtomicBool,
    /// Called before the first game, with notes on what the user may not have meant.
    pub ready: &'a (dyn Fn(&[String]) + Sync),
    /// Gets the games done and the games in all.
    pub progress: &'a (dyn Fn(u64, u64) + Sync),
}

impl Default for Monitor<'_> {
    fn default() -> Self {
        static NEVER: AtomicBool = AtomicBool::new(false);
        Self { interrupt: &NEVER, ready: &|_| {}, progress: &|_, _| {} }
    }
}

impl<'a> Monitor<'a> {
    pub(crate) fn controls(&self, pool: &'a rayon::ThreadPool) -> Controls<'a> {
        Controls { pool, interrupt: self.interrupt, progress: self.progress }
    }

    pub(super) fn remark(&self, remarks: &[String]) {
        (self.ready)(&remarks.iter().map(|remark| printable(remark)).collect::<Vec<_>>());
    }
}

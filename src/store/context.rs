//! What checking a folder needs from the caller.

use super::Run;
use crate::error::{Error, Result};
use std::sync::atomic::{AtomicBool, Ordering};

/// The files that are made from a run's tallies, by their names in the folder.
pub(crate) type Drawn = Vec<(String, Vec<u8>)>;

pub(crate) struct Context<'a> {
    pub interrupt: &'a AtomicBool,
    /// Makes a run's derived files, to compare with those of an early folder.
    pub draw: &'a dyn Fn(&Run) -> Result<Drawn>,
}

impl Context<'_> {
    pub(super) fn check_interrupt(&self) -> Result<()> {
        if self.interrupt.load(Ordering::Relaxed) { Err(Error::interrupted("Interrupted.")) } else { Ok(()) }
    }
}

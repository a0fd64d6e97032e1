//! Work that lets other Python threads run, and stops at Ctrl-C.

use crate::OrRaise;
use pyo3::prelude::*;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use unolab::Error;

const POLL: Duration = Duration::from_millis(20);

/// Runs `work` without the GIL. If it may take long, it gets a thread of its own, since only this one can run
/// Python's signal handlers. An exception from one of those sets the flag, and is raised once `work` has stopped.
pub fn wait_for<T: Send>(
    py: Python,
    may_take_long: bool,
    work: impl FnOnce(&AtomicBool) -> Result<T, Error> + Send,
) -> PyResult<T> {
    let cancel = &AtomicBool::new(false);
    if !may_take_long {
        return py.detach(|| work(cancel)).or_raise();
    }
    py.detach(|| {
        std::thread::scope(|scope| {
            let (sender, receiver) = mpsc::channel();
            std::thread::Builder::new().spawn_scoped(scope, move || _ = sender.send(work(cancel)))?;
            loop {
                match receiver.recv_timeout(POLL) {
                    Ok(result) => return result.or_raise(),
                    Err(RecvTimeoutError::Disconnected) => {
                        return Err(Error::new("the work stopped early")).or_raise();
                    }
                    Err(RecvTimeoutError::Timeout) => {
                        let Err(interruption) = Python::attach(|py| py.check_signals()) else { continue };
                        cancel.store(true, Ordering::Relaxed);
                        // A study says what it has kept, and how to go on.
                        if let Ok(Err(advice)) = receiver.recv() {
                            Python::attach(|py| interruption.add_note(py, advice.to_string()))?;
                        }
                        return Err(interruption);
                    }
                }
            }
        })
    })
}

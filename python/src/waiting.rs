//! Work that lets other Python threads run, stops at Ctrl-C, and has the user's functions called on the user's thread.

use crate::OrRaise;
use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;
use unolab::Error;

const POLL: Duration = Duration::from_millis(20);

/// It is given the flag that stops the work, and returns the exception for which it has set that.
type Errand = Box<dyn FnOnce(Python, &AtomicBool) -> Option<PyErr> + Send>;

/// Where workers hand in their calls while the user's thread waits for them. So a policy need not be thread-safe,
/// `torch.no_grad()` holds for it, and Ctrl-C reaches it.
#[derive(Clone, Default)]
pub struct Desk {
    inbox: Arc<Mutex<Option<Sender<Option<Errand>>>>>,
    /// The Python objects that the library holds for those calls.
    callees: Arc<Mutex<Vec<Weak<Py<PyAny>>>>>,
}

/// Ends the wait, also after a panic.
struct Done(Sender<Option<Errand>>);

impl Drop for Done {
    fn drop(&mut self) {
        _ = self.0.send(None);
    }
}

impl Desk {
    fn inbox(&self) -> MutexGuard<'_, Option<Sender<Option<Errand>>>> {
        self.inbox.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn hold(&self, callee: &Bound<PyAny>) -> Arc<Py<PyAny>> {
        let held = Arc::new(callee.clone().unbind());
        let mut callees = self.callees.lock().unwrap_or_else(PoisonError::into_inner);
        callees.retain(|callee| callee.strong_count() > 0);
        callees.push(Arc::downgrade(&held));
        held
    }

    /// For the garbage collector: a trainer often holds an `Env` whose opponent is that trainer's own method.
    pub fn traverse(&self, visit: &PyVisit) -> Result<(), PyTraverseError> {
        let callees = self.callees.lock().unwrap_or_else(PoisonError::into_inner);
        callees.iter().filter_map(Weak::upgrade).try_for_each(|callee| visit.call(&*callee))
    }

    /// An error of `call` itself is the user's wish to stop.
    pub fn call<T: Send + 'static>(
        &self,
        call: impl FnOnce(Python) -> PyResult<T> + Send + 'static,
    ) -> Result<T, Error> {
        let interrupted = || Error::interrupted("interrupted");
        let Some(inbox) = self.inbox().clone() else {
            return Python::attach(call).map_err(|exception| interrupted().caused_by(exception));
        };
        let (reply, answer) = mpsc::channel();
        let errand: Errand = Box::new(move |py, cancel| {
            call(py)
                .map(|answer| _ = reply.send(answer))
                .inspect_err(|_| cancel.store(true, Ordering::Relaxed))
                .err()
        });
        _ = inbox.send(Some(errand));
        answer.recv().map_err(|_| interrupted())
    }

    /// Runs `work` without the GIL. If it may take long, it gets a thread of its own, since only this one can run
    /// Python's signal handlers. An exception from one of those sets the flag, and is raised once `work` has stopped.
    pub fn wait_for<T: Send>(
        &self,
        py: Python,
        may_take_long: bool,
        work: impl FnOnce(&AtomicBool) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let cancel = &AtomicBool::new(false);
        if !may_take_long {
            return py.detach(|| work(cancel)).or_raise();
        }
        let (sender, errands) = mpsc::channel();
        let done = Done(self.inbox().insert(sender).clone());
        let waited = py.detach(move || {
            std::thread::scope(|scope| {
                let worker =
                    std::thread::Builder::new().spawn_scoped(scope, move || (work(cancel), drop(done)).0)?;
                let mut interruption = None;
                loop {
                    match errands.recv_timeout(POLL) {
                        Ok(None) => return PyResult::Ok((worker.join(), interruption)),
                        _ if interruption.is_some() => {}
                        errand => {
                            interruption = Python::attach(|py| {
                                let signal =
                                    py.check_signals().inspect_err(|_| cancel.store(true, Ordering::Relaxed));
                                signal.err().or_else(|| errand.ok()??(py, cancel))
                            })
                        }
                    }
                }
            })
        });
        *self.inbox() = None;
        let (result, interruption) = waited?;
        match (result.unwrap_or_else(|_| Err(Error::new("the work stopped early"))), interruption) {
            (result, None) => result.or_raise(),
            // A study says what it has kept, and how to go on.
            (Err(advice), Some(interruption)) => Err(advice.caused_by(interruption)).or_raise(),
            (Ok(_), Some(interruption)) => Err(interruption),
        }
    }
}

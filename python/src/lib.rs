//! `unolab._native`: moves values between Python and the library. It holds no game logic, and the classes in
//! `python/unolab/` are its only callers.

mod batch;
mod function;
mod game;
mod samples;
mod setup;
mod study;
mod waiting;

use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use std::error::Error as _;
use std::ffi::OsString;

/// Turns the library's errors into Python's. The user's own exception stays itself, and gets the error as a note.
trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T> OrRaise<T> for Result<T, unolab::Error> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(|error| match error.source().and_then(|cause| cause.downcast_ref::<PyErr>()) {
            Some(own) => Python::attach(|py| {
                own.add_note(py, error.to_string()).err().unwrap_or_else(|| own.clone_ref(py))
            }),
            None if error.is_bad_input() => PyValueError::new_err(error.to_string()),
            None => PyRuntimeError::new_err(error.to_string()),
        })
    }
}

/// Runs the `unolab` command, and returns its exit status.
#[pyfunction]
fn main(py: Python, arguments: Vec<OsString>) -> u8 {
    py.detach(|| unolab::run_command(arguments))
}

#[cfg(unix)]
#[pyfunction]
fn after_fork() {
    unolab::env::leave_parents_bots();
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    #[cfg(unix)]
    {
        use pyo3::types::IntoPyDict;
        let hook = [("after_in_child", wrap_pyfunction!(after_fork, module)?)].into_py_dict(module.py())?;
        module.py().import("os")?.call_method("register_at_fork", (), Some(&hook))?;
    }
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add("ENCODING_VERSION", unolab::Encoding::VERSION)?;
    module.add_function(wrap_pyfunction!(main, module)?)?;
    module.add_function(wrap_pyfunction!(setup::read_number, module)?)?;
    module.add_function(wrap_pyfunction!(study::draw, module)?)?;
    module.add_function(wrap_pyfunction!(study::benchmark, module)?)?;
    module.add_class::<study::Study>()?;
    module.add_class::<setup::Setup>()?;
    module.add_class::<function::Slots>()?;
    module.add_class::<function::Slot>()?;
    module.add_class::<function::Positions>()?;
    module.add_class::<game::Game>()?;
    module.add_class::<batch::Env>()?;
    module.add_class::<samples::Samples>()
}

//! Whole studies.

use crate::OrRaise;
use crate::waiting::wait_for;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use unolab::job::{self, Answer, Monitor, Request};

#[pyclass(frozen, module = "unolab._native")]
pub struct Study {
    request: Request,
    notes: Mutex<Vec<String>>,
}

impl Study {
    fn note(&self, notes: &[String]) {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner).extend_from_slice(notes);
    }

    fn carry_out<T: Send>(
        &self,
        py: Python,
        work: fn(&Request, &Monitor) -> Result<T, unolab::Error>,
    ) -> PyResult<T> {
        wait_for(py, true, |interrupt| {
            let remark = &|notes: &[String]| self.note(notes);
            work(&self.request, &Monitor { interrupt, remark, is_quiet: true, ..Monitor::default() })
        })
    }
}

#[pymethods]
impl Study {
    #[new]
    fn new(command: &str, file: Option<PathBuf>, flags: Vec<(String, Option<String>)>) -> PyResult<Self> {
        let flags = flags.iter().map(|(name, value)| (name.as_str(), value.as_deref()));
        let request = Request::read(command, file.as_deref(), flags).or_raise()?;
        Ok(Self { request, notes: Mutex::default() })
    }

    fn check(&self, py: Python) -> PyResult<String> {
        self.carry_out(py, job::check)
    }

    fn run(&self, py: Python) -> PyResult<PathBuf> {
        let answer = self.carry_out(py, job::run)?;
        self.note(&answer.warnings);
        Ok(answer.path)
    }

    /// Those so far, also after an error.
    fn notes(&self) -> Vec<String> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

type Files<'py> = Vec<(String, Bound<'py, PyBytes>)>;

/// A results folder's derived files by name, and the warnings that go with them.
#[pyfunction]
pub fn draw(py: Python<'_>, folder: PathBuf) -> PyResult<(Files<'_>, Vec<String>)> {
    let quiet = || Monitor { is_quiet: true, ..Monitor::default() };
    let Answer { files, warnings, .. } = py.detach(|| job::draw(&folder, &quiet())).or_raise()?;
    Ok((files.into_iter().map(|(name, bytes)| (name, PyBytes::new(py, &bytes))).collect(), warnings))
}

//! Data sets.

use crate::OrRaise;
use crate::function::Roster;
use crate::setup::Setup;
use crate::waiting::Desk;
use numpy::PyArray1;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit};
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard};
use unolab::env::{self as library, SelfPlayOptions};

#[pyclass(frozen, module = "unolab._native")]
pub struct Samples(Mutex<library::Samples>, Desk);

/// The arrays are flat.
#[derive(IntoPyObject)]
struct Chunk<'py> {
    setup: Setup,
    observation: Bound<'py, PyArray1<u8>>,
    action_mask: Bound<'py, PyArray1<bool>>,
    hidden_state: Option<Bound<'py, PyArray1<u8>>>,
    bot: Bound<'py, PyArray1<i64>>,
    bots: Vec<String>,
    action: Bound<'py, PyArray1<i64>>,
    seat: Bound<'py, PyArray1<i64>>,
    game: Bound<'py, PyArray1<i64>>,
    result: Bound<'py, PyArray1<f32>>,
    probabilities: Bound<'py, PyArray1<f32>>,
    value: Bound<'py, PyArray1<f32>>,
}

impl Samples {
    fn lock(&self) -> PyResult<MutexGuard<'_, library::Samples>> {
        self.0.try_lock().map_err(|_| PyRuntimeError::new_err("these samples are in use by another thread"))
    }
}

#[pymethods]
impl Samples {
    #[staticmethod]
    fn of_bots(
        setup: &Setup,
        bots: Roster,
        games: u64,
        seed: u64,
        threads: Option<usize>,
        records: bool,
        hidden_state: bool,
    ) -> PyResult<Self> {
        let (desk, options) = (Desk::default(), SelfPlayOptions { games, seed, threads, records });
        let samples = library::Samples::of_bots(&setup.0, &bots.at(&desk)?, options).or_raise()?;
        Ok(Self(samples.with_hidden_state(hidden_state).into(), desk))
    }

    #[staticmethod]
    fn of_records(path: PathBuf, hidden_state: bool, encoding: u64) -> PyResult<Self> {
        let samples = library::Samples::of_records(&path, encoding).or_raise()?;
        Ok(Self(samples.with_hidden_state(hidden_state).into(), Desk::default()))
    }

    fn next_chunk<'py>(&self, py: Python<'py>, rows: usize) -> PyResult<Option<Chunk<'py>>> {
        let samples = &mut *self.lock()?;
        Ok(self.1.wait_for(py, true, |cancel| samples.next_chunk(rows, cancel))?.map(|chunk| Chunk {
            setup: Setup(chunk.setup),
            observation: PyArray1::from_vec(py, chunk.observation),
            action_mask: PyArray1::from_vec(py, chunk.action_mask),
            hidden_state: chunk.hidden_state.map(|hidden| PyArray1::from_vec(py, hidden)),
            bot: PyArray1::from_vec(py, chunk.bot),
            bots: chunk.bots,
            action: PyArray1::from_vec(py, chunk.action),
            seat: PyArray1::from_vec(py, chunk.seat),
            game: PyArray1::from_vec(py, chunk.game),
            result: PyArray1::from_vec(py, chunk.result),
            probabilities: PyArray1::from_vec(py, chunk.probabilities),
            value: PyArray1::from_vec(py, chunk.value),
        }))
    }

    fn __traverse__(&self, visit: PyVisit) -> Result<(), PyTraverseError> {
        self.1.traverse(&visit)
    }

    fn cut_off(&self) -> PyResult<u64> {
        Ok(self.lock()?.cut_off())
    }

    fn take_records(&self) -> PyResult<Vec<String>> {
        Ok(self.lock()?.take_records())
    }
}

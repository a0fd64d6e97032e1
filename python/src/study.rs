//! Whole studies.

use crate::OrRaise;
use crate::function::function_bots;
use crate::waiting::Desk;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use unolab::job::{self, Answer, Monitor, Request};

#[pyclass(frozen, module = "unolab._native")]
pub struct Study {
    request: Request,
    desk: Desk,
    notes: Mutex<Vec<String>>,
}

#[derive(IntoPyObject)]
struct Finished {
    path: PathBuf,
    closing: String,
    confirmations: Vec<Confirmation>,
}

#[derive(IntoPyObject)]
struct Confirmation {
    variant: String,
    opponent: String,
    before: Option<f64>,
    win_rate: Option<f64>,
    interval: Option<(f64, f64)>,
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
        self.desk.wait_for(py, true, |interrupt| {
            let remark = &|notes: &[String]| self.note(notes);
            work(&self.request, &Monitor { interrupt, remark, is_quiet: true, ..Monitor::default() })
        })
    }
}

#[pymethods]
impl Study {
    #[new]
    fn new(
        command: &str,
        file: Option<PathBuf>,
        flags: Vec<(String, Option<String>)>,
        entrants: Vec<Bound<PyAny>>,
    ) -> PyResult<Self> {
        let flags = flags.iter().map(|(name, value)| (name.as_str(), value.as_deref()));
        let request = Request::read(command, file.as_deref(), flags).or_raise()?;
        let desk = Desk::default();
        Ok(Self {
            request: request.with_functions(function_bots(&entrants, &desk)?),
            desk,
            notes: Mutex::default(),
        })
    }

    fn check(&self, py: Python) -> PyResult<String> {
        self.carry_out(py, job::check)
    }

    fn run(&self, py: Python) -> PyResult<Finished> {
        let answer = self.carry_out(py, job::run)?;
        self.note(&answer.warnings);
        let confirmation = |job::Confirmation { variant, opponent, before, after, .. }| Confirmation {
            variant,
            opponent,
            before: before.value,
            win_rate: after.value,
            interval: after.interval,
        };
        let confirmations = answer.confirmations.into_iter().map(confirmation).collect();
        Ok(Finished { path: answer.path, closing: answer.closing, confirmations })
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

type Interval = Option<(f64, f64)>;
/// The rules, seats, opponent, games, wins, win rate, multiple and its interval.
type Cell = (String, usize, String, u64, u64, Option<f64>, Option<f64>, Interval);

#[derive(IntoPyObject)]
pub struct Benchmark {
    suite: &'static str,
    bot: String,
    score: Option<f64>,
    interval: Interval,
    cells: Vec<Cell>,
    summary: String,
}

#[pyfunction]
pub fn benchmark(
    py: Python,
    bot: &str,
    entrants: Vec<Bound<PyAny>>,
    games: Option<u64>,
    threads: Option<usize>,
) -> PyResult<Benchmark> {
    let desk = Desk::default();
    let functions = function_bots(&entrants, &desk)?;
    let done = desk.wait_for(py, true, |interrupt| {
        job::benchmark(bot, &functions, games, threads, &Monitor { interrupt, ..Monitor::default() })
    })?;
    let (summary, job::Benchmark { suite, bot, cells, score, .. }) = (done.summary(), done);
    let cell = |job::Cell { rules, players, opponent, wins, win_rate, multiple, .. }| {
        (rules, players, opponent, win_rate.games, wins, win_rate.value, multiple.value, multiple.interval)
    };
    Ok(Benchmark {
        suite,
        bot,
        score: score.value,
        interval: score.interval,
        cells: cells.into_iter().map(cell).collect(),
        summary,
    })
}

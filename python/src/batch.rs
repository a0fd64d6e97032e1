//! Many games at once.

use crate::OrRaise;
use crate::function::{Roster, entrant_of, function_bot, function_bots};
use crate::game::Game;
use crate::setup::Setup;
use crate::waiting::Desk;
use numpy::{Element, PyArray1, PyArrayDyn, PyArrayMethods, PyReadwriteArrayDyn};
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit};
use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, MutexGuard};
use unolab::env::{self as library, EnvOptions, Step};

/// A bot need not be `Sync`, and a step runs without the GIL.
#[pyclass(frozen, module = "unolab._native")]
pub struct Env(Mutex<library::Env>, Desk);

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Options {
    size: usize,
    threads: Option<usize>,
    hidden_state: bool,
    records: bool,
    illegal_loses: bool,
    games: Option<u64>,
}

#[derive(IntoPyObject)]
struct Endings<'py> {
    observations: Bound<'py, PyArray1<u8>>,
    observers: Bound<'py, PyArray1<i64>>,
    records: Vec<String>,
    opponents: Bound<'py, PyArray1<u32>>,
    rule_sets: Bound<'py, PyArray1<u32>>,
}

#[derive(IntoPyObject)]
struct Score {
    wins: u64,
    games: u64,
    unfinished: u64,
    win_rate: Option<f64>,
    interval: Option<(f64, f64)>,
}

/// One of the arrays of a Python `Step`, which nothing else may use meanwhile.
fn borrow<'py, T: Element>(step: &Bound<'py, PyAny>, name: &str) -> PyResult<PyReadwriteArrayDyn<'py, T>> {
    let array = step.getattr(name)?.cast_into::<PyArrayDyn<T>>()?;
    array
        .try_readwrite()
        .map_err(|_| PyValueError::new_err(format!("out: `{name}` is read-only, or overlaps another array")))
}

impl Env {
    fn lock(&self) -> PyResult<MutexGuard<'_, library::Env>> {
        self.0.try_lock().map_err(|_| PyRuntimeError::new_err("this Env is in use, by another thread or by the step that calls this policy; give each its own"))
    }

    fn fill<'py>(
        &self,
        out: &Bound<'py, PyAny>,
        play: impl FnOnce(&mut library::Env, Step, &AtomicBool) -> Result<library::Endings, unolab::Error> + Send,
    ) -> PyResult<Endings<'py>> {
        let (py, env) = (out.py(), &mut *self.lock()?);
        let (mut observation, mut action_mask) = (borrow(out, "observation")?, borrow(out, "action_mask")?);
        let mut hidden_state = env.options().hidden_state.then(|| borrow(out, "hidden_state")).transpose()?;
        let (mut seat, mut game) = (borrow(out, "seat")?, borrow(out, "game")?);
        let (mut rewards, mut reward) = (borrow(out, "rewards")?, borrow(out, "reward")?);
        let (mut terminated, mut truncated) = (borrow(out, "terminated")?, borrow(out, "truncated")?);
        let mut illegal = borrow(out, "illegal")?;
        let step = Step {
            observation: observation.as_slice_mut()?,
            action_mask: action_mask.as_slice_mut()?,
            hidden_state: hidden_state
                .as_mut()
                .map(|array| array.as_slice_mut())
                .transpose()?
                .unwrap_or_default(),
            seat: seat.as_slice_mut()?,
            game: game.as_slice_mut()?,
            rewards: rewards.as_slice_mut()?,
            reward: reward.as_slice_mut()?,
            terminated: terminated.as_slice_mut()?,
            truncated: truncated.as_slice_mut()?,
            illegal: illegal.as_slice_mut()?,
        };
        let endings = self.1.wait_for(py, env.may_take_long(), |cancel| play(env, step, cancel))?;
        Ok(Endings {
            observations: PyArray1::from_vec(py, endings.observations),
            observers: PyArray1::from_vec(py, endings.observers.into_flattened()),
            records: endings.records,
            opponents: PyArray1::from_vec(py, endings.opponents),
            rule_sets: PyArray1::from_vec(py, endings.rule_sets),
        })
    }
}

#[pymethods]
impl Env {
    #[new]
    fn new(
        setups: Vec<PyRef<Setup>>,
        options: Options,
        opponents: Option<Roster>,
        seed: u64,
    ) -> PyResult<Self> {
        let Options { size, threads, hidden_state, records, illegal_loses, games } = options;
        let options = EnvOptions { size, threads, hidden_state, records, illegal_loses, games };
        let desk = Desk::default();
        let opponents = opponents.map(|roster| roster.at(&desk)).transpose()?;
        Ok(Self(
            library::Env::new(
                &Vec::from_iter(setups.iter().map(|it| it.0.clone())),
                options,
                opponents.as_ref(),
                seed,
            )
            .or_raise()?
            .into(),
            desk,
        ))
    }

    #[staticmethod]
    fn load(py: Python, text: &str, entrants: Vec<Bound<PyAny>>) -> PyResult<Self> {
        let desk = Desk::default();
        let functions = function_bots(&entrants, &desk)?;
        Ok(Self(py.detach(|| library::Env::load(text, functions)).or_raise()?.into(), desk))
    }

    fn save(&self, py: Python) -> PyResult<(String, Vec<Py<PyAny>>)> {
        let (text, functions) = self.lock()?.save().or_raise()?;
        Ok((text, functions.iter().filter_map(|bot| entrant_of(py, bot)).collect()))
    }

    fn __traverse__(&self, visit: PyVisit) -> Result<(), PyTraverseError> {
        self.1.traverse(&visit)
    }

    fn names(&self) -> PyResult<Vec<String>> {
        Ok(self.lock()?.names().to_vec())
    }

    fn setups(&self) -> PyResult<Vec<Setup>> {
        Ok(self.lock()?.setups().iter().cloned().map(Setup).collect())
    }

    fn size(&self) -> PyResult<usize> {
        Ok(self.lock()?.options().size)
    }

    fn has_hidden_state(&self) -> PyResult<bool> {
        Ok(self.lock()?.options().hidden_state)
    }

    fn set_opponents(&self, opponents: Roster) -> PyResult<()> {
        self.lock()?.set_opponents(&opponents.at(&self.1)?).or_raise()
    }

    fn step_with<'py>(&self, entrant: &Bound<PyAny>, out: &Bound<'py, PyAny>) -> PyResult<Endings<'py>> {
        let bot = function_bot(entrant, &self.1)?;
        self.fill(out, |env, step, cancel| env.step_with(&bot, step, cancel))
    }

    fn reset<'py>(&self, seed: Option<u64>, out: &Bound<'py, PyAny>) -> PyResult<Endings<'py>> {
        self.fill(out, |env, step, cancel| env.reset(seed, step, cancel))
    }

    fn reset_rows<'py>(
        &self,
        rows: &Bound<PyArray1<bool>>,
        out: &Bound<'py, PyAny>,
    ) -> PyResult<Endings<'py>> {
        let rows = rows.to_vec()?;
        self.fill(out, |env, step, cancel| env.reset_rows(&rows, step, cancel))
    }

    fn step<'py>(
        &self,
        actions: &Bound<PyArray1<i64>>,
        resting: Option<&Bound<PyArray1<bool>>>,
        out: &Bound<'py, PyAny>,
    ) -> PyResult<Endings<'py>> {
        // Copies, since they may lie in the step's arrays.
        let (actions, resting) = (actions.to_vec()?, resting.map(|rows| rows.to_vec()).transpose()?);
        self.fill(out, |env, step, cancel| env.step(&actions, &resting.unwrap_or_default(), step, cancel))
    }

    fn close(&self, py: Python) -> PyResult<()> {
        let env = &mut *self.lock()?;
        py.detach(|| env.close());
        Ok(())
    }

    fn observe<'py>(&self, out: &Bound<'py, PyAny>) -> PyResult<Endings<'py>> {
        self.fill(out, |env, step, cancel| env.observe(step, cancel))
    }

    fn game(&self, row: usize) -> PyResult<Game> {
        self.lock()?.game(row).map(Game).or_raise()
    }

    fn score(&self) -> PyResult<Score> {
        let batch = self.lock()?;
        let ((wins, rate), unfinished) = (batch.wins(), batch.unfinished());
        Ok(Score { wins, games: rate.games, unfinished, win_rate: rate.value, interval: rate.interval })
    }
}

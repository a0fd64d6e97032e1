//! One game.

use crate::OrRaise;
use crate::setup::Setup;
use crate::waiting::Desk;
use numpy::PyArray1;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use unolab::OwnedGame;
use unolab::env::Belief;

/// A game with more turns than this takes long enough to resample that Ctrl-C must work.
const LONG_GAME: u32 = 300;

#[pyclass(module = "unolab._native")]
pub struct Game(pub OwnedGame);

#[derive(IntoPyObject)]
struct Advice {
    action: String,
    probabilities: Option<Vec<(String, f32)>>,
    value: Option<f32>,
}

#[pymethods]
impl Game {
    #[new]
    fn new(setup: &Setup, seed: u64, number: u64) -> Self {
        let mut game = OwnedGame::with_setup(setup.0.clone(), seed);
        if number > 0 {
            game.reset_to(seed, number);
        }
        Self(game)
    }

    #[staticmethod]
    fn from_record(line: &str, decisions: Option<usize>, encoding: u64) -> PyResult<Self> {
        OwnedGame::from_record(line, decisions, encoding).map(Self).or_raise()
    }

    #[staticmethod]
    fn from_events(
        py: Python,
        setup: &Setup,
        seat: usize,
        events: &str,
        asks: Option<&str>,
        seed: u64,
    ) -> PyResult<Self> {
        py.detach(|| OwnedGame::from_events(setup.0.clone(), seat, events, asks, seed)).map(Self).or_raise()
    }

    fn worlds(&self, seat: usize, count: usize, seed: u64, is_inferred: bool) -> PyResult<Vec<Self>> {
        let belief = if is_inferred { Belief::Network } else { Belief::Uniform };
        Ok(self.0.worlds(seat, count, seed, belief).or_raise()?.into_iter().map(Self).collect())
    }

    #[staticmethod]
    fn load(text: &str) -> PyResult<Self> {
        OwnedGame::load(text).map(Self).or_raise()
    }

    fn save(&self) -> PyResult<String> {
        self.0.save().or_raise()
    }

    fn copy(&self) -> Self {
        Self(self.0.clone())
    }

    fn setup(&self) -> Setup {
        Setup(self.0.setup().clone())
    }

    fn reset(&mut self, seed: u64, number: u64) {
        self.0.reset_to(seed, number);
    }

    fn reset_with_explicit_chance(&mut self) {
        self.0.reset_with_explicit_chance();
    }

    fn has_explicit_chance(&self) -> bool {
        self.0.has_explicit_chance()
    }

    fn is_chance_due(&self) -> bool {
        self.0.is_chance_due()
    }

    fn chance_outcomes(&self) -> Vec<(String, f64)> {
        self.0.chance_outcomes()
    }

    fn information_state(&self, seat: usize) -> PyResult<String> {
        self.0.information_state(seat).or_raise()
    }

    fn policy_of(&self, py: Python, bot: &str, samples: u64) -> PyResult<Vec<(String, f64)>> {
        let may_take_long = self.0.may_take_long_to_ask(bot).or_raise()?;
        let shares =
            Desk::default().wait_for(py, may_take_long, |cancel| self.0.policy_of(bot, samples, cancel))?;
        Ok(shares.into_iter().map(|(action, share)| (action.to_string(), share)).collect())
    }

    fn with_encoding(&self, version: u64) -> PyResult<Self> {
        self.0.with_encoding(version).map(Self).or_raise()
    }

    fn to_act(&self) -> Option<usize> {
        self.0.to_act()
    }

    fn asks(&self) -> Option<String> {
        self.0.legal().asks().map(|ask| ask.to_string())
    }

    fn legal(&self) -> Vec<String> {
        self.0.legal().iter().map(|action| action.to_string()).collect()
    }

    fn step_by_name(&mut self, name: &str) -> PyResult<()> {
        self.0.step_by_name(name).or_raise()
    }

    fn step_by_number(&mut self, number: &Bound<PyAny>) -> PyResult<()> {
        let (encoding, seat) = (self.0.encoding(), self.0.to_act().unwrap_or(0));
        let Some(action) = number.extract().ok().and_then(|number| encoding.action(number, seat)) else {
            let last = encoding.actions().len() - 1;
            return Err(PyValueError::new_err(match number.extract::<usize>() {
                Ok(number) if number <= last => {
                    format!("action {number} stands for nothing under these rules")
                }
                _ => format!("there is no action {number}, only 0 to {last}"),
            }));
        };
        self.0.step(action).or_raise()
    }

    fn action_mask<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<bool>> {
        PyArray1::from_vec(py, self.0.action_mask())
    }

    fn observation<'py>(&self, py: Python<'py>, seat: usize) -> PyResult<Bound<'py, PyArray1<u8>>> {
        Ok(PyArray1::from_vec(py, self.0.observation(seat).or_raise()?))
    }

    fn hidden_state<'py>(&self, py: Python<'py>, seat: usize) -> PyResult<Bound<'py, PyArray1<u8>>> {
        Ok(PyArray1::from_vec(py, self.0.hidden_state(seat).or_raise()?))
    }

    fn view_json(&self, seat: usize) -> PyResult<String> {
        self.0.view_json(seat).or_raise()
    }

    fn events_json(&self, seat: usize) -> PyResult<String> {
        self.0.events_json(seat).or_raise()
    }

    fn outcome_json(&self) -> Option<String> {
        self.0.outcome_json()
    }

    fn record_json(&self) -> PyResult<String> {
        self.0.checked_record().or_raise()
    }

    fn resample(&self, py: Python, seat: usize, seed: u64) -> PyResult<Self> {
        let is_long = self.0.view(seat).or_raise()?.turns() > LONG_GAME;
        Desk::default().wait_for(py, is_long, |cancel| self.0.resample_until(seat, seed, cancel)).map(Self)
    }

    fn ask(&self, py: Python, bot: &str, seed: Option<u64>) -> PyResult<Advice> {
        let may_take_long = self.0.may_take_long_to_ask(bot).or_raise()?;
        let advice =
            Desk::default().wait_for(py, may_take_long, |cancel| self.0.ask_until(bot, seed, cancel))?;
        let named = |shares: Vec<(unolab::Action, f32)>| {
            shares.into_iter().map(|(action, share)| (action.to_string(), share)).collect()
        };
        Ok(Advice {
            action: advice.action.to_string(),
            probabilities: advice.probabilities.map(named),
            value: advice.value,
        })
    }
}

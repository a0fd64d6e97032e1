//! Python functions as bots.

use crate::OrRaise;
use crate::game::Game;
use crate::waiting::Desk;
use numpy::{PyArray1, PyArrayMethods};
use pyo3::exceptions::PyException;
use pyo3::prelude::*;
use std::any::Any;
use std::sync::Arc;
use std::time::Instant;
use unolab::env::{
    self as library, Answers, BotFunction, Decisions, FunctionBot, FunctionOptions, Mixture, Position,
};
use unolab::{Error, OwnedGame};

#[pyclass(frozen, module = "unolab._native")]
pub struct Slots(library::Slots);

#[pyclass(frozen, module = "unolab._native")]
pub struct Slot(library::Slot);

#[pymethods]
impl Slots {
    #[new]
    fn new(bot: &Bound<PyAny>) -> PyResult<Self> {
        options(bot, bot.getattr("name")?.extract()?)?
            .check()
            .map(|()| Self(library::Slots::default()))
            .or_raise()
    }

    fn take(&self) -> Slot {
        Slot(self.0.take())
    }
}

#[pymethods]
impl Slot {
    fn number(&self) -> usize {
        self.0.number()
    }
}

#[pyclass(frozen, module = "unolab._native")]
pub struct Positions(Vec<Position>);

#[pymethods]
impl Positions {
    fn slot<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<i64>> {
        PyArray1::from_iter(py, self.0.iter().map(|it| it.slot as i64))
    }

    fn first<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<bool>> {
        PyArray1::from_iter(py, self.0.iter().map(|it| it.is_first))
    }

    fn seed<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<i64>> {
        PyArray1::from_iter(py, self.0.iter().map(|it| it.seed as i64))
    }

    fn game(&self, row: usize) -> PyResult<Game> {
        OwnedGame::sampled_at(&self.0[row]).map(Game).or_raise()
    }
}

fn options(bot: &Bound<PyAny>, name: String) -> PyResult<FunctionOptions> {
    Ok(FunctionOptions {
        name,
        encoding: bot.getattr("encoding")?.extract()?,
        stateless: bot.getattr("stateless")?.extract()?,
        wants_positions: bot.getattr("batch")?.extract()?,
        batch_size: bot.getattr("batch_size")?.extract()?,
    })
}

/// It calls an `Entrant` of `_roster.py`.
struct Function {
    entrant: Arc<Py<PyAny>>,
    desk: Desk,
}

impl BotFunction for Function {
    fn act(&self, decisions: Decisions) -> Result<Answers, Error> {
        let entrant = self.entrant.clone();
        self.desk.call(move |py| {
            let (entrant, started) = (entrant.bind(py), Instant::now());
            let Decisions { rows, observation, action_mask, positions, .. } = decisions;
            let arrays = (PyArray1::from_vec(py, observation), PyArray1::from_vec(py, action_mask));
            let answer = match entrant.call_method1("act", (rows, arrays.0, arrays.1, Positions(positions))) {
                Ok(answer) => answer,
                Err(exception) if !exception.is_instance_of::<PyException>(py) => return Err(exception),
                Err(exception) => {
                    return Ok(Err(Error::new("it raised this exception").caused_by(exception)));
                }
            };
            match entrant.call_method1("checked", (answer, rows)) {
                Ok(array) => Ok(Ok(Answers {
                    actions: array.cast_into::<PyArray1<i64>>()?.to_vec()?,
                    time: started.elapsed(),
                })),
                Err(exception) if !exception.is_instance_of::<PyException>(py) => Err(exception),
                Err(fault) => Ok(Err(Error::input(fault.value(py).to_string()))),
            }
        })?
    }
}

pub fn function_bot(entrant: &Bound<PyAny>, desk: &Desk) -> PyResult<FunctionBot> {
    let (bot, function) =
        (entrant.getattr("bot")?, Function { entrant: desk.hold(entrant), desk: desk.clone() });
    let slots = bot.getattr("_slots")?.cast_into::<Slots>()?.get().0.clone();
    FunctionBot::new(options(&bot, entrant.getattr("name")?.extract()?)?, Arc::new(function), slots)
        .or_raise()
}

pub fn function_bots(entrants: &[Bound<PyAny>], desk: &Desk) -> PyResult<Vec<FunctionBot>> {
    entrants.iter().map(|entrant| function_bot(entrant, desk)).collect()
}

/// The inverse of [`function_bot`].
pub fn entrant_of(py: Python, bot: &FunctionBot) -> Option<Py<PyAny>> {
    (bot.function() as &dyn Any).downcast_ref::<Function>().map(|function| function.entrant.clone_ref(py))
}

#[derive(FromPyObject)]
pub struct Roster<'py> {
    bots: Vec<Mixture>,
    partner: Option<Mixture>,
    entrants: Vec<Bound<'py, PyAny>>,
}

impl Roster<'_> {
    pub fn at(self, desk: &Desk) -> PyResult<library::Roster> {
        Ok(library::Roster {
            bots: self.bots,
            partner: self.partner,
            functions: function_bots(&self.entrants, desk)?,
        })
    }
}

//! Rules, and the numbers that callers give.

use crate::OrRaise;
use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;
use std::sync::Arc;
use unolab::env::{self as library, Number};

#[pyclass(frozen, module = "unolab._native")]
pub struct Setup(pub Arc<library::Setup>);

#[pymethods]
impl Setup {
    #[new]
    fn new(
        rules: &str,
        changes: Vec<(String, String)>,
        players: Option<usize>,
        usual_players: usize,
        encoding: u64,
    ) -> PyResult<Self> {
        library::Setup::new(rules, &changes, players, usual_players)
            .and_then(|it| it.with_encoding(encoding))
            .map(Self)
            .or_raise()
    }

    #[staticmethod]
    fn random(seed: u64) -> Self {
        Self(library::Setup::of(unolab::job::random_rules(seed)))
    }

    fn encoding(&self) -> u32 {
        self.0.encoding().version()
    }

    fn players(&self) -> usize {
        self.0.rules().players()
    }

    fn teams(&self) -> usize {
        self.0.rules().teams()
    }

    fn rules_json(&self) -> String {
        self.0.rules_json()
    }

    /// With `seat`, each action that it could take is named as in records.
    fn actions(&self, seat: Option<usize>) -> Vec<String> {
        let (encoding, all) = (self.0.encoding(), self.0.encoding().actions().iter().enumerate());
        all.map(|(number, &action)| {
            seat.and_then(|seat| encoding.action(number, seat)).unwrap_or(action).to_string()
        })
        .collect()
    }

    fn features(&self) -> Vec<String> {
        self.0.encoding().features().to_vec()
    }

    fn hidden_features(&self) -> Vec<String> {
        self.0.hidden_features().to_vec()
    }
}

/// Reads the argument with this name as the flag of its kind would be read.
#[pyfunction]
pub fn read_number(name: &str, text: &str) -> PyResult<u64> {
    let kind = match name {
        "seed" => Number::Seed,
        "players" => Number::Players,
        "games" => Number::Games,
        "threads" => Number::Threads,
        "game" => Number::Game,
        "samples" => Number::Batch,
        "n" => Number::Worlds,
        "num_envs" | "chunk_size" | "batch_size" => Number::Batch,
        _ => return Err(PyKeyError::new_err(name.to_owned())),
    };
    kind.read(name, text).or_raise()
}

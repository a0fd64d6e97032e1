//! A network as its file holds it. Its rows stay whole numbers, which add up exactly and take half the room.

use super::TRAITS;
use super::lanes::{Row, Rows};
use super::layers::{Head, WIDE, Weights};
use crate::bots::network::file::{STEPS_PER_UNIT, in_steps};

pub(crate) struct Stored {
    pub(super) rows: Box<Rows>,
    pub(super) heads: Box<[[Head; 2]; TRAITS]>,
}

impl Stored {
    pub(in crate::bots::network) fn of(weights: &Weights) -> Self {
        let mut rows = vec![Row([0; WIDE]); size_of::<Rows>() / size_of::<Row>()];
        rows.iter_mut().zip(weights.rows()).for_each(|(row, weights)| row.0 = weights.map(in_steps));
        Self {
            rows: rows.try_into().unwrap_or_else(|_| unreachable!("the length is that of `Rows`")),
            heads: Box::new(std::array::from_fn(|position| weights.heads()[position])),
        }
    }

    pub fn to_weights(&self) -> Weights {
        let mut weights = Weights::zeroed();
        for (weights, row) in weights.rows_mut().iter_mut().zip(&*self.rows) {
            *weights = row.0.map(|steps| f32::from(steps) / STEPS_PER_UNIT);
        }
        weights.heads_mut().copy_from_slice(&*self.heads);
        weights
    }
}

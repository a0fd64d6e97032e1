//! A network as its file holds it. Its rows stay whole numbers, which add up exactly and take half the room.

use super::lanes::{Rows, WideSteps};
use super::layers::{Head, TRAITS, WIDE, Weights};
use crate::bots::network::numbers::in_units;

pub(crate) struct Quantized {
    pub(super) rows: Box<Rows>,
    pub(super) heads: Box<[[Head; 2]; TRAITS]>,
    /// That of its file.
    pub format: u8,
}

impl Quantized {
    /// `steps` has every weight, in the order of [`Weights`].
    pub(in crate::bots::network) fn of(steps: &[i16], format: u8) -> Self {
        let (in_rows, in_heads) = steps.split_at(Weights::IN_ROWS);
        let rows: Vec<WideSteps> =
            in_rows.as_chunks().0.iter().copied().chain([[0; WIDE]]).map(WideSteps).collect();
        let mut heads = Box::new([[[[0.0; _]; _]; 2]; TRAITS]);
        for (weight, &steps) in heads.iter_mut().flatten().flatten().flatten().zip(in_heads) {
            *weight = in_units(steps);
        }
        Self {
            rows: rows.try_into().unwrap_or_else(|_| unreachable!("the length is that of `Rows`")),
            heads,
            format,
        }
    }

    pub fn to_weights(&self) -> Weights {
        let mut weights = Weights::zeroed();
        for (weights, row) in weights.rows_mut().iter_mut().zip(&*self.rows) {
            *weights = row.0.map(in_units);
        }
        weights.heads_mut().copy_from_slice(&*self.heads);
        weights
    }
}

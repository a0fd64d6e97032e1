//! Network files: a line that names the format, then each weight as a little-endian `i16`.

use super::{Network, early, general};
use crate::error::{Result, refuse};
use std::sync::Arc;

pub(super) const STEPS_PER_UNIT: f32 = 2048.0;
const HEADING: &str = "unolab network ";

pub(super) fn in_steps(weight: f32) -> i16 {
    (weight * STEPS_PER_UNIT).round() as i16
}

pub(super) fn in_units(steps: i16) -> f32 {
    f32::from(steps) / STEPS_PER_UNIT
}

impl general::Weights {
    pub fn to_bytes(&self) -> Vec<u8> {
        let weights = self.all().iter().flat_map(|&weight| in_steps(weight).to_le_bytes());
        format!("{HEADING}2\n").bytes().chain(weights).collect()
    }
}

impl Network {
    /// No network file is longer.
    pub const MOST_BYTES: u64 = 1 << 20;

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        match bytes.strip_prefix(HEADING.as_bytes()) {
            Some([b'1', b'\n', stored @ ..]) => {
                let mut weights = early::Weights::zeroed();
                let steps = read_steps(stored, weights.all_mut().len())?;
                weights.all_mut().iter_mut().zip(steps).for_each(|(weight, steps)| *weight = in_units(steps));
                Ok(Self::Early(Arc::new(weights)))
            }
            Some([b'2', b'\n', stored @ ..]) => {
                let steps = read_steps(stored, general::Weights::COUNT)?;
                Ok(Self::General(Arc::new(general::Stored::of(&steps))))
            }
            Some([b'1' | b'2', b'\r', ..]) => {
                refuse!("the network file's line ends were converted; copy it again as a binary file")
            }
            Some(_) => refuse!("this version reads network files of formats 1 and 2; upgrade unolab"),
            None => refuse!("not a network file; `unolab tune --method network` writes one"),
        }
    }
}

fn read_steps(stored: &[u8], weights: usize) -> Result<Vec<i16>> {
    if stored.len() != 2 * weights {
        refuse!("not a whole network file; copy it again, or write one with `unolab tune --method network`");
    }
    Ok(stored.as_chunks().0.iter().copied().map(i16::from_le_bytes).collect())
}

//! Network files: a line that names the format, then each weight as a little-endian `i16`.

use super::early;
use super::general::{Quantized, Weights};
use super::numbers::in_steps;
use crate::error::{Error, Result, refuse};
use crate::input::files;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

const HEADING: &str = "unolab network ";
/// No network file is longer.
const MOST_BYTES: u64 = 1 << 20;

/// What a network file holds.
#[derive(Clone)]
pub(crate) enum Network {
    Early(Arc<early::Weights>),
    General(Arc<Quantized>),
}

impl Network {
    pub fn read(path: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        let read = files::open(path)?.take(MOST_BYTES).read_to_end(&mut bytes);
        read.map_err(|cause| Error::unreadable(path, cause))?;
        Self::from_bytes(&bytes).map_err(|error| error.at(path.display()))
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Ok(match bytes.strip_prefix(HEADING.as_bytes()) {
            Some([b'1', b'\n', stored @ ..]) => {
                Self::Early(early::Weights::of(&read_steps(stored, early::Weights::COUNT)?).into())
            }
            Some([b'2', b'\n', stored @ ..]) => Self::General(
                Quantized::of(&Weights::widened(&read_steps(stored, Weights::FORMAT_2_COUNT)?), 2).into(),
            ),
            Some([b'3', b'\n', stored @ ..]) => {
                Self::General(Quantized::of(&read_steps(stored, Weights::COUNT)?, 3).into())
            }
            Some([b'1'..=b'3', b'\r', ..]) => {
                refuse!("the network file's line ends were converted; copy it again as a binary file")
            }
            Some(_) => refuse!("this version reads network files of formats 1 to 3; upgrade unolab"),
            None => refuse!("not a network file; `unolab tune --method network` writes one"),
        })
    }

    /// Weights in training, as a file would hold them.
    pub fn of(weights: &[f32]) -> Self {
        Self::General(Quantized::of(&Vec::from_iter(weights.iter().copied().map(in_steps)), 3).into())
    }

    /// Its weights, to train them further.
    pub fn to_weights(&self) -> Result<Weights> {
        let Self::General(quantized) = self else {
            refuse!("it is a network of format 1, which can be played but not trained")
        };
        Ok(quantized.to_weights())
    }
}

impl Weights {
    pub fn to_bytes(&self) -> Vec<u8> {
        let weights = self.all().iter().flat_map(|&weight| in_steps(weight).to_le_bytes());
        format!("{HEADING}3\n").bytes().chain(weights).collect()
    }
}

fn read_steps(stored: &[u8], weights: usize) -> Result<Vec<i16>> {
    if stored.len() != 2 * weights {
        refuse!("not a whole network file; copy it again, or write one with `unolab tune --method network`");
    }
    Ok(stored.as_chunks().0.iter().copied().map(i16::from_le_bytes).collect())
}

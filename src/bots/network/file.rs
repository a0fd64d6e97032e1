//! Network files: a line that names the format, then each weight as a little-endian `i16`.

use super::Network;
use super::layers::WEIGHTS;
use crate::error::{Result, refuse};

const STEPS_PER_UNIT: f32 = 2048.0;

impl Network {
    /// The format also fixes the features and the layers.
    pub const HEADING: &str = "unolab network 1\n";

    pub fn to_bytes(&self) -> Vec<u8> {
        let weights =
            self.weights.iter().flat_map(|weight| ((weight * STEPS_PER_UNIT).round() as i16).to_le_bytes());
        Self::HEADING.bytes().chain(weights).collect()
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let Some(weights) =
            bytes.strip_prefix(Self::HEADING.as_bytes()).filter(|rest| rest.len() == 2 * WEIGHTS)
        else {
            refuse!("not a whole network file of format 1; `unolab tune --method network` writes one");
        };
        let mut network = Self::zeroed();
        for (weight, &bytes) in network.weights.iter_mut().zip(weights.as_chunks().0) {
            *weight = f32::from(i16::from_le_bytes(bytes)) / STEPS_PER_UNIT;
        }
        Ok(network)
    }
}

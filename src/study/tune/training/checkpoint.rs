//! A training under way, as a file: a line that names the format, a line with the fingerprint of the rest,
//! a line of JSON, and little-endian `f32`s: the weights, Adam's state, and the earlier selves.

use super::{Training, TrainingSettings};
use crate::bots::network::Network;
use crate::bots::network::general::Weights;
use crate::error::{Error, Result, refuse};
use crate::store::{Fingerprint, Manifest, Spec, hide_folders, restore_folders};
use crate::study::tune::adam::Adam;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use std::path::Path;

const HEADING: &[u8] = b"unolab training 2";
/// Its networks are of format 2.
const FIRST_HEADING: &[u8] = b"unolab training 1";

#[derive(Serialize, Deserialize)]
struct Progress {
    #[serde(rename = "course")]
    settings: TrainingSettings,
    steps_done: u64,
}

impl Training {
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut settings = self.settings.clone();
        settings.manifest = settings.manifest.without_folders();
        hide_folders(&mut settings.start);
        let progress = Progress { settings, steps_done: self.steps_done };
        let mut body = serde_json::to_vec(&progress).map_err(|cause| Error::new(cause.to_string()))?;
        body.push(b'\n');
        let earlier = self.earlier_selves.iter().map(Network::to_weights).collect::<Result<Vec<_>>>()?;
        let earlier = earlier.iter().flat_map(Weights::all).copied();
        let floats = self.weights.all().iter().copied().chain(self.adam.state()).chain(earlier);
        body.extend(floats.flat_map(f32::to_le_bytes));
        Ok([HEADING, Fingerprint::of(&body).to_string().as_bytes(), &body].join(&b'\n'))
    }

    pub fn from_bytes(bytes: &[u8], path: &Path) -> Result<Self> {
        Self::read(bytes, path)
            .map_or_else(|| refuse!("it is damaged, or no checkpoint of this version's `tune`"), Ok)
    }

    fn read(bytes: &[u8], path: &Path) -> Option<Self> {
        let lines = Vec::from_iter(bytes.splitn(4, |&byte| byte == b'\n'));
        let [heading @ (HEADING | FIRST_HEADING), seal, json, floats] = lines[..] else { return None };
        if seal != Fingerprint::of(&[json, floats].join(&b'\n')).to_string().as_bytes() {
            return None;
        }
        let mut json: Json = serde_json::from_slice(json).ok()?;
        let manifest = json.pointer_mut("/course/manifest")?;
        *manifest = serde_json::to_value(<Manifest>::of_json(manifest.take(), path).ok()?).ok()?;
        let Progress { mut settings, steps_done } = serde_json::from_value(json).ok()?;
        restore_folders(settings.manifest.settings.bots_mut().into_iter().chain(&mut settings.start), path);
        let floats: Vec<f32> = floats.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect();
        let floats = if heading == FIRST_HEADING { widened(&floats)? } else { floats };
        let (own, rest) = floats.split_at_checked(Weights::COUNT)?;
        let (adam, earlier) = Adam::from_state(Weights::COUNT, rest)?;
        let earlier_selves = earlier.chunks_exact(Weights::COUNT).map(Network::of).collect();
        Some(Self { settings, steps_done, weights: Weights::of(own), adam, earlier_selves })
    }
}

/// Adds zeros for the further weights of format 3. Only the two numbers that lead Adam's state belong to no weight.
fn widened(floats: &[f32]) -> Option<Vec<f32>> {
    let (own, rest) = floats.split_at_checked(Weights::FORMAT_2_COUNT)?;
    let (decayed, rest) = rest.split_at_checked(2)?;
    let others = rest.chunks_exact(Weights::FORMAT_2_COUNT).flat_map(Weights::widened);
    Some(Weights::widened(own).into_iter().chain(decayed.iter().copied()).chain(others).collect())
}

//! `tallies.json`: how far a run has come, and the proof that its files belong together.

use super::json::{FORMAT, damaged, read_json};
use super::manifest::check_no_additions;
use super::names::{CHECKPOINT, MANIFEST};
use super::stream::Kind;
use super::{Fingerprint, Manifest};
use crate::error::{Error, Result, refuse};
use crate::sim::{Question, Role, TableSpec, Totals};
use crate::stats::Tally;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, Default)]
pub(crate) struct Checkpoint {
    /// How much of `games.csv` and of the record file belongs to `totals`.
    pub(super) stream_bytes: [u64; 2],
    /// Early folders have none.
    pub(super) proof: Option<Proof>,
    pub totals: Totals,
    /// The latest first. Only a run that stopped because a stream was changed leaves any.
    earlier: Vec<Checkpoint>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Proof {
    /// The manifest's identity, as each version that wrote the folder spelled it.
    pub settings: BTreeSet<Fingerprint>,
    /// Of the part of each stream that `stream_bytes` counts.
    pub streams: [Option<Fingerprint>; 2],
}

/// The totals stay text here, so that their fingerprint does not depend on the version that reads them.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Stored {
    format: u64,
    stream_bytes: [u64; 2],
    proof: Option<Proof>,
    totals_fingerprint: Option<Fingerprint>,
    totals: Box<RawValue>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier: Vec<Stored>,
}

pub(super) fn fingerprint_without_spaces(json: &RawValue) -> Fingerprint {
    Fingerprint::of(json.get().split_ascii_whitespace().collect::<String>().as_bytes())
}

/// `content` is the part of the checkpoint at `path` that has a fingerprint.
pub(super) fn check_unchanged(content: &RawValue, fingerprint: &Fingerprint, path: &Path) -> Result<()> {
    if *fingerprint != fingerprint_without_spaces(content) {
        refuse!("{} has changed since unolab wrote it; restore it, or choose another folder", path.display());
    }
    Ok(())
}

pub(super) fn of_another_manifest(checkpoint: &Path) -> Error {
    Error::input(format!(
        "{} does not belong to the {MANIFEST} beside it; restore the one that was changed",
        checkpoint.display()
    ))
}

impl Checkpoint {
    fn read(path: &Path) -> Result<Self> {
        Self::of_stored(read_json(path)?, path)
    }

    fn of_stored(stored: Stored, path: &Path) -> Result<Self> {
        if let Some(fingerprint) = &stored.totals_fingerprint {
            check_unchanged(&stored.totals, fingerprint, path)?;
        }
        let totals = serde_json::from_str(stored.totals.get()).map_err(|cause| damaged(path, cause))?;
        let earlier =
            stored.earlier.into_iter().map(|it| Self::of_stored(it, path)).collect::<Result<_>>()?;
        Ok(Self { stream_bytes: stored.stream_bytes, proof: stored.proof, totals, earlier })
    }

    pub(super) fn stored(&self) -> serde_json::Result<Stored> {
        let totals = to_raw_value(&self.totals)?;
        Ok(Stored {
            format: FORMAT,
            stream_bytes: self.stream_bytes,
            proof: self.proof.clone(),
            totals_fingerprint: Some(fingerprint_without_spaces(&totals)),
            totals,
            earlier: Vec::new(),
        })
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Run {
    pub manifest: Manifest,
    pub checkpoint: Checkpoint,
}

impl Run {
    pub fn new(manifest: Manifest) -> Self {
        let mut checkpoint = Checkpoint::default();
        checkpoint.totals.tables.resize_with(manifest.settings.tables().len(), Default::default);
        Self { manifest, checkpoint }
    }

    pub fn is_in(folder: &Path) -> bool {
        folder.join(MANIFEST).exists()
    }

    pub fn read(folder: &Path) -> Result<Self> {
        if !Self::is_in(folder) {
            refuse!("{} is no results folder: it has no {MANIFEST}", folder.display());
        }
        let (manifest, identity) = Manifest::read_with_identity(&folder.join(MANIFEST))?;
        let (mut run, path) = (Self::new(manifest), folder.join(CHECKPOINT));
        // A run that was killed at once has a manifest and nothing else.
        if path.exists() || run.manifest.games_done > 0 {
            run.checkpoint = Checkpoint::read(&path)?;
            let is_proven = run.checkpoint.proof.as_ref().map(|proof| proof.settings.contains(&identity));
            if !(run.counts_agree() && is_proven.unwrap_or_else(|| run.tallies_fit_tables())) {
                return Err(of_another_manifest(&path));
            }
        }
        run.manifest.games_done = run.games_done();
        run.manifest.complete |= run.totals().deals >= run.manifest.deals();
        Ok(run)
    }

    /// A run that is to be replaced need not go on. Its checkpoint may be gone, or be of other settings.
    pub(super) fn read_to_replace(folder: &Path) -> Result<Self> {
        let (mut run, path) = (Self::new(Manifest::read(&folder.join(MANIFEST))?), folder.join(CHECKPOINT));
        check_no_additions(&run.manifest.additions, &folder.join(MANIFEST))?;
        if path.exists() {
            run.checkpoint = Checkpoint::read(&path)?;
            if run.checkpoint.proof.is_none() || run.manifest.fingerprints.is_none() {
                return Self::read(folder);
            }
        }
        Ok(run)
    }

    /// Goes back to an earlier checkpoint, if the streams are too short for the last but not for that one.
    pub(super) fn fall_back_to_streams(mut self, folder: &Path) -> Self {
        let earlier = std::mem::take(&mut self.checkpoint.earlier);
        let fits = |checkpoint: &Checkpoint| {
            Kind::ALL.into_iter().all(|kind| {
                let needed = checkpoint.stream_bytes[kind as usize];
                let is_long_enough = |path: PathBuf| path.metadata().is_ok_and(|file| file.len() >= needed);
                kind.path(folder, &self.manifest).is_none_or(is_long_enough)
            })
        };
        if !fits(&self.checkpoint)
            && let Some(checkpoint) = earlier.into_iter().find(fits)
        {
            self.checkpoint = checkpoint;
            self.manifest.games_done = self.games_done();
        }
        self
    }

    /// Whether there are tallies that only the files made from them can vouch for.
    pub(super) fn has_unproven_tallies(&self) -> bool {
        self.checkpoint.proof.is_none() && self.totals().deals > 0
    }

    pub fn totals(&self) -> &Totals {
        &self.checkpoint.totals
    }

    pub fn games_done(&self) -> u64 {
        let settings = &self.manifest.settings;
        self.totals().deals.saturating_mul(if settings.only_game.is_some() {
            1
        } else {
            settings.games_per_deal()
        })
    }

    /// The checkpoint is written first, so it can be ahead of the manifest, but not of what was asked for.
    fn counts_agree(&self) -> bool {
        let (manifest, totals) = (&self.manifest, self.totals());
        totals.tables.len() == manifest.settings.tables().len()
            && totals.deals <= manifest.deals()
            && (!manifest.complete || manifest.games_done == self.games_done())
    }

    /// What can be checked without a proof.
    fn tallies_fit_tables(&self) -> bool {
        let (settings, totals) = (&self.manifest.settings, self.totals());
        let fits = |(table, tally): (&TableSpec, &Tally)| {
            let seats = table.variant.players;
            let games = if settings.only_game.is_some() { 1 } else { settings.seating.games_per_deal(seats) };
            let has_seat = |seat| tally.seat(seat).1.value.is_some();
            tally.deals == totals.deals
                && tally.games() == totals.deals * games
                && has_seat(seats - 1)
                && !has_seat(seats)
                && (0..seats).map(|seat| tally.seat(seat).0).sum::<u64>() == tally.won_games()
                && (0..seats).map(|entry| tally.entry(entry).0).sum::<u64>() == tally.won_games()
                && tally.points(0).value.is_some() == (settings.all_stats && table.role != Role::Skill)
        };
        let scored = if settings.command == Question::Tournament { settings.variants.len() } else { 0 };
        totals.deals == 0
            || (totals.scores.len() == scored
                && self.checkpoint.stream_bytes.map(|bytes| bytes > 0)
                    == [settings.per_game, settings.record]
                && settings.tables().iter().zip(&totals.tables).all(fits))
    }
}

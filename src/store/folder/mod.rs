//! A results folder that one process holds for writing.
//!
//! Streams are synced before the checkpoint that counts their bytes is written. After any crash
//! they are therefore at least that long, and cutting them back makes them agree with the tallies.

mod opening;

use super::checkpoint::Proof;
use super::derived;
use super::fingerprint::Fingerprints;
use super::held::Held;
use super::history::History;
use super::names::{GAMES, derived_files, file_list};
use super::stream::{Kind, Stream};
use super::{Drawn, Run};
use crate::error::{Error, Result};
use crate::sim::Block;
use std::borrow::Cow;
use std::path::PathBuf;

pub(crate) struct Folder {
    pub path: PathBuf,
    pub run: Run,
    streams: Vec<Stream>,
    history: History,
    held: Held,
}

impl Folder {
    /// Adds the next block. If that fails, the run stands as it did before.
    pub fn commit(&mut self, block: Block) -> Result<()> {
        let additions = self.streams.iter().map(|stream| {
            let lines = &block.streams[stream.kind as usize];
            if stream.kind == Kind::Games { stream.counted.columns.narrowed(lines) } else { lines.into() }
        });
        self.append(&additions.collect::<Vec<_>>())?;
        self.run.checkpoint.totals.merge(block.totals);
        Ok(())
    }

    /// Adds lines as they are.
    pub(super) fn copy_lines(&mut self, kind: Kind, lines: &[u8]) -> Result<()> {
        let additions =
            self.streams.iter().map(|stream| if stream.kind == kind { lines } else { &[] }.into());
        self.append(&additions.collect::<Vec<_>>())
    }

    /// Adds to every stream, or to none.
    fn append(&mut self, additions: &[Cow<[u8]>]) -> Result<()> {
        self.streams.iter().try_for_each(Stream::check_untouched)?;
        let written =
            self.streams.iter_mut().zip(additions).try_for_each(|(stream, bytes)| stream.write(bytes));
        if written.is_err() {
            self.streams.iter_mut().try_for_each(Stream::cut_back)?;
            return written;
        }
        self.streams.iter_mut().zip(additions).for_each(|(stream, bytes)| stream.counted.add(bytes));
        Ok(())
    }

    /// Writes a checkpoint. If a stream was changed, it leaves those that may fit once the change is undone.
    pub fn save(&mut self) -> Result<()> {
        if let Err(changed) = self.streams.iter().try_for_each(Stream::check_untouched) {
            if let Some(checkpoints) = self.history.bundled() {
                self.held.checkpoint.replace(serde_json::to_vec(&checkpoints))?;
            }
            return Err(changed);
        }
        let checkpoint = &mut self.run.checkpoint;
        let Proof { streams: fingerprints, .. } = checkpoint.proof.get_or_insert_default();
        for Stream { kind, path, file, counted } in &self.streams {
            file.sync_data().map_err(|cause| Error::unwritable(path, cause))?;
            checkpoint.stream_bytes[*kind as usize] = counted.bytes;
            fingerprints[*kind as usize] = Some(counted.fingerprint());
        }
        let stored =
            checkpoint.stored().map_err(|cause| Error::unwritable(&self.held.checkpoint.path, cause))?;
        self.held.checkpoint.replace(serde_json::to_vec(&stored))?;
        if !self.streams.is_empty() {
            self.history.add(stored);
        }
        self.write_manifest()
    }

    fn write_manifest(&mut self) -> Result<()> {
        self.run.manifest.games_done = self.run.games_done();
        let manifest = &mut self.run.manifest;
        let derived = manifest.fingerprints.iter().flat_map(Fingerprints::keys).cloned();
        manifest.files = file_list(derived.chain(manifest.settings.per_game.then(|| GAMES.into())).collect());
        let file = &mut self.held.manifest;
        // Syncing a draft takes time, so edits are looked for after it.
        loop {
            let draft = file.draft(serde_json::to_vec_pretty(manifest))?;
            match file.change()? {
                Some(change) if manifest.take_notes_from(&file.path) => file.accept(change),
                _ => return file.put_in_place(draft),
            }
        }
    }

    /// Writes the CSV files, charts and report. The manifest knows each content before it is there.
    pub fn publish(&mut self, files: &Drawn) -> Result<()> {
        let (path, known) = (self.path.clone(), self.run.manifest.fingerprints.clone().unwrap_or_default());
        derived::publish(&path, &derived_files(), known, files, &mut |known| {
            self.held.scaffold.keep();
            self.run.manifest.fingerprints = Some(known);
            self.write_manifest()
        })
    }
}

//! Joins the shards of one run.

use super::files::resolved;
use super::names::{GAMES, RECORDS};
use super::stream::check_interrupt;
use super::{Document, Folder, Opening, Run, Spec, is_study};
use crate::error::{Error, Result, refuse};
use crate::sim::{Settings, Shard, Totals};
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

const BUFFER_BYTES: usize = 32 << 10;

/// A finished shard whose streams are as it left them.
struct Part<'a> {
    folder: &'a Path,
    run: Run,
    /// Its `games.csv` and its record file.
    streams: [Option<PathBuf>; 2],
}

impl<'a> Part<'a> {
    fn read(folder: &'a Path, interrupt: &AtomicBool) -> Result<Self> {
        let (run, checkpoint) = Run::with_checkpoint(&Document::in_folder(folder)?)?;
        let (name, manifest, Shard { index, count }) = (folder.display(), &run.manifest, run.manifest.shard);
        let records = manifest.record.as_ref().map(|record| record.place(folder));
        if !manifest.complete {
            let resume = manifest.resume_command(folder);
            refuse!("{name} (shard {index}/{count}) is not complete; finish it with `{resume}`");
        } else if records == Some(None) {
            let resume = manifest.resume_command(folder);
            refuse!("the record file of {name} lies outside it; name that with: {resume} --record FILE");
        }
        let streams = [manifest.settings.per_game.then(|| folder.join(GAMES)), records.flatten()];
        for (path, expected) in streams.iter().zip(checkpoint.expected(manifest)) {
            path.as_ref().map(|path| expected.check(path, interrupt)).transpose()?;
        }
        Ok(Self { folder, run, streams })
    }
}

/// The merged run is as if one process had played it; it can be resumed and extended.
pub(crate) fn merge(
    folders: &[PathBuf],
    out: &Path,
    record: Option<&Path>,
    opening: Opening,
    interrupt: &AtomicBool,
) -> Result<(Folder<Settings>, Totals)> {
    let shards = in_order(folders.iter().map(|it| Part::read(it, interrupt)))?;
    let mut manifest = shards[0].run.manifest.clone();
    (manifest.shard, manifest.games_done, manifest.complete) = (Shard::WHOLE, 0, false);
    manifest.additions.clear();
    let record = manifest.settings.record.then(|| record.map_or(out.join(RECORDS), Path::to_owned));
    shards.iter().try_for_each(|shard| check_apart(shard, out, record.as_deref()))?;
    if opening == Opening::Refuse && is_study(out) {
        refuse!("{} already holds a run; choose another --out, or replace it with --force", out.display());
    }
    let (mut folder, mut totals) = Folder::open(out, manifest, record.as_deref(), opening, interrupt)?;
    shards.iter().for_each(|shard| totals.merge(shard.run.progress.clone()));
    interleave(&shards, &totals, &mut folder, interrupt)?;
    folder.manifest.complete = true;
    folder.save(&totals).map(|()| (folder, totals))
}

/// A merge writes nothing where it reads.
fn check_apart(shard: &Part, out: &Path, record: Option<&Path>) -> Result<()> {
    let (name, place) = (shard.folder.display(), resolved(shard.folder)?);
    if resolved(out)?.starts_with(&place) {
        refuse!("--out is the shard {name}, or inside it; choose a folder of its own");
    }
    let Some((record, input)) = record.zip(shard.streams[1].as_ref()) else { return Ok(()) };
    if same_file::is_same_file(record, input).unwrap_or(false) {
        refuse!("--record is {}, which the merge reads; choose another path", input.display());
    }
    if resolved(record)?.starts_with(&place) {
        refuse!("--record is inside the shard {name}; choose another path");
    }
    Ok(())
}

/// Refuses anything but all shards of one run.
fn in_order<'a>(parts: impl Iterator<Item = Result<Part<'a>>>) -> Result<Vec<Part<'a>>> {
    let mut shards: BTreeMap<u64, Part> = BTreeMap::new();
    for part in parts {
        let part = part?;
        let (name, own) = (part.folder.display(), &part.run.manifest);
        let Shard { index, count } = own.shard;
        if let Some(Part { folder: first, run: Run { manifest: other, .. }, .. }) = shards.values().next() {
            let mut differences = own.differences_from(other);
            for (what, was, now) in
                [("games", other.games, own.games), ("number of shards", other.shard.count, count)]
            {
                differences.extend((was != now).then(|| format!("  {what}: was {was}, now {now}")));
            }
            if !differences.is_empty() {
                let first = first.display();
                refuse!("{first} and {name} are shards of different runs:\n{}", differences.join("\n"));
            }
        }
        if let Some(Part { folder: twin, .. }) = shards.insert(index, part) {
            refuse!("{} and {name} overlap: both are shard {index}/{count}; leave one out", twin.display());
        }
    }
    let count = shards.values().next().map_or(1, |shard| shard.run.manifest.shard.count);
    let missing: Vec<_> = (1..=count)
        .filter(|index| !shards.contains_key(index))
        .map(|index| format!("{index}/{count}"))
        .collect();
    if !missing.is_empty() {
        refuse!(
            "there is a gap: no folder holds shard {}; run what is missing with --shard",
            missing.join(", ")
        );
    }
    Ok(shards.into_values().collect())
}

/// Shards took the deals in turn, and every deal has the same number of lines.
fn interleave(
    shards: &[Part],
    totals: &Totals,
    folder: &mut Folder<Settings>,
    interrupt: &AtomicBool,
) -> Result<()> {
    let settings = &shards[0].run.manifest.settings;
    let header = settings.games_header().unwrap_or_default().len() as u64;
    let seatings =
        |sides| if settings.only_game.is_some() { 1 } else { settings.seating.games_per_deal(sides) };
    let tables = settings.tables().into_iter().filter(|table| !table.role.is_side_table());
    let lines_per_deal: u64 = tables.map(|table| seatings(table.variant.sides())).sum();
    for (stream, offset) in [header, 0].into_iter().enumerate() {
        let reader = |path| BufReader::with_capacity(BUFFER_BYTES, Bookmark { path, offset });
        let readers = shards.iter().map(|shard| shard.streams[stream].clone().map(reader));
        let Some(mut readers) = readers.collect::<Option<Vec<_>>>() else { continue };
        let mut lines = [vec![], vec![]];
        for deal in 0..totals.deals {
            let reader = &mut readers[(deal % shards.len() as u64) as usize];
            for _ in 0..lines_per_deal {
                let (read, path) = (reader.read_until(b'\n', &mut lines[stream]), &reader.get_ref().path);
                if read.map_err(|cause| Error::unreadable(path, cause))? == 0 {
                    refuse!("{} ends before deal {deal}; copy it again", path.display());
                }
            }
            if lines[stream].len() > BUFFER_BYTES || deal + 1 == totals.deals {
                check_interrupt(interrupt)?;
                folder.append([&lines[0], &lines[1]])?;
                lines[stream].clear();
            }
        }
    }
    Ok(())
}

/// Holds its file open only during a read, since there can be more shards than a process may open files.
struct Bookmark {
    path: PathBuf,
    offset: u64,
}

impl Read for Bookmark {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = File::open(&self.path)?;
        file.seek(SeekFrom::Start(self.offset))?;
        file.read(buffer).inspect(|&bytes| self.offset += bytes as u64)
    }
}

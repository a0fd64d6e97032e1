//! Joins the shards of one run.

use super::checkpoint::Checkpoint;
use super::files::resolved;
use super::lines::Kind;
use super::names::{GAMES, RECORDS};
use super::stream::{Reader, check_interrupt};
use super::{Folder, Opening, Run, is_study};
use crate::bots::consent_for;
use crate::error::{Error, Result, refuse};
use crate::input::path_word;
use crate::sim::{Settings, Shard, Totals};
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

const BUFFER_BYTES: usize = 32 << 10;

struct Part<'a> {
    folder: &'a Path,
    run: Run,
    checkpoint: Checkpoint,
}

impl Part<'_> {
    /// Where the stream is, if the run has one.
    fn stream(&self, kind: Kind) -> Result<Option<PathBuf>> {
        let manifest = &self.run.manifest;
        match (kind, &manifest.record) {
            (Kind::Games, _) => Ok(manifest.settings.per_game.then(|| self.folder.join(GAMES))),
            (Kind::Records, None) => Ok(None),
            (Kind::Records, Some(record)) => record.place(self.folder).map(Some).ok_or_else(|| {
                let name = path_word(self.folder);
                Error::input(format!(
                    "the record file of {name} lies outside it; name that with: unolab run --resume --out {name} --record FILE"
                ))
            }),
        }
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
    let shards = read_shards(folders)?;
    let mut manifest = shards[0].run.manifest.clone();
    (manifest.shard, manifest.games_done, manifest.complete) = (Shard::WHOLE, 0, false);
    (manifest.fingerprints, manifest.additions) = Default::default();
    let record = manifest.settings.record.then(|| record.map_or(out.join(RECORDS), Path::to_owned));
    for shard in &shards {
        check_apart(shard, out, record.as_deref())?;
        for kind in [Kind::Games, Kind::Records] {
            let Some(path) = shard.stream(kind)? else { continue };
            let layout = shard.run.manifest.layout(shard.run.totals());
            Reader::open(&path, interrupt)?.check(kind, &shard.checkpoint.streams[kind as usize], &layout)?;
        }
    }
    if opening == Opening::Refuse && is_study(out) {
        refuse!("{} already holds a run; choose another --out, or replace it with --force", out.display());
    }
    let (mut folder, mut totals) = Folder::open(out, manifest, record.as_deref(), opening, interrupt)?;
    for kind in [Kind::Games, Kind::Records] {
        interleave(&shards, kind, &mut folder, interrupt)?;
    }
    shards.into_iter().for_each(|shard| totals.merge(shard.run.progress));
    folder.manifest.complete = true;
    folder.save(&totals).map(|()| (folder, totals))
}

/// A merge writes nothing where it reads.
fn check_apart(shard: &Part, out: &Path, record: Option<&Path>) -> Result<()> {
    let (name, place) = (shard.folder.display(), resolved(shard.folder)?);
    if resolved(out)?.starts_with(&place) {
        refuse!("--out is the shard {name}, or inside it; choose a folder of its own");
    }
    let Some((record, input)) = record.zip(shard.stream(Kind::Records)?) else { return Ok(()) };
    if same_file::is_same_file(record, &input).unwrap_or(false) {
        refuse!("--record is {}, which the merge reads; choose another path", input.display());
    }
    if resolved(record)?.starts_with(&place) {
        refuse!("--record is inside the shard {name}; choose another path");
    }
    Ok(())
}

/// All shards of one run, in order.
fn read_shards(folders: &[PathBuf]) -> Result<Vec<Part<'_>>> {
    let mut shards: BTreeMap<u64, Part> = BTreeMap::new();
    for folder in folders {
        let (run, checkpoint) = Run::read_with_checkpoint(folder)?;
        let (name, own, Shard { index, count }) = (folder.display(), &run.manifest, run.manifest.shard);
        if let Some(Part { folder: first, run: Run { manifest: other, .. }, .. }) = shards.values().next() {
            let mut differences = own.differences_from(other);
            for (what, was, now) in
                [("games", other.games, own.games), ("number of shards", other.shard.count, count)]
            {
                differences.extend((was != now).then(|| format!("  {what}: was {was}, now {now}")));
            }
            if !differences.is_empty() {
                refuse!(
                    "{} and {name} are shards of different runs:\n{}",
                    first.display(),
                    differences.join("\n")
                );
            }
        }
        if let Some(Part { folder: twin, .. }) = shards.get(&index) {
            refuse!("{} and {name} overlap: both are shard {index}/{count}; leave one out", twin.display());
        }
        if !own.complete {
            refuse!(
                "{name} (shard {index}/{count}) is not complete; finish it with `unolab run --resume --out {}{}`",
                path_word(folder),
                consent_for(own.settings.bots())
            );
        }
        shards.insert(index, Part { folder, run, checkpoint });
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
    kind: Kind,
    folder: &mut Folder<Settings>,
    interrupt: &AtomicBool,
) -> Result<()> {
    let mut readers = Vec::new();
    for shard in shards {
        let Some(path) = shard.stream(kind)? else { return Ok(()) };
        let mut reader = BufReader::with_capacity(BUFFER_BYTES, Bookmark { path: path.clone(), offset: 0 });
        if kind == Kind::Games {
            reader.skip_until(b'\n').map_err(|cause| Error::unreadable(&path, cause))?;
        }
        readers.push((path, reader));
    }
    let mut append =
        |lines: &[u8]| folder.append(if kind == Kind::Games { [lines, &[]] } else { [&[], lines] });
    let Run { manifest, progress } = &shards[0].run;
    let (lines_per_deal, mut lines) = (manifest.layout(progress).lines_per_deal(), Vec::new());
    for deal in 0..shards.iter().map(|shard| shard.run.totals().deals).sum::<u64>() {
        let (path, reader) = &mut readers[(deal % shards.len() as u64) as usize];
        for _ in 0..lines_per_deal {
            if reader.read_until(b'\n', &mut lines).map_err(|cause| Error::unreadable(path, cause))? == 0 {
                refuse!("{} ends before deal {deal}; copy it again", path.display());
            }
        }
        if lines.len() > BUFFER_BYTES {
            check_interrupt(interrupt)?;
            append(&lines)?;
            lines.clear();
        }
    }
    append(&lines)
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

//! Joins the shards of one run.

use super::columns::Columns;
use super::files::resolved;
use super::lines::lines_per_deal;
use super::stream::Kind;
use super::{Context, Folder, Opening, Run, resume_command, stream_checks};
use crate::error::{Error, Result, refuse};
use crate::sim::{Block, Shard};
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

const MERGED_RECORDS: &str = "records.jsonl";
const BUFFER_BYTES: usize = 32 << 10;

/// The merged run is as if one process had played it; it can be resumed and extended.
pub(crate) fn merge(
    folders: &[PathBuf],
    out: &Path,
    record: Option<&Path>,
    opening: Opening,
    context: &Context,
) -> Result<Folder> {
    let shards = read_shards(folders)?;
    let mut manifest = shards[0].1.manifest.clone();
    (manifest.shard, manifest.complete) = (Shard::WHOLE, false);
    manifest.additions.clear();
    let record = manifest.settings.record.then(|| record.map_or(out.join(MERGED_RECORDS), Path::to_owned));
    check_apart(&shards, out, record.as_deref())?;
    let columns = check_streams(&shards, context)?;
    let mut folder = Folder::open_with_columns(out, manifest, record.as_deref(), opening, columns, context)?;
    for kind in Kind::ALL {
        interleave(&shards, kind, &mut folder, context)?;
    }
    for (_, shard) in shards {
        folder.commit(Block { totals: shard.checkpoint.totals, ..Block::default() })?;
    }
    folder.run.manifest.complete = true;
    folder.save()?;
    Ok(folder)
}

/// A merge writes nothing where it reads.
fn check_apart(shards: &[(&Path, Run)], out: &Path, record: Option<&Path>) -> Result<()> {
    let (out, record) = (resolved(out)?, record.map(resolved).transpose()?);
    for (folder, run) in shards {
        let (name, place) = (folder.display(), resolved(folder)?);
        if out.starts_with(&place) {
            refuse!("--out is the shard {name}, or inside it; choose a folder of its own");
        }
        let Some((record, input)) = record.as_ref().zip(Kind::Records.path(folder, &run.manifest)) else {
            continue;
        };
        if same_file::is_same_file(record, &input).unwrap_or(false) {
            refuse!("--record is {}, which the merge reads; choose another path", input.display());
        }
        if record.starts_with(&place) {
            refuse!("--record is inside the shard {name}; choose another path");
        }
    }
    Ok(())
}

/// Returns the columns that the shards' `games.csv` files share.
fn check_streams(shards: &[(&Path, Run)], context: &Context) -> Result<Columns> {
    let mut shared = None;
    for (folder, run) in shards {
        for kind in Kind::ALL {
            let Some(path) = kind.path(folder, &run.manifest) else { continue };
            let file = File::open(&path).map_err(|cause| Error::unreadable(&path, cause))?;
            let checked = stream_checks::check(kind, &path, &file, run, context)?;
            if kind == Kind::Games
                && *shared.get_or_insert_with(|| checked.columns.clone()) != checked.columns
            {
                refuse!(
                    "{} has other columns than the shards before it; play all shards with one version of unolab",
                    path.display()
                );
            }
        }
    }
    Ok(shared.unwrap_or_else(|| Columns::current(shards[0].1.manifest.settings.topics())))
}

/// All shards of one run, in order.
fn read_shards(folders: &[PathBuf]) -> Result<Vec<(&Path, Run)>> {
    let mut shards: BTreeMap<u64, (&Path, Run)> = BTreeMap::new();
    for folder in folders {
        let run = Run::read(folder)?;
        let (name, own, Shard { index, count }) = (folder.display(), &run.manifest, run.manifest.shard);
        if let Some((first, Run { manifest: other, .. })) = shards.values().next() {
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
        if let Some((twin, _)) = shards.get(&index) {
            refuse!("{} and {name} overlap: both are shard {index}/{count}; leave one out", twin.display());
        }
        if !own.complete {
            refuse!(
                "{name} (shard {index}/{count}) is not complete; finish it with `{}`",
                resume_command(folder)
            );
        }
        shards.insert(index, (folder, run));
    }
    let count = shards.values().next().map_or(1, |(_, run)| run.manifest.shard.count);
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
fn interleave(shards: &[(&Path, Run)], kind: Kind, folder: &mut Folder, context: &Context) -> Result<()> {
    let mut readers = Vec::new();
    for path in shards.iter().filter_map(|(folder, run)| kind.path(folder, &run.manifest)) {
        let mut reader = BufReader::with_capacity(BUFFER_BYTES, Bookmark { path: path.clone(), offset: 0 });
        if kind == Kind::Games {
            reader.skip_until(b'\n').map_err(|cause| Error::unreadable(&path, cause))?;
        }
        readers.push((path, reader));
    }
    if readers.is_empty() {
        return Ok(());
    }
    let (lines_per_deal, mut lines) = (lines_per_deal(&shards[0].1.manifest.settings), Vec::new());
    for deal in 0..shards.iter().map(|(_, run)| run.totals().deals).sum::<u64>() {
        let (path, reader) = &mut readers[(deal % shards.len() as u64) as usize];
        for _ in 0..lines_per_deal {
            if reader.read_until(b'\n', &mut lines).map_err(|cause| Error::unreadable(path, cause))? == 0 {
                refuse!("{} ends before deal {deal}; copy it again", path.display());
            }
        }
        if lines.len() > BUFFER_BYTES {
            context.check_interrupt()?;
            folder.copy_lines(kind, &lines)?;
            lines.clear();
        }
    }
    folder.copy_lines(kind, &lines)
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

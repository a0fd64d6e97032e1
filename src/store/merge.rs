//! Joins the shards of one run.

use super::folder::stream_path;
use super::{Folder, Opening, Run};
use crate::error::{Error, Result, refuse};
use crate::sim::{Block, Role, Shard};
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

const MERGED_RECORDS: &str = "records.jsonl";

/// The merged run is as if one process had played it; it can be resumed and extended.
pub(crate) fn merge(
    folders: &[PathBuf],
    out: &Path,
    record: Option<&Path>,
    opening: Opening,
) -> Result<Folder> {
    let shards = read_shards(folders)?;
    if let Some((path, _)) =
        shards.iter().find(|(path, _)| path.canonicalize().ok() == out.canonicalize().ok())
    {
        refuse!("--out is the shard {}; choose a folder of its own", path.display());
    }
    for (index, (folder, run)) in (0..2).flat_map(|index| shards.iter().map(move |shard| (index, shard))) {
        let path = stream_path(folder, &run.manifest, index);
        if let Some(path) = path.filter(|path| {
            path.metadata().map_or(true, |file| file.len() < run.checkpoint.stream_bytes[index])
        }) {
            refuse!("{} is missing or shorter than its shard left it; copy it again", path.display());
        }
    }
    let mut manifest = shards[0].1.manifest.clone();
    (manifest.shard, manifest.complete) = (Shard::WHOLE, false);
    let record = manifest.settings.record.then(|| record.map_or(out.join(MERGED_RECORDS), Path::to_owned));
    let mut folder = Folder::open(out, manifest, record.as_deref(), opening)?;
    for index in 0..2 {
        interleave(&shards, index, &mut folder)?;
    }
    for (_, shard) in shards {
        folder.commit(Block { totals: shard.checkpoint.totals, ..Block::default() })?;
    }
    folder.run.manifest.complete = true;
    folder.save()?;
    Ok(folder)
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
                "{name} (shard {index}/{count}) is not complete; finish it with `unolab run --resume --out {name}`"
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
fn interleave(shards: &[(&Path, Run)], index: usize, folder: &mut Folder) -> Result<()> {
    let mut readers = Vec::new();
    for path in shards.iter().filter_map(|(folder, run)| stream_path(folder, &run.manifest, index)) {
        let mut reader = BufReader::new(File::open(&path).map_err(|cause| Error::unreadable(&path, cause))?);
        if index == 0 {
            reader.skip_until(b'\n').map_err(|cause| Error::unreadable(&path, cause))?;
        }
        readers.push((path, reader));
    }
    if readers.is_empty() {
        return Ok(());
    }
    let settings = &shards[0].1.manifest.settings;
    let tables = settings.tables().into_iter().filter(|table| table.role != Role::Skill);
    let lines_per_deal: u64 =
        tables.map(|table| settings.seating.games_per_deal(table.variant.players)).sum();
    let mut block = Block::default();
    for deal in 0..shards.iter().map(|(_, run)| run.totals().deals).sum::<u64>() {
        let (path, reader) = &mut readers[(deal % shards.len() as u64) as usize];
        for _ in 0..lines_per_deal {
            if reader
                .read_until(b'\n', &mut block.streams[index])
                .map_err(|cause| Error::unreadable(path, cause))?
                == 0
            {
                refuse!("{} ends before deal {deal}; copy it again", path.display());
            }
        }
        if block.streams[index].len() > 1 << 16 {
            folder.commit(std::mem::take(&mut block))?;
        }
    }
    folder.commit(block)
}

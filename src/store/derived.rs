//! Tells the CSV files, charts and report that a run drew from files that someone else wrote or edited.

use super::files::{read_if_there, remove_if_there, stranger};
use super::fingerprint::Fingerprints;
use super::names::{CHART_FOLDER, CHECKPOINT, REPORT, derived_files};
use super::{Context, Draft, Drawn, Fingerprint, Run};
use crate::error::{Error, Result, refuse};
use csv::StringRecord;
use std::fs;
use std::path::Path;

pub(super) fn check_chart_folder(folder: &Path) -> Result<()> {
    let charts = folder.join(CHART_FOLDER);
    if charts.symlink_metadata().is_ok_and(|found| !found.is_dir()) {
        refuse!("{} is not a plain folder; move it, or choose another folder", charts.display());
    }
    Ok(())
}

/// Refuses the folder unless each derived file in it is `run`'s. Returns what they hold.
pub(super) fn check_all(folder: &Path, run: Option<&Run>, context: &Context) -> Result<Fingerprints> {
    check_chart_folder(folder)?;
    let (mut found, mut redrawn) = (Fingerprints::new(), None);
    for name in derived_files() {
        let path = folder.join(&name);
        let Some(bytes) = read_if_there(&path)? else { continue };
        let Some(run) = run else { return Err(stranger(&path)) };
        let is_table = name.ends_with(".csv");
        let may_be_own = match &run.manifest.fingerprints {
            Some(known) => is_known(known, &name, &bytes),
            None if !run.manifest.files.contains(&name) => false,
            None if is_table => true,
            None if name == REPORT => is_early_report(&bytes),
            None => is_early_chart(&bytes, read_if_there(&folder.join(REPORT))?.as_deref()),
        };
        if !may_be_own {
            return Err(stranger(&path));
        }
        // Where a table or the tallies have no fingerprint, each is the only check of the other.
        if is_table
            && (run.manifest.fingerprints.is_none() || (run.has_unproven_tallies() && !bytes.is_empty()))
        {
            if redrawn.is_none() {
                redrawn = Some((context.draw)(run)?);
            }
            if !redrawn.iter().flatten().any(|(drawn, fresh)| *drawn == name && is_early_table(&bytes, fresh))
            {
                refuse!(
                    "{} does not agree with {}, and either may be the wrong one; restore the one that was changed. \
                     Move the table away only if you are sure of the tallies",
                    path.display(),
                    folder.join(CHECKPOINT).display()
                );
            }
        }
        found.insert(name, vec![Fingerprint::of(&bytes)]);
    }
    Ok(found)
}

/// Refuses if one of these files holds something that is not known.
pub(super) fn check_room<'a>(
    folder: &Path,
    names: impl IntoIterator<Item = &'a String>,
    known: &Fingerprints,
) -> Result<()> {
    for name in names {
        let path = folder.join(name);
        if read_if_there(&path)?.is_some_and(|bytes| !is_known(known, name, &bytes)) {
            return Err(stranger(&path));
        }
    }
    Ok(())
}

/// Writes `files`, which are among `names`. `record` stores what each may hold, before that is there.
pub(super) fn publish(
    folder: &Path,
    names: &[String],
    mut known: Fingerprints,
    files: &Drawn,
    record: &mut dyn FnMut(Fingerprints) -> Result<()>,
) -> Result<()> {
    // Another version may have drawn charts that this one does not.
    let is_stale =
        |name: &&String| known.contains_key(*name) && files.iter().all(|(drawn, _)| drawn != *name);
    let stale: Vec<&String> = names.iter().filter(is_stale).collect();
    check_room(folder, files.iter().map(|(name, _)| name).chain(stale.iter().copied()), &known)?;
    let mut settled = Fingerprints::new();
    for (name, bytes) in files {
        debug_assert!(names.contains(name), "{name} is missing from the list of files");
        let fingerprint = Fingerprint::of(bytes);
        known.entry(name.clone()).or_default().push(fingerprint.clone());
        settled.insert(name.clone(), vec![fingerprint]);
    }
    record(known)?;
    for (name, bytes) in files {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder))
            .map_err(|cause| Error::unwritable(&path, cause))?;
        Draft::new(&path, bytes, false)?.put_in_place()?;
    }
    stale.iter().try_for_each(|name| remove_if_there(&folder.join(name)))?;
    record(settled)
}

/// These files are not synced, so a power cut can leave one empty.
fn is_known(known: &Fingerprints, name: &str, bytes: &[u8]) -> bool {
    known.get(name).is_some_and(|known| bytes.is_empty() || known.contains(&Fingerprint::of(bytes)))
}

/// Whether each row is one that the tallies give. Later versions add rows and columns, and correct estimates.
fn is_early_table(stored: &[u8], fresh: &[u8]) -> bool {
    let rows = |bytes| -> Option<Vec<StringRecord>> {
        csv::ReaderBuilder::new()
            .has_headers(false)
            .from_reader(bytes)
            .records()
            .map(|row| row.ok())
            .collect()
    };
    let (stored, fresh) = (rows(stored).unwrap_or_default(), rows(fresh).unwrap_or_default());
    let Some(((header, stored), (fresh_header, fresh))) = stored.split_first().zip(fresh.split_first())
    else {
        return false;
    };
    let places = header.iter().map(|name| fresh_header.iter().position(|fresh| fresh == name));
    let Some(places) = places.collect::<Option<Vec<_>>>() else { return false };
    let is_estimate = |column: &str, cell: &str| {
        cell.is_empty() || (cell.parse::<f64>().is_ok() && (column == "n" || cell.contains(['.', 'e'])))
    };
    let is_same = |row: &StringRecord, fresh: &StringRecord| {
        header.iter().zip(row).zip(&places).all(|((column, cell), &place)| {
            cell == &fresh[place] || (is_estimate(column, cell) && is_estimate(column, &fresh[place]))
        })
    };
    let mut fresh = fresh.iter();
    stored.iter().all(|row| fresh.any(|fresh| is_same(row, fresh)))
}

fn is_early_report(bytes: &[u8]) -> bool {
    let text = str::from_utf8(bytes).unwrap_or_default().trim();
    text.starts_with("<!doctype html>\n<html lang=\"en\">")
        && text.contains("</pre>\n<footer>Made by unolab ")
        && text.ends_with("unolab.</footer>\n</body>\n</html>")
}

/// A report holds a copy of each chart.
fn is_early_chart(bytes: &[u8], report: Option<&[u8]>) -> bool {
    let chart = str::from_utf8(bytes).unwrap_or_default().trim();
    chart.starts_with("<svg width=\"")
        && chart.ends_with("</svg>")
        && report.is_none_or(|report| String::from_utf8_lossy(report).contains(chart))
}

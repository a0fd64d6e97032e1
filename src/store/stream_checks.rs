//! Whether a `games.csv` or a record file holds only what its run wrote.

use super::columns::Columns;
use super::lines::{Expected, Order, Outcome, Recount, begins_record, is_record};
use super::names::CHECKPOINT;
use super::stream::{Counted, Kind};
use super::{Context, Run};
use crate::error::{Error, Result, refuse};
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

const BUFFER_BYTES: usize = 128 << 10;

fn changed(path: &Path, how: &str) -> Error {
    Error::input(format!(
        "{} is not as its run left it: {how}; restore it, or move it away and play the run again with --force",
        path.display()
    ))
}

/// A line, or what a crash left of one.
enum Line<'a> {
    Whole(&'a [u8]),
    Part(&'a [u8]),
}

impl<'a> Line<'a> {
    fn of(bytes: &'a [u8]) -> Self {
        // After a power cut, some file systems fill what was not yet written with zeros.
        let written = bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
        bytes.strip_suffix(b"\n").map_or(Self::Part(&bytes[..written]), Self::Whole)
    }
}

struct Reader<'a> {
    path: &'a Path,
    source: BufReader<std::io::Take<&'a File>>,
    context: &'a Context<'a>,
    line: Vec<u8>,
}

impl<'a> Reader<'a> {
    /// Reads at most `bytes`, from where the file stands.
    fn new(path: &'a Path, file: &'a File, bytes: u64, context: &'a Context) -> Self {
        Self {
            path,
            source: BufReader::with_capacity(BUFFER_BYTES, file.take(bytes)),
            context,
            line: Vec::new(),
        }
    }

    /// With its line end.
    fn next_line(&mut self) -> Result<Option<&[u8]>> {
        self.context.check_interrupt()?;
        self.line.clear();
        let read = self.source.read_until(b'\n', &mut self.line);
        Ok((read.map_err(|cause| Error::unreadable(self.path, cause))? > 0).then_some(&self.line))
    }

    fn count_rest(&mut self, counted: &mut Counted) -> Result<()> {
        loop {
            self.context.check_interrupt()?;
            let bytes = self.source.fill_buf().map_err(|cause| Error::unreadable(self.path, cause))?;
            let length = bytes.len();
            if length == 0 {
                return Ok(());
            }
            counted.add(bytes);
            self.source.consume(length);
        }
    }
}

fn read_line(kind: Kind, expected: &Expected, line: &[u8], columns: &Columns) -> Option<Outcome> {
    match kind {
        Kind::Games => expected.read_row(line, columns),
        Kind::Records => expected.read_record(line),
    }
}

/// Refuses a file unless all of it is this run's: what the checkpoint counts, then what a crash can leave.
pub(super) fn check(kind: Kind, path: &Path, file: &File, run: &Run, context: &Context) -> Result<Counted> {
    check_content(kind, path, file, run, context).map_err(|error| {
        if run.has_unproven_tallies() && !error.is_interruption() {
            error.advise(format!("It is checked against {CHECKPOINT}, so either may be the wrong one."))
        } else {
            error
        }
    })
}

fn check_content(kind: Kind, path: &Path, file: &File, run: &Run, context: &Context) -> Result<Counted> {
    let bytes = run.checkpoint.stream_bytes[kind as usize];
    if file.metadata().map_err(|cause| Error::unreadable(path, cause))?.len() < bytes {
        return Err(changed(path, "it is missing or shorter"));
    }
    let mut counted = Counted::nothing(Columns::current(run.manifest.settings.topics()));
    let mut reader = Reader::new(path, file, bytes, context);
    if kind == Kind::Games
        && let Some(header) = reader.next_line()?
    {
        counted.columns =
            counted.columns.narrowed_to(header).ok_or_else(|| changed(path, "its header differs"))?;
        counted.add(header);
    }
    match run.checkpoint.proof.as_ref().map(|proof| &proof.streams[kind as usize]) {
        Some(fingerprint) => {
            reader.count_rest(&mut counted)?;
            if bytes > 0 && *fingerprint != Some(counted.fingerprint()) {
                return Err(changed(path, "its content differs"));
            }
        }
        None => check_against_tallies(kind, reader, run, &mut counted)?,
    }
    check_tail(kind, Reader::new(path, file, u64::MAX, context), run, &counted)?;
    Ok(counted)
}

fn check_against_tallies(kind: Kind, mut reader: Reader, run: &Run, counted: &mut Counted) -> Result<()> {
    let (path, order, tallies) = (reader.path, Order::of(run), &run.totals().tables);
    let (mut recounts, mut lines) = (vec![Recount::default(); tallies.len()], 0);
    while let Some(line) = reader.next_line()? {
        let expected = order.expected(lines);
        lines += 1;
        let outcome =
            line.strip_suffix(b"\n").and_then(|line| read_line(kind, &expected, line, &counted.columns));
        let number = lines + u64::from(kind == Kind::Games);
        recounts[expected.table]
            .add(&outcome.ok_or_else(|| changed(path, &format!("line {number} differs")))?);
        counted.add(line);
    }
    let agree = recounts.iter().zip(tallies).all(|(recount, tally)| recount.agrees_with(tally));
    if !agree || lines != order.lines_in(run.totals().deals) {
        return Err(changed(path, "its games are not those of tallies.json"));
    }
    Ok(())
}

/// Only the games that come next, and that were asked for, can follow the checkpoint.
fn check_tail(kind: Kind, mut reader: Reader, run: &Run, counted: &Counted) -> Result<()> {
    let (path, order, mut columns) = (reader.path, Order::of(run), counted.columns.clone());
    let foreign = || changed(path, "it holds lines that the run did not write");
    if kind == Kind::Games
        && counted.bytes == 0
        && let Some(header) = reader.next_line()?
    {
        columns = match Line::of(header) {
            Line::Part(part) if columns.header().as_bytes().starts_with(part) => columns,
            _ => columns.narrowed_to(header).ok_or_else(foreign)?,
        };
    }
    let (mut next, end) = (order.lines_in(run.totals().deals), order.lines_in(run.manifest.deals()));
    while let Some(line) = reader.next_line()? {
        let expected = order.expected(next);
        let is_own = match Line::of(line) {
            Line::Whole(line) => next < end && read_line(kind, &expected, line, &columns).is_some(),
            Line::Part(part) if kind == Kind::Games => expected.begins_row(part, &columns),
            Line::Part(part) => begins_record(part),
        };
        if !is_own {
            return Err(foreign());
        }
        next += 1;
    }
    Ok(())
}

/// For a record file whose run is not at hand: refuses it unless every line is one that some run wrote.
pub(super) fn check_all_records(path: &Path, file: &File, context: &Context) -> Result<()> {
    let (mut reader, mut number) = (Reader::new(path, file, u64::MAX, context), 0);
    while let Some(line) = reader.next_line()? {
        number += 1;
        let is_own = match Line::of(line) {
            Line::Whole(line) => is_record(line),
            Line::Part(part) => (number > 1 || !part.is_empty()) && begins_record(part),
        };
        if !is_own {
            refuse!(
                "{} exists and unolab did not write it as it is (line {number}); move it, or choose another path",
                path.display()
            );
        }
    }
    Ok(())
}

//! `calibrate`.

use super::console;
use super::replay::record_if_played;
use crate::cards::MAX_SEATS;
use crate::error::{Result, refuse};
use crate::input::{count, path_word, split_list};
use crate::notation::RecordFile;
use crate::output::fitted;
use crate::store::create_new;
use crate::study::calibration::Playtests;
use clap::builder::{PathBufValueParser, TypedValueParser};
use std::path::PathBuf;

#[derive(clap::Args)]
pub(super) struct Calibrate {
    /// Record files, as the playtest page or `unolab play` writes them
    #[arg(required = true, value_name = "RECORDS", value_parser = PathBufValueParser::new().map(record_if_played))]
    files: Vec<PathBuf>,
    /// The seats that people played, for records that do not say, counted from 0
    #[arg(long, value_name = "N,...")]
    seats: Option<String>,
    /// A new strategy file for the fitted bot, to name in --bots or --panel [default: only print the findings]
    #[arg(long, value_name = "FILE.toml")]
    out: Option<PathBuf>,
}

pub(super) fn run(Calibrate { files, seats, out }: &Calibrate) -> Result<()> {
    let read = |text| -> Result<Vec<usize>> {
        split_list(text)?.iter().map(|seat| Ok(count(seat, 0..=MAX_SEATS as u64 - 1)? as usize)).collect()
    };
    let seats = seats.as_deref().map_or(Ok(Vec::new()), read).map_err(|error| error.at("--seats"))?;
    if let Some(path) =
        out.as_ref().filter(|path| path.extension().is_none_or(|it| !it.eq_ignore_ascii_case("toml")))
    {
        refuse!(
            "--out: a strategy file's name ends in .toml, such as {}",
            path.with_extension("toml").display()
        );
    }
    let mut playtests = Playtests::default();
    for path in files {
        let mut file = RecordFile::open(path)?;
        while let Some((line, record)) = file.next_record()? {
            playtests
                .add(&record, &seats)
                .map_err(|error| error.at(format!("{}, line {line}", path.display())))?;
        }
    }
    let calibration = playtests.calibrate(console::interrupt())?;
    console::print(&fitted(&calibration.summary()))?;
    let Some(path) = out else { return Ok(()) };
    create_new(path, calibration.strategy_file().as_bytes())?;
    let path = path_word(path);
    console::note(format!("\nWrote {path}. Name it in --bots or --panel, as in: unolab run --bots {path}"));
    Ok(())
}

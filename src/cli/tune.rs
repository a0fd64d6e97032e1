//! `tune`.

use super::console;
use super::stored::path_word;
use crate::error::Result;
use crate::output::{Sheet, Style, render_sheet};
use crate::stats::Unit;
use crate::study::tune::{Confirmation, tune};
use crate::study::{Request, Study};

pub(super) fn run(study: &Study, request: &Request, quiet: bool) -> Result<()> {
    let tuned = console::with_progress(study.threads, quiet, |controls| tune(study, request, controls))?;
    let is_gain = |it: &Confirmation| it.gain.estimate.interval.is_some_and(|(low, _)| low > 0.0);
    let rate = Style::of(Unit::Rate);
    let rows = tuned.confirmations.iter().map(|it| {
        let gain = Style::of_difference(Unit::Rate).full(it.gain.estimate);
        vec![it.variant.clone(), it.opponent.clone(), rate.full(it.before), rate.full(it.after), gain]
    });
    let sheet = Sheet::new(
        "Win rates on fresh deals",
        &["rules", "opponent", &tuned.start, "tuned", "gain"],
        2,
        rows,
    );
    if !quiet {
        console::print(&render_sheet(&sheet))?;
    }
    let verdict = if tuned.confirmations.iter().all(is_gain) {
        "The gain is confirmed on fresh deals."
    } else {
        "The gain is NOT confirmed on fresh deals; try more --games."
    };
    let path = path_word(&tuned.path);
    console::note(format!("{verdict} Seed {}. Play it with --bots {path}", study.manifest.seed));
    Ok(())
}

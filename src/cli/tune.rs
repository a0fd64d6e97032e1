//! `tune`.

use super::console::{self, path_word};
use crate::error::Result;
use crate::input::quoted;
use crate::output::{Sheet, Style, render_sheet, tuning_warning};
use crate::sim::thread_pool;
use crate::stats::Unit;
use crate::study::tune::{TuneJob, Tuned};
use crate::study::{Request, Study};

pub(super) fn run(study: &Study, request: &Request, quiet: bool) -> Result<()> {
    let pool = thread_pool(study.threads)?;
    let job = TuneJob::of(study, request)?;
    let tuned = console::with_progress(&pool, quiet, |controls| job.run(controls))?;
    let rate = Style::of(Unit::Rate);
    let rows = tuned.confirmations.iter().map(|it| {
        let gain = Style::of_difference(Unit::Rate).full(it.gain.estimate);
        vec![it.variant.clone(), it.opponent.clone(), rate.full(it.before), rate.full(it.after), gain]
    });
    let sheet = Sheet::new(
        "Win rates on fresh deals",
        &["rules", "opponent", &tuned.start, "the result", "gain"],
        2,
        rows,
    );
    if !quiet {
        console::print(&render_sheet(&sheet))?;
    }
    for it in tuned.confirmations.iter().filter(|_| tuned.is_best_response) {
        console::note(format!(
            "As a best response to {} it wins {}, where {:.1}% is a fair share of the games that were won. A longer training may find more.",
            quoted(&it.opponent),
            rate.full(it.after),
            100.0 * it.fair_share
        ));
    }
    tuning_warning(&tuned).into_iter().for_each(|warning| console::note(format!("warning: {warning}")));
    console::note(verdict(&tuned));
    Ok(())
}

fn verdict(tuned: &Tuned) -> String {
    let seed = tuned.seed;
    let gains = || tuned.confirmations.iter().map(|it| it.gain.estimate);
    let (path, start) = (path_word(&tuned.path), quoted(&tuned.start));
    // More games would not make up for so many that have no winner.
    let is_cut_off = tuned.confirmations.iter().any(|it| it.cut_off >= 0.25);
    let remedy = if is_cut_off { "let the games finish" } else { "try more --games" };
    if tuned.is_unchanged && is_cut_off {
        return format!("The training changed nothing: {path} plays as {start} does. First {remedy}.");
    }
    if tuned.is_unchanged {
        return format!(
            "So short a training changed nothing: {path} plays as {start} does. Give it 500k --games or more."
        );
    }
    let losses = gains().filter(|gain| gain.value.is_some_and(|value| value < 0.0)).count();
    if losses > 0 {
        let is_clear = gains().any(|gain| gain.interval.is_some_and(|(_, high)| high < 0.0));
        let rows = gains().count();
        let place = if losses < rows { format!(" in {losses} of {rows} tests") } else { String::new() };
        let noise = if is_clear { "" } else { ", though within noise" };
        return format!(
            "The result is WORSE than {start} on fresh deals{place}{noise}. Keep {start}, or {remedy}. \
             Seed {seed}. The result is in {path}"
        );
    }
    let verdict = match gains().all(|gain| gain.interval.is_some_and(|(low, _)| low > 0.0)) {
        true => "The gain is confirmed on fresh deals.".into(),
        false => format!("The gain is NOT confirmed on fresh deals; {remedy}."),
    };
    format!("{verdict} Seed {seed}. Play it with --bots {path}")
}

//! Rules that end a run early. They look at fixed numbers of deals, so threads cannot change where they stop.

use super::ladder::readings;
use super::standings::pairing;
use super::{Analysis, Key, Request, SKILL_EDGE, TableResult, without_step};
use crate::error::{Result, refuse};
use crate::input::{choose, fraction, quoted, real};
use crate::sim::{Settings, Stop, Totals};
use crate::stats::{Estimate, Metric, Sprt, Verdict};

/// Before this many deals a variance is too uncertain to stop on.
const FIRST_PRECISION_LOOK: u64 = 500;
/// A test in which no game has had a winner by now will never have a verdict.
const HOPELESS_DEALS: u64 = 10_000;
/// Stands for the skill edge at every step of a ladder, as `win_rate` does for every entry.
const EVERY_STEP: &str = "skill_edge_steps";

pub(super) fn read_rule(request: &Request, settings: &Settings) -> Result<Option<Stop>> {
    let precision = request.parse(Key::Precision, |text| precision(text, settings))?;
    let Some(margin) = request.parse(Key::Sprt, |text| margin(text, settings))? else {
        return match request.get(Key::Alpha).or(request.get(Key::Beta)) {
            Some(rate) => Err(rate.node.error("this is an error rate of --sprt, which is not given")),
            None => Ok(precision),
        };
    };
    if precision.is_some() {
        refuse!("--sprt and --precision are two ways to stop; choose one");
    }
    let [alpha, beta] = [request.alpha, request.beta].map(|rate| rate.unwrap_or(0.05));
    Ok(Some(Stop::Sprt(Sprt { margin, alpha, beta })))
}

fn precision(text: &str, settings: &Settings) -> Result<Stop> {
    let Some((name, width)) = text.split_once(['=', ':']) else {
        refuse!("expected METRIC=HALF_WIDTH, as in turns_mean=0.1 or win_rate=0.5%, found {}", quoted(text));
    };
    let first = &settings.variants[0];
    let entries: Vec<String> = (0..first.sides()).map(|entry| format!("win_rate_{entry}")).collect();
    let readings = readings(settings);
    let names: Vec<&str> = readings
        .iter()
        .map(|reading| reading.name.as_str())
        .chain(first.has_ladder().then_some(EVERY_STEP))
        .chain(["win_rate"])
        .chain(entries.iter().map(String::as_str))
        .collect();
    let metric = names[choose("metric of this run", name, &names)?].to_owned();
    match if width.contains('%') { fraction(width)? } else { real(width, 0.0..=1e6)? } {
        0.0 => refuse!("no interval has a half-width of 0; ask for more"),
        half_width => Ok(Stop::Precision { metric, half_width }),
    }
}

fn margin(text: &str, settings: &Settings) -> Result<f64> {
    let [variant] = settings.variants.as_slice() else { refuse!("a sequential test cannot go with --vary") };
    if variant.bots.len() != 2 {
        refuse!("a sequential test is between two bots, not {}", variant.bots.len());
    }
    match text.strip_suffix('%') {
        Some(points) => Ok(Sprt::elo_of_gain(real(points, 0.01..=45.0)? / 100.0, variant.sides())),
        None => real(text.to_lowercase().trim_end_matches("elo"), 1.0..=1000.0).map_err(|error| {
            error.advise(
                "The margin is in Elo (--sprt 20), or in points of win rate with a percent sign (--sprt 3%).",
            )
        }),
    }
}

/// The next number of deals after `deals` at which to look: multiples of 16, later of about a thirtieth.
pub(super) fn next_look(deals: u64) -> u64 {
    let step = ((deals + 1).next_power_of_two() / 32).max(16);
    (deals / step + 1) * step
}

pub(super) fn should_stop(settings: &Settings, totals: &Totals) -> bool {
    let deals = totals.deals;
    let Some(stop) = settings.stop.as_ref().filter(|_| deals > 0 && next_look(deals - 1) == deals) else {
        return false;
    };
    match stop {
        Stop::Sprt(_) => {
            let is_hopeless =
                deals >= HOPELESS_DEALS && totals.tables.iter().all(|tally| tally.won_games() == 0);
            is_hopeless || verdict(settings, totals) != Some(Verdict::Undecided)
        }
        Stop::Precision { metric, half_width } => {
            deals >= FIRST_PRECISION_LOOK && widest(&Analysis::new(settings, totals), metric) <= *half_width
        }
    }
}

impl Analysis<'_> {
    pub fn verdict(&self) -> Option<Verdict> {
        verdict(self.settings, self.totals)
    }

    /// Whether `--precision` was asked for and not reached.
    pub fn misses_precision(&self) -> bool {
        matches!(&self.settings.stop, Some(Stop::Precision { metric, half_width })
            if widest(self, metric) > *half_width)
    }
}

/// Where the sequential test stands, if there is one.
fn verdict(settings: &Settings, totals: &Totals) -> Option<Verdict> {
    let Some(Stop::Sprt(sprt)) = &settings.stop else { return None };
    let tables = settings.tables();
    let pairings: Vec<_> =
        tables.iter().zip(&totals.tables).filter_map(|(table, tally)| pairing(table.role, tally)).collect();
    let judge = |scores| sprt.verdict(settings.variants[0].sides(), &pairings, scores, totals.deals);
    Some(totals.scores.first().map_or(Verdict::Undecided, judge))
}

/// The largest half-width of the metric: of its differences if it has any, else of its values.
fn widest(analysis: &Analysis, metric: &str) -> f64 {
    let is_chosen = |name: &str| match metric {
        "win_rate" => name.starts_with("win_rate_"),
        EVERY_STEP => without_step(name) == SKILL_EDGE,
        _ => name == metric,
    };
    let differences = analysis.comparisons().flat_map(|(table, base)| {
        let chosen = table.measures.iter().filter(|it| is_chosen(&it.name));
        chosen.filter_map(move |it| Some(uncertainty(&it.name, it.difference?.estimate, &[table, base])))
    });
    let values = analysis.tables.iter().flat_map(|table| {
        let chosen = table.measures.iter().filter(|it| is_chosen(&it.name));
        chosen.map(move |it| uncertainty(&it.name, it.estimate, &[table]))
    });
    differences.reduce(f64::max).or_else(|| values.reduce(f64::max)).unwrap_or(f64::INFINITY)
}

/// The half-width to go by, for a value at one of these `tables` or a difference between two.
fn uncertainty(name: &str, estimate: Estimate, tables: &[&TableResult]) -> f64 {
    let half_width = |estimate: Estimate| estimate.interval.map(|(low, high)| (high - low) / 2.0);
    let sides = || tables.iter().map(|table| table.estimate(name));
    if estimate.value.is_none() {
        return f64::INFINITY;
    }
    let Some(swing) = largest_swing(name, tables) else {
        let unpaired = || sides().try_fold(0.0, |sum: f64, side| Some(sum.hypot(half_width(side)?)));
        return half_width(estimate).or_else(unpaired).unwrap_or(f64::INFINITY);
    };
    // What has not happened in n games may still do so in about 3 of n.
    let unseen = 3.0 / sides().map(|side| side.games).min().unwrap_or(0) as f64;
    match half_width(estimate).filter(|&width| width > 0.0) {
        // A few small changes give a narrow interval, which one ordinary game could overturn.
        Some(width) => width.max(unseen * sides().filter_map(|side| side.value).fold(0.0, f64::max)),
        None => unseen * swing,
    }
}

fn largest_swing(name: &str, tables: &[&TableResult]) -> Option<f64> {
    // The rest are win rates.
    let Some(metric) = Metric::named(without_step(name)) else { return Some(1.0) };
    let swings = tables.iter().filter_map(|table| metric.largest_swing(table.rules.as_ref()?));
    swings.reduce(f64::max)
}

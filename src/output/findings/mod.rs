//! The answer in plain words.

mod comparison;
mod tournament;

use super::{Style, thousands};
use crate::sim::{Question, Shard};
use crate::stats::Unit;
use crate::store::Run;
use crate::study::{Analysis, TableResult};
use serde::Serialize;

/// Variants beyond this many are left to the tables.
const MOST_DESCRIBED: usize = 4;

/// Some sentences under a heading.
#[derive(Serialize)]
pub(super) struct Finding {
    pub heading: String,
    pub lines: Vec<String>,
    /// Folded away in the report, and left to the tables on the terminal.
    pub is_detail: bool,
}

impl Finding {
    fn new(heading: impl Into<String>, lines: Vec<String>) -> Self {
        Self { heading: heading.into(), lines, is_detail: false }
    }
}

/// The user's own question, or the one that the command asks.
pub(super) fn question(run: &Run) -> String {
    let settings = &run.manifest.settings;
    let first = &settings.variants[0].label;
    run.manifest.question.clone().unwrap_or_else(|| match (settings.command, settings.axes.first()) {
        (Question::Compare, Some(axis)) if axis != "variant" => format!("What does changing {axis} do?"),
        (Question::Compare, _) => "How do these variants differ?".into(),
        (Question::Cards, _) => format!("What does each card do in {first}?"),
        (Question::Tournament, _) => "Which bot is stronger, and by how much?".into(),
        (_, Some(_)) => "What happens when these bots play these variants?".into(),
        (_, None) => format!("What happens when these bots play {first}?"),
    })
}

pub(super) fn findings(analysis: &Analysis) -> Vec<Finding> {
    if analysis.totals.deals == 0 {
        return Vec::new();
    }
    let describe = |table: &TableResult| Finding::new(table.spec.label.clone(), describe(table));
    match analysis.settings.command {
        Question::Tournament => tournament::findings(analysis),
        Question::Cards => {
            comparison::of_cards(analysis).into_iter().chain([describe(&analysis.tables[0])]).collect()
        }
        Question::Compare => {
            let baselines =
                analysis.tables.iter().filter(|table| table.spec.baseline.is_none()).take(MOST_DESCRIBED);
            let baseline = |table| Finding {
                heading: format!("The baseline, {}", describe(table).heading),
                ..describe(table)
            };
            comparison::findings(analysis).into_iter().chain(baselines.map(baseline)).collect()
        }
        _ if analysis.tables.len() > MOST_DESCRIBED => {
            let brief = |table: &TableResult| {
                format!("{}: {}", table.spec.label, winners(table).unwrap_or_else(|| length(table)))
            };
            vec![Finding::new("Each variant", analysis.tables.iter().map(brief).collect())]
        }
        _ => analysis.tables.iter().map(describe).collect(),
    }
}

/// What a reader must know before trusting the numbers.
pub(super) fn warnings(run: &Run, analysis: &Analysis) -> Vec<String> {
    let (manifest, mut warnings) = (&run.manifest, Vec::new());
    if !manifest.complete {
        warnings.push(format!(
            "These results are partial: the run stopped after {} games. --resume goes on.",
            thousands(manifest.games_done)
        ));
    }
    if manifest.shard != Shard::WHOLE {
        warnings.push(format!(
            "This is shard {} of {}; `unolab merge` joins the shards.",
            manifest.shard.index, manifest.shard.count
        ));
    }
    if analysis.totals.deals == 1 {
        warnings.push("One deal is too few to judge anything, and most intervals need at least two.".into());
    }
    if manifest.complete && analysis.misses_precision() {
        warnings.push("The games ran out before the interval was as narrow as --precision asks; raise --games and --resume.".into());
    }
    let unwon =
        |table: &TableResult| 1.0 - table.tally.won_games() as f64 / table.tally.games().max(1) as f64;
    let differs = |table: &TableResult| {
        ["stalemate_rate", "turn_limit_rate"]
            .iter()
            .any(|name| table.contrast(name).is_some_and(|it| it.is_clear()))
    };
    for (table, base) in analysis
        .comparisons()
        .filter(|(table, base)| differs(table) || (unwon(table) - unwon(base)).abs() > 0.05)
    {
        warnings.push(format!(
            "{} and {} differ in how many games are won ({:.2}% and {:.2}% have no winner). Lengths count only won games, so compare them with care.",
            table.spec.label, base.spec.label, 100.0 * unwon(table), 100.0 * unwon(base)
        ));
    }
    warnings
}

fn describe(table: &TableResult) -> Vec<String> {
    if table.tally.won_games() == 0 {
        return vec![length(table)];
    }
    let edge = table.estimate("first_seat_edge");
    let fairness = match edge.interval {
        Some((low, high)) if low > 0.0 || high < 0.0 => {
            format!("Seat 0 wins {} than its fair share", if low > 0.0 { "more" } else { "less" })
        }
        _ => "Seat 0's edge over its fair share is within noise".into(),
    };
    let fairness = format!("{fairness}: {}.", Style::of(Unit::Edge).full(edge));
    [Some(length(table)), Some(fairness), winners(table), skill(table)].into_iter().flatten().collect()
}

fn length(table: &TableResult) -> String {
    let (games, won, plain) = (table.tally.games(), table.tally.won_games(), Style::of(Unit::Plain));
    if won == 0 {
        let [_, stalemates, limits] =
            table.tally.lengths.each_ref().map(|lengths| thousands(lengths.values().sum()));
        return format!(
            "No game had a winner ({stalemates} stalemates, {limits} at the turn limit), so there is no length or edge to report."
        );
    }
    let unwon = if won < games {
        format!(" {} of {} games had no winner.", thousands(games - won), thousands(games))
    } else {
        String::new()
    };
    let [median, longest] = ["turns_median", "turns_p99"].map(|name| plain.value(table.estimate(name)));
    let mean = plain.full(table.estimate("turns_mean"));
    format!(
        "A won game takes {mean} turns on average; half end within {median} and 99% within {longest}.{unwon}"
    )
}

/// Tells of the entry that is furthest from its fair share, if the bots differ.
fn winners(table: &TableResult) -> Option<String> {
    let fair = table.tally.fair_share(table.spec.bots.len());
    let gap = |entry: usize| table.tally.entry(entry).1.value.map_or(0.0, |rate| (rate - fair).abs());
    let furthest = (0..table.spec.bots.len()).max_by(|&a, &b| gap(a).total_cmp(&gap(b)));
    let entry = furthest
        .filter(|_| table.has_unequal_bots())
        .map(|entry| if table.spec.bots.len() == 2 { 0 } else { entry })?;
    let rate = table.tally.entry(entry).1;
    let verdict = match rate.interval? {
        (low, _) if low > fair => "above",
        (_, high) if high < fair => "below",
        _ => "within noise of",
    };
    let (bot, rate) = (&table.spec.bots[entry].label, Style::of(Unit::Rate).full(rate));
    Some(format!(
        "{bot} (entry {entry}) wins {rate} of the games, {verdict} its fair share of {:.1}%.",
        100.0 * fair
    ))
}

fn skill(table: &TableResult) -> Option<String> {
    let ([strong, weak], edge) = (table.spec.variant.skill.as_ref()?, table.estimate("skill_edge"));
    let verdict = match edge.interval? {
        (low, _) if low > 0.0 => "Skill pays",
        (_, high) if high < 0.0 => "The bot meant to be stronger does worse",
        _ => "Any reward for skill is within noise",
    };
    let edge = Style::of(Unit::Edge).full(edge);
    Some(format!("{verdict}: one {} among {} bots beats its fair share by {edge}.", strong.label, weak.label))
}

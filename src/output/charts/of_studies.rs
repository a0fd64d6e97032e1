//! The charts of comparisons and tournaments.

use super::{Chart, Scale};
use crate::input::capitalized;
use crate::output::changes::{Change, Comparison, Judged, Size};
use crate::output::names::{Nouns, treatment_at};
use crate::output::numbers::POINTS;
use crate::output::vocabulary::{Emphasis, Words};
use crate::stats::Estimate;
use crate::study::{Analysis, ENTRY_EDGE, Standings, Step};

/// The page draws the changes of this many measures.
const MOST_ON_PAGE: usize = 4;
const ADVANTAGE: &str = "wins above a fair share (percentage points)";

/// When a bot's parameter is the treatment: its strength at each value.
fn ladder(analysis: &Analysis) -> Option<Chart> {
    let axis = analysis.settings.axes.first().filter(|axis| axis.starts_with("bot.0"))?;
    let cells = analysis.tables.iter().map(|table| {
        let levels = &table.spec.variant.levels;
        let row = if levels.len() > 1 { levels[1..].join(", ") } else { "the first bot".into() };
        (row, levels[0].clone(), POINTS.scaled(table.entry(0).edge()))
    });
    let chart = Chart::new(
        "ladder",
        format!("Strength of the first bot, by {axis}"),
        "Each point has its 95% range.",
    );
    chart.lines(&Scale::of_advantages(ADVANTAGE), axis, cells.collect())
}

/// One measure's change in every comparison, at each table.
fn changes<'c>(judged: &'c Judged, words: &Words) -> impl Iterator<Item = (&'c Comparison<'c>, &'c Change)> {
    let verdicts = judged.comparisons.iter().filter_map(|it| Some((it, it.verdict(&words.key)?)));
    verdicts.flat_map(|(it, verdict)| verdict.changes.iter().map(move |change| (it, change)))
}

/// A change as it is drawn.
struct Drawn<'c> {
    comparison: &'c Comparison<'c>,
    /// To follow the name of its row.
    players: String,
    change: Estimate,
    is_clear: bool,
}

/// In percent of their baselines if all have one, with a scale for that. It reaches a large change, so that a small
/// one looks small.
fn scaled<'c>(judged: &'c Judged, words: &Words) -> (Scale, Vec<Drawn<'c>>) {
    let (all, style) = (|| changes(judged, words), words.style.of_changes());
    let is_in_percent = all().all(|(_, change)| change.whole().is_some());
    let factor =
        |change: &Change| change.whole().filter(|_| is_in_percent).map_or(style.scale, |it| 100.0 / it);
    let start =
        |size| all().map(|(_, it)| factor(it) * it.yardstick().start_of(size)).fold(f64::MAX, f64::min);
    let title = format!("change ({})", if is_in_percent { "% of the baseline" } else { style.unit_name() });
    let has_several_tables = all().count() > judged.comparisons.len();
    let cells = all().map(|(comparison, it)| Drawn {
        comparison,
        players: if has_several_tables { format!(", {}", it.players) } else { String::new() },
        change: it.difference.times(factor(it)),
        is_clear: it.is_clear(),
    });
    (
        Scale { negligible: start(Size::Small), ..Scale::about_zero(title, start(Size::Large)) },
        cells.collect(),
    )
}

fn by_cell(judged: &Judged, words: &Words, name: &str) -> Option<Chart> {
    let settings = judged.analysis.settings;
    let (second, (scale, cells)) = (settings.axes.get(1)?, scaled(judged, words));
    let cells = cells.into_iter().map(|Drawn { comparison, players, change, .. }| {
        let variant = comparison.table.spec.variant;
        (treatment_at(settings, variant, 1) + &players, variant.levels[1].clone(), change)
    });
    let title = format!("{}: the change, by {second}", capitalized(&words.name));
    let caption =
        "Each value is compared with the baseline at the same place in the grid, and has its 95% range.";
    Chart::new(name, title, caption).lines(&scale, second, cells.collect())
}

pub(in crate::output) fn by_variant(judged: &Judged, words: &Words, name: &str) -> Option<Chart> {
    let (scale, mut cells) = scaled(judged, words);
    let mean = |it: &Drawn| it.comparison.verdict(&words.key).and_then(|it| it.mean().value).unwrap_or(0.0);
    cells.sort_by(|a, b| mean(b).total_cmp(&mean(a)));
    let dots = cells.into_iter().map(|it| (it.comparison.name.clone() + &it.players, it.change, it.is_clear));
    let title = format!("{}: the change from the baseline", capitalized(&words.name));
    let caption =
        "A filled dot is a clear change, and a hollow one is not. The line through it is the 95% range.";
    Chart::new(name, title, caption).forest(&scale, dots.collect())
}

pub(super) fn comparison(judged: &Judged) -> Vec<Option<Chart>> {
    let clear = |words: &Words| {
        let verdicts = judged.comparisons.iter().filter_map(|it| it.verdict(&words.key));
        verdicts.filter(|it| it.is_a_change()).filter_map(|it| it.weight().value).reduce(f64::max)
    };
    let mut measures: Vec<_> = judged.ruled_on(Emphasis::Echo).map(|words| (words, clear(words))).collect();
    measures.sort_by(|a, b| b.1.unwrap_or(0.0).total_cmp(&a.1.unwrap_or(0.0)));
    let (mut charts, mut shown) = (vec![ladder(judged.analysis)], 0);
    for (words, weight) in
        measures.into_iter().filter(|(it, weight)| weight.is_some() || it.emphasis == Emphasis::Headline)
    {
        // The first bot has one file however it is measured.
        let file = if words.key == ENTRY_EDGE { "win_rate_0" } else { &words.key };
        // A single change has its bar in its table.
        let adds_something = changes(judged, words).nth(1).is_some() && words.emphasis > Emphasis::Echo;
        let is_shown = weight.is_some() && adds_something && shown < MOST_ON_PAGE;
        shown += usize::from(is_shown);
        let grid = by_cell(judged, words, &format!("grid_{file}")).map(|chart| chart.on_page_if(is_shown));
        let forest = by_variant(judged, words, &format!("difference_{file}"));
        let forest = forest.map(|chart| chart.on_page_if(is_shown && grid.is_none()));
        charts.extend([grid, forest]);
    }
    charts.push(skill(judged.analysis));
    charts
}

fn skill(analysis: &Analysis) -> Option<Chart> {
    let dots = analysis.tables.iter().flat_map(|table| {
        let (name, has_ladder) = (analysis.name(table), table.spec.variant.has_ladder());
        Step::all(table.spec.variant).into_iter().map(move |step| {
            let label = if has_ladder { format!("{name}, step {}", step.number) } else { name.clone() };
            (label, POINTS.scaled(table.estimate(&step.edge)), true)
        })
    });
    let caption = format!(
        "One stronger {} at a table of weaker ones, with 95% ranges. A game of pure luck would lie at zero.",
        if analysis.nouns().has_teams { "bot or team" } else { "bot" }
    );
    let scale = Scale::of_advantages("reward for skill (percentage points)");
    let chart = Chart::new("skill", "Luck or skill?", &caption).forest(&scale, dots.collect())?;
    Some(chart.on_page_if(!analysis.has_skill_forfeits))
}

pub(super) fn tournament(all: &[Standings]) -> Vec<Option<Chart>> {
    /// About a moderate gain in wins at a table of two.
    const ELO_REACH: f64 = 20.0;
    let (mut dots, mut ratings, mut edges) = (Vec::new(), Vec::new(), Vec::new());
    for standings in all {
        let (label, name) = (&standings.variant.label, |it: usize| standings.variant.bots[it].label.clone());
        ratings
            .extend(standings.ratings.iter().enumerate().map(|(bot, &elo)| (label.clone(), name(bot), elo)));
        for bot in standings.order() {
            let row = if all.len() > 1 { format!("{label}: {}", name(bot)) } else { name(bot) };
            for opponent in standings.order() {
                let edge =
                    standings.matchups.get(&(bot, opponent)).map(|it| POINTS.scaled(it.showing.edge()));
                edges.push((row.clone(), name(opponent), edge.unwrap_or_default()));
            }
            dots.push((row, standings.ratings[bot], true));
        }
    }
    let elo = Scale::about_zero("rating (Elo), with its 95% range", ELO_REACH);
    let by_variant = Chart::new("ladder", "Ratings under each variant", "Entrants are in the order given.");
    let caption = match all.iter().any(|standings| Nouns::of(standings.variant).has_teams) {
        true => "The row's bot plays one side, and the column's every other. Blue favors the row.",
        false => "The row's bot among copies of the column's. Blue favors the row.",
    };
    vec![
        Chart::new("ratings", "Ratings", "The first entrant is at 0.").forest(&elo, dots),
        by_variant.lines(&elo, "entrant", ratings).filter(|_| all.len() > 1),
        Chart::new("matchups", "Matchups", caption).heat_map(
            &Scale::of_advantages(ADVANTAGE),
            "opponent",
            edges,
        ),
    ]
}

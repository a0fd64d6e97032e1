//! The charts of comparisons and tournaments.

use super::of_games::advantage_scale;
use super::{Chart, Dot, Scale, Series, Shape};
use crate::input::capitalized;
use crate::output::changes::{Change, Comparison, Judged};
use crate::output::headlines::{echoes_length, is_headline};
use crate::output::names::{full_name, place, treatment};
use crate::output::size::Size;
use crate::output::vocabulary::Words;
use crate::output::{Style, Terms};
use crate::stats::{Estimate, Unit};
use crate::study::{Analysis, ENTRY_EDGE, SKILL_EDGE, Standings, Step, highest_first, without_step};
use std::collections::HashMap;

/// The page draws the changes of this many measures.
const MOST_ON_PAGE: usize = 4;
const ADVANTAGE: &str = "wins above a fair share (percentage points)";

/// When a bot's parameter is the treatment: its strength at each value.
fn ladder(analysis: &Analysis) -> Option<Chart> {
    let axis = analysis.settings.axes.first().filter(|axis| axis.starts_with("bot.0"))?;
    let cells = analysis.tables.iter().map(|table| {
        let variant = table.spec.variant;
        let row =
            if variant.levels.len() > 1 { variant.levels[1..].join(", ") } else { "the first bot".into() };
        (row, variant.levels[0].clone(), Style::of(Unit::Edge).scaled(table.entry(0).edge()))
    });
    let (title, shape) =
        (format!("Strength of the first bot, by {axis}"), Shape::of_series(pivot(axis, cells)));
    Chart::new("ladder", title, "Each point has its 95% range.", advantage_scale(ADVANTAGE), shape)
}

/// One measure's change in every comparison.
struct Changes<'c> {
    words: &'c Words,
    cells: Vec<(&'c Comparison<'c>, &'c Change)>,
}

impl Changes<'_> {
    /// That of the largest clear change.
    fn weight(&self) -> f64 {
        self.cells.iter().filter(|(_, it)| it.is_clear()).map(|(_, it)| it.weight()).fold(0.0, f64::max)
    }

    fn matters(&self) -> bool {
        self.cells.iter().any(|(_, it)| it.is_clear() && it.size() > Size::Negligible)
    }

    fn is_in_percent(&self) -> bool {
        self.cells.iter().all(|(_, change)| change.whole().is_some())
    }

    fn scaled(&self, change: &Change, estimate: Estimate) -> Estimate {
        match change.whole().filter(|_| self.is_in_percent()) {
            Some(whole) => estimate.map(|value| 100.0 * value / whole),
            None => self.words.change_style.scaled(estimate),
        }
    }

    /// It reaches a large change, so that a small one looks small.
    fn scale(&self) -> Scale {
        let start = |size| {
            let starts = self.cells.iter().filter_map(|(_, change)| {
                self.scaled(
                    change,
                    Estimate { value: Some(change.yardstick.start_of(size)), ..Estimate::default() },
                )
                .value
            });
            starts.fold(f64::MAX, f64::min)
        };
        let unit =
            if self.is_in_percent() { "% of the baseline" } else { self.words.change_style.unit_name() };
        Scale {
            negligible: start(Size::Small),
            ..Scale::about_zero(format!("change ({unit})"), start(Size::Large))
        }
    }

    /// A ladder's first step stands for it, and the first bot has one file however it is measured.
    fn file(&self) -> Option<&str> {
        match self.words.key.as_str() {
            ENTRY_EDGE => Some("win_rate_0"),
            key if without_step(key) == SKILL_EDGE => {
                (key == SKILL_EDGE || key.ends_with("_1")).then_some(SKILL_EDGE)
            }
            key => Some(key),
        }
    }

    fn by_cell(&self, analysis: &Analysis) -> Option<Chart> {
        let (settings, second) = (analysis.settings, analysis.settings.axes.get(1)?);
        let cells = self.cells.iter().map(|&(comparison, change)| {
            let variant = comparison.table.spec.variant;
            let row = match place(settings, variant, 1) {
                rest if rest.is_empty() => treatment(settings, variant),
                rest => format!("{} at {rest}", treatment(settings, variant)),
            };
            (row, variant.levels[1].clone(), self.scaled(change, change.difference))
        });
        let title = format!("{}: the change, by {second}", capitalized(&self.words.name));
        let caption =
            "Each value is compared with the baseline at the same place in the grid, and has its 95% range.";
        Chart::new(
            &format!("grid_{}", self.file()?),
            title,
            caption,
            self.scale(),
            Shape::of_series(pivot(second, cells)),
        )
    }

    fn by_variant(&self) -> Option<Chart> {
        let value = |change: &Change| self.scaled(change, change.difference);
        let cells = highest_first(self.cells.clone(), |(_, change)| value(change).value.unwrap_or(0.0));
        let dot = |(comparison, change): (&Comparison, &Change)| Dot {
            label: comparison.name.clone(),
            estimate: value(change),
            is_filled: change.is_clear(),
        };
        let title = format!("{}: the change from the baseline", capitalized(&self.words.name));
        let caption =
            "A filled dot is a clear change, and a hollow one is not. The line through it is the 95% range.";
        let dots = Shape::Forest(cells.into_iter().map(dot).collect());
        Chart::new(&format!("difference_{}", self.file()?), title, caption, self.scale(), dots)
    }
}

pub(super) fn comparison(judged: &Judged) -> Vec<Option<Chart>> {
    let analysis = judged.analysis;
    let of_measure = judged.told.iter().map(|words| Changes {
        words,
        cells: judged.comparisons.iter().filter_map(|it| Some((it, it.change(&words.key)?))).collect(),
    });
    let all: Vec<Changes> = of_measure.filter(|it| it.matters() || is_headline(&it.words.key)).collect();
    let all = highest_first(all, Changes::weight);
    let (mut charts, mut shown) = (vec![ladder(analysis)], 0);
    for changes in all.iter().filter(|changes| !changes.cells.is_empty()) {
        // One step would speak for the whole ladder, and one comparison has its bars in its table.
        let is_step = changes.words.key != without_step(&changes.words.key);
        let is_shown = changes.matters()
            && changes.cells.len() > 1
            && !is_step
            && !echoes_length(&changes.words.key)
            && shown < MOST_ON_PAGE;
        shown += usize::from(is_shown);
        let grid = changes.by_cell(analysis).map(|chart| chart.on_page_if(is_shown));
        let forest = changes.by_variant().map(|chart| chart.on_page_if(is_shown && grid.is_none()));
        charts.extend([grid, forest]);
    }
    charts.push(skill(analysis));
    charts
}

fn skill(analysis: &Analysis) -> Option<Chart> {
    let edges = analysis.tables.iter().flat_map(|table| {
        let name = full_name(analysis.settings, table.spec.variant);
        Step::all(table.spec.variant).into_iter().map(move |step| Dot {
            label: if table.spec.variant.has_ladder() {
                format!("{name}, step {}", step.number)
            } else {
                name.clone()
            },
            estimate: Style::of(Unit::Edge).scaled(table.estimate(&step.edge)),
            is_filled: true,
        })
    });
    let caption = format!(
        "One stronger {} at a table of weaker ones, with 95% ranges. A game of pure luck would lie at zero.",
        if Terms::of_all(&analysis.settings.variants).has_teams { "bot or team" } else { "bot" }
    );
    let scale = advantage_scale("reward for skill (percentage points)");
    let chart = Chart::new("skill", "Luck or skill?", &caption, scale, Shape::Forest(edges.collect()))?;
    Some(chart.on_page_if(!analysis.has_skill_forfeits))
}

/// Lays out (row, place, value) cells, with rows and places in the order in which they first come.
fn pivot(x_title: &str, cells: impl Iterator<Item = (String, String, Estimate)>) -> Series {
    let (mut places, mut rows): (Vec<String>, Vec<(String, Vec<Estimate>)>) = Default::default();
    let (mut columns, mut lines) = (HashMap::new(), HashMap::new());
    for (row, place, estimate) in cells {
        let column = *columns.entry(place).or_insert_with_key(|place| {
            places.push(place.clone());
            places.len() - 1
        });
        let line = *lines.entry(row).or_insert_with_key(|row| {
            rows.push((row.clone(), Vec::new()));
            rows.len() - 1
        });
        rows[line].1.resize(places.len(), Estimate::default());
        rows[line].1[column] = estimate;
    }
    Series { x_title: x_title.into(), places, rows }
}

pub(super) fn tournament(all: &[Standings]) -> Vec<Option<Chart>> {
    /// About a moderate gain in wins at a table of two.
    const ELO_REACH: f64 = 20.0;
    let name = |standings: &Standings, entrant: usize| standings.variant.bots[entrant].label.clone();
    let full_name = |standings: &Standings, entrant| match all.len() {
        1 => name(standings, entrant),
        _ => format!("{}: {}", standings.variant.label, name(standings, entrant)),
    };
    let ranked =
        || all.iter().flat_map(|standings| standings.order().into_iter().map(move |it| (standings, it)));
    let dots = ranked().map(|(standings, entrant)| Dot {
        label: full_name(standings, entrant),
        estimate: standings.ratings[entrant],
        is_filled: true,
    });
    let elo = Scale::about_zero("rating (Elo), with its 95% range", ELO_REACH);
    let ratings = Chart::new(
        "ratings",
        "Ratings",
        "The first entrant is at 0.",
        elo.clone(),
        Shape::Forest(dots.collect()),
    );

    let entrants =
        all.iter().flat_map(|standings| (0..standings.ratings.len()).map(move |it| (standings, it)));
    let cells =
        entrants.map(|(it, entrant)| (it.variant.label.clone(), name(it, entrant), it.ratings[entrant]));
    let (caption, shape) = ("Entrants are in the order given.", Shape::of_series(pivot("entrant", cells)));
    let by_variant =
        Chart::new("ladder", "Ratings under each variant", caption, elo, shape).filter(|_| all.len() > 1);

    let cells = ranked().flat_map(|(standings, bot)| {
        standings.order().into_iter().map(move |opponent| {
            let edge = standings
                .matchups
                .get(&(bot, opponent))
                .map(|it| Style::of(Unit::Edge).scaled(it.showing.edge()));
            (full_name(standings, bot), name(standings, opponent), edge.unwrap_or_default())
        })
    });
    let caption = match all.iter().any(|standings| Terms::of(standings.variant).has_teams) {
        true => "The row's bot plays one side, and the column's every other. Blue favors the row.",
        false => "The row's bot among copies of the column's. Blue favors the row.",
    };
    let shape = Shape::HeatMap(pivot("opponent", cells));
    vec![ratings, by_variant, Chart::new("matchups", "Matchups", caption, advantage_scale(ADVANTAGE), shape)]
}

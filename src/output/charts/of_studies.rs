//! The charts of comparisons and tournaments.

use super::heat_map::heat_map;
use super::{Dot, Gallery, Series};
use crate::error::Result;
use crate::output::{Headline, Style, Terms, headlines};
use crate::stats::{Estimate, Unit};
use crate::study::{Analysis, Standings, Step};
use std::collections::HashMap;

/// When a bot's parameter is the treatment: its strength at each value.
fn ladder(gallery: &mut Gallery, analysis: &Analysis) -> Result<()> {
    let Some(axis) = analysis.settings.axes.first().filter(|axis| axis.starts_with("bot.0")) else {
        return Ok(());
    };
    let cells = analysis.tables.iter().map(|table| {
        let variant = table.spec.variant;
        let row = if variant.levels.len() > 1 { variant.levels[1..].join(", ") } else { "entry 0".into() };
        let edge = Style::of(Unit::Edge).scaled(table.entry(0).edge());
        (row, variant.levels[0].clone(), edge)
    });
    let texts = ["ladder", &format!("Strength of entry 0, by {axis}"), "Ranges are 95% intervals."];
    gallery.series(texts, pivot(axis, "win rate less fair share (points)", 0.0, cells))
}

pub(super) fn comparison(gallery: &mut Gallery, analysis: &Analysis) -> Result<()> {
    ladder(gallery, analysis)?;
    for Headline { metric: name, theme, chart } in headlines(analysis) {
        let Some((measure, chart)) = analysis.tables[0].measure(name).zip(chart) else { continue };
        let style = Style::of_difference(measure.unit);
        let compared =
            || analysis.comparisons().filter_map(|(table, _)| Some((table, table.contrast(name)?)));
        let axis = format!("change in {}{}", measure.title, style.unit_name());
        if let [treatment, second, rest @ ..] = analysis.settings.axes.as_slice() {
            let cells = compared().map(|(table, contrast)| {
                let levels = &table.spec.variant.levels;
                let named = [treatment].into_iter().chain(rest).zip(levels[..1].iter().chain(&levels[2..]));
                let row: Vec<String> = named
                    .map(|(axis, level)| {
                        if ["variant", "effects"].contains(&&**axis) {
                            level.clone()
                        } else {
                            format!("{axis}={level}")
                        }
                    })
                    .collect();
                (row.join(";"), levels[1].clone(), style.scaled(contrast.difference.estimate))
            });
            let title = format!("{theme}: change in {}, by {second}", measure.title);
            let caption = "Each point is compared with the baseline at the same place in the grid. Ranges are 95% intervals.";
            gallery.series(
                [&format!("grid_{chart}"), &title, caption],
                pivot(second, &axis.replace("percentage ", ""), 0.0, cells),
            )?;
        }
        let dots = compared().map(|(table, contrast)| Dot {
            label: table.spec.label.clone(),
            estimate: style.scaled(contrast.difference.estimate),
            is_filled: contrast.is_clear(),
        });
        let title = format!("{theme}: {} against the baseline", measure.title);
        let caption = "A filled dot stands out from noise (Holm's adjusted p < 0.05); a hollow one does not.";
        let texts = [&format!("difference_{chart}"), &title, &format!("{axis}, with 95% interval"), caption];
        gallery.forest(texts, &dots.collect::<Vec<_>>(), Some(0.0))?;
    }
    let edges = analysis.tables.iter().flat_map(|table| {
        Step::all(table.spec.variant).into_iter().map(|step| Dot {
            label: match table.spec.variant.has_ladder() {
                true => format!("{}, step {}", table.spec.label, step.number),
                false => table.spec.label.clone(),
            },
            estimate: Style::of(Unit::Edge).scaled(table.estimate(&step.edge)),
            is_filled: true,
        })
    });
    let axis = "stronger bot's gain over its fair share (percentage points)";
    let caption = format!(
        "One stronger {} at a table of weaker ones, with 95% intervals. A game of pure luck would lie at zero.",
        if Terms::of_all(&analysis.settings.variants).has_teams { "bot or team" } else { "bot" }
    );
    gallery.forest(["skill", "Luck or skill", axis, &caption], &edges.collect::<Vec<_>>(), Some(0.0))
}

/// Lays out (row, place, value) cells, with rows and places in the order in which they first come.
fn pivot(
    x_title: &str,
    y_title: &str,
    reference: f64,
    cells: impl Iterator<Item = (String, String, Estimate)>,
) -> Series {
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
    Series { x_title: x_title.into(), y_title: y_title.into(), places, rows, reference: Some(reference) }
}

pub(super) fn tournament(gallery: &mut Gallery, all: &[Standings]) -> Result<()> {
    let name = |standings: &Standings, entrant: usize| standings.variant.bots[entrant].label.clone();
    let full_name = |standings: &Standings, entrant| match all.len() {
        1 => name(standings, entrant),
        _ => format!("{}: {}", standings.variant.label, name(standings, entrant)),
    };
    let ranked = all
        .iter()
        .flat_map(|standings| standings.order().into_iter().map(move |entrant| (standings, entrant)));
    let dots = ranked.map(|(standings, entrant)| Dot {
        label: full_name(standings, entrant),
        estimate: standings.ratings[entrant],
        is_filled: true,
    });
    let texts = [
        "ratings",
        "Ratings",
        "Elo, with 95% interval",
        "Bradley-Terry ratings, with the first entrant at 0.",
    ];
    gallery.forest(texts, &dots.collect::<Vec<_>>(), Some(0.0))?;

    let entrants = || {
        all.iter().flat_map(|standings| (0..standings.ratings.len()).map(move |entrant| (standings, entrant)))
    };
    if all.len() > 1 {
        let cells = entrants().map(|(standings, entrant)| {
            (standings.variant.label.clone(), name(standings, entrant), standings.ratings[entrant])
        });
        let texts = [
            "ladder",
            "Ratings under each variant",
            "Entrants are in the order given. Ranges are 95% intervals.",
        ];
        gallery.series(texts, pivot("entrant", "Elo", 0.0, cells))?;
    }
    let cells = entrants().flat_map(|(standings, bot)| {
        (0..standings.ratings.len()).map(move |opponent| {
            let edge =
                standings.showings.get(&(bot, opponent)).map(|it| Style::of(Unit::Edge).scaled(it.edge()));
            (format!("{} [{bot}]", full_name(standings, bot)), opponent.to_string(), edge.unwrap_or_default())
        })
    });
    let series = pivot("opponent, by its number", "win rate less fair share (points)", 0.0, cells);
    let caption = match all.iter().any(|standings| Terms::of(standings.variant).has_teams) {
        true => "The row's bot plays one side, and the column's every other. Blue favors the row.",
        false => "The row's bot among copies of the column's. Blue favors the row.",
    };
    gallery.draw(["matchups", "Matchups", caption], series, heat_map)
}

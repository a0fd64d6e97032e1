//! Chooses a run's charts, and shapes its estimates for them.

mod canvas;
mod forest;
mod heat_map;
mod lines;
mod of_games;
mod of_studies;

use crate::error::Result;
use crate::sim::Question;
use crate::study::Analysis;
use forest::Dot;
use lines::Series;
use serde::Serialize;

/// A chart with more rows than this would not be read; the CSV files have them all.
const MOST_ROWS: usize = 120;

#[derive(Serialize)]
pub(super) struct Chart {
    pub name: String,
    pub caption: String,
    pub svg: String,
}

#[derive(Default)]
struct Gallery(Vec<Chart>);

impl Gallery {
    fn add(&mut self, name: &str, caption: &str, rows: usize, svg: String) {
        debug_assert!(crate::store::CHARTS.contains(&name));
        let cut = if rows > MOST_ROWS {
            format!(" Only the first {MOST_ROWS} of {rows} rows are drawn.")
        } else {
            String::new()
        };
        self.0.push(Chart { name: name.to_owned(), caption: format!("{caption}{cut}"), svg });
    }

    fn forest(
        &mut self,
        [name, title, axis, caption]: [&str; 4],
        dots: &[Dot],
        reference: Option<f64>,
    ) -> Result<()> {
        if dots.iter().any(|dot| dot.estimate.value.is_some()) {
            self.add(
                name,
                caption,
                dots.len(),
                forest::forest(title, axis, &dots[..dots.len().min(MOST_ROWS)], reference)?,
            );
        }
        Ok(())
    }

    /// Lines while each series can have a color of its own, else a heat map.
    fn series(&mut self, texts: [&str; 3], series: Series) -> Result<()> {
        let draw = if series.rows.len() <= canvas::PALETTE.len() { lines::lines } else { heat_map::heat_map };
        self.draw(texts, series, draw)
    }

    fn draw(
        &mut self,
        [name, title, caption]: [&str; 3],
        mut series: Series,
        draw: fn(&str, &Series) -> Result<String>,
    ) -> Result<()> {
        let rows = series.rows.len();
        series.rows.truncate(MOST_ROWS);
        if series.rows.iter().flat_map(|(_, values)| values).any(|estimate| estimate.value.is_some()) {
            self.add(name, caption, rows, draw(title, &series)?);
        }
        Ok(())
    }
}

pub(super) fn all(analysis: &Analysis) -> Result<Vec<Chart>> {
    let mut gallery = Gallery::default();
    if analysis.settings.command == Question::Tournament {
        of_studies::tournament(&mut gallery, &analysis.standings())?;
        return Ok(gallery.0);
    }
    let is_about_cards = analysis.settings.command == Question::Cards;
    if is_about_cards {
        of_games::cards(&mut gallery, analysis)?;
    }
    of_studies::comparison(&mut gallery, analysis)?;
    of_games::lengths(&mut gallery, analysis)?;
    of_games::seats(&mut gallery, analysis)?;
    of_games::bots(&mut gallery, analysis)?;
    if !is_about_cards {
        of_games::cards(&mut gallery, analysis)?;
    }
    of_games::stacks(&mut gallery, analysis)?;
    Ok(gallery.0)
}

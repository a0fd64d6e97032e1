//! Chooses a run's charts, shapes its estimates for them, and lays them out for the page and for their files.

mod chart;
mod figure;
mod labels;
mod of_games;
mod of_studies;

pub(super) use chart::{Chart, Dot, Scale, Scatter, Series, Shape, Spot, Standing};

use super::changes::Judged;
use crate::sim::Question;

pub(super) fn all(judged: &Judged) -> Vec<Chart> {
    let analysis = judged.analysis;
    let charts = match analysis.settings.command {
        _ if analysis.settings.only_game.is_some() => Vec::new(),
        Question::Tournament => of_studies::tournament(&analysis.standings()),
        _ => {
            let mut charts = of_studies::comparison(judged);
            charts.extend([of_games::lengths(analysis), of_games::seats(judged), of_games::bots(analysis)]);
            charts.extend([of_games::cards(analysis), of_games::stacks(analysis)]);
            charts
        }
    };
    charts.into_iter().flatten().collect()
}

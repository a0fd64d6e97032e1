//! Chooses a run's charts, and lays them out for the page and for their files.

mod axis;
mod chart;
mod labels;
mod of_games;
mod of_studies;

pub(super) use axis::Scale;
pub(super) use chart::{Chart, Spot};
pub(super) use of_studies::by_variant;

use super::changes::Judged;
use crate::sim::Question;

pub(super) fn all(judged: &Judged) -> Vec<Chart> {
    let charts = match judged.analysis.settings.command {
        _ if judged.analysis.settings.only_game.is_some() => Vec::new(),
        Question::Tournament => of_studies::tournament(&judged.analysis.standings()),
        _ => of_studies::comparison(judged).into_iter().chain(of_games::all(judged)).collect(),
    };
    charts.into_iter().flatten().collect()
}

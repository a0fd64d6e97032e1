//! The answer in plain words, and what backs it.

mod answer;
mod cards;
mod comparison;
mod games;
mod grid;
mod skill;
mod table;
mod tournament;

pub(super) use answer::sentences;
pub(super) use comparison::{each_in_full, ranking};
pub(super) use games::{in_play, only_game};
pub(super) use skill::doubts;

use super::changes::Judged;
use super::names::treatment;
use super::report::Chapter;
use crate::sim::Question;
use crate::store::Run;

/// The user's own question, or the one that the command asks.
pub(super) fn question(run: &Run) -> String {
    let settings = &run.manifest.settings;
    let first = treatment(settings, &settings.variants[0]);
    let asked = || match (settings.command, settings.axes.first(), settings.variants.as_slice()) {
        (Question::Compare, Some(axis), _) if axis != "variant" => format!("What does changing {axis} do?"),
        (Question::Compare, _, [_, only]) => format!("What does {} change?", only.label),
        (Question::Compare, ..) => "How do these variants differ?".into(),
        (Question::Cards, ..) => format!("What does each card do in {first}?"),
        (Question::Tournament, ..) => "Which bot is stronger, and by how much?".into(),
        (_, Some(_), _) => "What happens when these bots play these variants?".into(),
        (_, None, _) => format!("What happens when these bots play {first}?"),
    };
    let own = run.manifest.question.clone();
    settings.only_game.map(|game| format!("How does game {game} go?")).or(own).unwrap_or_else(asked)
}

/// The answer, and the chapters that back it.
pub(super) fn of_figures(judged: &Judged) -> (String, Vec<Chapter>) {
    let compared = |answer, findings| {
        let chapters = [("What changes", findings), ("The baseline", table::baselines(judged))];
        (answer, Chapter::all(chapters))
    };
    match judged.analysis.settings.command {
        _ if judged.analysis.totals.deals == 0 => ("No game has finished yet.".into(), Vec::new()),
        Question::Tournament => tournament::findings(judged.analysis),
        Question::Cards => compared(cards::answer(judged), cards::findings(judged)),
        Question::Compare => compared(answer::of_comparisons(judged), comparison::findings(judged)),
        _ => (table::answer(judged), Chapter::all([("What happens", table::baselines(judged))])),
    }
}

#[cfg(test)]
mod tests;

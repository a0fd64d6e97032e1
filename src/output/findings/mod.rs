//! The answer in plain words, and what backs it.

mod answer;
mod cards;
mod comparison;
mod finding;
mod games;
mod grid;
mod skill;
mod table;
mod tournament;

use super::changes::Judged;
use super::names::treatment;
use crate::sim::Question;
use crate::store::Run;
pub(super) use finding::{ChangeRow, Chapter, Excerpt, Finding, Findings};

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

impl Findings {
    /// `records` are those of `--only-game`, if it has just been played.
    pub fn new(run: &Run, judged: &Judged, records: Option<Vec<u8>>) -> Self {
        if run.manifest.settings.only_game.is_some() && run.totals().deals > 0 {
            return games::only_game(run, judged.analysis, records);
        }
        let mut findings = Self::of_figures(judged);
        let in_play = Chapter { heading: "The change in play", findings: games::in_play(run, judged) };
        findings.chapters.insert(findings.chapters.len().min(1), in_play);
        findings.chapters.retain(|chapter| !chapter.findings.is_empty());
        findings
    }

    fn of_figures(judged: &Judged) -> Self {
        let analysis = judged.analysis;
        let described = |heading| Chapter { heading, findings: table::baselines(judged) };
        let (answer, chapters) = match analysis.settings.command {
            _ if analysis.totals.deals == 0 => ("No game has finished yet.".into(), Vec::new()),
            Question::Tournament => return tournament::findings(analysis),
            Question::Cards | Question::Compare => {
                let is_about_cards = analysis.settings.command == Question::Cards;
                let findings =
                    if is_about_cards { cards::findings(judged) } else { comparison::findings(judged) };
                (
                    answer::of_comparisons(judged),
                    vec![Chapter { heading: "What changes", findings }, described("The baseline")],
                )
            }
            _ => (table::answer(judged), vec![described("What happens")]),
        };
        Self { answer, chapters }
    }
}

#[cfg(test)]
mod tests;

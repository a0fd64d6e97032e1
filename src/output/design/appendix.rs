//! The end of a design study's page: what was searched, the winner's rule sheet, and the terms.

use super::Wording;
use crate::input::counted;
use crate::output::glossary::{Term, bot_terms, general_terms};
use crate::output::scope::pace_in_words;
use crate::output::setup::{Setup, between, departures_sheet};
use crate::output::{RuleSheet, Sheet};

/// A longer list of values is cut short.
const MOST_VALUES: usize = 12;

const TERMS: [(&str, &str); 3] = [
    (
        "Design",
        "One rule set among those that were searched. The finalists are the few that were measured again, on deals that the search never saw.",
    ),
    (
        "Pareto front",
        "The finalists that meet every wish, and that no other such finalist beats on all goals at once. The winner was chosen before the fresh deals, so by their luck it can fall just behind.",
    ),
    ("Standing", "Whether a design is on the Pareto front, only fits the wishes, or misses one of them."),
];

pub(super) fn setup(wording: &Wording) -> Setup {
    let (outcome, spec, design) = (wording.outcome, wording.outcome.spec, &wording.outcome.designs[0]);
    let varied = spec.vary.iter().map(|varied| {
        let values = match &varied.values[..] {
            [first, second, .., last] if varied.values.len() > MOST_VALUES => {
                format!("{first}, {second}, …, {last} ({})", counted(varied.values.len() as u64, "value"))
            }
            values => values.join(", "),
        };
        let [start, own] =
            [&spec.rules, &design.rules].map(|rules| rules.get(&varied.key).unwrap_or("-".into()));
        vec![varied.key.clone(), values, start, own]
    });
    let header = ["Option", "Values", "Starting rules", "This design"];
    let departures = between(&design.rules, &spec.rules);
    let mut sheet = RuleSheet::new(&format!("the {} design", design.name), &design.rules);
    sheet.mark(&departures);
    let title = format!("What the {} design changes in {}", design.name, spec.base);
    let changes =
        (!departures.is_empty()).then(|| departures_sheet(&title, [header[2], header[3]], departures));
    let mut seating = vec![format!(
        "The search took {}, and chose the finalists. The bots change seats from game to game, so each has every seat equally often.",
        wording.terms.counted(outcome.search_games)
    )];
    seating.extend(spec.pace.map(pace_in_words).map(|words| words + "."));
    Setup {
        tables: Sheet::new("What was searched", &header, usize::MAX, varied),
        seating,
        changes: changes.into_iter().collect(),
        marks: sheet.has_marks().then_some("The marked rules differ from the starting rules."),
        rules: vec![sheet.shortened()],
    }
}

pub(super) fn terms(wording: &Wording) -> Vec<Term> {
    let spec = wording.outcome.spec;
    let mut quantities = spec.measured();
    quantities.extend(wording.headlines.iter().filter(|it| !spec.measured().contains(it)));
    let measures = quantities.into_iter().map(|quantity| wording.words(quantity));
    let measures =
        measures.chain(spec.has_skill().then(|| wording.second_step())).map(|words| Term::of_measure(&words));
    let bots = bot_terms(spec.bots().iter().map(|bot| bot.kind).collect());
    TERMS.map(Term::new).into_iter().chain(general_terms()).chain(measures).chain(bots).collect()
}

//! The CSV files of a design study. `docs/design.md` describes every column.

use super::{changes_in_words, rules_file_name};
use crate::error::Result;
use crate::output::csv_files::{Cells, file, row};
use crate::store::Drawn;
use crate::study::SKILL_EDGE;
use crate::study::design::{Design, Outcome, Quantity, SECOND_STEP};

/// With the steps whose gains they hold.
const GAINS: [(&str, &str); 2] = [("skill_gain", SKILL_EDGE), ("skill_gain_step_2", SECOND_STEP)];

pub(super) fn all(outcome: &Outcome) -> Result<Drawn> {
    let start = std::slice::from_ref(&outcome.start);
    Ok(vec![
        designs("designs", outcome, &outcome.designs)?,
        designs("baseline", outcome, start)?,
        contributions(outcome)?,
    ])
}

fn designs(name: &str, outcome: &Outcome, designs: &[Design]) -> Result<(String, Vec<u8>)> {
    let (spec, has_skill) = (outcome.spec, outcome.spec.has_skill());
    let figures: Vec<&str> =
        spec.measured().iter().map(|it| it.name()).chain(has_skill.then_some(SECOND_STEP)).collect();
    let gains = &GAINS[..if has_skill { GAINS.len() } else { 0 }];
    let mut columns = vec!["design,players,is_best,meets_wants,on_front,rules_file,changes".to_owned()];
    columns.extend(spec.vary.iter().map(|varied| varied.key.clone()));
    columns.push("games".into());
    let estimates = figures.iter().chain(gains.iter().map(|(column, _)| column));
    columns.extend(estimates.map(|name| format!("{name},{name}_ci_low,{name}_ci_high")));
    columns.extend(has_skill.then(|| "skill_check".into()));

    let mut rows = Vec::new();
    for design in designs {
        let (label, rules_file) = (changes_in_words(design, ";"), rules_file_name(outcome, design));
        let is_best = design.fits() && design.name == outcome.designs[0].name;
        for (size, table) in spec.tables.iter().enumerate() {
            let mut cells = row![
                &*label,
                &*design.name,
                table.players as u64,
                is_best,
                design.fits(),
                design.is_on_front
            ];
            cells.extend(row![rules_file.as_deref(), design.changes.len() as u64]);
            cells
                .extend(spec.vary.iter().flat_map(|varied| design.rules.get(&varied.key).as_deref().cells()));
            cells.extend(design.figures.at(Quantity::Finished.name(), size).games.cells());
            cells.extend(figures.iter().flat_map(|name| design.figures.at(name, size).cells()));
            cells.extend(gains.iter().flat_map(|(_, step)| design.gains.at(step, size).cells()));
            cells.extend(has_skill.then(|| design.skill_check().name().into()));
            rows.push(cells);
        }
    }
    file(name, &columns.join(","), rows)
}

fn contributions(outcome: &Outcome) -> Result<(String, Vec<u8>)> {
    let (label, mut rows) = (changes_in_words(&outcome.designs[0], ";"), Vec::new());
    let metrics: Vec<Quantity> =
        outcome.spec.measured().into_iter().filter(|&it| it != Quantity::Finished).collect();
    for part in &outcome.contributions {
        for (size, table) in outcome.spec.tables.iter().enumerate() {
            rows.extend(metrics.iter().map(|metric| {
                let effect = part.effects.as_ref().map(|it| it.at(metric.name(), size)).unwrap_or_default();
                row![
                    &*label,
                    table.players as u64,
                    &*part.change.key,
                    &*part.change.value,
                    metric.name(),
                    effect
                ]
            }));
        }
    }
    file("contributions", "players,setting,value,metric,difference,ci_low,ci_high", rows)
}

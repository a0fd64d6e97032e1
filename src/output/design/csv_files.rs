//! The CSV files of a design study. `docs/design.md` describes every column.

use crate::error::Result;
use crate::output::changes::Judged;
use crate::output::csv_files::{cells, file, over_players};
use crate::sim::csv_text;
use crate::stats::Estimate;
use crate::store::Drawn;
use crate::study::design::{Design, DesignResults, DesignSpec, Quantity, SECOND_STEP};
use crate::study::{Analysis, SKILL_EDGE};

/// With the steps whose gains they hold.
const GAINS: [(&str, &str); 2] = [("skill_gain", SKILL_EDGE), ("skill_gain_step_2", SECOND_STEP)];

pub(super) fn all(results: &DesignResults, finals: &Judged, parts: &Analysis) -> Result<Drawn> {
    let own = [
        designs("designs", results.spec, &results.designs),
        designs("baseline", results.spec, std::slice::from_ref(&results.start)),
        contributions(results.spec, &results.designs[0], parts),
    ];
    own.into_iter().chain(over_players(finals)).collect()
}

fn designs(name: &str, spec: &DesignSpec, designs: &[Design]) -> Result<(String, Vec<u8>)> {
    let has_skill = spec.has_skill();
    let figures: Vec<String> =
        spec.measured().iter().map(Quantity::name).chain(has_skill.then(|| SECOND_STEP.into())).collect();
    let gains = &GAINS[..if has_skill { GAINS.len() } else { 0 }];
    let mut columns = vec!["design,players,is_best,meets_wants,on_front,rules_file,changes".to_owned()];
    columns.extend(spec.vary.iter().map(|varied| varied.key.clone()));
    columns.push("games".into());
    let estimates = figures.iter().map(String::as_str).chain(gains.iter().map(|it| it.0));
    columns.extend(estimates.map(|name| format!("{name},{name}_ci_low,{name}_ci_high")));
    columns.extend(has_skill.then(|| "skill_check".into()));

    let mut rows = Vec::new();
    for design in designs {
        let standing = (design.name == "best", design.fits(), design.is_on_front);
        for (size, table) in spec.tables.iter().enumerate() {
            let about = (&design.name, table.players, standing, design.rules_file(), design.changes.len());
            let values: Vec<_> =
                spec.vary.iter().map(|it| design.rules.get(&it.key).map(|it| csv_text(&it))).collect();
            let estimates = figures.iter().map(|name| design.figure(name, size));
            let estimates: Vec<_> =
                estimates.chain(gains.iter().map(|it| design.gain(it.1, size))).map(cells).collect();
            let games = design.figure(&Quantity::Finished.name(), size).games;
            let check: Vec<&str> = Vec::from_iter(has_skill.then(|| design.skill_check().into()));
            rows.push((design.changes_in_words(";"), (about, values, games, estimates, check)));
        }
    }
    file(name, &columns.join(","), rows)
}

/// What a change contributes is what is lost without it.
fn contributions(spec: &DesignSpec, design: &Design, parts: &Analysis) -> Result<(String, Vec<u8>)> {
    let (label, mut rows) = (design.changes_in_words(";"), Vec::new());
    for change in &design.changes {
        let mut tables = parts.tables.iter().filter(|it| it.spec.variant.levels[0] == change.name_without());
        for (players, table) in spec.tables.iter().map(|size| (size.players, tables.next())) {
            for metric in spec
                .measured()
                .into_iter()
                .filter(|it| matches!(it, Quantity::Metric(_) | Quantity::WinRate(_)))
            {
                let lost =
                    table.and_then(|table| table.difference(&metric.name())).unwrap_or_default().estimate;
                let interval = lost.interval.map(|(low, high)| (-high, -low));
                let effect = cells(Estimate { value: lost.value.map(|value| -value), interval, ..lost });
                rows.push((
                    &label,
                    (players, csv_text(&change.key), csv_text(&change.value), metric.name(), effect),
                ));
            }
        }
    }
    file("contributions", "players,setting,value,metric,difference,ci_low,ci_high", rows)
}

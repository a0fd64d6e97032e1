//! `report.html`: one file that needs nothing else.

use super::charts::Chart;
use super::findings::{findings, question};
use super::sheets::{Sheet, scope, sheets};
use super::terms::table_size;
use super::warnings::warnings;
use super::{Style, thousands};
use crate::error::{Error, Result};
use crate::sim::{Question, Variant};
use crate::store::Run;
use crate::study::Analysis;
use minijinja::{Environment, context, value::Serde};

pub(super) fn report(run: &Run, analysis: &Analysis, charts: &[Chart]) -> Result<String> {
    let manifest = &run.manifest;
    let details: Vec<Sheet> = [settings(analysis)].into_iter().chain(all_differences(analysis)).collect();
    let values = context! {
        question => question(run),
        scope => scope(analysis, manifest.games_done),
        setting => describe(&analysis.settings.variants[0]).join("; "),
        is_varied => analysis.settings.variants.len() > 1,
        warnings => warnings(run, analysis),
        findings => Serde(findings(analysis)),
        charts => Serde(charts),
        sheets => Serde(sheets(analysis)),
        details => Serde(details),
        command => manifest.reproduction(None),
        version => manifest.version.clone(),
    };
    // The name's ending turns on the escaping of every value.
    let rendered = Environment::new().render_named_str("report.html", include_str!("report.html"), values);
    rendered
        .map(|page| super::valid_markup(&page))
        .map_err(|cause| Error::new(format!("cannot make the report: {cause}")))
}

/// Rules, seats and bots.
fn describe(variant: &Variant) -> [String; 3] {
    let (preset, base) = variant.rules.base();
    let changes = variant.rules.changes_from(base);
    let rules = changes.iter().fold(preset.to_owned(), |text, (key, value)| format!("{text}, {key}={value}"));
    let bots = variant.bots.chunk_by(|a, b| a.label == b.label).map(|same| match same.len() {
        1 => same[0].label.clone(),
        copies => format!("{copies} × {}", same[0].label),
    });
    [rules, table_size(variant), bots.collect::<Vec<_>>().join(", ")]
}

fn settings(analysis: &Analysis) -> Sheet {
    let settings = analysis.settings;
    let rows = settings
        .variants
        .iter()
        .map(|variant| [vec![variant.label.clone()], describe(variant).into()].concat());
    let seating = if settings.command == Question::Tournament {
        "duplicate deals".into()
    } else {
        format!("seating: {:?}", settings.seating)
    };
    Sheet::new(
        &format!("Settings ({})", seating.to_lowercase()),
        &["variant", "rules", "table", "bots"],
        4,
        rows,
    )
}

fn all_differences(analysis: &Analysis) -> Option<Sheet> {
    let rows = analysis
        .comparisons()
        .flat_map(|(table, _)| table.contrasts.iter().map(move |contrast| (table, contrast)));
    let rows = rows.filter_map(|(table, contrast)| {
        let (measure, estimate) = (table.measure(&contrast.name)?, contrast.difference.estimate);
        let p = contrast
            .p_adjusted
            .map_or("-".into(), |p| if p < 0.001 { "below 0.001".into() } else { format!("{p:.3}") });
        let (value, difference) = (
            Style::of(measure.unit).full(measure.estimate),
            Style::of_difference(measure.unit).full(estimate),
        );
        Some(vec![
            table.spec.label.clone(),
            contrast.name.clone(),
            value,
            difference,
            p,
            thousands(measure.estimate.games),
        ])
    });
    let header = ["variant", "metric", "value", "difference", "adjusted p", "games"];
    analysis.is_comparison().then(|| Sheet::new("Every metric against its baseline", &header, 2, rows))
}

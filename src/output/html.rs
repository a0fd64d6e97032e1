//! `report.html`: one file that needs nothing else, and has no script.

use super::Report;
use super::charts::Chart;
use super::glossary::glossary;
use super::setup::Setup;
use super::templates::render;
use crate::error::Result;
use crate::store::embedded_manifest;
use minijinja::{context, value::Serde};
use std::collections::BTreeMap;

impl Report<'_> {
    pub(super) fn page(&self, charts: &[Chart]) -> Result<String> {
        let (manifest, terms) = (&self.run.manifest, glossary(&self.judged));
        let places: BTreeMap<&str, usize> =
            terms.iter().enumerate().map(|(place, it)| (&*it.name, place)).collect();
        let figures: Vec<_> = charts.iter().filter(|chart| chart.is_on_page).map(Chart::figure).collect();
        let values = context! {
            question => self.question.clone(),
            findings => Serde(&self.findings),
            scope => self.scope.clone(),
            warnings => self.warnings.clone(),
            charts => Serde(figures),
            sheets => Serde(&self.sheets),
            setup => Serde(Setup::new(&self.judged)),
            term_places => Serde(places),
            terms => Serde(&terms),
            obstacle => manifest.why_no_page_repeats_it(),
            command => manifest.reproduction(None),
            manifest => embedded_manifest(self.run)?,
            version => manifest.version.clone(),
        };
        render("report.html", values)
    }
}

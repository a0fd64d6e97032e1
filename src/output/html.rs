//! `report.html`: one file that needs nothing else, and has no script.

use super::Account;
use super::charts::Chart;
use super::glossary::Term;
use super::setup::Setup;
use super::templates::render;
use crate::error::Result;
use crate::store::{Drawn, Manifest, Spec};
use minijinja::{context, value::Serde};
use std::collections::BTreeMap;

/// What a page says of its own making.
pub(super) struct Provenance {
    /// Why the page alone cannot repeat its study.
    obstacle: Option<String>,
    /// Whether `unolab replay` takes the page.
    can_find_games: bool,
    command: String,
    /// The element that holds the settings.
    manifest: String,
    version: String,
}

impl Provenance {
    pub fn of<S: Spec>(manifest: &Manifest<S>, command: String) -> Result<Self> {
        let (obstacle, version) = (manifest.why_no_page_repeats_it(), manifest.version.clone());
        Ok(Self { obstacle, can_find_games: !S::IS_DESIGN, command, manifest: manifest.embedded()?, version })
    }
}

impl Account {
    /// `report.html`, and a file for each chart.
    pub fn page_and_charts(
        &self,
        charts: &[Chart],
        setup: &Setup,
        terms: &[Term],
        provenance: Provenance,
    ) -> Result<Drawn> {
        let Provenance { obstacle, can_find_games, command, manifest, version } = provenance;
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
            setup => Serde(setup),
            term_places => Serde(places),
            terms => Serde(terms),
            obstacle,
            can_find_games,
            command,
            manifest,
            version,
        };
        let mut files = vec![("report.html".into(), render("report.html", values)?.into())];
        for chart in charts {
            files.push((format!("charts/{}.svg", chart.name), chart.svg()?.into()));
        }
        Ok(files)
    }
}

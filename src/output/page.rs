//! `report.html`: one file that needs nothing else, and has no script.

use super::report::{Provenance, Report};
use super::templates::render;
use crate::error::Result;
use crate::store::{Drawn, Manifest, Spec};
use minijinja::{context, value::Serde};
use std::collections::BTreeMap;

impl Provenance {
    pub fn of<S: Spec>(manifest: &Manifest<S>, command: String) -> Result<Self> {
        let (obstacle, version) = (manifest.why_no_page_repeats_it(), manifest.version.clone());
        Ok(Self { obstacle, can_find_games: !S::IS_DESIGN, command, manifest: manifest.embedded()?, version })
    }
}

impl Report {
    /// Every file that is made from the stored study, by its name in the folder.
    pub fn files(&self) -> Result<Drawn> {
        let places: BTreeMap<&str, usize> = self.terms.iter().map(|term| &*term.name).zip(0..).collect();
        let values = context! { report => Serde(self), term_places => Serde(places) };
        let mut files = self.data.clone();
        files.push(("report.html".into(), render("report.html", values)?.into()));
        for chart in &self.charts {
            files.push((format!("charts/{}.svg", chart.name), chart.svg()?.into()));
        }
        Ok(files)
    }
}

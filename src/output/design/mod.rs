//! The results of a design study: its tables, its rules files, and its report.

mod answer;
mod appendix;
mod charts;
mod csv_files;
mod sheets;
mod wording;

use super::account::Account;
use super::findings::Findings;
use super::html::Provenance;
use super::rules_file;
use crate::error::Result;
use crate::store::{Drawn, Manifest};
use crate::study::design::{DesignSpec, Outcome};
use wording::{Wording, changes_in_words, rules_file_name};

pub(crate) struct DesignReport<'a> {
    wording: Wording<'a>,
    manifest: &'a Manifest<DesignSpec>,
    account: Account,
}

impl<'a> DesignReport<'a> {
    pub fn new(outcome: &'a Outcome<'a>, manifest: &'a Manifest<DesignSpec>) -> Self {
        let wording = Wording::new(outcome);
        let account = Account {
            question: manifest.question.clone().unwrap_or_else(|| answer::question(&wording)),
            findings: Findings { answer: answer::answer(&wording), chapters: sheets::chapters(&wording) },
            scope: answer::scope(&wording),
            warnings: answer::warnings(&wording),
            sheets: sheets::by_size(&wording),
        };
        Self { wording, manifest, account }
    }

    pub fn summary(&self) -> String {
        self.account.summary("")
    }

    pub fn warnings(&self) -> Vec<String> {
        let has_no_winner = !self.wording.outcome.has_winner();
        let none = has_no_winner
            .then_some("no design was found that meets every wish; nearest.toml has the nearest.");
        none.map(String::from).into_iter().chain(self.account.warnings.clone()).collect()
    }

    /// Every file that is made from the stored study, by its name in the folder.
    pub fn files(&self) -> Result<Drawn> {
        let (wording, outcome) = (&self.wording, self.wording.outcome);
        let mut files = csv_files::all(outcome)?;
        for design in &outcome.designs {
            let origin = format!("# From `unolab design`: {}.\n", changes_in_words(design, ", "));
            let mut rules = design.rules.clone();
            rules.max_turns.is_auto = rules.has_default_limit();
            files.extend(
                rules_file_name(outcome, design).map(|name| (name, (origin + &rules_file(&rules)).into())),
            );
        }
        let charts = charts::all(wording);
        let (setup, terms) = (appendix::setup(wording), appendix::terms(wording));
        files.extend(self.account.page_and_charts(&charts, &setup, &terms, self.provenance()?)?);
        Ok(files)
    }

    fn provenance(&self) -> Result<Provenance> {
        let page = self.manifest.for_page();
        let command = format!("{} --seed {} --games {}", page.command_line, page.seed, page.games);
        Provenance::of(&page, command)
    }
}

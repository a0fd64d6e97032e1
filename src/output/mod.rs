//! Results for people and programs: CSV files, findings in words, tables, charts, the report and rule sheets.

mod account;
mod changes;
mod charts;
mod csv_files;
mod design;
mod findings;
mod glossary;
mod headlines;
mod html;
mod names;
mod numbers;
mod rule_sheet;
mod rules_file;
mod scope;
mod setup;
mod sheets;
mod size;
mod templates;
mod terminal;
mod terms;
mod tuning;
mod vocabulary;
mod warnings;

pub(crate) use crate::input::thousands;
pub(crate) use design::DesignReport;
pub(crate) use numbers::Style;
pub(crate) use rule_sheet::{RuleSheet, card_in_words, effect_in_words};
pub(crate) use rules_file::rules_file;
pub(crate) use sheets::Sheet;
pub(crate) use terminal::{fitted, render_sheet};
pub(crate) use vocabulary::key_called;

use crate::error::Result;
use crate::input::counted;
use crate::store::{Drawn, Run};
use crate::study::Analysis;
use account::Account;
use changes::Judged;
use findings::Findings;
use html::Provenance;
use setup::Setup;
use size::Size;
use terms::Terms;

/// All that is said of a run, for the terminal and the page alike.
pub(crate) struct Report<'a> {
    run: &'a Run,
    judged: Judged<'a>,
    account: Account,
}

impl<'a> Report<'a> {
    /// `records` are those of `--only-game`, if it has just been played.
    pub fn new(run: &'a Run, analysis: &'a Analysis<'a>, records: Option<Vec<u8>>) -> Self {
        let judged = Judged::new(analysis);
        let account = Account {
            question: findings::question(run),
            findings: Findings::new(run, &judged, records),
            scope: scope::scope(analysis, run.manifest.games_done),
            warnings: warnings::warnings(run, analysis),
            sheets: sheets::sheets(&judged),
        };
        Self { run, judged, account }
    }

    pub fn summary(&self) -> String {
        let has_sizes = !self.judged.comparisons.is_empty();
        self.account.summary(&if has_sizes { Size::thresholds_in_words() + "\n" } else { String::new() })
    }

    /// What the summary warns of, for those who do not read it.
    pub fn warnings(&self) -> Vec<String> {
        let forfeited: u64 = self.run.totals().forfeits.values().map(|table| table.games).sum();
        let forfeits = (forfeited > 0).then(|| {
            format!("a bot's fault forfeited {}; report.html lists the bots.", counted(forfeited, "game"))
        });
        forfeits.into_iter().chain(self.account.warnings.clone()).collect()
    }

    /// Every file that is made from the run's tallies, by its name in the folder.
    pub fn files(&self) -> Result<Drawn> {
        let judged = &self.judged;
        let mut files = csv_files::all(judged.analysis)?;
        let (charts, setup, terms) = (charts::all(judged), Setup::new(judged), glossary::glossary(judged));
        files.extend(self.account.page_and_charts(&charts, &setup, &terms, self.provenance()?)?);
        Ok(files)
    }

    fn provenance(&self) -> Result<Provenance> {
        let page = self.run.manifest.for_page();
        Provenance::of(&page, page.reproduction(None))
    }
}

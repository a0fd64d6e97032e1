//! Results for people and programs: CSV files, findings in words, tables, charts, the report and rule sheets.

mod benchmark;
mod calibration;
mod card_faces;
mod changes;
mod charts;
mod csv_files;
mod design;
mod findings;
mod glossary;
mod names;
mod numbers;
mod of_run;
mod page;
pub(crate) mod prompts;
mod report;
mod rule_sheet;
mod rules_file;
mod setup;
mod sheets;
mod templates;
mod terminal;
mod tuning;
mod vocabulary;
mod warnings;

#[cfg(any(test, feature = "browser"))]
pub(crate) use card_faces::CardFace;
pub(crate) use card_faces::printable_cards;
pub(crate) use report::{Report, Sheet};
pub(crate) use rule_sheet::RuleSheet;
pub(crate) use rules_file::rules_file;
pub(crate) use terminal::{fitted, render_sheet};
pub(crate) use vocabulary::key_called;

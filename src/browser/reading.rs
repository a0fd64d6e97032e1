//! Reads a rules file as it is being typed.

use super::form::Form;
use crate::error::Result;
use crate::input::{Node, files, read_toml};
use crate::output::{CardFace, RuleSheet, printable_cards};
use crate::rules::Options;
use serde::{Deserialize, Serialize};
use std::path::Path;

/// A rules file.
#[derive(Clone, Serialize, Deserialize)]
pub struct RulesText {
    /// With its ending.
    pub(super) name: String,
    pub(super) text: String,
}

/// What a rules file says. Each part is there if the text is right enough for it.
#[derive(Default, Serialize)]
pub struct Reading {
    pub(super) error: Option<String>,
    /// The preset that is nearest to the rules.
    base: Option<&'static str>,
    form: Option<Form>,
    /// With its departures from the earlier rules marked.
    sheet: Option<RuleSheet>,
    faces: Vec<CardFace>,
    /// On what the user may not have meant.
    pub(super) remarks: Vec<String>,
}

impl RulesText {
    pub(super) fn table(&self) -> Result<Node> {
        files::hand_over(&self.name, self.text.as_bytes());
        read_toml(Path::new(&self.name))
    }

    pub(super) fn options(&self) -> Result<Options> {
        Options::from_table(&self.table()?)
    }

    /// The preset that it names.
    fn base(&self) -> Options {
        let named = |table: Node| {
            table.entries().ok()?.into_iter().find(|(key, _)| key == "base")?.1.parse(Options::preset).ok()
        };
        self.table().ok().and_then(named).unwrap_or_default()
    }

    pub(super) fn title(&self, options: &Options) -> String {
        let stem = Path::new(&self.name).file_stem().unwrap_or_default().to_string_lossy();
        options.look.title.clone().unwrap_or(stem.into_owned())
    }

    /// `earlier` are the rules that these were made from, and `players` the seats of the table.
    pub fn read(&self, earlier: &Self, players: usize) -> Reading {
        let options = match self.options() {
            Ok(options) => options,
            Err(error) => return Reading { error: Some(error.to_string()), ..Reading::default() },
        };
        let form = Some(Form::of(&options, self.base().declared().len()));
        let rules = match options.at_any_table() {
            Ok(rules) => rules,
            Err(error) => return Reading { error: Some(error.to_string()), form, ..Reading::default() },
        };
        let earlier = earlier.options().unwrap_or_default();
        let mut sheet = RuleSheet::new(&self.title(&options), &options);
        sheet.mark(&sheet.departures_from(&RuleSheet::new("", &earlier)));
        let idle = |(key, _): (String, String)| {
            Some(format!("`{key}` has no effect {}.", options.why_idle(&key, players)?))
        };
        let remarks = options.changes_from(&earlier).into_iter().filter_map(idle).collect();
        Reading {
            error: None,
            base: Some(options.base().0),
            form,
            sheet: Some(sheet.shortened()),
            faces: CardFace::all(&rules),
            remarks,
        }
    }

    /// As `unolab rules --sheet html` writes it.
    pub fn printable_sheet(&self) -> Result<String> {
        let options = self.options()?.at_any_table()?.options;
        RuleSheet::new(&self.title(&options), &options).html()
    }

    /// As `unolab rules --cards` writes them.
    pub fn printable_cards(&self) -> Result<String> {
        let rules = self.options()?.at_any_table()?;
        printable_cards(&self.title(&rules.options), &rules)
    }
}

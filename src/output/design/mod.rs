//! The results of a design study: its tables, its rules files, and its report.

mod answer;
mod appendix;
mod charts;
mod csv_files;
mod sheets;

use super::account::Account;
use super::findings::Findings;
use super::html::Provenance;
use super::vocabulary::Words;
use super::{Terms, rules_file};
use crate::error::Result;
use crate::input::{capitalized, listed};
use crate::stats::Unit;
use crate::store::{Drawn, Manifest};
use crate::study::SKILL_EDGE;
use crate::study::design::{Bound, Brief, Demand, Design, Outcome, Quantity, SECOND_STEP};

/// An outcome, with the words for it.
pub(super) struct Wording<'a> {
    pub outcome: &'a Outcome<'a>,
    /// What the tables have a column for: the goals, the wishes, and then length and skill.
    pub headlines: Vec<Quantity>,
    terms: Terms,
}

impl<'a> Wording<'a> {
    fn new(outcome: &'a Outcome<'a>) -> Self {
        let (brief, designs) = (outcome.brief, || outcome.designs.iter().chain([&outcome.start]));
        let mut headlines = brief.quantities();
        let is_usual =
            |it: &Quantity| ["turns_mean", SKILL_EDGE].contains(&it.name()) && !headlines.contains(it);
        let usual: Vec<Quantity> = brief.measured().into_iter().filter(is_usual).collect();
        headlines.extend(usual);
        // That nearly all games end goes without saying.
        let is_finish_a_goal = brief.goals.iter().any(|goal| goal.metric == Quantity::Finished);
        if let Some(place) = headlines.iter().position(|&it| it == Quantity::Finished && !is_finish_a_goal) {
            headlines.remove(place);
            let is_below_all =
                |it: &Design| it.figures.overall(Quantity::Finished.name()).value < Some(0.995);
            headlines.extend(designs().any(is_below_all).then_some(Quantity::Finished));
        }
        let terms =
            Terms::new(designs().all(|it| it.rules.is_match()), designs().any(|it| it.rules.teams.0 > 0));
        Self { outcome, headlines, terms }
    }

    pub fn words(&self, quantity: Quantity) -> Words {
        let owner = if self.terms.has_teams { "team's" } else { "player's" };
        Words::of(quantity.name(), quantity.unit(), self.terms, owner)
    }

    fn second_step(&self) -> Words {
        let mut words = Words::of(SECOND_STEP, Unit::Edge, self.terms, "");
        words.definition = "The reward for skill with another pair of bots, which checks the first.".into();
        words
    }

    /// Whether the user wished for more than that games end.
    fn has_wishes(&self) -> bool {
        self.outcome.brief.want.iter().any(|wish| wish.metric != Quantity::Finished)
    }

    /// `2, 4 and 6 seats`.
    fn sizes(&self) -> String {
        let sizes: Vec<String> = self.outcome.brief.tables.iter().map(|it| it.players.to_string()).collect();
        listed(&sizes, "and") + " seats"
    }

    /// To follow a clause about a figure.
    pub fn over_sizes(&self) -> String {
        match self.outcome.brief.tables.len() {
            1 => String::new(),
            _ => format!(", as a mean over {}", self.sizes()),
        }
    }

    /// `at most 40 turns`, `from 30 turns to the starting rules' 50.1 turns`.
    fn range_in_words(&self, demand: &Demand) -> String {
        let (wish, style) = (&demand.wish, self.words(demand.wish.metric).style);
        let end = |bound: Option<Bound>, at: f64| {
            let figure = if at.is_finite() { format!(" ({})", style.exact(at)) } else { String::new() };
            Some(match bound? {
                Bound::Value(value) => style.as_given(value),
                Bound::TimesBase(1.0) => format!("that of the starting rules{figure}"),
                Bound::TimesBase(factor) => format!("{factor} times that of the starting rules{figure}"),
            })
        };
        match (end(wish.low, demand.range.0), end(wish.high, demand.range.1)) {
            (Some(low), Some(high)) => format!("from {low} to {high}"),
            (Some(low), None) => format!("at least {low}"),
            (None, high) => format!("at most {}", high.unwrap_or_default()),
        }
    }

    fn column(&self, quantity: Quantity) -> String {
        capitalized(&self.words(quantity).name)
    }
}

/// `hand_size=5, sets=true`, with this `separator`.
fn changes_in_words(design: &Design, separator: &str) -> String {
    let changes: Vec<String> = design.changes.iter().map(|change| change.settings.join(separator)).collect();
    if changes.is_empty() { "no change".into() } else { changes.join(separator) }
}

/// The first design has one in any case, so that the nearest can be played too.
fn rules_file_name(outcome: &Outcome, design: &Design) -> Option<String> {
    (design.is_on_front || design.name == outcome.designs[0].name).then(|| format!("{}.toml", design.name))
}

pub(crate) struct DesignReport<'a> {
    wording: Wording<'a>,
    manifest: &'a Manifest<Brief>,
    account: Account,
}

impl<'a> DesignReport<'a> {
    pub fn new(outcome: &'a Outcome<'a>, manifest: &'a Manifest<Brief>) -> Self {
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

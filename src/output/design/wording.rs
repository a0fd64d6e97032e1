//! The words for a design study's measures, ranges and changes.

use crate::input::{capitalized, listed};
use crate::output::Terms;
use crate::output::vocabulary::Words;
use crate::stats::Unit;
use crate::study::SKILL_EDGE;
use crate::study::design::{Bound, Demand, Design, Outcome, Quantity, SECOND_STEP};

/// An outcome, with the words for it.
pub(super) struct Wording<'a> {
    pub outcome: &'a Outcome<'a>,
    /// What the tables have a column for: the goals, the wishes, and then length and skill.
    pub headlines: Vec<Quantity>,
    pub terms: Terms,
}

impl<'a> Wording<'a> {
    pub fn new(outcome: &'a Outcome<'a>) -> Self {
        let (spec, designs) = (outcome.spec, || outcome.designs.iter().chain([&outcome.start]));
        let mut headlines = spec.quantities();
        let is_usual =
            |it: &Quantity| ["turns_mean", SKILL_EDGE].contains(&it.name()) && !headlines.contains(it);
        let usual: Vec<Quantity> = spec.measured().into_iter().filter(is_usual).collect();
        headlines.extend(usual);
        // That nearly all games end goes without saying.
        let is_finish_a_goal = spec.goals.iter().any(|goal| goal.metric == Quantity::Finished);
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

    pub fn second_step(&self) -> Words {
        let mut words = Words::of(SECOND_STEP, Unit::Edge, self.terms, "");
        words.definition = "The reward for skill with another pair of bots, which checks the first.".into();
        words
    }

    /// Whether the user wished for more than that games end.
    pub fn has_wishes(&self) -> bool {
        self.outcome.spec.want.iter().any(|wish| wish.metric != Quantity::Finished)
    }

    /// `2, 4 and 6 seats`.
    pub fn sizes(&self) -> String {
        let sizes: Vec<String> = self.outcome.spec.tables.iter().map(|it| it.players.to_string()).collect();
        listed(&sizes, "and") + " seats"
    }

    /// To follow a clause about a figure.
    pub fn over_sizes(&self) -> String {
        match self.outcome.spec.tables.len() {
            1 => String::new(),
            _ => format!(", as a mean over {}", self.sizes()),
        }
    }

    /// `at most 40 turns`, `from 30 turns to the starting rules' 50.1 turns`.
    pub fn range_in_words(&self, demand: &Demand) -> String {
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

    pub fn column(&self, quantity: Quantity) -> String {
        capitalized(&self.words(quantity).name)
    }
}

/// `hand_size=5, sets=true`, with this `separator`.
pub(super) fn changes_in_words(design: &Design, separator: &str) -> String {
    let changes: Vec<String> = design.changes.iter().map(|change| change.settings.join(separator)).collect();
    if changes.is_empty() { "no change".into() } else { changes.join(separator) }
}

/// The first design has one in any case, so that the nearest can be played too.
pub(super) fn rules_file_name(outcome: &Outcome, design: &Design) -> Option<String> {
    (design.is_on_front || design.name == outcome.designs[0].name).then(|| format!("{}.toml", design.name))
}

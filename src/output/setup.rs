//! What was played, in words: the tables, the rules, and what each variant changes in them.

use super::changes::{Comparison, Judged};
use super::names::{full_name, treatment};
use super::rule_sheet::Departure;
use super::terms::{bots_in_words, table_size};
use super::{RuleSheet, Sheet};
use crate::rules::Options;
use crate::sim::{Question, Seating, Settings, Variant};
use serde::Serialize;

/// A page spells out this many changes of the rules and whole rule sets; run.json has the rest.
const MOST_CHANGES: usize = 30;
const MOST_SHEETS: usize = 6;

#[derive(Serialize)]
pub(super) struct Setup {
    pub tables: Sheet,
    pub seating: Vec<String>,
    pub changes: Vec<Sheet>,
    pub rules: Vec<RuleSheet>,
    /// What a mark in the rules means, if there is any.
    pub marks: Option<&'static str>,
}

pub(super) fn between(rules: &Options, other: &Options) -> Vec<Departure> {
    RuleSheet::new("", rules).departures_from(&RuleSheet::new("", other))
}

pub(super) fn departures(comparison: &Comparison) -> Vec<Departure> {
    between(&comparison.table.spec.variant.rules, &comparison.base.spec.variant.rules)
}

pub(super) fn departures_sheet(title: &str, [before, after]: [&str; 2], departures: Vec<Departure>) -> Sheet {
    let row = |Departure { topic, before, after }| {
        let [before, after] =
            [before, after].map(|text: Option<String>| text.unwrap_or("No such rule.".into()));
        vec![topic, before, after]
    };
    Sheet::new(title, &["Rule", before, after], usize::MAX, departures.into_iter().map(row))
}

/// Early runs do not store where their rules came from, and it is not guessed.
pub(super) fn origin(variant: &Variant) -> String {
    let (preset, options) = variant.rules.base();
    let stored = variant.base.clone();
    stored.unwrap_or_else(|| if *options == variant.rules { preset.into() } else { "custom rules".into() })
}

fn tables(settings: &Settings) -> Sheet {
    let row = |variant: &Variant| {
        // A varied option is named even where it has its preset's value.
        let origin = origin(variant);
        let varied = variant.changes.iter().filter(|(key, _)| variant.rules.get(key).is_some());
        let unsaid = varied.map(|(key, value)| format!("{key}={value}")).filter(|it| !origin.contains(it));
        let rules = unsaid.fold(origin.clone(), |rules, setting| format!("{rules}, {setting}"));
        vec![full_name(settings, variant), rules, table_size(variant), bots_in_words(variant)]
    };
    Sheet::new(
        "Settings",
        &["Variant", "Rules", "Table", "Bots"],
        usize::MAX,
        settings.variants.iter().map(row),
    )
}

fn seating(settings: &Settings) -> Vec<String> {
    let seats = match settings.seating {
        Seating::Rotate => "The bots change seats from game to game, so each has every seat equally often.",
        Seating::Fixed => "Each bot keeps its seat.",
        Seating::Duplicate if !settings.shares_deals() => "Each bot has every seat equally often.",
        Seating::Duplicate => {
            "Each deal is played once with a bot in every seat, which evens out the luck of the cards."
        }
    };
    let skill = settings.variants[0].skill.as_ref().map(|bots| {
        let names: Vec<&str> = bots.iter().map(|bot| bot.label.as_str()).collect();
        format!(
            "Skill is measured at tables of its own, with each of these among copies of the next: {}.",
            names.join(", ")
        )
    });
    let deals = (!settings.shares_deals()).then(|| {
        "A program could remember hands that it has seen, so each of its games has a deal of its own.".into()
    });
    [seats.to_owned()].into_iter().chain(deals).chain(skill).collect()
}

impl Setup {
    pub fn new(judged: &Judged) -> Self {
        let settings = judged.analysis.settings;
        // The cells of a grid mostly share their rules.
        let mut distinct: Vec<&Comparison> = Vec::new();
        for comparison in &judged.comparisons {
            let rules =
                |it: &Comparison<'_>| [it.table, it.base].map(|table| table.spec.variant.rules.clone());
            if distinct.len() < MOST_CHANGES && distinct.iter().all(|known| rules(known) != rules(comparison))
            {
                distinct.push(comparison);
            }
        }
        let departures: Vec<(&Comparison, Vec<Departure>)> =
            distinct.into_iter().map(|it| (it, departures(it))).collect();

        let mut baselines: Vec<&Variant> = Vec::new();
        for variant in settings.variants.iter().filter(|variant| variant.baseline.is_none()) {
            if baselines.len() < MOST_SHEETS && baselines.iter().all(|known| known.rules != variant.rules) {
                baselines.push(variant);
            }
        }
        let is_comparison = !judged.comparisons.is_empty();
        let sheet_of = |variant: &Variant| {
            let mut sheet = RuleSheet::new(&origin(variant), &variant.rules);
            let own = departures.iter().filter(|(it, _)| it.base.spec.variant.rules == variant.rules);
            own.for_each(|(_, departures)| sheet.mark(departures));
            if !is_comparison {
                sheet.mark(&between(&variant.rules, &Options::default()));
            }
            sheet.shortened()
        };
        let rules: Vec<RuleSheet> = baselines.into_iter().map(sheet_of).collect();
        let marks = match is_comparison {
            true => "A variant changes the marked rules.",
            false => "The marked rules differ from the boxed game.",
        };

        let table_of = |(comparison, departures): (&Comparison, Vec<Departure>)| {
            let title = format!(
                "What {} changes in {}",
                treatment(settings, comparison.table.spec.variant),
                origin(comparison.base.spec.variant)
            );
            departures_sheet(&title, ["Baseline", "Variant"], departures)
        };
        // The ranking of the cards says what each does.
        let changes =
            departures.into_iter().filter(|(_, all)| !all.is_empty() && settings.command != Question::Cards);
        Self {
            tables: tables(settings),
            seating: seating(settings),
            changes: changes.map(table_of).collect(),
            marks: rules.iter().any(RuleSheet::has_marks).then_some(marks),
            rules,
        }
    }
}

//! What was played, in words: the tables, the rules, and what each variant changes in them.

use super::RuleSheet;
use super::changes::{Comparison, Judged};
use super::names::{full_name, table_size, treatment};
use super::report::Finding;
use super::rule_sheet::Departure;
use crate::input::thousands;
use crate::rules::Options;
use crate::sim::{Question, Seating, Settings, Variant};
use crate::study::{Analysis, origin_name};

/// A page spells out this many changes of the rules and whole rule sets; run.json has the rest.
const MOST_CHANGES: usize = 30;
const MOST_SHEETS: usize = 6;
/// With more changes or variants than these, their tables are folded away.
const MOST_CHANGES_SHOWN: usize = 6;
const MOST_VARIANTS_SHOWN: usize = 12;

pub(super) fn departures(rules: &Options, from: &Options) -> Vec<Departure> {
    RuleSheet::new("", rules).departures_from(&RuleSheet::new("", from))
}

/// Early runs do not store where their rules came from, and it is not guessed.
fn origin(variant: &Variant) -> String {
    let (preset, options) = variant.rules.base();
    let stored = variant.base.clone();
    let origin = stored
        .unwrap_or_else(|| if *options == variant.rules { preset.into() } else { "custom rules".into() });
    variant
        .rules
        .look
        .title
        .as_ref()
        .map_or(origin.clone(), |title| origin.replacen(origin_name(&origin), title, 1))
}

/// Each of a variant's bots, with how many of it there are in a row.
fn bots(variant: &Variant) -> impl Iterator<Item = (&str, usize)> {
    variant.bots.chunk_by(|a, b| a.label == b.label).map(|same| (&*same[0].label, same.len()))
}

/// One line on what was played.
pub(super) fn scope(analysis: &Analysis, games: u64) -> String {
    let (settings, nouns) = (analysis.settings, analysis.nouns());
    let shared = |of_variant: &dyn Fn(&Variant) -> String| {
        let first = of_variant(&settings.variants[0]);
        settings.variants.iter().all(|variant| of_variant(variant) == first).then_some(first)
    };
    let each = match settings.command {
        Question::Tournament => " for each pairing".into(),
        _ if settings.variants.len() > 1 => format!(" for each of {} variants", settings.variants.len()),
        _ => String::new(),
    };
    // Teams can give a table another size than its bots suggest.
    let size =
        shared(&|it| format!(", {} seats", it.players)).filter(|_| nouns.has_teams).unwrap_or_default();
    let forfeited = analysis.forfeited_games();
    let parts = [
        Some(format!("{}{each}{size}, seed {}", nouns.counted(games), settings.seed)),
        shared(&|it| format!("Rules: {}", origin(it)))
            .or_else(|| shared(&|it| format!("Base rules: {}", origin_name(&origin(it))))),
        shared(&|it| format!("Bots: {}", bots(it).map(|(label, _)| label).collect::<Vec<_>>().join(", ")))
            .filter(|_| settings.command != Question::Tournament),
        Some(Vec::from_iter(settings.variants[0].panel.iter().map(|bot| &*bot.label)).join(", "))
            .filter(|panel| !panel.is_empty())
            .map(|panel| format!("Panel: {panel}")),
        settings.pace.map(|pace| {
            format!(
                "Minutes assume {} seconds for each turn and {} for each card drawn; that pace was given, not measured",
                pace.turn_seconds, pace.draw_seconds
            )
        }),
        (forfeited > 0).then(|| format!("Forfeited games: {}", thousands(forfeited))),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(". ")
}

fn tables(settings: &Settings) -> Finding {
    let row = |variant: &Variant| {
        // A varied option is named even where it has its preset's value.
        let origin = origin(variant);
        let varied = variant.changes.iter().filter(|(key, _)| variant.rules.get(key).is_some());
        let unsaid = varied.map(|(key, value)| format!("{key}={value}")).filter(|it| !origin.contains(it));
        let rules = unsaid.fold(origin.clone(), |rules, setting| format!("{rules}, {setting}"));
        let bots = bots(variant)
            .map(|(bot, copies)| if copies > 1 { format!("{copies} × {bot}") } else { bot.into() });
        vec![full_name(settings, variant), rules, table_size(variant), bots.collect::<Vec<_>>().join(", ")]
    };
    let seats = match settings.seating {
        Seating::Rotate => "The bots change seats from game to game, so each has every seat equally often.",
        Seating::Fixed => "Each bot keeps its seat.",
        Seating::Duplicate if !settings.shares_deals() => "Each bot has every seat equally often.",
        Seating::Duplicate => {
            "Each deal is played once with a bot in every seat, which evens out the luck of the cards."
        }
    };
    let deals = (!settings.shares_deals()).then(|| {
        "A program could remember hands that it has seen, so each of its games has a deal of its own.".into()
    });
    let skill = settings.variants[0].skill.as_ref().map(|bots| {
        let names = bots.iter().map(|bot| bot.label.as_str()).collect::<Vec<_>>().join(", ");
        format!(
            "Skill is measured at tables of its own, with each of these among copies of the next: {names}."
        )
    });
    let panel = settings.variants[0]
        .panel
        .first()
        .map(|_| "Each bot of the panel plays every seat of a further table, on the same deals.".to_owned());
    let thinned = settings.strides.iter().any(|&stride| stride > 1).then(|| {
        "Further tables with a network are slow, so they play only some of the deals, and have wider ranges.".to_owned()
    });
    Finding::new(
        "Settings",
        [seats.to_owned()].into_iter().chain(deals).chain(skill).chain(panel).chain(thinned),
    )
    .with_table(&["Variant", "Rules", "Table", "Bots"], settings.variants.iter().map(row))
    .folded_if(settings.variants.len() > MOST_VARIANTS_SHOWN)
}

/// The first `most` that differ. The cells of a grid mostly share their rules.
fn distinct<T>(all: impl Iterator<Item = T>, most: usize, is_same: impl Fn(&T, &T) -> bool) -> Vec<T> {
    all.fold(Vec::new(), |mut kept, item| {
        kept.extend((kept.len() < most && !kept.iter().any(|known| is_same(known, &item))).then_some(item));
        kept
    })
}

/// The changes and the tables, the baselines' rule sheets, and what a mark in those means.
pub(super) fn of(judged: &Judged) -> (Vec<Finding>, Vec<RuleSheet>, Option<&'static str>) {
    let (settings, is_comparison) = (judged.analysis.settings, !judged.comparisons.is_empty());
    let changed = distinct(judged.comparisons.iter(), MOST_CHANGES, |a, b| a.rules() == b.rules());
    let changed: Vec<_> =
        changed.into_iter().map(|it| (it, departures(it.rules()[0], it.rules()[1]))).collect();

    let sheet_of = |variant: &Variant| {
        let mut sheet = RuleSheet::new(&origin(variant), &variant.rules);
        let own = changed.iter().filter(|(it, _)| *it.rules()[1] == variant.rules);
        own.for_each(|(_, departures)| sheet.mark(departures));
        if !is_comparison {
            sheet.mark(&departures(&variant.rules, &Options::default()));
        }
        sheet.shortened()
    };
    let baselines = settings.variants.iter().filter(|variant| variant.baseline.is_none());
    let rules: Vec<RuleSheet> =
        distinct(baselines, MOST_SHEETS, |a, b| a.rules == b.rules).into_iter().map(sheet_of).collect();
    let marks = match is_comparison {
        true => "A variant changes the marked rules.",
        false => "The marked rules differ from the boxed game.",
    };
    let marks = rules.iter().any(RuleSheet::has_marks).then_some(marks);

    let is_folded = changed.len() > MOST_CHANGES_SHOWN;
    let table_of = |(Comparison { table, base, .. }, departures): (&Comparison, Vec<Departure>)| {
        let text = |text: Option<String>| text.unwrap_or("No such rule.".into());
        let rows = departures.into_iter().map(|it| vec![it.topic, text(it.before), text(it.after)]);
        let heading = format!(
            "What {} changes in {}",
            treatment(settings, table.spec.variant),
            origin(base.spec.variant)
        );
        Finding::new(heading, []).with_table(&["Rule", "Baseline", "Variant"], rows).folded_if(is_folded)
    };
    // The ranking of the cards says what each does.
    let changed =
        changed.into_iter().filter(|(_, all)| !all.is_empty() && settings.command != Question::Cards);
    (changed.map(table_of).chain([tables(settings)]).collect(), rules, marks)
}

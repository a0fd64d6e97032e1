//! The line that says what was played, and what the reader must know of it.

use super::setup::origin;
use super::{Terms, thousands};
use crate::sim::{Question, Seating, Settings, Variant};
use crate::stats::Pace;
use crate::study::{Analysis, origin_name};

pub(super) fn pace_in_words(pace: Pace) -> String {
    format!(
        "Minutes assume {} seconds for each turn and {} for each card drawn; that pace was given, not measured",
        pace.turn_seconds, pace.draw_seconds
    )
}

/// What the reader must know before trusting the figures, a sentence for each.
fn caveats(analysis: &Analysis) -> impl Iterator<Item = String> {
    let forfeited: u64 = analysis.totals.forfeits.values().map(|table| table.games).sum();
    let forfeits = (forfeited > 0).then(|| {
        format!(
            "Forfeited games: {}. Each is a loss for the bot that failed; `random` played its seat to the end, \
             and lengths and all other figures include that play",
            thousands(forfeited)
        )
    });
    let skill = (analysis.settings.skill_seating == Seating::Fixed).then(|| {
        "This run kept the stronger bot of the skill table in seat 0, so its skill figures include that \
         seat's advantage; play it afresh to measure skill"
            .to_owned()
    });
    let no_skill = analysis
        .has_skill_forfeits
        .then(|| "A bot of the skill table forfeited, so there is no verdict on skill".to_owned());
    let pace = analysis.settings.pace.map(pace_in_words);
    pace.into_iter().chain(forfeits).chain(no_skill).chain(skill)
}

/// The rules that all variants start from and the bots that all have, if they do.
fn shared_settings(settings: &Settings) -> Vec<String> {
    let shared = |what: &str, of_variant: &dyn Fn(&Variant) -> String| {
        let first = of_variant(&settings.variants[0]);
        settings
            .variants
            .iter()
            .all(|variant| of_variant(variant) == first)
            .then(|| format!("{what}: {first}"))
    };
    let rules = |variant: &Variant| origin_name(&origin(variant)).to_owned();
    let bots = |variant: &Variant| {
        let mut labels: Vec<&str> = variant.bots.iter().map(|bot| bot.label.as_str()).collect();
        labels.dedup();
        labels.join(", ")
    };
    let rules = shared("Rules", &origin).or_else(|| shared("Base rules", &rules));
    rules
        .into_iter()
        .chain(shared("Bots", &bots).filter(|_| settings.command != Question::Tournament))
        .collect()
}

/// One line on what was played.
pub(super) fn scope(analysis: &Analysis, games: u64) -> String {
    let settings = analysis.settings;
    let each = match settings.command {
        Question::Tournament => " for each pairing".into(),
        _ if settings.variants.len() > 1 => format!(" for each of {} variants", settings.variants.len()),
        _ => String::new(),
    };
    let (terms, first) = (Terms::of_all(&settings.variants), &settings.variants[0]);
    // Teams can give a table another size than its bots suggest.
    let tells_size = terms.has_teams && settings.variants.iter().all(|it| it.players == first.players);
    let size = if tells_size { format!(", {} seats", first.players) } else { String::new() };
    let played = format!("{}{each}{size}, seed {}", terms.counted(games), settings.seed);
    [played]
        .into_iter()
        .chain(shared_settings(settings))
        .chain(caveats(analysis))
        .collect::<Vec<_>>()
        .join(". ")
}

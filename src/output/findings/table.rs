//! Findings about one table: its length, its fairness, who wins, and whether skill pays.

use super::skill;
use crate::input::{counted, listed, thousands};
use crate::output::changes::{Agreement, Judged, Size, Yardstick};
use crate::output::names::Nouns;
use crate::output::numbers::{PERCENT, PLAIN, Style};
use crate::output::report::Finding;
use crate::output::vocabulary::ordinal;
use crate::sim::Seating;
use crate::stats::{Showing, Unit};
use crate::study::{Analysis, TableResult};
use std::cmp::Ordering::{Equal, Greater, Less};

/// With more tables than this, each gets one paragraph; with more than the second, those are folded away.
const MOST_IN_FULL: usize = 2;
const MOST_SHOWN: usize = 12;

/// Players stretch a game if it takes them this much longer, and they draw by choice in this share of their turns.
const STRETCHED: (f64, f64) = (1.5, 0.05);

/// A figure with its range, or its span over the players, as so many of `suffix`.
fn full(table: &TableResult, key: &str, suffix: &'static str) -> String {
    Style { suffix, ..PLAIN }.over_players(&table.estimates(key), Style::full)
}

/// The opening words of a run that compares nothing.
pub(super) fn answer(judged: &Judged) -> String {
    let (analysis, game) = (judged.analysis, judged.analysis.nouns().game);
    let span = |table: &TableResult, key, suffix| Style { suffix, ..PLAIN }.span(&table.estimates(key));
    let won = Vec::from_iter(analysis.tables.iter().filter(|it| !it.estimates("turns_mean").is_empty()));
    match (&analysis.tables[..], &won[..]) {
        ([table], []) => length(table),
        ([table], _) => {
            let minutes = table
                .measure("minutes_mean")
                .map(|_| format!(", or {},", span(table, "minutes_mean", " minutes")));
            let by_players = if table.panel.is_empty() { "" } else { ", depending on who plays" };
            let (turns, minutes) = (span(table, "turns_mean", " turns"), minutes.unwrap_or_default());
            let more = winners(analysis, table, 1).or_else(|| fairness(analysis, table, 1));
            let length = format!("A {game} takes {turns}{minutes} on average{by_players}.");
            [length]
                .into_iter()
                .chain(first_out(table))
                .chain(more)
                .chain(stretching(table))
                .collect::<Vec<_>>()
                .join(" ")
        }
        (_, []) => format!("No {game} had a winner."),
        (_, won) => {
            let all: Vec<_> = won.iter().flat_map(|table| table.estimates("turns_mean")).collect();
            let turns = Style { suffix: " turns", ..PLAIN }.span(&all);
            format!("Over the {} variants, a {game} takes {turns} on average.", analysis.tables.len())
        }
    }
}

/// If some players make the game much longer by drawing when they could play: that, and how to stop it.
pub(super) fn stretching(table: &TableResult) -> Option<String> {
    let turns = |table: &TableResult| table.estimate("turns_mean").value;
    let lengths = table.with_panel().filter_map(|it| Some((turns(it)?, it.players())));
    let (shortest, quickest) = lengths.min_by(|a, b| a.0.total_cmp(&b.0))?;
    let (longest, players, share) = table.with_panel().find_map(|it| {
        let share = it.tally.mechanic("draw_by_choice").occurrences as f64 / it.tally.turns();
        let longest = turns(it).filter(|&own| own >= STRETCHED.0 * shortest && share >= STRETCHED.1)?;
        Some((longest, it.players(), share))
    })?;
    Some(format!(
        "These rules let players stretch the game: {players} draws when it could play in {:.0}% of its turns, and its \
         games take {longest:.0} turns, against {shortest:.0} for {quickest}. The option must_play=true would stop that.",
        100.0 * share
    ))
}

/// Words for every table that is compared with no other.
pub(super) fn baselines(judged: &Judged) -> Vec<Finding> {
    let (analysis, tables) = (judged.analysis, judged.analysis.baselines().count());
    let each = analysis.baselines().map(|table| (analysis.name(table), describe(analysis, table, tables)));
    if tables <= MOST_IN_FULL {
        return each.map(|(name, lines)| Finding::new(name, lines)).collect();
    }
    let paragraphs = each.map(|(name, lines)| format!("{name}: {}", lines.join(" ")));
    let heading = if tables < analysis.tables.len() { "Each baseline" } else { "Each variant" };
    vec![Finding::new(heading, paragraphs).folded_if(tables > MOST_SHOWN)]
}

/// It is one of so many `tables` that are told of, and each is another chance for a false verdict.
fn describe(analysis: &Analysis, table: &TableResult, tables: usize) -> Vec<String> {
    let mut lines = vec![length(table)];
    lines.extend(stretching(table).into_iter().chain(knockouts(table)));
    if table.tally.won_games() > 0 {
        lines.extend(fairness(analysis, table, tables).into_iter().chain(winners(analysis, table, tables)));
        lines.extend(skill::reward(table, tables).into_iter().filter(|_| !analysis.has_skill_forfeits));
    }
    lines
}

fn fairness(analysis: &Analysis, table: &TableResult, tables: usize) -> Option<String> {
    let showing = table.measure("first_seat_edge")?.showing?;
    let first = if Nouns::of(table.spec.variant).has_teams { "The first team" } else { "The first player" };
    if showing.fair == 0.0 {
        return Some("The first seat is away when the games end, so it has no advantage.".into());
    } else if analysis.confounds_seats_with_bots(table) {
        return Some(format!(
            "{first}'s advantage cannot be told from its bot's, since seats are fixed; --seating rotate parts them."
        ));
    }
    let all = Vec::from_iter(table.with_panel().filter_map(|it| it.measure("first_seat_edge")?.showing));
    let side = |it: &Showing| it.side(tables * all.len());
    let matters = |it: &&Showing| {
        Yardstick::new(Unit::Edge, 0.0).size(it.edge().value.unwrap_or(0.0)) > Size::Negligible
    };
    let agreement = Agreement::of(all.iter().filter(matters).map(side).filter(|side| side.is_ne()));
    let verdict = match agreement {
        Agreement::AllUp => " wins more than a fair share",
        Agreement::AllDown => " wins less than a fair share",
        Agreement::Opposed => "'s advantage depends on who plays",
        _ if all.iter().any(|it| side(it).is_ne()) => "'s advantage is negligible",
        _ => "'s advantage is within noise",
    };
    let rate = PERCENT.over_players(&Vec::from_iter(all.iter().map(|it| it.rate)), Style::full);
    let is_for_some =
        matches!(agreement, Agreement::AllUp | Agreement::AllDown) && all.iter().any(|it| side(it).is_eq());
    let whom = if is_for_some { " with some players" } else { "" };
    Some(format!(
        "{first}{verdict}{whom}: {rate} of the wins, where {:.1}% would be fair.",
        100.0 * showing.fair
    ))
}

/// Tells of the entry that is furthest from its fair share, if the bots differ.
fn winners(analysis: &Analysis, table: &TableResult, tables: usize) -> Option<String> {
    // Of two entries, one mirrors the other.
    let candidates = if table.spec.bots.len() == 2 { 1 } else { table.spec.bots.len() };
    let tested =
        (0..candidates).filter(|&entry| table.has_unequal_bots() && table.entry(entry).p_value.is_some());
    let gap = |entry: usize| table.entry(entry).edge().value.unwrap_or(0.0).abs();
    let entry = tested.max_by(|&a, &b| gap(a).total_cmp(&gap(b)))?;
    let (showing, Nouns { games, has_teams, side, .. }) = (table.entry(entry), Nouns::of(table.spec.variant));
    let verdict = match showing.side(candidates * tables) {
        Greater => "above",
        Less => "below",
        Equal => "within noise of",
    };
    let (bot, rate, fair) = (&table.spec.bots[entry].label, PERCENT.full(showing.rate), 100.0 * showing.fair);
    let (team, place) = (if has_teams { "The team of the" } else { "The" }, ordinal(entry));
    let caveat = match analysis.settings.seating == Seating::Fixed {
        true => format!(" Seats are fixed, so this includes its {side}'s advantage."),
        false => String::new(),
    };
    Some(format!(
        "{team} {place} bot, {bot}, wins {rate} of the {games}, {verdict} its fair share of {fair:.1}%.{caveat}"
    ))
}

fn length(table: &TableResult) -> String {
    let (games, won) = (table.tally.games(), table.tally.won_games());
    let nouns @ Nouns { game, .. } = Nouns::of(table.spec.variant);
    if won == 0 {
        let [_, stalemates, limits] = table.tally.lengths.each_ref().map(|it| it.values().sum::<u64>());
        return format!(
            "No {game} had a winner ({}, {} at the turn limit), so there is no length or advantage to report.",
            counted(stalemates, "stalemate"),
            thousands(limits)
        );
    }
    let [median, longest] =
        ["turns_median", "turns_p99"].map(|name| Style { decimals: 0, ..PLAIN }.span(&table.estimates(name)));
    let mean = full(table, "turns_mean", " turns");
    let by_players = table
        .with_panel()
        .map(|it| format!("{} for {}", PLAIN.value(it.estimate("turns_mean")), it.players()));
    let sentences = [
        Some(format!(
            "A won {game} takes {mean} on average; half end within {median} and 99% within {longest}."
        )),
        (!table.panel.is_empty())
            .then(|| format!("The average is {}.", listed(&Vec::from_iter(by_players), "and"))),
        table
            .measure("minutes_mean")
            .map(|it| format!("At the stated pace that is {}.", full(table, &it.name, " minutes"))),
        table
            .spec
            .variant
            .rules
            .is_match()
            .then(|| format!("It has {}.", full(table, "rounds_mean", " rounds"))),
        first_out(table),
        (won < games)
            .then(|| format!("{} of {} had no winner.", thousands(games - won), nouns.counted(games))),
    ];
    sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

fn first_out(table: &TableResult) -> Option<String> {
    let wait = table.measure("first_out_wait_mean").filter(|_| table.spec.variant.rules.play_on)?;
    Some(format!(
        "The first one out then waits {} while the others play on.",
        full(table, &wait.name, " turns")
    ))
}

fn knockouts(table: &TableResult) -> Option<String> {
    table.measure("knockouts_mean").filter(|_| table.spec.variant.rules.has_knockouts())?;
    let Nouns { game, games, .. } = Nouns::of(table.spec.variant);
    Some(format!(
        "A {game} has {} on average, and {} of the {games} end with no opponent left.",
        full(table, "knockouts_mean", " knock-outs"),
        PERCENT.over_players(&table.estimates("knockout_win_rate"), Style::full)
    ))
}

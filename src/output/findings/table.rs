//! Findings about one table: its length, its fairness, who wins, and whether skill pays.

use super::{Finding, skill};
use crate::input::counted;
use crate::output::changes::Judged;
use crate::output::names::full_name;
use crate::output::vocabulary::ordinal;
use crate::output::{Style, Terms, thousands};
use crate::sim::Seating;
use crate::stats::Unit;
use crate::study::{Analysis, TableResult, lowest_first};
use std::cmp::Ordering::{Equal, Greater, Less};

/// With more tables than this, each gets one paragraph; with more than the second, those are folded away.
const MOST_IN_FULL: usize = 2;
const MOST_SHOWN: usize = 12;

/// The opening words of a run that compares nothing.
pub(super) fn answer(judged: &Judged) -> String {
    let analysis = judged.analysis;
    let [table] = analysis.tables.as_slice() else {
        let length = |table: &TableResult| table.estimate("turns_mean").value;
        let won: Vec<&TableResult> = analysis.tables.iter().filter(|it| length(it).is_some()).collect();
        let won = lowest_first(won, |it| length(it).unwrap_or(0.0));
        let told = |table: &&TableResult| {
            format!(
                "{} with {}",
                in_turns().value(table.estimate("turns_mean")),
                full_name(analysis.settings, table.spec.variant)
            )
        };
        let game = Terms::of_all(&analysis.settings.variants).game;
        return match won.first().zip(won.last()) {
            Some((shortest, longest)) => {
                format!("A {game} takes from {} to {}, on average.", told(shortest), told(longest))
            }
            None => format!("No {game} had a winner."),
        };
    };
    let Some(turns) = table.estimate("turns_mean").value else { return length(table) };
    let minutes =
        table.estimate("minutes_mean").value.map_or(String::new(), |it| format!(", or {it:.1} minutes,"));
    let length = format!(
        "A {} takes {}{minutes} on average.",
        Terms::of(table.spec.variant).game,
        in_turns().exact(turns)
    );
    let narrator = Narrator { analysis, tables: 1 };
    narrator
        .winners(table)
        .or_else(|| narrator.fairness(table))
        .map_or(length.clone(), |more| format!("{length} {more}"))
}

/// Words for every table that is compared with no other.
pub(super) fn baselines(judged: &Judged) -> Vec<Finding> {
    let analysis = judged.analysis;
    let tables: Vec<&TableResult> =
        analysis.tables.iter().filter(|table| table.spec.baseline.is_none()).collect();
    let narrator = Narrator { analysis, tables: tables.len() };
    let each = tables
        .iter()
        .map(|table| (full_name(analysis.settings, table.spec.variant), narrator.describe(table)));
    if tables.len() <= MOST_IN_FULL {
        return each.map(|(name, lines)| Finding::new(name, lines)).collect();
    }
    let paragraphs = each.map(|(name, lines)| format!("{name}: {}", lines.join(" ")));
    let heading = if analysis.is_comparison() { "Each baseline" } else { "Each variant" };
    vec![Finding { is_detail: tables.len() > MOST_SHOWN, ..Finding::new(heading, paragraphs.collect()) }]
}

struct Narrator<'a> {
    analysis: &'a Analysis<'a>,
    /// How many tables are told of. Each is another chance for a false verdict.
    tables: usize,
}

impl Narrator<'_> {
    fn describe(&self, table: &TableResult) -> Vec<String> {
        let mut lines = vec![length(table)];
        lines.extend(knockouts(table));
        if table.tally.won_games() > 0 {
            lines.extend([self.fairness(table), self.winners(table)].into_iter().flatten());
            if !self.analysis.has_skill_forfeits {
                lines.extend(skill::reward(table, self.tables));
            }
        }
        lines
    }

    fn fairness(&self, table: &TableResult) -> Option<String> {
        let showing = table.measure("first_seat_edge")?.showing?;
        let first =
            if Terms::of(table.spec.variant).has_teams { "The first team" } else { "The first player" };
        let verdict = match showing.side(self.tables) {
            _ if showing.fair == 0.0 => {
                return Some("The first seat is away when the games end, so it has no advantage.".into());
            }
            _ if self.analysis.confounds_seats_with_bots(table) => {
                return Some(format!(
                    "{first}'s advantage cannot be told from its bot's, since seats are fixed; --seating rotate parts them."
                ));
            }
            Greater => " wins more than a fair share",
            Less => " wins less than a fair share",
            Equal => "'s advantage is within noise",
        };
        let (rate, fair) = (Style::of(Unit::Rate).full(showing.rate), 100.0 * showing.fair);
        Some(format!("{first}{verdict}: {rate} of the wins, where {fair:.1}% would be fair."))
    }

    /// Tells of the entry that is furthest from its fair share, if the bots differ.
    fn winners(&self, table: &TableResult) -> Option<String> {
        // Of two entries, one mirrors the other.
        let candidates = if table.spec.bots.len() == 2 { 1 } else { table.spec.bots.len() };
        let showings = (0..candidates).map(|entry| (entry, table.entry(entry)));
        let tested = showings.filter(|(_, showing)| table.has_unequal_bots() && showing.p_value.is_some());
        let (entry, showing) = tested.max_by(|(_, a), (_, b)| {
            let [a, b] = [a, b].map(|it| it.edge().value.unwrap_or(0.0).abs());
            a.total_cmp(&b)
        })?;
        let verdict = match showing.side(candidates * self.tables) {
            Greater => "above",
            Less => "below",
            Equal => "within noise of",
        };
        let (bot, rate) = (&table.spec.bots[entry].label, Style::of(Unit::Rate).full(showing.rate));
        let terms = Terms::of(table.spec.variant);
        let (team, place) = (if terms.has_teams { "The team of the" } else { "The" }, ordinal(entry));
        let caveat = match self.analysis.settings.seating == Seating::Fixed {
            true => format!(" Seats are fixed, so this includes its {}'s advantage.", terms.side()),
            false => String::new(),
        };
        Some(format!(
            "{team} {place} bot, {bot}, wins {rate} of the {}, {verdict} its fair share of {:.1}%.{caveat}",
            terms.games,
            100.0 * showing.fair
        ))
    }
}

fn in_turns() -> Style {
    Style::of(Unit::Plain).counting(" turns")
}

fn length(table: &TableResult) -> String {
    let (games, won, plain) = (table.tally.games(), table.tally.won_games(), Style::of(Unit::Plain));
    let terms @ Terms { game, .. } = Terms::of(table.spec.variant);
    if won == 0 {
        let [_, stalemates, limits] =
            table.tally.lengths.each_ref().map(|lengths| lengths.values().sum::<u64>());
        return format!(
            "No {game} had a winner ({}, {} at the turn limit), so there is no length or advantage to report.",
            counted(stalemates, "stalemate"),
            thousands(limits)
        );
    }
    let unwon = if won < games {
        format!(" {} of {} had no winner.", thousands(games - won), terms.counted(games))
    } else {
        String::new()
    };
    let [median, longest] =
        ["turns_median", "turns_p99"].map(|name| plain.with_decimals(0).value(table.estimate(name)));
    let mean = in_turns().full(table.estimate("turns_mean"));
    let minutes = table.measure("minutes_mean").map_or(String::new(), |minutes| {
        format!(" At the stated pace that is {}.", plain.counting(" minutes").full(minutes.estimate))
    });
    let rounds = match table.spec.variant.rules.is_match() {
        true => format!(" It has {}.", plain.counting(" rounds").full(table.estimate("rounds_mean"))),
        false => String::new(),
    };
    format!(
        "A won {game} takes {mean} on average; half end within {median} and 99% within {longest}.{minutes}{rounds}{unwon}"
    )
}

fn knockouts(table: &TableResult) -> Option<String> {
    let count = table.measure("knockouts_mean").filter(|_| table.spec.variant.rules.has_knockouts())?;
    let Terms { game, games, .. } = Terms::of(table.spec.variant);
    Some(format!(
        "A {game} has {} on average, and {} of the {games} end with no opponent left.",
        Style::of(Unit::Plain).counting(" knock-outs").full(count.estimate),
        Style::of(Unit::Rate).full(table.estimate("knockout_win_rate"))
    ))
}

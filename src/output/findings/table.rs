//! Findings about one table: its length, its fairness, who wins, and whether skill pays.

use super::Finding;
use crate::input::counted;
use crate::output::{Style, thousands};
use crate::sim::Seating;
use crate::stats::Unit;
use crate::study::{Analysis, TableResult};
use std::cmp::Ordering::{Equal, Greater, Less};

pub(super) struct Narrator {
    /// How many tables are told of. Each is another chance for a false verdict.
    tables: usize,
    has_fixed_seats: bool,
}

impl Narrator {
    pub fn new(analysis: &Analysis, tables: usize) -> Self {
        Self { tables, has_fixed_seats: analysis.settings.seating == Seating::Fixed }
    }

    pub fn describe(&self, table: &TableResult) -> Finding {
        let mut lines = vec![length(table)];
        if table.tally.won_games() > 0 {
            lines
                .extend([self.fairness(table), self.winners(table), self.skill(table)].into_iter().flatten());
        }
        Finding::new(table.spec.label.clone(), lines)
    }

    pub fn in_brief(&self, table: &TableResult) -> String {
        format!("{}: {}", table.spec.label, self.winners(table).unwrap_or_else(|| length(table)))
    }

    fn fairness(&self, table: &TableResult) -> Option<String> {
        let showing = table.measure("first_seat_edge")?.showing?;
        let verdict = match showing.side(self.tables) {
            _ if showing.fair == 0.0 => {
                return Some("Seat 0 is away when the games end, so it has no edge.".into());
            }
            Greater => "Seat 0 wins more than its fair share",
            Less => "Seat 0 wins less than its fair share",
            Equal => "Seat 0's edge over its fair share is within noise",
        };
        Some(format!("{verdict}: {}.", Style::of(Unit::Edge).full(showing.edge())))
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
        let caveat =
            if self.has_fixed_seats { " Seats are fixed, so this includes its seat's edge." } else { "" };
        Some(format!(
            "{bot} (entry {entry}) wins {rate} of the games, {verdict} its fair share of {:.1}%.{caveat}",
            100.0 * showing.fair
        ))
    }

    fn skill(&self, table: &TableResult) -> Option<String> {
        let [strong, weak] = table.spec.variant.skill.as_ref()?;
        let showing = table.measure("skill_edge")?.showing.filter(|it| it.p_value.is_some())?;
        let verdict = match showing.side(self.tables) {
            Greater => "Skill pays",
            Less => "The bot meant to be stronger does worse",
            Equal => "Any reward for skill is within noise",
        };
        let edge = Style::of(Unit::Edge).full(showing.edge());
        Some(format!(
            "{verdict}: one {} among {} bots beats its fair share by {edge}.",
            strong.label, weak.label
        ))
    }
}

fn length(table: &TableResult) -> String {
    let (games, won, plain) = (table.tally.games(), table.tally.won_games(), Style::of(Unit::Plain));
    if won == 0 {
        let [_, stalemates, limits] =
            table.tally.lengths.each_ref().map(|lengths| lengths.values().sum::<u64>());
        return format!(
            "No game had a winner ({}, {} at the turn limit), so there is no length or edge to report.",
            counted(stalemates, "stalemate"),
            thousands(limits)
        );
    }
    let unwon = if won < games {
        format!(" {} of {} had no winner.", thousands(games - won), counted(games, "game"))
    } else {
        String::new()
    };
    let [median, longest] = ["turns_median", "turns_p99"].map(|name| plain.value(table.estimate(name)));
    let mean = plain.full(table.estimate("turns_mean"));
    let turns = if mean == "1" { "turn" } else { "turns" };
    format!(
        "A won game takes {mean} {turns} on average; half end within {median} and 99% within {longest}.{unwon}"
    )
}

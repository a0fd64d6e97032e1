//! Findings about one table: its length, its fairness, who wins, and whether skill pays.

use super::{Finding, skill};
use crate::input::counted;
use crate::output::{Style, Terms, thousands};
use crate::sim::Seating;
use crate::stats::Unit;
use crate::study::{Analysis, TableResult};
use std::cmp::Ordering::{Equal, Greater, Less};

pub(super) struct Narrator {
    /// How many tables are told of. Each is another chance for a false verdict.
    tables: usize,
    has_fixed_seats: bool,
    has_skill_forfeits: bool,
}

impl Narrator {
    pub fn new(analysis: &Analysis, tables: usize) -> Self {
        Self {
            tables,
            has_fixed_seats: analysis.settings.seating == Seating::Fixed,
            has_skill_forfeits: analysis.has_skill_forfeits(),
        }
    }

    pub fn describe(&self, table: &TableResult) -> Finding {
        let mut lines = vec![length(table)];
        lines.extend(knockouts(table));
        if table.tally.won_games() > 0 {
            lines.extend([self.fairness(table), self.winners(table)].into_iter().flatten());
            if !self.has_skill_forfeits {
                lines.extend(skill::reward(table, self.tables));
            }
        }
        Finding::new(table.spec.label.clone(), lines)
    }

    pub fn in_brief(&self, table: &TableResult) -> String {
        format!("{}: {}", table.spec.label, self.winners(table).unwrap_or_else(|| length(table)))
    }

    fn fairness(&self, table: &TableResult) -> Option<String> {
        let showing = table.measure("first_seat_edge")?.showing?;
        let first = if Terms::of(table.spec.variant).has_teams { "Team 0" } else { "Seat 0" };
        let verdict = match showing.side(self.tables) {
            _ if showing.fair == 0.0 => {
                return Some("Seat 0 is away when the games end, so it has no edge.".into());
            }
            _ if self.has_fixed_seats && table.has_unequal_bots() => {
                return Some(format!(
                    "{first}'s edge cannot be told from its bot's, since seats are fixed; --seating rotate parts them."
                ));
            }
            Greater => " wins more than its fair share",
            Less => " wins less than its fair share",
            Equal => "'s edge over its fair share is within noise",
        };
        Some(format!("{first}{verdict}: {}.", Style::of(Unit::Edge).full(showing.edge())))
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
        let team = if terms.has_teams { "The team of " } else { "" };
        let caveat = match self.has_fixed_seats {
            true => format!(" Seats are fixed, so this includes its {}'s edge.", terms.side()),
            false => String::new(),
        };
        Some(format!(
            "{team}{bot} (entry {entry}) wins {rate} of the {}, {verdict} its fair share of {:.1}%.{caveat}",
            terms.games,
            100.0 * showing.fair
        ))
    }
}

fn length(table: &TableResult) -> String {
    let (games, won, plain) = (table.tally.games(), table.tally.won_games(), Style::of(Unit::Plain));
    let terms @ Terms { game, .. } = Terms::of(table.spec.variant);
    if won == 0 {
        let [_, stalemates, limits] =
            table.tally.lengths.each_ref().map(|lengths| lengths.values().sum::<u64>());
        return format!(
            "No {game} had a winner ({}, {} at the turn limit), so there is no length or edge to report.",
            counted(stalemates, "stalemate"),
            thousands(limits)
        );
    }
    let unwon = if won < games {
        format!(" {} of {} had no winner.", thousands(games - won), terms.counted(games))
    } else {
        String::new()
    };
    let [median, longest] = ["turns_median", "turns_p99"].map(|name| plain.value(table.estimate(name)));
    let mean = plain.full(table.estimate("turns_mean"));
    let turns = if mean == "1" { "turn" } else { "turns" };
    let rounds = match table.spec.variant.rules.is_match() {
        true => format!(" It has {} rounds.", plain.full(table.estimate("rounds_mean"))),
        false => String::new(),
    };
    format!(
        "A won {game} takes {mean} {turns} on average; half end within {median} and 99% within {longest}.{rounds}{unwon}"
    )
}

fn knockouts(table: &TableResult) -> Option<String> {
    let count = table.measure("knockouts_mean").filter(|_| table.spec.variant.rules.has_knockouts())?;
    let Terms { game, games, .. } = Terms::of(table.spec.variant);
    Some(format!(
        "A {game} has {} knock-outs on average, and {} of the {games} end with no opponent left.",
        Style::of(Unit::Plain).full(count.estimate),
        Style::of(Unit::Rate).full(table.estimate("knockout_win_rate"))
    ))
}

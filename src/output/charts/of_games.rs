//! The charts that any run has.

use super::{Chart, Scale};
use crate::engine::End;
use crate::output::changes::{Judged, Size, Yardstick};
use crate::output::names::{Nouns, at_main_table};
use crate::output::numbers::PERCENT;
use crate::output::vocabulary::{Emphasis, ordinal};
use crate::sim::Question;
use crate::stats::{Estimate, Unit};
use crate::study::{Analysis, TableResult};

const LENGTH_BINS: u32 = 60;
const LARGEST_STACK: u32 = 16;

pub(super) fn all(judged: &Judged) -> [Option<Chart>; 5] {
    let analysis = judged.analysis;
    [lengths(analysis), seats(judged), bots(analysis), cards(analysis), stacks(analysis)]
}

fn share(count: u64, whole: u64) -> Estimate {
    Estimate { value: (whole > 0).then(|| count as f64 / whole as f64), ..Estimate::default() }
}

fn lengths(analysis: &Analysis) -> Option<Chart> {
    // A comparison has a line for each variant, and a single variant one for each kind of player.
    let tables: Vec<(String, &TableResult)> = match &analysis.tables[..] {
        [only] if !only.panel.is_empty() => only.with_panel().map(|it| (it.players(), it)).collect(),
        all => all.iter().map(|it| (analysis.name(it), it)).collect(),
    };
    let longest = tables.iter().map(|(_, table)| table).filter_map(|table| table.estimate("turns_p99").value);
    let (longest, mut cells) = (longest.fold(1.0, f64::max) as u32, Vec::new());
    // An even width, since some rules favor even lengths.
    let width = (longest + 1).div_ceil(LENGTH_BINS).next_multiple_of(2);
    for (name, table) in &tables {
        let (lengths, won) = (&table.tally.lengths[End::Won as usize], table.tally.won_games());
        for start in (0..=longest).step_by(width as usize) {
            let games = lengths.range(start..start + width).map(|(_, games)| games).sum();
            cells.push((name.clone(), start.to_string(), PERCENT.scaled(share(games, won))));
        }
    }
    let games = analysis.nouns().games;
    let (title, caption) =
        (format!("How long {games} take"), format!("The longest 1% of {games} are not drawn."));
    let scale = Scale::about_zero(format!("share of won {games} (%)"), 0.0);
    let title = if analysis.tables.len() > 1 { at_main_table(&title, &analysis.tables[0]) } else { title };
    let chart = Chart::new("lengths", title, &caption).lines(
        &scale,
        &format!("turns, in steps of {width}"),
        cells,
    )?;
    Some(chart.on_page_if_lines(true))
}

fn seats(judged: &Judged) -> Option<Chart> {
    let analysis = judged.analysis;
    let seats = || {
        analysis.tables.iter().flat_map(|table| (0..table.spec.variant.players).map(move |it| (table, it)))
    };
    let cells = seats().map(|(table, seat)| {
        (analysis.name(table), seat.to_string(), PERCENT.scaled(table.seat(seat).edge()))
    });
    let caption = format!(
        "The lowest seat present plays first. A fair table would lie at zero, as does an absent seat.{}{}",
        if analysis.settings.topics().matches {
            " In a match, the first turn moves on by a seat each round."
        } else {
            ""
        },
        if analysis.nouns().has_teams { " With teams, each seat has its team's win rate." } else { "" }
    );
    let tests = seats().count();
    let is_news = seats().any(|(table, seat)| {
        let showing = table.seat(seat);
        showing.side(tests).is_ne()
            && Yardstick::new(Unit::Edge, 0.0).size(showing.edge().value.unwrap_or(0.0)) > Size::Negligible
    }) && judged.words("first_seat_edge")?.emphasis > Emphasis::Untold;
    let scale = Scale::of_advantages("wins above a fair share (percentage points)");
    let chart =
        Chart::new("seats", at_main_table("The fairness of each seat", &analysis.tables[0]), &caption)
            .lines(&scale, "seat", cells.collect())?;
    Some(chart.on_page_if_lines(is_news))
}

/// Equal bots differ only by luck, so they are not drawn.
fn bots(analysis: &Analysis) -> Option<Chart> {
    let (is_alone, mut dots, mut shares) = (analysis.tables.len() == 1, Vec::new(), Vec::new());
    for table in analysis.tables.iter().filter(|table| table.has_unequal_bots()) {
        for (entry, bot) in table.spec.bots.iter().enumerate() {
            shares.push(100.0 * table.entry(entry).fair);
            // With several variants, one entry stands for its copies.
            if is_alone || !table.spec.bots[..entry].contains(bot) {
                let prefix = if is_alone { ordinal(entry).into() } else { analysis.name(table) };
                dots.push((
                    format!("{prefix}: {}", bot.label),
                    PERCENT.scaled(table.entry(entry).rate),
                    true,
                ));
            }
        }
    }
    // A few games without a winner move the share by less than the line is wide.
    let fair = shares.first().copied().filter(|first| shares.iter().all(|it| (it - first).abs() < 0.05));
    let caption = match fair {
        Some(_) => "The line is the fair share.",
        None => "The fair share differs with the seats that are present and the games that have no winner.",
    };
    let scale = Scale { reference: fair, ..Scale::of_advantages("win rate (%), with its 95% range") };
    Chart::new("bots", "How often each bot wins", caption).forest(&scale, dots)
}

fn cards(analysis: &Analysis) -> Option<Chart> {
    let table = &analysis.tables[0];
    let rules = table.rules.as_deref()?;
    let ranks = rules.ranks.slots().filter(|&rank| rules.options.cards_of(rank) > 0);
    let dot = |rank| {
        (
            rules.options.card_title(rules.ranks.name(rank)),
            PERCENT.scaled(table.tally.opening_value(rules, rank)),
            true,
        )
    };
    let mut dots: Vec<_> = ranks.map(dot).collect();
    dots.sort_by(|a, b| b.1.value.unwrap_or(0.0).total_cmp(&a.1.value.unwrap_or(0.0)));
    let title = format!("Opening value of each card in {}", analysis.name(table));
    let scale = Scale::of_advantages("change in the chance to win (percentage points), with its 95% range");
    let caption = format!(
        "What a {} gains when an average card of its opening hand{}{} is replaced by this one.",
        Nouns::of(table.spec.variant).side,
        if rules.has_teams() { "s" } else { "" },
        if rules.options.is_match() { " in the first round" } else { "" }
    );
    let chart = Chart::new("cards", at_main_table(&title, table), &caption).forest(&scale, dots)?;
    Some(chart.on_page_if(analysis.settings.command != Question::Compare))
}

fn stacks(analysis: &Analysis) -> Option<Chart> {
    let (mut cells, mut is_stacked) = (Vec::new(), false);
    for attack in ["skip", "draw"] {
        for table in &analysis.tables {
            let Some(sizes) = table.tally.mechanics.get(&format!("{attack}_taken")) else { continue };
            for size in 1..=LARGEST_STACK {
                let taken =
                    sizes.iter().filter(|&(&at, _)| at.min(LARGEST_STACK) == size).map(|(_, row)| row[0]);
                let row = format!("{attack}s: {}", analysis.name(table));
                cells.push((row, size.to_string(), share(taken.sum(), table.tally.games())));
            }
            is_stacked |= table.tally.mechanic(&format!("{attack}_stack")).occurrences > 0;
        }
    }
    let scale = Scale::about_zero(format!("attacks taken in a {}", analysis.nouns().game), 0.0);
    let caption = "How large attacks were when they were taken. The last size includes all larger ones.";
    let chart = Chart::new("stacks", at_main_table("How large attacks grow", &analysis.tables[0]), caption);
    Some(chart.lines(&scale, "skips down, or cards to draw", cells)?.on_page_if_lines(is_stacked))
}

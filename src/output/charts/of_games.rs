//! The charts that any run has.

use super::{Chart, Dot, Scale, Series, Shape};
use crate::engine::End;
use crate::output::changes::Judged;
use crate::output::names::full_name;
use crate::output::rule_sheet::card_title;
use crate::output::size::{Size, Yardstick};
use crate::output::vocabulary::ordinal;
use crate::output::{Style, Terms};
use crate::sim::Question;
use crate::stats::{Estimate, Unit};
use crate::study::{Analysis, TableResult, highest_first};

const LENGTH_BINS: u32 = 60;
const LARGEST_STACK: u32 = 16;

fn exactly(value: Option<f64>) -> Estimate {
    Estimate { value, ..Estimate::default() }
}

fn percent(estimate: Estimate) -> Estimate {
    Style::of(Unit::Rate).scaled(estimate)
}

/// For chances to win, in percentage points about what is fair.
pub(super) fn advantage_scale(title: &str) -> Scale {
    let [negligible, reach] =
        [Size::Small, Size::Moderate].map(|size| 100.0 * Yardstick::new(Unit::Edge, 0.0).start_of(size));
    Scale { negligible, ..Scale::about_zero(title, reach) }
}

fn name(analysis: &Analysis, table: &TableResult) -> String {
    full_name(analysis.settings, table.spec.variant)
}

pub(super) fn lengths(analysis: &Analysis) -> Option<Chart> {
    let longest =
        analysis.tables.iter().filter_map(|table| table.estimate("turns_p99").value).fold(1.0, f64::max)
            as u32;
    // An even width, since some rules favor even lengths.
    let width = (longest + 1).div_ceil(LENGTH_BINS).next_multiple_of(2);
    let starts = || (0..=longest / width).map(|bin| bin * width);
    let row = |table: &TableResult| {
        let (lengths, won) = (&table.tally.lengths[End::Won as usize], table.tally.won_games() as f64);
        let games =
            |start: u32| lengths.range(start..start + width).map(|(_, games)| games).sum::<u64>() as f64;
        (
            name(analysis, table),
            starts().map(|start| exactly((won > 0.0).then(|| 100.0 * games(start) / won))).collect(),
        )
    };
    let games = Terms::of_all(&analysis.settings.variants).games;
    let series = Series {
        x_title: format!("turns, in steps of {width}"),
        places: starts().map(|start| start.to_string()).collect(),
        rows: analysis.tables.iter().map(row).collect(),
    };
    let (scale, caption) = (
        Scale::about_zero(format!("share of won {games} (%)"), 0.0),
        format!("The longest 1% of {games} are not drawn."),
    );
    Chart::new("lengths", format!("How long {games} take"), &caption, scale, Shape::of_series(series))
        .map(Chart::on_page_if_lines)
}

pub(super) fn seats(judged: &Judged) -> Option<Chart> {
    let analysis = judged.analysis;
    let row = |table: &TableResult| {
        let edges = (0..table.spec.variant.players).map(|seat| percent(table.seat(seat).edge()));
        (name(analysis, table), edges.collect())
    };
    let most = analysis.settings.variants.iter().map(|variant| variant.players).max().unwrap_or(0);
    let series = Series {
        x_title: "seat".into(),
        places: (0..most).map(|seat| seat.to_string()).collect(),
        rows: analysis.tables.iter().map(row).collect(),
    };
    let caption = [
        (
            true,
            "The lowest seat present plays first. A fair table would lie at zero, as does an absent seat.",
        ),
        (analysis.settings.topics().matches, " In a match, the first turn moves on by a seat each round."),
        (
            Terms::of_all(&analysis.settings.variants).has_teams,
            " With teams, each seat has its team's win rate.",
        ),
    ];
    let caption: String = caption.iter().filter(|(applies, _)| *applies).map(|(_, words)| *words).collect();
    let tests = most * analysis.tables.len();
    let is_unfair =
        |table: &TableResult| (0..table.spec.variant.players).any(|it| table.seat(it).side(tests).is_ne());
    let is_news =
        analysis.tables.iter().any(is_unfair) && judged.told.iter().any(|it| it.key == "first_seat_edge");
    let scale = advantage_scale("wins above a fair share (percentage points)");
    let chart = Chart::new("seats", "Is every seat fair?", &caption, scale, Shape::of_series(series))?;
    Some(chart.on_page_if_lines().on_page_if(is_news))
}

/// Equal bots differ only by luck, so they are not drawn.
pub(super) fn bots(analysis: &Analysis) -> Option<Chart> {
    let tables: Vec<&TableResult> = analysis.tables.iter().filter(|table| table.has_unequal_bots()).collect();
    let mut dots = Vec::new();
    for table in &tables {
        // With several variants, one entry stands for its copies.
        let is_alone = analysis.tables.len() == 1;
        let is_shown = |entry: usize| is_alone || !table.spec.bots[..entry].contains(&table.spec.bots[entry]);
        for (entry, bot) in table.spec.bots.iter().enumerate().filter(|&(entry, _)| is_shown(entry)) {
            let prefix = if is_alone { ordinal(entry).into() } else { name(analysis, table) };
            dots.push(Dot {
                label: format!("{prefix}: {}", bot.label),
                estimate: percent(table.tally.entry(entry).1),
                is_filled: true,
            });
        }
    }
    let entries = tables.iter().flat_map(|table| (0..table.spec.bots.len()).map(|entry| table.entry(entry)));
    let shares: Vec<f64> = entries.map(|showing| 100.0 * showing.fair).collect();
    // A few games without a winner move the share by less than the line is wide.
    let fair =
        shares.first().copied().filter(|first| shares.iter().all(|share| (share - first).abs() < 0.05));
    let caption = if fair.is_some() {
        "The line is the fair share."
    } else {
        "The fair share differs with the seats that are present and the games that have no winner."
    };
    let scale = Scale { reference: fair, ..advantage_scale("win rate (%), with its 95% range") };
    Chart::new("bots", "How often each bot wins", caption, scale, Shape::Forest(dots))
}

pub(super) fn cards(analysis: &Analysis) -> Option<Chart> {
    let table = &analysis.tables[0];
    let rules = table.rules.as_deref()?;
    let dots = rules.ranks.slots().filter(|&rank| rules.options.cards_of(rank) > 0).map(|rank| Dot {
        label: card_title(rules.ranks.name(rank)),
        estimate: percent(table.tally.opening_value(rules, rank)),
        is_filled: true,
    });
    let dots = highest_first(dots.collect(), |dot: &Dot| dot.estimate.value.unwrap_or(0.0));
    let title = format!("Opening value of each card in {}", name(analysis, table));
    let scale = advantage_scale("change in the chance to win (percentage points), with its 95% range");
    let caption = format!(
        "What a {} gains when an average card of its opening hand{}{} is replaced by this one.",
        Terms::of(table.spec.variant).side(),
        if rules.has_teams() { "s" } else { "" },
        if rules.options.is_match() { " in the first round" } else { "" }
    );
    let chart = Chart::new("cards", title, &caption, scale, Shape::Forest(dots));
    chart.map(|chart| chart.on_page_if(analysis.settings.command != Question::Compare))
}

pub(super) fn stacks(analysis: &Analysis) -> Option<Chart> {
    let (mut rows, mut is_stacked) = (Vec::new(), false);
    for (mechanic, stacking, words) in
        [("skip_taken", "skip_stack", "skips"), ("draw_taken", "draw_stack", "draws")]
    {
        for (table, sizes) in
            analysis.tables.iter().filter_map(|table| Some((table, table.tally.mechanics.get(mechanic)?)))
        {
            let taken = |size: u32| {
                sizes
                    .iter()
                    .filter(|&(&at, _)| at.min(LARGEST_STACK) == size)
                    .map(|(_, row)| row[0])
                    .sum::<u64>()
            };
            let per_game = (1..=LARGEST_STACK)
                .map(|size| exactly(Some(taken(size) as f64 / table.tally.games() as f64)));
            rows.push((format!("{words}: {}", name(analysis, table)), per_game.collect()));
            is_stacked |= table.tally.mechanic(stacking).occurrences > 0;
        }
    }
    let places = (1..=LARGEST_STACK).map(|size| size.to_string()).collect();
    let series = Series { x_title: "skips down, or cards to draw".into(), places, rows };
    let scale = Scale::about_zero(
        format!("attacks taken in a {}", Terms::of_all(&analysis.settings.variants).game),
        0.0,
    );
    let caption = "How large attacks were when they were taken. The last size includes all larger ones.";
    let chart = Chart::new("stacks", "How large attacks grow", caption, scale, Shape::of_series(series))?;
    Some(chart.on_page_if_lines().on_page_if(is_stacked))
}

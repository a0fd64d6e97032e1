//! The charts that any run has.

use super::{Dot, Gallery, Series};
use crate::engine::End;
use crate::error::Result;
use crate::output::{Style, Terms};
use crate::stats::{Estimate, Unit};
use crate::study::{Analysis, TableResult};

const LENGTH_BINS: u32 = 60;
const LARGEST_STACK: u32 = 16;

fn exactly(value: Option<f64>) -> Estimate {
    Estimate { value, ..Estimate::default() }
}

fn percent(estimate: Estimate) -> Estimate {
    Style::of(Unit::Rate).scaled(estimate)
}

pub(super) fn lengths(gallery: &mut Gallery, analysis: &Analysis) -> Result<()> {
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
            table.spec.label.clone(),
            starts().map(|start| exactly((won > 0.0).then(|| 100.0 * games(start) / won))).collect(),
        )
    };
    let games = Terms::of_all(&analysis.settings.variants).games;
    let series = Series {
        x_title: format!("turns, in steps of {width}"),
        y_title: format!("share of won {games} (%)"),
        places: starts().map(|start| start.to_string()).collect(),
        rows: analysis.tables.iter().map(row).collect(),
        reference: Some(0.0),
    };
    let caption = format!("The longest 1% of {games} are not drawn.");
    gallery.series(["lengths", &format!("Length of won {games}"), &caption], series)
}

pub(super) fn seats(gallery: &mut Gallery, analysis: &Analysis) -> Result<()> {
    let row = |table: &TableResult| {
        let edges = (0..table.spec.variant.players).map(|seat| percent(table.seat(seat).edge()));
        (table.spec.label.clone(), edges.collect())
    };
    let most = analysis.settings.variants.iter().map(|variant| variant.players).max().unwrap_or(0);
    let series = Series {
        x_title: "seat".into(),
        y_title: "win rate less fair share (points)".into(),
        places: (0..most).map(|seat| seat.to_string()).collect(),
        rows: analysis.tables.iter().map(row).collect(),
        reference: Some(0.0),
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
    gallery.series(["seats", "Seat fairness", &caption], series)
}

pub(super) fn bots(gallery: &mut Gallery, analysis: &Analysis) -> Result<()> {
    let (tables, mut dots) = (&analysis.tables, Vec::new());
    for table in tables {
        // With several variants, one entry stands for its copies.
        let is_shown =
            |entry: usize| tables.len() == 1 || !table.spec.bots[..entry].contains(&table.spec.bots[entry]);
        for (entry, bot) in table.spec.bots.iter().enumerate().filter(|&(entry, _)| is_shown(entry)) {
            let prefix = if tables.len() == 1 { entry.to_string() } else { table.spec.label.clone() };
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
    let fair = shares.iter().all(|share| (share - shares[0]).abs() < 0.05).then(|| shares[0]);
    let caption = if fair.is_some() {
        "The black line is the fair share."
    } else {
        "The fair share differs with the seats that are present and the games that have no winner."
    };
    gallery.forest(["bots", "Bot win rates", "win rate (%), with 95% interval", caption], &dots, fair)
}

pub(super) fn cards(gallery: &mut Gallery, analysis: &Analysis) -> Result<()> {
    let table = &analysis.tables[0];
    let rules = table.spec.variant.compile()?;
    let dots = rules.ranks.slots().filter(|&rank| rules.options.cards_of(rank) > 0).map(|rank| Dot {
        label: format!("{} ({})", rules.ranks.name(rank), rules.effect_of(rank)),
        estimate: percent(table.tally.opening_value(&rules, rank)),
        is_filled: true,
    });
    let title = format!("Opening value of each rank: {}", table.spec.label);
    let axis = "change in the chance to win (percentage points), with 95% interval";
    let caption = format!(
        "What a {} gains when an average card of its opening hand{}{} is replaced by this rank.",
        Terms::of(table.spec.variant).side(),
        if rules.has_teams() { "s" } else { "" },
        if rules.options.is_match() { " in the first round" } else { "" }
    );
    gallery.forest(["cards", &title, axis, &caption], &dots.collect::<Vec<_>>(), Some(0.0))
}

pub(super) fn stacks(gallery: &mut Gallery, analysis: &Analysis) -> Result<()> {
    let mut rows: Vec<(String, Vec<Estimate>)> = Vec::new();
    for (mechanic, words) in [("skip_taken", "skips"), ("draw_taken", "draws")] {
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
            rows.push((format!("{words}: {}", table.spec.label), per_game.collect()));
        }
    }
    let places = (1..=LARGEST_STACK).map(|size| size.to_string()).collect();
    let series = Series {
        x_title: "skips down, or cards to draw".into(),
        y_title: format!("attacks taken in a {}", Terms::of_all(&analysis.settings.variants).game),
        places,
        rows,
        reference: Some(0.0),
    };
    gallery.series(
        [
            "stacks",
            "Stack sizes",
            "How large attacks were when they were taken. The last size includes all larger ones.",
        ],
        series,
    )
}

//! The tidy CSV files. `docs/results.md` describes every column.

use crate::engine::{End, Mechanic};
use crate::error::{Error, Result};
use crate::rules::Scoring;
use crate::sim::{Forfeits, Question, Totals, csv_text};
use crate::stats::{CardCount, Estimate};
use crate::study::{Analysis, Matchup, TableResult};

type Rows = Vec<Vec<String>>;

/// A file's name, its columns after `variant`, and the rows that one table gives.
type Layout = (&'static str, &'static str, fn(&Analysis, &TableResult) -> Rows);

const BY_TABLE: [Layout; 6] = [
    ("summary", "metric,value,ci_low,ci_high,n", summary),
    (
        "bots",
        "entry,bot,games,wins,win_rate,ci_low,ci_high,points_mean,points_mean_ci_low,points_mean_ci_high",
        bots,
    ),
    ("seats", "seat,games,wins,win_rate,ci_low,ci_high", seats),
    (
        "cards",
        "card_rank,effect,opening_value,ci_low,ci_high,dealt,drawn,played,discarded,left_in_hand,draws_caused,turns_cost,picked_up",
        cards,
    ),
    ("mechanics", "mechanic,stack_size,occurrences,offered", mechanics),
    ("lengths", "end,turns,games", lengths),
];
const DIFFERENCES: Layout =
    ("differences", "baseline,metric,difference,ci_low,ci_high,p_value,p_adjusted", differences);

/// Builds a row from cells and groups of cells.
macro_rules! row {
    ($($cells:expr),+) => { [$(Cells::cells($cells)),+].concat() };
}
pub(super) use row;

pub(super) trait Cells {
    fn cells(self) -> Vec<String>;
}

impl Cells for u64 {
    fn cells(self) -> Vec<String> {
        vec![self.to_string()]
    }
}

impl Cells for bool {
    fn cells(self) -> Vec<String> {
        vec![self.to_string()]
    }
}

impl Cells for &str {
    fn cells(self) -> Vec<String> {
        vec![csv_text(self)]
    }
}

impl Cells for f64 {
    /// Ten digits hide the last bits, in which maths libraries differ. Every value has a point or
    /// an exponent, so that readers take the column for floats.
    fn cells(self) -> Vec<String> {
        let rounded = format!("{self:.9e}").parse::<f64>().ok().filter(|number| number.is_finite());
        vec![rounded.map_or(String::new(), |number| format!("{:?}", number + 0.0))]
    }
}

impl<T: Cells> Cells for Option<T> {
    fn cells(self) -> Vec<String> {
        self.map_or(vec![String::new()], Cells::cells)
    }
}

impl Cells for Estimate {
    fn cells(self) -> Vec<String> {
        row![self.value, self.interval.map(|bounds| bounds.0), self.interval.map(|bounds| bounds.1)]
    }
}

pub(super) fn all(analysis: &Analysis) -> Result<Vec<(String, Vec<u8>)>> {
    let compares = matches!(analysis.settings.command, Question::Compare | Question::Cards);
    let mut files = Vec::new();
    for (name, columns, rows_of) in BY_TABLE.into_iter().chain(compares.then_some(DIFFERENCES)) {
        let mut rows = Vec::new();
        for table in &analysis.tables {
            rows.extend(
                rows_of(analysis, table).into_iter().map(|cells| [row![&*table.spec.label], cells].concat()),
            );
        }
        let more = if name == "bots" && counts_forfeits(analysis) { ",forfeits" } else { "" };
        files.push(file(name, &format!("{columns}{more}"), rows)?);
    }
    let changes = analysis.settings.variants.iter().flat_map(|variant| {
        // A negative number is no formula.
        let value =
            |text: &str| if text.parse::<f64>().is_ok() { vec![text.to_owned()] } else { text.cells() };
        variant
            .changes
            .iter()
            .map(move |(setting, text)| [row![&*variant.label, &**setting], value(text)].concat())
    });
    files.push(file("variants", "setting,value", changes.collect())?);
    if analysis.settings.command == Question::Tournament {
        files.extend(tournament(analysis)?);
    }
    Ok(files)
}

pub(super) fn file(name: &str, columns: &str, rows: Rows) -> Result<(String, Vec<u8>)> {
    let failed = |cause: &dyn std::fmt::Display| Error::new(format!("cannot make {name}.csv: {cause}"));
    let mut writer = csv::Writer::from_writer(format!("variant,{columns}\n").into_bytes());
    rows.iter().try_for_each(|row| writer.write_record(row)).map_err(|cause| failed(&cause))?;
    Ok((format!("{name}.csv"), writer.into_inner().map_err(|cause| failed(&cause))?))
}

fn summary(_: &Analysis, table: &TableResult) -> Rows {
    let games = table.tally.games();
    let metrics = table.measures.iter().filter(|measure| !measure.name.starts_with("win_rate_"));
    let rows = metrics.map(|measure| row![&*measure.name, measure.estimate, measure.estimate.games]);
    [row!["games", games, "", "", games]].into_iter().chain(rows).collect()
}

fn bots(analysis: &Analysis, table: &TableResult) -> Rows {
    let forfeits = counts_forfeits(analysis).then(|| forfeits_at(analysis, table));
    let rules = &table.spec.variant.rules;
    // Only a winner's points are kept. Where few points are good, a lost match would count as the best result.
    let has_points = analysis.settings.all_stats && !(rules.is_match() && rules.scoring == Scoring::Lowest);
    let rows = table.spec.bots.iter().enumerate().map(|(entry, bot)| {
        let (wins, rate) = table.tally.entry(entry);
        let points = if has_points { table.tally.points(entry) } else { Estimate::default() };
        let mut row = row![entry as u64, &*bot.label, table.tally.games(), wins, rate, points];
        row.extend(
            forfeits.map(|at| at.and_then(|at| at.by_entry.get(&entry)).map_or(0, |it| it.games).to_string()),
        );
        row
    });
    rows.collect()
}

/// Shards may differ in `--on-fault`, so the totals have a say too.
fn counts_forfeits(analysis: &Analysis) -> bool {
    !(analysis.settings.on_fault.is_stop() && analysis.totals.forfeits.is_empty())
}

fn forfeits_at<'a>(analysis: &Analysis<'a>, table: &TableResult) -> Option<&'a Forfeits> {
    let Totals { forfeits, tables, .. } = analysis.totals;
    forfeits.get(&tables.element_offset(table.tally)?)
}

fn seats(_: &Analysis, table: &TableResult) -> Rows {
    let seats = (0..table.spec.variant.players).map(|seat| (seat, table.tally.seat(seat)));
    seats.map(|(seat, (wins, rate))| row![seat as u64, table.tally.games(), wins, rate]).collect()
}

fn cards(analysis: &Analysis, table: &TableResult) -> Rows {
    use CardCount::{Dealt, Discarded, Drawn, DrawsCaused, PickedUp, Played, TurnsCost};
    let (tally, Some(rules)) = (table.tally, table.rules.as_deref()) else { return Rows::new() };
    let rows = rules.ranks.slots().filter(|_| analysis.settings.all_stats).map(|rank| {
        let count = |count| tally.card_count(rules, count, rank);
        let about = row![
            rules.ranks.name(rank),
            &*rules.effect_of(rank).to_string(),
            tally.opening_value(rules, rank)
        ];
        let moves = row![
            count(Dealt),
            count(Drawn),
            count(Played),
            count(Discarded),
            tally.left_in_hand(rules, rank)
        ];
        [about, moves, row![count(DrawsCaused), count(TurnsCost), count(PickedUp)]].concat()
    });
    rows.collect()
}

fn mechanics(_: &Analysis, table: &TableResult) -> Rows {
    let rows = table.tally.mechanics.iter().flat_map(|(name, sizes)| {
        let is_choice = Mechanic::NAMES.contains(&name.as_str());
        sizes.iter().map(move |(&size, &[used, offered])| {
            row![&**name, u64::from(size), used, if is_choice { offered } else { used }]
        })
    });
    rows.collect()
}

fn lengths(_: &Analysis, table: &TableResult) -> Rows {
    let rows = End::ALL.iter().zip(&table.tally.lengths).flat_map(|(end, lengths)| {
        lengths.iter().map(|(&turns, &games)| row![end.name(), u64::from(turns), games])
    });
    rows.collect()
}

fn differences(analysis: &Analysis, table: &TableResult) -> Rows {
    let baseline =
        table.spec.variant.baseline.map_or("", |baseline| &analysis.settings.variants[baseline].label);
    let rows = table
        .contrasts
        .iter()
        .map(|it| row![baseline, &*it.name, it.difference.estimate, it.difference.p_value, it.p_adjusted]);
    rows.collect()
}

fn tournament(analysis: &Analysis) -> Result<[(String, Vec<u8>); 2]> {
    let (mut ratings, mut matchups) = (Vec::new(), Vec::new());
    for standings in analysis.standings() {
        let (variant, name) = (standings.variant, |entrant: usize| &*standings.variant.bots[entrant].label);
        ratings.extend(
            standings
                .ratings
                .iter()
                .enumerate()
                .map(|(entrant, &elo)| row![&*variant.label, name(entrant), elo]),
        );
        matchups.extend(standings.matchups.iter().map(
            |(&(bot, opponent), &Matchup { wins, win_rate, tally, .. })| {
                row![
                    &*variant.label,
                    name(bot),
                    name(opponent),
                    variant.players as u64,
                    tally.deals,
                    tally.games(),
                    wins,
                    win_rate
                ]
            },
        ));
    }
    Ok([
        file("ratings", "bot,elo,ci_low,ci_high", ratings)?,
        file("matchups", "bot,opponent,players,deals,games,wins,win_rate,ci_low,ci_high", matchups)?,
    ])
}

//! The tidy CSV files. `docs/results.md` describes every column.

use super::changes::{Comparison, Judged};
use crate::engine::{End, Mechanic};
use crate::error::{Error, Result};
use crate::rules::Scoring;
use crate::sim::{Question, csv_text};
use crate::stats::{CardCount, Estimate, Placed, ScriptCount, Tally};
use crate::store::Drawn;
use crate::study::{Analysis, Matchup, TableResult};
use serde::Serialize;
use strum::VariantArray;

/// Ten digits hide the last bits, in which maths libraries differ. Every value has a point or an exponent, so that
/// readers take the column for floats.
fn number(value: Option<f64>) -> String {
    let rounded = value.and_then(|value| format!("{value:.9e}").parse::<f64>().ok());
    rounded.filter(|number| number.is_finite()).map_or(String::new(), |number| format!("{:?}", number + 0.0))
}

/// The value and its bounds.
pub(super) fn cells(estimate: Estimate) -> [String; 3] {
    let (low, high) = estimate.interval.unzip();
    [estimate.value, low, high].map(number)
}

/// Each row is a variant's label, and the `columns` after it as a tuple, whose groups of cells are laid flat.
pub(super) fn file(
    name: &str,
    columns: &str,
    rows: impl IntoIterator<Item = (impl AsRef<str>, impl Serialize)>,
) -> Result<(String, Vec<u8>)> {
    let failed = |cause: &dyn std::fmt::Display| Error::new(format!("cannot make {name}.csv: {cause}"));
    let header = format!("variant,{columns}\n").into_bytes();
    let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(header);
    for (variant, row) in rows {
        writer.serialize((csv_text(variant.as_ref()), row)).map_err(|cause| failed(&cause))?;
    }
    Ok((format!("{name}.csv"), writer.into_inner().map_err(|cause| failed(&cause))?))
}

fn by_table<'a, Rows: IntoIterator<Item: Serialize>>(
    analysis: &'a Analysis,
    name: &str,
    columns: &str,
    rows_of: impl Fn(&'a TableResult) -> Rows,
) -> Result<(String, Vec<u8>)> {
    let rows = |table: &'a TableResult| rows_of(table).into_iter().map(|row| (&table.spec.label, row));
    file(name, columns, analysis.tables.iter().flat_map(rows))
}

pub(super) fn all(judged: &Judged) -> Result<Drawn> {
    let analysis = judged.analysis;
    let mut files = [summary, bots, seats, cards, mechanics, lengths, variants].to_vec();
    if analysis.settings.variants.iter().any(|variant| variant.rules.has_scripts()) {
        files.push(scripts);
    }
    match analysis.settings.command {
        Question::Compare | Question::Cards => files.push(differences),
        Question::Tournament => files.extend([ratings, matchups]),
        _ => {}
    }
    files.into_iter().map(|file| file(analysis)).chain(over_players(judged)).collect()
}

/// `verdicts.csv` if anything is compared, and `panel.csv` if there is a panel.
pub(super) fn over_players(judged: &Judged) -> impl Iterator<Item = Result<(String, Vec<u8>)>> {
    let is_comparison = matches!(judged.analysis.settings.command, Question::Compare | Question::Cards);
    let has_panel = !judged.analysis.tables[0].panel.is_empty();
    is_comparison.then(|| verdicts(judged)).into_iter().chain(has_panel.then(|| panel(judged.analysis)))
}

fn verdicts(judged: &Judged) -> Result<(String, Vec<u8>)> {
    let rows = judged.comparisons.iter().flat_map(|Comparison { table, base, verdicts, .. }| {
        verdicts.iter().map(|it| {
            let changes = || it.changes.iter().filter_map(|change| change.difference.value);
            let ends = [changes().reduce(f64::min), changes().reduce(f64::max)].map(number);
            let metric = if it.words.is_skill() { "skill" } else { &it.words.key };
            (&table.spec.label, (csv_text(&base.spec.label), metric, <&str>::from(it.ruling), ends))
        })
    });
    file("verdicts", "baseline,metric,verdict,least,most", rows)
}

fn panel(analysis: &Analysis) -> Result<(String, Vec<u8>)> {
    let columns = "bot,metric,value,ci_low,ci_high,n,difference,difference_ci_low,difference_ci_high";
    by_table(analysis, "panel", columns, |table| {
        table.panel.iter().flat_map(|table| {
            let ranks = table.spec.variant.rules.in_deck().filter(|_| analysis.settings.all_stats);
            let of_cards =
                ranks.map(|it| (format!("opening_value.{}", it.name), table.opening_value(&it.name), None));
            let metrics = table.measures.iter().map(|it| (it.name.clone(), it.estimate, it.difference));
            metrics.chain(of_cards).map(|(name, estimate, difference)| {
                let difference = cells(difference.unwrap_or_default().estimate);
                (csv_text(&table.players()), name, cells(estimate), estimate.games, difference)
            })
        })
    })
}

fn summary(analysis: &Analysis) -> Result<(String, Vec<u8>)> {
    by_table(analysis, "summary", "metric,value,ci_low,ci_high,n", |table| {
        let games = table.tally.games();
        let metrics = table.measures.iter().filter(|measure| !measure.name.starts_with("win_rate_"));
        let rows = metrics.map(|it| (&*it.name, cells(it.estimate), it.estimate.games));
        [("games", [games.to_string(), String::new(), String::new()], games)].into_iter().chain(rows)
    })
}

fn bots(analysis: &Analysis) -> Result<(String, Vec<u8>)> {
    let Analysis { settings, totals, .. } = analysis;
    // Shards may differ in `--on-fault`, so the totals have a say too.
    let has_forfeits = !(settings.on_fault.is_stop() && totals.forfeits.is_empty());
    let columns = format!(
        "entry,bot,games,wins,win_rate,ci_low,ci_high,points_mean,points_mean_ci_low,points_mean_ci_high{}{}",
        if has_forfeits { ",forfeits" } else { "" },
        place_columns(analysis)
    );
    by_table(analysis, "bots", &columns, |TableResult { spec, tally, .. }| {
        let rules = &spec.variant.rules;
        // Only a winner's points are kept. Where few points are good, a lost match would count as the best result.
        let has_points = settings.all_stats && !(rules.is_match() && rules.scoring == Scoring::Lowest);
        let forfeits = totals.tables.element_offset(tally).and_then(|table| totals.forfeits.get(&table));
        spec.bots.iter().enumerate().map(move |(entry, bot)| {
            let (wins, rate) = tally.entry(entry);
            let points = if has_points { tally.points(entry) } else { Estimate::default() };
            let lost = forfeits.and_then(|all| all.by_entry.get(&entry)).map_or(0, |own| own.games);
            let lost = Vec::from_iter(has_forfeits.then_some(lost));
            (
                entry,
                csv_text(&bot.label),
                tally.games(),
                wins,
                cells(rate),
                cells(points),
                lost,
                place_cells(analysis, tally, Placed::Entry(entry)),
            )
        })
    })
}

fn place_columns(analysis: &Analysis) -> &'static str {
    let columns =
        ",place_mean,place_mean_ci_low,place_mean_ci_high,last_rate,last_rate_ci_low,last_rate_ci_high";
    if analysis.settings.topics().places { columns } else { "" }
}

fn place_cells(analysis: &Analysis, tally: &Tally, of: Placed) -> Vec<[String; 3]> {
    if place_columns(analysis).is_empty() { Vec::new() } else { tally.places(of).map(cells).into() }
}

fn seats(analysis: &Analysis) -> Result<(String, Vec<u8>)> {
    let columns = format!("seat,games,wins,win_rate,ci_low,ci_high{}", place_columns(analysis));
    by_table(analysis, "seats", &columns, |TableResult { spec, tally, .. }| {
        let seats = (0..spec.variant.players).map(|seat| (seat, tally.seat(seat)));
        seats.map(|(seat, (wins, rate))| {
            (seat, tally.games(), wins, cells(rate), place_cells(analysis, tally, Placed::Seat(seat)))
        })
    })
}

fn cards(analysis: &Analysis) -> Result<(String, Vec<u8>)> {
    use CardCount::{Dealt, Discarded, Drawn, DrawsCaused, PickedUp, Played, TurnsCost};
    let columns = "card_rank,effect,opening_value,ci_low,ci_high,dealt,drawn,played,discarded,left_in_hand,draws_caused,turns_cost,picked_up";
    by_table(analysis, "cards", columns, |TableResult { rules, tally, .. }| {
        let rules = rules.iter().filter(|_| analysis.settings.all_stats);
        rules.flat_map(|rules| rules.ranks.slots().map(move |rank| (rules, rank))).map(|(rules, rank)| {
            let count = |count| tally.card_count(rules, count, rank);
            let about = (csv_text(rules.ranks.name(rank)), csv_text(&rules.options.rank(rank).effect_text()));
            let moves = ([Dealt, Drawn, Played, Discarded].map(count), tally.left_in_hand(rules, rank));
            (
                about,
                cells(tally.opening_value(rules, rank)),
                moves,
                [DrawsCaused, TurnsCost, PickedUp].map(count),
            )
        })
    })
}

fn scripts(analysis: &Analysis) -> Result<(String, Vec<u8>)> {
    by_table(
        analysis,
        "scripts",
        "script,runs,draws_caused,cards_moved,turns_cost",
        |TableResult { rules, tally, .. }| {
            rules.iter().filter(|_| analysis.settings.all_stats).flat_map(|rules| {
                rules.options.script_owners().map(|source| {
                    let name = source
                        .rank()
                        .map_or(rules.options.key_of(source), |rank| csv_text(rules.ranks.name(rank)));
                    (
                        name,
                        Vec::from_iter(
                            ScriptCount::VARIANTS
                                .iter()
                                .map(|&count| tally.script_count(rules, count, source)),
                        ),
                    )
                })
            })
        },
    )
}

fn mechanics(analysis: &Analysis) -> Result<(String, Vec<u8>)> {
    by_table(analysis, "mechanics", "mechanic,stack_size,occurrences,offered", |table| {
        table.tally.mechanics.iter().flat_map(|(name, sizes)| {
            let is_choice = Mechanic::NAMES.contains(&name.as_str());
            sizes.iter().map(move |(size, [used, offered])| {
                (name, size, used, if is_choice { offered } else { used })
            })
        })
    })
}

fn lengths(analysis: &Analysis) -> Result<(String, Vec<u8>)> {
    by_table(analysis, "lengths", "end,turns,games", |table| {
        let ends = End::ALL.iter().zip(&table.tally.lengths);
        ends.flat_map(|(end, lengths)| lengths.iter().map(|row| (end.name(), row)))
    })
}

fn variants(analysis: &Analysis) -> Result<(String, Vec<u8>)> {
    // A negative number is no formula.
    let cell = |text: &String| if text.parse::<f64>().is_ok() { text.clone() } else { csv_text(text) };
    let rows = analysis.settings.variants.iter().flat_map(|variant| {
        variant.changes.iter().map(|(setting, value)| (&variant.label, (csv_text(setting), cell(value))))
    });
    file("variants", "setting,value", rows)
}

fn differences(analysis: &Analysis) -> Result<(String, Vec<u8>)> {
    let rows = analysis.comparisons().flat_map(|(table, base)| {
        table.measures.iter().filter_map(|it| {
            let (difference, tests) =
                (cells(it.difference?.estimate), [it.difference?.p_value, it.p_adjusted]);
            Some((&table.spec.label, (csv_text(&base.spec.label), &it.name, difference, tests.map(number))))
        })
    });
    file("differences", "baseline,metric,difference,ci_low,ci_high,p_value,p_adjusted", rows)
}

fn ratings(analysis: &Analysis) -> Result<(String, Vec<u8>)> {
    let rows = analysis.standings().into_iter().flat_map(|it| {
        let entrants = it.variant.bots.iter().zip(it.ratings);
        entrants.map(|(bot, elo)| (&it.variant.label, (csv_text(&bot.label), cells(elo))))
    });
    file("ratings", "bot,elo,ci_low,ci_high", rows)
}

fn matchups(analysis: &Analysis) -> Result<(String, Vec<u8>)> {
    let rows = analysis.standings().into_iter().flat_map(|it| {
        it.matchups.into_iter().map(move |((bot, opponent), Matchup { wins, win_rate, tally, .. })| {
            let names = [bot, opponent].map(|entrant| csv_text(&it.variant.bots[entrant].label));
            (
                &it.variant.label,
                (names, it.variant.players, tally.deals, tally.games(), wins, cells(win_rate)),
            )
        })
    });
    file("matchups", "bot,opponent,players,deals,games,wins,win_rate,ci_low,ci_high", rows)
}

//! The tables that the terminal and the report share.

use super::numbers::{UNDEFINED, duration};
use super::terms::{table_size, team_against};
use super::{Style, Terms, headlines, thousands};
use crate::engine::Mechanic;
use crate::sim::{Question, Role};
use crate::stats::{CardCount, Estimate, Unit};
use crate::study::{Analysis, Standings, Step, TableResult};
use serde::Serialize;

#[derive(Serialize)]
pub(crate) struct Sheet {
    pub title: String,
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// The columns from this one on hold numbers.
    pub first_number: usize,
}

impl Sheet {
    pub fn new(
        title: &str,
        header: &[&str],
        first_number: usize,
        rows: impl IntoIterator<Item = Vec<String>>,
    ) -> Self {
        let header = header.iter().map(|&cell| cell.to_owned()).collect();
        Self { title: title.to_owned(), header, rows: rows.into_iter().collect(), first_number }
    }
}

pub(super) fn sheets(analysis: &Analysis) -> Vec<Sheet> {
    let mut sheets = match analysis.tables.as_slice() {
        _ if analysis.totals.deals == 0 => Vec::new(),
        _ if analysis.settings.command == Question::Tournament => analysis
            .standings()
            .iter()
            .flat_map(|standings| [leaderboard(standings), matchups(standings)])
            .collect(),
        [table] => vec![
            metrics(table),
            bots(table),
            seats(table),
            cards(table, analysis.settings.all_stats),
            mechanics(table),
        ],
        _ => vec![variants(analysis), differences(analysis)],
    };
    sheets.extend([skill_steps(analysis), forfeits(analysis)]);
    sheets.retain(|sheet| !sheet.rows.is_empty());
    sheets
}

fn with_interval(labels: &[&str], unit: Unit, estimate: Estimate) -> Vec<String> {
    let style = Style::of(unit);
    labels
        .iter()
        .map(|&label| label.to_owned())
        .chain([style.value(estimate), style.interval(estimate)])
        .collect()
}

fn metrics(table: &TableResult) -> Sheet {
    let metrics = table.measures.iter().filter(|measure| !measure.name.starts_with("win_rate_"));
    let rows = metrics.map(|measure| with_interval(&[&measure.name], measure.unit, measure.estimate));
    let title = if table.spec.variant.rules.is_match() { "Matches" } else { "Games" };
    Sheet::new(title, &["metric", "value", "95% interval"], 1, rows)
}

fn bots(table: &TableResult) -> Sheet {
    let bots = table.spec.bots.iter().enumerate();
    let rows = bots.map(|(entry, bot)| {
        with_interval(&[&entry.to_string(), &bot.label], Unit::Rate, table.tally.entry(entry).1)
    });
    Sheet::new("Bots", &["entry", "bot", "win rate", "95% interval"], 2, rows)
}

/// Partners win together, so a team has one row.
fn seats(table: &TableResult) -> Sheet {
    let (players, sides) = (table.spec.variant.players, table.spec.variant.sides());
    let row = |side: usize, labels: &[&str]| with_interval(labels, Unit::Rate, table.tally.seat(side).1);
    if sides == players {
        let rows = (0..players).map(|seat| row(seat, &[&seat.to_string()]));
        return Sheet::new("Seats", &["seat", "win rate", "95% interval"], 1, rows);
    }
    let rows = (0..sides).map(|team| {
        let seats: Vec<String> = (team..players).step_by(sides).map(|seat| seat.to_string()).collect();
        row(team, &[&team.to_string(), &seats.join(", ")])
    });
    Sheet::new("Teams", &["team", "seats", "win rate", "95% interval"], 2, rows)
}

fn counts_title(what: &str, table: &TableResult) -> String {
    format!("{what} (counts are for one {})", Terms::of(table.spec.variant).game)
}

fn per_game(table: &TableResult, count: u64) -> String {
    format!("{:.2}", count as f64 / table.tally.games().max(1) as f64)
}

fn cards(table: &TableResult, is_measured: bool) -> Sheet {
    let rules = table.spec.variant.compile().ok().filter(|_| is_measured);
    let ranks = rules.iter().flat_map(|rules| rules.ranks.slots().map(move |rank| (rules, rank)));
    let rows = ranks.filter(|(rules, rank)| rules.options.cards_of(*rank) > 0).map(|(rules, rank)| {
        let effect = rules.effect_of(rank).to_string();
        let counts = [CardCount::Played, CardCount::DrawsCaused, CardCount::TurnsCost]
            .map(|count| per_game(table, table.tally.card_count(rules, count, rank)));
        [
            with_interval(
                &[rules.ranks.name(rank), &effect],
                Unit::Edge,
                table.tally.opening_value(rules, rank),
            ),
            counts.into(),
        ]
        .concat()
    });
    let header = ["rank", "effect", "opening value", "95% interval", "played", "draws caused", "turns cost"];
    Sheet::new(&counts_title("Cards", table), &header, 2, rows)
}

fn mechanics(table: &TableResult) -> Sheet {
    let rows = table.tally.mechanics.iter().map(|(name, sizes)| {
        let [used, offered] =
            [0, 1].map(|column| per_game(table, sizes.values().map(|row| row[column]).sum()));
        let largest =
            sizes.iter().rfind(|(_, row)| row[0] > 0).map_or(UNDEFINED.into(), |(size, _)| size.to_string());
        vec![
            name.clone(),
            used,
            if Mechanic::NAMES.contains(&name.as_str()) { offered } else { UNDEFINED.into() },
            largest,
        ]
    });
    Sheet::new(
        &counts_title("Mechanics", table),
        &["mechanic", "occurs", "offered", "largest stack"],
        1,
        rows,
    )
}

fn by_headline<'a>(
    title: &str,
    analysis: &Analysis,
    tables: impl Iterator<Item = &'a TableResult<'a>>,
    cell: impl Fn(&TableResult, &str) -> Option<String>,
) -> Sheet {
    let names: Vec<&str> = headlines(analysis).into_iter().map(|headline| headline.metric).collect();
    let titles = names.iter().filter_map(|name| Some(&*analysis.tables[0].measure(name)?.title));
    let rows = tables.map(|table| {
        let cells = names.iter().map(|name| cell(table, name).unwrap_or(UNDEFINED.into()));
        [table.spec.label.clone()].into_iter().chain(cells).collect()
    });
    Sheet::new(title, &["variant"].into_iter().chain(titles).collect::<Vec<_>>(), 1, rows)
}

fn variants(analysis: &Analysis) -> Sheet {
    by_headline(
        "Variants (± is the 95% interval; edges are in percentage points)",
        analysis,
        analysis.tables.iter(),
        |table, name| table.measure(name).map(|measure| Style::of(measure.unit).short(measure.estimate)),
    )
}

fn differences(analysis: &Analysis) -> Sheet {
    let compared = analysis.comparisons().map(|(table, _)| table);
    by_headline(
        "Differences from the baseline (* stands out from noise, by Holm's adjusted p < 0.05)",
        analysis,
        compared,
        |table, name| {
            let (measure, contrast) = table.measure(name).zip(table.contrast(name))?;
            let mark = if contrast.is_clear() { " *" } else { "  " };
            Some(Style::of_difference(measure.unit).short(contrast.difference.estimate) + mark)
        },
    )
}

fn skill_steps(analysis: &Analysis) -> Sheet {
    let is_told = analysis.totals.deals > 0 && !analysis.has_skill_forfeits();
    let row = |table: &TableResult, step: Step| {
        let change = table.contrast(&step.edge).map(|contrast| {
            let mark = if contrast.is_clear() { " *" } else { "  " };
            Style::of_difference(Unit::Edge).short(contrast.difference.estimate) + mark
        });
        vec![
            table.spec.label.clone(),
            step.number.to_string(),
            step.stronger.label.clone(),
            step.weaker.label.clone(),
            Style::of(Unit::Edge).short(table.estimate(&step.edge)),
            change.unwrap_or_default(),
        ]
    };
    let tables = analysis.tables.iter().filter(|table| is_told && table.spec.variant.has_ladder());
    let rows =
        tables.flat_map(|table| Step::all(table.spec.variant).into_iter().map(move |step| row(table, step)));
    let header = ["variant", "step", "bot", "among", "skill edge", "difference"];
    Sheet::new("Steps of the skill ladder (in percentage points)", &header, 4, rows)
}

fn leaderboard(standings: &Standings) -> Sheet {
    let rows = standings.order().into_iter().zip(1u32..).map(|(entrant, place)| {
        let labels = [&*place.to_string(), &standings.variant.bots[entrant].label];
        [
            with_interval(&labels, Unit::Plain, standings.ratings[entrant]),
            vec![duration(standings.pace[entrant])],
        ]
        .concat()
    });
    let title = format!("Leaderboard, {}", standings.variant.label);
    Sheet::new(&title, &["place", "bot", "Elo", "95% interval", "time per decision"], 2, rows)
}

fn matchups(standings: &Standings) -> Sheet {
    let name = |entrant: usize| &*standings.variant.bots[entrant].label;
    let rows = standings.matchups.iter().map(|(&(bot, opponent), &(_, rate, tally))| {
        with_interval(&[name(bot), name(opponent), &thousands(tally.games())], Unit::Rate, rate)
    });
    let (variant, terms) = (standings.variant, Terms::of(standings.variant));
    let seating = match terms.has_teams {
        true => team_against(variant, "the bot", "its opponent"),
        false => "one bot among copies of its opponent".into(),
    };
    let title = format!("Matchups, {} ({}: {seating})", variant.label, table_size(variant));
    Sheet::new(&title, &["bot", "opponent", terms.games, "win rate", "95% interval"], 2, rows)
}

fn forfeits(analysis: &Analysis) -> Sheet {
    let tables = analysis.settings.tables();
    let mut rows = Vec::new();
    for (index, (table, tally)) in tables.iter().zip(&analysis.totals.tables).enumerate() {
        let Some(forfeits) = analysis.totals.forfeits.get(&index) else { continue };
        let label =
            format!("{}{}", table.label, if table.role == Role::Skill { " (skill table)" } else { "" });
        rows.extend(table.bots.iter().enumerate().filter_map(|(entry, bot)| {
            let own = forfeits.by_entry.get(&entry)?;
            let counts = [thousands(own.games), thousands(tally.games()), own.first_game.to_string()];
            Some([[label.clone(), entry.to_string(), bot.label.clone()], counts].concat())
        }));
    }
    let header = ["table", "entry", "bot", "forfeits", "games", "first in game"];
    Sheet::new("Forfeits (each bot's log names its faults)", &header, 3, rows)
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
    let skill = analysis.settings.has_fixed_skill_table().then(|| {
        "This run kept the stronger bot of the skill table in seat 0, so its skill figures include that \
         seat's edge; play it afresh to measure skill"
            .to_owned()
    });
    let no_skill = analysis
        .has_skill_forfeits()
        .then(|| "A bot of the skill table forfeited, so there is no verdict on skill".to_owned());
    forfeits.into_iter().chain(no_skill).chain(skill)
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
    [played].into_iter().chain(caveats(analysis)).collect::<Vec<_>>().join(". ")
}

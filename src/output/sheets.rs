//! The tables that the terminal and the report share.

use super::changes::Judged;
use super::headlines::{echoes_length, is_headline};
use super::names::full_name;
use super::numbers::{UNDEFINED, duration, elo, per_game};
use super::rule_sheet::card_title;
use super::terms::{table_size, team_against};
use super::vocabulary::{Words, mechanic_in_words, ordinal};
use super::{Style, Terms, thousands};
use crate::engine::Mechanic;
use crate::input::capitalized;
use crate::sim::{Question, Role};
use crate::stats::{CardCount, Estimate, Unit};
use crate::study::{Analysis, Matchup, SKILL_EDGE, Standings, Step, TableResult, without_step};
use serde::Serialize;

const RANGE: &str = "95% range";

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

pub(super) fn sheets(judged: &Judged) -> Vec<Sheet> {
    let analysis = judged.analysis;
    let mut sheets = match analysis.tables.as_slice() {
        _ if analysis.totals.deals == 0 => return Vec::new(),
        _ if analysis.settings.only_game.is_some() => Vec::new(),
        _ if analysis.settings.command == Question::Tournament => analysis
            .standings()
            .iter()
            .flat_map(|standings| [leaderboard(standings), matchups(standings)])
            .collect(),
        [table] => vec![
            metrics(judged, table),
            bots(table),
            seats(table),
            cards("Cards", table, analysis.settings.all_stats),
            mechanics(table),
        ],
        [first, ..] => {
            let has_cards = analysis.settings.all_stats && analysis.settings.command == Question::Cards;
            vec![
                variants(judged),
                skill_steps(judged),
                cards(
                    if analysis.settings.axes.len() > 1 { "Cards in the first baseline" } else { "Cards" },
                    first,
                    has_cards,
                ),
            ]
        }
        [] => Vec::new(),
    };
    sheets.push(forfeits(analysis));
    sheets.retain(|sheet| !sheet.rows.is_empty());
    sheets
}

fn with_interval(labels: &[&str], style: Style, estimate: Estimate) -> Vec<String> {
    let labels = labels.iter().map(|&label| label.to_owned());
    labels.chain([style.value(estimate), style.interval(estimate)]).collect()
}

fn metrics(judged: &Judged, table: &TableResult) -> Sheet {
    let metrics = judged.words.iter().filter(|words| !words.key.starts_with("win_rate_"));
    let rows = metrics.map(|it| with_interval(&[&capitalized(&it.name)], it.style, table.estimate(&it.key)));
    let title = if table.spec.variant.rules.is_match() { "Matches" } else { "Games" };
    Sheet::new(title, &["Measure", "Value", RANGE], 1, rows)
}

/// Equal bots differ only by luck, so they get no rows.
fn bots(table: &TableResult) -> Sheet {
    let bots = table.spec.bots.iter().enumerate().filter(|_| table.has_unequal_bots());
    let rows = bots.map(|(entry, bot)| {
        with_interval(
            &[&format!("{}, {}", ordinal(entry), bot.label)],
            Style::of(Unit::Rate),
            table.tally.entry(entry).1,
        )
    });
    Sheet::new("Bots", &["Bot", "Win rate", RANGE], 1, rows)
}

/// Partners win together, so a team has one row.
fn seats(table: &TableResult) -> Sheet {
    let (players, sides) = (table.spec.variant.players, table.spec.variant.sides());
    let row =
        |side: usize, labels: &[&str]| with_interval(labels, Style::of(Unit::Rate), table.tally.seat(side).1);
    if sides == players {
        let rows = (0..players).map(|seat| row(seat, &[&seat.to_string()]));
        return Sheet::new("Seats", &["Seat", "Win rate", RANGE], 1, rows);
    }
    let rows = (0..sides).map(|team| {
        let seats: Vec<String> = (team..players).step_by(sides).map(|seat| seat.to_string()).collect();
        row(team, &[&team.to_string(), &seats.join(", ")])
    });
    Sheet::new("Teams", &["Team", "Seats", "Win rate", RANGE], 2, rows)
}

fn counts_title(what: &str, table: &TableResult) -> String {
    format!("{what} (counts are for one {})", Terms::of(table.spec.variant).game)
}

fn cards(title: &str, table: &TableResult, is_measured: bool) -> Sheet {
    let rules = table.rules.as_ref().filter(|_| is_measured);
    let ranks = rules.into_iter().flat_map(|rules| rules.ranks.slots().map(move |rank| (rules, rank)));
    let rows = ranks.filter(|(rules, rank)| rules.options.cards_of(*rank) > 0).map(|(rules, rank)| {
        let counts = [CardCount::Played, CardCount::DrawsCaused, CardCount::TurnsCost]
            .map(|count| per_game(table.tally.card_count(rules, count, rank), table.tally.games()));
        let (name, value) = (card_title(rules.ranks.name(rank)), table.tally.opening_value(rules, rank));
        [with_interval(&[&name], Style::of_difference(Unit::Edge), value), counts.into()].concat()
    });
    let header = [
        "Card",
        "Opening value",
        RANGE,
        "Times played",
        "Cards it makes others draw",
        "Turns it costs others",
    ];
    Sheet::new(&counts_title(title, table), &header, 1, rows)
}

fn mechanics(table: &TableResult) -> Sheet {
    let rows = table.tally.mechanics.iter().map(|(name, sizes)| {
        let (uses, games) = (table.tally.mechanic(name), table.tally.games());
        let offered = if Mechanic::NAMES.contains(&name.as_str()) {
            per_game(uses.offered, games)
        } else {
            UNDEFINED.into()
        };
        let largest =
            sizes.iter().rfind(|(_, row)| row[0] > 0).map_or(UNDEFINED.into(), |(size, _)| size.to_string());
        vec![
            format!("{} ({name})", capitalized(mechanic_in_words(name))),
            per_game(uses.occurrences, games),
            offered,
            largest,
        ]
    });
    let header = ["Move or event", "Times it happens", "Times it is possible", "Largest size"];
    Sheet::new(&counts_title("Moves and events", table), &header, 1, rows)
}

fn variants(judged: &Judged) -> Sheet {
    let (settings, has_ladder) =
        (judged.analysis.settings, judged.analysis.settings.variants[0].has_ladder());
    let has_column = |key: &str| {
        is_headline(key) && !echoes_length(key) && !(has_ladder && without_step(key) == SKILL_EDGE)
    };
    let columns: Vec<&Words> =
        judged.told.iter().map(|words| &**words).filter(|words| has_column(&words.key)).collect();
    let rows = judged.analysis.tables.iter().map(|table| {
        let cells = columns.iter().map(|words| words.style.short(table.estimate(&words.key)));
        [full_name(settings, table.spec.variant)].into_iter().chain(cells).collect()
    });
    let names: Vec<String> = columns.iter().map(|words| capitalized(&words.name)).collect();
    let header: Vec<&str> = ["Variant"].into_iter().chain(names.iter().map(String::as_str)).collect();
    Sheet::new("Every variant (± is the 95% range)", &header, 1, rows)
}

fn skill_steps(judged: &Judged) -> Sheet {
    let analysis = judged.analysis;
    let row = |table: &TableResult, step: Step| {
        let comparison = judged.comparisons.iter().find(|it| std::ptr::eq(it.table, table));
        let change = comparison.and_then(|it| it.change(&step.edge)).map(|change| {
            format!("{}, {}", change.words.change_style.short(change.difference), change.certainty.name())
        });
        vec![
            full_name(analysis.settings, table.spec.variant),
            format!("{}: {} among {}", step.number, step.stronger.label, step.weaker.label),
            Style::of(Unit::Edge).short(table.estimate(&step.edge)),
            change.unwrap_or(UNDEFINED.into()),
        ]
    };
    let tables =
        analysis.tables.iter().filter(|it| !analysis.has_skill_forfeits && it.spec.variant.has_ladder());
    let rows =
        tables.flat_map(|table| Step::all(table.spec.variant).into_iter().map(move |step| row(table, step)));
    Sheet::new("Steps of the skill ladder", &["Variant", "Step", "Reward for skill", "Change"], 2, rows)
}

fn leaderboard(standings: &Standings) -> Sheet {
    let rows = standings.order().into_iter().zip(1u32..).map(|(entrant, place)| {
        let labels = [&*place.to_string(), &standings.variant.bots[entrant].label];
        [with_interval(&labels, elo(), standings.ratings[entrant]), vec![duration(standings.pace[entrant])]]
            .concat()
    });
    let title = format!("Leaderboard, {}", standings.variant.label);
    Sheet::new(&title, &["Place", "Bot", "Rating", RANGE, "Time per decision"], 2, rows)
}

fn matchups(standings: &Standings) -> Sheet {
    let name = |entrant: usize| &*standings.variant.bots[entrant].label;
    let rows = standings.matchups.iter().map(|(&(bot, opponent), &Matchup { win_rate, tally, .. })| {
        with_interval(
            &[name(bot), name(opponent), &thousands(tally.games())],
            Style::of(Unit::Rate),
            win_rate,
        )
    });
    let (variant, terms) = (standings.variant, Terms::of(standings.variant));
    let seating = match terms.has_teams {
        true => team_against(variant, "the bot", "its opponent"),
        false => "one bot among copies of its opponent".into(),
    };
    let title = format!("Matchups, {} ({}: {seating})", variant.label, table_size(variant));
    Sheet::new(&title, &["Bot", "Opponent", &capitalized(terms.games), "Win rate", RANGE], 2, rows)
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
    let header = ["Table", "Entry", "Bot", "Forfeits", "Games", "First in game"];
    Sheet::new("Forfeits (each bot's log names its faults)", &header, 3, rows)
}

//! The tables that the terminal and the report share.

use super::Sheet;
use super::changes::Judged;
use super::names::{Nouns, at_main_table, script_title, table_size, team_against};
use super::numbers::{ELO, PERCENT, PLAIN, POINTS, Style, UNDEFINED, duration, per_game};
use super::vocabulary::{Emphasis, mechanic_in_words, ordinal};
use crate::engine::Mechanic;
use crate::input::{capitalized, thousands};
use crate::sim::Question;
use crate::stats::{CardCount, Estimate, Placed, ScriptCount};
use crate::study::{Analysis, Matchup, SKILL_EDGE, Standings, Step, TableResult};
use strum::VariantArray;

const RANGE: &str = "95% range";

pub(super) fn all(judged: &Judged) -> Vec<Sheet> {
    let (analysis, settings) = (judged.analysis, judged.analysis.settings);
    let mut sheets = match analysis.tables.as_slice() {
        _ if analysis.totals.deals == 0 || settings.only_game.is_some() => Vec::new(),
        _ if settings.command == Question::Tournament => {
            analysis.standings().iter().flat_map(|it| [leaderboard(it), matchups(it)]).collect()
        }
        [table] => {
            let cards = cards("Cards", table, settings.all_stats);
            vec![
                metrics(judged, table),
                bots(table),
                seats(table),
                cards,
                scripts(table, settings.all_stats),
                mechanics(table),
            ]
        }
        tables => {
            let title = if settings.axes.len() > 1 { "Cards in the first baseline" } else { "Cards" };
            let has_cards = settings.all_stats && settings.command == Question::Cards;
            vec![
                variants(judged),
                skill_steps(judged),
                cards(title, &tables[0], has_cards),
                scripts(&tables[0], has_cards),
            ]
        }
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
    let title = capitalized(judged.analysis.nouns().games);
    if table.panel.is_empty() {
        let rows =
            metrics.map(|it| with_interval(&[&capitalized(&it.name)], it.style, table.estimate(&it.key)));
        return Sheet::new(&title, &["Measure", "Value", RANGE], 1, rows);
    }
    let rows = metrics.map(|words| {
        let cells = table.with_panel().map(|it| words.style.short(it.estimate(&words.key)));
        [capitalized(&words.name)].into_iter().chain(cells).collect()
    });
    let header: Vec<String> =
        ["Measure".into()].into_iter().chain(table.with_panel().map(|it| it.players())).collect();
    Sheet::new(&format!("{title}, by who plays (± is the 95% range)"), &header, 1, rows)
}

/// Equal bots differ only by luck, so they get no rows.
fn bots(table: &TableResult) -> Sheet {
    let bots = table.spec.bots.iter().enumerate().filter(|_| table.has_unequal_bots());
    let rows = bots.map(|(entry, bot)| {
        let wins = with_interval(
            &[&format!("{}, {}", ordinal(entry), bot.label)],
            PERCENT,
            table.tally.entry(entry).1,
        );
        [wins, place_cells(table, Placed::Entry(entry))].concat()
    });
    Sheet::new("Bots", &[&["Bot", "Win rate", RANGE], place_header(table)].concat(), 1, rows)
}

fn place_header(table: &TableResult) -> &'static [&'static str] {
    if table.spec.variant.rules.play_on { &["Mean place", "Last places"] } else { &[] }
}

fn place_cells(table: &TableResult, of: Placed) -> Vec<String> {
    let styles = [Style { decimals: 2, ..PLAIN }, PERCENT].into_iter().take(place_header(table).len());
    styles.zip(table.tally.places(of)).map(|(style, estimate)| style.short(estimate)).collect()
}

/// Partners win together, so a team has one row.
fn seats(table: &TableResult) -> Sheet {
    let (players, sides) = (table.spec.variant.players, table.spec.variant.sides());
    let row = |side: usize, labels: &[&str]| with_interval(labels, PERCENT, table.tally.seat(side).1);
    if sides == players {
        let rows = (0..players)
            .map(|seat| [row(seat, &[&seat.to_string()]), place_cells(table, Placed::Seat(seat))].concat());
        return Sheet::new(
            &at_main_table("Seats", table),
            &[&["Seat", "Win rate", RANGE], place_header(table)].concat(),
            1,
            rows,
        );
    }
    let rows = (0..sides).map(|team| {
        let seats: Vec<String> = (team..players).step_by(sides).map(|seat| seat.to_string()).collect();
        row(team, &[&team.to_string(), &seats.join(", ")])
    });
    Sheet::new(&at_main_table("Teams", table), &["Team", "Seats", "Win rate", RANGE], 2, rows)
}

fn counts_title(what: &str, table: &TableResult) -> String {
    format!("{} (counts are for one {})", at_main_table(what, table), Nouns::of(table.spec.variant).game)
}

fn cards(title: &str, table: &TableResult, is_measured: bool) -> Sheet {
    let rules = table.rules.as_ref().filter(|_| is_measured);
    let ranks = rules.into_iter().flat_map(|rules| rules.ranks.slots().map(move |rank| (rules, rank)));
    let rows = ranks.filter(|(rules, rank)| rules.options.cards_of(*rank) > 0).map(|(rules, rank)| {
        let counts = [CardCount::Played, CardCount::DrawsCaused, CardCount::TurnsCost]
            .map(|count| per_game(table.tally.card_count(rules, count, rank), table.tally.games()));
        let (name, value) =
            (rules.options.card_title(rules.ranks.name(rank)), table.tally.opening_value(rules, rank));
        [with_interval(&[&name], POINTS.of_changes(), value), counts.into()].concat()
    });
    let has_scripts = table.spec.variant.rules.has_scripts();
    let header = [
        "Card",
        "Opening value",
        RANGE,
        "Times played",
        // A script can hit its own player.
        if has_scripts { "Cards it makes anyone draw" } else { "Cards it makes others draw" },
        if has_scripts { "Turns it costs anyone" } else { "Turns it costs others" },
    ];
    Sheet::new(&counts_title(title, table), &header, 1, rows)
}

fn scripts(table: &TableResult, is_measured: bool) -> Sheet {
    let rows = table.rules.iter().filter(|_| is_measured).flat_map(|rules| {
        rules.options.script_owners().map(|source| {
            let counts = ScriptCount::VARIANTS
                .iter()
                .map(|&count| per_game(table.tally.script_count(rules, count, source), table.tally.games()));
            [script_title(&rules.options, source)].into_iter().chain(counts).collect()
        })
    });
    let header = ["Script", "Times it runs", "Cards drawn", "Cards moved", "Turns lost"];
    Sheet::new(&counts_title("Scripts", table), &header, 1, rows)
}

fn mechanics(table: &TableResult) -> Sheet {
    let rows = table.tally.mechanics.iter().map(|(name, sizes)| {
        let (uses, games) = (table.tally.mechanic(name), table.tally.games());
        let offered = Mechanic::NAMES.contains(&name.as_str()).then(|| per_game(uses.offered, games));
        let largest = sizes.iter().rfind(|(_, row)| row[0] > 0).map(|(size, _)| size.to_string());
        let [offered, largest] = [offered, largest].map(|cell| cell.unwrap_or(UNDEFINED.into()));
        let what = format!("{} ({name})", capitalized(mechanic_in_words(name)));
        vec![what, per_game(uses.occurrences, games), offered, largest]
    });
    let header = ["Move or event", "Times it happens", "Times it is possible", "Largest size"];
    Sheet::new(&counts_title("Moves and events", table), &header, 1, rows)
}

fn variants(judged: &Judged) -> Sheet {
    let (analysis, has_ladder) = (judged.analysis, judged.analysis.settings.variants[0].has_ladder());
    let columns = || judged.from(Emphasis::Headline).filter(|words| !(has_ladder && words.is_skill()));
    let rows = analysis.tables.iter().map(|table| {
        let cells =
            columns().map(|words| words.style.over_players(&table.estimates(&words.key), Style::short));
        [analysis.name(table)].into_iter().chain(cells).collect()
    });
    let header: Vec<String> =
        ["Variant".into()].into_iter().chain(columns().map(|it| capitalized(&it.name))).collect();
    let over_players = if analysis.tables[0].panel.is_empty() { "" } else { "a range is over the players; " };
    Sheet::new(&format!("Every variant ({over_players}± is the 95% range)"), &header, 1, rows)
}

fn skill_steps(judged: &Judged) -> Sheet {
    let (analysis, mut rows) = (judged.analysis, Vec::new());
    for table in
        analysis.tables.iter().filter(|it| !analysis.has_skill_forfeits && it.spec.variant.has_ladder())
    {
        let comparison = judged.comparisons.iter().find(|it| std::ptr::eq(it.table, table));
        for Step { number, stronger, weaker, edge } in Step::all(table.spec.variant) {
            let change = comparison.and_then(|it| it.verdict(SKILL_EDGE)?.changes.get(number - 1)).map_or(
                UNDEFINED.into(),
                |change| {
                    format!("{}, {}", POINTS.of_changes().short(change.difference), change.certainty.name())
                },
            );
            let step = format!("{number}: {} among {}", stronger.label, weaker.label);
            rows.push(vec![analysis.name(table), step, POINTS.short(table.estimate(&edge)), change]);
        }
    }
    Sheet::new("Steps of the skill ladder", &["Variant", "Step", "Reward for skill", "Change"], 2, rows)
}

fn leaderboard(standings: &Standings) -> Sheet {
    let rows = standings.order().into_iter().zip(1u32..).map(|(entrant, place)| {
        let labels = [&*place.to_string(), &standings.variant.bots[entrant].label];
        [with_interval(&labels, ELO, standings.ratings[entrant]), vec![duration(standings.pace[entrant])]]
            .concat()
    });
    let title = format!("Leaderboard, {}", standings.variant.label);
    Sheet::new(&title, &["Place", "Bot", "Rating", RANGE, "Time per decision"], 2, rows)
}

fn matchups(standings: &Standings) -> Sheet {
    let name = |entrant: usize| &*standings.variant.bots[entrant].label;
    let rows = standings.matchups.iter().map(|(&(bot, opponent), &Matchup { win_rate, tally, .. })| {
        with_interval(&[name(bot), name(opponent), &thousands(tally.games())], PERCENT, win_rate)
    });
    let (variant, nouns) = (standings.variant, Nouns::of(standings.variant));
    let seating = match nouns.has_teams {
        true => team_against(variant, "the bot", "its opponent"),
        false => "one bot among copies of its opponent".into(),
    };
    let title = format!("Matchups, {} ({}: {seating})", variant.label, table_size(variant));
    Sheet::new(&title, &["Bot", "Opponent", &capitalized(nouns.games), "Win rate", RANGE], 2, rows)
}

fn forfeits(analysis: &Analysis) -> Sheet {
    let tables = analysis.settings.tables();
    let mut rows = Vec::new();
    for (index, (table, tally)) in tables.iter().zip(&analysis.totals.tables).enumerate() {
        let Some(forfeits) = analysis.totals.forfeits.get(&index) else { continue };
        rows.extend(table.bots.iter().enumerate().filter_map(|(entry, bot)| {
            let own = forfeits.by_entry.get(&entry)?;
            let counts = [thousands(own.games), thousands(tally.games()), own.first_game.to_string()];
            Some([[table.name(), entry.to_string(), bot.label.clone()], counts].concat())
        }));
    }
    let header = ["Table", "Entry", "Bot", "Forfeits", "Games", "First in game"];
    Sheet::new("Forfeits (each bot's log names its faults)", &header, 3, rows)
}

//! Games in words: how often a change comes into play, and a deal in which it does.

use super::answer;
use super::comparison::{MOST_IN_FULL, heading};
use crate::input::{capitalized, counted, thousands};
use crate::output::changes::{Comparison, Judged, ranked};
use crate::output::names::Nouns;
use crate::output::numbers::per_game;
use crate::output::report::{Chapter, Excerpt, Finding};
use crate::output::vocabulary::mechanic_in_words;
use crate::rules::governed_by;
use crate::sim::Shard;
use crate::stats::CardCount;
use crate::store::Run;
use crate::study::{self, Analysis, Example, Sampled, Scene, TableResult, Transcript};
use std::collections::BTreeSet;

/// Of an example, the lines before the games part, and the turns from there on.
const LINES_BEFORE: usize = 2;
const TURNS_AFTER: usize = 5;
const FEWEST_FOR_A_SHARE: u64 = 30;
/// More counts than this would bury the example.
const MOST_COUNTS: usize = 6;

pub(in crate::output) fn only_game(
    run: &Run,
    analysis: &Analysis,
    records: Option<Vec<u8>>,
) -> (String, Vec<Chapter>) {
    let told =
        records.map_or_else(|| study::only_game(&run.manifest, &analysis.tables), Transcript::of_records);
    let answer = match told.as_deref() {
        Ok([only]) => {
            let turns = counted(analysis.tables[0].tally.turns() as u64, "turn");
            format!("It takes {turns}. {}", only.lines.last().map_or("", String::as_str))
        }
        Ok(all) => format!("It is told at each of {} tables.", all.len()),
        Err(reason) => format!("It is not told here, since {reason}. `unolab replay DIR` tells it."),
    };
    let finding = |Transcript { name, lines, .. }| Finding {
        excerpts: vec![Excerpt { title: String::new(), lines, is_branch: false }],
        ..Finding::new(name, [])
    };
    (answer, Chapter::all([("The game", told.unwrap_or_default().into_iter().map(finding).collect())]))
}

/// For the variants that change most.
pub(in crate::output) fn in_play(run: &Run, judged: &Judged) -> Option<Chapter> {
    let differs =
        |it: &&Comparison| run.totals().deals > 0 && !it.is_identical() && answer::unused(it).is_none();
    let finding = |(place, comparison): (usize, &Comparison)| {
        let mut finding = Finding::new(heading(judged, comparison), counts(comparison));
        finding.is_detail = place > 0 && judged.comparisons.len() > MOST_IN_FULL;
        // A part of a run should be written at once, and is not what people read.
        if run.manifest.complete && run.manifest.shard == Shard::WHOLE {
            match Sampled::new(run, comparison.table, comparison.base) {
                Ok(sampled) => add_sample(&mut finding, judged, comparison, sampled),
                Err(reason) => finding.lines.push(format!("No game is shown, since {reason}.")),
            }
        }
        Some(finding).filter(|finding| !finding.lines.is_empty())
    };
    let shown = ranked(judged.comparisons.iter().filter(differs)).into_iter().take(MOST_IN_FULL);
    Chapter::all([("The change in play", shown.enumerate().filter_map(finding).collect())]).pop()
}

/// How often, over the whole run, the changed cards are played and the changed rules are used.
fn counts(&Comparison { table, base, .. }: &Comparison) -> Vec<String> {
    let (own, theirs) = (&table.spec.variant.rules, &base.spec.variant.rules);
    let changes = [own.changes_from(theirs), theirs.changes_from(own)].concat();
    let line = |what: String, count: &dyn Fn(&TableResult) -> u64| {
        let [now, before] = [table, base].map(|table| {
            let mut all = Vec::from_iter(table.with_panel().map(|it| (count(it), it.tally.games())));
            all.sort_by_key(|&(count, games)| u128::from(count) * 1_000_000 / u128::from(games.max(1)));
            let mut ends = [all[0], all[all.len() - 1]].map(|(count, games)| per_game(count, games)).to_vec();
            ends.dedup();
            ends.join(" to ")
        });
        let game = Nouns::of(table.spec.variant).game;
        (table.with_panel().chain(base.with_panel()).any(|it| count(it) > 0))
            .then(|| format!("{what}: {now} times a {game}, against {before} in the baseline."))
    };
    let mechanics: BTreeSet<&str> = changes.iter().flat_map(|(key, _)| governed_by(key)).copied().collect();
    let of_mechanics = mechanics.into_iter().filter_map(|name| {
        let what = capitalized(mechanic_in_words(name));
        let is_offered = [table, base].iter().any(|it| it.tally.mechanic(name).offered > 0);
        let declined = is_offered.then(|| format!("{what}: these bots never do it, though they could."));
        line(what, &|it| it.tally.mechanic(name).occurrences).or(declined)
    });
    let ranks: BTreeSet<&str> = changes
        .iter()
        .filter(|(key, _)| !key.starts_with("counters."))
        .filter_map(|(key, _)| key.split('.').nth(1))
        .collect();
    let of_ranks = ranks.into_iter().filter_map(|name| {
        line(format!("Playing the {} card", own.card_title(name)), &|it| times_played(it, name))
    });
    of_mechanics.chain(of_ranks).take(MOST_COUNTS).collect()
}

fn times_played(table: &TableResult, rank: &str) -> u64 {
    let slot = table.rules.iter().find_map(|rules| Some((rules, rules.options.slot_named(rank)?)));
    slot.map_or(0, |(rules, slot)| table.tally.card_count(rules, CardCount::Played, slot))
}

fn add_sample(finding: &mut Finding, judged: &Judged, comparison: &Comparison, sampled: Sampled) {
    let Sampled { players, is_of_panel, deals, acts, example } = sampled;
    let first =
        if deals == 1 { "the first deal".into() } else { format!("the first {} deals", thousands(deals)) };
    let how_often = match example.as_ref().map(|it| it.scene) {
        None => format!("With {players}, the change acts in none of {first}, so no game is shown."),
        Some(Scene::Start) => {
            "The change is there from the start of every game, before the first turn.".into()
        }
        _ if deals < FEWEST_FOR_A_SHARE => {
            format!(
                "The change acts in {acts} of {} played again, too few to say how often.",
                counted(deals, "deal")
            )
        }
        _ => {
            let share = 100 * acts / deals;
            format!("With {players}, the change is seen to act in {} of {first} ({share}%).", thousands(acts))
        }
    };
    finding.lines.insert(0, how_often);
    let Some(Example { deal, games: [baseline, variant], scene }) = example else { return };
    let sides = [(comparison.base, &baseline), (comparison.table, &variant)];
    let mut show = |title, lines, is_branch| finding.excerpts.push(Excerpt { title, lines, is_branch });
    let name = |table| judged.analysis.name(table);
    match scene {
        Scene::Divergence { line, .. } => {
            let same = baseline.lines[line.saturating_sub(LINES_BEFORE)..line].to_vec();
            show(format!("Deal {deal} goes the same way up to here"), same, false);
            for (table, game) in sides {
                show(format!("Then, with {}", name(table)), opening_of(&game.lines[line..]), true);
            }
        }
        Scene::Play { is_baseline, line } => {
            let (table, game) = sides[usize::from(!is_baseline)];
            let title = format!("A changed card is played in deal {deal}, with {}", name(table));
            show(title, opening_of(&game.lines[line..]), false);
        }
        Scene::Start => {
            for (table, game) in sides {
                show(format!("Deal {deal}, with {}", name(table)), opening_of(&game.lines), true);
            }
        }
    }
    finding.remarks.push(match is_of_panel {
        true => format!("This game is from the panel. With {}, none was found.", comparison.table.players()),
        false => format!(
            "For the whole deal, in the report's folder: unolab replay report.html --only-game {deal}"
        ),
    });
}

/// The first turns, and the last with the ending.
fn opening_of(lines: &[String]) -> Vec<String> {
    let mut turns = lines.iter().enumerate().filter(|(_, line)| Transcript::is_turn(line)).map(|(at, _)| at);
    match turns.nth(TURNS_AFTER).zip(turns.next_back()) {
        Some((cut, last)) => [&lines[..cut], &["   …".to_owned()], &lines[last..]].concat(),
        None => lines.to_vec(),
    }
}

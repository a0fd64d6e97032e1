//! What a reader must know before trusting the numbers.

use super::names::Nouns;
use super::numbers::PERCENT;
use crate::engine::End;
use crate::input::{counted, thousands};
use crate::rules::Options;
use crate::sim::{Role, Seating, Shard, TableSpec};
use crate::stats::{Tally, stands_out};
use crate::store::Run;
use crate::study::{Analysis, ENTRY_EDGE, TableResult};

/// Games that are cut off swamp the rest if they hold this share of all turns, and twice their share of the games.
const SWAMPING_SHARE: f64 = 0.1;

/// On how much of the run there is.
pub(super) fn of_run(run: &Run, analysis: &Analysis) -> impl Iterator<Item = String> {
    let (manifest, Shard { index, count }) = (&run.manifest, run.manifest.shard);
    let games = counted(manifest.games_done, "game");
    let all = [
        (!manifest.complete).then(|| format!("These results are partial: the run stopped after {games}. On the command line, --resume goes on.")),
        (count > 1 && manifest.settings.only_game.is_none())
            .then(|| format!("This is shard {index} of {count}; `unolab merge` joins the shards.")),
        (manifest.complete && manifest.settings.only_game.is_none() && analysis.misses_precision()).then(|| {
            "The games ran out before the interval was as narrow as --precision asks; raise --games and --resume.".into()
        }),
    ];
    all.into_iter().flatten()
}

pub(super) fn of_figures(analysis: &Analysis) -> Vec<String> {
    let (settings, forfeited) = (analysis.settings, analysis.forfeited_games());
    let mut warnings = Vec::from_iter((forfeited > 0).then(|| {
        format!(
            "A bot's fault forfeited {}. Each is a loss for the bot that failed; `random` played its seat to the end, \
             and lengths and all other figures include that play.",
            counted(forfeited, "game")
        )
    }));
    if settings.only_game.is_some() {
        return warnings;
    }
    let fixed = [
        (analysis.has_skill_forfeits, "A bot of the skill table forfeited, so there is no verdict on skill."),
        (
            settings.skill_seating == Seating::Fixed,
            "This run kept the stronger bot of the skill table in seat 0, so its skill figures include that seat's \
             advantage; play it afresh to measure skill.",
        ),
        (
            analysis.totals.deals == 1,
            "One deal is too few to judge anything, and most ranges need at least two.",
        ),
        (
            settings.topics().matches && settings.all_stats,
            "In a match, the longest wait, the biggest draw attack and the biggest hand are the most in any round, and \
             a comeback counts being five cards behind in any round. All of these grow with the number of rounds.",
        ),
    ];
    warnings.extend(fixed.into_iter().filter(|(applies, _)| *applies).map(|(_, words)| words.into()));
    warnings.extend(
        unequal_sizes(analysis).into_iter().chain(unequal_shares(analysis)).chain(turn_limit(analysis)),
    );
    warnings.extend(analysis.comparisons().filter_map(|(table, base)| unequal_endings(table, base)));
    warnings
}

fn unequal_endings(table: &TableResult, base: &TableResult) -> Option<String> {
    let [own, theirs] =
        [table, base].map(|it| 100.0 - 100.0 * it.tally.won_games() as f64 / it.tally.games().max(1) as f64);
    let differ = match ["stalemate_rate", "turn_limit_rate"].map(|name| table.measure(name)?.p_adjusted) {
        [None, None] => own != theirs,
        tests => tests.iter().any(|&p_value| stands_out(p_value, tests.len())),
    };
    differ.then(|| {
        format!(
            "{} and {} differ in how many games are won ({own:.2}% and {theirs:.2}% have no winner). Lengths count only won games, so compare them with care.",
            table.spec.label, base.spec.label
        )
    })
}

/// For table sizes that the user did not choose.
fn unequal_sizes(analysis: &Analysis) -> Option<String> {
    let variants = analysis.settings.variants.iter();
    let mut open = variants.filter(|variant| variant.changes.iter().all(|(key, _)| key != "players"));
    let first = open.next()?;
    let other = open.find(|variant| variant.players != first.players)?;
    Some(format!(
        "Table sizes differ: {} has {} seats and {} has {}. Any difference between them includes that of size.",
        first.label, first.players, other.label, other.players
    ))
}

fn unequal_shares(analysis: &Analysis) -> Option<String> {
    let first = &analysis.tables[0];
    first.measure(ENTRY_EDGE)?;
    let skill = first
        .measure("skill_log_odds")
        .map_or("", |_| " The reward for skill in log odds compares across them.");
    Some(format!(
        "Fair shares differ between the variants, so win rates do not compare. An advantage is a win rate less its \
         fair share, and the same strength gives a larger one where there are fewer sides.{skill}"
    ))
}

fn limit_in_words(rules: &Options) -> String {
    match rules.has_rising_limit() {
        true => "The turn limit".into(),
        false => format!("The limit of {}", counted(rules.max_turns.turns.into(), "turn")),
    }
}

fn remedy(rules: &Options) -> &'static str {
    match (rules.is_match(), rules.max_turns.is_auto) {
        (true, true) => {
            "They got no nearer to a winner for 10,000 turns or more: a round did not end, or rounds scored \
             nothing. Change the rules or the bots, or set a higher `max_turns`."
        }
        (true, false) => {
            "To let them finish, raise `max_turns`, with --set or where it is varied, or make it `auto`."
        }
        (false, _) => "To let them finish, raise `max_turns`, with --set or where it is varied.",
    }
}

/// For a study that keeps only the `share` of `whose` games that were cut off. `None` if there were none.
pub(super) fn cut_off_warning(rules: &Options, share: f64, whose: &str) -> Option<String> {
    let (limit, percent) = (limit_in_words(rules), PERCENT.exact(share));
    let games = if rules.is_match() { "matches" } else { "games" };
    (share > 0.0).then(|| format!("{limit} cut off {percent} of the {games} of {whose}. {}", remedy(rules)))
}

/// Tells of the worst table whose counts are swamped by games that were cut off, and of the worst among the rest.
fn turn_limit(analysis: &Analysis) -> Vec<String> {
    let share_of_turns = |tally: &Tally| tally.ended(End::TurnLimit).turns / tally.turns();
    let games = |tally: &Tally| tally.ended(End::TurnLimit).games;
    let swamps = |(table, tally): &(TableSpec, &Tally)| {
        let least = SWAMPING_SHARE.max(2.0 * games(tally) as f64 / tally.games() as f64);
        analysis.settings.all_stats && table.role != Role::Skill && share_of_turns(tally) >= least
    };
    let tables = analysis.settings.tables().into_iter().zip(&analysis.totals.tables);
    let (swamped, rest): (Vec<_>, Vec<_>) = tables.filter(|(_, tally)| games(tally) > 0).partition(swamps);
    let told = |tables: Vec<(TableSpec, &Tally)>| {
        let worst = tables.iter().min_by(|a, b| share_of_turns(b.1).total_cmp(&share_of_turns(a.1)))?;
        let ((table, tally), rules) = (worst, &worst.0.variant.rules);
        let (limit, all) = (limit_in_words(rules), Nouns::of(table.variant).counted(tally.games()));
        let mut words = format!("{limit} cut off {} of {all} in {}.", thousands(games(tally)), table.name());
        if swamps(worst) {
            let percent = 100.0 * share_of_turns(tally);
            words += &format!(
                " They hold {percent:.0}% of all turns, so they swamp the counts of cards and mechanics and the rates for each turn."
            );
        }
        if tables.len() > 1 {
            words += &format!(" The same goes for {}.", counted(tables.len() as u64 - 1, "more table"));
        }
        Some(match swamps(worst) && !rules.has_rising_limit() {
            true => words + " Lower `max_turns` if such games never end, or raise it to let them finish.",
            false => format!("{words} {}", remedy(rules)),
        })
    };
    [swamped, rest].into_iter().filter_map(told).collect()
}

//! What a reader must know before trusting the numbers.

use super::{Terms, thousands};
use crate::engine::End;
use crate::input::counted;
use crate::rules::Options;
use crate::sim::{Role, Shard, TableSpec};
use crate::stats::{Tally, stands_out};
use crate::store::Run;
use crate::study::{Analysis, ENTRY_EDGE, TableResult, highest_first};

/// Games that are cut off swamp the rest if they hold this share of all turns, and twice their share of the games.
const SWAMPING_SHARE: f64 = 0.1;

pub(super) fn warnings(run: &Run, analysis: &Analysis) -> Vec<String> {
    let (manifest, mut warnings) = (&run.manifest, Vec::new());
    if !manifest.complete {
        warnings.push(format!(
            "These results are partial: the run stopped after {}. --resume goes on.",
            counted(manifest.games_done, "game")
        ));
    }
    if manifest.settings.only_game.is_some() {
        return warnings;
    }
    if manifest.shard != Shard::WHOLE {
        warnings.push(format!(
            "This is shard {} of {}; `unolab merge` joins the shards.",
            manifest.shard.index, manifest.shard.count
        ));
    }
    if analysis.totals.deals == 1 {
        warnings.push("One deal is too few to judge anything, and most ranges need at least two.".into());
    }
    if manifest.complete && analysis.misses_precision() {
        warnings.push("The games ran out before the interval was as narrow as --precision asks; raise --games and --resume.".into());
    }
    warnings.extend(unequal_sizes(analysis));
    warnings.extend(unequal_shares(analysis));
    warnings.extend(turn_limit(analysis));
    warnings.extend(maxima_of_matches(analysis));
    let unwon =
        |table: &TableResult| 1.0 - table.tally.won_games() as f64 / table.tally.games().max(1) as f64;
    let differs = |&(table, base): &(&TableResult, &TableResult)| {
        let tests = ["stalemate_rate", "turn_limit_rate"]
            .map(|name| table.contrast(name).and_then(|it| it.p_adjusted));
        match tests {
            [None, None] => unwon(table) != unwon(base),
            _ => tests.iter().any(|&p_value| stands_out(p_value, tests.len())),
        }
    };
    for (table, base) in analysis.comparisons().filter(differs) {
        warnings.push(format!(
            "{} and {} differ in how many games are won ({:.2}% and {:.2}% have no winner). Lengths count only won games, so compare them with care.",
            table.spec.label, base.spec.label, 100.0 * unwon(table), 100.0 * unwon(base)
        ));
    }
    warnings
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
pub(crate) fn cut_off_warning(rules: &Options, share: f64, whose: &str) -> Option<String> {
    let (limit, games) = (limit_in_words(rules), Terms::new(rules.is_match(), false).games);
    let percent = if share < 0.001 { "under 0.1".into() } else { format!("{:.1}", 100.0 * share) };
    (share > 0.0).then(|| format!("{limit} cut off {percent}% of the {games} of {whose}. {}", remedy(rules)))
}

/// The games of one table that the turn limit ended.
struct CutOff<'a> {
    table: TableSpec<'a>,
    games: u64,
    all_games: u64,
    share_of_turns: f64,
}

impl<'a> CutOff<'a> {
    fn at(table: TableSpec<'a>, tally: &Tally) -> Option<Self> {
        let cut = tally.ended(End::TurnLimit);
        let share_of_turns = cut.turns / tally.turns();
        (cut.games > 0).then(|| Self { table, games: cut.games, all_games: tally.games(), share_of_turns })
    }

    fn swamps(&self) -> bool {
        let share_of_games = self.games as f64 / self.all_games as f64;
        self.table.role != Role::Skill && self.share_of_turns >= SWAMPING_SHARE.max(2.0 * share_of_games)
    }

    fn in_words(&self) -> String {
        format!(
            "{} cut off {} of {} in {}{}",
            limit_in_words(&self.table.variant.rules),
            thousands(self.games),
            Terms::of(self.table.variant).counted(self.all_games),
            self.table.label,
            if self.table.role == Role::Skill { " (skill table)" } else { "" }
        )
    }
}

/// Tells of the worst table whose counts are swamped, and of the worst among the rest.
fn turn_limit(analysis: &Analysis) -> impl Iterator<Item = String> {
    let tables = analysis.settings.tables().into_iter().zip(&analysis.totals.tables);
    let all = tables.filter_map(|(table, tally)| CutOff::at(table, tally)).collect();
    let all = highest_first(all, |cut: &CutOff| cut.share_of_turns);
    let (swamped, rest): (Vec<_>, Vec<_>) =
        all.into_iter().partition(|cut| analysis.settings.all_stats && cut.swamps());
    let others = |tables: &[CutOff]| match tables.len() as u64 - 1 {
        0 => String::new(),
        more => format!(" The same goes for {}.", counted(more, "more table")),
    };
    let swamping = swamped.first().map(|worst| {
        format!(
            "{}. They hold {:.0}% of all turns, so they swamp the counts of cards and mechanics and the rates \
             for each turn.{} {}",
            worst.in_words(),
            100.0 * worst.share_of_turns,
            others(&swamped),
            match &worst.table.variant.rules {
                rules if rules.has_rising_limit() => remedy(rules),
                _ => "Lower `max_turns` if such games never end, or raise it to let them finish.",
            }
        )
    });
    let cutting = rest.first().map(|worst| {
        format!("{}.{} {}", worst.in_words(), others(&rest), remedy(&worst.table.variant.rules))
    });
    swamping.into_iter().chain(cutting)
}

fn maxima_of_matches(analysis: &Analysis) -> Option<String> {
    (analysis.settings.topics().matches && analysis.settings.all_stats).then(|| {
        "In a match, the longest wait, the biggest draw attack and the biggest hand are the most in any round, and \
         a comeback counts being five cards behind in any round. All of these grow with the number of rounds."
            .into()
    })
}

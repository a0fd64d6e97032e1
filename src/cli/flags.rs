//! The flags of the commands that play. Values stay text here: a request reads them as it reads a file's.

use clap::{Arg, ArgAction, ArgMatches, Args, FromArgMatches};
use std::ffi::OsString;
use std::path::PathBuf;

/// Each flag that was given, with its value; a switch has none.
pub(super) type Pairs = Vec<(&'static str, Option<String>)>;

#[derive(Args)]
pub(super) struct Common {
    /// An experiment file (TOML), whose settings the flags override; or a report.html or run.json to repeat
    pub file: Option<PathBuf>,
    /// Change one rule option or bot parameter: decks=2, effects.7=swap, bot.0.forget_uno=0.2. Repeatable
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Play each value of a rule option, `rules`, `players` or bot.N.PARAMETER. The first value is the
    /// baseline. A value may be a range (4..10, 100..500:50) or `all`. Repeat it for a grid
    #[arg(long, value_name = "KEY=A,B,...")]
    vary: Vec<String>,
    /// A named set of changes to compare with the unchanged rules: 'seven-zero:effects.7=swap,effects.0=rotate'.
    /// Repeatable
    #[arg(long, value_name = "NAME:KEY=VALUE,...")]
    variant: Vec<String>,
    /// Check the settings, and print them in full as JSON, without playing
    #[arg(long)]
    pub dry_run: bool,
}

impl Common {
    fn add_to(&self, pairs: &mut Pairs) {
        for (name, values) in [("set", &self.set), ("variant", &self.variant), ("vary", &self.vary)] {
            pairs.extend(values.iter().map(|value| (name, Some(value.clone()))));
        }
    }
}

/// Declares a group of flags.
macro_rules! group {
    ($name:ident {
        $($(#[$about:meta])+ $field:ident: $value:literal,)*
        ; $($(#[$switch_about:meta])+ $switch:ident,)*
    }) => {
        #[derive(Args)]
        struct $name {
            $($(#[$about])+ #[arg(long, value_name = $value, allow_negative_numbers = true)] $field: Option<String>,)*
            $($(#[$switch_about])+ #[arg(long)] $switch: bool,)*
        }

        impl $name {
            fn add_to(&self, pairs: &mut Pairs) {
                $(pairs.extend(self.$field.clone().map(|value| (stringify!($field), Some(value))));)*
                $(pairs.extend(self.$switch.then_some((stringify!($switch), None)));)*
            }
        }
    };
}

group! { Basics {
    /// classic, classic112, super, extreme, no_mercy or a rules file [default: classic]
    rules: "NAME|FILE",
    /// One bot a seat or team, or a tournament's entrants: NAME[:KEY=VALUE...] or a strategy file. See `unolab bots`
    /// [default: greedy]
    bots: "A,B,...",
    /// Seats, 2 to 10; the last bot fills the rest [default: one for each bot, 4 for a lone bot, 2 in a tournament;
    /// with teams, the fewest that suit every variant]
    players: "N",
    /// Games for each variant or pairing: 5000, 250k, 2m, 1e6 [default: 100k]
    games: "N",
    /// The same seed plays the same games [default: 0]
    seed: "N",
    /// Worker threads; they change no result [default: all cores]
    threads: "N",
    /// Where to write [default: a new folder under results/]
    out: "DIR",
    ;
    /// Replace what unolab wrote there before
    force,
    /// Let an experiment file, a run.json or a resumed run start the programs that it names
    allow_programs,
    /// No progress bar and no tables
    #[arg(short)]
    quiet,
}}

group! { Playing {
    /// `outcomes` keeps only wins and lengths, and is faster [default: all]
    stats: "all|outcomes",
    /// The seconds that your table needs for a turn and for a card drawn, to get minutes: turn=6,draw=2
    pace: "turn=S,draw=S",
    /// Stop once this metric's 95% interval is within ± the width: turns_mean=0.1, win_rate=0.5%
    precision: "METRIC=WIDTH",
    /// Write a record of every game, for `unolab replay`
    record: "FILE",
    /// Play just game I of the run, counted from 0, and tell it
    only_game: "I",
    /// Whether a bot that crashes, stalls or answers wrongly ends the run, or only loses that game
    /// [default: stop]
    on_fault: "stop|forfeit",
    /// Play the I-th of N parts, counted from 1, for `unolab merge`
    shard: "I/N",
    ;
    /// Write a row for each game to games.csv
    per_game,
    /// Go on with the run in --out, or extend it to a larger --games
    resume,
}}

group! { Comparing {
    /// `rotate` gives every bot every seat equally often [default: rotate]
    seating: "rotate|fixed",
    /// When comparing: 2 to 8 bots, strongest first, or `off`. Each plays among copies of the next, and
    /// skill_edge is that of the first two [default: greedy,random]
    skill: "STRONG,WEAK,...",
    ;
}}

group! { Contest {
    /// Stop once it is clear whether one of two bots is better by this margin, in Elo (20) or points of win
    /// rate (3%). Without a value, 20 Elo
    #[arg(num_args = 0..=1, default_missing_value = "20")]
    sprt: "MARGIN",
    /// The chance that --sprt calls one of two equal bots better [default: 0.05]
    alpha: "RATE",
    /// The chance that --sprt misses a lead of the margin [default: 0.05]
    beta: "RATE",
    ;
    /// Pair only the first bot with each of the others
    gauntlet,
}}

group! { Tuning {
    /// `weights` fits the first bot, a `greedy`, against the others; `network` trains the general network
    /// further against all of them [default: weights]
    method: "weights|network",
    /// For --method network: a shipped network or a network file to start from, or `blank` [default: general]
    start: "NETWORK",
    ;
    /// For --method network: also train against the network itself and its earlier selves
    league,
    /// For --method network: train on random rule sets and table sizes, as the general network was
    any_rules,
    /// Go on with an interrupted --method network in --out
    resume,
}}

/// Declares a command's flags as a list of groups.
macro_rules! command {
    ($(#[$help:meta])* $name:ident: $($field:ident: $group:ident $heading:literal),+) => {
        #[derive(Args)]
        $(#[$help])*
        pub(super) struct $name {
            #[command(flatten)]
            basics: Basics,
            #[command(flatten)]
            pub common: Common,
            $(#[command(flatten, next_help_heading = $heading)] $field: $group,)+
        }

        impl $name {
            pub fn pairs(&self) -> Pairs {
                let mut pairs = Pairs::new();
                self.basics.add_to(&mut pairs);
                $(self.$field.add_to(&mut pairs);)+
                self.common.add_to(&mut pairs);
                pairs
            }
        }
    };
}

command!(RunFlags: playing: Playing "Playing", comparing: Comparing "The table", contest: Contest "Tournaments");
command!(CompareFlags: playing: Playing "Playing", comparing: Comparing "The table");
command!(TournamentFlags: playing: Playing "Playing", contest: Contest "Tournaments");
command! {
    #[command(
        mut_arg("games", |it| it.help("Games to learn from: 500k, 5m, 1e7 [default: 20m, or 2m with --method network]")),
        mut_arg("bots", |it| it.help("For --method weights, the `greedy` to fit and then its opponents; for --method network, the opponents. See `unolab bots` [default: greedy]")),
        mut_arg("players", |it| it.help("Seats, 2 to 10 [default: 4]")),
        mut_arg("file", |it| it.help("An experiment file (TOML), whose settings the flags override")),
        mut_arg("vary", |it| it.help("Learn under each value of a rule option, `rules` or `players`, for one bot that plays them all. Repeatable")),
        mut_arg("variant", |it| it.help("Also learn under a named set of changes: 'seven-zero:effects.7=swap,effects.0=rotate'. Repeatable")),
        mut_arg("out", |it| it.value_name("DIR|FILE").help("A folder, or the .toml file to write [default: a new folder under results/]"))
    )]
    TuneFlags: tuning: Tuning "Tuning"
}

group! { Designing {
    /// Change at most this many settings of --rules
    max_changes: "N",
    /// The two bots that skill_edge is measured with, stronger first, or `off`. A third makes the second step,
    /// which checks the first [default: greedy,random, checked by network among greedy]
    skill: "STRONG,WEAK",
    /// The seconds that your table needs for a turn and for a card drawn, for minutes_mean: turn=6,draw=2
    pace: "turn=S,draw=S",
    ;
    /// Go on with the search in --out
    resume,
}}

#[derive(Args)]
#[command(
    mut_arg("games", |it| it.help("The budget for everything: 500k, 5m, 1e7 [default: 2m]")),
    mut_arg("players", |it| it.value_name("N,...").help("Seats, 2 to 10. With several, as in 2,4,6, every wish must hold at each, and a goal is their mean [default: 4]")),
    mut_arg("bots", |it| it.help("The bots whose games are measured, one a seat or team. See `unolab bots` [default: greedy]")),
    mut_arg("rules", |it| it.help("The rules to start from: a preset or a rules file [default: classic]")),
    mut_arg("vary", |it| it.help("A rule option and the values to choose from: draw_stacking=off,any, hand_size=4..10, match_to=100..500:50, effects.7=all. Repeatable")),
    mut_arg("variant", |it| it.hide(true))
)]
pub(super) struct DesignFlags {
    #[command(flatten)]
    basics: Basics,
    #[command(flatten)]
    pub common: Common,
    /// A range that a metric must lie in, open at either end: turns_mean=30..40, skill_edge=10%..,
    /// turns_mean=..base. Give at least one wish or goal. finish_rate=99%.. is added unless a wish allows fewer
    /// finished games. Repeatable
    #[arg(long, value_name = "METRIC=LOW..HIGH", help_heading = "The design")]
    want: Vec<String>,
    #[command(flatten, next_help_heading = "The design")]
    goals: Goals,
    #[command(flatten, next_help_heading = "The design")]
    designing: Designing,
}

impl DesignFlags {
    pub fn pairs(&self) -> Pairs {
        let mut pairs = Pairs::new();
        self.basics.add_to(&mut pairs);
        self.designing.add_to(&mut pairs);
        self.common.add_to(&mut pairs);
        pairs.extend(self.want.iter().map(|want| ("want", Some(want.clone()))));
        pairs.extend(self.goals.0.clone());
        pairs
    }
}

/// The order across both flags counts, which a derived parser would lose.
struct Goals(Pairs);

impl Args for Goals {
    fn augment_args(command: clap::Command) -> clap::Command {
        let goal = |name, alias, help| {
            Arg::new(name).long(name).alias(alias).value_name("METRIC").action(ArgAction::Append).help(help)
        };
        command.args([
            goal("maximize", "maximise", "A metric to have much of, such as skill_edge. The first goal picks the winner, and all span the Pareto front. Repeatable"),
            goal("minimize", "minimise", "A metric to have little of, such as longest_wait_mean. Repeatable [default, without any goal: changes]"),
        ])
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Goals {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut goals = std::collections::BTreeMap::new();
        for flag in ["maximize", "minimize"] {
            let metrics = matches.get_many::<String>(flag).into_iter().flatten();
            goals.extend(
                matches
                    .indices_of(flag)
                    .into_iter()
                    .flatten()
                    .zip(metrics.map(|it| (flag, Some(it.clone())))),
            );
        }
        Ok(Self(goals.into_values().collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|goals| *self = goals)
    }
}

/// Lets the command and flag names come in any letter case, and with `_` for `-`.
pub(super) fn respelled(arguments: impl Iterator<Item = OsString>) -> impl Iterator<Item = OsString> {
    arguments.enumerate().map(|(position, argument)| match argument.to_str() {
        Some(flag) if flag.starts_with("--") || (position == 1 && !flag.starts_with('-')) => {
            let (name, value) = flag.split_at(flag.find('=').unwrap_or(flag.len()));
            (name.to_lowercase().replace('_', "-") + value).into()
        }
        _ => argument,
    })
}

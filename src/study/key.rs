//! The settings that files, flags and Python's keywords share. Each one's comment is its flag's help.

use crate::input::fold;
use strum::{EnumMessage, IntoStaticStr, VariantArray};

pub(crate) const COMMANDS: [&str; 6] = ["run", "compare", "cards", "tournament", "tune", DESIGN];
pub(crate) const DESIGN: &str = "design";

/// In the order in which flags take effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, EnumMessage, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Key {
    Format,
    Question,
    Command,
    /// classic, classic112, super, extreme, no_mercy or a rules file [default: classic]
    Rules,
    /// One bot a seat or team, or a tournament's entrants: NAME[:KEY=VALUE...] or a strategy file. See `unolab bots`
    /// [default: greedy]
    Bots,
    /// Seats, 2 to 10; the last bot fills the rest [default: one for each bot, 4 for a lone bot, 2 in a tournament;
    /// with teams, the fewest that suit every variant]
    Players,
    /// Games for each variant or pairing: 5000, 250k, 2m, 1e6 [default: 100k]
    Games,
    /// The same seed plays the same games [default: 0]
    Seed,
    /// Worker threads; they change no result [default: all cores]
    Threads,
    /// Where to write [default: a new folder under results/]
    Out,
    /// Replace what unolab wrote there before
    Force,
    /// Go on with the run in --out, or extend it to a larger --games
    Resume,
    /// Let an experiment file, a run.json or a resumed run start the programs that it names
    AllowPrograms,
    /// No progress bar and no tables
    Quiet,
    /// `outcomes` keeps only wins and lengths, and is faster [default: all]
    Stats,
    /// The seconds that your table needs for a turn and for a card drawn, to get minutes: turn=6,draw=2
    Pace,
    /// Stop once this metric's 95% interval is within ± the width: turns_mean=0.1, win_rate=0.5%
    Precision,
    /// Write a record of every game, for `unolab replay`
    Record,
    /// Play just game I of the run, counted from 0, and tell it
    OnlyGame,
    /// Whether a bot that crashes, stalls or answers wrongly ends the run, or only loses that game [default: stop]
    OnFault,
    /// Play the I-th of N parts, counted from 1, for `unolab merge`
    Shard,
    /// Write a row for each game to games.csv
    PerGame,
    /// `rotate` gives every bot every seat equally often [default: rotate]
    Seating,
    /// When comparing: 2 to 8 bots, strongest first, or `off`. Each plays among copies of the next, and
    /// skill_edge is that of the first two [default: network,greedy,random]
    Skill,
    /// Further players, or `off`. Each plays every seat of a table of its own, and a verdict must hold at all tables
    /// [default: casual,network; with --bots, off]
    Panel,
    /// Stop once it is clear whether one of two bots is better by this margin, in Elo (20) or points of win
    /// rate (3%). Without a value, 20 Elo
    Sprt,
    /// The chance that --sprt calls one of two equal bots better [default: 0.05]
    Alpha,
    /// The chance that --sprt misses a lead of the margin [default: 0.05]
    Beta,
    /// Pair only the first bot with each of the others
    Gauntlet,
    /// `weights` fits the first bot, a `greedy`, against the others; `network` trains the general network
    /// further against all of them [default: weights]
    Method,
    /// For --method network: a shipped network or a network file to start from, or `blank` [default: general-2]
    Start,
    /// For --method network: also train against the network itself and its earlier selves
    League,
    /// For --method network: train on random rule sets and table sizes, as the general network was
    AnyRules,
    /// For --method network: keep the network's play, and fit only its value, to games against itself
    ValueOnly,
    /// Change at most this many settings of --rules
    MaxChanges,
    /// Change one rule option or bot parameter: decks=2, effects.7=swap, bot.0.forget_uno=0.2. Repeatable
    Set,
    /// A named set of changes to compare with the unchanged rules: 'seven-zero:effects.7=swap,effects.0=rotate'.
    /// Repeatable
    Variant,
    /// Play each value of a rule option, `rules`, `players` or bot.N.PARAMETER. The first value is the
    /// baseline. A value may be a range (4..10, 100..500:50) or `all`. Repeat it for a grid
    Vary,
    /// A range that a metric must lie in, open at either end: turns_mean=30..40, skill_edge=10%..,
    /// turns_mean=..base. Give at least one constraint or goal. finish_rate=99%.. is added unless a constraint
    /// allows fewer finished games. Repeatable
    Want,
    /// A metric to have much of, such as skill_edge. The first goal picks the winner, and all span the Pareto
    /// front. Repeatable
    Maximize,
    /// A metric to have little of, such as longest_wait_mean. Repeatable [default, without any goal: changes]
    Minimize,
}

impl Key {
    /// In any spelling.
    pub fn named(name: &str) -> Option<Self> {
        let name = fold(name).replace("imise", "imize").replace("variants", "variant");
        Self::VARIANTS.iter().copied().find(|key| key.name() == name)
    }

    /// All but those that describe a file.
    pub fn flags() -> impl Iterator<Item = Self> {
        Self::VARIANTS.iter().copied().filter(|key| *key > Self::Command)
    }

    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn flag(self) -> String {
        format!("--{}", self.name().replace('_', "-"))
    }

    /// The commands that it is for.
    pub fn commands(self) -> &'static [&'static str] {
        use Key::*;
        match self {
            Stats => &["run", "compare", "cards", "tournament", "tune"],
            Pace => &["run", "compare", "cards", "tournament", DESIGN],
            Precision | Record | OnlyGame | OnFault | Shard | PerGame => {
                &["run", "compare", "cards", "tournament"]
            }
            Seating => &["run", "compare", "cards"],
            Skill => &["compare", "cards", DESIGN],
            Panel => &["run", "compare", "cards", DESIGN],
            Sprt | Alpha | Beta | Gauntlet => &["tournament"],
            Method | Start | League | AnyRules | ValueOnly => &["tune"],
            MaxChanges | Want | Maximize | Minimize => &[DESIGN],
            _ => &COMMANDS,
        }
    }

    /// What its flag means without a value.
    pub fn implied(self) -> Option<&'static str> {
        use Key::*;
        match self {
            Sprt => Some("20"),
            Force | Resume | AllowPrograms | Quiet | PerGame | Gauntlet | League | AnyRules | ValueOnly => {
                Some("true")
            }
            _ => None,
        }
    }

    /// Whether it can cost the user a file or start a program, and so is not for a file to say.
    pub fn is_consent(self) -> bool {
        matches!(self, Self::Resume | Self::Force | Self::AllowPrograms)
    }

    /// Whether it says where, how much or how long to play, and not what.
    pub fn is_logistics(self) -> bool {
        use Key::*;
        self.is_consent()
            || matches!(self, Games | OnlyGame | OnFault | Shard | Threads | Out | Record | Quiet)
    }
}

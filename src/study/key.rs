//! The names of the settings that files and flags share.

macro_rules! keys {
    ($($key:ident = $name:literal,)+) => {
        /// The settings that hold one value. Most are also flags.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(crate) enum Key { $($key),+ }

        impl Key {
            pub(super) const ALL: &[Self] = &[$(Self::$key),+];
            pub(super) const NAMES: &[&str] = &[$($name),+];
        }
    };
}

keys! {
    Format = "format",
    Question = "question",
    Command = "command",
    Rules = "rules",
    Bots = "bots",
    Players = "players",
    Games = "games",
    Stats = "stats",
    Seed = "seed",
    Seating = "seating",
    Skill = "skill",
    Pace = "pace",
    MaxChanges = "max_changes",
    Precision = "precision",
    Gauntlet = "gauntlet",
    Sprt = "sprt",
    Alpha = "alpha",
    Beta = "beta",
    Method = "method",
    Start = "start",
    League = "league",
    AnyRules = "any_rules",
    PerGame = "per_game",
    Record = "record",
    OnlyGame = "only_game",
    OnFault = "on_fault",
    Shard = "shard",
    Threads = "threads",
    Out = "out",
    Resume = "resume",
    Force = "force",
    AllowPrograms = "allow_programs",
    Quiet = "quiet",
}

impl Key {
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    pub fn flag(self) -> String {
        format!("--{}", self.name().replace('_', "-"))
    }

    /// Whether it can cost the user a file or start a program, and so is not for a file to say.
    pub fn is_consent(self) -> bool {
        matches!(self, Self::Resume | Self::Force | Self::AllowPrograms)
    }

    /// What its flag means without a value.
    pub fn implied(self) -> Option<&'static str> {
        match self {
            Self::Sprt => Some("20"),
            Self::Gauntlet | Self::League | Self::AnyRules | Self::PerGame | Self::Quiet => Some("true"),
            _ => self.is_consent().then_some("true"),
        }
    }

    /// Whether it says where, how much or how long to play, and not what.
    pub fn is_logistics(self) -> bool {
        matches!(
            self,
            Self::Games
                | Self::OnlyGame
                | Self::OnFault
                | Self::Shard
                | Self::Threads
                | Self::Out
                | Self::Resume
                | Self::Force
                | Self::AllowPrograms
                | Self::Quiet
        )
    }
}

//! A study with every setting resolved. This is what `run.json` stores.

use super::Seating;
use crate::bots::BotSpec;
use crate::rules::{Options, Rules};
use crate::stats::{Metric, Pace, Sprt, Topics};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use strum::{Display, EnumString};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Question {
    Run,
    Compare,
    Cards,
    Tournament,
    Tune,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Stop {
    Precision { metric: String, half_width: f64 },
    Sprt(Sprt),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Settings {
    pub command: Question,
    pub seed: u64,
    pub all_stats: bool,
    pub seating: Seating,
    /// That of the skill tables. Only where they rotate is skill told apart from the first seat's edge.
    pub skill_seating: Seating,
    #[serde(default, skip_serializing_if = "OnFault::is_stop")]
    pub on_fault: OnFault,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pace: Option<Pace>,
    /// Whether it has the measures of `Topics::BALANCE`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub measures_balance: bool,
    /// For each table that follows a variant's main one: it plays one run of deals in so many. 1 if it is missing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub strides: Vec<u64>,
    pub per_game: bool,
    pub record: bool,
    pub gauntlet: bool,
    pub stop: Option<Stop>,
    pub only_game: Option<u64>,
    /// What is varied; the first is the treatment.
    pub axes: Vec<String>,
    pub variants: Vec<Variant>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Variant {
    pub label: String,
    /// Its value on each axis.
    pub levels: Vec<String>,
    /// The rows of `variants.csv`.
    pub changes: Vec<(String, String)>,
    /// The variant that it is compared with.
    pub baseline: Option<usize>,
    pub players: usize,
    /// Where its rules come from, as the user named it: `super`, `mine with hand_size=5`. Early runs do not say.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub base: Option<String>,
    pub rules: Options,
    /// One for each team, or without teams for each seat; in a tournament, the entrants.
    pub bots: Vec<BotSpec>,
    /// The bots of the skill tables: two or more, strongest first.
    pub skill: Option<Vec<BotSpec>>,
    /// Each plays every seat of a further table.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub panel: Vec<BotSpec>,
}

impl Variant {
    pub fn compile(&self) -> crate::error::Result<Rules> {
        Rules::compile(self.rules.clone(), self.players)
    }

    /// The entries of one of its tables: the teams, or without teams the seats.
    pub fn sides(&self) -> usize {
        self.rules.sides(self.players)
    }

    /// Those of the main table, then those of the skill tables and the panel.
    pub fn all_bots(&self) -> impl Iterator<Item = &BotSpec> {
        self.bots.iter().chain(self.skill.iter().flatten()).chain(&self.panel)
    }

    pub fn all_bots_mut(&mut self) -> impl Iterator<Item = &mut BotSpec> {
        self.bots.iter_mut().chain(self.skill.iter_mut().flatten()).chain(&mut self.panel)
    }

    /// The stronger and the weaker bot of each skill table.
    pub fn skill_steps(&self) -> impl Iterator<Item = [&BotSpec; 2]> {
        self.skill.iter().flat_map(|bots| bots.windows(2)).map(|pair| [&pair[0], &pair[1]])
    }

    /// The tables that follow its main one, each with its first bot and that of all other seats.
    pub fn side_tables(&self) -> impl Iterator<Item = (Role, [&BotSpec; 2])> {
        let panel = self.panel.iter().map(|bot| (Role::Panel, [bot; 2]));
        self.skill_steps().map(|bots| (Role::Skill, bots)).chain(panel)
    }

    /// Whether it has more than one skill table.
    pub fn has_ladder(&self) -> bool {
        self.skill_steps().count() > 1
    }
}

/// What a bot's fault does to the run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub(crate) enum OnFault {
    #[default]
    Stop,
    Forfeit,
}

impl OnFault {
    pub fn is_stop(&self) -> bool {
        *self == Self::Stop
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Main,
    /// These follow their variant's main table, one for each step.
    Skill,
    /// These follow the skill tables.
    Panel,
    Pairing {
        hero: usize,
        rival: usize,
    },
}

impl Role {
    /// Whether its games only add to the figures, and have neither rows nor records.
    #[inline(always)]
    pub fn is_side_table(self) -> bool {
        matches!(self, Self::Skill | Self::Panel)
    }
}

/// One table of a study.
pub(crate) struct TableSpec<'a> {
    pub label: String,
    pub variant: &'a Variant,
    pub variant_index: usize,
    pub role: Role,
    pub bots: Vec<&'a BotSpec>,
    /// The table that it is compared with.
    pub baseline: Option<usize>,
    /// Whether its results are the `skill_win` of `games.csv`.
    pub gives_skill_win: bool,
    pub stride: u64,
}

impl TableSpec<'_> {
    /// Tells a side table from its variant's main one.
    pub fn name(&self) -> String {
        match self.role {
            Role::Skill => format!("{} (skill table)", self.label),
            Role::Panel => format!("{} (the panel's {} table)", self.label, self.bots[0].label),
            _ => self.label.clone(),
        }
    }
}

impl Settings {
    pub fn tables(&self) -> Vec<TableSpec<'_>> {
        let mut tables = Vec::new();
        for (variant_index, variant) in self.variants.iter().enumerate() {
            let one_among = |hero, rival| [vec![hero], vec![rival; variant.sides() - 1]].concat();
            let table = |label, role, bots| TableSpec {
                label,
                variant,
                variant_index,
                role,
                bots,
                baseline: None,
                gives_skill_win: false,
                stride: 1,
            };
            if self.command == Question::Tournament {
                for (hero, rival) in self.pairings(variant) {
                    let (hero_bot, rival_bot) = (&variant.bots[hero], &variant.bots[rival]);
                    let label = format!("{}: {} v {}", variant.label, hero_bot.label, rival_bot.label);
                    tables.push(table(label, Role::Pairing { hero, rival }, one_among(hero_bot, rival_bot)));
                }
                continue;
            }
            let baseline = variant.baseline.map(|baseline| baseline * (1 + variant.side_tables().count()));
            tables.push(TableSpec {
                baseline,
                ..table(variant.label.clone(), Role::Main, variant.bots.iter().collect())
            });
            for (place, (role, [first, others])) in (1..).zip(variant.side_tables()) {
                let label = match role == Role::Skill && variant.has_ladder() {
                    true => format!("{}, step {place}", variant.label),
                    false => variant.label.clone(),
                };
                tables.push(TableSpec {
                    baseline: baseline.map(|main| main + place),
                    gives_skill_win: (role, place) == (Role::Skill, 1),
                    stride: self.strides.get(place - 1).map_or(1, |&stride| stride.max(1)),
                    ..table(label, role, one_among(first, others))
                });
            }
        }
        tables
    }

    /// Every bot of every table, once for each time that it is named.
    pub fn bots(&self) -> impl Iterator<Item = &BotSpec> {
        self.variants.iter().flat_map(Variant::all_bots)
    }

    pub fn topics(&self) -> Topics {
        Topics {
            pace: self.pace,
            balance: self.measures_balance,
            ..Topics::of(self.variants.iter().map(|variant| &variant.rules))
        }
    }

    /// The metrics that this run measures.
    pub fn metrics(&self) -> impl Iterator<Item = &'static Metric> {
        let (topics, has_skill) =
            (self.topics(), self.variants.iter().any(|variant| variant.skill.is_some()));
        Metric::all().filter(move |metric| {
            (metric.is_outcome || self.all_stats)
                && (has_skill || !metric.is_skill)
                && topics.covers(metric.needs)
        })
    }

    pub fn seating_of(&self, role: Role) -> Seating {
        if role == Role::Skill { self.skill_seating } else { self.seating }
    }

    /// Whether all tables play the same deals, which they do unless a bot may remember them.
    pub fn shares_deals(&self) -> bool {
        !self.bots().any(BotSpec::may_remember)
    }

    /// With two sides one table serves both bots of a pairing.
    pub fn pairings(&self, variant: &Variant) -> Vec<(usize, usize)> {
        let firsts = if self.gauntlet { 1 } else { variant.bots.len() };
        let pairs =
            (0..firsts).flat_map(|first| (first + 1..variant.bots.len()).map(move |second| (first, second)));
        let tables_each = if variant.sides() == 2 { 1 } else { 2 };
        pairs
            .flat_map(|(first, second)| [(first, second), (second, first)].into_iter().take(tables_each))
            .collect()
    }

    /// The games that one deal gives each variant or pairing; the least, if table sizes differ.
    pub fn games_per_deal(&self) -> u64 {
        let sides = self.variants.iter().map(|variant| variant.sides() as u64).min().unwrap_or(2);
        match self.command {
            Question::Tournament if sides > 2 => 2 * sides,
            Question::Tournament => 2,
            _ => 1,
        }
    }
}

impl Serialize for Options {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_stored_json().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Options {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let json = serde_json::Value::deserialize(deserializer)?;
        Self::from_stored(&json).map_err(serde::de::Error::custom)
    }
}

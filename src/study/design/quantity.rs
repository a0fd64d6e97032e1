//! The figures that a constraint or a goal can name.

use super::search::Scale;
use crate::error::{Result, refuse};
use crate::input::{choose, fold, quoted};
use crate::stats::{Estimate, Metric, Topics, Unit};
use crate::study::TableResult;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Clone)]
pub(crate) enum Quantity {
    Metric(&'static Metric),
    /// The share of games that have a winner.
    Finished,
    /// How many settings differ from the starting rules.
    Changes,
    DeckSize,
    /// Of this entry.
    WinRate(usize),
    /// Of this rank.
    OpeningValue(String),
    OpeningValueMax,
}

impl Quantity {
    /// Those that every finalist has, whether or not they are asked about.
    pub fn usual() -> impl Iterator<Item = Self> {
        Metric::all().map(Self::Metric).chain([Self::Finished])
    }

    pub(super) fn named(name: &str) -> Result<Self> {
        if let Some((_, rank)) = name.split_once('.').filter(|(head, _)| fold(head) == "opening_value") {
            return Ok(Self::OpeningValue(rank.into()));
        } else if let Some(Ok(entry)) = fold(name).strip_prefix("win_rate_").map(str::parse) {
            return Ok(Self::WinRate(entry));
        } else if let Some(metric) = Metric::all().find(|it| fold(it.plain_name) == fold(name)) {
            return Ok(Self::Metric(metric));
        } else if let Some(mean) = Metric::named(&format!("{}_mean", fold(name))) {
            refuse!("unknown metric {}; did you mean `{}`?", quoted(name), mean.name);
        }
        let examples = [Self::WinRate(0), Self::OpeningValue("wild4".into())];
        let mut all = Vec::from_iter(
            Self::usual().chain([Self::Changes, Self::DeckSize, Self::OpeningValueMax]).chain(examples),
        );
        let names: Vec<String> = all.iter().map(Self::name).collect();
        Ok(all.swap_remove(choose("metric", name, &Vec::from_iter(names.iter().map(String::as_str)))?))
    }

    pub fn name(&self) -> String {
        match self {
            Self::Metric(metric) => metric.name.into(),
            Self::Finished => "finish_rate".into(),
            Self::Changes => "changes".into(),
            Self::DeckSize => "deck_size".into(),
            Self::WinRate(entry) => format!("win_rate_{entry}"),
            Self::OpeningValue(rank) => format!("opening_value.{rank}"),
            Self::OpeningValueMax => "opening_value_max".into(),
        }
    }

    pub fn is_one_of(&self, names: &[&str]) -> bool {
        names.contains(&&*self.name())
    }

    /// Its figure at a main table, if an ordinary comparison has no such measure.
    pub(super) fn derived_at(&self, table: &TableResult) -> Option<Estimate> {
        let rules = &table.spec.variant.rules;
        match self {
            Self::Finished => Some(table.tally.finish_rate()),
            Self::DeckSize => Some(Estimate::exact(rules.deck_size().into(), table.tally.games())),
            Self::OpeningValue(rank) => Some(table.opening_value(rank)),
            Self::OpeningValueMax => {
                let values = rules.in_deck().map(|rank| table.opening_value(&rank.name));
                values.reduce(|most, it| if it.value > most.value { it } else { most })
            }
            Self::Metric(_) | Self::Changes | Self::WinRate(_) => None,
        }
    }

    /// At a main table or one of the panel.
    pub fn at(&self, table: &TableResult) -> Estimate {
        self.derived_at(table).unwrap_or_else(|| table.estimate(&self.name()))
    }

    pub fn unit(&self) -> Unit {
        match self {
            Self::Metric(metric) => metric.unit,
            Self::Finished | Self::WinRate(_) => Unit::Rate,
            Self::OpeningValue(_) | Self::OpeningValueMax => Unit::Edge,
            Self::Changes | Self::DeckSize => Unit::Plain,
        }
    }

    pub fn is_skill(&self) -> bool {
        matches!(self, Self::Metric(metric) if metric.is_skill)
    }

    pub(super) fn needs(&self) -> Topics {
        if let Self::Metric(metric) = self { metric.needs } else { Topics::NONE }
    }

    /// Whether it is known without watching the game.
    pub(super) fn is_outcome(&self) -> bool {
        match self {
            Self::Metric(metric) => metric.is_outcome,
            other => other.unit() != Unit::Edge,
        }
    }

    pub(super) fn is_whole(&self) -> bool {
        self.is_one_of(&["turns_median", "turns_p90", "turns_p99", "deck_size"])
    }

    pub(super) fn scale(&self) -> Scale {
        match self.unit() {
            Unit::Rate => Scale::Share,
            Unit::Edge => Scale::Edge,
            Unit::Plain if self.is_skill() => Scale::LogOdds,
            Unit::Plain => Scale::Amount,
        }
    }

    /// The least and the most that it can be.
    pub(super) fn extent(&self) -> (f64, f64) {
        match self.scale() {
            Scale::Share => (0.0, 1.0),
            Scale::Edge => (-1.0, 1.0),
            Scale::LogOdds => (-100.0, 100.0),
            Scale::Amount => (0.0, 1e9),
        }
    }
}

impl PartialEq for Quantity {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl Serialize for Quantity {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.name())
    }
}

impl<'de> Deserialize<'de> for Quantity {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        Self::named(&String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}

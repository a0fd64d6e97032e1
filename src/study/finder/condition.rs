//! What `--find` asks of a game.

use crate::engine::{End, Mechanic};
use crate::error::{Result, refuse};
use crate::input::{choose, count, fold, quoted, real, unknown};
use crate::sim::Settings;
use crate::stats::{Happening, Pace, Tally};
use std::cmp::Ordering::{self, Equal, Greater, Less};

/// The longer signs come first.
const SIGNS: [(&str, &[Ordering]); 7] = [
    (">=", &[Greater, Equal]),
    ("<=", &[Less, Equal]),
    ("!=", &[Less, Greater]),
    ("==", &[Equal]),
    (">", &[Greater]),
    ("<", &[Less]),
    ("=", &[Equal]),
];
const COLUMNS_WITHOUT_A_NUMBER: [&str; 5] = ["variant", "seating", "end", "opening_hand", "skill_win"];
const MINUTES: &str = "minutes";

/// Finds the metric or mechanic that has a plain name in reports.
pub(crate) type KeyCalled = fn(&str) -> Option<&'static str>;

/// One game at one table.
pub(super) struct Facts<'a> {
    pub variant: usize,
    pub columns: &'a [String],
    /// Its row of `games.csv`.
    pub cells: Vec<&'a str>,
    pub tally: &'a Tally,
    pub pace: Option<Pace>,
}

impl Facts<'_> {
    fn cell(&self, name: &str) -> Option<&str> {
        self.columns.iter().position(|column| column == name).map(|at| self.cells[at])
    }

    fn number(&self, name: &str) -> Option<f64> {
        let whole = |name| self.cell(name)?.parse().ok();
        match self.cell(name) {
            Some(cell) => cell.parse().ok(),
            None if name == MINUTES => Some(self.pace?.minutes(whole("turns")?, whole("cards_drawn")?)),
            None => Some(self.tally.mechanic(name).occurrences as f64),
        }
    }
}

pub(super) struct Condition {
    subject: Subject,
    /// How the game's value may lie to the given one.
    sides: &'static [Ordering],
}

enum Subject {
    Variant(usize),
    End(&'static str),
    Number { name: String, bound: f64 },
}

impl Condition {
    /// A comma parts conditions, but may belong to a variant's name, or to a number, which is then refused.
    pub fn parse_all(
        text: &str,
        columns: &[String],
        settings: &Settings,
        key_called: KeyCalled,
    ) -> Result<Vec<Self>> {
        let (mut conditions, mut rest) = (Vec::new(), Some(text));
        while let Some(text) = rest {
            let is_in_a_number = |rest: &str| rest.starts_with(|letter: char| letter.is_ascii_digit());
            let parted = text
                .split_once(',')
                .filter(|(_, rest)| !is_in_a_number(rest) && !fold(text).starts_with("variant"));
            conditions.push(Self::parse(
                parted.map_or(text, |(first, _)| first),
                columns,
                settings,
                key_called,
            )?);
            rest = parted.map(|(_, rest)| rest);
        }
        Ok(conditions)
    }

    /// A name alone asks for it to have happened.
    fn parse(text: &str, columns: &[String], settings: &Settings, key_called: KeyCalled) -> Result<Self> {
        let (name, comparison) = text.find(['<', '>', '=', '!']).map_or((text, ">0"), |at| text.split_at(at));
        let sign =
            SIGNS.iter().find_map(|&(sign, sides)| Some((comparison.strip_prefix(sign)?.trim(), sides)));
        // `=>` is a slip, but a variant's name may start with any sign.
        let is_a_value =
            |value: &str| !value.is_empty() && (fold(name) == "variant" || !value.starts_with(['<', '>']));
        let Some((value, sides)) = sign.filter(|(value, _)| is_a_value(value) && !name.trim().is_empty())
        else {
            refuse!(
                "expected a name, one of >= <= > < = != and a value, as in 'turns>=100', found {}",
                quoted(text)
            );
        };
        let name = key_called(name).map_or_else(|| fold(name), String::from);
        let subject = match name.as_str() {
            "variant" | "end" if sides.contains(&Less) != sides.contains(&Greater) => {
                refuse!("`{name}` takes = or != and a name")
            }
            "variant" => {
                let labels: Vec<&str> =
                    settings.variants.iter().map(|variant| variant.label.as_str()).collect();
                let exact = labels.iter().position(|label| *label == value);
                let position = exact.or(labels.iter().position(|label| fold(label) == fold(value)));
                Subject::Variant(position.ok_or_else(|| unknown("variant", value, &labels))?)
            }
            "end" => {
                let ends: Vec<&str> = End::ALL.iter().map(|end| end.name()).chain(["forfeit"]).collect();
                Subject::End(ends[choose("end", value, &ends)?])
            }
            MINUTES | "minutes_mean" if settings.pace.is_none() => {
                refuse!("`{MINUTES}` needs a run that was played with --pace")
            }
            _ => Subject::Number { name: measure_named(&name, columns, settings)?, bound: bound(value)? },
        };
        Ok(Self { subject, sides })
    }

    /// `None` unless the game meets it. The inner value is worth showing, if there is one.
    pub fn met_by(&self, game: &Facts) -> Option<Option<String>> {
        let (side, shown) = match &self.subject {
            Subject::Variant(variant) => (game.variant.cmp(variant), None),
            Subject::End(end) => (game.cell("end")?.cmp(end), None),
            Subject::Number { name, bound } => {
                let value = game.number(name)?;
                (value.total_cmp(bound), Some((name, value)))
            }
        };
        let in_words =
            |(name, value): (&String, f64)| format!("{name} = {}", (value * 100.0).round() / 100.0);
        self.sides.contains(&side).then(|| shown.map(in_words))
    }
}

/// `2.5`, or a count such as `1k`.
fn bound(text: &str) -> Result<f64> {
    match text.ends_with(['k', 'K', 'm', 'M']) {
        true => Ok(count(text, 0..=10u64.pow(15))? as f64),
        false => real(text, 0.0..=1e15),
    }
}

/// A metric's name stands for what it is the mean or the rate of.
fn measure_named(name: &str, columns: &[String], settings: &Settings) -> Result<String> {
    let columns =
        columns.iter().map(String::as_str).filter(|column| !COLUMNS_WITHOUT_A_NUMBER.contains(column));
    let names = columns.chain(settings.pace.map(|_| MINUTES)).chain(Mechanic::NAMES).chain(Happening::NAMES);
    let names: Vec<&str> = names.chain(["end", "variant"]).collect();
    let stem = name.strip_suffix("_mean").or(name.strip_suffix("_rate")).filter(|stem| names.contains(stem));
    Ok(names[choose("measure of a game", stem.unwrap_or(name), &names)?].to_owned())
}

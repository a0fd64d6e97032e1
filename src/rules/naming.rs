//! What people call the colors and cards of a rule set.

use super::Options;
use super::look::{read_name, read_text};
use crate::cards::{Card, Color, Rank};
use crate::error::{Result, refuse};
use crate::input::{Node, capitalized, choose, quoted};

impl Options {
    /// If the folded `key` is one of the look, sets it and returns it as [`Self::set`] does.
    pub(super) fn set_look(&mut self, key: &str, node: &Node) -> Result<Option<(String, String)>> {
        let (table, item) = key.split_once('.').unwrap_or((key, ""));
        let colors = Color::ALL.map(Color::name);
        let (key, value) = match table {
            "title" if item.is_empty() => {
                self.look.title = read_name(node)?;
                (key.to_owned(), self.look.title.clone())
            }
            // No rank has a color's name.
            "color_names" | "color_name" | "colors" if table != "colors" || colors.contains(&item) => {
                let color = choose("color", item, &colors).map_err(|error| {
                    error
                        .at(&node.place)
                        .advise("Write a name for each color, as in `color_names.red = \"fire\"`.")
                })?;
                self.look.color_names[color] = read_name(node)?;
                (format!("color_names.{}", colors[color]), self.look.color_names[color].clone())
            }
            "names" | "name" | "texts" | "text" if !item.is_empty() || table.ends_with('s') => {
                let slot = self.find_rank(table, item).map_err(|error| error.at(&node.place))?;
                let rank = self.rank(slot).name.clone();
                let (table, all, value) = match table {
                    "names" | "name" => ("names", &mut self.look.names, read_name(node)?),
                    _ => ("texts", &mut self.look.texts, read_text(node)?),
                };
                all.remove(&rank);
                all.extend(value.clone().map(|value| (rank.clone(), value)));
                (format!("{table}.{rank}"), value)
            }
            _ => return Ok(None),
        };
        Ok(Some((key, value.unwrap_or_default())))
    }

    /// Reads the `look` of a record. As anywhere outside its rules, unknown keys are ignored.
    pub fn set_stored_look(&mut self, look: &serde_json::Value) -> Result<()> {
        Node::from_json(look)?
            .dotted_entries()?
            .into_iter()
            .try_for_each(|(key, node)| self.set_look(&key, node).map(drop))
    }

    /// Two things of one name could not be told apart in a sheet or at the table.
    pub(super) fn check_look(&self) -> Result<()> {
        let colors =
            Color::ALL.map(|color| (format!("color_names.{color}"), self.color_name(color).to_owned()));
        let ranks = self.in_deck().map(|rank| (format!("names.{}", rank.name), self.card_title(&rank.name)));
        for names in [Vec::from(colors), ranks.filter(|_| !self.look.names.is_empty()).collect()] {
            for (position, (key, name)) in names.iter().enumerate() {
                if let Some((other, _)) = names[..position].iter().find(|(_, other)| other == name) {
                    refuse!("`{other}` and `{key}` are both {}; give one of them another name", quoted(name));
                }
            }
        }
        Ok(())
    }

    pub fn color_name(&self, color: Color) -> &str {
        self.look.color_names[color as usize].as_deref().unwrap_or(color.name())
    }

    /// A rank as people call it, from its plain name.
    pub fn card_title(&self, rank: &str) -> String {
        match rank {
            _ if let Some(name) = self.look.names.get(rank) => name.clone(),
            "draw2" => "+2".into(),
            "wild4" => "Wild +4".into(),
            other => capitalized(&other.replace('_', " ")),
        }
    }

    /// `red +2`, `wild +4`.
    pub fn card_name(&self, card: Card) -> String {
        let rank = match card.rank() {
            rank if let Some(name) = self.look.names.get(rank.name()) => name,
            Rank::DRAW2 => "+2",
            Rank::WILD4 => "wild +4",
            rank => rank.name(),
        };
        card.color().map_or(rank.into(), |color| format!("{} {rank}", self.color_name(color)))
    }
}

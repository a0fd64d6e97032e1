//! The bots of the tables that stand beside the main one: the skill ladder and the panel.

use super::draft::{Draft, bot_key, edit_like_all};
use super::request::{Edit, Given};
use super::{Key, Request};
use crate::bots::BotSpec;
use crate::error::Result;
use crate::input::{boolean, fold, limits, quoted};
use crate::sim::Question;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

pub(super) fn skill_bots(
    request: &Request,
    command: Question,
    draft: &Draft,
    edits: &[&Edit],
) -> Result<Option<Vec<BotSpec>>> {
    let default = Given::flag("network,greedy,random", "");
    let given = request.get(Key::Skill).unwrap_or(&default);
    let expected = (2..=limits::SKILL_BOTS, "bots, strongest first (network,greedy,random)");
    match command {
        Question::Compare | Question::Cards => read(given, expected, draft, edits),
        _ => Ok(None),
    }
}

pub(super) fn panel_bots(
    request: &Request,
    command: Question,
    draft: &Draft,
    edits: &[&Edit],
) -> Result<Vec<BotSpec>> {
    let default = Given::flag(if request.is_about_certain_bots() { "off" } else { "casual,network" }, "");
    let given = request.get(Key::Panel).unwrap_or(&default);
    let expected = (1..=limits::PANEL_BOTS, "bots (casual,network)");
    match command {
        Question::Tournament | Question::Tune => Ok(Vec::new()),
        _ => {
            let bots = read(given, expected, draft, edits)?.unwrap_or_default();
            let mut labels = BTreeSet::new();
            match bots.iter().find(|bot| !labels.insert(bot.label.clone())) {
                Some(twice) => Err(given.node.error(format!(
                    "{} is there twice; drop one, or give it another `name`",
                    quoted(&twice.label)
                ))),
                None => Ok(bots),
            }
        }
    }
}

impl Request {
    /// Whether it names the bots or changes one of them, which no table of other bots could tell about.
    fn is_about_certain_bots(&self) -> bool {
        let mut edits = self.edits.iter().chain(&self.vary).chain(self.variants.iter().flat_map(|it| &it.1));
        edits.any(|(key, _)| {
            key == "bots" || bot_key(key).is_some_and(|it| !matches!(it, ("all" | "*", Some(_))))
        })
    }
}

/// `None` for `off`.
fn read(
    given: &Given,
    (count, what): (RangeInclusive<usize>, &str),
    draft: &Draft,
    edits: &[&Edit],
) -> Result<Option<Vec<BotSpec>>> {
    if given.node.text().is_ok_and(|text| fold(text) == "none" || boolean(text) == Ok(false)) {
        return Ok(None);
    }
    let listed = given.node.items()?.len();
    if !count.contains(&listed) {
        let (fewest, most) = count.into_inner();
        return Err(given
            .node
            .error(format!("expected {fewest} to {most} {what}, or `off`; found {listed}")));
    }
    let mut bots = draft.parse_bots(given)?;
    bots.iter_mut().try_for_each(|bot| edit_like_all(bot, edits))?;
    Ok(Some(bots))
}

//! Lays out the grid of variants, with each one's label and baseline.

use super::draft::{Draft, edit_like_all, unique};
use super::request::{Edit, Given};
use super::{Key, Request};
use crate::bots::BotSpec;
use crate::error::{Result, refuse};
use crate::input::{Node, fold, limits, quoted};
use crate::rules::{Effect, Rules};
use crate::sim::{Question, Variant};
use std::collections::HashSet;

/// One value of an axis: a named variant, or one value of a varied setting.
struct Level {
    name: Option<String>,
    edits: Vec<Edit>,
}

/// Returns the axes' names and the variants. The treatment changes fastest, so each baseline leads its group.
pub(super) fn variants(request: &Request, command: Question) -> Result<(Vec<String>, Vec<Variant>)> {
    let axes = axes(request, command)?;
    let cells = axes.iter().fold(1usize, |cells, (_, levels)| cells.saturating_mul(levels.len()));
    if cells > limits::VARIANTS {
        refuse!("the grid has {cells} cells, above the limit of {}; vary fewer values", limits::VARIANTS);
    }
    let treatments = axes.first().map_or(1, |(_, levels)| levels.len());
    let (mut variants, mut labels) = (Vec::new(), HashSet::new());
    for cell in 0..cells {
        let mut rest = cell;
        let levels = axes.iter().map(|(_, levels)| {
            let level = &levels[rest % levels.len()];
            rest /= levels.len();
            level
        });
        let mut variant = build(request, command, &levels.collect::<Vec<_>>())?;
        variant.label = unique(&variant.label, &mut labels);
        let is_compared = matches!(command, Question::Compare | Question::Cards) && cell % treatments > 0;
        variant.baseline = is_compared.then(|| cell - cell % treatments);
        variants.push(variant);
    }
    let mut names: Vec<String> = Vec::new();
    for (name, _) in axes {
        if names.contains(&name) {
            refuse!("`{name}` is varied twice; give all its values in one list");
        }
        names.push(name);
    }
    Ok((names, variants))
}

fn axes(request: &Request, command: Question) -> Result<Vec<(String, Vec<Level>)>> {
    let mut axes = Vec::new();
    if command == Question::Cards {
        axes.push(("effects".to_owned(), effects_switched_off(request)?));
    }
    if !request.variants.is_empty() {
        let named = request
            .variants
            .iter()
            .map(|(name, edits)| Level { name: Some(name.clone()), edits: edits.clone() });
        axes.push(("variant".to_owned(), named.collect()));
    }
    for (key, given) in &request.vary {
        let level = |node: &Node| Level { name: None, edits: vec![(key.clone(), given.with(node))] };
        let levels: Vec<Level> = given.node.items()?.iter().map(level).collect();
        if levels.is_empty() {
            return Err(given.node.error(format!("`{key}` has no values to vary")));
        }
        axes.push((key.clone(), levels));
    }
    if command == Question::Compare && axes.first().is_none_or(|(_, levels)| levels.len() < 2) {
        refuse!(
            "compare needs a baseline and at least one other value, as in --vary skip_stacking=off,from_self"
        );
    }
    Ok(axes)
}

fn effects_switched_off(request: &Request) -> Result<Vec<Level>> {
    let base = Draft::new(&request.edits.iter().collect::<Vec<_>>(), Question::Cards)?;
    let with_effect = base
        .options
        .ranks()
        .filter(|(slot, rank)| rank.effect != Effect::None && base.options.cards_of(*slot) > 0);
    let none = Given::flag("none", "");
    let off = |rank: &str| Level { name: None, edits: vec![(format!("effects.{rank}"), none.clone())] };
    Ok([Level { name: Some(base.label()), edits: Vec::new() }]
        .into_iter()
        .chain(with_effect.map(|(_, rank)| off(&rank.name)))
        .collect())
}

fn build(request: &Request, command: Question, levels: &[&Level]) -> Result<Variant> {
    // Later edits win: the file, a named variant, flags, and what is varied.
    let of_levels = |named: bool| {
        levels.iter().filter(move |level| level.name.is_some() == named).flat_map(|level| &level.edits)
    };
    let of_request = |is_flag: bool| request.edits.iter().filter(move |(_, given)| given.is_flag == is_flag);
    let edits: Vec<&Edit> =
        of_request(false).chain(of_levels(true)).chain(of_request(true)).chain(of_levels(false)).collect();
    let draft = Draft::new(&edits, command)?;

    let mut varied = draft.spelled[edits.len() - of_levels(false).count()..].iter().cloned();
    let parts = levels.iter().map(|level| match &level.name {
        Some(name) => (name.clone(), name.clone()),
        None => varied.next().map(|(key, value)| (format!("{key}={value}"), value)).unwrap_or_default(),
    });
    let (labels, mut values): (Vec<String>, Vec<String>) = parts.unzip();
    if command == Question::Cards {
        values[0] = labels[0].clone();
    }
    let label = if labels.is_empty() { draft.label() } else { labels.join(";") };
    let place = if labels.is_empty() { String::new() } else { format!("variant {}", quoted(&label)) };
    Rules::compile(draft.options.clone(), draft.players).map_err(|error| error.at(place))?;

    let mut changes: Vec<(String, String)> = Vec::new();
    let is_own = |edit: &Edit| {
        levels.is_empty() || levels.iter().flat_map(|level| &level.edits).any(|own| std::ptr::eq(own, edit))
    };
    for (key, _) in
        edits.iter().zip(&draft.spelled).filter(|(edit, _)| is_own(edit)).map(|(_, spelled)| spelled)
    {
        let last =
            draft.spelled.iter().rfind(|(other, _)| other == key).filter(|&last| !changes.contains(last));
        changes.extend(last.cloned());
    }
    let skill = skill_bots(request, command, &draft, &edits)?;
    Ok(Variant {
        label,
        levels: values,
        changes,
        baseline: None,
        players: draft.players,
        rules: draft.options,
        bots: draft.bots,
        skill,
    })
}

fn skill_bots(
    request: &Request,
    command: Question,
    draft: &Draft,
    edits: &[&Edit],
) -> Result<Option<[BotSpec; 2]>> {
    let default = Given::flag("greedy,random", "");
    let given = request.get(Key::Skill).unwrap_or(&default);
    let is_off =
        given.node.text().is_ok_and(|text| fold(text) == "none" || crate::input::boolean(text) == Ok(false));
    if is_off || !matches!(command, Question::Compare | Question::Cards) {
        return Ok(None);
    }
    let mut bots = draft.parse_bots(given)?;
    bots.iter_mut().try_for_each(|bot| edit_like_all(bot, edits))?;
    bots.try_into()
        .map(Some)
        .map_err(|_| given.node.error("expected two bots, the stronger first (greedy,random), or `off`"))
}

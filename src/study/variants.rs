//! Lays out the grid of variants, with each one's label and baseline.

use super::draft::{Draft, edit_like_all, unique};
use super::request::{Edit, Given};
use super::values::values;
use super::{Key, Request, idle_remark};
use crate::bots::BotSpec;
use crate::cards::MAX_SEATS;
use crate::error::{Result, refuse};
use crate::input::{Node, fold, limits, quoted};
use crate::rules::{Effect, Rules, setting_of};
use crate::sim::{Question, Variant};
use std::collections::{BTreeSet, HashMap, HashSet};

/// One value of an axis: a named variant, or one value of a varied setting.
struct Level {
    name: Option<String>,
    edits: Vec<Edit>,
}

pub(super) struct Grid {
    pub axes: Vec<String>,
    /// The treatment changes fastest, so each baseline leads its group.
    pub variants: Vec<Variant>,
    /// On what the user may not have meant.
    pub remarks: Vec<String>,
}

pub(super) fn grid(request: &Request, command: Question) -> Result<Grid> {
    let axes = axes(request, command)?;
    let cells = axes.iter().fold(1usize, |cells, (_, levels)| cells.saturating_mul(levels.len()));
    if cells > limits::VARIANTS {
        refuse!(
            "the grid has {cells} cells, above the limit of {}; vary fewer values, or search them with `unolab design`",
            limits::VARIANTS
        );
    }
    let treatments = axes.first().map_or(1, |(_, levels)| levels.len());
    let levels_of = |mut cell: usize| -> Vec<&Level> {
        let levels = axes.iter().map(|(_, levels)| {
            let level = &levels[cell % levels.len()];
            cell /= levels.len();
            level
        });
        levels.collect()
    };
    let draft_all = |size| -> Result<Vec<Draft>> {
        (0..cells).map(|cell| Draft::new(&edits_of(request, &levels_of(cell)), command, size)).collect()
    };
    let drafts = draft_all(None)?;
    let drafts = shared_size(&drafts).map_or(Ok(drafts), |size| draft_all(Some(size)))?;
    let mut remarks: BTreeSet<String> = drafts.iter().flat_map(Draft::remarks_on_new_ranks).collect();
    let keys: BTreeSet<String> =
        drafts.iter().flat_map(|it| &it.spelled).map(|(key, _)| key.clone()).collect();
    let (mut variants, mut labels) = (Vec::new(), HashSet::new());
    for (cell, draft) in drafts.into_iter().enumerate() {
        let mut variant = build(request, command, &levels_of(cell), draft)?;
        variant.label = unique(&variant.label, &mut labels);
        let is_compared = matches!(command, Question::Compare | Question::Cards) && cell % treatments > 0;
        variant.baseline = is_compared.then(|| cell - cell % treatments);
        variants.push(variant);
    }
    variants.chunks_mut(treatments).for_each(super::same_bots::share_a_network);
    remarks.extend(keys.iter().filter_map(|key| idle_remark(key, &variants)));
    let names = axes.into_iter().map(|(name, _)| name).collect();
    Ok(Grid { axes: names, variants, remarks: remarks.into_iter().collect() })
}

/// Teams need more seats than a table has by default. So that they are not compared with a smaller table, all
/// variants whose size is open get the smallest one that suits them all, if there is one.
fn shared_size(drafts: &[Draft]) -> Option<usize> {
    let open = || drafts.iter().filter(|draft| !draft.is_sized);
    open().find(|draft| draft.options.teams.0 > 0)?;
    let suits_all = |&size: &usize| open().all(|draft| Rules::compile(draft.options.clone(), size).is_ok());
    (open().map(|draft| draft.players).max()?..=MAX_SEATS).find(suits_all)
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
        let baseline =
            request.lacks_baseline.then(|| Level { name: Some(baseline_name(request)), edits: Vec::new() });
        axes.push(("variant".to_owned(), baseline.into_iter().chain(named).collect()));
    }
    let unvaried = Draft::new(&request.edits.iter().collect::<Vec<_>>(), command, None).ok();
    for (key, given) in &request.vary {
        let level = |node: &Node| Level { name: None, edits: vec![(key.clone(), given.with(node))] };
        let own = unvaried.as_ref().and_then(|draft| draft.options.get(key));
        axes.push((key.clone(), values(key, &given.node, own.as_deref())?.iter().map(level).collect()));
    }
    if command == Question::Compare && axes.first().is_none_or(|(_, levels)| levels.len() < 2) {
        refuse!(
            "compare needs a baseline and at least one other value, as in --vary skip_stacking=off,from_self \
             or --variant 'seven-zero:effects.7=swap,effects.0=rotate'"
        );
    }
    Ok(axes)
}

/// The name of the rules, if it says all about them.
fn baseline_name(request: &Request) -> String {
    let draft = Draft::new(&request.edits.iter().collect::<Vec<_>>(), Question::Run, None).ok();
    let is_named =
        |label: &String| !label.contains('=') && request.vary.iter().all(|(key, _)| key != "rules");
    draft.map(|draft| draft.label()).filter(is_named).unwrap_or("baseline".into())
}

fn effects_switched_off(request: &Request) -> Result<Vec<Level>> {
    let base = Draft::new(&request.edits.iter().collect::<Vec<_>>(), Question::Cards, None)?;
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

/// Later edits win: the file, its variant, flags, a variant from a flag, and what is varied.
fn edits_of<'a>(request: &'a Request, levels: &[&'a Level]) -> Vec<&'a Edit> {
    let of_levels = |named: bool| {
        levels.iter().filter(move |level| level.name.is_some() == named).flat_map(|level| &level.edits)
    };
    let from = |is_flag: bool| {
        request.edits.iter().chain(of_levels(true)).filter(move |(_, given)| given.is_flag == is_flag)
    };
    from(false).chain(from(true)).chain(of_levels(false)).collect()
}

fn build(request: &Request, command: Question, levels: &[&Level], draft: Draft) -> Result<Variant> {
    let edits = edits_of(request, levels);
    let varied_edits = levels.iter().filter(|level| level.name.is_none()).flat_map(|level| &level.edits);
    let mut varied = draft.spelled[edits.len() - varied_edits.count()..].iter().cloned();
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

    check_levels_apart(levels, &edits, &draft)?;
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
        base: Some(draft.origin()),
        rules: draft.options,
        bots: draft.bots,
        skill,
    })
}

/// If two axes set the same thing, one would win, and the other's label would be false.
fn check_levels_apart(levels: &[&Level], edits: &[&Edit], draft: &Draft) -> Result<()> {
    let mut setters: HashMap<String, usize> = HashMap::new();
    for (edit, (key, _)) in edits.iter().zip(&draft.spelled) {
        let Some(axis) =
            levels.iter().position(|level| level.edits.iter().any(|own| std::ptr::eq(own, *edit)))
        else {
            continue;
        };
        match setters
            .insert(setting_of(key), axis)
            .filter(|&other| other != axis)
            .map(|other| &levels[other].name)
        {
            Some(Some(name)) => {
                refuse!("`{key}` is varied, and the variant {} sets it too; keep one", quoted(name))
            }
            Some(None) => refuse!("`{key}` is varied twice; give all its values in one list"),
            None => {}
        }
    }
    Ok(())
}

pub(super) fn skill_bots(
    request: &Request,
    command: Question,
    draft: &Draft,
    edits: &[&Edit],
) -> Result<Option<Vec<BotSpec>>> {
    let default = Given::flag("greedy,random", "");
    let given = request.get(Key::Skill).unwrap_or(&default);
    let is_off =
        given.node.text().is_ok_and(|text| fold(text) == "none" || crate::input::boolean(text) == Ok(false));
    if is_off || !matches!(command, Question::Compare | Question::Cards) {
        return Ok(None);
    }
    let listed = given.node.items()?.len();
    if !(2..=limits::SKILL_BOTS).contains(&listed) {
        return Err(given.node.error(format!(
            "expected 2 to {} bots, strongest first (network,greedy,random), or `off`; found {listed}",
            limits::SKILL_BOTS
        )));
    }
    let mut bots = draft.parse_bots(given)?;
    bots.iter_mut().try_for_each(|bot| edit_like_all(bot, edits))?;
    Ok(Some(bots))
}

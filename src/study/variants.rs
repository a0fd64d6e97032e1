//! Lays out the grid of variants, with each one's label and baseline.

use super::draft::{Draft, unique};
use super::request::{Edit, Given};
use super::side_tables::{panel_bots, skill_bots};
use super::values::values;
use super::{Request, idle_remark};
use crate::cards::MAX_SEATS;
use crate::error::{Result, refuse};
use crate::input::{limits, quoted};
use crate::rules::{RankOptions, Rules, setting_of};
use crate::sim::{Question, Variant};
use std::collections::{BTreeSet, HashMap, HashSet};

/// One value of an axis: a named variant, or one value of a varied setting.
struct Level {
    name: Option<String>,
    edits: Vec<Edit>,
}

/// The names of the axes, and the variants. The treatment changes fastest, so each baseline leads its group.
pub(super) fn grid(
    request: &Request,
    command: Question,
    remarks: &mut Vec<String>,
) -> Result<(Vec<String>, Vec<Variant>)> {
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
    let cells: Vec<Cell> = (0..cells).map(|cell| Cell::new(request, levels_of(cell))).collect();
    let draft_all = |size| cells.iter().map(|cell| Draft::new(&cell.edits, command, size)).collect();
    let drafts: Result<Vec<Draft>> = draft_all(None);
    let drafts =
        drafts.and_then(|drafts| shared_size(&drafts).map_or(Ok(drafts), |size| draft_all(Some(size))))?;
    // `cards` switches off the effects of its first variant, and declares nothing more.
    let declaring = if command == Question::Cards { treatments } else { 1 };
    let mut noted: BTreeSet<String> =
        drafts.iter().step_by(declaring).flat_map(Draft::remarks_on_new_ranks).collect();
    let keys: BTreeSet<String> =
        drafts.iter().flat_map(|it| &it.spelled).map(|(key, _)| key.clone()).collect();
    let (mut variants, mut labels) = (Vec::new(), HashSet::new());
    for (index, (cell, draft)) in cells.iter().zip(drafts).enumerate() {
        let variant = cell.variant(request, command, draft)?;
        let is_compared = matches!(command, Question::Compare | Question::Cards) && index % treatments > 0;
        let baseline = is_compared.then(|| index - index % treatments);
        variants.push(Variant { label: unique(&variant.label, &mut labels), baseline, ..variant });
    }
    variants.chunks_mut(treatments).for_each(super::same_bots::share_a_network);
    noted.extend(keys.iter().filter_map(|key| idle_remark(key, &variants)));
    remarks.extend(noted);
    Ok((axes.iter().map(|(name, _)| name.clone()).collect(), variants))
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
    let (mut axes, unvaried) = (Vec::new(), Draft::new(&Vec::from_iter(&request.edits), command, None));
    let named = |name: String, edits: &[Edit]| Level { name: Some(name), edits: edits.to_vec() };
    let setting = |key: String, value| Level { name: None, edits: vec![(key, value)] };
    if command == Question::Cards {
        let base = unvaried.as_ref().map_err(Clone::clone)?;
        let none = |key: String| (key, Given::flag("none", ""));
        let blank = |rank: &RankOptions| {
            // The last edit gives the label.
            let tables =
                ["answer", "answer_when", "effects"].into_iter().skip(if rank.has_answer() { 0 } else { 2 });
            tables.map(|table| none(format!("{table}.{}", rank.name))).collect()
        };
        let of_turns = base
            .options
            .script_owners()
            .filter(|it| it.rank().is_none())
            .map(|it| vec![none(base.options.key_of(it))]);
        let off = base
            .options
            .in_deck()
            .filter(|rank| rank.acts())
            .map(blank)
            .chain(of_turns)
            .map(|edits| Level { name: None, edits });
        axes.push((
            "effects".to_owned(),
            [named(base.label(), &[])].into_iter().chain(off).collect::<Vec<_>>(),
        ));
    }
    if !request.variants.is_empty() {
        // The baseline has the name of the rules, if that says all about them.
        let says_all =
            |label: &String| !label.contains('=') && request.vary.iter().all(|(key, _)| key != "rules");
        let name = unvaried.as_ref().ok().map(Draft::label).filter(says_all).unwrap_or("baseline".into());
        let others = request.variants.iter().map(|(name, edits)| named(name.clone(), edits));
        axes.push((
            "variant".to_owned(),
            request.lacks_baseline.then(|| named(name, &[])).into_iter().chain(others).collect(),
        ));
    }
    for (key, given) in &request.vary {
        let own = unvaried.as_ref().ok().and_then(|draft| draft.options.get(key));
        let values = values(key, &given.node, own.as_deref())?;
        axes.push((
            key.clone(),
            values.iter().map(|value| setting(key.clone(), given.with(value))).collect(),
        ));
    }
    if command == Question::Compare && axes.first().is_none_or(|(_, levels)| levels.len() < 2) {
        // A misspelt option has no value of its own that could be the baseline.
        let edits =
            axes.iter().flat_map(|(_, levels)| &levels[..levels.len().min(1)]).flat_map(|it| &it.edits);
        Draft::new(&Vec::from_iter(request.edits.iter().chain(edits)), command, None)?;
        refuse!(
            "a comparison needs a baseline and at least one other value, as in --vary skip_stacking=off,from_self \
             or --variant 'seven-zero:effects.7=swap,effects.0=rotate'"
        );
    }
    Ok(axes)
}

/// One level of each axis.
struct Cell<'a> {
    levels: Vec<&'a Level>,
    /// Later ones win: the file, its variant, flags, a variant from a flag, and what is varied.
    edits: Vec<&'a Edit>,
    /// The axis that each edit comes from.
    sources: Vec<Option<usize>>,
}

impl<'a> Cell<'a> {
    fn new(request: &'a Request, levels: Vec<&'a Level>) -> Self {
        let own =
            levels.iter().enumerate().flat_map(|(axis, it)| it.edits.iter().map(move |it| (it, Some(axis))));
        let mut all: Vec<_> = request.edits.iter().map(|edit| (edit, None)).chain(own).collect();
        let is_varied = |axis: usize| levels[axis].name.is_none();
        all.sort_by_key(
            |((_, given), axis)| if axis.is_some_and(is_varied) { 2 } else { u8::from(given.is_flag) },
        );
        let (edits, sources) = all.into_iter().unzip();
        Self { levels, edits, sources }
    }

    fn variant(&self, request: &Request, command: Question, draft: Draft) -> Result<Variant> {
        let mut labels: Vec<String> =
            self.levels.iter().map(|it| it.name.clone().unwrap_or_default()).collect();
        let (mut levels, mut changes, mut setters) = (labels.clone(), Vec::new(), HashMap::new());
        for (&source, (key, value)) in self.sources.iter().zip(&draft.spelled) {
            let last = draft.spelled.iter().rfind(|(other, _)| other == key);
            let is_own = source.is_some() || self.levels.is_empty();
            changes.extend(last.filter(|&last| is_own && !changes.contains(last)).cloned());
            let Some(axis) = source else { continue };
            // If two axes set the same thing, one would win, and the other's label would be false.
            match setters
                .insert(setting_of(key), axis)
                .filter(|&it| it != axis)
                .map(|it| &self.levels[it].name)
            {
                Some(Some(name)) => {
                    refuse!("`{key}` is varied, and the variant {} sets it too; keep one", quoted(name))
                }
                Some(None) => refuse!("`{key}` is varied twice; give all its values in one list"),
                None if self.levels[axis].name.is_some() => {}
                None => (labels[axis], levels[axis]) = (format!("{key}={value}"), value.clone()),
            }
        }
        if command == Question::Cards {
            levels[0] = labels[0].clone();
        }
        let label = if labels.is_empty() { draft.label() } else { labels.join(";") };
        let place = if labels.is_empty() { String::new() } else { format!("variant {}", quoted(&label)) };
        Rules::compile(draft.options.clone(), draft.players).map_err(|error| error.at(place))?;
        let (skill, base) = (skill_bots(request, command, &draft, &self.edits)?, Some(draft.origin()));
        let panel = panel_bots(request, command, &draft, &self.edits)?;
        let Draft { players, options: rules, bots, .. } = draft;
        Ok(Variant { label, levels, changes, baseline: None, players, base, rules, bots, skill, panel })
    }
}

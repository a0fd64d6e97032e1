//! Turns a request into a design study, and refuses what cannot be searched.

use super::constraints::{Constraint, require_finishing};
use super::spec::{Pair, TableSize, Varied};
use super::{DesignSpec, Goal, Quantity};
use crate::bots::{BotKind, BotSpec, GENERAL_NETWORK};
use crate::cards::MAX_SEATS;
use crate::error::{Result, refuse};
use crate::input::{Node, count};
use crate::rules::{Options, setting_of};
use crate::sim::Question;
use crate::store::{Spec, design_files};
use crate::study::draft::{Draft, check_option_name, edit_like_all};
use crate::study::request::{Edit, Given};
use crate::study::side_tables::{panel_bots, skill_bots};
use crate::study::values::values;
use crate::study::{Key, Request, Study};

const DEFAULT_GAMES: u64 = 2_000_000;

impl Study<DesignSpec> {
    pub fn of_design(request: &Request) -> Result<Self> {
        let mut study = Self::of(request, true, |resumed| {
            let mut remarks = Vec::new();
            let mut spec = read_spec(request, &mut remarks)?;
            resumed.into_iter().for_each(|stored| spec.keep_as_begun(stored, request));
            Ok((spec, DEFAULT_GAMES, remarks))
        })?;
        if let (Some(out), Some(Ok(rules))) = (&study.out, request.get(Key::Rules).map(Given::path))
            && design_files()
                .iter()
                .any(|name| same_file::is_same_file(out.join(name), &rules).unwrap_or(false))
        {
            refuse!(
                "this search starts from {}, and would replace it; choose another --out",
                rules.display()
            );
        }
        study.manifest = study.manifest.repeated();
        study.manifest.games = request.games.unwrap_or(study.manifest.games);
        study.manifest.settings.games = study.manifest.games;
        study.manifest.settings.check().map(|()| study)
    }
}

impl DesignSpec {
    fn keep_as_begun(&mut self, stored: &Self, request: &Request) {
        (self.has_ladder, self.measures_balance) = (stored.has_ladder, stored.measures_balance);
        for (table, earlier) in self.tables.iter_mut().zip(&stored.tables) {
            request.keep_unless_given(Key::Skill, &mut table.steps, &earlier.steps);
            request.keep_unless_given(Key::Panel, &mut table.panel, &earlier.panel);
        }
        self.has_ladder &= self.has_skill();
        let mut stored = stored.clone();
        self.bots_mut()
            .into_iter()
            .zip(stored.bots_mut())
            .for_each(|(bot, earlier)| bot.keep_defaults_of(earlier));
    }
}

fn read_spec(request: &Request, remarks: &mut Vec<String>) -> Result<DesignSpec> {
    if !request.variants.is_empty() {
        refuse!(
            "design takes no named variants; span its rule sets with --vary, or compare them with `compare`"
        );
    }
    let (edits, sizes) = (request.edits.iter().filter(|(key, _)| key != "players"), table_sizes(request)?);
    let (mut tables, mut start, mut has_ladder) = (Vec::new(), None, false);
    for size in sizes.iter().map(Some).chain(sizes.is_empty().then_some(None)) {
        let edits: Vec<&Edit> = edits.clone().chain(size).collect();
        let draft = Draft::new(&edits, Question::Compare, None)?;
        let ladder = skill_bots(request, Question::Compare, &draft, &edits)?.unwrap_or_default();
        has_ladder = ladder.len() > 2;
        if tables.iter().all(|known: &TableSize| known.players != draft.players) {
            let (steps, panel) =
                (steps(&ladder, &draft, &edits)?, panel_bots(request, Question::Compare, &draft, &edits)?);
            tables.push(TableSize { players: draft.players, bots: draft.bots.clone(), steps, panel });
        }
        start = Some(draft);
    }
    let Some(start) = start else { refuse!("there is no table to play at") };
    let mut want = request
        .wants
        .iter()
        .map(|(name, it)| Constraint::read(name, &it.node))
        .collect::<Result<Vec<_>>>()?;
    let goals = goals(request)?;
    require_finishing(&mut want);
    remarks.extend(start.remarks_on_new_ranks());
    let vary = varied_options(request, &start.options, remarks)?;
    if vary.iter().any(|it| it.key == "teams") && goals.iter().any(|it| it.metric.name() == "skill_edge") {
        remarks.push(
            "Teams change the fair share, which alone moves `skill_edge`; `skill_log_odds` allows for that."
                .into(),
        );
    }
    let mut spec = DesignSpec {
        seed: request.seed,
        games: DEFAULT_GAMES,
        base: start.origin(),
        rules: start.options,
        vary,
        max_changes: request.max_changes,
        want,
        goals,
        pace: request.pace,
        tables,
        has_ladder,
        measures_balance: true,
    };
    let [_, fullest] = spec.extremes();
    for quantity in
        spec.goals.iter_mut().map(|it| &mut it.metric).chain(spec.want.iter_mut().map(|it| &mut it.metric))
    {
        if let Quantity::OpeningValue(rank) = quantity {
            *rank = fullest.rank(fullest.find_rank("opening_value", rank)?).name.to_string();
        }
    }
    // A specialist would play the starting rules better than their rivals.
    let chosen_by_rules = spec.bots_mut().into_iter().filter(|bot| bot.has_default_network);
    chosen_by_rules.for_each(|bot| bot.network = GENERAL_NETWORK.to_owned());
    Ok(spec)
}

/// An edit for each, or none if the size is left open. Varying `players` means the same as listing them.
fn table_sizes(request: &Request) -> Result<Vec<Edit>> {
    let varied = request.vary.iter().find(|(key, _)| key == "players");
    let Some((key, given)) = varied.or(request.edits.iter().rfind(|(key, _)| key == "players")) else {
        return Ok(Vec::new());
    };
    let sizes = values(key, &given.node, None)?;
    sizes.iter().try_for_each(|size| size.parse(|text| count(text, 2..=MAX_SEATS as u64)).map(drop))?;
    Ok(sizes.iter().map(|size| (key.clone(), given.with(size))).collect())
}

/// A ladder of two bots gets another pair to check it.
fn steps(ladder: &[BotSpec], draft: &Draft, edits: &[&Edit]) -> Result<Vec<Pair>> {
    let shipped = |name: &str| -> Result<BotSpec> {
        let mut bot = draft.parse_bots(&Given::flag(name, ""))?.remove(0);
        edit_like_all(&mut bot, edits).map(|()| bot)
    };
    let pair =
        |stronger: &BotSpec, weaker: &BotSpec| Pair { stronger: stronger.clone(), weaker: weaker.clone() };
    Ok(match ladder {
        [] => Vec::new(),
        [stronger, weaker]
            if matches!(stronger.kind, BotKind::Random | BotKind::Uniform | BotKind::Greedy) =>
        {
            vec![pair(stronger, weaker), pair(&shipped("network")?, stronger)]
        }
        [stronger, weaker] => vec![pair(stronger, weaker), pair(&shipped("greedy")?, &shipped("random")?)],
        [first, second, third] => vec![pair(first, second), pair(second, third)],
        _ => refuse!("--skill: design measures two steps of a ladder, so name two bots or three"),
    })
}

fn goals(request: &Request) -> Result<Vec<Goal>> {
    let mut goals = Vec::new();
    for (maximize, given) in &request.goals {
        given.node.items()?.iter().try_for_each(|name| Goal::add_to(&mut goals, name, *maximize))?;
    }
    if goals.is_empty() && request.wants.is_empty() {
        refuse!(
            "design needs a constraint such as --want turns_mean=30..40, a goal such as --maximize skill_edge, or both"
        );
    }
    goals.extend(goals.is_empty().then_some(Goal { metric: Quantity::Changes, maximize: false }));
    Ok(goals)
}

fn varied_options(request: &Request, start: &Options, remarks: &mut Vec<String>) -> Result<Vec<Varied>> {
    let mut lists: Vec<(&str, Vec<Node>)> = Vec::new();
    for (key, given) in request.vary.iter().filter(|(key, _)| key != "players") {
        if ["rules", "bots", "bot"].contains(&key.split('.').next().unwrap_or(key)) {
            return Err(given.node.error(format!(
                "design varies rule options, and `{key}` is none; fix it with --rules, --bots or --set, and search once for each"
            )));
        }
        check_option_name(key, given)?;
        lists.push((key, values(key, &given.node, None)?));
    }
    if lists.is_empty() {
        refuse!(
            "design needs rule options to choose from, as in --vary hand_size=4..10 --vary draw_stacking=all"
        );
    }
    // One key may name a rank that another declares.
    let mut declared = start.clone();
    declared.set_all(lists.iter().map(|(key, nodes)| (*key, &nodes[0])))?;
    remarks.extend(declared.remarks_on_new_ranks(start));
    let mut all: Vec<Varied> = Vec::new();
    for (key, nodes) in lists {
        let mut varied = Varied { key: key.to_owned(), values: Vec::new() };
        for node in &nodes {
            let value;
            (varied.key, value) = declared.set(key, node)?;
            varied.values.extend((!varied.values.contains(&value)).then_some(value));
        }
        if declared.get(&varied.key).is_none() {
            return Err(
                nodes[0].error(format!("vary a rank's fields one by one, as in {key}.effect=skip,draw2"))
            );
        } else if all.iter().any(|known| setting_of(&known.key) == setting_of(&varied.key)) {
            refuse!("`{}` is varied twice; give all its values in one list", varied.key);
        }
        varied.values.sort_by_key(|value| value.parse::<u32>().ok());
        all.push(varied);
    }
    Ok(all)
}

//! Lays out the grid of variants, and builds each one's rules and bots.

use super::request::{Edit, Given};
use super::{Key, Request};
use crate::bots::BotSpec;
use crate::cards::Rank;
use crate::error::{Error, Result, refuse};
use crate::input::{Node, Value, count, fold, limits, quoted, unknown};
use crate::rules::{Effect, MAX_SEATS, Options, Rules};
use crate::sim::{Question, Variant};
use std::collections::HashSet;
use std::path::Path;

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
    let has_effect =
        |&rank: &Rank| base.options.effects[rank.index()] != Effect::None && base.options.cards_of(rank) > 0;
    let none = Given { node: Node::new("none", ""), folder: Default::default(), is_flag: true };
    let off = |rank| Level { name: None, edits: vec![(format!("effects.{rank}"), none.clone())] };
    Ok([Level { name: Some(base.label()), edits: Vec::new() }]
        .into_iter()
        .chain(Rank::all().filter(has_effect).map(off))
        .collect())
}

fn unique(label: &str, taken: &mut HashSet<String>) -> String {
    let mut candidate = label.to_owned();
    for copy in 2.. {
        if taken.insert(candidate.clone()) {
            break;
        }
        candidate = format!("{label} #{copy}");
    }
    candidate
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
    let skill = skill_bots(request, command, &draft)?;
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

fn skill_bots(request: &Request, command: Question, draft: &Draft) -> Result<Option<[BotSpec; 2]>> {
    let default = Given { node: Node::new("greedy,random", ""), folder: Default::default(), is_flag: true };
    let given = request.get(Key::Skill).unwrap_or(&default);
    let is_off =
        given.node.text().is_ok_and(|text| fold(text) == "none" || crate::input::boolean(text) == Ok(false));
    if is_off || !matches!(command, Question::Compare | Question::Cards) {
        return Ok(None);
    }
    let bots = draft.parse_bots(given)?.try_into();
    bots.map(Some)
        .map_err(|_| given.node.error("expected two bots, the stronger first (greedy,random), or `off`"))
}

/// Edits applied to the defaults.
struct Draft {
    rules_label: String,
    base: Options,
    options: Options,
    players: usize,
    bots: Vec<BotSpec>,
    /// Each edit in its standard spelling.
    spelled: Vec<(String, String)>,
}

impl Draft {
    fn new(edits: &[&Edit], command: Question) -> Result<Self> {
        let base = Options::default();
        let spelled = edits.iter().map(|(key, _)| (key.clone(), String::new())).collect();
        let mut draft = Self {
            rules_label: "classic".into(),
            options: base.clone(),
            base,
            players: 0,
            bots: Vec::new(),
            spelled,
        };
        let last = |name: &str| edits.iter().rposition(|(key, _)| key == name).map(|at| (at, &edits[at].1));
        if let Some((at, given)) = last("rules") {
            (draft.rules_label, draft.base) = match given.node.value {
                Value::Table(_) => ("custom".into(), Options::from_table(&given.node)?),
                _ => given.node.parse(|name| Options::find(name, &given.folder))?,
            };
            (draft.options, draft.spelled[at].1) = (draft.base.clone(), draft.rules_label.clone());
        }
        let is_about_bots = |key: &str| key.starts_with("bot.") || key.starts_with("bots.");
        for (at, (key, given)) in edits.iter().enumerate() {
            if !["rules", "bots", "players"].contains(&key.as_str()) && !is_about_bots(key) {
                draft.spelled[at] = draft.set_option(key, given)?;
            }
        }

        let lists_entrants = matches!(command, Question::Tournament | Question::Tune);
        let listed =
            last("bots").map(|(_, given)| given.node.items()).transpose()?.map_or(1, |bots| bots.len());
        draft.players = match last("players") {
            Some((_, given)) => given.node.parse(|text| count(text, 2..=MAX_SEATS as u64))? as usize,
            None if command == Question::Tournament => 2,
            None if listed <= 1 || lists_entrants => 4,
            None => listed.min(MAX_SEATS),
        };
        last("players").into_iter().for_each(|(at, _)| draft.spelled[at].1 = draft.players.to_string());
        let default = Given { node: Node::new("greedy", ""), folder: Default::default(), is_flag: true };
        draft.seat_bots(last("bots").map_or(&default, |(_, given)| given), command)?;
        if let Some((at, _)) = last("bots") {
            draft.spelled[at].1 =
                draft.bots.iter().map(|bot| bot.label.as_str()).collect::<Vec<_>>().join(",");
        }
        for (at, (key, given)) in edits.iter().enumerate().filter(|(_, (key, _))| is_about_bots(key)) {
            draft.spelled[at].1 = given.node.parse(|value| draft.edit_bots(key, value, &given.folder))?;
        }
        if command == Question::Tournament {
            let mut labels = HashSet::new();
            draft.bots.iter_mut().for_each(|bot| bot.label = unique(&bot.label, &mut labels));
        }
        Ok(draft)
    }

    fn set_option(&mut self, key: &str, given: &Given) -> Result<(String, String)> {
        let names = Options::names();
        if !key.contains('.') && !names.contains(&key) {
            let valid = [&names[..], &["rules", "players", "bot.N.PARAMETER"]].concat();
            return Err(unknown("option", key, &valid).at(&given.node.place));
        }
        self.options.set(key, &given.node)
    }

    fn parse_bots(&self, given: &Given) -> Result<Vec<BotSpec>> {
        let items = given.node.items()?;
        if items.is_empty() || items.len() > limits::ENTRANTS {
            return Err(given.node.error(format!(
                "expected 1 to {} bots, found {}",
                limits::ENTRANTS,
                items.len()
            )));
        }
        items
            .iter()
            .map(|bot| bot.parse(|text| BotSpec::parse(text, &given.folder, &self.options, self.players)))
            .collect()
    }

    fn seat_bots(&mut self, given: &Given, command: Question) -> Result<()> {
        self.bots = self.parse_bots(given)?;
        let (listed, players) = (self.bots.len(), self.players);
        match command {
            Question::Tournament if listed < 2 => {
                refuse!("a tournament needs two or more entrants, as in --bots mcts,greedy")
            }
            Question::Tournament | Question::Tune => {}
            _ if listed > players => {
                let fix = if listed > MAX_SEATS {
                    "a table has at most 10"
                } else {
                    "name fewer, or raise the number of players"
                };
                return Err(given.node.error(format!("{listed} bots do not fit {players} seats; {fix}")));
            }
            _ => self.bots.resize(players, self.bots[listed - 1].clone()),
        }
        Ok(())
    }

    /// `bot.0=mcts`, `bot.0.forget_uno=0.2` or `bot.all.forget_uno=0.2`. Returns the value's standard spelling.
    fn edit_bots(&mut self, key: &str, value: &str, folder: &Path) -> Result<String> {
        let mut parts = key.splitn(3, '.').skip(1);
        let entries = match parts.next().unwrap_or_default() {
            "all" | "*" => 0..self.bots.len(),
            entry => {
                let within = |error: Error| {
                    error.at(format!("`{key}` must be bot.N.PARAMETER or bot.all.PARAMETER; for N"))
                };
                let entry = count(entry, 0..=self.bots.len() as u64 - 1).map_err(within)? as usize;
                entry..entry + 1
            }
        };
        let (parameter, mut spelled) = (parts.next(), String::new());
        for bot in &mut self.bots[entries] {
            spelled = match parameter {
                Some(parameter) => bot.change(parameter, value, folder)?,
                None => {
                    *bot = BotSpec::parse(value, folder, &self.options, self.players)?;
                    bot.label.clone()
                }
            };
        }
        Ok(spelled)
    }

    /// For a variant that has no name and varies nothing.
    fn label(&self) -> String {
        match self.options.changes_from(&self.base).as_slice() {
            [] => self.rules_label.clone(),
            changes => changes.iter().fold(format!("rules={}", self.rules_label), |label, (key, value)| {
                format!("{label};{key}={value}")
            }),
        }
    }
}

//! What the user wrote, from an experiment file and from flags, before any of it is interpreted.

use super::Key;
use crate::error::{Result, refuse};
use crate::input::{
    Node, Value, choose, fold, key_value, path_word, quoted, read_toml, shell_word, unknown, valid_label,
    without_folders,
};
use crate::rules::Options;
use crate::sim::Question;
use crate::store::{is_page, resolved};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const EXPERIMENT_FORMAT: u64 = 1;
pub(super) const DESIGN: &str = "design";
/// The flags that may be repeated, and so are no [`Key`].
const REPEATED: [&str; 6] = ["set", "vary", "variant", "want", "maximize", "minimize"];

/// A value, and the folder that paths in it start from.
#[derive(Clone, Debug)]
pub(crate) struct Given {
    pub node: Node,
    pub folder: PathBuf,
    pub is_flag: bool,
}

impl Given {
    pub(super) fn flag(text: &str, flag: &str) -> Self {
        Self { node: Node::new(text, flag), folder: PathBuf::new(), is_flag: true }
    }

    pub fn with(&self, node: &Node) -> Self {
        Self { node: node.clone(), ..self.clone() }
    }

    pub fn path(&self) -> Result<PathBuf> {
        match self.node.text()? {
            "" => Err(self.node.error("expected a path, found nothing")),
            path => Ok(self.folder.join(path)),
        }
    }

    /// A path to write to. A file can be anyone's, so its paths must stay in the working folder, and away from
    /// whatever another program would load from there.
    pub fn output_path(&self, key: Key) -> Result<PathBuf> {
        let path = self.path()?;
        let (place, here) = (resolved(&path)?, resolved(Path::new("."))?);
        let is_hidden = |inner: &Path| inner.iter().any(|name| name.as_encoded_bytes().starts_with(b"."));
        let fault = match place.strip_prefix(here) {
            _ if self.is_flag => return Ok(path),
            Err(_) => "leads outside the working folder",
            Ok(inner) if is_hidden(inner) => "leads to a hidden file or folder",
            Ok(_) if key == Key::Record && place.extension().is_none_or(|ending| ending != "jsonl") => {
                "does not end in .jsonl"
            }
            Ok(_) => return Ok(path),
        };
        let (name, flag) = (key.name(), key.flag());
        Err(self.node.error(format!("`{name}` {fault}; if you want {}, give it with {flag}", path.display())))
    }
}

/// A folded key, such as `rules`, `decks` or `bot.0.forget_uno`, and its value or values.
pub(super) type Edit = (String, Given);

/// A study as its user asks for it: a command, a file, and flags.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// As typed, such as `compare`.
    pub(super) command: String,
    /// The part of the command that says what is played.
    pub(super) command_line: String,
    /// A `run.json` or a report to take the settings from.
    pub(crate) stored: Option<PathBuf>,
    /// On what the user may not have meant.
    pub(super) remarks: Vec<String>,
    values: BTreeMap<Key, Given>,
    /// The file's rules, bots, players and `set`; then the same from flags.
    pub(super) edits: Vec<Edit>,
    pub(super) vary: Vec<Edit>,
    pub(super) variants: Vec<(String, Vec<Edit>)>,
    /// Whether all variants come from flags, so that the rules without them are the baseline.
    pub(super) lacks_baseline: bool,
    /// For `design`: metrics with their ranges.
    pub(super) wants: Vec<Edit>,
    /// For `design`, in their order: whether to maximize, and the metrics.
    pub(super) goals: Vec<(bool, Given)>,
}

impl Request {
    /// `command` is `run`, `compare`, `cards`, `design`, `tournament` or `tune`. `file` is an experiment file, or
    /// a `run.json` or report to repeat.
    pub fn new(command: &str, file: Option<&Path>) -> Result<Self> {
        let commands = [&Question::NAMES[..], &[DESIGN]].concat();
        let command = commands[choose("command", command, &commands)?];
        let request = match file {
            Some(path) if is_page(path) || path.extension().is_some_and(|ending| ending == "json") => {
                Self { stored: Some(path.to_owned()), ..Self::default() }
            }
            Some(path) => Self::from_table(&read_toml(path)?, path.parent().unwrap_or(Path::new("")))?,
            None => Self::default(),
        };
        let words = ["unolab".to_owned(), command.to_owned()].into_iter().chain(file.map(path_word));
        Ok(Self { command: command.to_owned(), command_line: words.collect::<Vec<_>>().join(" "), ..request })
    }

    /// Adds a flag by its name without the dashes, such as `games` or `vary`. A switch needs no value.
    /// Flags override the file.
    pub fn flag(&mut self, name: &str, value: Option<&str>) -> Result<()> {
        let name = fold(name).replace("imise", "imize");
        let keys =
            Key::ALL.iter().copied().filter(|key| !matches!(key, Key::Format | Key::Question | Key::Command));
        let (key, flag) =
            (keys.clone().find(|key| key.name() == name), format!("--{}", name.replace('_', "-")));
        if key.is_none() && !REPEATED.contains(&name.as_str()) {
            let valid: Vec<&str> = keys.map(Key::name).chain(REPEATED).collect();
            return Err(unknown("setting", &name, &valid).at(flag));
        }
        let Some(text) = value.or(key.and_then(Key::implied)) else { refuse!("{flag} needs a value") };
        match (key, name.as_str()) {
            (Some(key), _) => self.add_flag(key, text),
            (_, "set") => self.add_set_flag(text)?,
            (_, "vary") => self.add_vary_flag(text)?,
            (_, "variant") => self.add_variant_flag(text)?,
            (_, "want") => self.add_want_flag(text)?,
            (_, goal) => self.add_goal_flag(goal == "maximize", text),
        }
        if !key.is_some_and(|key| key.is_logistics() || matches!(key, Key::Seed | Key::Record)) {
            // A value that stood alone and began with a dash would be taken for a flag.
            let value =
                value.map(|it| format!("{}{}", if it.starts_with('-') { "=" } else { " " }, shell_word(it)));
            self.command_line += &format!(" {flag}{}", value.unwrap_or_default());
        }
        Ok(())
    }

    pub(crate) fn from_table(table: &Node, folder: &Path) -> Result<Self> {
        let mut request = Self { command: Question::Run.name().into(), ..Self::default() };
        for (name, node) in table.entries()? {
            let given = Given { node: node.clone(), folder: folder.to_owned(), is_flag: false };
            match name.as_str() {
                "set" => request.edits.extend(pairs(&given)?),
                "vary" => request.vary = pairs(&given)?,
                "want" => request.wants = pairs(&given)?,
                "maximize" | "maximise" => request.goals.push((true, given)),
                "minimize" | "minimise" => request.goals.push((false, given)),
                "variants" | "variant" => request.variants.extend(named_variants(&given)?),
                _ => match find_key(&name, node)? {
                    key if key.is_consent() => request.remarks.push(format!(
                        "{}: `{name}` is ignored in a file; give {} if you want it.",
                        node.place,
                        key.flag()
                    )),
                    key => request.put(key, given),
                },
            }
        }
        let is_top_level =
            |(key, _): &&Edit| ["maximize", "minimize", "max_changes", "games", "seed"].contains(&&**key);
        if let Some((key, given)) =
            request.edits.iter().chain(&request.vary).chain(&request.wants).find(is_top_level)
        {
            return Err(given
                .node
                .error(format!("`{key}` belongs to the whole study; move it above the first [table]")));
        }
        match request.get(Key::Format).filter(|format| !format.node.is_number(EXPERIMENT_FORMAT)) {
            Some(format) => Err(format
                .node
                .error(format!("this version reads experiments of format {EXPERIMENT_FORMAT}"))),
            None => Ok(request),
        }
    }

    fn put(&mut self, key: Key, given: Given) {
        if matches!(key, Key::Rules | Key::Bots | Key::Players) {
            self.edits.push((key.name().to_owned(), given.clone()));
        }
        self.values.insert(key, given);
    }

    pub(crate) fn get(&self, key: Key) -> Option<&Given> {
        self.values.get(&key)
    }

    pub(super) fn parse<T>(&self, key: Key, parser: impl FnOnce(&str) -> Result<T>) -> Result<Option<T>> {
        self.get(key).map(|given| given.node.parse(parser)).transpose()
    }

    pub(super) fn choice(&self, key: Key, names: &[&str]) -> Result<Option<usize>> {
        self.parse(key, |text| choose("value", text, names))
    }

    pub(crate) fn is_on(&self, key: Key) -> Result<bool> {
        Ok(self.parse(key, crate::input::boolean)? == Some(true))
    }

    pub(super) fn any_but(&self, keys: &[Key]) -> Option<&Given> {
        self.values.iter().find(|(key, _)| !keys.contains(key)).map(|(_, given)| given)
    }

    /// Something that only `design` takes.
    pub(super) fn design_setting(&self) -> Option<&Given> {
        let (want, goal) = (self.wants.first().map(|(_, it)| it), self.goals.first().map(|(_, it)| it));
        want.or(goal).or(self.get(Key::MaxChanges))
    }

    /// Whether the command or the file asks for a design study.
    pub(super) fn names_a_design(&self) -> bool {
        match self.get(Key::Command) {
            _ if self.command != Question::Run.name() => self.command == DESIGN,
            Some(command) => command.node.text().is_ok_and(|name| fold(name) == DESIGN),
            None => self.design_setting().is_some(),
        }
    }

    /// Whether anything says what to play.
    pub(crate) fn names_a_study(&self) -> bool {
        !(self.edits.is_empty() && self.vary.is_empty() && self.variants.is_empty())
            || self.design_setting().is_some()
            || self.values.keys().any(|&key| !key.is_logistics() && key != Key::Record)
    }

    /// Whether it says what or how much to play, as the command that starts a run does.
    pub(super) fn could_start_a_run(&self) -> bool {
        let sizes = [Key::Games, Key::OnlyGame, Key::Shard, Key::Record];
        self.names_a_study() || sizes.iter().any(|key| self.values.contains_key(key))
    }

    fn add_flag(&mut self, key: Key, text: &str) {
        if key == Key::OnlyGame {
            // One game must not take the place of the file's whole run.
            self.values.retain(|key, given| given.is_flag || !matches!(key, Key::Out | Key::Record));
        }
        self.put(key, Given::flag(text, &key.flag()));
        self.pin(key.name());
    }

    fn add_set_flag(&mut self, text: &str) -> Result<()> {
        let edit = pair(&Given::flag(text, "--set"))?;
        self.pin(&edit.0);
        self.edits.push(edit);
        Ok(())
    }

    fn add_vary_flag(&mut self, text: &str) -> Result<()> {
        let edit = pair(&Given::flag(text, "--vary"))?;
        match self.vary.iter_mut().find(|(key, given)| *key == edit.0 && !given.is_flag) {
            Some(axis) => *axis = edit,
            None => self.vary.push(edit),
        }
        Ok(())
    }

    /// It replaces the file's range for the same metric.
    fn add_want_flag(&mut self, text: &str) -> Result<()> {
        let want = pair(&Given::flag(text, "--want"));
        let want = want
            .map_err(|error| error.advise("Write a wish as METRIC=LOW..HIGH; either end may be left out."))?;
        self.wants.retain(|(metric, given)| given.is_flag || *metric != want.0);
        self.wants.push(want);
        Ok(())
    }

    /// Goals from flags replace all of the file's.
    fn add_goal_flag(&mut self, maximize: bool, text: &str) {
        self.goals.retain(|(_, given)| given.is_flag);
        self.goals.push((maximize, Given::flag(text, if maximize { "--maximize" } else { "--minimize" })));
    }

    /// `NAME:KEY=VALUE,KEY=VALUE`. Without a name, its settings name it.
    fn add_variant_flag(&mut self, text: &str) -> Result<()> {
        let named = text.split_once(':').filter(|(name, _)| !name.contains('='));
        let unnamed = without_folders(text);
        let (name, settings) = named.unwrap_or((&unnamed, text));
        let (given, form) =
            (Given::flag(settings, "--variant"), "Write a variant as NAME:KEY=VALUE,KEY=VALUE.");
        let edits =
            given.node.items().and_then(|items| items.iter().map(|it| pair(&given.with(it))).collect());
        let edits: Vec<Edit> = edits.map_err(|error| error.advise(form))?;
        if let Some((key, _)) =
            edits.iter().find(|(key, _)| edits.iter().filter(|it| it.0 == *key).count() > 1)
        {
            return Err(given.node.error(format!("{} is given twice; keep one", quoted(key))));
        }
        self.lacks_baseline |= self.variants.is_empty();
        self.variants.push((valid_label(name).map_err(|error| error.at("--variant"))?, edits));
        Ok(())
    }

    /// A flag that fixes a setting also stops the file from varying it.
    fn pin(&mut self, key: &str) {
        self.vary.retain(|(varied, given)| given.is_flag || varied != key);
    }
}

fn find_key(name: &str, node: &Node) -> Result<Key> {
    let valid = [Key::NAMES, &["set", "vary", "variants", "want", "maximize", "minimize"]].concat();
    match Key::NAMES.iter().position(|known| *known == name) {
        Some(position) => Ok(Key::ALL[position]),
        None if name == "base" => Err(node.error("`base` belongs in a rules file, which goes after --rules")),
        None if Options::names().contains(&name) => {
            Err(node.error(format!("`{name}` is a rule option; put it under [set]")))
        }
        None => Err(unknown("key", name, &valid).at(&node.place)),
    }
}

fn pair(given: &Given) -> Result<Edit> {
    let (key, value) =
        given.node.parse(|text| key_value(text).map(|(key, value)| (fold(key), value.to_owned())))?;
    Ok((key, given.with(&Node::new(&value, &given.node.place))))
}

/// A table, or texts as the flag takes them.
fn pairs(given: &Given) -> Result<Vec<Edit>> {
    match &given.node.value {
        Value::Table(_) => {
            Ok(given.node.dotted_entries()?.into_iter().map(|(key, node)| (key, given.with(node))).collect())
        }
        Value::List(items) => {
            Ok(items.iter().map(|item| pairs(&given.with(item))).collect::<Result<Vec<_>>>()?.concat())
        }
        Value::Text(_) => Ok(vec![pair(given)?]),
    }
}

/// `[[variants]]` with a `name` in each, or `[variants.NAME]`.
fn named_variants(given: &Given) -> Result<Vec<(String, Vec<Edit>)>> {
    let tables: Vec<(Option<&String>, Node)> = match &given.node.value {
        Value::Table(tables) => tables.iter().map(|(name, table)| (Some(name), table.clone())).collect(),
        _ => given.node.items()?.into_iter().map(|table| (None, table)).collect(),
    };
    let read = |(name, table): &(Option<&String>, Node)| {
        let mut name =
            name.map(|name| valid_label(name).map_err(|error| error.at(&table.place))).transpose()?;
        let mut edits = Vec::new();
        for (key, node) in table.entries()? {
            match key.as_str() {
                "name" => name = Some(node.parse(valid_label)?),
                "set" => edits.extend(pairs(&given.with(node))?),
                "rules" | "bots" | "players" => edits.push((key, given.with(node))),
                option if Options::names().contains(&option) => edits.push((key, given.with(node))),
                _ => {
                    return Err(unknown(
                        "key of a variant",
                        &key,
                        &["name", "rules", "set", "bots", "players"],
                    )
                    .at(&node.place));
                }
            }
        }
        Ok((name.ok_or_else(|| table.error("a variant needs a `name`"))?, edits))
    };
    tables.iter().map(read).collect()
}

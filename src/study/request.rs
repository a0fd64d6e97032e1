//! A study as its user asks for it. Files, flags and Python's keywords all come in through [`Request::set`].

use super::key::{COMMANDS, DESIGN, Key};
use crate::bots::FunctionBot;
use crate::error::{Error, Result, refuse};
use crate::input::{
    Node, Value, boolean, choose, count, fold, fraction, key_value, limits, parse_toml, path_word, quoted,
    read_toml, shell_word, unknown, valid_label, without_folders,
};
use crate::rules::Options;
use crate::sim::{OnFault, Shard};
use crate::stats::Pace;
use crate::store::{Document, is_page, is_study, resolved};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use strum::VariantArray;

const EXPERIMENT_FORMAT: u64 = 1;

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
    /// As typed, and as the file names it.
    typed_command: &'static str,
    named_command: Option<&'static str>,
    /// The part of the command that says what is played.
    pub(super) command_line: String,
    /// A `run.json` or a report to take the settings from.
    pub(super) stored: Option<Document>,
    /// That of the folder to go on in.
    pub(super) resumed: Option<Document>,
    /// On what the user may not have meant.
    pub(super) remarks: Vec<String>,
    /// The bots that flags can name as `@NAME`.
    pub(super) functions: Vec<FunctionBot>,
    /// Where each key was set. Paths, and what depends on the rules or the bots, are read from here.
    given: BTreeMap<Key, Given>,

    pub(super) question: Option<String>,
    pub(super) games: Option<u64>,
    pub(super) seed: u64,
    pub(super) threads: Option<usize>,
    pub(super) force: bool,
    pub(super) resume: bool,
    pub(crate) allows_programs: bool,
    pub(crate) quiet: bool,
    pub(super) outcomes_only: bool,
    pub(super) pace: Option<Pace>,
    pub(super) on_fault: Option<OnFault>,
    pub(super) shard: Option<Shard>,
    pub(super) per_game: bool,
    pub(super) fixed_seating: bool,
    pub(super) alpha: Option<f64>,
    pub(super) beta: Option<f64>,
    pub(super) gauntlet: bool,
    method_is_network: Option<bool>,
    pub(super) league: bool,
    pub(super) any_rules: bool,
    pub(super) value_only: bool,
    pub(super) max_changes: Option<usize>,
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
    /// a `run.json` or report to repeat. The flags override it. They are named without the dashes, such as `games`
    /// or `vary`, and a switch needs no value.
    pub fn read<'a>(
        command: &str,
        file: Option<&Path>,
        flags: impl IntoIterator<Item = (&'a str, Option<&'a str>)>,
    ) -> Result<Self> {
        let mut request = Self::new(command, file)?;
        flags.into_iter().try_for_each(|(name, value)| request.flag(name, value))?;
        let out = request.get(Key::Out).filter(|_| request.resume).map(Given::path).transpose()?;
        request.resumed = out.filter(|out| is_study(out)).map(|out| Document::in_folder(&out)).transpose()?;
        Ok(request)
    }

    /// Supplies the bots that it names as `@NAME`.
    #[must_use]
    pub fn with_functions(self, functions: Vec<FunctionBot>) -> Self {
        Self { functions, ..self }
    }

    pub(crate) fn new(command: &str, file: Option<&Path>) -> Result<Self> {
        let typed_command = COMMANDS[choose("command", command, &COMMANDS)?];
        let request = match file {
            Some(path) if is_page(path) || path.extension().is_some_and(|ending| ending == "json") => {
                Self { stored: Some(Document::read(path)?), ..Self::default() }
            }
            Some(path) => Self::from_table(&read_toml(path)?, path.parent().unwrap_or(Path::new("")))?,
            None => Self::default(),
        };
        let file = file.map_or(String::new(), |file| format!(" {}", path_word(file)));
        Ok(Self { typed_command, command_line: format!("unolab {typed_command}{file}"), ..request })
    }

    pub(crate) fn flag(&mut self, name: &str, value: Option<&str>) -> Result<()> {
        let Some(key) = Key::flags().find(|&key| Key::named(name) == Some(key)) else {
            let valid: Vec<&str> = Key::flags().map(Key::name).collect();
            return Err(unknown("setting", name, &valid).at(format!("--{}", name.replace('_', "-"))));
        };
        let Some(text) = value.or(key.implied()) else { refuse!("{} needs a value", key.flag()) };
        // A flag that fixes a setting also stops the file from varying it.
        let earlier = self.edits.len();
        self.set(key, Given::flag(text, &key.flag()))?;
        self.vary.retain(|(varied, it)| it.is_flag || self.edits[earlier..].iter().all(|it| it.0 != *varied));
        if key == Key::OnlyGame {
            // One game must not take the place of the file's whole run.
            self.given.retain(|key, given| given.is_flag || !matches!(key, Key::Out | Key::Record));
        }
        if !key.is_logistics() && key != Key::Seed {
            // A value that stood alone and began with a dash would be taken for a flag.
            let value =
                value.map(|it| format!("{}{}", if it.starts_with('-') { "=" } else { " " }, shell_word(it)));
            self.command_line += &format!(" {}{}", key.flag(), value.unwrap_or_default());
        }
        Ok(())
    }

    /// An experiment that is no file. `source` names it in messages.
    pub(crate) fn from_text(text: &str, source: &str) -> Result<Self> {
        Self::from_table(&parse_toml(text, source)?, Path::new(""))
    }

    fn from_table(table: &Node, folder: &Path) -> Result<Self> {
        let mut request = Self { typed_command: "run", command_line: "unolab run".into(), ..Self::default() };
        for (name, node) in table.entries()? {
            match Key::named(&name).ok_or_else(|| unknown_key(&name).at(&node.place))? {
                key if key.is_consent() => request.remarks.push(format!(
                    "{}: `{name}` is ignored in a file; give {} if you want it.",
                    node.place,
                    key.flag()
                )),
                key => {
                    request.set(key, Given { node: node.clone(), folder: folder.into(), is_flag: false })?
                }
            }
        }
        let top_level = ["maximize", "minimize", "max_changes", "games", "seed"];
        let mut in_tables = request.edits.iter().chain(&request.vary).chain(&request.wants);
        if let Some((key, Given { node, .. })) = in_tables.find(|(key, _)| top_level.contains(&&**key)) {
            return Err(
                node.error(format!("`{key}` belongs to the whole study; move it above the first [table]"))
            );
        }
        Ok(request)
    }

    fn set(&mut self, key: Key, given: Given) -> Result<()> {
        let node = &given.node;
        let number = |range| node.parse(|text| count(text, range));
        let choice = |names: &[&str]| node.parse(|text| choose("value", text, names));
        let is_overridden = |earlier: &Given| given.is_flag && !earlier.is_flag;
        match key {
            Key::Format if !node.is_number(EXPERIMENT_FORMAT) => {
                return Err(
                    node.error(format!("this version reads experiments of format {EXPERIMENT_FORMAT}"))
                );
            }
            Key::Question => self.question = Some(node.text()?.to_owned()),
            Key::Command => self.named_command = Some(COMMANDS[choice(&COMMANDS)?]),
            Key::Rules | Key::Bots | Key::Players => self.edits.push((key.name().to_owned(), given.clone())),
            Key::Games => self.games = Some(number(1..=limits::GAMES)?),
            Key::Seed => self.seed = number(0..=u64::MAX)?,
            Key::Threads => self.threads = Some(number(1..=limits::THREADS)? as usize),
            Key::Force => self.force = node.parse(boolean)?,
            Key::Resume => self.resume = node.parse(boolean)?,
            Key::AllowPrograms => self.allows_programs = node.parse(boolean)?,
            Key::Quiet => self.quiet = node.parse(boolean)?,
            Key::Stats => self.outcomes_only = choice(&["all", "outcomes"])? == 1,
            Key::Pace => self.pace = Some(pace(node)?),
            Key::OnFault => {
                self.on_fault = Some([OnFault::Stop, OnFault::Forfeit][choice(&["stop", "forfeit"])?])
            }
            Key::Shard => self.shard = Some(node.parse(Shard::parse)?),
            Key::PerGame => self.per_game = node.parse(boolean)?,
            Key::Seating => self.fixed_seating = choice(&["rotate", "fixed"])? == 1,
            Key::Alpha => self.alpha = Some(node.parse(error_rate)?),
            Key::Beta => self.beta = Some(node.parse(error_rate)?),
            Key::Gauntlet => self.gauntlet = node.parse(boolean)?,
            Key::Method => self.method_is_network = Some(choice(&["weights", "network"])? == 1),
            Key::League => self.league = node.parse(boolean)?,
            Key::AnyRules => self.any_rules = node.parse(boolean)?,
            Key::ValueOnly => self.value_only = node.parse(boolean)?,
            Key::MaxChanges => self.max_changes = Some(number(0..=1000)? as usize),
            Key::Set => self.edits.extend(pairs(&given)?),
            Key::Variant if given.is_flag => {
                self.lacks_baseline |= self.variants.is_empty();
                self.variants.push(variant_in_flag(&given)?);
            }
            Key::Variant => self.variants.extend(named_variants(&given)?),
            Key::Vary | Key::Want => {
                let list = if key == Key::Vary { &mut self.vary } else { &mut self.wants };
                let form = "Write a constraint as METRIC=LOW..HIGH; either end may be left out.";
                for edit in pairs(&given).map_err(|it| if key == Key::Want { it.advise(form) } else { it })? {
                    match list.iter_mut().find(|(name, earlier)| *name == edit.0 && is_overridden(earlier)) {
                        Some(earlier) => *earlier = edit,
                        None => list.push(edit),
                    }
                }
            }
            Key::Maximize | Key::Minimize => {
                self.goals.retain(|(_, earlier)| !is_overridden(earlier));
                self.goals.push((key == Key::Maximize, given.clone()));
            }
            Key::Format | Key::Out | Key::Record => {}
            Key::Precision | Key::OnlyGame | Key::Skill | Key::Panel | Key::Sprt | Key::Start => {}
        }
        self.given.insert(key, given);
        Ok(())
    }

    pub(super) fn get(&self, key: Key) -> Option<&Given> {
        self.given.get(&key)
    }

    pub(super) fn parse<T>(&self, key: Key, parser: impl FnOnce(&str) -> Result<T>) -> Result<Option<T>> {
        self.get(key).map(|given| given.node.parse(parser)).transpose()
    }

    /// What kind of study it is. `run` takes that from the file, or from the keys.
    pub(crate) fn command(&self) -> &'static str {
        let stored = self.stored.as_ref().or(self.resumed.as_ref().filter(|_| !self.names_a_study()));
        match self.named_command {
            _ if stored.is_some_and(Document::is_design) => DESIGN,
            _ if self.typed_command != "run" => self.typed_command,
            Some(named) => named,
            None if self.given.keys().any(|key| key.commands() == [DESIGN]) => DESIGN,
            None if self.get(Key::Sprt).or(self.get(Key::Gauntlet)).is_some() => "tournament",
            None if self.vary.is_empty() && self.variants.is_empty() => "run",
            None => "compare",
        }
    }

    pub(super) fn refuse_other_commands_keys(&self) -> Result<()> {
        let command = self.command();
        match self.given.iter().find(|(key, _)| !key.commands().contains(&command)) {
            Some((key, given)) => {
                Err(given.node.error(format!("this is for {}, not for {command}", key.commands().join(", "))))
            }
            None => Ok(()),
        }
    }

    /// Whether anything says what to play.
    pub(crate) fn names_a_study(&self) -> bool {
        self.given.keys().any(|key| !key.is_logistics())
    }

    /// Only the training of a network can be resumed, so `--resume` implies it.
    pub(super) fn trains_network(&self) -> bool {
        self.method_is_network.unwrap_or(self.resume)
    }
}

fn unknown_key(name: &str) -> Error {
    match name {
        "base" => Error::input("`base` belongs in a rules file, which goes after --rules"),
        _ if Options::names().contains(&name) => {
            Error::input(format!("`{name}` is a rule option; put it under [set]"))
        }
        _ => unknown("key", name, &Key::VARIANTS.iter().map(|key| key.name()).collect::<Vec<_>>()),
    }
}

fn error_rate(text: &str) -> Result<f64> {
    match fraction(text)? {
        rate if rate > 0.0 && rate < 0.5 => Ok(rate),
        _ => refuse!("an error rate must be above 0 and below 0.5"),
    }
}

/// A file may also give it as a table or a list.
pub(super) fn pace(node: &Node) -> Result<Pace> {
    let parts: Result<Vec<String>> = match node.entries() {
        Ok(entries) => entries.iter().map(|(key, node)| Ok(format!("{key}={}", node.text()?))).collect(),
        Err(_) => node.items()?.iter().map(|item| item.text().map(String::from)).collect(),
    };
    Pace::parse(&parts?.join(",")).map_err(|error| error.at(&node.place))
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

/// `NAME:KEY=VALUE,KEY=VALUE`. Without a name, its settings name it.
fn variant_in_flag(given: &Given) -> Result<(String, Vec<Edit>)> {
    let text = given.node.text()?;
    let (unnamed, named) =
        (without_folders(text), text.split_once(':').filter(|(name, _)| !name.contains('=')));
    let (name, settings) = named.unwrap_or((&unnamed, text));
    let items = Node::new(settings, &given.node.place).items();
    let edits = items.and_then(|items| items.iter().map(|item| pair(&given.with(item))).collect());
    let edits: Vec<Edit> =
        edits.map_err(|error| error.advise("Write a variant as NAME:KEY=VALUE,KEY=VALUE."))?;
    match edits.iter().find(|(key, _)| edits.iter().filter(|it| it.0 == *key).count() > 1) {
        Some((key, _)) => Err(given.node.error(format!("{} is given twice; keep one", quoted(key)))),
        None => Ok((given.node.parse(|_| valid_label(name))?, edits)),
    }
}

/// `[[variants]]` with a `name` in each, or `[variants.NAME]`.
fn named_variants(given: &Given) -> Result<Vec<(String, Vec<Edit>)>> {
    const KEYS: [&str; 5] = ["name", "rules", "set", "bots", "players"];
    let read = |name: Option<&String>, table: &Node| {
        let (mut name, mut edits) = (name.map(|name| Node::new(name, &table.place)), Vec::new());
        for (key, node) in table.entries()? {
            match key.as_str() {
                "name" => name = Some(node.clone()),
                "set" => edits.extend(pairs(&given.with(node))?),
                other if KEYS.contains(&other) || Options::names().contains(&other) => {
                    edits.push((key, given.with(node)))
                }
                _ => return Err(unknown("key of a variant", &key, &KEYS).at(&node.place)),
            }
        }
        Ok((name.ok_or_else(|| table.error("a variant needs a `name`"))?.parse(valid_label)?, edits))
    };
    match &given.node.value {
        Value::Table(tables) => tables.iter().map(|(name, table)| read(Some(name), table)).collect(),
        _ => given.node.items()?.iter().map(|table| read(None, table)).collect(),
    }
}

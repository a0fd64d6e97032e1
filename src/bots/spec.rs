//! A bot as the user named it, resolved to every parameter.

use super::Never;
use super::encoding::Encoding;
use super::files::{remembered_fingerprint, text_fingerprint};
use super::function::{FunctionBot, MARK};
use super::registry::{BotKind, CommonParams};
use super::shipped::{ALIASES, NETWORKS, STRATEGIES, network_for, suited_to};
use crate::engine::Attention;
use crate::error::{Error, Result, refuse};
use crate::input::files::{absolute, is_file};
use crate::input::{
    Node, Value, boolean, count, fold, key_value, parse_toml, read_toml, unknown, valid_label,
};
use crate::rules::Options;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use strum::VariantArray;

/// Strategy files may build on each other this deep.
const DEEPEST_BASE: usize = 8;
const SHORTCUTS: &str = "shortcuts";
const STRATEGY_FORMAT: u64 = 1;

fn looks_like_path(name: &str, ending: &str) -> bool {
    name.contains(['/', '\\']) || fold(name).ends_with(ending)
}

/// A colon belongs to a path if a folder or a file's ending comes before the next `=`.
fn split_at_colons(text: &str) -> impl Iterator<Item = &str> {
    let colons = text.match_indices(':').map(|(at, _)| at).filter(|&at| {
        let key = text[at..].split('=').next().unwrap_or_default();
        !["/", "\\", ".toml", ".network"].iter().any(|mark| key.contains(mark))
    });
    colons.chain([text.len()]).scan(0, |start, end| Some(&text[std::mem::replace(start, end + 1)..end]))
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct BotSpec {
    /// The name in results. It holds no path.
    pub label: String,
    pub kind: BotKind,
    pub params: BTreeMap<String, f64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub never: Vec<String>,
    /// A shipped network, or a file in `folder`.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub network: String,
    /// Whether the rules chose it, and not the user.
    #[serde(skip)]
    pub has_default_network: bool,
    /// Whether the user has set `shortcuts`.
    #[serde(skip)]
    pub has_own_shortcuts: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub command: Vec<String>,
    /// Whether the user has named the program or its own strategy file, or allows any. No file can say so.
    #[serde(skip)]
    pub may_start: bool,
    /// The name that the caller gave its function.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub function: String,
    /// That function, which only the caller can give.
    #[serde(skip)]
    pub supplied: Option<FunctionBot>,
    /// The version of the observations that a program or a function gets.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub encoding: Option<u32>,
    /// Its promise to carry nothing from one game to the next.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub stateless: bool,
    /// Whether its stored run began by showing it deals again without that promise, and must end so.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub shares_deals: bool,
    /// The SHA-256 of each file that the bot needs, by its path from `folder`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "is_empty_path")]
    pub folder: PathBuf,
    /// The strategy files that it was read from.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub strategy_files: Vec<Source>,
    /// In stored settings, which name no folders: the key under which their author's machine keeps them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub location: Option<String>,
    /// In stored settings: why this version cannot play as the bot did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub retired: Option<String>,
    /// On what the user has set to no effect.
    #[serde(skip)]
    pub remarks: Vec<String>,
}

/// A strategy file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Source {
    pub path: PathBuf,
    /// Of the text, so that line ends and encodings do not count.
    pub(super) sha256: String,
}

fn is_empty_path(path: &Path) -> bool {
    path.as_os_str().is_empty()
}

/// The flag that a stored study with these bots needs to go on, with a space before it.
pub(crate) fn consent_for<'a>(bots: impl IntoIterator<Item = &'a BotSpec>) -> &'static str {
    if bots.into_iter().any(|bot| bot.kind == BotKind::External) { " --allow-programs" } else { "" }
}

/// Whether a study with these bots can go on only in the caller's program.
pub(crate) fn has_function<'a>(bots: impl IntoIterator<Item = &'a BotSpec>) -> bool {
    bots.into_iter().any(|bot| bot.kind == BotKind::Function)
}

impl BotSpec {
    pub fn new(kind: BotKind) -> Self {
        let params = kind.params().map(|param| (param.name.to_owned(), param.default)).collect();
        Self { label: kind.name().to_owned(), kind, params, ..Self::default() }
    }

    /// Reads `NAME[:KEY=VALUE...]`, where the name may be a file relative to `folder`. If the text is not the
    /// user's own, clear `may_start`.
    pub fn parse(text: &str, folder: &Path, options: &Options, players: usize) -> Result<Self> {
        let mut spec = Self::parse_at(text, folder, &suited_to(options, players), 0)?;
        if spec.kind.uses_network() && spec.network.is_empty() {
            (spec.network, spec.has_default_network) = (network_for(options, players).to_owned(), true);
            spec.take_shortcuts_by_default(true);
        }
        Ok(spec)
    }

    /// A seed must keep playing the same game with a network that is named, so only a default one takes them.
    pub fn take_shortcuts_by_default(&mut self, takes_them: bool) {
        if self.kind.uses_network() && !self.has_own_shortcuts {
            self.params.insert(SHORTCUTS.into(), takes_them.into());
        }
    }

    /// A study goes on with the shipped network and the shortcuts that it began with, though this release has other defaults.
    pub fn keep_defaults_of(&mut self, earlier: &Self) {
        if self.has_default_network && self.label == earlier.label && earlier.files.is_empty() {
            self.network.clone_from(&earlier.network);
            self.take_shortcuts_by_default(earlier.param(SHORTCUTS) == Some(1.0));
        }
    }

    fn parse_at(text: &str, folder: &Path, suited: &str, depth: usize) -> Result<Self> {
        let mut parts = split_at_colons(text);
        let mut spec = Self::find(parts.next().unwrap_or_default().trim(), folder, suited, depth)?;
        let mut given_name = None;
        for setting in parts {
            let (key, value) = key_value(setting)?;
            match fold(key).as_str() {
                "name" => given_name = Some(valid_label(value)?),
                key => _ = spec.change(key, value, folder)?,
            }
        }
        spec.label = given_name.unwrap_or(spec.label);
        Ok(spec)
    }

    /// Sets a parameter and notes it in the label. Returns the value in its standard spelling.
    pub fn change(&mut self, key: &str, value: &str, folder: &Path) -> Result<String> {
        if key == "stateless" {
            refuse!(
                "only a program's strategy file, or a `Bot` in Python, can promise that it is `stateless`; write it there"
            );
        }
        let shown = self.set(key, &Node::new(value, ""), folder)?;
        let others = self.label.split(':').filter(|part| !part.starts_with(&format!("{key}=")));
        self.label = format!("{}:{key}={shown}", others.collect::<Vec<_>>().join(":"));
        Ok(shown)
    }

    fn find(name: &str, folder: &Path, suited: &str, depth: usize) -> Result<Self> {
        if depth > DEEPEST_BASE {
            refuse!(
                "strategy files build on each other more than {DEEPEST_BASE} deep; does one name itself as `bot`?"
            );
        }
        let folded = fold(name);
        let is_path = looks_like_path(name, ".toml");
        if let Some(function) = name.strip_prefix(MARK).filter(|_| !is_path) {
            let label = valid_label(function)?;
            return Ok(Self { function: label.clone(), label, ..Self::new(BotKind::Function) });
        } else if let Some(kind) = folded.parse().ok().filter(|&kind| kind != BotKind::Function) {
            return Ok(Self::new(kind));
        }
        let shipped = |name: &str| STRATEGIES.iter().find(|(known, _)| fold(known) == fold(name));
        let from_shipped =
            |label: &str, text| Self::from_file(&parse_toml(text, label)?, label, folder, suited, depth);
        if let Some((_, text)) = shipped(&format!("tuned-{suited}")).filter(|_| folded == "tuned") {
            return from_shipped("tuned", text);
        }
        if let Some((label, text)) = shipped(name) {
            return from_shipped(label, text);
        }
        let file = if is_path { name.to_owned() } else { format!("{name}.toml") };
        let places = [folder.join(&file), folder.join("strategies").join(&file)];
        let stem = Path::new(&file).file_stem().unwrap_or_default().to_string_lossy();
        match (places.iter().skip(usize::from(!is_path)).find(|path| is_file(path)), shipped(&stem)) {
            (Some(path), _) => {
                let (file, home) = (read_toml(path)?, path.parent().unwrap_or(folder));
                let mut spec = Self::from_file(&file, &valid_label(&stem)?, home, suited, depth)?;
                spec.strategy_files.push(Source { path: absolute(path)?, sha256: text_fingerprint(path)? });
                Ok(spec)
            }
            (None, Some((label, text))) if Path::new(&file).parent() == Some(Path::new("strategies")) => {
                from_shipped(label, text)
            }
            _ if is_path => Err(Error::unreadable(&places[0], "there is no such strategy file")),
            _ => {
                let kinds = BotKind::VARIANTS.iter().filter(|kind| !kind.is_users_own());
                let shipped = ALIASES.iter().chain(STRATEGIES).map(|(name, _)| *name);
                let valid =
                    kinds.map(|kind| kind.name()).chain(shipped).chain(["or the path of a strategy file"]);
                Err(unknown("bot", name, &Vec::from_iter(valid)))
            }
        }
    }

    fn from_file(file: &Node, label: &str, folder: &Path, suited: &str, depth: usize) -> Result<Self> {
        let entries = file.dotted_entries()?;
        let get = |key: &str| entries.iter().find(|(name, _)| name == key).map(|(_, node)| *node);
        if let Some(format) = get("format").filter(|node| !node.is_number(STRATEGY_FORMAT)) {
            return Err(
                format.error(format!("this version reads strategy files of format {STRATEGY_FORMAT}"))
            );
        }
        let mut spec = match (get("bot"), get("command")) {
            (Some(base), _) => base.parse(|base| Self::parse_at(base, folder, suited, depth + 1))?,
            (None, Some(_)) => Self::new(BotKind::External),
            (None, None) => {
                return Err(file.error(r#"a strategy file needs `bot = "NAME"` or `command = [...]`"#));
            }
        };
        // The user has named this file, but not the one that it builds on.
        spec.may_start = false;
        spec.label = get("name").map_or(Ok(label.to_owned()), |node| node.parse(valid_label))?;
        for (key, node) in &entries {
            let key = ["params.", "weights."].iter().find_map(|table| key.strip_prefix(table)).unwrap_or(key);
            if !["bot", "name", "description", "format"].contains(&key) {
                spec.set(key, node, folder)?;
            }
        }
        Ok(spec)
    }

    /// Returns the value in its standard spelling.
    fn set(&mut self, key: &str, node: &Node, folder: &Path) -> Result<String> {
        let is_external = self.kind == BotKind::External;
        match key {
            "never" => self.set_never(node),
            "network" if self.kind.uses_network() => node.parse(|name| self.set_network(name, folder)),
            "command" if is_external => self.set_command(node, folder).map(|()| "changed".into()),
            "stateless" if is_external => {
                self.stateless = node.parse(boolean)?;
                Ok(self.stateless.to_string())
            }
            "encoding" if is_external => {
                let version =
                    node.parse(|text| count(text, 0..=u64::MAX).and_then(Encoding::check_version))?;
                Ok(self.encoding.insert(version).to_string())
            }
            "files" if is_external => {
                node.items()?.iter().try_for_each(|file| file.parse(|name| self.add_file(name, folder)))?;
                Ok("changed".into())
            }
            _ if self.kind.removed_params().contains(&key) => {
                let bot = self.kind.name();
                self.remarks.push(format!("{bot} no longer has the parameter `{key}`, so it is ignored."));
                node.text().map(str::to_owned)
            }
            _ => {
                let Some(param) = self.kind.params().find(|param| param.name == key) else {
                    let mut valid: Vec<&str> =
                        self.kind.params().map(|param| param.name).chain(["never", "name"]).collect();
                    valid.extend(self.kind.uses_network().then_some("network"));
                    valid
                        .extend(["command", "encoding", "files", "stateless"].iter().filter(|_| is_external));
                    return Err(
                        unknown(&format!("parameter of {}", self.kind.name()), key, &valid).at(&node.place)
                    );
                };
                let value = node.parse(|text| param.read(text))?;
                self.params.insert(key.to_owned(), value);
                self.has_own_shortcuts |= key == SHORTCUTS;
                Ok(value.to_string())
            }
        }
    }

    fn set_never(&mut self, node: &Node) -> Result<String> {
        let items = node.items()?;
        let texts: Vec<&str> = items.iter().map(Node::text).collect::<Result<_>>()?;
        let names: Vec<&str> =
            texts.iter().flat_map(|text| text.split('+')).filter(|name| fold(name) != "none").collect();
        self.never = Never::from_names(&names).map_err(|error| error.at(&node.place))?.names();
        Ok(if self.never.is_empty() { "none".into() } else { self.never.join("+") })
    }

    fn set_network(&mut self, name: &str, folder: &Path) -> Result<String> {
        (self.files, self.folder, self.has_default_network) = Default::default();
        self.take_shortcuts_by_default(false);
        match NETWORKS.iter().find(|(known, _)| fold(known) == fold(name)) {
            Some((known, _)) => self.network = (*known).to_owned(),
            None if is_file(&folder.join(name)) => {
                self.add_file(name, folder)?;
                self.network = name.to_owned();
            }
            None if looks_like_path(name, ".network") => {
                return Err(Error::unreadable(&folder.join(name), "there is no such network file"));
            }
            None => {
                let shipped =
                    NETWORKS.iter().map(|(known, _)| *known).chain(["or the path of a network file"]);
                return Err(unknown("network", name, &shipped.collect::<Vec<_>>()));
            }
        }
        Ok(Path::new(&self.network).file_stem().unwrap_or_default().to_string_lossy().into_owned())
    }

    fn set_command(&mut self, node: &Node, folder: &Path) -> Result<()> {
        self.command = match &node.value {
            Value::Text(line) => {
                shlex::split(line).ok_or_else(|| node.error("the command has an open quote"))?
            }
            _ => node.items()?.iter().map(|word| word.text().map(str::to_owned)).collect::<Result<_>>()?,
        };
        if self.command.is_empty() {
            return Err(node.error(r#"the command is empty; write it as ["python3", "bot.py"]"#));
        }
        (self.folder, self.may_start) = (absolute(&folder.join("."))?, true);
        // An interpreter that is named by its full path is no part of the bot.
        for (position, word) in self.command.clone().iter().enumerate() {
            if folder.join(word).is_file() && (position > 0 || Path::new(word).is_relative()) {
                self.add_file(word, folder)?;
            }
        }
        Ok(())
    }

    fn add_file(&mut self, name: &str, folder: &Path) -> Result<()> {
        let folder = absolute(&folder.join("."))?;
        if is_empty_path(&self.folder) {
            self.folder.clone_from(&folder);
        }
        // A file that is named elsewhere must not move the bot, or another program would start.
        let path = folder.join(name);
        let key = if folder == self.folder { name.to_owned() } else { path.display().to_string() };
        self.files.insert(key, remembered_fingerprint(&path)?);
        Ok(())
    }

    /// Takes its function, if that is among these.
    pub fn supply(&mut self, functions: &[FunctionBot]) {
        if let Some(bot) = functions.iter().find(|bot| bot.options.name == self.function) {
            (self.stateless, self.encoding) = (bot.options.stateless, Some(bot.options.encoding));
            self.supplied = Some(bot.clone());
        }
    }

    pub fn check_not_retired(&self) -> Result<()> {
        let Some(reason) = &self.retired else { return Ok(()) };
        refuse!(
            "{reason}. Its stored results still open; for more games, begin a new study in another folder"
        )
    }

    /// What it starts, and where.
    pub fn program(&self) -> (Vec<String>, PathBuf) {
        (self.command.clone(), self.folder.canonicalize().unwrap_or_default())
    }

    /// Whether it must never meet a deal twice, since it may have seen the other hands.
    pub fn may_remember(&self) -> bool {
        self.kind.is_users_own() && !self.stateless && !self.shares_deals
    }

    pub fn attention(&self) -> Attention {
        let CommonParams { forget_uno, notice_uno, notice_jump, .. } =
            CommonParams::from_fn(|name| self.param(name));
        Attention { forget_uno, notice_uno, notice_jump }
    }

    pub fn param(&self, name: &str) -> Option<f64> {
        self.params.get(name).copied()
    }
}

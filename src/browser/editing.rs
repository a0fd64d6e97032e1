//! Changes a rules file in place, so that its comments and its layout stay.

use super::reading::RulesText;
use crate::error::{Error, Result, refuse};
use crate::input::{Node, Value, fold, parse_toml, repaired_toml};
use crate::rules::{Options, field_of, setting_of};
use toml_edit::{DocumentMut, Item, Table, TableLike};

/// A value of a file.
struct Entry {
    /// Its keys, as they are written.
    path: Vec<String>,
    /// What it sets, in the one standard spelling.
    setting: String,
    node: Node,
}

fn entries(table: &Node, options: &Options) -> Vec<Entry> {
    fn collect(node: &Node, path: Vec<String>, options: &Options) -> Vec<Entry> {
        if let Value::Table(inner) = &node.value {
            let below = |(key, node): &(String, Node)| {
                collect(node, [&path[..], std::slice::from_ref(key)].concat(), options)
            };
            return inner.iter().flat_map(below).collect();
        }
        let key = fold(&path.join("."));
        let setting = options.clone().set(&key, node).map_or(key, |(key, _)| setting_of(&key));
        vec![Entry { path, setting, node: node.clone() }]
    }
    collect(table, Vec::new(), options)
}

/// The table that holds the last key of the path. Those on the way are made if they are missing.
fn table_for<'a>(document: &'a mut DocumentMut, path: &[String]) -> Result<&'a mut dyn TableLike> {
    let mut table: &mut dyn TableLike = document.as_table_mut();
    for key in &path[..path.len() - 1] {
        let mut new = Table::new();
        new.set_implicit(true);
        if !table.contains_key(key) {
            table.insert(key, Item::Table(new));
        }
        table = table
            .get_mut(key)
            .and_then(Item::as_table_like_mut)
            .ok_or_else(|| Error::input(format!("`{key}` must be a table")))?;
    }
    Ok(table)
}

fn toml_value(node: &Node) -> toml_edit::Value {
    match &node.value {
        Value::Text(text) if let Ok(switch) = text.parse::<bool>() => switch.into(),
        Value::Text(text)
            if let Some(number) = text.parse::<i64>().ok().filter(|it| it.to_string() == *text) =>
        {
            number.into()
        }
        Value::Text(text) => text.into(),
        Value::List(items) => items.iter().map(toml_value).collect(),
        Value::Table(fields) => fields.iter().map(|(key, node)| (key, toml_value(node))).collect(),
    }
}

impl RulesText {
    fn edited(&self, edit: impl FnOnce(&mut DocumentMut) -> Result<()>) -> Result<Self> {
        let mut document =
            repaired_toml(&self.text).parse().map_err(|cause| Error::input(format!("{cause}")))?;
        edit(&mut document)?;
        Ok(Self { name: self.name.clone(), text: document.to_string() })
    }

    /// The text with one option changed, as by `--set`.
    pub fn with(&self, key: &str, value: &str) -> Result<Self> {
        self.with_node(key, &Node::new(value, ""))
    }

    fn with_node(&self, key: &str, node: &Node) -> Result<Self> {
        let (table, mut options) = (self.table()?, self.options()?);
        let entries = entries(&table, &options);
        let setting = setting_of(&options.set(key, node)?.0);
        let mut paths =
            Vec::from_iter(entries.iter().filter(|it| it.setting == setting).map(|it| it.path.clone()));
        if paths.is_empty() {
            paths.push(new_path(&fold(key), &entries, &options));
        }
        self.edited(|document| {
            paths.iter().try_for_each(|path| {
                let (table, key, mut value) =
                    (table_for(document, path)?, &path[path.len() - 1], toml_value(node));
                match table.get_mut(key) {
                    Some(old) => {
                        old.as_value().inspect(|old| value.decor_mut().clone_from(old.decor()));
                        *old = Item::Value(value);
                    }
                    None => _ = table.insert(key, Item::Value(value)),
                }
                Ok(())
            })
        })
    }

    /// The text with a blank card of this name.
    pub fn with_card(&self, name: &str) -> Result<Self> {
        if self.options()?.slot_named(&fold(name)).is_some() {
            refuse!("the deck has a card `{}` already; choose another name", fold(name));
        }
        self.with(&format!("ranks.{}.effect", name.replace('.', "?")), "none")
    }

    /// The text without a card that it declares, and without all that it says of that card.
    pub fn without_card(&self, rank: &str) -> Result<Self> {
        self.options()?.check_scripts()?;
        let entries = entries(&self.table()?, &self.options()?);
        let is_its = |it: &&Entry| {
            let mut parts = it.setting.split('.');
            !matches!(parts.next(), Some("counters" | "color_names")) && parts.next() == Some(rank)
        };
        let declaration = ["ranks".to_owned(), rank.to_owned()];
        let own_table =
            |path: &[String]| if fold(&path[0]).starts_with("rank") { path.len().min(2) } else { path.len() };
        let paths = entries.iter().filter(is_its).map(|it| &it.path[..own_table(&it.path)]);
        let edited = self.edited(|document| {
            paths
                .chain([&declaration[..]])
                .try_for_each(|path| table_for(document, path).map(|it| _ = it.remove(&path[path.len() - 1])))
        })?;
        if edited.options().and_then(|it| it.check_scripts()).is_err() {
            refuse!(
                "another rule still names `{rank}`; change that one first under Options or TOML, or set the card's copies to 0"
            );
        }
        Ok(edited)
    }

    /// The text with all that a further rules file sets. Its scripts for every turn come after those that are there.
    pub fn with_recipe(&self, recipe: &str) -> Result<Self> {
        const HAS_IT: &str = "your rules have this already";
        let (table, options) = (parse_toml(recipe, "the recipe")?, self.options()?);
        let further = Options::from_table(&table)?;
        if let Some(rank) = further.declared().iter().find(|rank| options.slot_named(&rank.name).is_some()) {
            refuse!("the deck has a card `{}` already", rank.name);
        }
        let (own, mut edited) = (entries(&self.table()?, &options), self.clone());
        for Entry { path, setting, node } in entries(&table, &further) {
            let earlier = own.iter().find(|it| it.setting == setting && it.setting.ends_with("_turn"));
            let steps = |node: &Node| {
                if let Value::List(steps) = &node.value { steps.clone() } else { vec![node.clone()] }
            };
            let earlier = earlier.filter(|_| options.get(&setting).is_some_and(|script| script != "none"));
            let value = earlier
                .map_or(node.value.clone(), |it| Value::List([steps(&it.node), steps(&node)].concat()));
            let texts = |node: &Node| {
                Vec::from_iter(steps(node).iter().map(|step| step.text().unwrap_or_default().to_owned()))
            };
            if earlier.is_some_and(|it| texts(&it.node).contains(&texts(&node)[0])) {
                refuse!("{HAS_IT}");
            }
            edited = edited.with_node(&path.join("."), &Node { value, place: String::new() })?;
        }
        if edited.options()? == options {
            refuse!("{HAS_IT}");
        }
        Ok(edited)
    }
}

/// Where a setting goes that the file lacks: in the table of its card, if the file has that one.
fn new_path(key: &str, entries: &[Entry], options: &Options) -> Vec<String> {
    let path = Vec::from_iter(key.split('.').map(String::from));
    let [table, rank] = &path[..] else { return path };
    let has_table =
        entries.iter().any(|it| it.path.len() == 3 && it.path[0] == "ranks" && it.path[1] == *rank);
    let field = field_of(table);
    let fits = options.slot_named(rank).is_some_and(|it| it.is_declared())
        || !["copies", "effect", "points"].contains(&field);
    if has_table && fits && table != "counters" {
        vec!["ranks".into(), rank.clone(), field.into()]
    } else {
        path
    }
}

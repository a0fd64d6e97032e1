//! `rules` and `bots`: what a user can choose.

use super::console;
use crate::bots::registry::BotKind;
use crate::bots::{ALIASES, BotSpec, COMMON_PARAMS, Param, STRATEGIES};
use crate::engine::Mechanic;
use crate::error::{Result, refuse};
use crate::input::{Node, choose, counted, key_value, parse_toml};
use crate::output::{RuleSheet, Sheet, fitted, printable_cards, render_sheet, rules_file};
use crate::rules::script::Source;
use crate::rules::{Options, PRESETS, RankOptions};
use crate::store::{create_new, is_page};
use std::path::{Path, PathBuf};
use strum::VariantArray;

#[derive(clap::Args)]
pub(super) struct RulesArgs {
    /// A preset or a rules file [default: all presets side by side; with any flag, classic]
    name: Option<String>,
    /// Change one option first. Repeatable
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Print a rules file to start from
    #[arg(long)]
    toml: bool,
    /// Write the rules in words, to play from: as `markdown` or as printable `html`
    /// [default: markdown, or what the name after --out ends in]
    #[arg(long, value_name = "FORMAT", conflicts_with = "toml", group = "document")]
    sheet: Option<Option<String>>,
    /// Write the whole deck as an HTML page to print: nine cards on a sheet, at poker size, with cut marks
    #[arg(long, conflicts_with = "toml", group = "document")]
    cards: bool,
    /// A new file for the sheet or the cards [default: standard output]
    #[arg(long, value_name = "FILE", requires = "document")]
    out: Option<PathBuf>,
}

impl RulesArgs {
    /// The rules' name, and whether a sheet is to be HTML. In `rules --sheet super`, the flag's value is the name.
    fn name_and_format(&self) -> Result<(Option<&str>, bool)> {
        let (name, is_html) = (self.name.as_deref(), self.out.as_deref().is_some_and(is_page));
        let Some(Some(given)) = &self.sheet else { return Ok((name, is_html)) };
        match choose("format", given, &["html", "markdown", "md"]) {
            Ok(format) => Ok((name, format == 0)),
            Err(_) if name.is_none() => Ok((Some(given), is_html)),
            Err(error) => Err(error.at("--sheet")),
        }
    }
}

pub(super) fn rules(arguments: &RulesArgs) -> Result<()> {
    let (name, is_html) = arguments.name_and_format()?;
    if let Some(path) = arguments.out.as_deref().filter(|path| arguments.cards && !is_page(path)) {
        let page = path.with_extension("html");
        refuse!("--out: the cards are a web page; write {}, and print that from a browser", page.display());
    }
    if name.is_none()
        && !arguments.toml
        && !arguments.cards
        && arguments.sheet.is_none()
        && arguments.set.is_empty()
    {
        let presets = PRESETS.iter().map(|name| Options::find(name, Path::new("")));
        return console::print(&rules_tables(&presets.collect::<Result<Vec<_>>>()?)).map(drop);
    }
    let (label, unchanged) = Options::find(name.unwrap_or(PRESETS[0]), Path::new(""))?;
    let changes =
        arguments.set.iter().map(|text| key_value(text).map(|(key, it)| (key, Node::new(it, "--set"))));
    let changes = changes.collect::<Result<Vec<_>>>().map_err(|error| error.at("--set"))?;
    let mut options = unchanged.clone();
    options.set_all(changes.iter().map(|(key, node)| (*key, node)))?;
    console::remark(&options.remarks_on_new_ranks(&unchanged));
    options.check_scripts()?;
    let text = match arguments.sheet {
        Some(_) => rule_sheet(&label, &options, &unchanged, is_html)?,
        None if arguments.cards => {
            printable_cards(&name_of(&label, &options, &unchanged), &options.at_any_table()?)?
        }
        None if arguments.toml => rules_file(&options),
        None => {
            rules_tables(&[(options.look.title.clone().unwrap_or(label), options.clone())])
                + &readings(&options)
        }
    };
    let Some(path) = &arguments.out else { return console::print(&text).map(drop) };
    create_new(path, text.as_bytes())?;
    console::note(format!("Wrote {}", path.display()));
    Ok(())
}

fn rule_sheet(label: &str, options: &Options, unchanged: &Options, is_html: bool) -> Result<String> {
    options.at_any_table()?;
    let sheet = RuleSheet::new(&name_of(label, options, unchanged), options);
    if is_html { sheet.html() } else { Ok(sheet.markdown()) }
}

fn name_of(label: &str, options: &Options, unchanged: &Options) -> String {
    let label = options.look.title.as_deref().unwrap_or(label);
    if options.changes_from(unchanged).is_empty() {
        label.to_owned()
    } else {
        format!("{label}, with house rules")
    }
}

fn rules_tables(sets: &[(String, Options)]) -> String {
    let labels: Vec<&str> = sets.iter().map(|(label, _)| label.as_str()).collect();
    let settings: Vec<_> = sets.iter().map(|(_, options)| options.settings()).collect();
    let value = |set: &[(String, String)], key: &str| {
        let is_script = |value: &str| key.ends_with("_turn") && !["none", "true", "false"].contains(&value);
        set.iter().find(|(name, value)| name == key && !is_script(value)).map(|(_, value)| value.clone())
    };
    let options = Options::catalog().into_iter().chain(Options::look_catalog()).map(|option| {
        let values = settings.iter().map(|set| value(set, option.name).unwrap_or("see below".into()));
        [option.name.to_owned()]
            .into_iter()
            .chain(values)
            .chain([option.values, option.meaning.to_owned()])
            .collect()
    });
    let mut names: Vec<&str> = Vec::new();
    for (_, rank) in sets.iter().flat_map(|(_, options)| options.ranks()) {
        names.extend((!names.contains(&rank.name.as_str())).then_some(rank.name.as_str()));
    }
    let ranks = names.into_iter().map(|name| {
        let cell = |(_, options): &(String, Options)| {
            options
                .ranks()
                .find(|(_, rank)| rank.name == name)
                .map_or("-".into(), |(slot, rank)| rank_cell(rank, slot.is_declared()))
        };
        [name.to_owned()].into_iter().chain(sets.iter().map(cell)).collect()
    });
    let sizes = sets.iter().map(|(_, options)| counted(options.deck_size().into(), "card"));
    let deck = ["whole deck".to_owned()].into_iter().chain(sizes).collect();
    let sheets = [
        Sheet::new(
            "Options (change one with --set KEY=VALUE; the default rules are classic)",
            &[&["option"], &labels[..], &["values", "meaning"]].concat(),
            usize::MAX,
            options,
        ),
        Sheet::new(
            "Ranks: copies × effect, and points",
            &[&["rank"], &labels[..]].concat(),
            usize::MAX,
            ranks.chain([deck]),
        ),
    ];
    sheets.map(|sheet| render_sheet(&sheet)).join("\n")
}

fn rank_cell(rank: &RankOptions, is_declared: bool) -> String {
    let notes = [(rank.is_wild && is_declared, ", wild"), (!rank.stacks, ", does not stack")];
    let notes: String = notes.into_iter().filter(|(applies, _)| *applies).map(|(_, note)| note).collect();
    format!("{} × {}, {}{notes}", rank.copies(), rank.effect, rank.points())
}

/// What the tables have no room for: further settings of ranks, the look, and each script with its reading.
fn readings(options: &Options) -> String {
    let is_in_table = |key: &str| {
        !key.contains('.')
            || ["ranks", "copies", "effects", "points", "stacks", "answer", "answer_when"]
                .contains(&key.split('.').next().unwrap_or(key))
    };
    let changes = options.changes_from(&Options::default()).into_iter().filter(|(key, _)| !is_in_table(key));
    let further: String =
        changes.chain(options.look.settings()).map(|(key, value)| format!("{key} = {value}\n")).collect();
    let read = |key: String, text: &str, words: String| format!("\n{key} = {text}\n    {words}\n");
    let scripts = options
        .scripts()
        .map(|(source, script)| read(options.key_of(source), &script.text, options.in_words(source)));
    let tests = options.ranks().filter_map(|(slot, rank)| {
        let mut words = options.answer_test_in_words(slot)?;
        if options.script(Source::Answer(slot)).is_none() {
            words = format!("{words} {}", options.in_words(Source::Answer(slot)));
        }
        Some(read(format!("answer_when.{}", rank.name), &rank.answer_when.0.as_ref()?.text, words))
    });
    let scripts: String = tests.chain(scripts).collect();
    let parts = [("Further settings\n\n", further), ("Scripts, and what they mean\n", scripts)];
    fitted(
        &parts
            .iter()
            .filter(|(_, text)| !text.is_empty())
            .map(|(title, text)| format!("\n{title}{text}"))
            .collect::<String>(),
    )
}

pub(super) fn bots(name: Option<&str>) -> Result<()> {
    let sheets = match name {
        Some(name) => {
            let bot = BotSpec::parse(name, Path::new(""), &Options::default(), 4)?;
            let title = format!("{} ({}): {}", bot.label, bot.kind.name(), bot.kind.description().about);
            vec![parameters(&title, "value", bot.kind.params(), &bot)]
        }
        None => overview()?,
    };
    console::print(&sheets.iter().map(render_sheet).collect::<Vec<_>>().join("\n")).map(drop)
}

fn overview() -> Result<Vec<Sheet>> {
    let mut names: Vec<Vec<String>> = BotKind::VARIANTS
        .iter()
        .filter(|&&kind| kind != BotKind::Function)
        .map(|kind| vec![kind.name().into(), kind.description().about.into()])
        .collect();
    names.extend(ALIASES.iter().map(|&(name, about)| vec![name.into(), about.into()]));
    for (name, text) in STRATEGIES {
        let file = parse_toml(text, name)?;
        let description = file.entries()?.into_iter().find(|(key, _)| key == "description");
        names.push(vec![
            (*name).into(),
            description.map_or(Ok("Shipped weights for `greedy`"), |(_, node)| node.text())?.into(),
        ]);
    }
    let mut sheets = vec![Sheet::new(
        "Bots (--bots NAME[:KEY=VALUE...], or a strategy file)",
        &["name", "what it does"],
        2,
        names,
    )];
    let mut common = parameters(
        "Parameters of every bot",
        "default",
        COMMON_PARAMS.iter(),
        &BotSpec::new(BotKind::Uniform),
    );
    let row = |cells: [&str; 4]| cells.map(String::from).to_vec();
    common.rows.push(row([
        "never",
        "none",
        &Mechanic::NAMES.join(", "),
        "Mechanics hidden from it while it has another action; join with +",
    ]));
    common.rows.push(row(["name", "as written", "text", "Its name in the results"]));
    sheets.push(common);
    for &kind in BotKind::VARIANTS {
        let mut usual = BotSpec::new(kind);
        usual.take_shortcuts_by_default(true);
        let mut sheet = parameters(
            &format!("Parameters of {}", kind.name()),
            "default",
            kind.description().params.iter(),
            &usual,
        );
        sheet.rows.extend(kind.uses_network().then(|| {
            row(["network", "by the rules", "a shipped name or a file", "The learned policy and value"])
        }));
        sheets.extend(Some(sheet).filter(|sheet| !sheet.rows.is_empty()));
    }
    Ok(sheets)
}

fn parameters<'a>(
    title: &str,
    column: &str,
    params: impl Iterator<Item = &'a Param>,
    bot: &BotSpec,
) -> Sheet {
    let value = |param: &Param| bot.param(param.name).unwrap_or(param.default).to_string();
    let rows =
        params.map(|param| vec![param.name.into(), value(param), param.values(), param.meaning.into()]);
    Sheet::new(title, &["parameter", column, "values", "meaning"], 4, rows)
}

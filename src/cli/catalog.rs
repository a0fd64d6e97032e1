//! `rules` and `bots`: what a user can choose.

use super::console;
use crate::bots::{ALIASES, BotSpec, COMMON_PARAMS, Kind, Param, STRATEGIES};
use crate::engine::Mechanic;
use crate::error::Result;
use crate::input::{Node, counted, key_value, parse_toml};
use crate::output::{Sheet, render_sheet};
use crate::rules::{Options, PRESETS, RankOptions};
use serde_json::Value as Json;
use std::path::Path;

#[derive(clap::Args)]
pub(super) struct RulesArgs {
    /// A preset or a rules file [default: all presets side by side; with --set or --toml, classic]
    name: Option<String>,
    /// Change one option first. Repeatable
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Print a rules file to start from
    #[arg(long)]
    toml: bool,
}

pub(super) fn rules(arguments: &RulesArgs) -> Result<()> {
    let names = match &arguments.name {
        Some(name) => vec![name.as_str()],
        None if arguments.toml || !arguments.set.is_empty() => vec![PRESETS[0]],
        None => PRESETS.to_vec(),
    };
    let mut sets = names.iter().map(|name| Options::find(name, Path::new(""))).collect::<Result<Vec<_>>>()?;
    let change = |text| key_value(text).map(|(key, value)| (key, Node::new(value, "--set")));
    let changes = arguments
        .set
        .iter()
        .map(|text| change(text))
        .collect::<Result<Vec<_>>>()
        .map_err(|error| error.at("--set"))?;
    for (_, options) in &mut sets {
        let base = options.clone();
        options.set_all(changes.iter().map(|(key, node)| (*key, node)))?;
        console::remark(&options.remarks_on_new_ranks(&base));
    }
    console::print(&if arguments.toml { rules_file(&sets[0].1) } else { rules_tables(&sets) }).map(drop)
}

fn rules_tables(sets: &[(String, Options)]) -> String {
    let labels: Vec<&str> = sets.iter().map(|(label, _)| label.as_str()).collect();
    let settings: Vec<_> = sets.iter().map(|(_, options)| options.settings()).collect();
    let value = |set: &[(String, String)], key: &str| {
        set.iter().find(|(name, _)| name == key).map(|(_, value)| value.clone())
    };
    let options = Options::catalog().into_iter().map(|option| {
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

fn rules_file(options: &Options) -> String {
    let json = options.to_full_json();
    let toml = |value: &Json| toml::Value::try_from(value).map(|value| value.to_string()).unwrap_or_default();
    let mut text = format!(
        "# Rules for `unolab run --rules FILE`. What you delete is taken from `base`.\nbase = {}\n",
        toml(&json["base"])
    );
    for option in Options::catalog() {
        text += &format!("\n# {}: {}\n", option.meaning, option.values);
        let Some((table, _)) = option.name.split_once('.') else {
            text += &format!("{} = {}\n", option.name, toml(&json[option.name]));
            continue;
        };
        text += &format!("[{table}]\n");
        for (rank, value) in json[table].as_object().into_iter().flatten() {
            text += &format!("{rank} = {}\n", toml(value));
        }
    }
    text + "# storm = { wild = true, copies = 2, effect = \"all_draw1\", points = 40 }\n"
}

pub(super) fn bots(name: Option<&str>) -> Result<()> {
    let sheets = match name {
        Some(name) => {
            let bot = BotSpec::parse(name, Path::new(""), &Options::default(), 4)?;
            let title = format!("{} ({}): {}", bot.label, bot.kind.name(), bot.kind.describe().1);
            vec![parameters(&title, "value", bot.kind.params(), &bot)]
        }
        None => overview()?,
    };
    console::print(&sheets.iter().map(render_sheet).collect::<Vec<_>>().join("\n")).map(drop)
}

fn overview() -> Result<Vec<Sheet>> {
    let mut names: Vec<Vec<String>> =
        Kind::ALL.iter().map(|kind| vec![kind.name().into(), kind.describe().1.into()]).collect();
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
    let mut common =
        parameters("Parameters of every bot", "default", COMMON_PARAMS.iter(), &BotSpec::new(Kind::Uniform));
    let row = |cells: [&str; 4]| cells.map(String::from).to_vec();
    common.rows.push(row([
        "never",
        "none",
        &Mechanic::NAMES.join(", "),
        "Mechanics hidden from it while it has another action; join with +",
    ]));
    common.rows.push(row(["name", "as written", "text", "Its name in the results"]));
    sheets.push(common);
    for kind in Kind::ALL {
        let mut sheet = parameters(
            &format!("Parameters of {}", kind.name()),
            "default",
            kind.describe().2.iter(),
            &BotSpec::new(kind),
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

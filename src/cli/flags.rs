//! The flags of the commands that play a study: one for each [`Key`]. A request reads them as it reads a file's keys.

use crate::error::Result;
use crate::study::{COMMANDS, DESIGN, Key, Request};
use clap::{Arg, ArgAction, ArgMatches, Command, arg, value_parser};
use std::ffi::OsString;
use std::path::PathBuf;
use strum::EnumMessage;

/// Leaves any other command as it is.
pub(super) fn with_study_flags(command: Command) -> Command {
    let Some(name) = COMMANDS.into_iter().find(|name| *name == command.get_name()) else { return command };
    let file = match name {
        "tune" => "An experiment file (TOML), whose settings the flags override",
        _ => {
            "An experiment file (TOML), whose settings the flags override; or a report.html or run.json to repeat"
        }
    };
    // `run` becomes a comparison or a tournament by its flags.
    let kinds = if name == "run" { &["compare", "tournament"] } else { &[name][..] };
    let keys = Key::flags().filter(|key| key.commands().iter().any(|kind| kinds.contains(kind)));
    command
        .arg(arg!(file: [FILE]).value_parser(value_parser!(PathBuf)).help(file))
        .args(keys.map(|key| flag(key, name)))
        .arg(arg!(dry_run: --"dry-run" "Check the settings, and print them in full as JSON, without playing"))
}

fn flag(key: Key, command: &str) -> Arg {
    let general = key.get_documentation().unwrap_or_default().trim().replace('\n', " ");
    let arg = Arg::new(key.name())
        .long(&*key.name().replace('_', "-").leak())
        .help(own_help(key, command).map_or(general, String::from))
        .help_heading(heading(key, command))
        .hide(matches!((key, command), (Key::Variant, DESIGN) | (Key::Stats, "tune")));
    match key {
        Key::Quiet => arg.short('q').action(ArgAction::SetTrue),
        Key::Sprt => arg.value_name("MARGIN").num_args(0..=1).default_missing_value(key.implied()),
        _ if key.implied().is_some() => arg.action(ArgAction::SetTrue),
        Key::Maximize => arg.value_name("METRIC").action(ArgAction::Append).alias("maximise"),
        Key::Minimize => arg.value_name("METRIC").action(ArgAction::Append).alias("minimise"),
        Key::Set | Key::Variant | Key::Vary | Key::Want => {
            arg.value_name(form(key, command)).action(ArgAction::Append)
        }
        _ => arg.value_name(form(key, command)).allow_negative_numbers(true),
    }
}

fn heading(key: Key, command: &str) -> Option<&'static str> {
    match (key, key.commands()) {
        (_, all) if all == COMMANDS => None,
        _ if command == DESIGN => Some("The design"),
        (Key::Seating | Key::Skill | Key::Panel, _) => Some("The table"),
        (_, ["tournament"]) => Some("Tournaments"),
        (_, ["tune"]) => Some("Tuning"),
        _ => Some("Playing"),
    }
}

fn form(key: Key, command: &str) -> &'static str {
    match key {
        Key::Rules => "NAME|FILE",
        Key::Bots => "A,B,...",
        Key::Players if command == DESIGN => "N,...",
        Key::Out if command == "tune" => "DIR|FILE",
        Key::Out => "DIR",
        Key::Stats => "all|outcomes",
        Key::Pace => "turn=S,draw=S",
        Key::Precision => "METRIC=WIDTH",
        Key::Record => "FILE",
        Key::OnlyGame => "I",
        Key::OnFault => "stop|forfeit",
        Key::Shard => "I/N",
        Key::Seating => "rotate|fixed",
        Key::Skill => "STRONG,WEAK,...",
        Key::Panel => "BOT,...|off",
        Key::Alpha | Key::Beta => "RATE",
        Key::Method => "weights|network",
        Key::Start => "NETWORK",
        Key::Set => "KEY=VALUE",
        Key::Variant => "NAME:KEY=VALUE,...",
        Key::Vary => "KEY=A,B,...",
        Key::Want => "METRIC=LOW..HIGH",
        _ => "N",
    }
}

/// Where a key means something else to this command than to `run`.
fn own_help(key: Key, command: &str) -> Option<&'static str> {
    Some(match (command, key) {
        ("tune", Key::Games) => {
            "Games to learn from: 500k, 5m, 1e7 [default: 20m, or 2m with --method network]"
        }
        ("tune", Key::Bots) => {
            "For --method weights, the `greedy` to fit and then its opponents; for --method network, the opponents. See `unolab bots` [default: greedy]"
        }
        ("tune", Key::Players) => "Seats, 2 to 10 [default: 4]",
        ("tune", Key::Vary) => {
            "Learn under each value of a rule option, `rules` or `players`, for one bot that plays them all. Repeatable"
        }
        ("tune", Key::Variant) => {
            "Also learn under a named set of changes: 'seven-zero:effects.7=swap,effects.0=rotate'. Repeatable"
        }
        ("tune", Key::Out) => "A folder, or the .toml file to write [default: a new folder under results/]",
        ("tune", Key::Resume) => "Go on with an interrupted --method network in --out",
        (DESIGN, Key::Games) => "The budget for everything: 500k, 5m, 1e7 [default: 2m]",
        (DESIGN, Key::Players) => {
            "Seats, 2 to 10. With several, as in 2,4,6, every constraint must hold at each, and a goal is their mean [default: 4]"
        }
        (DESIGN, Key::Bots) => {
            "The bots whose games are measured, one a seat or team. See `unolab bots` [default: greedy]"
        }
        (DESIGN, Key::Rules) => "The rules to start from: a preset or a rules file [default: classic]",
        (DESIGN, Key::Vary) => {
            "A rule option and the values to choose from: draw_stacking=off,any, hand_size=4..10, match_to=100..500:50, effects.7=all. Repeatable"
        }
        (DESIGN, Key::Skill) => {
            "Two or three bots, strongest first, or `off`. A goal or constraint on skill must be met at every step [default: network,greedy,random]"
        }
        (DESIGN, Key::Resume) => "Go on with the search in --out",
        _ => return None,
    })
}

pub(super) fn request(command: &str, matches: &ArgMatches) -> Result<Request> {
    let mut flags = Vec::new();
    for key in Key::flags().filter(|key| matches.ids().any(|id| id == key.name())) {
        let Ok(Some(values)) = matches.try_get_many::<String>(key.name()) else {
            flags.extend(matches.get_flag(key.name()).then_some((key, 0, None)));
            continue;
        };
        let positions = matches.indices_of(key.name()).into_iter().flatten();
        flags.extend(positions.zip(values).map(|(position, value)| (key, position, Some(value.as_str()))));
    }
    // Goals keep their order across both of their flags.
    flags.sort_by_key(|&(key, position, _)| (key.min(Key::Maximize), position));
    let file = matches.get_one::<PathBuf>("file").map(PathBuf::as_path);
    Request::read(command, file, flags.into_iter().map(|(key, _, value)| (key.name(), value)))
}

/// Lets the command and flag names come in any letter case, and with `_` for `-`.
pub(super) fn respelled(arguments: impl Iterator<Item = OsString>) -> impl Iterator<Item = OsString> {
    arguments.enumerate().map(|(position, argument)| match argument.to_str() {
        Some(flag) if flag.starts_with("--") || (position == 1 && !flag.starts_with('-')) => {
            let (name, value) = flag.split_at(flag.find('=').unwrap_or(flag.len()));
            (name.to_lowercase().replace('_', "-") + value).into()
        }
        _ => argument,
    })
}

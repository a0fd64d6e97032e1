//! Turns a request into a study, and refuses what cannot be played.

use super::request::{DESIGN, Given};
use super::tuning_method::TuningMethod;
use super::variants::{Grid, grid};
use super::{Key, Request, same_bots, stopping};
use crate::bots::BotSpec;
use crate::error::{Result, refuse};
use crate::input::{count, limits, quoted};
use crate::sim::{OnFault, Question, Seating, Settings, Shard, default_threads};
use crate::stats::Pace;
use crate::store::{Manifest, Opening, Spec, holds_design, is_page, is_study, manifest_in};
use std::collections::BTreeSet;
use std::path::PathBuf;

const DEFAULT_GAMES: u64 = 100_000;
/// A stopping rule should end the run, not the default size.
const DEFAULT_CAP: u64 = 100_000_000;

/// A study, and where and how to carry it out.
pub(crate) struct Study<S = Settings> {
    pub manifest: Manifest<S>,
    pub out: Option<PathBuf>,
    pub record: Option<PathBuf>,
    pub opening: Opening,
    pub threads: usize,
    /// On what the user may not have meant.
    pub remarks: Vec<String>,
}

/// Settings from a request, with their usual number of games and the remarks on them.
pub(super) type Read<S> = (S, u64, Vec<String>);

impl Request {
    pub(crate) fn is_design(&self) -> Result<bool> {
        let resumed =
            self.get(Key::Out).filter(|_| !self.names_a_study() && self.is_on(Key::Resume) == Ok(true));
        let resumed = resumed.map(Given::path).transpose()?.filter(|out| is_study(out));
        match self.stored.clone().or(resumed.map(|out| manifest_in(&out))) {
            Some(path) if !self.names_a_design() => holds_design(&path),
            _ => Ok(self.names_a_design()),
        }
    }

    pub(super) fn games(&self) -> Result<Option<u64>> {
        self.parse(Key::Games, |text| count(text, 1..=limits::GAMES))
    }

    pub(super) fn opening(&self) -> Result<Opening> {
        Ok(match (self.is_on(Key::Resume)?, self.is_on(Key::Force)?) {
            (true, true) => refuse!("--resume goes on with a run and --force replaces it; choose one"),
            (true, _) if self.get(Key::Out).is_none() => {
                refuse!("--resume needs --out, the folder of the run to go on with")
            }
            (true, _) => Opening::Resume,
            (_, true) => Opening::Replace,
            _ => Opening::Refuse,
        })
    }

    /// Lets a stored or a file's program start if the user allows all, or has named that very one elsewhere.
    pub(super) fn allow_programs(&self, bots: Vec<&mut BotSpec>) -> Result<()> {
        let named: Vec<_> = bots.iter().filter(|bot| bot.may_start).map(|bot| bot.program()).collect();
        let allows_all = self.is_on(Key::AllowPrograms)?;
        for bot in bots.into_iter().filter(|bot| !bot.command.is_empty()) {
            bot.may_start = allows_all || named.contains(&bot.program());
        }
        Ok(())
    }
}

impl<S: Spec> Study<S> {
    /// The settings are a stored file's, those of the folder to go on in, or else what `read` makes of the request.
    /// That gets the settings of the folder, if there is one.
    pub(super) fn of(
        request: &Request,
        has_folder: bool,
        read: impl FnOnce(Option<&S>) -> Result<Read<S>>,
    ) -> Result<Self> {
        let path = |key| request.get(key).map(|given| given.output_path(key)).transpose();
        let (out, record, opening) = (path(Key::Out)?, path(Key::Record)?, request.opening()?);
        let resumed_folder = out.as_ref().filter(|_| has_folder && opening == Opening::Resume);
        let resumed =
            resumed_folder.filter(|out| is_study(out)).map(|out| Manifest::<S>::read(&manifest_in(out)));
        let mut remarks = request.remarks.clone();
        let mut manifest = match (&request.stored, resumed.transpose()?, resumed_folder) {
            (Some(_), ..) if request.names_a_study() => refuse!(
                "a run.json or a report fixes what is played; only --games, --only-game, --shard, --on-fault and where to write can change"
            ),
            (Some(path), ..) => {
                let mut stored = Manifest::<S>::read(path)?;
                let is_a_part = opening == Opening::Resume
                    || request.get(Key::Shard).or(request.get(Key::OnlyGame)).is_some();
                stored.settings.bots_mut().into_iter().for_each(|bot| bot.shares_deals &= is_a_part);
                stored
            }
            (None, Some(stored), _) if !request.names_a_study() => stored,
            (None, None, Some(out)) if !request.could_start_a_run() => refuse!(
                "there is nothing to resume: {} holds no run; check --out, or leave out --resume to start one",
                out.display()
            ),
            (None, mut resumed, _) => {
                for bot in resumed.iter_mut().flat_map(|stored| stored.settings.bots_mut()) {
                    bot.check_not_retired()
                        .map_err(|error| error.at(format!("bot {}", quoted(&bot.label))))?;
                }
                let (settings, usual_games, more) = read(resumed.as_ref().map(|stored| &stored.settings))?;
                remarks.extend(more);
                let mut manifest =
                    Manifest::new(settings, resumed.map_or(usual_games, |stored| stored.games));
                manifest.question = request.parse(Key::Question, |text| Ok(text.to_owned()))?;
                manifest.command_line.clone_from(&request.command_line);
                manifest
            }
        };
        request.allow_programs(manifest.settings.bots_mut())?;
        let of_bots = manifest.settings.bots_mut().into_iter().flat_map(|bot| bot.remarks.drain(..));
        remarks.extend(of_bots.collect::<BTreeSet<_>>());
        let threads = request.parse(Key::Threads, |text| count(text, 1..=limits::THREADS))?;
        let threads = threads.map_or_else(default_threads, |threads| threads as usize);
        Ok(Self { manifest, out, record, opening, remarks, threads })
    }
}

impl Study {
    pub fn resolve(request: &Request) -> Result<Self> {
        let command = question(request)?;
        // `tune` keeps no results folder, and goes on from files of its own.
        let mut study = Self::of(request, command != Question::Tune, |resumed: Option<&Settings>| {
            let (mut settings, remarks) = settings_and_remarks(request, command)?;
            if let Some(stored) = resumed {
                (settings.on_fault, settings.skill_seating) = (stored.on_fault, stored.skill_seating);
                same_bots::keep_as_begun(&mut settings.variants, &stored.variants);
            }
            let games = match command {
                Question::Tune => TuningMethod::of(request)?.default_games(),
                _ if settings.stop.is_some() => DEFAULT_CAP,
                _ => DEFAULT_GAMES,
            };
            Ok((settings, games, remarks))
        })?;
        let (manifest, is_a_page) = (&mut study.manifest, request.stored.as_deref().is_some_and(is_page));
        // A page repeats the games that it tells of, and a run.json the whole study.
        let shard = if is_a_page || request.stored.is_none() { manifest.shard } else { Shard::WHOLE };
        if is_a_page {
            manifest.games = games_told_of(manifest);
        }
        *manifest = manifest.clone().repeated();
        manifest.shard = request.parse(Key::Shard, Shard::parse)?.unwrap_or(shard);
        manifest.settings.record =
            study.record.is_some() || manifest.settings.record && request.stored.is_none();
        choose_games(request, manifest)?;
        choose_on_fault(request, manifest)?;
        Ok(study)
    }
}

/// If a run is partial, as far as it came.
fn games_told_of(manifest: &Manifest) -> u64 {
    let (per_deal, Shard { index, count }) = (manifest.settings.games_per_deal(), manifest.shard);
    let last = (manifest.games_done / per_deal).checked_sub(1).filter(|_| !manifest.complete);
    let deals = last.map_or(u64::MAX, |last| last.saturating_mul(count).saturating_add(index));
    manifest.games.min(deals.saturating_mul(per_deal))
}

fn choose_games(request: &Request, manifest: &mut Manifest) -> Result<()> {
    let games = request.games()?;
    manifest.games = games.unwrap_or(manifest.games);
    let last_game =
        games.map_or(limits::GAMES, |games| games.next_multiple_of(manifest.settings.games_per_deal())) - 1;
    if let Some(game) = request.parse(Key::OnlyGame, |text| count(text, 0..=last_game))? {
        (manifest.settings.only_game, manifest.settings.stop, manifest.shard) =
            (Some(game), None, Shard::WHOLE);
    }
    if request.get(Key::Shard).is_some() && manifest.settings.stop.is_some() {
        refuse!(
            "--shard cannot go with --precision or --sprt, since no shard sees all games; give --games instead"
        );
    }
    Ok(())
}

/// This may change while a run goes on, so the stored command ends with the latest choice.
fn choose_on_fault(request: &Request, manifest: &mut Manifest) -> Result<()> {
    let flag = |choice: OnFault| format!(" {} {}", Key::OnFault.flag(), choice.name());
    let given = request.choice(Key::OnFault, &OnFault::NAMES)?.map(|named| OnFault::ALL[named]);
    let earlier = manifest.settings.on_fault;
    if let Some(choice) = given.or((!earlier.is_stop()).then_some(earlier)) {
        let command = manifest.command_line.trim_end_matches(&flag(earlier));
        (manifest.command_line, manifest.settings.on_fault) = (command.to_owned() + &flag(choice), choice);
    }
    Ok(())
}

/// A file may also give it as a table or a list.
pub(super) fn read_pace(given: &Given) -> Result<Pace> {
    let node = &given.node;
    let parts: Result<Vec<String>> = match node.entries() {
        Ok(entries) => entries.iter().map(|(key, node)| Ok(format!("{key}={}", node.text()?))).collect(),
        Err(_) => node.items()?.iter().map(|item| item.text().map(String::from)).collect(),
    };
    Pace::parse(&parts?.join(",")).map_err(|error| error.at(&node.place))
}

/// `run` takes its kind from the file.
fn question(request: &Request) -> Result<Question> {
    let typed = Question::ALL.into_iter().find(|question| question.name() == request.command);
    let command = typed.unwrap_or(Question::Run);
    let varies = !(request.vary.is_empty() && request.variants.is_empty());
    let named = request.choice(Key::Command, &[&Question::NAMES[..], &[DESIGN]].concat())?;
    Ok(match named.and_then(|named| Question::ALL.get(named).copied()) {
        _ if command != Question::Run => command,
        Some(named) => named,
        None if request.get(Key::Sprt).or(request.get(Key::Gauntlet)).is_some() => Question::Tournament,
        None if varies => Question::Compare,
        None => Question::Run,
    })
}

fn settings_and_remarks(request: &Request, command: Question) -> Result<(Settings, Vec<String>)> {
    use Question::{Cards, Compare, Run, Tournament, Tune};
    if let Some(given) = request.design_setting() {
        return Err(given.node.error(format!("this is for {DESIGN}, not for {}", command.name())));
    }
    let homes: [(&[Key], &[Question]); 5] = [
        (&[Key::Gauntlet, Key::Sprt, Key::Alpha, Key::Beta], &[Tournament]),
        (&[Key::Skill], &[Compare, Cards]),
        (&[Key::Seating], &[Run, Compare, Cards]),
        (&[Key::Method, Key::Start, Key::League, Key::AnyRules], &[Tune]),
        (
            &[Key::Pace, Key::Precision, Key::PerGame, Key::Record, Key::OnlyGame, Key::OnFault, Key::Shard],
            &[Run, Compare, Cards, Tournament],
        ),
    ];
    for (keys, home) in homes.iter().filter(|(_, home)| !home.contains(&command)) {
        if let Some(given) = keys.iter().find_map(|&key| request.get(key)) {
            let home: Vec<&str> = home.iter().map(|question| question.name()).collect();
            return Err(given.node.error(format!(
                "this is for {}, not for {}",
                home.join(", "),
                command.name()
            )));
        }
    }
    let Grid { axes, variants, remarks } = grid(request, command)?;
    let mut settings = Settings {
        command,
        seed: request.parse(Key::Seed, |text| count(text, 0..=u64::MAX))?.unwrap_or(0),
        all_stats: request.choice(Key::Stats, &["all", "outcomes"])? != Some(1),
        seating: match request.choice(Key::Seating, &["rotate", "fixed"])? {
            _ if matches!(command, Tournament | Tune) => Seating::Duplicate,
            Some(1) => Seating::Fixed,
            _ => Seating::Rotate,
        },
        skill_seating: Seating::Rotate,
        on_fault: OnFault::Stop,
        pace: request.get(Key::Pace).map(read_pace).transpose()?,
        per_game: request.is_on(Key::PerGame)?,
        record: request.get(Key::Record).is_some(),
        gauntlet: request.is_on(Key::Gauntlet)?,
        stop: None,
        only_game: None,
        axes,
        variants,
    };
    if settings.pace.is_some() && !settings.all_stats {
        refuse!("--pace needs the cards drawn, which --stats outcomes does not count; leave one of them out");
    }
    let tables: usize = settings.variants.iter().map(|variant| settings.pairings(variant).len()).sum();
    if command == Tournament && tables > limits::TABLES {
        refuse!(
            "the tournament has {tables} tables, above the limit of {}; use --gauntlet or fewer entrants",
            limits::TABLES
        );
    }
    let tables: usize = settings.variants.iter().map(|variant| 1 + variant.skill_steps().count()).sum();
    if tables > limits::TABLES {
        refuse!(
            "the study has {tables} tables, above the limit of {}; give --skill fewer bots or vary fewer values",
            limits::TABLES
        );
    }
    settings.stop = stopping::read_rule(request, &settings)?;
    Ok((settings, remarks))
}

//! Games and batches as JSON, for Python's pickles. They hold their rules and bots resolved, and their actions.

use super::OwnedGame;
use super::batch::Env;
use super::options::{EnvOptions, Number};
use super::rotation::{Place, Rotation, lineup_of};
use crate::bots::encoding::Setup;
use crate::bots::{BotKind, BotSpec, FunctionBot};
use crate::error::{Error, Result, refuse};
use crate::input::limits;
use crate::notation::{Calls, Origin};
use crate::random::Stream;
use crate::rules::{Options, Rules};
use crate::sim::PLAY_VERSION;
use crate::sim::live::{Bookmark, Lineup, Seated};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Saved<T> {
    format: u32,
    /// Not checked: the games under way replay whatever the bots have become.
    play_version: u32,
    rules: Options,
    players: usize,
    /// 1 without it.
    encoding: Option<u64>,
    content: T,
}

#[derive(Serialize, Deserialize)]
struct SavedGame {
    seed: u64,
    game: u64,
    cards: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    rolls: Vec<u8>,
    calls: Calls,
    actions: Vec<u8>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    sequel: Vec<u8>,
    /// If chance is explicit: the action that waits for it, and its outcomes so far.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    explicit: Option<Waiting>,
}

#[derive(Serialize, Deserialize)]
struct Waiting {
    is_dealt: bool,
    steps: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct SavedEnv {
    options: EnvOptions,
    seed: u64,
    /// The rule sets after the first.
    #[serde(default)]
    more_rules: Vec<(Options, usize)>,
    /// First one for the new games of each rule set.
    lineups: Vec<Vec<Option<BotSpec>>>,
    /// By lineup: its rule set. Without it, that is the first.
    #[serde(default)]
    lineup_rules: Vec<usize>,
    /// By rule set. Without them, each lineup has an agent for each place.
    places: Option<Vec<Vec<Place>>>,
    tables: Vec<SavedTable>,
}

#[derive(Serialize, Deserialize)]
struct SavedTable {
    lineup: usize,
    /// Without it, the seats follow from the places.
    seated: Option<Seated>,
    game: u64,
    actions: Vec<u8>,
    streams: Vec<u128>,
}

fn save(setup: &Setup, content: impl Serialize) -> Result<String> {
    let (rules, players) = (setup.rules.options.clone(), setup.rules.players);
    let encoding = Some(setup.encoding.version().into());
    serde_json::to_string(&Saved {
        format: FORMAT,
        play_version: PLAY_VERSION,
        rules,
        players,
        encoding,
        content,
    })
    .map_err(|cause| Error::new(format!("cannot save the game: {cause}")))
}

fn load<T: DeserializeOwned, U>(text: &str, open: impl FnOnce(Arc<Setup>, T) -> Result<U>) -> Result<U> {
    #[derive(Deserialize)]
    struct Heading {
        format: u32,
    }
    let damaged = |cause: serde_json::Error| Error::input(format!("it is damaged ({cause})"));
    let read = || {
        let Heading { format } = serde_json::from_str(text).map_err(damaged)?;
        if format != FORMAT {
            refuse!("it has format {format}, but this version reads format {FORMAT}; upgrade unolab");
        }
        let saved: Saved<T> = serde_json::from_str(text).map_err(damaged)?;
        open(
            Setup::of(Rules::compile(saved.rules, saved.players)?)
                .with_encoding(saved.encoding.unwrap_or(1))?,
            saved.content,
        )
    };
    read().map_err(|error| error.at("cannot load the saved game"))
}

impl OwnedGame {
    /// The game as JSON, which every later release can load.
    pub fn save(&self) -> Result<String> {
        self.check_has_history("saved or pickled")?;
        let Origin { seed, game, cards, rolls, calls, .. } = self.play.origin().clone();
        let cards = cards.into_iter().map(|face| self.rules().ranks.card(face).to_string()).collect();
        save(
            &self.setup,
            SavedGame {
                seed,
                game,
                cards,
                rolls,
                calls,
                actions: self.play.actions.clone(),
                sequel: self.sequel.clone(),
                explicit: self.waiting_steps().map(|(is_dealt, steps)| Waiting { is_dealt, steps }),
            },
        )
    }

    /// The inverse of [`OwnedGame::save`].
    pub fn load(text: &str) -> Result<Self> {
        load(text, |setup, SavedGame { seed, game, cards, rolls, calls, actions, sequel, explicit }| {
            if matches!(&calls, Calls::ByChance(seats) | Calls::WithPeople { attention: seats, .. } if seats.len() != setup.rules.players)
            {
                refuse!("it is damaged");
            }
            let cards = cards.iter().map(|card| setup.rules.ranks.read_card(card)).collect::<Result<_>>()?;
            let origin = Origin { seed, game, cards, rolls, calls, ..Origin::default() };
            let mut game = Self { sequel, ..Self::replayed(setup, &origin, &actions)? };
            explicit.map_or(Ok(()), |it| game.go_on_explicitly(it.is_dealt, &it.steps)).map(|()| game)
        })
    }
}

impl Env {
    /// Everything that later steps depend on: a text, and the functions, which no text can hold.
    pub fn save(&self) -> Result<(String, Vec<FunctionBot>)> {
        let mut lineups = Vec::from_iter(self.schedule.lineups().cloned());
        let mut save_table = |Bookmark { lineup, seated, game, actions, streams, .. }| {
            let known = lineups.iter().position(|known| Arc::ptr_eq(known, &lineup));
            lineups.extend(known.is_none().then_some(lineup));
            let streams = streams.iter().map(Stream::state).collect();
            SavedTable {
                lineup: known.unwrap_or(lineups.len() - 1),
                seated: Some(seated),
                game,
                actions,
                streams,
            }
        };
        let tables = self.tables.iter().map(|table| save_table(table.bookmark())).collect();
        let agents = lineups.iter().flat_map(|lineup| &lineup.agents);
        let functions = agents.filter_map(|agent| agent.function().cloned()).collect();
        let specs =
            |lineup: &Arc<Lineup>| lineup.agents.iter().map(|agent| agent.spec.as_deref().cloned()).collect();
        let saved = SavedEnv {
            options: self.options.clone(),
            seed: self.seed,
            more_rules: self.setups()[1..]
                .iter()
                .map(|it| (it.rules.options.clone(), it.rules.players))
                .collect(),
            lineups: lineups.iter().map(specs).collect(),
            lineup_rules: lineups.iter().map(|lineup| self.schedule.position_of(&lineup.setup)).collect(),
            places: Some(self.schedule.rotations.iter().map(|it| it.places.clone()).collect()),
            tables,
        };
        Ok((save(&self.setups()[0], saved)?, functions))
    }

    /// The inverse of [`Env::save`].
    pub fn load(text: &str, functions: Vec<FunctionBot>) -> Result<Self> {
        load(text, |setup, saved: SavedEnv| {
            let in_order =
                || vec![Vec::from_iter((0..setup.rules.players as u8).map(|place| vec![(place, 1.0)]))];
            let (places, mut setups) = (saved.places.clone().unwrap_or_else(in_order), vec![setup.clone()]);
            for (options, players) in saved.more_rules.clone() {
                setups.push(
                    Setup::of(Rules::compile(options, players)?).using(setup.encoding.version()).clone(),
                );
            }
            if !saved.is_whole(&places, &setups) {
                refuse!("it is damaged");
            }
            let (SavedEnv { options, seed, mut lineups, lineup_rules, tables, .. }, mut functions) =
                (saved, functions.into_iter());
            for bot in lineups.iter_mut().flatten().flatten() {
                // Whoever loads a pickle lets it run any code, and so any program.
                bot.may_start = true;
                bot.supplied = (bot.kind == BotKind::Function).then(|| functions.next()).flatten();
            }
            let lineup = |(at, specs)| lineup_of(&setups[lineup_rules.get(at).copied().unwrap_or(0)], specs);
            let lineups = lineups.iter().enumerate().map(lineup).collect::<Result<Vec<_>>>()?;
            let rotations = Vec::from_iter(
                lineups.iter().cloned().zip(places).map(|(lineup, places)| Rotation { lineup, places }),
            );
            let bookmark = |SavedTable { lineup, seated, game, actions, streams }| {
                let streams = streams.into_iter().map(Stream::from_state).collect();
                let seated = seated.unwrap_or_else(|| rotations[0].seat(seed, game));
                Bookmark { lineup: lineups[lineup].clone(), seated, seed, game, actions, streams }
            };
            let bookmarks = Vec::from_iter(tables.into_iter().map(bookmark));
            if bookmarks
                .iter()
                .any(|it| it.seated.iter().any(|&agent| usize::from(agent) >= it.lineup.agents.len()))
            {
                refuse!("it is damaged");
            }
            let mut env = Self::with_rotations(options, rotations, seed)?;
            env.restore(&bookmarks)?;
            Ok(env)
        })
    }
}

impl SavedEnv {
    fn is_whole(&self, places: &[Vec<Place>], setups: &[Arc<Setup>]) -> bool {
        let Self { options, lineups, lineup_rules, tables, .. } = self;
        let is_rotation = |(at, places): (usize, &Vec<Place>)| {
            let has_agent =
                |&(agent, _): &(u8, f64)| lineups.get(at).is_some_and(|it| usize::from(agent) < it.len());
            places.len() == setups[at].rules.players
                && lineup_rules.get(at).copied().unwrap_or(0) == at
                && places.iter().all(|place| !place.is_empty() && place.iter().all(has_agent))
        };
        Number::Batch.range().contains(&(options.size as u64))
            && options.threads.is_none_or(|threads| Number::Threads.range().contains(&(threads as u64)))
            && [0, options.size].contains(&tables.len())
            && places.len() == setups.len()
            && places.iter().enumerate().all(is_rotation)
            && lineup_rules.iter().all(|&rules| rules < setups.len())
            && tables.iter().all(|table| table.lineup < lineups.len() && table.game < limits::GAMES << 20)
    }
}

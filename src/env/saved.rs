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
}

#[derive(Serialize, Deserialize)]
struct SavedEnv {
    options: EnvOptions,
    seed: u64,
    /// The first is for new games.
    lineups: Vec<Vec<Option<BotSpec>>>,
    /// Those of the first lineup. Without them, each lineup has an agent for each place.
    places: Option<Vec<Place>>,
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

fn save(rules: &Rules, content: impl Serialize) -> Result<String> {
    let (rules, players) = (rules.options.clone(), rules.players);
    serde_json::to_string(&Saved { format: FORMAT, play_version: PLAY_VERSION, rules, players, content })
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
        open(Setup::of(Rules::compile(saved.rules, saved.players)?), saved.content)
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
            self.rules(),
            SavedGame {
                seed,
                game,
                cards,
                rolls,
                calls,
                actions: self.play.actions.clone(),
                sequel: self.sequel.clone(),
            },
        )
    }

    /// The inverse of [`OwnedGame::save`].
    pub fn load(text: &str) -> Result<Self> {
        load(text, |setup, SavedGame { seed, game, cards, rolls, calls, actions, sequel }| {
            if matches!(&calls, Calls::ByChance(seats) if seats.len() != setup.rules.players) {
                refuse!("it is damaged");
            }
            let cards = cards.iter().map(|card| setup.rules.ranks.read_card(card)).collect::<Result<_>>()?;
            let origin = Origin { seed, game, cards, rolls, calls, ..Origin::default() };
            Ok(Self { sequel, ..Self::replayed(setup, &origin, &actions)? })
        })
    }
}

impl Env {
    /// Everything that later steps depend on: a text, and the functions, which no text can hold.
    pub fn save(&self) -> Result<(String, Vec<FunctionBot>)> {
        let mut lineups = vec![self.rotation.lineup.clone()];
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
        let (lineups, places) = (lineups.iter().map(specs).collect(), Some(self.rotation.places.clone()));
        let saved = SavedEnv { options: self.options.clone(), seed: self.seed, lineups, places, tables };
        Ok((save(&self.setup.rules, saved)?, functions))
    }

    /// The inverse of [`Env::save`].
    pub fn load(text: &str, functions: Vec<FunctionBot>) -> Result<Self> {
        load(text, |setup, saved: SavedEnv| {
            let in_order = || Vec::from_iter((0..setup.rules.players as u8).map(|place| vec![(place, 1.0)]));
            let places = saved.places.clone().unwrap_or_else(in_order);
            if !saved.is_whole(&places, &setup.rules) {
                refuse!("it is damaged");
            }
            let (SavedEnv { options, seed, mut lineups, tables, .. }, mut functions) =
                (saved, functions.into_iter());
            for bot in lineups.iter_mut().flatten().flatten() {
                // Whoever loads a pickle lets it run any code, and so any program.
                bot.may_start = true;
                bot.supplied = (bot.kind == BotKind::Function).then(|| functions.next()).flatten();
            }
            let lineups = lineups.iter().map(|specs| lineup_of(&setup, specs)).collect::<Result<Vec<_>>>()?;
            let rotation = Rotation { lineup: lineups[0].clone(), places };
            let bookmark = |SavedTable { lineup, seated, game, actions, streams }| {
                let streams = streams.into_iter().map(Stream::from_state).collect();
                let seated = seated.unwrap_or_else(|| rotation.seat(seed, game));
                Bookmark { lineup: lineups[lineup].clone(), seated, seed, game, actions, streams }
            };
            let bookmarks = Vec::from_iter(tables.into_iter().map(bookmark));
            if bookmarks
                .iter()
                .any(|it| it.seated.iter().any(|&agent| usize::from(agent) >= it.lineup.agents.len()))
            {
                refuse!("it is damaged");
            }
            let mut env = Self::with_rotation(options, rotation, seed)?;
            env.restore(&bookmarks)?;
            Ok(env)
        })
    }
}

impl SavedEnv {
    fn is_whole(&self, places: &[Place], rules: &Rules) -> bool {
        let Self { options, lineups, tables, .. } = self;
        let has_agent =
            |&(agent, _): &(u8, f64)| lineups.first().is_some_and(|it| usize::from(agent) < it.len());
        Number::Batch.range().contains(&(options.size as u64))
            && options.threads.is_none_or(|threads| Number::Threads.range().contains(&(threads as u64)))
            && [0, options.size].contains(&tables.len())
            && places.len() == rules.players
            && places.iter().all(|place| !place.is_empty() && place.iter().all(has_agent))
            && tables.iter().all(|table| table.lineup < lineups.len() && table.game < limits::GAMES << 20)
    }
}

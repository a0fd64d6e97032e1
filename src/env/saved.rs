//! Games and batches as JSON, for Python's pickles. They hold their rules and bots resolved, and their actions.

use super::OwnedGame;
use super::batch::Env;
use super::chance::{Calls, Origin};
use super::lineup::Lineup;
use super::live_game::Bookmark;
use super::options::{EnvOptions, Number};
use super::setup::Setup;
use crate::bots::BotSpec;
use crate::error::{Error, Result, refuse};
use crate::input::limits;
use crate::random::Stream;
use crate::rules::{Options, Rules};
use crate::sim::PLAY_VERSION;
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
}

#[derive(Serialize, Deserialize)]
struct SavedEnv {
    options: EnvOptions,
    seed: u64,
    /// The first is for new games.
    lineups: Vec<Vec<Option<BotSpec>>>,
    tables: Vec<SavedTable>,
}

#[derive(Serialize, Deserialize)]
struct SavedTable {
    lineup: usize,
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
        let Origin { seed, game, cards, rolls, calls } = self.play.origin().clone();
        let cards = cards.into_iter().map(|face| self.rules().ranks.card(face).to_string()).collect();
        save(self.rules(), SavedGame { seed, game, cards, rolls, calls, actions: self.play.actions.clone() })
    }

    /// The inverse of [`OwnedGame::save`].
    pub fn load(text: &str) -> Result<Self> {
        load(text, |setup, SavedGame { seed, game, cards, rolls, calls, actions }| {
            if matches!(&calls, Calls::ByChance(seats) if seats.len() != setup.rules.players) {
                refuse!("it is damaged");
            }
            let cards = cards.iter().map(|card| setup.rules.ranks.read_card(card)).collect::<Result<_>>()?;
            Self::replayed(setup, &Origin { seed, game, cards, rolls, calls }, &actions)
        })
    }
}

impl Env {
    /// Everything that later steps depend on.
    pub fn save(&self) -> Result<String> {
        let mut lineups = vec![self.lineup.clone()];
        let mut save_table = |Bookmark { lineup, game, actions, streams, .. }| {
            let known = lineups.iter().position(|known| Arc::ptr_eq(known, &lineup));
            lineups.extend(known.is_none().then_some(lineup));
            let streams = streams.iter().map(Stream::state).collect();
            SavedTable { lineup: known.unwrap_or(lineups.len() - 1), game, actions, streams }
        };
        let tables = self.tables.iter().map(|table| save_table(table.bookmark())).collect();
        let specs =
            |lineup: &Arc<Lineup>| lineup.agents.iter().map(|agent| agent.spec.as_deref().cloned()).collect();
        let lineups = lineups.iter().map(specs).collect();
        save(&self.setup.rules, SavedEnv { options: self.options.clone(), seed: self.seed, lineups, tables })
    }

    /// The inverse of [`Env::save`].
    pub fn load(text: &str) -> Result<Self> {
        load(text, |setup, saved: SavedEnv| {
            if !saved.is_whole(&setup.rules) {
                refuse!("it is damaged");
            }
            let SavedEnv { options, seed, mut lineups, tables } = saved;
            // Whoever loads a pickle lets it run any code, and so any program.
            lineups.iter_mut().flatten().flatten().for_each(|bot| bot.may_start = true);
            let lineups = lineups.into_iter().map(|specs| Lineup::of_specs(specs, &setup.rules));
            let lineups = lineups.collect::<Result<Vec<_>>>()?;
            let bookmark = |SavedTable { lineup, game, actions, streams }| {
                let streams = streams.into_iter().map(Stream::from_state).collect();
                Bookmark { lineup: lineups[lineup].clone(), seed, game, actions, streams }
            };
            let mut env = Self::with_lineup(setup, options, lineups[0].clone(), seed)?;
            env.restore(&tables.into_iter().map(bookmark).collect::<Vec<_>>())?;
            Ok(env)
        })
    }
}

impl SavedEnv {
    fn is_whole(&self, rules: &Rules) -> bool {
        let Self { options, lineups, tables, .. } = self;
        Number::Batch.range().contains(&(options.size as u64))
            && options.threads.is_none_or(|threads| Number::Threads.range().contains(&(threads as u64)))
            && [0, options.size].contains(&tables.len())
            && !lineups.is_empty()
            && lineups.iter().all(|places| places.len() == rules.players)
            && tables.iter().all(|table| table.lineup < lineups.len() && table.game < limits::GAMES << 20)
    }
}

//! Plays a list of games side by side, so that a function decides in many of them at once.

use super::asking::ask_functions;
use super::live_game::{Lineup, LiveGame};
use crate::error::{Error, Result};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Each game has searches of its own, which take much memory.
const MOST_WITH_SEARCH: usize = 128;

/// The games to play.
pub(crate) trait Fixtures {
    /// What tells a game from the others.
    type Key;

    fn next(&mut self) -> Option<(Self::Key, Arc<Lineup>)>;

    fn deal(&mut self, key: &Self::Key, lineup: &Arc<Lineup>, game: &mut LiveGame) -> Result<()>;

    /// Comes whenever a game has stopped. Returns whether it is done with; if not, it must wait for a function.
    fn attend(&mut self, key: &Self::Key, game: &mut LiveGame) -> Result<bool>;
}

/// The tables are kept from one list to the next, with the programs that sit at them.
#[derive(Default)]
pub(crate) struct Lanes(Vec<LiveGame>);

impl Lanes {
    /// How many games to play at once with these lineups.
    pub fn width<'l>(lineups: impl Iterator<Item = &'l Lineup> + Clone) -> usize {
        let functions =
            lineups.clone().flat_map(|lineup| &lineup.agents).filter_map(|agent| agent.function());
        match functions.map(|bot| bot.options.batch_size).max().unwrap_or(1) {
            // A program decides one game at a time anyway, and each lane would start a copy of it.
            _ if lineups.clone().any(|lineup| lineup.programs() > 0) => 1,
            width if lineups.clone().any(Lineup::may_take_long) => width.min(MOST_WITH_SEARCH),
            width => width,
        }
    }

    /// The games end in any order.
    pub fn play<F: Fixtures>(&mut self, width: usize, fixtures: &mut F, cancel: &AtomicBool) -> Result<()> {
        let played = self.play_all(width, fixtures, cancel);
        self.0.iter_mut().for_each(LiveGame::leave);
        played
    }

    fn play_all<F: Fixtures>(&mut self, width: usize, fixtures: &mut F, cancel: &AtomicBool) -> Result<()> {
        // Each lane that waits, with its game.
        let mut waiting = Vec::new();
        while waiting.len() < width
            && let Some(key) = self.fill(waiting.len(), fixtures, cancel)?
        {
            waiting.push((waiting.len(), key));
        }
        while !waiting.is_empty() {
            ask_functions(picked(&mut self.0, waiting.iter().map(|&(lane, _)| lane)))?;
            for (lane, key) in std::mem::take(&mut waiting) {
                self.0.get(lane + 2).into_iter().for_each(LiveGame::prefetch_head);
                let game = &mut self.0[lane];
                game.take_answer(cancel)?;
                let key =
                    if fixtures.attend(&key, game)? { self.fill(lane, fixtures, cancel)? } else { Some(key) };
                waiting.extend(key.map(|key| (lane, key)));
            }
        }
        Ok(())
    }

    /// Plays games in a lane until one waits.
    fn fill<F: Fixtures>(
        &mut self,
        lane: usize,
        fixtures: &mut F,
        cancel: &AtomicBool,
    ) -> Result<Option<F::Key>> {
        self.0.get_mut(lane).into_iter().for_each(LiveGame::leave);
        while let Some((key, lineup)) = fixtures.next() {
            if cancel.load(Ordering::Relaxed) {
                return Err(Error::interrupted("interrupted"));
            }
            self.0.resize_with(self.0.len().max(lane + 1), || LiveGame::blank(&lineup));
            fixtures.deal(&key, &lineup, &mut self.0[lane])?;
            if !fixtures.attend(&key, &mut self.0[lane])? {
                return Ok(Some(key));
            }
        }
        Ok(None)
    }
}

/// The games at these rising positions.
pub(crate) fn picked(
    games: &mut [LiveGame],
    positions: impl Iterator<Item = usize>,
) -> impl Iterator<Item = &mut LiveGame> {
    let (mut games, mut next) = (games.iter_mut(), 0);
    positions.filter_map(move |position| games.nth(position - std::mem::replace(&mut next, position + 1)))
}

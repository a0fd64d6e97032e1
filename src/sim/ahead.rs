//! Plays the games of a block in which a function has a seat, many at a time. The worker then measures them in order.

use super::live::{Fixtures, Lanes, Lineup, LiveGame, Tape};
use super::seating::SeatingChart;
use super::{OnFault, Plan};
use crate::error::Result;
use crate::notation::Origin;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

#[derive(Clone, Copy)]
pub(super) struct Fixture {
    pub table: usize,
    pub deal: u64,
    pub game: u64,
}

struct Ahead<'a, I> {
    plan: &'a Plan,
    cancel: &'a AtomicBool,
    fixtures: I,
    tapes: Vec<Option<Tape>>,
}

/// The tapes of those games whose tables have a function, in their order.
pub(super) fn play_ahead(
    plan: &Plan,
    lanes: &mut Lanes,
    fixtures: impl Iterator<Item = Fixture>,
    cancel: &AtomicBool,
) -> Result<Vec<Tape>> {
    let (width, mut ahead) =
        (Lanes::width(plan.lineups()), Ahead { plan, cancel, fixtures, tapes: Vec::new() });
    lanes.play(width, &mut ahead, cancel)?;
    Ok(ahead.tapes.into_iter().flatten().collect())
}

impl<I: Iterator<Item = Fixture>> Fixtures for Ahead<'_, I> {
    type Key = (usize, Fixture);

    fn next(&mut self) -> Option<(Self::Key, Arc<Lineup>)> {
        let (fixture, lineup) =
            self.fixtures.find_map(|it| Some((it, self.plan.tables[it.table].lineup.clone()?)))?;
        self.tapes.push(None);
        Some(((self.tapes.len() - 1, fixture), lineup))
    }

    fn deal(
        &mut self,
        &(_, Fixture { table, deal, game }): &Self::Key,
        lineup: &Arc<Lineup>,
        live: &mut LiveGame,
    ) -> Result<()> {
        let (plan, table) = (self.plan, &self.plan.tables[table]);
        let entries =
            SeatingChart::at_game(table.seating, plan.root, table.rules.sides, game).entries_of(game);
        let seated = std::array::from_fn(|seat| entries[seat % table.rules.sides]);
        live.arena.forfeits = plan.on_fault == OnFault::Forfeit;
        live.arena.clocks = plan.times(deal, lineup.may_take_long()).then(Box::default);
        let origin = Origin { game, own_deal: Some(table.deal(plan.root, deal, game)), ..Origin::default() };
        live.deal(lineup, origin, seated, self.cancel)
    }

    fn attend(&mut self, &(position, _): &Self::Key, game: &mut LiveGame) -> Result<bool> {
        self.tapes[position] = game.play.state.question().is_none().then(|| Tape::of(game));
        Ok(self.tapes[position].is_some())
    }
}

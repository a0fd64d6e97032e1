//! Plays a step's games against a function side by side, so that it gets large batches. The workers then learn from their tapes.

use super::rollouts::{Learner, explore, opening};
use super::worker::{Batch, Batches, GAMES_PER_BATCH, GradientStep};
use crate::bots::encoding::Setup;
use crate::bots::network::general::Activations;
use crate::engine::Pending;
use crate::error::Result;
use crate::notation::Origin;
use crate::sim::live::{Fixtures, Lanes, Lineup, LiveGame, Tape};
use std::ops::Range;
use std::sync::Arc;

/// One thread's part of that.
#[derive(Default)]
pub(super) struct Ahead {
    batches: Batches,
    lanes: Lanes,
}

struct Games<'a> {
    step: &'a GradientStep<'a>,
    /// Those whose rival is a function, with their places among all.
    batches: Vec<(usize, &'a Batch, Arc<Lineup>, Learner<'a>)>,
    /// One for each of their games that has been dealt.
    tapes: Vec<Option<Tape>>,
    scratch: Activations,
}

impl Ahead {
    /// For each of these batches: its games' tapes, or none if its rival is no function.
    pub fn play(&mut self, step: &GradientStep, numbers: Range<u64>) -> Result<Vec<Vec<Tape>>> {
        let all = numbers.map(|number| self.batches.set_up(step, number)).collect::<Result<Vec<_>>>()?;
        let ahead =
            all.iter().enumerate().filter(|(_, batch)| batch.agents.iter().any(|it| it.function().is_some()));
        let batches = Vec::from_iter(ahead.map(|(place, batch)| {
            let lineup = Lineup { setup: Setup::of((*batch.rules).clone()), agents: batch.agents.clone() };
            (place, batch, Arc::new(lineup), batch.learner(step.weights))
        }));
        let width = Lanes::width(batches.iter().map(|it| &*it.2));
        let mut games = Games { step, batches, tapes: Vec::new(), scratch: Activations::default() };
        self.lanes.play(width, &mut games, step.cancel)?;
        let (mut by_batch, mut tapes) =
            (Vec::from_iter(all.iter().map(|_| Vec::new())), games.tapes.into_iter().flatten());
        games
            .batches
            .iter()
            .for_each(|(place, ..)| by_batch[*place].extend(tapes.by_ref().take(GAMES_PER_BATCH as usize)));
        Ok(by_batch)
    }
}

impl Fixtures for Games<'_> {
    type Key = usize;

    fn next(&mut self) -> Option<(usize, Arc<Lineup>)> {
        let (_, _, lineup, _) = self.batches.get(self.tapes.len() / GAMES_PER_BATCH as usize)?;
        self.tapes.push(None);
        Some((self.tapes.len() - 1, lineup.clone()))
    }

    fn deal(&mut self, &key: &usize, lineup: &Arc<Lineup>, live: &mut LiveGame) -> Result<()> {
        let batch = self.batches[key / GAMES_PER_BATCH as usize].1;
        let game = batch.deals().start + key as u64 % GAMES_PER_BATCH;
        let deal = self.step.deal(game);
        let (seated, standing) = opening(&batch.rules, batch.agents.len() - 1, deal);
        let origin =
            Origin { game, own_deal: Some(deal), standing: Some(standing.into()), ..Origin::default() };
        live.deal(lineup, origin, seated, self.step.cancel)
    }

    fn attend(&mut self, &key: &usize, game: &mut LiveGame) -> Result<bool> {
        let (_, batch, _, network) = &self.batches[key / GAMES_PER_BATCH as usize];
        while let Some(Pending { seat, legal }) =
            game.play.state.question().filter(|_| game.play.state.standing.round == 0)
        {
            if game.waits_for_function() {
                return Ok(false);
            }
            self.scratch.clear();
            let view = game.play.state.view(&batch.rules, seat.into());
            let choice = explore(network, &mut self.scratch, &mut game.arena, &batch.agents[0], &view, legal);
            game.step(choice, self.step.cancel)?;
        }
        self.tapes[key] = Some(Tape::of(game));
        Ok(true)
    }
}

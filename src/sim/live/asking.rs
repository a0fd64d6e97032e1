//! Asks each function about all the games that wait for it.

use super::live_game::LiveGame;
use crate::bots::encoding::Setup;
use crate::bots::{Answers, Decisions, FunctionBot, Position, seed_for_user};
use crate::cards::Choice;
use crate::engine::Pending;
use crate::error::{Error, Result};
use crate::input::{counted, listed, quoted};
use crate::random::Purpose;
use std::collections::HashMap;
use std::sync::Arc;

/// The games that a fault of a whole batch names by number.
const NAMED_GAMES: usize = 3;

/// Leaves its answer with each game, for [`LiveGame::take_answer`]. One call serves all tables with the same columns.
pub(crate) fn ask_functions<'g>(waiting: impl IntoIterator<Item = &'g mut LiveGame>) -> Result<()> {
    let (mut batches, mut places) =
        (Vec::<(FunctionBot, Vec<_>)>::new(), HashMap::<_, _, rustc_hash::FxBuildHasher>::default());
    for game in waiting {
        let Some(bot) = game.agent(game.play.state.pending.seat.into()).function() else { continue };
        let key = (Arc::as_ptr(&bot.function).addr(), setup(bot, game).encoding.fingerprint);
        let place = *places.entry(key).or_insert_with(|| {
            batches.push((bot.clone(), Vec::new()));
            batches.len() - 1
        });
        batches[place].1.push(game);
    }
    for (bot, games) in &mut batches {
        for (answer, game) in ask(bot, games)?.into_iter().zip(games) {
            match answer {
                Ok(choice) => game.answer = Some(choice),
                Err(fault) => {
                    let seat = game.play.state.pending.seat.into();
                    game.arena
                        .fail(&game.lineup.agents, seat, fault)
                        .map_err(|error| error.in_game(game.number))?
                }
            }
        }
    }
    Ok(())
}

/// The bot's choice for the seat to act in each game, or why that is not legal. The games must have the same columns.
pub(crate) fn ask(bot: &FunctionBot, games: &mut [&mut LiveGame]) -> Result<Vec<Result<Choice>>> {
    let mut choices = Vec::with_capacity(games.len());
    for games in games.chunks_mut(bot.options.batch_size) {
        let answers =
            bot.function.act(decisions(bot, games)).and_then(|answers| match answers.actions.len() {
                found if found == games.len() => Ok(answers),
                found => Err(Error::input(format!(
                    "it gave {} for {}",
                    counted(found as u64, "action"),
                    counted(games.len() as u64, "row")
                ))),
            });
        let Answers { actions, time } = answers.map_err(|error| in_batch(error, bot, games))?;
        let time = time / games.len() as u32;
        for (game, number) in games.iter_mut().zip(actions) {
            let question = question(game);
            game.offered = None;
            game.arena.add_time(question.seat.into(), time);
            choices.push(setup(bot, game).encoding.require(question, number));
        }
    }
    Ok(choices)
}

fn setup<'g>(bot: &FunctionBot, game: &'g LiveGame) -> &'g Arc<Setup> {
    game.lineup.setup.using(bot.options.encoding)
}

fn question(game: &LiveGame) -> Pending {
    let pending = game.play.state.pending;
    Pending { legal: game.offered.unwrap_or(pending.legal), ..pending }
}

fn decisions(bot: &FunctionBot, games: &mut [&mut LiveGame]) -> Decisions {
    let (rows, encoding) = (games.len(), &setup(bot, games[0]).encoding);
    let (features, actions) = (encoding.features().len(), encoding.actions().len());
    let mut all = Decisions {
        rows,
        observation: vec![0; rows * features],
        action_mask: vec![false; rows * actions],
        positions: Vec::new(),
    };
    let cells = all.observation.chunks_exact_mut(features).zip(all.action_mask.chunks_exact_mut(actions));
    for (row, (observation, mask)) in cells.enumerate() {
        games.get(row + 2).into_iter().for_each(|game| game.prefetch_head());
        let game = &mut *games[row];
        let (setup, question) = (setup(bot, game), question(game));
        game.play.observe(setup, question.seat.into(), observation);
        setup.encoding.write_mask(Some(question), mask);
        all.positions.extend(bot.options.wants_positions.then(|| position(bot, game)));
    }
    all
}

fn position(bot: &FunctionBot, game: &mut LiveGame) -> Position {
    let (seat, origin) = (usize::from(game.play.state.pending.seat), game.play.origin().clone());
    let known = game.slots.iter().find(|(holder, _)| *holder == seat).map(|(_, slot)| slot.number());
    Position {
        slot: known.unwrap_or_else(|| game.slots.push_mut((seat, bot.new_slot())).1.number()),
        is_first: known.is_none(),
        seed: seed_for_user(&mut origin.deal().stream(Purpose::Bot(seat))),
        setup: setup(bot, game).clone(),
        origin,
        actions: game.play.actions.clone(),
    }
}

/// No row is more at fault than another, so no seat can forfeit for it.
fn in_batch(error: Error, bot: &FunctionBot, games: &[&mut LiveGame]) -> Error {
    let error = error.at(format!("bot {} failed", quoted(&bot.options.name)));
    let mut numbers = Vec::from_iter(games.iter().take(NAMED_GAMES).map(|game| game.number.to_string()));
    numbers.extend((games.len() > NAMED_GAMES).then(|| format!("{} more", games.len() - NAMED_GAMES)));
    match games {
        [only] => error.in_game(only.number),
        _ => error.at(format!("in one batch of game {}", listed(&numbers, "and"))),
    }
}

//! What `benches/` measures beyond the library's interface. It needs the feature `bench`.

use crate::bots::network::Evaluator;
use crate::bots::{BotSpec, Context, Mcts, Never, Strategy, Tuning, search};
use crate::engine::{DrawReason, Event, Game};
use crate::error::Result;
use crate::random::Stream;
use std::path::Path;
use std::sync::atomic::AtomicBool;

/// Each call searches the first decision of a game with the bot `mcts:...`, and returns the turns simulated.
pub fn searcher<'a>(game: &'a Game, bot: &str) -> Result<impl FnMut() -> u64 + use<'a>> {
    let view = game.view(game.to_act().unwrap_or(0)).expect("the seat to act has a view");
    let spec = BotSpec::parse(bot, Path::new(""), &view.rules.options, view.rules.players)?;
    let tuning = Tuning::from_fn(|name| spec.param(name));
    let evaluator = Evaluator::new(&spec.load_network()?, Never::default(), view.rules);
    let mut mcts = Mcts::new(
        tuning,
        evaluator.with_shortcuts_if(tuning.takes_shortcuts(), view.rules),
        Never::default(),
        view.rules,
    );
    // It would otherwise take the other hands to have no card that fits.
    for seat in (0..view.rules.players).flat_map(|seat| std::iter::repeat_n(seat, view.hand_size(seat))) {
        mcts.observe(&view, Event::Drew { seat, card: None, reason: DrawReason::Deal });
    }
    let (mut stream, cancel) = (Stream::new(0), AtomicBool::new(false));
    Ok(move || {
        search(&mut mcts, &view, game.legal().legal, &mut Context { stream: &mut stream, cancel: &cancel }).1
    })
}

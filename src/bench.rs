//! Internals for `benches/`. This is no part of the public interface, and may change in any release.

use crate::bots::info_state::InfoState;
use crate::bots::{Beliefs, BotSpec, Context, Determinizer, Mcts, Never, Strategy, Tuning, search};
use crate::engine::{DrawReason, Event, Game, View};
use crate::error::Result;
use crate::random::Stream;
use std::path::Path;
use std::sync::atomic::AtomicBool;

fn deciding_view<'a>(game: &'a Game) -> View<'a> {
    game.view(game.to_act().unwrap_or(0)).unwrap_or_else(|| unreachable!("every table has a seat 0"))
}

/// Tells a bot of the other hands, which it would otherwise take to have no card that fits.
fn deal_events(view: &View, observe: impl FnMut(Event)) {
    let cards = (0..view.rules.players).flat_map(|seat| std::iter::repeat_n(seat, view.hand_size(seat)));
    cards.map(|seat| Event::Drew { seat, card: None, reason: DrawReason::Deal }).for_each(observe);
}

/// How many different cards the deciding seat could play on a free turn.
pub fn legal_cards(game: &Game) -> u32 {
    let view = deciding_view(game);
    view.table.playable(view.rules, view.held()).count()
}

/// Each call samples a world for the game's decision.
pub fn sampler<'a>(game: &'a Game) -> impl FnMut() -> usize + 'a {
    let view = deciding_view(game);
    let (mut determinizer, mut info, mut stream) =
        (Determinizer::new(), InfoState::new(view.rules), Stream::new(0));
    deal_events(&view, |event| info.observe(&view, event));
    determinizer.prepare(&view, game.legal().legal, &info);
    let beliefs = Beliefs::new(&Tuning::from_fn(|_| None));
    move || {
        let types = beliefs.sample_types(&view, &mut stream);
        determinizer.sample(view.rules, view.rules.scope, &info, (&beliefs, &types), &mut stream).pile.len()
    }
}

/// Each call searches the game's decision with the bot `mcts:...`, and returns the turns simulated.
pub fn searcher<'a>(game: &'a Game, bot: &str) -> Result<impl FnMut() -> u64 + use<'a>> {
    let view = deciding_view(game);
    let spec = BotSpec::parse(bot, Path::new(""), &view.rules.options, view.rules.players)?;
    let mut mcts = Mcts::new(
        Tuning::from_fn(|name| spec.param(name)),
        &spec.load_network()?,
        Never::default(),
        view.rules,
    );
    deal_events(&view, |event| mcts.observe(&view, event));
    let (mut stream, cancel) = (Stream::new(0), AtomicBool::new(false));
    Ok(move || {
        search(&mut mcts, &view, game.legal().legal, &mut Context { stream: &mut stream, cancel: &cancel }).1
    })
}

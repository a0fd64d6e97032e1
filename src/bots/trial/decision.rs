//! Tries the choices of one decision, each in the same few worlds.

use super::forecast::{Forecast, Totals};
use super::playout::Playouts;
use super::prospects::Appraiser;
use super::{Summary, thumb};
use crate::bots::seat_chance::SeatChance;
use crate::cards::{Choice, Choices, Faces, MAX_SEATS, Scope};
use crate::engine::{Determinizer, InfoState, Legal, Phase, State, View};
use crate::random::{Stream, mix};
use std::cell::RefCell;

/// Where chance or hidden cards matter: the worlds for a card to play, for a card that a script asks for, and for
/// a script's other questions. A choice that ends the round in some worlds and not in others gets the most.
const WORLDS: (usize, usize, usize) = (3, 2, 6);
/// The events after which a decision begins no further world.
const BUDGET: u32 = 2000;
/// It settles ties, in cards.
const THUMB: f32 = 0.02;

/// Room for trials. It is too large for each game of a batch to have its own, and holds nothing between two decisions.
struct Workspace {
    determinizer: Determinizer,
    states: [State; 3],
    totals: [Totals; Choice::COUNT],
}

thread_local! {
    static WORKSPACE: RefCell<Workspace> = RefCell::new(Workspace {
        determinizer: Determinizer::new(),
        states: std::array::from_fn(|_| State::new()),
        totals: [Totals::default(); _],
    });
}

impl Summary {
    /// Calls `each` for the choices in `tried`, in their order. The result follows from the view and `info` alone.
    #[inline(never)]
    pub fn forecast(
        &self,
        view: &View,
        info: Option<&InfoState>,
        legal: Legal,
        tried: Choices,
        each: &mut dyn FnMut(Choice, Forecast),
    ) {
        let (rules, nothing) = (view.rules, std::cell::LazyCell::new(|| InfoState::new(view.rules.ranks)));
        let info = info.unwrap_or_else(|| &nothing);
        let mut familiar: [Faces; MAX_SEATS] =
            std::array::from_fn(|seat| info.known[seat].faces(Scope::Full));
        familiar[view.seat] = familiar.iter().fold(view.held() | legal.cards(), |all, &faces| all | faces);
        let mut playouts =
            Playouts::new(Appraiser { rules, worths: &self.worths, viewer: view.seat, familiar }, BUDGET, 1);
        let (seed, is_in_script) = (seed_of(view), view.table.script.is_some());
        let worlds = match is_in_script {
            _ if self.is_certain(view, legal, tried) => 1,
            false => WORLDS.0,
            true if legal.phase.asks_cards() => WORLDS.1,
            true => WORLDS.2,
        };
        WORKSPACE.with_borrow_mut(|Workspace { determinizer, states: [world, game, spare], totals }| {
            let (totals, stream) = (&mut totals[..tried.count()], &mut Stream::new(seed));
            totals.fill(Totals::default());
            determinizer.prepare(view, legal, info);
            for nth in 0..WORLDS.2 {
                determinizer.sample(world, rules, Scope::Full, stream, |_, _, _| None);
                world.end_after(u32::from(legal.phase == Phase::JumpIn));
                for (choice, totals) in tried.iter().zip(&mut *totals) {
                    game.copy_from(world, rules, Scope::Full);
                    let change = playouts.play(game, Some(spare), choice, SeatChance::nth(seed, nth), None);
                    totals.add(rules, view.seat, &change);
                }
                if playouts.budget == 0 || nth + 1 >= worlds && !totals.iter().any(Totals::is_gamble) {
                    break;
                }
            }
            let favorite = if is_in_script { thumb::favorite(view, legal) } else { None };
            for (choice, totals) in tried.iter().zip(&*totals) {
                let mean = totals.mean();
                each(
                    choice,
                    Forecast { gain: mean.gain + THUMB * f32::from(favorite == Some(choice)), ..mean },
                );
            }
        });
    }
}

/// A network draws no random numbers, so the position itself picks the worlds.
fn seed_of(view: &View) -> u64 {
    let counts = [view.turns() as usize, view.draw_pile_size(), view.seat, view.table.top.index()];
    let held = view.held().iter().map(|face| face.index());
    counts.into_iter().chain(held).fold(0, |hash, count| mix(hash ^ count as u64))
}

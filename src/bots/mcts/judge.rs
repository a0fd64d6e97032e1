//! How a search values a position that is not yet won.

use crate::bots::greedy::{Greedy, choose_greedily};
use crate::bots::network::Mind;
use crate::bots::network::general::merit;
use crate::cards::{Choice, Choices, Seats};
use crate::engine::{Legal, State, View};
use crate::random::Stream;
use crate::rules::Rules;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Judge {
    /// A tree, a short rollout, and a general network's estimate of the team's merit.
    General,
    /// The same with a network of format 1, which estimates only the seat's own chance to win the round.
    Early,
    /// `greedy` plays the round to its end. No network of format 1 has met a hand limit, and one would hoard up to it.
    PlayOut,
}

impl Judge {
    pub fn of(mind: &Mind, rules: &Rules) -> Self {
        match (mind.is_general(), rules.options.has_knockouts()) {
            (true, _) => Self::General,
            (_, true) => Self::PlayOut,
            _ => Self::Early,
        }
    }

    /// What the network's value means for the viewer's team.
    #[inline(always)]
    pub fn of_estimate(self, view: &View, value: f32) -> f32 {
        if self == Self::Early { with_partners(view, value) } else { value }
    }

    /// `None` while the round goes on.
    #[inline(always)]
    pub fn of_result(self, game: &State, rules: &Rules, seat: usize) -> Option<f32> {
        let outcome = game.outcome(rules)?;
        Some(if self == Self::General { merit(game, rules, seat) } else { outcome.payoff(seat) as f32 })
    }
}

/// The head start of `greedy`'s favorite, as a logit. A whole game is far noisier than an estimate, so it is large.
const FAVORITE_LOGIT: f32 = 8.0;

/// Calls `each` with every legal choice and a logit that falls with its place in `greedy`'s order.
pub(super) fn rank_by(
    model: &Greedy,
    view: &View,
    mut legal: Legal,
    stream: &mut Stream,
    mut each: impl FnMut(Choice, f32),
) {
    for place in 0.. {
        let choice = choose_greedily(model, view, legal, stream);
        if !legal.choices.has(choice) {
            break;
        }
        each(choice, if place == 0 { FAVORITE_LOGIT } else { -(place as f32) / 8.0 });
        legal.choices = legal.choices & !Choices::of(choice);
    }
    // `greedy` never considers some choices, such as a swap with a partner.
    legal.choices.iter().for_each(|choice| each(choice, -FAVORITE_LOGIT));
}

/// The team's chance to win, given the viewer's own. The rest goes to the other seats by the sizes of their hands.
#[inline(always)]
fn with_partners(view: &View, own_chance: f32) -> f32 {
    if !view.rules.has_teams() {
        return own_chance;
    }
    let others = view.table.ring.present.without(view.seat);
    let strength =
        |seats: Seats| seats.iter().map(|seat| 1.0 / (f32::from(view.table.size(seat)) + 1.0)).sum::<f32>();
    own_chance + (1.0 - own_chance) * strength(others & view.rules.team_seats(view.seat)) / strength(others)
}

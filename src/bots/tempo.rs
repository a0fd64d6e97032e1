//! Which cards gain time.

use crate::cards::{Faces, Scope};
use crate::rules::{EffectKind, Rules};

/// The faces that cost another seat its turn, or give their player another.
#[inline(always)]
pub(super) fn tempo_faces(rules: &Rules, two_seats: bool, scope: Scope) -> Faces {
    use EffectKind::{Again, Draw, Pickup, Reverse, ReverseDraw, ReverseSkip, Roulette, Skip};
    let of = |kind| rules.with_effect(kind).within(scope);
    let further = if scope.is_full() { of(ReverseDraw) | of(Roulette) } else { Faces::NONE };
    let reverses = of(Reverse).when(two_seats & rules.options.two_player_reverse_skips);
    of(Skip) | of(Draw) | of(Pickup) | of(ReverseSkip) | of(Again) | reverses | further
}

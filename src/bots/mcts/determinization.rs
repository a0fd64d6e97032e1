//! Determinization: samples whole games, or worlds, that fit a seat's view and information state.

use super::beliefs::{Beliefs, OpponentTypes};
use crate::bots::info_state::InfoState;
use crate::cards::{MAX_SEATS, Scope};
use crate::engine::{Legal, State, View};
use crate::random::Stream;
use crate::rules::Rules;

/// Tries for a card that follows the odds, before any card will do.
const TRIES: usize = 64;

pub(crate) struct Determinizer {
    /// Has the cards that are known to be in a hand or set aside, and in the pile those that can be anywhere.
    base: State,
    world: State,
    viewer: usize,
    /// By seat: the cards that `base` lacks in its hand.
    unknown: [u16; MAX_SEATS],
    unknown_aside: usize,
}

impl Determinizer {
    pub fn new() -> Self {
        Self { base: State::new(), world: State::new(), viewer: 0, unknown: [0; MAX_SEATS], unknown_aside: 0 }
    }

    pub fn prepare(&mut self, view: &View, legal: Legal, info: &InfoState) {
        (self.viewer, self.unknown) = (view.seat, [0; MAX_SEATS]);
        self.base.fill_from_view(view, legal);
        let mut loose = view.unseen();
        for seat in view.table.ring.present.without(view.seat).iter() {
            let hand = &info.hands[seat];
            (self.base.hands[seat], self.unknown[seat]) =
                (hand.known, view.table.size(seat) - hand.known_size);
            hand.known.each_copy().for_each(|face| loose.remove(face));
        }
        self.base.aside = info.aside;
        self.unknown_aside = view.set_aside_size() - info.aside.each_copy().count();
        info.aside.each_copy().chain(info.pooled.each_copy()).for_each(|face| loose.remove(face));
        self.base.pile.clear();
        self.base.pile.extend(loose.each_copy());
    }

    /// A world whose hands are as likely as they would be if the seats played in these opponent types.
    #[inline(always)]
    pub fn sample(
        &mut self,
        rules: &Rules,
        scope: Scope,
        info: &InfoState,
        (beliefs, types): (&Beliefs, &OpponentTypes),
        stream: &mut Stream,
    ) -> &State {
        self.world.copy_from(&self.base, rules, scope);
        let unknown = if scope.is_full() { self.deal_pooled(info, stream) } else { self.unknown };
        let world = &mut self.world;
        for seat in world.public.ring.present.without(self.viewer).iter() {
            let cards = beliefs.cards(seat, types[seat]);
            for place in 0..usize::from(unknown[seat]) {
                let mut position = stream.below(world.pile.len());
                if let Some(odds) = cards.get(place) {
                    for _ in 0..TRIES {
                        if stream.chance(odds.chance_to_keep(world.pile.as_slice()[position]).into()) {
                            break;
                        }
                        position = stream.below(world.pile.len());
                    }
                }
                world.hands[seat].add(world.pile.take(position).within(scope));
            }
        }
        for _ in 0..self.unknown_aside {
            world.aside.add(world.pile.take(stream.below(world.pile.len())));
        }
        world.judge_wild4(rules);
        world
    }

    /// Gives each card that is known to be in some other hand a free place there, and returns the places left.
    fn deal_pooled(&mut self, info: &InfoState, stream: &mut Stream) -> [u16; MAX_SEATS] {
        let mut places = self.unknown;
        for face in info.pooled.each_copy() {
            let mut place = stream.below(usize::from(places.iter().sum::<u16>())) as u16;
            for (seat, free) in places.iter_mut().enumerate() {
                if place < *free {
                    *free -= 1;
                    self.world.hands[seat].add(face);
                    break;
                }
                place -= *free;
            }
        }
        places
    }
}

//! Determinization: samples whole games, or worlds, that fit a seat's view and information state.

use super::{InfoState, Legal, Phase, State, View, Zone};
use crate::cards::{Face, Faces, Hand, MAX_SEATS, Scope};
use crate::random::Stream;
use crate::rules::Rules;

/// Tries for a card that follows the odds, before any card will do.
const TRIES: usize = 64;

pub(crate) struct Determinizer {
    /// Has the cards that are known to be in a hand or set aside, and in the pile those that can be anywhere.
    base: State,
    /// By seat: the cards that `base` lacks in its hand, or on the way there.
    unknown: [u16; MAX_SEATS],
    unknown_aside: usize,
    pub(super) pooled: Hand,
    viewer: usize,
    /// A seat that the viewer is taking from, and the faces of which it has seen all.
    looked_at: (usize, Faces),
}

impl Determinizer {
    pub fn new() -> Self {
        let base = State::new();
        Self {
            pooled: base.aside,
            base,
            unknown: [0; MAX_SEATS],
            unknown_aside: 0,
            viewer: 0,
            looked_at: (0, Faces::NONE),
        }
    }

    /// For the viewer's decision. `info` may be an onlooker's, or empty.
    pub fn prepare(&mut self, view: &View, legal: Legal, info: &InfoState) {
        self.base.fill_from_view(view, legal);
        let mut loose = view.unseen();
        self.unknown = [0; MAX_SEATS];
        for seat in view.table.ring.present.without(view.seat).iter() {
            self.base.hands[seat] = info.known[seat];
            self.unknown[seat] = view.table.size(seat) - info.known_sizes[seat];
            info.known[seat].each_copy().for_each(|face| loose.remove(face));
            if view.rules.program.needs.has_hidden_zones() {
                self.base.secrets[seat].passing = info.passing[seat];
                self.unknown[seat] +=
                    view.scripting.passing_sizes[seat] - info.passing[seat].count_among(Faces::ANY) as u16;
                info.passing[seat].each_copy().for_each(|face| loose.remove(face));
            }
        }
        let step = &view.scripting.run.step;
        let (holder, is_taking) = (usize::from(step.other), legal.phase == Phase::Take);
        (self.viewer, self.looked_at) = (view.seat, (holder, step.fitting.when(is_taking)));
        for face in legal.cards().when(is_taking).iter().filter(|&face| !info.knows(holder, face)) {
            self.base.hands[holder].add(face);
            self.unknown[holder] -= 1;
            loose.remove(face);
        }
        (self.base.aside, self.pooled) = (info.aside, Hand::empty(view.rules.ranks));
        self.unknown_aside = view.set_aside_size() - info.aside.each_copy().count();
        info.aside.each_copy().for_each(|face| loose.remove(face));
        // What an onlooker takes for pooled may be in the viewer's own hand.
        let room = self.unknown.iter().sum::<u16>().into();
        let pooled = info.pooled.each_copy().filter(|&face| loose.remove_if_held(face));
        pooled.take(room).for_each(|face| self.pooled.add(face));
        self.base.pile.extend(loose.each_copy());
    }

    /// Makes `world` a sample. A belief about a seat's nth unknown card comes in through `chance_to_keep`:
    /// cards that are picked evenly, and kept with that chance, follow it.
    #[inline(always)]
    pub fn sample(
        &self,
        world: &mut State,
        rules: &Rules,
        scope: Scope,
        stream: &mut Stream,
        chance_to_keep: impl Fn(usize, usize, Face) -> Option<f32>,
    ) {
        world.copy_from(&self.base, rules, scope);
        let unknown = if scope.is_full() { self.deal_pooled(world, stream) } else { self.unknown };
        for seat in world.public.ring.seats() {
            for nth in 0..usize::from(unknown[seat]) {
                let mut position = stream.below(world.pile.len());
                for _ in 0..TRIES {
                    let face = world.pile.as_slice()[position];
                    let is_lacking =
                        scope.is_full() && seat == self.looked_at.0 && self.looked_at.1.has(face);
                    let chance = if is_lacking { Some(0.0) } else { chance_to_keep(seat, nth, face) };
                    if chance.is_none_or(|chance| stream.chance(chance.into())) {
                        break;
                    }
                    position = stream.below(world.pile.len());
                }
                world.hands[seat].add(world.pile.take(position).within(scope));
            }
        }
        for _ in 0..self.unknown_aside {
            world.aside.add(world.pile.take(stream.below(world.pile.len())));
        }
        if scope.is_full() && rules.program.needs.has_hidden_zones() {
            self.fill_secrets(world, stream);
        }
        world.judge_wild4(rules);
    }

    /// The cards of a sample that could lie elsewhere. No card may be on its way to a hand.
    pub(super) fn loose_cards(&self, world: &State) -> Vec<(Zone, Face)> {
        let hands = world
            .public
            .ring
            .seats()
            .map(|seat| (Zone::Hand(seat), world.hands[seat], &self.base.hands[seat]));
        let mut loose = Vec::from_iter(world.pile.as_slice().iter().map(|&face| (Zone::DrawPile, face)));
        for (zone, mut cards, known) in hands.chain([(Zone::Aside, world.aside, &self.base.aside)]) {
            known.each_copy().for_each(|face| cards.remove(face));
            loose.extend(cards.each_copy().map(|face| (zone, face)));
        }
        loose
    }

    /// Makes `world` the sample with these loose cards. Returns whether the pooled cards are all in hands.
    pub(super) fn arrange(&self, world: &mut State, rules: &Rules, loose: &[(Zone, Face)]) -> bool {
        world.copy_from(&self.base, rules, Scope::Full);
        world.pile.clear();
        let mut pooled = self.pooled;
        for &(zone, face) in loose {
            match zone {
                Zone::Hand(seat) => {
                    world.hands[seat].add(face);
                    pooled.remove_if_held(face);
                }
                Zone::Aside => world.aside.add(face),
                _ => world.pile.push(face),
            }
        }
        world.judge_wild4(rules);
        pooled.faces(Scope::Full).is_empty()
    }

    /// Picks which of a seat's cards are still on their way to it, and which it has drawn in this turn.
    #[inline(never)]
    fn fill_secrets(&self, world: &mut State, stream: &mut Stream) {
        let mut take_any = |cards: &mut Hand| {
            let face = cards.each_copy().nth(stream.below(cards.count_among(Faces::ANY) as usize))?;
            cards.remove(face);
            Some(face)
        };
        for seat in world.public.ring.present.without(self.viewer).iter() {
            let (hand, secrets) = (&mut world.hands[seat], &mut world.secrets[seat]);
            let mut unknown = *hand;
            self.base.hands[seat].each_copy().for_each(|face| unknown.remove(face));
            let on_the_way = hand.count_among(Faces::ANY) - u32::from(world.public.sizes[seat]);
            for face in (0..on_the_way).map_while(|_| take_any(&mut unknown)) {
                hand.remove(face);
                secrets.passing.add(face);
            }
            (0..world.scripting.drawn_sizes[seat])
                .map_while(|_| take_any(&mut unknown))
                .for_each(|face| secrets.drawn.add(face));
        }
    }

    /// Gives each card that is known to be in some other hand a free place there, and returns the places left.
    fn deal_pooled(&self, world: &mut State, stream: &mut Stream) -> [u16; MAX_SEATS] {
        let mut places = self.unknown;
        for face in self.pooled.each_copy() {
            let mut place = stream.below(usize::from(places.iter().sum::<u16>())) as u16;
            for (seat, free) in places.iter_mut().enumerate() {
                if place < *free {
                    *free -= 1;
                    world.hands[seat].add(face);
                    break;
                }
                place -= *free;
            }
        }
        places
    }
}

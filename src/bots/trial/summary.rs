//! What the scripts of a rule set usually do, measured once. It also tells which choices need a trial of their own.

use super::counters::Uneven;
use super::forecast::Totals;
use super::likeness::{Likeness, Signs};
use super::playout::{Change, Playouts, Witness};
use super::prospects::{Appraiser, Worths, gain_in_cards};
use super::samples;
use crate::bots::seat_chance::SeatChance;
use crate::cards::{Choice, Choices, Face, Faces, RankSlot, Scope};
use crate::engine::{Legal, Phase, State, View};
use crate::rules::script::Source;
use crate::rules::{AttackKind, Effect, EffectKind, Rules};
use std::sync::Arc;

/// In cards. A gain that varies by less than this between positions is taken to be always the same.
const STEADY: f32 = 0.5;
/// The events for each card, after which it is tried in no further position.
const BUDGET: u32 = 100_000;

pub(crate) struct Summary {
    /// The rules with the most similar named effect in place of each card's script. Bots read cards by these.
    pub stand_in: Rules,
    /// The faces whose play does more than their stand-in says, and not always the same.
    pub tried: Faces,
    /// Those whose script goes alike whatever the hidden cards and chance.
    pub(super) certain: Faces,
    /// By rank, in cards: what its script gains on average, and how much more that is than its stand-in gains.
    pub usual_gains: [f32; RankSlot::COUNT],
    pub surpluses: [f32; RankSlot::COUNT],
    pub(super) worths: Worths,
}

impl Summary {
    /// `None` for rules that are not scripted. It depends on the rules alone.
    pub fn of(rules: &Rules) -> Option<Arc<Self>> {
        rules.is_scripted.then(|| rules.measured(Self::measure))
    }

    /// Whether any script does more than a named effect.
    pub fn has_own_scripts(&self) -> bool {
        !self.tried.is_empty() || self.stand_in.options.has_scripts()
    }

    fn measure(rules: &Rules) -> Self {
        let (mut worths, mut uneven) = (Worths::of_plain_cards(rules), Uneven::default());
        let positions = if rules.options.has_scripts() {
            samples::positions(rules, |game| uneven.note(rules, game))
        } else {
            Vec::new()
        };
        let (scripted, mut effects) =
            (rules.with_effect(EffectKind::Script), [Effect::None; RankSlot::COUNT]);
        let slots = || rules.ranks.slots().filter(|&slot| !scripted.of_rank(slot).is_empty());
        let (mut bench, mut certain) = (Bench::new(&positions), Faces::NONE);
        let twins = if scripted.is_empty() { Vec::new() } else { samples::twins(rules, &positions) };
        for slot in slots() {
            let (effect, is_certain) =
                bench.classify(rules, &worths, &twins, scripted.of_rank(slot), &mut uneven);
            effects[slot.index()] = effect;
            certain |= scripted.of_rank(slot).when(is_certain);
        }
        let stand_in = rules.with_named_effects(|slot| effects[slot.index()]);
        worths.counters = uneven.worths(rules, &worths, &positions);

        let mut tried = rules.ranks.faces().when(bench.after_turn_heeds_the_card(rules, &worths));
        let (mut usual_gains, mut surpluses) = ([0.0; RankSlot::COUNT], [0.0; RankSlot::COUNT]);
        for slot in slots() {
            let (usual_gain, surplus) = bench.compare(rules, &stand_in, &worths, scripted.of_rank(slot));
            (usual_gains[slot.index()], surpluses[slot.index()]) = (usual_gain, surplus.unwrap_or(0.0));
            tried |= scripted.of_rank(slot).when(surplus.is_none());
        }
        for (worth, gain) in worths.ranks.iter_mut().zip(usual_gains) {
            *worth = (*worth + 0.15 * gain).clamp(-0.5, 0.8);
        }
        Self { stand_in, tried, certain: certain | !scripted, usual_gains, surpluses, worths }
    }

    /// The choices that only a trial can judge.
    #[inline(always)]
    pub fn to_try(&self, view: &View, legal: Legal) -> Choices {
        let answering = view.rules.program.answering.when(view.table.attack != AttackKind::None);
        match legal.phase {
            _ if view.table.script.is_some() => legal.choices,
            Phase::Free | Phase::Drawn | Phase::JumpIn | Phase::Attacked => {
                Choices::of_faces(legal.cards() & (self.tried | answering))
            }
            Phase::Color => legal.choices.when(
                (self.tried & view.rules.with_effect(EffectKind::Script) | answering).has(view.table.top),
            ),
            _ => Choices::NONE,
        }
    }

    /// Whether one world is enough for these choices.
    pub(super) fn is_certain(&self, view: &View, legal: Legal, tried: Choices) -> bool {
        match view.table.script {
            Some(Source::Effect(rank)) => !self.certain.of_rank(rank).is_empty(),
            Some(_) => false,
            None if legal.phase == Phase::Color => self.certain.has(view.table.top),
            None => (tried.faces() & !self.certain).is_empty(),
        }
    }

    /// In cards: what a seat's counters and turns to miss add to its burden.
    pub fn burden_of_marks(&self, view: &View, seat: usize) -> f32 {
        self.worths.of_marks(view.scripting, seat)
    }
}

/// Tries cards in the sample positions.
struct Bench<'a> {
    positions: &'a [State],
    states: Box<[State; 2]>,
    budget: u32,
}

impl<'a> Bench<'a> {
    fn new(positions: &'a [State]) -> Self {
        Self { positions, states: Box::new([State::new(), State::new()]), budget: 0 }
    }

    /// The seat to move gets one more card, and plays it whether it matches or not.
    fn play(
        &mut self,
        rules: &Rules,
        worths: &Worths,
        position: &State,
        face: Face,
        chance: SeatChance,
        witness: Witness,
    ) -> Change {
        let ([game, spare], viewer) = (&mut *self.states, position.public.seat());
        let mut familiar = [Faces::NONE; _];
        familiar[viewer] = position.hand(viewer).faces(Scope::Full);
        game.copy_from(position, rules, Scope::Full);
        game.hands[viewer].add(face);
        game.public.sizes[viewer] += 1;
        game.end_after(0);
        let mut playouts = Playouts::new(Appraiser { rules, worths, viewer, familiar }, self.budget, 1);
        let change = playouts.play(game, Some(spare), Choice::of_face(face), chance, witness);
        self.budget = playouts.budget;
        change
    }

    /// Calls `each` with a position's number and one of the faces, for as long as the budget lasts.
    fn for_each_position(&mut self, faces: Faces, mut each: impl FnMut(&mut Self, usize, Face)) {
        self.budget = BUDGET;
        for nth in 0..self.positions.len() {
            if self.budget > 0 {
                each(self, nth, faces.nth(nth % faces.count() as usize));
            }
        }
    }

    /// Gives the card's stand-in, and whether its script is certain.
    fn classify(
        &mut self,
        rules: &Rules,
        worths: &Worths,
        twins: &[State],
        faces: Faces,
        uneven: &mut Uneven,
    ) -> (Effect, bool) {
        let (mut likeness, mut is_certain) = (Likeness::default(), true);
        self.for_each_position(faces, |bench, nth, face| {
            let (position, mut signs) = (&bench.positions[nth], Signs::default());
            let (player, chance) = (position.public.seat(), |world| SeatChance::nth(nth as u64, world));
            let change = bench.play(
                rules,
                worths,
                position,
                face,
                chance(0),
                Some(&mut |game, event| signs.note(player, game, event)),
            );
            bench.states.iter().for_each(|game| uneven.note(rules, game));
            likeness.add(player, &change, &signs);
            if is_certain {
                let mut other = Signs::default();
                bench.play(
                    rules,
                    worths,
                    &twins[nth],
                    face,
                    chance(1),
                    Some(&mut |game, event| other.note(player, game, event)),
                );
                is_certain = other.history == signs.history;
            }
        });
        (likeness.effect(), is_certain)
    }

    /// Gives the card's usual gain, and its surplus over the stand-in if that is steady.
    fn compare(
        &mut self,
        rules: &Rules,
        stand_in: &Rules,
        worths: &Worths,
        faces: Faces,
    ) -> (f32, Option<f32>) {
        let (mut totals, mut surpluses, mut has_tested) = (Totals::default(), Spread::NONE, false);
        self.for_each_position(faces, |bench, nth, face| {
            let (position, chance, mut signs) =
                (&bench.positions[nth], SeatChance::new(nth as u64), Signs::default());
            let player = position.public.seat();
            let own = bench.play(
                rules,
                worths,
                position,
                face,
                chance,
                Some(&mut |game, event| signs.note(player, game, event)),
            );
            totals.add(rules, player, &own);
            has_tested |= signs.has_tested;
            if !has_tested && surpluses.is_steady() {
                let named = bench.play(stand_in, worths, position, face, chance, None);
                surpluses
                    .add(gain_in_cards(named.after.chance(rules, player), own.after.chance(rules, player)));
            }
        });
        (totals.mean().gain, surpluses.middle().filter(|_| !has_tested && surpluses.is_steady()))
    }

    /// Whether the script after a turn does one thing for some cards and another for others.
    fn after_turn_heeds_the_card(&mut self, rules: &Rules, worths: &Worths) -> bool {
        let (named, mut heeds) = (rules.ranks.faces() & !rules.with_effect(EffectKind::Script), false);
        if rules.program.after_turn.is_some() && !named.is_empty() {
            self.for_each_position(named, |bench, nth, _| {
                let (position, mut growths) = (&bench.positions[nth], Spread::NONE);
                for face in named.iter().skip(nth % 7).step_by(7) {
                    let Change { before, after } =
                        bench.play(rules, worths, position, face, SeatChance::new(nth as u64), None);
                    growths.add(after.present.iter().map(|seat| after.dues[seat] - before.dues[seat]).sum());
                }
                heeds |= !growths.is_steady();
            });
        }
        heeds
    }
}

/// The least and the most of some gains.
struct Spread(f32, f32);

impl Spread {
    const NONE: Self = Self(f32::INFINITY, f32::NEG_INFINITY);

    fn add(&mut self, gain: f32) {
        *self = Self(self.0.min(gain), self.1.max(gain));
    }

    fn is_steady(&self) -> bool {
        self.1 - self.0 < STEADY
    }

    fn middle(&self) -> Option<f32> {
        (self.0 <= self.1).then(|| self.0.midpoint(self.1))
    }
}

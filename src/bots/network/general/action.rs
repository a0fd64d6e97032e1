//! The features of an action: what kind it is, and what it would do to the seats and to the hand.

use super::colors::ColorFacts;
use super::deck::{Contents, EFFECTS, Steps};
use super::layers::{FORMAT_2_FEATURES, POSITION_FEATURES, RULE_FEATURES};
use super::position::{Position, question_number};
use crate::bots::Attribute;
use crate::bots::network::groups::{Among, Groups, Rows, Sink, flag, roughly, train};
use crate::bots::trial::{Forecast, Sequel};
use crate::cards::{Choice, Color, Face, Faces, Target};
use crate::engine::{Legal, Phase};
use crate::rules::{AttackKind, EffectKind, Trains};
use std::hint::select_unpredictable;

/// A card's role is its effect; the other actions follow.
const ROLES: u32 = EFFECTS.len() as u32 + 7;

/// The viewer's hand once the action's card has left it.
#[derive(Clone, Copy)]
struct Rest {
    held: Faces,
    size: u32,
}

/// Each kind of action gets a copy of the code, which the compiler cuts to a half or less.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// A colored card without an effect, on a free turn.
    Plain,
    /// Any other card.
    Card,
    Other,
}

impl Position<'_> {
    #[inline(always)]
    pub fn describe_action(
        &self,
        legal: Legal,
        choice: Choice,
        colors: &ColorFacts,
        forecast: Option<&Forecast>,
        sink: &mut impl Sink,
    ) {
        let face = choice.face(self.view.scope);
        if legal.phase == Phase::Free && self.deck.plain.has(face) {
            self.describe_action_of(
                Kind::Plain,
                Legal { phase: Phase::Free, ..legal },
                choice,
                colors,
                None,
                sink,
            )
        } else if legal.cards().has(face) {
            self.describe_action_of(Kind::Card, legal, choice, colors, forecast, sink)
        } else {
            self.describe_action_of(Kind::Other, legal, choice, colors, forecast, sink)
        }
    }

    #[inline(always)]
    fn describe_action_of(
        &self,
        kind: Kind,
        legal: Legal,
        choice: Choice,
        colors: &ColorFacts,
        forecast: Option<&Forecast>,
        sink: &mut impl Sink,
    ) {
        let (is_plain, is_card) = (kind == Kind::Plain, kind != Kind::Other);
        let (view, phase, me) = (self.view, legal.phase, self.view.seat);
        // A color is judged together with the card that it is named for.
        let face = if is_card { choice.face(view.scope) } else { view.table.top(view.scope) };
        let is_wild = !is_plain && view.rules.ranks.is_wild(face);
        let is_played =
            if is_card { !matches!(phase, Phase::Discard | Phase::Shed) } else { phase == Phase::Color };
        let is_last_copy = is_card && view.hand.copies(face) == 1;
        let rest = Rest {
            held: self.held & !Faces::of(face).when(is_last_copy),
            size: self.size(me) - u32::from(is_card),
        };
        let sequel = match forecast {
            Some(forecast) => forecast.sequel,
            None if is_plain => Sequel::quiet(self.next),
            None => self.sequel(face, phase, is_played),
        };

        let groups = &mut Groups::in_rows(RULE_FEATURES + POSITION_FEATURES..FORMAT_2_FEATURES, sink);
        let role = if is_plain { (0, ROLES) } else { self.role(legal, choice, is_card) };
        groups.cross([role, (question_number(phase), 9)]);
        groups.cross([role, (self.spare_cards(me), 7)]);
        groups.cross([role, (self.spare_cards(self.next), 5), self.is_duel()]);
        if let Some(groups) = &mut groups.when(is_played, Rows(398)) {
            self.describe_play(groups, face, sequel, rest, forecast);
        }
        if let Some(groups) = &mut groups.when(is_card, Rows(72)) {
            self.describe_card(groups, face, rest);
        }
        if let Some(groups) = &mut groups.when(is_card && is_wild, Rows(108)) {
            self.describe_wild(groups, face, rest);
        }
        if let Some(groups) = &mut groups.when(is_card && !is_wild, Rows(95)) {
            self.describe_rank(groups, face, sequel, rest);
        }
        if let Some(groups) = &mut groups.when(if is_card { !is_wild } else { phase.asks_color() }, Rows(231))
        {
            let color = if is_card { face.color_unless_wild() } else { choice.color() };
            let target = if is_card { Target::card(face) } else { Target::named(color) };
            let cards = u32::from(self.contents.of_color(color)).saturating_sub(is_card.into());
            let loses_tempo = !is_plain && is_last_copy && self.deck.tempo.has(face);
            let colors = if is_plain {
                *colors
            } else {
                self.color_facts_after(colors, loses_tempo, self.watched(sequel))
            };
            self.color_features(&colors, is_card.into()).describe(groups, color);
            self.describe_target(groups, (color, target, cards), face, sequel, rest);
        }
        if let Some(groups) = &mut groups.when(!is_card && phase.asks_seat(), Rows(140)) {
            self.describe_seat(groups, choice.seat(), phase);
        }
        if let Some(groups) = &mut groups.when(!is_card && choice == Choice::CHALLENGE, Rows(40)) {
            let player = usize::from(view.table.wild_player);
            let room = self.evidence.room_for_color(player, view.table.color_before, view.scope);
            groups.cross([(self.size(player), 8), (room, 5)]);
        }
        if let Some(groups) = &mut groups.when(!is_card && choice == Choice::DRAW, Rows(92)) {
            let plain = legal.cards() & view.rules.ranks.colored() & !self.deck.tempo;
            groups.cross([(plain.count(), 3), flag(legal.cards().overlaps(self.deck.tempo)), self.is_duel()]);
            groups.cross([roughly(self.size(me)), self.is_duel()]);
            groups.cross([roughly(self.size(self.leader)), self.is_duel()]);
        }
    }

    #[inline(always)]
    fn role(&self, legal: Legal, choice: Choice, is_card: bool) -> Among {
        let other = match choice {
            _ if legal.phase.asks_color() => 0,
            _ if legal.phase.asks_seat() => 1,
            Choice::DRAW => 2,
            Choice::PASS => 3,
            Choice::CHALLENGE => 4,
            _ if self.view.table.attack == AttackKind::Skip => 5,
            _ => 6,
        };
        let effect = self.deck.effects[choice.face(self.view.scope).rank().index()].into();
        (if is_card { effect } else { EFFECTS.len() as u32 + other }, ROLES)
    }

    #[inline(always)]
    fn sequel(&self, face: Face, phase: Phase, is_played: bool) -> Sequel {
        let (rules, table) = (self.view.rules, self.view.table);
        if !is_played {
            let free = if phase == Phase::LateColor { table.seat() } else { table.next(table.seat()) };
            return Sequel::quiet(free);
        }
        let pending = if phase == Phase::JumpIn { AttackKind::None } else { table.attack };
        let (two_seats, rank) = (usize::from(table.ring.two_seats), face.rank());
        let steps = if phase == Phase::Laying || pending == AttackKind::Skip {
            let cards =
                if phase == Phase::Laying && rank == table.top.rank() { table.set_size + 1 } else { 1 };
            Steps::of(
                rules,
                &rules.reactions[two_seats][pending as usize][rank.index()],
                cards,
                table.attack_size,
            )
        } else {
            self.deck.steps[two_seats][pending as usize][rank.index()]
        };
        Sequel {
            attack: steps.attack,
            attack_size: if steps.attack == AttackKind::Pickup {
                table.discards_size.into()
            } else {
                u32::from(steps.growth) + u32::from(steps.carries) * table.attack_size
            },
            faced: self.seat_at(steps.faced),
            free: self.seat_at(steps.free),
        }
    }

    /// Whose hand decides what may follow: that of the seat with the next free turn, unless it is the viewer.
    #[inline(always)]
    fn watched(&self, sequel: Sequel) -> usize {
        select_unpredictable(sequel.free == self.view.seat, self.next, sequel.free)
    }

    #[inline(always)]
    fn describe_play(
        &self,
        groups: &mut Groups<impl Sink>,
        face: Face,
        sequel: Sequel,
        rest: Rest,
        forecast: Option<&Forecast>,
    ) {
        let (rules, Sequel { attack, attack_size, faced, free }) = (self.view.rules, sequel);
        groups.cross([self.relation(free), (self.spare_cards(free), 6), flag(free == self.leader)]);
        if let Some(groups) = &mut groups.when(attack != AttackKind::None, Rows(128)) {
            let kind = ((attack as u32).saturating_sub(1), 4);
            groups.cross([kind, self.relation(faced), (self.spare_cards(faced), 5)]);
            groups.cross([
                flag(attack == AttackKind::Skip),
                (roughly(attack_size).0, 14),
                self.is_partner(faced),
            ]);
            let spared = (self.room(faced) + 2).saturating_sub(attack_size).div_ceil(2);
            groups.cross([(spared, 6), self.is_partner(faced)]);
        }
        if let Some(groups) = &mut groups.when(rules.moves_cards.has(face), Rows(234)) {
            self.describe_moved_cards(groups, face, rest, forecast);
        }
    }

    #[inline(always)]
    fn describe_moved_cards(
        &self,
        groups: &mut Groups<impl Sink>,
        face: Face,
        rest: Rest,
        forecast: Option<&Forecast>,
    ) {
        let (view, me) = (self.view, self.view.seat);
        let effect = view.rules.effect_of(face.rank());
        let giver = if effect.kind() == EffectKind::Rotate { self.previous } else { self.leader };
        let size_after = match effect.kind() {
            _ if let Some(forecast) = forecast => (rest.size as f32 + forecast.cards + 0.5) as u32,
            EffectKind::Rotate | EffectKind::Swap => self.size(giver),
            EffectKind::ShuffleHands => {
                let others = view.table.ring.present.without(me).iter().map(|seat| self.size(seat));
                (others.sum::<u32>() + rest.size) / self.present
            }
            EffectKind::DiscardColor => {
                let gone = match view.rules.ranks.color(face) {
                    Some(color) => self.contents.of_color(color).saturating_sub(1),
                    None => self.contents.of_strongest_color(),
                };
                rest.size.saturating_sub(gone.into())
            }
            EffectKind::Shed => rest
                .size
                .saturating_sub((rest.held & view.rules.with_effect(EffectKind::Shed)).count())
                .max(1),
            EffectKind::Discard => rest.size.saturating_sub(1).max(1),
            _ => rest.size,
        };
        let is_exchange = self.deck.exchanging.has(face);
        groups.cross([((rest.size + 5).saturating_sub(size_after), 14), flag(is_exchange), self.is_duel()]);
        groups.cross([(size_after, 8), (rest.size, 5), flag(is_exchange)]);
        groups.unless_zero(u32::from(effect.strength()) - 1, 5);
        if let Some(groups) = &mut groups.when(is_exchange, Rows(93)) {
            self.describe_hand_of(groups, giver);
            let wilds = (rest.held & view.rules.ranks.wilds()).count();
            groups.cross([(wilds, 3), ((rest.held & self.deck.exchanging).count(), 3), self.is_duel()]);
        }
    }

    #[inline(always)]
    fn describe_card(&self, groups: &mut Groups<impl Sink>, face: Face, rest: Rest) {
        let (rules, stuck) = (self.view.rules, self.view.rules.never_last);
        if let Some(groups) = &mut groups.when(self.held.overlaps(stuck), Rows(24)) {
            let counts = [rest.held & stuck, rest.held & !stuck].map(Faces::count);
            groups.cross([flag(stuck.has(face)), (counts[0], 3), (counts[1], 4)]);
        }
        if let Some(groups) = &mut groups.when(rules.options.is_match(), Rows(48)) {
            let points = roughly(Contents::from_lanes(self.deck.contents[face.index()]).points.into()).0;
            groups.cross([(points, 16), (self.spare_cards(self.leader), 3)]);
        }
    }

    #[inline(always)]
    fn describe_wild(&self, groups: &mut Groups<impl Sink>, face: Face, rest: Rest) {
        let (view, contents) = (self.view, &self.contents);
        let (is_drawing, wilds) =
            (self.deck.drawing.has(face), contents.plain_wilds + contents.drawing_wilds);
        let holds_color = rest.held.overlaps(view.table.color_faces(view.rules));
        groups.cross([flag(is_drawing), (rest.size, 7), (self.spare_cards(self.leader), 4)]);
        groups.cross([
            flag(is_drawing),
            (wilds.into(), 5),
            flag(holds_color),
            flag(view.rules.challengeable.has(face)),
        ]);
        let keeps_turn = self.deck.keeping_turn[self.present as usize].has(face);
        groups.cross([(self.left_after_chain(Faces::ANY, rest.held, rest.size), 6), flag(keeps_turn)]);
    }

    #[inline(always)]
    fn describe_rank(&self, groups: &mut Groups<impl Sink>, face: Face, sequel: Sequel, rest: Rest) {
        let (view, rank, tempo) = (self.view, face.rank(), self.deck.tempo);
        let (kin, kind) = (rest.held.of_rank(rank) & !Faces::of(face), Attribute::of_rank(rank));
        groups.cross([
            (kin.count(), 4),
            flag(rest.held.has(face)),
            flag(tempo.has(face)),
            flag(view.rules.options.sets),
        ]);
        // The colors that this rank leads on to, and what they hold.
        let reached = rest.held & view.rules.ranks.of_colors(kin.colors_of(rank)) & !kin;
        groups.cross([((reached & !tempo).count(), 5), ((reached & tempo).count(), 3)]);
        let share = self.unseen_share(self.evidence.in_play(kind), view.hand.count_rank(rank), 50);
        groups.cross([(share, 8), (self.evidence.room(sequel.faced, kind).into(), 4)]);
        if let Some(groups) = &mut groups.when(view.rules.options.trains != Trains::Off, Rows(16)) {
            groups.cross(train(Faces::of(face), rest.held & Faces::NUMBERS, Faces::of(view.table.top)));
        }
    }

    /// What the next card must match, and who can.
    #[inline(always)]
    fn describe_target(
        &self,
        groups: &mut Groups<impl Sink>,
        (color, target, cards): (Color, Target, u32),
        face: Face,
        sequel: Sequel,
        rest: Rest,
    ) {
        let (view, deck, watched) = (self.view, self.deck, self.watched(sequel));
        let fitting = view.rules.fitting.get(target.index());
        let short = self.contents.of_strongest_color() - self.contents.of_color(color);
        groups.cross([(short.into(), 4), flag(Some(color) == view.color()), flag(cards == 0)]);
        // After an exchange it is another seat that plays on from this hand.
        let next_use = if deck.exchanging.has(face) { 2 } else { (sequel.free == view.seat).into() };
        let own = rest.held & fitting & view.rules.ranks.colored();
        groups.cross([
            (next_use, 3),
            (own.count(), 4),
            flag(own.overlaps(deck.tempo)),
            flag(own.overlaps(deck.exchanging)),
        ]);
        if let Some(groups) = &mut groups.when(sequel.free == view.seat, Rows(8)) {
            groups.one(self.left_after_chain(fitting, rest.held, rest.size), 8);
        }
        if let Some(groups) = &mut groups.when(!self.known(watched).is_empty(), Rows(64)) {
            let theirs = self.known(watched) & fitting;
            let is_near = flag(self.size(watched) <= 2);
            groups.cross([self.known_part(watched), (theirs.count(), 3), is_near, self.is_partner(watched)]);
            let has = |faces| flag(theirs.overlaps(faces));
            groups.cross([
                has(deck.exchanging),
                has(deck.drawing),
                has(deck.tempo),
                flag(rest.size < self.size(watched)),
            ]);
        }
    }

    #[inline(always)]
    fn describe_seat(&self, groups: &mut Groups<impl Sink>, seat: usize, phase: Phase) {
        let (is_aim, behind) =
            (flag(phase == Phase::Aim), self.size(seat).saturating_sub(self.size(self.leader)));
        let place = u32::from(seat == self.next) + 2 * u32::from(seat == self.previous);
        groups.cross([is_aim, (behind, 4), (place, 3)]);
        groups.cross([is_aim, (self.spare_cards(seat), 10), self.is_partner(seat)]);
        let cards = self.view.rules.effect_of(self.view.table.top.rank()).strength();
        groups.unless_zero((phase == Phase::Aim && u32::from(cards) > self.room(seat)).into(), 1);
        self.describe_hand_of(groups, seat);
    }
}

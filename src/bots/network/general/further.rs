//! The features that format 3 has added: those of scripts, of places and of a match's totals. Rules that have none of
//! these turn none on, and so pay nothing for them.

use super::deck::share;
use super::features::Listing;
use super::goal::MatchModel;
use super::layers::{FEATURES, FORMAT_2_FEATURES};
use super::position::Position;
use crate::bots::network::forecasts::Forecasts;
use crate::bots::network::groups::{Among, Groups, Rows, Sink, flag, roughly};
use crate::bots::trial::{Forecast, Summary};
use crate::cards::{Choice, Faces, Scope};
use crate::engine::{Legal, Phase, Terms, View};
use crate::rules::{AttackKind, EffectKind, Rules, SetOf};

const POSITION_START: usize = FORMAT_2_FEATURES + 39;
const ACTION_START: usize = POSITION_START + 378;
const QUESTIONS: u32 = 9;

/// What a position holds that the stand-in rules, by which [`Position`] reads it, do not tell.
#[derive(Clone, Copy)]
pub(super) struct Beyond<'a> {
    /// Under the real rules.
    pub view: &'a View<'a>,
    pub summary: Option<&'a Summary>,
    pub forecasts: &'a Forecasts,
}

/// A number of cards, with its sign: finely near 0, and then in ever wider steps.
fn signed(cards: f32) -> Among {
    steps(cards, &[0.06, 0.2, 0.4, 0.75, 1.25, 2.0, 3.2, 5.0, 9.0])
}

fn coarsely(cards: f32) -> Among {
    steps(cards, &[0.25, 0.8, 1.7, 3.5])
}

fn steps(value: f32, edges: &[f32]) -> Among {
    let (passed, middle) =
        (edges.iter().filter(|&&edge| value.abs() >= edge).count() as u32, edges.len() as u32);
    (if value < 0.0 { middle - passed } else { middle + passed }, 2 * middle + 1)
}

/// Only how far it is from 0.
fn size_of((step, among): Among) -> Among {
    (step.abs_diff(among / 2), among / 2 + 1)
}

/// What a script asks; 0 for the question of a named effect in it.
fn question(phase: Phase) -> Among {
    ((phase as u32).saturating_sub(Phase::AfterTurn as u32), QUESTIONS)
}

pub(super) fn describe_rules(rules: &Rules, summary: Option<&Summary>, sink: &mut impl Sink) {
    let (options, mut groups) = (&rules.options, Groups::in_rows(FORMAT_2_FEATURES..POSITION_START, sink));
    let scripted = rules.with_effect(EffectKind::Script);
    let gaining = |is_wanted: fn(f32) -> bool| {
        let faces = summary.map(|it| {
            scripted.iter().filter(|face| is_wanted(it.usual_gains[face.rank().index()])).collect()
        });
        share(rules, faces.unwrap_or(Faces::NONE))
    };
    groups.unless_zero(share(rules, scripted), 5);
    groups.unless_zero(gaining(|gain| gain > 0.75), 4);
    groups.unless_zero(gaining(|gain| gain > 2.5), 4);
    groups.unless_zero(gaining(|gain| gain < -0.5), 4);
    groups.unless_zero(share(rules, rules.program.answering), 4);
    groups.unless_zero(options.hand_cap.0.div_ceil(5), 5);
    groups.unless_zero(
        u32::from(options.is_match()) * (1 + MatchModel::of(rules).rounds_left(0).sqrt() as u32),
        5,
    );
    let program = &rules.program;
    for is_unlike_classic in [
        options.play_on,
        program.before_turn.is_some(),
        program.after_turn.is_some(),
        !options.counters.is_empty(),
        program.needs.shows,
        program.needs.terms,
        options.set_of != SetOf::Any,
        !rules.names_no_color.is_empty(),
    ] {
        groups.unless_zero(is_unlike_classic.into(), 1);
    }
}

impl Beyond<'_> {
    #[inline(never)]
    pub fn describe_position(&self, position: &Position, legal: Legal, features: &mut Listing<32>) {
        let view = self.view;
        let (me, options) = (view.seat, &view.rules.options);
        let groups = &mut Groups::in_rows(POSITION_START..ACTION_START, features);
        if let Some(groups) = &mut groups.when(self.summary.is_some(), Rows(262))
            && let Some(summary) = self.summary
        {
            self.describe_scripts(groups, position, summary, legal);
        }
        if let Some(groups) = &mut groups.when(options.play_on, Rows(66)) {
            let others = || view.table.ring.present.without(me).iter().map(|seat| position.spare_cards(seat));
            let ahead = others().filter(|&cards| cards < position.spare_cards(me)).count() as u32;
            groups.cross([(view.places().len() as u32, 4), (position.present - 2, 4)]);
            groups.cross([(ahead, 5), (position.present - 2, 4)]);
            groups.cross([(others().max().unwrap_or(0).div_ceil(2), 6), (position.spare_cards(me), 5)]);
        }
        if let Some(groups) = &mut groups.when(options.is_match(), Rows(50)) {
            let (model, team) =
                (MatchModel::with(view.rules, position.deck.mean_points), view.rules.team_of(me));
            let rival =
                (0..view.rules.sides).filter(|&other| other != team).map(|other| view.scores()[other]).max();
            let left = |total: u32| ((2.0 * model.rounds_left(total).sqrt()) as u32, 6);
            groups.cross([left(view.scores()[team]), left(rival.unwrap_or(0))]);
            groups.one((14.0 * model.chance(view.standing, team).sqrt()) as u32, 14);
        }
    }

    fn describe_scripts(
        &self,
        groups: &mut Groups<impl Sink>,
        position: &Position,
        summary: &Summary,
        legal: Legal,
    ) {
        let (view, rules, me) = (self.view, self.view.rules, self.view.seat);
        if let Some(groups) = &mut groups.when(view.table.script.is_some(), Rows(37)) {
            groups.cross([question(legal.phase), flag(usize::from(view.scripting.run.you) == me)]);
            groups.cross([signed(self.forecasts.best_gain())]);
        }
        let gains = (position.held & rules.with_effect(EffectKind::Script)).iter();
        let gains =
            gains.map(|face| summary.usual_gains[face.rank().index()] * view.hand.copies(face) as f32);
        let (good, bad) =
            gains.fold((0.0, 0.0), |(good, bad), gain| (good + gain.max(0.0), bad + gain.min(0.0)));
        if let Some(groups) = &mut groups.when(good > 0.0, Rows(60)) {
            groups.cross([size_of(signed(good)), (position.spare_cards(me), 6)]);
        }
        if let Some(groups) = &mut groups.when(bad < 0.0, Rows(20)) {
            groups.cross([size_of(coarsely(bad)), (position.spare_cards(me), 4)]);
        }
        if let Some(groups) = &mut groups.when(position.held.overlaps(rules.program.answering), Rows(8)) {
            groups.cross([
                ((position.held & rules.program.answering).count() - 1, 2),
                (position.spare_cards(me), 4),
            ]);
        }
        let has_marks = rules.program.needs.turns || !rules.options.counters.is_empty();
        if let Some(groups) = &mut groups.when(has_marks, Rows(129)) {
            for seat in [me, position.next, position.leader] {
                let marks = summary.burden_of_marks(view, seat);
                if let Some(groups) = &mut groups.when(marks != 0.0, Rows(38)) {
                    groups.cross([signed(marks), position.is_partner(seat)]);
                }
                let (Terms { only, also }, deck) = (view.terms(seat), rules.ranks.faces());
                groups.unless_zero((4 * (deck & !only).count()).div_ceil(deck.count()), 4);
                groups.unless_zero((!also.is_empty()).into(), 1);
            }
        }
        if let Some(groups) = &mut groups.when(rules.options.hand_cap.0 > 0, Rows(8)) {
            groups.one(rules.options.hand_cap.0.saturating_sub(position.size(me)), 8);
        }
    }

    /// Whether [`Self::describe_action`] can turn any feature on.
    #[inline(always)]
    pub fn concerns(&self, choice: Choice, forecast: Option<&Forecast>) -> bool {
        let rules = self.view.rules;
        forecast.is_some()
            || (rules.with_effect(EffectKind::Script) | rules.program.answering).has(choice.face(Scope::Full))
    }

    #[inline(never)]
    pub fn describe_action(
        &self,
        position: &Position,
        legal: Legal,
        choice: Choice,
        forecast: Option<&Forecast>,
        features: &mut Listing<32>,
    ) {
        let (view, face) = (self.view, choice.face(Scope::Full));
        let (rules, me, is_card) = (view.rules, view.seat, legal.cards().has(face));
        let usual =
            self.summary.filter(|_| is_card).map_or(0.0, |summary| summary.usual_gains[face.rank().index()]);
        let is_played = view.table.script.is_none() && !matches!(legal.phase, Phase::Discard | Phase::Shed);
        let groups = &mut Groups::in_rows(ACTION_START..FEATURES, features);
        if let Some(groups) =
            &mut groups.when(is_card && rules.with_effect(EffectKind::Script).has(face), Rows(162))
        {
            groups.cross([coarsely(usual), (position.spare_cards(me), 6), flag(is_played)]);
            groups.cross([coarsely(usual), (position.spare_cards(position.leader), 3), flag(is_played)]);
        }
        if let Some(groups) = &mut groups.when(is_card && rules.program.answering.has(face), Rows(20)) {
            let is_attacked = flag(view.table.attack != AttackKind::None);
            groups.cross([is_attacked, flag(is_played), (position.spare_cards(me), 5)]);
        }
        if let Some(groups) = &mut groups.when(forecast.is_some(), Rows(338))
            && let Some(forecast) = forecast
        {
            self.describe_forecast(groups, position, legal, forecast, usual);
        }
        if let Some(groups) = &mut groups.when(view.table.script.is_some(), Rows(274)) {
            self.describe_answer(groups, position, legal, choice, forecast.map_or(0.0, |it| it.gain));
        }
    }

    fn describe_forecast(
        &self,
        groups: &mut Groups<impl Sink>,
        position: &Position,
        legal: Legal,
        forecast: &Forecast,
        usual: f32,
    ) {
        let (me, is_in_script, burdens) =
            (self.view.seat, self.view.table.script.is_some(), &forecast.burdens);
        let occasion = if is_in_script || legal.phase.asks_color() {
            2
        } else {
            (legal.phase == Phase::Attacked).into()
        };
        groups.cross([signed(forecast.gain), (occasion, 3)]);
        if let Some(groups) = &mut groups.when(occasion == 0, Rows(57)) {
            groups.cross([signed(forecast.gain - usual), (position.spare_cards(me) / 2, 3)]);
        }
        groups.cross([steps(forecast.cards, &[0.3, 1.4, 2.5, 4.0, 7.0]), (position.spare_cards(me), 7)]);
        groups.cross([coarsely(burdens[me] - forecast.cards), position.is_duel()]);
        groups.cross([
            coarsely(burdens[position.leader]),
            (position.spare_cards(position.leader), 4),
            position.is_duel(),
        ]);
        if let Some(groups) = &mut groups.when(position.present > 2, Rows(36)) {
            groups.cross([coarsely(burdens[position.next]), position.is_partner(position.next)]);
            groups.cross([coarsely(burdens[position.previous]), position.is_partner(position.previous)]);
        }
        if let Some(groups) = &mut groups.when(forecast.wins + forecast.losses > 0.0, Rows(21)) {
            groups.cross([
                ((6.0 * forecast.wins).ceil() as u32, 7),
                ((2.0 * forecast.losses).ceil() as u32, 3),
            ]);
        }
    }

    /// To a question inside a script.
    fn describe_answer(
        &self,
        groups: &mut Groups<impl Sink>,
        position: &Position,
        legal: Legal,
        choice: Choice,
        gain: f32,
    ) {
        let (view, phase, face) = (self.view, legal.phase, choice.face(Scope::Full));
        groups.cross([question(phase), size_of(signed(self.forecasts.best_gain() - gain))]);
        if let Some(groups) = &mut groups.when(phase.asks_seat(), Rows(72)) {
            let seat = choice.seat();
            let place = u32::from(seat == position.next) + 2 * u32::from(seat == position.previous);
            groups.cross([position.relation(seat), (position.spare_cards(seat), 6), (place, 4)]);
        }
        if let Some(groups) = &mut groups.when(phase.asks_color(), Rows(32)) {
            let (held, is_current) =
                (position.contents.of_color(choice.color()), Some(choice.color()) == view.color());
            groups.cross([flag(phase == Phase::PickColor), (roughly(held.into()).0, 8), flag(is_current)]);
        }
        if let Some(groups) = &mut groups.when(phase.asks_cards(), Rows(80)) {
            let color = view.rules.ranks.color(face).filter(|_| choice.is_card());
            let kind = match color {
                _ if !choice.is_card() => 3,
                None => 2,
                Some(_) => position.deck.tempo.has(face).into(),
            };
            let (handling, held) =
                (question(phase).0.saturating_sub(4), color.map_or(0, |it| position.contents.of_color(it)));
            groups.cross([(handling, 5), (kind, 4), (held.into(), 4)]);
        }
    }
}

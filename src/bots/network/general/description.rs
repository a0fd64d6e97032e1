//! Turns a decision into features, in the same way for play and for training.

use super::Setting;
use super::colors::ColorFacts;
use super::features::{Features, Listing};
use super::further::Beyond;
use super::layers::{POSITION_FEATURES, RULE_FEATURES};
use super::position::Position;
use crate::bots::Evidence;
use crate::bots::network::forecasts::Forecasts;
use crate::bots::network::groups::{Groups, Sink};
use crate::cards::{Choice, Scope};
use crate::engine::{Legal, Phase, View};
use crate::rules::EffectKind;

/// A decision, and all that is known at it.
#[derive(Clone, Copy)]
pub(in crate::bots::network) struct Situation<'a> {
    pub view: &'a View<'a>,
    pub evidence: &'a Evidence,
    pub legal: Legal,
    pub forecasts: &'a Forecasts,
}

pub(super) struct Description<'a> {
    position: Position<'a>,
    colors: ColorFacts,
    /// The question that a named effect would ask in its place, if any would.
    as_named: Legal,
    situation: Situation<'a>,
    setting: &'a Setting,
    is_scripted: bool,
}

impl Setting {
    /// `scope` covers the rules.
    #[inline(always)]
    pub(super) fn describe<T>(
        &self,
        situation: Situation,
        scope: Scope,
        read: impl FnOnce(&Description) -> T,
    ) -> T {
        let (mut view, mut as_named) = (situation.view.within(scope), situation.legal.within(scope));
        let summary = self.summary.as_deref().filter(|_| scope.is_full());
        if let Some(summary) = summary {
            view = view.under(&summary.stand_in);
            as_named.phase = named_question(&view, as_named);
        }
        let position = Position::new(&view, situation.evidence, &self.deck);
        read(&Description {
            colors: position.color_facts(),
            position,
            as_named,
            situation,
            setting: self,
            is_scripted: summary.is_some(),
        })
    }
}

#[inline(always)]
fn named_question(view: &View, legal: Legal) -> Phase {
    match legal.phase {
        phase if !phase.is_scripted() => phase,
        Phase::LayUnder | Phase::Give if legal.choices.has(Choice::PASS) => Phase::Shed,
        Phase::LayUnder | Phase::Give => Phase::Discard,
        Phase::NameColor => Phase::LateColor,
        Phase::Seat
            if view.table.script.is_some_and(|script| script.rank().is_some())
                && view.table.seat() == view.seat =>
        {
            match view.rules.effect_of(view.table.top.rank()).kind() {
                EffectKind::Swap => Phase::Swap,
                EffectKind::AimDraw => Phase::Aim,
                _ => legal.phase,
            }
        }
        phase => phase,
    }
}

impl Description<'_> {
    #[inline(always)]
    fn beyond(&self) -> Beyond<'_> {
        Beyond {
            view: self.situation.view,
            summary: self.setting.summary.as_deref(),
            forecasts: self.situation.forecasts,
        }
    }

    /// The features are listed out of line, from a copy, or the position would be kept in memory under all other rules too.
    #[inline(always)]
    fn add_further(&self, sink: &mut impl Sink, describe: impl FnOnce(&Position, &mut Listing<32>)) {
        std::hint::cold_path();
        let (position, mut features) = (self.position.seen_through(self.situation.view), Features::NONE);
        features.rewrite(|listing| describe(&position, listing));
        for feature in features.iter() {
            sink.add_if(true, feature as u32);
        }
    }

    #[inline(always)]
    pub fn of_position(&self, sink: &mut impl Sink) {
        {
            let groups = &mut Groups::in_rows(RULE_FEATURES..RULE_FEATURES + POSITION_FEATURES, sink);
            self.position.describe(groups, self.as_named);
            self.position.describe_colors(groups, &self.colors);
        }
        if self.is_scripted || self.position.view.rules.options.is_match() {
            let (beyond, legal) = (self.beyond(), self.situation.legal);
            self.add_further(sink, |position, listing| beyond.describe_position(position, legal, listing));
        }
    }

    #[inline(always)]
    pub fn of_action(&self, choice: Choice, sink: &mut impl Sink) {
        let forecast = if self.is_scripted { self.situation.forecasts.of(choice) } else { None };
        if !(self.is_scripted && self.as_named.phase.is_scripted()) {
            self.position.describe_action(self.as_named, choice, &self.colors, forecast, sink);
        }
        if self.is_scripted && self.beyond().concerns(choice, forecast) {
            let (beyond, legal) = (self.beyond(), self.situation.legal);
            self.add_further(sink, |position, listing| {
                beyond.describe_action(position, legal, choice, forecast, listing)
            });
        }
    }
}

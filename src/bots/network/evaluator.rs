//! The evaluator: a network that is fitted to a rule set, and gives the policy and the value of a position.

use super::forecasts::Forecasts;
use super::general::{Goal, Rival, Situation};
use super::output::{PolicyAndValue, Query, Wanted};
use super::shortcuts::{Shortcuts, Survey};
use super::{Network, early, general};
use crate::bots::trial::Summary;
use crate::bots::{Advice, Evidence, EvidenceBySeat, Never};
use crate::cards::{Choice, Choices, Seats};
use crate::engine::{Dealer, Event, Legal, Mechanic, Pending, Phase, State, View};
use crate::random::{Stream, mix};
use crate::rules::{Options, Rules};
use std::sync::Arc;

/// From this turn of a round on, a network of format 3 adds ever more noise to its logits. With no card left to draw,
/// a table of networks could otherwise repeat the same moves for ever.
const RESTLESS: u32 = 1000;

/// It never changes, so seats and threads can share it.
#[derive(Clone)]
pub(crate) struct Evaluator {
    model: Model,
    summary: Option<Arc<Summary>>,
    pub goal: Goal,
    restless_from: u32,
    /// `None` if it was not asked to take any.
    shortcuts: Option<Shortcuts>,
    /// What it is made from: a network, what is kept from it, the options and the number of seats.
    origin: Arc<(Network, Never, Options, usize)>,
}

#[derive(Clone)]
enum Model {
    Early(Arc<early::Model>),
    General(Arc<general::Model>),
}

/// The buffers of one evaluation.
#[derive(Default)]
pub(crate) struct Scratch {
    sums: Vec<general::WideSteps>,
    forecasts: Forecasts,
    output: PolicyAndValue,
}

impl Evaluator {
    pub fn new(network: &Network, never: Never, rules: &Rules) -> Self {
        let (format, model) = match network.clone() {
            Network::Early(weights) => (1, Model::Early(early::Model::new(weights, rules).into())),
            Network::General(weights) => {
                let setting =
                    general::Setting::new(rules, !never.has(Mechanic::DrawByChoice), Rival::OwnKind);
                (weights.format, Model::General(general::Model::new(weights, setting).into()))
            }
        };
        let (goal, restless_from) =
            if format < 3 { (Goal::Points, u32::MAX) } else { (Goal::Match, RESTLESS) };
        Self {
            model,
            summary: Summary::of(rules),
            goal,
            restless_from,
            shortcuts: None,
            origin: Arc::new((network.clone(), never, rules.options.clone(), rules.players)),
        }
    }

    /// One bot may serve the tables of several variants.
    pub fn fit_to(&mut self, rules: &Rules) {
        let (network, never, options, players) = &*self.origin;
        if (*players, options) != (rules.players, &rules.options) {
            *self = Self::new(network, *never, rules).with_shortcuts_if(self.shortcuts.is_some(), rules);
        }
    }

    pub fn with_shortcuts_if(self, is_wanted: bool, rules: &Rules) -> Self {
        Self { shortcuts: is_wanted.then(|| self.find_shortcuts(rules)), ..self }
    }

    /// Plays itself on deals that no study uses. There are none where it must try out scripts, for such a card may
    /// lose the round on the spot, and too seldom for these games to show.
    pub fn find_shortcuts(&self, rules: &Rules) -> Shortcuts {
        /// Some rules hardly ever offer a choice.
        const MOST_GAMES: u64 = 200;
        if self.summary.as_ref().is_some_and(|summary| summary.has_own_scripts()) {
            return Shortcuts::default();
        }
        let (mut survey, mut scratch, mut evidence) =
            (Survey::default(), Scratch::default(), EvidenceBySeat::default());
        let mut state = State::new();
        for game in 0..MOST_GAMES {
            if survey.is_complete() {
                break;
            }
            let (mut dealer, mut choice) = (Dealer::new(Stream::new(game)), None);
            evidence.start_game(rules, Seats::first(rules.players));
            while !survey.is_complete() {
                state.step(
                    rules,
                    &mut dealer,
                    &mut |state: &State, event: Event| evidence.observe(rules, state, event),
                    choice,
                );
                let Some(Pending { legal, seat }) = state.question() else { break };
                if choice.is_none() {
                    state.end_after(general::PATIENCE);
                }
                let (view, legal) =
                    (state.view(rules, seat.into()), self.origin.1.filter(rules, &state.public, legal));
                let favorite = evidence
                    .consult(view.seat, |evidence| self.favorite(&mut scratch, &view, evidence, legal));
                survey.add(&view, legal, *choice.insert(favorite));
            }
        }
        survey.shortcuts()
    }

    /// Those of the choices that it considers which no shortcut rules out. In a round that drags on, it takes none.
    #[inline(always)]
    fn shortlist(&self, view: &View, evidence: &Evidence, legal: Legal) -> Choices {
        let considered = self.considered(view, evidence, legal);
        match self.shortcuts {
            Some(shortcuts) if evidence.turns <= general::PATIENCE => {
                considered & shortcuts.shortlist(view, legal)
            }
            _ => considered,
        }
    }

    /// The legal choices that it would ever make.
    #[inline(always)]
    pub fn considered(&self, view: &View, evidence: &Evidence, legal: Legal) -> Choices {
        match self.model {
            Model::Early(_) => legal.choices,
            // Playing each card that it draws can be part of a cycle too.
            _ if evidence.turns > self.restless_from && legal.phase == Phase::Drawn => legal.choices,
            Model::General(_) => general::considered(view, evidence, legal),
        }
    }

    #[inline(always)]
    pub fn evaluate<'a>(
        &self,
        wanted: Wanted,
        scratch: &'a mut Scratch,
        view: &View,
        evidence: &Evidence,
        legal: Legal,
    ) -> &'a PolicyAndValue {
        let actions = match wanted {
            Wanted::Value => Choices::NONE,
            Wanted::PolicyAndValue => self.considered(view, evidence, legal),
            _ => self.shortlist(view, evidence, legal),
        };
        self.rate(Query { actions, wanted }, scratch, view, evidence, legal)
    }

    #[inline(always)]
    fn rate<'a>(
        &self,
        Query { actions, wanted }: Query,
        Scratch { sums, forecasts, output }: &'a mut Scratch,
        view: &View,
        evidence: &Evidence,
        legal: Legal,
    ) -> &'a PolicyAndValue {
        forecasts.make(self.summary.as_deref(), view, evidence, legal, actions);
        let has_head_starts = forecasts.give_head_starts(view) || evidence.turns > self.restless_from;
        // The quick way finds the favorite without the head starts.
        let query = &Query { actions, wanted: if has_head_starts { Wanted::PolicyAndValue } else { wanted } };
        output.logits.clear();
        match &self.model {
            Model::General(model) => {
                general::evaluate(model, &Situation { view, evidence, legal, forecasts }, query, sums, output)
            }
            // Format 1 has no features for what only a script asks.
            Model::Early(model) if legal.phase.is_scripted() => {
                early::evaluate(
                    model,
                    view,
                    evidence,
                    Legal::NONE,
                    &Query { actions: Choices::NONE, ..*query },
                    output,
                );
                output.logits.extend(actions.iter().map(|choice| (choice, 0.0)));
            }
            Model::Early(model) => early::evaluate(model, view, evidence, legal, query, output),
        }
        if has_head_starts {
            forecasts.add_head_starts(view, output.logits_mut());
            add_noise(view, evidence.turns.saturating_sub(self.restless_from), output);
        }
        output
    }

    #[inline(always)]
    pub fn favorite(&self, scratch: &mut Scratch, view: &View, evidence: &Evidence, legal: Legal) -> Choice {
        let actions = self.shortlist(view, evidence, legal);
        if !actions.has_several() {
            return actions.first();
        }
        self.rate(Query { actions, wanted: Wanted::Favorite }, scratch, view, evidence, legal).favorite()
    }

    pub fn advise(&self, scratch: &mut Scratch, view: &View, evidence: &Evidence, legal: Legal) -> Advice {
        let actions = self.shortlist(view, evidence, legal);
        let output =
            self.rate(Query { actions, wanted: Wanted::PolicyAndValue }, scratch, view, evidence, legal);
        let actions = legal.named_by(view.rules.ranks);
        let probabilities = output.probabilities().map(|(choice, share)| (actions.action(choice), share));
        Advice {
            action: actions.action(output.favorite()),
            probabilities: Some(probabilities.collect()),
            value: Some(self.goal.chance_to_win(view, output.value())),
        }
    }
}

/// A network draws no random numbers, so the turn's number stands for one.
fn add_noise(view: &View, restless_turns: u32, output: &mut PolicyAndValue) {
    for (choice, logit) in output.logits_mut() {
        let unit = (mix(u64::from(view.turns()) << 8 | u64::from(choice.index())) >> 48) as f32 / 65536.0;
        *logit += restless_turns as f32 / 50.0 * unit;
    }
}

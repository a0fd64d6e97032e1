//! A bot, or the caller, that is ready to take a seat under one rule set.

use super::{
    Advice, BotKind, BotSpec, Context, Controller, FunctionBot, Log, Never, Policy, Strategy, Supplies,
    choose_at_random,
};
use crate::cards::{Action, Choice, Choices};
use crate::engine::{Actions, Attention, Event, Legal, Outcome, Phase, View};
use crate::error::Result;
use crate::input::quoted;
use crate::random::Stream;
use crate::rules::Rules;
use send_wrapper::SendWrapper;
use std::path::Path;
use std::sync::Arc;

#[derive(Clone)]
pub(crate) struct Agent {
    pub label: String,
    pub controller: Controller,
    pub never: Never,
    pub attention: Attention,
    pub mistakes: f64,
    /// What it was made from, unless it is the caller or written by the library's user.
    pub spec: Option<Arc<BotSpec>>,
    /// Where its faults are noted, if it is a program.
    pub log: Option<Arc<Log>>,
    /// An instance of one agent can play for another with the same key.
    pub key: u64,
}

impl Agent {
    pub const fn plain(label: String, controller: Controller) -> Self {
        Self {
            label,
            controller,
            never: Never::NONE,
            attention: Attention::PERFECT,
            mistakes: 0.0,
            spec: None,
            log: None,
            key: 0,
        }
    }

    pub fn caller(label: &str) -> Self {
        Self::plain(label.to_owned(), Controller::Caller)
    }

    /// Its instances must stay on the threads that made them.
    pub fn custom<S: Strategy + 'static>(label: &str, make: impl Fn() -> S + Send + Sync + 'static) -> Self {
        let factory = Arc::new(move |_: &Rules| Box::new(OnOneThread(SendWrapper::new(make()))) as _);
        let key = Arc::as_ptr(&factory).addr() as u64;
        Self { key, ..Self::plain(label.to_owned(), Controller::Strategy(factory)) }
    }

    pub fn new(spec: &BotSpec, supplies: &mut Supplies, rules: &Rules) -> Result<Self> {
        let controller = spec.controller(supplies, rules);
        Ok(Self {
            label: spec.label.clone(),
            controller: controller.map_err(|error| error.at(format!("bot {}", quoted(&spec.label))))?,
            never: Never::from_names(&spec.never)?,
            attention: spec.attention(),
            mistakes: spec.param("mistakes").unwrap_or(0.0),
            spec: Some(Arc::new(spec.clone())),
            log: (spec.kind == BotKind::External).then(|| supplies.logs.of(spec)),
            key: xxhash_rust::xxh3::xxh3_64(format!("{spec:?}").as_bytes()),
        })
    }

    pub fn of_spec(spec: &BotSpec, rules: &Rules) -> Result<Self> {
        Self::new(spec, &mut Supplies::default(), rules)
    }

    /// As `--bots` names it.
    pub fn named(name: &str, rules: &Rules) -> Result<Self> {
        Self::of_spec(&BotSpec::parse(name, Path::new(""), &rules.options, rules.players)?, rules)
    }

    /// Equal bots share their tables, which leaves more of the cache to the game.
    pub fn of_specs<'s>(
        specs: impl IntoIterator<Item = &'s BotSpec>,
        supplies: &mut Supplies,
        rules: &Rules,
    ) -> Result<Vec<Self>> {
        let mut agents = Vec::<Self>::new();
        for spec in specs {
            let earlier = agents.iter().find(|agent| agent.spec.as_deref() == Some(spec)).cloned();
            agents.push(earlier.map_or_else(|| Self::new(spec, supplies, rules), Ok)?);
        }
        Ok(agents)
    }

    pub fn is_caller(&self) -> bool {
        matches!(self.controller, Controller::Caller | Controller::Learner)
    }

    pub fn function(&self) -> Option<&FunctionBot> {
        if let Controller::Function(bot) = &self.controller { Some(bot) } else { None }
    }

    /// Whether it reads observations of the encoding from the game that waits for it.
    pub fn reads_observations(&self) -> bool {
        matches!(self.controller, Controller::Caller | Controller::Function(_))
    }

    /// Whether it must be told of events. `greedy` follows the cards only where a script can show it some.
    pub fn has_memory(&self, rules: &Rules) -> bool {
        match &self.controller {
            Controller::Caller | Controller::Function(_) => false,
            Controller::Policy(policy) => matches!(policy, Policy::Greedy(_)) && rules.program.needs.shows,
            Controller::Learner | Controller::Network(_) | Controller::Strategy(_) => true,
        }
    }

    pub fn is_program(&self) -> bool {
        self.log.is_some()
    }

    /// Whether one decision can take long enough for the user to interrupt it.
    pub fn may_take_long(&self) -> bool {
        matches!(self.controller, Controller::Strategy(_))
    }

    pub fn can_forget(&self) -> bool {
        self.attention.forget_uno > 0.0
    }

    /// Whether its controller makes every decision, among all legal choices.
    pub fn is_unhindered(&self) -> bool {
        self.never == Never::NONE && self.attention.notice_jump == 1.0 && self.mistakes == 0.0
    }

    /// What is left to choose from, after `never=` and a chance to jump in that it overlooks.
    #[inline(always)]
    pub fn offered(&self, view: &View, legal: Legal, stream: &mut Stream) -> Legal {
        // In single precision, or a seed would play other games.
        let notice_jump = self.attention.notice_jump as f32;
        if legal.phase == Phase::JumpIn && notice_jump < 1.0 && !stream.chance(notice_jump.into()) {
            return Legal { choices: Choices::of(Choice::PASS), ..legal };
        }
        self.never.filter(view.rules, view.table, legal).within(view.scope)
    }

    /// What `random` would choose, if this decision is one of its mistakes.
    #[inline(always)]
    pub fn mistake(&self, offered: Legal, stream: &mut Stream) -> Option<Choice> {
        (self.mistakes > 0.0 && stream.chance(self.mistakes)).then(|| choose_at_random(offered, stream))
    }
}

/// A user's bot need not be `Send`.
struct OnOneThread<S>(SendWrapper<S>);

impl<S: Strategy> Strategy for OnOneThread<S> {
    fn advise(&mut self, view: &View, legal: Actions, context: &mut Context) -> Result<Advice> {
        self.0.advise(view, legal, context)
    }

    fn decide(&mut self, view: &View, legal: Actions, context: &mut Context) -> Result<Action> {
        self.0.decide(view, legal, context)
    }

    fn start_game(&mut self, rules: &Rules, seat: usize, context: &mut Context) -> Result<()> {
        self.0.start_game(rules, seat, context)
    }

    fn wants_events(&self) -> bool {
        self.0.wants_events()
    }

    fn observe(&mut self, view: &View, event: Event) {
        self.0.observe(view, event);
    }

    fn end_game(&mut self, outcome: Outcome, context: &mut Context) -> Result<()> {
        self.0.end_game(outcome, context)
    }
}

//! A lesson: some games under one rule set against one rival, and the gradient that they give.

use super::Course;
use super::any_rules::any_rules;
use super::earlier_self::EarlierSelf;
use super::game::{Classroom, Instance, Rival};
use super::gradient::{Emphasis, Gathering, Trace, learn};
use super::subject::Subject;
use crate::bots::memories::Memories;
use crate::bots::network::general::{Description, Fitted, Setting, Weights, merit};
use crate::bots::{Maker, Never, Policy, Supplies};
use crate::engine::{Attention, Mechanic, State};
use crate::error::Result;
use crate::random::{Purpose, Seed, Stream};
use crate::rules::Rules;
use std::collections::HashMap;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};

pub(super) const GAMES_PER_LESSON: u64 = 32;
/// In a league of two sides: the shares of lessons against itself and against an earlier self. They fall with more
/// sides, since each such game then gives more decisions.
const SELF_PLAY: f64 = 0.45;
const EARLIER_SELF: f64 = 0.12;
/// In a league: the share of lessons under `never=draw_by_choice`.
const NO_DRAWING_BY_CHOICE: f64 = 0.08;
/// A round of a match moves the merit less than a win does.
const MATCH_EMPHASIS: f32 = 2.5;

/// What all lessons of one step share.
pub(super) struct Step<'a> {
    pub course: &'a Course,
    pub weights: &'a Arc<Weights>,
    pub earlier_selves: &'a [Arc<Weights>],
    pub entropy: f32,
    pub supplies: &'a Mutex<Supplies>,
    pub cancel: &'a AtomicBool,
}

enum Opponent<'a> {
    Itself,
    Earlier(&'a Arc<Weights>),
    /// By its place among the variant's bots.
    Listed(usize),
}

/// One thread's share of a step.
pub(super) struct Pupil {
    pub gradient: Weights,
    state: State,
    trace: Trace,
    memories: Memories,
    /// That of the last lesson, with the number of its variant. A course of one rule set keeps it throughout.
    subject: Option<(usize, Subject)>,
    /// By a rival's description. They are kept, so that no lesson starts a program anew.
    instances: HashMap<String, Vec<Instance>>,
}

impl Step<'_> {
    fn opponent(&self, rules: &Rules, listed: usize, stream: &mut Stream) -> Opponent<'_> {
        let ticket = if self.course.league { stream.unit() * rules.sides as f64 / 2.0 } else { 1.0 };
        match self.earlier_selves {
            _ if ticket < SELF_PLAY => Opponent::Itself,
            selves @ [_, ..] if ticket < SELF_PLAY + EARLIER_SELF => {
                Opponent::Earlier(&selves[stream.below(selves.len())])
            }
            _ => Opponent::Listed(stream.below(listed)),
        }
    }
}

impl Default for Pupil {
    fn default() -> Self {
        Self {
            gradient: Weights::zeroed(),
            state: State::new(),
            trace: Trace::default(),
            memories: Memories::default(),
            subject: None,
            instances: HashMap::new(),
        }
    }
}

impl Pupil {
    /// Adds to the gradient.
    pub fn take_lesson(&mut self, step: &Step, lesson: u64) -> Result<()> {
        let (course, first_deal) = (step.course, lesson * GAMES_PER_LESSON);
        let (variants, seed) =
            (&course.manifest.settings.variants, Seed::for_tuning(course.manifest.settings.seed));
        let number = (lesson % variants.len() as u64) as usize;
        let (variant, stream) = (&variants[number], &mut seed.deal(first_deal).stream(Purpose::Seating));
        let subject = match (course.any_rules.then(|| any_rules(stream)), self.subject.take()) {
            (Some(rules), _) => Subject::new(rules.options, rules.players)?,
            (None, Some((last, subject))) if last == number => subject,
            (None, _) => Subject::new(variant.rules.clone(), variant.players)?,
        };
        let (_, Subject { rules, rivals }) = self.subject.insert((number, subject));
        let rules = &*rules;
        let draws_by_choice = !(course.league && stream.chance(NO_DRAWING_BY_CHOICE));
        let never = if draws_by_choice { Never::default() } else { Never::only(Mechanic::DrawByChoice) };
        let network = &Fitted::new(step.weights.clone(), Setting::new(rules, draws_by_choice));

        let mut earlier;
        let rival = match step.opponent(rules, variant.bots.len(), stream) {
            Opponent::Itself => None,
            Opponent::Earlier(weights) => {
                let fitted = Fitted::new(weights.clone(), network.setting.clone());
                let bot = |_| Box::new(EarlierSelf::new(fitted.clone(), rules)) as Instance;
                earlier = (0..rules.players).map(bot).collect::<Vec<_>>();
                let attention = Attention::PERFECT;
                Some(Rival {
                    label: "network",
                    policy: &Policy::Random,
                    instances: &mut earlier,
                    never,
                    attention,
                })
            }
            Opponent::Listed(position) => {
                let bot = &variant.bots[position];
                let maker = rivals.get(&variant.bots, position, rules, step.supplies)?;
                let (policy, instances) = match maker {
                    Maker::Policy(policy) => (policy, &mut [][..]),
                    _ => {
                        let instances = self.instances.entry(format!("{bot:?}")).or_default();
                        instances
                            .extend((instances.len()..rules.players).filter_map(|_| maker.instance(rules)));
                        (&Policy::Random, &mut instances[..])
                    }
                };
                let (never, attention) = (Never::from_names(&bot.never)?, bot.attention());
                Some(Rival { label: &bot.label, policy, instances, never, attention })
            }
        };

        let advantage =
            rules.sides as f32 / 2.0 * if rules.options.is_match() { MATCH_EMPHASIS } else { 1.0 };
        let (emphasis, mut gathering) =
            (Emphasis { advantage, entropy: step.entropy }, Gathering::new(network));
        let mut room = Classroom {
            rules,
            network,
            never,
            rival,
            trace: &mut self.trace,
            description: Description::default(),
            memories: &mut self.memories,
            cancel: step.cancel,
        };
        for deal in first_deal..first_deal + GAMES_PER_LESSON {
            room.play(seed.deal(deal), &mut self.state)?;
            let merits =
                std::array::from_fn(
                    |seat| if seat < rules.players { merit(&self.state, rules, seat) } else { 0.0 },
                );
            learn(room.trace, merits, emphasis, &mut gathering, &mut self.gradient);
        }
        gathering.finish(network, &mut self.gradient);
        Ok(())
    }
}

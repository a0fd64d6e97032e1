//! Samples games for one seat, from nothing but what that seat knows.

use crate::bots::Believer;
use crate::bots::encoding::Setup;
use crate::cards::{Scope, Seats};
use crate::engine::{
    Determinizer, Event, InfoState, Listener, ONLOOKER, Reconstruction, Sight, State, Until,
};
use crate::error::Result;
use crate::notation::Origin;
use crate::random::{Stream, mix};
use crate::rules::Rules;
use crate::sim::live::{Play, Recall};
use std::sync::Arc;

/// Where a sampled game has come from. Its origin's seed tells which sample it is.
pub(super) type Sampled = Arc<Sampler>;

pub(super) struct Sampler {
    viewer: usize,
    has_past: bool,
    /// As the samples start from it.
    recall: Recall,
    method: Method,
}

enum Method {
    /// The viewer is to act, so the question is its own and only the cards are dealt again.
    Cards { determinizer: Box<Determinizer>, believer: Option<Box<Believer>>, parent: Parent },
    /// The last turn is played again, since who is asked in it depends on the hidden cards.
    LastTurn { sights: Vec<Sight>, reconstruction: Reconstruction, until: Until },
}

/// The game that was sampled from. It serves only to tell the past again.
struct Parent {
    sampled: Option<Sampled>,
    origin: Origin,
    actions: Vec<u8>,
}

impl Sampler {
    /// For the seat to act in `play`.
    pub fn at_decision(
        rules: &Rules,
        play: &Play,
        sampled: Option<&Sampled>,
        believer: Option<Box<Believer>>,
    ) -> Self {
        let (viewer, mut determinizer) =
            (usize::from(play.state.pending.seat), Box::new(Determinizer::new()));
        let view = play.view(rules, viewer);
        determinizer.prepare(
            &view,
            play.state.pending.legal,
            view.info.unwrap_or(&InfoState::new(rules.ranks)),
        );
        let parent = Parent {
            sampled: sampled.cloned(),
            origin: play.origin().clone(),
            actions: play.actions.clone(),
        };
        Self {
            viewer,
            has_past: sampled.is_none_or(|it| it.has_past_of(viewer)),
            recall: Recall {
                info_states: play.recall.info_states.in_world_of(rules, viewer),
                memory: play.recall.memory.clone(),
            },
            method: Method::Cards { determinizer, believer, parent },
        }
    }

    pub fn of_sights(rules: &Rules, viewer: usize, sights: Vec<Sight>, until: Until) -> Result<Self> {
        let mut recall = Recall::new(rules.ranks, Seats::of(viewer) | Seats::of(ONLOOKER));
        let reconstruction =
            Reconstruction::new(rules, viewer, &sights, &mut |state: &State, event: Event| {
                recall.hear(rules, state, event)
            })?;
        Ok(Self {
            viewer,
            has_past: true,
            recall,
            method: Method::LastTurn { sights, reconstruction, until },
        })
    }

    pub fn has_past_of(&self, seat: usize) -> bool {
        self.has_past && seat == self.viewer
    }

    /// The listener hears whatever is played to reach the sample.
    pub fn sample(&self, rules: &Rules, seed: u64, listener: &mut dyn Listener) -> Result<Box<Play>> {
        let (mut play, stream) =
            (Box::new(Play::without_past(seed, self.recall.clone())), &mut Stream::new(mix(seed)));
        let Play { state, recall, .. } = &mut *play;
        match &self.method {
            Method::Cards { determinizer, believer: None, .. } => {
                determinizer.sample(state, rules, Scope::Full, stream, |_, _, _| None)
            }
            Method::Cards { determinizer, believer: Some(believer), .. } => {
                believer.sample(determinizer, rules, self.viewer, state, stream)
            }
            Method::LastTurn { reconstruction, until, .. } => {
                let mut hear = |state: &State, event: Event| {
                    recall.hear(rules, state, event);
                    listener.event(state, event);
                };
                reconstruction.finish(rules, *until, stream, state, &mut hear)?;
                recall.info_states = recall.info_states.in_world_of(rules, self.viewer);
            }
        }
        Ok(play)
    }
}

/// Plays a game again from its start, through any samples that lie on its way.
pub(super) fn retell(
    setup: &Setup,
    sampled: Option<&Sampled>,
    origin: &Origin,
    actions: &[u8],
    listener: &mut dyn Listener,
) -> Result<()> {
    let Some(sampler) = sampled else {
        return Play::blank().replay(setup, (origin, actions), Seats::NONE, listener);
    };
    match &sampler.method {
        Method::Cards { parent: Parent { sampled, origin, actions }, .. } => {
            retell(setup, sampled.as_ref(), origin, actions, listener)?
        }
        Method::LastTurn { sights, .. } => {
            drop(Reconstruction::new(&setup.rules, sampler.viewer, sights, listener)?)
        }
    }
    sampler.sample(&setup.rules, origin.seed, listener)?.take_actions(setup, actions, listener)
}

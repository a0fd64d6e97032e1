//! A decision as the features that are on.

use super::action::ActionFeatures;
use super::position::{Position, PositionFeatures};
use super::setting::Setting;
use crate::bots::memory::Memory;
use crate::cards::{Choice, Choices};
use crate::engine::{Legal, View};

#[derive(Clone, Copy)]
pub(crate) struct DescribedAction {
    pub features: ActionFeatures,
    pub choice: Choice,
}

pub(crate) struct Description {
    pub position: PositionFeatures,
    /// It only grows, so that each action is written in its place.
    room: Vec<DescribedAction>,
    actions: usize,
}

impl Description {
    pub fn new() -> Self {
        Self { position: PositionFeatures::NONE, room: Vec::new(), actions: 0 }
    }

    #[inline(always)]
    pub fn actions(&self) -> &[DescribedAction] {
        &self.room[..self.actions]
    }

    /// Describes the position and the `rated` actions.
    #[inline(always)]
    pub fn fill(&mut self, setting: &Setting, view: &View, memory: &Memory, legal: Legal, rated: Choices) {
        self.actions = rated.count();
        if self.room.len() < self.actions {
            let blank = DescribedAction { features: ActionFeatures::NONE, choice: Choice::PASS };
            self.room.resize(self.actions, blank);
        }
        describe(setting, view, memory, legal, rated, &mut self.position, &mut self.room);
    }
}

crate::cpu::for_each_cpu! {
    fn describe(
        setting: &Setting,
        view: &View,
        memory: &Memory,
        legal: Legal,
        rated: Choices,
        features: &mut PositionFeatures,
        actions: &mut [DescribedAction],
    ) {
        view.rules.scope.specialized(
            #[inline(always)]
            |scope| {
                let (view, legal) = (view.within(scope), legal.within(scope));
                let position = Position::new(&view, memory, &setting.deck);
                position.describe(legal, features);
                let plain_colors = position.colors_after_plain_card();
                for (choice, action) in rated.within(scope).iter().zip(actions) {
                    action.choice = choice;
                    position.describe_action(legal, choice, &plain_colors, &mut action.features);
                }
            },
        )
    }
}

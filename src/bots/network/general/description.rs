//! A decision as the features that are on.

use super::features::Features;
use super::position::Position;
use super::setting::Setting;
use crate::bots::info_state::InfoState;
use crate::cards::{Choice, Choices, Scope};
use crate::engine::{Legal, View};

pub(crate) type PositionFeatures = Features<64>;
pub(crate) type ActionFeatures = Features<32>;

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

impl Default for Description {
    fn default() -> Self {
        Self { position: PositionFeatures::NONE, room: Vec::new(), actions: 0 }
    }
}

impl Description {
    #[inline(always)]
    pub fn actions(&self) -> &[DescribedAction] {
        &self.room[..self.actions]
    }

    /// Describes the position and the `rated` actions.
    #[inline(always)]
    pub fn fill(&mut self, setting: &Setting, view: &View, info: &InfoState, legal: Legal, rated: Choices) {
        describe(setting, view, info, legal, rated, self);
    }

    #[cold]
    fn make_room(&mut self) {
        self.room
            .resize(self.actions, DescribedAction { features: ActionFeatures::NONE, choice: Choice::PASS });
    }
}

crate::cpu::for_each_cpu! {
    fn describe(setting: &Setting, view: &View, info: &InfoState, legal: Legal, rated: Choices, description: &mut Description) {
        description.actions = rated.count();
        if description.room.len() < description.actions {
            description.make_room();
        }
        (if crate::cpu::is_old_processor!() { Scope::Full } else { view.rules.scope }).specialized(
            #[inline(always)]
            |scope| {
                let (view, legal) = (view.within(scope), legal.within(scope));
                let position = Position::new(&view, info, &setting.deck);
                description.position.rewrite(
                    #[inline(always)]
                    |list| position.describe(legal, list),
                );
                let plain_colors = position.colors_after_plain_card();
                for (choice, action) in rated.within(scope).iter().zip(&mut description.room) {
                    action.choice = choice;
                    action.features.rewrite(
                        #[inline(always)]
                        |list| position.describe_action(legal, choice, &plain_colors, list),
                    );
                }
            },
        )
    }
}

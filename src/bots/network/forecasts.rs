//! What the trials say of the actions at one decision.

use crate::bots::Evidence;
use crate::bots::trial::{Forecast, Summary};
use crate::cards::{Choice, Choices};
use crate::engine::{Legal, View};

/// Inside a script an answer's logit starts from its gain: so much for each card, up to so many from the best.
/// A network that knows nothing of scripts thus takes the answer that gains most, and training corrects that.
const LOGIT_PER_CARD: f32 = 2.0;
const FURTHEST_BEHIND: f32 = 5.0;
/// Training meets too few cards that can lose the round for a network to learn this.
const RECKLESS: f32 = -60.0;

#[derive(Default)]
pub(crate) struct Forecasts(Vec<(Choice, Forecast)>);

impl Forecasts {
    /// Inside a script it tries every legal choice, since the value reads the best gain.
    #[inline(always)]
    pub fn make(
        &mut self,
        summary: Option<&Summary>,
        view: &View,
        evidence: &Evidence,
        legal: Legal,
        actions: Choices,
    ) {
        self.0.clear();
        let Some(summary) = summary else { return };
        let tried =
            summary.to_try(view, legal) & if view.table.script.is_some() { legal.choices } else { actions };
        if !tried.is_empty() {
            summary.forecast(view, Some(&evidence.info), legal, tried, &mut |choice, forecast| {
                self.0.push((choice, forecast))
            });
        }
    }

    #[inline(always)]
    pub fn of(&self, choice: Choice) -> Option<&Forecast> {
        self.0.iter().find(|(tried, _)| *tried == choice).map(|(_, forecast)| forecast)
    }

    pub fn best_gain(&self) -> f32 {
        self.0.iter().map(|(_, forecast)| forecast.gain).reduce(f32::max).unwrap_or(0.0)
    }

    /// Whether [`Self::add_head_starts`] can change a logit.
    #[inline(always)]
    pub fn give_head_starts(&self, view: &View) -> bool {
        !self.0.is_empty()
            && (view.table.script.is_some() || self.0.iter().any(|(_, forecast)| forecast.is_reckless(view)))
    }

    pub fn add_head_starts<'a>(&self, view: &View, logits: impl Iterator<Item = (Choice, &'a mut f32)>) {
        if self.give_head_starts(view) {
            logits.for_each(|(choice, logit)| *logit += self.head_start(view, choice));
        }
    }

    fn head_start(&self, view: &View, choice: Choice) -> f32 {
        self.of(choice).map_or(0.0, |forecast| match view.table.script {
            Some(_) => -LOGIT_PER_CARD * (self.best_gain() - forecast.gain).min(FURTHEST_BEHIND),
            None => RECKLESS * f32::from(forecast.is_reckless(view)),
        })
    }
}

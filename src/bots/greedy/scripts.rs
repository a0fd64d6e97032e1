//! Play under scripted rules. A card is scored as its stand-in is, unless only a trial can tell what it would do.

use super::compiled::Greedy;
use super::pick::{Pick, STEP, only_if};
use super::situation;
use crate::bots::trial::{Summary, chance_to_be_stuck};
use crate::cards::{Choice, Choices, Color, Faces, Scope, Target};
use crate::engine::{Legal, Phase, View};
use crate::random::Stream;

/// Inside a script only the gain counts, and it is told apart to this part of a card.
const FINEST_GAIN: f32 = 256.0;
/// In cards. By the default weights such a card still beats drawing, so only one that is reckless is held back.
const WORST_GAIN: f32 = -12.0;

impl Greedy {
    /// [`Self::choose`], for any rules.
    #[inline(always)]
    pub fn choose_under_any_rules(&self, view: &View, legal: Legal, stream: &mut Stream) -> Choice {
        let may_need_care = self.has_trials | view.table.script.is_some() | view.info.is_some();
        let mut read = *view;
        if let Some(summary) = &self.summary {
            if may_need_care {
                // Not rare under all rules, but a trial outweighs the jump, and the other path keeps its registers.
                std::hint::cold_path();
                if !summary.to_try(view, legal).is_empty() || knows_what_may_follow(view, legal) {
                    // Copies, or the view and the question would be kept in memory on the other path too.
                    let legal = Legal { phase: legal.phase, choices: legal.choices };
                    return self.choose_with_care(summary, &{ *view }, legal, stream);
                }
            }
            read = view.under(&summary.stand_in);
        }
        self.choose(&read, legal, stream)
    }

    #[inline(never)]
    fn choose_with_care(&self, summary: &Summary, view: &View, legal: Legal, stream: &mut Stream) -> Choice {
        let (mut pick, tried) = (Pick::new(stream.next_u64()), summary.to_try(view, legal));
        let read = &view.under(&summary.stand_in);
        if !tried.is_empty() {
            summary.forecast(view, view.info, legal, tried, &mut |choice, forecast| {
                let gain = times(forecast.gain.max(WORST_GAIN), self.w.script_gain)
                    + only_if(forecast.is_reckless(view), self.w.reckless);
                pick.offer(
                    choice,
                    match legal.phase {
                        _ if view.table.script.is_some() => times(forecast.gain * FINEST_GAIN, STEP),
                        Phase::Color => {
                            self.of_color(read, choice.color()) + self.of_blocking(view, legal, choice) + gain
                        }
                        // The card that it sheds is a gain too.
                        Phase::Attacked if view.rules.program.answering.has(choice.face(Scope::Full)) => {
                            self.of_accepting(read) + gain + self.w.script_gain
                        }
                        _ => {
                            self.of_tried_card(read, choice.face(Scope::Full))
                                + self.of_blocking(view, legal, choice)
                                + gain
                        }
                    },
                );
            });
        }
        if view.table.script.is_some() {
            return pick.best();
        } else if legal.phase.asks_color() {
            for choice in (legal.choices & !tried).iter() {
                pick.offer(
                    choice,
                    self.of_color(read, choice.color()) + self.of_blocking(view, legal, choice),
                );
            }
            return pick.best();
        }
        for choice in (Choices::of_faces(legal.cards()) & !tried).iter() {
            let alone = Legal { choices: Choices::of(choice), ..legal };
            pick.offer(choice, self.of_only_card(read, alone) + self.of_blocking(view, legal, choice));
        }
        self.decline(*read, legal.phase, legal.choices, situation(read), pick).best()
    }

    /// For leaving a card or a color on top: by how much the cards known of the next seat raise its chance to be stuck.
    fn of_blocking(&self, view: &View, legal: Legal, choice: Choice) -> i64 {
        if !knows_what_may_follow(view, legal) {
            return 0;
        }
        let (rules, next, face) = (view.rules, view.next_seat(), choice.face(Scope::Full));
        let (known, size) = (view.known_cards(next), u32::from(view.table.size(next)));
        let (faces, unknown) = (known.faces(Scope::Full), size - known.count_among(Faces::ANY));
        let weight = self.w.block * (1 + 2 * (situation(view) / super::LEVELS) as i64);
        let weight = weight - only_if(rules.team_seats(view.seat).has(next), 2 * weight);
        let after = |target: Target| {
            let stuck =
                |known, unknown| chance_to_be_stuck(rules, rules.fitting.get(target.index()), known, unknown);
            times(stuck(faces, unknown) - stuck(Faces::NONE, size), weight)
        };
        match legal.phase {
            Phase::Color => after(Target::named(choice.color())),
            _ if self.tempo.has(face) => 0,
            _ if rules.ranks.is_wild(face) => {
                Color::ALL.into_iter().map(|color| after(Target::named(color))).max().unwrap_or(0)
            }
            _ => after(Target::card(face)),
        }
    }
}

/// Whether it has seen cards of the next seat, and is about to say what that seat must match.
#[inline(always)]
fn knows_what_may_follow(view: &View, legal: Legal) -> bool {
    view.info.is_some_and(|info| info.known_sizes[view.next_seat()] > 0)
        && matches!(legal.phase, Phase::Free | Phase::Color)
}

fn times(factor: f32, score: i64) -> i64 {
    (factor * (score / STEP) as f32).round() as i64 * STEP
}

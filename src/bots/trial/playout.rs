//! Plays one world on from a choice, until the end that was set for it.

use super::prospects::{Appraiser, Prospects};
use super::thumb;
use crate::bots::seat_chance::SeatChance;
use crate::cards::{Choice, MAX_SEATS, Scope};
use crate::engine::{CardMove, Event, Pending, Phase, State};
use crate::rules::script::Source;

/// Takes the events of every line that is played.
pub(super) type Witness<'a, 'w> = Option<&'a mut (dyn FnMut(&State, Event) + 'w)>;

pub(super) struct Playouts<'a> {
    pub appraiser: Appraiser<'a>,
    /// The events that they may still take. Once it is spent they look ahead no more, and their caller should stop.
    pub budget: u32,
    /// A line is appraised as it stands after this many decisions.
    most_decisions: u32,
}

/// One way for the game to go on.
#[derive(Clone, Copy)]
struct Line {
    chance: SeatChance,
    shown: [u8; MAX_SEATS],
    before: Option<Prospects>,
    /// A match goes on past the end of its round, and then no longer tells who won that.
    at_round_end: Option<Prospects>,
}

/// The table as the first script began, and at the end. Without a script, both are the end.
pub(super) struct Change {
    pub before: Prospects,
    pub after: Prospects,
}

impl<'a> Playouts<'a> {
    /// For games that end within so many turns, the one under way included.
    pub fn new(appraiser: Appraiser<'a>, budget: u32, turns: u32) -> Self {
        Self { appraiser, budget, most_decisions: 24 + 3 * turns }
    }

    /// With a `spare` state, the first seat or option that comes up is chosen by trying each.
    pub fn play(
        &mut self,
        game: &mut State,
        spare: Option<&mut State>,
        choice: Choice,
        chance: SeatChance,
        witness: Witness,
    ) -> Change {
        let before = game.public.script.map(|_| self.without_script(game));
        self.follow(game, spare, choice, Line { chance, shown: [0; _], before, at_round_end: None }, witness)
    }

    /// As the turn would end if the script under way did nothing more.
    fn without_script(&self, game: &State) -> Prospects {
        let table = &game.public;
        let is_effect = matches!(table.script, Some(Source::Effect(_)));
        self.appraiser.appraise(
            game,
            if is_effect { table.next(table.seat()) } else { table.seat() },
            &[0; _],
        )
    }

    fn follow(
        &mut self,
        game: &mut State,
        mut spare: Option<&mut State>,
        mut choice: Choice,
        mut line: Line,
        mut witness: Witness,
    ) -> Change {
        let rules = self.appraiser.rules;
        for _ in 0..self.most_decisions {
            let mut hear = |game: &State, event: Event| {
                self.budget = self.budget.saturating_sub(1);
                match event {
                    Event::ScriptBegan { .. } if line.before.is_none() => {
                        line.before = Some(self.without_script(game))
                    }
                    Event::RoundEnded { .. } => {
                        line.at_round_end =
                            Some(self.appraiser.appraise(game, game.public.seat(), &line.shown))
                    }
                    _ if rules.program.needs.shows => event.moves(&game.public, |moved| {
                        if let CardMove::Shown { seat, .. } = moved {
                            line.shown[seat] = line.shown[seat].saturating_add(1);
                        }
                    }),
                    _ => {}
                }
                if let Some(witness) = &mut witness {
                    witness(game, event);
                }
            };
            game.step(rules, &mut line.chance, &mut hear, Some(choice));
            let Some(Pending { legal, seat }) = game.question().filter(|_| line.at_round_end.is_none())
            else {
                break;
            };
            let is_weighty =
                legal.phase.asks_seat() || matches!(legal.phase, Phase::Option | Phase::PickColor);
            if let Some(spare) = spare.take_if(|_| is_weighty && self.budget > 0) {
                let changes = legal.choices.iter().map(|choice| {
                    spare.copy_from(game, rules, Scope::Full);
                    let change = self.follow(spare, None, choice, line, witness.as_deref_mut());
                    (change.after.chance(rules, seat.into()), change)
                });
                return changes.max_by(|a, b| a.0.total_cmp(&b.0)).expect("a question has choices").1;
            }
            choice = thumb::choose(&game.view(rules, seat.into()), legal, &mut line.chance);
        }
        let after = line
            .at_round_end
            .unwrap_or_else(|| self.appraiser.appraise(game, game.public.seat(), &line.shown));
        Change { before: line.before.unwrap_or(after), after }
    }
}

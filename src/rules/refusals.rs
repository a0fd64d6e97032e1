//! The combinations of options and seats that cannot be played.

use super::{Options, RankOptions};
use crate::cards::{MAX_SEATS, MOST_CARDS};
use crate::error::{Result, refuse};
use crate::input::listed;

impl Options {
    pub fn check(&self, players: usize) -> Result<()> {
        if !(2..=MAX_SEATS).contains(&players) {
            refuse!("a table has 2 to {MAX_SEATS} seats, not {players}");
        }
        let (cards, hand_size, limit) = (self.deck_size(), self.hand_size.0, self.hand_limit.0);
        let needed = hand_size * players as u32 + 1;
        if cards < needed {
            refuse!(
                "the deck has {cards} cards, but {players} hands of {hand_size} and an opening card need {needed}; \
                 raise `decks` or `copies`, or lower `hand_size` or the number of players"
            );
        }
        if cards > MOST_CARDS {
            refuse!("the deck has {cards} cards, above the limit of {MOST_CARDS}; lower `decks` or `copies`");
        }
        for (option, limit) in [("hand_limit", limit), ("hand_cap", self.hand_cap.0)] {
            if (1..=hand_size).contains(&limit) {
                refuse!(
                    "`{option}` is {limit}, but must be above `hand_size`, which is {hand_size}; raise it, or set it to 0"
                );
            }
        }
        self.check_teams(players)?;
        self.check_for_any_table()?;
        let fixed_seats = [("hand_limit", limit), ("teams", self.teams.0), ("match_to", self.match_to.0)];
        if let Some((option, _)) =
            fixed_seats.iter().find(|(_, value)| *value > 0 && !self.table_changes.is_empty())
        {
            refuse!(
                "`table_changes` cannot go with `{option}`; leave out the changes, or set `{option}` to 0"
            );
        }
        Ok(())
    }

    /// The faults that no number of seats would mend, those inside scripts aside.
    pub(super) fn check_for_any_table(&self) -> Result<()> {
        for RankOptions { name, is_wild, wild_color, colors, answer, answer_when, .. } in &self.ranks {
            if answer.0.is_some() && answer_when.0.is_none() {
                refuse!(
                    "`answer.{name}` needs a test for when the card answers; add `answer_when.{name} = \"facing draw\"`, or the like"
                );
            } else if wild_color.is_some() && !is_wild {
                refuse!(
                    "`wild_color.{name}` is for a wild, and `{name}` is colored; leave it out, or make the rank wild"
                );
            } else if colors.is_some() && *is_wild {
                refuse!(
                    "`colors.{name}` is for a colored rank, and `{name}` is wild; leave it out, or make the rank colored"
                );
            }
        }
        if let Some((option, _)) = [("teams", self.teams.0), ("match_to", self.match_to.0)]
            .iter()
            .find(|(_, value)| *value > 0 && self.play_on)
        {
            refuse!("`play_on` cannot go with `{option}`; set `play_on` to false, or `{option}` to 0");
        }
        let script = self.scripts().next().map(|(source, _)| self.key_of(source));
        let answer =
            self.ranks.iter().find(|rank| rank.has_answer()).map(|rank| format!("answer_when.{}", rank.name));
        if let Some(option) = script
            .or(answer)
            .or(self.play_on.then(|| "play_on".into()))
            .filter(|_| !self.table_changes.is_empty())
        {
            refuse!(
                "`table_changes` cannot go with `play_on`, a script or an `answer_when`; leave out the changes, or `{option}`"
            );
        }
        self.check_look()
    }

    pub fn check_teams(&self, players: usize) -> Result<()> {
        match self.teams.0 as usize {
            0 => Ok(()),
            1 => refuse!("`teams` is 1, but a game needs two sides; choose 2 to 5, or 0 for no teams"),
            teams if !players.is_multiple_of(teams) || players == teams => {
                let sizes: Vec<String> =
                    (2 * teams..=MAX_SEATS).step_by(teams).map(|size| size.to_string()).collect();
                let sizes = listed(&sizes, "or");
                refuse!(
                    "{players} seats do not make {teams} equal teams of two or more; with `teams` at {teams}, \
                     the number of players must be {sizes}"
                )
            }
            _ => Ok(()),
        }
    }
}

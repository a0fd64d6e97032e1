//! What the scripts of a rule set come to, taken together.

use super::ranks::WildColor;
use super::script::syntax::Deed;
use super::script::{Script, Source};
use super::{Effect, Options, RankOptions, Rules, Wild4BlockedBy};
use crate::cards::{RankSlot, Scope};

impl Rules {
    /// The same rules, with a named effect in place of each card's script.
    pub(crate) fn with_named_effects(&self, effect_of: impl Fn(RankSlot) -> Effect) -> Self {
        let mut options = self.options.clone();
        for (slot, _) in self.options.ranks().filter(|(_, rank)| rank.script.is_some()) {
            let rank = &mut options.ranks[slot.position()];
            (rank.effect, rank.script) = (effect_of(slot), None);
        }
        let mut rules =
            Self::compile(options, self.players).expect("no rule set needs a script to be playable");
        rules.scope = Scope::Full;
        rules
    }
}

impl Options {
    pub fn script(&self, source: Source) -> Option<&Script> {
        match source {
            Source::Effect(rank) => self.rank(rank).script.as_ref(),
            Source::Answer(rank) => self.rank(rank).answer.0.as_ref(),
            Source::BeforeTurn => self.before_turn.0.as_ref(),
            Source::AfterTurn => self.after_turn.0.as_ref(),
        }
    }

    pub fn scripts(&self) -> impl Iterator<Item = (Source, &Script)> {
        let of_ranks = self.ranks().flat_map(|(slot, _)| [Source::Effect(slot), Source::Answer(slot)]);
        let sources = of_ranks.chain([Source::BeforeTurn, Source::AfterTurn]);
        sources.filter_map(|source| Some((source, self.script(source)?)))
    }

    /// Those that a game can come to run.
    pub fn scripts_in_play(&self) -> impl Iterator<Item = (Source, &Script)> {
        self.scripts().filter(|(source, _)| source.rank().is_none_or(|rank| self.rank(rank).copies() > 0))
    }

    /// Each rank of the deck that has a script or an answer, as the source of its effect, and the scripts of a turn.
    pub fn script_owners(&self) -> impl Iterator<Item = Source> {
        let ranks = self
            .ranks()
            .filter(|(_, rank)| rank.copies() > 0 && (rank.script.is_some() || rank.has_answer()));
        let of_turns = [Source::BeforeTurn, Source::AfterTurn]
            .into_iter()
            .filter(|&source| self.script(source).is_some());
        ranks.map(|(slot, _)| Source::Effect(slot)).chain(of_turns)
    }

    /// Whether there is any script, or any test for an answer.
    pub fn has_scripts(&self) -> bool {
        self.scripts().next().is_some() || self.ranks.iter().any(RankOptions::has_answer)
    }

    /// Whether these rules need the part of the engine that scripts need. A few options share it, so that other
    /// games do not pay for them.
    pub fn is_scripted(&self) -> bool {
        self.has_scripts()
            || self.play_on
            || self.hand_cap.0 > 0
            || self.wild4_blocked_by != Wild4BlockedBy::Color
            || !self.counters.is_empty()
            || self
                .ranks
                .iter()
                .any(|rank| rank.wild_color() != WildColor::Named || !rank.matches_as.is_empty())
    }

    /// Whether any script or test has this word.
    pub fn scripts_say(&self, word: &str) -> bool {
        let tests = self.ranks.iter().flat_map(|rank| &rank.answer_when.0).map(|test| &test.text);
        let texts = self.scripts().map(|(_, script)| &script.text).chain(tests);
        texts.flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && c != '_')).any(|it| it == word)
    }

    /// By the hand limit, or by `drop out`.
    pub fn has_knockouts(&self) -> bool {
        self.has_hand_limit()
            || self.scripts().any(|(_, script)| script.has_deed(|deed| *deed == Deed::DropOut))
    }

    /// Whether a round can go on with fewer seats than it began with.
    pub fn can_lose_seats(&self) -> bool {
        self.has_knockouts() || self.play_on || !self.table_changes.is_empty()
    }

    /// The option that holds this script.
    pub fn key_of(&self, source: Source) -> String {
        match source {
            Source::Effect(rank) => format!("effects.{}", self.rank(rank).name),
            Source::Answer(rank) => format!("answer.{}", self.rank(rank).name),
            Source::BeforeTurn => "before_turn".into(),
            Source::AfterTurn => "after_turn".into(),
        }
    }
}

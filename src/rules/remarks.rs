//! What is allowed in a rule set, but may not be what the user meant.

use super::{AttackKind, Deflect, Draw, DrawStacking, Effect, EffectKind, Options, RankOptions, Wild4};
use crate::cards::{RankSlot, built_in_rank};
use crate::error::{Result, refuse};

/// A name is taken for a slip if at most one letter in so many is off.
const LETTERS_FOR_A_SLIP: usize = 3;

impl Options {
    /// What these rules lack for an option to have any effect, as words that follow "has no effect".
    /// `key` is in its standard spelling.
    pub fn why_idle(&self, key: &str, players: usize) -> Option<String> {
        use EffectKind::{Again, Pickup, Reverse, ReverseDraw, Skip};
        let unless = |is_met: bool, words: &str| (!is_met).then(|| words.to_owned());
        let card = |what: &str, test: &dyn Fn(&RankOptions) -> bool| {
            unless(self.in_deck().any(test), &format!("with no {what} in the deck"))
        };
        let rank = |name: &str| card(&format!("`{name}`"), &|rank| rank.name == name);
        let effect = |what, kinds: &[EffectKind]| card(what, &|rank| kinds.contains(&rank.effect.kind()));
        let deflecting = || unless(self.deflect != Deflect::Off, "while `deflect` is off");
        let can_have_two = players == 2 || self.can_lose_seats();
        match key.split('.').collect::<Vec<_>>()[..] {
            ["scoring"] => unless(self.is_match(), "without `match_to`"),
            ["knockout_points"] => unless(self.has_knockouts(), "without `hand_limit`"),
            ["set_of"] => unless(self.sets, "without `sets`"),
            ["wild4_blocked_by"] => {
                rank("wild4").or(unless(self.wild4 != Wild4::Free, "while `wild4` is free"))
            }
            ["counters", name] => unless(self.scripts_say(name), "while no script names it"),
            ["hand_limit"] if (1..self.hand_limit.0).contains(&self.hand_cap.0) && !self.has_scripts() => {
                unless(self.in_deck().any(|rank| rank.effect == Effect::Pickup), "under a lower `hand_cap`")
            }
            ["max_draw"] => unless(self.draw == Draw::UntilPlayable, "without `draw=until_playable`"),
            ["must_play_drawn"] => unless(self.play_drawn, "without `play_drawn`")
                .or(unless(!self.must_play, "under `must_play`, which includes it")),
            ["wild4" | "wild4_color" | "finish_on_wild4"] => rank("wild4"),
            ["wild_cancels"] => rank("wild"),
            ["finish_on_wild"] => card("wild but `wild4`", &|rank| rank.is_wild && rank.name != "wild4"),
            ["finish_on_action"] => {
                card("colored card but numbers", &|rank| !rank.is_wild && rank.number().is_none())
            }
            ["two_matches_draw2"] => rank("2").or(rank("draw2")),
            ["two_player_reverse_skips"] => unless(can_have_two, "with more than two seats"),
            ["penalty_ends_turn"]
                if self.scripts_in_play().any(|(_, it)| it.has(|step| step.attack() == AttackKind::Draw)) =>
            {
                None
            }
            ["draw_stacking" | "penalty_ends_turn"] => {
                effect("draw or pickup card", &[EffectKind::Draw, ReverseDraw, Pickup])
            }
            ["skip_stacking"] => effect("card that skips", &[Skip]),
            ["skip_reversing"] => effect("card that reverses", &[Reverse]),
            ["skip_deflects"] => deflecting().or(effect("card that skips", &[Skip])),
            ["again_deflects"] => deflecting().or(effect("card whose effect is `again`", &[Again])),
            ["stacks", name] => {
                rank(name).or(unless(self.draw_stacking != DrawStacking::Off, "while `draw_stacking` is off"))
            }
            [
                "effects" | "points" | "answer" | "answer_when" | "wild_color" | "colors" | "matches_as"
                | "finishes",
                name,
            ]
            | ["ranks", name, "effect" | "points"] => rank(name),
            _ => None,
        }
    }

    /// Of the ranks that `counts`, the one whose name is most like this one's, if it is close.
    fn lookalike(&self, slot: RankSlot, counts: impl Fn(RankSlot) -> bool) -> Option<RankSlot> {
        let name = &self.rank(slot).name;
        let others = self.ranks().filter(|&(other, _)| other != slot && counts(other));
        let distances = others.map(|(other, rank)| (strsim::damerau_levenshtein(name, &rank.name), other));
        let nearest = distances.min_by_key(|(distance, _)| *distance);
        let close = nearest.filter(|(distance, _)| distance * LETTERS_FOR_A_SLIP <= name.len());
        // `color_roulette` for `roulette`, or `plus10` for `wild10`. `ace1` and `n10` are like no other.
        let words = |name: &str| -> Vec<String> {
            let letters = name.split(|c: char| !c.is_ascii_lowercase()).filter(|word| word.len() >= 4);
            let digits = name.split(|c: char| !c.is_ascii_digit()).filter(|word| word.len() >= 2);
            let has_word = letters.clone().next().is_some();
            letters.chain(digits.filter(|_| has_word)).map(String::from).collect()
        };
        let shared =
            |rank: &RankOptions| words(&rank.name).iter().filter(|word| words(name).contains(word)).count();
        let kindred =
            self.ranks().filter(|&(other, rank)| other != slot && counts(other) && shared(rank) > 0);
        let kindred = kindred.max_by_key(|(_, rank)| shared(rank)).map(|(other, _)| other);
        built_in_rank(name).or(close.map(|(_, other)| other)).or(kindred)
    }

    /// A slip in a rank's name would otherwise add blank cards. The first `known` ranks were there before.
    pub(super) fn refuse_slip(&self, slot: RankSlot, known: usize) -> Result<()> {
        let rank @ RankOptions { name, is_effect_given, .. } = self.rank(slot);
        // Blank ranks that come together as `n10` and `n11` are a series.
        let is_in_series = |other: RankSlot| {
            let stems = [name, &self.rank(other).name].map(|it| it.trim_end_matches(char::is_numeric));
            other.position() >= known && !self.rank(other).is_effect_given && stems[0] == stems[1]
        };
        let Some(other) = self
            .lookalike(slot, |other| !is_in_series(other))
            .filter(|_| !is_effect_given && !rank.has_answer() && rank.matches_as.is_empty())
        else {
            return Ok(());
        };
        let meant = &self.rank(other).name;
        let change = match other.is_declared() {
            true => format!("write `ranks.{meant}`"),
            false => format!("set `copies.{meant}`, `effects.{meant}` or `points.{meant}`"),
        };
        refuse!(
            "`{name}` would be a new rank without an effect, and its name is close to `{meant}`. To change \
             `{meant}`, {change}. To add `{name}`, give it an effect: `ranks.{name}.effect=none` makes blank cards"
        )
    }

    /// A sentence for each rank that `base` lacks.
    pub fn remarks_on_new_ranks(&self, base: &Self) -> Vec<String> {
        let remark = |(slot, rank @ RankOptions { name, is_wild, effect, .. }): (RankSlot, &RankOptions)| {
            let meant = self
                .lookalike(slot, |other| other.position() < slot.position())
                .map(|other| &self.rank(other).name);
            let hint = meant.map_or(".".into(), |meant| format!("; did you mean `{meant}`?"));
            let kind = if *is_wild { "wild" } else { "colored" };
            let effect = if *effect == Effect::None { "no effect".into() } else { rank.effect_text() };
            format!("This declares a new rank `{name}` ({kind}, {effect}){hint}")
        };
        self.ranks().skip(base.ranks.len()).map(remark).collect()
    }
}

//! The features of `greedy` and their default weights, which are a fixed baseline.

use crate::bots::params::{Range, params};
use crate::bots::trial::Summary;
use crate::cards::RankSlot;
use crate::rules::{DrawStacking, EffectKind, Rules};

const ANY: Range = Range::Real(-1000.0, 1000.0);

params! {
    /// An action's score is the sum of the weights of its features; a plain number scores 0.
    /// "Threat" counts 2 when the next seat holds one card and 1 when it holds two or three.
    /// "Finish" counts 2 when the bot holds at most two cards and 1 when it holds three or four.
    Weights {
        /// Each different card held in the color played or named
        color = 1 in ANY,
        /// Playing or naming the current color
        keep_color = 0 in ANY,
        /// Playing or naming the color on which the next seat last drew
        lacked_color = 0 in ANY,
        /// Each other color in which the rank is held, without sets
        rank_link = 0.25 in ANY,
        /// The same, in addition at a table of two
        rank_link_duel = -1.25 in ANY,
        /// Each other color in which the rank is held, with sets
        set = 0 in ANY,
        /// A card that starts a train
        train = 8 in ANY,
        /// A second copy of the same card is held
        twin = 0 in ANY,
        /// A rank with few copies for others to match, as 0 usually is
        scarce = 1 in ANY,
        /// A wild of either kind
        wild = -20 in ANY,
        /// A wild, times threat
        wild_threat = 0 in ANY,
        /// A wild, times finish
        wild_finish = 0 in ANY,
        /// A wild that may not be the last card, times finish
        wild_stuck = 14 in ANY,
        /// The +4, beyond its weights as a wild and a draw card
        wild4 = -1 in ANY,
        /// A card that skips
        skip = 0 in ANY,
        /// A card that skips, times threat
        skip_threat = 2 in ANY,
        /// A card that skips, times finish
        skip_finish = 0 in ANY,
        /// A reverse that does not skip, or a push back
        reverse = 0 in ANY,
        /// The same, for each card that the previous seat holds more than the next
        reverse_gap = 0 in ANY,
        /// A card that makes a seat draw
        draw = -1 in ANY,
        /// A card that makes a seat draw, times threat
        draw_threat = 3 in ANY,
        /// A card that makes a seat draw, times finish
        draw_finish = 0 in ANY,
        /// A card that gives another turn
        again = 8 in ANY,
        /// A card that makes every seat discard
        discard = 1 in ANY,
        /// A card that lets seats shed
        shed = 0 in ANY,
        /// The same, for each other card held that can be shed
        shed_each = 2 in ANY,
        /// A card that hands over the discard pile
        pickup = 2 in ANY,
        /// The same, for each card on that pile
        pickup_each = 0.25 in ANY,
        /// A card that swaps or rotates hands
        exchange = 0 in ANY,
        /// The same, for each card that the bot's hand shrinks by it
        exchange_gain = 6 in ANY,
        /// Drawing although a card could be played
        draw_by_choice = -100 in ANY,
        /// The same, times threat
        draw_by_choice_threat = 0 in ANY,
        /// The same, times finish
        draw_by_choice_finish = 0 in ANY,
        /// Keeping a playable card that was just drawn, beyond drawing by choice
        keep_drawn = 0 in ANY,
        /// Taking a skip that could be answered
        accept_skip = -30 in ANY,
        /// Taking a draw or pickup attack that could be answered
        accept = -30 in ANY,
        /// The same, for each card to take
        accept_each = -3 in ANY,
        /// Challenging a +4 instead of accepting it
        challenge = -6 in ANY,
        /// The same, for each card that its player holds
        challenge_each = 1 in ANY,
        /// Ending a set or train early, or keeping a card that could be shed
        stop = -50 in ANY,
        /// Under `draw_stacking = rising`: a draw card, for each card that it makes a seat draw
        rising_each = -0.5 in ANY,
        /// A card that discards a color
        discard_color = -6 in ANY,
        /// The same, for each card that goes with it
        discard_color_each = 4 in ANY,
        /// Putting an opponent at the hand limit; the opposite for a partner or the bot itself
        knock_out = 10 in ANY,
        /// An attack that falls on a partner or on the bot itself, beyond `accept_each` for its cards
        hit_partner = -12 in ANY,
        /// Passing up a chance to jump in
        no_jump = -12 in ANY,
        /// In a match: each point that the card is worth
        points = 0.02 in ANY,
        /// The same, times the threat from the smallest hand of any opponent
        points_threat = 0.1 in ANY,
        /// Each card's worth that a script gains, by a trial
        script_gain = 5 in ANY,
        /// Each card's worth that the card's script usually gains, and so may gain later
        script_usual = -2.5 in ANY,
        /// A card whose script may lose the round on the spot
        reckless = -200 in ANY,
        /// Spending a card that has an `answer_when`, other than as an answer
        answer = -4 in ANY,
        /// Leaving the next seat nothing to play, by the cards that a script has shown; times 1 plus twice the threat
        block = 5 in ANY,
    }
}

impl Weights {
    /// What a rank scores beyond its stand-in, before any trial.
    pub(super) fn of_script(&self, summary: &Summary, slot: RankSlot) -> f64 {
        let (usual, surplus) =
            (f64::from(summary.usual_gains[slot.index()]), f64::from(summary.surpluses[slot.index()]));
        let is_tried = !summary.tried.of_rank(slot).is_empty();
        let answers = f64::from(summary.stand_in.options.rank(slot).has_answer());
        answers * self.answer
            + if is_tried {
                self.script_usual * usual.max(0.0)
            } else {
                self.script_gain * surplus + self.script_usual * surplus.max(0.0)
            }
    }

    /// The part of a card's score that follows from its rank.
    pub(super) fn of_rank(&self, rules: &Rules, slot: RankSlot, threat: f64, finish: f64) -> f64 {
        let (options, rank) = (&rules.options, rules.options.rank(slot));
        let only_if = |condition: bool, weight: f64| if condition { weight } else { 0.0 };
        let skip = self.skip + threat * self.skip_threat + finish * self.skip_finish;
        let draw = self.draw + threat * self.draw_threat + finish * self.draw_finish;
        let effect = match rank.effect.kind() {
            EffectKind::None | EffectKind::Script => 0.0,
            EffectKind::Skip | EffectKind::ReverseSkip => skip,
            EffectKind::Reverse if rules.players == 2 && options.two_player_reverse_skips => skip,
            EffectKind::Reverse | EffectKind::PushBack => self.reverse,
            EffectKind::Draw | EffectKind::ReverseDraw => {
                let is_rising = options.draw_stacking == DrawStacking::Rising;
                draw + only_if(is_rising, self.rising_each * f64::from(rank.effect.strength()))
            }
            EffectKind::AimDraw | EffectKind::AllDraw | EffectKind::Roulette => draw,
            EffectKind::Again => self.again,
            EffectKind::Discard => self.discard,
            EffectKind::Shed => self.shed,
            EffectKind::Pickup => self.pickup,
            EffectKind::Swap | EffectKind::Rotate | EffectKind::ShuffleHands => self.exchange,
            EffectKind::DiscardColor => self.discard_color,
        };
        let is_scarce = !rank.is_wild
            && options.ranks().any(|(_, other)| !other.is_wild && other.copies() >= 2 * rank.copies());
        effect
            + only_if(is_scarce, self.scarce)
            + only_if(rank.is_wild, self.wild + threat * self.wild_threat + finish * self.wild_finish)
            + only_if(!rules.never_last.of_rank(slot).is_empty(), finish * self.wild_stuck)
            + only_if(slot == RankSlot::WILD4, self.wild4)
    }
}

//! The features of `greedy` and their default weights, which are a fixed baseline.

use crate::bots::params::{Range, params};
use crate::cards::{Rank, mask};
use crate::rules::{Effect, Rules};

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
    }
}

impl Weights {
    /// The part of a card's score that follows from its rank.
    pub(super) fn of_rank(&self, rules: &Rules, rank: Rank, threat: f64, finish: f64) -> f64 {
        let skip = self.skip + threat * self.skip_threat + finish * self.skip_finish;
        let effect = match rules.effect(rank) {
            Effect::None => 0.0,
            Effect::Skip | Effect::ReverseSkip => skip,
            Effect::Reverse if rules.players == 2 && rules.options.two_player_reverse_skips => skip,
            Effect::Reverse | Effect::PushBack => self.reverse,
            Effect::Draw(_) => self.draw + threat * self.draw_threat + finish * self.draw_finish,
            Effect::Again => self.again,
            Effect::Discard => self.discard,
            Effect::Shed => self.shed,
            Effect::Pickup => self.pickup,
            Effect::Swap | Effect::Rotate => self.exchange,
        };
        let copies = |rank: Rank| rules.options.copies[rank.index()].0;
        let is_scarce =
            !rank.is_wild() && Rank::all().any(|other| !other.is_wild() && copies(other) >= 2 * copies(rank));
        let only_if = |condition: bool, weight: f64| if condition { weight } else { 0.0 };
        effect
            + only_if(is_scarce, self.scarce)
            + only_if(rank.is_wild(), self.wild + threat * self.wild_threat + finish * self.wild_finish)
            + only_if(rules.never_last & mask::of_rank(rank) != 0, finish * self.wild_stuck)
            + only_if(rank == Rank::WILD4, self.wild4)
    }
}

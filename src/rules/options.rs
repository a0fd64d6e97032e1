//! Every rule option, declared once. Parsing, listing and records follow from the declaration.

use super::changes::TableChange;
use super::ranks::{Copies, Points};
use super::value::{Bounded, OptionValue, choices};
use super::{Effect, RankOptions, TurnLimit};
use crate::cards::{RankSlot, Scope};
use crate::error::Result;
use crate::input::Node;
use serde_json::{Map, Value as Json};

choices! {
    OpeningCard { Official = "official", Acts = "acts", Inert = "inert", Number = "number" }
    Draw { One = "one", UntilPlayable = "until_playable" }
    Trains { Off = "off", Consecutive = "consecutive", Gapped = "gapped" }
    DrawStacking { Off = "off", Same = "same", Any = "any", Rising = "rising" }
    SkipStacking { Off = "off", FromSelf = "from_self", FromNext = "from_next" }
    Deflect { Off = "off", SameColor = "same_color", Match = "match" }
    SkipDeflects { OverSelf = "over_self", OverNext = "over_next" }
    AgainDeflects { Stays = "stays", Passes = "passes" }
    Wild4 { Free = "free", Restricted = "restricted", Challenge = "challenge" }
    Wild4Color { OnPlay = "on_play", OnPickup = "on_pickup" }
    JumpIn { Off = "off", Numbers = "numbers", Cancels = "cancels", Adds = "adds" }
    Scoring { Winner = "winner", Lowest = "lowest" }
}

pub(crate) const MAX_HAND_SIZE: usize = 30;

/// How an option is listed.
pub(crate) struct OptionInfo {
    pub name: &'static str,
    pub values: String,
    /// Every value, as items of `--vary`.
    pub spans: Vec<String>,
    pub meaning: &'static str,
}

impl OptionInfo {
    fn of<T: OptionValue>(name: &'static str, meaning: &'static str) -> Self {
        Self { name, values: T::values(), spans: T::spans(), meaning }
    }
}

macro_rules! options {
    (
        basic { $(#[doc = $basic_meaning:literal] $basic:ident: $basic_kind:ty = $basic_classic:expr,)+ }
        further { $(#[doc = $meaning:literal] $further:ident: $kind:ty = $classic:expr,)+ }
    ) => {
        options! {
            $(#[doc = $basic_meaning] $basic: $basic_kind = $basic_classic,)+
            $(#[doc = $meaning] $further: $kind = $classic,)+
        }

        impl Options {
            /// The options that a record leaves out while they are at their defaults.
            pub(super) const FURTHER: &[&str] = &[$(stringify!($further)),+];

            fn has_further_options(&self) -> bool {
                $(self.$further != $classic)||+
            }
        }
    };
    ($(#[doc = $meaning:literal] $name:ident: $kind:ty = $classic:expr,)+) => {
        /// A rule set as users write it. `default()` is the `classic` preset.
        #[derive(Clone, Debug, PartialEq)]
        pub(crate) struct Options {
            $(pub $name: $kind,)+
            /// The built-in ranks, then the declared ones.
            pub(super) ranks: Vec<RankOptions>,
        }

        impl Default for Options {
            fn default() -> Self {
                let ranks = (0..RankSlot::BUILT_IN).map(RankSlot::at).map(RankOptions::built_in).collect();
                Self { $($name: $classic,)+ ranks }
            }
        }

        impl Options {
            fn plain_options() -> Vec<OptionInfo> {
                vec![$(OptionInfo::of::<$kind>(stringify!($name), $meaning.trim())),+]
            }

            /// Returns the value, or `None` if no option that holds one value has this name.
            pub(super) fn set_plain(&mut self, key: &str, node: &Node) -> Result<Option<Json>> {
                match key {
                    $(stringify!($name) => {
                        self.$name = OptionValue::read(node)?;
                        Ok(Some(self.$name.to_json()))
                    })+
                    _ => Ok(None),
                }
            }

            pub(super) fn given_json(&self) -> Map<String, Json> {
                [$((stringify!($name).to_owned(), self.$name.to_json())),+].into_iter().collect()
            }
        }
    };
}

options! { basic {
    /// Decks shuffled together
    decks: Bounded<1, 8> = Bounded(1),
    /// Cards dealt to each seat
    hand_size: Bounded<1, { MAX_HAND_SIZE as u32 }> = Bounded(7),
    /// Which cards may open the game, and whether the opening card acts
    opening: OpeningCard = OpeningCard::Official,
    /// How many cards `draw` takes
    draw: Draw = Draw::One,
    /// A playable card that was just drawn may be played at once
    play_drawn: bool = true,
    /// A seat that can play may not draw
    must_play: bool = false,
    /// Colored cards of one rank may be played together
    sets: bool = false,
    /// Three or more rising or falling numbers of one color may be played together
    trains: Trains = Trains::Off,
    /// `2` and `draw2` count as one symbol
    two_matches_draw2: bool = false,
    /// Which cards add to a draw or pickup attack and pass it on
    draw_stacking: DrawStacking = DrawStacking::Off,
    /// A skip answers a skip; the skips count from that seat or from the next
    skip_stacking: SkipStacking = SkipStacking::Off,
    /// A reverse of the current color turns a skip attack around
    skip_reversing: bool = false,
    /// Which skips, reverses and the like move a draw or pickup attack
    deflect: Deflect = Deflect::Off,
    /// Whom a deflecting skip jumps over
    skip_deflects: SkipDeflects = SkipDeflects::OverSelf,
    /// Where the attack goes after a deflecting `again`
    again_deflects: AgainDeflects = AgainDeflects::Stays,
    /// A `wild` ends any attack
    wild_cancels: bool = false,
    /// Whether a +4 may be played while holding the current color
    wild4: Wild4 = Wild4::Restricted,
    /// When the color of a +4 is named
    wild4_color: Wild4Color = Wild4Color::OnPlay,
    /// A `wild` may be the last card
    finish_on_wild: bool = true,
    /// A `wild4` may be the last card
    finish_on_wild4: bool = true,
    /// With two seats a reverse also skips
    two_player_reverse_skips: bool = true,
    /// Accepting a draw attack ends the turn
    penalty_ends_turn: bool = true,
    /// Cards drawn for a missed UNO call that is caught
    uno_penalty: Bounded<0, 10> = Bounded(2),
    /// Turns after which a game ends without a winner; `auto` is 10,000, and rises while a match goes on scoring
    max_turns: TurnLimit = TurnLimit::AUTO,
    /// Seats that leave and join during a game
    table_changes: Vec<TableChange> = Vec::new(),
} further {
    /// Under `draw = until_playable`, the most cards that `draw` takes; 0 for no limit
    max_draw: Bounded<0, 30> = Bounded(0),
    /// A drawn card that may be played must be played
    must_play_drawn: bool = false,
    /// A colored card that is no number may be the last card
    finish_on_action: bool = true,
    /// A seat that draws up to this many cards is out; 0 for no limit
    hand_limit: Bounded<0, 200> = Bounded(0),
    /// Points scored for each seat that is out
    knockout_points: Bounded<0, 1000> = Bounded(0),
    /// A card equal to the top card may be played out of turn: only a number, or any, ending or adding to an attack
    jump_in: JumpIn = JumpIn::Off,
    /// Teams, whose partners sit evenly apart; 0 for none
    teams: Bounded<0, 5> = Bounded(0),
    /// Rounds are played until a total reaches this; 0 for one round
    match_to: Bounded<0, 100_000> = Bounded(0),
    /// In a match, the winner scores the other hands, or each scores its own and the lowest total wins
    scoring: Scoring = Scoring::Winner,
} }

impl Options {
    pub fn catalog() -> Vec<OptionInfo> {
        let by_rank = [
            OptionInfo::of::<Copies>(
                "copies.RANK",
                "Copies of a rank in each deck and color; a wild has no color",
            ),
            OptionInfo::of::<Effect>("effects.RANK", "What a rank does"),
            OptionInfo::of::<Points>("points.RANK", "What a card of this rank scores"),
            OptionInfo::of::<bool>("stacks.RANK", "Whether this rank may add to a draw or pickup attack"),
            OptionInfo {
                name: "ranks.NAME",
                values: "a table of wild, copies, effect, points".into(),
                spans: Vec::new(),
                meaning: "A rank of your own; at most 16",
            },
        ];
        Self::plain_options().into_iter().chain(by_rank).collect()
    }

    pub fn names() -> Vec<&'static str> {
        Self::catalog().iter().map(|option| option.name).collect()
    }

    /// Every rank, in the order of the deck.
    pub fn ranks(&self) -> impl DoubleEndedIterator<Item = (RankSlot, &RankOptions)> + Clone {
        self.ranks.iter().enumerate().map(|(position, rank)| (RankSlot::at(position), rank))
    }

    pub fn rank(&self, slot: RankSlot) -> &RankOptions {
        &self.ranks[slot.position()]
    }

    pub fn declared(&self) -> &[RankOptions] {
        &self.ranks[RankSlot::BUILT_IN..]
    }

    /// Cards of this rank in the whole deck.
    pub fn cards_of(&self, slot: RankSlot) -> u32 {
        let rank = self.rank(slot);
        self.decks.0 * rank.copies() * if rank.is_wild { 1 } else { 4 }
    }

    pub fn deck_size(&self) -> u32 {
        self.ranks().map(|(slot, _)| self.cards_of(slot)).sum()
    }

    /// The sides that can win at a table of this size: without `teams`, each seat is one.
    pub fn sides(&self, players: usize) -> usize {
        if self.teams.0 == 0 { players } else { self.teams.0 as usize }
    }

    #[inline(always)]
    pub fn is_match(&self) -> bool {
        self.match_to.0 > 0
    }

    #[inline(always)]
    pub fn has_knockouts(&self) -> bool {
        self.hand_limit.0 > 0
    }

    /// Whether the limit can rise. A single round under `auto` simply has the first one.
    pub fn has_rising_limit(&self) -> bool {
        self.max_turns.is_auto && self.is_match()
    }

    /// Whether they play as they would under `auto`. A stored single round does not say if its limit was chosen.
    pub fn has_default_limit(&self) -> bool {
        self.max_turns.turns == TurnLimit::AUTO.turns && (self.max_turns.is_auto || !self.is_match())
    }

    /// Whether `max_turns` is no difference between them, whatever `match_to` does.
    pub(super) fn shares_limit_with(&self, other: &Self) -> bool {
        let (own, theirs) = (self.max_turns, other.max_turns);
        own == theirs || own.turns == theirs.turns && !(self.is_match() && other.is_match())
    }

    /// The narrowest scope that plays these rules.
    pub(super) fn scope(&self) -> Scope {
        // Every scope plays teams, matches and jump-in.
        let Self { jump_in, teams, match_to, scoring, .. } = Self::default();
        let is_basic = !Self { jump_in, teams, match_to, scoring, ..self.clone() }.has_further_options()
            && self.draw_stacking != DrawStacking::Rising
            && self.declared().is_empty()
            && self.ranks.iter().all(|rank| rank.effect.is_basic());
        if is_basic { Scope::Basic } else { Scope::Full }
    }
}

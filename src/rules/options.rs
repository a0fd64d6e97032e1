//! Every rule option, declared once. Parsing, listing and records follow from the declaration.

use super::changes::TableChange;
use super::look::Look;
use super::ranks::{Copies, Points, WildColor};
use super::script::{AnyCondition, AnyScript};
use super::value::{Bounded, OptionValue, Span, choices};
use super::{Effect, RankOptions, TurnLimit};
use crate::cards::{RankSlot, Scope};
use crate::error::Result;
use crate::input::Node;
use serde_json::{Map, Value as Json, json};

choices! {
    OpeningCard { Official, Acts, Inert, Number }
    Draw { One, UntilPlayable }
    Trains { Off, Consecutive, Gapped }
    DrawStacking { Off, Same, Any, Rising }
    SkipStacking { Off, FromSelf, FromNext }
    Deflect { Off, SameColor, Match }
    SkipDeflects { OverSelf, OverNext }
    AgainDeflects { Stays, Passes }
    Wild4 { Free, Restricted, Challenge }
    Wild4Color { OnPlay, OnPickup }
    JumpIn { Off, Numbers, Cancels, Adds }
    Scoring { Winner, Lowest }
    SetOf { Any, Numbers, Identical }
    Wild4BlockedBy { Color, Match }
}

pub(super) type CounterStart = Bounded<0, 255>;

pub(crate) const MAX_HAND_SIZE: usize = 30;

/// So many options come first that every record holds and every scope plays. The others are the further ones.
pub(super) const BASIC_OPTIONS: usize = 25;

/// How an option is listed.
pub(crate) struct OptionInfo {
    pub name: &'static str,
    /// The valid values, in words.
    pub values: String,
    /// Every valid value; none if they are too many to try.
    pub domain: Vec<Span>,
    pub meaning: &'static str,
    governs: &'static [&'static str],
}

impl OptionInfo {
    pub fn of<T: OptionValue>(
        name: &'static str,
        meaning: &'static str,
        governs: &'static [&'static str],
    ) -> Self {
        Self { name, values: T::values().join(", "), domain: T::spans(), meaning, governs }
    }

    pub fn in_words(name: &'static str, values: &str, meaning: &'static str) -> Self {
        Self { name, values: values.into(), domain: Vec::new(), meaning, governs: &[] }
    }
}

/// The mechanics that an option governs. `key` is in its standard spelling.
pub(crate) fn governed_by(key: &str) -> &'static [&'static str] {
    let is_it = |option: &OptionInfo| option.name.split('.').next() == key.split('.').next();
    Options::catalog().into_iter().find(is_it).map_or(&[], |option| option.governs)
}

/// Takes each option's meaning, name, type and classic value, and after `=>` the mechanics that it governs.
macro_rules! options {
    ($(#[doc = $meaning:literal] $name:ident: $kind:ty = $classic:expr $(=> [$($mechanic:literal),+])?,)+) => {
        /// A rule set as users write it. `default()` is the `classic` preset.
        #[derive(Clone, Debug, PartialEq)]
        pub(crate) struct Options {
            $(pub $name: $kind,)+
            /// The built-in ranks, then the declared ones.
            pub(super) ranks: Vec<RankOptions>,
            /// Each counter's name, and what every seat starts a round with.
            pub counters: Vec<(String, u8)>,
            pub look: Look,
        }

        impl Default for Options {
            fn default() -> Self {
                let ranks = (0..RankSlot::BUILT_IN).map(RankSlot::at).map(RankOptions::built_in).collect();
                Self { $($name: $classic,)+ ranks, counters: Vec::new(), look: Look::default() }
            }
        }

        impl Options {
            fn plain_options() -> Vec<OptionInfo> {
                vec![$(OptionInfo::of::<$kind>(stringify!($name), $meaning.trim(), &[$($($mechanic),+)?])),+]
            }

            /// Returns the value, or `None` if no option that holds one value has this name.
            pub(super) fn set_plain(&mut self, key: &str, node: &Node) -> Result<Option<Json>> {
                match key {
                    $(stringify!($name) => {
                        self.$name = OptionValue::read(node)?;
                        Ok(Some(json!(self.$name)))
                    })+
                    _ => Ok(None),
                }
            }

            pub(super) fn given_json(&self) -> Map<String, Json> {
                [$((stringify!($name).to_owned(), json!(self.$name))),+].into_iter().collect()
            }
        }
    };
}

options! {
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
    must_play: bool = false => ["draw_by_choice"],
    /// Colored cards of one rank may be played together
    sets: bool = false => ["set"],
    /// Three or more rising or falling numbers of one color may be played together
    trains: Trains = Trains::Off => ["train"],
    /// `2` and `draw2` count as one symbol
    two_matches_draw2: bool = false,
    /// Which cards add to a draw or pickup attack and pass it on
    draw_stacking: DrawStacking = DrawStacking::Off => ["draw_stack", "pickup_stack"],
    /// A skip answers a skip; the skips count from that seat or from the next
    skip_stacking: SkipStacking = SkipStacking::Off => ["skip_stack"],
    /// A reverse of the current color turns a skip attack around
    skip_reversing: bool = false => ["skip_reverse"],
    /// Which skips, reverses and the like move a draw or pickup attack
    deflect: Deflect = Deflect::Off => ["deflect"],
    /// Whom a deflecting skip jumps over
    skip_deflects: SkipDeflects = SkipDeflects::OverSelf => ["deflect"],
    /// Where the attack goes after a deflecting `again`
    again_deflects: AgainDeflects = AgainDeflects::Stays => ["deflect"],
    /// A `wild` ends any attack
    wild_cancels: bool = false => ["wild_cancel"],
    /// Whether a +4 may be played while holding the current color
    wild4: Wild4 = Wild4::Restricted => ["challenge"],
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
    uno_penalty: Bounded<0, 10> = Bounded(2) => ["uno_caught"],
    /// Turns after which a game ends without a winner; `auto` is 10,000, and rises while a match goes on scoring
    max_turns: TurnLimit = TurnLimit::AUTO,
    /// Seats that leave and join during a game
    table_changes: Vec<TableChange> = Vec::new() => ["leave", "join"],

    // The further options. A new one goes last.
    /// Under `draw = until_playable`, the most cards that `draw` takes; 0 for no limit
    max_draw: Bounded<0, 30> = Bounded(0),
    /// A drawn card that may be played must be played
    must_play_drawn: bool = false,
    /// A colored card that is no number may be the last card
    finish_on_action: bool = true,
    /// A seat that draws up to this many cards is out; 0 for no limit
    hand_limit: Bounded<0, 200> = Bounded(0) => ["knockout"],
    /// Points scored for each seat that is out
    knockout_points: Bounded<0, 1000> = Bounded(0),
    /// A card equal to the top card may be played out of turn: only a number, or any, ending or adding to an attack
    jump_in: JumpIn = JumpIn::Off => ["jump_in"],
    /// Teams, whose partners sit evenly apart; 0 for none
    teams: Bounded<0, 5> = Bounded(0),
    /// Rounds are played until a total reaches this; 0 for one round
    match_to: Bounded<0, 100_000> = Bounded(0),
    /// In a match, the winner scores the other hands, or each scores its own and the lowest total wins
    scoring: Scoring = Scoring::Winner,
    /// With `sets`, which cards may be played together
    set_of: SetOf = SetOf::Any => ["set"],
    /// What counts against a +4: a card of the current color, or any other card that matches
    wild4_blocked_by: Wild4BlockedBy = Wild4BlockedBy::Color,
    /// A seat that holds this many cards draws no more; 0 for no cap
    hand_cap: Bounded<0, 200> = Bounded(0),
    /// After the first seat is rid of its cards, the others play on for their places
    play_on: bool = false,
    /// What happens before each turn
    before_turn: AnyScript = AnyScript(None),
    /// What happens after each turn
    after_turn: AnyScript = AnyScript(None),
}

impl Options {
    pub fn catalog() -> Vec<OptionInfo> {
        let by_rank = [
            OptionInfo::of::<Copies>(
                "copies.RANK",
                "Copies of a rank in each deck and color; a wild has no color",
                &[],
            ),
            OptionInfo {
                values: Effect::values().join(", ") + ", or a script",
                ..OptionInfo::of::<Effect>("effects.RANK", "What a rank does", &[])
            },
            OptionInfo::of::<Points>("points.RANK", "What a card of this rank scores", &[]),
            OptionInfo::of::<bool>(
                "stacks.RANK",
                "Whether this rank may add to a draw or pickup attack",
                &["draw_stack", "pickup_stack"],
            ),
            OptionInfo::of::<AnyCondition>(
                "answer_when.RANK",
                "When this rank answers an attack, in place of the options for that",
                &["answer"],
            ),
            OptionInfo::of::<AnyScript>("answer.RANK", "What it does as such an answer", &["answer"]),
            OptionInfo::of::<WildColor>(
                "wild_color.RANK",
                "After this wild the color is named, left open, or kept",
                &[],
            ),
            OptionInfo::in_words(
                "colors.RANK",
                "one to four colors, as in red+blue",
                "The colors in which the deck has this rank",
            ),
            OptionInfo::in_words(
                "matches_as.RANK",
                "none, or ranks, as in 5+skip",
                "Further ranks whose symbol this one has",
            ),
            OptionInfo::of::<bool>("finishes.RANK", "Whether this rank may be the last card", &[]),
            OptionInfo::of::<CounterStart>(
                "counters.NAME",
                "A counter for scripts, and what each seat starts with; at most 8",
                &[],
            ),
            OptionInfo::in_words(
                "ranks.NAME",
                "a table of wild, copies, effect, points",
                "A rank of your own; at most 16",
            ),
        ];
        Self::plain_options().into_iter().chain(by_rank).collect()
    }

    /// Those that only change how the game looks.
    pub fn look_catalog() -> impl Iterator<Item = OptionInfo> {
        Look::KEYS.into_iter().map(|(key, meaning)| OptionInfo::in_words(key, "text", meaning))
    }

    pub fn names() -> Vec<&'static str> {
        Self::catalog().into_iter().chain(Self::look_catalog()).map(|option| option.name).collect()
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

    /// The ranks of which the deck has any.
    pub fn in_deck(&self) -> impl Iterator<Item = &RankOptions> {
        self.ranks.iter().filter(|rank| rank.copies() > 0)
    }

    pub fn may_be_last(&self, rank: &RankOptions) -> bool {
        match (rank.is_wild, rank.name.as_str()) {
            _ if !rank.finishes => false,
            (true, "wild4") => self.finish_on_wild4,
            (true, _) => self.finish_on_wild,
            (false, _) => self.finish_on_action || rank.number().is_some(),
        }
    }

    /// Cards of this rank in the whole deck.
    pub fn cards_of(&self, slot: RankSlot) -> u32 {
        let rank = self.rank(slot);
        self.decks.0 * rank.copies() * if rank.is_wild { 1 } else { rank.colors().count() as u32 }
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
    pub fn has_hand_limit(&self) -> bool {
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
        const IN_EVERY_SCOPE: [&str; 4] = ["jump_in", "teams", "match_to", "scoring"];
        let classic = Self::default().given_json();
        let mut further = self.given_json().into_iter().skip(BASIC_OPTIONS);
        let is_basic = further.all(|(key, value)| value == classic[&key] || IN_EVERY_SCOPE.contains(&&*key))
            && self.draw_stacking != DrawStacking::Rising
            && self.declared().is_empty()
            && self.counters.is_empty()
            && self.ranks.iter().all(RankOptions::is_basic);
        if is_basic { Scope::Basic } else { Scope::Full }
    }
}

//! Every rule option, declared once. Parsing, listing and records follow from the declaration.

use super::Effect;
use super::changes::TableChange;
use super::value::{Bounded, OptionValue, choices};
use crate::cards::Rank;
use crate::error::{Result, refuse};
use crate::input::{Node, fold, unknown};
use serde_json::{Map, Value as Json};

choices! {
    Opening { Official = "official", Acts = "acts", Inert = "inert", Number = "number" }
    Draw { One = "one", UntilPlayable = "until_playable" }
    Trains { Off = "off", Consecutive = "consecutive", Gapped = "gapped" }
    DrawStacking { Off = "off", Same = "same", Any = "any" }
    SkipStacking { Off = "off", FromSelf = "from_self", FromNext = "from_next" }
    Deflect { Off = "off", SameColor = "same_color", Match = "match" }
    SkipDeflects { OverSelf = "over_self", OverNext = "over_next" }
    AgainDeflects { Stays = "stays", Passes = "passes" }
    Wild4 { Free = "free", Restricted = "restricted", Challenge = "challenge" }
    Wild4Color { OnPlay = "on_play", OnPickup = "on_pickup" }
}

pub(crate) const MAX_HAND_SIZE: usize = 30;

/// How an option is listed.
pub(crate) struct OptionInfo {
    pub name: &'static str,
    pub values: String,
    pub meaning: &'static str,
}

macro_rules! options {
    ($(#[doc = $meaning:literal] $name:ident: $kind:ty = $classic:expr,)+) => {
        /// A rule set as users write it. `default()` is the `classic` preset.
        #[derive(Clone, Debug, PartialEq)]
        pub(crate) struct Options {
            $(pub $name: $kind,)+
            pub copies: [Copies; Rank::COUNT],
            pub effects: [Effect; Rank::COUNT],
        }

        impl Default for Options {
            fn default() -> Self {
                Self { $($name: $classic,)+ copies: CLASSIC_COPIES.map(Bounded), effects: CLASSIC_EFFECTS }
            }
        }

        impl Options {
            fn plain_options() -> Vec<OptionInfo> {
                vec![$(OptionInfo { name: stringify!($name), values: <$kind>::values(), meaning: $meaning.trim() }),+]
            }

            fn set_plain(&mut self, key: &str, node: &Node) -> Result<()> {
                match key {
                    $(stringify!($name) => self.$name = OptionValue::read(node)?,)+
                    _ => return Err(unknown("rule option", key, &Self::names()).at(&node.place)),
                }
                Ok(())
            }

            fn plain_json(&self) -> Map<String, Json> {
                [$((stringify!($name).to_owned(), self.$name.to_json())),+].into_iter().collect()
            }
        }
    };
}

options! {
    /// Decks shuffled together
    decks: Bounded<1, 4> = Bounded(1),
    /// Cards dealt to each seat
    hand_size: Bounded<1, { MAX_HAND_SIZE as u32 }> = Bounded(7),
    /// Which cards may open the game, and whether the opening card acts
    opening: Opening = Opening::Official,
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
    /// Turns after which a game ends without a winner
    max_turns: Bounded<1, 1_000_000> = Bounded(10_000),
    /// Seats that leave and join during a game
    table_changes: Vec<TableChange> = Vec::new(),
}

type Copies = Bounded<0, 8>;

const CLASSIC_COPIES: [u32; Rank::COUNT] = [1, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 4, 4];
const CLASSIC_EFFECTS: [Effect; Rank::COUNT] = {
    let mut effects = [Effect::None; Rank::COUNT];
    (effects[10], effects[11]) = (Effect::Skip, Effect::Reverse);
    (effects[12], effects[14]) = (Effect::Draw(2), Effect::Draw(4));
    effects
};

impl Options {
    pub fn catalog() -> Vec<OptionInfo> {
        let mut all = Self::plain_options();
        let meaning = "Copies of a rank in each deck and color; a wild has no color";
        all.push(OptionInfo { name: "copies.RANK", values: Copies::values(), meaning });
        all.push(OptionInfo { name: "effects.RANK", values: Effect::values(), meaning: "What a rank does" });
        all
    }

    pub fn names() -> Vec<&'static str> {
        Self::catalog().iter().map(|option| option.name).collect()
    }

    /// Sets one option and returns its key and value in their standard spelling.
    pub fn set(&mut self, key: &str, node: &Node) -> Result<(String, String)> {
        let key = fold(key);
        let mut node = node.clone();
        let rank = |name: &str, place: &str| name.parse::<Rank>().map_err(|error| error.at(place));
        let (key, value) = match key.split_once('.') {
            Some(("copies", name)) => {
                let rank = rank(name, &node.place)?;
                node.place = name_place(&node.place, &key);
                self.copies[rank.index()] = OptionValue::read(&node)?;
                (format!("copies.{rank}"), self.copies[rank.index()].to_json())
            }
            Some(("effects" | "effect", name)) => {
                let rank = rank(name, &node.place)?;
                node.place = name_place(&node.place, &key);
                self.effects[rank.index()] = OptionValue::read(&node)?;
                (format!("effects.{rank}"), self.effects[rank.index()].to_json())
            }
            _ => {
                if self.plain_json().contains_key(&key) {
                    node.place = name_place(&node.place, &key);
                }
                self.set_plain(&key, &node)?;
                let value = self.plain_json()[&key].clone();
                (key, value)
            }
        };
        Ok((key, plain_text(&value)))
    }

    /// Reads a table of `base` and overrides: a rules file, or the `rules` of a record.
    pub fn from_table(table: &Node) -> Result<Self> {
        let entries = table.dotted_entries()?;
        let base = entries.iter().find(|(key, _)| key == "base");
        let mut options = base.map_or(Ok(Self::default()), |(_, node)| node.parse(Self::preset))?;
        let mut seen = Vec::new();
        for (key, node) in entries.iter().filter(|(key, _)| key != "base") {
            let (key, _) = options.set(key, node)?;
            if seen.contains(&key) {
                return Err(node.error(format!("`{key}` is given twice; keep one")));
            }
            seen.push(key);
        }
        Ok(options)
    }

    /// Every option, in the form that [`Self::from_table`] reads.
    pub fn to_json(&self) -> Json {
        fn by_rank(values: &[impl OptionValue]) -> Json {
            Rank::all().zip(values).map(|(rank, value)| (rank.name(), value.to_json())).collect()
        }
        let mut all = Map::from_iter([("base".to_owned(), self.nearest_preset().into())]);
        all.extend(self.plain_json());
        all.insert("copies".into(), by_rank(&self.copies));
        all.insert("effects".into(), by_rank(&self.effects));
        all.into()
    }

    /// Every option as `--set` spells it.
    pub fn settings(&self) -> Vec<(String, String)> {
        let plain = self.plain_json().into_iter();
        let copies = Rank::all().map(|rank| (format!("copies.{rank}"), self.copies[rank.index()].to_json()));
        let effects =
            Rank::all().map(|rank| (format!("effects.{rank}"), self.effects[rank.index()].to_json()));
        plain.chain(copies).chain(effects).map(|(key, value)| (key, plain_text(&value))).collect()
    }

    /// The settings in which `self` departs from `other`.
    pub fn changes_from(&self, other: &Self) -> Vec<(String, String)> {
        self.settings()
            .into_iter()
            .zip(other.settings())
            .filter(|(own, theirs)| own != theirs)
            .map(|(own, _)| own)
            .collect()
    }

    /// Cards of this rank in the whole deck.
    pub fn cards_of(&self, rank: Rank) -> u32 {
        self.decks.0 * self.copies[rank.index()].0 * if rank.is_wild() { 1 } else { 4 }
    }

    pub fn deck_size(&self) -> u32 {
        Rank::all().map(|rank| self.cards_of(rank)).sum()
    }

    pub(super) fn check_deck(&self, players: usize) -> Result<()> {
        let (cards, hand_size) = (self.deck_size(), self.hand_size.0);
        let needed = hand_size * players as u32 + 1;
        if cards < needed {
            refuse!(
                "the deck has {cards} cards, but {players} hands of {hand_size} and an opening card need {needed}; \
                 raise `decks` or `copies`, or lower `hand_size` or the number of players"
            );
        }
        Ok(())
    }
}

fn name_place(place: &str, key: &str) -> String {
    if place.is_empty() { key.to_owned() } else { format!("{place}: {key}") }
}

fn plain_text(value: &Json) -> String {
    let joined = |parts: Vec<String>, separator| parts.join(separator);
    match value {
        Json::String(text) => text.clone(),
        Json::Array(items) if items.is_empty() => "none".into(),
        Json::Array(items) => joined(items.iter().map(plain_text).collect(), "+"),
        Json::Object(fields) => joined(fields.values().map(plain_text).collect(), ":"),
        other => other.to_string(),
    }
}

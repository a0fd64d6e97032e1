//! A rule set compiled for one table size into masks and tables.

use super::changes::starting_seats;
use super::reaction::answers;
use super::trains::TrainWay;
use super::*;
use crate::cards::{Card, Rank, mask};
use crate::error::{Error, Result, refuse};
use crate::input::Node;
use std::path::Path;

pub(crate) const MAX_SEATS: usize = 10;
/// Arrays over seats have this length, so that a mask replaces bounds checks.
pub(crate) const SEAT_SLOTS: usize = 16;
/// The color index while no color is named.
pub(crate) const OPEN_COLOR: u8 = 4;

/// What can follow the top card.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Matching {
    pub fits: u64,
    /// The colored faces of the current color.
    pub color_faces: u64,
}

/// What holds while a face is the top card.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
pub(crate) struct OnTop {
    pub matching: Matching,
    pub color: u8,
}

/// A checked rule set for a table of a given size.
#[derive(Clone, Debug)]
pub struct Rules {
    pub(crate) options: Options,
    pub(crate) players: usize,
    pub(crate) deck: Vec<Card>,
    /// A bit for each seat that is dealt in.
    pub(crate) starting_seats: u16,
    pub(crate) may_open: u64,
    pub(crate) on_top: [OnTop; 64],
    /// By color index: the faces that have that color.
    pub(crate) with_color: [u64; 8],
    /// By rank: the faces that have its symbol.
    pub(crate) with_symbol: [u64; 16],
    /// By attack: the faces that answer it if they have the color, and if they have the symbol.
    pub(crate) answers: [[u64; 2]; 4],
    /// By attack: whether any face answers it.
    pub(crate) answerable: [bool; 4],
    pub(crate) never_last: u64,
    /// The +4, if holding the current color forbids it.
    pub(crate) restricted: u64,
    /// The `wild`, if it cancels attacks.
    pub(crate) cancels: u64,
    /// The +4, if its color stays open until the cards are drawn.
    pub(crate) leaves_color_open: u64,
    /// The +4, if it can be challenged.
    pub(crate) challengeable: u64,
    pub(crate) sheddable: u64,
    /// The faces that rotate, swap, discard or shed.
    pub(crate) moves_hands: u64,
    /// By attack: the faces that would add to it as an answer, and those that would only move it.
    pub(crate) stacks_or_moves: [[u64; 2]; 4],
    /// By whether two seats are present: the faces that attack or give another turn.
    pub(crate) tempo: [u64; 2],
    /// The colored faces by `Effect::role`, from role 1 on.
    pub(crate) by_role: [u64; 11],
    /// By whether two seats are present: the colored faces that at most turn the direction.
    pub(crate) quiet: [u64; 2],
    pub(crate) reverses: u64,
    /// By rank: the faces that make a set with it.
    pub(crate) set_faces: [u64; 16],
    /// Rising, then falling.
    pub(crate) trains: [TrainWay; 2],
    /// Whether a play can have more than one card.
    pub(crate) long_plays: bool,
    /// By whether two seats are present, the pending attack and the rank played.
    pub(crate) reactions: [[[Reaction; 16]; 4]; 2],
}

impl Rules {
    /// A preset (`classic`, `super`, `extreme`) or the path of a rules file, for `players` seats.
    pub fn new(name: &str, players: usize) -> std::result::Result<Self, Error> {
        Self::with_options(name, players, &[])
    }

    /// Like [`Rules::new`], with options changed as `--set` does: `[("effects.7", "swap")]`.
    pub fn with_options(
        name: &str,
        players: usize,
        changes: &[(&str, &str)],
    ) -> std::result::Result<Self, Error> {
        let (_, mut options) = Options::find(name, Path::new(""))?;
        for (key, value) in changes {
            options.set(key, &Node::new(value, ""))?;
        }
        Self::compile(options, players)
    }

    /// The number of seats, present or not.
    pub fn players(&self) -> usize {
        self.players
    }

    /// Every card of the deck.
    pub fn deck(&self) -> &[Card] {
        &self.deck
    }

    /// What a card of this rank does.
    #[inline(always)]
    pub fn effect(&self, rank: Rank) -> Effect {
        self.options.effects[rank.index()]
    }

    /// An option's value as `--set` spells it, if there is such an option.
    pub fn option(&self, key: &str) -> Option<String> {
        self.options.settings().into_iter().find(|(name, _)| name == key).map(|(_, value)| value)
    }

    pub(crate) fn compile(options: Options, players: usize) -> Result<Self> {
        if !(2..=MAX_SEATS).contains(&players) {
            refuse!("a table has 2 to {MAX_SEATS} seats, not {players}");
        }
        options.check_deck(players)?;
        let only = |card: Card, condition: bool| card.bit() & mask::when(condition);
        let wild4_draws = options.effects[Rank::WILD4.index()].draws() > 0;
        let with_symbol = symbols(&options);
        let cancels = only(Card::WILD, options.wild_cancels);
        let attacks = [AttackKind::None, AttackKind::Draw, AttackKind::Pickup, AttackKind::Skip];
        // A wild always has the color, so a cancelling one needs no mask of its own.
        let answers = attacks.map(|attack| {
            let by_color = faces_with(&options, |effect| answers(&options, attack, effect).0);
            [by_color | cancels, faces_with(&options, |effect| answers(&options, attack, effect).1)]
        });
        let deck = mask::cards(mask::CARDS).flat_map(|card| {
            std::iter::repeat_n(card, (options.decks.0 * options.copies[card.rank().index()].0) as usize)
        });
        Ok(Self {
            players,
            deck: deck.collect(),
            starting_seats: starting_seats(&options.table_changes, players)?,
            may_open: match options.opening {
                Opening::Official => !Card::WILD4.bit(),
                Opening::Number => mask::NUMBERS,
                Opening::Acts | Opening::Inert => mask::CARDS,
            },
            with_color: std::array::from_fn(|color| {
                mask::WILDS | if color < 4 { mask::of_color(color) } else { mask::COLORED }
            }),
            with_symbol,
            on_top: std::array::from_fn(|face| match Card::from_index(face as u8) {
                wild if wild.is_wild() => {
                    OnTop { matching: Matching { fits: mask::CARDS, color_faces: 0 }, color: OPEN_COLOR }
                }
                card => {
                    let color_faces = mask::of_color(card.color_index());
                    let fits = color_faces | mask::WILDS | with_symbol[card.rank().index()];
                    OnTop { matching: Matching { fits, color_faces }, color: card.color_index() as u8 }
                }
            }),
            answers,
            answerable: answers.map(|[by_color, by_symbol]| by_color | by_symbol != 0),
            never_last: only(Card::WILD, !options.finish_on_wild)
                | only(Card::WILD4, !options.finish_on_wild4),
            restricted: only(Card::WILD4, options.wild4 == Wild4::Restricted),
            cancels,
            leaves_color_open: only(Card::WILD4, wild4_draws && options.wild4_color == Wild4Color::OnPickup),
            challengeable: only(Card::WILD4, wild4_draws && options.wild4 == Wild4::Challenge),
            sheddable: faces_with(&options, |effect| effect == Effect::Shed),
            moves_hands: faces_with(&options, |effect| {
                matches!(effect, Effect::Rotate | Effect::Swap | Effect::Discard | Effect::Shed)
            }),
            stacks_or_moves: [
                0,
                faces_with(&options, |effect| effect.draws() > 0),
                faces_with(&options, |effect| effect == Effect::Pickup),
                faces_with(&options, |effect| effect == Effect::Skip),
            ]
            .map(|stacks| [stacks & !cancels, mask::CARDS & !stacks & !cancels]),
            tempo: [false, options.two_player_reverse_skips].map(|reverse_skips| {
                faces_with(&options, |effect| {
                    effect == Effect::Again
                        || Reaction::on_free_turn(effect, reverse_skips).attack != AttackKind::None
                })
            }),
            by_role: std::array::from_fn(|role| {
                mask::COLORED & faces_with(&options, |effect| effect.role() == role as u32 + 1)
            }),
            quiet: [false, options.two_player_reverse_skips].map(|reverse_skips| {
                let is_quiet =
                    |effect| effect == Effect::None || (effect == Effect::Reverse && !reverse_skips);
                mask::COLORED & faces_with(&options, is_quiet)
            }),
            reverses: faces_with(&options, |effect| effect == Effect::Reverse),
            set_faces: std::array::from_fn(|rank| {
                0xf << (4 * rank) & mask::COLORED & mask::when(options.sets)
            }),
            trains: [1, -1].map(|sign| TrainWay::new(options.trains, sign)),
            long_plays: options.sets || options.trains != Trains::Off,
            reactions: [false, true]
                .map(|two_seats| attacks.map(|attack| reactions(&options, two_seats, attack))),
            options,
        })
    }
}

fn faces_with(options: &Options, test: impl Fn(Effect) -> bool) -> u64 {
    Rank::all().filter(|rank| test(options.effects[rank.index()])).map(mask::of_rank).sum()
}

fn symbols(options: &Options) -> [u64; 16] {
    let mut symbols = [0; 16];
    Rank::all().for_each(|rank| symbols[rank.index()] = mask::of_rank(rank));
    if options.two_matches_draw2 {
        let twos = mask::of_rank(Rank::TWO) | mask::of_rank(Rank::DRAW2);
        (symbols[Rank::TWO.index()], symbols[Rank::DRAW2.index()]) = (twos, twos);
    }
    symbols
}

fn reactions(options: &Options, two_seats: bool, attack: AttackKind) -> [Reaction; 16] {
    let mut row = [Reaction::default(); 16];
    for rank in Rank::all() {
        let effect = options.effects[rank.index()];
        row[rank.index()] = if attack == AttackKind::None || (rank == Rank::WILD && options.wild_cancels) {
            Reaction::on_free_turn(effect, two_seats && options.two_player_reverse_skips)
        } else {
            Reaction::as_answer(options, attack, effect)
        };
    }
    row
}

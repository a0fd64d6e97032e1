//! Which rank a deck has in which slot.

use super::faces::EACH_RANK;
use super::{Card, Color, Colors, Face, Faces, Rank, RankSlot};
use crate::error::Result;
use rustc_hash::FxHashMap;
use std::fmt;
use std::sync::{LazyLock, Mutex, PoisonError};

/// Each different list is made once and kept, so that hands and actions can refer to it and still be `Copy`.
#[derive(Clone, Copy)]
pub(crate) struct DeckRanks(&'static Slots);

struct Slots {
    ranks: [Rank; RankSlot::COUNT],
    /// The same names as the ranks', to be read without a lock.
    declared_names: Vec<&'static str>,
    declared_colored: u64,
    declared_wilds: u64,
    colored_slots: [u32; RankSlot::COUNT],
}

impl Slots {
    const fn built_in() -> Self {
        let (mut ranks, mut slot) = ([Rank::WILD; RankSlot::COUNT], 0);
        let mut colored_slots = [0; RankSlot::COUNT];
        while slot < RankSlot::BUILT_IN {
            colored_slots[slot] = if slot < RankSlot::WILD.index() { u32::MAX } else { 0 };
            ranks[slot] = Rank::built_in(RankSlot(slot as u8));
            slot += 1;
        }
        Self { ranks, declared_names: Vec::new(), declared_colored: 0, declared_wilds: 0, colored_slots }
    }

    fn with(declared: &[Rank]) -> Self {
        let mut slots = Self::built_in();
        for (position, &rank) in declared.iter().enumerate() {
            let slot = RankSlot::at(RankSlot::BUILT_IN + position);
            slots.ranks[slot.index()] = rank;
            slots.declared_names.push(rank.name());
            if rank.is_wild() {
                slots.declared_wilds |= Face::new(slot, Color::Red).bit();
            } else {
                slots.declared_colored |= Faces::ANY.of_rank(slot).declared;
                slots.colored_slots[slot.index()] = u32::MAX;
            }
        }
        slots
    }
}

static BUILT_IN: Slots = Slots::built_in();

impl DeckRanks {
    pub const BUILT_IN: Self = Self(&BUILT_IN);

    /// Takes the name of each declared rank, and whether it is wild; at most [`RankSlot::MOST_DECLARED`].
    pub fn new<'a>(declared: impl Iterator<Item = (&'a str, bool)>) -> Result<Self> {
        static KNOWN: LazyLock<Mutex<FxHashMap<Vec<Rank>, DeckRanks>>> = LazyLock::new(Mutex::default);
        let declared: Vec<Rank> =
            declared.map(|(name, wild)| Rank::declare(name, wild)).collect::<Result<_>>()?;
        if declared.is_empty() {
            return Ok(Self::BUILT_IN);
        }
        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        Ok(*known.entry(declared).or_insert_with_key(|ranks| Self(Box::leak(Box::new(Slots::with(ranks))))))
    }

    /// The slots in use, in the order of the deck.
    pub fn slots(self) -> impl DoubleEndedIterator<Item = RankSlot> + Clone {
        (0..RankSlot::BUILT_IN + self.0.declared_names.len()).map(RankSlot::at)
    }

    #[inline(always)]
    pub fn rank(self, slot: RankSlot) -> Rank {
        self.0.ranks[slot.index()]
    }

    #[inline(always)]
    pub fn name(self, slot: RankSlot) -> &'static str {
        match slot.position().checked_sub(RankSlot::BUILT_IN) {
            Some(declared) => self.0.declared_names[declared],
            None => Rank::BUILT_IN_NAMES[slot.index()],
        }
    }

    #[inline(always)]
    pub fn slot_of(self, rank: Rank) -> Option<RankSlot> {
        rank.built_in_slot().or_else(|| self.slots().rfind(|&slot| self.rank(slot) == rank))
    }

    #[inline(always)]
    pub fn card(self, face: Face) -> Card {
        Card::new(self.rank(face.rank()), face)
    }

    #[inline(always)]
    pub fn face_of(self, card: Card) -> Option<Face> {
        Some(Face::new(self.slot_of(card.rank())?, card.face().color_unless_wild()))
    }

    #[inline(always)]
    pub fn colored(self) -> Faces {
        Faces { built_in: Faces::BUILT_IN_COLORED, declared: self.0.declared_colored }
    }

    /// By slot: all ones for a colored rank, else 0.
    #[inline(always)]
    pub(super) fn colored_slots(self) -> &'static [u32; RankSlot::COUNT] {
        &self.0.colored_slots
    }

    #[inline(always)]
    pub fn wilds(self) -> Faces {
        Faces { built_in: Faces::BUILT_IN_WILDS, declared: self.0.declared_wilds }
    }

    #[inline(always)]
    pub fn faces(self) -> Faces {
        self.colored() | self.wilds()
    }

    #[inline(always)]
    pub fn is_wild(self, face: Face) -> bool {
        self.wilds().has(face)
    }

    #[inline(always)]
    pub fn color(self, face: Face) -> Option<Color> {
        (!self.is_wild(face)).then(|| face.color_unless_wild())
    }

    #[inline(always)]
    pub fn of_color(self, color: Color) -> Faces {
        let built_in = (EACH_RANK & Faces::BUILT_IN_COLORED) << color as u8;
        Faces { built_in, declared: EACH_RANK << color as u8 & self.0.declared_colored }
    }

    #[inline(always)]
    pub fn of_colors(self, colors: Colors) -> Faces {
        let pattern = EACH_RANK.wrapping_mul(colors.0.into());
        Faces { built_in: pattern, declared: pattern } & self.colored()
    }

    /// Appends a card's name. For a built-in one, a copy of fixed size is much faster than `Display`.
    #[inline(always)]
    pub fn write_name(self, face: Face, out: &mut Vec<u8>) {
        static PADDED: LazyLock<[([u8; 16], usize); 64]> = LazyLock::new(|| {
            std::array::from_fn(|index| {
                let name = DeckRanks::BUILT_IN.card(Face(index as u8).min(Face::WILD4)).to_string();
                (std::array::from_fn(|at| name.as_bytes().get(at).copied().unwrap_or(0)), name.len())
            })
        });
        if let Some((padded, length)) = PADDED.get(face.index()) {
            out.extend(padded);
            out.truncate(out.len() - padded.len() + length);
        } else {
            out.extend(self.color(face).map_or("", Color::prefix).as_bytes());
            out.extend(self.name(face.rank()).as_bytes());
        }
    }
}

impl PartialEq for DeckRanks {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for DeckRanks {}

impl fmt::Debug for DeckRanks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.declared_names.fmt(f)
    }
}

//! Counts of cards, mechanics and game lengths over one block of games, dense for speed.

use crate::cards::{Hand, RankSlot, Scope};
use crate::engine::{End, Mechanic};
use crate::rules::script::Source;
use std::collections::BTreeMap;
use strum::{EnumCount, VariantArray, VariantNames};

/// What is counted for each rank.
#[derive(Clone, Copy, EnumCount)]
pub(crate) enum CardCount {
    Dealt,
    Drawn,
    PickedUp,
    Played,
    Discarded,
    DrawsCaused,
    TurnsCost,
}

/// What is counted for each script. A rank's draws and turns are part of its `CardCount`s instead.
#[derive(Clone, Copy, EnumCount, VariantArray)]
pub(crate) enum ScriptCount {
    Runs,
    Draws,
    /// Cards discarded, given, taken, or in hands that change owners.
    Moved,
    TurnsCost,
}

/// Rows of `mechanics.csv` that are nobody's choice.
#[derive(Clone, Copy, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Happening {
    DrawTaken,
    SkipTaken,
    Pickup,
    Swap,
    Rotate,
    ChallengeWon,
    UnoCaught,
    Reshuffle,
    Leave,
    Join,
    Knockout,
    RouletteTaken,
    ColorDiscarded,
    TurnMissed,
}

/// The name of every row of `mechanics.csv`.
pub(crate) fn mechanic_names() -> impl Iterator<Item = &'static str> {
    Mechanic::NAMES.iter().chain(Happening::VARIANTS).copied()
}

const KINDS: usize = Mechanic::NAMES.len() + Happening::VARIANTS.len();
const DENSE_SIZES: usize = 32;
const DENSE_LENGTHS: usize = 512;

pub(crate) struct Counters {
    pub(super) cards: [[u64; RankSlot::COUNT]; CardCount::COUNT],
    /// By rank, and then for the scripts before and after a turn.
    pub(super) scripts: [[u64; ScriptCount::COUNT]; RankSlot::COUNT + 2],
    /// By size and kind. Side by side, the compiler would pack the two into a vector, which costs more.
    uses: [[u64; KINDS.next_multiple_of(8)]; DENSE_SIZES],
    offers: [[u64; KINDS.next_multiple_of(8)]; DENSE_SIZES],
    large_mechanics: BTreeMap<(usize, u32), [u64; 2]>,
    won_lengths: [u32; DENSE_LENGTHS],
    other_lengths: [BTreeMap<u32, u64>; 3],
}

#[inline(always)]
pub(super) fn row_of(source: Source) -> usize {
    source.rank().map_or(RankSlot::COUNT + usize::from(source == Source::AfterTurn), RankSlot::index)
}

impl Counters {
    pub fn new() -> Self {
        Self {
            cards: [[0; RankSlot::COUNT]; CardCount::COUNT],
            scripts: [[0; _]; _],
            uses: [[0; _]; _],
            offers: [[0; _]; _],
            large_mechanics: BTreeMap::new(),
            won_lengths: [0; DENSE_LENGTHS],
            other_lengths: Default::default(),
        }
    }

    #[inline(always)]
    pub(super) fn card(&mut self, count: CardCount, rank: RankSlot, by: u32) {
        self.cards[count as usize][rank.index()] += u64::from(by);
    }

    #[inline(always)]
    pub(super) fn cards(&mut self, count: CardCount, hand: &Hand, scope: Scope) {
        for (total, cards) in self.cards[count as usize].iter_mut().zip(hand.by_rank(scope)) {
            *total += u64::from(cards);
        }
    }

    #[inline(always)]
    pub(super) fn script(&mut self, count: ScriptCount, source: Source, by: u32) {
        match (source.rank(), count) {
            (Some(rank), ScriptCount::Draws) => self.card(CardCount::DrawsCaused, rank, by),
            (Some(rank), ScriptCount::TurnsCost) => self.card(CardCount::TurnsCost, rank, by),
            _ => self.scripts[row_of(source)][count as usize] += u64::from(by),
        }
    }

    #[inline(always)]
    fn add(&mut self, kind: usize, size: u32, used: bool, offered: bool) {
        if (size as usize) < DENSE_SIZES {
            self.uses[size as usize][kind] += u64::from(used);
            self.offers[size as usize][kind] += u64::from(offered);
        } else {
            self.add_large(kind, size, used, offered);
        }
    }

    #[cold]
    fn add_large(&mut self, kind: usize, size: u32, used: bool, offered: bool) {
        let [uses, offers] = self.large_mechanics.entry((kind, size)).or_default();
        (*uses, *offers) = (*uses + u64::from(used), *offers + u64::from(offered));
    }

    #[inline(always)]
    pub(super) fn mechanic(&mut self, mechanic: Mechanic, size: u32, used: bool, offered: bool) {
        self.add(mechanic as usize, size, used, offered);
    }

    #[inline(always)]
    pub(super) fn happening(&mut self, happening: Happening, size: u32, times: bool) {
        self.add(Mechanic::NAMES.len() + happening as usize, size, times, false);
    }

    #[inline(always)]
    pub fn length(&mut self, end: End, turns: u32) {
        match self.won_lengths.get_mut(turns as usize) {
            Some(games) if end == End::Won => *games += 1,
            _ => *self.other_lengths[end as usize].entry(turns).or_default() += 1,
        }
    }

    /// By name and size: occurrences and offers, unless there are none.
    pub(super) fn mechanics(&self) -> BTreeMap<String, BTreeMap<u32, [u64; 2]>> {
        let by_size = |kind: usize| {
            let dense =
                (0..DENSE_SIZES).map(|size| (size as u32, [self.uses[size][kind], self.offers[size][kind]]));
            let large =
                self.large_mechanics.range((kind, 0)..(kind + 1, 0)).map(|(&(_, size), &row)| (size, row));
            BTreeMap::from_iter(dense.chain(large).filter(|(_, row)| *row != [0; 2]))
        };
        let all = mechanic_names().zip((0..).map(by_size));
        all.filter(|(_, sizes)| !sizes.is_empty()).map(|(name, sizes)| (name.into(), sizes)).collect()
    }

    /// By `End` and turns: games.
    pub(super) fn lengths(&self) -> [BTreeMap<u32, u64>; 3] {
        let mut all = self.other_lengths.clone();
        all[End::Won as usize]
            .extend((0..).zip(self.won_lengths.map(u64::from)).filter(|&(_, games)| games > 0));
        all
    }
}

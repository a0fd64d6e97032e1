//! Version 1 of the observations, and the parts that version 2 shares: what a seat sees and remembers, as numbers. `docs/python.md` describes each column.
//!
//! They are bytes, since writing floats would take as long as all the rest of a step.

use super::actions::{Encoding, Layout};
use super::memory::{KINDS, Memory};
use crate::cards::{Color, DeckRanks, Hand, Scope};
use crate::engine::{Ask, Attack, PlayShape, State, View};
use crate::rules::script::Instruction;
use crate::rules::{AttackKind, DrawStacking, Rules};
use std::fmt::Display;
use strum::VariantArray;

/// A team's total is given in these parts of `match_to`.
const SCORE_PARTS: u64 = 20;

/// The questions of any rules, and those that only a script asks.
const ASKS: &[Ask] = Ask::VARIANTS.split_at(Ask::Option as usize).0;
pub(super) const SCRIPT_ASKS: &[Ask] = Ask::VARIANTS.split_at(Ask::Option as usize).1;
const STANDING: [&str; 7] = ["cards", "last_card", "turn", "present", "out", "my_team", "score"];
/// The columns of one seat: its standing, the color that it named, and what it may hold.
pub(super) const SEAT_COLUMNS: usize = STANDING.len() + Color::ALL.len() + KINDS;
/// The kind of an attack, its size and the color of a challenge.
const ATTACK_COLUMNS: usize = 4 + 3 + Color::ALL.len();
pub(super) const SITUATION_COLUMNS: usize = Color::ALL.len() + ASKS.len() + ATTACK_COLUMNS + 4 + 5;

/// Gathers the names of columns.
#[derive(Default)]
pub(super) struct Names(pub Vec<String>);

impl Names {
    pub fn block(&mut self, stem: &str, items: impl IntoIterator<Item = impl Display>) {
        self.0.extend(items.into_iter().map(|item| format!("{stem}.{item}")));
    }

    pub fn cards(&mut self, stem: &str, ranks: DeckRanks) {
        self.block(stem, ranks.faces().iter().map(|face| ranks.card(face)));
    }

    /// Those of [`put_situation`], after the top card.
    pub fn situation(&mut self, ranks: DeckRanks) {
        self.block("top", ranks.slots().map(|slot| ranks.name(slot)));
        self.block("color", Color::ALL);
        self.block("asks", ASKS);
        self.block("attack", ["draw", "pickup", "skip", "roulette", "size", "skips_left", "least_answer"]);
        self.block("challenge", Color::ALL);
        self.block("laying", ["cards", "set", "rising", "falling"]);
        self.block("table", ["reversed", "draw_pile", "set_aside", "turns", "round"]);
    }

    /// Those of [`put_seat`].
    pub fn seat(&mut self, seat: usize) {
        self.block(&format!("seat-{seat}"), STANDING);
        self.block(&format!("seat-{seat}.named"), Color::ALL);
        self.block(&format!("seat-{seat}.may_hold"), Color::ALL.map(Color::name).into_iter().chain(["wild"]));
    }
}

pub(super) fn layout(rules: &Rules) -> Layout {
    let (ranks, seats, options) = (rules.ranks, rules.players, rules.program.most_options());
    Layout {
        ranks,
        seats,
        options,
        features: feature_names(rules).into(),
        hidden_features: hidden_names(ranks, seats).into(),
    }
}

/// In the order in which [`Encoding::observe_first`] writes them.
fn feature_names(rules: &Rules) -> Vec<String> {
    let mut all = Names::default();
    ["hand", "played", "discards"].into_iter().for_each(|stem| all.cards(stem, rules.ranks));
    all.situation(rules.ranks);
    (0..rules.players).for_each(|seat| all.seat(seat));
    (1..rules.players).for_each(|seat| all.cards(&format!("seat-{seat}.known"), rules.ranks));
    if rules.is_scripted {
        all.block("asks", SCRIPT_ASKS);
        let step = |it: &Instruction| format!("{}.{}", rules.options.key_of(it.source), it.at);
        all.block(
            "step",
            rules.program.asking.iter().map(|&label| step(&rules.program.instructions[usize::from(label)])),
        );
        all.block("picked", Color::ALL);
        ["barred", "also"].into_iter().for_each(|stem| all.cards(&format!("terms.{stem}"), rules.ranks));
        for seat in 0..rules.players {
            all.block(&format!("seat-{seat}"), ["misses", "place"]);
            all.block(&format!("seat-{seat}.counter"), rules.counters());
        }
    }
    all.0
}

/// The columns of what a seat may not know, in the order in which [`Encoding::reveal`] writes them.
pub(super) fn hidden_names(ranks: DeckRanks, seats: usize) -> Vec<String> {
    let mut all = Names::default();
    (1..seats).for_each(|seat| all.cards(&format!("seat-{seat}.hand"), ranks));
    ["draw_pile", "set_aside"].into_iter().for_each(|stem| all.cards(stem, ranks));
    all.0
}

/// The columns of a row that are still to be written. They are all zeros.
pub(super) struct Row<'a>(pub &'a mut [u8]);

impl<'a> Row<'a> {
    #[inline(always)]
    pub fn take(&mut self, columns: usize) -> &'a mut [u8] {
        let (taken, rest) = std::mem::take(&mut self.0).split_at_mut(columns);
        self.0 = rest;
        taken
    }

    /// Cuts off a part whose size the compiler knows, so that its blocks need no checks of their own.
    #[inline(always)]
    pub fn part(&mut self, columns: usize) -> Self {
        Self(self.take(columns))
    }

    #[inline(always)]
    pub fn put<const N: usize>(&mut self, values: [u8; N]) {
        self.take(N).copy_from_slice(&values);
    }

    #[inline(always)]
    pub fn put_flag(&mut self, flag: bool) {
        self.put([flag.into()]);
    }

    #[inline(always)]
    pub fn put_color(&mut self, color: Option<Color>) {
        self.put(color.map_or(0u32, |color| 1 << (8 * color as u32)).to_le_bytes());
    }

    /// For cards that are mostly none.
    #[inline(always)]
    fn put_cards(&mut self, columns: usize, cards: &Hand, size: u16) {
        let block = self.take(columns);
        if size > 0 {
            cards.write_counts(block);
        }
    }
}

#[inline(always)]
pub(super) fn byte(count: impl TryInto<u8>) -> u8 {
    count.try_into().unwrap_or(u8::MAX)
}

#[inline(always)]
pub(super) fn tens(count: usize) -> u8 {
    ((count as u32).saturating_add(9) / 10).min(u8::MAX.into()) as u8
}

impl Encoding {
    #[inline(always)]
    pub(super) fn observe_first(&self, view: &View, memory: &Memory, asks: Option<Ask>, row: &mut [u8]) {
        let (table, mut row) = (view.table, Row(row));
        view.hand().write_counts(row.take(self.cards));
        memory.played.write_counts(row.take(self.cards));
        row.put_cards(self.cards, view.discards(), table.discards_size);
        row.take(self.ranks)[table.top.rank().position()] = 1;
        put_situation(view, asks, row.part(SITUATION_COLUMNS));
        for distance in 0..self.players {
            put_seat(view, memory, self.seat_at(view.seat, distance), row.part(SEAT_COLUMNS));
        }
        if view.info.is_some() {
            let mut known = Row(&mut *row.0);
            for distance in 1..self.players {
                let block = known.take(self.cards);
                if let Some(cards) = view.known(self.seat_at(view.seat, distance)) {
                    cards.write_counts(block);
                }
            }
        }
        if view.rules.is_scripted {
            row.take((self.players - 1) * self.cards);
            self.observe_scripts(*view, asks, row);
        }
    }

    #[inline(never)]
    fn observe_scripts(&self, view: View, asks: Option<Ask>, mut row: Row) {
        let (rules, scripting) = (view.rules, view.scripting);
        SCRIPT_ASKS.iter().for_each(|&ask| row.put_flag(asks == Some(ask)));
        let is_asked = asks.is_some() && view.table.script.is_some();
        rules.program.asking.iter().for_each(|&label| row.put_flag(is_asked && label == scripting.run.label));
        row.put_color(scripting.picked);
        let terms = view.terms(view.seat);
        for faces in [!terms.only, terms.also] {
            rules.ranks.faces().iter().for_each(|face| row.put_flag(faces.has(face)));
        }
        for seat in (0..self.players).map(|distance| self.seat_at(view.seat, distance)) {
            row.put([
                scripting.misses[seat],
                scripting.places.iter().position(|placed| placed == seat).map_or(0, |it| byte(it + 1)),
            ]);
            rules.counters().zip(&scripting.counters).for_each(|(_, by_seat)| row.put([by_seat[seat]]));
        }
    }

    /// `row` must be all zeros.
    pub(crate) fn reveal(&self, state: &State, seat: usize, row: &mut [u8]) {
        let (hands, piles) = row.split_at_mut(row.len() - 2 * self.cards);
        for (distance, block) in (1..self.players).zip(hands.chunks_mut(self.cards)) {
            self.add_cards(block, state.hand(self.seat_at(seat, distance)));
        }
        let (draw_pile, aside) = piles.split_at_mut(self.cards);
        state.pile.as_slice().iter().for_each(|&face| draw_pile[self.column(face)] += 1);
        self.add_cards(aside, &state.aside);
    }

    #[inline(always)]
    pub(super) fn add_cards(&self, block: &mut [u8], cards: &Hand) {
        cards.faces(Scope::Full).iter().for_each(|face| block[self.column(face)] += cards.copies(face) as u8);
    }
}

#[inline(always)]
pub(super) fn put_seat(view: &View, memory: &Memory, seat: usize, mut row: Row) {
    put_standing(view, seat, row.part(STANDING.len()));
    row.put_color(memory.clues[seat].named);
    row.put(memory.clues[seat].room);
}

#[inline(always)]
pub(super) fn put_situation(view: &View, asks: Option<Ask>, mut row: Row) {
    let table = view.table;
    row.put_color(view.color());
    let (question, attack, mut laying) = (row.take(ASKS.len()), row.part(ATTACK_COLUMNS), row.part(4));
    if let Some(column) = asks.and_then(|ask| question.get_mut(ask as usize)) {
        *column = 1;
    }
    if table.attack != AttackKind::None {
        put_attack(*view, attack);
    }
    if question[Ask::Continue as usize] == 1 {
        let shapes = [PlayShape::Set, PlayShape::RisingTrain, PlayShape::FallingTrain];
        laying.put([byte(table.laid)]);
        laying.put(shapes.map(|shape| (table.shape == shape).into()));
    }
    let (draw_pile, aside, turns) = (view.draw_pile_size(), view.set_aside_size(), view.turns() as usize);
    let round = if view.rules.options.is_match() { byte(view.round()) } else { 0 };
    row.put([(view.direction() < 0).into(), tens(draw_pile), tens(aside), tens(turns)]);
    row.put([round]);
}

#[inline(never)]
fn put_attack(view: View, mut row: Row) {
    let Some(attack) = view.attack() else { return };
    let is_rising = view.rules.options.draw_stacking == DrawStacking::Rising;
    let least_answer = if is_rising { byte(view.table.rung.index()) } else { 0 };
    let (kind, size) = match attack {
        Attack::Draw { cards } => ([1, 0, 0, 0], [byte(cards), 0, least_answer]),
        Attack::Pickup => ([0, 1, 0, 0], [byte(view.table.discards_size), 0, 0]),
        Attack::Skip { down, left } => ([0, 0, 1, 0], [byte(down), byte(left), 0]),
        Attack::Roulette => ([0, 0, 0, 1], [0; 3]),
    };
    row.put(kind);
    row.put(size);
    row.put_color(view.table.may_challenge.then_some(view.table.color_before));
}

#[inline(always)]
fn put_standing(view: &View, seat: usize, mut row: Row) {
    let (rules, table) = (view.rules, view.table);
    row.put([byte(table.size(seat))]);
    row.put_flag(table.size(seat) == 1);
    row.put_flag(table.seat() == seat);
    row.put_flag(table.ring.has(seat));
    row.put_flag(table.out.has(seat));
    row.put_flag(rules.team_seats(view.seat).has(seat));
    if rules.options.is_match() {
        let total = u64::from(view.scores()[rules.team_of(seat)]);
        row.put([byte(total * SCORE_PARTS / u64::from(rules.options.match_to.0))]);
    }
}

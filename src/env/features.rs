//! Observations: what a seat sees and remembers, as numbers. `docs/python.md` describes each column.
//!
//! They are bytes, since writing floats would take as long as all the rest of a step.

use super::Encoding;
use super::memory::Memory;
use crate::cards::{Color, Hand};
use crate::engine::{Ask, Attack, PlayShape, State, View};
use crate::rules::{DrawStacking, Rules};
use std::fmt::Display;

/// A team's total is given in these parts of `match_to`.
const SCORE_PARTS: u64 = 20;

/// In the order of their declaration.
const ASKS: [Ask; 11] = [
    Ask::Play,
    Ask::Answer,
    Ask::PlayDrawn,
    Ask::Continue,
    Ask::Color,
    Ask::Swap,
    Ask::Discard,
    Ask::Shed,
    Ask::Aim,
    Ask::Roulette,
    Ask::JumpIn,
];

/// Hands out blocks of columns, and keeps their names.
#[derive(Default)]
struct Columns(Vec<String>);

impl Columns {
    /// Returns the first of them.
    fn block(&mut self, stem: &str, items: impl IntoIterator<Item = impl Display>) -> usize {
        let first = self.0.len();
        self.0.extend(items.into_iter().map(|item| format!("{stem}.{item}")));
        first
    }

    fn cards(&mut self, stem: &str, rules: &Rules) -> usize {
        self.block(stem, rules.ranks.faces().iter().map(|face| rules.ranks.card(face)))
    }

    fn ranks(&mut self, stem: &str, rules: &Rules) -> usize {
        self.block(stem, rules.ranks.slots().map(|slot| rules.ranks.name(slot)))
    }
}

/// Where each block begins.
#[derive(Debug)]
pub(super) struct Layout {
    pub names: Vec<String>,
    hand: usize,
    played: usize,
    discards: usize,
    top: usize,
    color: usize,
    asks: usize,
    attack_kind: usize,
    attack_size: usize,
    challenge: usize,
    laying: usize,
    table: usize,
    /// By distance from the observer.
    seats: Vec<SeatBlocks>,
    /// The same, from a distance of 1.
    known: Vec<usize>,
}

#[derive(Debug)]
struct SeatBlocks {
    standing: usize,
    named: usize,
    room: usize,
}

impl Layout {
    pub fn new(rules: &Rules) -> Self {
        let mut all = Columns::default();
        let kinds = Color::ALL.map(Color::name).into_iter().chain(["wild"]);
        let standing = ["cards", "last_card", "turn", "present", "out", "my_team", "score"];
        Self {
            hand: all.cards("hand", rules),
            played: all.cards("played", rules),
            discards: all.cards("discards", rules),
            top: all.ranks("top", rules),
            color: all.block("color", Color::ALL),
            asks: all.block("asks", ASKS),
            attack_kind: all.block("attack", ["draw", "pickup", "skip", "roulette"]),
            attack_size: all.block("attack", ["size", "skips_left", "least_answer"]),
            challenge: all.block("challenge", Color::ALL),
            laying: all.block("laying", ["cards", "set", "rising", "falling"]),
            table: all.block("table", ["reversed", "draw_pile", "set_aside", "turns", "round"]),
            seats: (0..rules.players)
                .map(|seat| SeatBlocks {
                    standing: all.block(&format!("seat-{seat}"), standing),
                    named: all.block(&format!("seat-{seat}.named"), Color::ALL),
                    room: all.block(&format!("seat-{seat}.may_hold"), kinds.clone()),
                })
                .collect(),
            known: (1..rules.players).map(|seat| all.cards(&format!("seat-{seat}.known"), rules)).collect(),
            names: all.0,
        }
    }
}

/// The columns of what a seat may not know.
#[derive(Debug)]
pub(super) struct HiddenLayout {
    pub names: Vec<String>,
    /// From a distance of 1.
    hands: Vec<usize>,
    draw_pile: usize,
    set_aside: usize,
}

impl HiddenLayout {
    pub fn new(rules: &Rules) -> Self {
        let mut all = Columns::default();
        Self {
            hands: (1..rules.players).map(|seat| all.cards(&format!("seat-{seat}.hand"), rules)).collect(),
            draw_pile: all.cards("draw_pile", rules),
            set_aside: all.cards("set_aside", rules),
            names: all.0,
        }
    }
}

#[inline(always)]
fn byte(count: impl TryInto<u8>) -> u8 {
    count.try_into().unwrap_or(u8::MAX)
}

#[inline(always)]
fn tens(count: usize) -> u8 {
    byte(count.div_ceil(10))
}

#[inline(always)]
fn put<const N: usize>(row: &mut [u8], block: usize, values: [u8; N]) {
    row[block..][..N].iter_mut().zip(values).for_each(|(cell, value)| *cell = value);
}

#[inline(always)]
fn put_color(row: &mut [u8], block: usize, color: Option<Color>) {
    row[block + color.map_or(0, |color| color as usize)] = color.is_some().into();
}

/// For cards that are mostly none.
#[inline(always)]
fn put_cards(row: &mut [u8], block: usize, cards: &Hand, size: u16) {
    if size > 0 {
        cards.write_counts(&mut row[block..]);
    }
}

impl Encoding {
    /// It gets a view and a memory, and so cannot show a hidden card. `asks` is the viewer's own question, and `row`
    /// must be all zeros.
    #[inline(always)]
    pub(super) fn observe(&self, view: &View, memory: &Memory, asks: Option<Ask>, row: &mut [u8]) {
        let (at, table) = (&self.layout, view.table);
        view.hand().write_counts(&mut row[at.hand..]);
        row[at.played..][..self.cards].copy_from_slice(&memory.played[..self.cards]);
        put_cards(row, at.discards, view.discards(), table.discards_size);
        row[at.top + table.top.rank().position()] = 1;
        put_color(row, at.color, view.color());
        if let Some(ask) = asks {
            row[at.asks + ask as usize] = 1;
        }
        if let Some(attack) = view.attack() {
            at.put_attack(view, attack, row);
        }
        if asks == Some(Ask::Continue) {
            let is = |shape| (table.shape == shape).into();
            let shapes = [PlayShape::Set, PlayShape::RisingTrain, PlayShape::FallingTrain].map(is);
            put(row, at.laying, [byte(table.laid)]);
            put(row, at.laying + 1, shapes);
        }
        let (draw_pile, aside, turns) = (view.draw_pile_size(), view.set_aside_size(), view.turns() as usize);
        let round = if view.rules.options.is_match() { byte(view.round()) } else { 0 };
        put(row, at.table, [(view.direction() < 0).into(), tens(draw_pile), tens(aside), tens(turns), round]);
        for (distance, blocks) in at.seats.iter().enumerate() {
            let seat = self.seat_at(view.seat, distance);
            put(row, blocks.standing, standing(view, seat));
            put_color(row, blocks.named, memory.clues[seat].named);
            put(row, blocks.room, memory.clues[seat].room);
        }
        if let known @ [_, ..] = memory.known_to(view.seat) {
            for (distance, &block) in (1..).zip(&at.known) {
                known[self.seat_at(view.seat, distance)].write_counts(&mut row[block..]);
            }
        }
    }

    /// `row` must be all zeros.
    pub(super) fn reveal(&self, state: &State, seat: usize, row: &mut [u8]) {
        let at = &self.hidden;
        for (distance, &block) in (1..).zip(&at.hands) {
            state.hand(self.seat_at(seat, distance)).write_counts(&mut row[block..]);
        }
        state.pile.as_slice().iter().for_each(|&face| row[at.draw_pile + self.column(face)] += 1);
        put_cards(row, at.set_aside, &state.aside, state.public.aside_size);
    }
}

impl Layout {
    fn put_attack(&self, view: &View, attack: Attack, row: &mut [u8]) {
        let is_rising = view.rules.options.draw_stacking == DrawStacking::Rising;
        let least_answer = if is_rising { byte(view.table.rung.index()) } else { 0 };
        let (kind, size) = match attack {
            Attack::Draw { cards } => ([1, 0, 0, 0], [byte(cards), 0, least_answer]),
            Attack::Pickup => ([0, 1, 0, 0], [byte(view.table.discards_size), 0, 0]),
            Attack::Skip { down, left } => ([0, 0, 1, 0], [byte(down), byte(left), 0]),
            Attack::Roulette => ([0, 0, 0, 1], [0; 3]),
        };
        put(row, self.attack_kind, kind);
        put(row, self.attack_size, size);
        put_color(row, self.challenge, view.table.may_challenge.then_some(view.table.color_before));
    }
}

#[inline(always)]
fn standing(view: &View, seat: usize) -> [u8; 7] {
    let (rules, table) = (view.rules, view.table);
    let score = match u64::from(rules.options.match_to.0) {
        0 => 0,
        target => byte(u64::from(view.scores()[rules.team_of(seat)]) * SCORE_PARTS / target),
    };
    [
        byte(table.size(seat)),
        (table.size(seat) == 1).into(),
        (table.seat() == seat).into(),
        table.ring.has(seat).into(),
        table.out.has(seat).into(),
        rules.team_seats(view.seat).has(seat).into(),
        score,
    ]
}

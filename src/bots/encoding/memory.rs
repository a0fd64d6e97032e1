//! What observations remember of a game besides an information state: the play pile, and clues to each hand. The clues
//! are part of the encoding, and so never change. They are far smaller than a network's evidence, which matters with thousands of games.

use crate::cards::{Color, DeckRanks, Hand, MAX_SEATS, Scope};
use crate::engine::{CardMove, DrawReason, Event, View, Zone};

/// The colors, then the wilds.
pub(super) const KINDS: usize = Color::ALL.len() + 1;
const WILD: usize = KINDS - 1;

/// What every seat can tell of one hand.
#[derive(Clone, Copy, Default)]
pub(super) struct Clues {
    /// By kind: how many of its cards can be of that kind, if the seat only drew when it had to.
    pub room: [u8; KINDS],
    /// The color that was named last from this hand.
    pub named: Option<Color>,
}

/// It holds only what every seat sees, so one serves the whole table.
#[derive(Clone)]
#[repr(C)]
pub(crate) struct Memory {
    /// The turn under way began with `draw`.
    has_drawn: bool,
    /// By seat.
    pub(super) clues: [Clues; MAX_SEATS],
    pub(super) played: Hand,
}

impl Memory {
    pub fn new(ranks: DeckRanks) -> Self {
        Self { has_drawn: false, clues: Default::default(), played: Hand::empty(ranks) }
    }

    /// The view may be any seat's, and the event as that seat sees it.
    #[inline(always)]
    pub fn hear(&mut self, view: &View, event: Event) {
        let clues = &mut self.clues;
        match event {
            Event::Turn { .. } => self.has_drawn = false,
            Event::Draws { seat } => {
                self.has_drawn = true;
                clues[seat].rule_out(view.color());
            }
            Event::DiscardsColor { seat, color } => clues[seat].room[color as usize] = 0,
            Event::Named { seat, color } if !view.is_drawing_for_color() => clues[seat].named = Some(color),
            Event::Left { seat } => clues[seat] = Clues::default(),
            _ => {}
        }
        event.moves(
            view.table,
            #[inline(always)]
            |moved| self.follow(view, event, moved),
        );
    }

    #[inline(always)]
    fn follow(&mut self, view: &View, event: Event, moved: CardMove) {
        let (rules, table, clues) = (view.rules, view.table, &mut self.clues);
        match moved {
            CardMove::One { to: Zone::Hand(seat), .. } => {
                clues[seat].gain(1);
                // If it can play this card, it will.
                if matches!(event, Event::Drew { reason: DrawReason::Turn, .. }) && rules.options.play_drawn {
                    clues[seat].rule_out(view.color());
                }
            }
            // Which card it is, only two seats know.
            CardMove::One { from: Zone::Hand(seat), to: Zone::Passing(_), .. } => {
                clues[seat].limit(table.size(seat))
            }
            CardMove::All { from: Zone::Passing(seat), .. } => {
                clues[seat].gain(view.scripting.passing_sizes[seat])
            }
            CardMove::One { from: Zone::Hand(seat), face: Some(face), .. } => match event {
                // The clues have already left out the drawn card that is played, and a discarded color.
                Event::Played { .. } if self.has_drawn => clues[seat].limit(table.size(seat)),
                Event::LaidUnder { .. } => clues[seat].limit(table.size(seat)),
                _ => clues[seat]
                    .lose(rules.ranks.color(face).map_or(WILD, |color| color as usize), table.size(seat)),
            },
            CardMove::All { from: Zone::Discards, to: Zone::Hand(seat) } => {
                clues[seat].gain(table.discards_size)
            }
            CardMove::All { from: Zone::Hand(seat), .. } => clues[seat] = Clues::default(),
            CardMove::All { from: Zone::PlayPile, .. } => {
                self.played.clear(Scope::Full);
                view.reshuffled().1.iter().for_each(|card| self.played.add(card.face()));
            }
            CardMove::Hands(cycle) => cycle.apply(clues),
            CardMove::Gathered => (*clues, self.played) = (Default::default(), Hand::empty(rules.ranks)),
            _ => {}
        }
        if let CardMove::One { to: Zone::PlayPile, face: Some(face), .. } = moved {
            self.played.add(face);
        }
    }
}

impl Clues {
    #[inline(always)]
    fn gain(&mut self, cards: u16) {
        self.room.iter_mut().for_each(|room| *room = room.saturating_add(cards.min(255) as u8));
    }

    #[inline(always)]
    fn limit(&mut self, size: u16) {
        self.room.iter_mut().for_each(|room| *room = (*room).min(size.min(255) as u8));
    }

    /// If there was no room for the card, the seat has drawn by choice, and any of its cards can be of that kind.
    #[inline(always)]
    fn lose(&mut self, kind: usize, size: u16) {
        let left = self.room[kind].wrapping_sub(1).min(size.min(255) as u8);
        self.limit(size);
        self.room[kind] = left;
    }

    #[inline(always)]
    fn rule_out(&mut self, color: Option<Color>) {
        self.room[color.map_or(WILD, |color| color as usize)] = 0;
        self.room[WILD] = 0;
    }
}

//! Actions as numbers.

use crate::bots::trial::Summary;
use crate::cards::{Action, Choice, Color, DeckRanks, Face};
use crate::engine::{Pending, Phase};
use crate::error::{Error, Result};
use crate::rules::Rules;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;
use std::sync::Arc;

const WORDS: [(Action, Choice); 4] = [
    (Action::Draw, Choice::DRAW),
    (Action::Accept, Choice::ACCEPT),
    (Action::Pass, Choice::PASS),
    (Action::Challenge, Choice::CHALLENGE),
];

/// The action numbers and the columns of an observation. In version 1 they depend on the deck's ranks, the number of
/// seats and any scripts. In version 2 they are the same under all rules.
///
/// The actions are every card, the colors, the seats, then `draw`, `accept`, `pass` and `challenge`, and then any options. Seats are
/// counted upward from the one that acts or observes: `seat-1` of seat 2 is seat 3, or seat 0 at a table of three.
#[derive(derive_more::Debug)]
pub struct Encoding {
    pub(super) version: u32,
    pub(super) players: usize,
    /// Those of the rules.
    deck: DeckRanks,
    actions: Vec<Action>,
    /// By number. A seat's is its distance.
    choices: Vec<Choice>,
    /// By choice: the number of a card or a word.
    numbers: [u8; Choice::COUNT],
    /// Those that it has columns for.
    pub(super) cards: usize,
    pub(super) ranks: usize,
    seats: usize,
    features: Arc<[String]>,
    pub(crate) hidden_features: Arc<[String]>,
    /// Equal for two rule sets if their columns mean the same.
    pub(crate) fingerprint: u64,
    /// In version 2: the last columns, which describe the rules, and what was measured of their scripts.
    pub(super) constants: Vec<u8>,
    #[debug(skip)]
    pub(super) summary: Option<Arc<Summary>>,
}

/// What an encoding has room for, and the names of its columns.
#[derive(Clone)]
pub(super) struct Layout {
    pub ranks: DeckRanks,
    pub seats: usize,
    pub options: usize,
    pub features: Arc<[String]>,
    pub hidden_features: Arc<[String]>,
}

impl Encoding {
    /// The version that is used unless another is asked for. Later releases keep each version available.
    pub const VERSION: u32 = 1;

    pub(super) fn new(version: u32, rules: &Rules, layout: Layout) -> Self {
        let Layout { ranks, seats, options, features, hidden_features } = layout;
        let (actions, choices): (Vec<_>, Vec<_>) = all_actions(ranks, seats, options).unzip();
        let mut numbers = [0; Choice::COUNT];
        for (number, (action, choice)) in actions.iter().zip(&choices).enumerate() {
            if !matches!(action, Action::Color(_) | Action::Seat(_) | Action::Option(_)) {
                numbers[usize::from(choice.index())] = number as u8;
            }
        }
        Self {
            fingerprint: if version == 1 {
                FxBuildHasher.hash_one((&features, actions.len()))
            } else {
                version.into()
            },
            version,
            players: rules.players,
            deck: rules.ranks,
            actions,
            choices,
            numbers,
            cards: ranks.faces().count() as usize,
            ranks: ranks.slots().count(),
            seats,
            features,
            hidden_features,
            constants: Vec::new(),
            summary: None,
        }
    }

    /// 1 or 2.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// What each number stands for, with seats counted from the one that acts. Version 2 calls the declared ranks `rank1` and so on.
    pub fn actions(&self) -> &[Action] {
        &self.actions
    }

    /// The name of each column of an observation.
    pub fn features(&self) -> &[String] {
        &self.features
    }

    /// The action that `seat` takes with this number, if there is such a number and seat.
    pub fn action(&self, number: usize, seat: usize) -> Option<Action> {
        match *self.actions.get(number).filter(|_| seat < self.players)? {
            Action::Seat(distance) => {
                (distance < self.players).then(|| Action::Seat(self.seat_at(seat, distance)))
            }
            Action::Card(card) => {
                self.deck.faces().has(card.face()).then(|| Action::Card(self.deck.card(card.face())))
            }
            other => Some(other),
        }
    }

    /// The inverse of [`Encoding::action`].
    pub fn number(&self, action: Action, seat: usize) -> Option<usize> {
        (0..self.actions.len()).find(|&number| self.action(number, seat) == Some(action))
    }

    #[inline(always)]
    pub(crate) fn seat_at(&self, seat: usize, distance: usize) -> usize {
        if seat + distance < self.players { seat + distance } else { seat + distance - self.players }
    }

    /// A card's number, which is also its column in every block of cards.
    #[inline(always)]
    pub(crate) fn column(&self, face: Face) -> usize {
        self.numbers[usize::from(Choice::of_face(face).index())].into()
    }

    #[inline(always)]
    pub(crate) fn number_of(&self, question: Pending, choice: Choice) -> usize {
        if question.legal.phase.asks_color() {
            self.cards + choice.color() as usize
        } else if question.legal.phase.asks_seat() {
            let distance = self.seat_at(choice.seat(), self.players - usize::from(question.seat));
            self.cards + Color::ALL.len() + distance
        } else if question.legal.phase == Phase::Option {
            self.first_word() + WORDS.len() + choice.option() - 1
        } else {
            self.numbers[usize::from(choice.index())].into()
        }
    }

    #[inline(always)]
    fn first_word(&self) -> usize {
        self.cards + Color::ALL.len() + self.seats
    }

    /// `None` unless the number is that of a legal action.
    #[inline(always)]
    pub(crate) fn choice_of(&self, question: Pending, number: usize) -> Option<Choice> {
        let mut choice = *self.choices.get(number)?;
        if question.legal.phase.asks_seat() {
            choice = Choice::of_seat(self.seat_at(question.seat.into(), choice.seat()));
        }
        (question.legal.choices.has(choice) && self.number_of(question, choice) == number).then_some(choice)
    }

    /// Like [`Self::choice_of`], with an error that lists the legal actions.
    pub(crate) fn require(&self, question: Pending, number: i64) -> Result<Choice> {
        let position = usize::try_from(number).unwrap_or(usize::MAX);
        self.choice_of(question, position).ok_or_else(|| {
            let legal = question.legal.choices.iter_cards_first().map(|choice| {
                let number = self.number_of(question, choice);
                format!("{number} ({})", self.actions[number])
            });
            let fault = match self.actions.get(position) {
                Some(name) => format!("action {number} ({name}) is not legal"),
                None => format!("there is no action {number}, only 0 to {}", self.actions.len() - 1),
            };
            Error::input(format!("{fault}; the legal actions are {}", Vec::from_iter(legal).join(", ")))
        })
    }

    /// `mask` must be all false.
    #[inline(always)]
    pub(crate) fn write_mask(&self, question: Option<Pending>, mask: &mut [bool]) {
        let Some(question) = question else { return };
        let legal = question.legal;
        if !legal.phase.asks_cards() {
            return legal.choices.iter().for_each(|choice| mask[self.number_of(question, choice)] = true);
        }
        legal.choices.faces().mark_built_in(mask);
        legal.choices.faces().only_declared().iter().for_each(|face| mask[self.column(face)] = true);
        if let Some(words) = mask[self.first_word()..].first_chunk_mut() {
            *words = WORDS.map(|(_, choice)| legal.choices.has(choice));
        }
    }
}

pub(super) fn all_actions(
    ranks: DeckRanks,
    seats: usize,
    options: usize,
) -> impl Iterator<Item = (Action, Choice)> {
    let cards = ranks.faces().iter().map(move |face| (Action::Card(ranks.card(face)), Choice::of_face(face)));
    let colors = Color::ALL.map(|color| (Action::Color(color), Choice::of_color(color)));
    let seats = (0..seats).map(|seat| (Action::Seat(seat), Choice::of_seat(seat)));
    let options = (1..=options).map(|option| (Action::Option(option), Choice::of_option(option)));
    cards.chain(colors).chain(seats).chain(WORDS).chain(options)
}

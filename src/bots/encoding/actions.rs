//! Actions as numbers.

use crate::cards::{Action, Choice, Color, Face};
use crate::engine::{Pending, Phase};
use crate::error::{Error, Result};
use crate::rules::Rules;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

const WORDS: [(Action, Choice); 4] = [
    (Action::Draw, Choice::DRAW),
    (Action::Accept, Choice::ACCEPT),
    (Action::Pass, Choice::PASS),
    (Action::Challenge, Choice::CHALLENGE),
];

/// The action numbers and the columns of an observation. They depend only on the deck's ranks and the number of seats,
/// but for the further ones of scripted rules.
///
/// The actions are every card, the colors, the seats, then `draw`, `accept`, `pass` and `challenge`, and then any options. Seats are
/// counted upward from the one that acts or observes: `seat-1` of seat 2 is seat 3, or seat 0 at a table of three.
#[derive(Debug)]
pub struct Encoding {
    pub(crate) players: usize,
    actions: Vec<Action>,
    /// By number. A seat's is its distance.
    choices: Vec<Choice>,
    /// By choice: the number of a card or a word.
    numbers: [u8; Choice::COUNT],
    pub(crate) cards: usize,
    pub(crate) ranks: usize,
    features: Vec<String>,
    pub(crate) hidden_features: Vec<String>,
    /// Equal for two rule sets if their columns mean the same.
    pub(crate) fingerprint: u64,
}

impl Encoding {
    /// The version of the numbers and the features. Later releases keep it available.
    pub const VERSION: u32 = 1;

    pub(super) fn new(rules: &Rules, features: Vec<String>, hidden_features: Vec<String>) -> Self {
        let ranks = rules.ranks;
        let cards = ranks.faces().iter().map(|face| (Action::Card(ranks.card(face)), Choice::of_face(face)));
        let colors = Color::ALL.map(|color| (Action::Color(color), Choice::of_color(color)));
        let seats = (0..rules.players).map(|seat| (Action::Seat(seat), Choice::of_seat(seat)));
        let options = (1..=rules.program.most_options())
            .map(|option| (Action::Option(option), Choice::of_option(option)));
        let (actions, choices): (Vec<_>, Vec<_>) =
            cards.chain(colors).chain(seats).chain(WORDS).chain(options).unzip();
        let mut numbers = [0; Choice::COUNT];
        for (number, (action, choice)) in actions.iter().zip(&choices).enumerate() {
            if !matches!(action, Action::Color(_) | Action::Seat(_) | Action::Option(_)) {
                numbers[usize::from(choice.index())] = number as u8;
            }
        }
        Self {
            fingerprint: FxBuildHasher.hash_one((&features, actions.len())),
            players: rules.players,
            actions,
            choices,
            numbers,
            cards: ranks.faces().count() as usize,
            ranks: ranks.slots().count(),
            features,
            hidden_features,
        }
    }

    /// What each number stands for, with seats counted from the one that acts.
    pub fn actions(&self) -> &[Action] {
        &self.actions
    }

    /// The name of each column of an observation.
    pub fn features(&self) -> &[String] {
        &self.features
    }

    /// The action that `seat` takes with this number, if there is such a number and seat.
    pub fn action(&self, number: usize, seat: usize) -> Option<Action> {
        Some(match *self.actions.get(number).filter(|_| seat < self.players)? {
            Action::Seat(distance) => Action::Seat(self.seat_at(seat, distance)),
            other => other,
        })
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
        self.cards + Color::ALL.len() + self.players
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

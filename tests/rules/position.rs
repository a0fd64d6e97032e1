//! Sets up a position, plays on from it, and checks what follows. Cards and actions are spelled as in records,
//! with spaces between them.
//!
//! The engine makes forced moves itself. So give a seat a card that it can play wherever the game should stop.

use unolab::{Action, Attack, Card, Event, OwnedGame, Rules, View};

/// A deal, seat 0 being the first seat.
#[must_use]
pub struct Position<'a> {
    preset: &'a str,
    options: Vec<(&'a str, &'a str)>,
    hands: &'a [&'a str],
    draws: &'a str,
    missed_calls: Vec<(u32, u32)>,
}

impl<'a> Position<'a> {
    /// The hands must be of one size.
    pub fn new(preset: &'a str, hands: &'a [&'a str]) -> Self {
        Self { preset, options: Vec::new(), hands, draws: "", missed_calls: Vec::new() }
    }

    /// Changes a rule option, as `--set` does.
    pub fn set(mut self, option: &'a str, value: &'a str) -> Self {
        self.options.push((option, value));
        self
    }

    /// The next cards to be drawn. Later ones come from a fixed seed.
    pub fn draws(self, draws: &'a str) -> Self {
        Self { draws, ..self }
    }

    /// `seat` will be caught not calling UNO in this turn, counted from 1.
    pub fn caught(mut self, seat: u32, turn: u32) -> Self {
        self.missed_calls.push((turn, seat));
        self
    }

    /// Turns up the opening card, and plays to the first decision.
    #[track_caller]
    pub fn top(self, card: &str) -> Table {
        let size = sorted(self.hands[0]).len();
        assert!(self.hands.iter().all(|hand| sorted(hand).len() == size), "the hands differ in size");
        let size = size.to_string();
        let options = [&self.options[..], &[("hand_size", &size)]].concat();
        let rules = Rules::with_options(self.preset, self.hands.len(), &options).unwrap();
        let lists = self.hands.iter().copied().chain([card, self.draws]);
        let cards: Vec<&str> = lists.flat_map(str::split_whitespace).collect();
        Table(OwnedGame::dealt(rules, &cards, &self.missed_calls).expect("the deck holds these cards"))
    }
}

/// A game under way. Every method but `play` is an assertion.
pub struct Table(OwnedGame);

impl Table {
    /// `seat` must be asked for each of these actions.
    #[track_caller]
    pub fn play(&mut self, seat: usize, actions: &str) -> &mut Self {
        for name in actions.split_whitespace() {
            assert_eq!(self.0.to_act(), Some(seat), "the seat to act before {name}");
            self.0.step(name.parse::<Action>().unwrap()).unwrap();
        }
        self
    }

    #[track_caller]
    pub fn waits_for(&mut self, seat: usize) -> &mut Self {
        assert_eq!(self.0.to_act(), Some(seat), "the seat to act");
        self
    }

    /// `seat` is to act, and exactly these actions are legal.
    #[track_caller]
    pub fn legal(&mut self, seat: usize, actions: &str) -> &mut Self {
        self.waits_for(seat);
        assert_eq!(names(self.0.legal().iter()), sorted(actions), "the legal actions");
        self
    }

    #[track_caller]
    pub fn hand(&mut self, seat: usize, cards: &str) -> &mut Self {
        assert_eq!(names(self.view(seat).hand().cards()), sorted(cards), "the hand of seat {seat}");
        self
    }

    #[track_caller]
    pub fn hand_sizes(&mut self, sizes: &[usize]) -> &mut Self {
        let actual: Vec<usize> =
            (0..self.0.rules().players()).map(|seat| self.view(0).hand_size(seat)).collect();
        assert_eq!(actual, sizes, "the sizes of the hands");
        self
    }

    #[track_caller]
    pub fn top(&mut self, card: &str) -> &mut Self {
        assert_eq!(self.view(0).top(), card.parse::<Card>().unwrap(), "the top card");
        self
    }

    #[track_caller]
    pub fn discards(&mut self, cards: &str) -> &mut Self {
        assert_eq!(names(self.view(0).discards().cards()), sorted(cards), "the discard pile");
        self
    }

    #[track_caller]
    pub fn attack(&mut self, attack: impl Into<Option<Attack>>) -> &mut Self {
        assert_eq!(self.view(0).attack(), attack.into(), "the attack");
        self
    }

    /// 1 toward higher seats, -1 toward lower.
    #[track_caller]
    pub fn direction(&mut self, direction: i8) -> &mut Self {
        assert_eq!(self.view(0).direction(), direction, "the direction");
        self
    }

    /// The seats that have lost a turn to a skip so far, in order.
    #[track_caller]
    pub fn skipped(&mut self, seats: &[usize]) -> &mut Self {
        let skipped = self.0.events(0).unwrap().into_iter().filter_map(|event| match event {
            Event::Accepted { seat, attack: Attack::Skip { .. } } => Some(seat),
            _ => None,
        });
        assert_eq!(skipped.collect::<Vec<_>>(), seats, "the seats that were skipped");
        self
    }

    #[track_caller]
    pub fn winner(&mut self, seat: usize) -> &mut Self {
        assert_eq!(self.0.outcome().and_then(|outcome| outcome.winner), Some(seat), "the winner");
        self
    }

    fn view(&self, seat: usize) -> View<'_> {
        self.0.view(seat).unwrap()
    }
}

/// An attack that makes a seat draw this many cards.
pub fn draw(cards: u32) -> Attack {
    Attack::Draw { cards }
}

fn names(items: impl Iterator<Item = impl ToString>) -> Vec<String> {
    let mut names: Vec<String> = items.map(|item| item.to_string()).collect();
    names.sort();
    names
}

fn sorted(list: &str) -> Vec<String> {
    names(list.split_whitespace())
}

//! Plays one turn with a guess at its hidden cards, and compares that with what the seat saw.

use super::guess::{Guess, Miss};
use crate::cards::{Card, Choice, Face, Faces, Hand, Scope, SeatList, Seats};
use crate::engine::{
    Ask, CardMove, Chance, Determinizer, Event, Legal, Listener, Pending, Phase, Pick, Sight, Standing,
    State, Zone,
};
use crate::random::Stream;
use crate::rules::Rules;
use std::cell::RefCell;

pub(super) enum Start {
    /// Of a round, after this many turns.
    Deal(Standing, u32),
    Turn(Box<Determinizer>),
}

/// Where a game stops once it has shown all sights.
#[derive(Clone, Copy)]
pub(crate) enum Until {
    /// Just as this event begins the next turn or round.
    Next(Event),
    /// At the viewer's question, of this kind if one is given. Before that, every seat passes.
    ViewerIsAsked(Option<Ask>),
    /// At the next decision of any seat, or at the end of the game.
    AnyoneIsAsked,
    /// At the end of the game, to which every seat passes.
    End,
}

/// A turn with the jump-ins after it, or a deal.
#[derive(Clone, Copy)]
pub(super) struct Passage<'a> {
    pub rules: &'a Rules,
    pub viewer: usize,
    pub sights: &'a [Sight],
    pub until: Until,
}

struct Trial<'a> {
    passage: &'a Passage<'a>,
    guess: &'a mut Guess,
    listener: &'a mut dyn Listener,
    stream: Stream,
    /// As it was before the passage.
    standing: Standing,
    /// The sights that it has shown.
    shown: usize,
    /// The first sight for which no card has been taken. A deal takes its cards before it tells of them.
    next_taken: usize,
    /// The latest choice since the last sight.
    asked: Option<Pending>,
    /// The game as the passage left it, if the engine has gone on from there. It plays until a seat must decide.
    ended: Option<Result<Box<State>, Miss>>,
}

impl Passage<'_> {
    /// Leaves the game in `state`, and notes in the guess which cards have moved unseen.
    pub fn play(
        &self,
        start: &Start,
        guess: &mut Guess,
        state: &mut State,
        listener: &mut dyn Listener,
    ) -> Result<(), Miss> {
        let (rules, stream) = (self.rules, Stream::new(guess.seed));
        let standing = match start {
            Start::Deal(standing, _) => *standing,
            Start::Turn(determinizer) if determinizer.arrange(state, rules, &guess.loose) => state.standing,
            Start::Turn(_) => return Err(Miss { distance: u32::MAX, ..Miss::at(0) }),
        };
        let trial = Trial {
            passage: self,
            guess,
            listener,
            stream,
            standing,
            shown: 0,
            next_taken: 0,
            asked: None,
            ended: None,
        };
        let trial = &RefCell::new(trial);
        match *start {
            Start::Deal(standing, turns) => {
                state.deal_round(rules, &mut &*trial, &mut Shared(trial), standing, turns)
            }
            Start::Turn(_) => {
                // That depends on the hand as it was a turn ago.
                state.guilty =
                    self.sights.iter().any(|it| matches!(it.event, Event::Challenged { guilty: true, .. }))
                        || state.guilty
                            && !self.sights.iter().any(|it| matches!(it.event, Event::Challenged { .. }));
                state.repeat_turn(rules, &mut &*trial, &mut Shared(trial))
            }
        }
        loop {
            if let Some(ended) = trial.borrow_mut().ended.take() {
                return ended.map(|ended| state.copy_from(&ended, rules, Scope::Full));
            }
            let Some(choice) = trial.borrow_mut().choice(state)? else { return Ok(()) };
            state.step(rules, &mut &*trial, &mut Shared(trial), Some(choice));
        }
    }
}

impl Trial<'_> {
    fn expected(&self) -> Option<Event> {
        self.passage.sights.get(self.shown).map(|sight| sight.event)
    }

    /// The choice that leads to the next sight. `None` if the game is to stop here.
    fn choice(&mut self, state: &State) -> Result<Option<Choice>, Miss> {
        let (Passage { rules, viewer, until, .. }, question) = (*self.passage, state.question());
        let is_wanted = |ask: Option<Ask>, Pending { seat, legal }| {
            usize::from(seat) == viewer
                && ask.is_none_or(|ask| legal.named_by(rules.ranks).asks() == Some(ask))
        };
        let question @ Pending { seat, legal } = match (self.expected(), until, question) {
            (None, Until::AnyoneIsAsked, _) | (None, Until::ViewerIsAsked(None) | Until::End, None) => {
                return Ok(None);
            }
            (None, Until::ViewerIsAsked(ask), Some(question)) if is_wanted(ask, question) => return Ok(None),
            (.., Some(question)) => question,
            (.., None) => return Err(self.miss(state, None)),
        };
        let answer = self.expected().and_then(|event| answer_in(event, question, state));
        let choice = match answer.filter(|_| self.guess.pass_at != Some((self.shown, seat))) {
            Some(Some(choice)) => choice,
            Some(None) => {
                let faces = Vec::from_iter(legal.cards().iter());
                Choice::of_face(faces[self.unseen_card(self.shown, &faces)])
            }
            None if legal.phase.asks_cards() => Choice::PASS,
            None => return Err(self.miss(state, None)),
        };
        self.asked = Some(question);
        if legal.choices.has(choice) { Ok(Some(choice)) } else { Err(self.miss(state, None)) }
    }

    /// The position of the card that the guess has for a sight, or of any other, which it then notes.
    fn unseen_card(&mut self, at: usize, cards: &[Face]) -> usize {
        let guessed = cards.iter().position(|&face| Some(face) == self.guess.unseen[at]);
        // It leaves alone, if it easily can, a card that a later sight has.
        let is_spare = |&position: &usize| !self.guess.unseen[at..].contains(&Some(cards[position]));
        let mut any = || self.stream.below(cards.len());
        let position = guessed.or_else(|| (0..4).map(|_| any()).find(is_spare)).unwrap_or_else(any);
        self.guess.unseen[at] = Some(cards[position]);
        position
    }

    fn hear(&mut self, state: &State, event: Event) {
        let Passage { rules, viewer, sights, until } = *self.passage;
        let sight = Sight::of(viewer, state, event);
        match (sight, sights.get(self.shown), until) {
            _ if self.ended.is_some() => {}
            (None, ..) | (_, None, Until::AnyoneIsAsked) => self.listener.event(state, event),
            (Some(_), None, Until::Next(next @ Event::Turn { seat })) if next == event => {
                let mut ended = Box::new(state.clone());
                ended.public.seat = seat;
                self.ended = Some(Ok(ended));
            }
            // The points in the other hands are not guessed, but taken as they were told.
            (Some(_), Some(Sight { event: told, totals: Some(totals), .. }), _) if *told == event => {
                let mut ended = Box::new(state.clone());
                ended.standing = self.standing.scored(rules, *totals, state.public.turns);
                self.listener.event(&ended, event);
                self.shown += 1;
                let is_followed = matches!(until, Until::Next(Event::RoundBegan { .. }));
                let fits = self.shown == sights.len() && ended.end_match_or_go_on(rules) == is_followed;
                self.ended = Some(if fits { Ok(ended) } else { Err(Miss::at(self.shown)) });
            }
            (Some(sight), Some(told), _) if sight == *told => {
                self.listener.event(state, event);
                (self.shown, self.asked) = (self.shown + 1, None);
            }
            (Some(_), ..) => self.ended = Some(Err(self.miss(state, Some(event)))),
        }
    }

    /// For a game that has shown `event` in place of the next sight, or cannot go on to that.
    fn miss(&self, state: &State, event: Option<Event>) -> Miss {
        let (mut miss, told) = (Miss::at(self.shown), self.passage.sights.get(self.shown));
        if let Some(Pending { seat, legal }) = self.asked.filter(|it| it.legal.phase.asks_cards()) {
            (miss.seat, miss.surplus, miss.distance) =
                (Some(seat.into()), legal.cards(), legal.cards().count());
        }
        match (told, event) {
            (Some(Sight { event, hand: Some(hand), .. }), _)
                if let Some(giver) = event.giver(&state.public, self.passage.viewer) =>
            {
                let excess = |of: &Hand, over: &Hand| {
                    let faces =
                        of.faces(Scope::Full).iter().filter(|&face| of.copies(face) > over.copies(face));
                    faces.fold((Faces::NONE, 0), |(all, count), face| {
                        (all | Faces::of(face), count + of.copies(face) - over.copies(face))
                    })
                };
                (miss.lacking, miss.distance) = excess(hand, state.hand(giver));
                (miss.seat, miss.surplus) = (Some(giver), excess(state.hand(giver), hand).0);
            }
            (
                Some(&Sight { event: Event::Measured { amount: told, .. }, .. }),
                Some(Event::Measured { amount, .. }),
            ) => miss.distance = told.abs_diff(amount).into(),
            (
                Some(&Sight { event: Event::Listed { seats: told, .. }, .. }),
                Some(Event::Listed { seats, .. }),
            ) => miss.distance = (told.as_set().bits() ^ seats.as_set().bits()).count_ones(),
            _ => {}
        }
        let named =
            self.passage.sights[self.shown..].iter().find_map(|sight| card_from_hand(state, sight.event));
        if let Some((seat, Some(face))) = named
            && miss.lacking.is_empty()
            && seat != self.passage.viewer
        {
            let copy = match told.map(|sight| sight.event) {
                Some(
                    Event::Showed { copy, .. }
                    | Event::Saw { copy, .. }
                    | Event::ShowedTo { copy: Some(copy), .. },
                ) => copy,
                _ => 1,
            };
            if state.hand(seat).copies(face) < copy.into() {
                (miss.seat, miss.lacking) = (Some(seat), Faces::of(face));
                miss.distance += LACKING_CARD;
            }
        }
        miss
    }
}

/// More than the cards that a hand could have too many.
const LACKING_CARD: u32 = 1000;

/// The choice that an event tells of, if it answers this question. Inside, `None` is a card that is not seen.
fn answer_in(event: Event, Pending { seat: asked, legal }: Pending, state: &State) -> Option<Option<Choice>> {
    use Phase::{Attacked, Drawn, Free, Give, JumpIn, Laying, Show, Take};
    let of_card = |card: Card| Choice::of_face(card.face());
    let (seat, choice) = match (event, legal.phase) {
        (Event::JumpedIn { seat }, JumpIn) => (seat, Some(Choice::of_face(state.public.top))),
        (Event::Played { seat, card }, Free | Attacked | Drawn | Laying)
        | (Event::Discarded { seat, card }, Phase::Discard | Phase::Shed)
        | (Event::LaidUnder { seat, card }, Phase::LayUnder)
        | (Event::Showed { seat, card, .. }, Show) => (seat, Some(of_card(card))),
        (Event::ShowedTo { seat, card, .. }, Show)
        | (Event::Gave { seat, card, .. }, Give)
        | (Event::Took { seat, card, .. }, Take) => (seat, card.map(of_card)),
        (Event::Draws { seat }, Free) => (seat, Some(Choice::DRAW)),
        (Event::Accepted { seat, .. }, Attacked) => (seat, Some(Choice::ACCEPT)),
        (Event::Challenged { seat, .. }, Attacked) => (seat, Some(Choice::CHALLENGE)),
        (Event::Chose { seat, option, .. }, Phase::Option) => (seat, Some(Choice::of_option(option))),
        // No seat can pass on these.
        (Event::Named { color, .. } | Event::Picked { color, .. }, phase) if phase.asks_color() => {
            return Some(Some(Choice::of_color(color)));
        }
        (
            Event::Swapped { other: target, .. }
            | Event::Aimed { target, .. }
            | Event::ChoseSeat { target, .. },
            phase,
        ) if phase.asks_seat() => {
            return Some(Some(Choice::of_seat(target)));
        }
        _ => return None,
    };
    (seat == usize::from(asked)).then_some(choice)
}

/// The seat whose card an event moves or shows, and that card if it is seen.
fn card_from_hand(state: &State, event: Event) -> Option<(usize, Option<Face>)> {
    let mut found = None;
    event.moves(&state.public, |moved| match moved {
        CardMove::One { from: Zone::Hand(seat), face, .. } => found = Some((seat, face)),
        CardMove::Shown { seat, card } => found = Some((seat, card.map(|card| card.0))),
        _ => {}
    });
    found
}

/// The card that an event has chance take, if it is seen.
fn card_taken(event: Event, purpose: Pick) -> Option<Option<Face>> {
    let card = match (event, purpose) {
        (Event::Drew { card, .. }, Pick::Draw(_) | Pick::Pooled(_)) => card,
        (Event::Opened { card }, Pick::Opening) | (Event::Revealed { card }, Pick::Revealed) => Some(card),
        (Event::LaidUnder { card, .. } | Event::Showed { card, .. }, Pick::FromHand(_)) => Some(card),
        (
            Event::ShowedTo { card, .. } | Event::Gave { card, .. } | Event::Took { card, .. },
            Pick::FromHand(_),
        ) => card,
        _ => return None,
    };
    Some(card.map(|card| card.face()))
}

impl Chance for &RefCell<Trial<'_>> {
    fn pick(&mut self, purpose: Pick, pile: &[Face]) -> usize {
        let trial = &mut *self.borrow_mut();
        let mut later = trial.passage.sights.iter().enumerate().skip(trial.next_taken.max(trial.shown));
        let next = later.find_map(|(at, sight)| Some((at, card_taken(sight.event, purpose)?)));
        let Some((at, told)) = next.filter(|_| trial.ended.is_none()) else {
            return trial.stream.below(pile.len());
        };
        trial.next_taken = at + 1;
        let Some(told) = told else { return trial.unseen_card(at, pile) };
        pile.iter().position(|&face| face == told).unwrap_or_else(|| {
            let seat = if let Pick::FromHand(seat) = purpose { Some(seat) } else { None };
            // Only a deal's cards are taken ahead of their events.
            let at = if trial.shown == 0 { at } else { trial.shown };
            trial.ended =
                Some(Err(Miss { seat, lacking: Faces::of(told), distance: LACKING_CARD, ..Miss::at(at) }));
            0
        })
    }

    fn pick_opening(&mut self, pile: &[Face], _: Faces) -> usize {
        self.pick(Pick::Opening, pile)
    }

    fn roll(&mut self, outcomes: SeatList) -> usize {
        let trial = &mut *self.borrow_mut();
        let told = |&outcome: &usize| matches!(trial.expected(), Some(Event::Rolled { option: it, .. } | Event::RolledSeat { target: it }) if it == outcome);
        let told = outcomes.iter().find(told);
        told.or_else(|| outcomes.iter().nth(trial.stream.below(outcomes.len()))).unwrap_or(0)
    }

    fn calls_can_be_missed(&self) -> bool {
        true
    }

    fn is_caught(&mut self, seat: usize, _: Seats, _: u32) -> bool {
        self.borrow().expected() == Some(Event::Caught { seat })
    }
}

/// The engine's chance and its listener are the same trial.
struct Shared<'a, 't>(&'a RefCell<Trial<'t>>);

impl Listener for Shared<'_, '_> {
    fn event(&mut self, state: &State, event: Event) {
        self.0.borrow_mut().hear(state, event);
    }

    fn acting(&mut self, _: &State, seat: usize, legal: Legal, _: Choice) {
        self.0.borrow_mut().asked = Some(Pending { legal, seat: seat as u8 });
    }
}

//! Tells a game in words.

mod scripts;

use crate::cards::{Card, Color, Hand, MAX_SEATS, Scope, Seats};
use crate::engine::{Attack, DrawReason, End, Event, Public, State, View};
use crate::input::{counted, listed};
use crate::rules::script::{Instruction, Source};
use crate::rules::{Direction, Effect, OpeningCard, RankOptions, Rules, Scoring};
use std::borrow::Cow;

/// Dresses the name of a card or a color, which is `None` for a wild.
pub(crate) type Paint = fn(String, Option<Color>) -> String;

/// Builds the transcript, a line for each turn, from a game's events.
pub(crate) struct Story<'a> {
    rules: Cow<'a, Rules>,
    /// The seat that it is told to, if it is not told in full.
    listener: Option<usize>,
    paint: Paint,
    text: String,
    last: Option<Event>,
    /// The seat that the current sentence is about.
    subject: Option<usize>,
    /// Whether that sentence has a verb yet.
    has_verb: bool,
    /// The cards that it is drawing, passing or showing unseen.
    hidden_cards: u16,
    direction: Direction,
    /// The seats whose hands were pooled last, and the cards in all hands then.
    pool: (Seats, u16),
    /// The scripts that have been put in words.
    explained: Vec<Source>,
    /// Whether the turn under way began with an attack.
    faces_attack: bool,
    /// Whether an attack was pending when a seat last jumped in.
    jumped_on_attack: bool,
    /// By team: its total before this round.
    totals: [u32; MAX_SEATS],
}

/// What the teller knows at one event.
struct Sight<'a> {
    table: &'a Public,
    /// By team.
    totals: &'a [u32],
    hand_of: &'a dyn Fn(usize) -> Option<&'a Hand>,
    instruction: Option<&'a Instruction>,
}

impl<'a> Story<'a> {
    pub fn new(rules: &'a Rules) -> Self {
        Self::under(Cow::Borrowed(rules))
    }

    /// A transcript for one seat, to be fed with [`Self::seen`].
    pub fn for_seat(rules: Rules, seat: usize, paint: Paint) -> Self {
        Self { listener: Some(seat), paint, ..Self::under(Cow::Owned(rules)) }
    }

    fn under(rules: Cow<'a, Rules>) -> Self {
        Self {
            text: preface(&rules),
            rules,
            listener: None,
            paint: |name, _| name,
            last: None,
            subject: None,
            has_verb: false,
            hidden_cards: 0,
            direction: Direction::FORWARD,
            pool: (Seats::NONE, 0),
            explained: Vec::new(),
            faces_attack: false,
            jumped_on_attack: false,
            totals: [0; MAX_SEATS],
        }
    }

    pub fn event(&mut self, state: &State, event: Event) {
        let (hand_of, instruction) =
            (|seat| Some(state.hand(seat)), state.view(&self.rules, 0).instruction().cloned());
        let instruction = instruction.as_ref();
        self.add(
            &Sight { table: &state.public, totals: &state.standing.totals, hand_of: &hand_of, instruction },
            event,
        );
    }

    /// An event as the seat of this view sees it.
    pub fn seen(&mut self, view: &View, event: Event) {
        let (hand_of, instruction) = (|seat| (seat == view.seat()).then(|| view.hand()), view.instruction());
        self.add(&Sight { table: view.table, totals: view.scores(), hand_of: &hand_of, instruction }, event);
    }

    fn add(&mut self, sight: &Sight, event: Event) {
        if Story::is_silent(event) {
            return;
        } else if let Event::Drew { reason: DrawReason::Shuffle, .. } = event {
            // The hands are told whole, with the last card.
            if sight.table.sizes.iter().sum::<u16>() == self.pool.1 {
                self.tell_hands(sight);
            }
        } else if let Some(card) = self.last.and_then(|last| further_card(last, event)) {
            self.text += &format!(", {}", self.card_name(card));
        } else if self.hidden_cards > 0 && self.last == Some(event) {
            self.hidden_cards += 1;
        } else {
            self.close(Some(event));
            if sight.table.script.is_some() {
                self.tell_direction(sight.table);
            }
            self.tell(sight, event);
        }
        self.last = Some(event);
    }

    /// Hands over the sentences that are complete, for a listener who must now decide.
    pub fn so_far(&mut self) -> String {
        if self.subject.is_some() && !self.has_verb {
            let line_start = self.text.rfind('\n').map_or(0, |end| end + 1);
            return self.text.drain(..line_start).collect();
        }
        if let Some(Event::Played { card, .. }) = self.last {
            self.explain(card);
        }
        self.rest()
    }

    /// Hands over all that is left, but for how the game ended.
    pub fn rest(&mut self) -> String {
        self.close(None);
        (self.last, self.subject) = (None, None);
        let told = std::mem::take(&mut self.text);
        if told.is_empty() { told } else { told + ".\n" }
    }

    fn card_name(&self, card: Card) -> String {
        (self.paint)(self.rules.options.card_name(card), card.color())
    }

    fn color_name(&self, color: Color) -> String {
        (self.paint)(self.rules.options.color_name(color).into(), Some(color))
    }

    fn as_subject(&self, seat: usize) -> String {
        format!("Seat {seat}{}", if self.listener == Some(seat) { " (you)" } else { "" })
    }

    fn as_object(&self, seat: usize) -> String {
        if self.listener == Some(seat) { "you".into() } else { format!("seat {seat}") }
    }

    /// Adds what only the next event shows about the last one.
    fn close(&mut self, next: Option<Event>) {
        match std::mem::take(&mut self.hidden_cards) {
            0 => {}
            1 => self.text += " a card",
            drawn => self.text += &format!(" {}", cards(drawn)),
        }
        match (self.last, next) {
            (Some(Event::Played { card, .. }), Some(_)) => self.explain(card),
            (Some(Event::Draws { .. }), Some(Event::Drew { .. } | Event::Reshuffled)) => {}
            (Some(Event::Draws { seat }), _) => self.says(seat, "finds no card to draw"),
            (Some(Event::DiscardsColor { .. }), Some(Event::LaidUnder { .. })) => {}
            (Some(Event::DiscardsColor { seat, color }), _) => {
                self.says(seat, &format!("has no {} card to discard", self.color_name(color)))
            }
            _ => {}
        }
    }

    fn tell(&mut self, sight: &Sight, event: Event) {
        match event {
            Event::Opened { card } => self.open(sight, card),
            Event::Turn { seat } => self.begin_turn(sight, seat),
            Event::Draws { .. } | Event::DiscardsColor { .. } => {}
            Event::Drew { card: None, reason: DrawReason::Deal, .. } => {}
            Event::Drew { seat, card: None, .. } => {
                self.says(seat, "draws");
                self.hidden_cards = 1;
            }
            Event::Drew { seat, card: Some(card), reason: DrawReason::Deal } => {
                self.line(&format!("{} is dealt {}", self.as_subject(seat), self.card_name(card)));
            }
            Event::Drew { seat, card: Some(card), reason } => {
                let verb = match reason {
                    DrawReason::Roulette => "turns up",
                    DrawReason::FaceUp => "draws face up",
                    _ => "draws",
                };
                self.says(seat, &format!("{verb} {}", self.card_name(card)))
            }
            Event::Played { seat, card } => self.says(seat, &format!("plays {}", self.card_name(card))),
            Event::Named { seat, color } => self.says(seat, &format!("names {}", self.color_name(color))),
            Event::Accepted { seat, attack: Attack::Skip { .. } } => self.says(seat, "is skipped"),
            Event::Accepted { seat, attack: Attack::Draw { .. } | Attack::Roulette } => {
                self.says(seat, "takes it")
            }
            Event::Accepted { seat, attack: Attack::Pickup } => {
                self.says(seat, &format!("picks up {}", cards(sight.table.discards_size)));
            }
            Event::Challenged { seat, guilty: true, .. } => self.says(seat, "challenges and is right"),
            Event::Challenged { seat, .. } => {
                self.says(seat, "challenges and is wrong, which costs two more")
            }
            Event::Discarded { seat, card } => self.says(seat, &format!("discards {}", self.card_name(card))),
            Event::LaidUnder { seat, card } => {
                let verb = if sight.table.script.is_some() { "discards" } else { "slides under it" };
                self.says(seat, &format!("{verb} {}", self.card_name(card)))
            }
            Event::Swapped { seat, other } => {
                self.says(seat, &format!("swaps hands with {}", self.as_object(other)))
            }
            Event::Aimed { seat, target } => self.says(seat, &format!("aims at {}", self.as_object(target))),
            Event::Rotated => self.sentence("Every hand passes to the next seat"),
            Event::Pooled => {
                self.pool = (sight.table.ring.present, sight.table.sizes.iter().sum());
                self.sentence("All hands are shuffled together and dealt out");
            }
            Event::PooledAmong { seats } => {
                self.pool = (seats.as_set(), sight.table.sizes.iter().sum());
                let owners = listed(&Vec::from_iter(seats.iter().map(|seat| self.as_object(seat))), "and");
                self.sentence(&format!("The hands of {owners} are shuffled together and dealt out"));
            }
            Event::Reshuffled => self.reshuffled(sight),
            Event::Caught { seat } => self.says(seat, "is caught not calling UNO"),
            Event::KnockedOut { seat } => {
                self.says(seat, &format!("is out with {}", cards(sight.table.size(seat))))
            }
            Event::JumpedIn { .. } => self.jumped_on_attack = sight.table.attack().is_some(),
            Event::Left { seat } => self.says(seat, "leaves the table"),
            Event::Joined { seat } => self.says(seat, "joins the table"),
            Event::RoundEnded { end, winner } => self.end_round(sight, end, winner),
            Event::RoundBegan { round } => {
                self.direction = Direction::FORWARD;
                self.line(&format!("Round {} begins", round + 1));
            }
            _ => self.tell_of_script(sight, event),
        }
    }

    /// An opening skip makes no event of its own.
    fn open(&mut self, sight: &Sight, card: Card) {
        self.line(&format!("The opening card is {}", self.card_name(card)));
        let acts = matches!(self.rules.options.opening, OpeningCard::Official | OpeningCard::Acts);
        if acts && self.rules.effect(card.rank()) == Effect::Skip {
            self.explain(card);
            self.says(sight.table.seat, "is skipped");
        }
    }

    fn reshuffled(&mut self, sight: &Sight) {
        if let (Some(seat), false) = (self.subject, self.has_verb) {
            self.says(seat, "must draw");
        }
        self.sentence(match sight.table.aside_size {
            0 => "The play pile is shuffled into a new draw pile",
            _ => "The play pile and the cards set aside are shuffled into a new draw pile",
        });
    }

    fn tell_hands(&mut self, sight: &Sight) {
        for (seat, hand) in self.pool.0.iter().filter_map(|seat| Some((seat, (sight.hand_of)(seat)?))) {
            let hand: Vec<String> = hand.cards().map(|card| self.card_name(card)).collect();
            self.sentence(&format!(
                "{} gets {}",
                self.as_subject(seat),
                if hand.is_empty() { "nothing".into() } else { hand.join(", ") }
            ));
        }
    }

    fn tell_direction(&mut self, table: &Public) {
        if std::mem::replace(&mut self.direction, table.direction) != table.direction {
            self.sentence("The direction changes");
        }
    }

    fn begin_turn(&mut self, sight: &Sight, seat: usize) {
        let table = sight.table;
        self.tell_direction(table);
        let you = if self.listener == Some(seat) { "you, " } else { "" };
        self.line(&format!("{:>4}. Seat {seat} ({you}{})", table.turns, cards(table.size(seat))));
        (self.subject, self.has_verb, self.faces_attack) = (Some(seat), false, table.attack().is_some());
        match table.attack() {
            _ if matches!(self.last, Some(Event::JumpedIn { .. })) => {
                let ends_attack = self.jumped_on_attack && table.attack().is_none();
                self.says(seat, if ends_attack { "jumps in, which ends the attack" } else { "jumps in" });
            }
            Some(Attack::Draw { cards }) => self.text += &format!(", facing a draw of {cards},"),
            Some(Attack::Pickup) => self.text += ", facing the discard pile,",
            Some(Attack::Roulette) => self.text += ", facing a roulette,",
            Some(Attack::Skip { left: 1, .. }) => self.text += ", facing a skip,",
            Some(Attack::Skip { left, .. }) => self.text += &format!(", facing {left} skips,"),
            None => {}
        }
    }

    fn end_round(&mut self, sight: &Sight, end: End, winner: Option<usize>) {
        let (rules, totals) =
            (&self.rules, std::array::from_fn(|team| *sight.totals.get(team).unwrap_or(&0)));
        let before = std::mem::replace(&mut self.totals, totals);
        let scored = |team: usize| totals[team] - before[team];
        let side = if rules.has_teams() { "team" } else { "seat" };
        let by_team = |points: &dyn Fn(usize) -> u32| {
            let each = (0..rules.sides).map(|team| format!("{} for {side} {team}", points(team)));
            each.collect::<Vec<_>>().join(", ")
        };
        let result = match (winner, end) {
            (Some(seat), _) if rules.options.scoring == Scoring::Lowest => {
                format!("{} the round, which adds {}", self.wins(sight.table, seat), by_team(&scored))
            }
            (Some(seat), _) => {
                let points = counted(scored(rules.team_of(seat)).into(), "point");
                format!("{} the round and scores {points}", self.wins(sight.table, seat))
            }
            (None, End::Stalemate) => "Nobody can draw, so the round is a stalemate".into(),
            (None, _) => "The round is cut off".into(),
        };
        self.line(&format!("{result}. The totals are {}", by_team(&|team| totals[team])));
    }

    /// "Seat 2 wins", with how and for whom where that is news.
    fn wins(&self, table: &Public, seat: usize) -> String {
        let how = if table.size(seat) > 0 { ", with no opponent left," } else { "" };
        match self.rules.has_teams() {
            true => format!("Seat {seat} of team {}{how} wins", self.rules.team_of(seat)),
            false => format!("Seat {seat}{how} wins"),
        }
    }

    /// Names an effect that is not the one printed on the card. A script is told the first time.
    fn explain(&mut self, card: Card) {
        let (effect, rank) = (self.rules.effect(card.rank()), card.face().rank());
        let is_answer = self.faces_attack && self.rules.program.answering.has(card.face());
        if is_answer || effect == Effect::Script {
            let source = if is_answer { Source::Answer(rank) } else { Source::Effect(rank) };
            if !self.explained.contains(&source) {
                self.explained.push(source);
                self.text += &format!(" (\"{}\")", self.rules.options.in_words(source));
            }
            return;
        }
        let printed = match card.rank().built_in_slot() {
            Some(slot) => RankOptions::built_in(slot).effect,
            None => card.rank().name().parse().unwrap_or(Effect::None),
        };
        if effect != printed {
            let name = effect.to_string().replace("none", "no effect").replace('_', " ");
            self.text += &format!(" ({name})");
        }
    }

    fn says(&mut self, seat: usize, deed: &str) {
        if self.subject == Some(seat) {
            let follows_taking = matches!(
                self.last,
                Some(Event::Accepted { attack: Attack::Draw { .. } | Attack::Roulette, .. })
            );
            let joint = match (self.has_verb, follows_taking) {
                (false, _) => "",
                (true, true) => " and",
                (true, false) => ", then",
            };
            self.text += &format!("{joint} {deed}");
        } else {
            self.sentence(&format!("{} {deed}", self.as_subject(seat)));
        }
        (self.subject, self.has_verb) = (Some(seat), true);
    }

    fn sentence(&mut self, words: &str) {
        // A script can speak before the seat that faces an attack has done anything.
        self.text.truncate(self.text.trim_end_matches(',').len());
        self.text += if self.text.is_empty() { "      " } else { ". " };
        self.text += words;
        self.subject = None;
    }

    fn line(&mut self, words: &str) {
        self.text += if self.text.is_empty() { "" } else { ".\n" };
        self.text += words;
        self.subject = None;
    }

    /// The whole transcript; with the final state, also how the game ended.
    pub fn finish(mut self, state: Option<&State>) -> String {
        if let Some(state) = state {
            self.close(None);
            if let (Some(seat), false) = (self.subject, self.has_verb) {
                self.says(seat, "is to move");
            }
            let ending = self.ending(state);
            self.line(&ending);
        }
        self.text + "."
    }

    /// How the game ended, or where its record stops.
    pub fn ending(&self, state: &State) -> String {
        let (rules, pending) = (&*self.rules, state.pending);
        let points = counted(state.points(rules, Scope::Full).into(), "point");
        match (state.public.winner(), state.public.end) {
            (Some(seat), _) if rules.options.is_match() => {
                let side = if rules.has_teams() { "Team" } else { "Seat" };
                format!("{side} {seat} wins the match with {points}")
            }
            (Some(seat), _) if rules.options.play_on => {
                let places = Vec::from_iter(state.scripting.places.iter().map(|seat| format!("seat {seat}")));
                format!(
                    "{} and scores {points}. The places go to {}",
                    self.wins(&state.public, seat),
                    places.join(", ")
                )
            }
            (Some(seat), _) => format!("{} and scores {points}", self.wins(&state.public, seat)),
            (None, Some(End::Stalemate)) => "Nobody could draw for a whole round: stalemate".into(),
            (None, Some(_)) => {
                let game = if rules.options.is_match() { "match" } else { "game" };
                format!("The turn limit ends the {game} without a winner")
            }
            (None, None) => {
                let legal = pending.legal.named_by(rules.ranks);
                format!("The record stops here. Seat {} must choose from: {legal}", pending.seat)
            }
        }
    }
}

/// The title, who plays with whom, and the scripts that no card tells of.
fn preface(rules: &Rules) -> String {
    let team = |team: usize| {
        let seats: Vec<String> = rules.team_seats(team).iter().map(|seat| format!("seat {seat}")).collect();
        format!("Team {team} is {}", seats.join(" and "))
    };
    let title = rules.options.look.title.iter().map(|title| format!("The game is {title}"));
    let teams = (0..rules.sides).filter(|_| rules.has_teams()).map(team);
    Vec::from_iter(title.chain(teams).chain(Story::turn_scripts(rules))).join(". ")
}

/// The card of an event that only adds to the list that the last one began.
fn further_card(last: Event, event: Event) -> Option<Card> {
    match (last, event) {
        (Event::Drew { seat: same, reason: same_reason, .. }, Event::Drew { seat, card, reason }) => {
            card.filter(|_| (same, same_reason) == (seat, reason))
        }
        (Event::Played { .. }, Event::Played { card, .. }) => Some(card),
        (Event::LaidUnder { seat: same, .. }, Event::LaidUnder { seat, card }) => {
            (same == seat).then_some(card)
        }
        _ => {
            Story::without_card(event)
                .filter(|(kind, _)| Story::without_card(last).is_some_and(|(same, _)| same == *kind))?
                .1
        }
    }
}

fn cards(count: u16) -> String {
    counted(count.into(), "card")
}

//! What one seat may know.

use super::state::Pending;
use super::{Attack, InfoState, Legal, ONLOOKER, Public, Scripting, Secrets, Standing, State};
use crate::cards::{Card, Color, Faces, Hand, Pile, Scope};
use crate::rules::{AttackKind, Direction, Rules};
use std::borrow::Cow;

/// The table as one seat sees it. Nothing in it leads to a hidden card.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub(crate) rules: &'a Rules,
    pub(crate) table: &'a Public,
    pub(crate) hand: &'a Hand,
    pub(crate) seat: usize,
    /// It covers the rules. Where it is a constant, a bot's code shrinks to it.
    pub(crate) scope: Scope,
    /// Missing where the seat knows of no hidden card, or nobody follows the game for it.
    pub(crate) info: Option<&'a InfoState>,
    /// It means nothing unless the rules are scripted.
    pub(crate) scripting: &'a Scripting,
    /// Its own.
    secrets: Option<&'a Secrets>,
    pub(crate) standing: &'a Standing,
    discards: &'a Hand,
    played: &'a Pile<Card>,
    draw_pile: usize,
}

impl State {
    #[inline(always)]
    pub fn view<'a>(&'a self, rules: &'a Rules, seat: usize) -> View<'a> {
        View {
            rules,
            table: &self.public,
            hand: self.hand(seat),
            seat,
            scope: Scope::Full,
            info: None,
            scripting: &self.scripting,
            secrets: self.secrets.get(seat),
            standing: &self.standing,
            discards: &self.discards,
            played: &self.played,
            draw_pile: self.pile.len(),
        }
    }

    /// Becomes the game at the viewer's decision, without the unseen cards.
    pub(super) fn fill_from_view(&mut self, view: &View, legal: Legal) {
        let empty = Hand::empty(view.rules.ranks);
        (self.public, self.standing, self.discards, self.aside) =
            (*view.table, *view.standing, *view.discards, empty);
        self.pending = Pending { legal, seat: view.seat as u8 };
        self.played.fill_from(view.played.as_slice());
        self.hands[..view.rules.players].fill(empty);
        self.hands[view.seat] = *view.hand;
        self.pile.clear();
        if view.rules.is_scripted {
            self.scripting = *view.scripting;
        }
        if let Some(own) = view.secrets() {
            self.secrets[..view.rules.players].fill(Secrets::none(view.rules.ranks));
            self.secrets[view.seat] = *own;
        }
    }
}

impl<'a> View<'a> {
    /// The rules of this game.
    pub fn rules(&self) -> &'a Rules {
        self.rules
    }

    /// The seat whose view this is.
    pub fn seat(&self) -> usize {
        self.seat
    }

    /// This seat's cards.
    pub fn hand(&self) -> &'a Hand {
        self.hand
    }

    /// How many cards a seat holds; 0 if it is away or out, or there is no such seat.
    pub fn hand_size(&self, seat: usize) -> usize {
        self.table.sizes.get(seat).map_or(0, |&size| size.into())
    }

    /// The cards that another seat certainly holds, as this one knows from exchanges, pickups, face-up draws,
    /// reshuffles, and cards that were shown or passed. A bot is told them when it decides, and not with each event.
    pub fn known_cards(&self, seat: usize) -> Hand {
        self.known(seat).map_or(Hand::empty(self.rules.ranks), Cow::into_owned)
    }

    /// The same, mostly without a copy.
    #[inline(always)]
    pub(crate) fn known(&self, seat: usize) -> Option<Cow<'a, Hand>> {
        let info = self.info.filter(|_| seat < self.rules.players)?;
        let mut known = Cow::Borrowed(&info.known[seat]);
        if self.lone_opponent() == Some(seat) && !info.pooled.faces(Scope::Full).is_empty() {
            known.to_mut().add_all(&info.pooled, Scope::Full);
        }
        Some(known)
    }

    /// The present seat after this one, in the current direction.
    pub fn next_seat(&self) -> usize {
        self.table.next(self.seat)
    }

    /// 1 toward higher seats, -1 toward lower.
    pub fn direction(&self) -> i8 {
        if self.table.direction == Direction::FORWARD { 1 } else { -1 }
    }

    /// The top card of the play pile.
    pub fn top(&self) -> Card {
        self.rules.ranks.card(self.table.top)
    }

    /// The current color, unless it is open or about to be named.
    #[inline(always)]
    pub fn color(&self) -> Option<Color> {
        self.table.color(self.rules)
    }

    /// The pending attack.
    pub fn attack(&self) -> Option<Attack> {
        self.table.attack()
    }

    /// Turns begun, in all rounds so far.
    pub fn turns(&self) -> u32 {
        self.table.turns
    }

    /// The cards under the top card, oldest first.
    pub fn play_pile(&self) -> &'a [Card] {
        self.played.under_top()
    }

    /// The face-up discard pile.
    pub fn discards(&self) -> &'a Hand {
        self.discards
    }

    /// How many cards the draw pile holds.
    pub fn draw_pile_size(&self) -> usize {
        self.draw_pile
    }

    /// Whether a seat has been knocked out of this round.
    pub fn is_out(&self, seat: usize) -> bool {
        seat < self.rules.players && self.table.out.has(seat)
    }

    /// How many cards of seats that are out lie aside, waiting to join the draw pile.
    pub fn set_aside_size(&self) -> usize {
        self.table.aside_size.into()
    }

    /// The round of the match, counted from 0.
    pub fn round(&self) -> u32 {
        self.standing.round
    }

    /// Each team's total in the match; all 0 if the game is one round.
    pub fn scores(&self) -> &'a [u32] {
        &self.standing.totals[..self.rules.sides]
    }

    #[inline(always)]
    fn secrets(&self) -> Option<&'a Secrets> {
        self.secrets.filter(|_| self.rules.program.needs.has_hidden_zones())
    }

    /// The view of no seat at all.
    pub(crate) fn as_onlooker(self, no_cards: &'a Hand) -> Self {
        Self { seat: ONLOOKER, hand: no_cards, secrets: None, info: None, ..self }
    }

    /// The same table, for a bot that reads it by other rules with the same deck.
    #[inline(always)]
    pub(crate) fn under(self, rules: &'a Rules) -> Self {
        Self { rules, ..self }
    }

    /// At a reshuffle: the cards that leave the play pile, and those that stay.
    pub(crate) fn reshuffled(&self) -> (&'a [Card], &'a [Card]) {
        self.played.split_off_last(self.table.kept_by_reshuffle())
    }

    #[inline(always)]
    pub(crate) fn within(self, scope: Scope) -> Self {
        Self { scope, secrets: self.secrets.filter(|_| scope.is_full()), ..self }
    }

    #[inline(always)]
    pub(crate) fn held(&self) -> Faces {
        self.hand.faces(self.scope)
    }

    #[inline(always)]
    pub(super) fn lone_opponent(&self) -> Option<usize> {
        (self.table.ring.two_seats && self.table.ring.has(self.seat)).then(|| self.next_seat())
    }

    /// Whether a color that is named now is one to draw for, which says nothing of the hand. It is not if a wild has
    /// just been laid against the roulette, or a script asks for it.
    #[inline(always)]
    pub(crate) fn is_drawing_for_color(&self) -> bool {
        self.scope.is_full()
            && self.table.attack == AttackKind::Roulette
            && self.table.layer.is_none()
            && self.table.script.is_none()
    }

    /// The cards that are in other hands, in the draw pile or set aside.
    pub(crate) fn unseen(&self) -> Hand {
        let mut unseen = self.rules.whole_deck;
        let open = self.played.as_slice().iter().map(|card| card.face()).chain(self.discards.each_copy());
        let own =
            self.hand.each_copy().chain(self.secrets().into_iter().flat_map(|own| own.passing.each_copy()));
        open.chain(own).for_each(|face| unseen.remove(face));
        unseen
    }
}

//! Discarding, showing, giving and taking: a portion of a hand, picked one card at a time.

use crate::cards::{Choice, Choices, Colors, Face, Faces, Hand, Pile, Scope, SeatList};
use crate::engine::scripting::Stage;
use crate::engine::{Chance, Event, Host, Luck, Phase, Pick, State};
use crate::rules::Rules;
use crate::rules::script::syntax::{At, Handling, Picking, Portion, Who};

impl State {
    /// Begins one seat's deed, or goes on with it. `None` if the game is suspended.
    #[inline(always)]
    pub(super) fn handle(
        &mut self,
        rules: &Rules,
        host: &mut impl Host,
        (handling, portion, others): (Handling, &Portion, Option<&Who>),
        at: At,
    ) -> Option<()> {
        let doer = usize::from(self.scripting.run.step.doer);
        let is_for_each = matches!(handling, Handling::Give | Handling::Take);
        if self.scripting.run.step.stage == Stage::Doing {
            let listed = match others {
                Some(who) => self.list(rules, host, who, doer, at)?.keeping(|seat| seat != doer),
                None => SeatList::EMPTY,
            };
            if others.is_some() && listed.is_empty() {
                return Some(());
            }
            (self.scripting.run.step.others, self.scripting.run.step.stage) = (listed, Stage::NextOther);
        }
        loop {
            let step = &mut self.scripting.run.step;
            if step.stage == Stage::NextOther {
                step.other = if is_for_each { step.others.pop().unwrap_or(doer) } else { doer } as u8;
                self.begin_portion(rules, host, handling, portion, at);
            }
            while let Some(face) = self.pick_card(host, handling, portion.picking)? {
                self.handle_card(rules, host, handling, face);
            }
            let step = &mut self.scripting.run.step;
            step.stage = Stage::NextOther;
            if handling == Handling::Show {
                self.secrets[doer].shown.clear(Scope::Full);
            }
            if !is_for_each || step.others.is_empty() {
                return Some(());
            }
        }
    }

    /// The seat whose hand the portion comes from.
    #[inline(always)]
    fn holder(&self, handling: Handling) -> usize {
        let step = &self.scripting.run.step;
        usize::from(if handling == Handling::Take { step.other } else { step.doer })
    }

    #[inline(always)]
    fn begin_portion(
        &mut self,
        rules: &Rules,
        host: &mut impl Host,
        handling: Handling,
        portion: &Portion,
        at: At,
    ) {
        let (doer, holder) = (usize::from(self.scripting.run.step.doer), self.holder(handling));
        let left = self.limit(rules, host, &portion.amount, doer, at);
        let fitting = self.values(rules).cards_or_all(&portion.cards);
        let step = &mut self.scripting.run.step;
        (step.stage, step.left, step.fitting) = (Stage::Portion, left, fitting);
        step.is_whole = portion.picking != Picking::AtMost && left >= self.public.size(holder);
        host.event(self, Event::PortionBegan { at, seat: doer, holder });
        if handling == Handling::Take && portion.picking != Picking::Random && left > 0 {
            for face in (self.hand(holder).faces(Scope::Full) & fitting).iter() {
                for copy in 1..=self.hand(holder).copies(face) as u8 {
                    host.event(self, Event::Saw { seat: doer, holder, card: rules.ranks.card(face), copy });
                }
            }
        }
    }

    /// The cards that the portion can still have.
    #[inline(always)]
    fn pickable(&self, handling: Handling) -> (Hand, Faces) {
        let holder = self.holder(handling);
        let mut cards = *self.hand(holder);
        if handling == Handling::Show {
            self.secrets[holder].shown.each_copy().for_each(|face| cards.remove(face));
        }
        (cards, cards.faces(Scope::Full) & self.scripting.run.step.fitting)
    }

    /// The next card, if the portion has one. `None` if the game is suspended.
    #[inline(always)]
    fn pick_card(
        &mut self,
        host: &mut impl Host,
        handling: Handling,
        picking: Picking,
    ) -> Option<Option<Face>> {
        let (step, (cards, faces)) = (&self.scripting.run.step, self.pickable(handling));
        if step.left == 0 || faces.is_empty() {
            return Some(None);
        }
        let choices = match picking {
            Picking::AtMost => Choices::of_faces(faces) | Choices::of(Choice::PASS),
            _ if cards.count_among(faces) <= step.left.into() => Choices::of_faces(Faces::of(faces.first())),
            Picking::Exactly => Choices::of_faces(faces),
            Picking::Random => return Some(Some(pick_by_chance(host, &cards, faces, self.holder(handling)))),
        };
        let phase = match handling {
            Handling::Discard => Phase::LayUnder,
            Handling::Show => Phase::Show,
            Handling::Give => Phase::Give,
            Handling::Take => Phase::Take,
        };
        let choice = self.ask(host, phase, step.doer.into(), choices)?;
        Some((choice != Choice::PASS).then(|| choice.face(Scope::Full)))
    }

    #[inline(always)]
    fn handle_card(&mut self, rules: &Rules, host: &mut impl Host, handling: Handling, face: Face) {
        let (step, card) = (&mut self.scripting.run.step, rules.ranks.card(face));
        (step.left, step.handled) = (step.left - 1, step.handled.saturating_add(1));
        let (seat, other, to) = (usize::from(step.doer), usize::from(step.other), step.others);
        match handling {
            Handling::Discard => {
                self.scripting.run.it = face;
                self.lay_under(rules, host, seat, face);
            }
            Handling::Show => {
                self.secrets[seat].shown.add(face);
                let copy = self.secrets[seat].shown.copies(face) as u8;
                if to.is_empty() {
                    self.scripting.run.it = face;
                    host.event(self, Event::Showed { seat, card, copy });
                } else {
                    host.event(self, Event::ShowedTo { seat, to, card: Some(card), copy: Some(copy) });
                }
            }
            Handling::Give => {
                self.send(seat, other, face);
                host.event(self, Event::Gave { seat, to: other, card: Some(card) });
            }
            Handling::Take => {
                self.send(other, seat, face);
                host.event(self, Event::Took { seat, from: other, card: Some(card) });
            }
        }
    }

    #[inline(always)]
    fn send(&mut self, from: usize, to: usize, face: Face) {
        self.remove(from, face);
        self.secrets[to].passing.add(face);
        self.scripting.passing_sizes[to] += 1;
    }

    /// The cards that were given or taken arrive.
    #[inline(always)]
    pub(super) fn deliver(&mut self, host: &mut impl Host) {
        for seat in self.public.ring.seats() {
            let cards = self.scripting.passing_sizes[seat];
            if cards > 0 {
                host.event(self, Event::Received { seat, cards });
                self.hands[seat].add_all(&self.secrets[seat].passing, Scope::Full);
                self.secrets[seat].passing.clear(Scope::Full);
                (self.public.sizes[seat], self.public.drew_on[seat]) =
                    (self.public.sizes[seat] + cards, Colors::NONE);
                self.scripting.passing_sizes[seat] = 0;
            }
        }
    }
}

#[inline(never)]
fn pick_by_chance(host: &mut impl Host, cards: &Hand, faces: Faces, holder: usize) -> Face {
    let mut copies = Pile::empty(Face::BLANK);
    copies.extend(cards.each_copy().filter(|&face| faces.has(face)));
    let face = copies.take(host.chance().pick(Pick::FromHand(holder), copies.as_slice()));
    host.luck(Luck::Card(face));
    face
}

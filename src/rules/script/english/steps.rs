//! Steps as clauses, and a script as sentences.

use super::amounts::counter_of;
use super::cards::Nouns;
use super::named::draw_attack;
use super::reader::{Pending, Phrase, Question, Reader, Subject, spelled};
use crate::input::capitalized;
use crate::rules::AttackKind;
use crate::rules::script::syntax::*;

impl Reader<'_> {
    pub fn sentences(&mut self, steps: &[Step]) -> String {
        let mut sentences = Vec::new();
        for (position, step) in steps.iter().enumerate() {
            let opening = match (position.checked_sub(1).map(|last| &steps[last].kind), &step.kind) {
                (Some(_), _) if steps[position - 1].has(&|it| it.simple() == Some(&Simple::Stop)) => {
                    "if the rule has not ended: "
                }
                (None, _) | (Some(StepKind::If(..)), StepKind::If(..)) => "",
                (Some(StepKind::Simple(_)), StepKind::If(..)) => "then, ",
                (Some(StepKind::Simple(_)), _) => "then ",
                (Some(StepKind::If(..)), _) => "in either case, ",
                (Some(_), _) => "after all that, ",
            };
            sentences.push(capitalized(&format!("{opening}{}.", self.step(step, ". Otherwise"))));
        }
        sentences.join(" ")
    }

    /// A step that holds others is put in parentheses, unless nothing can follow it.
    fn block(&mut self, steps: &[Step], is_last: bool, joint: &str) -> String {
        let clauses = steps.iter().enumerate().map(|(position, step)| {
            let clause = self.step(step, "; otherwise");
            let is_clear = step.simple().is_some() || is_last && position + 1 == steps.len();
            if is_clear { clause } else { format!("({clause})") }
        });
        Vec::from_iter(clauses).join(joint)
    }

    /// Each starts from what is known now. Afterward, only what all of them agree on is known.
    fn branches(&mut self, blocks: &[&Block], is_last: bool) -> Vec<String> {
        let before = (self.it.clone(), self.moved, self.pending);
        let (mut words, mut afterward) = (Vec::new(), Vec::new());
        for steps in blocks {
            (self.it, self.moved, self.pending) = before.clone();
            words.push(self.block(steps, is_last, ", and then "));
            afterward.push((self.it.clone(), self.moved, self.pending));
        }
        if afterward.iter().any(|(it, ..)| *it != self.it) {
            self.it = last_card_seen(&before.0);
        }
        if afterward.iter().any(|(_, moved, _)| *moved != self.moved) {
            self.moved = "moved";
        }
        if afterward.iter().any(|(.., pending)| *pending != self.pending) {
            self.pending = if before.2 == Pending::Nothing { before.2 } else { Pending::SomeAttack };
        }
        words
    }

    /// A round of a loop can follow another.
    fn loop_body(&mut self, steps: &[Step]) -> String {
        let has = |test: fn(&Simple) -> bool| {
            steps.iter().any(|step| step.has(&|it| it.simple().is_some_and(test)))
        };
        if has(|step| handled(step).is_some_and(|(_, is_seen)| is_seen)) {
            self.it = last_card_seen(&self.it);
        }
        if has(|step| handled(step).is_some()) {
            self.moved = "moved";
        }
        self.block(steps, true, "; then ")
    }

    fn step(&mut self, step: &Step, otherwise: &str) -> String {
        let mut options = Vec::new();
        let clause = match &step.kind {
            StepKind::Simple(simple) => self.simple(simple),
            StepKind::If(test, then, other) => {
                let test = self.test(test, Subject::You);
                match &self.branches(&[then, other], other.is_empty())[..] {
                    [then, other] if !other.is_empty() => format!("if {test}, {then}{otherwise}, {other}"),
                    blocks => format!("if {test}, {}", blocks[0]),
                }
            }
            StepKind::For(who, body) => {
                let whom = match who {
                    Who::Relative(Relative::Everyone, None) => {
                        "each player in turn, starting with you".into()
                    }
                    _ if who.is_group() => self.seats_after("each", who, Subject::You).text + ", in turn",
                    _ => self.seats(who, Subject::You).text,
                };
                format!("for {whom}: {}", self.loop_body(body))
            }
            StepKind::Times(times, body) => {
                format!("{} times over: {}", spelled(*times), self.loop_body(body))
            }
            StepKind::Random(blocks) => {
                let outcomes = self.branches(&Vec::from_iter(blocks), false);
                format!(
                    "one of these happens by chance, each as likely as the others: {}",
                    numbered(&outcomes)
                )
            }
            StepKind::Choose(who, blocks) => {
                let chooser = self.seats(who, Subject::You);
                options = self.branches(&Vec::from_iter(blocks), false);
                format!("{} one of these: {}", chooser.does("choose"), numbered(&options))
            }
        };
        let terms = step.simple().and_then(Simple::deed).map_or(String::new(), |deed| self.terms(deed));
        self.questions.insert(step.at, Question { step: capitalized(&clause) + ".", options, terms });
        clause
    }

    fn simple(&mut self, step: &Simple) -> String {
        let you = Subject::You;
        let clause = match step {
            Simple::Named(effect) => effect.as_clause(self.pending),
            Simple::Repeat => "the latest effect of a card happens again, as if it were yours".into(),
            Simple::Stop => "this whole rule ends".into(),
            Simple::Cancel => "any attack is canceled".into(),
            Simple::Attack(amount) => {
                draw_attack(&self.so_many(amount, &Nouns::plain("card"), you), self.pending)
            }
            Simple::StackBecomes(amount) => {
                format!("the size of any draw attack becomes {}", self.number(amount, you))
            }
            Simple::Reveal(how_far) => {
                format!(
                    "you turn up {}, to go under the top card",
                    self.how_far(how_far, " from the draw pile", you)
                )
            }
            Simple::Deed(who, deed) => self.deed(who, deed),
        };
        if let Some((verb, is_seen)) = handled(step) {
            self.moved = verb;
            if is_seen {
                self.it = format!("the card last {verb}");
            }
        }
        self.pending = match (step, step.attack()) {
            (Simple::Cancel, _) => Pending::Nothing,
            (Simple::Named(_), AttackKind::Draw) => Pending::DrawAttack,
            (_, AttackKind::Skip) => Pending::SkipAttack,
            _ if self.pending == Pending::Nothing => Pending::Nothing,
            (_, AttackKind::Draw) if self.pending == Pending::DrawAttack => self.pending,
            (_, AttackKind::None) if *step != Simple::Repeat => self.pending,
            _ => Pending::SomeAttack,
        };
        clause
    }

    fn deed(&self, who: &Who, deed: &Deed) -> String {
        let (doer, subject) =
            (self.seats(who, Subject::You), if *who == Who::You { Subject::You } else { Subject::They });
        let own = subject.phrase();
        match deed {
            Deed::Draw { how_far, is_face_up } => {
                // Unlike an attack.
                let verb = if *who == Who::You { "draw" } else { "immediately draw" };
                format!(
                    "{} {}",
                    doer.does(verb),
                    self.how_far(how_far, if *is_face_up { " face up" } else { "" }, subject)
                )
            }
            Deed::Handle(handling, portion, others) => {
                self.handling(&doer, *handling, portion, others.as_ref(), subject)
            }
            Deed::Swap(other) => {
                let once = if who.is_group() { ", and nobody swaps twice" } else { "" };
                format!("{} hands with {}{once}", doer.does("swap"), self.first_seat(other, subject).object())
            }
            Deed::Pool => format!(
                "the hands of {} are shuffled together and dealt out among them, starting after you",
                self.seats_after("every", who, Subject::You).object()
            ),
            Deed::NameColor => format!("{} a color, which becomes the current one", doer.does("name")),
            Deed::PickColor => {
                format!("{} a color, which leaves the current one as it is", doer.does("pick"))
            }
            Deed::PlayNext => format!("{} next", self.first_seat(who, Subject::You).does("play")),
            Deed::Miss(Amount::Number(1)) => format!("{} {}", doer.does("miss"), own.owning("next turn")),
            Deed::Miss(amount) => {
                format!("{} {}", doer.does("miss"), self.so_many(amount, &Nouns::plain("turn"), subject))
            }
            Deed::DropOut => format!("{} out of the round", doer.does("drop")),
            Deed::MayOnlyPlay(_) | Deed::MayAlsoPlay(_) => {
                let is_now = self.source == Source::BeforeTurn && *who == Who::You;
                let turn = if is_now { "this turn".into() } else { own.owning("coming turn") };
                format!("{} {} (in {turn})", doer.text, self.terms(deed))
            }
            Deed::Set(counter, amount) => self.setting(&doer, counter, amount, subject),
        }
    }

    fn terms(&self, deed: &Deed) -> String {
        match deed {
            Deed::MayOnlyPlay(cards) if self.is_no_card(cards) => "may not play any card".into(),
            Deed::MayOnlyPlay(cards) => format!("may play only {}", self.cards(Some(cards)).a()),
            Deed::MayAlsoPlay(cards) => format!("may play {} as if it matched", self.cards(Some(cards)).a()),
            _ => String::new(),
        }
    }

    /// The object of "draw" or "turn up".
    fn how_far(&self, HowFar { amount, until }: &HowFar, manner: &str, subject: Subject) -> String {
        let (amount, cap) = match amount {
            Some(Amount::Operation(amount, Operator::AtMost, cap)) if until.is_none() => {
                (Some(&**amount), Some(&**cap))
            }
            other => (other.as_ref(), None),
        };
        let bound = |amount: &Amount| {
            if let Amount::Number(number) = amount { spelled(*number) } else { self.number(amount, subject) }
        };
        let at_most = |amount: Option<&Amount>| {
            amount.map_or(String::new(), |it| format!(", but at most {} in all", bound(it)))
        };
        let hold = subject.phrase().does("hold");
        match (amount, until) {
            (_, Some(until)) => {
                format!("cards{manner} until {} comes{}", self.cards(Some(until)).a(), at_most(amount))
            }
            (Some(Amount::Operation(goal, Operator::Minus, held)), _)
                if matches!(**held, Amount::Hand(_)) =>
            {
                let goal = match &**goal {
                    Amount::Held(_, who, None) => {
                        format!("as many as {}", self.seats_together(who, subject).text)
                    }
                    other => bound(other),
                };
                let cap = cap.map_or(String::new(), |it| {
                    format!(", but {} at most {}", subject.phrase().does("draw"), bound(it))
                });
                format!("cards{manner} until {hold} {goal}{cap}")
            }
            (amount, _) => {
                let cards = amount
                    .map_or("cards".into(), |amount| self.so_many(amount, &Nouns::plain("card"), subject));
                format!("{cards}{manner}{}", at_most(cap))
            }
        }
    }

    fn handling(
        &self,
        doer: &Phrase,
        handling: Handling,
        portion: &Portion,
        others: Option<&Who>,
        subject: Subject,
    ) -> String {
        let others = others.map(|who| self.seats(who, subject));
        let whom = others.as_ref().map_or("everyone", Phrase::object);
        let cards = self.portion(portion, handling == Handling::Take, subject);
        let verb = |verb: &str| {
            if portion.picking == Picking::AtMost {
                format!("{} may {verb}", doer.text)
            } else {
                doer.does(verb)
            }
        };
        match handling {
            Handling::Discard => format!("{} {cards}", verb("discard")),
            Handling::Show => format!("{} {cards} to {whom}", verb("show")),
            Handling::Give => format!("{} {cards} to {whom}", verb("give")),
            Handling::Take
                if portion.picking == Picking::Random
                    || portion.picking == Picking::Exactly && portion.amount.is_none() =>
            {
                format!("{} {cards} from {whom}", verb("take"))
            }
            Handling::Take => {
                let seen = self.cards(portion.cards.as_ref()).many();
                format!(
                    "{} at {}, and {} {cards}",
                    doer.does("look"),
                    others.as_ref().map_or(seen.clone(), |others| others.owning(&seen)),
                    verb("take").trim_start_matches(&doer.text).trim_start()
                )
            }
        }
    }

    fn portion(
        &self,
        Portion { picking, amount, cards }: &Portion,
        is_taken: bool,
        subject: Subject,
    ) -> String {
        let (things, own) = (self.cards(cards.as_ref()), subject.phrase());
        let all = if is_taken { things.all() } else { own.owning(&things.all()) };
        let Some(amount) = amount else {
            return format!("{} {all}", if *picking == Picking::AtMost { "any number of" } else { "all" });
        };
        let some = match amount {
            Amount::Operation(held, operator, by)
                if matches!(**held, Amount::Hand(_)) && cards.is_none() && !is_taken =>
            {
                match (operator, &**by) {
                    (Operator::Minus, Amount::Number(kept)) => {
                        Some(format!("all but {} of {all}", spelled(*kept)))
                    }
                    (Operator::DividedBy, Amount::Number(2)) => Some(format!("the smaller half of {all}")),
                    _ => None,
                }
            }
            _ => None,
        };
        let some = some.unwrap_or_else(|| self.so_many(amount, &things, subject));
        match picking {
            Picking::AtMost if *amount == Amount::Number(1) => some,
            Picking::AtMost => format!("up to {some}"),
            Picking::Random => format!("{some} (chance picks which)"),
            Picking::Exactly => format!("{some} ({} which)", own.does("choose")),
        }
    }

    fn setting(&self, doer: &Phrase, counter: &Counter, amount: &Amount, subject: Subject) -> String {
        let own = counter_of(counter, &subject.phrase());
        let is_own =
            |amount: &Amount| matches!(amount, Amount::Counter(other, None) if other.name == counter.name);
        match amount {
            Amount::Operation(old, Operator::Plus, more) if is_own(old) => {
                format!("{} {} to {own}", doer.does("add"), self.number(more, subject))
            }
            Amount::Operation(old, Operator::Minus, less) if is_own(old) => {
                format!("{} {} from {own}, down to 0", doer.does("subtract"), self.number(less, subject))
            }
            _ => format!("{} {own} to {}", doer.does("set"), self.number(amount, subject)),
        }
    }
}

/// For a step that sets `moved`: what it does with its cards, and whether it also sets `it`.
fn handled(step: &Simple) -> Option<(&'static str, bool)> {
    Some(match step {
        Simple::Reveal(_) => ("turned up", true),
        Simple::Deed(_, Deed::Draw { is_face_up, .. }) => ("drawn", *is_face_up),
        Simple::Deed(_, Deed::Handle(Handling::Discard, ..)) => ("discarded", true),
        Simple::Deed(_, Deed::Handle(Handling::Show, _, to)) => ("shown", to.is_none()),
        Simple::Deed(_, Deed::Handle(Handling::Give, ..)) => ("given", false),
        Simple::Deed(_, Deed::Handle(Handling::Take, ..)) => ("taken", false),
        _ => return None,
    })
}

fn last_card_seen(before: &str) -> String {
    const LAST: &str = "the card last seen face up";
    if before.starts_with("the card last") { LAST.into() } else { format!("{LAST} (at first, {before})") }
}

fn numbered(options: &[String]) -> String {
    Vec::from_iter(options.iter().zip(1..).map(|(option, number)| format!("({number}) {option}")))
        .join("; or ")
}

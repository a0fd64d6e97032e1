//! Refuses what parses but cannot be meant, and looks up the ranks and counters that a script names.

use super::fault::Fault;
use super::needs::Needs;
use super::syntax::*;
use super::words::{KIND_WORDS, VALUE_WORDS};
use crate::cards::{DeckRanks, Faces, RankSlot, built_in_rank};
use crate::input::{listed, nearest, number_named, quoted};
use crate::rules::look::Look;
use crate::rules::{AttackKind, Effect};

const MOST_OPTIONS: usize = 6;

type Checked = Result<(), Fault>;

/// What a text is for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Effect,
    Answer,
    AnswerWhen,
    BeforeTurn,
    AfterTurn,
}

/// Where in a script a phrase stands.
#[derive(Clone, Copy, Default)]
struct Place {
    in_for: bool,
    in_choose: bool,
    /// Whether `self` is a seat that does a deed or is being judged, and not `you`.
    has_subject: bool,
    /// Inside an amount, a test or a narrow.
    in_value: bool,
    in_attack: bool,
}

pub(super) struct Checker<'a> {
    pub purpose: Purpose,
    pub ranks: DeckRanks,
    pub counters: &'a [&'a str],
    pub look: &'a Look,
    pub needs: &'a mut Needs,
}

fn refuse_if(condition: bool, at: At, cause: impl Into<String>, advice: &str) -> Checked {
    if condition { Err(Fault::new(at, cause, advice)) } else { Ok(()) }
}

impl Checker<'_> {
    pub fn script(&mut self, steps: &mut Block) -> Checked {
        self.block(steps, Place::default())?;
        let simple = || steps.iter().filter_map(|step| Some((step.at, step.simple()?)));
        let mut attacks = simple().filter(|(_, step)| step.attack() != AttackKind::None);
        let Some((_, first)) = attacks.next() else { return Ok(()) };
        const ADVICE: &str = "To make a seat draw at once, with no attack, write `next draws 2`.";
        if let Some((at, _)) = attacks.find(|(_, step)| step.attack() != first.attack()) {
            return Err(Fault::new(
                at,
                "only one attack can be pending, so this would replace the one before it",
                ADVICE,
            ));
        }
        match simple().find(|(_, step)| **step == Simple::Named(Effect::Again)) {
            Some((at, _)) => refuse_if(
                self.purpose == Purpose::Effect,
                at,
                "with `again`, you would face your own attack",
                ADVICE,
            ),
            None => Ok(()),
        }
    }

    pub fn condition(&mut self, test: &mut Test) -> Checked {
        self.test(test, Place::default())
    }

    fn block(&mut self, steps: &mut Block, place: Place) -> Checked {
        steps.iter_mut().try_for_each(|step| self.step(step, place))
    }

    fn step(&mut self, Step { at, kind }: &mut Step, place: Place) -> Checked {
        match kind {
            StepKind::Simple(step) => self.simple(*at, step, place),
            StepKind::If(test, then, otherwise) => {
                self.test(test, place)?;
                [then, otherwise].into_iter().try_for_each(|steps| self.block(steps, place))
            }
            StepKind::For(who, body) => {
                self.who(who, place)?;
                self.block(body, Place { in_for: true, ..place })
            }
            StepKind::Times(times, body) => {
                let advice =
                    "The number before `times` is 2 to 10. For more, put one such step inside another.";
                refuse_if(
                    !(2..=10).contains(times),
                    *at,
                    format!("a block cannot run {times} times"),
                    advice,
                )?;
                self.block(body, place)
            }
            StepKind::Random(options) => self.options(*at, options, place),
            StepKind::Choose(who, options) => {
                self.who(who, place)?;
                self.options(*at, options, Place { in_choose: true, ..place })
            }
        }
    }

    fn options(&mut self, at: At, options: &mut [Block], place: Place) -> Checked {
        let cause = format!("this step has {} options, above the limit of {MOST_OPTIONS}", options.len());
        refuse_if(
            options.len() > MOST_OPTIONS,
            at,
            cause,
            "Put some of them in a further step inside one option.",
        )?;
        options.iter_mut().try_for_each(|steps| self.block(steps, place))
    }

    fn simple(&mut self, at: At, step: &mut Simple, place: Place) -> Checked {
        let needs_play = match step {
            Simple::Named(effect) => *effect != Effect::None,
            Simple::Repeat | Simple::Cancel | Simple::Attack(_) | Simple::Deed(_, Deed::PlayNext) => true,
            _ => false,
        };
        refuse_if(
            needs_play && matches!(self.purpose, Purpose::BeforeTurn | Purpose::AfterTurn),
            at,
            "only a card can do this, not a script before or after a turn",
            "Use a deed, such as `next draws 2` or `next misses 1`, or `stack becomes 0` against a draw attack.",
        )?;
        self.needs.secrets |=
            matches!(step, Simple::Named(Effect::Rotate | Effect::Swap | Effect::ShuffleHands));
        match step {
            Simple::Named(_) | Simple::Repeat | Simple::Stop | Simple::Cancel => Ok(()),
            Simple::Attack(amount) => self.amount(amount, Place { in_attack: true, ..place }),
            Simple::StackBecomes(amount) => self.amount(amount, place),
            Simple::Reveal(how_far) => self.how_far(how_far, place),
            Simple::Deed(who, deed) => {
                self.who(who, place)?;
                self.deed(deed, Place { has_subject: true, ..place })
            }
        }
    }

    fn deed(&mut self, deed: &mut Deed, place: Place) -> Checked {
        self.needs.terms |= matches!(deed, Deed::MayOnlyPlay(_) | Deed::MayAlsoPlay(_));
        self.needs.turns |= self.needs.terms || matches!(deed, Deed::Miss(_));
        self.needs.matching |= matches!(deed, Deed::NameColor | Deed::MayAlsoPlay(_));
        self.needs.shows |= match deed {
            Deed::Draw { is_face_up, .. } => *is_face_up,
            Deed::Handle(handling, ..) => *handling != Handling::Discard,
            _ => false,
        };
        self.needs.secrets |=
            matches!(deed, Deed::Handle(.., Some(_)) | Deed::Swap(_) | Deed::Pool | Deed::DropOut);
        match deed {
            Deed::Draw { how_far, .. } => self.how_far(how_far, place),
            Deed::Handle(_, Portion { amount, cards, .. }, others) => {
                amount.iter_mut().try_for_each(|amount| self.amount(amount, place))?;
                cards.iter_mut().try_for_each(|cards| self.cards(cards))?;
                others.iter_mut().try_for_each(|who| self.who(who, place))
            }
            Deed::Swap(who) => self.who(who, place),
            Deed::Pool | Deed::NameColor | Deed::PickColor | Deed::PlayNext | Deed::DropOut => Ok(()),
            Deed::Miss(amount) => self.amount(amount, place),
            Deed::MayOnlyPlay(cards) | Deed::MayAlsoPlay(cards) => self.cards(cards),
            Deed::Set(counter, amount) => {
                self.counter(counter, &[]).and_then(|()| self.amount(amount, place))
            }
        }
    }

    fn how_far(&mut self, HowFar { amount, until }: &mut HowFar, place: Place) -> Checked {
        amount.iter_mut().try_for_each(|amount| self.amount(amount, place))?;
        until.iter_mut().try_for_each(|cards| self.cards(cards))
    }

    fn who(&mut self, who: &mut Who, place: Place) -> Checked {
        let judging = Place { has_subject: true, in_value: true, ..place };
        self.needs.plays |= *who == Who::Attacker;
        match who {
            Who::You | Who::Attacker => Ok(()),
            Who::Them(at) => refuse_if(
                !place.in_for,
                *at,
                "`them` is the seat of a `for`, and here there is none",
                "Write `for chosen { them ... }`, or name the seats.",
            ),
            Who::Chooser(at) => refuse_if(
                !place.in_choose,
                *at,
                "`chooser` is the seat of a `choose`, and here there is none",
                "Write `next chooses { chooser ... | ... }`, or name the seats.",
            ),
            Who::Subject(at) => needs_subject(*at, place, "them", "you"),
            Who::Relative(_, anchor) => anchor.iter_mut().try_for_each(|who| self.who(who, place)),
            Who::Narrowed(who, narrow) => {
                self.who(who, place)?;
                match &mut **narrow {
                    Narrow::Holding { at, cards, .. } => self.held_cards(*at, cards),
                    Narrow::Where(test) => self.test(test, judging),
                }
            }
            Who::Selected(at, selector, among) => {
                refuse_if(
                    place.in_value && matches!(**selector, Selector::Random | Selector::Chosen(_)),
                    *at,
                    "a seat cannot be chosen, or picked by chance, inside an amount or a test",
                    "Pick it first, as in `for chosen { you draw cards(them) }`.",
                )?;
                match &mut **selector {
                    Selector::Extreme { amount: Some(amount), .. } => self.amount(amount, judging)?,
                    Selector::Chosen(Some(by)) => self.who(by, place)?,
                    _ => {}
                }
                self.who(among, place)
            }
        }
    }

    fn test(&mut self, test: &mut Test, place: Place) -> Checked {
        test.0.iter_mut().try_for_each(|term| match &mut term.item {
            Fact::TopIs(cards) => self.cards(cards),
            Fact::ItIs(cards) => {
                self.needs.plays = true;
                self.cards(cards)
            }
            Fact::Has(at, who, cards) => self.who(who, place).and_then(|()| self.held_cards(*at, cards)),
            Fact::ColorIs(_) | Fact::Facing(_) => Ok(()),
            Fact::Compare(left, _, right) => {
                self.amount(left, place).and_then(|()| self.amount(right, place))
            }
        })
    }

    fn amount(&mut self, amount: &mut Amount, place: Place) -> Checked {
        let place = Place { in_value: true, ..place };
        self.needs.plays |= matches!(amount, Amount::Laid | Amount::NumberOnIt);
        match amount {
            Amount::Number(_) | Amount::Moved | Amount::Laid | Amount::NumberOnIt => Ok(()),
            Amount::Hand(at) => needs_subject(*at, place, "cards(them)", "cards(you)"),
            Amount::Stack(at) => refuse_if(
                place.in_attack,
                *at,
                "`attack` adds to the stack by itself",
                "To double it, write `stack becomes stack * 2`.",
            ),
            Amount::Counter(counter, Some(who)) => {
                self.counter(counter, &VALUE_WORDS).and_then(|()| self.who(who, place))
            }
            Amount::Counter(counter, None) => {
                self.counter(counter, &VALUE_WORDS)?;
                needs_subject(
                    counter.at,
                    place,
                    &format!("{}(them)", counter.name),
                    &format!("{}(you)", counter.name),
                )
            }
            Amount::Count(who) => self.who(who, place),
            Amount::Held(at, who, cards) => {
                self.who(who, place)?;
                cards.iter_mut().try_for_each(|cards| self.held_cards(*at, cards))
            }
            Amount::Drawn(at, who, cards) => {
                refuse_if(
                    self.purpose != Purpose::AfterTurn,
                    *at,
                    "`drawn` is known only in `after_turn`",
                    "For the cards that the last step drew, write `moved`.",
                )?;
                self.needs.draws = true;
                self.who(who, place)?;
                cards.iter_mut().try_for_each(|cards| self.cards(cards))
            }
            Amount::Operation(left, _, right) => {
                self.amount(left, place).and_then(|()| self.amount(right, place))
            }
        }
    }

    /// `others` are further words that could stand in its place.
    fn counter(&self, counter: &mut Counter, others: &[&str]) -> Checked {
        let name = counter.name.as_str();
        if let Some(index) = self.counters.iter().position(|known| *known == name) {
            counter.index = index as u8;
            return Ok(());
        }
        let number = number_named(name).filter(|_| !others.is_empty());
        let meant = number
            .map(|it| it.to_string())
            .or(nearest(name, &[self.counters, others].concat()).map(String::from));
        let or_else = if others.is_empty() { "" } else { "Write a number, or an amount such as `hand`. " };
        let hint = meant.map_or(or_else.into(), |meant| format!("Did you mean `{meant}`? "));
        let advice = format!("{hint}A counter must be declared, as in `counters.{name} = 0`.");
        Err(Fault::new(counter.at, format!("there is no counter {}", quoted(name)), advice))
    }

    /// For a phrase that looks into hands.
    fn held_cards(&mut self, at: At, cards: &mut Cards) -> Checked {
        refuse_if(
            self.purpose == Purpose::AnswerWhen,
            at,
            "`answer_when` cannot look into hands, since a legal card would then show what a seat holds",
            "Test the card itself, as in `it is [red]`, or the size of a hand, as in `cards(attacker) = 1`.",
        )?;
        self.cards(cards)
    }

    fn cards(&mut self, cards: &mut Cards) -> Checked {
        for Term { item, .. } in &mut cards.0 {
            *item = match *item {
                Kind::Word(at, ref word) => self.kind(at, word)?,
                Kind::Range(at, first, last) => {
                    refuse_if(first > last, at, "this range falls", &format!("Write `{last}..{first}`."))?;
                    refuse_if(
                        last > 9,
                        at,
                        format!("no card has the number {last}"),
                        "The numbers are 0 to 9.",
                    )?;
                    let of_rank = |number: u8| Faces::NUMBERS.of_rank(RankSlot::at(number.into()));
                    Kind::Fixed((first..=last).fold(Faces::NONE, |all, number| all | of_rank(number)))
                }
                Kind::Fixed(_) | Kind::Changing(_) => continue,
            };
            self.needs.plays |= matches!(item, Kind::Changing(Changing::SameColor | Changing::SameRank));
        }
        Ok(())
    }

    fn kind(&self, at: At, word: &str) -> Result<Kind, Fault> {
        let ranks = self.ranks;
        Ok(Kind::Fixed(match Meaning::of(word, ranks.slots().find(|&slot| ranks.name(slot) == word)) {
            Some(Meaning::Changing(kind)) => return Ok(Kind::Changing(kind)),
            Some(Meaning::Rank(slot)) => ranks.faces().of_rank(slot),
            Some(Meaning::All) => ranks.faces(),
            Some(Meaning::Wilds) => ranks.wilds(),
            Some(Meaning::Numbers) => Faces::NUMBERS,
            Some(Meaning::Actions) => ranks.colored() & !Faces::NUMBERS,
            Some(Meaning::Color(color)) => ranks.of_color(color),
            None => {
                let known: Vec<&str> = ranks.slots().map(|slot| ranks.name(slot)).chain(KIND_WORDS).collect();
                let meant = built_in_rank(word).map(|slot| ranks.name(slot)).or(nearest(word, &known));
                let hint = match self.look.plain_name_of(word) {
                    Some(plain) => format!("A script uses the plain name `{plain}`. "),
                    None => meant.map_or(String::new(), |meant| format!("Did you mean `{meant}`? ")),
                };
                let advice = format!("{hint}What can stand here is {}.", listed(&known, "or"));
                return Err(Fault::new(
                    at,
                    format!("there is no rank or kind of card {}", quoted(word)),
                    advice,
                ));
            }
        }))
    }
}

/// For a word that is about `self`, which inside a `for` is easily taken for the seat of the loop.
fn needs_subject(at: At, place: Place, for_them: &str, for_you: &str) -> Checked {
    let advice = format!("Write `{for_them}` for the seat of the `for`, or `{for_you}` if you mean that.");
    refuse_if(
        place.in_for && !place.has_subject,
        at,
        "inside `for`, this would still be about `you`",
        &advice,
    )
}

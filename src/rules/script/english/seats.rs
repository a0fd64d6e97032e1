//! Lists of seats as noun phrases.

use super::reader::{Phrase, Reader, Subject};
use crate::input::with_article;
use crate::rules::script::syntax::{Narrow, Relative, Selector, Source, Who};

const YOU_TOO: &str = " (you included)";

/// Seats that may be several: "other player", " who holds a wild card".
struct Group {
    noun: &'static str,
    tail: String,
    /// Whether the tail ends in a relative clause.
    has_clause: bool,
}

impl Group {
    fn new(noun: &'static str, tail: impl Into<String>) -> Self {
        Self { noun, tail: tail.into(), has_clause: false }
    }

    fn with_clause(self, clause: &str) -> Self {
        let tail = format!("{}{} {clause}", self.tail, if self.has_clause { " and" } else { "" });
        Self { tail, has_clause: true, ..self }
    }

    fn after(&self, determiner: &str) -> String {
        format!("{determiner} {}{}", self.noun, self.tail)
    }

    /// With `inside` between the noun and its tail.
    fn one(&self, inside: &str) -> String {
        let noun = with_article(self.noun).replace("an other", "another");
        format!("{noun}{inside}{}", self.tail)
    }
}

impl Reader<'_> {
    /// As the ones who do something, each for themselves.
    pub fn seats(&self, who: &Who, subject: Subject) -> Phrase {
        let inner = subject.inner();
        match who {
            Who::You => Phrase::plural("you"),
            Who::Them(_) => Phrase::singular("that player"),
            Who::Chooser(_) => Phrase::singular("the choosing player"),
            Who::Subject(_) => subject.phrase(),
            Who::Attacker if matches!(self.source, Source::Answer(_)) => {
                Phrase::singular("the attacking player")
            }
            Who::Attacker => Phrase::singular("whoever made the last play before this turn"),
            Who::Relative(relative, anchor) if relative.is_one_seat() => {
                let anchor = self.anchor(anchor.as_deref(), inner);
                Phrase::singular(match (relative, anchor.object()) {
                    (Relative::Next, "you") => "the next player".into(),
                    (Relative::Next, other) => format!("the player after {other}"),
                    (Relative::Previous, other) => format!("the player before {other}"),
                    (Relative::Left, _) => format!("the player on {}", anchor.owning("left")),
                    (Relative::Right, _) => format!("the player on {}", anchor.owning("right")),
                    (_, other) => format!("the player opposite {other}"),
                })
            }
            Who::Relative(Relative::Everyone, None) => Phrase::singular("everyone"),
            Who::Narrowed(one, narrow) if !one.is_group() => {
                let one = self.seats(one, inner);
                Phrase {
                    text: format!("{} (only if they are a player {})", one.text, self.narrow(narrow)),
                    ..one
                }
            }
            Who::Selected(_, selector, among) => self.selected(selector, among, inner),
            Who::Relative(..) | Who::Narrowed(..) => Phrase::singular(self.group(who, inner).after("each")),
        }
    }

    /// With a word such as "some" or "no" in place of "each", if they can be several.
    pub fn seats_after(&self, determiner: &str, who: &Who, subject: Subject) -> Phrase {
        if who.is_group() {
            Phrase::singular(self.group(who, subject.inner()).after(determiner))
        } else {
            self.seats(who, subject)
        }
    }

    /// Taken together, as in a sum.
    pub fn seats_together(&self, who: &Who, subject: Subject) -> Phrase {
        if !who.is_group() {
            return self.seats(who, subject);
        }
        match self.group(who, subject.inner()) {
            Group { noun, tail, has_clause: false } => Phrase::plural(format!("all {noun}s{tail} together")),
            group => Phrase::singular(group.after("every") + ", all together,"),
        }
    }

    pub fn count_of(&self, who: &Who, subject: Subject) -> String {
        match self.group(who, subject) {
            Group { noun, tail, has_clause: false } => format!("the number of {noun}s{tail}"),
            _ => format!("the number of players, counting only {}", self.seats(who, subject).object()),
        }
    }

    /// Where only the first of a list counts.
    pub fn first_seat(&self, who: &Who, subject: Subject) -> Phrase {
        self.seats_after("the first", who, subject)
    }

    fn anchor(&self, anchor: Option<&Who>, subject: Subject) -> Phrase {
        anchor.map_or(subject.phrase(), |who| self.first_seat(who, subject))
    }

    fn selected(&self, selector: &Selector, among: &Who, subject: Subject) -> Phrase {
        let group = self.group(among, subject);
        match selector {
            Selector::First => Phrase::singular(format!(
                "the first {} in the order of play{}",
                group.noun,
                group.tail.replace(YOU_TOO, " (starting with you)")
            )),
            Selector::Random => Phrase::singular(group.after("a random")),
            Selector::Chosen(by) => Phrase::singular(
                group.one(&format!(" of {}", self.anchor(by.as_ref(), subject).owning("choice"))),
            ),
            Selector::Extreme { .. } => match self.extreme(selector, group) {
                Group { noun, tail, has_clause: false } => {
                    Phrase::plural(format!("the {noun} or {}s{tail}", noun.trim_start_matches("other ")))
                }
                group => Phrase::singular(group.after("each")),
            },
        }
    }

    fn group(&self, who: &Who, subject: Subject) -> Group {
        match who {
            Who::Relative(relative, anchor) if !relative.is_one_seat() => {
                let anchor = self.anchor(anchor.as_deref(), subject);
                match (relative, anchor.object()) {
                    (Relative::Others, "you") => Group::new("other player", ""),
                    (Relative::Others, _) => {
                        Group::new("player", format!(" other than {}", anchor.reflexive()))
                    }
                    (Relative::Everyone, "you") => Group::new("player", YOU_TOO),
                    (Relative::Everyone, _) => {
                        Group::new("player", format!(" (starting with {})", anchor.reflexive()))
                    }
                    (Relative::Partners, "you") => Group::new("partner", " of yours"),
                    (Relative::Partners, "them") => Group::new("partner", " of theirs"),
                    (Relative::Partners, other) => Group::new("partner", format!(" of {other}")),
                    (_, "you") => Group::new("opponent", ""),
                    (_, "them") => Group::new("opponent", " of theirs"),
                    (_, other) => Group::new("opponent", format!(" of {other}")),
                }
            }
            Who::Narrowed(group, narrow) if group.is_group() => {
                self.group(group, subject).with_clause(&self.narrow(narrow))
            }
            Who::Selected(_, selector, among) if who.is_group() => {
                self.extreme(selector, self.group(among, subject))
            }
            one => {
                Group::new("player", "").with_clause(&format!("who is {}", self.seats(one, subject).object()))
            }
        }
    }

    fn extreme(&self, selector: &Selector, group: Group) -> Group {
        let Selector::Extreme { is_highest, amount } = selector else { return group };
        let what = match amount {
            None => format!("the {} cards", if *is_highest { "most" } else { "fewest" }),
            Some(amount) => {
                format!(
                    "the {} value of {}",
                    if *is_highest { "highest" } else { "lowest" },
                    self.number(amount, Subject::They)
                )
            }
        };
        match group.has_clause {
            true => group.with_clause(&format!("who, of those, has {what}")),
            false => Group { tail: format!("{} with {what}", group.tail), ..group },
        }
    }

    /// A relative clause.
    fn narrow(&self, narrow: &Narrow) -> String {
        match narrow {
            Narrow::Holding { cards, is_held: true, .. } => {
                format!("who holds {}", self.cards(Some(cards)).a())
            }
            Narrow::Holding { cards, .. } => format!("who holds no {}", self.cards(Some(cards)).one()),
            Narrow::Where(test) => self.test_as_clause(test),
        }
    }
}

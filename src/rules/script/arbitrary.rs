//! Random scripts for property tests and for training. They follow the grammar, and mostly pass the checks.

use super::words::KIND_WORDS;
use crate::random::Stream;
use crate::rules::Effect;

#[derive(Clone, Copy, Default)]
struct Place {
    depth: usize,
    in_for: bool,
    in_choose: bool,
    has_subject: bool,
    in_value: bool,
}

pub(crate) struct Writer<'a> {
    pub stream: &'a mut Stream,
    /// The option that the text is for, up to any dot.
    pub option: &'a str,
    pub ranks: &'a [String],
    pub counters: &'a [String],
}

impl Writer<'_> {
    pub fn script(&mut self) -> String {
        self.steps(Place::default())
    }

    #[cfg(test)]
    pub fn condition(&mut self) -> String {
        match self.stream.chance(0.5) {
            true => format!("facing {}", self.one_of(&["draw", "skip", "any"])),
            false => self.test(Place::default()),
        }
    }

    fn one_of(&mut self, words: &[impl AsRef<str>]) -> String {
        words[self.stream.below(words.len())].as_ref().to_owned()
    }

    fn some(&mut self, most: usize, joint: &str, mut item: impl FnMut(&mut Self) -> String) -> String {
        let count = 1 + self.stream.below(most).min(self.stream.below(most));
        Vec::from_iter((0..count).map(|_| item(self))).join(joint)
    }

    fn maybe(&mut self, chance: f64, item: impl FnOnce(&mut Self) -> String) -> String {
        if self.stream.chance(chance) { item(self) } else { String::new() }
    }

    fn steps(&mut self, place: Place) -> String {
        self.some(4, "; ", |it| it.step(Place { depth: place.depth + 1, ..place }))
    }

    fn options(&mut self, place: Place) -> String {
        format!("{{ {} | {} }}", self.steps(place), self.some(3, " | ", |it| it.steps(place)))
    }

    fn step(&mut self, place: Place) -> String {
        let is_card = !self.option.ends_with("_turn");
        match self.stream.below(24) {
            0..=2 if is_card => self.one_of(&Vec::from_iter(
                Effect::every_name().filter(|name| !name.ends_with(|it| ('3'..='9').contains(&it))),
            )),
            3 if is_card => self.one_of(&[
                "repeat",
                "cancel",
                "attack 2",
                "attack hand",
                "next plays next",
                "chosen plays next",
            ]),
            4 => self.one_of(&["stop", "none", "stack becomes stack * 2", "stack becomes 0"]),
            5 => format!("reveal {}", self.how_far(place)),
            6..=8 if place.depth < 3 => {
                let otherwise = self.maybe(0.4, |it| format!(" else {{ {} }}", it.steps(place)));
                format!("if {} {{ {} }}{otherwise}", self.test(place), self.steps(place))
            }
            9 if place.depth < 3 => {
                format!("for {} {{ {} }}", self.seats(place), self.steps(Place { in_for: true, ..place }))
            }
            10 if place.depth < 3 => {
                format!("{} times {{ {} }}", 2 + self.stream.below(2), self.steps(place))
            }
            11 if place.depth < 3 => format!("random {}", self.options(place)),
            12 if place.depth < 3 => {
                format!("{} choose {}", self.seats(place), self.options(Place { in_choose: true, ..place }))
            }
            _ => format!("{} {}", self.seats(place), self.deed(Place { has_subject: true, ..place })),
        }
    }

    fn deed(&mut self, place: Place) -> String {
        match self.stream.below(20) {
            0..=2 => format!("draws {}{}", self.how_far(place), self.maybe(0.3, |_| " face up".into())),
            3 => format!("discard {}", self.portion(place)),
            4 | 5 => format!(
                "show {}{}",
                self.portion(place),
                self.maybe(0.6, |it| format!(" to {}", it.seats(place)))
            ),
            6..=8 => format!("give {} to {}", self.portion(place), self.seats(place)),
            9 | 10 => format!("takes {} from {}", self.portion(place), self.seats(place)),
            11 => format!("swap with {}", self.seats(place)),
            12 | 13 => self.one_of(&["pool", "name color", "picks color", "misses 1"]),
            14 => format!("miss {} at most 2", self.value(place)),
            15 if self.stream.chance(0.3) => "drop out".into(),
            16 | 17 if !self.counters.is_empty() => {
                format!("set {} to {}", self.one_of(self.counters), self.amount(place))
            }
            _ => format!("may {} play {}", self.one_of(&["only", "also"]), self.cards()),
        }
    }

    fn how_far(&mut self, place: Place) -> String {
        match self.stream.below(6) {
            0 => format!("until {}", self.cards()),
            1 => format!("{} until {}", self.amount(place), self.cards()),
            _ => self.amount(place),
        }
    }

    fn portion(&mut self, place: Place) -> String {
        let size = match self.stream.below(8) {
            0 => self.one_of(&["all", "any"]),
            1 | 2 => format!("up to {}", self.amount(place)),
            3 | 4 => format!("{} random", self.amount(place)),
            _ => self.amount(place),
        };
        size + &self.maybe(0.4, |it| format!(" {}", it.cards()))
    }

    fn word(&mut self, place: Place) -> String {
        match self.stream.below(10) {
            0..=2 if place.in_for => "them".into(),
            3 if place.in_choose => "chooser".into(),
            4 if place.has_subject || !place.in_for => "self".into(),
            5 => self.one_of(&["you", "you", "attacker"]),
            _ => self.relative(),
        }
    }

    fn relative(&mut self) -> String {
        self.one_of(&[
            "next",
            "previous",
            "left",
            "right",
            "opposite",
            "others",
            "others",
            "everyone",
            "everyone",
            "partners",
            "opponents",
        ])
    }

    fn single(&mut self, place: Place) -> String {
        if self.stream.chance(0.2) { format!("({})", self.seats(place)) } else { self.word(place) }
    }

    fn seats(&mut self, place: Place) -> String {
        let place = Place { depth: place.depth + 1, ..place };
        let judging = Place { has_subject: true, in_value: true, ..place };
        let selector = match self.stream.below(if place.depth < 5 { 20 } else { 1 }) {
            0..=9 => return self.word(place),
            10 => return format!("{} of {}", self.relative(), self.single(place)),
            11 | 12 => return format!("{} {}", self.single(place), self.narrow(judging)),
            13 => format!("{}({})", self.one_of(&["lowest", "highest"]), self.amount(judging)),
            14 if !place.in_value => "random".into(),
            15..=17 if !place.in_value => {
                format!("chosen{}", self.maybe(0.4, |it| format!(" by {}", it.single(place))))
            }
            _ => self.one_of(&["first", "fewest", "most"]),
        };
        match self.stream.below(4) {
            0 => format!("{selector} among {}", self.seats(place)),
            1 => format!("{selector} {}", self.narrow(judging)),
            _ => selector,
        }
    }

    fn may_see_hands(&self) -> bool {
        self.option != "answer_when"
    }

    fn narrow(&mut self, place: Place) -> String {
        match self.may_see_hands() && self.stream.chance(0.5) {
            true => format!("{} {}", self.one_of(&["with", "without"]), self.cards()),
            false => format!("where {}", self.test(place)),
        }
    }

    fn joined(&mut self, mut item: impl FnMut(&mut Self) -> String) -> String {
        let joint = self.one_of(&[" and ", " or ", " or "]);
        self.some(3, &joint, |it| it.maybe(0.25, |_| "not ".into()) + &item(it))
    }

    fn cards(&mut self) -> String {
        let kind = |it: &mut Self| match it.stream.below(8) {
            0 => it.one_of(it.ranks),
            1 => format!("{}..{}", it.stream.below(5), 5 + it.stream.below(5)),
            _ => it.one_of(&KIND_WORDS),
        };
        format!("[{}]", self.joined(kind))
    }

    fn test(&mut self, place: Place) -> String {
        let place = Place { in_value: true, ..place };
        self.joined(|it| match it.stream.below(7) {
            0 | 1 => format!("{} is {}", it.one_of(&["top", "it"]), it.cards()),
            2 if it.may_see_hands() => format!("{} has {}", it.word(place), it.cards()),
            3 => format!("color is {}", it.one_of(&["red", "yellow", "green", "blue", "picked"])),
            4 => format!("facing {}", it.one_of(&["draw", "skip", "pickup", "roulette", "any"])),
            _ => format!(
                "{} {} {}",
                it.value(place),
                it.one_of(&["=", "!=", "<", "<=", ">", ">="]),
                it.amount(place)
            ),
        })
    }

    fn amount(&mut self, place: Place) -> String {
        match self.stream.below(10) {
            0..=5 => (1 + self.stream.below(3)).to_string(),
            6 | 7 => self.value(place),
            8 => format!("{} at most {}", self.value(place), self.stream.below(5)),
            _ => {
                format!("{} {} {}", self.value(place), self.one_of(&["+", "-", "*", "/"]), self.value(place))
            }
        }
    }

    fn value(&mut self, place: Place) -> String {
        let (place, has_self) =
            (Place { in_value: true, depth: place.depth + 1, ..place }, place.has_subject || !place.in_for);
        match self.stream.below(if place.depth < 6 { 12 } else { 2 }) {
            0 if has_self => "hand".into(),
            1 => self.one_of(&["moved", "laid", "stack", "number"]),
            2 if has_self && !self.counters.is_empty() => self.one_of(self.counters),
            3 if !self.counters.is_empty() => {
                format!("{}({})", self.one_of(self.counters), self.seats(place))
            }
            4 => format!("count({})", self.seats(place)),
            5 | 6 => format!(
                "cards({}{})",
                self.seats(place),
                self.maybe(if self.may_see_hands() { 0.5 } else { 0.0 }, Self::cards)
            ),
            7 | 8 if self.option == "after_turn" => {
                format!("drawn({}{})", self.seats(place), self.maybe(0.5, Self::cards))
            }
            9 => format!("({})", self.amount(place)),
            _ => self.stream.below(4).to_string(),
        }
    }
}

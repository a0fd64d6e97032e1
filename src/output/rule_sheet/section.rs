//! One part of a rule sheet.

use serde::Serialize;

pub(super) const FACE_VALUE: &str = "face value";

#[derive(Serialize)]
pub(super) struct Section {
    pub heading: &'static str,
    pub clauses: Vec<Clause>,
    pub cards: Vec<CardRule>,
}

/// A sentence or two on one topic.
#[derive(Serialize)]
pub(super) struct Clause {
    pub topic: String,
    pub text: String,
    pub is_marked: bool,
}

impl Section {
    pub fn new(heading: &'static str) -> Self {
        Self { heading, clauses: Vec::new(), cards: Vec::new() }
    }

    pub fn say(&mut self, topic: &str, text: impl Into<String>) {
        self.clauses.push(Clause { topic: topic.to_owned(), text: text.into(), is_marked: false });
    }

    pub fn say_if(&mut self, applies: bool, topic: &str, text: impl Into<String>) {
        if applies {
            self.say(topic, text);
        }
    }
}

#[derive(Clone, Serialize)]
pub(super) struct CardRule {
    pub topic: String,
    pub name: String,
    pub count: String,
    pub does: String,
    pub points: String,
    pub is_marked: bool,
}

impl CardRule {
    pub fn sentences(&self) -> Vec<String> {
        let scores = if self.points == FACE_VALUE { "its face value" } else { &self.points };
        vec![self.does.clone(), format!("The deck has {}.", self.count), format!("It scores {scores}.")]
    }
}

//! A rule set in words that people can play from.

mod attacks;
mod cards;
mod markdown;
mod play;
mod scripts;
mod section;

pub(crate) use cards::{all_about_card, card_in_words, rank_in_words};

use super::templates::render;
use crate::error::Result;
use crate::rules::Options;
use minijinja::{context, value::Serde};
use section::Section;
use serde::Serialize;
use std::collections::HashMap;

#[derive(Serialize)]
pub(crate) struct RuleSheet {
    title: String,
    sections: Vec<Section>,
}

/// What two rule sets say on a topic; nothing, if it does not arise in one of them.
pub(crate) struct Departure {
    pub topic: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

impl RuleSheet {
    pub fn new(name: &str, rules: &Options) -> Self {
        let sections = [
            cards::deck(rules),
            play::set_up(rules),
            play::turn(rules),
            scripts::around_turns(rules),
            cards::each_card(rules),
            scripts::fine_print(rules),
            attacks::attacks(rules),
            play::at_any_time(rules),
            play::winning(rules),
        ];
        let has_words = |section: &Section| !(section.clauses.is_empty() && section.cards.is_empty());
        Self {
            title: format!("How to play {name}"),
            sections: sections.into_iter().filter(has_words).collect(),
        }
    }

    /// Each topic with its sentences, the cards included.
    fn statements(&self) -> Vec<(&str, Vec<String>)> {
        let mut all = Vec::new();
        for Section { clauses, cards, .. } in &self.sections {
            all.extend(clauses.iter().map(|clause| (clause.topic.as_str(), vec![clause.text.clone()])));
            all.extend(cards.iter().map(|card| (card.topic.as_str(), card.sentences())));
        }
        all
    }

    /// Where these rules say something else than `other`.
    pub fn departures_from(&self, other: &Self) -> Vec<Departure> {
        let (own, theirs) = (self.statements(), other.statements());
        let [after, before] = [&own, &theirs].map(|all| HashMap::<_, _>::from_iter(all.iter().cloned()));
        let only_in = |one: &HashMap<&str, Vec<String>>, other: &HashMap<&str, Vec<String>>, topic: &str| {
            let mut sentences = one.get(topic)?.clone();
            sentences.retain(|it| other.get(topic).is_none_or(|others| !others.contains(it)));
            (!sentences.is_empty()).then(|| sentences.join(" "))
        };
        let dropped = theirs.iter().filter(|(topic, _)| !after.contains_key(topic));
        let all = own.iter().chain(dropped).map(|&(topic, _)| Departure {
            topic: topic.to_owned(),
            before: only_in(&before, &after, topic),
            after: only_in(&after, &before, topic),
        });
        all.filter(|departure| departure.before != departure.after).collect()
    }

    pub fn has_marks(&self) -> bool {
        let is_marked =
            |it: &Section| it.clauses.iter().any(|it| it.is_marked) || it.cards.iter().any(|it| it.is_marked);
        self.sections.iter().any(is_marked)
    }

    pub fn mark(&mut self, departures: &[Departure]) {
        let differs = |topic: &str| departures.iter().any(|departure| departure.topic == topic);
        for Section { clauses, cards, .. } in &mut self.sections {
            clauses.iter_mut().for_each(|clause| clause.is_marked |= differs(&clause.topic));
            cards.iter_mut().for_each(|card| card.is_marked |= differs(&card.topic));
        }
    }

    /// As it is shown: numbers that are alike share a row, so it can no longer be compared.
    pub fn shortened(mut self) -> Self {
        for section in &mut self.sections {
            section.cards = cards::with_numbers_joined(std::mem::take(&mut section.cards));
        }
        self
    }

    pub fn html(self) -> Result<String> {
        render("rules.html", context! { rules => Serde(self.shortened()) })
    }
}

#[cfg(test)]
mod tests;

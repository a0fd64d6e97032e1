//! A script or a test as an option holds it: its text, where it was written, and its tree.

use super::fault::Fault;
use super::grammar::{whole_script, whole_test};
use super::parsing::{Rule, parse};
use super::syntax::{Block, Deed, Simple, Step, Test};
use super::words::{SEAT_WORDS, first_token, standard_text};
use crate::error::{Error, Result};
use crate::input::{Node, Value, fold, limits, thousands};
use crate::rules::Effect;
use crate::rules::value::OptionValue;
use serde::{Serialize, Serializer};
use std::fmt;
use std::sync::Arc;

#[derive(Clone)]
pub(crate) struct Parsed<T> {
    pub text: Arc<str>,
    /// Its ranks and counters may be declared later, so some faults are found only when the rules are compiled.
    place: Arc<str>,
    pub tree: Arc<T>,
}

pub(crate) type Script = Parsed<Block>;
pub(crate) type Condition = Parsed<Test>;

impl<T> Parsed<T> {
    fn read(written: &str, place: &str, rule: Rule<T>) -> Result<Self> {
        let length = written.chars().count();
        if length > limits::SCRIPT_CHARS {
            let [length, limit] = [length, limits::SCRIPT_CHARS].map(|it| thousands(it as u64));
            let cause = format!(
                "it has {length} characters, above the limit of {limit}; shorten it, perhaps with `for` or `times`"
            );
            return Err(Error::input(cause).at(place));
        }
        let text = standard_text(written);
        let tree = parse(&text, rule).map_err(|fault| fault.in_text(&text).at(place))?;
        Ok(Self { text: text.into(), place: place.into(), tree: tree.into() })
    }

    pub(super) fn error(&self, fault: Fault) -> Error {
        fault.in_text(&self.text).at(&self.place)
    }
}

impl<T> PartialEq for Parsed<T> {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl<T> fmt::Debug for Parsed<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text.fmt(f)
    }
}

/// A list of steps is joined.
fn written(node: &Node) -> Result<String> {
    match &node.value {
        Value::List(steps) => Ok(steps.iter().map(Node::text).collect::<Result<Vec<_>>>()?.join("; ")),
        _ => node.text().map(String::from),
    }
}

impl Script {
    /// Whether any of its steps, at any depth, passes the test.
    pub fn has_step(&self, test: impl Fn(&Step) -> bool) -> bool {
        self.tree.iter().any(|step| step.has(&test))
    }

    pub fn has(&self, test: impl Fn(&Simple) -> bool) -> bool {
        self.has_step(|step| step.simple().is_some_and(&test))
    }

    pub fn has_deed(&self, test: impl Fn(&Deed) -> bool) -> bool {
        self.has(|step| step.deed().is_some_and(&test))
    }

    /// Reads `effects.RANK`, where one name alone is no script.
    pub fn read_effect(node: &Node) -> Result<(Effect, Option<Self>)> {
        let written = written(node)?;
        let refusal = match written.parse() {
            Ok(effect) => return Ok((effect, None)),
            Err(refusal) => refusal,
        };
        Self::read(&written, &node.place, whole_script).map(|script| (Effect::Script, Some(script))).map_err(
            |error| {
                let name = fold(&written);
                let is_name = written.split_whitespace().count() <= 2
                    && name.chars().all(|letter| letter.is_alphanumeric() || "_+".contains(letter))
                    && !SEAT_WORDS.contains(&first_token(&standard_text(&written)));
                if is_name {
                    refusal.at(&node.place).advise(
                        "An effect can also be a script, such as `next draws 2`: see docs/scripts.md.",
                    )
                } else {
                    error
                }
            },
        )
    }
}

/// The value of an option that may hold a script.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct AnyScript(pub Option<Script>);

impl OptionValue for AnyScript {
    fn read(node: &Node) -> Result<Self> {
        match written(node)? {
            text if ["", "none", "off"].contains(&fold(&text).as_str()) => Ok(Self(None)),
            text => Script::read(&text, &node.place, whole_script).map(|script| Self(Some(script))),
        }
    }

    fn values() -> Vec<String> {
        vec!["none, or a script".into()]
    }
}

impl Serialize for AnyScript {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        self.0.as_ref().map_or("none", |script| &script.text).serialize(serializer)
    }
}

/// The value of an option that may hold a test.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct AnyCondition(pub Option<Condition>);

impl OptionValue for AnyCondition {
    fn read(node: &Node) -> Result<Self> {
        match node.text()? {
            text if ["", "none", "off"].contains(&fold(text).as_str()) => Ok(Self(None)),
            text => Condition::read(text, &node.place, whole_test).map(|test| Self(Some(test))),
        }
    }

    fn values() -> Vec<String> {
        vec!["a test such as `facing draw`, or none".into()]
    }
}

impl Serialize for AnyCondition {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        self.0.as_ref().map_or("", |test| &test.text).serialize(serializer)
    }
}

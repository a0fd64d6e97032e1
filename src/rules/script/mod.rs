//! The language of scripts: text → tokens → a tree → checks → operations that the engine runs, and English.

mod arbitrary;
mod checks;
mod english;
mod fault;
mod grammar;
mod needs;
mod parsing;
mod program;
pub(crate) mod syntax;
mod text;
mod words;
mod work;

pub(crate) use arbitrary::Writer;
pub(crate) use english::Question;
pub(crate) use program::{Instruction, Label, Op, Program, Role};
pub(crate) use syntax::Source;
pub(crate) use text::{AnyCondition, AnyScript, Script};
pub(super) use words::is_word;
pub(crate) use words::plain_tokens;

#[cfg(test)]
mod tests;

//! Reads what users write, as they write it: encodings, names, numbers and TOML.

pub(crate) mod limits;
mod names;
mod node;
mod numbers;
mod text;
mod toml_file;
mod words;

pub(crate) use names::{choose, fold, key_value, quoted, split_list, unknown, valid_label};
pub(crate) use node::{Node, Value};
pub(crate) use numbers::{boolean, count, fraction, real};
pub(crate) use text::{decoded, read_text};
pub(crate) use toml_file::{parse_toml, read_toml};
pub(crate) use words::counted;

#[cfg(test)]
mod tests;

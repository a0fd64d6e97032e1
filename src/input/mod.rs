//! Reads what users write, as they write it: encodings, names, numbers and TOML.

pub(crate) mod files;
pub(crate) mod limits;
mod lines;
mod names;
mod node;
mod numbers;
mod paths;
mod text;
mod toml_file;
mod unmodelled;
mod words;

pub(crate) use lines::Lines;
pub(crate) use names::{
    choose, fold, key_value, likeness, nearest, quoted, quoted_up_to, split_list, unknown, unknown_among,
    valid_label,
};
pub(crate) use node::{Node, Value};
pub(crate) use numbers::{boolean, count, fraction, real};
pub(crate) use paths::{
    SEPARATORS, command_without_folders, file_name, path_word, shell_word, without_folders,
};
pub(crate) use text::{decoded, read_text};
#[cfg(any(test, feature = "browser"))]
pub(crate) use toml_file::repaired_toml;
pub(crate) use toml_file::{parse_toml, read_toml};
pub(crate) use unmodelled::unmodelled;
pub(crate) use words::{capitalized, counted, listed, number_named, number_word, thousands, with_article};

#[cfg(test)]
mod tests;

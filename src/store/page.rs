//! The element of `report.html` that holds its settings, so that the page alone repeats its study.

use crate::error::{Error, Result, refuse};
use crate::input::{decoded, limits};
use std::io::Read;
use std::path::Path;

const START: &str = r#"<template id="unolab-run">"#;
const END: &str = "</template>";

pub(super) fn element_for(json: String) -> String {
    // With these escapes, no name can end the element, and no browser or mailer changes the text.
    let mut text = String::from(START);
    for letter in json.chars() {
        match letter {
            '<' | '>' | '&' | '\u{7f}'.. => {
                letter.encode_utf16(&mut [0; 2]).iter().for_each(|unit| text += &format!("\\u{unit:04x}"))
            }
            plain => text.push(plain),
        }
    }
    text + END
}

pub(crate) fn is_page(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ["html", "htm"].iter().any(|it| ending.eq_ignore_ascii_case(it)))
}

pub(super) fn page_text(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    let read = decoded(path)?.take(limits::PAGE_BYTES).read_to_end(&mut bytes);
    read.map_err(|cause| Error::unreadable(path, cause))?;
    let (page, name) = (String::from_utf8_lossy(&bytes), path.display());
    let Some((_, rest)) = page.split_once(START) else {
        refuse!(
            "{name} holds no settings: it is no report, or one of an early version. \
             `unolab report DIR` draws a results folder's report again, with them"
        );
    };
    Ok(rest.split_once(END).map_or(rest, |(text, _)| text).to_owned())
}

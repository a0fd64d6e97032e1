//! Walks JSON text in place. A tree of it would take twenty times the room.

use super::{count, limits, quoted};
use crate::error::{Error, Result, refuse};
use serde::Deserializer;
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde_json::Value as Json;
use serde_json::value::RawValue;
use std::borrow::Cow;
use std::fmt;

/// One valid JSON value, as it was written.
#[derive(Clone, Copy)]
pub(crate) struct RawJson<'a>(&'a str);

impl<'a> RawJson<'a> {
    pub fn parse(text: &'a str) -> serde_json::Result<Self> {
        serde_json::from_str::<&RawValue>(text).map(|raw| Self(raw.get()))
    }

    pub fn source(self) -> &'a str {
        self.0
    }

    pub fn is_object(self) -> bool {
        self.0.starts_with('{')
    }

    pub fn is_null(self) -> bool {
        self.0 == "null"
    }

    /// A string's content, or any other value as it was written.
    pub fn text(self) -> Cow<'a, str> {
        match self.0.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            Some(plain) if !plain.contains('\\') => plain.into(),
            _ => serde_json::from_str::<String>(self.0).map_or(self.0.into(), Cow::Owned),
        }
    }

    pub fn whole(self) -> Result<u32> {
        self.0.parse().or_else(|_| Ok(count(&self.text(), 0..=u32::MAX.into())? as u32))
    }

    /// For a part that is small in any real file.
    pub fn tree(self) -> Result<Json> {
        if self.0.len() as u64 > limits::FILE_BYTES {
            refuse!("it is larger than the limit of {} MiB", limits::FILE_BYTES >> 20);
        }
        serde_json::from_str(self.0).map_err(|cause| Error::input(cause.to_string()))
    }

    /// The values of these keys, in any letter case; null counts as left out.
    pub fn fields<const N: usize>(self, keys: [&str; N]) -> Result<[Option<Self>; N]> {
        let mut values = [None; N];
        self.each_field(|key, value| {
            let position = keys.iter().position(|known| key.trim().eq_ignore_ascii_case(known));
            match position.filter(|&position| values[position].replace(value).is_some()) {
                Some(position) => refuse!("`{}` is given twice; keep one", keys[position]),
                None => Ok(()),
            }
        })?;
        Ok(values.map(|value| value.filter(|value: &Self| !value.is_null())))
    }

    pub fn each_field(self, mut visit: impl FnMut(&str, Self) -> Result<()>) -> Result<()> {
        if !self.is_object() {
            refuse!("expected an object, found {}", quoted(self.0));
        }
        self.walk(&mut |key, value| visit(&key.map(Self::text).unwrap_or_default(), value))
    }

    pub fn each_item(self, mut visit: impl FnMut(Self) -> Result<()>) -> Result<()> {
        if !self.0.starts_with('[') {
            refuse!("expected a list, found {}", quoted(self.0));
        }
        let mut position = 0;
        self.walk(&mut |_, item| {
            position += 1;
            visit(item).map_err(|error| error.at(format!("item {position}")))
        })
    }

    fn walk(self, visit: Visit<'_, 'a>) -> Result<()> {
        let mut walker = Walker { visit, result: Ok(()) };
        let walked = serde_json::Deserializer::from_str(self.0).deserialize_any(&mut walker);
        walker.result.and(walked.map_err(|cause| Error::input(cause.to_string())))
    }
}

/// Gets each value of a list or an object, and its key if it has one.
type Visit<'v, 'a> = &'v mut dyn FnMut(Option<RawJson<'a>>, RawJson<'a>) -> Result<()>;

struct Walker<'v, 'a> {
    visit: Visit<'v, 'a>,
    result: Result<()>,
}

impl<'a> Visitor<'a> for &mut Walker<'_, 'a> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list or an object")
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut items: A) -> std::result::Result<(), A::Error> {
        while self.result.is_ok()
            && let Some(item) = items.next_element::<&RawValue>()?
        {
            self.result = (self.visit)(None, RawJson(item.get()));
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'a>>(self, mut fields: A) -> std::result::Result<(), A::Error> {
        while self.result.is_ok()
            && let Some((key, value)) = fields.next_entry::<&RawValue, &RawValue>()?
        {
            self.result = (self.visit)(Some(RawJson(key.get())), RawJson(value.get()));
        }
        Ok(())
    }
}

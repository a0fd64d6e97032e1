//! Binds `unolab::browser` for JavaScript. Whatever is no number or text crosses as JSON.

#![allow(missing_docs, reason = "each function is one of `unolab::browser` or `unolab::job`")]

use serde::Serialize;
use serde_json::from_str as parsed;
use unolab::browser::{self, RulesText, SavedGame};
use unolab::job::{Experiment, Request};
use wasm_bindgen::prelude::*;

type Result<T> = std::result::Result<T, JsError>;

fn json(value: impl Serialize) -> Result<String> {
    Ok(serde_json::to_string(&value)?)
}

#[wasm_bindgen(js_name = handOver)]
pub fn hand_over(name: &str, bytes: &[u8]) {
    browser::hand_over(name, bytes);
}

#[wasm_bindgen(js_name = textOf)]
pub fn text_of(name: &str) -> Result<String> {
    Ok(browser::text_of(name)?)
}

#[wasm_bindgen]
pub fn presets() -> Result<String> {
    json(browser::presets())
}

#[wasm_bindgen]
pub fn recipes() -> Result<String> {
    json(browser::recipes())
}

#[wasm_bindgen(js_name = readRules)]
pub fn read_rules(rules: &str, earlier: &str, players: usize) -> Result<String> {
    json(parsed::<RulesText>(rules)?.read(&parsed(earlier)?, players))
}

#[wasm_bindgen(js_name = withSetting)]
pub fn with_setting(rules: &str, key: &str, value: &str) -> Result<String> {
    json(parsed::<RulesText>(rules)?.with(key, value)?)
}

#[wasm_bindgen(js_name = withCard)]
pub fn with_card(rules: &str, name: &str) -> Result<String> {
    json(parsed::<RulesText>(rules)?.with_card(name)?)
}

#[wasm_bindgen(js_name = withoutCard)]
pub fn without_card(rules: &str, rank: &str) -> Result<String> {
    json(parsed::<RulesText>(rules)?.without_card(rank)?)
}

#[wasm_bindgen(js_name = withRecipe)]
pub fn with_recipe(rules: &str, recipe: &str) -> Result<String> {
    json(parsed::<RulesText>(rules)?.with_recipe(recipe)?)
}

#[wasm_bindgen(js_name = printableSheet)]
pub fn printable_sheet(rules: &str) -> Result<String> {
    Ok(parsed::<RulesText>(rules)?.printable_sheet()?)
}

#[wasm_bindgen(js_name = printableCards)]
pub fn printable_cards(rules: &str) -> Result<String> {
    Ok(parsed::<RulesText>(rules)?.printable_cards()?)
}

#[wasm_bindgen(js_name = recordOf)]
pub fn record_of(saved: &str) -> Result<String> {
    Ok(parsed::<SavedGame>(saved)?.record()?)
}

#[wasm_bindgen]
pub struct Table(browser::Table);

#[wasm_bindgen]
impl Table {
    #[wasm_bindgen(constructor)]
    pub fn new(rules: &str, seating: &str, seed: u32) -> Result<Self> {
        Ok(Self(browser::Table::new(&parsed(rules)?, &parsed(seating)?, seed.into())?))
    }

    pub fn restore(saved: &str) -> Result<Self> {
        Ok(Self(browser::Table::restore(parsed(saved)?)?))
    }

    pub fn saved(&self) -> Result<String> {
        json(self.0.saved())
    }

    pub fn files(&self) -> Vec<String> {
        self.0.files()
    }

    pub fn kit(&self) -> Result<String> {
        json(self.0.kit())
    }

    pub fn scene(&self, ready: Option<usize>) -> Result<String> {
        json(self.0.scene(ready)?)
    }

    #[wasm_bindgen(js_name = goOn)]
    pub fn go_on(&mut self) -> Result<()> {
        Ok(self.0.go_on()?)
    }

    pub fn play(&mut self, action: &str, seconds: f64) -> Result<()> {
        Ok(self.0.play(action, seconds)?)
    }

    #[wasm_bindgen(js_name = callUno)]
    pub fn call_uno(&mut self) -> Result<()> {
        Ok(self.0.call_uno()?)
    }

    pub fn hint(&self) -> Result<String> {
        Ok(self.0.hint()?)
    }
}

/// Numbers of deals cross as floats, which hold every number of games that a study can have.
#[wasm_bindgen]
pub struct Study(Experiment);

#[wasm_bindgen]
impl Study {
    #[wasm_bindgen(constructor)]
    pub fn new(command: &str, flags: &str) -> Result<Self> {
        let flags: Vec<(String, String)> = parsed(flags)?;
        let flags = flags.iter().map(|(name, value)| (name.as_str(), Some(value.as_str())));
        Ok(Self(Experiment::new(&Request::read(command, None, flags)?)?))
    }

    pub fn deals(&self) -> f64 {
        self.0.deals() as f64
    }

    #[wasm_bindgen(js_name = playApart)]
    pub fn play_apart(&self, start: f64, end: f64) -> Result<String> {
        Ok(self.0.play_apart(start as u64..end as u64)?)
    }

    pub fn add(&mut self, part: &str) -> Result<()> {
        Ok(self.0.add(part)?)
    }

    /// Pairs of a name and a text.
    pub fn files(&self) -> Result<String> {
        let files = self.0.answer()?.files;
        json(Vec::from_iter(files.iter().map(|(name, bytes)| (name, String::from_utf8_lossy(bytes)))))
    }
}

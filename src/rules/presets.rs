//! The three presets, and finding a rule set by name or path.

use super::value::Bounded;
use super::*;
use crate::error::Result;
use crate::input::{choose, fold, read_toml, unknown};
use std::path::Path;

pub(crate) const PRESETS: [&str; 3] = ["classic", "super", "extreme"];

impl Options {
    pub fn preset(name: &str) -> Result<Self> {
        Ok(Self::presets()[choose("preset", name, &PRESETS)?]())
    }

    fn presets() -> [fn() -> Self; 3] {
        [Self::default, Self::super_uno, Self::extreme]
    }

    /// A preset, or a rules file relative to `folder`. Also returns its label.
    pub fn find(name: &str, folder: &Path) -> Result<(String, Self)> {
        let path = folder.join(name);
        if let Ok(preset) = Self::preset(name) {
            Ok((fold(name), preset))
        } else if path.is_file() || name.contains(['.', '/', '\\']) {
            let options = Self::from_table(&read_toml(&path)?)?;
            Ok((crate::input::valid_label(&path.file_stem().unwrap_or_default().to_string_lossy())?, options))
        } else {
            Err(unknown("preset", name, &[&PRESETS[..], &["or the path of a rules file"]].concat()))
        }
    }

    /// The preset from which the fewest settings differ.
    pub fn nearest_preset(&self) -> &'static str {
        let distances = Self::presets().map(|preset| self.changes_from(&preset()).len());
        PRESETS[(0..PRESETS.len()).min_by_key(|&preset| distances[preset]).unwrap_or(0)]
    }

    /// What the two house variants have in common.
    fn house() -> Self {
        Self {
            draw_stacking: DrawStacking::Any,
            wild4: Wild4::Free,
            finish_on_wild: false,
            finish_on_wild4: false,
            two_player_reverse_skips: false,
            ..Self::default()
        }
    }

    fn super_uno() -> Self {
        Self {
            decks: Bounded(3),
            hand_size: Bounded(9),
            opening: Opening::Acts,
            play_drawn: false,
            sets: true,
            trains: Trains::Consecutive,
            skip_stacking: SkipStacking::FromSelf,
            skip_reversing: true,
            deflect: Deflect::SameColor,
            wild_cancels: true,
            ..Self::house()
        }
    }

    fn extreme() -> Self {
        use Effect::{Again, Discard, Pickup, PushBack, ReverseSkip, Rotate, Shed, Swap};
        let mut effects = Self::default().effects;
        let numbers =
            [Rotate, Discard, Effect::Draw(2), Again, ReverseSkip, PushBack, Shed, Swap, Pickup, Shed];
        effects[..10].copy_from_slice(&numbers);
        Self {
            effects,
            opening: Opening::Inert,
            draw: Draw::UntilPlayable,
            two_matches_draw2: true,
            deflect: Deflect::Match,
            skip_deflects: SkipDeflects::OverNext,
            wild4_color: Wild4Color::OnPickup,
            ..Self::house()
        }
    }
}

//! The presets, and finding a rule set by name or path.

use super::{Options, RankOptions, unknown_in_rules};
use crate::error::{Error, Result, refuse};
use crate::input::{Node, fold, parse_toml, quoted, read_toml, valid_label};
use std::path::Path;
use std::sync::LazyLock;

pub(crate) const PRESETS: [&str; 5] = ["classic", "super", "extreme", "classic112", "no_mercy"];
/// The presets that declare no rank. Only these have weights of their own for the bots.
const BASIC_PRESETS: usize = 3;

/// What the two house variants have in common.
const HOUSE: &str = "
    draw_stacking = 'any'
    wild4 = 'free'
    finish_on_wild = false
    finish_on_wild4 = false
    two_player_reverse_skips = false";

const SUPER: &str = "
    decks = 3
    hand_size = 9
    opening = 'acts'
    play_drawn = false
    sets = true
    trains = 'consecutive'
    skip_stacking = 'from_self'
    skip_reversing = true
    deflect = 'same_color'
    wild_cancels = true";

const EXTREME: &str = "
    opening = 'inert'
    draw = 'until_playable'
    two_matches_draw2 = true
    deflect = 'match'
    skip_deflects = 'over_next'
    wild4_color = 'on_pickup'
    effects = { 0 = 'rotate', 1 = 'discard', 2 = 'draw2', 3 = 'again', 4 = 'reverse_skip',
                5 = 'push_back', 6 = 'shed', 7 = 'swap', 8 = 'pickup', 9 = 'shed' }";

const CLASSIC112: &str = "
    ranks.shuffle = { wild = true, copies = 1, effect = 'shuffle_hands', points = 40 }
    ranks.blank = { wild = true, copies = 3, effect = 'none', points = 40 }";

const NO_MERCY: &str = "
    opening = 'number'
    draw = 'until_playable'
    must_play = true
    draw_stacking = 'rising'
    hand_limit = 25
    knockout_points = 250
    effects = { 0 = 'rotate', 7 = 'swap' }
    copies = { 0 = 2, skip = 3, reverse = 3, draw2 = 3, wild = 0, wild4 = 0 }
    ranks.draw4 = { copies = 2, effect = 'draw4' }
    ranks.skip_all = { copies = 2, effect = 'again' }
    ranks.discard_all = { copies = 3, effect = 'discard_color' }
    ranks.wild_reverse4 = { wild = true, copies = 8, effect = 'reverse_draw4' }
    ranks.roulette = { wild = true, copies = 8, effect = 'roulette' }
    ranks.wild6 = { wild = true, copies = 4, effect = 'draw6' }
    ranks.wild10 = { wild = true, copies = 4, effect = 'draw10' }";

/// Each preset is a rules file on top of `classic`, and is read as any other.
static ALL: LazyLock<[Options; PRESETS.len()]> = LazyLock::new(|| {
    ["", &[HOUSE, SUPER].concat(), &[HOUSE, EXTREME].concat(), CLASSIC112, NO_MERCY].map(|text| {
        parse_toml(text, "a preset")
            .and_then(|table| Options::from_table(&table))
            .expect("the presets are valid")
    })
});

impl Options {
    pub fn preset(name: &str) -> Result<Self> {
        let squeezed = |name: &str| fold(name).replace('_', "");
        let position = PRESETS.iter().position(|known| squeezed(known) == squeezed(name));
        position
            .map(|position| ALL[position].clone())
            .ok_or_else(|| unknown_in_rules("preset", name, &PRESETS, &[]))
    }

    /// A preset, or a rules file relative to `folder`. Also returns its label.
    pub fn find(name: &str, folder: &Path) -> Result<(String, Self)> {
        let path = folder.join(name);
        if let Ok(preset) = Self::preset(name) {
            Ok((preset.base().0.to_owned(), preset))
        } else if name.starts_with('{') && !path.is_file() {
            let json = serde_json::from_str(name)
                .map_err(|cause| Error::input(format!("not valid JSON: {cause}")))?;
            Ok(("custom".into(), Self::from_table(&Node::from_json(&json)?)?))
        } else if path.is_file() || name.contains(['.', '/', '\\']) {
            let options = Self::from_table(&read_toml(&path)?)?;
            Ok((valid_label(&path.file_stem().unwrap_or_default().to_string_lossy())?, options))
        } else if let Some(file) = [format!("{name}.toml"), format!("rules/{name}.toml")]
            .into_iter()
            .find(|file| folder.join(file).is_file())
        {
            refuse!("{} is no preset; for the rules file, give its path: {}", quoted(name), quoted(&file))
        } else {
            let valid = [&PRESETS[..], &["or the path of a rules file"]].concat();
            Err(unknown_in_rules("preset", name, &valid, &[]))
        }
    }

    /// A preset or a rules file, with options changed as `--set` does.
    pub fn find_and_change(name: &str, changes: &[(impl AsRef<str>, impl AsRef<str>)]) -> Result<Self> {
        let (_, mut options) = Self::find(name, Path::new(""))?;
        let changes: Vec<(&str, Node)> =
            changes.iter().map(|(key, value)| (key.as_ref(), Node::new(value.as_ref(), ""))).collect();
        options.set_all(changes.iter().map(|(key, node)| (*key, node)))?;
        Ok(options)
    }

    /// Of `classic`, `super` and `extreme`, the one from which the fewest settings differ.
    pub fn nearest_basic_preset(&self) -> &'static str {
        self.nearest(0..BASIC_PRESETS).0
    }

    /// The preset to describe these rules by. Changes cannot take a rank away, so it declares no other ranks.
    pub fn base(&self) -> (&'static str, &'static Self) {
        let is_kept = |(position, rank): (usize, &RankOptions)| {
            self.declared().get(position).is_some_and(|own| own.name == rank.name)
        };
        self.nearest(
            (0..PRESETS.len()).filter(|&preset| ALL[preset].declared().iter().enumerate().all(is_kept)),
        )
    }

    fn nearest(&self, presets: impl Iterator<Item = usize> + Clone) -> (&'static str, &'static Self) {
        // Listing changes is slow, and most runs play a preset as it is.
        let same = presets.clone().find(|&preset| ALL[preset] == *self);
        let nearest =
            same.or_else(|| presets.min_by_key(|&preset| self.changes_from(&ALL[preset]).len())).unwrap_or(0);
        (PRESETS[nearest], &ALL[nearest])
    }
}

//! The presets, and finding a rule set by name or path.

use super::value::Bounded;
use super::*;
use crate::cards::built_in_rank;
use crate::error::{Result, refuse};
use crate::input::{Node, fold, quoted, read_toml};
use std::path::Path;
use std::sync::LazyLock;

pub(crate) const PRESETS: [&str; 5] = ["classic", "super", "extreme", "classic112", "no_mercy"];
/// The presets that declare no rank. Only these have weights of their own for the bots.
const BASIC_PRESETS: usize = 3;

static ALL: LazyLock<[Options; PRESETS.len()]> = LazyLock::new(|| {
    [Options::default(), Options::super_uno(), Options::extreme(), Options::classic112(), Options::no_mercy()]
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
        } else if path.is_file() || name.contains(['.', '/', '\\']) {
            let options = Self::from_table(&read_toml(&path)?)?;
            Ok((crate::input::valid_label(&path.file_stem().unwrap_or_default().to_string_lossy())?, options))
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

    fn nearest(&self, presets: impl Iterator<Item = usize>) -> (&'static str, &'static Self) {
        let nearest = presets.min_by_key(|&preset| self.changes_from(&ALL[preset]).len()).unwrap_or(0);
        (PRESETS[nearest], &ALL[nearest])
    }

    fn built_in(&mut self, name: &str) -> &mut RankOptions {
        let slot = built_in_rank(name).unwrap_or_else(|| unreachable!("presets name built-in ranks"));
        &mut self.ranks[slot.position()]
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
            opening: OpeningCard::Acts,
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
        let mut options = Self {
            opening: OpeningCard::Inert,
            draw: Draw::UntilPlayable,
            two_matches_draw2: true,
            deflect: Deflect::Match,
            skip_deflects: SkipDeflects::OverNext,
            wild4_color: Wild4Color::OnPickup,
            ..Self::house()
        };
        let numbers =
            [Rotate, Discard, Effect::Draw(2), Again, ReverseSkip, PushBack, Shed, Swap, Pickup, Shed];
        options.ranks.iter_mut().zip(numbers).for_each(|(rank, effect)| rank.effect = effect);
        options
    }

    fn classic112() -> Self {
        let mut options = Self::default();
        let wilds = [
            RankOptions::wild("shuffle", 1, Effect::ShuffleHands),
            RankOptions::wild("blank", 3, Effect::None),
        ];
        options.ranks.extend(wilds.map(|wild| RankOptions { points: Some(Bounded(40)), ..wild }));
        options
    }

    fn no_mercy() -> Self {
        let mut options = Self {
            opening: OpeningCard::Number,
            draw: Draw::UntilPlayable,
            must_play: true,
            draw_stacking: DrawStacking::Rising,
            hand_limit: Bounded(25),
            knockout_points: Bounded(250),
            ..Self::default()
        };
        options.built_in("0").effect = Effect::Rotate;
        options.built_in("7").effect = Effect::Swap;
        for (name, copies) in [("0", 2), ("skip", 3), ("reverse", 3), ("draw2", 3), ("wild", 0), ("wild4", 0)]
        {
            options.built_in(name).copies = Some(Bounded(copies));
        }
        options.ranks.extend([
            RankOptions::colored("draw4", 2, Effect::Draw(4)),
            RankOptions::colored("skip_all", 2, Effect::Again),
            RankOptions::colored("discard_all", 3, Effect::DiscardColor),
            RankOptions::wild("wild_reverse4", 8, Effect::ReverseDraw(4)),
            RankOptions::wild("roulette", 8, Effect::Roulette),
            RankOptions::wild("wild6", 4, Effect::Draw(6)),
            RankOptions::wild("wild10", 4, Effect::Draw(10)),
        ]);
        options
    }
}

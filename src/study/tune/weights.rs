//! Fits the weights of `greedy` by an evolution strategy with mirrored steps (Salimans and others, 2017).

use super::adam::{Adam, BLOCK, Part};
use super::confirm::{duplicate_table, opponents_of_first};
use super::short_games::with_short_games;
use crate::bots::{BotSpec, Weights};
use crate::error::Result;
use crate::random::{Purpose, Seed};
use crate::sim::{Plan, Variant};
use crate::store::Manifest;
use crate::study::Controls;

const ROUNDS: u64 = 150;
/// Each round tries this many directions, both ways, on the same deals.
const DIRECTIONS: usize = 24;
const PROBING_DEALS: u64 = 100;
/// In units of a weight's scale.
const NUDGE: f32 = 1.0;
const FIRST_RATE: f32 = 0.5;

/// Returns the fitted bot, and the first deal that it has not seen.
pub(super) fn fit(manifest: &Manifest, controls: &Controls) -> Result<(BotSpec, u64)> {
    let (variants, games) = (&manifest.settings.variants, manifest.games);
    let (start, seed) = (&variants[0].bots[0], Seed::for_tuning(manifest.settings.seed));
    let matter = Weights::PARAMS.iter().zip(weights_that_matter(variants, seed, controls)?);
    let scales: Vec<f32> = matter.map(|(param, matters)| scale(param.name) * f32::from(matters)).collect();
    let with_offsets = |offsets: &[f32]| {
        let mut bot = start.clone();
        for ((param, offset), scale) in Weights::PARAMS.iter().zip(offsets).zip(&scales) {
            let weight = start.param(param.name).unwrap_or(param.default) + f64::from(offset * scale);
            let rounded = (weight.clamp(-1000.0, 1000.0) * 16.0).round() / 16.0 + 0.0;
            bot.params.insert(param.name.to_owned(), rounded);
        }
        bot
    };
    let (mut offsets, mut adam) = (vec![0.0_f32; scales.len()], Adam::new(scales.len()));
    let (mut stream, mut next_deal) = (seed.stream(Purpose::Tuning), PROBING_DEALS);
    for round in 0..ROUNDS {
        (controls.progress)(games * round / ROUNDS, games);
        let variant = &variants[round as usize % variants.len()];
        let rules = with_short_games(variant.rules.clone(), variant.players)?;
        // The bot meets its given opponents, and in every third direction its own current weights.
        let (current, given) = (with_offsets(&offsets), opponents_of_first(&variant.bots));
        let mut sign = |_| if stream.chance(0.5) { NUDGE } else { -NUDGE };
        let directions = [(); DIRECTIONS].map(|()| Vec::from_iter(scales.iter().map(&mut sign)));
        let mut tables = Vec::new();
        for (index, direction) in directions.iter().enumerate() {
            let opponent = if index % 3 == 2 { &current } else { &given[index / 3 % given.len()] };
            for way in [1.0, -1.0] {
                let nudged = offsets.iter().zip(direction).map(|(offset, nudge)| offset + way * nudge);
                tables.push(duplicate_table(&rules, &with_offsets(&Vec::from_iter(nudged)), opponent)?);
            }
        }
        let deals = (games / ROUNDS / (tables.len() * variant.sides()) as u64).max(1);
        let plan = Plan::new(seed, tables);
        let totals = plan.totals(next_deal..next_deal + deals, controls.pool, controls.interrupt)?;
        next_deal += deals;

        let mut gradient = vec![0.0; offsets.len()];
        for (direction, [plus, minus]) in directions.iter().zip(totals.tables.as_chunks().0) {
            let gain = (plus.entry(0).0 as f32 - minus.entry(0).0 as f32) / plus.games() as f32;
            gradient.iter_mut().zip(direction).for_each(|(slope, nudge)| *slope += gain * nudge);
        }
        let rate = FIRST_RATE * (1.0 - round as f32 / ROUNDS as f32);
        let is_touched = &mut vec![true; gradient.len().div_ceil(BLOCK)];
        controls
            .pool
            .install(|| adam.step(&mut offsets, [Part { slopes: &mut gradient, is_touched }], rate, 1e-6));
    }
    Ok((with_offsets(&offsets), next_deal))
}

/// A weight that changes no game would only drift, and mislead under other rules.
fn weights_that_matter(variants: &[Variant], seed: Seed, controls: &Controls) -> Result<Vec<bool>> {
    let mut matter = vec![false; Weights::PARAMS.len()];
    for variant in variants {
        let (rules, start) =
            (with_short_games(variant.rules.clone(), variant.players)?, &variants[0].bots[0]);
        let mut tables = vec![duplicate_table(&rules, start, start)?];
        for (param, extreme) in Weights::PARAMS.iter().flat_map(|param| [(param, -200.0), (param, 200.0)]) {
            let mut probe = start.clone();
            probe.params.insert(param.name.to_owned(), extreme);
            tables.push(duplicate_table(&rules, &probe, start)?);
        }
        let tallies =
            Plan::new(seed, tables).totals(0..PROBING_DEALS, controls.pool, controls.interrupt)?.tables;
        for (matters, probes) in matter.iter_mut().zip(tallies[1..].chunks(2)) {
            *matters |= probes.iter().any(|probe| probe.lengths != tallies[0].lengths);
        }
    }
    Ok(matter)
}

/// Thresholds lie far from the scores of cards, and a small nudge would change no decision.
/// Weights that multiply a count need a finer one.
fn scale(weight: &str) -> f32 {
    match weight {
        "draw_by_choice" | "stop" | "accept" | "accept_skip" => 6.0,
        "keep_drawn" | "challenge" | "wild" => 3.0,
        "color" | "reverse_gap" | "pickup_each" | "challenge_each" | "exchange_gain" => 0.5,
        _ => 1.5,
    }
}

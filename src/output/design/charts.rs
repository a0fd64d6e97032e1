//! The charts of a design study.

use super::Wording;
use crate::input::capitalized;
use crate::output::Style;
use crate::output::charts::{Chart, Dot, Scale, Scatter, Shape, Spot, Standing};
use crate::output::size::{Size, Yardstick};
use crate::output::vocabulary::Words;
use crate::study::design::{Design, Quantity};

pub(super) fn all(wording: &Wording) -> Vec<Chart> {
    [trade_off(wording), contributions(wording)].into_iter().flatten().collect()
}

fn axis_title(name: &str, style: Style) -> String {
    match style.unit_name() {
        "" => capitalized(name),
        unit => format!("{} ({unit})", capitalized(name)),
    }
}

/// The first goal, against the next thing that was asked for.
fn trade_off(wording: &Wording) -> Option<Chart> {
    let outcome = wording.outcome;
    let [up, across] = [wording.headlines.first()?, wording.headlines.get(1)?].map(|&it| wording.words(it));
    let spot = |design: &Design, label: &str, standing| {
        let figure = |words: &Words| words.style.scaled(design.figures.overall(&words.key));
        Spot { label: label.into(), x: figure(&across), y: figure(&up), standing }
    };
    let mut spots = vec![spot(&outcome.start, "start", Standing::Start)];
    spots.extend(outcome.designs.iter().enumerate().rev().map(|(place, design)| {
        let standing = match design.fits() {
            true if place == 0 => Standing::Winner { is_on_front: design.is_on_front },
            true if design.is_on_front => Standing::OnFront,
            true => Standing::Beaten,
            false => Standing::Unfit,
        };
        spot(design, design.name.trim_start_matches("design-"), standing)
    }));
    spots.retain(|spot| spot.x.value.is_some() && spot.y.value.is_some());
    let scale = |words: &Words| Scale { title: axis_title(&words.name, words.style), ..Scale::default() };
    let caption = format!(
        "Each finalist with its 95% ranges{}. The winner is orange, and a line joins the Pareto front. Of the others, a grey one \
         is off the front, and a hollow one misses a wish. “start” is the starting rules.",
        wording.over_sizes()
    );
    let title = format!("The trade-off: {} against {}", up.name, across.name);
    Chart::new(
        "trade_off",
        title,
        &caption,
        scale(&up),
        Shape::Scatter(Scatter { across: scale(&across), spots }),
    )
}

fn contributions(wording: &Wording) -> Option<Chart> {
    let (outcome, mut headlines) = (wording.outcome, wording.headlines.iter());
    let words = wording.words(*headlines.find(|it| matches!(it, Quantity::Metric(_)))?);
    let dots = outcome.contributions.iter().map(|it| {
        let effect = it.effects.as_ref().map(|effects| effects.overall(&words.key)).unwrap_or_default();
        Dot {
            label: it.change.settings.join(", "),
            estimate: words.change_style.scaled(effect),
            is_filled: effect.interval.is_some_and(|(low, high)| low > 0.0 || high < 0.0),
        }
    });
    let yardstick = Yardstick::new(words.unit, outcome.designs[0].figures.overall(&words.key).value?);
    let small = crate::stats::Estimate { value: Some(yardstick.start_of(Size::Small)), ..Default::default() };
    let reach = words.change_style.scaled(small).value?;
    let scale =
        Scale::about_zero(axis_title(&format!("change in {}", words.name), words.change_style), reach);
    let caption = format!(
        "The design against the same without that one change{}. A hollow dot is within noise.",
        wording.over_sizes()
    );
    let title = format!("What each change does to {}", words.in_a_sentence());
    Chart::new("contributions", title, &caption, scale, Shape::Forest(dots.collect()))
}

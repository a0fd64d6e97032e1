//! A grid of colored cells, for more series than lines can show.

use super::canvas::*;
use super::lines::Series;
use crate::error::Result;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

const ROW: u32 = 24;

/// Blue above the reference and orange below it. Cells show their value and interval where there is room.
pub(super) fn heat_map(title: &str, series: &Series) -> Result<String> {
    let (rows, places) = (series.rows.len() as u32, series.places.len().max(1) as u32);
    let bottom = (TOP + rows * ROW) as i32;
    render(title, bottom as u32 + 86, |page| {
        let left = room_for(series.rows.iter().map(|(label, _)| label));
        let edge = |place: usize| (left + (WIDTH - left - 20) * place as u32 / places) as i32;
        let (width, center) = (edge(1) - edge(0), series.reference.unwrap_or(0.0));
        let values =
            || series.rows.iter().flat_map(|(_, values)| values).filter_map(|estimate| estimate.value);
        let reach = values().map(|value| (value - center).abs()).fold(1e-9, f64::max);
        let decimals = (2.0 - reach.log10().floor()).clamp(0.0, 3.0) as usize;
        let shade = |value: f64| {
            let (RGBColor(red, green, blue), depth) =
                (PALETTE[usize::from(value < center)], (value - center).abs() / reach);
            let toward = |channel: u8| (255.0 - (255.0 - f64::from(channel)) * depth * 0.7) as u8;
            RGBColor(toward(red), toward(green), toward(blue)).filled()
        };
        for (row, (label, estimates)) in series.rows.iter().enumerate() {
            let top = (TOP + row as u32 * ROW) as i32;
            let middle = top + ROW as i32 / 2;
            write(page, label, (left as i32 - 10, middle), HPos::Right, &BLACK)?;
            for (place, estimate) in estimates.iter().enumerate() {
                let Some(value) = estimate.value else { continue };
                page.draw(&Rectangle::new(
                    [(edge(place), top), (edge(place + 1), top + ROW as i32 - 1)],
                    shade(value),
                ))?;
                let margin = estimate
                    .interval
                    .filter(|_| width > 95)
                    .map(|(low, high)| format!(" ±{:.decimals$}", (high - low) / 2.0));
                if width > 44 {
                    let text = format!("{value:.decimals$}{}", margin.unwrap_or_default());
                    write(page, &text, (edge(place) + width / 2, middle), HPos::Center, &BLACK)?;
                }
            }
        }
        // Names must all be shown, but a scale of numbers can skip some.
        let is_scale = series.places.iter().all(|label| label.parse::<f64>().is_ok());
        let every = if is_scale { room_for(series.places.iter()).div_ceil(width.max(1) as u32) } else { 1 };
        for (place, label) in series.places.iter().enumerate().step_by(every as usize) {
            let label = if is_scale { label.clone() } else { shorten(label, (width as usize / 8).max(2)) };
            write(page, &label, (edge(place) + width / 2, bottom + 14), HPos::Center, &BLACK)?;
        }
        write(
            page,
            &series.x_title,
            ((edge(0) + edge(places as usize)) / 2, bottom + 38),
            HPos::Center,
            &BLACK,
        )?;

        let (low, high) =
            values().fold((center, center), |(low, high), value| (low.min(value), high.max(value)));
        write(
            page,
            &format!("{}: {low:.decimals$}", series.y_title),
            (500, bottom + 68),
            HPos::Right,
            &BLACK,
        )?;
        for step in 0..20 {
            let corners = [(510 + step * 10, bottom + 60), (520 + step * 10, bottom + 76)];
            page.draw(&Rectangle::new(corners, shade(low + (high - low) * f64::from(step) / 19.0)))?;
        }
        write(page, &format!("{high:.decimals$}"), (720, bottom + 68), HPos::Left, &BLACK)
    })
}

//! A grid of colored cells, for more series than lines can show.

use super::canvas::*;
use super::labels::distinct;
use super::{Chart, Series};
use crate::error::Result;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

const ROW: u32 = 24;

/// Blue above the reference and orange below it. Cells show their value and interval where there is room.
pub(super) fn heat_map(about: &Chart, series: &Series) -> Result<String> {
    let (rows, places) = (series.rows.len() as u32, series.places.len().max(1) as u32);
    let names = distinct(series.rows.iter().map(|(label, _)| label), LONGEST_LABEL);
    let (columns, left) = (distinct(series.places.iter(), LONGEST_LABEL), room_for(names.iter()));
    let edge = |place: usize| (left + (WIDTH - left - 20) * place as u32 / places) as i32;
    let (width, center) = (edge(1) - edge(0), about.scale.reference.unwrap_or(0.0));
    // Names that do not fit side by side run downward.
    let is_turned = !series.has_numbered_places() && room_for(columns.iter()) as i32 > width;
    let end_of_rows = (TOP + rows * ROW) as i32;
    let bottom = end_of_rows + if is_turned { room_for(columns.iter()) as i32 - 20 } else { 0 };
    render(about, bottom as u32 + 86, &|page| {
        let values = || series.estimates().filter_map(|estimate| estimate.value);
        let (reach, decimals) = about.scale.depth(series);
        let shade = |value: f64| {
            let (RGBColor(red, green, blue), depth) =
                (PALETTE[usize::from(value < center)], (value - center).abs() / reach);
            let toward = |channel: u8| (255.0 - (255.0 - f64::from(channel)) * depth * 0.7) as u8;
            RGBColor(toward(red), toward(green), toward(blue)).filled()
        };
        for (row, (_, estimates)) in series.rows.iter().enumerate() {
            let top = (TOP + row as u32 * ROW) as i32;
            let middle = top + ROW as i32 / 2;
            write(page, &names[row], (left as i32 - 10, middle), HPos::Right, &BLACK)?;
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
        let every = if is_turned { 1 } else { room_for(columns.iter()).div_ceil(width.max(1) as u32) };
        for (place, label) in columns.iter().enumerate().step_by(every as usize) {
            let middle = edge(place) + width / 2;
            if is_turned {
                let style = TextStyle::from(FONT)
                    .transform(FontTransform::Rotate90)
                    .pos(Pos::new(HPos::Left, VPos::Center));
                page.draw_text(label, &style, (middle, end_of_rows + 6))?;
            } else {
                write(page, label, (middle, end_of_rows + 14), HPos::Center, &BLACK)?;
            }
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
            &format!("{}: {low:.decimals$}", about.scale.title),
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

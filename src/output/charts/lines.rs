//! Up to eight series over one axis, with intervals and a legend.

use super::canvas::*;
use super::labels::distinct;
use super::{Chart, Series};
use crate::error::Result;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

const PLOT: u32 = 380;
const LEGEND_ROW: u32 = 20;
const SHORTEST_LABEL: usize = 10;

pub(super) fn lines(about: &Chart, series: &Series) -> Result<String> {
    let (scale, names) = (&about.scale, distinct(series.rows.iter().map(|(label, _)| label), LONGEST_LABEL));
    let legend_width = room_for(names.iter()) + 30;
    let legend_columns = ((WIDTH - 70) / legend_width).max(1);
    let legend = (series.rows.len() as u32).div_ceil(legend_columns) * LEGEND_ROW + 12;
    render(about, PLOT + legend, &|page| {
        let places = series.places.len();
        let mut chart = ChartBuilder::on(page)
            .margin_top(TOP)
            .margin_right(30)
            .margin_bottom(legend)
            .margin_left(6)
            .x_label_area_size(52)
            .y_label_area_size(70)
            .build_cartesian_2d(-0.5..places as f64 - 0.5, scale.span(series.estimates()))?;
        let band = |y: f64| [(-0.5, y - scale.negligible), (places as f64 - 0.5, y + scale.negligible)];
        chart.draw_series(scale.reference.map(|y| Rectangle::new(band(y), BAND.filled())))?;
        let mut mesh = chart.configure_mesh();
        mesh.disable_x_mesh().max_light_lines(0).bold_line_style(GRID).label_style(FONT);
        mesh.x_labels(0)
            .y_labels(7)
            .y_label_formatter(&tick)
            .x_desc(&series.x_title)
            .y_desc(&scale.title)
            .draw()?;
        let room = if series.has_numbered_places() {
            LONGEST_LABEL
        } else {
            (f64::from(WIDTH - 110) / CHAR_WIDTH) as usize / places
        };
        let labels =
            distinct(series.places.iter(), room.saturating_sub(3).clamp(SHORTEST_LABEL, LONGEST_LABEL));
        let every = (places as u32 * room_for(labels.iter())).div_ceil(WIDTH - 110).max(1);
        for (place, label) in labels.iter().enumerate().step_by(every as usize) {
            write(
                page,
                label,
                (chart.backend_coord(&(place as f64, 0.0)).0, PLOT as i32 - 38),
                HPos::Center,
                &BLACK,
            )?;
        }
        chart.draw_series(
            scale.reference.map(|y| PathElement::new([(-0.5, y), (places as f64 - 0.5, y)], BLACK)),
        )?;

        let has_intervals = series.estimates().any(|value| value.interval.is_some());
        for (index, ((_, values), color)) in series.rows.iter().zip(PALETTE).enumerate() {
            // Side by side, so that one interval does not hide another.
            let shift = if has_intervals {
                (index as f64 - (series.rows.len() - 1) as f64 / 2.0) * 0.04
            } else {
                0.0
            };
            let placed = || values.iter().enumerate().map(|(place, value)| (place as f64 + shift, value));
            let points = || placed().filter_map(|(x, estimate)| Some((x, estimate.value?)));
            let line = color.stroke_width(2);
            chart.draw_series(LineSeries::new(points(), line))?;
            chart.draw_series(
                points().filter(|_| places <= 24).map(|point| Circle::new(point, 3, color.filled())),
            )?;
            chart.draw_series(placed().filter_map(|(x, it)| {
                it.interval.map(|(low, high)| PathElement::new([(x, low), (x, high)], line))
            }))?;

            let (column, row) = (index as u32 % legend_columns, index as u32 / legend_columns);
            let (x, y) = ((70 + column * legend_width) as i32, (PLOT + 14 + row * LEGEND_ROW) as i32);
            page.draw(&PathElement::new([(x, y), (x + 22, y)], color.stroke_width(4)))?;
            write(page, &names[index], (x + 28, y), HPos::Left, &BLACK)?;
        }
        Ok(())
    })
}

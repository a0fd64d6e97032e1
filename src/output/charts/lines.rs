//! Up to eight series over one axis, with intervals and a legend.

use super::canvas::*;
use crate::error::Result;
use crate::stats::Estimate;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

const PLOT: u32 = 380;
const LEGEND_ROW: u32 = 20;

/// Values of several series at the same places.
pub(super) struct Series {
    pub x_title: String,
    pub y_title: String,
    pub places: Vec<String>,
    pub rows: Vec<(String, Vec<Estimate>)>,
    pub reference: Option<f64>,
}

pub(super) fn lines(title: &str, series: &Series) -> Result<String> {
    let legend_width = room_for(series.rows.iter().map(|(label, _)| label)) + 30;
    let legend_columns = ((WIDTH - 70) / legend_width).max(1);
    let legend = (series.rows.len() as u32).div_ceil(legend_columns) * LEGEND_ROW + 12;
    render(title, PLOT + legend, |page| {
        let places = series.places.len();
        let values = series.rows.iter().flat_map(|(_, values)| values.iter().copied());
        let mut chart = ChartBuilder::on(page)
            .margin_top(TOP)
            .margin_right(30)
            .margin_bottom(legend)
            .margin_left(6)
            .x_label_area_size(52)
            .y_label_area_size(70)
            .build_cartesian_2d(-0.5..places as f64 - 0.5, span(values, series.reference))?;
        let mut mesh = chart.configure_mesh();
        mesh.disable_x_mesh().max_light_lines(0).bold_line_style(GRID).label_style(FONT);
        mesh.x_labels(0)
            .y_labels(7)
            .y_label_formatter(&tick)
            .x_desc(&series.x_title)
            .y_desc(&series.y_title)
            .draw()?;
        let every = (places as u32 * room_for(series.places.iter())).div_ceil(WIDTH - 110).max(1);
        for (place, label) in series.places.iter().enumerate().step_by(every as usize) {
            write(
                page,
                label,
                (chart.backend_coord(&(place as f64, 0.0)).0, PLOT as i32 - 38),
                HPos::Center,
                &BLACK,
            )?;
        }
        chart.draw_series(
            series.reference.map(|y| PathElement::new([(-0.5, y), (places as f64 - 0.5, y)], BLACK)),
        )?;

        let has_intervals =
            series.rows.iter().flat_map(|(_, values)| values).any(|value| value.interval.is_some());
        for (index, ((label, values), color)) in series.rows.iter().zip(PALETTE).enumerate() {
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
            write(page, label, (x + 28, y), HPos::Left, &BLACK)?;
        }
        Ok(())
    })
}

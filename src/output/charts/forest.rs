//! A row for each estimate: a dot, and a line for its interval.

use super::canvas::*;
use crate::error::Result;
use crate::stats::Estimate;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

const ROW: u32 = 22;

pub(super) struct Dot {
    pub label: String,
    pub estimate: Estimate,
    /// A hollow dot marks what is within noise.
    pub is_filled: bool,
}

pub(super) fn forest(title: &str, axis: &str, dots: &[Dot], reference: Option<f64>) -> Result<String> {
    render(title, TOP + ROW * dots.len() as u32 + 62, |page| {
        let (rows, labels) = (dots.len() as f64, room_for(dots.iter().map(|dot| &dot.label)));
        let mut chart = ChartBuilder::on(page)
            .margin_top(TOP)
            .margin_left(labels)
            .margin_right(30)
            .x_label_area_size(52)
            .build_cartesian_2d(span(dots.iter().map(|dot| dot.estimate), reference), 0.0..rows)?;
        let mut mesh = chart.configure_mesh();
        mesh.disable_y_mesh().max_light_lines(0).bold_line_style(GRID).label_style(FONT);
        mesh.x_labels(8).x_label_formatter(&tick).x_desc(axis).draw()?;
        chart.draw_series(reference.map(|x| PathElement::new([(x, 0.0), (x, rows)], BLACK)))?;
        for (row, dot) in dots.iter().enumerate() {
            let y = rows - 0.5 - row as f64;
            let height = chart.backend_coord(&(0.0, y)).1;
            write(page, &dot.label, (labels as i32 - 10, height), HPos::Right, &BLACK)?;
            let Some(value) = dot.estimate.value else {
                write(page, "not defined", (labels as i32 + 10, height), HPos::Left, &PALETTE[7])?;
                continue;
            };
            let line = PALETTE[0].stroke_width(2);
            chart.draw_series(
                dot.estimate.interval.map(|(low, high)| PathElement::new([(low, y), (high, y)], line)),
            )?;
            let fill = if dot.is_filled { PALETTE[0] } else { WHITE };
            chart
                .draw_series([Circle::new((value, y), 4, fill.filled()), Circle::new((value, y), 4, line)])?;
        }
        Ok(())
    })
}

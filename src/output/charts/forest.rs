//! A row for each estimate: a dot, and a line for its interval.

use super::canvas::*;
use super::labels::distinct;
use super::{Chart, Dot};
use crate::error::Result;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

const ROW: u32 = 22;

pub(super) fn forest(about: &Chart, dots: &[Dot]) -> Result<String> {
    render(about, TOP + ROW * dots.len() as u32 + 62, &|page| {
        let (scale, names) = (&about.scale, distinct(dots.iter().map(|dot| &dot.label), LONGEST_LABEL));
        let (rows, labels, reference) = (dots.len() as f64, room_for(names.iter()), scale.reference);
        let mut chart = ChartBuilder::on(page)
            .margin_top(TOP)
            .margin_left(labels)
            .margin_right(30)
            .x_label_area_size(52)
            .build_cartesian_2d(scale.span(dots.iter().map(|dot| dot.estimate)), 0.0..rows)?;
        let band = |x: f64| {
            Rectangle::new([(x - scale.negligible, 0.0), (x + scale.negligible, rows)], BAND.filled())
        };
        chart.draw_series(reference.map(band))?;
        let mut mesh = chart.configure_mesh();
        mesh.disable_y_mesh().max_light_lines(0).bold_line_style(GRID).label_style(FONT);
        mesh.x_labels(8).x_label_formatter(&tick).x_desc(&scale.title).draw()?;
        chart.draw_series(reference.map(|x| PathElement::new([(x, 0.0), (x, rows)], BLACK)))?;
        for (row, dot) in dots.iter().enumerate() {
            let y = rows - 0.5 - row as f64;
            let height = chart.backend_coord(&(0.0, y)).1;
            write(page, &names[row], (labels as i32 - 10, height), HPos::Right, &BLACK)?;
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

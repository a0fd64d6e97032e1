//! Named spots with an interval each way, and a line along those of the front.

use super::canvas::*;
use super::{Chart, Scatter, Standing};
use crate::error::Result;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

const HEIGHT: u32 = 480;

pub(super) fn scatter(about: &Chart, scatter: &Scatter) -> Result<String> {
    render(about, HEIGHT, &|page| {
        let mut chart = ChartBuilder::on(page)
            .margin_top(TOP)
            .margin_right(60)
            .margin_left(6)
            .x_label_area_size(52)
            .y_label_area_size(70)
            .build_cartesian_2d(
                scatter.across.span(scatter.spots.iter().map(|spot| spot.x)),
                about.scale.span(scatter.spots.iter().map(|spot| spot.y)),
            )?;
        let mut mesh = chart.configure_mesh();
        mesh.max_light_lines(0).bold_line_style(GRID).label_style(FONT).x_labels(8).y_labels(7);
        mesh.x_label_formatter(&tick).y_label_formatter(&tick);
        mesh.x_desc(&scatter.across.title).y_desc(&about.scale.title).draw()?;
        let draw = |points: Vec<(f64, f64)>, color: RGBColor| {
            let pixels: Vec<(i32, i32)> = points.iter().map(|point| chart.backend_coord(point)).collect();
            page.draw(&PathElement::new(pixels.clone(), color.stroke_width(1))).map(|()| pixels)
        };
        draw(scatter.front(), PALETTE[0])?;
        for spot in &scatter.spots {
            let (Some(x), Some(y), color) = (spot.x.value, spot.y.value, PALETTE[spot.standing.color()])
            else {
                continue;
            };
            let ((left, right), (low, high)) =
                (spot.x.interval.unwrap_or((x, x)), spot.y.interval.unwrap_or((y, y)));
            draw(vec![(x, low), (x, high)], color)?;
            let center = draw(vec![(left, y), (x, y), (right, y)], color)?[1];
            let fill = if spot.standing == Standing::Unfit { WHITE } else { color };
            page.draw(&Circle::new(center, 5, fill.filled()))?;
            page.draw(&Circle::new(center, 5, color.stroke_width(2)))?;
            write(page, &spot.label, (center.0 + 7, center.1 - 11), HPos::Left, &BLACK)?;
        }
        Ok(())
    })
}

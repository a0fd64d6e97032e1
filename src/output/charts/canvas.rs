//! What all kinds of chart file share: the page, text and colors.

use super::Chart;
use super::labels::shorten;
use crate::error::{Error, Result};
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

pub(super) const WIDTH: u32 = 920;
/// Room for the title.
pub(super) const TOP: u32 = 40;
/// The palette of Okabe and Ito (2008), which people with any common color blindness can tell apart.
pub(super) const PALETTE: [RGBColor; 8] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
    RGBColor(153, 153, 153),
];
pub(super) const GRID: RGBColor = RGBColor(228, 228, 228);
/// Where a value is negligible.
pub(super) const BAND: RGBColor = RGBColor(240, 240, 240);
pub(super) const FONT: (&str, u32) = ("sans-serif", 16);
pub(super) const CHAR_WIDTH: f64 = 7.6;
pub(super) const LONGEST_LABEL: usize = 52;

pub(super) type Page<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub(super) type Drawn = std::result::Result<(), DrawingAreaErrorKind<std::io::Error>>;

pub(super) fn render(chart: &Chart, height: u32, draw: &dyn Fn(&Page) -> Drawn) -> Result<String> {
    let mut svg = String::new();
    let page = SVGBackend::with_string(&mut svg, (WIDTH, height)).into_drawing_area();
    let heading =
        TextStyle::from(("sans-serif", 20, FontStyle::Bold)).pos(Pos::new(HPos::Left, VPos::Center));
    let drawn =
        page.fill(&WHITE).and_then(|()| page.draw_text(&shorten(&chart.title, 88), &heading, (8, 18)));
    drawn
        .and_then(|()| draw(&page))
        .and_then(|()| page.present())
        .map_err(|cause| Error::new(format!("cannot draw a chart: {cause}")))?;
    drop(page);
    // The first element is what a screen reader calls the chart.
    let escaped = |text: &str| text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let name = format!(
        " role=\"img\">\n<title>{}</title>\n<desc>{}</desc>",
        escaped(&chart.title),
        escaped(&chart.caption)
    );
    Ok(crate::output::valid_markup(&svg.replacen('>', &name, 1)))
}

pub(super) fn write(page: &Page, text: &str, at: (i32, i32), align: HPos, color: &RGBColor) -> Drawn {
    page.draw_text(
        &shorten(text, LONGEST_LABEL),
        &TextStyle::from(FONT).color(color).pos(Pos::new(align, VPos::Center)),
        at,
    )
}

/// The pixels that the longest of these labels needs.
pub(super) fn room_for<'a>(labels: impl Iterator<Item = &'a String>) -> u32 {
    (labels.map(|label| label.chars().count().min(LONGEST_LABEL)).max().unwrap_or(0) as f64 * CHAR_WIDTH)
        as u32
        + 20
}

pub(super) fn tick(value: &f64) -> String {
    format!("{}", (value * 1e6).round() / 1e6 + 0.0)
}

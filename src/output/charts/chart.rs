//! A chart, laid out once. One template sets it in the page, as text that wraps and takes the theme, and one in an
//! SVG file.

use super::axis::{Axis, Mark, Scale, rounded};
use super::labels::{shorten, shorten_all};
use crate::error::Result;
use crate::output::templates::render;
use crate::stats::Estimate;
use minijinja::{context, value::Serde};
use serde::Serialize;
use std::collections::HashMap;

/// Those of the palette.
const COLORS: usize = 8;
/// A chart with more rows than this would not be read; the CSV files have them all.
const MOST_ROWS: usize = 120;
/// With more places than this, a line has no dots.
const MOST_DOTTED: usize = 24;
/// A phone has room for so many names below lines, and for so many columns of a heat map.
const MOST_NAMED_PLACES: usize = 4;
const MOST_COLUMNS: usize = 5;
/// The percent of a chart's width and height that a spot's label needs.
const LABEL_ROOM: f64 = 6.0;
const LABEL_WIDTH: f64 = 40.0;
/// In a file: the characters of the title, of a row's label, and of all the names along the axis together.
const TITLE_LETTERS: usize = 88;
const LABEL_LETTERS: usize = 52;
const LETTERS_ACROSS: usize = 96;

#[derive(Clone, Default, Serialize)]
pub(in crate::output) struct Chart {
    /// That of its file.
    pub name: String,
    pub title: String,
    caption: String,
    /// A chart that adds nothing to the findings is only a file.
    is_on_page: bool,
    shape: Shape,
    /// That of the values.
    axis: Axis,
    across: Axis,
    series: Vec<Series>,
    /// Of a heat map: how many columns stand side by side, and the distance that has the deepest color.
    abreast: usize,
    deepest: String,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Shape {
    /// A row for each series, with its one point.
    #[default]
    Forest,
    /// A line through the points of each series.
    Plot,
    HeatMap,
}

#[derive(Clone, Default, Serialize)]
struct Series {
    label: String,
    /// Its place in the palette.
    color: usize,
    has_dots: bool,
    /// `None` where there is no value.
    points: Vec<Option<Point>>,
}

#[derive(Clone, Default, Serialize)]
struct Point {
    /// The height of its label in a plot.
    label_at: f64,
    value: Mark,
    across: Mark,
    label: String,
    /// A hollow dot marks what is not clear.
    is_hollow: bool,
    /// In a heat map: the margin, and the color from -1 to 1.
    margin: Option<String>,
    depth: f64,
}

/// A point of a scatter plot.
pub(in crate::output) struct Spot {
    pub label: String,
    pub x: Estimate,
    pub y: Estimate,
    pub color: usize,
    pub is_hollow: bool,
    /// Whether the line of the first color passes through it.
    pub is_joined: bool,
}

/// The label of a row, that of a place, and the value there.
pub(super) type Cell = (String, String, Estimate);

/// Zero has no sign.
fn with_decimals(number: f64, decimals: usize) -> String {
    let steps = 10_f64.powi(decimals as i32);
    format!("{:.decimals$}", (number * steps).round() / steps + 0.0)
}

/// The places and the rows, in the order in which they first come.
fn pivot(cells: impl IntoIterator<Item = Cell>) -> (Vec<String>, Vec<(String, Vec<Estimate>)>) {
    let (mut places, mut rows): (Vec<String>, Vec<(String, Vec<Estimate>)>) = Default::default();
    let (mut columns, mut lines) = (HashMap::new(), HashMap::new());
    for (row, place, estimate) in cells {
        let column = *columns.entry(place).or_insert_with_key(|place| {
            places.push(place.clone());
            places.len() - 1
        });
        let line = *lines.entry(row).or_insert_with_key(|row| {
            rows.push((row.clone(), Vec::new()));
            rows.len() - 1
        });
        rows[line].1.resize(places.len(), Estimate::default());
        rows[line].1[column] = estimate;
    }
    rows.iter_mut().for_each(|(_, row)| row.resize(places.len(), Estimate::default()));
    (places, rows)
}

/// Each way to fill a chart gives `None` if there is nothing to draw.
impl Chart {
    pub fn new(name: &str, title: impl Into<String>, caption: &str) -> Self {
        Self {
            name: name.into(),
            title: title.into(),
            caption: caption.into(),
            is_on_page: true,
            ..Self::default()
        }
    }

    fn filled(mut self, shape: Shape, axis: Axis, mut series: Vec<Series>) -> Option<Self> {
        if series.len() > MOST_ROWS {
            self.caption += &format!(" Only the first {MOST_ROWS} of {} rows are drawn.", series.len());
            series.truncate(MOST_ROWS);
        }
        series.iter().flat_map(|series| &series.points).flatten().next()?;
        Some(Self { shape, axis, series, ..self })
    }

    /// Each dot has a label, and is filled or hollow.
    pub(super) fn forest(self, scale: &Scale, dots: Vec<(String, Estimate, bool)>) -> Option<Self> {
        let axis = Axis::of_values(scale, dots.iter().map(|&(_, estimate, _)| estimate));
        let row = |(label, estimate, is_filled): (String, Estimate, bool)| {
            let point = axis.mark(estimate).zip(estimate.value).map(|(value, number)| {
                let label = with_decimals(number, if axis.length < 2.0 { 2 } else { 1 });
                Point { value, label, is_hollow: !is_filled, ..Point::default() }
            });
            Series { label, points: vec![point], ..Series::default() }
        };
        let series = dots.into_iter().map(row).collect();
        self.filled(Shape::Forest, axis, series)
    }

    /// It is a heat map if the rows are too many for the colors, or the places' names too many for the axis.
    pub(super) fn lines(self, scale: &Scale, x_title: &str, cells: Vec<Cell>) -> Option<Self> {
        let (places, rows) = pivot(cells.clone());
        let (count, across) = (places.len(), Axis::of_places(x_title, places));
        if rows.len() > COLORS || (count > MOST_NAMED_PLACES && !across.has_numbers()) {
            return self.heat_map(scale, x_title, cells);
        }
        let axis = Axis::of_values(scale, cells.iter().map(|&(_, _, estimate)| estimate));
        let middle = (rows.len() as f64 - 1.0) / 2.0;
        let line = |(color, (label, estimates)): (usize, (String, Vec<Estimate>))| {
            let point = |(place, estimate): (usize, Estimate)| {
                // Side by side, so that one range does not hide another.
                let shift = estimate.interval.map_or(0.0, |_| (color as f64 - middle) * 0.05);
                let across = Mark { at: across.place(place as f64 + shift), range: None };
                Some(Point { value: axis.mark(estimate)?, across, ..Point::default() })
            };
            let points = estimates.into_iter().enumerate().map(point).collect();
            Series { label, color, has_dots: count <= MOST_DOTTED, points }
        };
        let series = rows.into_iter().enumerate().map(line).collect();
        Self { across: across.thinned(), abreast: count, ..self }.filled(Shape::Plot, axis, series)
    }

    pub(super) fn heat_map(self, scale: &Scale, x_title: &str, cells: Vec<Cell>) -> Option<Self> {
        let distance = |estimate: Estimate| Some(estimate.value? - scale.reference.unwrap_or(0.0));
        let reach =
            cells.iter().filter_map(|it| distance(it.2)).map(f64::abs).fold(scale.reach.max(1e-9), f64::max);
        let text =
            |number: f64| with_decimals(number, (2.0 - reach.log10().floor()).clamp(0.0, 2.0) as usize);
        let point = |estimate: Estimate| {
            let (label, margin) = (text(estimate.value?), estimate.margin().map(text));
            Some(Point { label, margin, depth: rounded(distance(estimate)? / reach), ..Point::default() })
        };
        let row = |(label, estimates): (String, Vec<Estimate>)| Series {
            label,
            points: estimates.into_iter().map(point).collect(),
            ..Series::default()
        };
        let (places, rows) = pivot(cells);
        let abreast = places.len().div_ceil(places.len().div_ceil(MOST_COLUMNS).max(1));
        let chart = Self { across: Axis::of_places(x_title, places), abreast, deepest: text(reach), ..self };
        let axis = Axis::of_places(&scale.title, Vec::new());
        chart.filled(Shape::HeatMap, axis, rows.into_iter().map(row).collect())
    }

    /// Spots that lie too close for a label each share that of the one that comes first.
    pub fn scatter(self, up: &Scale, across: &Scale, spots: Vec<Spot>) -> Option<Self> {
        let axis = Axis::of_values(up, spots.iter().map(|spot| spot.y));
        let across = Axis::of_values(across, spots.iter().map(|spot| spot.x));
        let (mut line, mut dots): (Vec<Point>, Vec<(usize, Point)>) = Default::default();
        for Spot { label, x, y, color, is_hollow, is_joined } in spots {
            let Some((value, across)) = axis.mark(y).zip(across.mark(x)) else { continue };
            let mut point = Point { value, across, is_hollow, ..Point::default() };
            line.extend(is_joined.then(|| point.clone()));
            let gap =
                |it: &Point| (it.value.at - point.value.at).abs().max((it.across.at - point.across.at).abs());
            match dots.iter_mut().find(|(_, it)| !it.label.is_empty() && gap(it) < LABEL_ROOM) {
                Some((_, host)) => host.label += &format!(", {label}"),
                None => point.label = label,
            }
            dots.push((color, point));
        }
        space_labels(dots.iter_mut().map(|(_, point)| point).filter(|it| !it.label.is_empty()).collect());
        line.sort_by(|a, b| a.across.at.total_cmp(&b.across.at));
        let line = Series { points: line.into_iter().map(Some).collect(), ..Series::default() };
        let dot =
            |(color, point)| Series { color, has_dots: true, points: vec![Some(point)], ..Series::default() };
        let series = [line].into_iter().chain(dots.into_iter().rev().map(dot)).collect();
        Self { across, ..self }.filled(Shape::Plot, axis, series)
    }

    pub(super) fn on_page_if(self, is_worth_showing: bool) -> Self {
        Self { is_on_page: is_worth_showing, ..self }
    }

    /// Many rows of a heat map over a fine scale cannot be read on a phone.
    pub(super) fn on_page_if_lines(self, is_worth_showing: bool) -> Self {
        Self { is_on_page: is_worth_showing && self.shape == Shape::Plot, ..self }
    }

    /// A file's text cannot wrap, but it has room for all the columns that are numbered.
    pub fn svg(&self) -> Result<String> {
        let mut chart = self.clone();
        if self.across.has_numbers() {
            chart.abreast = self.across.ticks.len();
        } else {
            let labels = chart.across.ticks.iter_mut().map(|(_, label)| label);
            shorten_all(labels.collect(), LETTERS_ACROSS / self.abreast);
        }
        let labels = chart.series.iter_mut().map(|series| &mut series.label);
        shorten_all(labels.filter(|label| !label.is_empty()).collect(), LABEL_LETTERS);
        render(
            "chart.svg",
            context! { chart => Serde(chart), heading => shorten(&self.title, TITLE_LETTERS) },
        )
    }
}

/// A label is wide, so each gets a line of its own unless its spot is far from the other.
fn space_labels(mut points: Vec<&mut Point>) {
    points.sort_by(|a, b| b.value.at.total_cmp(&a.value.at));
    let mut placed: Vec<(f64, f64)> = Vec::new();
    for point in points {
        let near = placed.iter().filter(|(across, _)| (across - point.across.at).abs() < LABEL_WIDTH);
        let height = near.map(|(_, above)| above - LABEL_ROOM).fold(point.value.at, f64::min);
        point.label_at = rounded(height);
        placed.push((point.across.at, height));
    }
}

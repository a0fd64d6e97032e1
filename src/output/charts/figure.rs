//! A chart laid out for the page, in percent of its width. Its words stay text, which wraps and takes the theme.

use super::canvas::tick;
use super::{Chart, Dot, Scale, Scatter, Series, Shape, Standing};
use crate::stats::Estimate;
use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;
use serde::Serialize;
use std::ops::Range;

// What fits a phone.
const MOST_TICKS: usize = 7;
const MOST_NAMED_PLACES: usize = 4;
const MOST_COLUMNS: usize = 5;
/// With more places than this, a line has no dots.
const MOST_DOTTED: usize = 24;

#[derive(Serialize)]
pub(in crate::output) struct Figure<'a> {
    title: &'a str,
    caption: &'a str,
    axis: &'a str,
    layout: Layout<'a>,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Layout<'a> {
    Forest { axis: Axis, rows: Vec<Row<'a>> },
    Lines { axis: Axis, x_title: &'a str, places: Vec<Tick>, has_dots: bool, series: Vec<Line<'a>> },
    HeatMap { x_title: &'a str, blocks: Vec<Block<'a>> },
    Scatter { axis: Axis, across: Axis, x_title: &'a str, front: Vec<[f64; 2]>, spots: Vec<Spot<'a>> },
}

#[derive(Serialize)]
struct Spot<'a> {
    label: &'a str,
    x: Mark,
    y: Mark,
    color: usize,
    is_filled: bool,
}

#[derive(Serialize)]
struct Axis {
    #[serde(skip)]
    span: Range<f64>,
    ticks: Vec<Tick>,
    reference: Option<f64>,
    negligible: Option<Stretch>,
}

#[derive(Serialize)]
struct Tick {
    at: f64,
    label: String,
}

#[derive(Serialize)]
struct Stretch {
    from: f64,
    length: f64,
}

#[derive(Serialize)]
struct Mark {
    at: f64,
    range: Option<Stretch>,
}

#[derive(Serialize)]
struct Row<'a> {
    label: &'a str,
    mark: Option<Mark>,
    value: String,
    is_filled: bool,
}

#[derive(Serialize)]
struct Line<'a> {
    label: &'a str,
    points: Vec<Point>,
}

#[derive(Serialize)]
struct Point {
    x: f64,
    y: Mark,
}

/// Some of a heat map's columns.
#[derive(Serialize)]
struct Block<'a> {
    columns: &'a [String],
    rows: Vec<Cells<'a>>,
}

#[derive(Serialize)]
struct Cells<'a> {
    label: &'a str,
    cells: Vec<Option<Cell>>,
}

#[derive(Serialize)]
struct Cell {
    value: String,
    margin: Option<String>,
    /// From -1 to 1.
    depth: f64,
}

fn rounded(number: f64) -> f64 {
    (number * 100.0).round() / 100.0
}

/// Zero has no sign.
fn with_decimals(number: f64, decimals: usize) -> String {
    let steps = 10_f64.powi(decimals as i32);
    format!("{:.decimals$}", (number * steps).round() / steps + 0.0)
}

impl Axis {
    fn new(scale: &Scale, estimates: impl Iterator<Item = Estimate>) -> Self {
        let mut axis =
            Self { span: scale.span(estimates), ticks: Vec::new(), reference: None, negligible: None };
        let values = RangedCoordf64::from(axis.span.clone()).key_points(MOST_TICKS);
        axis.ticks = values.iter().map(|value| Tick { at: axis.place(*value), label: tick(value) }).collect();
        axis.reference = scale.reference.map(|value| axis.place(value));
        let center = scale.reference.filter(|_| scale.negligible > 0.0);
        axis.negligible =
            center.map(|center| axis.stretch((center - scale.negligible, center + scale.negligible)));
        axis
    }

    fn place(&self, value: f64) -> f64 {
        rounded(100.0 * (value - self.span.start) / (self.span.end - self.span.start))
    }

    fn stretch(&self, (low, high): (f64, f64)) -> Stretch {
        Stretch { from: self.place(low), length: rounded(self.place(high) - self.place(low)) }
    }

    fn mark(&self, estimate: Estimate) -> Option<Mark> {
        Some(Mark {
            at: self.place(estimate.value?),
            range: estimate.interval.map(|ends| self.stretch(ends)),
        })
    }
}

impl Chart {
    pub fn figure(&self) -> Figure<'_> {
        let layout = match &self.shape {
            Shape::Forest(dots) => forest(&self.scale, dots),
            Shape::Lines(series)
                if series.has_numbered_places() || series.places.len() <= MOST_NAMED_PLACES =>
            {
                lines(&self.scale, series)
            }
            Shape::Lines(series) | Shape::HeatMap(series) => heat_map(&self.scale, series),
            Shape::Scatter(spots) => scatter(&self.scale, spots),
        };
        Figure { title: &self.title, caption: &self.caption, axis: &self.scale.title, layout }
    }
}

fn forest<'a>(scale: &Scale, dots: &'a [Dot]) -> Layout<'a> {
    let axis = Axis::new(scale, dots.iter().map(|dot| dot.estimate));
    let decimals = if axis.span.end - axis.span.start < 2.0 { 2 } else { 1 };
    let row = |dot: &'a Dot| Row {
        label: &dot.label,
        mark: axis.mark(dot.estimate),
        value: dot.estimate.value.map_or("-".into(), |value| with_decimals(value, decimals)),
        is_filled: dot.is_filled,
    };
    Layout::Forest { rows: dots.iter().map(row).collect(), axis }
}

fn lines<'a>(scale: &Scale, series: &'a Series) -> Layout<'a> {
    let (axis, places) = (Axis::new(scale, series.estimates()), series.places.len());
    let across = |place: f64| rounded(100.0 * (place + 0.5) / places as f64);
    let line = |(index, (label, estimates)): (usize, &'a (String, Vec<Estimate>))| {
        let point = |(place, estimate): (usize, &Estimate)| {
            // Side by side, so that one range does not hide another.
            let shift = estimate
                .interval
                .map_or(0.0, |_| (index as f64 - (series.rows.len() - 1) as f64 / 2.0) * 0.05);
            Some(Point { x: across(place as f64 + shift), y: axis.mark(*estimate)? })
        };
        Line { label, points: estimates.iter().enumerate().filter_map(point).collect() }
    };
    let widest = series.places.iter().map(String::len).max().unwrap_or(0);
    let most_labels = if widest <= 2 { 2 * MOST_TICKS } else { MOST_TICKS };
    let named = series.places.iter().enumerate().step_by(places.div_ceil(most_labels).max(1));
    Layout::Lines {
        x_title: &series.x_title,
        places: named.map(|(place, label)| Tick { at: across(place as f64), label: label.clone() }).collect(),
        has_dots: places <= MOST_DOTTED,
        series: series.rows.iter().enumerate().map(line).collect(),
        axis,
    }
}

fn heat_map<'a>(scale: &Scale, series: &'a Series) -> Layout<'a> {
    let (reach, decimals) = scale.depth(series);
    let cell = |estimate: &Estimate| {
        Some(Cell {
            value: with_decimals(estimate.value?, decimals),
            margin: estimate.margin().map(|margin| with_decimals(margin, decimals)),
            depth: rounded((estimate.value? - scale.reference.unwrap_or(0.0)) / reach),
        })
    };
    let width = series.places.len().div_ceil(series.places.len().div_ceil(MOST_COLUMNS));
    let block = |(index, columns): (usize, &'a [String])| {
        let places = index * width..index * width + columns.len();
        let row = |(label, estimates): &'a (String, Vec<Estimate>)| Cells {
            label,
            cells: places.clone().map(|place| estimates.get(place).and_then(cell)).collect(),
        };
        Block { columns, rows: series.rows.iter().map(row).collect() }
    };
    Layout::HeatMap {
        x_title: &series.x_title,
        blocks: series.places.chunks(width).enumerate().map(block).collect(),
    }
}

fn scatter<'a>(scale: &Scale, scatter: &'a Scatter) -> Layout<'a> {
    let axis = Axis::new(scale, scatter.spots.iter().map(|spot| spot.y));
    let across = Axis::new(&scatter.across, scatter.spots.iter().map(|spot| spot.x));
    let spots = scatter.spots.iter().filter_map(|spot| {
        let (color, is_filled) = (spot.standing.color(), spot.standing != Standing::Unfit);
        Some(Spot { label: &spot.label, x: across.mark(spot.x)?, y: axis.mark(spot.y)?, color, is_filled })
    });
    Layout::Scatter {
        x_title: &scatter.across.title,
        front: scatter.front().into_iter().map(|(x, y)| [across.place(x), axis.place(y)]).collect(),
        spots: spots.collect(),
        axis,
        across,
    }
}

//! A chart laid out in percent of its plot. One template sets that in the page, as text that wraps and takes the
//! theme, and one in an SVG file.

use super::labels::{distinct, shorten};
use super::{Chart, Dot, Scale, Scatter, Series, Shape, Standing};
use crate::error::Result;
use crate::output::templates::render;
use crate::stats::Estimate;
use minijinja::{context, value::Serde};
use serde::Serialize;
use std::ops::Range;

const MOST_TICKS: usize = 7;
/// With more places than this, a line has no dots.
const MOST_DOTTED: usize = 24;

/// How much a layout has room for.
#[derive(Clone, Copy)]
struct Room {
    named_places: usize,
    /// Of a heat map, if they have names and if they have numbers.
    columns: [usize; 2],
    /// The characters of a row's label, and of all the names along the axis together.
    label: usize,
    across: usize,
}

const PHONE: Room = Room { named_places: 4, columns: [5, 5], label: usize::MAX, across: usize::MAX };
const FILE: Room = Room { named_places: 6, columns: [6, 120], label: 52, across: 96 };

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
    Forest { axis: Axis, rows: Vec<Row> },
    Lines { axis: Axis, x_title: &'a str, places: Vec<Tick>, has_dots: bool, series: Vec<Line> },
    HeatMap { x_title: &'a str, blocks: Vec<Block>, deepest: String },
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
struct Row {
    label: String,
    mark: Option<Mark>,
    value: String,
    is_filled: bool,
}

#[derive(Serialize)]
struct Line {
    label: String,
    points: Vec<Point>,
}

#[derive(Serialize)]
struct Point {
    x: f64,
    y: Mark,
}

/// Some of a heat map's columns.
#[derive(Serialize)]
struct Block {
    columns: Vec<String>,
    rows: Vec<Cells>,
}

#[derive(Serialize)]
struct Cells {
    label: String,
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

/// The multiples in `span` of the smallest step of 1, 2 or 5 times a power of ten that gives few enough.
fn round_values(span: &Range<f64>) -> impl Iterator<Item = f64> {
    let least = (span.end - span.start) / MOST_TICKS as f64;
    let power = libm::exp10(libm::log10(least).floor());
    let step = [1.0, 2.0, 5.0]
        .map(|factor| factor * power)
        .into_iter()
        .find(|&step| step > least)
        .unwrap_or(10.0 * power);
    ((span.start / step).ceil() as i64..=(span.end / step).floor() as i64)
        .map(move |index| index as f64 * step)
}

impl Axis {
    fn new(scale: &Scale, estimates: impl Iterator<Item = Estimate>) -> Self {
        let mut axis =
            Self { span: scale.span(estimates), ticks: Vec::new(), reference: None, negligible: None };
        let label = |value: f64| ((value * 1e6).round() / 1e6 + 0.0).to_string();
        axis.ticks = round_values(&axis.span)
            .map(|value| Tick { at: axis.place(value), label: label(value) })
            .collect();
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
    /// For the page.
    pub fn figure(&self) -> Figure<'_> {
        self.laid_out(PHONE)
    }

    pub fn svg(&self) -> Result<String> {
        let heading = shorten(&self.title, 88);
        render("chart.svg", context! { chart => Serde(self.laid_out(FILE)), heading })
    }

    fn laid_out(&self, room: Room) -> Figure<'_> {
        let layout = match &self.shape {
            Shape::Forest(dots) => forest(&self.scale, dots, room),
            Shape::Lines(series)
                if series.has_numbered_places() || series.places.len() <= room.named_places =>
            {
                lines(&self.scale, series, room)
            }
            Shape::Lines(series) | Shape::HeatMap(series) => heat_map(&self.scale, series, room),
            Shape::Scatter(spots) => scatter(&self.scale, spots),
        };
        Figure { title: &self.title, caption: &self.caption, axis: &self.scale.title, layout }
    }
}

fn forest<'a>(scale: &Scale, dots: &[Dot], room: Room) -> Layout<'a> {
    let axis = Axis::new(scale, dots.iter().map(|dot| dot.estimate));
    let decimals = if axis.span.end - axis.span.start < 2.0 { 2 } else { 1 };
    let row = |(dot, label): (&Dot, String)| Row {
        label,
        mark: axis.mark(dot.estimate),
        value: dot.estimate.value.map_or("-".into(), |value| with_decimals(value, decimals)),
        is_filled: dot.is_filled,
    };
    let labels = distinct(dots.iter().map(|dot| &dot.label), room.label);
    Layout::Forest { rows: dots.iter().zip(labels).map(row).collect(), axis }
}

impl Series {
    fn labeled_rows(&self, room: Room) -> Vec<(String, &[Estimate])> {
        let labels = distinct(self.rows.iter().map(|(label, _)| label), room.label);
        labels.into_iter().zip(self.rows.iter().map(|(_, estimates)| &estimates[..])).collect()
    }

    /// `abreast` of them share the `across` characters.
    fn place_labels(&self, across: usize, abreast: usize) -> Vec<String> {
        distinct(self.places.iter(), if self.has_numbered_places() { across } else { across / abreast })
    }
}

fn lines<'a>(scale: &Scale, series: &'a Series, room: Room) -> Layout<'a> {
    let (axis, places) = (Axis::new(scale, series.estimates()), series.places.len());
    let across = |place: f64| rounded(100.0 * (place + 0.5) / places as f64);
    let line = |(index, (label, estimates)): (usize, (String, &[Estimate]))| {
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
    let named = series
        .place_labels(room.across, places)
        .into_iter()
        .enumerate()
        .step_by(places.div_ceil(most_labels));
    Layout::Lines {
        x_title: &series.x_title,
        places: named.map(|(place, label)| Tick { at: across(place as f64), label }).collect(),
        has_dots: places <= MOST_DOTTED,
        series: series.labeled_rows(room).into_iter().enumerate().map(line).collect(),
        axis,
    }
}

fn heat_map<'a>(scale: &Scale, series: &'a Series, room: Room) -> Layout<'a> {
    let (reach, decimals) = scale.depth(series);
    let cell = |estimate: &Estimate| {
        Some(Cell {
            value: with_decimals(estimate.value?, decimals),
            margin: estimate.margin().map(|margin| with_decimals(margin, decimals)),
            depth: rounded((estimate.value? - scale.reference.unwrap_or(0.0)) / reach),
        })
    };
    let (places, rows) = (series.places.len(), series.labeled_rows(room));
    let width = places.div_ceil(places.div_ceil(room.columns[usize::from(series.has_numbered_places())]));
    let block = |(index, columns): (usize, &[String])| {
        let places = index * width..index * width + columns.len();
        let row = |(label, estimates): &(String, &[Estimate])| Cells {
            label: label.clone(),
            cells: places.clone().map(|place| estimates.get(place).and_then(cell)).collect(),
        };
        Block { columns: columns.to_vec(), rows: rows.iter().map(row).collect() }
    };
    let columns = series.place_labels(room.across, width);
    Layout::HeatMap {
        x_title: &series.x_title,
        deepest: with_decimals(reach, decimals),
        blocks: columns.chunks(width).enumerate().map(block).collect(),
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

//! What a chart shows, before it is laid out.

use crate::stats::Estimate;
use crate::study::lowest_first;
use std::ops::Range;

/// Those of the palette.
const COLORS: usize = 8;
/// A chart with more rows than this would not be read; the CSV files have them all.
const MOST_ROWS: usize = 120;
/// The part of a chart's width and height that a spot's label needs.
const LABEL_ROOM: f64 = 0.06;

pub(in crate::output) struct Chart {
    /// That of its file.
    pub name: String,
    pub title: String,
    pub caption: String,
    pub scale: Scale,
    pub shape: Shape,
    /// A chart that adds nothing to the findings is only a file.
    pub is_on_page: bool,
}

/// The axis of the values.
#[derive(Clone, Default)]
pub(in crate::output) struct Scale {
    pub title: String,
    pub reference: Option<f64>,
    /// How far it reaches at least to both sides of the reference, so that a trifle does not fill the chart.
    pub reach: f64,
    /// How far from the reference a value is negligible.
    pub negligible: f64,
}

pub(in crate::output) enum Shape {
    Forest(Vec<Dot>),
    Lines(Series),
    HeatMap(Series),
    Scatter(Scatter),
}

/// The chart's own scale is the upward one.
pub(in crate::output) struct Scatter {
    pub across: Scale,
    pub spots: Vec<Spot>,
}

pub(in crate::output) struct Spot {
    pub label: String,
    pub x: Estimate,
    pub y: Estimate,
    pub standing: Standing,
}

#[derive(Clone, Copy, PartialEq)]
pub(in crate::output) enum Standing {
    Winner { is_on_front: bool },
    OnFront,
    Beaten,
    Unfit,
    Start,
}

impl Standing {
    /// Its place in the palette.
    pub fn color(self) -> usize {
        match self {
            Self::Winner { .. } => 1,
            Self::OnFront => 0,
            Self::Beaten | Self::Unfit => 7,
            Self::Start => 6,
        }
    }
}

impl Scatter {
    /// Spots that lie too close for a label each share that of the one that is drawn last.
    fn join_labels(&mut self, up: &Scale) {
        let width = |span: Range<f64>| span.end - span.start;
        let across = LABEL_ROOM * width(self.across.span(self.spots.iter().map(|spot| spot.x)));
        let upward = LABEL_ROOM * width(up.span(self.spots.iter().map(|spot| spot.y)));
        let gap = |a: Estimate, b: Estimate| a.value.zip(b.value).map_or(0.0, |(a, b)| (a - b).abs());
        for own in (0..self.spots.len()).rev() {
            let (earlier, later) = self.spots.split_at_mut(own + 1);
            let spot = &mut earlier[own];
            let is_near = |it: &&mut Spot| {
                !it.label.is_empty() && gap(it.x, spot.x) < across && gap(it.y, spot.y) < upward
            };
            if let Some(host) = later.iter_mut().rfind(is_near) {
                host.label = format!("{}, {}", host.label, std::mem::take(&mut spot.label));
            }
        }
    }

    /// From left to right.
    pub fn front(&self) -> Vec<(f64, f64)> {
        let spots = self.spots.iter().filter(|spot| {
            matches!(spot.standing, Standing::Winner { is_on_front: true } | Standing::OnFront)
        });
        lowest_first(spots.filter_map(|spot| spot.x.value.zip(spot.y.value)).collect(), |&(x, _)| x)
    }
}

pub(in crate::output) struct Dot {
    pub label: String,
    pub estimate: Estimate,
    /// A hollow dot marks what is not clear.
    pub is_filled: bool,
}

/// Values of several series at the same places.
pub(in crate::output) struct Series {
    pub x_title: String,
    pub places: Vec<String>,
    pub rows: Vec<(String, Vec<Estimate>)>,
}

impl Series {
    pub fn estimates(&self) -> impl Iterator<Item = Estimate> {
        self.rows.iter().flat_map(|(_, estimates)| estimates.iter().copied())
    }

    /// Names must all be shown, but a scale of numbers can skip some.
    pub fn has_numbered_places(&self) -> bool {
        self.places.iter().all(|label| label.parse::<f64>().is_ok())
    }
}

impl Shape {
    /// Lines while each series can have a color of its own, else a heat map.
    pub fn of_series(series: Series) -> Self {
        if series.rows.len() <= COLORS { Self::Lines(series) } else { Self::HeatMap(series) }
    }
}

impl Scale {
    pub fn about_zero(title: impl Into<String>, reach: f64) -> Self {
        Self { title: title.into(), reference: Some(0.0), reach, negligible: 0.0 }
    }

    /// A range that holds every value and bound, with some air.
    pub fn span(&self, estimates: impl Iterator<Item = Estimate>) -> Range<f64> {
        let numbers =
            estimates.flat_map(|it| it.interval.into_iter().flat_map(<[f64; 2]>::from).chain(it.value));
        let reached =
            self.reference.into_iter().flat_map(|center| [center - self.reach, center + self.reach]);
        let (low, high) = numbers
            .chain(reached)
            .fold((f64::MAX, f64::MIN), |(low, high), number| (low.min(number), high.max(number)));
        match high - low {
            width if width > 1e-9 => low - width * 0.06..high + width * 0.06,
            width if width >= 0.0 => low - 1.0..high + 1.0,
            _ => 0.0..1.0,
        }
    }

    /// The distance from the reference that has the deepest color, and the decimals that suit it.
    pub fn depth(&self, series: &Series) -> (f64, usize) {
        let distances =
            series.estimates().filter_map(|it| Some((it.value? - self.reference.unwrap_or(0.0)).abs()));
        let reach = distances.fold(self.reach.max(1e-9), f64::max);
        (reach, (2.0 - reach.log10().floor()).clamp(0.0, 2.0) as usize)
    }
}

impl Chart {
    /// `None` if there is nothing to draw.
    pub fn new(
        name: &str,
        title: impl Into<String>,
        caption: &str,
        scale: Scale,
        mut shape: Shape,
    ) -> Option<Self> {
        debug_assert!(crate::store::chart_names().any(|known| known == name));
        let (rows, has_values) = match &mut shape {
            Shape::Forest(dots) => {
                let rows = dots.len();
                dots.truncate(MOST_ROWS);
                (rows, dots.iter().any(|dot| dot.estimate.value.is_some()))
            }
            Shape::Lines(series) | Shape::HeatMap(series) => {
                let rows = series.rows.len();
                series.rows.truncate(MOST_ROWS);
                (rows, series.estimates().any(|estimate| estimate.value.is_some()))
            }
            Shape::Scatter(scatter) => {
                scatter.join_labels(&scale);
                (0, !scatter.spots.is_empty())
            }
        };
        let cut =
            (rows > MOST_ROWS).then(|| format!(" Only the first {MOST_ROWS} of {rows} rows are drawn."));
        let (name, caption) = (name.to_owned(), caption.to_owned() + &cut.unwrap_or_default());
        has_values.then(|| Self { name, title: title.into(), caption, scale, shape, is_on_page: true })
    }

    pub fn on_page_if(self, is_worth_showing: bool) -> Self {
        Self { is_on_page: self.is_on_page && is_worth_showing, ..self }
    }

    /// Many rows of a heat map over a fine scale cannot be read on a phone.
    pub fn on_page_if_lines(self) -> Self {
        let is_lines = matches!(self.shape, Shape::Lines(_));
        self.on_page_if(is_lines)
    }
}

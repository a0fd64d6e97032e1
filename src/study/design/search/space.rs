//! The points to choose from: one value on each axis. There may be far too many to list.

use rand::RngExt;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64Mcg;

/// For each axis, the position of its value.
pub(in crate::study) type Point = Vec<u16>;

/// A group for each value of an axis. Values in one group are expected to act alike.
pub(in crate::study) type Grouping = Vec<u16>;

pub(in crate::study) struct Axis {
    pub values: u16,
    /// The value that is no change.
    pub home: Option<u16>,
    /// Coarser than the values themselves, the coarsest first.
    pub groupings: Vec<Grouping>,
    /// Whether neighbors are alike.
    pub is_ordered: bool,
    /// Whether it only says more about the change on another axis, and so is none itself.
    pub is_detail: bool,
}

impl Axis {
    /// Of numbers in rising order, which fall into halves, quarters and so on.
    pub fn ordered(values: u16, home: Option<u16>) -> Self {
        let counts = (1..7).map(|halvings| 1u32 << halvings).filter(|&groups| groups < values.into());
        let split = |groups: u32| {
            let group = move |value: u16| (u32::from(value) * groups / u32::from(values)) as u16;
            (0..values).map(group).collect()
        };
        Self { values, home, groupings: counts.map(split).collect(), is_ordered: true, is_detail: false }
    }

    pub fn is_change(&self, value: u16) -> bool {
        !self.is_detail && self.home != Some(value)
    }

    /// How many of its values are no change.
    pub fn free_values(&self) -> u16 {
        if self.is_detail { self.values } else { self.home.is_some().into() }
    }

    fn other_than(&self, value: u16, random: &mut Pcg64Mcg) -> u16 {
        (value + random.random_range(1..self.values.max(2))) % self.values
    }
}

/// Says what can be played.
pub(in crate::study) trait Playable: Sync {
    fn allows(&self, point: &[u16]) -> bool;
    /// The same rules, without the changes that can have no effect.
    fn simplified(&self, point: Point) -> Point;
}

pub(in crate::study) struct Space {
    pub axes: Vec<Axis>,
    pub max_changes: usize,
}

impl Space {
    pub fn changes(&self, point: &[u16]) -> usize {
        self.axes.iter().zip(point).filter(|&(axis, &value)| axis.is_change(value)).count()
    }

    /// Playable or not.
    pub fn size(&self) -> f64 {
        let mut by_changes = vec![0.0; self.max_changes + 1];
        by_changes[0] = 1.0;
        for axis in &self.axes {
            let homes = f64::from(axis.free_values());
            for changes in (0..by_changes.len()).rev() {
                let fewer = changes.checked_sub(1).map_or(0.0, |fewer| by_changes[fewer]);
                by_changes[changes] = by_changes[changes] * homes + fewer * (f64::from(axis.values) - homes);
            }
        }
        by_changes.iter().sum()
    }

    pub fn every_point(&self) -> Vec<Point> {
        let mut starts = vec![Point::new()];
        for (place, axis) in self.axes.iter().enumerate() {
            let forced = self.axes[place + 1..].iter().filter(|later| later.free_values() == 0).count();
            for start in std::mem::take(&mut starts) {
                let longer = (0..axis.values).map(|value| [&start[..], &[value]].concat());
                starts.extend(longer.filter(|start| self.changes(start) + forced <= self.max_changes));
            }
        }
        starts
    }

    /// With as few changes as there can be.
    pub fn plainest(&self) -> Point {
        self.axes.iter().map(|axis| axis.home.unwrap_or(0)).collect()
    }

    /// Each axis gets a value at random with this `chance`, and else stays at home.
    pub fn any_point(&self, chance: f64, random: &mut Pcg64Mcg) -> Point {
        let mut value = |axis: &Axis| match axis.home {
            Some(home) if !random.random_bool(chance) => home,
            _ => random.random_range(0..axis.values),
        };
        let point = self.axes.iter().map(&mut value).collect();
        self.within_limit(point, None, random)
    }

    /// Differs on one axis or two, since a step along a constraint needs two.
    pub fn neighbor(&self, point: &[u16], random: &mut Pcg64Mcg) -> Point {
        let (mut point, mut place) = (point.to_vec(), 0);
        for _ in 0..random.random_range(1..=2u8) {
            place = random.random_range(0..self.axes.len());
            let (axis, value) = (&self.axes[place], point[place]);
            let stride = 1 + axis.values / 16;
            point[place] = match random.random_range(0..4u8) {
                0 if axis.is_ordered => value.saturating_sub(stride),
                1 if axis.is_ordered => (value + stride).min(axis.values - 1),
                _ => axis.other_than(value, random),
            };
        }
        self.within_limit(point, Some(place), random)
    }

    /// Undoes changes at random, and that on the `spared` axis last.
    fn within_limit(&self, mut point: Point, spared: Option<usize>, random: &mut Pcg64Mcg) -> Point {
        let excess = self.changes(&point).saturating_sub(self.max_changes);
        if excess > 0 {
            let is_away = |&place: &usize| self.axes[place].home.is_some_and(|home| home != point[place]);
            let mut away: Vec<usize> =
                (0..point.len()).filter(is_away).filter(|&place| Some(place) != spared).collect();
            away.shuffle(random);
            for place in away.into_iter().chain(spared).take(excess) {
                point[place] = self.axes[place].home.unwrap_or(point[place]);
            }
        }
        point
    }
}

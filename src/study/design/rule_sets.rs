//! The rule sets that a spec spans, as points of a space.

use super::DesignSpec;
use super::search::{Axis, Playable, Point, Space};
use super::spec::Varied;
use super::stages::Entrant;
use crate::error::{Error, Result, refuse};
use crate::input::{Node, listed};
use crate::rules::{Effect, Options, Rules};
use crate::study::idle::why_idle_among;

pub(super) struct RuleSets<'a> {
    spec: &'a DesignSpec,
    pub space: Space,
    /// By axis and value.
    nodes: Vec<Vec<Node>>,
    /// By axis, if it is about a rank that the starting rules lack: the axis that stands for adding that rank.
    adding_axes: Vec<Option<usize>>,
}

/// One departure from the starting rules.
#[derive(Clone)]
pub(crate) struct RuleChange {
    pub key: String,
    pub value: String,
    /// As `key=value`. A new rank is one change, with all that is varied about it.
    pub settings: Vec<String>,
    /// The design's rules with this one undone, if they can be played.
    pub without: Option<Options>,
}

impl RuleChange {
    /// That of the variant in which it is undone.
    pub fn name_without(&self) -> String {
        format!("without {}", self.settings.join(", "))
    }
}

/// The rank that a key in its standard spelling is about, and what it says of it.
fn rank_and_field(key: &str) -> Option<(&str, &str)> {
    let (table, rest) = key.split_once('.')?;
    Some(rest.split_once('.').unwrap_or((rest, table)))
}

/// That of its copies, or else the first that is about it.
fn adding_axis(spec: &DesignSpec, varied: &Varied) -> Option<usize> {
    let (name, _) = rank_and_field(&varied.key)?;
    let parts = || spec.vary.iter().map(|other| rank_and_field(&other.key));
    let first = || parts().position(|other| other.is_some_and(|(rank, _)| rank == name));
    let is_new = spec.rules.ranks().all(|(_, rank)| rank.name != name);
    parts().position(|other| other == Some((name, "copies"))).or_else(first).filter(|_| is_new)
}

fn axis(varied: &Varied, start: &Options) -> Axis {
    let no_copies =
        || rank_and_field(&varied.key).filter(|(_, field)| *field == "copies").map(|_| "0".to_owned());
    let (values, own) = (varied.values.len() as u16, start.get(&varied.key).or_else(no_copies));
    let home = varied.values.iter().position(|value| Some(value) == own.as_ref()).map(|home| home as u16);
    if varied.values.iter().all(|value| value.parse::<u32>().is_ok()) {
        return Axis::ordered(values, home);
    }
    // Effects that differ only in their number are alike.
    let mut kinds = Vec::new();
    let mut group = |value: &String| {
        let kind = value.parse::<Effect>().ok()?.kind();
        kinds.extend((!kinds.contains(&kind)).then_some(kind));
        kinds.iter().position(|&known| known == kind).map(|group| group as u16)
    };
    let by_kind: Option<Vec<u16>> = varied.values.iter().map(&mut group).collect();
    let groupings = by_kind.into_iter().filter(|_| kinds.len() < varied.values.len()).collect();
    Axis { values, home, groupings, is_ordered: false, is_detail: false }
}

impl<'a> RuleSets<'a> {
    pub fn new(spec: &'a DesignSpec) -> Result<Self> {
        let adding_axes: Vec<Option<usize>> =
            spec.vary.iter().map(|varied| adding_axis(spec, varied)).collect();
        let axis = |(place, varied): (usize, &Varied)| Axis {
            is_detail: adding_axes[place].is_some_and(|adding| adding != place),
            ..axis(varied, &spec.rules)
        };
        let axes: Vec<Axis> = spec.vary.iter().enumerate().map(axis).collect();
        let max_changes = spec.max_changes.unwrap_or(usize::MAX).min(axes.len());
        let forced = spec.vary.iter().zip(&axes).filter(|(_, axis)| axis.free_values() == 0);
        let forced: Vec<String> = forced.map(|(varied, _)| format!("`{}`", varied.key)).collect();
        if forced.len() > max_changes {
            refuse!(
                "--max-changes is {max_changes}, but every rule set changes {}; add the starting rules' own values to \
                 --vary, or allow more changes",
                listed(&forced, "and")
            );
        }
        let nodes = spec.vary.iter().map(|it| it.values.iter().map(|value| Node::new(value, "")).collect());
        Ok(Self { spec, space: Space { axes, max_changes }, nodes: nodes.collect(), adding_axes })
    }

    pub fn options(&self, point: &[u16]) -> Result<Options> {
        self.options_without(point, None)
    }

    /// The starting rules, and then these finalists.
    pub fn entrants(&self, finalists: &[Point]) -> Result<Vec<Entrant>> {
        let finalist =
            |(place, point): (u32, &Point)| Ok((format!("finalist {place}"), self.options(point)?));
        let start = ("the starting rules".to_owned(), self.spec.rules.clone());
        [Ok(start)].into_iter().chain((1..).zip(finalists).map(finalist)).collect()
    }

    /// With the `undone` axis as in the starting rules.
    fn options_without(&self, point: &[u16], undone: Option<usize>) -> Result<Options> {
        let mut options = self.spec.rules.clone();
        let kept =
            (0..point.len()).filter(|&axis| Some(axis) != undone && !self.is_left_out(point, axis, undone));
        options.set_stored(
            kept.map(|axis| (&*self.spec.vary[axis].key, &self.nodes[axis][usize::from(point[axis])])),
        )?;
        Ok(options)
    }

    /// Whether the axis is about a new rank that is not added after all.
    fn is_left_out(&self, point: &[u16], axis: usize, undone: Option<usize>) -> bool {
        self.adding_axes[axis]
            .is_some_and(|adding| Some(adding) == undone || !self.space.axes[adding].is_change(point[adding]))
    }

    /// One for each axis on which it departs from the starting rules.
    pub fn changes(&self, point: &[u16]) -> Vec<RuleChange> {
        let setting =
            |axis: usize| (&self.spec.vary[axis].key, &self.spec.vary[axis].values[usize::from(point[axis])]);
        let change = |axis: usize| {
            let own = (0..point.len()).filter(|&other| self.adding_axes[other].unwrap_or(other) == axis);
            let settings = own.map(setting).map(|(key, value)| format!("{key}={value}")).collect();
            let without = self.options_without(point, Some(axis)).and_then(|it| self.playable(it)).ok();
            RuleChange { key: setting(axis).0.clone(), value: setting(axis).1.clone(), settings, without }
        };
        (0..point.len()).filter(|&axis| self.space.axes[axis].is_change(point[axis])).map(change).collect()
    }

    /// Refuses them unless they can be played at every table size.
    fn playable(&self, options: Options) -> Result<Options> {
        for table in &self.spec.tables {
            options.check(table.players)?;
            // Compiling takes longer, and only this option can still fail it.
            if !options.table_changes.is_empty() {
                Rules::compile(options.clone(), table.players)?;
            }
        }
        Ok(options)
    }

    pub fn none_playable(&self) -> Error {
        let reason = self.options(&self.space.plainest()).and_then(|options| self.playable(options)).err();
        let error =
            Error::input("found no rule set that can be played; vary other values, or change --players");
        reason.into_iter().fold(error, |error, reason| error.advise(format!("In the first one, {reason}.")))
    }

    /// Words to follow "has no effect", if it has none at any table.
    fn why_idle(&self, axis: usize, options: &Options) -> Option<String> {
        let (key, mut reason) = (&self.spec.vary[axis].key, None);
        let is_about_points =
            key == "knockout_points" || rank_and_field(key).is_some_and(|(_, field)| field == "points");
        if is_about_points && !options.is_match() {
            return Some("without `match_to`".into());
        }
        for table in &self.spec.tables {
            reason = Some(why_idle_among(&table.all_bots(), key, options, table.players)?);
        }
        reason
    }

    /// A sentence for each option that has no effect in any of these points.
    pub fn idle_remarks(&self, points: &[Point]) -> Vec<String> {
        let remark = |(axis, varied): (usize, &Varied)| {
            let mut reason = None;
            for point in points {
                reason = Some(self.why_idle(axis, &self.options(point).ok()?)?);
            }
            Some(format!("`{}` has no effect {}.", varied.key, reason?))
        };
        self.spec.vary.iter().enumerate().filter_map(remark).collect()
    }
}

impl Playable for RuleSets<'_> {
    fn allows(&self, point: &[u16]) -> bool {
        self.options(point).and_then(|options| self.playable(options)).is_ok()
    }

    fn simplified(&self, mut point: Point) -> Point {
        let mut options = self.options(&point);
        for (axis, plain) in self.space.plainest().into_iter().enumerate() {
            let is_idle = |options: &Options| {
                self.is_left_out(&point, axis, None) || self.why_idle(axis, options).is_some()
            };
            if point[axis] != plain && options.as_ref().is_ok_and(is_idle) {
                point[axis] = plain;
                options = self.options(&point);
            }
        }
        point
    }
}

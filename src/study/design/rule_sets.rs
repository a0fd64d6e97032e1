//! The rule sets that a brief spans, as points of a space.

use super::Brief;
use super::brief::Varied;
use super::search::{Axis, Judge, Point, Space};
use crate::error::{Error, Result, refuse};
use crate::input::{Node, listed};
use crate::rules::{Effect, Options, Rules};

pub(super) struct RuleSets<'a> {
    brief: &'a Brief,
    pub space: Space,
    /// By axis and value.
    nodes: Vec<Vec<Node>>,
}

fn axis(varied: &Varied, start: &Options) -> Axis {
    let (values, own) = (varied.values.len() as u16, start.get(&varied.key));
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
    Axis { values, home, groupings, is_ordered: false }
}

impl<'a> RuleSets<'a> {
    pub fn new(brief: &'a Brief) -> Result<Self> {
        let axes: Vec<Axis> = brief.vary.iter().map(|varied| axis(varied, &brief.rules)).collect();
        let max_changes = brief.max_changes.unwrap_or(usize::MAX).min(axes.len());
        let forced = brief.vary.iter().zip(&axes).filter(|(_, axis)| axis.home.is_none());
        let forced: Vec<String> = forced.map(|(varied, _)| format!("`{}`", varied.key)).collect();
        if forced.len() > max_changes {
            refuse!(
                "--max-changes is {max_changes}, but every rule set changes {}; add the starting rules' own values to \
                 --vary, or allow more changes",
                listed(&forced, "and")
            );
        }
        let nodes = brief.vary.iter().map(|it| it.values.iter().map(|value| Node::new(value, "")).collect());
        Ok(Self { brief, space: Space { axes, max_changes }, nodes: nodes.collect() })
    }

    pub fn options(&self, point: &[u16]) -> Result<Options> {
        self.options_without(point, None)
    }

    /// With the `undone` axis as in the starting rules.
    pub fn options_without(&self, point: &[u16], undone: Option<usize>) -> Result<Options> {
        let mut options = self.brief.rules.clone();
        let kept = (0..point.len()).filter(|&axis| Some(axis) != undone);
        options.set_all(
            kept.map(|axis| (&*self.brief.vary[axis].key, &self.nodes[axis][usize::from(point[axis])])),
        )?;
        Ok(options)
    }

    /// The axes on which it departs from the starting rules.
    pub fn changed_axes(&self, point: &[u16]) -> Vec<usize> {
        (0..point.len()).filter(|&axis| self.space.axes[axis].home != Some(point[axis])).collect()
    }

    /// Refuses them unless they can be played at every table size.
    pub fn playable(&self, options: Options) -> Result<Options> {
        for table in &self.brief.tables {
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

    fn is_idle(&self, axis: usize, options: &Options) -> bool {
        let key = &self.brief.vary[axis].key;
        self.brief.tables.iter().all(|table| options.why_idle(key, table.players).is_some())
    }

    /// A sentence for each option that has no effect in any of these points.
    pub fn idle_remarks(&self, points: &[Point]) -> Vec<String> {
        let remark = |(axis, varied): (usize, &Varied)| {
            let mut reason = None;
            for point in points {
                let options = self.options(point).ok().filter(|options| self.is_idle(axis, options))?;
                reason = options.why_idle(&varied.key, self.brief.tables[0].players);
            }
            Some(format!("`{}` has no effect {}.", varied.key, reason?))
        };
        self.brief.vary.iter().enumerate().filter_map(remark).collect()
    }
}

impl Judge for RuleSets<'_> {
    fn allows(&self, point: &[u16]) -> bool {
        self.options(point).and_then(|options| self.playable(options)).is_ok()
    }

    fn simplified(&self, mut point: Point) -> Point {
        let mut options = self.options(&point);
        for (axis, plain) in self.space.plainest().into_iter().enumerate() {
            if point[axis] != plain && options.as_ref().is_ok_and(|options| self.is_idle(axis, options)) {
                point[axis] = plain;
                options = self.options(&point);
            }
        }
        point
    }
}

//! The points to measure afresh, and the order in which they may win.

use super::Point;
use super::surrogate::{Prospect, Surrogate};
use crate::study::order::best_first;

/// The chance to fit from which a point is a candidate, and from which it is a safe one.
const LIKELY: f64 = 0.5;
const SAFE: f64 = 0.99;
/// What is taken off a point's worth for its uncertainty, and for the risk that it does not fit.
const CAUTION: f64 = 0.5;
/// In spreads of the first goal: just enough for the simpler of two equals to win.
const CHANGE_COST: f64 = 0.01;

/// At most `count`. The first is the best bet; each later one may win if those before it turn out not to fit.
pub(super) fn choose(surrogate: &Surrogate, count: usize) -> Vec<Point> {
    let (prospects, order) = (&surrogate.prospects, ranking(surrogate));
    let mut chosen: Vec<usize> = order.iter().copied().take(2).collect();
    let safe = order.iter().copied().find(|&it| prospects[it].chance() > SAFE);
    chosen.extend(safe.filter(|safe| !chosen.contains(safe)));
    let front = front(surrogate);
    while let Some(next) = farthest(surrogate, &front, &chosen).filter(|_| chosen.len() < count) {
        chosen.push(next);
    }
    let rest: Vec<usize> = order.iter().copied().filter(|it| !chosen.contains(it)).collect();
    chosen.extend(rest);
    chosen.truncate(count);
    order.iter().filter(|it| chosen.contains(it)).map(|&it| prospects[it].point.clone()).collect()
}

/// Those that are likely to fit, by what they are worth with that risk; then the rest, the nearest first.
fn ranking(surrogate: &Surrogate) -> Vec<usize> {
    let aim = surrogate.main_aim();
    let is_likely = |it: &Prospect| it.chance() > LIKELY;
    let worth = |it: &Prospect| {
        let (worth, changes) = (it.worth(&aim), surrogate.problem.space.changes(&it.point));
        worth.mean - CAUTION * (worth.deviation() - it.log_chance()) - CHANGE_COST * changes as f64
    };
    let score = |it: &Prospect| match is_likely(it) {
        true => worth(it),
        false => it.chance() - it.miss,
    };
    let order = best_first(&surrogate.prospects.iter().map(score).collect::<Vec<_>>());
    let (likely, others): (Vec<usize>, Vec<usize>) =
        order.into_iter().partition(|&it| is_likely(&surrogate.prospects[it]));
    [likely, others].concat()
}

/// What a point can be counted on for, by goal, in spreads.
fn assured(surrogate: &Surrogate, prospect: usize) -> Vec<f64> {
    let merits = surrogate.prospects[prospect].merits.iter().zip(&surrogate.spreads);
    merits.map(|(merit, spread)| (merit.mean - merit.deviation()) / spread).collect()
}

/// The likely points that no other beats on every goal.
fn front(surrogate: &Surrogate) -> Vec<usize> {
    let likely =
        (0..surrogate.prospects.len()).filter(|&it| surrogate.prospects[it].chance() > (LIKELY + SAFE) / 2.0);
    let all: Vec<(usize, Vec<f64>)> = likely.map(|it| (it, assured(surrogate, it))).collect();
    let is_unbeaten = |own: &[f64]| all.iter().all(|(_, other)| !beats(other, own));
    all.iter().filter(|(_, own)| is_unbeaten(own)).map(|&(it, _)| it).collect()
}

/// Whether it has as much of every merit, and more of one.
pub(in crate::study) fn beats(merits: &[f64], others: &[f64]) -> bool {
    merits != others && merits.iter().zip(others).all(|(merit, other)| merit >= other)
}

/// The point of the front that is least like any that is chosen.
fn farthest(surrogate: &Surrogate, front: &[usize], chosen: &[usize]) -> Option<usize> {
    let open: Vec<usize> = front.iter().copied().filter(|it| !chosen.contains(it)).collect();
    let distance = |first: usize, second: usize| -> f64 {
        assured(surrogate, first).iter().zip(assured(surrogate, second)).map(|(a, b)| (a - b).abs()).sum()
    };
    let room = |&own: &usize| chosen.iter().map(|&other| distance(own, other)).fold(f64::MAX, f64::min);
    best_first(&open.iter().map(room).collect::<Vec<_>>()).first().map(|&place| open[place])
}

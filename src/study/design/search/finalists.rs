//! The points to measure afresh, and the order in which they may win.

use super::Point;
use super::surrogate::{Prospect, Surrogate};

/// The chance to fit from which a point is a candidate, and from which it is a safe one.
const LIKELY: f64 = 0.5;
const SAFE: f64 = 0.99;
/// What is taken off a point's worth for its uncertainty, and for the risk that it does not fit.
const CAUTION: f64 = 0.5;
/// In spreads of the first goal: just enough for the simpler of two equals to win.
const CHANGE_COST: f64 = 0.01;

/// At most `count`. The first is the best bet; each later one may win if those before it turn out not to fit.
pub(super) fn choose(surrogate: &Surrogate, count: usize) -> Vec<Point> {
    let order = ranking(surrogate);
    // What each can be counted on for, by goal, in spreads.
    let assured = |prospect: &&Prospect| {
        let goals = prospect.goals.iter().zip(&surrogate.spreads);
        goals.map(|(goal, spread)| (goal.mean - goal.deviation()) / spread).collect()
    };
    let assured: Vec<Vec<f64>> = order.iter().map(assured).collect();
    let likely = || (0..order.len()).filter(|&it| order[it].chance() > (LIKELY + SAFE) / 2.0);
    let front: Vec<usize> =
        likely().filter(|&own| likely().all(|other| !dominates(&assured[other], &assured[own]))).collect();
    let distance = |first: usize, second: usize| -> f64 {
        assured[first].iter().zip(&assured[second]).map(|(a, b)| (a - b).abs()).sum()
    };

    // The best two and a safe one; then the points of the front that are least like those, and then the next best.
    let mut chosen: Vec<usize> = (0..order.len().min(2)).collect();
    chosen.extend(order.iter().position(|it| it.chance() > SAFE).filter(|safe| !chosen.contains(safe)));
    while chosen.len() < count.min(order.len()) {
        let room = |own: usize| chosen.iter().map(|&other| distance(own, other)).fold(f64::MAX, f64::min);
        let open = front.iter().copied().filter(|it| !chosen.contains(it));
        let farthest = open.min_by(|&a, &b| room(b).total_cmp(&room(a)));
        chosen.extend(farthest.or_else(|| (0..order.len()).find(|it| !chosen.contains(it))));
    }
    (0..order.len()).filter(|it| chosen.contains(it)).take(count).map(|it| order[it].point.clone()).collect()
}

/// Those that are likely to fit, by what they are worth with that risk; then the rest, the nearest first.
fn ranking<'s>(surrogate: &'s Surrogate) -> Vec<&'s Prospect> {
    let aim = surrogate.main_aim();
    let is_likely = |it: &Prospect| it.chance() > LIKELY;
    let worth = |it: &Prospect| {
        let (worth, changes) = (it.worth(&aim), surrogate.problem.space.changes(&it.point));
        worth.mean - CAUTION * (worth.deviation() - it.log_chance()) - CHANGE_COST * changes as f64
    };
    let order = surrogate.ranked(&|it| if is_likely(it) { worth(it) } else { it.chance() - it.miss });
    let (likely, others): (Vec<_>, Vec<_>) = order.into_iter().partition(|it| is_likely(it));
    [likely, others].concat()
}

/// Whether it has as much of every goal, and more of one.
pub(in crate::study) fn dominates(goals: &[f64], others: &[f64]) -> bool {
    goals != others && goals.iter().zip(others).all(|(goal, other)| goal >= other)
}

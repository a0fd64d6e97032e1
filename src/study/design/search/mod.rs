//! Decides where to spend games. It knows points, metrics and tables, and nothing of UNO.
//!
//! As in BOHB (Falkner, Klein and Hutter, 2018), a model proposes points and successive halving shares out the
//! games: every round has the same budget, for ever fewer points.

mod finalists;
mod metric;
mod model;
mod problem;
mod space;
mod surrogate;

pub(super) use finalists::dominates;
pub(super) use metric::{Evidence, Metric, Scale};
pub(super) use problem::{Job, Objective, Problem, Search, Term};
pub(super) use space::{Axis, Playable, Point, Space};

use problem::{Tried, generator};
use rand::seq::SliceRandom;
use rayon::prelude::*;
use std::collections::BTreeSet;
use surrogate::{Prospect, Surrogate};

/// Up to this size, every point of a space is considered in every round.
const MOST_LISTED: f64 = 3000.0;
const FEWEST_ROUNDS: f64 = 12.0;
/// The points of the first round, as a multiple of the root of the games. The second has half as many.
const FIRST_ROUND: f64 = 0.18;
const MOST_IN_A_ROUND: f64 = 2000.0;
const LAST_RIVALS: f64 = 3.0;
/// So few points race on the same deals. More get deals of their own, since the model must not take the luck
/// that similar rules share for an effect.
const MOST_RACING: usize = 24;
/// A point gets about this many games at each table, or the round has fewer points.
const FEWEST_GAMES: u64 = 20;
/// One place in so many goes to the later goals.
const SIDE_PLACES: usize = 5;
const SIDE_AIMS: usize = 4;
/// Climbs beyond one for each place.
const SPARE_CLIMBS: usize = 16;
/// Beside 1 for the table of the first goal: what any other gets, and how much more if a constraint is a toss-up.
const LEAST_NEED: f64 = 0.06;
const NEED_IN_DOUBT: f64 = 1.2;

fn first_round_size(games: u64) -> f64 {
    (FIRST_ROUND * (games as f64).sqrt()).min(MOST_IN_A_ROUND)
}

/// The playable points to begin with. Empty if none was found.
pub(super) fn opening(space: &Space, playable: &dyn Playable, games: u64, seed: u64) -> Vec<Point> {
    let (mut random, mut seen, mut found) = (generator(seed, 0, "opening", 0), BTreeSet::new(), Vec::new());
    let mut add = |points: Vec<Point>| {
        let allowed = points.into_par_iter().filter(|point| playable.allows(point));
        let points: Vec<Point> = allowed.map(|point| playable.simplified(point)).collect();
        found.extend(points.into_iter().filter(|point| seen.insert(point.clone())));
        found.len()
    };
    if space.size() <= MOST_LISTED {
        add(space.every_point());
    } else {
        let wanted = first_round_size(games).ceil() as usize;
        add(vec![space.plainest()]);
        // Where hardly any point can be played, those near the starting rules are the likeliest.
        for attempt in 0..40 {
            let chance = libm::pow(0.9, f64::from(attempt - 10).max(0.0));
            if add((0..wanted.max(200)).map(|_| space.any_point(chance, &mut random)).collect()) >= wanted {
                break;
            }
        }
    }
    found.shuffle(&mut random);
    found
}

impl Problem<'_> {
    fn is_listed(&self) -> bool {
        self.space.size() <= MOST_LISTED
    }

    /// A larger space takes more steps to cross: one for each further digit, up to twice as many.
    fn rounds(&self) -> usize {
        (FEWEST_ROUNDS + libm::log10(self.space.size() / MOST_LISTED).clamp(0.0, FEWEST_ROUNDS)) as usize
    }

    fn tables(&self) -> BTreeSet<usize> {
        self.metrics.iter().map(|metric| metric.table).collect()
    }

    /// How many points play in a round.
    fn places(&self, round: usize) -> usize {
        let most = first_round_size(self.games).min(self.opening.len() as f64).max(LAST_RIVALS);
        let progress = round as f64 / (self.rounds() - 1) as f64;
        // Where points must first be found, the field stays wide for longer.
        let narrowing = if self.is_listed() { progress } else { progress * progress.sqrt() };
        let most = if round > 0 { (most / 2.0).max(LAST_RIVALS) } else { most };
        (most * libm::pow(LAST_RIVALS / most, narrowing)).round() as usize
    }

    /// How much of a point's games a table deserves: most for the first goal, and for a constraint in doubt.
    fn need(&self, table: usize, prospect: Option<&Prospect>) -> f64 {
        let is_here = |metric: &usize| self.metrics[*metric].table == table;
        let first_goal = self.objectives.iter().find(|objective| !objective.parts.is_empty());
        let own = (0..self.metrics.len()).filter(is_here);
        let chance = prospect.map(|it| libm::exp(own.map(|metric| it.log_chances[metric]).sum()));
        let doubt = chance.map_or(0.2, |chance| (4.0 * chance * (1.0 - chance)).sqrt());
        if first_goal.is_some_and(|goal| goal.parts.iter().flatten().any(|it| is_here(&it.metric))) {
            1.0
        } else {
            LEAST_NEED + NEED_IN_DOUBT * doubt
        }
    }
}

impl Search {
    /// The jobs of the next round, whose games and evidence the caller adds. `None` after the last.
    pub fn next_round(&mut self, problem: &Problem) -> Option<Vec<Job>> {
        let rounds_left = problem.rounds().checked_sub(self.round).filter(|&left| left > 0)?;
        let (games, tables) =
            (problem.games.saturating_sub(self.games) / rounds_left as u64, problem.tables());
        let affordable = games / FEWEST_GAMES / tables.len().max(1) as u64;
        let places = problem.places(self.round).min(affordable as usize).max(1);
        let needs =
            |prospect: Option<&Prospect>| tables.iter().map(|&it| problem.need(it, prospect)).collect();
        let entrants: Vec<(Point, Vec<f64>)> = match self.tried.is_empty() {
            true => problem.opening.iter().take(places).map(|point| (point.clone(), needs(None))).collect(),
            false => {
                let surrogate = &mut Surrogate::new(problem, self);
                let chosen = most_promising(problem, surrogate, places).into_iter();
                chosen.map(|it| (it.point.clone(), needs(Some(it)))).collect()
            }
        };

        let total: f64 = entrants.iter().flat_map(|(_, needs)| needs).sum();
        let (is_race, start, mut jobs) = (entrants.len() <= MOST_RACING, self.next_deal, Vec::new());
        for (point, needs) in entrants {
            let tried = self.position_of(point, problem.metrics.len());
            let first = if is_race { start } else { self.next_deal };
            for (&table, need) in tables.iter().zip(needs) {
                let deals = first..first + (games as f64 * need / total) as u64;
                self.next_deal = self.next_deal.max(deals.end);
                jobs.extend((!deals.is_empty()).then_some(Job { tried, table, deals }));
            }
        }
        self.round += 1;
        Some(jobs)
    }

    fn position_of(&mut self, point: Point, metrics: usize) -> usize {
        self.tried.iter().position(|tried| tried.point == point).unwrap_or_else(|| {
            self.tried.push(Tried { point, evidence: vec![Evidence::default(); metrics] });
            self.tried.len() - 1
        })
    }

    pub fn finalists(&self, problem: &Problem, count: usize) -> Vec<Point> {
        finalists::choose(&Surrogate::new(problem, self), count)
    }
}

fn most_promising<'s>(problem: &Problem, surrogate: &'s mut Surrogate, places: usize) -> Vec<&'s Prospect> {
    let side_places = if problem.objectives.len() > 1 { places / SIDE_PLACES } else { 0 };
    let sides = side_places.min(SIDE_AIMS);
    let mut aims = vec![(surrogate.main_aim(), places - side_places)];
    aims.extend((0..sides).map(|side| (surrogate.side_aim(side), (side_places + side) / sides)));
    if problem.is_listed() {
        surrogate.consider(problem.opening);
    } else {
        let mut next = 0;
        for (aim, places) in &aims {
            let numbers = next..next + places + SPARE_CLIMBS;
            next = numbers.end;
            surrogate.consider(&surrogate.climbs(aim, numbers));
        }
    }
    let (mut chosen, mut points) = (Vec::new(), BTreeSet::new());
    for (aim, places) in aims {
        chosen.extend(
            surrogate.by_promise(&aim).into_iter().filter(|it| points.insert(&it.point)).take(places),
        );
    }
    chosen
}

#[cfg(test)]
mod tests;

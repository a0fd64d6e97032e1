use super::*;
use rand::RngExt;

/// Forbids the first axis's last value.
struct Picky;

impl Playable for Picky {
    fn allows(&self, point: &[u16]) -> bool {
        point[0] < 7
    }

    fn simplified(&self, point: Point) -> Point {
        point
    }
}

fn space(axes: usize, max_changes: usize) -> Space {
    Space { axes: (0..axes).map(|_| Axis::ordered(8, Some(2))).collect(), max_changes }
}

/// A gain that rises along the even axes, and a cost that rises along the first two.
fn truth(point: &[u16]) -> [f64; 2] {
    let gain = point.iter().step_by(2).map(|&value| 0.01 * f64::from(value)).sum::<f64>();
    [gain + 0.002 * f64::from(point[1]), 20.0 + 3.0 * f64::from(point[0]) + 2.0 * f64::from(point[1])]
}

/// The finalists for the most gain at a cost of at most 33, under the noise of real games.
fn finalists(space: &Space, seed: u64) -> Vec<Point> {
    let games = 300_000;
    let metric =
        |table, scale: Scale, high| Metric { table, scale, low: f64::NEG_INFINITY, high: scale.of(high) };
    let problem = Problem {
        space,
        playable: &Picky,
        opening: &opening(space, &Picky, games, seed),
        metrics: vec![metric(0, Scale::Edge, f64::INFINITY), metric(1, Scale::Amount, 33.0)],
        objectives: vec![Objective {
            sign: 1.0,
            parts: vec![vec![Term { metric: 0, origin: 0.0 }]],
            pick: f64::min,
        }],
        games,
        seed,
    };
    let (mut search, mut random) = (Search::default(), generator(seed, 0, "games", 0));
    while let Some(jobs) = search.next_round(&problem) {
        for Job { tried, table, deals } in jobs {
            let (tried, games) = (&mut search.tried[tried], deals.end - deals.start);
            assert!(Picky.allows(&tried.point) && space.changes(&tried.point) <= space.max_changes);
            let error = [0.47, 15.0][table] / (games as f64).sqrt();
            let value =
                truth(&tried.point)[table] + error * random.sample::<f64, _>(rand_distr::StandardNormal);
            let interval = (value - 1.96 * error, value + 1.96 * error);
            let evidence = Evidence::new(value, Some(interval), games, problem.metrics[table].scale);
            tried.evidence[table].add(evidence);
            search.games += games;
        }
    }
    assert!((games * 99 / 100..=games).contains(&search.games));
    search.finalists(&problem, 3)
}

#[test]
fn the_search_finds_the_best_point_that_fits_in_small_and_large_spaces() {
    // The best has 4 on the first axis, 0 on the second, and 7 on the other even ones.
    for (axes, best) in [(3, 0.11), (8, 0.25)] {
        for seed in 0..3 {
            let [gain, cost] = truth(&finalists(&space(axes, axes), seed)[0]);
            assert!(cost <= 33.0 && gain > best - 0.0101, "{axes} axes, seed {seed}: {gain} at {cost}");
        }
    }
}

#[test]
fn a_limit_on_changes_holds_and_threads_change_nothing() {
    let on = |threads| crate::sim::thread_pool(threads).unwrap().install(|| finalists(&space(9, 3), 0));
    let found = on(1);
    assert_eq!(found, on(3));
    assert!(truth(&found[0])[0] > 0.23, "{found:?}");
}

#[test]
fn the_size_of_a_space_is_the_number_of_its_points() {
    for max_changes in 1..=4 {
        let mut space = space(4, max_changes);
        space.axes[2] = Axis::ordered(3, None);
        space.axes[3] = Axis { is_detail: true, ..Axis::ordered(2, None) };
        let points: BTreeSet<Point> = space.every_point().into_iter().collect();
        assert_eq!(points.len() as f64, space.size());
        let mut random = generator(0, 0, "", 0);
        for _ in 0..200 {
            let point = space.any_point(1.0, &mut random);
            assert!(points.contains(&point) && points.contains(&space.neighbor(&point, &mut random)));
        }
    }
    assert_eq!(space(30, 2).size(), 1.0 + 30.0 * 7.0 + 435.0 * 49.0);
}

//! Prints the turns a second of rollouts that go to the end of the game, for `scripts/benchmark.py`.
//! The searcher plays as `network` and the others as `greedy`; sampling the worlds is included.

use std::time::Instant;
use unolab::{Error, Game, Rules, bench};

fn main() -> Result<(), Error> {
    let (rules, started, mut turns) = (Rules::new("classic", 4)?, Instant::now(), 0);
    for seed in 0..200 {
        let game = Game::new(&rules, seed);
        turns += bench::searcher(
            &game,
            "mcts:iterations=300:rollout=1m:noise=0:adversary=0:mirror=0:confidence=1000:blend=1",
        )?();
    }
    println!("{:.0} turns a second", turns as f64 / started.elapsed().as_secs_f64());
    Ok(())
}

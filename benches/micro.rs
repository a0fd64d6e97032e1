//! Micro-benchmarks: `cargo bench --features bench --bench micro`.

use divan::{Bencher, black_box};
use unolab::{Game, Rules, bench};

const PRESETS: [&str; 3] = ["classic", "super", "extreme"];

fn main() {
    divan::main();
}

fn with_game(preset: &str, measure: impl FnOnce(&Game)) {
    measure(&Game::new(&Rules::new(preset, 4).expect("a preset"), 1));
}

/// One action through the public interface, with the forced moves after it.
// Left to itself, divan may time single steps, which are shorter than the timer's precision.
#[divan::bench(args = PRESETS, sample_size = 32)]
fn step(bencher: Bencher, preset: &str) {
    with_game(preset, |game| {
        let action = game.legal().iter().next().expect("a legal action");
        bencher.with_inputs(|| game.clone()).bench_local_refs(|game| game.step(action));
    });
}

#[divan::bench(args = PRESETS)]
fn sample_a_world(bencher: Bencher, preset: &str) {
    with_game(preset, |game| {
        let view = game.view(game.to_act().expect("a decision")).expect("a seat");
        bencher.bench_local(|| Game::sample(&view, game.legal(), black_box(0)).to_act());
    });
}

/// All 1,000 iterations, with no early stop.
#[divan::bench(args = PRESETS)]
fn search(bencher: Bencher, preset: &str) {
    with_game(preset, |game| {
        bencher.bench_local(bench::searcher(game, "mcts:confidence=1000").expect("a bot"))
    });
}

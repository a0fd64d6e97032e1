//! Any text as a script or a test: it is refused as bad input, or it is put in words and played.

#![no_main]

use unolab::{Game, Rules};

const KEYS: [&str; 5] = ["effects.wild", "answer.wild", "answer_when.wild", "before_turn", "after_turn"];
const DECISIONS: usize = 12;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let key = KEYS[text.len() % KEYS.len()];
    let changes = [
        ("counters.n", "1"),
        ("copies.wild", "8"),
        ("max_turns", "8"),
        ("answer_when.wild", "facing any"),
        (key, text),
    ];
    match Rules::with_options("classic", 3, &changes) {
        Err(error) => assert!(error.is_bad_input(), "{error}"),
        Ok(rules) => {
            assert!(rules.in_words(key).is_some());
            let mut game = Game::new(&rules, text.len() as u64);
            for _ in 0..DECISIONS {
                let Some(action) = game.legal().iter().next() else { break };
                game.step(action).expect("the action is legal");
            }
        }
    }
});

//! Things that people ask of an UNO simulator and that this one cannot do, so that they are not taken for typos.

use super::{fold, quoted};
use crate::error::Error;

/// Words that ask for such a thing, and what to tell the user.
const UNMODELLED: [(&[&str], &str); 5] = [
    (
        &["colors", "purple", "orange", "pink", "teal", "violet", "brown", "fifth", "suit", "suits"],
        "a fifth color is not modelled: a deck has red, yellow, green and blue. `color_names.red` gives one of them \
         another name, and `colors.RANK` keeps a rank to some of them",
    ),
    (
        &["flip", "dark", "sided"],
        "UNO Flip is not modelled, since its cards have two faces. Declared ranks can give one side of it",
    ),
    (
        &["launcher", "spin", "spinner", "dice", "dare", "flex"],
        "devices and dares are not modelled. A script comes near to a launcher, a spinner or dice with \
         `random { ... | ... }`, and to a card's second use with `you choose { ... | ... }`",
    ),
    (
        &["timer", "speed", "reaction", "slap"],
        "speed and reaction are not modelled. The nearest are the bots' `notice_jump` and `forget_uno`",
    ),
    (
        &["trade", "trading", "talk"],
        "bargaining and table talk are not modelled. A script can `give`, `take` and `swap` cards",
    ),
];

/// An error that says what is not modelled, if `name` asks for it.
pub(crate) fn unmodelled(name: &str) -> Option<Error> {
    let folded = fold(name);
    let is_asked = |words: &[&str]| folded.split(['_', '.', ',']).any(|word| words.contains(&word));
    let (_, answer) = UNMODELLED.iter().find(|(words, _)| is_asked(words))?;
    Some(Error::input(format!("{}: {answer}", quoted(name))))
}

//! Things that people ask of an UNO simulator and that this one cannot do, so that they are not taken for typos.

use super::{fold, quoted};
use crate::error::Error;

/// Words that ask for such a thing, and what to tell the user.
const UNMODELLED: [(&[&str], &str); 5] = [
    (
        &["colors", "purple", "orange", "pink", "teal", "violet", "brown", "fifth", "suit", "suits"],
        "a fifth color, or any other set of colors, is not modelled: a deck has red, yellow, green and blue. \
         A declared rank can add cards in those four, or wilds",
    ),
    (
        &["flip", "dark", "sided"],
        "UNO Flip is not modelled, since its cards have two faces. Declared ranks can give one side of it",
    ),
    (
        &["launcher", "spin", "spinner", "dice", "dare", "flex"],
        "editions with a device, dares or cards that have a second use are not modelled. \
         The nearest to a launcher is a rank with the effect `roulette`",
    ),
    (
        &["timer", "speed", "reaction", "slap"],
        "speed and reaction are not modelled. The nearest are the bots' `notice_jump` and `forget_uno`",
    ),
    (&["trade", "trading", "talk"], "trading and table talk are not modelled"),
];

/// An error that says what is not modelled, if `name` asks for it.
pub(crate) fn unmodelled(name: &str) -> Option<Error> {
    let folded = fold(name);
    let is_asked = |words: &[&str]| folded.split(['_', '.', ',']).any(|word| words.contains(&word));
    let (_, answer) = UNMODELLED.iter().find(|(words, _)| is_asked(words))?;
    Some(Error::input(format!("{}: {answer}", quoted(name))))
}

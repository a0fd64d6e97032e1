//! External bots that fail, and what a run does about it.

//! Verdicts in words, against what the games show.

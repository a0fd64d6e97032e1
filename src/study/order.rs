//! Puts things in the order of a number. Equal ones keep their order.
//!
//! The standard sort is compiled anew for every closure, and is large. Here it is compiled once.

/// Positions, that of the highest score first.
pub(super) fn best_first(scores: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..scores.len()).collect();
    order.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    order
}

pub(crate) fn highest_first<T>(items: Vec<T>, score: impl Fn(&T) -> f64) -> Vec<T> {
    let scores: Vec<f64> = items.iter().map(score).collect();
    arranged(items, best_first(&scores))
}

pub(crate) fn lowest_first<T>(items: Vec<T>, score: impl Fn(&T) -> f64) -> Vec<T> {
    highest_first(items, |item| -score(item))
}

fn arranged<T>(items: Vec<T>, order: Vec<usize>) -> Vec<T> {
    let mut items: Vec<Option<T>> = items.into_iter().map(Some).collect();
    order.into_iter().filter_map(|position| items[position].take()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_ones_keep_their_order_both_ways() {
        let (words, length) = (vec!["bb", "a", "cc", "ddd", "e"], |word: &&str| word.len() as f64);
        assert_eq!(highest_first(words.clone(), length), ["ddd", "bb", "cc", "a", "e"]);
        assert_eq!(lowest_first(words, length), ["a", "e", "bb", "cc", "ddd"]);
    }
}

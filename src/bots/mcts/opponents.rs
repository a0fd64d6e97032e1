//! How the other seats play in one imagined game.

use super::Tuning;
use super::inference::Manners;
use super::judge::Judge;
use super::tells::Manner;
use crate::cards::SEAT_SLOTS;
use crate::random::Stream;

#[derive(Clone, Copy)]
pub(super) struct Opponents {
    pub manners: Manners,
    /// Those that do not play by the network search the tree, for as long as the game is in it.
    pub are_searching: bool,
}

impl Opponents {
    /// Without inferred manners, all seats play alike.
    #[inline(always)]
    pub fn sample(inferred: Option<Manners>, tuning: &Tuning, judge: Judge, stream: &mut Stream) -> Self {
        let are_searching = stream.chance(tuning.adversary);
        let manners = inferred.unwrap_or_else(|| {
            let manner = match stream.chance(tuning.noise) {
                _ if judge == Judge::General && stream.chance(tuning.mirror) => Manner::Network,
                true if !are_searching => Manner::Random,
                _ => Manner::Greedy,
            };
            [manner; SEAT_SLOTS]
        });
        Self { manners, are_searching }
    }

    #[inline(always)]
    pub fn use_network(&self) -> bool {
        self.manners.iter().fold(false, |any, &manner| any | (manner == Manner::Network))
    }
}

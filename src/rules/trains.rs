//! Which numbers can follow which in a train.

use super::Trains;
use crate::cards::{Face, FaceTable, Faces, Scope};

/// One direction of a train, by face. Both tables are empty without trains.
#[derive(Clone, Debug)]
pub(crate) struct TrainWay {
    /// The faces that can come next.
    next: FaceTable<{ Face::COUNT }>,
    /// Those, and the faces that can come after them.
    within_two: FaceTable<{ Face::COUNT }>,
}

impl TrainWay {
    /// `step` leads from a set of numbers to their neighbors in this direction.
    pub(super) fn new(trains: Trains, step: fn(Faces) -> Faces) -> Self {
        let within = |cards: usize| {
            let reach = match trains {
                Trains::Off => 0,
                Trains::Consecutive => cards,
                Trains::Gapped => 9,
            };
            let mut table = [Faces::NONE; Face::COUNT];
            for from in Faces::NUMBERS.iter() {
                let further = |reached: Faces, _| step(reached | Faces::of(from)) & Faces::NUMBERS;
                table[from.index()] = (0..reach).fold(Faces::NONE, further);
            }
            table.into()
        };
        Self { next: within(1), within_two: within(2) }
    }

    // The masks change nothing, but tell the compiler that no declared face is among these.
    #[inline(always)]
    pub fn next(&self, face: Face) -> Faces {
        self.next.get(face.index()).within(Scope::Basic)
    }

    #[inline(always)]
    pub fn within_two(&self, face: Face) -> Faces {
        self.within_two.get(face.index()).within(Scope::Basic)
    }
}

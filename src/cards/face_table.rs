//! A table of sets of faces.

use super::Faces;

/// The words lie in two arrays, so that `Scope::Basic` reads one dense array with no shift of the index.
#[derive(Clone, Debug)]
pub(crate) struct FaceTable<const N: usize> {
    built_in: [u64; N],
    declared: [u64; N],
}

impl<const N: usize> FaceTable<N> {
    #[inline(always)]
    pub fn get(&self, index: usize) -> Faces {
        Faces { built_in: self.built_in[index], declared: self.declared[index] }
    }
}

impl<const N: usize> From<[Faces; N]> for FaceTable<N> {
    fn from(sets: [Faces; N]) -> Self {
        Self { built_in: sets.map(|set| set.built_in), declared: sets.map(|set| set.declared) }
    }
}

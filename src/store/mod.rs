//! A results folder: its manifest and checkpoint, who may write it, and joining shards.

mod files;
mod folder;
mod manifest;
mod merge;

pub(crate) use files::{CHARTS, check_replaceable, new_folder, write_atomically};
pub(crate) use folder::{Folder, Opening};
pub(crate) use manifest::{Manifest, Run};
pub(crate) use merge::merge;

//! A results folder: its manifest and checkpoint, who may write it, and joining shards.
//!
//! No file is cut, replaced, deleted, added to or merged until its content shows that this program wrote it.

mod checkpoint;
mod columns;
mod context;
mod derived;
mod design;
mod files;
mod fingerprint;
mod folder;
mod guarded;
mod held;
mod history;
mod identity;
mod json;
mod lines;
mod lock;
mod manifest;
mod merge;
mod names;
mod page;
mod seed;
mod stream;
mod stream_checks;

pub(crate) use checkpoint::Run;
pub(crate) use context::{Context, Drawn};
pub(crate) use design::{DesignFolder, DesignManifest, check_design_spares};
pub(crate) use files::{Draft, Scaffold, create_new, read_if_there, remove_if_there};
pub(crate) use fingerprint::Fingerprint;
pub(crate) use folder::Folder;
pub(crate) use held::{Opening, resume_command};
pub(crate) use manifest::Manifest;
pub(crate) use merge::merge;
pub(crate) use names::chart_names;
pub(crate) use page::{embedded_manifest, is_page, read_page, strip_paths};

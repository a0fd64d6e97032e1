//! Work on disk: a study's manifest and checkpoint, who may write its folder, and joining shards.
//!
//! No file is cut, replaced, deleted, added to or merged until its fingerprint shows that this program wrote it.

mod checkpoint;
mod derived;
mod differences;
mod document;
mod files;
mod fingerprint;
mod folder;
mod guarded;
mod local;
mod lock;
mod manifest;
mod merge;
mod migration;
mod names;
mod opening;
mod page;
mod record_file;
mod run;
mod seed;
mod spec;
mod stored;
mod stream;

pub(crate) use derived::Drawn;
pub(crate) use document::Document;
pub(crate) use files::{Draft, Scaffold, create_new, read_if_there, remove_if_there, resolved, set_aside};
pub(crate) use fingerprint::Fingerprint;
pub(crate) use folder::Folder;
pub(crate) use local::{hide_folders, restore_folders};
pub(crate) use lock::Lock;
pub(crate) use manifest::Manifest;
pub(crate) use merge::merge;
pub(crate) use names::{design_files, is_page, is_study, manifest_in};
pub(crate) use opening::Opening;
pub(crate) use run::Run;
pub(crate) use spec::{Portion, Spec};
pub(crate) use stored::Stored;

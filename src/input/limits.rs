//! Limits on input, all well above real use. `docs/files.md` lists them.

pub(crate) const FILE_BYTES: u64 = 1 << 20;
pub(crate) const PAGE_BYTES: u64 = 1 << 30;
pub(crate) const NESTING: usize = 16;
pub(crate) const LABEL_CHARS: usize = 200;
pub(crate) const TEXT_CHARS: usize = 1000;
pub(crate) const SCRIPT_CHARS: usize = 1000;
pub(crate) const SCRIPT_NESTING: usize = 8;
pub(crate) const SCRIPT_WORK: u64 = 200_000;
pub(crate) const SCRIPTED_ATTACK: u32 = 1_000_000;
pub(crate) const COUNTERS: usize = 8;
pub(crate) const TABLE_CHANGES: usize = 1000;
pub(crate) const VARIANTS: usize = 1000;
pub(crate) const VALUES: usize = 2000;
pub(crate) const FINALISTS: usize = 12;
pub(crate) const TABLES: usize = 5000;
pub(crate) const ENTRANTS: usize = 64;
pub(crate) const SKILL_BOTS: usize = 8;
pub(crate) const PANEL_BOTS: usize = 8;
pub(crate) const GAMES: u64 = 1_000_000_000_000;
pub(crate) const CALIBRATION_GAMES: u64 = 20_000;
pub(crate) const TOLD_GAMES: u64 = 10_000;
pub(crate) const THREADS: u64 = 1024;
pub(crate) const SHARDS: u64 = 1000;
pub(crate) const ITERATIONS: u64 = 10_000_000;
pub(crate) const BOT_LINE_BYTES: u64 = 64 << 10;

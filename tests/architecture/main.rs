//! Imports run one way: between modules in the order of the table in `docs/architecture.md`, and between files.

mod imports;
mod made_up;
mod source;

use imports::Imports;
use std::path::Path;
use std::sync::LazyLock;

/// The groups of files that still import each other. Add none, and add no file to one.
const KNOWN_CIRCLES: &[&[&str]] = &[
    &[
        "bots/external/log.rs",
        "bots/external/mod.rs",
        "bots/external/process.rs",
        "bots/files.rs",
        "bots/registry.rs",
        "bots/shipped.rs",
        "bots/spec.rs",
    ],
    &["bots/greedy/card_scores.rs", "bots/greedy/mod.rs"],
    &[
        "bots/network/early/features.rs",
        "bots/network/early/layers.rs",
        "bots/network/file.rs",
        "bots/network/general/stored.rs",
        "bots/network/mod.rs",
    ],
    &[
        "bots/network/general/description.rs",
        "bots/network/general/layers.rs",
        "bots/network/general/mod.rs",
        "bots/network/general/position.rs",
        "bots/network/general/setting.rs",
    ],
    &["study/tune/mod.rs", "study/tune/network.rs"],
];

fn read(file: &str) -> Option<String> {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(file)).ok()
}

static IMPORTS: LazyLock<Imports> = LazyLock::new(|| Imports::of(|file| read(&format!("src/{file}"))));

#[test]
fn a_module_imports_only_from_those_above_it() {
    let (page, root) = (read("docs/architecture.md").unwrap(), read("src/lib.rs").unwrap());
    let layers: Vec<&str> =
        page.lines().filter_map(|line| line.strip_prefix("| `")?.split('`').next()).collect();
    let declared = root
        .lines()
        .filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';'));
    let mut declared: Vec<&str> = declared.filter(|&module| module != "bench").collect();
    declared.sort_by_key(|module| layers.iter().position(|layer| layer == module));
    assert_eq!(declared, layers, "the table lists the modules of lib.rs");

    let wrong = IMPORTS.against(&layers);
    assert!(wrong.is_empty(), "these imports are from a later module:\n{}", wrong.join("\n"));
}

#[test]
fn no_files_import_each_other() {
    let circles = IMPORTS.circles();
    let mut faults = Vec::new();
    for circle in circles.iter().filter(|circle| !KNOWN_CIRCLES.contains(&circle.as_slice())) {
        faults.push(format!("{circle:?} import each other:\n  {}", IMPORTS.among(circle).join("\n  ")));
    }
    for known in KNOWN_CIRCLES.iter().filter(|known| !circles.contains(&known.to_vec())) {
        faults.push(format!("{known:?} is no longer one of the circles; take it off the list"));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

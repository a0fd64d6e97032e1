//! Imports run one way: between modules in the order of the table in `docs/architecture.md`, and between files.

mod imports;
mod made_up;
mod source;

use imports::Imports;
use std::path::Path;
use std::sync::LazyLock;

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
    let among = |circle: &Vec<&str>| {
        format!("{circle:?} import each other:\n  {}", IMPORTS.among(circle).join("\n  "))
    };
    let faults: Vec<String> = IMPORTS.circles().iter().map(among).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

//! Imports run one way, in the order of the table in `docs/architecture.md`.

use std::path::{Path, PathBuf};

fn files_under(path: &Path) -> Vec<PathBuf> {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files_under(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.with_extension(path.extension().unwrap_or("rs".as_ref()))],
    }
}

#[test]
fn a_module_imports_only_from_those_above_it() {
    let table = include_str!("../docs/architecture.md").lines();
    let modules: Vec<&str> = table.filter_map(|line| line.strip_prefix("| `")?.split('`').next()).collect();
    assert_eq!(
        modules.len(),
        include_str!("../src/lib.rs")
            .lines()
            .filter(|line| line.starts_with("mod ") || *line == "pub mod job;")
            .count()
    );
    for (position, module) in modules.iter().enumerate() {
        for file in files_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(module)) {
            let text = std::fs::read_to_string(&file).unwrap();
            let code = if file.to_string_lossy().ends_with("tests.rs") {
                ""
            } else {
                text.split("mod tests {").next().unwrap()
            };
            for later in &modules[position + 1..] {
                assert!(!code.contains(&format!("crate::{later}::")), "{} imports {later}", file.display());
            }
        }
    }
}

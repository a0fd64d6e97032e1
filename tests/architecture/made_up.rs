//! The checks themselves, on small made-up crates.

use crate::imports::Imports;

fn imports(files: &[(&str, &str)]) -> Imports {
    Imports::of(|wanted| files.iter().find(|(file, _)| *file == wanted).map(|(_, text)| text.to_string()))
}

/// Whether this code in `m/a.rs` closes a circle with `m/b.rs`, which imports from it.
fn closes_circle(code: &str) -> bool {
    let imports = imports(&[
        ("lib.rs", "mod m; pub use m::B as Exported;"),
        ("m/mod.rs", "mod a; mod b; mod c; pub use a::A; pub(crate) use b::{B, b}; pub use c::C;"),
        ("m/a.rs", &format!("pub struct A; {code}")),
        ("m/b.rs", "use super::A; pub struct B; pub fn b() {}"),
        ("m/c.rs", "pub struct C;"),
    ]);
    let circles = imports.circles();
    assert!(circles.is_empty() || circles == [["m/a.rs", "m/b.rs"]], "{circles:?}");
    !circles.is_empty()
}

#[test]
fn an_import_is_seen_however_it_is_written() {
    for code in [
        "use super::b::B;",
        "use super::B;",
        "use super::b;",
        "use super::B as Other;",
        "use super::b::*;",
        "pub use super::b::B;",
        "use crate::m::B;",
        "use crate::Exported;",
        "use crate::{m::{C, b::{self, B}}};",
        "use super::*; fn f(_: B) {}",
        "use crate::m as parent; fn f(_: parent::B) {}",
        "fn f() { use super::B; }",
        "fn f(_: Vec<super::B>) {}",
        "fn f() { crate::m::b::b() }",
        "impl super::B {}",
        "fn f() { println!(\"{}\", [super::B::new()]); }",
        "fn f() { vec![0..super::B::MOST]; }",
        "wrap! { use super::{C, b::B}; }",
        "macro_rules! make { () => { $crate::m::B }; }",
        "mod inner { use super::super::B; }",
        "#[cfg(not(test))] use super::B;",
        "#[cfg(test)] mod tests {} use super::B;",
    ] {
        assert!(closes_circle(code), "{code}");
    }
}

#[test]
fn test_code_comments_and_other_names_are_no_imports() {
    for code in [
        "use super::C;",
        "use super::*; fn f(c: C) { println!(\"{}\", c.b); }",
        "use other_crate::b::B;",
        "struct B; fn f(b: B) {}",
        "/// Like [`super::B`].\nconst NAME: &str = \"crate::m::B\";",
        "#[cfg(test)] use super::B;",
        "#[cfg(test)] mod tests { use crate::m::B; }",
        "#[cfg(test)] mod tests;",
        "impl A { #[cfg(test)] fn f(_: super::B) {} }",
    ] {
        assert!(!closes_circle(code), "{code}");
    }
}

#[test]
fn a_long_circle_is_found_without_the_files_around_it() {
    let imports = imports(&[
        ("lib.rs", "mod a; mod b; mod c; mod before; mod after;"),
        ("a.rs", "use crate::b::B; pub struct A;"),
        ("b.rs", "use crate::c::C; pub struct B;"),
        ("c.rs", "use crate::{a::A, after::After}; pub struct C;"),
        ("before.rs", "use crate::a::A;"),
        ("after.rs", "pub struct After;"),
    ]);
    assert_eq!(imports.circles(), [["a.rs", "b.rs", "c.rs"]]);
}

#[test]
fn a_mod_file_imports_only_what_its_own_code_uses() {
    for (code, circles) in [("", 0), ("fn f(_: Child) {}", 1), ("fn f(_: child::Child) {}", 1)] {
        let imports = imports(&[
            ("lib.rs", "mod m;"),
            ("m/mod.rs", &format!("mod child; pub use child::Child; struct Parent; {code}")),
            ("m/child.rs", "use super::Parent; pub struct Child;"),
        ]);
        assert_eq!(imports.circles().len(), circles, "{code}");
    }
}

#[test]
fn a_name_is_followed_through_a_glob_into_a_macro() {
    let imports = imports(&[
        ("lib.rs", "mod m;"),
        ("m/mod.rs", "mod a; mod b; mod c; pub use c::*; pub use b::*;"),
        ("m/a.rs", "use super::Made; pub struct A;"),
        ("m/b.rs", "use super::a::A; declare! { Made }"),
        ("m/c.rs", "use super::*;"),
    ]);
    assert_eq!(imports.circles(), [["m/a.rs", "m/b.rs"]]);
}

#[test]
fn a_later_layer_is_not_reached_by_any_route() {
    for (code, is_wrong) in [
        ("use crate::{low::Low};", false),
        ("use crate::{low::Low, high::High};", true),
        ("use super::high::High;", true),
        ("use crate::High;", true),
        ("use crate::high::Low;", true),
        ("pub use crate::high::High;", true),
        ("#[cfg(test)] use crate::high::High;", false),
    ] {
        let imports = imports(&[
            ("lib.rs", "mod low; mod middle; mod high; pub use high::High;"),
            ("low.rs", "pub struct Low;"),
            ("middle/mod.rs", code),
            ("high.rs", "pub use crate::low::Low; pub struct High;"),
        ]);
        assert_eq!(imports.against(&["low", "middle", "high"]).len(), usize::from(is_wrong), "{code}");
    }
}

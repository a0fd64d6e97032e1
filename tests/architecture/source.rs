//! Reads a crate's modules, without its test code: the names that each has, and the paths that it writes.

use std::collections::{BTreeMap, BTreeSet};
use syn::buffer::{Cursor, TokenBuffer};
use syn::visit::{self, Visit};
use syn::{Attribute, ImplItem, Item, ItemUse, Macro, Meta, UseTree, Visibility};

/// The segments of a path. A glob ends in `*`.
pub type Path = Vec<String>;

#[derive(Default)]
pub struct Module {
    pub file: String,
    pub defined: BTreeSet<String>,
    /// Every word in a macro call, which may define any of them.
    pub in_macros: BTreeSet<String>,
    /// What its `use` lines bring in, by the name that it has here.
    pub aliases: BTreeMap<String, Path>,
    pub globs: Vec<Path>,
    /// From `use` lines and from code.
    pub imports: BTreeSet<Path>,
    /// From the `pub use` lines of a `mod.rs` or `lib.rs`.
    pub re_exports: BTreeSet<Path>,
}

/// The modules by their paths from the root. `read` gives the text of a file under `src/`.
pub fn modules(read: &dyn Fn(&str) -> Option<String>) -> BTreeMap<Path, Module> {
    let mut all = BTreeMap::new();
    add_file(&mut all, Path::new(), &["lib.rs".into()], read);
    all
}

type Read<'a> = &'a dyn Fn(&str) -> Option<String>;

fn add_file(all: &mut BTreeMap<Path, Module>, path: Path, candidates: &[String], read: Read) {
    let found = candidates.iter().find_map(|file| Some((file, read(file)?)));
    let (file, text) = found.unwrap_or_else(|| panic!("none of {candidates:?} exists"));
    let syntax = syn::parse_file(&text).unwrap_or_else(|fault| panic!("{file}: {fault}"));
    add_module(all, path, file, &syntax.items, read);
}

fn add_module(all: &mut BTreeMap<Path, Module>, path: Path, file: &str, items: &[Item], read: Read) {
    let mut module = Module { file: file.into(), ..Module::default() };
    let is_index = file == "lib.rs" || file.ends_with("/mod.rs");
    for item in items {
        let (attributes, name) = heading(item);
        if is_for_tests(attributes) {
            continue;
        }
        module.defined.extend(name.map(ToString::to_string));
        match item {
            Item::Mod(child) => {
                let path = [&path[..], &[child.ident.to_string()]].concat();
                let stem = path.join("/");
                match &child.content {
                    Some((_, items)) => add_module(all, path, file, items, read),
                    None => add_file(all, path, &[format!("{stem}.rs"), format!("{stem}/mod.rs")], read),
                }
            }
            Item::Use(line) if is_index && !matches!(line.vis, Visibility::Inherited) => {
                let paths = module.add_use(&line.tree, &[]);
                module.re_exports.extend(paths);
            }
            other => module.visit_item(other),
        }
    }
    all.insert(path, module);
}

/// An item's attributes, and the name that it defines unless it is a module.
fn heading(item: &Item) -> (&[Attribute], Option<&syn::Ident>) {
    match item {
        Item::Const(item) => (&item.attrs, Some(&item.ident)),
        Item::Enum(item) => (&item.attrs, Some(&item.ident)),
        Item::Fn(item) => (&item.attrs, Some(&item.sig.ident)),
        Item::Macro(item) => (&item.attrs, item.ident.as_ref()),
        Item::Static(item) => (&item.attrs, Some(&item.ident)),
        Item::Struct(item) => (&item.attrs, Some(&item.ident)),
        Item::Trait(item) => (&item.attrs, Some(&item.ident)),
        Item::Type(item) => (&item.attrs, Some(&item.ident)),
        Item::Impl(item) => (&item.attrs, None),
        Item::Mod(item) => (&item.attrs, None),
        Item::Use(item) => (&item.attrs, None),
        _ => (&[], None),
    }
}

fn is_for_tests(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|attribute| {
        matches!(&attribute.meta, Meta::List(list) if list.path.is_ident("cfg") && list.tokens.to_string() == "test")
    })
}

impl Module {
    /// Notes the names that a `use` tree brings in, and returns its paths.
    fn add_use(&mut self, tree: &UseTree, prefix: &[String]) -> Vec<Path> {
        let with = |name: &syn::Ident| match name.to_string() {
            name if name == "self" && !prefix.is_empty() => prefix.to_vec(),
            name => [prefix, &[name]].concat(),
        };
        let (path, alias) = match tree {
            UseTree::Path(step) => return self.add_use(&step.tree, &with(&step.ident)),
            UseTree::Group(group) => {
                return group.items.iter().flat_map(|tree| self.add_use(tree, prefix)).collect();
            }
            UseTree::Glob(_) => {
                self.globs.push(prefix.to_vec());
                return vec![[prefix, &["*".into()]].concat()];
            }
            UseTree::Name(leaf) => (with(&leaf.ident), with(&leaf.ident).pop().unwrap()),
            UseTree::Rename(leaf) => (with(&leaf.ident), leaf.rename.to_string()),
        };
        self.aliases.entry(alias).or_insert(path.clone());
        vec![path]
    }

    /// Finds the paths among a macro's tokens, which have no syntax tree.
    fn scan(&mut self, mut cursor: Cursor, prefix: &[String]) {
        let (mut path, mut colons, mut is_member) = (Path::new(), 0, false);
        while let Some((token, next)) = cursor.token_tree() {
            let continues = colons == 2;
            if let Some((word, _)) = cursor.ident() {
                if !continues {
                    self.imports.insert(std::mem::replace(&mut path, prefix.to_vec()));
                }
                self.in_macros.insert(word.to_string());
                path.extend((!is_member).then(|| word.to_string()));
            } else if let Some((inside, ..)) = cursor.any_group() {
                self.scan(inside, if continues { &path } else { &[] });
            }
            let mark = cursor.punct().map(|_| token.to_string()).unwrap_or_default();
            colons = if mark == ":" { colons + 1 } else { 0 };
            (is_member, cursor) =
                (mark == "." && next.ident().is_some_and(|(_, after)| !starts_path(after)), next);
        }
        self.imports.insert(path);
    }
}

/// Whether `::` comes next, as in `..other::DEFAULT`.
fn starts_path(cursor: Cursor) -> bool {
    cursor.punct().is_some_and(|(mark, _)| mark.as_char() == ':')
}

impl Visit<'_> for Module {
    fn visit_item(&mut self, item: &Item) {
        if !is_for_tests(heading(item).0) {
            visit::visit_item(self, item);
        }
    }

    fn visit_impl_item(&mut self, item: &ImplItem) {
        if !matches!(item, ImplItem::Fn(method) if is_for_tests(&method.attrs)) {
            visit::visit_impl_item(self, item);
        }
    }

    fn visit_item_use(&mut self, line: &ItemUse) {
        let paths = self.add_use(&line.tree, &[]);
        self.imports.extend(paths);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.imports.insert(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &Macro) {
        self.visit_path(&call.path);
        self.scan(TokenBuffer::new2(call.tokens.clone()).begin(), &[]);
    }

    /// `pub(in path)` imports nothing.
    fn visit_visibility(&mut self, _: &Visibility) {}
}

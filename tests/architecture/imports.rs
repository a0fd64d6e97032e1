//! Which file imports from which. A name is followed through re-exports to the file that defines it.
//!
//! A method call names no file, so a type may have methods in several files that call each other.

use crate::source::{Module, Path, modules};
use std::collections::{BTreeMap, BTreeSet};

/// For each file, the files that it names, each with the names.
type Graph = BTreeMap<String, BTreeMap<String, BTreeSet<String>>>;

pub struct Imports {
    /// To the files that define the names.
    defining: Graph,
    /// To every file on the way there, and from re-exports too.
    passing: Graph,
}

enum Target {
    Module(Path),
    /// An item that this module defines.
    ItemOf(Path),
}

/// Follows one path.
struct Resolver<'a> {
    modules: &'a BTreeMap<Path, Module>,
    passed: BTreeSet<Path>,
    /// The look-ups under way, since globs may lead back to where they began.
    open: Vec<(Path, String)>,
}

impl Resolver<'_> {
    /// `None` for what is not the crate's: another crate's item, or a local variable.
    fn resolve(&mut self, from: &Path, path: &[String], wants_module: bool) -> Option<Target> {
        let mut here = from.clone();
        for (position, name) in path.iter().enumerate() {
            let target = match name.as_str() {
                "crate" => Target::Module(Path::new()),
                "super" => Target::Module(here.split_last()?.1.to_vec()),
                "self" => Target::Module(here),
                "*" => Target::ItemOf(here),
                _ => {
                    let found = self.look_up(&here, name, wants_module || position + 1 < path.len());
                    let is_foreign = position == 0 || self.modules[&here].aliases.contains_key(name);
                    if is_foreign { found? } else { found.unwrap_or_else(|| self.made_by_macro(&here, name)) }
                }
            };
            let (Target::Module(module) | Target::ItemOf(module)) = &target;
            self.passed.insert(module.clone());
            match target {
                Target::Module(module) => here = module,
                item => return Some(item),
            }
        }
        Some(Target::Module(here))
    }

    /// A module and a function may share a name, so it matters which is wanted.
    fn look_up(&mut self, at: &Path, name: &str, wants_module: bool) -> Option<Target> {
        let (module, key) = (&self.modules[at], (at.clone(), name.to_owned()));
        let child = [&at[..], &[name.into()]].concat();
        let child = self.modules.contains_key(&child).then_some(Target::Module(child));
        if wants_module && child.is_some() || self.open.contains(&key) {
            return child;
        }
        if module.defined.contains(name) {
            return Some(Target::ItemOf(at.clone()));
        }
        self.open.push(key);
        let found = match module.aliases.get(name) {
            Some(path) => self.resolve(at, path, wants_module),
            None => child.or_else(|| {
                self.globbed(at).iter().find_map(|source| self.look_up(source, name, wants_module))
            }),
        };
        self.open.pop();
        found
    }

    fn globbed(&mut self, at: &Path) -> Vec<Path> {
        let (passed, key) = (self.passed.clone(), (at.clone(), "*".to_owned()));
        if self.open.contains(&key) {
            return Vec::new();
        }
        self.open.push(key);
        let globs = self.modules[at].globs.iter();
        let sources = globs.filter_map(|glob| match self.resolve(at, glob, true)? {
            Target::Module(source) => Some(source),
            Target::ItemOf(_) => None,
        });
        let sources = sources.collect();
        self.open.pop();
        self.passed = passed;
        sources
    }

    /// The crate compiles, so a name that no item defines comes from a macro, here or behind a glob.
    fn made_by_macro(&mut self, at: &Path, name: &str) -> Target {
        let source =
            self.globbed(at).into_iter().find(|source| self.modules[source].in_macros.contains(name));
        Target::ItemOf(source.unwrap_or_else(|| at.clone()))
    }
}

impl Imports {
    /// `read` gives the text of a file under `src/`.
    pub fn of(read: impl Fn(&str) -> Option<String>) -> Self {
        let (modules, mut defining, mut passing) = (modules(&read), Graph::new(), Graph::new());
        for (from, module) in &modules {
            for path in module.imports.union(&module.re_exports) {
                let add = |graph: &mut Graph, to: &Path| {
                    if modules[to].file != module.file {
                        let files = graph.entry(module.file.clone()).or_default();
                        files.entry(modules[to].file.clone()).or_default().insert(path.join("::"));
                    }
                };
                let mut resolver = Resolver { modules: &modules, passed: BTreeSet::new(), open: Vec::new() };
                if let Some(Target::ItemOf(owner)) = resolver.resolve(from, path, false)
                    && module.imports.contains(path)
                {
                    add(&mut defining, &owner);
                }
                resolver.passed.iter().for_each(|passed| add(&mut passing, passed));
            }
        }
        Self { defining, passing }
    }

    /// The imports from a later layer. A layer is a module at the root.
    pub fn against(&self, layers: &[&str]) -> Vec<String> {
        let layer =
            |file: &str| layers.iter().position(|&layer| file.split(['/', '.']).next() == Some(layer));
        let is_wrong = |from: &str, to: &str| layer(from).zip(layer(to)).is_some_and(|(from, to)| from < to);
        describe(&self.passing, is_wrong)
    }

    /// The groups of files in which each imports every other, directly or not. All is in alphabetical order.
    pub fn circles(&self) -> Vec<Vec<&str>> {
        let reach: BTreeMap<&str, BTreeSet<&str>> =
            self.defining.keys().map(|file| (file.as_str(), self.reached_from(file))).collect();
        let leads_to = |from: &str, to: &str| reach.get(from).is_some_and(|files| files.contains(to));
        let circles: BTreeSet<Vec<&str>> = reach
            .iter()
            .filter(|(file, _)| leads_to(file, file))
            .map(|(file, reached)| reached.iter().copied().filter(|other| leads_to(other, file)).collect())
            .collect();
        circles.into_iter().collect()
    }

    /// The imports among these files.
    pub fn among(&self, files: &[&str]) -> Vec<String> {
        describe(&self.defining, |from, to| files.contains(&from) && files.contains(&to))
    }

    fn reached_from<'a>(&'a self, file: &'a str) -> BTreeSet<&'a str> {
        let (mut reached, mut queue) = (BTreeSet::new(), vec![file]);
        while let Some(file) = queue.pop() {
            let imported = self.defining.get(file).into_iter().flat_map(BTreeMap::keys);
            queue.extend(imported.map(String::as_str).filter(|&other| reached.insert(other)));
        }
        reached
    }
}

fn describe(graph: &Graph, is_wanted: impl Fn(&str, &str) -> bool) -> Vec<String> {
    let mut lines = Vec::new();
    for (from, files) in graph {
        for (to, paths) in files.iter().filter(|(to, _)| is_wanted(from, to)) {
            let paths: Vec<&str> = paths.iter().map(String::as_str).collect();
            lines.push(format!("{from} imports {to}: {}", paths.join(", ")));
        }
    }
    lines
}

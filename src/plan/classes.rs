//! Finds the class behind a name: in the spec, or among the built-in ones.

use std::collections::{BTreeMap, BTreeSet};

use super::{Rules, Server, Spec, builtin, compile, unseen};

/// The classes of these names, each once. A spec file switches the built-in classes off.
pub fn rules<'a>(
    names: impl Iterator<Item = &'a str>,
    spec: Option<&Spec>,
    server: Server,
) -> Vec<Rules> {
    let mut seen = BTreeSet::new();
    let names = names.filter(|name| seen.insert(*name));
    let Some(spec) = spec else {
        return names.map(|name| builtin::compile(name, server)).collect();
    };
    if let Some(refusal) = spec.refusal() {
        return names.map(|name| builtin::never(name, "spec_refused", Some(refusal.at))).collect();
    }
    let mut defined = BTreeMap::new();
    for class in &spec.classes {
        defined.entry(class.name()).or_insert(class);
    }
    let compile = |name| match defined.get(name) {
        Some(class) => compile::compile(class, server),
        None => builtin::never(name, "unknown_class", None),
    };
    names.map(compile).collect()
}

/// The same, for a project that may or may not have a spec.
pub fn unseen_rules<'a>(names: impl Iterator<Item = &'a str>) -> Vec<Rules> {
    let mut seen = BTreeSet::new();
    names.filter(|name| seen.insert(*name)).map(unseen::class).collect()
}

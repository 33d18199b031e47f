//! Each layer of `src/` uses only the layers before it, and the core touches no file or clock.

use std::path::{Path, PathBuf};

use proc_macro2::{TokenStream, TokenTree};

/// `lib` stands for what the crate's root defines or re-exports.
const LAYERS: [&str; 27] = [
    "fixtures",
    "error",
    "source",
    "host",
    "stored",
    "read",
    "client",
    "plan",
    "dispatch",
    "apps",
    "case",
    "diagnosis",
    "words",
    "findings",
    "fixes",
    "builder",
    "report",
    "classifier",
    "fleet",
    "doctor",
    "workbench",
    "lib",
    "os",
    "probe",
    "cli",
    "web",
    "bin",
];
const SHELLS: [&str; 6] = ["fixtures", "os", "probe", "cli", "web", "bin"];
const IMPURE_STD: [&str; 6] = ["fs", "time", "env", "process", "net", "thread"];
const IMPURE_CRATES: [&str; 5] = ["web_sys", "js_sys", "gloo", "leptos", "libloading"];

#[derive(Debug, PartialEq)]
enum Use {
    Layer(String),
    Impure(String),
}

fn word(token: Option<&TokenTree>) -> String {
    token.map(ToString::to_string).unwrap_or_default()
}

/// The names behind `::`: one, or the first of each entry of a group.
fn next_names(rest: &[TokenTree]) -> Vec<String> {
    match rest {
        [colon, _, next, ..] if colon.to_string() == ":" => match next {
            TokenTree::Group(group) => {
                let tokens: Vec<_> = group.stream().into_iter().collect();
                let entries = tokens.split(|token| token.to_string() == ",");
                entries.filter_map(|entry| entry.first().map(ToString::to_string)).collect()
            }
            name => vec![name.to_string()],
        },
        [alias, ..] if alias.to_string() == "as" => vec!["lib".to_owned()],
        _ => Vec::new(),
    }
}

/// Every path that leaves through the crate's root, in `use`, code and macros alike.
/// `depth` counts the modules between the root and the tokens.
fn uses(tokens: TokenStream, depth: usize, found: &mut Vec<Use>) {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let mut supers = 0;
    for (index, token) in tokens.iter().enumerate() {
        let (name, rest) = (word(Some(token)), &tokens[index + 1..]);
        supers = match name.as_str() {
            "super" => supers + 1,
            ":" => supers,
            _ => 0,
        };
        if let TokenTree::Group(group) = token {
            let opens_module = index >= 2 && word(tokens.get(index - 2)) == "mod";
            uses(group.stream(), depth + usize::from(opens_module), found);
        } else if name == "crate" || name == "super" && supers == depth {
            for name in next_names(rest) {
                let is_layer = LAYERS.contains(&name.as_str());
                found.push(Use::Layer(if is_layer { name } else { "lib".to_owned() }));
            }
        } else if name == "std" {
            let impure = next_names(rest).into_iter().filter(|name| IMPURE_STD.contains(&&**name));
            found.extend(impure.map(Use::Impure));
        } else if IMPURE_CRATES.contains(&name.as_str()) {
            found.push(Use::Impure(name));
        }
    }
}

fn uses_in(code: &str, depth: usize) -> Vec<Use> {
    let mut found = Vec::new();
    uses(code.parse().unwrap(), depth, &mut found);
    found
}

fn rust_files(path: &Path) -> Vec<PathBuf> {
    if path.is_dir() {
        path.read_dir().unwrap().flat_map(|entry| rust_files(&entry.unwrap().path())).collect()
    } else if path.extension().is_some_and(|extension| extension == "rs") {
        vec![path.to_owned()]
    } else {
        Vec::new()
    }
}

#[test]
fn no_file_uses_a_later_layer_and_the_core_is_pure() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let rank = |layer: &str| LAYERS.iter().position(|known| *known == layer);
    let mut breaches = Vec::new();
    for file in rust_files(&root) {
        let module = file.strip_prefix(&root).unwrap().with_extension("");
        let parts: Vec<_> = module.iter().filter_map(|part| part.to_str()).collect();
        let (layer, depth) = (parts[0], parts.iter().filter(|&&part| part != "mod").count());
        assert!(rank(layer).is_some(), "{layer} has no place among the layers");
        for used in uses_in(&std::fs::read_to_string(&file).unwrap(), depth) {
            let is_allowed = match &used {
                Use::Layer(other) => rank(other) <= rank(layer),
                Use::Impure(_) => SHELLS.contains(&layer),
            };
            if !is_allowed {
                breaches.push(format!("{}: {used:?}", module.display()));
            }
        }
    }
    assert_eq!(breaches, [""; 0]);
}

#[test]
fn every_form_of_use_is_seen() {
    let forms = [
        "use crate::report::Actor;",
        "use crate::{host::Host, report};",
        "fn f() { format!(\"{}\", crate::report::X); }",
        "macro_rules! m { () => { $crate::report::X } }",
        "use super::super::report;",
        "mod tests { use super::super::super::{report::X}; }",
    ];
    for code in forms {
        assert!(uses_in(code, 2).contains(&Use::Layer("report".to_owned())), "{code}");
    }
    for code in ["use crate::Report;", "use crate::*;", "use crate as root;"] {
        assert_eq!(uses_in(code, 2), [Use::Layer("lib".to_owned())], "{code}");
    }
    assert_eq!(uses_in("use std::{fmt, fs::File};", 1), [Use::Impure("fs".to_owned())]);
    assert_eq!(uses_in("pub(crate) use super::report; // crate::web", 2), []);
}

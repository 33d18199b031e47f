//! What a set of files and folders is, by their paths alone. The command and the page only list and
//! fetch.
//!
//! A path starts with the name of what the user gave, has `/` between its parts, and ends in one if
//! it is a folder's.

use super::Folder;
use super::data_directory::Listing;

/// More files than this are not about one host.
pub const MOST_DOCUMENTS: usize = 16;

/// The numbers are places among the paths.
#[derive(Debug, PartialEq)]
pub enum Part {
    /// The paths that start with this.
    Project {
        root: String,
    },
    DataDirectory(Listing),
    /// Each is recognised by its content.
    Documents(Vec<usize>),
    /// The same, or more likely the files of many hosts.
    Many(Vec<usize>),
}

/// Whether a folder is worth listing, by the names of all that lies beside it. A project's other
/// folders hold its keys, and millions of files.
pub fn is_listed(folder: &str, beside: &[&str]) -> bool {
    let is_in_project =
        beside.iter().any(|name| ["config.xml", Folder::PROJECT_LIST].contains(name));
    !folder.starts_with('.')
        && (!is_in_project || [Folder::APPS, Folder::BUDA_APPS].contains(&folder))
}

/// A part for each folder, in the order given, and then one for the single files.
pub fn sort(paths: &[&str]) -> Vec<Part> {
    if let Some(listing) =
        Listing::of(paths).filter(|listing| are_a_directorys_files(paths, listing))
    {
        return vec![Part::DataDirectory(listing)];
    }
    let mut roots = Vec::new();
    for root in paths.iter().map(|path| root_of(path)).filter(|root| !root.is_empty()) {
        if !roots.contains(&root) {
            roots.push(root);
        }
    }
    let mut parts: Vec<_> = roots.into_iter().map(|root| folder(root, paths)).collect();
    if paths.iter().any(|path| !path.contains('/')) {
        parts.push(files(paths, ""));
    }
    parts
}

fn root_of(path: &str) -> &str {
    path.find('/').map_or("", |slash| &path[..=slash])
}

/// Somebody has selected everything in a data directory, rather than a few of its files.
fn are_a_directorys_files(paths: &[&str], listing: &Listing) -> bool {
    let of_projects = listing.wanted.iter().filter(|(_, entry)| entry.project.is_some());
    listing.wanted.iter().any(|(index, _)| !paths[*index].contains('/'))
        && (of_projects.count() > 2
            || paths.iter().any(|path| {
                ["projects/", "slots/"].contains(&root_of(path)) || *path == "gui_rpc_auth.cfg"
            }))
}

fn folder(root: &str, paths: &[&str]) -> Part {
    // The others keep their places, and match nothing.
    let inside: Vec<_> = paths.iter().map(|path| path.strip_prefix(root).unwrap_or("/")).collect();
    if is_project(&inside) {
        return Part::Project { root: root.to_owned() };
    }
    Listing::of(&inside).map_or_else(|| files(paths, root), Part::DataDirectory)
}

/// A spec that lies beside requests, with no `apps/`, is only one more document.
fn is_project(paths: &[&str]) -> bool {
    let has_project_file = paths.iter().any(|path| Folder::TOP_FILES.contains(path));
    let has_requests = paths.iter().any(|path| path.contains("request"));
    paths.iter().any(|path| Folder::lists(path)) || has_project_file && !has_requests
}

fn files(paths: &[&str], root: &str) -> Part {
    let is_own = |path: &str| root_of(path) == root && !path.ends_with('/') && !path.contains("/.");
    let own: Vec<_> = (0..paths.len()).filter(|&index| is_own(paths[index])).collect();
    if own.len() > MOST_DOCUMENTS { Part::Many(own) } else { Part::Documents(own) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn project(root: &str) -> Part {
        Part::Project { root: root.to_owned() }
    }

    #[test]
    fn a_folder_is_a_project_a_client_or_documents() {
        assert_eq!(
            sort(&["p/config.xml", "p/keys/upload_private", "p/apps/a/1/b/c"]),
            [project("p/")]
        );
        assert_eq!(sort(&["p/apps/"]), [project("p/")]);
        assert_eq!(sort(&["p/plan_class_spec.xml", "p/1.6/apps.xml"]), [project("p/")]);
        assert!(matches!(sort(&["r/1_1_sched_request.xml"; 140])[..], [Part::Many(_)]));
        assert_eq!(
            sort(&["r/plan_class_spec.xml", "r/sched_request.xml", "r/.DS_Store"]),
            [Part::Documents(vec![0, 1])]
        );
        assert_eq!(sort(&["log.txt", "p/project.xml"]), [project("p/"), Part::Documents(vec![0])]);
    }

    #[test]
    fn a_data_directory_is_known_from_above_and_from_within() {
        for paths in [
            &["d/account_a.xml", "d/client_state.xml"][..],
            &["Jane/notes.txt", "Jane/BOINC/client_state.xml"],
            &["client_state.xml", "projects/a/app_config.xml"],
            &["client_state.xml", "gui_rpc_auth.cfg"],
        ] {
            assert!(matches!(sort(paths)[..], [Part::DataDirectory(_)]), "{paths:?}");
        }
        assert_eq!(
            sort(&["client_state.xml", "sched_request_a.xml"]),
            [Part::Documents(vec![0, 1])]
        );
    }
}

//! What a set of dropped or chosen files is, by their paths alone.

use crate::fleet::may_be_request;
use crate::read::Folder;
use crate::read::data_directory::Listing;

/// More files than this are not about one host.
pub const MOST_DOCUMENTS: usize = 16;

#[derive(Debug, PartialEq)]
pub enum Selection {
    /// Each path starts with this folder's name and a slash.
    Project {
        root: String,
    },
    DataDirectory(Listing),
    /// The files to read, by index.
    Documents(Vec<usize>),
    Fleet,
}

pub fn sort(paths: &[&str]) -> Selection {
    if let Some(root) = common_folder(paths) {
        let inside: Vec<_> = paths.iter().map(|path| &path[root.len()..]).collect();
        if is_project(&inside) {
            return Selection::Project { root };
        }
        if let Some(listing) = Listing::of(paths) {
            return Selection::DataDirectory(listing);
        }
    }
    let visible = indices(paths, |path| !path.contains("/."));
    if visible.len() > MOST_DOCUMENTS { Selection::Fleet } else { Selection::Documents(visible) }
}

fn common_folder(paths: &[&str]) -> Option<String> {
    let (folder, _) = paths.first()?.split_once('/')?;
    let root = format!("{folder}/");
    paths.iter().all(|path| path.starts_with(&root)).then_some(root)
}

/// A spec that lies beside requests, with no `apps/`, is only one more document.
fn is_project(paths: &[&str]) -> bool {
    let has_project_file = paths.iter().any(|path| Folder::TOP_FILES.contains(path));
    let has_apps = paths.iter().any(|path| Folder::lists(path));
    let has_requests = paths.iter().any(|path| !Folder::needs(path) && may_be_request(path));
    has_apps || has_project_file && !has_requests
}

fn indices(paths: &[&str], is_wanted: fn(&str) -> bool) -> Vec<usize> {
    (0..paths.len()).filter(|&index| is_wanted(paths[index])).collect()
}

#[test]
fn a_folder_is_a_project_a_client_or_a_fleet() {
    let project = sort(&["p/config.xml", "p/keys/upload_private", "p/apps/a/1/b/c"]);
    assert_eq!(project, Selection::Project { root: "p/".to_owned() });
    let client = sort(&["d/account_a.xml", "d/client_state.xml", "d/stdoutdae.txt"]);
    assert!(matches!(client, Selection::DataDirectory(_)));
    assert_eq!(sort(&["r/1_1_sched_request.xml"; 140]), Selection::Fleet);
    assert_eq!(
        sort(&["r/plan_class_spec.xml", "r/sched_request.xml", "r/.DS_Store"]),
        Selection::Documents(vec![0, 1])
    );
}

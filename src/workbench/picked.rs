//! What a set of dropped or chosen files is, by their paths alone.

use crate::fleet::may_be_request;
use crate::read::Folder;

/// More files than this are not about one host.
pub const MOST_DOCUMENTS: usize = 16;

const OF_A_CLIENT: [&str; 4] =
    ["client_state.xml", "stdoutdae.txt", "cc_config.xml", "coproc_info.xml"];

#[derive(Debug, PartialEq)]
pub enum Picked {
    /// Each path starts with this folder's name and a slash.
    Project {
        root: String,
    },
    /// The files to read, by index.
    Documents(Vec<usize>),
    Fleet,
}

pub fn sort(paths: &[&str]) -> Picked {
    let root =
        paths.first().and_then(|path| path.split_once('/')).map(|(folder, _)| format!("{folder}/"));
    if let Some(root) = root.filter(|root| paths.iter().all(|path| path.starts_with(root))) {
        let inside = || paths.iter().map(|path| &path[root.len()..]);
        let has_project_file = inside().any(|path| Folder::TOP_FILES.contains(&path));
        if has_project_file
            && (inside().any(Folder::lists)
                || inside().all(|path| Folder::needs(path) || !may_be_request(path)))
        {
            return Picked::Project { root };
        }
        // BOINC's data directory also holds a file with the key of each account.
        if inside().any(|path| path == OF_A_CLIENT[0]) {
            let wanted = inside().enumerate().filter(|(_, path)| OF_A_CLIENT.contains(path));
            return Picked::Documents(wanted.map(|(index, _)| index).collect());
        }
    }
    let visible: Vec<_> = (0..paths.len()).filter(|&index| !paths[index].contains("/.")).collect();
    if visible.len() > MOST_DOCUMENTS { Picked::Fleet } else { Picked::Documents(visible) }
}

#[test]
fn a_folder_is_a_project_a_client_or_a_fleet() {
    let project = sort(&["p/config.xml", "p/keys/upload_private", "p/apps/a/1/b/c"]);
    assert_eq!(project, Picked::Project { root: "p/".to_owned() });
    assert_eq!(
        sort(&["d/account_a.xml", "d/client_state.xml", "d/stdoutdae.txt"]),
        Picked::Documents(vec![1, 2])
    );
    assert_eq!(sort(&["r/1_1_sched_request.xml"; 140]), Picked::Fleet);
    assert_eq!(
        sort(&["r/plan_class_spec.xml", "r/sched_request.xml", "r/.DS_Store"]),
        Picked::Documents(vec![0, 1])
    );
}

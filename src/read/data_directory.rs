//! Which files of a client's data directory matter, and whose each is. A shell only lists and
//! fetches, and opens no other file.

use std::fmt::Display;
use std::io::{Cursor, Read};

use super::Entry;
use crate::error::{Error, Limit, Result};
use crate::source::Sorting;

/// Either one makes a folder a data directory. A Linux package's has no log.
const MARKS: [&str; 2] = ["client_state.xml", "stdoutdae.txt"];
/// In the order in which they are read, so that the later of two counts.
const OF_HOST: [&str; 7] = [
    "stdoutdae.old",
    "stdoutdae.txt",
    "client_state.xml",
    "cc_config.xml",
    "coproc_info.xml",
    "global_prefs.xml",
    "global_prefs_override.xml",
];
/// The rest of each name is the project's address.
const OF_PROJECT: [&str; 3] = ["account", "sched_request", "sched_reply"];

#[derive(Default)]
pub struct DataDirectory {
    pub files: Vec<(Entry, Vec<u8>)>,
    /// What was not read and why, in words that name only BOINC's own files.
    pub set_aside: Vec<String>,
}

/// What the directory's paths say. They have `/` between their parts.
#[derive(Debug, PartialEq)]
pub struct Listing {
    /// By index among the paths.
    pub wanted: Vec<(usize, Entry)>,
    unneeded: usize,
}

impl Listing {
    /// `None` unless the paths hold exactly one data directory, at any depth.
    pub fn of(paths: &[&str]) -> Option<Self> {
        let mut roots = paths.iter().filter_map(|path| root_of(path));
        let root = roots.next()?;
        if roots.any(|other| other != root) {
            return None;
        }
        let entries = paths.iter().map(|path| entry(path.strip_prefix(root)?));
        let mut wanted: Vec<_> =
            entries.enumerate().filter_map(|(index, entry)| Some((index, entry?))).collect();
        wanted.order_by_key(|(index, entry)| {
            (
                OF_HOST.iter().position(|name| *name == entry.name).unwrap_or(OF_HOST.len()),
                paths[*index],
            )
        });
        wanted.truncate(Limit::DOCUMENTS.max / 2);
        let files = paths.iter().filter(|path| !path.ends_with('/')).count();
        Some(Self { unneeded: files - wanted.len(), wanted })
    }
}

fn root_of(path: &str) -> Option<&str> {
    let root = MARKS.iter().find_map(|mark| path.strip_suffix(mark))?;
    (root.is_empty() || root.ends_with('/')).then_some(root)
}

fn entry(path: &str) -> Option<Entry> {
    let of_host = |name: &str| Some(Entry { name: name.to_owned(), project: None, slot: None });
    let of_project = |name: String, address: &str| {
        Some(Entry { name, project: Some(address.to_owned()), slot: None })
    };
    match path.split('/').collect::<Vec<_>>()[..] {
        [name] if OF_HOST.contains(&name) => of_host(name),
        [name] => OF_PROJECT.iter().find_map(|kind| {
            let address = name.strip_prefix(kind)?.strip_prefix('_')?.strip_suffix(".xml")?;
            of_project(format!("{kind}.xml"), address)
        }),
        ["projects", address, name @ ("app_config.xml" | "app_info.xml")] => {
            of_project(name.to_owned(), address)
        }
        ["slots", slot, name @ (Entry::TASK_OUTPUT | Entry::POSTPONEMENT)] => {
            Some(Entry { slot: Some(slot.parse().ok()?), ..of_host(name)? })
        }
        _ => None,
    }
}

impl DataDirectory {
    pub fn new(listing: &Listing) -> Self {
        let mut directory = Self::default();
        if listing.unneeded > 0 {
            directory.set_aside.push(format!("files that are not needed: {}", listing.unneeded));
        }
        directory
    }

    /// Takes what a shell got when it fetched a wanted file.
    pub fn put(&mut self, entry: Entry, fetched: std::result::Result<Vec<u8>, impl Display>) {
        match fetched {
            Ok(bytes) => self.files.push((entry, bytes)),
            Err(cause) => self.set_aside.push(format!("{}: {cause}", entry.name)),
        }
    }

    /// Whether it holds a file of that name and project.
    #[cfg(feature = "cli")]
    pub fn has(&self, entry: &Entry) -> bool {
        self.files.iter().any(|(known, _)| known == entry)
    }

    /// Forgets these files of the host, read or not, for something fresher.
    #[cfg(feature = "cli")]
    pub fn forget(&mut self, names: &[&str]) {
        self.files.retain(|(entry, _)| !names.contains(&&*entry.name));
        self.set_aside.retain(|cause| !names.iter().any(|name| cause.starts_with(name)));
    }

    pub fn is_zip(bytes: &[u8]) -> bool {
        bytes.starts_with(b"PK\x03\x04")
    }

    pub fn unzip(bytes: &[u8]) -> Result<Self> {
        let mut archive = zip::ZipArchive::new(Cursor::new(bytes))
            .map_err(|_| Error::damaged("this zip file is damaged or cut short"))?;
        // Windows has written both kinds of slash.
        let names = (0..archive.len())
            .filter_map(|index| Some((index, archive.name_for_index(index)?.ok()?)));
        let (indices, paths): (Vec<_>, Vec<_>) =
            names.map(|(index, name)| (index, name.replace('\\', "/"))).unzip();
        let listing = Listing::of(&paths.iter().map(String::as_str).collect::<Vec<_>>())
            .ok_or_else(|| {
                Error::wrong_kind(
                    "this zip file holds no data directory of BOINC's, or several. Unpack it first",
                )
            })?;
        let mut directory = Self::new(&listing);
        // One limit for all, since a small zip file can hold very large ones.
        let mut room = 2 * Limit::DOCUMENT.max;
        for (index, entry) in listing.wanted {
            let mut bytes = Vec::new();
            let read = archive
                .by_index(indices[index])
                .ok()
                .and_then(|file| file.take(room as u64 + 1).read_to_end(&mut bytes).ok());
            let fetched = match read {
                Some(length) if length <= room => Ok(bytes),
                Some(_) => Err("it is too large"),
                None => Err("it is damaged or encrypted"),
            };
            room = room.saturating_sub(read.unwrap_or_default());
            directory.put(entry, fetched);
        }
        Ok(directory)
    }
}

#[test]
fn only_the_known_files_of_one_directory_are_wanted() {
    let paths = [
        "Jane/BOINC/gui_rpc_auth.cfg",
        "Jane/BOINC/sched_reply_example.org_alpha.xml",
        "Jane/BOINC/client_state.xml",
        "Jane/BOINC/projects/example.org_alpha/app_config.xml",
        "Jane/BOINC/projects/example.org_alpha/cc_config.xml",
        "Jane/BOINC/stdoutdae.txt",
        "Jane/cc_config.xml",
    ];
    let wanted = Listing::of(&paths).unwrap().wanted;
    assert_eq!(wanted.iter().map(|(index, _)| *index).collect::<Vec<_>>(), [5, 2, 3, 1]);
    let reply = &wanted[3].1;
    assert_eq!(
        (&*reply.name, reply.project.as_deref()),
        ("sched_reply.xml", Some("example.org_alpha"))
    );
    assert!(Listing::of(&["a/client_state.xml", "b/client_state.xml"]).is_none());
    assert!(Listing::of(&["a/my_client_state.xml"]).is_none());
}

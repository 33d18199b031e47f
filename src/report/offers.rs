//! Mended configuration files, ready for the command to write or the page to download.

use super::{blocks, configuration};
use crate::case::Input;
use crate::error::Result;
use crate::fixes::config::{MendedFile, Wish, mended_files};
use crate::fixes::marked_lines;
use crate::host::Group;

/// A wish as people word it, with a project by its name or a part of it.
#[derive(Clone, PartialEq)]
pub enum Request {
    UseAllGpus,
    Exclude { project: String, group: Group, device: i64 },
    TasksPerGpu { project: String, tasks: u32 },
}

#[derive(Clone, PartialEq)]
pub struct Offer {
    /// What it changes, what will run then, and how it takes effect.
    pub description: String,
    /// Each with `-` or `+` before it.
    pub changed_lines: String,
    /// Within the data directory.
    pub folder: String,
    pub name: String,
    /// `None` for a file that is new.
    pub old: Option<Vec<u8>>,
    pub new: Vec<u8>,
}

/// Without requests, those that cure what is wrong.
pub fn offers(input: &Input, requests: &[Request]) -> Result<Vec<Offer>> {
    let (scenario, _) = input.read()?;
    let projects = &scenario.attachments;
    let wish = |request: &Request| -> Result<Wish> {
        Ok(match *request {
            Request::UseAllGpus => Wish::UseAllGpus,
            Request::Exclude { ref project, group, device } => {
                Wish::Exclude { project: projects.position(project)?, group, device }
            }
            Request::TasksPerGpu { ref project, tasks } => {
                Wish::TasksPerGpu { project: projects.position(project)?, tasks }
            }
        })
    };
    let offer = |file: MendedFile| {
        let project = file.project.and_then(|number| projects.all.get(number)?.label());
        Offer {
            description: blocks::config_fix(&configuration::fix(&file, project)),
            changed_lines: changed_lines(file.old.as_deref().unwrap_or_default(), &file.new),
            folder: file.folder.map(|project| format!("projects/{project}")).unwrap_or_default(),
            name: file.file.to_string(),
            old: file.old,
            new: file.new,
        }
    };
    let wishes: Vec<_> = requests.iter().map(wish).collect::<Result<_>>()?;
    Ok(mended_files(input, &wishes)?.into_iter().map(offer).collect())
}

/// Without their neighbours or a proxy's password, since this may get posted.
pub fn changed_lines(old: &[u8], new: &[u8]) -> String {
    let [old, new] = [old, new].map(|bytes| encoding_rs::UTF_8.decode(bytes).0);
    let line = |line: &str| {
        let (mark, text) = line.split_at_checked(1).filter(|(mark, _)| *mark != " ")?;
        let text = if text.contains("passwd") { "(a line with a password)" } else { text };
        Some(format!("{mark} {text}\n"))
    };
    marked_lines(&old, &new).lines().filter_map(line).collect()
}

#[test]
fn a_change_shows_no_password() {
    let old = b"<http_user_passwd>one</http_user_passwd>\n<a/>\n<socks5_user_passwd>two\n";
    let new = b"<http_user_passwd>one</http_user_passwd>\n<b/>\n";
    assert_eq!(changed_lines(old, new), "- <a/>\n- (a line with a password)\n+ <b/>\n");
}

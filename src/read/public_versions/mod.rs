//! The app versions that a project's web site shows to anybody: `apps.php` and
//! `get_project_config.php`.

mod page;
mod page_row;
mod platforms;
mod xml;

use std::ops::Range;

use crate::error::{Error, Limit, Result};
use crate::host::AppVersion;
use crate::source::Text;

pub use xml::write;

/// What a text lists, and where.
pub struct Listed {
    pub versions: Vec<AppVersion>,
    /// In order. Other documents may stand between them.
    pub parts: Vec<Range<usize>>,
}

/// `None` if the text holds no such page.
pub fn read(text: &Text) -> Result<Option<Listed>> {
    let mut listed = xml::read(text)?;
    if listed.is_none() {
        listed = page::read(text)?;
    }
    if listed.is_none() && page::lists_only_apps(text.as_str()) {
        return Err(Error::wrong_kind(
            "this applications page lists only the apps, and not their versions. Add ?xml=1 to \
            its address and copy that page, or click an app and copy its page",
        ));
    }
    Ok(listed)
}

fn add(versions: &mut Vec<AppVersion>, version: AppVersion) -> Result<()> {
    versions.push(version);
    Limit::APP_VERSIONS.check(versions.len())
}

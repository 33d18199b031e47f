//! Tries each form of page in turn.

use super::listed::Listed;
use super::{page, xml};
use crate::error::{Error, Result};
use crate::host::AppVersion;
use crate::source::{SourceId, Text};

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

/// A table's cells are often equally long, which the repairs can take for folded lines. So the
/// file is also read as it stands, and the reading with more rows wins.
pub fn read_file(bytes: &[u8], repaired: &Text) -> Result<Option<Vec<AppVersion>>> {
    let versions = |listed: Listed| listed.versions;
    let with_repairs = read(repaired)?.map(versions);
    if repaired.repairs.is_empty() {
        return Ok(with_repairs);
    }
    let plain = page::read(&Text::decode(SourceId::AppVersions, bytes))?.map(versions);
    let has_more = plain.as_ref().map(Vec::len) > with_repairs.as_ref().map(Vec::len);
    Ok(if has_more { plain } else { with_repairs })
}

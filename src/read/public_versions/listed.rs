//! What every page gives.

use std::ops::Range;

use crate::error::{Limit, Result};
use crate::host::AppVersion;

/// What a text lists, and where.
pub struct Listed {
    pub versions: Vec<AppVersion>,
    /// In order. Other documents may stand between them.
    pub parts: Vec<Range<usize>>,
}

pub fn add(versions: &mut Vec<AppVersion>, version: AppVersion) -> Result<()> {
    versions.push(version);
    Limit::APP_VERSIONS.check(versions.len())
}

//! `cc_config.xml` and `app_config.xml`, read as the client reads them: one tag at a time, and
//! with its faults.

mod apps;
mod cursor;
mod find;
mod names;
mod options;
mod text;

pub use apps::{AppEntry, Apps};
pub use find::{file, in_paste};
pub use options::{ExclusionEntry, Options};
pub use text::{ConfigText, Content, Mend, Setting, Slip};

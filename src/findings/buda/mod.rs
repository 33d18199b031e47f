//! The traps of Docker apps.

pub mod buda_misread;
pub mod buda_misses_hosts;
pub mod scheduler_crashes;

use crate::case::Case;
use crate::host::Variant;
use crate::plan::Rules;

/// A BUDA app with one variant, as an example: each line is a path and its file's text.
macro_rules! one_variant {
    ($($line:literal,)* { $fields:literal }) => {
        concat!(
            $($line, "\n",)*
            "buda_apps/fold/desc.json: ",
            r#"{"name": "fold", "min_nsuccess": 1, "max_total": 2}"#,
            "\nbuda_apps/fold/v1/variant.json: ",
            r#"{"file_infos": "", "file_refs": "", "#, $fields, "}\n"
        )
    };
}
use one_variant;

/// The variant's class, if it reserves a GPU.
fn gpu_class<'a>(case: &Case<'a>, variant: &Variant) -> Option<&'a Rules> {
    let mut classes = case.decisions.iter().map(|decision| decision.rules);
    classes.find(|rules| rules.name == variant.class && rules.booking.resource().group().is_some())
}

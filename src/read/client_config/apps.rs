//! The inside of `app_config.xml`. Its entries count only if the whole file was read.

use super::cursor::Recovery::{GoesOn, SkipsToEndTag};
use super::cursor::{Child, Cursor, Known, name_of};
use super::names::{self, Names, OF_APP, OF_APP_VERSION, OF_APPS_ROOT, OF_GPU_VERSIONS};
use super::{Mend, Setting};
use crate::host::ConfigFault;
use crate::source::Span;
use crate::source::items::Item;

const MOST_ENTRIES: usize = 200;

#[derive(Debug, Clone, Default)]
pub struct Apps {
    /// It holds even in a file that is rejected further down.
    pub project_limit: Option<Setting<i64>>,
    pub entries: Vec<AppEntry>,
}

/// An `<app>` or an `<app_version>`.
#[derive(Debug, Clone)]
pub struct AppEntry {
    /// Its start tag.
    pub at: Span,
    pub end: Span,
    pub is_version: bool,
    pub name: Option<Setting<String>>,
    pub class: Option<Setting<String>>,
    pub max_concurrent: Option<Setting<i64>>,
    pub gpus: Option<Setting<f64>>,
    pub cpus: Option<Setting<f64>>,
    /// A share was written and not taken, which has its own fault.
    pub has_lost_share: bool,
}

impl Apps {
    /// Returns the root's end tag too, unless the file is given up before it.
    pub(super) fn read(cursor: &mut Cursor, root: Span) -> (Self, Option<Span>) {
        let mut apps = Self::default();
        let end =
            cursor.block("app_config", root, (OF_APPS_ROOT, SkipsToEndTag), |cursor, child| {
                match child {
                    Child::Known(limit) if limit.name == "project_max_concurrent" => {
                        apps.project_limit = Some(limit.setting(limit.number as i64));
                    }
                    Child::Known(entry) if entry.name.starts_with("app") => {
                        let entry = AppEntry::read(cursor, &entry);
                        apps.entries.extend(entry.filter(|_| apps.entries.len() < MOST_ENTRIES));
                    }
                    Child::Unknown { tag, end } => note_stranger(cursor, tag, end, OF_APPS_ROOT),
                    Child::Text(text) => give_up(cursor, text),
                    Child::Known(_) | Child::Lost(_) => {}
                }
            });
        (apps, end)
    }
}

impl AppEntry {
    fn read(cursor: &mut Cursor, start: &Known) -> Option<Self> {
        let is_version = start.name == "app_version";
        let (name, class, max_concurrent, gpus, cpus) = Default::default();
        let (at, end) = (start.at, start.at);
        let mut entry = Self {
            at,
            end,
            is_version,
            name,
            class,
            max_concurrent,
            gpus,
            cpus,
            has_lost_share: false,
        };
        let names = if is_version { OF_APP_VERSION } else { OF_APP };
        entry.end =
            cursor.block(start.name, at, (names, SkipsToEndTag), |cursor, child| match child {
                Child::Text(text) => give_up(cursor, text),
                child => entry.take(cursor, child, names),
            })?;
        Some(entry)
    }

    fn take(&mut self, cursor: &mut Cursor, child: Child, names: &'static Names) {
        match child {
            Child::Known(known) => match known.name {
                "name" | "app_name" => self.name = Some(known.setting(known.text.to_owned())),
                "plan_class" => self.class = Some(known.setting(known.text.to_owned())),
                "max_concurrent" => self.max_concurrent = Some(known.setting(known.number as i64)),
                "gpu_usage" | "ngpus" => self.gpus = Some(known.setting(known.number)),
                "cpu_usage" | "avg_ncpus" => self.cpus = Some(known.setting(known.number)),
                "gpu_versions" => {
                    let take = |cursor: &mut Cursor, child: Child| {
                        self.take(cursor, child, OF_GPU_VERSIONS)
                    };
                    cursor.block(known.name, known.at, (OF_GPU_VERSIONS, GoesOn), take);
                }
                _ => {}
            },
            Child::Unknown { tag, end } => {
                self.has_lost_share |= names::meant(OF_GPU_VERSIONS, &tag.text).is_some();
                note_stranger(cursor, tag, end, names);
            }
            Child::Lost(name) => self.has_lost_share |= name.ends_with("_usage"),
            Child::Text(_) => {}
        }
    }
}

fn give_up(cursor: &mut Cursor, text: &Item) {
    cursor.note_text(text);
    cursor.skip("");
}

/// A tag that this block does not know, though another may.
fn note_stranger(cursor: &mut Cursor, tag: &Item, end: Span, names: &'static Names) {
    let is_in = |names| names::find(names, &tag.text).is_some();
    if ![OF_APPS_ROOT, OF_APP, OF_GPU_VERSIONS, OF_APP_VERSION].into_iter().any(is_in) {
        return cursor.note_unknown(tag, end, names);
    }
    let whole = tag.at.to(end);
    let mend = match &*tag.text {
        "gpu_usage" | "cpu_usage" if names == OF_APP => Some(wrapped_with_last(cursor, whole)),
        "max_concurrent" if names == OF_APPS_ROOT => {
            Some(Mend::Rename([tag.at, end], "project_max_concurrent"))
        }
        "app_name" if names == OF_APP => Some(Mend::Rename([tag.at, end], "name")),
        "name" if names == OF_APP_VERSION => Some(Mend::Rename([tag.at, end], "app_name")),
        _ => None,
    };
    cursor.note(ConfigFault::MisplacedInApp { tag: name_of(tag) }, tag.at, mend);
}

/// The two shares go into one `<gpu_versions>`, if only space stands between them.
fn wrapped_with_last(cursor: &mut Cursor, element: Span) -> Mend {
    const WIDEST_GAP: u32 = 15;
    let is_near = |mend: &mut Mend| matches!(mend, Mend::Wrap(last, _) if element.start - last.end <= WIDEST_GAP);
    match cursor.slips.last_mut().and_then(|last| last.mend.take_if(is_near)) {
        Some(Mend::Wrap(last, tag)) => Mend::Wrap(last.to(element), tag),
        _ => Mend::Wrap(element, "gpu_versions"),
    }
}

//! The inside of `cc_config.xml`. Whatever was read stays in force, whatever goes wrong later.

use super::cursor::Recovery::{GoesOn, SkipsToEndTag};
use super::cursor::{Child, Cursor, Known, name_of};
use super::names::{self, NOT_IN_7_20, OF_CLIENT_ROOT, OF_EXCLUSION, OPTIONS};
use super::{Mend, Setting};
use crate::host::{ConfigFault, ConfigFile, Group, Seen};
use crate::source::Span;
use crate::source::items::Item;

const MOST_ENTRIES: usize = 200;

#[derive(Debug, Clone, Default)]
pub struct Options {
    /// Switches and numbers, of which the last counts.
    pub values: Vec<(&'static str, Setting<f64>)>,
    pub ignored: Vec<(Group, Setting<i64>)>,
    pub exclusions: Vec<ExclusionEntry>,
    pub declared: Vec<Seen<Group>>,
    pub exclusive_gpu_app: Option<Span>,
    /// The end tag of the last `<options>`.
    pub end: Option<Span>,
    /// Those that a further `<options>` empties.
    listed: Vec<(&'static str, Span)>,
}

#[derive(Debug, Clone)]
pub struct ExclusionEntry {
    pub at: Span,
    pub url: Setting<String>,
    pub gpu_type: Option<Setting<String>>,
    pub device: Option<Setting<i64>>,
    pub app: Option<Setting<String>>,
}

impl Options {
    /// Returns the root's end tag too.
    pub(super) fn read(cursor: &mut Cursor, root: Span) -> (Self, Option<Span>) {
        let mut options = Self::default();
        let end =
            cursor.block("cc_config", root, (OF_CLIENT_ROOT, SkipsToEndTag), |cursor, child| {
                match child {
                    Child::Known(block) if block.name == "options" => {
                        options.read_block(cursor, block.at)
                    }
                    Child::Known(flags) => read_log_flags(cursor, flags.at),
                    Child::Unknown { tag, end } if note_if_option(cursor, tag, end) => {}
                    Child::Unknown { tag, .. }
                        if ["options/", "log_flags/"].contains(&&*tag.text) => {}
                    Child::Unknown { tag, end } => cursor.note_unknown(tag, end, OF_CLIENT_ROOT),
                    Child::Text(text) => cursor.note_text(text),
                    Child::Lost(_) => {}
                }
            });
        (options, end)
    }

    pub fn value(&self, name: &str) -> Option<&Setting<f64>> {
        self.values.iter().rfind(|(own, _)| *own == name).map(|(_, setting)| setting)
    }

    pub fn switch(&self, name: &str) -> Option<Span> {
        self.value(name).filter(|switch| switch.value != 0.0).map(|switch| switch.at)
    }

    /// The options that client 7.20 does not know.
    pub fn newer(&self) -> impl Iterator<Item = (&'static str, Span)> {
        self.values
            .iter()
            .filter(|(name, _)| NOT_IN_7_20.contains(name))
            .map(|(name, setting)| (*name, setting.at))
    }

    fn read_block(&mut self, cursor: &mut Cursor, start: Span) {
        for (name, at) in std::mem::take(&mut self.listed) {
            cursor.note(
                ConfigFault::Emptied { tag: name.to_owned() },
                at,
                Some(Mend::MoveToOptions(at)),
            );
        }
        (self.ignored, self.exclusive_gpu_app) = Default::default();
        self.end =
            cursor.block("options", start, (OPTIONS, SkipsToEndTag), |cursor, child| match child {
                Child::Known(option) => self.take(cursor, &option),
                Child::Unknown { tag, end } => cursor.note_unknown(tag, end, OPTIONS),
                Child::Text(text) => cursor.note_text(text),
                Child::Lost(_) => {}
            });
    }

    fn take(&mut self, cursor: &mut Cursor, option: &Known) {
        let group = match option.name {
            "ignore_nvidia_dev" | "ignore_cuda_dev" => Group::Nvidia,
            "ignore_ati_dev" => Group::Amd,
            "ignore_intel_dev" => Group::IntelGpu,
            "ignore_apple_dev" => Group::AppleGpu,
            _ => return self.take_other(cursor, option),
        };
        if self.ignored.len() < MOST_ENTRIES {
            self.ignored.push((group, option.setting(option.number as i64)));
            self.listed.push((option.name, option.at));
        }
    }

    fn take_other(&mut self, cursor: &mut Cursor, option: &Known) {
        match option.name {
            "exclude_gpu" => self.exclusions.extend(
                read_exclusion(cursor, option.at).filter(|_| self.exclusions.len() < MOST_ENTRIES),
            ),
            "coproc" => self.declared.extend(read_coproc(cursor, option.at)),
            "proxy_info" => _ = cursor.skip("proxy_info"),
            "exclusive_app" | "exclusive_gpu_app" | "alt_platform" | "ignore_tty" => {
                self.listed.push((option.name, option.at));
                self.exclusive_gpu_app = self
                    .exclusive_gpu_app
                    .or((option.name == "exclusive_gpu_app").then_some(option.at));
            }
            name => {
                let earlier = self
                    .values
                    .iter()
                    .position(|(own, _)| *own == name)
                    .map(|index| self.values.remove(index).1);
                if let Some(earlier) = earlier.filter(|earlier| earlier.value != option.number) {
                    let fault =
                        ConfigFault::Overruled { file: ConfigFile::Client, tag: name.to_owned() };
                    cursor.note(fault, earlier.at, None);
                }
                self.values.push((name, option.setting(option.number)));
            }
        }
    }
}

fn note_if_option(cursor: &mut Cursor, tag: &Item, end: Span) -> bool {
    let is_option = names::find(OPTIONS, tag.text.trim_end_matches('/')).is_some();
    if is_option {
        cursor.note(
            ConfigFault::Misplaced { tag: name_of(tag) },
            tag.at,
            Some(Mend::MoveToOptions(tag.at.to(end))),
        );
    }
    is_option
}

/// The client says nothing of a flag that it does not know, and none bears on a GPU.
fn read_log_flags(cursor: &mut Cursor, start: Span) {
    cursor.block("log_flags", start, (&[], SkipsToEndTag), |cursor, child| match child {
        Child::Unknown { tag, .. } if tag.is_tag("options") => cursor.stray_end = Some(tag.at),
        Child::Unknown { tag, end } => _ = note_if_option(cursor, tag, end),
        _ => {}
    });
}

fn read_exclusion(cursor: &mut Cursor, start: Span) -> Option<ExclusionEntry> {
    let (mut url, mut gpu_type, mut device, mut app) = (None, None, None::<Setting<i64>>, None);
    let end =
        cursor.block(
            "exclude_gpu",
            start,
            (OF_EXCLUSION, GoesOn),
            |cursor, child| match child {
                Child::Known(known) if known.name == "device_num" => {
                    let number = known.number as i64;
                    if let Some(earlier) =
                        device.replace(known.setting(number)).filter(|one| one.value != number)
                    {
                        let fault = ConfigFault::Overruled {
                            file: ConfigFile::Client,
                            tag: known.name.to_owned(),
                        };
                        cursor.note(fault, earlier.at, None);
                    }
                }
                Child::Known(known) => {
                    let own = match known.name {
                        "url" => &mut url,
                        "type" => &mut gpu_type,
                        _ => &mut app,
                    };
                    *own = Some(known.setting(known.text.to_owned()))
                        .filter(|text| !text.value.is_empty());
                }
                Child::Unknown { tag, end } => {
                    let meant = names::meant(OF_EXCLUSION, &tag.text).filter(|_| end != tag.at);
                    let mend = meant.map(|meant| Mend::Rename([tag.at, end], meant));
                    cursor.note(ConfigFault::ExclusionWidened { tag: name_of(tag) }, tag.at, mend);
                }
                Child::Lost(_) | Child::Text(_) => {}
            },
        )?;
    if url.is_none() {
        cursor.note(ConfigFault::ExclusionUnreadable, start.to(end), None);
    }
    let device = device.filter(|device| device.value >= 0);
    Some(ExclusionEntry { at: start.to(end), url: url?, gpu_type, device, app })
}

/// Only one that has a vendor's type takes the place of what was detected.
fn read_coproc(cursor: &mut Cursor, start: Span) -> Option<Seen<Group>> {
    let mut group = Group::Other;
    let end =
        cursor.block("coproc", start, (&[(names::Holds::Text, "type")], GoesOn), |_, child| {
            if let Child::Known(name) = child {
                group = Group::of_type(name.text);
            }
        })?;
    (group != Group::Other).then_some(Seen { what: group, at: Some(start.to(end)) })
}

//! BOINC's `boinc_get_opencl_ids`, which turns what the client tells a task into a device.

use super::hardware::{Card, Hardware};
use crate::host::{Group, Version, leading_integer};

/// Releases of the library that behave alike, named for what the first of them changed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Generation {
    First,
    ReadsIndex,
    RenamesNvidia,
    FiveArguments,
    AbortsPastEnd,
    ChecksClient,
    RenamesApple,
}

use Generation::{
    AbortsPastEnd, ChecksClient, First, FiveArguments, ReadsIndex, RenamesApple, RenamesNvidia,
};

impl Generation {
    pub const ALL: [Self; 7] = [
        First,
        ReadsIndex,
        RenamesNvidia,
        FiveArguments,
        AbortsPastEnd,
        ChecksClient,
        RenamesApple,
    ];

    pub fn first_release(self) -> Version {
        match self {
            First => Version(6, 13, 11),
            ReadsIndex => Version(7, 0, 12),
            RenamesNvidia => Version(7, 0, 28),
            FiveArguments => Version(7, 0, 45),
            AbortsPastEnd => Version(7, 3, 17),
            ChecksClient => Version(7, 4, 23),
            RenamesApple => Version(8, 2, 0),
        }
    }

    /// From a client release, or a server release, which starts with 1.
    pub fn of(release: Version) -> Option<Self> {
        match release {
            Version(1, ..) if release >= Version(1, 6, 1) => Some(RenamesApple),
            Version(1, ..) => Some(ChecksClient),
            Version(7, 4, 37 | 39) => Some(AbortsPastEnd),
            _ => Self::ALL.into_iter().rfind(|generation| generation.first_release() <= release),
        }
    }

    /// The type that this library gives to a device's vendor.
    fn type_of(self, vendor: &str) -> &str {
        let lower = vendor.to_ascii_lowercase();
        let group = if vendor.contains("AMD") || vendor.contains("Advanced Micro Devices, Inc.") {
            Group::Amd
        } else if self >= RenamesNvidia && lower.contains("nvidia") {
            Group::Nvidia
        } else if self >= FiveArguments && lower.contains("intel") {
            Group::IntelGpu
        } else if self >= RenamesApple && lower.contains("apple") {
            Group::AppleGpu
        } else {
            return vendor;
        };
        group.type_name()
    }
}

pub const CLIENT_WRITES_INDEX: Version = Version(7, 0, 12);
/// The library's own threshold; the client began one release later.
const CLIENT_WRITES_NUMBER: Version = Version(6, 13, 3);

const NOT_FOUND: i64 = -1;
const INVALID_TYPE: i64 = -31;
const INVALID_DEVICE: i64 = -33;
const NOT_IN_FILE: i64 = -161;

pub fn error_name(code: i64) -> Option<&'static str> {
    match code {
        NOT_FOUND => Some("CL_DEVICE_NOT_FOUND"),
        INVALID_TYPE => Some("CL_INVALID_DEVICE_TYPE"),
        INVALID_DEVICE => Some("CL_INVALID_DEVICE"),
        NOT_IN_FILE => Some("ERR_NOT_FOUND"),
        _ => None,
    }
}

/// What `init_data.xml` and the application hand to the library. `None` is not known.
#[derive(Debug, Clone, Default)]
pub struct Call {
    pub gpu_type: Option<String>,
    pub index: Option<i64>,
    pub number: Option<i64>,
    pub client: Option<Version>,
    pub type_argument: Group,
    pub command_line: String,
    /// Any device of the type will do, because positions are not known.
    pub ignores_position: bool,
    /// No device of the type is missing from the hardware.
    pub sees_all: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum LookupResult {
    Found {
        /// The index in `Hardware::cards`.
        card: usize,
        /// Among its platform's GPUs.
        position: usize,
    },
    Failed {
        code: i64,
        stderr: Option<String>,
    },
}

impl LookupResult {
    fn failed(code: i64, stderr: impl Into<String>) -> Option<Self> {
        Some(Self::Failed { code, stderr: Some(stderr.into()) })
    }
}

const NO_TYPE: &str = "GPU type not found in init_data.xml";
const NO_NUMBER: &str = "GPU device # not found in init_data.xml";

/// The current form of the call. `None` where the input does not decide it.
pub fn five_arguments(
    library: Generation,
    call: &Call,
    hardware: &Hardware,
) -> Option<LookupResult> {
    let wanted = match (stored_type(call)?, call.type_argument) {
        ("", Group::AppleGpu) if library < RenamesApple => "",
        ("", argument) => argument.type_name(),
        (stored, _) => stored,
    };
    if wanted.is_empty() {
        return LookupResult::failed(INVALID_TYPE, NO_TYPE);
    }
    let search = Search { library, call, hardware, wanted };
    let index = call.index?;
    if index >= 0 {
        return search.by_position(index, -1);
    }
    if library >= ChecksClient && call.client? >= CLIENT_WRITES_INDEX {
        return illegal("gpu_opencl_dev_index", index, call);
    }
    let mut number = call.number?;
    if number < 0 && (library < ChecksClient || call.client? < CLIENT_WRITES_NUMBER) {
        number = device_argument(&call.command_line).unwrap_or(number);
    }
    match number {
        0.. => search.by_count(index, number),
        _ if library >= ChecksClient => illegal("gpu_device_num", call.number?, call),
        _ => LookupResult::failed(NOT_IN_FILE, NO_NUMBER),
    }
}

/// The deprecated form, which has neither a type argument nor the command line.
pub fn two_arguments(
    library: Generation,
    call: &Call,
    hardware: &Hardware,
) -> Option<LookupResult> {
    let wanted = stored_type(call)?;
    if wanted.is_empty() {
        let code = if library >= ChecksClient { INVALID_TYPE } else { NOT_IN_FILE };
        return LookupResult::failed(code, NO_TYPE);
    }
    let search = Search { library, call, hardware, wanted };
    let index = if library >= ReadsIndex { call.index? } else { -1 };
    let number = call.number?;
    if index >= 0 {
        return search.by_position(index, number);
    }
    if library >= ChecksClient && call.client? >= CLIENT_WRITES_INDEX {
        return illegal("gpu_opencl_dev_index", index, call);
    }
    match number {
        0.. if library < FiveArguments => search.by_position(number, number),
        0.. => search.by_count(index, number),
        _ if library < ChecksClient => LookupResult::failed(NOT_IN_FILE, NO_NUMBER),
        _ if call.client? >= CLIENT_WRITES_NUMBER => illegal("gpu_device_num", number, call),
        _ => Some(search.not_found(index, number)),
    }
}

fn stored_type(call: &Call) -> Option<&str> {
    call.gpu_type.as_deref().map(|gpu_type| crate::source::prefix(gpu_type, 63))
}

fn illegal(tag: &str, value: i64, call: &Call) -> Option<LookupResult> {
    LookupResult::failed(
        INVALID_DEVICE,
        format!("Illegal value for {tag}: {value} in BOINC Client {}", call.client?),
    )
}

fn device_argument(command_line: &str) -> Option<i64> {
    let mut words = command_line.split_whitespace();
    words.find(|word| matches!(*word, "--device" | "-device"))?;
    Some(leading_integer(words.next()?).map_or(0, |(number, _)| number))
}

struct Search<'a> {
    library: Generation,
    call: &'a Call,
    hardware: &'a Hardware,
    wanted: &'a str,
}

impl Search<'_> {
    fn by_position(&self, index: i64, number: i64) -> Option<LookupResult> {
        if self.call.ignores_position {
            return self.by_count(index, number);
        }
        for gpus in self.platforms() {
            let position = usize::try_from(index).unwrap_or(usize::MAX);
            match gpus.get(position) {
                Some(&(at, card)) if self.matches(card)? => {
                    return Some(LookupResult::Found { card: at, position });
                }
                None if self.library == AbortsPastEnd && self.call.sees_all => {
                    return LookupResult::failed(
                        INVALID_DEVICE,
                        format!("Invalid OpenCL GPU index: {index}"),
                    );
                }
                None if self.library == AbortsPastEnd => return None,
                _ => {}
            }
        }
        self.call.sees_all.then(|| self.not_found(index, number))
    }

    fn by_count(&self, index: i64, number: i64) -> Option<LookupResult> {
        let mut to_skip = if self.call.ignores_position { 0 } else { number };
        let mut is_certain = true;
        for gpus in self.platforms() {
            for (position, (at, card)) in gpus.into_iter().enumerate() {
                match self.matches(card) {
                    Some(true) if to_skip == 0 => {
                        return Some(LookupResult::Found { card: at, position });
                    }
                    Some(true) => to_skip -= 1,
                    Some(false) => {}
                    None if self.call.ignores_position => is_certain = false,
                    None => return None,
                }
            }
        }
        (is_certain && self.call.sees_all).then(|| self.not_found(index, number))
    }

    /// The GPUs of each platform that has any, as far as the library's arrays reach.
    fn platforms(&self) -> impl Iterator<Item = Vec<(usize, &Card)>> {
        const MOST_PLATFORMS: usize = 16;
        const MOST_GPUS: usize = 64;
        let mut start = 0;
        let platforms = self.hardware.cards.chunk_by(|one, next| one.platform == next.platform);
        let gpus = platforms.map(move |cards| {
            let numbered = (start..).zip(cards);
            start += cards.len();
            let reached =
                numbered.filter(|(_, card)| card.is_gpu() && card.platform < MOST_PLATFORMS);
            reached.take(MOST_GPUS).collect::<Vec<_>>()
        });
        gpus.filter(|gpus| !gpus.is_empty())
    }

    fn matches(&self, card: &Card) -> Option<bool> {
        if card.device.error("CL_DEVICE_VENDOR").is_some() {
            return Some(false);
        }
        let vendor = card.device.opencl.vendor.text()?;
        Some(vendor.len() <= 255 && self.library.type_of(vendor) == self.wanted)
    }

    fn not_found(&self, index: i64, number: i64) -> LookupResult {
        let line = format!(
            "GPU not found: type={}, opencl_device_index={index}, device_num={number}",
            self.wanted
        );
        let is_printed = self.library >= ChecksClient && !self.hardware.has_no_platform;
        LookupResult::Failed { code: NOT_FOUND, stderr: is_printed.then_some(line) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::apps::tests::{card, table};

    fn hardware(devices: &str) -> Hardware {
        let cards = devices.split(';').filter(|item| !item.is_empty()).map(|item| {
            let parts: Vec<_> = item.split('|').collect();
            Card {
                platform: parts[0].parse().unwrap(),
                ..card(parts.get(3).unwrap_or(&"gpu"), parts[1], parts[2])
            }
        });
        Hardware {
            cards: cards.collect(),
            has_no_platform: devices.is_empty(),
            ..Hardware::default()
        }
    }

    #[test]
    fn every_measured_call() {
        for row in table("opencl-ids.tsv") {
            let library = Generation::of(Version::parse(row.text("library")).unwrap()).unwrap();
            let argument = usize::try_from(row.text("type_arg").parse().unwrap_or(0) - 1).ok();
            let call = Call {
                gpu_type: Some(row.text("gpu_type").to_owned()),
                index: row.number("opencl_dev_index"),
                number: row.number("device_num"),
                client: Version::parse(row.text("client")),
                type_argument: argument
                    .and_then(|at| Group::NAMED.get(at).copied())
                    .unwrap_or_default(),
                command_line: row.text("argv").to_owned(),
                ignores_position: false,
                sees_all: true,
            };
            let hardware = hardware(row.text("devices"));
            let form = if row.text("call_args") == "5" { five_arguments } else { two_arguments };
            let got = match form(library, &call, &hardware).unwrap() {
                LookupResult::Found { card: at, position } => {
                    let Card { platform, label, .. } = &hardware.cards[at];
                    format!("0|{platform}|{position}|{label}|")
                }
                LookupResult::Failed { code, stderr } => {
                    format!("{code}||||{}", stderr.unwrap_or_default())
                }
            };
            assert_eq!(
                got,
                row.joined(&["result", "platform", "device", "device_name", "stderr"]),
                "{row:?}"
            );
        }
    }

    #[test]
    fn releases_fall_into_generations() {
        let of = |release| Generation::of(Version::parse(release).unwrap());
        assert_eq!(
            ["6.13.10", "7.0.44", "7.4.22"].map(of),
            [None, Some(RenamesNvidia), Some(AbortsPastEnd)]
        );
        assert_eq!(["7.4.36", "8.0.4", "1.4.7"].map(of), [Some(ChecksClient); 3]);
        assert_eq!(["7.4.37", "7.4.39"].map(of), [Some(AbortsPastEnd); 2]);
        assert_eq!(["8.2.15", "1.6.1"].map(of), [Some(RenamesApple); 2]);
    }
}

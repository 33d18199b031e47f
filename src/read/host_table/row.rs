//! A row as facts. Only the listed columns are kept, so names, addresses and the venue never are.

use std::borrow::Cow;

use strum::{EnumCount, EnumIter, EnumString, IntoEnumIterator};

use crate::error::{Limit, Result};
use crate::host::{Fact, Host, Rough};
use crate::read::host_summary::{self, misc, serialnum};
use crate::read::{Document, Kind};
use crate::source::{Span, Text, prefix};

#[derive(Clone, Copy, PartialEq, EnumCount, EnumIter, EnumString)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum Column {
    Id,
    #[strum(serialize = "rpc_time")]
    LastContact,
    #[strum(serialize = "expavg_credit")]
    RecentCredit,
    OsName,
    OsVersion,
    #[strum(serialize = "p_vendor")]
    CpuVendor,
    #[strum(serialize = "p_model")]
    CpuModel,
    /// The export has the shorter name.
    #[strum(serialize = "p_ncpus", serialize = "ncpus")]
    Cpus,
    #[strum(serialize = "p_fpops")]
    CpuFlops,
    #[strum(serialize = "m_nbytes")]
    Memory,
    Serialnum,
    Misc,
}

impl Column {
    pub fn named(name: &str) -> Option<Self> {
        name.trim().parse().ok()
    }

    /// Other tables have an id too, and prose may have one of the names.
    pub fn are_of_host_table(columns: impl Iterator<Item = Self>) -> bool {
        let mut count = 0;
        let mut has_summary = false;
        for column in columns {
            count += 1;
            has_summary |= matches!(column, Self::Serialnum | Self::Misc);
        }
        count >= if has_summary { 2 } else { 3 }
    }
}

#[derive(Default)]
pub struct Row<'a> {
    cells: [Option<&'a str>; Column::COUNT],
}

impl<'a> Row<'a> {
    pub fn set(&mut self, column: Column, cell: &'a str) {
        self.cells[column as usize] = Some(cell.trim_ascii());
    }

    pub fn get(&self, column: Column) -> Option<&'a str> {
        self.cells[column as usize].filter(|cell| !["", "NULL", "\\N"].contains(cell))
    }

    pub fn columns(&self) -> impl Iterator<Item = Column> {
        Column::iter().filter(|&column| self.cells[column as usize].is_some())
    }

    pub fn id(&self) -> Option<i64> {
        self.get(Column::Id)?.parse().ok()
    }

    /// In seconds since 1970.
    #[cfg(feature = "shell")]
    pub fn last_contact(&self) -> Option<u32> {
        let cell = self.get(Column::LastContact)?;
        let date = || jiff::tz::Offset::UTC.to_timestamp(cell.parse().ok()?).ok();
        let seconds =
            number(cell).map(|seconds| seconds as i64).or_else(|| Some(date()?.as_second()));
        // A spreadsheet's count of days is no time since 1970.
        seconds?.try_into().ok().filter(|&seconds| seconds == 0 || seconds > 1_000_000)
    }

    #[cfg(feature = "shell")]
    pub fn recent_credit(&self) -> Option<f32> {
        let credit = number(self.get(Column::RecentCredit)?)? as f32;
        (credit.is_finite() && credit >= 0.0).then_some(credit)
    }

    /// A spreadsheet adds empty rows and totals.
    #[cfg(feature = "shell")]
    pub fn is_of_host(&self) -> bool {
        use Column::{CpuModel, Misc, OsName, Serialnum};
        self.id().is_some()
            || [OsName, CpuModel, Serialnum, Misc].into_iter().any(|text| self.get(text).is_some())
    }

    /// The names of the columns that hold something other than a time or a credit.
    #[cfg(feature = "shell")]
    pub fn unreadable_columns(&self) -> impl Iterator<Item = &'static str> {
        let time = self.get(Column::LastContact).filter(|_| self.last_contact().is_none());
        let credit = self.get(Column::RecentCredit).filter(|_| self.recent_credit().is_none());
        time.and(Some("rpc_time")).into_iter().chain(credit.and(Some("expavg_credit")))
    }

    /// `misc` and `serialnum` are in brackets, so they show when their end is missing.
    #[cfg(feature = "shell")]
    pub fn has_unclosed_cell(&self) -> bool {
        let is_unclosed = |column, open: char, close: char| {
            self.get(column)
                .is_some_and(|cell| cell.matches(open).count() > cell.matches(close).count())
        };
        is_unclosed(Column::Misc, '{', '}') || is_unclosed(Column::Serialnum, '[', ']')
    }

    pub fn document(&self, text: &Text, at: Span) -> Result<Document> {
        let mut document = Document::new(Kind::HostRow, at);
        document.host = self.read(|cell| text.span_of(cell))?;
        if document.host.machine.client.is_unknown() && document.host.coprocs.is_empty() {
            let remark = "has no readable misc or serialnum, so the GPUs are unknown";
            document.remarks.push(remark.to_owned());
        }
        host_summary::complete(&mut document);
        Ok(document)
    }

    /// For a row among very many, whose place nobody will ask for.
    #[cfg(feature = "shell")]
    pub fn host(&self) -> Result<Host> {
        let mut host = self.read(|_| Span::new(crate::source::SourceId::Paste(0), 0..0))?;
        host_summary::infer_platform(&mut host);
        Ok(host)
    }

    fn read(&self, span_of: impl Fn(&str) -> Span) -> Result<Host> {
        let cell = |column| match self.get(column) {
            Some(cell) if !cell.contains('\n') => Fact::seen(prefix(cell, 255), span_of(cell)),
            _ => Fact::default(),
        };
        let text = |column| cell(column).map(|&cell: &&str| cell.to_owned());
        let number = |column| cell(column).and_then(|cell| number(cell));
        let mut host = Host::default();
        host.machine.os_name = text(Column::OsName);
        host.machine.os_version = text(Column::OsVersion);
        host.machine.cpu_vendor = text(Column::CpuVendor);
        host.machine.cpu_model = text(Column::CpuModel);
        host.machine.cpus = cell(Column::Cpus).and_then(|cell| cell.parse().ok());
        host.machine.cpu_flops = number(Column::CpuFlops);
        host.machine.memory = number(Column::Memory).map(|&bytes| Rough::exact(bytes));

        // A later server keeps `serialnum`, but no longer updates it.
        if let Some(cell) = self.get(Column::Misc) {
            misc::read(&without_escaped_breaks(cell), span_of(cell), &mut host);
        } else if let Some(cell) = self.get(Column::Serialnum) {
            serialnum::read(cell, span_of(cell), &mut host);
        }
        let mut devices = 0_usize;
        for count in host.coprocs.iter().filter_map(|card| card.count.value()) {
            devices = devices.saturating_add(usize::try_from(count).unwrap_or(usize::MAX));
        }
        Limit::DEVICES.check(devices)?;
        Ok(host)
    }
}

/// A spreadsheet may write a decimal comma.
fn number(cell: &str) -> Option<f64> {
    let number = cell.parse().or_else(|_| cell.replacen(',', ".", 1).parse());
    number.ok().filter(|number: &f64| number.is_finite())
}

/// `mysql -B` writes a line break as `\n`.
fn without_escaped_breaks(cell: &str) -> Cow<'_, str> {
    if cell.contains('\\') { cell.replace("\\n", " ").into() } else { cell.into() }
}

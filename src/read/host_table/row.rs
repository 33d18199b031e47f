//! A row as facts. Only the listed columns are kept, so names, addresses and the venue never are.

use crate::error::{Limit, Result};
use crate::host::{Fact, Rough};
use crate::read::host_summary::{self, misc, serialnum};
use crate::read::{Document, Kind};
use crate::source::{Span, Text, prefix};

#[derive(Clone, Copy, PartialEq)]
pub enum Column {
    Id,
    OsName,
    OsVersion,
    CpuVendor,
    CpuModel,
    Cpus,
    CpuFlops,
    Memory,
    Serialnum,
    Misc,
}

const COLUMNS: [(&str, Column); 10] = [
    ("id", Column::Id),
    ("os_name", Column::OsName),
    ("os_version", Column::OsVersion),
    ("p_vendor", Column::CpuVendor),
    ("p_model", Column::CpuModel),
    ("p_ncpus", Column::Cpus),
    ("p_fpops", Column::CpuFlops),
    ("m_nbytes", Column::Memory),
    ("serialnum", Column::Serialnum),
    ("misc", Column::Misc),
];

impl Column {
    pub fn named(name: &str) -> Option<Self> {
        COLUMNS.iter().find(|(known, _)| *known == name.trim()).map(|&(_, column)| column)
    }

    /// Other tables have an id too, and prose may have one of the names.
    pub fn are_of_host_table(columns: impl Iterator<Item = Self>) -> bool {
        let (mut count, mut has_summary) = (0, false);
        for column in columns {
            count += 1;
            has_summary |= matches!(column, Self::Serialnum | Self::Misc);
        }
        count >= if has_summary { 2 } else { 3 }
    }
}

#[derive(Default)]
pub struct Row<'a> {
    cells: [Option<&'a str>; COLUMNS.len()],
}

impl<'a> Row<'a> {
    pub fn set(&mut self, column: Column, cell: &'a str) {
        self.cells[column as usize] = Some(cell.trim());
    }

    pub fn get(&self, column: Column) -> Option<&'a str> {
        self.cells[column as usize].filter(|cell| !["", "NULL"].contains(cell))
    }

    pub fn columns(&self) -> impl Iterator<Item = Column> {
        let all = COLUMNS.into_iter().map(|(_, column)| column);
        all.filter(|&column| self.cells[column as usize].is_some())
    }

    pub fn id(&self) -> Option<i64> {
        self.get(Column::Id)?.parse().ok()
    }

    fn fact(&self, text: &Text, column: Column) -> Fact<String> {
        match self.get(column) {
            Some(cell) if !cell.contains('\n') => {
                Fact::seen(prefix(cell, 255).to_owned(), text.span_of(cell))
            }
            _ => Fact::default(),
        }
    }

    pub fn document(&self, text: &Text, at: Span) -> Result<Document> {
        let mut document = Document::new(Kind::HostRow, at);
        let host = &mut document.host;
        let fact = |column| self.fact(text, column);
        let number = |column| {
            fact(column).and_then(|cell| cell.parse::<f64>().ok().filter(|n| n.is_finite()))
        };
        host.machine.os_name = fact(Column::OsName);
        host.machine.os_version = fact(Column::OsVersion);
        host.machine.cpu_vendor = fact(Column::CpuVendor);
        host.machine.cpu_model = fact(Column::CpuModel);
        host.machine.cpus = fact(Column::Cpus).and_then(|cell| cell.parse().ok());
        host.machine.cpu_flops = number(Column::CpuFlops);
        host.machine.memory = number(Column::Memory).map(|&bytes| Rough::exact(bytes));

        // A later server keeps `serialnum`, but no longer updates it.
        let summary = if let Some(cell) = self.get(Column::Misc) {
            // `mysql -B` writes a line break as `\n`.
            misc::read(&cell.replace("\\n", " "), text.span_of(cell), host)
        } else if let Some(cell) = self.get(Column::Serialnum) {
            serialnum::read(cell, text.span_of(cell), host)
        } else {
            None
        };
        let mut devices = 0_usize;
        for count in host.coprocs.iter().filter_map(|card| card.count.value()) {
            devices = devices.saturating_add(usize::try_from(count).unwrap_or(usize::MAX));
        }
        Limit::DEVICES.check(devices)?;
        if summary.is_none() {
            let remark = "has no readable misc or serialnum, so the GPUs are unknown";
            document.remarks.push(remark.to_owned());
        }
        host_summary::complete(&mut document);
        Ok(document)
    }
}

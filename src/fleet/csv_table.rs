//! A summary as one long table: `section,name,detail,host,count`.

use std::io;

use super::Summary;
use super::comparison::Changes;
use super::observed::name_of;
use crate::report::render::printable;

struct Table<W: io::Write>(csv::Writer<W>);

impl<W: io::Write> Table<W> {
    fn row(&mut self, cells: [&str; 4], count: impl ToString) -> io::Result<()> {
        let cells = cells.map(defused);
        self.0.write_record(cells.iter().chain([&count.to_string()])).map_err(with_its_kind)
    }

    fn credit(&mut self, section: &str, name: &str, share: Option<f64>) -> io::Result<()> {
        share.map_or(Ok(()), |share| self.row(["credit_share", name, section, ""], share))
    }

    /// What a log and the results show, and the advice.
    fn records(&mut self, summary: &Summary) -> io::Result<()> {
        for entry in summary.observed.iter().flat_map(|log| &log.outcomes) {
            let section = if entry.predicted { "predicted" } else { "observed" };
            self.row(
                [section, &name_of(entry.outcome), &name_of(entry.cause), ""],
                entry.who.hosts,
            )?;
        }
        for failure in summary.failures.iter().flatten() {
            let name = format!("{}:{}:{}", failure.app, failure.version_num, failure.plan_class);
            let group = failure.group.as_deref().unwrap_or_default();
            self.row([&name_of(failure.kind), &name, group, ""], failure.tasks.failed)?;
        }
        for advice in &summary.advice {
            self.row(["advice", &advice.title, "gains", ""], advice.gains)?;
            self.row(["advice", &advice.title, "loses", ""], advice.loses)?;
        }
        Ok(())
    }

    /// Hosts without a name stand in one row.
    fn changes(&mut self, changes: &Changes, prefix: &str) -> io::Result<()> {
        for group in &changes.groups {
            for change in &group.changes {
                let section = format!("{prefix}{}", change.change);
                let name = match &change.app {
                    Some(app) => format!("{app}:{}", change.class),
                    None => change.class.clone(),
                };
                let detail = if change.effect == change.change {
                    change.detail.clone()
                } else {
                    format!("{} {}", change.effect, change.detail)
                };
                for host in &group.hosts {
                    self.row([&section, &name, &detail, host], 1)?;
                }
                if group.count > group.hosts.len() {
                    self.row([&section, &name, &detail, ""], group.count - group.hosts.len())?;
                }
            }
        }
        Ok(())
    }
}

impl Summary {
    pub fn write_csv(&self, out: impl io::Write) -> io::Result<()> {
        let mut table = Table(csv::Writer::from_writer(out));
        table.row(["section", "name", "detail", "host"], "count")?;
        for (name, count) in [
            ("hosts", self.hosts),
            ("requests", self.requests),
            ("unreadable", self.unreadable),
            ("macs_needing_upgrade", self.macs_needing_upgrade),
            ("rows", self.rows),
            ("inactive_rows", self.inactive_rows),
            ("gpu_tasks_eligible", self.gpu_tasks.eligible),
            ("gpu_tasks_unknown", self.gpu_tasks.unknown),
        ] {
            table.row(["total", name, "", ""], count)?;
        }
        for breakdown in self.breakdowns() {
            for count in breakdown.counts {
                table.row([breakdown.section, &count.name, "", ""], count.hosts)?;
                table.credit(breakdown.section, &count.name, count.credit_share)?;
            }
        }
        for class in &self.classes {
            for (verdict, count) in [
                ("accepted", class.accepted),
                ("rejected", class.rejected),
                ("unknown", class.unknown),
            ] {
                table.row(["class", &class.name, verdict, ""], count)?;
            }
            table.credit("class", &class.name, class.accepted_credit_share)?;
            for reason in &class.reasons {
                table.row(["reason", &class.name, &reason.name, ""], reason.hosts)?;
            }
        }
        if let Some(comparison) = &self.comparison {
            table.changes(&comparison.classes, "")?;
            if let Some(tasks) = &comparison.tasks {
                table.changes(tasks, "task_")?;
            }
        }
        table.records(self)?;
        for spot in self.blind_spots.iter().chain(&self.cautions) {
            table.row(["blind_spot", "", spot, ""], 1)?;
        }
        for error in &self.errors {
            table.row(["error", error.code, &error.message, ""], 1)?;
        }
        for bad in &self.unreadable_files {
            table.row(["unreadable", "", &bad.cause, &bad.file], 1)?;
        }
        table.0.flush()
    }
}

/// The csv crate's own conversion loses the kind, by which the caller knows a closed pipe.
fn with_its_kind(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
        _ => error.into(),
    }
}

/// A spreadsheet runs a cell that starts like a formula.
fn defused(cell: &str) -> String {
    let cell = printable(cell);
    if cell.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{cell}") } else { cell }
}

#[test]
fn a_failed_write_keeps_its_kind() {
    let no_room: &mut [u8] = &mut [];
    let mut table = Table(csv::Writer::from_writer(no_room));
    let longer_than_the_buffer = "x".repeat(100_000);
    let error = table.row([&longer_than_the_buffer, "", "", ""], 1).unwrap_err();
    assert_eq!(error.kind(), io::ErrorKind::WriteZero);
}

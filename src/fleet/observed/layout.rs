//! What the log shows, in sentences, tables and charts.

use super::join::{HostOutcome, Hosts, Observed, Period, Share};
use super::requests::SERIES;
use crate::diagnosis::GpuWork;
use crate::host::Cause;
use crate::report::blocks::{Block, Chart, ChartRow};
use crate::words::{count, list, sentences};

const MOST_SHARES: usize = 8;

impl Hosts {
    /// `3 hosts`, with their ids if those were asked for.
    pub fn in_words(&self) -> String {
        let ids: Vec<_> = self.host_ids.iter().flatten().map(i64::to_string).collect();
        let ids = if ids.is_empty() { String::new() } else { format!(" ({})", list(&ids)) };
        count(self.hosts, "host") + &ids
    }
}

impl Observed {
    pub fn headline(&self) -> String {
        let mut parts = vec![format!(
            "{} made {}.",
            count(self.hosts, "host"),
            count(self.requests, "request")
        )];
        if self.requests_with_debug_flags > 0 {
            parts.push(format!(
                "At their last, {} got GPU tasks and {} were refused.",
                self.hosts_served, self.hosts_refused
            ));
        } else if self.hosts_refused > 0 {
            parts.push(format!("{} can get no GPU tasks.", self.hosts_refused));
        }
        if self.hosts_unknown > 0 {
            parts.push(format!("For {} the log does not tell.", self.hosts_unknown));
        }
        sentences(&parts)
    }

    pub fn blocks(&self) -> Vec<Block> {
        let mut blocks = vec![Block::Heading("What happened".to_owned()), self.by_outcome()];
        blocks.extend(self.remarks().into_iter().map(Block::Paragraph));
        blocks.extend((self.periods.len() > 1).then(|| self.over_time()));
        for (kind, title) in
            [("gpu", "GPU"), ("driver", "Driver"), ("platform", "Platform"), ("client", "Client")]
        {
            let shares = self
                .by
                .get(kind)
                .filter(|shares| shares.iter().any(|share| share.got_work + share.no_work > 0));
            blocks.extend(shares.map(|shares| by_kind(title, shares)));
        }
        blocks
    }

    fn by_outcome(&self) -> Block {
        let row = |entry: &HostOutcome| {
            let (label, series) = match (entry.outcome, entry.cause) {
                (GpuWork::GotWork, _) => ("got GPU tasks".to_owned(), 0),
                (_, None) => ("the log does not tell".to_owned(), 2),
                (_, Some(cause @ (Cause::NoGpu | Cause::NotAsking))) => (cause_in_words(cause), 2),
                (_, Some(cause)) => (cause_in_words(cause), 1),
            };
            let mut values = vec![0; 3];
            values[series] = entry.who.hosts;
            let label = if entry.predicted { format!("{label} (predicted)") } else { label };
            ChartRow { label, cells: vec![entry.who.hosts.to_string()], values }
        };
        Block::Chart(Chart::bars(
            &["A GPU's last request", "Hosts"],
            &["good", "error", "quiet"],
            self.outcomes.iter().map(row).collect(),
        ))
    }

    fn over_time(&self) -> Block {
        let row = |period: &Period| {
            let label = period.start.strip_suffix(":00").unwrap_or(&period.start).replace('T', " ");
            ChartRow::of(
                label,
                &[period.gpu_tasks, period.gpu_refused, period.other_tasks, period.nothing],
            )
        };
        let header = [&["Requests from"][..], &SERIES].concat();
        let chart = Chart::bars(
            &header,
            &["good", "error", "accent", "quiet"],
            self.periods.iter().map(row).collect(),
        );
        Block::Chart(Chart { is_over_time: true, ..chart })
    }

    fn remarks(&self) -> Vec<String> {
        let mut remarks = Vec::new();
        if self.requests_with_debug_flags == 0 {
            remarks.push(
                "This log shows no GPU and hardly any reason. Turn on debug_version_select and debug_send \
                 in config.xml for a day. The log then grows about ninety times as fast."
                    .to_owned(),
            );
        } else if self.outcomes.iter().any(|entry| entry.cause == Some(Cause::Unstated)) {
            remarks.push(
                "Where no reason is given, debug_send_job would show app selection and job sizes, \
                 debug_quota the limits on tasks, and debug_user_messages what the volunteer was told."
                    .to_owned(),
            );
        }
        if self.hosts_in_table == 0 {
            remarks.push("With the host table, the spec and the app versions, the missing reasons are predicted.".to_owned());
        }
        for disagreement in &self.disagreements {
            let what = match disagreement.logged {
                GpuWork::GotWork => "got GPU tasks that the given files would refuse",
                _ => "failed a class that the given files would let pass",
            };
            remarks.push(format!(
                "{} {what}. The files or the hosts have changed since, or the scheduler is not the stock one.",
                disagreement.who.in_words()
            ));
        }
        remarks
    }
}

fn by_kind(title: &str, shares: &[Share]) -> Block {
    let row = |share: &Share| {
        ChartRow::of(share.name.clone(), &[share.got_work, share.no_work, share.unknown])
    };
    let rows = shares.iter().take(MOST_SHARES).map(row).collect();
    Block::Chart(Chart::bars(
        &[title, "Served", "Refused", "Unknown"],
        &["good", "error", "quiet"],
        rows,
    ))
}

fn cause_in_words(cause: Cause) -> String {
    match cause {
        Cause::NoGpu => "has no GPU",
        Cause::NotAsking => "did not ask",
        Cause::PlanClass => "a plan class rejects it",
        Cause::BookedAsCpu => "its class reserves no GPU",
        Cause::NoGpuApps => "no app for this GPU",
        Cause::GpuOffInPreferences => "off in the project preferences",
        Cause::Unstated => "no reason given",
        Cause::AccountKey => "wrong account key",
        Cause::TooRecent => "asked again too soon",
        other => return name_of(other).replace('_', " "),
    }
    .to_owned()
}

/// As the JSON has it.
pub fn name_of(value: impl serde::Serialize) -> String {
    serde_json::to_value(value)
        .ok()
        .and_then(|name| Some(name.as_str()?.to_owned()))
        .unwrap_or_default()
}

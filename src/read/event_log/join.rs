//! Reads several logs of one computer as one, so that a restart or a re-read between two files does
//! what it does within one.

use std::collections::HashSet;

use super::message::Message;
use super::run::{in_order, log};
use crate::error::Result;
use crate::read::Document;
use crate::source::Text;

const UNDATED: &str =
    "its dates do not show whether it is the later log, so the one given last counts as that";

/// The latest of the logs comes to hold all that they say, and the others nothing.
pub fn join(mut logs: Vec<(&mut Document, &Text)>) -> Result<()> {
    if logs.len() < 2 {
        return Ok(());
    }
    let begins_before = |log: &Document, other: &Document| {
        log.begins.zip(other.begins).is_some_and(|(own, other)| own.is_before(&other))
    };
    // Dates that cannot be read give no total order, so this is no sort.
    for next in 1..logs.len() {
        let later = logs[..next]
            .iter()
            .rev()
            .take_while(|(other, _)| begins_before(logs[next].0, other))
            .count();
        logs[next - later..=next].rotate_right(1);
    }
    let mut all = Vec::<Message>::new();
    for (_, text) in &logs {
        // Two files can hold the same lines.
        let known: HashSet<_> = all.iter().filter_map(identity).collect();
        all.extend(all.last().map(Message::gap_behind));
        let messages = in_order(text).0.kept.into_iter();
        all.extend(
            messages.filter(|message| identity(message).is_none_or(|own| !known.contains(&own))),
        );
    }
    let (Some(joined), [earlier @ .., (latest, _)]) = (log(&all, 0, Vec::new())?, &mut logs[..])
    else {
        return Ok(());
    };
    let is_dated = |(log, _): &(&mut Document, _)| {
        begins_before(log, latest) || log.begins.is_some() && log.begins == latest.begins
    };
    if !earlier.iter().all(is_dated) {
        latest.remarks.push(UNDATED.to_owned());
    }
    for (log, _) in earlier {
        **log = Document {
            remarks: std::mem::take(&mut log.remarks),
            ..Document::new(log.kind, log.at)
        };
    }
    let remarks = std::mem::take(&mut latest.remarks);
    **latest =
        Document { at: latest.at, cut_at: latest.cut_at.or(joined.cut_at), remarks, ..joined };
    Ok(())
}

fn identity<'a>(message: &Message<'a>) -> Option<impl Eq + std::hash::Hash + use<'a>> {
    let moment = message.moment()?;
    Some((moment.day_first.or(moment.month_first), message.project, message.text))
}

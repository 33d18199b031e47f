//! The requests that a server saved, of which a fleet reads very many.

use super::xml::{Element, Tree};
use super::{Kind, request};
use crate::error::{Error, Limit, Result};
use crate::host::{Host, leading_integer};
use crate::source::{SourceId, Text};

/// Tells apart, and orders, the requests of one host. Kept out of [`Host`] because it is personal.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Identity {
    pub host_id: Option<i64>,
    pub recency: Recency,
}

/// Compared field by field, so that the greatest is the newest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub struct Recency {
    clients_clock: i64,
    requests_so_far: i64,
}

/// A request as a server saved it: whole, and in need of no clean-up.
pub fn saved_request(bytes: &[u8]) -> Result<(Host, Identity)> {
    Limit::DOCUMENT.check(bytes.len())?;
    let text = Text::decode(SourceId::Paste(0), bytes).readable()?;
    let text = Text::verbatim(SourceId::Paste(0), text.as_str());
    let tree = Tree::parse(&text)?;
    let request = tree.top().child("scheduler_request");
    let request = request.ok_or_else(|| Error::wrong_kind("not a scheduler request"))?;
    if request.value().is_none() {
        return Err(Error::damaged("the request is cut off"));
    }
    let clock = request
        .child("time_stats")
        .and_then(Element::value)
        .and_then(|stats| leading_integer(stats.split_once("<now>")?.1));
    let identity = Identity {
        host_id: request.integer("hostid").value().filter(|&id| id > 0),
        recency: Recency {
            clients_clock: clock.map_or(0, |(now, _)| now),
            requests_so_far: request.integer("rpc_seqno").value().unwrap_or(0),
        },
    };
    Ok((request::read(request, Kind::Request)?.host, identity))
}

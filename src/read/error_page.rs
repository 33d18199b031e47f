//! A web server's error page, which the client saves in place of the scheduler's reply.

use super::paste::{Found, Paste};
use super::{Document, Kind};
use crate::error::Result;
use crate::host::{Answer, Attachment, Exchange, Failure, leading_integer};

/// A longer page is a site's own, and may be about anything.
const MOST_BYTES: usize = 2000;

pub fn read(paste: &Paste) -> Result<Found> {
    if paste.original.len() > MOST_BYTES || !is_server_error(paste.original) {
        return Ok(Found::default());
    }
    let at = paste.text.span_of(paste.text.as_str().trim());
    let exchange = Exchange {
        answer: Answer::Failed(Failure::HttpError),
        at: Some(at),
        ..Exchange::default()
    };
    let mut document = Document::new(Kind::Reply, at);
    document.attachments.push(Attachment { exchanges: vec![exchange], ..Attachment::default() });
    Ok(vec![document].into())
}

fn is_server_error(bytes: &[u8]) -> bool {
    let page = String::from_utf8_lossy(bytes).trim_start().to_ascii_lowercase();
    let status = page.split_once("<title>").and_then(|(_, title)| leading_integer(title));
    (page.starts_with("<html") || page.starts_with("<!doctype html"))
        && status.is_some_and(|(status, _)| (500..600).contains(&status))
}

#[test]
fn only_a_fault_of_the_server_counts() {
    assert!(is_server_error(b"<html><head><title>502 Bad Gateway</title></head></html>"));
    assert!(!is_server_error(b"<html><head><title>404 Not Found</title></head></html>"));
    assert!(!is_server_error(b"<html><head><title>Computer 500</title></head></html>"));
}

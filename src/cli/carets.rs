//! Draws a line of the spec, with carets under the bytes that a finding is about.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::Input;
use crate::case::HostText;
use crate::error::Limit;
use crate::plan::spec::quotable;
use crate::report::Evidence;
use crate::report::blocks::Excerpt;
use crate::report::render::printable;

/// How many bytes are shown on either side of the evidence.
const REACH: usize = 40;
const LONGEST_MARKED: usize = 100;

/// What may be shown of each input that can hold a spec, by its name in the report.
pub struct Sources<'a>(Vec<(&'a str, Vec<u8>)>);

impl<'a> Sources<'a> {
    pub fn new(input: &'a Input) -> Self {
        let mut sources = Vec::new();
        if let Some(spec) = &input.files.spec {
            sources.push(("spec", quotable(spec)));
        }
        for HostText { name, bytes, .. } in &input.documents {
            if bytes.len() <= Limit::SPEC.max
                && memchr::memmem::find(bytes, b"<plan_classes").is_some()
            {
                sources.push((name, quotable(bytes)));
            }
        }
        Self(sources)
    }

    pub fn excerpt(&self, evidence: &Evidence) -> Option<Excerpt> {
        let at = evidence.at.as_ref().filter(|_| !evidence.text.is_empty())?;
        let (_, bytes) = self.0.iter().find(|(name, _)| *name == at.source)?;
        let line = Line::around(bytes, at.start as usize..at.end as usize)?;
        let shows_text =
            line.marked.split_ascii_whitespace().eq(evidence.text.split_ascii_whitespace());
        // A document may also hold a host's text, which is never quoted.
        if at.source != "spec" && !shows_text {
            return None;
        }
        Some(Excerpt { drawing: line.draw(at.line), shows_text })
    }
}

/// Each part is made printable on its own, so the carets start and end between characters whatever
/// the bytes are. The drawing library panics otherwise.
struct Line {
    before: String,
    marked: String,
    after: String,
}

impl Line {
    /// The first line of a span, unless all of it is hidden.
    fn around(bytes: &[u8], span: Range<usize>) -> Option<Self> {
        let in_line = |byte: &&u8| !matches!(byte, b'\n' | b'\r');
        let start = span.start;
        let end = start + bytes.get(span)?.iter().take(LONGEST_MARKED).take_while(in_line).count();
        if bytes[start..end].iter().all(|byte| *byte == b'*' || byte.is_ascii_whitespace()) {
            return None;
        }
        let from = start - bytes[..start].iter().rev().take(REACH).take_while(in_line).count();
        let to = end + bytes[end..].iter().take(REACH).take_while(in_line).count();
        let cut_mark =
            |beyond: Option<&u8>| if beyond.filter(in_line).is_some() { "..." } else { "" };
        let (opening, closing) = (cut_mark(bytes[..from].last()), cut_mark(bytes.get(to)));
        Some(Self {
            before: format!("{opening}{}", visible(&bytes[from..start]).trim_start()),
            marked: visible(&bytes[start..end]),
            after: format!("{}{closing}", visible(&bytes[end..to]).trim_end()),
        })
    }

    fn draw(&self, number: u32) -> String {
        let Self { before, marked, after } = self;
        let snippet = Snippet::source(format!("{before}{marked}{after}"))
            .line_start(number as usize)
            .annotation(AnnotationKind::Primary.span(before.len()..before.len() + marked.len()));
        // The line is cut already, and the library must not cut it again.
        let renderer = Renderer::plain().term_width(10_000);
        let drawn = renderer.render(&[Group::with_level(Level::ERROR).element(snippet)]);
        let rows: Vec<_> = drawn.lines().filter(|row| row.trim() != "|").collect();
        rows.join("\n")
    }
}

fn visible(bytes: &[u8]) -> String {
    printable(&String::from_utf8_lossy(bytes)).replace('\u{feff}', "(byte order mark)")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    fn awkward_bytes() -> impl Strategy<Value = Vec<u8>> {
        let pieces = vec![
            "\u{1b}[2J",
            "\u{9b}",
            "\u{202e}",
            "\u{200d}",
            "\u{301}",
            "漢",
            "\t",
            "\r",
            "\n",
            " ",
            "<a>",
        ];
        let piece = prop_oneof![
            1 => any::<u8>().prop_map(|byte| vec![byte]),
            1 => any::<char>().prop_map(|character| character.to_string().into_bytes()),
            2 => prop::sample::select(pieces).prop_map(|piece| piece.as_bytes().to_vec()),
        ];
        prop::collection::vec(piece, 0..100).prop_map(|pieces| pieces.concat())
    }

    proptest! {
        #![proptest_config(Config {
            cases: 5000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Config::default()
        })]

        #[test]
        fn any_span_of_any_bytes_is_drawn_without_a_panic_or_an_escape(
            bytes in awkward_bytes(),
            start in 0..120usize,
            end in 0..160usize,
            number: u32,
        ) {
            if let Some(line) = Line::around(&bytes, start..end) {
                for row in line.draw(number).lines() {
                    prop_assert_eq!(printable(row), row);
                }
            }
        }
    }
}

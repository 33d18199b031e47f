//! The raw source of a mail, in which `=` ends a broken line and `=3D` is a byte.

use std::ops::Range;

use super::rewrite::Rewrite;
use super::slices::sample;

/// Codes and line breaks that follow each other. One character can be several codes.
struct Run {
    at: Range<usize>,
    bytes: Vec<u8>,
}

pub fn decode(rewrite: &mut Rewrite) {
    let text = rewrite.text;
    if !is_encoded(sample(text)) {
        return;
    }
    for run in runs(text) {
        rewrite.replace(run.at, &String::from_utf8_lossy(&run.bytes));
    }
}

/// What only an encoder writes must outnumber the plain numbers, such as `PID=1234`.
fn is_encoded(text: &str) -> bool {
    let mut signs = text.lines().filter(|line| ends_in_soft_break(line)).count();
    let mut numbers = 0;
    for Run { at, bytes } in runs(text) {
        let is_utf8_letter = !bytes.is_ascii() && str::from_utf8(&bytes).is_ok();
        if is_utf8_letter || bytes.contains(&b'=') {
            signs += 1;
        } else if text[at.start + 1..at.end].parse::<u8>().is_ok() && !bytes.trim_ascii().is_empty()
        {
            numbers += 1;
        }
    }
    signs > numbers
}

/// An encoder fills a line up to column 76 before it breaks it. Base64 ends in `==`.
fn ends_in_soft_break(line: &str) -> bool {
    (70..=76).contains(&line.len()) && line.ends_with('=') && !line.ends_with("==")
}

fn runs(text: &str) -> impl Iterator<Item = Run> {
    let mut end = 0;
    memchr::memchr_iter(b'=', text.as_bytes()).filter_map(move |start| {
        if start < end {
            return None;
        }
        let mut bytes = Vec::new();
        end = start;
        while let Some(rest) = text[end..].strip_prefix('=') {
            if rest.starts_with('\n') {
                end += 2;
            } else if let Some(byte) = code(rest) {
                bytes.push(byte);
                end += 3;
            } else {
                break;
            }
        }
        (end > start).then_some(Run { at: start..end, bytes })
    })
}

fn code(text: &str) -> Option<u8> {
    let digits = text.get(..2)?;
    if !digits.bytes().all(|digit| matches!(digit, b'0'..=b'9' | b'A'..=b'F')) {
        return None;
    }
    u8::from_str_radix(digits, 16).ok()
}

#[cfg(test)]
mod tests {
    use crate::source::{SourceId, Text};

    fn clean(text: &str) -> String {
        Text::clean(SourceId::Paste(0), text.as_bytes()).as_str().to_owned()
    }

    #[test]
    fn any_character_is_decoded_even_across_a_line_break() {
        assert_eq!(clean("Intel=C2=AE Core=E2=84=\n=A2=20"), "Intel\u{ae} Core\u{2122} ");
        assert_eq!(clean("[PID=3D12]=C2=A0don=E2=80=99t=0D\n"), "[PID=12] don't\n");
    }

    #[test]
    fn numbers_behind_an_equals_sign_are_no_codes() {
        let log = format!("[PID=1234] [PID=2045] type=3D\n{}=\n[PID=1234]", "a".repeat(73));
        assert_eq!(clean(&log), log);
    }
}

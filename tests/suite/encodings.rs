//! From the bytes of a file to text, with places that stay true.

use crate::common::command::gzipped;
use crate::common::*;
use schedlens::{ErrorKind, Input};

const LOG: &str = "pastes/apple-m2-7x-no-work.txt";

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn a_windows_1252_log_gives_the_same_verdict_and_says_what_was_replaced() {
    for file in [LOG, "pastes/german-driver-too-old.txt"] {
        let log = format!("Gr\u{fc}\u{df}e\n\n{}", text(file));
        let report = analyze(&paste(encoding_rs::WINDOWS_1252.encode(&log).0));
        assert_eq!(report.verdict.sentence, analyze(&paste(log.clone())).verdict.sentence);
        assert_eq!(report.inputs[0].repaired[0], "bytes that are not UTF-8");
    }
}

#[test]
fn places_in_utf16_are_the_bytes_and_lines_of_the_file() {
    // These two letters hold the bytes of a line feed and a carriage return.
    let log = format!("\u{feff}\u{4e0a}\u{4e0d}\r\n\r\n{}", text(LOG));
    let place = |bytes: &[u8]| analyze(&paste(bytes)).inputs.remove(0).at;
    let (narrow, wide) = (place(log.as_bytes()), place(&utf16(&log)));
    assert_eq!(wide.line, narrow.line);
    assert_eq!(
        utf16(&log)[wide.start as usize..wide.end as usize],
        utf16(&log[narrow.start as usize..narrow.end as usize])
    );
}

#[test]
fn what_is_no_text_is_refused_with_the_cause() {
    for (bytes, cause) in [
        (utf16(&text(LOG)), "binary file, or UTF-16 without a byte order mark"),
        (b"PK\x03\x04\x14\0\x06\0\x08\0".to_vec(), "zip file"),
        (b"\x89PNG\r\n".to_vec(), "picture"),
        (bytes("faults/textedit.rtf"), "rich text"),
    ] {
        let inputs = [
            paste(bytes.clone()),
            Input::new().app_versions(bytes.clone()),
            paste(text(LOG)).preferences(bytes),
        ];
        for input in inputs {
            let error = schedlens::analyze(&input).unwrap_err();
            assert!(matches!(error.kind(), ErrorKind::WrongKind(_)));
            assert!(error.to_string().contains(cause), "{error}");
        }
    }
}

#[test]
fn the_zero_bytes_that_a_crash_leaves_in_a_log_do_no_harm() {
    let log = text(LOG).replacen('\n', "\n\0\0\0\0\0\0", 1);
    assert_eq!(analyze(&paste(log)).verdict.sentence, analyze(&paste(text(LOG))).verdict.sentence);
}

#[test]
fn a_gzipped_log_or_request_gives_the_report_of_its_text() {
    for file in [LOG, "h200/sched_request.xml"] {
        let report = |bytes| json(&analyze(&paste(bytes)));
        assert_eq!(report(gzipped(&bytes(file))), report(bytes(file)));
    }
}

#[test]
fn gzip_that_cannot_be_used_is_refused_with_the_cause() {
    let error = |input| schedlens::analyze(&input).unwrap_err().to_string();
    let whole = gzipped(&bytes(LOG));
    assert_eq!(error(paste(&whole[..whole.len() / 2])), "paste: the gzip data is damaged");
    assert!(error(paste(gzipped(&[b' '; 1 << 20]).repeat(65))).contains("64 MiB"));
    assert!(error(paste(bytes(LOG)).preferences(whole)).contains("gzipped"));
}

#[test]
fn gzipped_app_versions_are_read() {
    let versions = b"app,platform,version_num,plan_class\na,arm64-apple-darwin,1,apple_gpu\n";
    let verdict = |file: &[u8]| analyze(&paste(bytes(LOG)).app_versions(file)).verdict.sentence;
    assert_eq!(verdict(&gzipped(versions)), verdict(versions));
}

//! In the terminal, carets stand under the spec's bytes that a finding is about.

use std::process::Command;

const OCTAL: &str = "<max_threads>010</max_threads>";

fn shown(words: &str, line: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let spec = format!(
        "<plan_classes>\n<plan_class>\n<name>mt</name>\n{line}\n</plan_class>\n</plan_classes>\n"
    );
    std::fs::write(folder.path().join("spec.xml"), spec).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_schedlens"));
    command.args(words.split(' ')).current_dir(&folder).env("NO_COLOR", "1");
    let output = command.output().unwrap();
    assert!(matches!(output.status.code(), Some(0 | 1)), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// The first line that has carets under it, and the text above the carets.
fn underlined(report: &str) -> Option<(&str, &str)> {
    let rows: Vec<_> = report.lines().collect();
    let pair = rows.windows(2).find(|pair| pair[1].ends_with('^'))?;
    Some((pair[0].trim(), &pair[0][pair[1].find('^')?..pair[1].len()]))
}

#[test]
fn carets_stand_under_the_evidence_however_the_spec_is_given() {
    for words in ["lint spec.xml", "analyze spec.xml", "analyze spec.xml --spec spec.xml"] {
        let report = shown(words, &format!("\t<min_ncpus>2</min_ncpus>\t{OCTAL}"));
        let (line, marked) = underlined(&report).expect(&report);
        assert_eq!(line, format!("4 | <min_ncpus>2</min_ncpus> {OCTAL}"));
        assert_eq!(marked, OCTAL);
    }
}

#[test]
fn a_comment_on_the_same_line_is_not_drawn() {
    let report = shown("lint spec.xml", &format!("{OCTAL} <!-- ask Alice -->"));
    assert_eq!(underlined(&report).unwrap().0, format!("4 | {OCTAL} **** *** ***** ***"));
}

#[test]
fn a_long_line_is_cut_around_the_evidence() {
    let filler = "<min_ncpus>2</min_ncpus>".repeat(20);
    let report = shown("lint spec.xml", &format!("{filler}{OCTAL}{filler}"));
    let (line, marked) = underlined(&report).unwrap();
    assert!(line.starts_with("4 | ...") && line.ends_with("...") && line.len() < 130, "{line}");
    assert_eq!(marked, OCTAL);
}

#[test]
fn formats_for_posting_have_no_carets() {
    for format in ["markdown", "bbcode", "json"] {
        assert!(!shown(&format!("lint spec.xml --format {format}"), OCTAL).contains("^^"));
    }
}

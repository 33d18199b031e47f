//! A host table that has been through a spreadsheet.

use super::{scratch_file, summary};
use crate::common::command::run;
use crate::common::*;

#[test]
fn it_counts_like_the_clean_table() {
    let clean = text("faults/hosts-upper-header.tsv");
    let (header, rows) = clean.split_once('\n').unwrap();
    let clean = format!("{}\n{rows}", header.to_lowercase());
    let (_file, path) = scratch_file(&clean);
    let expected = summary(&path);
    assert_eq!((&expected["hosts"], &expected["active_days"]), (&3.into(), &30.into()));
    let total = format!("Total\t\t60.75{}\n", "\t".repeat(9));
    let reworked = [
        clean.replace("1798216823", "1.79822E+09"),
        clean.replace("0.25\t", "0,25\t"),
        clean.clone() + &total,
    ]
    .map(scratch_file);
    let kept = ["empty-rows.csv", "header-spaces.tsv", "upper-header.tsv"]
        .map(|name| format!("faults/hosts-{name}"));
    for file in reworked.iter().map(|(_, path)| path).chain(&kept) {
        assert_eq!(summary(file), expected, "{file}");
    }
}

#[test]
fn dates_are_read_or_their_column_is_named() {
    let mut numbered = text("faults/hosts-dates.csv");
    for (date, seconds) in [
        ("2026-12-25 16:40:23", "1798216823"),
        ("2019-01-05 10:00:00", "1546682400"),
        ("2018-03-01 09:00:00", "1519894800"),
    ] {
        numbered = numbered.replace(date, seconds);
    }
    let (_file, numbered) = scratch_file(numbered);
    assert_eq!(summary("faults/hosts-dates.csv"), summary(&numbered));
    assert_ne!(summary(&numbered)["inactive_rows"], 0);
    let (_file, local) =
        scratch_file(text("faults/hosts-dates.csv").replace("2019-01-05", "05.01.2019"));
    assert!(
        run(&format!("fleet {local}"))
            .1
            .starts_with("The column rpc_time could not be read in 1 row.")
    );
}

//! One host out of a `scheduler.log` that is over the limit for a document.

use std::fs;

use serde_json::Value;

use crate::common::command::*;
use crate::common::*;

#[test]
fn a_hosts_last_request_is_found_in_a_huge_log_with_its_own_line_numbers() {
    let own = text("gates/logs/app-beta.1.6.log");
    let id = own.split_once("[HOST#").unwrap().1.split(']').next().unwrap();
    let other = "2026-01-01 00:00:00.0000 [PID=1    ]    Request: [USER#1] [HOST#99999] [IP 192.0.2.1] client 7.24.1\n\
        2026-01-01 00:00:00.0000 [PID=1    ]    Sending reply to [HOST#99999]: 1 results, delay req 7.00\n";
    let interleaved: String =
        own.lines().map(|line| format!("{line}\n{}", other.repeat(50))).collect();
    let (before, behind) = (200_000, 160_000);
    let log = other.repeat(before) + &interleaved + &other.repeat(behind);
    assert!(log.len() > 64 << 20);

    let folder = tempfile::tempdir().unwrap();
    let analyze = |name: &str, bytes: &[u8], words: &str| {
        fs::write(folder.path().join(name), bytes).unwrap();
        split(
            command(&format!("analyze --format json {words}"))
                .arg(folder.path().join(name))
                .output()
                .unwrap(),
        )
    };
    let report = |name, bytes| {
        serde_json::from_str::<Value>(&analyze(name, bytes, &format!("--set host={id}")).1).unwrap()
    };
    let (small, zipped) = (report("small.log", interleaved.as_bytes()), gzipped(log.as_bytes()));
    for huge in [report("huge.log", log.as_bytes()), report("huge.log.gz", &zipped)] {
        assert_eq!(huge["verdict"], small["verdict"]);
        let line = |report: &Value| report["inputs"][0]["at"]["line"].as_u64().unwrap() as usize;
        assert_eq!(line(&huge), line(&small) + 2 * before);
    }
    assert!(
        analyze("huge.log.gz", &zipped, "--set host=5")
            .2
            .contains("no request in a scheduler log is from the host")
    );
    assert!(analyze("huge.log.gz", &zipped, "--set request=2").2.contains("64 MiB"));
}

//! The host table and the export.

use std::fs;

use serde_json::{Value, json};

use crate::common::command::*;
use crate::common::*;

const SPEC: &str = "--spec site/plan_class_spec.xml";
const DAY: u32 = 86_400;
const NOW: u32 = 1_790_000_000;

pub fn on(hosts: impl AsRef<[u8]>, words: &str) -> (i32, String, String) {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, hosts).unwrap();
    split(command(&format!("fleet {words}")).arg(file.path()).output().unwrap())
}

fn summary(hosts: impl AsRef<[u8]>, words: &str) -> Value {
    let (_, out, error) = on(hosts, &format!("{words} --format json"));
    serde_json::from_str(&out).expect(&error)
}

/// Rows of server 1.4: days since the last contact, credit, CPU and `serialnum`.
pub fn old_table(rows: &[(u32, u32, &str, &str)]) -> String {
    let mut table =
        "id\trpc_time\texpavg_credit\tos_name\tos_version\tp_vendor\tp_model\tserialnum\n"
            .to_owned();
    for (id, (days, credit, cpu, serialnum)) in (1..).zip(rows) {
        let system = if cpu.contains("Apple") {
            "Darwin\t24.1.0\tApple"
        } else {
            "Microsoft Windows 11\tCore x64 Edition, (10.00.22631.00)\tGenuineIntel"
        };
        table += &format!("{id}\t{}\t{credit}\t{system}\t{cpu}\t{serialnum}\n", NOW - days * DAY);
    }
    table
}

pub const NEW_MAC: &str = "[BOINC|8.0.4]";
pub const OLD_MAC: &str = "[BOINC|7.24.1][opencl_gpu|Apple|1|10922MB|102]";
pub const GEFORCE: &str = "[BOINC|8.0.2][CUDA|NVIDIA GeForce RTX 4070|1|12281MB|55123|300]";

#[test]
fn tables_and_the_export_never_contradict_the_requests_behind_them() {
    let requests: Vec<_> =
        table("site/hosts.tsv").iter().map(|row| bytes(&row["request"])).collect();
    for (hosts, server) in [
        ("site/host-table-1.6.tsv", "1.6"),
        ("site/host-table-master.tsv", "master"),
        ("site/master/host.gz", "master"),
    ] {
        for spec in ["site/plan_class_spec.xml", "plan-classes/specs/gpu.xml"] {
            let input = schedlens::Input::new().spec(bytes(spec)).server(server.parse().unwrap());
            let classifier = schedlens::Classifier::new(&input).unwrap();
            let truth: Vec<_> =
                requests.iter().map(|request| classifier.classify(request).unwrap()).collect();
            let got = summary(bytes(hosts), &format!("--spec {spec} --server {server}"));
            assert_eq!(got["hosts"], requests.len());
            for (index, class) in got["classes"].as_array().unwrap().iter().enumerate() {
                for (key, answer) in [("accepted", true), ("rejected", false)] {
                    let want =
                        truth.iter().filter(|host| host[index] == Some(answer)).count() as u64;
                    let is_exact = spec.starts_with("site")
                        && class["name"].as_str().unwrap().ends_with("apple_gpu");
                    let got = class[key].as_u64().unwrap();
                    assert!(
                        got == want || got < want && !is_exact,
                        "{hosts} {class}: {want} {key}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_table_gives_the_same_however_it_was_saved() {
    let tabs = text("site/host-table-master.tsv");
    let separated_by = |delimiter| {
        let mut writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
        for line in tabs.lines() {
            writer.write_record(line.split('\t').map(|cell| cell.replace("\\n", "\n"))).unwrap();
        }
        writer.into_inner().unwrap()
    };
    let utf16 = format!("\u{feff}{}", tabs.replace('\n', "\r\n"));
    let want = summary(&tabs, SPEC);
    for saved in [
        separated_by(b','),
        [&b"\xef\xbb\xbf"[..], &separated_by(b';')].concat(),
        gzipped(&separated_by(b',')),
        utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        format!("$ mysql -B -e 'SELECT id, os_name, misc FROM host'\n{}", tabs.trim_end())
            .into_bytes(),
    ] {
        assert_eq!(difference(&summary(saved, SPEC), &want), None);
    }
    assert_eq!(
        summary(bytes("site/host-table-boxed.txt"), SPEC)["classes"],
        summary(bytes("site/host-table-vertical.txt"), SPEC)["classes"]
    );
}

#[test]
fn rows_that_straddle_the_pieces_of_a_stream_are_whole() {
    let export = String::from_utf8(inflated(&bytes("site/master/host.gz"))).unwrap();
    let (head, rest) = export.split_once("<hosts>").unwrap();
    let without_ids = rest.replace("</hosts>", "").replace("<id>", "<x>").replace("</id>", "</x>");
    let (one, many) =
        (summary(&export, SPEC), format!("{head}<hosts>{}</hosts>", without_ids.repeat(40)));
    for saved in [many.clone().into_bytes(), gzipped(many.as_bytes())] {
        let got = summary(saved, SPEC);
        assert_eq!([&got["hosts"], &got["damaged_rows"]], [34 * 40, 0]);
        assert_eq!(
            got["classes"][0]["accepted"],
            40 * one["classes"][0]["accepted"].as_u64().unwrap()
        );
    }
}

fn inflated(gzip: &[u8]) -> Vec<u8> {
    let mut plain = Vec::new();
    std::io::copy(&mut flate2::read::GzDecoder::new(gzip), &mut plain).unwrap();
    plain
}

#[test]
fn only_active_hosts_count_and_credit_is_shared_among_them() {
    let hosts = old_table(&[
        (400, 9000, "Apple M1", NEW_MAC),
        (29, 100, "Apple M2", NEW_MAC),
        (0, 300, "i7", GEFORCE),
        (31, 9000, "i7", GEFORCE),
    ]);
    let got = summary(&hosts, SPEC);
    assert_eq!([&got["hosts"], &got["inactive_rows"]], [2, 2]);
    assert_eq!(got["groups"][0], json!({"name": "Apple", "hosts": 1, "credit_share": 0.25}));
    assert_eq!(summary(&hosts, "--active-days 60")["hosts"], 3);
    assert_eq!(summary(&hosts, "--active-days 0")["hosts"], 4);
}

#[test]
fn a_contact_far_in_the_future_hides_no_other_host() {
    let rows = [0, 1, 2, 40].map(|days| (days, 1, "i7", GEFORCE));
    let hosts = old_table(&rows).replace(&NOW.to_string(), &i32::MAX.to_string());
    let got = summary(&hosts, SPEC);
    assert_eq!([&got["hosts"], &got["inactive_rows"], &got["future_rows"]], [3, 1, 1]);
    assert!(on(&hosts, SPEC).1.contains("1 row with an rpc_time over a year after the others"));
}

#[test]
fn a_gpu_that_server_1_4_hides_is_inferred_and_said_to_be() {
    let hosts = old_table(&[
        (0, 1, "Apple M3 Pro", NEW_MAC),
        (0, 1, "Apple M2", OLD_MAC),
        (0, 1, "VirtualApple @ 2.50GHz", NEW_MAC),
        (0, 1, "i7", ""),
    ]);
    let got = summary(&hosts, SPEC);
    assert_eq!([&got["hosts_with_inferred_gpu"], &got["hosts_with_unknown_gpus"]], [1, 2]);
    assert_eq!(
        ["accepted", "rejected", "unknown"].map(|key| got["classes"][0][key].clone()),
        [1, 1, 2]
    );
    assert_eq!(
        [&got["models"][0]["name"], &got["models"][1]["name"]],
        ["Apple M2", "Apple M3 Pro"]
    );
    assert!(
        on(&hosts, SPEC).1.contains("1 Mac with a GPU that is inferred from the CPU and client")
    );
}

#[test]
fn an_export_of_server_1_4_is_read_like_its_table() {
    let export = format!(
        "<hosts><host><id>1</id><expavg_credit>1</expavg_credit><p_vendor>Apple</p_vendor><p_model>Apple M2</p_model>\
        <os_name>Darwin</os_name><os_version>24.1.0</os_version><boinc_version>[BOINC|7.24.1]</boinc_version>\
        <coprocs>[opencl_gpu|Apple|1|10922MB|102]</coprocs><rpc_time>{NOW}</rpc_time></host></hosts>"
    );
    assert_eq!(summary(export, SPEC), summary(old_table(&[(0, 1, "Apple M2", OLD_MAC)]), SPEC));
}

#[test]
fn the_export_of_1_6_2_is_refused_with_the_query_to_use() {
    let (status, _, error) = on(bytes("site/1.6/host.gz"), SPEC);
    assert!(
        status == 2 && error.contains("garbles") && error.contains("SELECT id, rpc_time"),
        "{error}"
    );
}

#[test]
fn a_gate_fails_on_an_export_that_is_cut_off() {
    let whole = bytes("site/master/host.gz");
    let gate = format!("{SPEC} --against site/plan_class_spec.xml");
    assert_eq!(on(&whole, &gate).0, 0);
    for cut in [whole[..whole.len() - 400].to_vec(), inflated(&whole)[..20_000].to_vec()] {
        let (status, out, _) = on(cut, &gate);
        assert!(status == 1 && out.contains("cut off"), "{out}");
    }
}

#[test]
fn a_gate_fails_on_a_table_that_ends_inside_a_row() {
    let gate = format!("{SPEC} --against site/plan_class_spec.xml");
    let old = old_table(&[(0, 1, "Apple M2", NEW_MAC), (0, 1, "i7", GEFORCE)]);
    let tables = [
        (old.clone(), "i7"),
        (old, "RTX 4070"),
        (text("site/host-table-1.6.tsv"), "opencl_version"),
        (text("site/host-table-boxed.txt"), "opencl_version"),
        (text("site/host-table-vertical.txt"), "opencl_version"),
    ];
    for (whole, cut_before) in tables {
        assert_eq!([on(&whole, &gate).0, on(whole.trim_end(), &gate).0], [0, 0]);
        let (status, out, _) = on(&whole[..whole.rfind(cut_before).unwrap()], &gate);
        assert!(status == 1 && out.contains("the table is cut off"), "{whole:.80}: {out}");
        assert!(out.starts_with("Hosts are missing") || out.starts_with("No host could"), "{out}");
    }
}

#[test]
fn with_app_versions_a_class_that_accepts_a_host_is_not_enough() {
    let hosts = old_table(&[(0, 1, "Apple M2", NEW_MAC), (0, 1, "Apple M2", "[BOINC|8.0.1]")]);
    let versions = tempfile::NamedTempFile::new().unwrap();
    fs::write(&versions, "app,platform,version_num,plan_class,min_core_version\na,arm64-apple-darwin,1,opencl_apple_gpu,80002").unwrap();
    let got = summary(hosts, &format!("{SPEC} --app-versions {}", versions.path().display()));
    assert_eq!(
        [
            &got["classes"][0]["accepted"],
            &got["gpu_tasks"]["eligible"],
            &got["gpu_tasks"]["refused"]
        ],
        [2, 1, 1]
    );
}

#[test]
fn a_limit_that_the_table_cannot_test_is_a_possible_loss_only_when_it_rises() {
    let with_capability = |least: &str| {
        let spec = tempfile::NamedTempFile::new().unwrap();
        fs::write(&spec, text("site/plan_class_spec.xml").replace(">200<", least)).unwrap();
        let words = format!("--spec {} --against site/plan_class_spec.xml", spec.path().display());
        let (status, out, _) = on(
            old_table(&[(
                0,
                1,
                "i7",
                &GEFORCE.replace("GeForce", "Unheard-of").replace("RTX ", ""),
            )]),
            &words,
        );
        (status, out.lines().next().unwrap().to_owned())
    };
    assert_eq!(
        with_capability(">806<"),
        (1, "1 active host may lose a class: the data does not tell.".to_owned())
    );
    assert_eq!(
        with_capability(">103<"),
        (0, "1 active host may gain a GPU class. No host loses a class.".to_owned())
    );
    assert_eq!(with_capability(">200<"), (0, "Nothing changes for any active host.".to_owned()));
}

#[test]
fn no_personal_column_reaches_any_output() {
    for format in ["text", "json", "csv"] {
        for hosts in ["site/host-table-master.tsv", "site/master/host.gz"] {
            let (_, out, _) =
                on(bytes(hosts), &format!("{SPEC} --against-server 1.4 --format {format}"));
            assert!(out.contains("opencl_apple_gpu"));
            assert!(
                !["example-host", "192.0.2.", "a05fc4a4", "host 2"]
                    .iter()
                    .any(|personal| out.contains(personal))
            );
        }
    }
}

#[test]
fn a_hidden_gpus_memory_is_a_range_that_decides_only_limits_outside_it() {
    let hosts = format!(
        "os_name\tp_vendor\tp_model\tm_nbytes\tserialnum\nDarwin\tApple\tApple M2\t17179869184\t{NEW_MAC}"
    );
    let verdicts = [2048, 11_000, 20_000].map(|megabytes| {
        let spec = tempfile::NamedTempFile::new().unwrap();
        let limit = format!("<opencl/><min_gpu_ram_mb>{megabytes}</min_gpu_ram_mb>");
        fs::write(&spec, text("site/plan_class_spec.xml").replacen("<opencl/>", &limit, 1))
            .unwrap();
        let class =
            summary(&hosts, &format!("--spec {}", spec.path().display()))["classes"][0].take();
        ["accepted", "unknown", "rejected"].into_iter().find(|key| class[key] == 1).unwrap()
    });
    assert_eq!(verdicts, ["accepted", "unknown", "rejected"]);
}

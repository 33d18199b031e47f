//! A host's page or row may leave a verdict unknown, but never contradicts the request behind it.

use crate::common::*;
use schedlens::{Input, Server};
use serde_json::Value;

const SPECS: [&str; 2] = ["site/plan_class_spec.xml", "plan-classes/specs/gpu.xml"];
/// The model of its AMD GPU shows no vendor, and a page has no other sign of the group.
const NAMES_NO_VENDOR: &str = "4";

fn request(id: &str) -> Input {
    let hosts = table("site/hosts.tsv");
    paste(bytes(&hosts.iter().find(|row| row["host_id"] == id).unwrap()["request"]))
}

fn report(input: &Input, spec: &str, server: Server) -> Value {
    json(&analyze(&input.clone().spec(bytes(spec)).server(server)))
}

fn host(input: &Input) -> Value {
    substance(&analyze(input))["host"].take()
}

fn coprocs(host: &Value) -> Vec<String> {
    let cards = host["coprocs"].as_array().unwrap().iter();
    let mut cards: Vec<_> = cards.map(|c| format!("{} {}", c["count"], c["type"])).collect();
    cards.sort();
    cards
}

fn verdict(report: &Value, class: &Value) -> Value {
    let mut classes = report["plan_classes"].as_array().unwrap().iter();
    classes.find(|entry| entry["name"] == *class).unwrap()["verdict"].clone()
}

fn assert_agrees(what: &str, input: &Input, id: &str, server: Server, shows_groups: bool) {
    for spec in SPECS {
        let (got, want) = (report(input, spec, server), report(&request(id), spec, server));
        assert_eq!(got["host"]["client_version"], want["host"]["client_version"], "{what}");
        if shows_groups {
            assert_eq!(coprocs(&got["host"]), coprocs(&want["host"]), "{what}");
        }
        let platform = &want["host"]["platform"];
        if !got["host"]["platform"].is_null() && platform != "anonymous" {
            assert_eq!(got["host"]["platform"], *platform, "{what}");
        }
        for class in got["plan_classes"].as_array().unwrap() {
            let name = &class["name"];
            let must_be_known = shows_groups && spec == SPECS[0] && name == "metal_apple_gpu";
            if class["verdict"] != "unknown" || must_be_known {
                assert_eq!(class["verdict"], verdict(&want, name), "{what}: {name}");
            }
        }
        let shown = got.to_string();
        assert!(!["example-host", "Volunteer ", "192.0.2."].iter().any(|f| shown.contains(f)));
    }
}

#[test]
fn a_page_never_contradicts_its_request() {
    for file in listing("site/hosts") {
        let (server, name) = file.rsplit('/').next().unwrap().split_once('-').unwrap();
        let id = name[..2].trim_start_matches('0');
        let page = paste(bytes(&file));
        assert_agrees(&file, &page, id, server.parse().unwrap(), id != NAMES_NO_VENDOR);
    }
}

#[test]
fn a_row_never_contradicts_its_request() {
    for server in ["1.6", "master"] {
        for row in table("site/hosts.tsv") {
            let id = &row["host_id"];
            let input = paste(bytes(&format!("site/host-table-{server}.tsv"))).set("host", id);
            assert_agrees(&format!("{server} {id}"), &input, id, server.parse().unwrap(), true);
        }
    }
}

/// Other words for every label and unit.
fn translated(page: &str, label: &str) -> String {
    let line = |line: &str| match line.split_once('\t') {
        Some((_, value)) => format!("{label}\t{value}\n"),
        None => format!("{line}\n"),
    };
    let page: String = page.lines().map(line).collect();
    page.replace(" GB\n", " ГБ\n").replace("billion ops/sec", "млрд. оп./сек")
}

#[test]
fn neither_the_language_nor_lost_tabs_change_what_a_page_tells() {
    let facts = |page: &str| paste(page).to_facts(false).unwrap();
    for file in listing("site/hosts").into_iter().filter(|file| file.ends_with(".txt")) {
        let page = text(&file);
        for label in ["項目", "Une autre étiquette"] {
            let other = translated(&page, label);
            assert_eq!(facts(&other), facts(&page), "{file}");
            assert_eq!(facts(&other.replace('\t', " ")), facts(&page), "{file} with spaces");
        }
    }
    assert_eq!(
        facts(&text("site/hosts/1.6-28.html").replace("right:12px\">", "right:12px\">Die ")),
        facts(&text("site/hosts/1.6-28.html"))
    );
}

#[test]
fn every_layout_of_the_table_tells_the_same() {
    for id in ["1", "2", "28"] {
        let of = |file: &str| host(&paste(bytes(file)).set("host", id));
        let want = of("site/host-table-master.tsv");
        assert_eq!(of("site/host-table-boxed.txt"), want);
        assert_eq!(of("site/host-table-vertical.txt"), want);
    }
}

#[test]
fn of_several_rows_one_must_be_named() {
    let table = paste(bytes("site/host-table-boxed.txt"));
    let error = |input: &Input| schedlens::analyze(input).unwrap_err().to_string();
    assert!(error(&table).contains("3 rows") && error(&table).contains("--set host=ID"));
    assert!(error(&table.set("host", "99")).contains("no row"));
}

fn old_row(os: &str, serialnum: &str) -> Input {
    paste(format!("id\tos_name\tserialnum\n7\t{os}\t{serialnum}\n"))
}

#[test]
fn a_serialnum_gives_the_client_and_its_gpus() {
    let serialnum = "[BOINC|8.0.2][CUDA|GeForce [OEM] X|2|12281MB|55123|300][vbox|7.0.14|1|1]";
    let host = host(&old_row("Linux", serialnum));
    assert_eq!(host["client_version"], "8.0.2");
    assert_eq!(coprocs(&host), ["2 \"NVIDIA\""]);
}

#[test]
fn only_a_whole_summary_shows_that_a_gpu_is_absent() {
    let metal =
        |input: Input| verdict(&report(&input, SPECS[0], Server::V1_6), &"metal_apple_gpu".into());
    let old_page = "Prozessoren\t8\nKoprozessor\t---\nVirtualisierung\tKeine\n\
        Betriebssystem\tDarwin\n23.4.0\nBOINC Version\t8.0.2\nSpeicher\t8 GB\n";
    assert_eq!(metal(paste(old_page)), "unknown");
    assert_eq!(metal(old_row("Darwin", "[BOINC|8.0.2]")), "unknown");
    assert_eq!(metal(old_row("Darwin", "")), "unknown");
    assert_eq!(metal(paste("id\tmisc\n7\t{\"client_version\": \"8.0.2\", \"gp\n")), "unknown");
    let without_summary = text("site/hosts/master-15.txt").replace("BOINC version\t8.0.2\n", "");
    assert_eq!(metal(paste(without_summary)), "unknown");
    assert_eq!(metal(paste(old_page.replace("8.0.2", "7.24.1"))), "rejected");
    assert_eq!(
        metal(old_row("Darwin", "[BOINC|7.24.1][opencl_gpu|Apple|1|5461MB|102]")),
        "rejected"
    );
}

#[test]
fn a_page_or_row_cut_short_does_not_panic() {
    for file in ["site/hosts/1.6-09-de.txt", "site/host-row.tsv", "site/host-row-vertical.txt"] {
        let whole = text(file);
        for (cut, _) in whole.char_indices().step_by(3) {
            let _ = (paste(&whole[..cut]).to_facts(false), paste(&whole[cut..]).to_facts(false));
        }
    }
}

#[test]
fn the_reply_for_a_page_tells_of_every_gpu_and_of_the_strongest_first() {
    let reply = analyze(&paste(bytes("site/1.6/hosts/27.txt"))).reply.join("\n");
    assert!(reply.find("GTX 1060").unwrap() < reply.find("UHD Graphics").unwrap(), "{reply}");
}

//! What real schedulers answered under `config.xml`, venues, app settings, limits and job sizes.

use crate::common::*;
use schedlens::report::{Actor, Cause};
use schedlens::{ErrorKind, Format, Input, Report};

/// A file of the project, and how it is given.
type Slot = fn(Input, Vec<u8>) -> Input;

const JOB_KEYS: [(&str, &str); 5] = [
    ("rsc_fpops_est", "job_fpops"),
    ("rsc_memory_bound", "job_memory_bytes"),
    ("rsc_disk_bound", "job_disk_bytes"),
    ("rsc_bandwidth_bound", "job_bandwidth"),
    ("delay_bound", "job_deadline_seconds"),
];

/// Those of the files that the folder has.
fn with_files(mut input: Input, folder: &str, files: &[(&str, Slot)]) -> Input {
    for (name, give) in files {
        if let Ok(bytes) = std::fs::read(path(&format!("{folder}/{name}"))) {
            input = give(input, bytes);
        }
    }
    input
}

fn on_test_server(request: &str, server: &str) -> Input {
    paste(bytes(request))
        .server(server.parse().unwrap())
        .set("fpops_median", "3.3e9")
        .set("fpops_p95", "3.3e9")
}

/// What the documented query gives.
fn wide_table(row: &Row) -> String {
    let versions = table(&format!("gates/{}", row["app_versions"]));
    let apps =
        if row["apps"] == "-" { Vec::new() } else { table(&format!("gates/{}", row["apps"])) };
    let mut names = Vec::new();
    let mut lines = "app\tplatform\tversion_num\tplan_class\tmin_core_version\tmax_core_version\tbeta\tdeprecated\t\
        app_id\tapp_beta\tapp_min_version\thomogeneous_app_version\tnon_cpu_intensive\n"
        .to_owned();
    for version in &versions {
        let name = &version["app"];
        if !names.contains(&name) {
            names.push(name);
        }
        let app = apps.iter().find(|app| app["name"] == *name);
        let of_app =
            |column: &str| app.and_then(|app| app.get(column)).cloned().unwrap_or("0".to_owned());
        let place = names.iter().position(|known| *known == name).unwrap() + 1;
        let own = [
            "app",
            "platform",
            "version_num",
            "plan_class",
            "min_core_version",
            "max_core_version",
            "beta",
        ];
        let mut cells = own.map(|column| version[column].clone()).to_vec();
        cells.push(version["deprecated"].clone().max(of_app("deprecated")));
        cells.push(app.map_or(place.to_string(), |app| app["id"].clone()));
        cells.extend(
            ["beta", "min_version", "homogeneous_app_version", "non_cpu_intensive"].map(of_app),
        );
        lines += &(cells.join("\t") + "\n");
    }
    lines
}

fn scenario(row: &Row) -> Input {
    let mut input = on_test_server(&format!("gates/{}", row["request"]), &row["server"])
        .app_versions(wide_table(row));
    let files: [(&str, Slot); 4] = [
        (&row["spec"], Input::spec),
        (&row["prefs"], Input::preferences),
        (&row["config_xml"], Input::config),
        (&row["config_aux"], Input::config),
    ];
    for (name, give) in files {
        if name != "-" {
            input = give(input, bytes(&format!("gates/{name}")));
        }
    }
    let usual = [
        ("job_fpops", "1e14"),
        ("job_memory_bytes", "2e8"),
        ("job_disk_bytes", "1e8"),
        ("job_deadline_seconds", "1209600"),
    ];
    for (key, value) in usual {
        input = input.set(key, value);
    }
    if row["jobs"] != "-" {
        for (column, value) in table(&format!("gates/{}", row["jobs"])).remove(0) {
            input = input.set(JOB_KEYS.iter().find(|(own, _)| *own == column).unwrap().1, value);
        }
    }
    if row["venue"] == "-" { input } else { input.set("venue", &row["venue"]) }
}

fn cause_of(gate: &str) -> Option<Cause> {
    Some(match gate {
        "min_core_client_version" => Cause::ClientTooOld,
        "ban_os" | "ban_cpu" => Cause::HostBanned,
        "jobs_in_progress" | "pref_max_jobs" => Cause::InProgressLimit,
        "preference" => Cause::GpuOffInPreferences,
        "app_beta" => Cause::BetaNotAllowed,
        "app_not_selected" => Cause::AppNotSelected,
        "memory" => Cause::Memory,
        "disk" => Cause::Disk,
        "bandwidth" => Cause::Bandwidth,
        "deadline" => Cause::Deadline,
        _ => return None,
    })
}

/// Those that no earlier request, empty cache, statistic or app weight decides.
fn decided_by_files() -> Vec<Row> {
    let mut rows = table("gates/expected.tsv");
    rows.retain(|row| {
        [&row["earlier"], &row["cache"], &row["pfc_avg"]] == ["-", "full", "-"]
            && row["scenario"] != "deadline-hard-app"
    });
    rows
}

fn assert_sent(report: &Report, row: &Row) {
    let want = if row["sent"] == "1" { Outcome::Eligible } else { Outcome::Refused };
    assert_eq!(report.dispatch.as_ref().unwrap().verdict, want, "{row:?}");
}

#[test]
fn each_gate_answers_as_the_real_scheduler_did() {
    let rows = decided_by_files();
    assert!(rows.len() > 150);
    for row in rows {
        let report = analyze(&scenario(&row));
        assert_sent(&report, &row);
        let asks_for_gpu = !row["request"].contains("cpu.xml");
        if row["sent"] == "1" {
            let versions = &report.dispatch.unwrap().versions;
            assert!(
                versions.iter().any(|sent| sent.app == row["app"]
                    && sent.version_num.to_string() == row["version_num"]),
                "{row:?}"
            );
        } else if asks_for_gpu && cause_of(&row["why"]).is_some() {
            assert_eq!(report.verdict.cause, cause_of(&row["why"]), "{row:?}");
        }
    }
}

#[test]
fn a_link_keeps_what_decides_each_gate() {
    for row in decided_by_files() {
        let input = scenario(&row);
        assert_eq!(
            analyze(&paste(input.to_facts(true).unwrap())).verdict,
            analyze(&input).verdict,
            "{row:?}"
        );
    }
}

#[test]
fn corners_answer_as_the_real_scheduler_did() {
    for row in table("corners/expected.tsv") {
        let folder = format!("corners/{}", row["case"]);
        let files: [(&str, Slot); 3] = [
            ("spec.xml", Input::spec),
            ("app-versions.tsv", Input::app_versions),
            ("prefs.xml", Input::preferences),
        ];
        let report = analyze(&with_files(
            on_test_server(&format!("{folder}/request.xml"), &row["server"]),
            &folder,
            &files,
        ));
        assert_sent(&report, &row);
        let dispatch = report.dispatch.unwrap();
        assert_eq!(dispatch.no_rsc_apps.join(" "), row["no_rsc_apps"], "{row:?}");
        if row["versions"] != "-" {
            let [sent] = &dispatch.versions[..] else { panic!("{row:?}") };
            assert_eq!(
                format!("{} {} {} {}", sent.app, sent.version_num, sent.plan_class, sent.resource),
                row["versions"]
            );
        }
    }
}

#[test]
fn a_projects_files_tell_its_planted_fault_and_not_its_password() {
    let mut rows = table("planted/expected.tsv");
    rows.retain(|row| row["told_by"].contains("project"));
    assert!(rows.len() > 20);
    for row in rows {
        let folder = format!("planted/{}/{}", row["scenario"], row["folder"]);
        let files: [(&str, Slot); 5] = [
            ("plan_class_spec.xml", Input::spec),
            ("app-versions.tsv", Input::app_versions),
            ("prefs.xml", Input::preferences),
            ("config.xml", Input::config),
            ("config_aux.xml", Input::config),
        ];
        let mut input =
            with_files(paste(bytes(&format!("{folder}/sched_request.xml"))), &folder, &files);
        for (key, value) in row["settings"].split(' ').filter_map(|pair| pair.split_once('=')) {
            input = input.set(key, value);
        }
        let report = analyze(&input);
        let verdict = &json(&report)["verdict"];
        let cause = verdict["cause"].as_str().unwrap_or("-");
        let is_fair = cause != "-" && row["also_fair"].split('|').any(|fair| fair == cause);
        assert!(cause == row["cause"] || is_fair, "{row:?}: {verdict}");
        assert!(
            is_fair || cause == "-" || row["actor"].contains(verdict["actor"].as_str().unwrap()),
            "{row:?}"
        );
        let shown = report.render(Format::Json) + &input.to_facts(true).unwrap();
        assert!(!shown.contains("planted-"), "{row:?}");
    }
}

#[test]
fn the_request_alone_shows_a_full_disk() {
    let verdict = analyze(&paste(bytes("gates/requests/m2-8.0-both-disk-1gb.xml"))).verdict;
    assert_eq!((verdict.cause, verdict.actor), (Some(Cause::Disk), Actor::Volunteer));
}

#[test]
fn a_gate_is_listed_as_unseen_until_its_input_is_given() {
    let input = paste(bytes("gates/requests/m2-8.0-gpu.xml"))
        .app_versions(bytes("gates/app-versions/gpu.tsv"));
    let lists_memory = |input: &Input| {
        analyze(input).dispatch.unwrap().unseen.contains(&"a job's memory".to_owned())
    };
    assert!(lists_memory(&input) && !lists_memory(&input.clone().set("job_memory_bytes", "1e9")));
}

#[test]
fn a_reply_gives_the_preferences_of_the_hosts_venue() {
    let cause = |venue: &str| {
        let reply = format!(
            "<scheduler_reply>{}<host_venue>{venue}</host_venue></scheduler_reply>",
            text("gates/prefs/home-no-gpu.xml")
        );
        analyze(&paste(bytes("gates/requests/m2-8.0-gpu.xml")).document("reply", reply))
            .verdict
            .cause
    };
    assert_eq!(
        [cause("home"), cause("work")],
        [Some(Cause::GpuOffInPreferences), Some(Cause::Unstated)]
    );
}

#[test]
fn a_pasted_config_counts_and_another_file_is_refused() {
    let request = text("gates/requests/m2-8.0-gpu.xml");
    let pasted = format!("{request}\nOur config:\n{}", text("gates/configs/ban-darwin.xml"));
    assert_eq!(analyze(&paste(pasted)).verdict.cause, Some(Cause::HostBanned));
    let error = schedlens::analyze(&paste(request.as_str()).config(request)).unwrap_err();
    assert!(
        matches!(error.kind(), ErrorKind::WrongKind(words) if words.contains("scheduler request"))
    );
}

//! What real schedulers logged and replied, for hosts that they served or refused.

use crate::common::*;
use schedlens::{Format, Input};
use serde_json::Value;

/// From the column `why` to the cause.
const GATES: [(&str, &str); 18] = [
    ("config_unreadable", "server_down"),
    ("min_core_client_version", "client_too_old"),
    ("ban_os", "host_banned"),
    ("ban_cpu", "host_banned"),
    ("empty_cache", "no_jobs"),
    ("nowork_skip", "no_jobs"),
    ("min_sendwork_interval", "too_recent"),
    ("daily_quota", "daily_quota"),
    ("jobs_in_progress", "in_progress_limit"),
    ("pref_max_jobs", "in_progress_limit"),
    ("preference", "gpu_off_in_preferences"),
    ("app_min_version", "app_info"),
    ("app_beta", "beta_not_allowed"),
    ("app_not_selected", "app_not_selected"),
    ("memory", "memory"),
    ("disk", "disk"),
    ("bandwidth", "bandwidth"),
    ("deadline", "deadline"),
];

fn verdict(input: &Input) -> Value {
    json(&analyze(input))["verdict"].clone()
}

fn cause(verdict: &Value) -> &str {
    verdict["cause"].as_str().unwrap_or("-")
}

fn holds(cell: &str, value: &str) -> bool {
    cell.split('|').any(|own| own == value)
}

#[test]
fn a_log_names_the_gate_that_refused_and_no_other() {
    let mut judged = 0;
    for row in table("gates/expected.tsv") {
        let file = format!("gates/logs/{}.{}.log", row["scenario"], row["server"]);
        if !path(&file).exists() {
            continue;
        }
        let log = text(&file);
        let asks_for_cpu_alone = log.contains("CPU: req")
            && !log.lines().any(|line| line.contains("GPU: req") && !line.contains("req 0.00"));
        let fair = match GATES.iter().find(|(why, _)| *why == row["why"]) {
            _ if asks_for_cpu_alone => "not_asking",
            Some((_, cause)) => cause,
            None if row["why"] == "no_apps_for_resource" => "no_gpu_apps|unstated",
            None => "unstated|-",
        };
        let verdict = verdict(&paste(log));
        assert!(holds(fair, cause(&verdict)), "{file}: {verdict}");
        judged += 1;
    }
    assert_eq!(judged, 45);
}

/// The planted cause where the view tells it, and elsewhere no wrong one.
fn is_fair(row: &Row, view: &str, verdict: &Value) -> bool {
    let is_told = holds(&row["told_by"], view);
    let (cause, outcome) = (cause(verdict), verdict["outcome"].as_str().unwrap());
    if row["cause"] == "-" {
        return cause == "-" && outcome == "eligible"
            || !is_told && holds("unknown|eligible", outcome);
    }
    let is_named = cause == row["cause"] || cause != "-" && holds(&row["also_fair"], cause);
    if !is_told {
        return is_named || holds("-|unstated|not_asking", cause);
    }
    is_named
        && holds("refused|booked_as_cpu", outcome)
        && (cause != row["cause"] || holds(&row["actor"], verdict["actor"].as_str().unwrap()))
}

#[test]
fn a_log_or_a_reply_gives_the_planted_cause() {
    let views: [(&str, &[&str]); 2] =
        [("server_log", &["scheduler.log"]), ("reply", &["sched_request.xml", "sched_reply.xml"])];
    let (mut judged, mut wrong) = (0, Vec::new());
    for row in table("planted/expected.tsv") {
        let file = |name: &str| format!("planted/{}/{}/{name}", row["scenario"], row["folder"]);
        for (view, names) in views {
            let is_log_at_hand = view == "server_log" && path(&file(names[0])).exists();
            if !holds(&row["told_by"], view) && !is_log_at_hand {
                continue;
            }
            // Only the preferences inside this reply tell, and a reply's are not read.
            if (row["scenario"].as_str(), view) == ("s04", "reply") {
                continue;
            }
            let mut input = Input::new();
            for name in names {
                input = input.document(*name, bytes(&file(name)));
            }
            let report = json(&analyze(&input));
            assert!(!report.to_string().contains("planted"), "{row:?} leaks");
            if !is_fair(&row, view, &report["verdict"]) {
                wrong.push(format!("{} {}: {}", file(view), row["cause"], report["verdict"]));
            }
            judged += 1;
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(judged > 100);
}

/// A request for CPU and NVIDIA tasks, with these lines before the reply.
fn log(lines: &[&str], tasks: usize) -> Input {
    let start = [
        "Request: [USER#1] [HOST#5] [IP 192.0.2.1] client 8.2.4",
        "[send] CPU: req 100.00 sec, 1.00 instances; est delay 0.00",
        "[send] NVIDIA GPU: req 100.00 sec, 1.00 instances; est delay 0.00",
        "[version] looking for version of private",
    ];
    let reply = format!("Sending reply to [HOST#5]: {tasks} results, delay req 7.00");
    let all = [&start, lines, &[&reply]].concat();
    let dated = all.iter().map(|line| format!("2026-06-09 17:41:07.1373 [PID=7    ]    {line}\n"));
    paste(dated.collect::<String>())
}

const CUDA: &str = "[version] Checking plan class 'cuda' check 0 have 1 bad 0";
const BEST: [&str; 2] = [
    "[version] Best app version is now AV2 (9.00 GFLOP)",
    "[version] Best version of app private is [AV#2] (9.00 GFLOPS)",
];
const CPU_TASK: &str = "[send] Sending app_version private 1 100 ; projected 3.30 GFLOPS";

#[test]
fn each_reason_is_read_without_its_text() {
    let memory = "[send_job] [WU#1 private] needs 9.00MB RAM; [HOST#5] has 8.00MB, 4.00MB usable";
    let redundancy = "[send_job] [HOST#5] [WU#1 private] host is of unknown class in HR type 2";
    let too_old = "[version] [AV#2] client version 80204 < min core version 80300";
    let too_new = "[version] [AV#2] client version 80204 > max core version 80000";
    let cases: [(&[&str], usize, &str); 9] = [
        (&["Not sending work because unknown HR class"], 0, "homogeneous_redundancy"),
        (&["[CRITICAL] [HOST#5] platform 'private' not found"], 0, "platform_unsupported"),
        (&["[CRITICAL] Error parsing plan class spec file 'private': private"], 1, "plan_class"),
        (&["[version] Checking plan class 'cuda' check 0 have 1 bad 1"], 0, "plan_class"),
        (&[CUDA, too_old, CPU_TASK], 1, "client_too_old"),
        (&[CUDA, too_new], 0, "plan_class"),
        (&[CUDA, "[version] [AV#2] daily HAV quota exceeded", CPU_TASK], 1, "daily_quota"),
        (&[CUDA, BEST[0], BEST[1], memory, CPU_TASK], 1, "memory"),
        (&[redundancy], 0, "homogeneous_redundancy"),
    ];
    for (lines, tasks, want) in cases {
        let input = log(lines, tasks);
        assert_eq!(cause(&verdict(&input)), want, "{lines:?}");
        assert!(!analyze(&input).render(Format::Json).contains("private"), "{lines:?}");
    }
}

#[test]
fn what_stops_another_processor_or_version_is_not_the_cause() {
    let cases: [&[&str]; 5] = [
        &["[version] [AV#1] app_plan(mt) returned false"],
        &["[version] [AV#1] app_plan(opencl_ati) returned false"],
        &["[version] [AV#1] app_plan(cuda_new) returned false", CUDA, BEST[0], BEST[1]],
        &[BEST[0], BEST[1], "[send_job] app not selected for job 7"],
        &[
            "[version] [AV#1] daily HAV quota exceeded",
            "[user_messages] [HOST#5] MSG(low) This computer has finished a daily quota of 1 tasks",
        ],
    ];
    for lines in cases {
        assert_eq!(cause(&verdict(&log(lines, 0))), "unstated", "{lines:?}");
    }
}

#[test]
fn a_task_for_the_gpu_outweighs_a_limit_that_it_then_reaches() {
    let task = "[send] Sending app_version sieve 1 100 cuda; projected 9.00 GFLOPS";
    let limit = "[quota] reached limit on NVIDIA GPU jobs in progress";
    assert_eq!(verdict(&log(&[task, limit, CPU_TASK], 2))["outcome"], "eligible");
}

#[test]
fn an_apple_gpu_named_by_its_model_is_a_fault_only_from_client_8() {
    let log = text("planted/s36/pulsar-quest/scheduler.log");
    assert!(analyze(&paste(log.as_str())).verdict.sentence.contains("write the type apple_gpu"));
    assert_ne!(cause(&verdict(&paste(log.replace("client 8.2.15", "client 7.24.1")))), "app_info");
}

#[test]
fn a_default_log_tells_only_what_it_shows() {
    let log = |words: &str| paste(format!("2026-06-09 12:00:00.0001 [PID=7    ] {words}\n"));
    let feeder = log("[CRITICAL]   Can't attach shmem: -144 (feeder not running?)");
    assert_eq!(cause(&verdict(&feeder)), "server_down");
    let empty = log("   Sending reply to [HOST#1]: 0 results, delay req 7.00");
    assert_eq!(verdict(&empty)["outcome"], "unknown");
}

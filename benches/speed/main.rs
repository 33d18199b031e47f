//! Prints the figures of docs/performance.md. Each is a ratio within this one run.

#![allow(clippy::unwrap_used)]

mod streams;

use std::fs;
use std::hint::black_box;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use quick_xml::events::Event;
use schedlens::{Classifier, Input};

/// The best time of each task in seconds. They take turns, so that noise hits them alike.
fn race<const N: usize>(rounds: usize, tasks: [&dyn Fn(); N]) -> [f64; N] {
    let mut best = [f64::INFINITY; N];
    for _ in 0..rounds {
        for (best, task) in best.iter_mut().zip(tasks) {
            let start = Instant::now();
            task();
            *best = best.min(start.elapsed().as_secs_f64());
        }
    }
    best
}

fn scan(request: &str) {
    let mut reader = quick_xml::Reader::from_str(request);
    reader.config_mut().check_end_names = false;
    reader.config_mut().allow_dangling_amp = true;
    while !matches!(black_box(reader.read_event()), Ok(Event::Eof) | Err(_)) {}
}

fn against_the_scan(requests: &[String], spec: &Path) {
    let classifier = Classifier::new(&Input::new().spec(fs::read(spec).unwrap())).unwrap();
    let scan_all = || requests.iter().for_each(|request| scan(request));
    let decide_all = || {
        requests
            .iter()
            .for_each(|request| drop(black_box(classifier.classify(request.as_bytes()).unwrap())))
    };
    let [scanned, decided] =
        race(500, [&scan_all, &decide_all]).map(|time| time * 1e6 / requests.len() as f64);
    println!(
        "scan {scanned:.1} us, read and decide {} classes {decided:.1} us: {:.2} times the scan",
        classifier.classes().count(),
        decided / scanned
    );
}

fn peak_megabytes(process: u32) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    Some(status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse::<f64>().ok()? / 1000.0)
}

/// Runs the command, and gives its peak memory where the system tells it.
fn run(words: &[&str], watches_memory: bool) -> f64 {
    let mut child = Command::new(env!("CARGO_BIN_EXE_schedlens"))
        .args(words)
        .stdout(std::process::Stdio::null())
        .spawn()
        .unwrap();
    let mut peak = f64::NAN;
    while watches_memory && child.try_wait().unwrap().is_none() {
        peak = peak_megabytes(child.id()).unwrap_or(peak);
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    let status = child.wait().unwrap();
    assert!(matches!(status.code(), Some(0 | 1 | 3)), "{words:?}: {status}");
    peak
}

fn fleet(requests: &[String], spec: &Path, scratch: &Path) {
    let [small, large] = [10_000, 100_000].map(|count| {
        let folder = scratch.join(count.to_string());
        fs::create_dir(&folder).unwrap();
        for (id, request) in (1..=count).zip(requests.iter().cycle()) {
            let (head, rest) = request.split_once("<hostid>").unwrap();
            fs::write(
                folder.join(format!("{id}_1_sched_request.xml")),
                format!("{head}<hostid>{id}{}", &rest[rest.find('<').unwrap()..]),
            )
            .unwrap();
        }
        folder.to_str().unwrap().to_owned()
    });
    let spec = spec.to_str().unwrap();
    let survey = |folder: &str, threads: &str| {
        _ = run(&["fleet", folder, "--spec", spec, "--no-advice", "--threads", threads], false)
    };
    let [ten, hundred, two_threads] =
        race(4, [&|| survey(&small, "1"), &|| survey(&large, "1"), &|| survey(&large, "2")]);
    println!(
        "fleet: 10,000 requests {ten:.2} s, 100,000 {hundred:.2} s: {:.1} times; two threads {two_threads:.2} s: {:.2} times as fast",
        hundred / ten,
        hundred / two_threads
    );
    let peak = run(
        &["fleet", &large, "--spec", spec, "--against-server", "1.4", "--format", "json"],
        true,
    );
    println!("fleet: comparing 100,000 hosts peaks at {peak:.0} MB");
}

/// With Windows line ends, as most long logs have.
fn long_log(data: &Path, scratch: &Path) {
    let log = fs::read_to_string(data.join("lifelike/l20/data/stdoutdae.txt"))
        .unwrap()
        .replace('\n', "\r\n");
    let (start, work) = log.split_at(log.find("Initialization completed").unwrap());
    let prose = "The quick brown fox, it is said, jumps over the dog.\r\n";
    for (name, unit) in
        [("event log", work), ("of stray lines", prose), ("of one-letter lines", "a\r\n")]
    {
        let file = scratch.join("long.txt");
        fs::write(&file, start.to_owned() + &unit.repeat(20_000_000 / unit.len())).unwrap();
        let words = ["analyze", file.to_str().unwrap()];
        let gzip = || {
            let mut gzip = Command::new("gzip");
            assert!(
                gzip.arg("-1c")
                    .arg(&file)
                    .stdout(std::process::Stdio::null())
                    .status()
                    .unwrap()
                    .success()
            );
        };
        let [packed, read] = race(5, [&gzip, &|| _ = run(&words, false)]);
        let peak = run(&words, true);
        println!(
            "20 MB {name}: gzip -1 {packed:.2} s, analyze {read:.2} s and {peak:.0} MB: {:.1} times",
            read / packed
        );
    }
}

fn growth(data: &Path, scratch: &Path) {
    let log =
        fs::read_to_string(data.join("client/captures/8.2.15-apple/apple-m2--debug/event_log.txt"))
            .unwrap();
    let shapes = [
        ("log", log.clone()),
        ("log on one line", log.replace('\n', " ")),
        ("one word", "x".to_owned()),
        ("broken tags", "<name>x</name><a <!".to_owned()),
    ];
    for (name, unit) in shapes {
        let [small, large] = [2, 20].map(|megabytes| {
            let file = scratch.join(format!("{megabytes}.txt"));
            fs::write(&file, log.clone() + &unit.repeat(megabytes * 1_000_000 / unit.len()))
                .unwrap();
            file.to_str().unwrap().to_owned()
        });
        let [two, twenty] = race(
            3,
            [&|| _ = run(&["analyze", &small], false), &|| _ = run(&["analyze", &large], false)],
        );
        let [low, high] = [&small, &large].map(|file| run(&["analyze", file], true));
        println!(
            "{name}: 2 MB {two:.3} s and {low:.0} MB, 20 MB {twenty:.2} s and {high:.0} MB: {:.1} and {:.1} times",
            twenty / two,
            high / low
        );
    }
}

fn fixing(scratch: &Path) {
    let file = scratch.join("fix.xml");
    let task = |classes: usize| {
        let mut spec = "<plan_classes>\n".to_owned();
        for number in 0..classes {
            spec += &format!(
                "<plan_class>\n<name>mt_{number}</name>\n<max_threads>010</max_threads>\n\
                 <MIN_NCPUS>2</MIN_NCPUS>\n</plan_class>\n"
            );
        }
        spec += "</plan_classes>\n";
        let file = &file;
        move || {
            fs::write(file, &spec).unwrap();
            run(&["lint", "--fix", file.to_str().unwrap()], false);
            let fixed = fs::read_to_string(file).unwrap();
            assert!(!fixed.contains(">010<") && !fixed.contains("MIN_NCPUS"));
        }
    };
    let [hundred, thousand, ten_thousand] = race(10, [&task(100), &task(1000), &task(10_000)]);
    println!(
        "lint --fix: 100 classes {hundred:.3} s, 1,000 {thousand:.3} s, 10,000 {ten_thousand:.2} s: {:.1} and {:.1} times",
        thousand / hundred,
        ten_thousand / thousand
    );
}

fn hostile_regex(request: &str) {
    let model = request.replace("<p_model>", &format!("<p_model>{}", "a".repeat(200)));
    let task = |pattern: &str| {
        let spec = format!(
            "<plan_classes><plan_class><name>a</name><cpu_model_regex>{pattern}</cpu_model_regex></plan_class></plan_classes>"
        );
        let input = Input::new().document("request", model.clone()).spec(spec);
        move || drop(black_box(schedlens::analyze(&input).unwrap()))
    };
    let [plain, nested, huge] =
        race(20, [&task("b$"), &task("(a|aa|a*)*(a*)*(a+)+b$"), &task("((a{999}){999}){999}")]);
    println!(
        "regex: plain {:.2} ms; nested repeats {:.1} times that; a billion repeats {:.1} times",
        plain * 1e3,
        nested / plain,
        huge / plain
    );
}

/// With the `opencl` feature this includes the probe's listing.
fn doctor(data: &Path) {
    let directory = data.join("lifelike/l03/data");
    let directory = directory.to_str().unwrap();
    let analyze = || _ = run(&["analyze", directory], false);
    let doctor = || _ = run(&["doctor", "--offline", "--data-dir", directory], false);
    let [analyzed, examined] = race(10, [&analyze, &doctor]);
    println!(
        "doctor {examined:.3} s: {:.1} times analyze of the same directory",
        examined / analyzed
    );
}

fn main() {
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data");
    let files = fs::read_dir(data.join("plan-classes/hosts")).unwrap();
    let requests: Vec<_> =
        files.map(|entry| fs::read_to_string(entry.unwrap().path()).unwrap()).collect();
    let (spec, scratch) = (data.join("plan-classes/specs/gpu.xml"), tempfile::tempdir().unwrap());
    let is_wanted =
        |name: &str| std::env::args().skip(1).all(|word| word == name || word.starts_with('-'));
    if is_wanted("scan") {
        against_the_scan(&requests, &spec);
    }
    if is_wanted("growth") {
        growth(&data, scratch.path());
        long_log(&data, scratch.path());
        hostile_regex(&requests[0]);
    }
    if is_wanted("doctor") {
        doctor(&data);
    }
    if is_wanted("fix") {
        fixing(scratch.path());
    }
    if is_wanted("export") {
        streams::export(&spec, scratch.path());
    }
    if is_wanted("log") {
        streams::scheduler_log(&data, scratch.path());
    }
    if is_wanted("records") {
        streams::records(&data, scratch.path());
    }
    if is_wanted("fleet") {
        fleet(&requests, &spec, scratch.path());
    }
}

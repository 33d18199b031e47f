//! A million hosts, and a gigabyte of log, beside the standard tool that only reads them.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use super::{race, run};

fn tool(program: &str, words: &[&str]) {
    // grep stops at its first match if it writes to /dev/null.
    assert!(
        Command::new(program).args(words).stdout(Stdio::piped()).output().unwrap().status.success()
    );
}

/// xorshift, so that every run has the same data.
struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: u64) -> u64 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        self.0 % limit
    }

    fn real(&mut self, limit: u64) -> String {
        format!("{}.{:06}", self.below(limit), self.below(1_000_000))
    }
}

/// Four hosts in five have a GPU, of some 600 models.
fn gpus(dice: &mut Dice) -> String {
    let (kind, model, driver, opencl) = match dice.below(10) {
        0..4 => (
            "nvidia",
            format!("NVIDIA GeForce RTX {}0", 200 + dice.below(300)),
            format!("{}", 45_000 + dice.below(14_000)),
            300,
        ),
        4..6 => ("amd", format!("AMD Radeon RX {}0", 500 + dice.below(200)), String::new(), 200),
        6 => (
            "intel",
            format!("Intel(R) UHD Graphics {}", 600 + dice.below(100)),
            format!("31.0.101.{}", dice.below(6000)),
            300,
        ),
        7 => ("apple", format!("Apple M{}", 1 + dice.below(5)), "3".to_owned(), 102),
        _ => return String::new(),
    };
    format!(
        r#",
    "gpus": [
        {{
            "type": "{kind}",
            "model": "{model}",
            "count": 1,
            "ram_mb": {},
            "driver_version": "{driver}",
            "opencl_version": "{opencl}"
        }}
    ]"#,
        (1024 << dice.below(5)) - dice.below(64)
    )
}

/// As master's `db_dump` writes it. Every host is active, and no two are alike.
fn host(id: u32, dice: &mut Dice) -> String {
    let (os_name, os_version) = match dice.below(4) {
        0 => (
            "Linux Ubuntu",
            format!("Ubuntu 24.04 LTS [6.8.0-{}-generic|libc 2.39]", dice.below(90)),
        ),
        _ => (
            "Microsoft Windows 11",
            format!("Core x64 Edition, (10.00.{}.00)", 22_000 + dice.below(50)),
        ),
    };
    let mut element =
        format!("<host>\n    <id>{id}</id>\n    <userid>{}</userid>\n", dice.below(500_000));
    let misc = format!(
        "<![CDATA[{{\n    \"client_version\": \"8.{}.{}\"{}\n}}]]>",
        2 * dice.below(2),
        dice.below(10),
        gpus(dice)
    );
    for (name, value) in [
        ("total_credit", dice.real(10_000_000)),
        ("expavg_credit", dice.real(10_000)),
        ("expavg_time", format!("179{}", dice.real(1_000_000))),
        ("p_vendor", "GenuineIntel".to_owned()),
        (
            "p_model",
            format!(
                "Intel(R) Core(TM) i7-{}0 CPU @ 3.00GHz [Family 6 Model 158 Stepping 10]",
                dice.below(1400)
            ),
        ),
        ("os_name", os_name.to_owned()),
        ("os_version", os_version),
        ("misc", misc),
        ("create_time", (1_700_000_000 + dice.below(90_000_000)).to_string()),
        ("rpc_time", (1_790_000_000 + dice.below(2_000_000)).to_string()),
        ("timezone", (3600 * dice.below(12)).to_string()),
        ("ncpus", (2 << dice.below(5)).to_string()),
        ("p_fpops", dice.real(6_000_000_000)),
        ("p_iops", dice.real(20_000_000_000)),
        ("p_membw", "1000000000.000000".to_owned()),
        ("m_nbytes", format!("{}.000000", 4096 * dice.below(16_000_000))),
        ("m_cache", "262144.000000".to_owned()),
        ("m_swap", format!("{}.000000", 4096 * dice.below(8_000_000))),
        ("d_total", format!("{}.000000", 4096 * dice.below(500_000_000))),
        ("d_free", format!("{}.000000", 4096 * dice.below(200_000_000))),
        ("n_bwup", dice.real(1_000_000)),
        ("n_bwdown", dice.real(9_000_000)),
        ("avg_turnaround", dice.real(400_000)),
        ("credit_per_cpu_sec", "0.000000".to_owned()),
        ("host_cpid", format!("{:016x}{:016x}", dice.below(u64::MAX), dice.below(u64::MAX))),
    ] {
        element += &format!("    <{name}>{value}</{name}>\n");
    }
    element + "</host>\n"
}

fn write_export(hosts: u32, scratch: &Path) -> String {
    let path = scratch.join(format!("host-{hosts}.gz"));
    let mut file =
        flate2::write::GzEncoder::new(File::create(&path).unwrap(), flate2::Compression::default());
    let mut dice = Dice(1);
    file.write_all(b"<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<hosts>\n").unwrap();
    for id in 1..=hosts {
        file.write_all(host(id, &mut dice).as_bytes()).unwrap();
    }
    file.write_all(b"</hosts>\n").unwrap();
    file.finish().unwrap();
    path.to_str().unwrap().to_owned()
}

pub fn export(spec: &Path, scratch: &Path) {
    let [small, large] = [100_000, 1_000_000].map(|hosts| write_export(hosts, scratch));
    let spec = spec.to_str().unwrap();
    let survey = |file: &str, watches| {
        run(&["fleet", file, "--spec", spec, "--threads", "1", "--no-advice"], watches)
    };
    let advise = || _ = run(&["fleet", &small, "--spec", spec, "--threads", "1"], false);
    let [advised, gzip, tenth, million] = race(
        2,
        [&advise, &|| tool("gzip", &["-t", &large]), &|| _ = survey(&small, false), &|| {
            _ = survey(&large, false)
        }],
    );
    println!(
        "export: gzip -t {gzip:.2} s, a million hosts {million:.2} s: {:.2} times; {:.1} times 100,000 hosts; peak {:.0} MB",
        million / gzip,
        million / tenth,
        survey(&large, true)
    );
    println!("advice for 100,000 hosts {advised:.2} s: {:.1} times a plain run", advised / tenth);
}

/// A real day's debug log, so many times over with other hosts.
fn write_days(data: &Path, days: u32, scratch: &Path) -> String {
    let packed = File::open(data.join("day/debug/scheduler.log.gz")).unwrap();
    let day = std::io::read_to_string(flate2::read::GzDecoder::new(packed)).unwrap();
    let path = scratch.join(format!("days-{days}.log"));
    let mut file = File::create(&path).unwrap();
    for number in 1..=days {
        file.write_all(day.replace("[HOST#", &format!("[HOST#{number}")).as_bytes()).unwrap();
    }
    path.to_str().unwrap().to_owned()
}

/// Two results for each workunit, of which one in twenty fails, from one host for each hundred.
fn write_results(rows: u64, scratch: &Path) -> String {
    let path = scratch.join(format!("results-{rows}.tsv"));
    let (mut file, mut dice) = (BufWriter::new(File::create(&path).unwrap()), Dice(2));
    writeln!(file, "hostid\tworkunitid\tapp\tplatform\tversion_num\tplan_class\toutcome\tvalidate_state\texit_status\treceived_time").unwrap();
    for row in 0..rows {
        let (host, class) =
            (1 + dice.below(rows / 100), ["cuda120", "opencl_amd", ""][dice.below(3) as usize]);
        let ending = if dice.below(20) == 0 { "3\t2\t193" } else { "1\t1\t0" };
        writeln!(
            file,
            "{host}\t{}\tfold\twindows_x86_64\t214\t{class}\t{ending}\t{}",
            row / 2,
            1_790_000_000 + row / 10
        )
        .unwrap();
    }
    file.flush().unwrap();
    path.to_str().unwrap().to_owned()
}

pub fn records(data: &Path, scratch: &Path) {
    let fleet = |files: &[&str], watches| run(&[&["fleet"], files].concat(), watches);
    let [small, large] = [2, 20].map(|days| write_days(data, days, scratch));
    let [gzip, tenth, whole] = race(
        3,
        [&|| tool("gzip", &["-1", "-c", &large]), &|| _ = fleet(&[&small], false), &|| {
            _ = fleet(&[&large], false)
        }],
    );
    println!(
        "whole log: gzip -1 {gzip:.2} s, 280 MB {whole:.2} s: {:.2} times; {:.1} times a tenth; peak {:.0} MB",
        whole / gzip,
        whole / tenth,
        fleet(&[&large], true)
    );
    let [small, large] = [1_000_000, 10_000_000]
        .map(|rows| [write_results(rows, scratch), write_export(rows as u32 / 100, scratch)]);
    let both = |[results, hosts]: &[String; 2], watches| fleet(&[results, hosts], watches);
    let [tenth, whole] = race(2, [&|| _ = both(&small, false), &|| _ = both(&large, false)]);
    println!(
        "results: ten million of 100,000 hosts {whole:.2} s: {:.1} times a tenth; peak {:.0} MB",
        whole / tenth,
        both(&large, true)
    );
}

/// The real logs of `gates/`, eight requests at a time with their lines interleaved.
pub fn scheduler_log(data: &Path, scratch: &Path) {
    const HOSTS: u64 = 50_000;
    let mut files: Vec<_> =
        fs::read_dir(data.join("gates/logs")).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    let logs: Vec<_> = files.iter().map(|path| fs::read_to_string(path).unwrap()).collect();
    let path = scratch.join("scheduler.log");
    let (mut file, mut size) = (BufWriter::new(File::create(&path).unwrap()), 0);
    for batch in 0_u64.. {
        let mut requests = Vec::new();
        for number in 8 * batch..8 * batch + 8 {
            let log = &logs[number as usize % logs.len()];
            let own = |mark: &str| {
                format!(
                    "{mark}{}]",
                    log.split(mark)
                        .nth(1)
                        .and_then(|rest| rest.split(']').next())
                        .unwrap_or_default()
                )
            };
            requests.push(
                log.replace(&own("[PID="), &format!("[PID={:<5}]", number % 30_000))
                    .replace(&own("[HOST#"), &format!("[HOST#{}]", number % HOSTS)),
            );
        }
        let mut lines: Vec<_> =
            requests.iter().map(|request| request.split_inclusive('\n')).collect();
        while !lines.is_empty() {
            lines.retain_mut(|request| {
                request.next().inspect(|line| file.write_all(line.as_bytes()).unwrap()).is_some()
            });
        }
        size += requests.iter().map(String::len).sum::<usize>();
        if size >= 1_000_000_000 {
            break;
        }
    }
    file.flush().unwrap();
    let log = path.to_str().unwrap();
    let analyze = |watches| run(&["analyze", log, "--set", "host=4711"], watches);
    let [grep, found] =
        race(5, [&|| tool("grep", &["-cF", "[HOST#4711]", log]), &|| _ = analyze(false)]);
    println!(
        "log: grep -cF {grep:.2} s, one host out of 1 GB {found:.2} s: {:.2} times; peak {:.0} MB",
        found / grep,
        analyze(true)
    );
}

//! The answers as small tables, for the page and the text report.

use super::lookup::Generation;
use super::rows::{Apps, Gromacs, Lookup, MilkyWay};

/// A title, a header and rows.
type Table = (&'static str, Vec<&'static str>, Vec<Vec<String>>);

const UNKNOWN: &str = "unknown";

/// Every table that has a row, the comparison first.
pub fn tables(apps: &Apps) -> Vec<Table> {
    let mut tables = vec![
        comparison(apps),
        apple(apps),
        lookups("BOINC's lookup, with five arguments", &apps.boinc_api),
        lookups("BOINC's lookup, with two arguments", &apps.boinc_api_two_argument),
        milkyway_figures(&apps.milkyway),
        milkyway_verdicts(apps),
        nbody_sizes(&apps.milkyway),
        gromacs("GROMACS", &apps.gromacs),
        gromacs("GROMACS, given the chosen id", &apps.gromacs_chosen),
    ];
    tables.retain(|(_, _, rows)| !rows.is_empty());
    tables
}

fn text(value: &Option<String>) -> String {
    value.as_deref().unwrap_or(UNKNOWN).to_owned()
}

fn number(value: Option<i64>) -> String {
    text(&value.map(|value| value.to_string()))
}

fn either(value: Option<bool>, yes: &str, no: &str) -> String {
    value.map_or(UNKNOWN, |value| if value { yes } else { no }).to_owned()
}

fn gflops(value: Option<f64>) -> String {
    match value {
        Some(value) if value < 100.0 => format!("{value:.1}"),
        Some(value) => format!("{value:.0}"),
        None => UNKNOWN.to_owned(),
    }
}

/// Two facts in one cell, which says "unknown" only once.
fn both(first: &Option<String>, second: Option<String>) -> String {
    match (first, second) {
        (Some(first), Some(second)) => format!("{first}, {second}"),
        (first, second) => text(&first.clone().or(second)),
    }
}

fn comparison(apps: &Apps) -> Table {
    let has_real = apps.comparison.iter().any(|row| row.real_gflops.is_some());
    let speed = |value: Option<f64>| value.map(|_| format!("{} GFLOPS", gflops(value)));
    let rows = apps.comparison.iter().map(|row| {
        let verdict = match row.gromacs_compatible {
            Some(true) => Some("compatible"),
            Some(false) => Some("incompatible"),
            None if row.gromacs_vendor.is_some() => Some("verdict unknown"),
            None => None,
        };
        let mut cells = vec![
            row.device.clone(),
            both(&row.client_type, speed(row.client_gflops)),
            either(row.library_finds, "finds it", "misses it"),
            both(&row.milkyway_class, speed(row.milkyway_gflops)),
            both(&row.gromacs_vendor, verdict.map(str::to_owned)),
        ];
        if has_real {
            cells.push(text(&speed(row.real_gflops)));
        }
        cells
    });
    let mut header = vec!["GPU", "Client", "Newest library", "MilkyWay@home", "GROMACS"];
    if has_real {
        header.push("Real FP32");
    }
    ("Who sees what", header, rows.collect())
}

fn apple(apps: &Apps) -> Table {
    let rows = apps.apple_lookup.iter().map(|row| {
        let cell = |finds: Option<bool>| {
            finds.map_or("no task", |finds| if finds { "finds it" } else { "fails" }).to_owned()
        };
        vec![
            row.client.clone(),
            row.scheduled_as.as_deref().unwrap_or("not detected").to_owned(),
            row.gpu_type.as_deref().unwrap_or("none").to_owned(),
            cell(row.old_library_finds),
            cell(row.new_library_finds),
        ]
    });
    let header =
        vec!["Client", "Scheduled as", "gpu_type", "Library up to 8.0.4", "Library 8.2.0 on"];
    ("Which library finds an Apple GPU", header, rows.collect())
}

/// Neighbouring generations with the same answer share a row.
fn lookups(title: &'static str, all: &[Lookup]) -> Table {
    // The rows of one call end with the newest generation.
    let newest = Generation::RenamesApple.first_release().to_string();
    let mut rows = Vec::new();
    for call in all.split_inclusive(|row| row.library == newest) {
        for alike in call.chunk_by(has_same_answer) {
            let row = &alike[0];
            let libraries = if alike.len() == call.len() { "all".to_owned() } else { names(alike) };
            let result = match row.result {
                Some(0) => format!("finds {}", text(&row.device)),
                Some(code) => format!("fails: {code} {}", text(&row.error)),
                None => UNKNOWN.to_owned(),
            };
            let message = row.stderr.clone().unwrap_or_default();
            rows.push(vec![text(&row.gpu_type), libraries, result, message]);
        }
    }
    (title, vec!["gpu_type", "Library generations", "Result", "Message"], rows)
}

fn has_same_answer(one: &Lookup, other: &Lookup) -> bool {
    one.result == other.result && one.device == other.device && one.stderr == other.stderr
}

fn names(libraries: &[Lookup]) -> String {
    let name =
        |row: &Lookup| format!("{}{}", row.library, if row.chosen { " (chosen)" } else { "" });
    libraries.iter().map(name).collect::<Vec<_>>().join(", ")
}

fn milkyway_figures(all: &[MilkyWay]) -> Table {
    let rows = all.iter().map(|row| {
        let crashes = row.class.as_deref() == Some("amd") && row.double_fraction == Some(0);
        let estimate = match row.gflops_single {
            Some(_) => format!("{} / {}", gflops(row.gflops_single), gflops(row.gflops_double)),
            None if crashes => "no estimate".to_owned(),
            None => UNKNOWN.to_owned(),
        };
        let display = (row.non_output == Some(true)).then(|| "no display".to_owned());
        vec![
            row.device.clone(),
            both(&row.class, display),
            number(row.warp_size),
            estimate,
            either(row.has_doubles, "yes", "no"),
            either(row.high_cpu_wait, "yes", "no"),
        ]
    });
    let header =
        vec!["GPU", "Class", "Warp", "GFLOPS, single / double", "Doubles", "High CPU wait"];
    ("MilkyWay@home's figures", header, rows.collect())
}

fn milkyway_verdicts(apps: &Apps) -> Table {
    let rows = apps.milkyway.iter().chain(&apps.milkyway_older).map(|row| {
        let message = row.refusal.as_ref().or(row.warning.as_ref()).cloned().unwrap_or_default();
        vec![
            row.release.clone(),
            row.device.clone(),
            either(row.runs, "accepts", "refuses"),
            message,
        ]
    });
    ("MilkyWay@home's checks", vec!["Release", "GPU", "Verdict", "Message"], rows.collect())
}

fn nbody_sizes(all: &[MilkyWay]) -> Table {
    let list = |sizes: &Option<Vec<i64>>| match sizes {
        Some(sizes) => sizes.iter().map(i64::to_string).collect::<Vec<_>>().join(" "),
        None => UNKNOWN.to_owned(),
    };
    let rows = all.iter().filter(|row| row.local_sizes.is_some()).map(|row| {
        vec![
            row.device.clone(),
            list(&row.local_sizes),
            list(&row.global_sizes),
            number(row.effective_bodies),
            number(row.max_depth),
            either(row.consistent_memory, "yes", "no"),
        ]
    });
    let header = vec!["GPU", "Local sizes", "Global sizes", "Bodies", "Depth", "Consistent memory"];
    ("N-body 1.93's work sizes", header, rows.collect())
}

fn gromacs(title: &'static str, all: &[Gromacs]) -> Table {
    let rows = all.iter().map(|row| {
        let (device, vendor) = match (&row.device, &row.status) {
            (None, Some(_)) => ("none".to_owned(), String::new()),
            _ => (text(&row.device), text(&row.vendor)),
        };
        vec![row.release.clone(), number(row.id), device, vendor, text(&row.status)]
    });
    (title, vec!["Release", "Id", "Device", "Vendor", "Status"], rows.collect())
}

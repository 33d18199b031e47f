use super::*;
use crate::apps::tests::{card, shown, table};
use crate::host::{Fact, FailedQuery};

#[test]
fn every_measured_device() {
    let rows = table("milkyway.tsv");
    for (at, row) in rows.iter().enumerate() {
        // Separation has a row of its own only where it answers differently.
        let differs = rows.get(at + 1).is_some_and(|next| next.release() == Release::Separation102);
        for release in
            [row.release()].into_iter().chain((!differs).then_some(Release::Separation102))
        {
            let got = judge(DeviceView { release, card: &row.card() }, &Workunit::default());
            let gflops = |figure: Option<f64>| {
                figure.map_or("divide-by-zero".into(), |figure| format!("{figure:.6}"))
            };
            let got = [
                got.class.unwrap(),
                shown(got.warp_size),
                shown(got.alus_per_unit),
                shown(got.double_fraction),
                shown(got.has_doubles.map(u8::from)),
                shown(got.high_cpu_wait.map(u8::from)),
                gflops(got.gflops_single),
                gflops(got.gflops_double),
            ];
            let columns = [
                "class",
                "warp_size",
                "alu_per_cu",
                "double_fraction",
                "has_doubles",
                "high_cpu_wait",
                "gflops_single",
                "gflops_double",
            ];
            assert_eq!(got.join("|"), row.joined(&columns), "{release:?} {row:?}");
        }
    }
}

#[test]
fn a_lua_potential_is_refused_after_the_queries_and_before_the_device() {
    let workunit = Workunit { has_lua_potential: true, ..Workunit::default() };
    let exit_code = |failed: &str| {
        let mut card = card("gpu", "Apple", "Apple M2");
        card.device.failed.push(FailedQuery { query: failed.to_owned(), code: -30 });
        judge(DeviceView { release: Release::Nbody193, card: &card }, &workunit).exit_code
    };
    assert_eq!(exit_code("CL_DEVICE_DOUBLE_FP_CONFIG"), Some(7));
    assert_eq!(exit_code("CL_DEVICE_PROFILING_TIMER_RESOLUTION"), Some(7));
    assert_eq!(exit_code("CL_DEVICE_EXECUTION_CAPABILITIES"), Some(11));
}

#[test]
fn only_a_tesla_or_a_cpu_is_taken_to_drive_no_display() {
    for (kind, name, expected) in
        [("gpu", "Tesla K40", true), ("gpu", "H200", false), ("cpu", "Xeon", true)]
    {
        let view =
            DeviceView { release: Release::Separation102, card: &card(kind, "NVIDIA", name) };
        assert_eq!(judge(view, &Workunit::default()).non_output, Some(expected), "{name}");
    }
}

#[test]
fn nvidia_drivers_compare_as_integers() {
    let at_least_295_20 = |vendor_id, driver: Option<&str>| {
        let mut card = card("gpu", "NVIDIA", "GeForce");
        card.device.opencl.vendor_id = Fact::inferred(vendor_id);
        card.device.opencl.driver_version = Fact::maybe(driver.map(str::to_owned));
        DeviceView { release: Release::Nbody193, card: &card }.has_nvidia_driver(295, 20)
    };
    for (driver, expected) in [
        ("295.20", true),
        ("295.9", false),
        ("296.1.7", true),
        ("294.99", false),
        ("390", false),
        ("R535.1", false),
    ] {
        assert_eq!(at_least_295_20(0x10de, Some(driver)), Some(expected), "{driver}");
    }
    assert_eq!(
        (at_least_295_20(0x8086, Some("300.0")), at_least_295_20(0x10de, None)),
        (Some(false), None)
    );
}

#[test]
fn every_measured_run() {
    for row in table("milkyway-nbody.tsv") {
        let workunit = Workunit {
            bodies: row.number("bodies").unwrap(),
            is_single: row.text("precision") == "single",
            has_quadrupoles: row.text("quad") == "1",
            is_exact: row.text("exact") == "1",
            ignores_responsiveness: row.text("ignore_responsive") == "1",
            has_lua_potential: false,
        };
        let got = judge(DeviceView { release: row.release(), card: &row.card() }, &workunit);
        let list = |sizes: Option<Vec<i64>>| {
            sizes.iter().flatten().map(i64::to_string).collect::<Vec<_>>().join(",")
        };
        let runs = got.runs.unwrap();
        let got = [
            if runs { "ok" } else { "refused" }.to_owned(),
            list(got.local_sizes),
            list(got.global_sizes),
            shown(got.effective_bodies),
            shown(got.max_depth),
            shown(got.consistent_memory.filter(|_| runs).map(u8::from)),
            shown(got.refusal.or(got.warning)),
        ];
        let columns = [
            "verdict",
            "local_sizes",
            "global_sizes",
            "effective_bodies",
            "max_depth",
            "consistent_memory",
            "stderr",
        ];
        assert_eq!(got.join("|"), row.joined(&columns), "{row:?}");
    }
}

#[test]
fn a_long_extension_list_or_a_failed_query_is_fatal() {
    let mut card = table("milkyway-nbody.tsv")[0].card();
    let verdict = |card: &_| {
        let row = judge(DeviceView { release: Release::Nbody193, card }, &Workunit::default());
        row.refusal.zip(row.exit_code)
    };
    let fatal = Some(("Error getting device information (-30): CL_INVALID_VALUE".to_owned(), 7));
    for (length, expected) in [(1024, fatal.clone()), (1023, None)] {
        card.device.opencl.extensions =
            card.device.opencl.extensions.map(|list| format!("{:length$}", list.trim()));
        assert_eq!(verdict(&card), expected);
    }
    card.device.failed.push(FailedQuery { query: "CL_DEVICE_HALF_FP_CONFIG".into(), code: -30 });
    assert_eq!(verdict(&card), None);
    card.device.failed.push(FailedQuery { query: "CL_DEVICE_DOUBLE_FP_CONFIG".into(), code: -30 });
    assert_eq!(verdict(&card), fatal);
}

#[test]
fn without_the_allocation_limit_only_a_small_tree_is_certain() {
    let mut card = table("milkyway-nbody.tsv")[0].card();
    card.device.extras.max_allocation = Fact::default();
    let runs = |bodies| {
        judge(
            DeviceView { release: Release::Nbody193, card: &card },
            &Workunit { bodies, ..Workunit::default() },
        )
        .runs
    };
    assert_eq!([40_000, 40_000_000].map(runs), [Some(true), None]);
}

#[test]
fn the_codes_of_failed_queries_are_joined_bit_by_bit() {
    let mut card = card("gpu", "NVIDIA", "GeForce");
    for (query, code) in [
        ("CL_DEVICE_WARP_SIZE_NV", -33),
        ("CL_DEVICE_DOUBLE_FP_CONFIG", -30),
        ("CL_DEVICE_MAX_CLOCK_FREQUENCY", -6),
    ] {
        card.device.failed.push(FailedQuery { query: query.to_owned(), code });
    }
    let row = judge(DeviceView { release: Release::Nbody193, card: &card }, &Workunit::default());
    assert_eq!(
        row.refusal.unwrap(),
        "Error getting device information (-6): CL_OUT_OF_HOST_MEMORY"
    );
}

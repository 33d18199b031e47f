//! A program written against the first release. It names every public field with its type.
#![allow(clippy::unwrap_used)]

use schedlens::report::*;
use schedlens::{Classifier, Error, Format, Input, Server};

#[allow(dead_code)]
mod fields {
    use super::*;

    fn report(it: Report) {
        let _: u32 = it.schema;
        let _: String = it.schedlens;
        let _: String = it.server;
        let _: Verdict = it.verdict;
        let _: Vec<Step> = it.path;
        let _: Vec<Finding> = it.findings;
        let _: Vec<Remedy> = it.remedies;
        let _: Option<LastResort> = it.last_resort;
        let _: Vec<String> = it.reply;
        let _: Host = it.host;
        let _: Vec<PlanClass> = it.plan_classes;
        let _: Option<Dispatch> = it.dispatch;
        let _: Vec<OnServer> = it.servers;
        let _: Apps = it.apps;
        let _: Vec<Reading> = it.inputs;
        let _: Vec<Request> = it.requests;
        let _: Vec<String> = it.assumptions;
    }

    fn verdict(it: Verdict) {
        let _: String = it.outcome;
        let _: String = it.sentence;
        let _: Actor = it.actor;
        let _: Option<String> = it.class;
    }

    fn step(it: Step) {
        let _: Stage = it.stage;
        let _: String = it.status;
        let _: String = it.note;
    }

    fn finding(it: Finding) {
        let _: String = it.code;
        let _: Severity = it.severity;
        let _: String = it.message;
        let _: String = it.advice;
        let _: Actor = it.actor;
        let _: Vec<Evidence> = it.evidence;
        let _: Option<Fix> = it.fix;
    }

    fn evidence(it: Evidence) {
        let _: String = it.text;
        let _: Option<Place> = it.at;
    }

    fn place(it: Place) {
        let _: String = it.source;
        let _: u32 = it.line;
        let _: u32 = it.start;
        let _: u32 = it.end;
    }

    fn fix(it: Fix) {
        let _: String = it.title;
        let _: bool = it.automatic;
        let _: String = it.diff;
        let _: Vec<Replacement> = it.edits;
        let _: Vec<Effect> = it.effects;
        let _: Option<String> = it.verdict_after;
    }

    fn replacement(it: Replacement) {
        let _: u32 = it.start;
        let _: u32 = it.end;
        let _: String = it.text;
    }

    fn effect(it: Effect) {
        let _: String = it.host;
        let _: String = it.class;
        let _: String = it.before;
        let _: String = it.after;
    }

    fn remedy(it: Remedy) {
        let _: Vec<Change> = it.changes;
        let _: bool = it.certain;
    }

    fn change(it: Change) {
        let _: Actor = it.actor;
        let _: String = it.text;
    }

    fn last_resort(it: LastResort) {
        let _: String = it.text;
        let _: Option<String> = it.class;
    }

    fn host(it: Host) {
        let _: Option<String> = it.client_version;
        let _: Option<String> = it.os;
        let _: Option<String> = it.platform;
        let _: Option<String> = it.cpu;
        let _: bool = it.predicted;
        let _: Vec<Gpu> = it.gpus;
        let _: Vec<Coproc> = it.coprocs;
        let _: Vec<Grouping> = it.apple_grouping;
    }

    fn gpu(it: Gpu) {
        let _: String = it.model;
        let _: Group = it.group;
        let _: bool = it.used;
        let _: Option<i64> = it.opencl_version;
        let _: Option<u64> = it.ram_bytes;
        let _: Option<bool> = it.double_precision;
        let _: Option<f64> = it.peak_flops;
    }

    fn coproc(it: Coproc) {
        let _: String = it.r#type;
        let _: Option<i64> = it.count;
        let _: Option<f64> = it.peak_flops;
    }

    fn grouping(it: Grouping) {
        let _: String = it.client;
        let _: String = it.reported_as;
        let _: String = it.server;
        let _: Option<String> = it.seen_as;
        let _: bool = it.bookable;
        let _: bool = it.current;
    }

    fn plan_class(it: PlanClass) {
        let _: String = it.name;
        let _: String = it.verdict;
        let _: Option<String> = it.stopped_at;
        let _: Option<String> = it.reason;
        let _: bool = it.for_other_hosts;
        let _: bool = it.books_gpu_as_cpu;
        let _: Vec<Check> = it.checks;
        let _: Option<Usage> = it.usage;
    }

    fn check(it: Check) {
        let _: String = it.id;
        let _: String = it.required;
        let _: String = it.actual;
        let _: String = it.result;
        let _: Option<String> = it.settled_by;
        let _: Option<String> = it.setting;
        let _: Option<Place> = it.spec_at;
        let _: Option<Place> = it.host_at;
    }

    fn usage(it: Usage) {
        let _: String = it.resource;
        let _: Option<f64> = it.gpu_usage;
        let _: Option<f64> = it.avg_ncpus;
        let _: Option<f64> = it.gpu_ram;
        let _: Option<f64> = it.mem_usage;
        let _: Option<f64> = it.projected_flops;
        let _: Option<f64> = it.peak_flops;
        let _: Option<String> = it.cmdline;
    }

    fn dispatch(it: Dispatch) {
        let _: String = it.verdict;
        let _: Vec<AppVersion> = it.versions;
        let _: Vec<AppVersion> = it.rows;
        let _: Vec<Served> = it.resources;
        let _: Vec<String> = it.no_rsc_apps;
        let _: Vec<String> = it.unseen;
    }

    fn app_version(it: AppVersion) {
        let _: String = it.app;
        let _: String = it.platform;
        let _: i64 = it.version_num;
        let _: String = it.plan_class;
        let _: String = it.resource;
        let _: String = it.status;
        let _: Option<String> = it.gate;
        let _: Option<String> = it.reason;
        let _: bool = it.chance;
    }

    fn served(it: Served) {
        let _: String = it.resource;
        let _: String = it.outcome;
        let _: String = it.reason;
    }

    fn on_server(it: OnServer) {
        let _: String = it.server;
        let _: Vec<Served> = it.resources;
    }

    fn reading(it: Reading) {
        let _: String = it.kind;
        let _: Place = it.at;
        let _: Vec<String> = it.repaired;
        let _: Vec<String> = it.remarks;
    }

    fn request(it: Request) {
        let _: u32 = it.number;
        let _: Option<String> = it.client_version;
        let _: u32 = it.line;
        let _: bool = it.chosen;
    }

    fn apps(it: Apps) {
        let _: Vec<Comparison> = it.comparison;
        let _: Vec<Lookup> = it.boinc_api;
        let _: Vec<Lookup> = it.boinc_api_two_argument;
        let _: Vec<AppleLookup> = it.apple_lookup;
        let _: Vec<MilkyWay> = it.milkyway;
        let _: Vec<MilkyWay> = it.milkyway_older;
        let _: Vec<Gromacs> = it.gromacs;
        let _: Vec<Gromacs> = it.gromacs_chosen;
        let _: Vec<String> = it.assumed;
    }

    fn comparison(it: Comparison) {
        let _: String = it.device;
        let _: Option<String> = it.client_type;
        let _: Option<f64> = it.client_gflops;
        let _: Option<bool> = it.library_finds;
        let _: Option<String> = it.milkyway_class;
        let _: Option<f64> = it.milkyway_gflops;
        let _: Option<String> = it.gromacs_vendor;
        let _: Option<bool> = it.gromacs_compatible;
        let _: Option<f64> = it.real_gflops;
    }

    fn lookup(it: Lookup) {
        let _: String = it.library;
        let _: bool = it.chosen;
        let _: Option<String> = it.gpu_type;
        let _: Option<i64> = it.result;
        let _: Option<String> = it.error;
        let _: Option<String> = it.device;
        let _: Option<i64> = it.platform;
        let _: Option<i64> = it.position;
        let _: Option<String> = it.stderr;
    }

    fn apple_lookup(it: AppleLookup) {
        let _: String = it.client;
        let _: Option<String> = it.scheduled_as;
        let _: Option<String> = it.gpu_type;
        let _: Option<bool> = it.old_library_finds;
        let _: Option<bool> = it.new_library_finds;
    }

    fn milky_way(it: MilkyWay) {
        let _: String = it.release;
        let _: String = it.device;
        let _: Option<String> = it.class;
        let _: Option<i64> = it.warp_size;
        let _: Option<i64> = it.alus_per_unit;
        let _: Option<i64> = it.double_fraction;
        let _: Option<bool> = it.has_doubles;
        let _: Option<bool> = it.high_cpu_wait;
        let _: Option<bool> = it.consistent_memory;
        let _: Option<f64> = it.gflops_single;
        let _: Option<f64> = it.gflops_double;
        let _: Option<bool> = it.runs;
        let _: Option<String> = it.refusal;
        let _: Option<i64> = it.exit_code;
        let _: Option<Vec<i64>> = it.local_sizes;
        let _: Option<Vec<i64>> = it.global_sizes;
        let _: Option<String> = it.warning;
        let _: Option<i64> = it.effective_bodies;
        let _: Option<i64> = it.max_depth;
    }

    fn gromacs(it: Gromacs) {
        let _: String = it.release;
        let _: Option<String> = it.device;
        let _: Option<i64> = it.id;
        let _: Option<String> = it.vendor;
        let _: Option<bool> = it.compatible;
        let _: Option<String> = it.status;
        let _: Option<String> = it.info;
    }

    const ACTORS: [Actor; 4] = [Actor::Nobody, Actor::Volunteer, Actor::Admin, Actor::Developer];
    const STAGES: [Stage; 5] =
        [Stage::Detected, Stage::Grouped, Stage::PlanClass, Stage::Dispatched, Stage::App];
    const GROUPS: [Group; 5] =
        [Group::Nvidia, Group::Amd, Group::IntelGpu, Group::AppleGpu, Group::Other];
}

const REQUEST: &str = "<scheduler_request><platform_name>arm64-apple-darwin</platform_name>
<core_client_major_version>8</core_client_major_version><host_info><p_ncpus>8</p_ncpus></host_info>
<coprocs><coproc_apple_gpu><count>1</count><model>Apple M2</model><req_secs>1</req_secs>
</coproc_apple_gpu></coprocs></scheduler_request>";
const SPEC: &str = "<plan_classes>\n<plan_class>\n<name>x_apple_gpu</name>\n\
    <gpu_type>apple</gpu_type>\n</plan_class>\n</plan_classes>\n";

fn main() -> Result<(), Error> {
    let project = Input::new().spec(SPEC).server("1.6".parse::<Server>()?).class("x_apple_gpu");
    let input = project.clone().document("request", REQUEST).set("user_id", "1");
    let report = schedlens::analyze(&input.clone().preferences("<project_preferences/>"))?;
    assert_eq!((report.verdict.outcome.as_str(), report.exit_status()), ("booked_as_cpu", 1));
    assert!(Severity::Note < Severity::Warning && Severity::Warning < Severity::Error);
    assert_eq!(Report::from_json(&report.render(Format::Json))?, report);
    for format in [Format::Text, Format::Markdown, Format::Bbcode] {
        assert!(report.render(format).contains("M2") && !report.render_reply(format).is_empty());
    }

    let finding = report.findings.iter().find(|finding| finding.code == "booked-as-cpu").unwrap();
    let place = finding.evidence[0].at.as_ref().unwrap();
    assert!(SPEC[place.start as usize..place.end as usize].contains("apple"));
    let fixed: Vec<u8> = finding.fix.as_ref().unwrap().apply(SPEC.as_bytes());
    let versions =
        "app,platform,version_num,plan_class\nsieve,arm64-apple-darwin,100,x_apple_gpu\n";
    let after = schedlens::analyze(&input.spec(fixed).app_versions(versions))?;
    assert_eq!(after.plan_classes[0].usage.as_ref().unwrap().resource, "apple_gpu");
    assert_eq!(after.dispatch.unwrap().rows[0].plan_class, "x_apple_gpu");

    let classifier = Classifier::new(&project)?;
    assert_eq!(classifier.classes().collect::<Vec<&str>>(), ["x_apple_gpu"]);
    assert_eq!(classifier.classify(REQUEST.as_bytes())?, [Some(true)]);
    assert_eq!([Server::V1_4, Server::Master].map(|server| server.to_string()), ["1.4", "master"]);
    let _: &'static str = schedlens::explain("booked-as-cpu").unwrap();
    let error: Error = schedlens::analyze(&Input::new()).unwrap_err();
    assert!(error.clone() == error && !error.to_string().is_empty());
    println!("the released program builds and runs");
    Ok(())
}

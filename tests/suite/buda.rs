//! Docker apps, as real schedulers answered.

use serde_json::Value;

use crate::common::command::run;
use crate::common::*;
use crate::corners::assert_dispatch;
use schedlens::Report;
use schedlens::report::{Actor, Cause};

fn measured(row: &Row) -> Report {
    let folder = format!("buda/{}", row["case"]);
    let mut words = format!(
        "analyze {folder}/request.xml --project {folder} --server {} --format json \
         --set fpops_median=3.3e9 --set fpops_p95=3.3e9 --set {}",
        row["server"],
        row["settings"].replace(' ', " --set ")
    );
    for (option, name) in
        [("spec", "spec.xml"), ("app-versions", "app-versions.tsv"), ("prefs", "prefs.xml")]
    {
        if path(&format!("{folder}/{name}")).exists() {
            words += &format!(" --{option} {folder}/{name}");
        }
    }
    Report::from_json(&run(&words).1).unwrap()
}

fn on_master(case: &str) -> Report {
    let rows = table("buda/expected.tsv");
    measured(rows.iter().find(|row| row["case"] == case && row["server"] == "master").unwrap())
}

#[test]
fn each_host_gets_the_variants_that_it_got() {
    for row in table("buda/expected.tsv") {
        let report = measured(&row);
        assert_dispatch(&report, &row);
        assert_eq!(codes(&report).contains(&"scheduler-crashes"), row["reply"] == "0", "{row:?}");
        let sent = report.dispatch.unwrap().versions.into_iter().filter_map(|own| own.variant);
        let (mut sent, mut wanted): (Vec<_>, Vec<_>) =
            (sent.collect(), row["variant"].split(" | ").filter(|name| *name != "-").collect());
        sent.sort();
        wanted.sort();
        // Beside an ordinary app, the jobs in the cache decide which of the two is sent.
        assert!(sent == wanted || row["case"] == "nvidia-beside-ordinary-app", "{row:?}");
    }
}

#[test]
fn what_stops_a_variant_is_named_with_who_can_act() {
    use {Actor::*, Cause::*};
    for (case, cause, actor, words) in [
        ("nvidia-no-docker", PlanClass, Volunteer, "Install Podman"),
        ("nvidia-pref-no-cpu", GpuOffInPreferences, Volunteer, "\"Use CPU\""),
        ("nvidia-cpu-limit-full", InProgressLimit, Nobody, "as a CPU app"),
        ("nvidia-deadline-cpu-busy", Deadline, Volunteer, "as a CPU app"),
        ("nvidia-old-scheduler", NoJobs, Admin, "sched_old"),
        ("nvidia-variant-for-arm", PlatformUnsupported, Admin, "CPU type intel"),
        ("nvidia-variant-broken-json", NoGpuApps, Admin, "not JSON at line 10"),
        ("windows-nvidia-not-in-wsl", PlanClass, Admin, "No released client"),
    ] {
        let verdict = on_master(case).verdict;
        assert_eq!((verdict.cause, verdict.actor), (Some(cause), actor), "{case}");
        assert!(verdict.sentence.contains(words), "{}", verdict.sentence);
    }
}

#[test]
fn a_log_tells_of_variants() {
    for (case, words) in [
        ("nvidia", "sent 1 GPU task"),
        ("nvidia-and-cpu", "sent GPU tasks"),
        ("windows-nvidia-not-in-wsl-quiet", "WSL distro that reports the GPU"),
        ("nvidia-class-undefined", "does not know the class"),
        ("nvidia-variant-for-arm", "No variant of its Docker app"),
    ] {
        let verdict = analyze(&paste(bytes(&format!("buda/{case}/scheduler.master.log")))).verdict;
        assert!(verdict.sentence.contains(words), "{case}: {}", verdict.sentence);
    }
}

#[test]
fn a_line_without_its_end_is_counted_and_not_torn() {
    let (_, json, _) =
        run("fleet buda/windows-nvidia-not-in-wsl-quiet/scheduler.master.log --format json");
    let summary: Value = serde_json::from_str(&json).unwrap();
    assert_eq!(summary["observed"]["outcomes"][0]["cause"], "plan_class");
    assert_eq!(summary["observed"]["torn_lines"], 0);
}

#[test]
fn a_tasks_gpu_is_taken_from_its_workunit() {
    let reply = text("buda/nvidia/reply.master.xml");
    let with = |name: &str, text: String| {
        analyze(&paste(bytes("buda/nvidia/request.xml")).document(name, text)).verdict.sentence
    };
    assert!(with("reply", reply.clone()).contains("1 GPU task"));
    assert!(!with("reply", reply.replace("<type>NVIDIA</type>", "")).contains("1 GPU task"));

    let parts = &reply[reply.find("<app_version>").unwrap()..reply.rfind("</result>").unwrap()];
    let state = format!(
        "<client_state>\n<host_info><p_ncpus>8</p_ncpus><coprocs><coproc_cuda><count>1</count>\
         <name>RTX 4090</name></coproc_cuda></coprocs></host_info>\n\
         <project><master_url>https://a.example/</master_url></project>\n\
         {parts}<state>2</state></result>\n</client_state>"
    );
    assert_eq!(json(&analyze(&paste(state)))["projects"][0]["gpus"][0]["outcome"], "got_work");
}

#[test]
fn a_failed_test_container_changes_the_step() {
    let log = event_log(&[
        "|Starting BOINC client version 8.2.4 for x86_64-pc-linux-gnu",
        "|Docker found but 'hello-world' test failed",
    ]);
    let input = paste(bytes("buda/nvidia-no-docker/request.xml"))
        .spec(bytes("buda/nvidia-no-docker/spec.xml"))
        .document("log", log);
    assert!(analyze(&input).verdict.sentence.contains("test container failed"));
}

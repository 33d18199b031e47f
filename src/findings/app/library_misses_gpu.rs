use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "library-misses-gpu",
    stage: Stage::App,
    actor: Actor::Developer,
    title: "The app's BOINC library cannot find the GPU",
    explanation: "\
        boinc_get_opencl_ids looks for the type that the client wrote into init_data.xml. For an \
        Apple GPU a 7.x client writes \"Apple\", which only libraries up to 8.0.4 find, and an \
        8.x Mac writes apple_gpu, which only libraries from 8.2.0 find. No released library \
        serves both. The task arrives and fails; scheduling is not at fault.\n\n\
        Build the app with the library that fits the clients its class admits, or let the app \
        choose the device itself.",
    example: Example { wrong: "", right: "" },
    source: "",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    let advice = |gpu_type: &str| match gpu_type {
        "apple_gpu" => {
            "Rebuild the app with BOINC's library 8.2.0 or later (server 1.6.1 or later)."
        }
        "Apple" => {
            "A library from 8.2.0 on misses this type. Limit the version to 8.x clients on macOS, or build with library 8.0.4."
        }
        _ => {
            "Rebuild the app with a current BOINC library, and compare the order of devices with clinfo."
        }
    };
    for (what, at) in events(case) {
        if let HostEvent::LookupFailed(gpu_type) = what {
            let is_detailed = |what: &HostEvent| matches!(what, HostEvent::LookupFailed(other) if !other.is_empty());
            if !gpu_type.is_empty() || !events(case).any(|(what, _)| is_detailed(what)) {
                let of_type = if gpu_type.is_empty() {
                    String::new()
                } else {
                    format!(" of type \"{gpu_type}\"")
                };
                out.add(
                    Error,
                    format!("The task failed because its BOINC library found no GPU{of_type}."),
                )
                .seen(at, "boinc_get_opencl_ids failed")
                .advice(advice(gpu_type))
                .stops_work(true);
            }
        }
    }
    let Some(library) = case.scenario.settings.apps.library else { return };
    let apps = case.apps();
    let calls = if apps.boinc_api.iter().any(|call| call.chosen) {
        &apps.boinc_api
    } else {
        &apps.boinc_api_two_argument
    };
    for call in calls.iter().filter(|call| call.chosen) {
        if let Some(code) = call.result.filter(|&code| code != 0) {
            let gpu_type = call.gpu_type.as_deref().unwrap_or_default();
            out.add(Error, format!("Tasks would arrive and fail: library {library} finds no GPU of type \"{gpu_type}\" (error {code})."))
                .seen(None, call.stderr.as_deref().unwrap_or("the library prints nothing"))
                .advice(advice(gpu_type))
                .stops_work(case.host.coprocs.len() <= 1);
        }
    }
}

#[test]
fn cases() {
    RULE.fires(host("mac_m1_c8_0").set("library", "8.0.4"), "apple_gpu");
    RULE.fires(host("mac_m2_c7_24").set("library", "8.2.0"), "\"Apple\"");
    RULE.fires(text("<stderr_txt>\nGPU not found: type=apple_gpu, opencl_device_index=0, device_num=-1\n</stderr_txt>"), "task failed");
    RULE.spares(host("mac_m1_c8_0").set("library", "8.2.0"));
    RULE.spares(host("mac_m1_c8_0"));
}

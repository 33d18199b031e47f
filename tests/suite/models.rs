//! What a card's name tells, against model-labelled names.

use serde_json::json;

use crate::common::*;

fn row(vendor: &str, model: &str, driver: &str, megabytes: u32, client: &str) -> String {
    let gpu = json!({"type": vendor, "model": model, "count": 1, "ram_mb": megabytes, "opencl_version": "120", "driver_version": driver});
    let misc = json!({"client_version": client, "gpus": [gpu]});
    format!(
        "id\tos_name\tos_version\tp_ncpus\tmisc\n1\tMicrosoft Windows 10\t(10.00.19045.00)\t8\t{misc}\n"
    )
}

/// Whether each class accepts the host.
fn verdicts(row: &str, classes: &[String]) -> Vec<Option<bool>> {
    let class = |(number, tags): (usize, &String)| {
        format!("<plan_class>\n<name>c{number}</name>\n{tags}\n</plan_class>\n")
    };
    let spec = format!(
        "<plan_classes>\n{}</plan_classes>\n",
        classes.iter().enumerate().map(class).collect::<String>()
    );
    let report = json(&analyze(&paste(row).spec(spec)));
    let verdict = |class: &serde_json::Value| {
        (class["verdict"] != "unknown").then(|| class["verdict"] == "accepted")
    };
    report["plan_classes"].as_array().unwrap().iter().map(verdict).collect()
}

#[test]
fn a_name_never_gives_a_wrong_verdict_and_decides_nearly_all_that_it_can() {
    let (mut decided, mut decidable) = (0, 0);
    for labels in table("gpu-models/models.tsv").iter().filter(|labels| labels["vendor"] != "apple")
    {
        let packed = |text: &str| {
            text.split_once('.').map(|(major, minor)| {
                major.parse::<u32>().unwrap() * 100 + minor.parse::<u32>().unwrap()
            })
        };
        let capabilities: Vec<_> =
            labels["compute_capability"].split('|').filter_map(packed).collect();
        let gpu_type = format!("<gpu_type>{}</gpu_type>\n", labels["vendor"]);
        let mut classes = vec![format!("{gpu_type}<opencl/>\n<double_precision_fp/>")];
        let mut truths =
            vec![(labels["double_precision"] != "?").then(|| labels["double_precision"] == "1")];
        for least in [200, 300, 305, 500, 600, 705, 806, 809, 1200]
            .into_iter()
            .filter(|_| !capabilities.is_empty())
        {
            classes.push(format!("{gpu_type}<min_nvidia_compcap>{least}</min_nvidia_compcap>"));
            let passing = capabilities.iter().filter(|&&own| own >= least).count();
            truths.push((passing == 0 || passing == capabilities.len()).then_some(passing > 0));
        }
        let driver = if capabilities.is_empty() { "" } else { "34000" };
        let got =
            verdicts(&row(&labels["vendor"], &labels["model"], driver, 4000, "8.0.2"), &classes);
        for (class, (got, truth)) in got.into_iter().zip(truths).enumerate() {
            // The one name that Macs share is decided by the system.
            let is_by_system = labels["model"].ends_with("UHD Graphics 630");
            assert!(
                got.is_none() || got == truth || is_by_system,
                "{labels:?}: {}",
                classes[class]
            );
            decidable += usize::from(truth.is_some());
            decided += usize::from(truth.is_some() && got.is_some());
        }
    }
    assert!(decidable > 900 && 100 * decided >= 97 * decidable, "{decided} of {decidable}");
}

#[test]
fn memory_decides_unless_it_is_close_or_an_old_client_has_capped_it() {
    let classes = [256, 4000, 6000].map(|least| {
        format!("<gpu_type>nvidia</gpu_type>\n<opencl/>\n<min_gpu_ram_mb>{least}</min_gpu_ram_mb>")
    });
    let of = |client| {
        verdicts(&row("nvidia", "NVIDIA GeForce RTX 3080", "55123", 4095, client), &classes)
    };
    assert_eq!(of("8.0.2"), [Some(true), None, Some(false)]);
    assert_eq!(of("7.16.6"), [Some(true), None, None]);
}

#[test]
fn what_is_inferred_is_marked() {
    let spec = "<plan_classes>\n<plan_class>\n<name>cuda</name>\n<gpu_type>nvidia</gpu_type>\n\
        <min_nvidia_compcap>705</min_nvidia_compcap>\n</plan_class>\n</plan_classes>";
    let report =
        analyze(&paste(row("nvidia", "GeForce GTX 1080", "55123", 8000, "8.0.2")).spec(spec));
    assert!(
        report.verdict.sentence.contains("6.1 (601), as inferred"),
        "{}",
        report.verdict.sentence
    );
}

//! A project's public pages as its app versions.

use crate::common::{analyze, bytes, json, paste, substance, text};
use schedlens::report::Outcome;
use schedlens::report::Severity;
use schedlens::{Input, Report, Server};

const HAS_APP: &str = "has an app for this GPU and platform. Its limits are not public.";

const PAGES: [(&str, Server); 8] = [
    ("1.6/apps.txt", Server::V1_6),
    ("1.6/apps.html", Server::V1_6),
    ("1.6/apps-de.txt", Server::V1_6),
    ("1.6/apps-de.html", Server::V1_6),
    ("1.6/apps.xml", Server::V1_6),
    ("1.6/get_project_config.xml", Server::V1_6),
    ("master/apps-1.txt", Server::Master),
    ("master/apps-1.html", Server::Master),
];

/// With the GPU class that a real scheduler sent to each.
const HOSTS: [(&str, &str); 4] = [
    ("mac_m1_c8_0", "opencl_apple_gpu"),
    ("linux_2x_rtx4090_docker", "cuda_fermi"),
    ("win_rx6700xt", "opencl_ati_102"),
    ("win_iris_xe", "opencl_intel_gpu"),
];

fn host(name: &str) -> Input {
    paste(bytes(&format!("plan-classes/hosts/{name}.xml")))
}

fn page(name: &str) -> String {
    text(&format!("site/{name}"))
}

fn without(page: &str, word: &str) -> String {
    let kept: Vec<_> = page.lines().filter(|line| !line.contains(word)).collect();
    kept.join("\n")
}

fn complaints(report: &Report) -> Vec<&str> {
    let grave = report.findings.iter().filter(|finding| finding.severity > Severity::Note);
    grave.map(|finding| finding.code.as_str()).collect()
}

#[test]
fn without_a_spec_the_project_has_an_app_and_no_fault() {
    for (name, server) in PAGES {
        for (request, _) in HOSTS {
            let report = analyze(&host(request).app_versions(page(name)).server(server));
            let verdict = &report.verdict;
            assert!(verdict.sentence.contains(HAS_APP), "{name} {request}: {}", verdict.sentence);
            assert_eq!(verdict.outcome, Outcome::Unknown);
            assert_eq!(complaints(&report), [""; 0], "{name} {request}");
            assert!(report.assumptions.concat().contains("plan_class_spec.xml is not known"));
        }
    }
}

#[test]
fn with_the_spec_what_was_sent_is_predicted() {
    for (name, server) in PAGES {
        for (request, sent) in HOSTS {
            let input = host(request).app_versions(page(name)).spec(page("plan_class_spec.xml"));
            let chosen = analyze(&input.server(server)).dispatch.unwrap().versions;
            assert!(chosen.iter().any(|version| version.plan_class == sent), "{name} {request}");
        }
    }
}

#[test]
fn every_form_of_a_page_gives_the_same_rows() {
    let rows = |page: String| {
        let report = analyze(&host("win_iris_xe").app_versions(page));
        let rows = report.dispatch.unwrap().rows.into_iter();
        rows.map(|row| (row.app, row.platform, row.version_num, row.plan_class)).collect::<Vec<_>>()
    };
    let english = rows(page("1.6/apps.txt"));
    assert_eq!(english.len(), 20);
    assert_eq!(english[19].0, "Protein Folding");
    for name in ["1.6/apps.html", "1.6/apps-de.txt", "1.6/apps-de.html"] {
        assert_eq!(rows(page(name)), english, "{name}");
    }
    assert_eq!(rows(page("1.6/apps.txt").replace('\t', "  ")), english);
    for name in ["master/apps-1.txt", "master/apps-1.html"] {
        assert_eq!(rows(page(name)), english[..15], "{name}");
    }
    for (xml, text) in rows(page("1.6/apps.xml")).into_iter().zip(english) {
        assert_eq!((xml.1, xml.2, xml.3), (text.1, text.2, text.3));
    }
}

#[test]
fn a_host_page_and_an_applications_page_in_one_paste_give_a_reply() {
    let host = text("field/host-page-excerpt.txt");
    for (name, _) in PAGES {
        let apps = page(name);
        for both in [format!("{host}\n{apps}"), format!("{apps}\n{host}")] {
            let report = analyze(&paste(both));
            assert!(report.verdict.sentence.contains(HAS_APP), "{name}: {:?}", report.verdict);
            assert!(report.replies.as_ref().unwrap().helper[0].contains(HAS_APP), "{name}");
            assert_eq!(complaints(&report), [""; 0], "{name}");
        }
    }
}

#[test]
fn only_a_whole_list_shows_that_there_is_no_app() {
    let verdict = |name, end| {
        let versions = without(&page(name), "opencl_intel_gpu") + end;
        json(&analyze(&host("win_iris_xe").app_versions(versions)))["verdict"].take()
    };
    let sum = "\nTotal average computing: 77,735 GigaFLOPS";
    assert_eq!(verdict("1.6/apps.txt", sum)["cause"], "no_gpu_apps");
    assert_eq!(verdict("1.6/apps.txt", "")["outcome"], "unknown");
    assert_eq!(verdict("master/apps-1.txt", sum)["outcome"], "unknown");
}

#[test]
fn a_class_is_unknown_for_the_gpu_that_its_name_suggests() {
    let apps = page("1.6/apps.txt").replace("opencl_apple_gpu", "Apple_X-opencl");
    let report = json(&analyze(&host("mac_m1_c8_0").app_versions(apps)));
    let verdict = |name: &str| {
        let mut classes = report["plan_classes"].as_array().unwrap().iter();
        classes.find(|class| class["name"] == name).unwrap()["verdict"].clone()
    };
    assert_eq!([verdict("Apple_X-opencl"), verdict("cuda_fermi")], ["unknown", "rejected"]);
}

#[test]
fn a_gpu_class_that_names_no_make_leaves_it_open() {
    let apps = page("1.6/apps.txt").replace("opencl_intel_gpu", "opencl_120");
    assert_eq!(analyze(&host("win_iris_xe").app_versions(apps)).verdict.outcome, Outcome::Unknown);
}

#[test]
fn an_edited_platform_name_is_unknown() {
    let apps = page("1.6/apps.txt").replace("Mac OS running on ARM", "Apple Silicon");
    let input = host("mac_m1_c8_0").app_versions(apps);
    for input in [input.clone(), input.spec(page("plan_class_spec.xml"))] {
        let verdict = analyze(&input).verdict;
        assert_eq!(verdict.outcome, Outcome::Unknown);
        assert!(verdict.sentence.contains("on \"Apple Silicon\""), "{}", verdict.sentence);
    }
}

#[test]
fn an_old_mac_is_still_told_what_boinc_reports() {
    let report = analyze(&host("mac_m2_c7_24").app_versions(page("1.6/apps.txt")));
    for words in ["reports it as \"Apple M2\"", "has an app for Apple GPUs", "Upgrade BOINC"] {
        assert!(report.verdict.sentence.contains(words), "{}", report.verdict.sentence);
    }
}

#[test]
fn a_list_of_apps_alone_says_which_page_to_copy() {
    for name in ["master/apps.txt", "master/apps.html"] {
        for input in [paste(page(name)), host("win_iris_xe").app_versions(page(name))] {
            assert!(schedlens::analyze(&input).unwrap_err().to_string().contains("?xml=1"));
        }
    }
}

#[test]
fn a_facts_file_keeps_what_is_unknown() {
    let edited = page("1.6/apps.txt").replace("Mac OS running on ARM", "Apple Silicon");
    for apps in PAGES.map(|(name, _)| page(name)).into_iter().chain([edited]) {
        let input = host("mac_m1_c8_0").app_versions(apps);
        let [before, after] =
            [&input, &paste(input.to_facts(true).unwrap())].map(|input| substance(&analyze(input)));
        for part in ["verdict", "assumptions", "dispatch"] {
            assert_eq!(after[part], before[part]);
        }
    }
}

#[test]
fn a_buda_project_is_not_told_that_it_has_no_gpu_apps() {
    let table = "app,platform,version_num,plan_class\nwrapper,x86_64-pc-linux-gnu,100,docker\n";
    let spec = "<plan_classes><plan_class><name>docker</name><docker/></plan_class></plan_classes>";
    let report = analyze(&host("linux_2x_rtx4090_docker").app_versions(table).spec(spec));
    assert_eq!(report.verdict.outcome, Outcome::Unknown);
    assert!(report.verdict.sentence.contains("BUDA"));
    assert_eq!(report.dispatch.unwrap().no_rsc_apps, [""; 0]);
}

#[test]
fn a_page_cut_anywhere_does_not_panic() {
    for (name, _) in PAGES {
        let page = page(name).replace("Sieve", "Sïeve");
        for (cut, _) in page.char_indices().step_by(97) {
            for part in [&page[..cut], &page[cut..]] {
                let _ = schedlens::analyze(&paste(part));
            }
        }
    }
}

#[test]
fn a_page_that_is_cut_does_not_show_that_there_is_no_app() {
    let page = bytes("site/1.6/apps.txt");
    let mac = paste(bytes("site/1.6/hosts/09.txt"));
    assert_eq!(analyze(&mac.app_versions(&page[..1200])).verdict.outcome, Outcome::Unknown);
}

#[test]
fn the_pages_of_single_apps_add_up() {
    let apps = |pages: &[&str]| {
        let mut input = paste(bytes("site/1.6/hosts/09.txt"));
        for page in pages {
            input = input.document(*page, bytes(&format!("site/master/{page}.txt")));
        }
        analyze(&input).dispatch.unwrap().rows.len()
    };
    assert_eq!(apps(&["apps-1", "apps-2"]), apps(&["apps-1"]) + apps(&["apps-2"]));
    assert_eq!(apps(&["apps-1", "apps-1"]), apps(&["apps-1"]));
}

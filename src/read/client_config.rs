//! The client's `cc_config.xml`.

use super::xml::{Element, stated};
use super::{Document, Kind};
use crate::error::Result;
use crate::host::{
    Attachment, ConfigFault, ConfigFile, Exclusion, Group, HostEvent, PauseReason, Seen, site,
};

/// The options of `cc_config.xml` that bear on GPUs.
const GPU_OPTIONS: [&str; 9] = [
    "use_all_gpus",
    "no_gpus",
    "no_opencl",
    "ignore_nvidia_dev",
    "ignore_cuda_dev",
    "ignore_ati_dev",
    "ignore_intel_dev",
    "ignore_apple_dev",
    "exclude_gpu",
];

/// The rest of what any client takes inside `<options>`, the children of `<proxy_info>` included.
const OTHER_OPTIONS: &str = "abort_jobs_on_exit allow_gui_rpc_get allow_multiple_clients \
    allow_remote_gui_rpc alt_platform client_download_url client_new_version_text \
    client_version_check_url coproc device_name disallow_attach disallowed_wsl dont_check_file_sizes \
    dont_contact_ref_site dont_suspend_nci dont_use_docker dont_use_podman dont_use_vbox dont_use_wsl \
    exclusive_app exclusive_gpu_app exit_after_finish exit_before_start exit_when_idle \
    fetch_minimal_work fetch_on_update force_auth http_1_0 http_transfer_timeout \
    http_transfer_timeout_bps ignore_tty lower_client_priority max_event_log_lines max_file_xfers \
    max_file_xfers_per_project max_overdue_days max_stderr_file_size max_stdout_file_size \
    max_tasks_reported ncpus network_test_url no_alt_platform no_disk_usage no_info_fetch \
    no_priority_change no_rdp_check os_random_only prioritize_gpu process_priority \
    process_priority_special rec_half_life_days report_results_immediately run_apps_manually \
    save_stats_days simple_gui_only skip_cpu_benchmarks start_delay stderr_head suppress_net_info \
    unsigned_apps_ok use_certs use_certs_only vbox_window \
    proxy_info use_http_proxy use_socks_proxy use_http_auth socks_server_name socks_server_port \
    socks_version socks5_user_name socks5_user_passwd socks5_remote_dns http_server_name \
    http_server_port http_user_name http_user_passwd no_proxy no_autodetect";

/// Only an element that was meant as an option is named: other text can be anything.
fn unknown_option(option: Element) -> Option<HostEvent> {
    let tag = option.name();
    let is_known =
        GPU_OPTIONS.into_iter().chain(OTHER_OPTIONS.split(' ')).any(|known| known == tag);
    let is_name =
        tag.len() <= 40 && tag.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
    let is_setting = option.value().is_some_and(|value| value.parse::<f64>().is_ok());
    let fault = ConfigFault::UnknownTag { file: ConfigFile::Client, tag: tag.to_owned() };
    (!is_known && is_name && is_setting).then_some(HostEvent::ConfigFault(fault))
}

pub fn read(config: Element) -> Result<Document> {
    let mut document = Document::of_element(Kind::ClientConfig, config);
    for stray in config.children().filter(|child| GPU_OPTIONS.contains(&child.name())) {
        let fault = ConfigFault::Misplaced { tag: stray.name().to_owned() };
        document.host.record(HostEvent::ConfigFault(fault), Some(stray.opening()));
    }
    let Some(options) = config.child("options") else { return Ok(document) };
    // Of a switch that is given twice, the client keeps the later value.
    let is_on = |switch| options.all(switch).last().is_some_and(Element::is_set);
    let uses_all_gpus = is_on("use_all_gpus");
    let has_no_gpus = is_on("no_gpus");
    let has_no_opencl = is_on("no_opencl");
    for option in options.children() {
        let ignored =
            |group| Some(HostEvent::Ignored { group, number: option.value()?.parse().ok()? });
        let event = match option.name() {
            "use_all_gpus" if uses_all_gpus => Some(HostEvent::UseAllGpus),
            "no_gpus" if has_no_gpus => Some(HostEvent::GpusSwitchedOff),
            "no_opencl" if has_no_opencl => Some(HostEvent::OpenClSwitchedOff),
            "ignore_nvidia_dev" | "ignore_cuda_dev" => ignored(Group::Nvidia),
            "ignore_ati_dev" => ignored(Group::Amd),
            "ignore_intel_dev" => ignored(Group::IntelGpu),
            "ignore_apple_dev" => ignored(Group::AppleGpu),
            "exclusive_gpu_app" => Some(HostEvent::PausesGpu(PauseReason::ExclusiveApp)),
            "exclude_gpu" if option.is_whole() => match excluded_project(option) {
                Some(attachment) => {
                    document.attachments.push(attachment);
                    None
                }
                None => Some(HostEvent::ConfigFault(ConfigFault::ExclusionUnreadable)),
            },
            "fetch_minimal_work" if option.is_set() => Some(HostEvent::FetchesMinimalWork),
            _ if options.is_whole() => unknown_option(option),
            _ => None,
        };
        if let Some(event) = event {
            document.host.record(event, Some(option.span()));
        }
    }
    Ok(document)
}

/// The client drops an exclusion that has no URL.
fn excluded_project(element: Element) -> Option<Attachment> {
    let exclusion = Exclusion {
        gpu_type: element.string("type").filter(|name| !name.is_empty()),
        device: stated(element.integer("device_num")).value(),
        is_for_all_apps: element.child("app").is_none(),
    };
    let at = Some(element.child("type").unwrap_or(element).span());
    Some(Attachment {
        url: Some(site(&element.string("url")?)?),
        is_hearsay: true,
        exclusions: vec![Seen { what: exclusion, at }],
        ..Attachment::default()
    })
}

#[test]
fn the_later_of_two_switches_counts() {
    let is_off = |first, second| {
        let switches = format!("<no_gpus>{first}</no_gpus><no_gpus>{second}</no_gpus>");
        let text = format!("<cc_config><options>{switches}</options></cc_config>");
        super::testing::document(&text).host.saw(&HostEvent::GpusSwitchedOff)
    };
    assert!(is_off(0, 1));
    assert!(!is_off(1, 0));
}

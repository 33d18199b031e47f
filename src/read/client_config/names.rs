//! The tags that a client knows, by what they hold.

#[derive(Clone, Copy, PartialEq)]
pub enum Holds {
    Switch,
    Integer,
    Fraction,
    Text,
    Block,
}

/// Names, with spaces between them.
pub type Names = [(Holds, &'static str)];

pub const OPTIONS: &Names = &[
    (
        Holds::Switch,
        "use_all_gpus no_gpus no_opencl abort_jobs_on_exit allow_gui_rpc_get allow_multiple_clients \
        allow_remote_gui_rpc disallow_attach dont_check_file_sizes dont_contact_ref_site dont_suspend_nci \
        dont_use_docker dont_use_podman dont_use_vbox dont_use_wsl exit_after_finish exit_before_start \
        exit_when_idle fetch_minimal_work fetch_on_update http_1_0 lower_client_priority no_alt_platform \
        no_disk_usage no_info_fetch no_priority_change no_rdp_check os_random_only prioritize_gpu \
        report_results_immediately run_apps_manually simple_gui_only skip_cpu_benchmarks stderr_head \
        suppress_net_info unsigned_apps_ok use_certs use_certs_only vbox_window",
    ),
    (
        Holds::Integer,
        "ignore_nvidia_dev ignore_cuda_dev ignore_ati_dev ignore_intel_dev ignore_apple_dev ncpus \
        http_transfer_timeout http_transfer_timeout_bps max_event_log_lines max_file_xfers \
        max_file_xfers_per_project max_tasks_reported process_priority process_priority_special \
        save_stats_days",
    ),
    (
        Holds::Fraction,
        "max_overdue_days max_stderr_file_size max_stdout_file_size rec_half_life_days start_delay",
    ),
    (
        Holds::Text,
        "alt_platform client_download_url client_new_version_text client_version_check_url device_name \
        disallowed_wsl exclusive_app exclusive_gpu_app force_auth ignore_tty network_test_url",
    ),
    (Holds::Block, "exclude_gpu coproc proxy_info"),
];

pub const NOT_IN_7_20: [&str; 7] = [
    "dont_use_docker",
    "dont_use_podman",
    "disallowed_wsl",
    "max_overdue_days",
    "no_disk_usage",
    "no_rdp_check",
    "prioritize_gpu",
];

pub const OF_CLIENT_ROOT: &Names = &[(Holds::Block, "options log_flags")];
pub const OF_EXCLUSION: &Names = &[(Holds::Text, "url type app"), (Holds::Integer, "device_num")];

pub const OF_APPS_ROOT: &Names = &[
    (Holds::Block, "app app_version"),
    (Holds::Integer, "project_max_concurrent"),
    (Holds::Switch, "report_results_immediately"),
];
pub const OF_APP: &Names = &[
    (Holds::Text, "name"),
    (Holds::Integer, "max_concurrent"),
    (Holds::Block, "gpu_versions"),
    (Holds::Switch, "fraction_done_exact report_results_immediately"),
];
pub const OF_GPU_VERSIONS: &Names = &[(Holds::Fraction, "gpu_usage cpu_usage")];
pub const OF_APP_VERSION: &Names =
    &[(Holds::Text, "app_name plan_class cmdline"), (Holds::Fraction, "ngpus avg_ncpus")];

fn each(names: &'static Names) -> impl Iterator<Item = (&'static str, Holds)> {
    names.iter().flat_map(|&(holds, list)| list.split(' ').map(move |name| (name, holds)))
}

pub fn find(names: &'static Names, tag: &str) -> Option<(&'static str, Holds)> {
    each(names).find(|(name, _)| *name == tag)
}

/// The one name that a tag can plainly be a slip for.
pub fn meant(names: &'static Names, tag: &str) -> Option<&'static str> {
    let tag = match &*tag.to_ascii_lowercase() {
        "ignore_amd_dev" => "ignore_ati_dev".to_owned(),
        "device" => "device_num".to_owned(),
        other => other.to_owned(),
    };
    let mut near = each(names).filter(|(name, _)| strsim::damerau_levenshtein(name, &tag) <= 1);
    near.next().filter(|_| near.next().is_none()).map(|(name, _)| name)
}

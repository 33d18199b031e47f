//! The keys of `--set`, and the kinds of value that they take.

/// Each key with an example of its value and what it means.
pub const KEYS: &[(&str, &str, &str)] = &[
    ("project", "Alpha@Home", "the project of a log or state file that the verdict is about"),
    ("client", "8.2.15", "client version"),
    ("os", "macos", "macos, linux, windows or android"),
    ("library", "8.2.0", "BOINC release that the app was built with"),
    ("gpu_double_precision", "1", "the GPU has double precision"),
    ("gpu_ram_mb", "8192", "GPU memory"),
    ("gpu_flops", "2e12", "GPU peak speed"),
    ("has_opencl", "1", "the GPU has an OpenCL driver"),
    ("opencl_version", "1.2", "the GPU's OpenCL version"),
    ("metal", "3", "Metal level"),
    ("compute_capability", "8.6", "NVIDIA compute capability"),
    ("cuda_version", "12.4", "CUDA version"),
    ("nvidia_driver", "550.54", "NVIDIA driver version"),
    ("cpus", "8", "CPUs that BOINC may use"),
    ("cpu_flops", "4e9", "speed of one CPU"),
    ("cpu_vendor", "Apple", "CPU vendor"),
    ("cpu_model", "Apple M2", "CPU model"),
    ("cpu_features", "sse2 avx2", "CPU features"),
    ("ram_mb", "16384", "memory that BOINC may use"),
    ("os_version", "23.4.0", "OS version as a request gives it"),
    ("platform", "arm64-apple-darwin", "primary platform"),
    ("virtualbox", "7.0.14", "VirtualBox version, or empty"),
    ("docker", "5.5.2", "Docker or Podman version, or empty"),
    ("asks_for_work", "1", "the client asks for work for every resource"),
    ("user_id", "42", "the volunteer's user id"),
    ("wu_id", "5000", "the job's id"),
    ("batch", "20", "the job's batch"),
    ("venue", "home", "the host's location, which picks among the preferences"),
    ("job_memory_bytes", "2e9", "a job's rsc_memory_bound"),
    ("job_disk_bytes", "1e9", "its rsc_disk_bound"),
    ("job_fpops", "1e15", "its rsc_fpops_est"),
    ("job_deadline_seconds", "604800", "its delay_bound"),
    ("job_bandwidth", "1e6", "its rsc_bandwidth_bound"),
    ("fpops_median", "4e9", "the project's median CPU speed"),
    ("fpops_p95", "1e10", "its 95th percentile, which caps CPU speed"),
    ("prefer_primary_platform", "1", "that option of config.xml"),
    ("request", "2", "which of several requests to analyse"),
    ("host", "1234", "the host id to pick from a scheduler log or host table"),
    ("app_device", "0", "the app's --device argument"),
    ("nbody_bodies", "40000", "bodies in a MilkyWay@home N-body job"),
    ("nbody_single", "1", "N-body is a single-precision build"),
    ("nbody_lua_potential", "1", "the N-body job has a custom Lua potential"),
    ("gromacs_gpu_id", "0", "a GROMACS device id to check"),
    ("gromacs_force_cpu", "1", "GMX_OCL_FORCE_CPU is set"),
    ("gromacs_skip_check", "1", "GROMACS's compatibility check is off"),
    ("gromacs_wavefront64", "1", "GMX_OCL_FORCE_AMD_WAVEFRONT64 is set"),
    ("gromacs_cluster_size", "4", "the cluster size that GROMACS was built with"),
];

/// Whether a version is typed without its dot, as a spec writes it: 55054 for driver 550.54.
pub fn is_packed_version(key: &str, value: &str) -> bool {
    let least_implausible = match key {
        "opencl_version" => 10,
        "compute_capability" => 20,
        "client" | "cuda_version" => 100,
        "nvidia_driver" => 10_000,
        _ => return false,
    };
    value.parse::<u32>().is_ok_and(|major| major >= least_implausible)
}

pub fn number(value: &str) -> Option<f64> {
    value.parse().ok().filter(|number: &f64| number.is_finite() && *number >= 0.0)
}

pub fn switch(value: &str) -> Option<bool> {
    match value {
        "1" | "true" => Some(true),
        "0" | "false" => Some(false),
        _ => None,
    }
}

//! The answers, as the report carries them. `None` is what the input does not tell.

use serde::{Deserialize, Serialize};

/// What applications will make of the host's GPUs once a task arrives.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Apps {
    /// Where client, library, MilkyWay@home and GROMACS differ, one row for each GPU.
    pub comparison: Vec<Comparison>,
    /// The five-argument `boinc_get_opencl_ids`, for the given task or else each coprocessor.
    pub boinc_api: Vec<Lookup>,
    /// The same for the older call with two arguments, which every generation has.
    pub boinc_api_two_argument: Vec<Lookup>,
    /// Which library finds an Apple GPU under which client; empty without such a GPU.
    pub apple_lookup: Vec<AppleLookup>,
    /// MilkyWay@home N-body 1.93, one row for each GPU.
    pub milkyway: Vec<MilkyWay>,
    /// N-body 1.00 and Separation 1.02, both of 2012.
    pub milkyway_older: Vec<MilkyWay>,
    /// The devices that each GROMACS release lists, in its order.
    pub gromacs: Vec<Gromacs>,
    /// What each GROMACS release says to the id that the user chose, if any.
    pub gromacs_chosen: Vec<Gromacs>,
    /// What was taken to be so, because the input does not say.
    pub assumed: Vec<String>,
}

/// One GPU as four programs see it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Comparison {
    /// The GPU's name.
    pub device: String,
    /// The type that the client schedules it as, if the client is known to report it.
    pub client_type: Option<String>,
    /// The client's peak speed.
    pub client_gflops: Option<f64>,
    /// Whether the newest library finds this very GPU for a task that is given it.
    pub library_finds: Option<bool>,
    /// MilkyWay@home's vendor class.
    pub milkyway_class: Option<String>,
    /// MilkyWay@home's single-precision estimate.
    pub milkyway_gflops: Option<f64>,
    /// The vendor as current GROMACS names it.
    pub gromacs_vendor: Option<String>,
    /// Whether current GROMACS would use it.
    pub gromacs_compatible: Option<bool>,
    /// An Apple GPU's real single-precision peak, from published clocks.
    pub real_gflops: Option<f64>,
}

/// One call of `boinc_get_opencl_ids`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Lookup {
    /// The first release of the library's generation.
    pub library: String,
    /// Whether the `library` setting falls in this generation.
    pub chosen: bool,
    /// The type that the client writes into `init_data.xml`.
    pub gpu_type: Option<String>,
    /// 0, or the error code.
    pub result: Option<i64>,
    /// The name of the error code.
    pub error: Option<String>,
    /// The name of the device that is found.
    pub device: Option<String>,
    /// The position of its platform, in the driver's order.
    pub platform: Option<i64>,
    /// Its position among that platform's GPUs.
    pub position: Option<i64>,
    /// The line that the library prints, if it prints one.
    pub stderr: Option<String>,
}

/// How an Apple GPU fares under one kind of client.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct AppleLookup {
    /// The client's releases and system.
    pub client: String,
    /// The type that it schedules the GPU as; `None` if it does not detect it.
    pub scheduled_as: Option<String>,
    /// The type that it writes into `init_data.xml`.
    pub gpu_type: Option<String>,
    /// Whether a library up to 8.0.4 finds the GPU; `None` if no task arrives.
    pub old_library_finds: Option<bool>,
    /// Whether a library from 8.2.0 on finds it.
    pub new_library_finds: Option<bool>,
}

/// One GPU as a release of MilkyWay@home judges it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct MilkyWay {
    /// `nbody-1.93`, `nbody-1.00` or `separation-1.02`.
    pub release: String,
    /// The GPU's name.
    pub device: String,
    /// `nvidia`, `amd` or `other`.
    pub class: Option<String>,
    /// The threads that it takes to run in step.
    pub warp_size: Option<i64>,
    /// The arithmetic units that it takes a compute unit to have.
    pub alus_per_unit: Option<i64>,
    /// How many times slower it takes double precision to be.
    pub double_fraction: Option<i64>,
    /// Whether it finds a double-precision extension.
    pub has_doubles: Option<bool>,
    /// Whether the driver is one that keeps a CPU busy while it waits.
    pub high_cpu_wait: Option<bool>,
    /// Whether N-body relies on the device's memory being consistent between threads.
    pub consistent_memory: Option<bool>,
    /// Whether it takes the device to drive no display, so that Separation works in one chunk.
    #[serde(default)]
    pub non_output: Option<bool>,
    /// Its single-precision estimate; also `None` where it would divide by zero.
    pub gflops_single: Option<f64>,
    /// Its double-precision estimate.
    pub gflops_double: Option<f64>,
    /// Whether the device passes every check that comes before kernels are built.
    pub runs: Option<bool>,
    /// The message of the first check that is known to fail.
    pub refusal: Option<String>,
    /// The code that N-body then exits with.
    pub exit_code: Option<i64>,
    /// N-body's work-group size for each of its eight kernels.
    pub local_sizes: Option<Vec<i64>>,
    /// N-body's total work size for each kernel.
    pub global_sizes: Option<Vec<i64>>,
    /// The warning that it prints when it has to shrink work sizes.
    pub warning: Option<String>,
    /// The bodies that it simulates, after padding.
    pub effective_bodies: Option<i64>,
    /// The deepest tree that fits in local memory.
    pub max_depth: Option<i64>,
}

/// One device as a release of GROMACS judges it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Gromacs {
    /// `5.1` or `current`.
    pub release: String,
    /// The device's name; `None` for a chosen id that no device has.
    pub device: Option<String>,
    /// The id that selects it.
    pub id: Option<i64>,
    /// The vendor as GROMACS names it.
    pub vendor: Option<String>,
    /// Whether GROMACS would use it, if its test kernel runs.
    pub compatible: Option<bool>,
    /// The status in GROMACS's words.
    pub status: Option<String>,
    /// The line that GROMACS prints about it.
    pub info: Option<String>,
}

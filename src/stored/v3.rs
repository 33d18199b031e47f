//! Events, attachments and history in format 3. Once it is released, no literal or type here changes.

use super::hardware::Group;
use super::mirror::{Mirror, Unplaced, choice, record};
use crate::host::{self, Time};

choice! { HostEvent = host::HostEvent {
    "no_usable_gpus" NoUsableGpus,
    "no_open_cl_driver" NoOpenClDriver,
    "no_open_cl_devices" NoOpenClDevices,
    "no_cuda_devices" NoCudaDevices,
    "device_query_failed" DeviceQueryFailed,
    "detection_failed" DetectionFailed,
    "interface_crashed" InterfaceCrashed(value: Interface),
    "driver_crashed" DriverCrashed(value: String),
    "driver_hung" DriverHung(value: String),
    "in_snap" InSnap,
    "service_install" ServiceInstall,
    "remote_desktop" RemoteDesktop,
    "no_rosetta" NoRosetta,
    "under_rosetta" UnderRosetta,
    "bad_flops_replaced" BadFlopsReplaced,
    "paused" Paused(value: Pause),
    "pauses_gpu" PausesGpu(value: PauseReason),
    "use_all_gpus" UseAllGpus,
    "gpus_switched_off" GpusSwitchedOff,
    "open_cl_switched_off" OpenClSwitchedOff,
    "ignored" Ignored { "group" group: Group, "number" number: i64 },
    "hand_written_gpu" HandWrittenGpu,
    "alternate_platform" AlternatePlatform(value: String),
    "config_fault" ConfigFault(value: ConfigFault),
    "bad_exclusion_type" BadExclusionType(value: String),
    "unmatched_app_config" UnmatchedAppConfig(value: String),
    "app_config_class" AppConfigClass(value: String),
    "app_config_zero_gpus" AppConfigZeroGpus,
    "needs_type" NeedsType(value: String),
    "missing_type" MissingType(value: String),
    "discarded_type" DiscardedType(value: String),
    "missing_interface" MissingInterface(value: Interface),
    "lookup_failed" LookupFailed(value: String),
    "no_open_cl_loader" NoOpenClLoader,
    "cuda_without_card" CudaWithoutCard,
    "card_on_bus" CardOnBus(value: Group),
    "driver_sees_card" DriverSeesCard(value: Group),
    "no_projects" NoProjects,
    "fetches_minimal_work" FetchesMinimalWork,
    "no_config_file" NoConfigFile,
    "rosetta_check_failed" RosettaCheckFailed,
    "task_lacked" TaskLacked(value: Lack),
    "app_refused" AppRefused(value: String),
    "task_failed" TaskFailed { "exit_code" exit_code: Option<i64> },
} }

choice! { Lack = host::Lack {
    "open_cl_library" OpenClLibrary,
    "other_library" OtherLibrary,
    "writable_folder" WritableFolder,
    "working_compiler" WorkingCompiler,
} }

choice! { Interface = host::Interface {
    "open_cl" OpenCl,
    "cuda" Cuda,
    "cal" Cal,
} }

record! { Pause = host::Pause {
    "activity" activity: Activity,
    "reason" reason: PauseReason,
} }

choice! { #[derive(Default)] Activity = host::Activity {
    #[default] "computing" Computing,
    "network" Network,
    "gpu" Gpu,
} }

choice! { #[derive(Default)] PauseReason = host::PauseReason {
    "user_request" UserRequest,
    "computer_in_use" ComputerInUse,
    "computer_idle" ComputerIdle,
    "exclusive_app" ExclusiveApp,
    "battery" Battery,
    "time_of_day" TimeOfDay,
    "cpu_busy" CpuBusy,
    "disk_space" DiskSpace,
    "passing" Passing,
    #[default] "other" Other,
    "battery_hot" BatteryHot,
    "transfer_limit" TransferLimit,
    "no_wifi" NoWifi,
    "system" System,
} }

choice! { ConfigFault = host::ConfigFault {
    "unknown_tag" UnknownTag { "file" file: ConfigFile, "tag" tag: String },
    "misplaced" Misplaced { "tag" tag: String },
    "misplaced_in_app" MisplacedInApp { "tag" tag: String },
    "malformed" Malformed { "file" file: ConfigFile },
    "not_found" NotFound,
    "exclusion_unreadable" ExclusionUnreadable,
    "exclusion_url_unknown" ExclusionUrlUnknown,
    "exclusion_app_unknown" ExclusionAppUnknown,
} }

choice! { ConfigFile = host::ConfigFile {
    "client" Client,
    "apps" Apps,
} }

record! { Attachment = host::Attachment {
    "name" name: Option<String>,
    "url" url: Option<String>,
    "is_hearsay" is_hearsay: bool,
    "is_anonymous" is_anonymous: bool,
    "holds" holds: Vec<Unplaced<Hold>>,
    "exclusions" exclusions: Vec<Unplaced<Exclusion>>,
    "events" events: Vec<Unplaced<ProjectEvent>>,
    "exchanges" exchanges: Vec<Exchange>,
    "queue" queue: Option<Unplaced<Queue>>,
    "app_limits" app_limits: Vec<Unplaced<AppLimit>>,
    "supplies" supplies: Vec<Supply>,
    "history" history: History,
} }

record! { AppLimit = host::AppLimit {
    "app" app: Option<String>,
    "max_concurrent" max_concurrent: Option<i64>,
    "gpu_usage" gpu_usage: Option<f64>,
} }

record! { Supply = host::Supply {
    "processor" processor: Processor,
    "has_come" has_come: bool,
    "empty_replies" empty_replies: Times,
    "mixed_replies" mixed_replies: i64,
} }

record! { History = host::History {
    "episodes" episodes: Vec<Episode>,
} }

record! { Episode = host::Episode {
    "trouble" trouble: Trouble,
    "processor" processor: Option<Processor>,
    "times" times: Times,
} }

record! { Times = host::Times {
    "first" first: Option<Time>,
    "last" last: Option<Time>,
    "count" count: i64,
} }

choice! { Trouble = host::Trouble {
    "host" Host(value: HostEvent),
    "held" Held(value: HoldReason),
    "failed" Failed(value: Failure),
    "said" Said(value: ServerMessage),
    "task" Task(value: Mishap),
} }

impl Default for Trouble {
    fn default() -> Self {
        Self::Held(HoldReason::Unstated)
    }
}

choice! { #[derive(Default)] Processor = host::Processor {
    #[default] "cpu" Cpu,
    "gpu" Gpu(value: Group),
    "any_gpu" AnyGpu,
} }

record! { Hold = host::Hold {
    "processor" processor: Option<Processor>,
    "reason" reason: HoldReason,
} }

choice! { #[derive(Default)] HoldReason = host::HoldReason {
    "project_suspended" ProjectSuspended,
    "no_new_tasks" NoNewTasks,
    "task_suspended" TaskSuspended,
    "project_ended" ProjectEnded,
    "excluded" Excluded,
    "preferences" Preferences,
    "account_manager" AccountManager,
    "gpus_not_usable" GpusNotUsable,
    "download_stalled" DownloadStalled,
    "uploads_stuck" UploadsStuck,
    "max_concurrent" MaxConcurrent,
    "no_apps" NoApps,
    "cache_full" CacheFull,
    "too_many_tasks" TooManyTasks,
    "zero_share" ZeroShare,
    "other_project_first" OtherProjectFirst,
    "task_deferred" TaskDeferred,
    "non_cpu_intensive" NonCpuIntensive,
    #[default] "unstated" Unstated,
    "requests_failing" RequestsFailing { "count" count: i64 },
    "backed_off" BackedOff { "seconds" seconds: Option<i64> },
    "buffer_full" BufferFull,
    "waiting" Waiting,
} }

record! { Exclusion = host::Exclusion {
    "gpu_type" gpu_type: Option<String>,
    "device" device: Option<i64>,
    "is_for_all_apps" is_for_all_apps: bool,
} }

choice! { ProjectEvent = host::ProjectEvent {
    "tasks_lack_gpu" TasksLackGpu,
    "tasks_lack_version" TasksLackVersion,
    "concurrency_limit" ConcurrencyLimit(value: i64),
    "moved" Moved,
    "setback" Setback(value: Setback),
} }

record! { Setback = host::Setback {
    "mishap" mishap: Mishap,
    "processor" processor: Option<Processor>,
    "in_a_row" in_a_row: i64,
} }

choice! { #[derive(Default)] Mishap = host::Mishap {
    #[default] "output_absent" OutputAbsent,
    "download_failed" DownloadFailed,
    "over_time_limit" OverTimeLimit,
    "over_memory_limit" OverMemoryLimit,
    "over_disk_limit" OverDiskLimit,
    "task_postponed" Postponed,
    "file_refused" FileRefused,
    "cannot_start" CannotStart,
    "output_too_big" OutputTooBig,
    "restarted" Restarted,
} }

record! { Batch = host::Batch {
    "app" app: String,
    "processor" processor: Processor,
    "tasks" tasks: i64,
} }

record! { Queue = host::Queue {
    "held" held: Vec<Processor>,
    "newest" newest: Vec<Processor>,
    "gpu_class_on_cpu" gpu_class_on_cpu: Option<String>,
    "batches" batches: Vec<Batch>,
} }

record! { Exchange = host::Exchange {
    "asked" asked: Option<Vec<Processor>>,
    "answer" answer: Answer,
    "details" details: Vec<Unplaced<Detail>>,
} without at }

choice! { #[derive(Default)] Answer = host::Answer {
    #[default] "unseen" Unseen,
    "failed" Failed(value: Failure),
    "replied" Replied { "tasks" tasks: Option<i64> },
} }

choice! { Failure = host::Failure {
    "name_not_found" NameNotFound,
    "no_connection" NoConnection,
    "proxy_not_found" ProxyNotFound,
    "certificate" Certificate,
    "http_error" HttpError,
    "garbled" Garbled,
    "host_offline" HostOffline,
    "server_away" ServerAway,
    "other" Other,
} }

choice! { Detail = host::Detail {
    "server_said" ServerSaid(value: ServerMessage),
    "tasks_for" TasksFor(value: Processor),
    "nothing_for" NothingFor(value: Processor),
    "class_rejected" ClassRejected { "class" class: String, "reason" reason: String },
    "reserves_no_gpu" ReservesNoGpu { "class" class: String, "gpu_type" gpu_type: String },
    "withheld" Withheld { "processor" processor: Processor, "reason" reason: ServerMessage },
    "version_for" VersionFor(value: Processor),
    "gpu_absent" GpuAbsent(value: Group),
} }

choice! { #[derive(Default)] ServerMessage = host::ServerMessage {
    "maintenance" Maintenance,
    "server_error" ServerError,
    "bad_account_key" BadAccountKey,
    "security_key_changed" SecurityKeyChanged,
    "bad_request" BadRequest,
    "host_blocked" HostBlocked,
    "os_banned" OsBanned,
    "cpu_banned" CpuBanned,
    "client_too_old" ClientTooOld,
    "platform_unsupported" PlatformUnsupported { "platform" platform: Option<String> },
    "app_info_malformed" AppInfoMalformed,
    "too_recent" TooRecent { "seconds" seconds: Option<i64> },
    "gpu_required" GpuRequired { "groups" groups: Vec<Group> },
    "no_redundancy_class" NoRedundancyClass,
    "daily_quota" DailyQuota { "tasks" tasks: i64 },
    "in_progress_limit" InProgressLimit,
    "disk" Disk { "missing_mb" missing_mb: f64 },
    "memory" Memory { "needed_mb" needed_mb: f64, "available_mb" available_mb: f64 },
    "bandwidth" Bandwidth { "needed_kb" needed_kb: f64, "measured_kb" measured_kb: f64 },
    "deadline" Deadline { "on_percent" on_percent: f64, "active_percent" active_percent: f64 },
    "switched_off" SwitchedOff { "processor" processor: Processor },
    "gpu_memory" GpuMemory { "processor" processor: Processor, "needed_mb" needed_mb: f64 },
    "driver_too_old" DriverTooOld { "processor" processor: Processor },
    "app_info_unknown_app" AppInfoUnknownApp,
    "app_info_lacks_version" AppInfoLacksVersion,
    "ruled_out_by_keywords" RuledOutByKeywords,
    "committed_elsewhere" CommittedElsewhere,
    "no_jobs" NoJobs,
    "no_jobs_for_selected_apps" NoJobsForSelectedApps,
    "class_needs_newer_client" ClassNeedsNewerClient,
    "class_needs_container" ClassNeedsContainer,
    "spec_unreadable" SpecUnreadable,
    "no_app_for_hardware" NoAppForHardware,
    "quota_used" QuotaUsed,
    "no_disk_space" NoDiskSpace,
    "beta_not_allowed" BetaNotAllowed,
    "app_not_selected" AppNotSelected,
    "client_too_new" ClientTooNew,
    "apple_gpu_unreported" AppleGpuUnreported,
    "needs_64_bits" Needs64Bits,
    "search_skipped" SearchSkipped,
    "deadline_missed" DeadlineMissed { "needed_seconds" needed_seconds: i64, "allowed_seconds" allowed_seconds: i64 },
    #[default] "unrecognised" Unrecognised,
    "harmless" Harmless,
} }

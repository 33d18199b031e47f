//! What is known of a host and of its attachments to projects. These types are the allow-list: a
//! field that is not here is never read, so no secret or personal value can reach a report or link.

mod access;
mod apple;
mod attachment;
mod buda;
mod cause;
mod client_config;
mod config;
mod coproc;
mod event;
mod exchange;
mod fact;
mod folder;
mod history;
mod inventory;
mod machine;
mod marks;
mod project;
mod room;
mod tasks;
mod trial;
mod version;
mod whole;

pub use access::Barrier;
#[cfg(feature = "cli")]
pub use access::DeviceGroup;
pub use apple::Ungrouped;
pub use attachment::{
    Attachment, Exclusion, Hold, HoldReason, Processor, ProjectEvent, master_url, site,
};
pub use buda::{BUDA_WRAPPER, BudaApp, CpuType, Flaw, Variant};
pub use cause::{Actor, Cause};
pub use client_config::{ClientOptions, ConfigFault, ConfigFile, Packaging, Rejection};
pub use config::{Config, LimitScope, TaskLimit};
pub use coproc::{Cal, Coproc, Cuda, GB, Gpu, Group, MB, Metal, OpenCl, Use};
pub use event::{Activity, Event, HostEvent, Interface, Lack, Pause, PauseReason, Seen, record};
pub use exchange::{Answer, Detail, Exchange, Failure, LOW_QUOTA, ServerMessage};
pub use fact::{Fact, Fill, Origin, Rough, all, any};
pub use folder::{FolderFault, FolderProblem};
pub use history::{Episode, History, Sighting, Supply, Time, Times, Trouble};
pub use inventory::{
    CudaDevice, CudaListing, Device, DeviceExtras, DeviceKind, DisplayAdapter, FailedQuery,
    Inventory, Platform,
};
pub use machine::{Distro, Machine, OpenClCpu, Os, OwnVersion, Task, Work, WslGpu};
pub use marks::{Marks, Milestone};
pub use project::{AppSettings, AppVersion, Listing, Preferences, ProjectFiles};
pub use room::{Backlog, HeldTasks, Room, Wish};
pub use tasks::{AppLimit, Batch, Mishap, Queue, Setback};
pub use trial::{Trial, TrialFault, TrialStep};
pub use version::{
    Version, dotted, dotted_prefix, leading_integer, opencl_revision, opencl_version, packed_driver,
};
pub use whole::Host;

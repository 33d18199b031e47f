//! A project's Docker apps, from `buda_apps/`. They are stored under these names.

use serde::{Deserialize, Serialize};

/// The ordinary app whose versions carry every variant to the host.
pub const BUDA_WRAPPER: &str = "buda";

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct BudaApp {
    /// Its folder's.
    pub name: String,
    /// Of its `desc.json`.
    pub flaw: Option<Flaw>,
    /// Of the fields there that only server 1.6 reads.
    pub flaw_of_quorum: Option<Flaw>,
    pub variants: Vec<Variant>,
}

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Variant {
    /// Its folder's.
    pub name: String,
    /// Empty for one CPU.
    pub class: String,
    pub cpu_type: CpuType,
    pub has_job_file: bool,
    /// Of its `variant.json`.
    pub flaw: Option<Flaw>,
}

#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum CpuType {
    Intel,
    Arm,
    #[default]
    Other,
}

/// What keeps the scheduler from using a JSON file. The texts are names of its fields.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Flaw {
    Absent,
    NotJson {
        line: u32,
    },
    Lacks(String),
    WrongType(String),
    /// The name in it is not its folder's.
    OtherName,
}

impl CpuType {
    /// `aarch64` is neither of the two.
    pub fn of_platform(platform: &str) -> Self {
        if platform.contains("x86_64") {
            Self::Intel
        } else if platform.contains("arm") {
            Self::Arm
        } else {
            Self::Other
        }
    }
}

impl BudaApp {
    pub fn file(&self) -> String {
        format!("buda_apps/{}/desc.json", self.name)
    }

    pub fn file_of(&self, variant: &Variant) -> String {
        format!("buda_apps/{}/{}/variant.json", self.name, variant.name)
    }
}

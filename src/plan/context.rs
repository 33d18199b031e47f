//! What the scheduler uses and no request holds.

use crate::host::{BudaApp, Config, Preferences};

#[derive(Debug, Clone, Default)]
pub struct Context {
    pub user_id: Option<f64>,
    pub work_unit_id: Option<f64>,
    pub batch: Option<f64>,
    pub median_flops: Option<f64>,
    pub top_flops: Option<f64>,
    pub prefers_primary_platform: bool,
    pub preferences: Preferences,
    pub config: Config,
    pub job: Job,
    /// `None` where the project's folder is not seen, or lacks them.
    pub buda_apps: Option<Vec<BudaApp>>,
}

/// The bounds of a job, as far as the user gave them.
#[derive(Debug, Clone, Copy, Default)]
pub struct Job {
    pub memory: Option<f64>,
    pub disk: Option<f64>,
    pub operations: Option<f64>,
    pub seconds: Option<f64>,
    pub bandwidth: Option<f64>,
}

//! How to let a computer in that homogeneous redundancy has no class for.

use super::steps::REREAD_DB;
use crate::host::{AppVersion, Config};

const RISK: &str = "results from unlike computers may then fail validation";

/// Where redundancy is switched on. An app's 0 falls back to the option in `config.xml`.
#[derive(Clone, Copy)]
pub enum Redundancy {
    OfApp,
    OfProject,
    OfBoth,
    Unknown,
}

impl Redundancy {
    pub fn of(version: &AppVersion, config: &Config) -> Self {
        let is_of_project = config.number("homogeneous_redundancy").is_some_and(|own| own > 0.0);
        match (version.settings.redundancy > 0, is_of_project) {
            (true, true) => Self::OfBoth,
            (true, false) => Self::OfApp,
            (false, _) => Self::OfProject,
        }
    }

    /// A sentence without its full stop.
    pub fn switch_off(self) -> String {
        let of_app = format!("set it to 0 for the app in the database, and {REREAD_DB}");
        let of_project = "remove it from config.xml, which affects every app";
        let how = match self {
            Self::OfApp => of_app,
            Self::OfProject => of_project.to_owned(),
            Self::OfBoth => format!("{of_project}. Also {of_app}"),
            Self::Unknown => format!("{of_app}. If config.xml has it, {of_project}"),
        };
        format!("Switch homogeneous_redundancy off, though {RISK}: {how}")
    }

    pub fn step(self) -> String {
        let otherwise = super::decapitalised(&self.switch_off());
        format!("Add a class for such computers to the scheduler's sched/hr.cpp. Or {otherwise}.")
    }
}

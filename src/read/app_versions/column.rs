//! The columns of the table of app versions.

use strum::{EnumCount, EnumString, IntoStaticStr, VariantNames};

/// In the order of [`QUERY`](super::QUERY).
#[derive(Clone, Copy, PartialEq, EnumCount, EnumString, IntoStaticStr, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Column {
    App,
    Platform,
    VersionNum,
    PlanClass,
    MinCoreVersion,
    MaxCoreVersion,
    Beta,
    Deprecated,
    AppId,
    AppBeta,
    AppMinVersion,
    HomogeneousRedundancy,
    HomogeneousAppVersion,
    NonCpuIntensive,
}

impl Column {
    pub const REQUIRED: [Self; 4] = [Self::App, Self::Platform, Self::VersionNum, Self::PlanClass];

    /// Some clients keep the table's name in front, as in `av.beta`.
    pub fn headed(cell: &str) -> Option<Self> {
        let heading = cell.to_ascii_lowercase().replace([' ', '-'], "_");
        match heading.as_str() {
            "app_name" | "app.name" => Some(Self::App),
            "platform_name" | "platform.name" => Some(Self::Platform),
            other => other.split_once('.').map_or(other, |(_, column)| column).parse().ok(),
        }
    }

    pub fn name(self) -> &'static str {
        self.into()
    }

    /// A spreadsheet writes `TRUE` and `FALSE`, which are no versions.
    pub fn takes_truth_values(self) -> bool {
        !matches!(self, Self::VersionNum | Self::MinCoreVersion | Self::MaxCoreVersion)
    }
}

//! What came of running the probe's kernel on a device.

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Trial {
    pub single_flops: Option<f64>,
    pub double_flops: Option<f64>,
    /// If there is a speed in single precision, this is about double precision.
    pub fault: Option<TrialFault>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum TrialFault {
    /// With OpenCL's error code, and the compiler's complaint if it made one.
    Refused {
        step: TrialStep,
        code: i64,
        reason: Option<String>,
    },
    Crashed(TrialStep),
    Hung(TrialStep),
    WrongResult,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum TrialStep {
    Opening,
    Building,
    Running,
}

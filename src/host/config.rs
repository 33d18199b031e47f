//! The options of a project's `config.xml` and `config_aux.xml` that bear on who gets work.

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Config {
    /// Whether `config.xml` itself is among the files, so that a missing option has its default.
    pub has_main_file: bool,
    /// A file does not end, which stops the scheduler.
    pub is_broken: bool,
    /// In file order. Only the options that schedlens knows, so never a password.
    pub options: Vec<(&'static str, String)>,
    /// From `config_aux.xml`.
    pub limits: Vec<TaskLimit>,
}

/// A limit on a host's tasks in progress.
#[derive(Debug, Clone, PartialEq)]
pub struct TaskLimit {
    /// `None` for the whole project.
    pub app: Option<String>,
    pub scope: LimitScope,
    /// 0 is no limit.
    pub tasks: i64,
    pub is_per_processor: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, strum::Display, strum::EnumString)]
pub enum LimitScope {
    #[strum(serialize = "total_limit")]
    Total,
    #[strum(serialize = "cpu_limit")]
    Cpu,
    #[strum(serialize = "gpu_limit")]
    Gpu,
}

impl Config {
    pub fn all(&self, name: &str) -> impl Iterator<Item = &str> {
        self.options.iter().filter(move |(own, _)| *own == name).map(|(_, value)| value.as_str())
    }

    /// A repeated option overwrites.
    pub fn number(&self, name: &str) -> Option<f64> {
        self.all(name).last()?.parse().ok()
    }

    pub fn is_on(&self, name: &str) -> bool {
        self.all(name).last().is_some_and(|value| {
            value.is_empty() || value.parse::<f64>().is_ok_and(|number| number != 0.0)
        })
    }

    /// With `config.xml`'s own two limits, unless `config_aux.xml` overrides them.
    pub fn task_limits(&self) -> Vec<TaskLimit> {
        let mut limits = self.limits.clone();
        let options = [
            ("max_wus_in_progress", LimitScope::Cpu),
            ("max_wus_in_progress_gpu", LimitScope::Gpu),
        ];
        for (name, scope) in options {
            let is_overridden =
                self.limits.iter().any(|limit| limit.app.is_none() && limit.scope == scope);
            if !is_overridden && let Some(tasks) = self.number(name) {
                limits.push(TaskLimit {
                    app: None,
                    scope,
                    tasks: tasks as i64,
                    is_per_processor: true,
                });
            }
        }
        limits
    }
}

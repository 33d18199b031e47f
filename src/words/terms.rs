//! What the project, the computer and the GPU are called, which depends on who reads.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Setup, capitalised};
use crate::host::{Attachment, Coproc, Group, Host, HostEvent, ProjectEvent};

/// Who writes a reply to a volunteer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[non_exhaustive]
#[serde(rename_all = "snake_case")]
pub enum Voice {
    /// The project's admin, who says "we".
    Admin,
    /// Somebody on a forum, who names the project.
    #[serde(other)]
    Helper,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    /// Whoever runs schedlens.
    Report,
    Volunteer(Voice),
}

/// Displays as it stands inside a sentence.
#[derive(Clone)]
pub struct Noun {
    inside: String,
    /// At the start of a sentence.
    pub start: String,
}

impl Noun {
    fn common(words: String) -> Self {
        Self { start: capitalised(&words), inside: words }
    }

    /// A name keeps its spelling.
    fn proper(name: &str) -> Self {
        Self { start: name.to_owned(), inside: name.to_owned() }
    }
}

impl fmt::Display for Noun {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.inside)
    }
}

pub struct Terms {
    pub audience: Audience,
    /// Always singular, so that one sentence fits every voice.
    pub project: Noun,
    pub computer: Noun,
    pub gpu: Noun,
    /// "GPU tasks", or "tasks for ..." on a host with several kinds of GPU.
    pub tasks: String,
    pub setup: Setup,
    /// Where the project preferences are, with its preposition. Words must follow it, since a forum
    /// takes a stop or comma into a link.
    pub preferences: String,
    /// An account manager overwrites what is set for this project in BOINC Manager.
    pub is_managed: bool,
}

impl Terms {
    pub fn new(
        audience: Audience,
        host: &Host,
        attachment: Option<&Attachment>,
        gpu: Option<&Coproc>,
    ) -> Self {
        let (this, the) =
            if audience == Audience::Report { ("this", "the") } else { ("your", "your") };
        let project = match attachment.and_then(Attachment::label) {
            _ if audience == Audience::Volunteer(Voice::Admin) => {
                Noun::common("our project".to_owned())
            }
            Some(name) => Noun::proper(name),
            None => Noun::common("the project".to_owned()),
        };
        let has_model =
            |gpu: &Coproc| gpu.group == Group::Other || gpu.name() != gpu.group.log_name();
        let gpu_noun = match gpu.filter(|gpu| !gpu.name().is_empty()) {
            Some(gpu) if audience == Audience::Report && has_model(gpu) => Noun::proper(gpu.name()),
            Some(gpu) => Noun::common(format!("{the} {}", gpu.name())),
            None => Noun::common(format!("{the} GPU")),
        };
        let is_one_of_several = gpu.is_some() && host.coprocs.len() > 1;
        Self {
            audience,
            project,
            computer: Noun::common(format!("{this} computer")),
            tasks: if is_one_of_several {
                format!("tasks for {gpu_noun}")
            } else {
                "GPU tasks".to_owned()
            },
            gpu: gpu_noun,
            setup: Setup::of(host),
            preferences: match attachment.and_then(|project| project.master_url.as_ref()) {
                Some(url) => format!("at {url}prefs.php?subset=project"),
                None => "under Project preferences on the project's web site".to_owned(),
            },
            is_managed: host.saw(&HostEvent::HasAccountManager)
                || attachment
                    .is_some_and(|project| project.event(&ProjectEvent::Managed).is_some()),
        }
    }

    /// `change` is an order without its stop.
    pub fn in_preferences(&self, change: &str) -> String {
        format!("{change} {} and then update the project.", self.preferences)
    }

    pub fn allow_beta(&self) -> String {
        self.in_preferences("Tick \"Run test applications?\"")
    }

    /// Whom a volunteer tells.
    pub fn admins(&self) -> &'static str {
        if self.is_from_admin() { "us" } else { "the project" }
    }

    pub fn is_from_admin(&self) -> bool {
        self.audience == Audience::Volunteer(Voice::Admin)
    }

    /// For a finding about one project.
    pub fn of_project(host: &Host, attachment: &Attachment, gpu: Option<&Coproc>) -> Self {
        Self::new(Audience::Report, host, Some(attachment), gpu)
    }

    /// For what holds at every project.
    pub fn of_host(host: &Host, gpu: Option<&Coproc>) -> Self {
        Self::new(Audience::Report, host, None, gpu)
    }
}

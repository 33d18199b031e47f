//! Turns the client's configuration files into facts. What they do depends on the projects, apps and
//! devices that the other documents show.

use super::{app_entries, exclusions};
use crate::host::{
    Attachment, ClientOptions, ConfigFault, ConfigFile, Group, Host, HostEvent, PauseReason, Seen,
    Version,
};
use crate::read::client_config::{ConfigText, Content, Mend, Options, Slip};
use crate::read::{Document, Kind, ProjectApps, folder_name};
use crate::source::Sorting;

/// What the other documents show.
#[derive(Default)]
pub struct Surroundings {
    pub client: Option<Version>,
    pub projects: Vec<Attachment>,
    /// Only from a whole state file, which rules out any other project or app.
    pub apps: Option<Vec<ProjectApps>>,
    /// Every device, used or not.
    pub devices: Option<Vec<(Group, i64)>>,
}

/// A configuration file that counts, with all its faults.
pub struct Configuration {
    pub text: ConfigText,
    /// The project of an `app_config.xml`, by its address.
    pub url: Option<String>,
}

/// The documents are in order of authority, so that a later file replaces an earlier one.
pub fn settle(documents: &mut [Document]) -> Vec<Configuration> {
    let around = Surroundings::of(documents);
    let log = documents
        .iter()
        .find(|log| log.kind == Kind::EventLog && !log.host.machine.client.is_unknown())
        .cloned();
    let is_unfound = documents.iter().any(|document| document.host.saw(&HostEvent::NoConfigFile));
    let mut settled = Vec::<Configuration>::new();
    for document in documents {
        let Some(mut text) = document.config.take() else { continue };
        let url = around.project_of(&text);
        let is_replaced = |other: &Configuration| {
            other.text.file == text.file
                && (text.file == ConfigFile::Client || url.is_some() && other.url == url)
        };
        if settled.iter().any(is_replaced) {
            continue;
        }
        let is_whole = text.end.is_some() || document.cut_at.is_some();
        match &text.content {
            Content::Options(_) if is_unfound && !document.is_in_place => {
                text.slips = vec![Slip { fault: ConfigFault::NotFound, at: text.at, mend: None }];
            }
            Content::Options(options) => {
                text.slips.extend(take_options(options, &around, document));
                let pending = log
                    .as_ref()
                    .filter(|_| document.is_in_place)
                    .and_then(|log| pending(log, document));
                document.host.events.extend(pending.map(|what| Seen { what, at: Some(text.at) }));
            }
            // A folder of a project that is no longer attached.
            Content::Apps(_)
                if text.folder.is_some() && url.is_none() && !around.projects.is_empty() =>
            {
                continue;
            }
            Content::Apps(apps) => text.slips.extend(app_entries::take(
                apps,
                is_whole,
                url.as_deref(),
                &around,
                document,
            )),
        }
        text.slips.order_by_key(|slip| slip.at.start);
        for slip in &text.slips {
            document.host.record(HostEvent::ConfigFault(slip.fault.clone()), Some(slip.at));
        }
        settled.push(Configuration { text, url });
    }
    settled
}

impl Surroundings {
    fn of(documents: &[Document]) -> Self {
        let state = documents.iter().find(|state| {
            state.kind == Kind::ClientState && state.cut_at.is_none() && !state.apps.is_empty()
        });
        let lists_devices = |list: &&Document| {
            matches!(list.kind, Kind::CoprocInfo | Kind::EventLog) && list.host.lists_all()
        };
        let devices = |list: &Document| {
            list.host.gpus.iter().map(|gpu| (gpu.card.group, gpu.number)).collect()
        };
        let projects = documents
            .iter()
            .filter(|one| state.is_none_or(|state| std::ptr::eq(*one, state)))
            .flat_map(|one| &one.attachments);
        Self {
            client: documents.iter().find_map(|document| document.host.machine.client.value()),
            projects: projects.filter(|project| project.url.is_some()).cloned().collect(),
            apps: state.map(|state| state.apps.clone()),
            devices: documents.iter().find(lists_devices).map(devices),
        }
    }

    pub fn apps_of(&self, url: &str) -> Option<&ProjectApps> {
        self.apps.iter().flatten().find(|project| project.url == url)
    }

    /// Whether the vendor has devices, and none of that number.
    pub fn lacks_device(&self, group: Group, number: i64) -> bool {
        let mut own = self.devices.iter().flatten().filter(|(own, _)| *own == group).peekable();
        own.peek().is_some() && own.all(|(_, own)| *own != number)
    }

    /// By its folder, or else the only project, or the only one that has an app which it names.
    fn project_of(&self, text: &ConfigText) -> Option<String> {
        let Content::Apps(apps) = &text.content else { return None };
        let mut urls = self.projects.iter().filter_map(|project| project.url.clone());
        if let Some(folder) = &text.folder {
            return urls.find(|url| folder_name(url).eq_ignore_ascii_case(folder));
        }
        let names = || apps.entries.iter().filter_map(|entry| entry.name.as_ref());
        let has_app = |project: &&ProjectApps| names().any(|name| project.has(&name.value));
        let all = self.apps.as_ref()?;
        let mut fitting = all.iter().filter(|project| all.len() == 1 || has_app(project));
        fitting.next().filter(|_| fitting.next().is_none()).map(|project| project.url.clone())
    }
}

fn take_options(options: &Options, around: &Surroundings, document: &mut Document) -> Vec<Slip> {
    let mut slips = Vec::new();
    let host = &mut document.host;
    record_switches(options, host);
    for (group, device) in &options.ignored {
        let (group, number) = (*group, device.value);
        if around.lacks_device(group, number) {
            slips.push(Slip {
                fault: ConfigFault::NoSuchDevice { group, number },
                at: device.at,
                mend: None,
            });
        } else {
            host.record(HostEvent::Ignored { group, number }, Some(device.at));
        }
    }
    for (group, at) in
        options.declared.iter().filter_map(|declared| Some((declared.what, declared.at?)))
    {
        let is_detected =
            around.devices.as_ref().is_none_or(|all| all.iter().any(|(own, _)| *own == group));
        slips.push(Slip {
            fault: ConfigFault::DeclaresGpu(group),
            at,
            mend: is_detected.then_some(Mend::Remove(at)),
        });
    }
    if around.client.is_some_and(|client| client < Version(7, 22, 0)) {
        let unknown = |(tag, at): (&str, _)| Slip {
            fault: ConfigFault::UnknownTag { file: ConfigFile::Client, tag: tag.to_owned() },
            at,
            mend: None,
        };
        slips.extend(options.newer().map(unknown));
    }
    let configured = ClientOptions {
        declared: options.declared.iter().map(|declared| declared.what).collect(),
        cpus: options.value("ncpus").map(|cpus| cpus.value as i64).filter(|&cpus| cpus > 0),
        ..ClientOptions::shown_by(host)
    };
    // A paste that is cut off may have lost any option.
    if document.cut_at.is_none() {
        host.record(HostEvent::Configured(configured), Some(document.at));
    }
    slips.extend(exclusions::take(&options.exclusions, around, document));
    slips
}

fn record_switches(options: &Options, host: &mut Host) {
    let events = [
        (options.switch("use_all_gpus"), HostEvent::UseAllGpus),
        (options.switch("no_gpus"), HostEvent::GpusSwitchedOff),
        (options.switch("no_opencl"), HostEvent::OpenClSwitchedOff),
        (options.switch("fetch_minimal_work"), HostEvent::FetchesMinimalWork),
        (options.exclusive_gpu_app, HostEvent::PausesGpu(PauseReason::ExclusiveApp)),
    ];
    for (at, event) in events.into_iter().filter(|(at, _)| at.is_some()) {
        host.record(event, at);
    }
}

/// Whether the file holds something that the log does not show the client to have read.
fn pending(log: &Document, file: &Document) -> Option<HostEvent> {
    let exclusions = |document: &Document| -> Vec<_> {
        let of_project = |project: &Attachment| {
            project
                .exclusions
                .iter()
                .map(|one| (project.url.clone(), one.what.clone()))
                .collect::<Vec<_>>()
        };
        document.attachments.iter().flat_map(of_project).collect()
    };
    let (read, written) = (exclusions(log), exclusions(file));
    let mut in_force = ClientOptions::shown_by(&log.host);
    in_force.ignored.retain(|&(group, number)| {
        log.host.gpus.iter().any(|gpu| (gpu.card.group, gpu.number) == (group, number))
    });
    let has_other_options = in_force != ClientOptions::shown_by(&file.host);
    // A log does not give the address of a project that was added after its start.
    let is_read = |(url, exclusion): &(Option<String>, _)| {
        read.iter().any(|(own, logged)| logged == exclusion && (own.is_none() || own == url))
    };
    let has_new_exclusion = !written.iter().all(is_read);
    (has_other_options || has_new_exclusion)
        .then_some(HostEvent::ConfigPending { needs_restart: has_other_options })
}

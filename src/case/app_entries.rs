//! Which entries of `app_config.xml` take effect.

use super::configuration::Surroundings;
use crate::host::{AppLimit, Attachment, ConfigFault, ConfigFile, HostEvent, Seen};
use crate::read::client_config::{AppEntry, Apps, Mend, Setting, Slip};
use crate::read::{Document, ProjectApps, app_name};
use crate::source::Sorting;

/// `is_whole` is false for a file that the client has given up.
pub fn take(
    apps: &Apps,
    is_whole: bool,
    url: Option<&str>,
    around: &Surroundings,
    document: &mut Document,
) -> Vec<Slip> {
    let known = url.and_then(|url| around.apps_of(url));
    let mut project = Attachment {
        url: url.map(str::to_owned),
        is_hearsay: url.is_some(),
        ..Attachment::default()
    };
    let mut slips = Vec::new();
    if let Some(limit) = apps.project_limit.as_ref().filter(|limit| limit.value > 0) {
        let what = AppLimit { max_concurrent: Some(limit.value), ..AppLimit::default() };
        project.app_limits.push(Seen { what, at: Some(limit.at) });
    }
    let mut entries: Vec<_> = apps.entries.iter().filter(|_| is_whole).collect();
    // Those for one version are applied last, wherever they stand.
    entries.order_by_key(|entry| entry.is_version);
    for entry in entries {
        if let Some(slip) = known.and_then(|known| why_void(entry, known)) {
            slips.push(slip);
            continue;
        }
        let Some(limit) = limit(entry) else { continue };
        slips.extend(lacking_share(entry, known));
        if !entry.is_version {
            slips.extend(reset_earlier(&mut project, &limit));
        } else if let Some(class) = &entry.class
            && let Some(name) = class_name(&class.value).filter(|name| !name.is_empty())
        {
            document.host.record(HostEvent::AppConfigClass(name), Some(class.at));
        }
        project.app_limits.push(Seen { what: limit, at: Some(entry.at) });
    }
    if !project.app_limits.is_empty() {
        document.attachments.push(project);
    }
    slips
}

/// People write a GPU's model here too.
fn class_name(text: &str) -> Option<String> {
    let words =
        text.split(' ').map(|word| app_name(Some(word.to_owned())).filter(|word| word.len() < 32));
    Some(words.collect::<Option<Vec<_>>>()?.join(" ")).filter(|name| name.len() <= 80)
}

fn positive(share: &Option<Setting<f64>>) -> Option<f64> {
    share.as_ref().map(|share| share.value).filter(|&share| share > 0.0)
}

fn limit(entry: &AppEntry) -> Option<AppLimit> {
    let (gpus, cpus) = (positive(&entry.gpus), positive(&entry.cpus));
    // `<gpu_versions>` counts only with both of its numbers.
    let are_taken = entry.is_version || gpus.is_some() && cpus.is_some();
    let class =
        entry.class.as_ref().map_or(Some(String::new()), |class| class_name(&class.value))?;
    Some(AppLimit {
        app: Some(app_name(entry.name.as_ref().map(|name| name.value.clone()))?),
        class: entry.is_version.then_some(class),
        max_concurrent: entry
            .max_concurrent
            .as_ref()
            .map(|limit| limit.value)
            .filter(|&limit| limit > 0),
        gpu_usage: gpus.filter(|_| are_taken),
        cpu_usage: cpus.filter(|_| are_taken),
    })
}

fn why_void(entry: &AppEntry, known: &ProjectApps) -> Option<Slip> {
    let Some(name) = entry.name.as_ref().filter(|name| known.has(&name.value)) else {
        let mend = entry.name.as_ref().and_then(|name| {
            Some(Mend::Replace(name.value_at, known.meant(&name.value)?.to_owned()))
        });
        return Some(Slip {
            fault: ConfigFault::AppUnknown,
            at: entry.name.as_ref().map_or(entry.at, |name| name.at),
            mend,
        });
    };
    let written = entry.class.as_ref().map_or("", |class| &class.value);
    let mut classes: Vec<_> =
        known.versions.iter().filter(|own| own.app == name.value).map(|own| &*own.class).collect();
    classes.dedup();
    let mend = match (&classes[..], &entry.class) {
        _ if !entry.is_version || classes.contains(&written) => return None,
        ([only], Some(class)) => Some(Mend::Replace(class.value_at, (*only).to_owned())),
        ([only], None) => Some(Mend::Insert(entry.end, format!("<plan_class>{only}</plan_class>"))),
        _ => None,
    };
    Some(Slip {
        fault: ConfigFault::ClassUnknown,
        at: entry.class.as_ref().map_or(entry.at, |class| class.at),
        mend,
    })
}

/// The missing number is mended with the one that the project has set.
fn lacking_share(entry: &AppEntry, known: Option<&ProjectApps>) -> Option<Slip> {
    let given = entry
        .gpus
        .as_ref()
        .or(entry.cpus.as_ref())
        .filter(|_| !entry.is_version && !entry.has_lost_share)?;
    let is_own = |app: &str| entry.name.as_ref().is_some_and(|name| name.value == app);
    let version = known.and_then(|known| {
        known.versions.iter().find(|own| is_own(&own.app) && own.gpu_type.is_some())
    });
    let (tag, written, own) = match (positive(&entry.gpus), positive(&entry.cpus)) {
        (Some(_), Some(_)) => return None,
        (Some(_), None) => ("cpu_usage", &entry.cpus, version.map(|version| version.cpus)),
        // A 0 may have been meant to switch the GPU off.
        (None, _) => (
            "gpu_usage",
            &entry.gpus,
            version.map(|version| version.gpus).filter(|_| entry.gpus.is_none()),
        ),
    };
    let mend = own.map(|own| match written {
        Some(zero) => Mend::Replace(zero.value_at, own.to_string()),
        None => Mend::Insert(given.at, format!("<{tag}>{own}</{tag}>")),
    });
    Some(Slip {
        fault: ConfigFault::UsageIncomplete { tag: tag.to_owned() },
        at: written.as_ref().unwrap_or(given).at,
        mend,
    })
}

/// A later `<app>` sets `max_concurrent` anew, even if it does not mention it.
fn reset_earlier(project: &mut Attachment, later: &AppLimit) -> Option<Slip> {
    let earlier = project.app_limits.iter_mut().rfind(|earlier| earlier.what.app == later.app)?;
    earlier.what.max_concurrent.take().filter(|&limit| Some(limit) != later.max_concurrent)?;
    let fault = ConfigFault::Overruled { file: ConfigFile::Apps, tag: "max_concurrent".to_owned() };
    Some(Slip { fault, at: earlier.at?, mend: None })
}

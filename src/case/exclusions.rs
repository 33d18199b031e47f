//! Which entries of `<exclude_gpu>` exclude anything.

use super::configuration::Surroundings;
use crate::host::{Attachment, ConfigFault, Exclusion, Group, ProjectEvent, Seen, Version, site};
use crate::read::client_config::{ExclusionEntry, Mend, Setting, Slip};
use crate::read::{Document, app_name};
use crate::source::prefix;

pub fn take(
    entries: &[ExclusionEntry],
    around: &Surroundings,
    document: &mut Document,
) -> Vec<Slip> {
    let mut slips = Vec::new();
    for entry in entries {
        // Without a state file, nothing rules a project, type or app out.
        if let Some(slip) = around.apps.as_ref().and_then(|_| why_void(entry, around)) {
            slips.push(slip);
            continue;
        }
        let exclusion = Exclusion {
            gpu_type: entry
                .gpu_type
                .as_ref()
                .map(|name| prefix(&name.value, 80).to_owned())
                .filter(|name| is_type(name)),
            device: entry.device.as_ref().map(|device| device.value),
            is_for_all_apps: entry.app.is_none(),
            app: app_name(entry.app.as_ref().map(|app| app.value.clone())),
        };
        let at = Some(entry.gpu_type.as_ref().map_or(entry.at, |name| name.at));
        match site(&entry.url.value)
            .filter(|_| exclusion.gpu_type.is_some() == entry.gpu_type.is_some())
        {
            Some(url) => document.attachments.push(Attachment {
                url: Some(url),
                is_hearsay: true,
                events: vec![Seen { what: ProjectEvent::ExcludedByFile(exclusion.clone()), at }],
                exclusions: vec![Seen { what: exclusion, at }],
                ..Attachment::default()
            }),
            None => slips.push(Slip {
                fault: ConfigFault::ExclusionUnreadable,
                at: entry.at,
                mend: None,
            }),
        }
    }
    slips
}

/// A GPU's model has no other characters, and a key's digits come in a longer row.
fn is_type(name: &str) -> bool {
    let is_plain = |word: &str| {
        word.len() <= 24
            && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.()/".contains(&byte))
    };
    name.split(' ').all(is_plain)
}

fn why_void(entry: &ExclusionEntry, around: &Surroundings) -> Option<Slip> {
    let slip = |fault, setting: &Setting<String>, meant: Option<&str>| {
        Some(Slip {
            fault,
            at: setting.at,
            mend: meant.map(|meant| Mend::Replace(setting.value_at, meant.to_owned())),
        })
    };
    let urls = || around.projects.iter().filter_map(|project| project.master_url.as_deref());
    let Some(url) = urls().find(|url| is_same_url(&entry.url.value, url, around.client)) else {
        return slip(
            ConfigFault::ExclusionUrlUnknown,
            &entry.url,
            meant_url(&entry.url.value, urls()),
        );
    };
    if let Some(name) = &entry.gpu_type {
        let group = Group::NAMED.into_iter().find(|group| group.type_name() == name.value);
        let is_meant = |group: &Group| {
            [group.type_name(), group.vendor()]
                .iter()
                .any(|own| own.eq_ignore_ascii_case(&name.value))
        };
        let may_be_model = around
            .devices
            .as_ref()
            .is_none_or(|all| all.iter().any(|(own, _)| *own == Group::Other));
        let meant = Group::NAMED.into_iter().find(is_meant);
        if group.is_none() && (meant.is_some() || !may_be_model) {
            return slip(ConfigFault::ExclusionTypeUnknown, name, meant.map(Group::type_name));
        }
        if let Some((group, device)) = group
            .zip(entry.device.as_ref())
            .filter(|(group, device)| around.lacks_device(*group, device.value))
        {
            return Some(Slip {
                fault: ConfigFault::NoSuchDevice { group, number: device.value },
                at: device.at,
                mend: None,
            });
        }
    }
    let (app, apps) = entry.app.as_ref().zip(around.apps_of(&site(url)?))?;
    (!apps.has(&app.value))
        .then(|| slip(ConfigFault::ExclusionAppUnknown, app, apps.meant(&app.value)))?
}

fn address(url: &str) -> &str {
    url.split_once("://").map_or(url, |(_, address)| address).trim_end_matches('/')
}

/// Letter for letter, but for the scheme, the last slash, and on newer clients the host's capitals.
fn is_same_url(written: &str, own: &str, client: Option<Version>) -> bool {
    let [written, own] =
        [written, own].map(|url| address(url).split_once('/').unwrap_or((address(url), "")));
    let lowers_host = client.is_none_or(|client| client >= Version(7, 22, 0));
    written.1 == own.1
        && (written.0 == own.0 || lowers_host && written.0.eq_ignore_ascii_case(own.0))
}

/// The only project on that host.
fn meant_url<'a>(written: &str, urls: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let host = |url: &str| {
        let host = address(url).split('/').next().unwrap_or_default().to_ascii_lowercase();
        host.trim_start_matches("www.").to_owned()
    };
    let mut near = urls.filter(|url| host(url) == host(written));
    near.next().filter(|_| near.next().is_none())
}

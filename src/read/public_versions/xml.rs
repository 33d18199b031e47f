//! `apps.php?xml=1` and `get_project_config.php`. The first does not escape its texts, so neither
//! goes through an XML parser.

use std::ops::Range;

use super::listed::{Listed, add};
use super::platforms;
use crate::error::Result;
use crate::host::{AppVersion, Listing};
use crate::source::{Text, prefix};

/// Only [`write`] writes these, for what its form would otherwise not tell.
const MARKS: [(Listing, &str); 2] =
    [(Listing::SomeApps, "<some_apps/>"), (Listing::ClassesOnly, "<classes_only/>")];

pub fn read(text: &Text) -> Result<Option<Listed>> {
    match applications(text)? {
        Some(listed) => Ok(Some(listed)),
        None => project_config(text),
    }
}

fn applications(text: &Text) -> Result<Option<Listed>> {
    let all = text.as_str();
    let Some(start) = all.find("<application>") else { return Ok(None) };
    let (part, is_closed) = up_to(all, start, "</app_versions>", "</version>");
    let body = &all[part.clone()];
    let is_whole = is_closed && all[..start].trim_end().ends_with("<app_versions>");
    let mut listing = if is_whole { Listing::AllApps } else { Listing::SomeApps };
    for (marked, mark) in MARKS {
        if body.contains(mark) {
            listing = marked;
        }
    }
    let mut versions = Vec::new();
    for app in body.split("<application>") {
        let head = app.split("<version>").next().unwrap_or_default();
        let Some(name) = field(head, "name") else { continue };
        for element in elements(app, "<version>", "</version>") {
            let Some(mut version) = version(element) else { return Ok(None) };
            version.app = name.to_owned();
            version.settings.id = field(head, "id").and_then(|id| id.parse().ok());
            version.settings.is_beta = head.contains("<beta");
            version.listing = listing;
            version.at = Some(text.span_of(element.trim()));
            add(&mut versions, version)?;
        }
    }
    // The root goes with it, as a request has an element of the same name.
    let start =
        if is_whole { all[..start].rfind("<app_versions>").unwrap_or(start) } else { start };
    Ok(listed(versions, start..part.end))
}

fn version(element: &str) -> Option<AppVersion> {
    let on_platform = match field(element, "platform_short") {
        Some(name) => AppVersion { platform: name.to_owned(), ..AppVersion::default() },
        None => platforms::version_for(field(element, "platform_long")?),
    };
    Some(AppVersion {
        version_num: field(element, "version_num")?.parse().ok()?,
        plan_class: field(element, "plan_class").unwrap_or_default().to_owned(),
        is_beta: element.contains("<beta"),
        ..on_platform
    })
}

fn project_config(text: &Text) -> Result<Option<Listed>> {
    let all = text.as_str();
    let Some(start) = all.find("<project_config>") else { return Ok(None) };
    let (part, is_closed) = up_to(all, start, "</platforms>", "</platform>");
    let mut versions = Vec::new();
    for element in elements(&all[part.clone()], "<platform>", "</platform>") {
        let Some(platform) = field(element, "platform_name") else { continue };
        let class = field(element, "plan_class").unwrap_or_default();
        // Any two classes may belong to different apps, so none may outrank another.
        let app = match class {
            "" => "an app without a plan class".to_owned(),
            _ => format!("an app of plan class {class}"),
        };
        let version = AppVersion {
            app,
            platform: platform.to_owned(),
            plan_class: class.to_owned(),
            listing: if is_closed { Listing::ClassesOnly } else { Listing::SomeApps },
            at: Some(text.span_of(element.trim())),
            ..AppVersion::default()
        };
        add(&mut versions, version)?;
    }
    Ok(listed(versions, part))
}

fn listed(versions: Vec<AppVersion>, part: Range<usize>) -> Option<Listed> {
    (!versions.is_empty()).then(|| Listed { versions, parts: Vec::from([part]) })
}

/// To the closing tag, or in a text that is cut off to the end of the last whole entry.
fn up_to(text: &str, start: usize, closing: &str, entry_end: &str) -> (Range<usize>, bool) {
    let rest = &text[start..];
    if let Some(at) = rest.find(closing) {
        return (start..start + at + closing.len(), true);
    }
    let length = rest.rfind(entry_end).map_or(0, |at| at + entry_end.len());
    (start..start + length, false)
}

fn elements<'a>(
    text: &'a str,
    opening: &'a str,
    closing: &'a str,
) -> impl Iterator<Item = &'a str> {
    text.split(opening).skip(1).filter_map(move |rest| Some(rest.split_once(closing)?.0))
}

fn field<'a>(element: &'a str, name: &str) -> Option<&'a str> {
    let (_, rest) = element.split_once(&format!("<{name}>"))?;
    Some(prefix(rest.split('<').next()?.trim(), 255))
}

/// In the form of `apps.php?xml=1`, so that a link still tells that the versions are public ones.
pub fn write(versions: &[AppVersion]) -> String {
    let beta = |is_beta| if is_beta { "<beta/>" } else { "" };
    let mut xml = "<app_versions>\n".to_owned();
    for version in versions {
        let AppVersion { app, platform, version_num, plan_class, settings, .. } = version;
        let id = settings.id.map_or(String::new(), |id| format!("<id>{id}</id>"));
        let tag = if version.is_platform_unknown { "platform_long" } else { "platform_short" };
        xml += &format!(
            "<application><name>{app}</name>{id}{}<version><{tag}>{platform}</{tag}>\
            <version_num>{version_num}</version_num><plan_class>{plan_class}</plan_class>{}\
            </version></application>\n",
            beta(settings.is_beta),
            beta(version.is_beta)
        );
    }
    for (listing, mark) in MARKS {
        if versions.first().is_some_and(|version| version.listing == listing) {
            xml += mark;
        }
    }
    xml + "</app_versions>\n"
}

//! A project's `config.xml` and `config_aux.xml`. The first holds the database's password, so
//! nothing is taken but the listed options.

use std::ops::Range;

use quick_xml::Reader;
use quick_xml::events::Event;

use super::paste::{Found, Paste};
use super::{Document, Kind, other_kind};
use crate::error::{Error, Limit, Result};
use crate::host::{Config, TaskLimit};
use crate::source::{SourceId, Text, prefix};

const NUMBERS: [&str; 15] = [
    "min_core_client_version",
    "homogeneous_redundancy",
    "dont_send_jobs",
    "daily_result_quota",
    "max_ncpus",
    "max_wus_in_progress",
    "max_wus_in_progress_gpu",
    "default_disk_min_free_gb",
    "ignore_delay_bound",
    "non_cpu_intensive",
    "prefer_primary_platform",
    "max_wus_to_send",
    "gpu_multiplier",
    "sched_old",
    "locality_scheduling",
];
const PATTERNS: [&str; 2] = ["ban_os", "ban_cpu"];
const EXPECTED: &str = "Expected the project's config.xml or config_aux.xml";

/// Adds a file that was given as one of the two.
pub fn add_file(bytes: &[u8], config: &mut Config) -> Result<()> {
    Limit::SPEC.check(bytes.len())?;
    let text = Text::clean(SourceId::Spec, bytes).readable()?;
    let Some(start) = text.as_str().find("<config>") else {
        other_kind::refuse(bytes, Kind::ServerConfig, EXPECTED)?;
        return Err(Error::wrong_kind(format!("this file has no <config>. {EXPECTED}")));
    };
    for body in text.as_str()[start..].split("<config>").skip(1) {
        add(body, config);
    }
    Ok(())
}

/// In the project's folder the scheduler is given whatever the file holds.
#[cfg(feature = "shell")]
pub fn as_in_folder(name: &str, bytes: &[u8]) -> Config {
    let mut config = Config::default();
    if add_file(bytes, &mut config).is_err() {
        config =
            Config { has_main_file: name == "config.xml", is_broken: true, ..Config::default() };
    }
    config
}

/// Whether it is `config.xml`, rather than `config_aux.xml`.
#[cfg(feature = "workbench")]
pub fn is_main_file(bytes: &[u8]) -> bool {
    as_in_folder("", bytes).has_main_file
}

/// In a paste, a file that does not end was more likely cut off than broken, and is left alone.
pub fn in_paste(paste: &Paste) -> Result<Found> {
    let text = paste.text.as_str();
    let mut found = Found::default();
    let mut next = 0;
    for closing in memchr::memmem::find_iter(text.as_bytes(), "</config>") {
        let end = closing + "</config>".len();
        if let Some(start) = text[next..end].find("<config>").map(|at| next + at) {
            found.documents.push(Document::new(Kind::ServerConfig, paste.text.span(start..end)));
            Limit::DOCUMENTS.check(found.documents.len())?;
            found.configs.push(text.as_bytes()[start..end].to_vec());
            found.taken.push(start..end_of_file(text, start..end));
        }
        next = end;
    }
    Ok(found)
}

/// In `config.xml`, daemons and tasks follow. They hold paths, and nothing for any other reader.
fn end_of_file(text: &str, config: Range<usize>) -> usize {
    const LONGEST_REST: usize = 100_000;
    if !text[..config.start].trim_end().ends_with("<boinc>") {
        return config.end;
    }
    config.end + prefix(&text[config.end..], LONGEST_REST).find("</boinc>").unwrap_or(0)
}

/// `body` follows `<config>`.
fn add(body: &str, config: &mut Config) {
    let mut reader = Reader::from_str(body);
    let settings = reader.config_mut();
    settings.allow_dangling_amp = true;
    settings.allow_unmatched_ends = true;
    settings.check_end_names = false;
    settings.expand_empty_elements = true;
    let mut app = None;
    let mut value_start = 0;
    let mut is_auxiliary = false;
    loop {
        let at = reader.buffer_position() as usize;
        match reader.read_event() {
            Ok(Event::Start(tag)) => {
                value_start = reader.buffer_position() as usize;
                is_auxiliary |= tag.name().0 == "max_jobs_in_progress";
                if let Ok(scope) = tag.name().0.parse() {
                    config.limits.push(TaskLimit {
                        app: app.clone(),
                        scope,
                        tasks: 0,
                        is_per_processor: false,
                    });
                }
            }
            Ok(Event::End(tag)) => {
                let value = prefix(body.get(value_start..at).unwrap_or_default().trim(), 255);
                match (tag.name().0, config.limits.last_mut()) {
                    ("config", _) => break,
                    ("app_name", _) => app = Some(prefix(value, 64).to_owned()),
                    ("app", _) => app = None,
                    ("jobs", Some(limit)) => limit.tasks = value.parse().unwrap_or_default(),
                    ("per_proc", Some(limit)) => limit.is_per_processor = value != "0",
                    (name, _) => config.options.extend(option(name, value)),
                }
            }
            Ok(Event::Eof) | Err(_) => {
                config.is_broken = true;
                break;
            }
            Ok(_) => {}
        }
    }
    config.has_main_file |= !is_auxiliary;
}

fn option(name: &str, value: &str) -> Option<(&'static str, String)> {
    let is_number = value.is_empty() || value.parse::<f64>().is_ok_and(f64::is_finite);
    let number = NUMBERS.iter().find(|known| is_number && **known == name);
    let name = number.or(PATTERNS.iter().find(|known| !value.is_empty() && **known == name))?;
    (!value.contains(['<', '\n'])).then(|| (*name, value.to_owned()))
}

/// XML that reads back as the same configuration.
pub fn write(config: &Config) -> String {
    let mut xml = String::new();
    if config.has_main_file {
        let options: String = config
            .options
            .iter()
            .map(|(name, value)| format!("<{name}>{value}</{name}>"))
            .collect();
        xml += &format!("<config>{options}</config>");
    }
    xml += "<config><max_jobs_in_progress>";
    for TaskLimit { app, scope, tasks, is_per_processor } in &config.limits {
        let limit = format!(
            "<{scope}><jobs>{tasks}</jobs><per_proc>{}</per_proc></{scope}>",
            u8::from(*is_per_processor)
        );
        xml += &match app {
            Some(name) => format!("<app><app_name>{name}</app_name>{limit}</app>"),
            None => format!("<project>{limit}</project>"),
        };
    }
    xml + if config.is_broken { "" } else { "</max_jobs_in_progress></config>" }
}

#[test]
fn only_known_options_are_kept_and_written() {
    let mut config = Config::default();
    let main = "<boinc><config><db_passwd>hunter2</db_passwd><!-- <max_ncpus>1</max_ncpus> -->\n\
        <ban_os>Darwin</ban_os><dont_send_jobs/></config></boinc>";
    let auxiliary = "<config><max_jobs_in_progress><app><app_name>a</app_name>\
        <gpu_limit><jobs>2</jobs><per_proc/></gpu_limit></app></max_jobs_in_progress></config>";
    for file in [main, auxiliary] {
        add_file(file.as_bytes(), &mut config).unwrap();
    }
    assert_eq!(
        config.options,
        [("ban_os", "Darwin".to_owned()), ("dont_send_jobs", String::new())]
    );
    assert!(config.limits[0].is_per_processor && config.limits[0].tasks == 2);
    let mut again = Config::default();
    add_file(write(&config).as_bytes(), &mut again).unwrap();
    assert_eq!(again, config);
}

#[test]
fn a_pattern_may_look_like_a_number() {
    let mut config = Config::default();
    add_file(b"<config><ban_os>6.1</ban_os></config>", &mut config).unwrap();
    assert_eq!(config.options, [("ban_os", "6.1".to_owned())]);
}

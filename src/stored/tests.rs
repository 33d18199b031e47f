use std::collections::HashSet;
use std::mem::discriminant;

use strum::EnumCount;

use super::mirror::Mirror;
use super::{Facts, file, from_fragment, to_fragment, v3};
use crate::host::{
    Answer, Attachment, ConfigFault, Detail, Exchange, Exclusion, Group, HoldReason, Host,
    HostEvent, Interface, Mishap, Processor, ProjectEvent, ServerMessage,
};

/// A host without its places in the input, for comparing what two texts say.
pub fn as_json(host: &Host) -> serde_json::Value {
    serde_json::to_value(file::freeze_host(host)).unwrap()
}

/// The same in the working types, and without times, which not every layout of a log has.
pub fn unplaced(host: &Host, attachments: &[Attachment]) -> (Host, Vec<Attachment>) {
    let unplaced = |attachment| {
        let mut attachment: Attachment = v3::Attachment::freeze(attachment).thaw();
        let episodes = attachment.history.episodes.iter_mut().map(|episode| &mut episode.times);
        for times in
            episodes.chain(attachment.supplies.iter_mut().map(|one| &mut one.empty_replies))
        {
            (times.first, times.last) = (None, None);
        }
        attachment
    };
    (file::thaw_host(file::freeze_host(host)), attachments.iter().map(unplaced).collect())
}

/// Holds every variant of format 3.
fn format_3() -> String {
    crate::fixtures::data("../formats/facts-3.json")
}

fn open(json: &str) -> Facts {
    Facts::from_json(serde_json::from_str(json).unwrap()).unwrap()
}

#[test]
fn format_3_is_written_again_as_it_was_stored() {
    let stored = format_3();
    assert_eq!(open(&stored).into_json(), stored);
    assert_eq!(from_fragment(&to_fragment(&stored)).unwrap().into_json(), stored);
}

#[test]
fn format_2_loses_nothing_and_its_mishaps_become_setbacks() {
    let stored = crate::fixtures::data("../formats/facts-2.json");
    let mut old: serde_json::Value = serde_json::from_str(&stored).unwrap();
    let facts = open(&stored);
    let mishaps: Vec<_> =
        facts.attachments[0].setbacks().map(|setback| setback.what.mishap).collect();
    use Mishap::*;
    assert_eq!(
        mishaps,
        [OutputAbsent, DownloadFailed, OverTimeLimit, OverMemoryLimit, OverDiskLimit, Postponed]
    );

    let mut new: serde_json::Value = serde_json::from_str(&facts.into_json()).unwrap();
    for file in [&mut old, &mut new] {
        file["schedlens_facts"].take();
        // Format 2 had another name for the one, and left a default of the other out.
        for event in file["host"]["events"].as_array_mut().unwrap() {
            if event == "app_config_zero_gpus" {
                *event = serde_json::json!(super::v2::zero_gpus());
            } else if let Some(pause) =
                event.get_mut("paused").and_then(|pause| pause.as_object_mut())
            {
                pause.entry("activity").or_insert("computing".into());
            }
        }
        file["attachments"][0]["events"].as_array_mut().unwrap().truncate(3);
    }
    assert_eq!(new, old);
}

#[track_caller]
fn assert_has_every<'a, Enum: EnumCount + 'a>(values: impl Iterator<Item = &'a Enum>) {
    assert_eq!(values.map(discriminant).collect::<HashSet<_>>().len(), Enum::COUNT);
}

/// The items of a list that are of one variant, or what they hold.
macro_rules! each {
    ($list:expr, $pattern:pat => $part:expr) => {
        $list.iter().filter_map(|item| if let $pattern = item { Some($part) } else { None })
    };
}

#[test]
fn the_stored_example_holds_every_variant() {
    let Facts { host, attachments, .. } = open(&format_3());
    let events: Vec<_> = host.unwrap().events.into_iter().map(|event| event.what).collect();
    assert_has_every(events.iter());
    assert_has_every(each!(events, HostEvent::InterfaceCrashed(one) => one));
    assert_has_every(each!(events, HostEvent::Paused(pause) => &pause.activity));
    assert_has_every(each!(events, HostEvent::PausesGpu(reason) => reason));
    assert_has_every(each!(events, HostEvent::TaskLacked(lack) => lack));
    assert_has_every(each!(events, HostEvent::ConfigFault(fault) => fault));
    assert_has_every(
        each!(events, HostEvent::ConfigFault(ConfigFault::Rejected { why, .. }) => why),
    );
    assert_has_every(each!(events, HostEvent::Barred(_, barrier) => barrier));
    assert_has_every(each!(events, HostEvent::InstalledAs(packaging) => packaging));

    let Attachment { holds, events, exchanges, .. } = &attachments[0];
    assert_has_every(holds.iter().map(|hold| &hold.what.reason));
    assert_has_every(events.iter().map(|event| &event.what));
    let events: Vec<_> = events.iter().map(|event| event.what.clone()).collect();
    assert_has_every(each!(events, ProjectEvent::Setback(one) => &one.mishap));
    let answers: Vec<_> = exchanges.iter().map(|exchange| exchange.answer).collect();
    assert_has_every(answers.iter());
    assert_has_every(each!(answers, Answer::Failed(failure) => failure));
    let details: Vec<_> = exchanges.iter().flat_map(details).collect();
    assert_has_every(details.iter());
    assert_has_every(each!(details, Detail::ServerSaid(said) => said));
}

fn details(exchange: &Exchange) -> Vec<Detail> {
    exchange.details.iter().map(|detail| detail.what.clone()).collect()
}

/// Opens a file of format 1 with these events, which must then survive format 3.
fn migrated(events: &[&str]) -> (Vec<HostEvent>, Vec<Attachment>) {
    let events: Vec<_> = events.iter().map(|event| format!(r#"{{"what": {event}}}"#)).collect();
    let file = format!(r#"{{"schedlens_facts": 1, "host": {{"events": [{}]}}}}"#, events.join(","));
    let (old, new) = (open(&file), open(&open(&file).into_json()));
    assert_eq!((&old.host, &old.attachments), (&new.host, &new.attachments));
    (old.host.unwrap().events.into_iter().map(|event| event.what).collect(), old.attachments)
}

#[test]
fn format_1s_events_about_the_host_keep_their_meaning() {
    use HostEvent::*;
    let plain = [
        ("no_usable_gpus", NoUsableGpus),
        ("no_open_cl_driver", NoOpenClDriver),
        ("no_open_cl_devices", NoOpenClDevices),
        ("device_query_failed", DeviceQueryFailed),
        ("detection_failed", DetectionFailed),
        ("in_snap", InSnap),
        ("service_install", ServiceInstall),
        ("remote_desktop", RemoteDesktop),
        ("no_rosetta", NoRosetta),
        ("under_rosetta", UnderRosetta),
        ("bad_flops_replaced", BadFlopsReplaced),
        ("use_all_gpus", UseAllGpus),
        ("gpus_switched_off", GpusSwitchedOff),
        ("open_cl_switched_off", OpenClSwitchedOff),
        ("app_config_zero_gpus", super::v2::zero_gpus()),
    ];
    for (name, event) in plain {
        assert_eq!(migrated(&[&format!(r#""{name}""#)]), (vec![event], Vec::new()));
    }
    let text = || "CUDA".to_owned();
    let with_text = [
        ("driver_crashed", DriverCrashed(text())),
        ("driver_hung", DriverHung(text())),
        ("bad_exclusion_type", BadExclusionType(text())),
        ("unmatched_app_config", UnmatchedAppConfig(text())),
        ("app_config_class", AppConfigClass(text())),
        ("needs_type", NeedsType(text())),
        ("missing_type", MissingType(text())),
        ("discarded_type", DiscardedType(text())),
        ("missing_interface", MissingInterface(Interface::Cuda)),
        ("lookup_failed", LookupFailed(text())),
        ("app_refused", AppRefused(text())),
    ];
    for (name, event) in with_text {
        assert_eq!(migrated(&[&format!(r#"{{"{name}": "CUDA"}}"#)]), (vec![event], Vec::new()));
    }
    let (events, _) = migrated(&[r#"{"ignored": ["amd", 1]}"#]);
    assert_eq!(events, [Ignored { group: Group::Amd, number: 1 }]);
}

fn migrated_project(events: &[&str]) -> Attachment {
    let (events, mut attachments) = migrated(events);
    assert_eq!((events.len(), attachments.len()), (0, 1));
    attachments.remove(0)
}

#[test]
fn format_1s_reasons_for_not_asking_become_holds() {
    let held = |event: &str| {
        let hold = migrated_project(&[event]).holds[0].what;
        (hold.processor, hold.reason)
    };
    let apple = Some(Processor::Gpu(Group::AppleGpu));
    for (name, reason) in [
        ("cache_full", HoldReason::CacheFull),
        ("no_new_tasks", HoldReason::NoNewTasks),
        ("suspended", HoldReason::ProjectSuspended),
        ("preferences", HoldReason::Preferences),
        ("configuration", HoldReason::Excluded),
        ("gpus_not_usable", HoldReason::GpusNotUsable),
        ("other_project_first", HoldReason::OtherProjectFirst),
        ("waiting", HoldReason::Waiting),
        ("unstated", HoldReason::Unstated),
    ] {
        assert_eq!(held(&format!(r#"{{"not_asking": ["", "{name}"]}}"#)), (None, reason));
        assert_eq!(held(&format!(r#"{{"not_asking": ["Apple GPU", "{name}"]}}"#)), (apple, reason));
    }
    assert_eq!(held(r#"{"project_lacks_apps": "Apple GPU"}"#), (apple, HoldReason::NoApps));
    assert_eq!(
        migrated_project(&[r#"{"excluded": ["ATI", 0, true]}"#]).exclusions[0].what,
        Exclusion {
            gpu_type: Some("ATI".to_owned()),
            device: Some(0),
            is_for_all_apps: true,
            app: None
        }
    );
}

#[test]
fn format_1s_replies_become_one_exchange_in_which_a_refusal_outranks_tasks() {
    let tasks = |events: &[&str]| migrated_project(events).exchanges[0].tasks();
    let (sent, refused) = (r#""tasks_sent""#, r#"{"nothing_sent": true}"#);
    assert_eq!(tasks(&[sent]), Some(Exchange::UNCOUNTED));
    assert_eq!(tasks(&[sent, r#"{"nothing_sent": false}"#]), Some(Exchange::UNCOUNTED));
    assert_eq!([tasks(&[sent, refused]), tasks(&[refused, sent])], [Some(0); 2]);
}

#[test]
fn format_1s_messages_become_details() {
    let read = |event: &str| details(&migrated_project(&[event]).exchanges[0]);
    let processor = Processor::AnyGpu;
    for (name, message) in [
        ("no_tasks_available", ServerMessage::NoJobs),
        ("upgrade_driver", ServerMessage::DriverTooOld { processor }),
        ("upgrade_client", ServerMessage::ClassNeedsNewerClient),
        ("preferences", ServerMessage::SwitchedOff { processor }),
        ("gpu_required", ServerMessage::GpuRequired { groups: Vec::new() }),
        ("limit", ServerMessage::InProgressLimit),
        ("unrecognised", ServerMessage::Unrecognised),
    ] {
        assert_eq!(read(&format!(r#"{{"server_said": "{name}"}}"#)), [Detail::ServerSaid(message)]);
    }
    let (a, b) = (|| "a".to_owned(), || "b".to_owned());
    let refused = ServerMessage::PlatformUnsupported { platform: Some(a()) };
    assert_eq!(read(r#"{"platform_refused": "a"}"#), [Detail::ServerSaid(refused)]);
    assert_eq!(
        read(r#"{"class_rejected": ["a", "b"]}"#),
        [Detail::ClassRejected { class: a(), reason: b() }]
    );
    assert_eq!(
        read(r#"{"booked_on_cpu": ["a", "b"]}"#),
        [Detail::ReservesNoGpu { class: a(), gpu_type: b() }]
    );
}

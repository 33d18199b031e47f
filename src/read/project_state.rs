//! What `client_state.xml` says of each project and its tasks.

use std::collections::HashMap;

use super::Document;
use super::document::{ProjectApps, Slot};
use super::project_parts::{
    Task, TaskActivity, TaskState, Workunits, last_failures, name, versions,
};
use super::state_tasks::{self, HeldTask};
use super::xml::Element;
use crate::error::{Limit, Result};
use crate::host::{
    Attachment, Batch, HoldReason, Host, Processor, ProjectEvent, Queue, Seen, master_url, record,
    site,
};
use crate::source::Sorting;

/// Tasks of one reply are stamped within this many seconds.
const SAME_REPLY: f64 = 1.0;

/// The state file lists each project, and behind it that project's files, versions and tasks.
pub fn add_projects(state: Element, document: &mut Document) -> Result<()> {
    let elements: Vec<_> = state.children().collect();
    let activities = state_tasks::activities(&elements);
    let sections = elements.chunk_by(|_, next| next.name() != "master_url");
    for section in sections.filter(|section| section[0].name() == "master_url") {
        add_project(section, &activities, document);
        Limit::PROJECTS.check(document.attachments.len())?;
    }
    Ok(())
}

fn number(element: Element) -> f64 {
    element.value().and_then(|value| value.parse().ok()).unwrap_or_default()
}

fn add_project(
    section: &[Element],
    activities: &HashMap<&str, TaskActivity>,
    document: &mut Document,
) {
    let all =
        |tag: &'static str| section.iter().copied().filter(move |element| element.name() == tag);
    let mut attachment = Attachment {
        name: name(all("project_name").next()),
        url: section[0].value().and_then(site),
        master_url: section[0].value().and_then(master_url),
        is_anonymous: all("anonymous_platform").next().is_some(),
        ..Attachment::default()
    };
    if let Some(managed) = all("attached_via_acct_mgr").next() {
        record(&mut attachment.events, ProjectEvent::Managed, Some(managed.span()));
    }
    add_holds(&mut attachment, section);
    let tasks: Vec<_> = all("result").map(Task::read).collect();
    add_task_holds(&mut attachment, &tasks, &document.host);
    let versions = versions(all("app_version"));
    let mut tasks =
        state_tasks::held(tasks, &Workunits::new(all("workunit")), &versions, activities);
    add_queue(&mut attachment, &tasks, &document.host);
    add_setbacks(&mut attachment, &mut tasks);
    if let Some(url) = &attachment.url {
        let slot = |held: &HeldTask| {
            Some(Slot {
                number: held.task.activity?.slot,
                url: url.clone(),
                processor: held.version.processor(),
            })
        };
        document.slots.extend(tasks.iter().filter_map(slot));
        let names = |app: Element| app.string("name").zip(app.string("user_friendly_name"));
        let names = all("app").filter_map(names).collect();
        document.apps.push(ProjectApps { url: url.clone(), names, versions: versions.clone() });
    }
    document.attachments.push(attachment);
}

fn add_holds(attachment: &mut Attachment, section: &[Element]) {
    // Of the file transfer whose direction comes next.
    let mut retries = 0.0;
    // A value that is cut off could have named any processor, or been any number.
    for &element in section.iter().filter(|element| element.value().is_some()) {
        let named = || element.value().map(Processor::of_type);
        let mut hold = |processor, reason| attachment.hold(processor, reason, Some(element.span()));
        match element.name() {
            "suspended_via_gui" => hold(None, HoldReason::ProjectSuspended),
            "dont_request_more_work" => hold(None, HoldReason::NoNewTasks),
            "no_rsc_apps" => hold(named(), HoldReason::NoApps),
            "no_rsc_pref" => hold(named(), HoldReason::Preferences),
            "no_rsc_ams" => hold(named(), HoldReason::AccountManager),
            "no_rsc_config" => hold(named(), HoldReason::Excluded),
            "nrpc_failures" if number(element) > 0.0 => {
                hold(None, HoldReason::RequestsFailing { count: number(element) as i64 })
            }
            "rsc_backoff_interval" => {
                let seconds = element.real("value").value().filter(|&seconds| seconds > 0.0);
                if let (Some(name), Some(seconds)) = (element.string("name"), seconds) {
                    let reason = HoldReason::BackedOff { seconds: Some(seconds as i64) };
                    hold(Some(Processor::of_type(&name)), reason);
                }
            }
            "num_retries" => retries = number(element),
            "is_upload" if retries > 0.0 && number(element) == 0.0 => {
                hold(None, HoldReason::DownloadStalled)
            }
            _ => {}
        }
    }
}

fn add_task_holds(attachment: &mut Attachment, tasks: &[Task], host: &Host) {
    if let Some(suspended) = tasks.iter().find(|task| task.is_suspended) {
        attachment.hold(None, HoldReason::TaskSuspended, Some(suspended.at));
    }
    let counts = host.coprocs.iter().map(|gpu| &gpu.count).chain([&host.machine.cpus]);
    let most_uploads =
        counts.filter_map(|count| count.value()).max().map(|most| most.saturating_mul(2));
    let uploads: Vec<_> = tasks.iter().filter(|task| task.state == TaskState::Uploading).collect();
    if most_uploads.is_some_and(|most| most > 0 && uploads.len() as i64 > most) {
        attachment.hold(None, HoldReason::UploadsStuck, Some(uploads[0].at));
    }
}

fn add_queue(attachment: &mut Attachment, tasks: &[HeldTask], host: &Host) {
    let Some(newest) =
        tasks.iter().map(|held| &held.task).max_by(|a, b| a.received.total_cmp(&b.received))
    else {
        return;
    };
    let mut queue = Queue { batches: batches(tasks), ..Queue::default() };
    for HeldTask { task, version, .. } in tasks {
        let is_newest = newest.received - task.received <= SAME_REPLY;
        if version.gpu_type.as_deref().is_some_and(|name| host.has_type(name) == Some(false)) {
            if is_newest {
                record(&mut attachment.events, ProjectEvent::TasksLackGpu, Some(task.at));
            }
            continue;
        }
        add_once(&mut queue.held, version.processor());
        if is_newest {
            add_once(&mut queue.newest, version.processor());
        }
        if task.state.is_success() {
            add_once(&mut queue.succeeded, version.processor());
        }
        if version.is_gpu_class_on_cpu() {
            queue.gpu_class_on_cpu = Some(version.class_name());
        }
    }
    attachment.queue = Some(Seen { what: queue, at: Some(newest.at) });
}

fn batches(tasks: &[HeldTask]) -> Vec<Batch> {
    let mut waiting: Vec<_> = tasks
        .iter()
        .filter(|held| {
            held.task.state.is_unfinished()
                && !held.task.is_suspended
                && held.version.gpu_type.is_some()
        })
        .collect();
    waiting.order_by_key(|held| (&held.version.app, &held.version.class, &held.version.gpu_type));
    let batch = |own: &[&HeldTask]| {
        let activities = own.iter().filter_map(|held| held.task.activity);
        let measured = activities.clone().map(|activity| activity.memory).fold(0.0, f64::max);
        let version = &own[0].version;
        Batch {
            app: version.app.clone(),
            class: version.class_name(),
            processor: version.processor(),
            tasks: own.len() as i64,
            running: activities.filter(|activity| activity.is_running).count() as i64,
            gpus: version.gpus,
            cpus: version.cpus,
            memory: Some(if measured > 0.0 { measured } else { own[0].memory_bound })
                .filter(|bytes| bytes.is_finite())
                .unwrap_or_default(),
        }
    };
    waiting.chunk_by(|one, next| one.version == next.version).map(batch).collect()
}

fn add_setbacks(attachment: &mut Attachment, tasks: &mut [HeldTask]) {
    tasks.order_by(|one, other| one.task.completed.total_cmp(&other.task.completed));
    let tasks: Vec<_> = tasks.iter().map(|held| (&held.task, held.version.processor())).collect();
    for failure in last_failures(&tasks) {
        record(&mut attachment.events, ProjectEvent::Setback(failure.what), failure.at);
    }
    for (task, processor) in tasks.into_iter().filter(|(_, processor)| processor.is(None)) {
        match task.state {
            TaskState::Postponed => attachment.note_postponed(processor, Some(task.at)),
            TaskState::LacksGpu => {
                record(&mut attachment.events, ProjectEvent::TasksLackGpu, Some(task.at))
            }
            _ => {}
        }
    }
}

fn add_once(list: &mut Vec<Processor>, processor: Processor) {
    if !list.contains(&processor) {
        list.push(processor);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::host::{Detail, Group, ServerMessage};
    use crate::read::testing::document;

    const NVIDIA: Processor = Processor::Gpu(Group::Nvidia);
    const VERSIONS: &str = "<app_version><version_num>100</version_num></app_version>\n\
        <app_version><version_num>100</version_num><plan_class>opencl_nvidia</plan_class>\n\
        <coproc><type>NVIDIA</type><count>1</count></coproc></app_version>\n\
        <app_version><version_num>100</version_num><plan_class>opencl_ati</plan_class>\n\
        <coproc><type>ATI</type><count>1</count></coproc></app_version>\n\
        <app_version><version_num>100</version_num><plan_class>cuda_on_cpu</plan_class></app_version>\n";

    fn state(projects: &[(&str, &str, &str)]) -> Vec<Attachment> {
        let mut text = "<client_state>\n<host_info><p_ncpus>1</p_ncpus>\n\
            <coprocs><coproc_cuda><count>1</count></coproc_cuda></coprocs></host_info>\n"
            .to_owned();
        for (index, (name, inside, behind)) in projects.iter().enumerate() {
            text += &format!(
                "<project>\n<master_url>https://p{index}.example/</master_url>\n\
                 <project_name>{name}</project_name>\n{inside}\n</project>\n{behind}\n"
            );
        }
        document(&(text + "</client_state>")).attachments
    }

    fn holds(inside: &str, behind: &str) -> Vec<(Option<Processor>, HoldReason)> {
        let holds = state(&[("Alpha", inside, behind)]).remove(0).holds;
        holds.iter().map(|hold| (hold.what.processor, hold.what.reason)).collect()
    }

    fn task(class: &str, received: u32, more: &str) -> String {
        format!(
            "<result><version_num>100</version_num><plan_class>{class}</plan_class>\n\
             <received_time>{received}</received_time>{more}</result>\n"
        )
    }

    #[test]
    fn each_project_keeps_its_own_name_and_switches() {
        let projects = state(&[("R&amp;D (beta)", "<dont_request_more_work/>", ""), ("", "", "")]);
        let read: Vec<_> =
            projects.iter().map(|one| (one.label().unwrap(), one.holds.len())).collect();
        assert_eq!(read, [("R&D (beta)", 1), ("p1.example", 0)]);
    }

    #[test]
    fn switches_and_back_offs_are_holds() {
        let back_off = |seconds| {
            format!(
                "<rsc_backoff_interval><name>NVIDIA</name><value>{seconds}</value></rsc_backoff_interval>"
            )
        };
        for (inside, processor, reason) in [
            ("<suspended_via_gui/>", None, HoldReason::ProjectSuspended),
            ("<nrpc_failures>3</nrpc_failures>", None, HoldReason::RequestsFailing { count: 3 }),
            ("<no_rsc_apps>NVIDIA</no_rsc_apps>", Some(NVIDIA), HoldReason::NoApps),
            ("<no_rsc_pref>CPU</no_rsc_pref>", Some(Processor::Cpu), HoldReason::Preferences),
            ("<no_rsc_ams>NVIDIA</no_rsc_ams>", Some(NVIDIA), HoldReason::AccountManager),
            ("<no_rsc_config>NVIDIA</no_rsc_config>", Some(NVIDIA), HoldReason::Excluded),
            (&back_off(600), Some(NVIDIA), HoldReason::BackedOff { seconds: Some(600) }),
        ] {
            assert_eq!(holds(inside, ""), [(processor, reason)]);
        }
        assert_eq!(holds(&format!("<nrpc_failures>0</nrpc_failures>{}", back_off(0)), ""), []);
    }

    #[test]
    fn a_value_that_is_cut_off_is_no_hold() {
        let start = "<client_state>\n<project>\n<master_url>https://p.example/</master_url>\n";
        for end in ["<no_rsc_pref>CP", "<num_retries>2</num_retries><is_upload>1"] {
            assert!(document(&format!("{start}{end}")).attachments[0].holds.is_empty(), "{end}");
        }
    }

    #[test]
    fn tasks_and_transfers_can_hold_their_project() {
        let transfer = |is_upload| {
            format!(
                "<file><persistent_file_xfer><num_retries>2</num_retries><is_upload>{is_upload}</is_upload></persistent_file_xfer></file>"
            )
        };
        let uploads = |count| task("", 1, "<state>4</state>").repeat(count);
        assert_eq!(holds("", &transfer(0)), [(None, HoldReason::DownloadStalled)]);
        assert_eq!(holds("", &(transfer(1) + &uploads(2))), []);
        assert_eq!(holds("", &uploads(3)), [(None, HoldReason::UploadsStuck)]);
        assert_eq!(
            holds("", &task("", 1, "<suspended_via_gui/>")),
            [(None, HoldReason::TaskSuspended)]
        );
        assert_eq!(holds("", &task("", 1, "<stderr_out><suspended_via_gui/></stderr_out>")), []);
    }

    #[test]
    fn the_queue_tells_the_newest_tasks_from_the_older() {
        let tasks =
            [VERSIONS, &task("opencl_nvidia", 100, ""), &task("cuda_on_cpu", 200, "")].concat();
        let queue = state(&[("Alpha", "", &tasks)]).remove(0).queue.unwrap().what;
        assert_eq!(
            (queue.held, queue.newest),
            (vec![NVIDIA, Processor::Cpu], vec![Processor::Cpu])
        );
        assert_eq!(queue.gpu_class_on_cpu.as_deref(), Some("cuda_on_cpu"));
    }

    #[test]
    fn a_task_for_a_missing_gpu_is_no_gpu_work() {
        let project =
            state(&[("Alpha", "", &[VERSIONS, &task("opencl_ati", 1, "")].concat())]).remove(0);
        assert!(project.event(&ProjectEvent::TasksLackGpu).is_some());
        assert_eq!(project.queue.unwrap().what.held, []);
    }

    #[test]
    fn a_reply_gives_its_messages_its_tasks_and_what_has_no_apps() {
        let text = format!(
            "<scheduler_reply><project_name>Alpha</project_name>\n\
             <message priority=\"notice\">_(\"Your BOINC client software is too old.\")</message>\n\
             <message priority=\"low\">We are moving</message>\n\
             <no_rsc_apps>ATI</no_rsc_apps>{VERSIONS}{}</scheduler_reply>",
            task("opencl_nvidia", 0, "")
        );
        let project = document(&text).attachments.remove(0);
        let details: Vec<_> =
            project.exchanges[0].details.iter().map(|one| one.what.clone()).collect();
        let said =
            [ServerMessage::ClientTooOld, ServerMessage::Unrecognised].map(Detail::ServerSaid);
        assert_eq!(details, [&said[..], &[Detail::TasksFor(NVIDIA)]].concat());
        assert_eq!(project.exchanges[0].tasks(), Some(1));
        assert_eq!(project.holds[0].what.processor, Some(Processor::Gpu(Group::Amd)));
    }
}

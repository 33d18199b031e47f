//! What `client_state.xml` and a scheduler reply say of a project and its tasks.

use super::server_message;
use super::xml::{Element, unescape};
use crate::error::{Limit, Result};
use crate::host::{
    Answer, Attachment, Detail, Exchange, Group, HoldReason, Host, Processor, ProjectEvent, Queue,
    Seen, ServerMessage, record, site,
};
use crate::source::{Span, prefix, unwrapped};

/// Tasks of one reply are stamped within this many seconds.
const SAME_REPLY: f64 = 1.0;

struct Version {
    class: String,
    number: i64,
    gpu_type: Option<String>,
}

struct Task {
    class: String,
    version_number: i64,
    received: f64,
    is_suspended: bool,
    is_uploading: bool,
    at: Span,
}

impl Version {
    fn read(version: Element) -> Self {
        Self {
            class: version.string("plan_class").unwrap_or_default(),
            number: version.integer("version_num").value().unwrap_or_default(),
            gpu_type: version.child("coproc").and_then(|need| need.string("type")),
        }
    }

    fn processor(&self) -> Processor {
        self.gpu_type.as_deref().map_or(Processor::Cpu, Processor::of_type)
    }

    fn is_gpu_class_on_cpu(&self) -> bool {
        self.gpu_type.is_none() && Group::of_class_name(&self.class).is_some()
    }
}

impl Task {
    /// A result is not parsed with the rest, because its stderr can hold anything.
    fn read(result: Element) -> Self {
        const FILES_UPLOADING: &str = "4";
        let text = result.value().unwrap_or_default();
        let (before, after) = match text.split_once("<stderr_out>") {
            Some((before, rest)) => {
                (before, rest.rsplit_once("</stderr_out>").unwrap_or_default().1)
            }
            None => (text, ""),
        };
        let field = |tag: &str| {
            let opening = format!("<{tag}>");
            let (_, rest) = before.split_once(&opening).or_else(|| after.split_once(&opening))?;
            rest.split('<').next().map(str::trim)
        };
        Self {
            class: field("plan_class").unwrap_or_default().to_owned(),
            version_number: field("version_num")
                .and_then(|number| number.parse().ok())
                .unwrap_or_default(),
            received: field("received_time").and_then(|time| time.parse().ok()).unwrap_or_default(),
            is_suspended: [before, after].iter().any(|part| part.contains("<suspended_via_gui")),
            is_uploading: field("state") == Some(FILES_UPLOADING),
            at: result.opening(),
        }
    }

    fn version<'a>(&self, versions: &'a [Version]) -> Option<&'a Version> {
        versions
            .iter()
            .find(|version| version.class == self.class && version.number == self.version_number)
    }
}

/// The state file lists each project, and behind it that project's files, versions and tasks.
pub fn projects(state: Element, host: &Host) -> Result<Vec<Attachment>> {
    let elements: Vec<_> = state.children().collect();
    let sections = elements.chunk_by(|_, next| next.name() != "master_url");
    let attachments: Vec<_> = sections
        .filter(|section| section[0].name() == "master_url")
        .map(|section| project(section, host))
        .collect();
    Limit::PROJECTS.check(attachments.len())?;
    Ok(attachments)
}

fn name(element: Option<Element>) -> Option<String> {
    let name = unwrapped(&unescape(prefix(element?.value()?, 200)));
    // A name with markup in it is the wreck of several elements.
    (!name.is_empty() && name.len() <= 80 && !name.contains(['<', '>'])).then_some(name)
}

fn number(element: Element) -> f64 {
    element.value().and_then(|value| value.parse().ok()).unwrap_or_default()
}

fn project(section: &[Element], host: &Host) -> Attachment {
    let all =
        |tag: &'static str| section.iter().copied().filter(move |element| element.name() == tag);
    let mut attachment = Attachment {
        name: name(all("project_name").next()),
        url: section[0].value().and_then(site),
        is_anonymous: all("anonymous_platform").next().is_some(),
        ..Attachment::default()
    };
    let mut retries = 0.0;
    // A value that is cut off could have named any processor, or been any number.
    for &element in section.iter().filter(|element| element.value().is_some()) {
        let named = || element.value().map(Processor::of_type);
        let (processor, reason) = match element.name() {
            "suspended_via_gui" => (None, HoldReason::ProjectSuspended),
            "dont_request_more_work" => (None, HoldReason::NoNewTasks),
            "no_rsc_apps" => (named(), HoldReason::NoApps),
            "no_rsc_pref" => (named(), HoldReason::Preferences),
            "no_rsc_ams" => (named(), HoldReason::AccountManager),
            "no_rsc_config" => (named(), HoldReason::Excluded),
            "nrpc_failures" if number(element) > 0.0 => {
                (None, HoldReason::RequestsFailing { count: number(element) as i64 })
            }
            "rsc_backoff_interval" => {
                let seconds = element.real("value").value().filter(|&seconds| seconds > 0.0);
                let (Some(name), Some(seconds)) = (element.string("name"), seconds) else {
                    continue;
                };
                (
                    Some(Processor::of_type(&name)),
                    HoldReason::BackedOff { seconds: Some(seconds as i64) },
                )
            }
            "num_retries" => {
                retries = number(element);
                continue;
            }
            "is_upload" if retries > 0.0 && number(element) == 0.0 => {
                (None, HoldReason::DownloadStalled)
            }
            _ => continue,
        };
        attachment.hold(processor, reason, Some(element.span()));
    }
    let versions: Vec<_> = all("app_version").take(1000).map(Version::read).collect();
    let tasks: Vec<_> = all("result").map(Task::read).collect();
    add_tasks(&mut attachment, &tasks, &versions, host);
    attachment
}

fn add_tasks(attachment: &mut Attachment, tasks: &[Task], versions: &[Version], host: &Host) {
    let Some(newest) = tasks.iter().max_by(|a, b| a.received.total_cmp(&b.received)) else {
        return;
    };
    if let Some(suspended) = tasks.iter().find(|task| task.is_suspended) {
        attachment.hold(None, HoldReason::TaskSuspended, Some(suspended.at));
    }
    let counts = host.coprocs.iter().map(|gpu| &gpu.count).chain([&host.machine.cpus]);
    let most_uploads =
        counts.filter_map(|count| count.value()).max().map(|most| most.saturating_mul(2));
    let uploads: Vec<_> = tasks.iter().filter(|task| task.is_uploading).collect();
    if most_uploads.is_some_and(|most| most > 0 && uploads.len() as i64 > most) {
        attachment.hold(None, HoldReason::UploadsStuck, Some(uploads[0].at));
    }
    let mut queue = Queue::default();
    for task in tasks {
        let Some(version) = task.version(versions) else { continue };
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
        if version.is_gpu_class_on_cpu() {
            queue.gpu_class_on_cpu = Some(prefix(&version.class, 80).to_owned());
        }
    }
    attachment.queue = Some(Seen { what: queue, at: Some(newest.at) });
}

fn add_once(list: &mut Vec<Processor>, processor: Processor) {
    if !list.contains(&processor) {
        list.push(processor);
    }
}

pub fn reply(reply: Element) -> Attachment {
    let versions: Vec<_> = reply.all("app_version").take(1000).map(Version::read).collect();
    let tasks: Vec<_> = reply.all("result").map(Task::read).collect();
    let count = (reply.is_whole() || !tasks.is_empty()).then_some(tasks.len() as i64);
    let mut exchange = Exchange {
        answer: Answer::Replied { tasks: count },
        at: Some(reply.opening()),
        ..Exchange::default()
    };
    for message in reply.all("message") {
        let Some(text) = message.value() else { continue };
        let message_kind = server_message::recognise(&unescape(text));
        exchange.note(
            Detail::ServerSaid(message_kind.unwrap_or(ServerMessage::Unrecognised)),
            Some(message.span()),
        );
    }
    for task in &tasks {
        let Some(version) = task.version(&versions) else { continue };
        exchange.note(Detail::TasksFor(version.processor()), Some(task.at));
        if version.is_gpu_class_on_cpu() {
            let class = prefix(&version.class, 80).to_owned();
            exchange.note(Detail::ReservesNoGpu { class, gpu_type: String::new() }, Some(task.at));
        }
    }
    let has_gpu_version = versions.iter().any(|version| version.gpu_type.is_some());
    if reply.is_whole() && !versions.is_empty() && !has_gpu_version {
        exchange.note(Detail::NothingFor(Processor::AnyGpu), Some(reply.opening()));
    }
    let mut attachment = Attachment {
        name: name(reply.child("project_name")),
        url: reply.child("master_url").and_then(Element::value).and_then(site),
        exchanges: vec![exchange],
        ..Attachment::default()
    };
    for flag in reply.all("no_rsc_apps") {
        if let Some(name) = flag.value() {
            attachment.hold(Some(Processor::of_type(name)), HoldReason::NoApps, Some(flag.span()));
        }
    }
    attachment
}

#[cfg(test)]
mod tests {
    use super::*;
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

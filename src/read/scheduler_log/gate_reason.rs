//! Why no task was sent, other than by a plan class. Only numbers are taken from a line, since its
//! texts can be an account key or a job's name.

use crate::host::ServerMessage::{self, *};
use crate::read::server_message;
use crate::read::template::Forms;

#[rustfmt::skip]
static OF_REQUEST: Forms<ServerMessage> = Forms::new(&[
    // These come with no `Request:` line.
    ("Can't parse config.xml", |_| Some(ServerError)),
    ("Can't attach shmem", |_| Some(ServerError)),
    ("Unacceptable OS ", |_| Some(OsBanned)),
    ("Unacceptable CPU ", |_| Some(CpuBanned)),
    ("[HOST#{}] Wrong client version from user", |_| Some(ClientTooOld)),
    ("[HOST#{}] Bad authenticator", |_| Some(BadAccountKey)),
    ("No work - skipping DB access", |_| Some(NoJobs)),
    ("BUDA app: ", |_| Some(BudaFileSkipped)),
    ("BUDA variant: ", |_| Some(BudaFileSkipped)),

    ("[HOST#{}] platform '{}' not found", |values| Some(server_message::platform(values.text(1)))),
    ("Not sending work because unknown HR class", |_| Some(NoRedundancyClass)),
    ("Not sending work. Last request too recent. Please wait {} seconds", |values| Some(TooRecent { seconds: values.integer(0) })),
    ("choose_buda_variant(): no BUDA app", |_| Some(BudaAppUnknown)),
    ("[debug_send_job] no usable BUDA variant", |_| Some(NoBudaVariant)),
    ("[send] No jobs in shmem cache", |_| Some(NoJobs)),
    ("[send] No disk space available", |_| Some(NoDiskSpace)),
    ("[send] user project preferences job limit exceeded", |_| Some(InProgressLimit)),
    ("[send] config.xml max_jobs_in_progress limit exceeded", |_| Some(InProgressLimit)),
    ("[send] don't need more work", |_| Some(SearchSkipped)),
    ("[version] {} version < min version", |_| Some(AppInfoLacksVersion)),
]);

/// "not reliable" and "is failing on" are not here: neither keeps ordinary jobs from a host.
#[rustfmt::skip]
static OF_VERSION: Forms<ServerMessage> = Forms::new(&[
    ("daily quota exceeded: {} >= {}", |values| Some(DailyQuota { tasks: values.integer(1)? })),
    ("daily HAV quota exceeded", |_| Some(QuotaUsed)),
    ("jobs in progress limit exceeded", |_| Some(InProgressLimit)),
    ("client version {} < min core version", |_| Some(ClientTooOld)),
    ("client version {} > max core version", |_| Some(ClientTooNew)),
]);

#[rustfmt::skip]
static OF_JOB: Forms<ServerMessage> = Forms::new(&[
    ("app not selected for job", |_| Some(AppNotSelected)),
    ("can't send job {} for beta app to non-beta user", |_| Some(BetaNotAllowed)),
    ("[WU#{}] deadline miss {} > {}", |values| Some(DeadlineMissed { needed_seconds: values.integer(1)?, allowed_seconds: values.integer(2)? })),
    ("[WU#{}] needs {}MB RAM; [HOST#{}] has {}MB, {}MB usable", |values| Some(Memory { needed_mb: values.number(1)?, available_mb: values.number(4)? })),
    ("[HOST#{}] host is of unknown class in HR type", |_| Some(NoRedundancyClass)),
]);

/// What holds for every processor, and what the volunteer was told.
pub fn of_request(line: &str) -> Option<ServerMessage> {
    match line.split_once("] MSG(") {
        Some((_, message)) => server_message::recognise(message.split_once(')')?.1),
        None => OF_REQUEST.recognise(line),
    }
}

/// `words` follow `[AV#n]`.
pub fn of_version(words: &str) -> Option<ServerMessage> {
    OF_VERSION.recognise(words)
}

/// `words` follow `[send_job]`.
pub fn of_job(words: &str) -> Option<ServerMessage> {
    OF_JOB.recognise(words)
}

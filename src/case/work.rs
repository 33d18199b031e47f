//! What work the host asks for, where no request tells.

use crate::host::{Attachment, Fact, Fill, Host, Processor};
use crate::source::Span;

/// An exchange of a log that names what it asks for.
struct LoggedRequest<'a> {
    asked: &'a [Processor],
    at: Option<Span>,
}

fn latest_first(attachment: &Attachment) -> impl Iterator<Item = LoggedRequest<'_>> {
    attachment.exchanges.iter().rev().filter_map(|exchange| {
        let asked = exchange.asked.as_deref()?;
        let is_specific = !asked.is_empty() && !asked.contains(&Processor::AnyGpu);
        is_specific.then_some(LoggedRequest { asked, at: exchange.at })
    })
}

/// Without a request at hand, the log tells what the client asks this project for.
pub fn take_request_from(attachment: &Attachment, host: &mut Host) {
    let has_request = host.requested().is_some();
    if attachment.is_anonymous && !has_request && !host.is_anonymous() {
        host.machine.os = Fact::maybe(host.os());
        host.machine.platform = Fact::inferred("anonymous".to_owned());
    }
    let requests = || latest_first(attachment);
    let for_gpu =
        requests().find(|request| request.asked.iter().any(|processor| processor.is(None)));
    let Some(request) = for_gpu.or(requests().next()) else { return };
    let told = |wish| request.at.map_or(Fact::inferred(wish), |at| Fact::seen(wish, at));

    let wants_cpu = request.asked.contains(&Processor::Cpu);
    let work = &mut host.work;
    work.declines_all.fill_from(&told(false));
    work.wants_cpu_seconds.fill_from(&told(wants_cpu));
    work.wants_cpu_instances.fill_from(&told(wants_cpu));
    // On the anonymous platform, work_req_seconds holds the largest request of any processor.
    work.wants_any_seconds.fill_from(&told(wants_cpu || attachment.is_anonymous));
    for card in &mut host.coprocs {
        let gpu = Processor::Gpu(card.group);
        let wish = told(requests().any(|request| request.asked.contains(&gpu)));
        card.wants_seconds.fill_from(&wish);
        card.wants_instances.fill_from(&wish);
    }
}

/// A host that has run out of tasks, and asks for all kinds.
pub fn make_idle(host: &mut Host) {
    ask_for_work(host, true);
    host.room.tasks = Fact::assumed(Vec::new());
    host.room.backlogs = Fact::assumed(Vec::new());
}

/// For every processor, or for none.
pub fn ask_for_work(host: &mut Host, asks: bool) {
    let work = &mut host.work;
    work.declines_all = Fact::assumed(false);
    work.wants_any_seconds = Fact::assumed(asks);
    work.wants_cpu_seconds = Fact::assumed(asks);
    work.wants_cpu_instances = Fact::assumed(asks);
    for coproc in &mut host.coprocs {
        coproc.wants_seconds = Fact::assumed(asks);
        coproc.wants_instances = Fact::assumed(asks);
    }
}

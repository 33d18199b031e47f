//! One computer, as all projects see it.

use super::{
    Coproc, Event, Fact, Gpu, Group, History, HostEvent, Inventory, Machine, Os, Processor, Room,
    Task, Version, Work, any, record,
};
use crate::source::Span;

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Host {
    pub machine: Machine,
    pub work: Work,
    pub room: Room,
    /// What the client reports, in request order.
    pub coprocs: Vec<Coproc>,
    /// The groups for which `coprocs` is the whole truth.
    pub listed: Vec<Group>,
    /// Physical devices, where the input shows more than `coprocs` does.
    pub gpus: Vec<Gpu>,
    pub inventory: Option<Inventory>,
    /// The client's list is from a file that may be older than the inventory.
    pub prefers_inventory: bool,
    pub task: Option<Task>,
    pub events: Vec<Event>,
    pub history: History,
}

impl Host {
    pub fn coproc(&self, group: Group) -> Option<&Coproc> {
        self.coprocs.iter().find(|coproc| coproc.group == group)
    }

    /// The coprocessors and then the physical devices, so one GPU may come twice.
    pub fn all_cards(&self) -> impl Iterator<Item = &Coproc> {
        self.coprocs.iter().chain(self.gpus.iter().map(|gpu| &gpu.card))
    }

    /// Whether drivers were asked, and CUDA not among them, on a system that can have it.
    pub fn leaves_cuda_open(&self) -> bool {
        let is_unasked = self.inventory.as_ref().is_some_and(|inventory| inventory.cuda.is_none());
        is_unasked && self.os() != Some(Os::Macos) && !self.coprocs.iter().any(Coproc::is_apple)
    }

    pub fn lists_all(&self) -> bool {
        Group::ALL.iter().all(|group| self.listed.contains(group))
    }

    /// Whether the input rules out any further coprocessor of this group.
    pub fn is_settled(&self, group: Group) -> bool {
        let has_no_apple_group = || {
            self.machine.client.value().is_some_and(|client| client < Version::APPLE_GROUP)
                || self
                    .coprocs
                    .iter()
                    .any(|coproc| coproc.group == Group::Other && coproc.is_apple())
        };
        self.listed.contains(&group) || group == Group::AppleGpu && has_no_apple_group()
    }

    pub fn os(&self) -> Option<Os> {
        let machine = &self.machine;
        let mut names = [&machine.os_name, &machine.platform].into_iter().filter_map(Fact::text);
        machine.os.value().or_else(|| names.find_map(Os::named_in))
    }

    /// Whether the client lists only built-in graphics, beside which a card of these makes could be.
    pub fn may_hide_card_of(&self, groups: &[Group]) -> bool {
        self.os() != Some(Os::Macos)
            && self.coprocs.iter().all(|gpu| gpu.group == Group::IntelGpu)
            && !groups.contains(&Group::IntelGpu)
            && groups.iter().any(|group| matches!(group, Group::Nvidia | Group::Amd))
    }

    pub fn may_lack_rosetta(&self) -> bool {
        self.saw(&HostEvent::NoRosetta) || self.saw(&HostEvent::RosettaCheckFailed)
    }

    pub fn is_anonymous(&self) -> bool {
        self.machine.platform.text() == Some("anonymous")
    }

    pub fn event(&self, what: &HostEvent) -> Option<&Event> {
        self.events.iter().find(|event| event.what == *what)
    }

    pub fn saw(&self, what: &HostEvent) -> bool {
        self.event(what).is_some()
    }

    pub fn record(&mut self, what: HostEvent, at: Option<Span>) {
        record(&mut self.events, what, at);
    }

    /// Whether the client has a GPU of this type; `None` if the input does not list them all.
    pub fn has_type(&self, name: &str) -> Option<bool> {
        let has = self.coprocs.iter().any(|coproc| coproc.is_of_type(name));
        (has || self.is_settled(Group::of_type(name))).then_some(has)
    }

    /// What its scheduler request asks for, if the input tells of every processor.
    pub fn requested(&self) -> Option<Vec<Processor>> {
        let mut requested = Vec::new();
        if any([self.work.wants_cpu_seconds.value(), self.work.wants_cpu_instances.value()])? {
            requested.push(Processor::Cpu);
        }
        for card in self.all_cards() {
            if any([card.wants_seconds.value(), card.wants_instances.value()]) == Some(true) {
                requested.push(Processor::Gpu(card.group));
            }
        }
        requested.dedup();
        Some(requested)
    }
}

//! What a client would tell a task that it gives a certain GPU.

use super::hardware::{Card, Hardware};
use super::lookup::{CLIENT_WRITES_INDEX, Call};
use crate::host::{Coproc, Group, Host, Task, Version};

const CLIENT_WRITES_TYPE: Version = Version(6, 13, 4);

pub struct Assignment<'a> {
    /// The client's account of the GPU.
    pub seen_as: &'a Coproc,
    pub call: Call,
}

/// Where the client tells a task to look.
#[derive(Clone, Copy, Default)]
struct Place {
    /// `gpu_opencl_dev_index`
    index: i64,
    /// `gpu_device_num`
    number: i64,
}

pub struct Assigner<'a> {
    pub host: &'a Host,
    pub hardware: &'a Hardware,
    pub app_device: Option<i64>,
}

impl<'a> Assigner<'a> {
    /// One entry for each card; `None` for those that the client does not report.
    pub fn by_card(&self) -> Vec<Option<Assignment<'a>>> {
        let cards = &self.hardware.cards;
        let accounts: Vec<_> = cards.iter().map(|card| self.account_of(card)).collect();
        let assign = |(at, card): (usize, &Card)| {
            let seen_as = accounts[at]?;
            let place = self.place(card, seen_as.group, &accounts[..at]);
            Some(Assignment { seen_as, call: self.call(seen_as.group, vendor(card), place) })
        };
        cards.iter().enumerate().map(assign).collect()
    }

    /// `accounts` are those of the cards before this one.
    fn place(&self, card: &Card, group: Group, accounts: &[Option<&Coproc>]) -> Place {
        let mut place = Place::default();
        if !self.hardware.is_listing {
            return place;
        }
        for (earlier, account) in self.hardware.cards.iter().zip(accounts) {
            let is_in_group = account.is_some_and(|account| account.group == group);
            if group == Group::Other {
                place.index += i64::from(is_in_group && vendor(earlier) == vendor(card));
            } else {
                place.index +=
                    i64::from(earlier.platform == card.platform && earlier.is_scheduled());
                place.number += i64::from(is_in_group);
            }
        }
        place
    }

    /// The call for each coprocessor's best device.
    pub fn by_coproc(&self, by_card: &[Option<Assignment>]) -> Vec<Call> {
        let mut free: Vec<_> = self.hardware.cards.iter().zip(by_card).collect();
        let mut calls = Vec::new();
        for (position, coproc) in self.host.coprocs.iter().enumerate() {
            let own = free.iter().position(|(card, _)| match card.stands_for {
                Some(stands_for) => stands_for == position,
                None => is_same(coproc, card),
            });
            calls.push(match own.map(|at| free.remove(at)) {
                Some((_, Some(assignment))) => assignment.call.clone(),
                _ => self.without_card(coproc),
            });
        }
        calls
    }

    pub fn for_task(&self, task: &Task) -> Call {
        let gpu_type = task.gpu_type.text();
        let is_its_type =
            |coproc: &Coproc| written_type(coproc.group, coproc.opencl.vendor.text()) == gpu_type;
        let has_stand_in = !self.hardware.is_listing && self.host.coprocs.iter().any(is_its_type);
        Call {
            gpu_type: gpu_type.map(str::to_owned),
            index: task.opencl_index.value(),
            number: task.device_number.value(),
            client: self.host.machine.client.value(),
            type_argument: Group::Other,
            command_line: self
                .app_device
                .map(|number| format!("--device {number}"))
                .unwrap_or_default(),
            ignores_position: !self.hardware.is_listing,
            sees_all: self.hardware.is_whole || has_stand_in,
        }
    }

    /// For a coprocessor that OpenCL does not list, or not under a name that the client uses.
    pub fn without_card(&self, coproc: &Coproc) -> Call {
        let vendor = coproc.opencl.vendor.text().or(coproc.is_apple().then_some("Apple"));
        Call { ignores_position: true, ..self.call(coproc.group, vendor, Place::default()) }
    }

    fn call(&self, group: Group, vendor: Option<&str>, Place { index, number }: Place) -> Call {
        let client = self.host.machine.client.value().unwrap_or(Version::NEWEST_CLIENT);
        let writes_type = client >= CLIENT_WRITES_TYPE;
        let gpu_type = if writes_type { written_type(group, vendor) } else { Some("") };
        Call {
            gpu_type: gpu_type.map(str::to_owned),
            index: Some(if client >= CLIENT_WRITES_INDEX { index } else { -1 }),
            number: Some(if writes_type { number } else { -1 }),
            client: Some(client),
            type_argument: group,
            command_line: format!("--device {}", self.app_device.unwrap_or(number)),
            ignores_position: !self.hardware.is_listing,
            sees_all: self.hardware.is_whole || !self.hardware.is_listing,
        }
    }

    fn account_of(&self, card: &Card) -> Option<&'a Coproc> {
        let Host { gpus, coprocs, .. } = self.host;
        match card.stands_for {
            Some(position) => coprocs.get(position),
            None => {
                gpus.iter().map(|gpu| &gpu.card).chain(coprocs).find(|coproc| is_same(coproc, card))
            }
        }
    }
}

/// A GPU outside the named groups is scheduled under its name, but sought under its vendor.
fn written_type(group: Group, vendor: Option<&str>) -> Option<&str> {
    if group == Group::Other { vendor } else { Some(group.type_name()) }
}

fn vendor(card: &Card) -> Option<&str> {
    card.device.opencl.vendor.text().map(as_the_client_keeps)
}

/// The client passes texts through an XML file, unescaped.
fn as_the_client_keeps(text: &str) -> &str {
    let text = crate::source::prefix(text, 256);
    text.split('<').next().unwrap_or(text).trim()
}

pub fn is_same(coproc: &Coproc, card: &Card) -> bool {
    let names = [&card.device.opencl.name, &card.device.extras.board_name];
    let mut names = names.into_iter().filter_map(|name| name.text().map(as_the_client_keeps));
    let may_share_vendor = match (coproc.opencl.vendor.text(), vendor(card)) {
        (Some(one), Some(other)) => one == other,
        _ => true,
    };
    card.is_scheduled()
        && may_share_vendor
        && names.any(|name| name == coproc.name() || Some(name) == coproc.opencl.name.text())
}

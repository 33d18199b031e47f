//! Keeps the result of earlier work from overwriting that of later work.

use leptos::prelude::*;

#[derive(Clone, Copy, Default)]
pub struct Latest(StoredValue<u32>);

#[derive(Clone, Copy)]
pub struct Run {
    latest: Latest,
    number: u32,
}

impl Latest {
    /// Every run before it is then out of date.
    pub fn start(self) -> Run {
        self.0.update_value(|number| *number += 1);
        Run { latest: self, number: self.0.get_value() }
    }
}

impl Run {
    pub fn is_latest(self) -> bool {
        self.latest.0.get_value() == self.number
    }
}

//! When a table was made, as far as its last contacts tell. The core has no clock to ask.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::source::Sorting;

pub const DAY: u32 = 24 * 60 * 60;
const YEAR: u32 = 365 * DAY;
/// Fewer rows than this can be told to lie in the future.
const MOST_KEPT: usize = 1000;

#[derive(Default)]
pub struct Contacts {
    /// The oldest of these is on top.
    newest: BinaryHeap<Reverse<u32>>,
    count: usize,
}

pub struct Present {
    pub time: u32,
    /// How many contacts lie after it.
    pub future_contacts: usize,
}

impl Contacts {
    pub fn add(&mut self, time: u32) {
        self.count += 1;
        if time >= self.earliest_present() {
            self.newest.push(Reverse(time));
        }
        if self.newest.len() > MOST_KEPT {
            self.newest.pop();
        }
    }

    /// Whatever is still added, the present will not be before this.
    pub fn earliest_present(&self) -> u32 {
        match self.newest.peek() {
            Some(&Reverse(time)) if self.newest.len() >= MOST_KEPT => time,
            _ => 0,
        }
    }

    /// The newest contact, apart from a minority that lies over a year after all the others.
    /// Those come from a wrong clock or an edit, and would make every real host look inactive.
    pub fn present(&self) -> Present {
        let mut times: Vec<_> = self.newest.iter().map(|time| time.0).collect();
        times.order_by_key(|&time| Reverse(time));
        let is_minority = |newer: usize| 2 * newer < self.count;
        let future_contacts = (1..times.len())
            .rfind(|&newer| is_minority(newer) && times[newer - 1] - times[newer] > YEAR)
            .unwrap_or(0);
        Present { time: times.get(future_contacts).copied().unwrap_or(0), future_contacts }
    }
}

#[test]
fn only_a_minority_far_ahead_is_in_the_future() {
    let present = |years: &[u32]| {
        let mut contacts = Contacts::default();
        for year in years {
            contacts.add(year * YEAR);
        }
        let present = contacts.present();
        (present.time / YEAR, present.future_contacts)
    };
    assert_eq!(present(&[56, 68, 56, 60, 56]), (56, 2));
    assert_eq!(present(&[56, 0, 56]), (56, 0));
    assert_eq!(present(&[vec![68], vec![55; MOST_KEPT], vec![56; MOST_KEPT]].concat()), (56, 1));
}

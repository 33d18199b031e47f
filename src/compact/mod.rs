//! Sorting and JSON without a copy of the machinery for each type, which keeps the page small.

pub mod json;

use std::cmp::Ordering;

pub trait OrderBy<T> {
    /// Like `sort_by_key`.
    fn order_by<K: Ord>(&mut self, key: impl Fn(&T) -> K);
}

impl<T> OrderBy<T> for [T] {
    fn order_by<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        for (a, b) in swaps(self.len(), &|a, b| key(&self[a]).cmp(&key(&self[b]))) {
            self.swap(a, b);
        }
    }
}

/// The exchanges that put the items in a stable order.
fn swaps(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<(usize, usize)> {
    let mut sources: Vec<_> = (0..length).collect();
    sources.sort_unstable_by(|&a, &b| compare(a, b).then(a.cmp(&b)));
    let mut swaps = Vec::new();
    for start in 0..length {
        let mut place = start;
        while sources[place] != start {
            let source = std::mem::replace(&mut sources[place], place);
            swaps.push((place, source));
            place = source;
        }
        sources[place] = place;
    }
    swaps
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn it_orders_as_the_standard_sort_does(mut items: Vec<(u8, u8)>) {
        let mut expected = items.clone();
        expected.sort_by_key(|item| item.0 % 8);
        items.order_by(|item| item.0 % 8);
        assert_eq!(items, expected);
    }
}

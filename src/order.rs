//! Sorting through one copy of the algorithm. The standard library's is compiled anew for each closure, and those copies
//! were a sixth of this crate's code and build time.

use std::cmp::Ordering;

pub trait OrderBy<T> {
    /// As `sort_by_cached_key`: stable, and each key is made once.
    fn order_by<K: Ord>(&mut self, key: impl FnMut(&T) -> K);
}

impl<T> OrderBy<T> for [T] {
    fn order_by<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        let keys: Vec<K> = self.iter().map(key).collect();
        sort(keys.len(), &|one, other| keys[one].cmp(&keys[other]), &mut |one, other| self.swap(one, other));
    }
}

/// `compare` takes the positions from before any swap.
#[inline(never)]
fn sort(count: usize, compare: &dyn Fn(usize, usize) -> Ordering, swap: &mut dyn FnMut(usize, usize)) {
    let mut sources: Vec<usize> = (0..count).collect();
    sources.sort_by(|one, other| compare(*one, *other));
    // Goes round each cycle of the permutation. A place that has its item becomes its own source.
    for start in 0..count {
        let mut place = start;
        while sources[place] != start {
            let source = std::mem::replace(&mut sources[place], place);
            swap(place, source);
            place = source;
        }
        sources[place] = place;
    }
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn agrees_with_the_standard_sort(mut pairs: Vec<(bool, u8)>) {
        let mut expected = pairs.clone();
        expected.sort_by_key(|(_, number)| number % 5);
        pairs.order_by(|(_, number)| number % 5);
        assert_eq!(pairs, expected);
    }
}

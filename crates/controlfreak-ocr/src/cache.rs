//! Caches a network's results by the pixels it was given, wherever on the screen they are.

use std::collections::HashMap;
use std::mem;
use std::sync::Arc;

use controlfreak_core::Result;
use parking_lot::Mutex;
use sha2::{Digest, Sha256};

/// What an entry costs apart from its items.
const ENTRY_BYTES: usize = 128;

/// SHA-256, so that a web page cannot draw pixels that collide with other text.
type Key = [u8; 32];

/// Holds at most twice `budget` bytes. An entry is dropped once `budget` bytes of others have been
/// used since it was.
pub(crate) struct Cache<T> {
    budget: usize,
    generations: Mutex<Generations<T>>,
}

struct Generations<T> {
    young: HashMap<Key, Arc<[T]>>,
    young_bytes: usize,
    old: HashMap<Key, Arc<[T]>>,
}

impl<T> Cache<T> {
    pub(crate) fn new(budget: usize) -> Self {
        let generations =
            Generations { young: HashMap::new(), young_bytes: 0, old: HashMap::new() };
        Self { budget, generations: Mutex::new(generations) }
    }

    /// The result for an image with rows of `width` bytes, from `compute` if it is not known.
    pub(crate) fn get_or(
        &self,
        width: usize,
        pixels: &[u8],
        compute: impl FnOnce() -> Result<Vec<T>>,
    ) -> Result<Arc<[T]>> {
        let key =
            Sha256::new_with_prefix(width.to_le_bytes()).chain_update(pixels).finalize().into();
        let old = {
            let mut generations = self.generations.lock();
            if let Some(known) = generations.young.get(&key) {
                return Ok(Arc::clone(known));
            }
            generations.old.remove(&key)
        };
        let items = old.map_or_else(|| compute().map(Arc::from), Ok)?;
        self.insert(key, Arc::clone(&items));
        Ok(items)
    }

    fn insert(&self, key: Key, items: Arc<[T]>) {
        let bytes = ENTRY_BYTES + size_of_val(&*items);
        let mut generations = self.generations.lock();
        if generations.young_bytes + bytes > self.budget {
            generations.old = mem::take(&mut generations.young);
            generations.young_bytes = 0;
        }
        generations.young_bytes += bytes;
        generations.young.insert(key, items);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_computed(cache: &Cache<u8>, width: usize, pixel: u8) -> bool {
        let mut computed = false;
        let compute = || {
            computed = true;
            Ok(vec![pixel])
        };
        assert_eq!(*cache.get_or(width, &[pixel; 4], compute).unwrap(), [pixel]);
        computed
    }

    #[test]
    fn the_same_pixels_in_the_same_shape_are_computed_once() {
        let cache = Cache::new(4096);
        let computed = [(2, 7), (2, 7), (4, 7), (2, 8)].map(|(w, p)| is_computed(&cache, w, p));
        assert_eq!(computed, [true, false, true, true]);
    }

    #[test]
    fn what_is_in_use_outlasts_what_is_not() {
        let cache = Cache::new(4 * (ENTRY_BYTES + 1));
        assert!(is_computed(&cache, 1, 0));
        for pixel in 1..100 {
            assert!(is_computed(&cache, 1, pixel));
            assert!(!is_computed(&cache, 1, 0));
        }
        assert!(is_computed(&cache, 1, 1));
        let generations = cache.generations.lock();
        assert!(generations.young.len() + generations.old.len() <= 8);
    }
}

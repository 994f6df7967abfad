//! Caches that are bounded in entries and in bytes.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

/// How long anything that the server has seen stays usable.
pub(crate) const LIFETIME: Duration = Duration::from_mins(5);

/// The unit of the caches' limits.
pub(crate) const MEGABYTE: usize = 1_000_000;

/// The newest values, of which there are at most `ENTRIES`, in at most `BYTES`.
pub(crate) struct Recent<T, const ENTRIES: usize, const BYTES: usize> {
    /// Oldest first, each with its size.
    values: VecDeque<(T, usize)>,
}

impl<T, const ENTRIES: usize, const BYTES: usize> Default for Recent<T, ENTRIES, BYTES> {
    fn default() -> Self {
        Self { values: VecDeque::new() }
    }
}

impl<T, const ENTRIES: usize, const BYTES: usize> Recent<T, ENTRIES, BYTES> {
    /// Drops the oldest values to make room. One that is larger than `BYTES` by itself is not kept.
    pub(crate) fn push(&mut self, value: T, bytes: usize) {
        let Some(room) = BYTES.checked_sub(bytes) else { return };
        while self.values.len() >= ENTRIES || self.bytes() > room {
            self.values.pop_front();
        }
        self.values.push_back((value, bytes));
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &T> {
        self.values.iter().map(|(value, _)| value)
    }

    fn bytes(&self) -> usize {
        self.values.iter().map(|(_, bytes)| bytes).sum()
    }
}

struct Entry<T> {
    id: String,
    expires: Duration,
    value: Arc<T>,
}

/// [`Recent`] values by id, each of which expires after [`LIFETIME`].
pub(crate) struct Store<T, const ENTRIES: usize, const BYTES: usize>(
    Mutex<Recent<Entry<T>, ENTRIES, BYTES>>,
);

impl<T, const ENTRIES: usize, const BYTES: usize> Default for Store<T, ENTRIES, BYTES> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T, const ENTRIES: usize, const BYTES: usize> Store<T, ENTRIES, BYTES> {
    pub(crate) fn insert(&self, id: String, value: T, bytes: usize, now: Duration) {
        self.expire(now);
        self.0.lock().push(Entry { id, expires: now + LIFETIME, value: Arc::new(value) }, bytes);
    }

    pub(crate) fn get(&self, id: &str, now: Duration) -> Option<Arc<T>> {
        self.expire(now);
        self.0.lock().iter().find(|entry| entry.id == id).map(|entry| Arc::clone(&entry.value))
    }

    /// Frees what has expired, and says when the next entry will.
    pub(crate) fn expire(&self, now: Duration) -> Option<Duration> {
        let mut entries = self.0.lock();
        entries.values.retain(|(entry, _)| entry.expires > now);
        entries.iter().next().map(|entry| entry.expires)
    }
}

#[cfg(test)]
mod tests {
    use super::Recent;

    #[test]
    fn the_oldest_go_when_either_limit_is_reached() {
        let mut recent = Recent::<char, 3, 100>::default();
        let mut push = |value, bytes| {
            recent.push(value, bytes);
            recent.iter().collect::<String>()
        };
        let kept = [('a', 1), ('b', 1), ('c', 1), ('d', 60), ('e', 40), ('f', 101), ('g', 100)];
        let kept = kept.map(|(value, bytes)| push(value, bytes));
        assert_eq!(kept, ["a", "ab", "abc", "bcd", "de", "de", "g"]);
    }
}

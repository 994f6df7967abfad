//! A bounded cache whose entries expire.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

/// How long anything that the server has seen stays usable.
pub(crate) const LIFETIME: Duration = Duration::from_mins(5);

struct Entry<T> {
    id: String,
    expires: Duration,
    value: Arc<T>,
}

/// Keeps the newest `CAPACITY` values for [`LIFETIME`].
pub(crate) struct Store<T, const CAPACITY: usize>(Mutex<VecDeque<Entry<T>>>);

impl<T, const CAPACITY: usize> Default for Store<T, CAPACITY> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T, const CAPACITY: usize> Store<T, CAPACITY> {
    pub(crate) fn insert(&self, id: String, value: T, now: Duration) {
        self.expire(now);
        let mut entries = self.0.lock();
        if entries.len() == CAPACITY {
            entries.pop_front();
        }
        entries.push_back(Entry { id, expires: now + LIFETIME, value: Arc::new(value) });
    }

    pub(crate) fn get(&self, id: &str, now: Duration) -> Option<Arc<T>> {
        self.expire(now);
        self.0.lock().iter().find(|entry| entry.id == id).map(|entry| Arc::clone(&entry.value))
    }

    /// Frees what has expired, and says when the next entry will.
    pub(crate) fn expire(&self, now: Duration) -> Option<Duration> {
        let mut entries = self.0.lock();
        entries.retain(|entry| entry.expires > now);
        entries.front().map(|entry| entry.expires)
    }
}

//! Opaque identifiers.

use std::sync::atomic::{AtomicU64, Ordering};

/// Issues identifiers that never repeat, say nothing about what they name, and mean nothing to
/// another run of the server.
pub(crate) struct Ids {
    next: AtomicU64,
}

impl Ids {
    pub(crate) fn new(seed: u64) -> Self {
        Self { next: AtomicU64::new(seed) }
    }

    pub(crate) fn issue(&self, prefix: char) -> String {
        const MASK: u64 = (1 << 48) - 1;
        // Each step permutes 48-bit numbers, so different counts give different identifiers.
        let mut bits = self.next.fetch_add(1, Ordering::Relaxed) & MASK;
        for odd in [0x476d_1ce4_e5b9, 0x49bb_1331_11eb] {
            bits = (bits ^ (bits >> 24)).wrapping_mul(odd) & MASK;
        }
        format!("{prefix}{bits:012x}")
    }
}

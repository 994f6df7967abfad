//! Time that goes on while the machine sleeps.

use std::time::Duration;

use controlfreak_core::time::Clock;
use windows::Win32::System::Performance::{QueryPerformanceCounter, QueryPerformanceFrequency};

/// The performance counter, which Windows documents as including standby and hibernation.
pub(crate) struct PerformanceCounter;

impl Clock for PerformanceCounter {
    fn now(&self) -> Duration {
        let (mut ticks, mut per_second) = (0, 1);
        // SAFETY: both write one integer. Neither can fail.
        unsafe {
            _ = QueryPerformanceCounter(&raw mut ticks);
            _ = QueryPerformanceFrequency(&raw mut per_second);
        }
        let nanoseconds = i128::from(ticks) * 1_000_000_000 / i128::from(per_second);
        Duration::from_nanos_u128(nanoseconds.unsigned_abs())
    }
}

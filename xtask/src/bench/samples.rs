//! Repeated measurements of one thing.

use std::time::{Duration, Instant};

use anyhow::Result;

const FEWEST: usize = 3;
const MOST: usize = 200;

/// What came of measuring one thing.
pub(super) struct Samples {
    /// At least one, in ascending order.
    values: Vec<f64>,
    failures: usize,
}

impl Samples {
    /// Something that is measured once.
    pub(super) fn single(value: f64) -> Self {
        Self { values: vec![value], failures: 0 }
    }

    /// Times in milliseconds, if there are any.
    pub(super) fn of(times: &[Duration]) -> Option<Self> {
        let mut values: Vec<_> = times.iter().map(|time| time.as_secs_f64() * 1e3).collect();
        values.sort_by(f64::total_cmp);
        (!values.is_empty()).then_some(Self { values, failures: 0 })
    }

    /// Times in milliseconds. The first success warms up and is not counted, and up to `allowed_failures`
    /// runs may fail.
    pub(super) fn timed(
        budget: Duration,
        allowed_failures: usize,
        mut run: impl FnMut(usize) -> Result<Duration>,
    ) -> Result<Self> {
        let (mut runs, mut failures) = (0, 0);
        let mut succeed = || loop {
            runs += 1;
            match run(runs - 1) {
                Err(_) if failures < allowed_failures => failures += 1,
                outcome => return outcome,
            }
        };
        succeed()?;
        let (started, mut values) = (Instant::now(), Vec::new());
        while values.len() < FEWEST || (values.len() < MOST && started.elapsed() < budget) {
            values.push(succeed()?.as_secs_f64() * 1e3);
        }
        values.sort_by(f64::total_cmp);
        Ok(Self { values, failures })
    }

    pub(super) fn median(&self) -> f64 {
        let count = self.values.len();
        f64::midpoint(self.values[(count - 1) / 2], self.values[count / 2])
    }

    /// The median, and where there are several values the 95th percentile and their number.
    pub(super) fn summary(&self) -> String {
        let (median, count) = (figure(self.median()), self.values.len());
        let slow = figure(self.values[(count * 95).div_ceil(100) - 1]);
        match (count, self.failures) {
            (1, _) => median,
            (_, 0) => format!("{median} ({slow}, n={count})"),
            (_, failures) => format!("{median} ({slow}, n={count}, {failures} failed)"),
        }
    }
}

/// Formats a value with only its significant digits.
pub(super) fn figure(value: f64) -> String {
    match value.abs() {
        0.0 | 10.0.. => format!("{value:.0}"),
        1.0.. => format!("{value:.1}"),
        _ => format!("{value:.2}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_warm_up_is_left_out_of_the_median_and_the_percentile() {
        let run =
            |run: usize| Ok(Duration::from_millis(if run == 0 { 9999 } else { run as u64 * 2 }));
        assert_eq!(Samples::timed(Duration::MAX, 0, run).unwrap().summary(), "201 (380, n=200)");
        assert_eq!(Samples::timed(Duration::ZERO, 0, run).unwrap().summary(), "4.0 (6.0, n=3)");
    }

    #[test]
    fn allowed_failures_are_shown_and_one_more_fails_the_whole() {
        let every_other = |run: usize| {
            anyhow::ensure!(run % 2 == 1, "it stalled");
            Ok(Duration::from_millis(2))
        };
        let summary = Samples::timed(Duration::ZERO, 4, every_other).unwrap().summary();
        assert_eq!(summary, "2.0 (2.0, n=3, 4 failed)");
        assert!(Samples::timed(Duration::ZERO, 3, every_other).is_err());
    }
}

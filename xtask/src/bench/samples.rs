//! Repeated measurements of one thing.

use std::time::{Duration, Instant};

use anyhow::Result;

const FEWEST: usize = 3;
const MOST: usize = 200;

/// At least one value, in ascending order.
pub(super) struct Samples(Vec<f64>);

impl Samples {
    /// Something that is measured once.
    pub(super) fn single(value: f64) -> Self {
        Self(vec![value])
    }

    /// Times in milliseconds. Run 0 warms up and is not counted.
    pub(super) fn timed(
        budget: Duration,
        mut run: impl FnMut(usize) -> Result<Duration>,
    ) -> Result<Self> {
        run(0)?;
        let (started, mut values) = (Instant::now(), Vec::new());
        while values.len() < FEWEST || (values.len() < MOST && started.elapsed() < budget) {
            values.push(run(values.len() + 1)?.as_secs_f64() * 1e3);
        }
        values.sort_by(f64::total_cmp);
        Ok(Self(values))
    }

    pub(super) fn median(&self) -> f64 {
        f64::midpoint(self.0[(self.0.len() - 1) / 2], self.0[self.0.len() / 2])
    }

    /// The median, and where there are several values the 95th percentile and their number.
    pub(super) fn summary(&self) -> String {
        let (median, count) = (figure(self.median()), self.0.len());
        if count == 1 {
            return median;
        }
        format!("{median} ({}, n={count})", figure(self.0[(count * 95).div_ceil(100) - 1]))
    }
}

/// A value with no more digits than mean something.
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
        assert_eq!(Samples::timed(Duration::MAX, run).unwrap().summary(), "201 (380, n=200)");
        assert_eq!(Samples::timed(Duration::ZERO, run).unwrap().summary(), "4.0 (6.0, n=3)");
    }
}

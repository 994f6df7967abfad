//! The result of measuring one row.

use anyhow::Result;
use controlfreak_testkit::Platform;

use super::contender::Contender;
use super::row::Row;
use super::samples::Samples;

/// One row on one platform.
pub(super) struct Outcome {
    pub(super) row: &'static Row,
    pub(super) platform: Platform,
    pub(super) ours: Result<Samples>,
    pub(super) peers: Vec<(Contender, Result<Samples>)>,
}

/// Our median beside that of the best peer.
pub(super) struct Lead {
    pub(super) ours: f64,
    pub(super) peer: Contender,
    pub(super) theirs: f64,
}

impl Lead {
    pub(super) fn ratio(&self) -> f64 {
        self.theirs / self.ours
    }
}

impl Outcome {
    pub(super) fn lead(&self) -> Option<Lead> {
        let ours = self.median()?;
        let finished = self.peers.iter().filter_map(|(peer, result)| {
            Some(Lead { ours, peer: *peer, theirs: result.as_ref().ok()?.median() })
        });
        finished.min_by(|one, other| one.theirs.total_cmp(&other.theirs))
    }

    pub(super) fn median(&self) -> Option<f64> {
        self.ours.as_ref().ok().map(Samples::median)
    }
}

//! Compares what was read with what is there.

use std::fmt;

use controlfreak_core::backend::TextLine;
use controlfreak_core::text::{self, MatchMode, Query};

use super::screen::{Label, Screen};
use crate::{Client, Desktop};

/// How many of something came out right.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    /// Those that did.
    pub right: u32,
    /// All of them.
    pub of: u32,
}

/// The sum over some screens.
#[derive(Clone, Debug, Default)]
pub struct Score {
    /// Labels in the engine's scripts that an exact search finds, at a point inside them.
    pub exact: Tally,
    /// The monospaced ones among those.
    pub monospaced: Tally,
    /// Labels in other scripts for which nothing was returned.
    pub omitted: Tally,
    /// Exact clicks, on each label's text, that would land anywhere but on that text.
    pub wrong_clicks: u32,
    /// Lines where there is no text.
    pub junk: u32,
    /// Each fault, for a person to read.
    pub faults: Vec<String>,
}

impl Tally {
    pub(super) fn add(&mut self, is_right: bool) {
        self.right += u32::from(is_right);
        self.of += 1;
    }

    /// The share that came out right.
    pub fn percent(self) -> f64 {
        100.0 * f64::from(self.right) / f64::from(self.of)
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.of {
            0 => Ok(()),
            of => write!(formatter, "{:.1}% ({} of {of})", self.percent(), self.right),
        }
    }
}

impl Score {
    /// Shows each of `screens` on `desktop`, and has `server` read it.
    #[track_caller]
    pub fn of(screens: &[Screen], desktop: &Desktop, server: &Client) -> Self {
        let mut score = Self::default();
        for screen in screens {
            score.add(&screen.labels, &screen.read(desktop, server));
        }
        score
    }

    fn add(&mut self, labels: &[Label], lines: &[TextLine]) {
        for label in labels {
            self.add_label(label, labels, lines);
        }
        for line in lines.iter().filter(|line| !labels.iter().any(|it| it.overlaps(line))) {
            self.junk += 1;
            self.faults.push(format!("{:?} is not at {:?}", line.text, line.bounds));
        }
    }

    fn add_label(&mut self, label: &Label, labels: &[Label], lines: &[TextLine]) {
        let query = Query::new(&label.text, false, MatchMode::Exact, false).expect("a label");
        let there: Vec<_> = lines.iter().filter(|line| label.overlaps(line)).collect();
        let is_right = if label.text.contains(is_in_another_script) {
            self.omitted.add(there.is_empty());
            there.is_empty()
        } else {
            let matches = text::find(lines, &query).matches;
            let is_found =
                matches.iter().any(|found| label.bounds().contains(found.bounds.centre()));
            self.exact.add(is_found);
            if label.font == "mono" {
                self.monospaced.add(is_found);
            }
            is_found
        };
        if !is_right {
            let read: Vec<_> = there.iter().map(|line| &line.text).collect();
            self.faults.push(format!("{:?} was read as {read:?}", label.text));
        }

        if let Ok((clicked, _)) = text::find_unique(lines, &query) {
            let mut same_text =
                labels.iter().filter(|it| it.text.to_lowercase() == label.text.to_lowercase());
            if !same_text.any(|other| other.bounds().contains(clicked.bounds.centre())) {
                self.wrong_clicks += 1;
                self.faults
                    .push(format!("{:?} would be clicked at {:?}", label.text, clicked.bounds));
            }
        }
    }
}

/// Cyrillic, Hebrew, Arabic or Korean.
fn is_in_another_script(character: char) -> bool {
    matches!(character, '\u{400}'..='\u{6FF}' | '\u{AC00}'..='\u{D7AF}')
}

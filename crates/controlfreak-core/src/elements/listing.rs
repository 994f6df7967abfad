//! The lines of an outline, for finding an element in them.

use std::sync::Arc;
use std::time::Duration;

use super::budget::parents;
use super::line::{Line, Quoted};
use super::read::fetch_windows;
use super::references::Entry;
use super::search::Search;
use super::snapshot::Scope;
use super::walk::{Coverage, Walk};
use super::{Cancelled, Elements, Limit, ReadText};
use crate::backend::{Sought, State, WindowFacts};
use crate::{Error, ErrorCode, Result};

/// How long one reading of the trees may take.
const READ_LIMIT: Duration = Duration::from_secs(10);

/// The most elements that an error lists.
const MOST_CANDIDATES: usize = 20;

/// The elements of some windows at one moment. They are named by their index.
pub(super) struct Listing<'a> {
    elements: &'a Elements,
    pub lines: Arc<[Line]>,
    parents: Vec<Option<usize>>,
    /// False if time ran out, or the tree changed while it was read.
    pub is_complete: bool,
    /// Whether a large page has, off screen, only what was sought.
    pub is_searched: bool,
}

impl Elements {
    /// Reads the trees of `windows`, and by OCR what they leave out, if that is available.
    pub(super) fn list(
        &self,
        windows: &[WindowFacts],
        coverage: Coverage,
        sought: Option<&Sought>,
        ocr: ReadText<'_>,
        cancelled: Cancelled<'_>,
    ) -> Result<Listing<'_>> {
        let mut walk = Walk::new(self, coverage, self.clock.now() + READ_LIMIT, cancelled);
        walk.sought = sought.cloned();
        let (trees, limits) = fetch_windows(walk, windows)?;
        let scope = Scope {
            window: windows[0].handle,
            role: None,
            name: None,
            within: None,
            include_bounds: false,
        };
        let search = Search { scope: &scope, matches: [].into() };
        let ocr = |window| match ocr(window) {
            // A popup may close at any moment.
            Err(error) if error.mismatch.is_some() => Ok(Vec::new()),
            lines => lines,
        };
        let (lines, _) = self.lines(windows, trees, &search, &ocr, &mut Vec::new(), cancelled)?;
        Ok(Listing {
            elements: self,
            parents: parents(&lines),
            lines,
            is_complete: limits.iter().all(|&limit| limit == Limit::LargePage),
            is_searched: limits.contains(&Limit::LargePage),
        })
    }
}

impl Listing<'_> {
    /// The elements that a person could see, if need be by scrolling.
    pub(super) fn shown(&self) -> impl Iterator<Item = usize> {
        // GTK calls the rows of a closed popover's table only off screen.
        let is_hidden = |it: usize| self.lines[it].states.has(State::Hidden);
        (0..self.lines.len())
            .filter(move |&it| !is_hidden(it) && !self.ancestors(it).any(is_hidden))
    }

    /// Its parent first.
    pub(super) fn ancestors(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.parents[index], |&above| self.parents[above])
    }

    pub(super) fn reference(&self, index: usize) -> String {
        self.lines[index].reference.to_string()
    }

    /// `None` if its reference has been forgotten already.
    pub(super) fn entry(&self, index: usize) -> Option<Entry> {
        self.elements.references.lock().resolve(&self.reference(index)).ok()
    }

    /// As [`with_name`], for the elements `among`.
    pub(super) fn named(
        &self,
        among: &[usize],
        name: &str,
        forms: &[fn(&str) -> String],
    ) -> Vec<usize> {
        with_name(among.iter().map(|&it| (it, self.lines[it].name.as_str())), name, forms)
    }

    /// An error that lists `candidates` as an outline does.
    pub(super) fn refusal(&self, code: ErrorCode, message: &str, candidates: &[usize]) -> Error {
        let describe = |&index: &usize| {
            let line = &self.lines[index];
            match self.context(index).filter(|_| code == ErrorCode::ElementAmbiguous) {
                Some(context) => format!("{line} by {}", Quoted(&context)),
                None => line.to_string(),
            }
        };
        let listed: Vec<_> = candidates.iter().take(MOST_CANDIDATES).map(describe).collect();
        Error::new(code, message)
            .with("candidates", listed)
            .with("candidate_count", candidates.len())
    }

    /// What tells an element from others of its name: a name in its row, or of what it is in.
    fn context(&self, index: usize) -> Option<String> {
        let row = self.entry(index)?.ancestry.row_labels;
        let above = self.ancestors(index).map(|it| &self.lines[it].name);
        let mut names = row.iter().map(|label| &label.name).chain(above);
        names.find(|name| !name.is_empty() && **name != self.lines[index].name).cloned()
    }
}

/// The indices of the `names` that are `wanted`, in the first of the `forms` in which any is.
pub(super) fn with_name<'a>(
    names: impl Iterator<Item = (usize, &'a str)>,
    wanted: &str,
    forms: &[fn(&str) -> String],
) -> Vec<usize> {
    let names: Vec<_> = names.collect();
    let in_form = |form: &fn(&str) -> String| -> Vec<_> {
        let wanted = form(wanted);
        let matching = names.iter().filter(|it| !wanted.is_empty() && form(it.1) == wanted);
        matching.map(|it| it.0).collect()
    };
    forms.iter().map(in_form).find(|found| !found.is_empty()).unwrap_or_default()
}

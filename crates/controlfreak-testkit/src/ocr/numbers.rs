//! Whether numbers, amounts and codes are read right, or else marked as doubtful.

use std::path::Path;

use anyhow::Result;
use controlfreak_core::backend::TextLine;

use super::browser::draw;
use super::score::Tally;
use super::screen::{Label, Screen, generate};
use crate::{Client, Desktop};

/// Draws `count` sheets of 50 numbers, amounts and codes in `folder`: by Pillow and Chromium in turn.
pub fn number_sheets(seed: u32, count: usize, folder: &Path) -> Result<Vec<Screen>> {
    generate("make_numbers.py", seed, count, folder)?;
    let sheet = |index: usize| {
        let stem = folder.join(format!("numbers_{index:02}"));
        match index % 2 {
            0 => Screen::load(stem.with_extension("png")),
            _ => draw(&stem.with_extension("html"), 1, folder),
        }
    };
    (0..count).map(sheet).collect()
}

/// The sum over some sheets.
#[derive(Clone, Debug, Default)]
pub struct NumberScore {
    /// Numbers and amounts, which have no letter.
    pub plain: Outcomes,
    /// The rest.
    pub codes: Outcomes,
    /// Each one that was not read exactly, for a person to read.
    pub faults: Vec<String>,
}

/// What came of some labels.
#[derive(Clone, Copy, Debug, Default)]
pub struct Outcomes {
    /// Those read as one line, with every character right.
    pub exact: Tally,
    /// Those with a mark of doubt, right or wrong.
    pub marked: Tally,
    /// Those for which nothing was returned.
    pub left_out: u32,
    /// Those that were read wrong and have no mark.
    pub wrong_unmarked: u32,
}

impl NumberScore {
    /// Shows each of `sheets` on `desktop`, and has `server` read it.
    #[track_caller]
    pub fn of(sheets: &[Screen], desktop: &Desktop, server: &Client) -> Self {
        let mut score = Self::default();
        for sheet in sheets {
            let lines = sheet.read(desktop, server);
            sheet.labels.iter().for_each(|label| score.add(label, &lines));
        }
        score
    }

    /// How many of all were read wrong and have no mark.
    pub fn wrong_unmarked(&self) -> u32 {
        self.plain.wrong_unmarked + self.codes.wrong_unmarked
    }

    fn add(&mut self, label: &Label, lines: &[TextLine]) {
        let there: Vec<_> = lines.iter().filter(|line| label.overlaps(line)).collect();
        let read: Vec<_> = there.iter().map(|line| line.text.as_str()).collect();
        let is_exact = read == [&label.text];
        let is_marked = there.iter().any(|line| line.doubt().is_some());
        let is_code = label.text.contains(char::is_alphabetic);
        let outcomes = if is_code { &mut self.codes } else { &mut self.plain };
        outcomes.exact.add(is_exact);
        outcomes.marked.add(is_marked);
        outcomes.left_out += u32::from(read.is_empty());
        outcomes.wrong_unmarked += u32::from(!is_exact && !is_marked && !read.is_empty());
        if !is_exact {
            let mark = if is_marked { "with a mark" } else { "with no mark" };
            self.faults.push(format!("{:?} was read as {read:?}, {mark}", label.text));
        }
    }
}

//! The matching tiers, and the uniqueness that a click needs.

use std::borrow::Cow;
use std::ops::Range;

use schemars::JsonSchema;
use serde::Serialize;

use super::MAX_TEXT_SCALARS;
use super::fold::{Case, one_confusion_apart};
use super::layout::{enclose, join, runs};
use super::query::{MatchMode, Query};
use crate::ErrorCode;
use crate::backend::{Doubt, TextLine};
use crate::geometry::Rect;

/// The rule that matched. It is not a measure of confidence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "comments would turn the schema's plain enum into a union")]
pub enum MatchTier {
    Exact,
    Substring,
    Normalized,
    Joined,
    OcrConfusion,
}

/// A place where a query matched.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Match {
    /// The line, as it was recognised.
    pub text: String,
    /// Encloses the matched words.
    pub bounds: Rect,
    /// Why `text` may have been misread.
    pub doubt: Option<Doubt>,
}

/// Every match of the first tier that has any.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Found {
    /// `None` if nothing matched.
    pub tier: Option<MatchTier>,
    /// In reading order.
    pub matches: Vec<Match>,
}

/// Why there is nothing to click.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Miss {
    /// `ocr_no_match` or `ocr_ambiguous_match`; `invalid_arguments` for a tolerant query.
    pub code: ErrorCode,
    /// What to do next.
    pub message: String,
    /// Every match; or, if there is none, every line, beginning with those that hold the query.
    pub candidates: Vec<Match>,
}

/// Text that can be searched.
pub trait Line {
    /// The text and its place.
    fn line(&self) -> &TextLine;

    /// Whether it is an element's own text. That is one label whatever its gaps, and has the
    /// typographic quotes and ellipses that OCR gives in plain form.
    fn is_from_element(&self) -> bool;
}

impl Line for TextLine {
    fn line(&self) -> &TextLine {
        self
    }

    fn is_from_element(&self) -> bool {
        false
    }
}

/// Finds every match of `query`.
pub fn find(lines: &[impl Line], query: &Query) -> Found {
    use MatchTier::{Exact, Joined, Normalized, OcrConfusion, Substring};
    let tiers: &[MatchTier] = match query.mode {
        MatchMode::Exact => &[Exact],
        MatchMode::Substring => &[Substring],
        MatchMode::Tolerant if query.ocr_confusions => &[Exact, Normalized, Joined, OcrConfusion],
        MatchMode::Tolerant => &[Exact, Normalized, Joined],
    };
    let page = Page::of(lines);
    tiers
        .iter()
        .map(|&tier| Found { tier: Some(tier), matches: page.matches(query, tier) })
        .find(|found| !found.matches.is_empty())
        .unwrap_or_default()
}

/// Finds the only strict match of `query`.
pub fn find_unique(lines: &[TextLine], query: &Query) -> Result<(Match, MatchTier), Miss> {
    only_match(find(lines, query), lines, query)
}

/// The only one of the matches that were `found` in `lines`.
pub(crate) fn only_match(
    found: Found,
    lines: &[impl Line],
    query: &Query,
) -> Result<(Match, MatchTier), Miss> {
    if query.mode == MatchMode::Tolerant {
        return Err(Miss {
            code: ErrorCode::InvalidArguments,
            message: "A tolerant match cannot be clicked. Use the text that it found.".to_owned(),
            candidates: Vec::new(),
        });
    }
    let Found { tier, mut matches } = found;
    match (tier, matches.len()) {
        (Some(tier), 1) => Ok((matches.remove(0), tier)),
        (Some(_), count) => Err(Miss {
            code: ErrorCode::OcrAmbiguousMatch,
            message: format!(
                "The text is in {count} places, so nothing was clicked. \
                 Narrow the region to one of the candidates."
            ),
            candidates: matches,
        }),
        (None, _) => Err(Miss {
            code: ErrorCode::OcrNoMatch,
            message: "No line in the region matches, so nothing was clicked. The candidates are \
                      the lines that were read: use one's text, or search with \
                      find_text_on_screen and match_mode \"tolerant\"."
                .to_owned(),
            candidates: Page::of(lines).suggestions(query),
        }),
    }
}

/// The lines that are not blank.
struct Page<'a>(Vec<PageLine<'a>>);

struct PageLine<'a> {
    line: &'a TextLine,
    runs: Vec<Cow<'a, TextLine>>,
    is_from_element: bool,
}

impl PageLine<'_> {
    /// The form in which the strict tiers compare `text` with this line.
    fn fold(&self, text: &str, case: Case) -> String {
        if self.is_from_element { case.fold_typography(text) } else { case.fold(text) }
    }
}

impl<'a> Page<'a> {
    fn of(lines: &'a [impl Line]) -> Self {
        let written = lines.iter().filter(|it| !it.line().text.trim().is_empty());
        let lines = written.map(|it| {
            let (line, is_from_element) = (it.line(), it.is_from_element());
            let runs = if is_from_element { vec![Cow::Borrowed(line)] } else { runs(line) };
            PageLine { line, runs, is_from_element }
        });
        Self(lines.collect())
    }

    fn runs(&self) -> impl Iterator<Item = &TextLine> {
        self.0.iter().flat_map(|line| line.runs.iter().map(AsRef::as_ref))
    }

    fn matches(&self, query: &Query, tier: MatchTier) -> Vec<Match> {
        let case = query.case;
        let normal = case.normalize(&query.text);
        match tier {
            MatchTier::Exact => {
                self.whole(|line, text| line.fold(text, case) == line.fold(&query.text, case))
            }
            MatchTier::Substring => self.containing(query),
            MatchTier::Normalized => self.whole(|_, text| case.normalize(text) == normal),
            MatchTier::Joined => self.wrapped(|text| case.normalize(text) == normal),
            MatchTier::OcrConfusion => {
                self.whole(|_, text| one_confusion_apart(&case.normalize(text), &normal))
            }
        }
    }

    /// The lines and runs whose whole text `fits`.
    fn whole(&self, fits: impl Fn(&PageLine<'_>, &str) -> bool) -> Vec<Match> {
        let mut matches = Vec::new();
        for own @ PageLine { line, runs, .. } in &self.0 {
            if fits(own, &line.text) {
                matches.push(Match::from(*line));
            } else {
                matches.extend(
                    runs.iter().filter(|run| fits(own, &run.text)).map(|run| (&**run).into()),
                );
            }
        }
        matches
    }

    /// Each stretch of words that holds the query, named by its run if it lies within one.
    fn containing(&self, query: &Query) -> Vec<Match> {
        let mut matches = Vec::new();
        for own @ PageLine { line, runs, .. } in &self.0 {
            let fold = |text: &str| own.fold(text, query.case);
            matches.extend(occurrences(line, &fold(&query.text), &fold).into_iter().map(
                |bounds| {
                    let run = runs.iter().find(|run| run.bounds.encloses(bounds));
                    Match { bounds, ..Match::from(run.map_or(*line, AsRef::as_ref)) }
                },
            ));
        }
        matches
    }

    /// The pairs of lines, or of runs, that read as one text that `fits`.
    fn wrapped(&self, fits: impl Fn(&str) -> bool) -> Vec<Match> {
        let lines = self.0.iter().map(|it| it.line).collect();
        let mut matches = stacked_pairs(lines);
        matches.extend(stacked_pairs(self.runs().collect()));
        matches.retain(|pair| pair.text.chars().count() <= MAX_TEXT_SCALARS && fits(&pair.text));
        matches.sort_by_key(|pair| position(pair.bounds));
        matches.dedup();
        matches
    }

    fn suggestions(&self, query: &Query) -> Vec<Match> {
        let wanted = Case::Ignored.normalize(&query.text);
        let mut lines: Vec<Match> = self.runs().map(Match::from).collect();
        lines.sort_by_cached_key(|line| !Case::Ignored.normalize(&line.text).contains(&wanted));
        lines
    }
}

impl From<&TextLine> for Match {
    fn from(line: &TextLine) -> Self {
        Self { text: line.text.clone(), bounds: line.bounds, doubt: line.doubt() }
    }
}

/// The bounds of the words under each occurrence of `needle`, overlapping ones included.
fn occurrences(line: &TextLine, needle: &str, fold: &dyn Fn(&str) -> String) -> Vec<Rect> {
    let text = fold(&line.text);
    if !text.contains(needle) {
        return Vec::new();
    }
    let spans = word_spans(line, &text, fold).unwrap_or_default();
    let starts = text.char_indices().map(|(start, _)| start);
    let mut found: Vec<Rect> = starts
        .filter(|&start| text[start..].starts_with(needle))
        .map(|start| {
            let first = spans.partition_point(|span| span.end <= start);
            let last = spans.partition_point(|span| span.start < start + needle.len());
            line.words.get(first..last).and_then(enclose).unwrap_or(line.bounds)
        })
        .collect();
    found.dedup();
    found
}

/// Where each word of `line` lies in its folded `text`, if they all do.
fn word_spans(
    line: &TextLine,
    text: &str,
    fold: &dyn Fn(&str) -> String,
) -> Option<Vec<Range<usize>>> {
    let mut end = 0;
    let spans = line.words.iter().map(|word| {
        let word = fold(&word.text);
        let start = end + text[end..].find(&word)?;
        end = start + word.len();
        Some(start..end)
    });
    spans.collect()
}

fn stacked_pairs(mut lines: Vec<&TextLine>) -> Vec<Match> {
    lines.sort_by_key(|line| (position(line.bounds), &line.text));
    let pairs = lines.array_windows().filter(|[upper, lower]| stacked(upper.bounds, lower.bounds));
    pairs
        .map(|[upper, lower]| Match {
            text: join([upper.text.trim(), lower.text.trim()]),
            bounds: upper.bounds.union(lower.bounds),
            doubt: upper.doubt().max(lower.doubt()),
        })
        .collect()
}

fn position(bounds: Rect) -> (i32, i32, u32, u32) {
    (bounds.top, bounds.left, bounds.width, bounds.height)
}

/// Whether `lower` lies where `upper` would wrap to.
fn stacked(upper: Rect, lower: Rect) -> bool {
    let height = upper.height.min(lower.height);
    lower.top >= upper.bottom()
        && lower.top.abs_diff(upper.bottom()) <= height
        && lower.left.abs_diff(upper.left) <= height / 2
}

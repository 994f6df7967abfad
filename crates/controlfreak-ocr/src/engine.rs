//! The engine: loads the models when they are first needed, and takes a frame through each step.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use controlfreak_core::backend::{Recognition, TextLine, TextRecognizer};
use controlfreak_core::geometry::Rect;
use controlfreak_core::{Error, Result, text};
use controlfreak_pixels::Frame;
use rten::{Model, ModelOptions, op_registry};

use crate::bounds::{Bounds, round};
use crate::detect::{self, Detector, EdgeFindings, Patches, Row};
use crate::lazy::Lazy;
use crate::legibility::{self, TokenKind};
use crate::phrases::{self, Phrase, Piece};
use crate::plane::Plane;
use crate::recognizer::Recognizer;
use crate::rejoin::rejoin;
use crate::strip::Strip;
use crate::words::{self, Token};
use crate::workers::{self, Cancelled, Worker, Workers};
use crate::{doubt, figures, language, models, optimize, spacing};

/// Reads Latin, Chinese and Japanese text with the PP-OCRv6 models, on this machine's processor.
pub struct PortableOcr {
    folder: Option<PathBuf>,
    loaded: Lazy<Loaded>,
}

struct Loaded {
    folder: PathBuf,
    workers: Workers,
    recognizer: Recognizer,
    /// Most screens never need it.
    detector: Lazy<Detector>,
}

/// Something to read as one label.
enum Job {
    Ink(Phrase),
    Picture(Bounds),
}

/// What came of reading a label.
enum Label {
    Read(TextLine),
    Unread(Bounds),
}

impl PortableOcr {
    /// An engine with the models in `folder`, or else wherever [`models::locate`] finds them.
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self { folder, loaded: Lazy::new() }
    }
}

impl TextRecognizer for PortableOcr {
    fn recognize(
        &self,
        frame: &Frame,
        language: Option<&str>,
        cancelled: &(dyn Fn() -> bool + Sync),
    ) -> Result<Recognition> {
        language.map_or(Ok(()), language::check)?;
        let folder = self.folder.clone();
        let loaded = self.loaded.get(cancelled, move || Loaded::new(folder.as_deref()))?;
        let is_empty = frame.bytes().is_empty();
        let page = if is_empty { Recognition::default() } else { loaded.read(frame, cancelled)? };
        let scripts = language::READABLE_SCRIPTS.map(str::to_owned).into();
        Ok(Recognition { engine: "portable".to_owned(), scripts, ..page })
    }
}

impl Loaded {
    fn new(folder: Option<&Path>) -> Result<Self> {
        let folder = models::locate(folder)?;
        let model = optimize::recognizer(models::RECOGNIZER.read(&folder)?)?;
        let recognizer = Recognizer::new(load_model(model)?)?;
        Ok(Self { folder, workers: Workers::new(), recognizer, detector: Lazy::new() })
    }

    fn read(&self, frame: &Frame, cancelled: Cancelled<'_>) -> Result<Recognition> {
        workers::check(cancelled)?;
        let mut luma = Plane::luma(frame);
        let EdgeFindings { mut rows, clutter, edges } =
            detect::find_by_edges(&mut luma, cancelled)?;
        workers::check(cancelled)?;

        let patches = clutter.patches(&rows);
        rows.retain(|&row| !patches.overlap(row.bounds) || detect::is_clearly_text(&luma, row));
        let mut network_boxes = self.detect(frame, &patches, cancelled)?;
        drop_duplicates(&mut rows, &mut network_boxes);

        let phrases = self.workers.map(&rows, cancelled, |&row, _| {
            workers::check(cancelled)?;
            Ok(Strip::extract(&luma, &edges, row)
                .map(|strip| phrases::split(&strip))
                .unwrap_or_default())
        })?;
        let inked = phrases.into_iter().flatten().map(Job::Ink);
        let mut jobs: Vec<_> =
            inked.chain(network_boxes.iter().copied().map(Job::Picture)).collect();
        // Long jobs first, so that the workers finish together.
        jobs.sort_by_key(|job| Reverse(job.bounds().width()));
        let labels = self.workers.map(&jobs, cancelled, |job, worker| match job {
            Job::Ink(phrase) => self.read_phrase(phrase, worker),
            Job::Picture(bounds) => self.read_picture(&luma, *bounds, worker),
        })?;

        let tight = |line| !network_boxes.iter().any(|&padded| Bounds::of(line).encloses(padded));
        let (mut lines, mut illegible) = (Vec::new(), Vec::new());
        for label in labels.into_iter().flatten() {
            match label {
                Label::Read(line) => lines.push(line),
                Label::Unread(place) => illegible.push(Rect::from(place)),
            }
        }
        let mut page = text::page_of(rejoin(without_holes(lines), tight), frame);
        page.unread.append(&mut illegible);
        // Drop a line if clutter or a highlight hid part of it: the rest would look like a whole label.
        let places: Vec<_> = page.lines.iter().map(|line| Bounds::of(line.bounds)).collect();
        let partial = self.workers.map(&places, cancelled, |&line, worker| {
            let columns = line.grown(2 * line.height(), luma.bounds()).columns();
            let wider = Bounds::new(columns, line.grown(line.height() / 5, luma.bounds()).rows());
            let is_suspect = clutter.is_in(wider) || detect::is_highlighted(&luma, line);
            Ok(is_suspect && self.has_unclaimed_letters(&luma, wider, &places, worker)?)
        })?;
        // In a picture there are edges everywhere.
        let is_on_ink = |line: &&mut TextLine| tight(line.bounds);
        for line in page.lines.iter_mut().filter(is_on_ink) {
            doubt::mark_cut_numbers(line, &edges, &places);
        }
        let mut partial = partial.into_iter();
        let dropped = page.lines.extract_if(.., |_| partial.next() == Some(true));
        page.unread.extend(dropped.map(|line| line.bounds));
        Ok(page)
    }

    /// Whether `wider`, a line and the space on either side, has letters that are in no line of `all`.
    fn has_unclaimed_letters(
        &self,
        luma: &Plane,
        wider: Bounds,
        all: &[Bounds],
        worker: &Worker<'_>,
    ) -> Result<bool> {
        let glyphs = self.recognizer.read_picture(&luma.crop(wider), worker)?;
        let letters =
            glyphs.iter().filter(|it| it.character.is_alphanumeric() && it.confidence >= 0.9);
        let is_unclaimed = |x: &usize| {
            !all.iter().any(|other| other.shared_rows(wider) > 0 && other.columns().contains(x))
        };
        Ok(letters.map(|letter| wider.left + round(letter.x)).filter(is_unclaimed).count() >= 2)
    }

    fn detect(
        &self,
        frame: &Frame,
        patches: &Patches,
        cancelled: Cancelled<'_>,
    ) -> Result<Vec<Bounds>> {
        if patches.is_empty() {
            return Ok(Vec::new());
        }
        let folder = self.folder.clone();
        let load = move || Ok(Detector::new(load_model(models::DETECTOR.read(&folder)?)?));
        self.detector.get(cancelled, load)?.lines(frame, patches, &self.workers, cancelled)
    }

    fn read_phrase(&self, phrase: &Phrase, worker: &Worker<'_>) -> Result<Vec<Label>> {
        let (mut tokens, mut kinds) = (Vec::new(), Vec::new());
        // Two digits, as in `23:25` or `$2,930`, are as square as an icon.
        let is_figure = |piece: &Piece| {
            Ok(piece.is_alone
                && figures::is_figure(&self.recognizer.read_ink(&piece.strip, worker)?))
        };
        let are_figures: Vec<_> = phrase.pieces.iter().map(is_figure).collect::<Result<_>>()?;
        for piece in &phrase.regrouped(&are_figures) {
            let glyphs = self.recognizer.read_ink(&piece.strip, worker)?;
            let mut own = words::tokens_on_ink(&piece.strip, phrase.ascent, &glyphs);
            for token in &mut own {
                token.doubt =
                    doubt::of_glyphs(&token.glyphs).max(doubt::of_ink(token, &piece.strip));
            }
            let only = own.len() == 1;
            kinds.extend(
                own.iter().map(|token| legibility::classify(token, piece, only, phrase.ascent)),
            );
            tokens.extend(own);
        }
        let mut kinds = kinds.into_iter();
        let mut labels = Vec::new();
        for label in spacing::labels(&tokens, phrase.ascent) {
            let classified: Vec<_> = label.iter().cloned().zip(kinds.by_ref()).collect();
            for part in classified.split(|(_, kind)| *kind == TokenKind::Icon) {
                let (tokens, kinds): (Vec<_>, Vec<_>) = part.iter().cloned().unzip();
                labels.extend(Label::of(&tokens, !kinds.contains(&TokenKind::Illegible)));
            }
        }
        Ok(labels)
    }

    fn read_picture(
        &self,
        luma: &Plane,
        bounds: Bounds,
        worker: &Worker<'_>,
    ) -> Result<Vec<Label>> {
        let glyphs = self.recognizer.read_picture(&luma.crop(bounds), worker)?;
        let mut tokens = words::tokens_in_box(bounds, &glyphs);
        for token in &mut tokens {
            token.doubt = doubt::of_glyphs(&token.glyphs);
        }
        Ok(Label::of(&tokens, glyphs.len() > 1).into_iter().collect())
    }
}

impl Label {
    /// What `tokens` say together, or nothing if they are an icon. `is_whole` says that none of
    /// them is illegible by itself.
    fn of(tokens: &[Token], is_whole: bool) -> Option<Self> {
        let line = text::line_of(tokens.iter().map(Token::to_word).collect())?;
        if is_whole && legibility::is_legible(tokens) {
            return Some(Self::Read(line));
        }
        let place = Bounds::of(line.bounds);
        legibility::has_shape_of_text(place).then_some(Self::Unread(place))
    }
}

impl Job {
    fn bounds(&self) -> Bounds {
        match self {
            Self::Ink(phrase) => phrase.strip.bounds,
            Self::Picture(bounds) => *bounds,
        }
    }
}

/// Where edges and the network found the same text, keeps one: the rows if they cover all of it,
/// and otherwise the network's box.
fn drop_duplicates(rows: &mut Vec<Row>, network_boxes: &mut Vec<Bounds>) {
    let shared = |line: Bounds, row: &Row| {
        let is_level = 2 * line.shared_rows(row.bounds) >= row.bounds.height().min(line.height());
        if is_level { line.shared_columns(row.bounds) } else { 0 }
    };
    network_boxes.retain(|&line| {
        let covered: usize = rows.iter().map(|row| shared(line, row)).sum();
        covered == 0 || covered + line.height() * 3 / 2 < line.width()
    });
    rows.retain(|row| network_boxes.iter().all(|&line| 2 * shared(line, row) < row.bounds.width()));
}

/// Leaves out the holes in large letters, which look like letters on a background of ink.
fn without_holes(mut lines: Vec<TextLine>) -> Vec<TextLine> {
    let is_short = |line: &TextLine| line.text.chars().count() <= 2;
    let long: Vec<_> =
        lines.iter().filter(|line| !is_short(line)).map(|line| line.bounds).collect();
    lines.retain(|line| !is_short(line) || !long.iter().any(|outer| outer.encloses(line.bounds)));
    lines
}

fn load_model(model: Vec<u8>) -> Result<Model> {
    // The models are pinned, and the operators that neither has would only swell the executable.
    #[rustfmt::skip]
    let operators = op_registry!(
        Add, AveragePool, BatchNormalization, Cast, Concat, Conv, ConvInteger, ConvTranspose, Div,
        DynamicQuantizeLinear, Erf, GlobalAveragePool, HardSigmoid, Identity, MatMul, MatMulInteger,
        MaxPool, Mul, Pow, ReduceMean, Relu, Reshape, Resize, Shape, Sigmoid, Slice, Softmax, Sqrt,
        Squeeze, Sub, Transpose, Unsqueeze
    );
    let loaded = ModelOptions::with_ops(operators).prepack_weights(true).load(model);
    loaded.map_err(|cause| Error::platform("Loading an OCR model", cause))
}

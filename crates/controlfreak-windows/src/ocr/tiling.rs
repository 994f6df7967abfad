//! Reads a frame of any size in tiles that the engine takes, and puts its lines together.

use controlfreak_core::backend::{Recognition, TextLine, Word};
use controlfreak_core::geometry::Rect;
use controlfreak_core::{Result, text};
use controlfreak_pixels::{Area, Frame};

use super::tile::{PADDING, Reading, TileImage};

/// Bounds the memory of one tile, whatever the engine allows.
const LONGEST_SIDE: u32 = 4096;
/// A word this close to where a tile was cut out may go on beyond it.
const SEAM: i32 = 8;

/// The lines in `frame`. `recognize` takes images whose sides are at most `longest_side`.
pub(super) fn read(
    frame: &Frame,
    longest_side: u32,
    mut recognize: impl FnMut(&Frame) -> Result<Reading>,
) -> Result<Recognition> {
    let room = longest_side.clamp(4 * PADDING, LONGEST_SIDE) - 2 * PADDING;
    // Windows OCR misreads text of a desktop's size, so double it, unless a line would then span
    // tiles.
    let is_doubled = 2 * frame.width() <= room;
    let side = if is_doubled { room / 2 } else { room };
    let mut lines: Vec<TextLine> = Vec::new();
    for (y, height) in spans(frame.height(), side) {
        for (x, width) in spans(frame.width(), side) {
            let tile = Area { x, y, width, height };
            let prepared = TileImage::new(frame, tile, is_doubled);
            let Reading { degrees, lines: seen } = recognize(&prepared.image)?;
            let (whole, earlier) = (clear_of_seams(tile.into(), frame.area().into()), lines.len());
            for words in seen {
                let placed = words.into_iter().map(|word| prepared.place(word, degrees));
                let words = placed.filter(|word| whole.encloses(word.bounds)).collect();
                let Some(line) = text::line_of(in_reading_order(words)) else { continue };
                match lines[..earlier].iter_mut().find(|other| overlap(other.bounds, line.bounds)) {
                    Some(other) => extend(other, line.words),
                    None => lines.push(line),
                }
            }
        }
    }
    Ok(text::page_of(lines, frame))
}

/// The start and length of each tile along one side. Neighbours share a quarter.
fn spans(length: u32, side: u32) -> impl Iterator<Item = (u32, u32)> {
    let next = move |&start: &u32| (start + side < length).then_some(start + side - side / 4);
    std::iter::successors((length > 0).then_some(0), next)
        .map(move |start| (start, side.min(length - start)))
}

/// The part of `tile` in which words are surely whole. It excludes a strip along each edge where
/// the tile was cut out of the frame.
fn clear_of_seams(tile: Rect, frame: Rect) -> Rect {
    let edge = |own: i32, outer: i32, inwards: i32| {
        own + inwards * if own == outer { -PADDING.cast_signed() } else { SEAM }
    };
    Rect::from_edges(
        edge(tile.left, frame.left, 1),
        edge(tile.top, frame.top, 1),
        edge(tile.right(), frame.right(), -1),
        edge(tile.bottom(), frame.bottom(), -1),
    )
}

/// Whether two boxes from different tiles hold some of the same text.
fn overlap(a: Rect, b: Rect) -> bool {
    a.intersection(b).is_some_and(|shared| 2 * shared.height > a.height.min(b.height))
}

fn extend(line: &mut TextLine, mut words: Vec<Word>) {
    words.retain(|word| !line.words.iter().any(|known| overlap(known.bounds, word.bounds)));
    words.extend_from_slice(&line.words);
    words.sort_by_key(|word| word.bounds.left);
    if let Some(longer) = text::line_of(in_reading_order(words)) {
        *line = longer;
    }
}

/// Orders Hebrew and Arabic from the right, by where the words are; the engine lists them as seen.
fn in_reading_order(mut words: Vec<Word>) -> Vec<Word> {
    let is_leftward = |word: &Word| {
        word.text.contains(|c| matches!(c, '\u{590}'..='\u{8FF}' | '\u{FB1D}'..='\u{FDFF}' | '\u{FE70}'..='\u{FEFC}'))
    };
    let leftward = words.iter().filter(|word| is_leftward(word)).count();
    if leftward == 0 {
        return words;
    }
    let is_rightward = |word: &Word| !is_leftward(word) && word.text.contains(char::is_alphabetic);
    let line_is_leftward = leftward >= words.iter().filter(|word| is_rightward(word)).count();
    words.sort_by_key(|word| word.bounds.left);
    if line_is_leftward {
        words.reverse();
    }
    let is_contrary =
        |word: &Word| if line_is_leftward { is_rightward(word) } else { is_leftward(word) };
    for run in words.chunk_by_mut(|a, b| is_contrary(a) && is_contrary(b)) {
        run.reverse();
    }
    words
}

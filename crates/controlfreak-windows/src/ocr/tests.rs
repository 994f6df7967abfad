//! The engine is stood in for by one that takes each patch of colour for a word.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::mpsc;

use controlfreak_core::ErrorCode;
use controlfreak_core::backend::TextLine;
use controlfreak_core::geometry::Rect;
use controlfreak_pixels::{Area, Frame};
use windows_future::IAsyncOperation;

use super::tile::{Reading, SeenWord, TileImage};
use super::{tiling, winrt};

/// Reads a white frame with the words at their places, on an engine that takes `longest_side`.
fn read(size: (u32, u32), longest_side: u32, words: &[(&str, Rect)]) -> Vec<TextLine> {
    let mut frame = Frame::filled(size.0, size.1, [255; 3]);
    for ((_, bounds), number) in words.iter().zip(0..) {
        frame.fill(bounds.area_in(frame.area().into()).unwrap(), [number, 0, 0]);
    }
    frame.bytes_mut().iter_mut().skip(3).step_by(4).for_each(|alpha| *alpha = 0);
    let see = |image: &Frame| {
        assert!(
            [image.width(), image.height()].iter().all(|side| (64..=longest_side).contains(side))
        );
        let mut patches: BTreeMap<usize, Rect> = BTreeMap::new();
        for (pixel, index) in image.bytes().as_chunks::<4>().0.iter().zip(0..) {
            assert_eq!(pixel[3], 255);
            if pixel[1] == 0 {
                let (x, y) = (index % image.width(), index / image.width());
                let here = Rect::from(Area { x, y, width: 1, height: 1 });
                patches
                    .entry(pixel[2].into())
                    .and_modify(|patch| *patch = patch.union(here))
                    .or_insert(here);
            }
        }
        let mut lines: BTreeMap<i32, Vec<SeenWord>> = BTreeMap::new();
        for (number, patch) in patches {
            lines.entry(patch.top).or_default().push(seen(words[number].0, patch));
        }
        Ok(Reading { degrees: 0.0, lines: lines.into_values().collect() })
    };
    tiling::read(&frame, longest_side, see).unwrap().lines
}

fn seen(text: &str, Rect { left, top, width, height }: Rect) -> SeenWord {
    let (left, top, width, height) = (left.into(), top.into(), width.into(), height.into());
    SeenWord { text: text.to_owned(), left, top, width, height }
}

fn in_a_row<'a>(texts: &[&'a str], top: i32) -> Vec<(&'a str, Rect)> {
    texts
        .iter()
        .zip(0..)
        .map(|(&text, index)| (text, Rect::new(4 + 34 * index, top, 30, 12)))
        .collect()
}

fn texts(lines: &[TextLine]) -> Vec<&str> {
    lines.iter().map(|line| line.text.as_str()).collect()
}

#[test]
fn a_small_crop_is_enlarged_and_padded_and_its_boxes_come_back() {
    let lines = read((139, 26), 10_000, &in_a_row(&["Save", "As"], 7));
    assert_eq!(texts(&lines), ["Save As"]);
    let second = lines[0].words[1].bounds;
    assert!(Rect::new(38, 7, 30, 12).encloses(second) && second.encloses(Rect::new(39, 8, 28, 10)));
}

#[test]
fn a_line_across_tiles_is_returned_once_and_whole() {
    let names: Vec<_> = (0..20).map(|number| format!("w{number}")).collect();
    let names: Vec<_> = names.iter().map(String::as_str).collect();
    // Wholly in one tile, in the overlap of two, and cut by a tile's edge.
    let words = [20, 250, 314].map(|top| in_a_row(&names, top)).concat();
    let lines = read((700, 400), 384, &words);
    assert_eq!(texts(&lines), [&names.join(" "); 3]);
    assert_eq!(lines[2].bounds, Rect::new(4, 314, 676, 12));
}

#[test]
fn a_line_that_the_frame_cuts_is_left_out() {
    let words = [in_a_row(&["Save", "As"], 4), in_a_row(&["Open"], 24)].concat();
    assert_eq!(texts(&read((50, 40), 10_000, &words)), ["Open"]);
}

#[test]
fn an_empty_frame_never_reaches_the_engine() {
    let lines = tiling::read(&Frame::filled(0, 0, [0; 3]), 10_000, |_| panic!("nothing to see"));
    assert_eq!(lines.unwrap().lines, []);
}

#[test]
fn each_script_is_spaced_and_ordered_as_it_is_written() {
    for (from_the_left, written) in [
        (&["保", "存", "PDF"][..], "保存 PDF"),
        (&["בשם", "שמור"], "שמור בשם"),
        (&["Microsoft", "Word", "في", "فتح"], "فتح في Microsoft Word"),
        (&["Say", "עולם", "שלום", "to", "all"], "Say שלום עולם to all"),
    ] {
        assert_eq!(texts(&read((200, 20), 10_000, &in_a_row(from_the_left, 4))), [written]);
    }
}

#[test]
fn boxes_turn_clockwise_about_the_centre_with_the_text() {
    let frame = Frame::filled(200, 200, [255; 3]);
    let sheet = TileImage::new(&frame, frame.area(), false);
    // To the right of the centre, which a quarter turn takes to below it.
    let word = sheet.place(seen("up", Rect::new(172, 127, 40, 10)), 90.0);
    assert_eq!(word.bounds, Rect::new(95, 140, 10, 40));
}

#[test]
fn the_language_is_the_one_asked_for_or_the_users_or_any() {
    let installed = ["de-DE".to_owned(), "ja".to_owned()];
    let named = |tag: &str| installed.iter().find(|it| it.starts_with(tag));
    let choose = |wanted, users| winrt::choose(wanted, &installed, named, || users);
    assert_eq!(choose(Some("de"), Some(&installed[1])).unwrap(), "de-DE");
    assert_eq!(choose(None, Some(&installed[1])).unwrap(), "ja");
    assert_eq!(choose(None, None).unwrap(), "de-DE");

    let error = choose(Some("fr"), Some(&installed[0])).unwrap_err();
    assert!(error.code == ErrorCode::OcrUnavailable && error.message.contains("de-DE, ja"));
    let error = winrt::choose::<()>(None, &[], |_| None, || None).unwrap_err();
    assert!(error.message.contains("no language pack"));
}

#[test]
fn an_operation_is_awaited_until_it_ends_or_is_cancelled() {
    let (release, released) = mpsc::channel::<()>();
    let operation = IAsyncOperation::spawn(move || Ok(i32::from(released.recv().is_ok())));
    let polls = Cell::new(0);
    let error = winrt::finish(&operation, &|| polls.replace(polls.get() + 1) > 3).unwrap_err();
    assert_eq!(error.code, ErrorCode::RequestCancelled);

    release.send(()).unwrap();
    assert_eq!(winrt::finish(&IAsyncOperation::spawn(|| Ok(7)), &|| false), Ok(7));
}

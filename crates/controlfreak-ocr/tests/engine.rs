//! The whole engine, on the real models.

use std::fs;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use controlfreak_core::ErrorCode;
use controlfreak_core::backend::{TextLine, TextRecognizer};
use controlfreak_core::geometry::{Point, Rect};
use controlfreak_ocr::PortableOcr;
use controlfreak_pixels::{Area, Frame};
use controlfreak_testkit::fixture::decode_png;
use controlfreak_testkit::paths;
use proptest::prelude::*;

/// The button "Save As..." in [`form`].
const SAVE_AS: Area = Area { x: 160, y: 140, width: 120, height: 30 };

static SHARED: LazyLock<PortableOcr> = LazyLock::new(engine);

fn engine() -> PortableOcr {
    PortableOcr::new(Some(paths::ocr_models()))
}

fn form() -> Frame {
    let file = fs::read(paths::workspace().join("tests/scenarios/text/form.png"));
    decode_png(&file.expect("the form")).expect("a PNG")
}

fn picture(name: &str) -> Frame {
    let file = fs::read(paths::workspace().join("crates/controlfreak-ocr/tests").join(name));
    decode_png(&file.expect("the picture")).expect("a PNG")
}

fn read(frame: &Frame) -> Vec<TextLine> {
    SHARED.recognize(frame, None, &|| false).expect("run `cargo xtask provision`").lines
}

fn texts(frame: &Frame) -> Vec<String> {
    read(frame).into_iter().map(|line| line.text).collect()
}

/// The lines, and how often the engine asked about cancellation: once before each run of a network,
/// and at steps that depend only on the frame's content.
fn read_counting(engine: &PortableOcr, frame: &Frame) -> (Vec<TextLine>, usize) {
    let asked = AtomicUsize::new(0);
    let never = || asked.fetch_add(1, Ordering::Relaxed) == usize::MAX;
    (engine.recognize(frame, None, &never).expect("a reading").lines, asked.into_inner())
}

#[test]
fn a_line_is_recognised_once_wherever_it_moves() {
    let (engine, form) = (engine(), form());
    // The first reading loads the model.
    let [_, idle] = [(); 2].map(|()| read_counting(&engine, &Frame::filled(9, 9, [0; 3])).1);
    let (lines, cold) = read_counting(&engine, &form);
    let (_, again) = read_counting(&engine, &form);
    assert!(cold > again + 5, "{cold}, then {again}");
    // Each row of ink is asked about once, even if it is known.
    assert!(again <= idle + lines.len(), "{again}, and {idle} for a blank frame");

    let mut moved = Frame::filled(700, 500, form.pixel(0, 0).unwrap());
    moved.paste(&form, 33, 57);
    let (moved_lines, warm) = read_counting(&engine, &moved);
    assert_eq!(warm, again);
    let place = |lines: Vec<TextLine>, by| -> Vec<_> {
        lines.into_iter().map(|line| (line.text, line.bounds.offset_by(by))).collect()
    };
    assert_eq!(place(moved_lines, Point::default()), place(lines, Point::new(33, 57)));
}

#[test]
fn no_network_runs_after_a_cancellation() {
    let (engine, asked) = (engine(), AtomicUsize::new(0));
    read_counting(&engine, &Frame::filled(9, 9, [0; 3]));
    let soon = || asked.fetch_add(1, Ordering::Relaxed) >= 3;
    assert_eq!(
        engine.recognize(&form(), None, &soon).unwrap_err().code,
        ErrorCode::RequestCancelled
    );
    // Each of at most four workers hears of it once.
    assert!(asked.into_inner() <= 3 + 4);
    assert_eq!(read_counting(&engine, &form()).0, read(&form()));
}

#[test]
fn a_label_that_the_frame_cuts_is_left_out() {
    let form = form();
    assert_eq!(texts(&form.crop(SAVE_AS)), ["Save As..."]);
    for cut in
        [Area { width: 70, ..SAVE_AS }, Area { x: 200, ..SAVE_AS }, Area { height: 17, ..SAVE_AS }]
    {
        assert_eq!(texts(&form.crop(cut)), [""; 0], "{cut:?}");
    }
}

#[test]
fn a_focus_rectangle_an_underline_and_a_caret_are_not_letters() {
    let plain = form().crop(SAVE_AS);
    let ink = read(&plain)[0].bounds.area_in(plain.area().into()).unwrap();
    let (x, y, right, bottom) =
        (ink.x - 2, ink.y - 3, ink.x + ink.width + 1, ink.y + ink.height + 3);
    let dot = |x, y| Area { x, y, width: 1, height: 1 };
    let outline = (x..=right).flat_map(|x| [dot(x, y), dot(x, bottom)]);
    let outline = outline.chain((y..=bottom).flat_map(|y| [dot(x, y), dot(right, y)]));
    for marks in [
        outline.filter(|dot| (dot.x + dot.y).is_multiple_of(2)).collect(),
        vec![Area { x: ink.x + 10, y: ink.y + ink.height + 1, width: 8, height: 1 }],
        vec![Area { x: right, y, width: 1, height: bottom - y }],
    ] {
        let mut marked = plain.clone();
        for mark in &marks {
            marked.fill(*mark, [0; 3]);
        }
        assert_eq!(texts(&marked), ["Save As..."], "{:?}", marks[0]);
    }
}

#[test]
fn no_piece_of_a_partly_highlighted_label_passes_for_a_label() {
    let plain = form().crop(SAVE_AS);
    let (line, mut readings) = (read(&plain).remove(0), Vec::new());
    let shades: [fn(u8) -> u8; 2] = [|value| !value, |value| value - value / 5];
    for (word, margin) in line.words.iter().flat_map(|word| [(word, 1), (word, 2)]) {
        let word = word.bounds.grown(margin).area_in(plain.area().into()).unwrap();
        for shade in shades {
            let mut part = plain.crop(Area { y: word.y - 3, height: word.height + 6, ..word });
            part.bytes_mut().iter_mut().for_each(|value| *value = shade(*value));
            let mut marked = plain.clone();
            marked.paste(&part, word.x, word.y - 3);
            readings.push(texts(&marked));
        }
    }
    let is_piece = |text: &String| line.words.iter().any(|word| word.text == *text);
    assert!(!readings.concat().iter().any(is_piece), "{readings:?}");
}

#[test]
fn a_button_is_read_wherever_the_frame_cuts_its_neighbour() {
    let buttons = picture("buttons.png");
    for cut in (0..90).step_by(6) {
        for (x, width) in [(cut, 330 - cut), (0, 330 - cut)] {
            let read = texts(&buttons.crop(Area { x, y: 0, width, height: 54 }));
            assert!(read.iter().any(|it| it == "Target"), "{width} columns from {x}: {read:?}");
        }
    }
}

#[test]
fn two_strokes_in_unsmoothed_text_stay_in_one_word() {
    let file = fs::read(paths::workspace().join("crates/controlfreak-linux/src/setup/label.pbm"));
    let bits = file.unwrap().strip_prefix(b"P4\n400 40\n").unwrap().to_vec();
    let mut frame = Frame::filled(440, 80, [255; 3]);
    for index in (0..400 * 40).filter(|index| bits[*index as usize / 8] & 0x80 >> (index % 8) != 0)
    {
        let (x, y): (u32, u32) = (20 + index % 400, 20 + index / 400);
        frame.fill(Area { x, y, width: 1, height: 1 }, [0; 3]);
    }
    let lines = read(&frame);
    assert!(lines[0].words.iter().any(|word| word.text == "still"), "{lines:?}");
}

#[test]
fn a_digit_with_a_leading_point_is_no_icon() {
    assert_eq!(texts(&picture("point-seven.png")), [".7"]);
}

#[test]
fn the_blurred_borders_of_a_scaled_popup_are_no_part_of_its_labels() {
    assert_eq!(texts(&picture("scaled-menu.png")), ["Rename", "Export"]);
    assert_eq!(texts(&picture("scaled-list.png")), ["France", "Japan", "Peru"]);
}

#[test]
fn text_that_touches_a_cell_cursor_is_read() {
    let sheet = ["A", "B", "1", "name", "qty", "2", "apple", "3", "3", "pear", "4", "4", "5"];
    for name in ["cell-cursor.png", "cell-cursor-below.png"] {
        assert_eq!(texts(&picture(name)), sheet, "{name}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]

    #[test]
    fn any_picture_gives_words_inside_their_lines(
        (width, height) in prop_oneof![(0..6_u32, 0..200_u32), (0..200_u32, 0..6_u32), (0..200_u32, 0..140_u32)],
        (x, y) in (0..200_u32, 90..240_u32),
        patches in prop::collection::vec((0..200_u32, 0..140_u32, 1..40_u32, 1..14_u32, any::<u8>()), 0..40),
    ) {
        static FORM: LazyLock<Frame> = LazyLock::new(form);
        let mut frame = FORM.crop(Area { x, y, width, height });
        for (x, y, width, height, grey) in patches {
            frame.fill(Area { x, y, width, height }, [grey; 3]);
        }
        for line in read(&frame) {
            prop_assert!(Rect::from(frame.area()).encloses(line.bounds));
            prop_assert!(line.words.iter().all(|word| line.bounds.encloses(word.bounds) && !word.text.is_empty()));
        }
    }
}

//! Whether a point of a list of files still shows the same row.
#![cfg(test)]

use controlfreak_pixels::{
    Area, Frame, Gray, Likeness, Spot, has_column_changed, likeness, likeness_nearby,
};

const WIDTH: u32 = 400;
const ROW_HEIGHT: u32 = 28;
const BUTTON: u32 = 300;

/// A row for each name: an icon, the name and a button that is the same in every row.
fn list(names: [&str; 4], selected: Option<u32>) -> Gray {
    let mut frame = Frame::filled(WIDTH, 5 * ROW_HEIGHT, [255; 3]);
    let mut fill = |Area { x, y, width, height }, shade| {
        for row in y..y + height {
            let start = 4 * (row * WIDTH + x) as usize;
            frame.bytes_mut()[start..start + 4 * width as usize].fill(shade);
        }
    };
    for (row, name) in (0..).zip(names) {
        let (top, is_selected) = ((row + 1) * ROW_HEIGHT - 10, selected == Some(row));
        let (paper, ink) = if is_selected { (70, 255) } else { (255, 0) };
        fill(Area { x: 0, y: top, width: WIDTH, height: ROW_HEIGHT }, paper);
        fill(Area { x: 10, y: top + 7, width: 13, height: 13 }, ink);
        if !is_selected {
            fill(Area { x: 13, y: top + 10, width: 7, height: 7 }, paper);
        }
        for (left, text) in [(50, name), (BUTTON, "Delete")] {
            for (place, letter) in (0..).zip(text.bytes()) {
                // A letter is a stem, and a bar for each set bit.
                let x = left + 8 * place;
                fill(Area { x, y: top + 8, width: 1, height: 10 }, ink);
                for bit in (0..5).filter(|bit| letter >> bit & 1 == 1) {
                    fill(Area { x, y: top + 8 + 2 * bit, width: 5, height: 1 }, ink);
                }
            }
        }
    }
    Gray::of(&frame)
}

fn in_second_row(x: u32) -> Spot {
    Spot { point: Area::at(x, 2 * ROW_HEIGHT + 3), scale: 1, edited: Vec::new() }
}

const NAMES: [&str; 4] = ["report-1", "report-2", "report-4", "report-8"];

#[test]
fn a_selection_changes_no_row() {
    for (selected, x) in [(0, 70), (1, 70), (0, BUTTON + 20), (1, BUTTON + 20)] {
        let verdict = likeness(&list(NAMES, None), &list(NAMES, Some(selected)), &in_second_row(x));
        assert_eq!(verdict, Likeness::Same, "row {selected} selected, at {x}");
    }
}

#[test]
fn a_button_beside_another_name_is_another_button() {
    let sorted = list(["report-1", "report-4", "report-2", "report-8"], None);
    for compare in [likeness, likeness_nearby] {
        let verdict = compare(&list(NAMES, None), &sorted, &in_second_row(BUTTON + 20));
        assert_ne!(verdict, Likeness::Same);
    }
}

#[test]
fn a_tick_changes_no_other_box_between_two_fields() {
    let form = |ticked: Option<u32>| {
        let mut frame = Frame::filled(WIDTH, 140, [255; 3]);
        for y in [20, 110] {
            frame.fill(Area { x: 100, y, width: 250, height: 1 }, [0; 3]);
        }
        for row in 0..3 {
            let y = 30 + 24 * row;
            frame.fill(Area { x: 100, y, width: 13, height: 13 }, [90; 3]);
            frame.fill(Area { x: 101, y: y + 1, width: 11, height: 11 }, [255; 3]);
            for letter in 0..6 + 2 * row {
                frame.fill(Area { x: 10 + 6 * letter, y: y + 2, width: 2, height: 9 }, [0; 3]);
            }
            if ticked == Some(row) {
                frame.fill(Area { x: 104, y: y + 4, width: 5, height: 5 }, [0; 3]);
            }
        }
        Gray::of(&frame)
    };
    let second = Spot { point: Area::at(106, 60), scale: 1, edited: Vec::new() };
    assert_eq!(likeness(&form(None), &form(Some(0)), &second), Likeness::Same);
    assert_ne!(likeness(&form(None), &form(Some(1)), &second), Likeness::Same);
}

#[test]
fn a_blink_changes_no_field_and_hides_no_button_that_a_hover_shows() {
    let field = |caret_height: u32, has_button: bool| {
        let mut frame = Frame::filled(WIDTH, 100, [238; 3]);
        let mut fill =
            |x, y, width, height, shade| frame.fill(Area { x, y, width, height }, [shade; 3]);
        fill(100, 40, 180, 18, 135);
        fill(101, 41, 178, 16, 255);
        (0..9).for_each(|letter| fill(104 + 7 * letter, 45, 2, 9, 50));
        fill(165, 42, 1, caret_height, 50);
        if has_button {
            (0..3).for_each(|letter| fill(185 + 5 * letter, 45, 2, 9, 50));
        }
        Gray::of(&frame)
    };
    let middle = Spot { point: Area::at(190, 49), scale: 1, edited: Vec::new() };
    for heights in [[13, 0], [0, 13], [15, 0], [0, 15]] {
        let is_same = |has_button| {
            let (then, now) = (field(heights[0], false), field(heights[1], has_button));
            likeness_nearby(&then, &now, &middle) == Likeness::Same
        };
        assert_eq!([is_same(false), is_same(true)], [true, false], "{heights:?}");
    }
}

/// A sheet of 20 rows, whose columns are headed by patterns from the `first` on.
fn sheet(first: u32, selected: (u32, u32)) -> Gray {
    let mut frame = Frame::filled(WIDTH, 400, [255; 3]);
    let mut fill =
        |x, y, width, height, shade| frame.fill(Area { x, y, width, height }, [shade; 3]);
    for row in 0..=20 {
        fill(0, 20 + 18 * row, WIDTH, 1, 200);
    }
    for column in 0..5 {
        let (left, weight) = (10 + 75 * column, 1 + u32::from(column == selected.0));
        fill(left, 20, 1, 360, 200);
        fill(left + 33, 24, weight, 10, 0);
        for bit in (0..3).filter(|bit| (first + column) >> bit & 1 == 1) {
            fill(left + 33, 24 + 4 * bit, 8, weight, 0);
        }
    }
    let (left, top) = (10 + 75 * selected.0, 20 + 18 * selected.1);
    fill(left - 1, top - 1, 78, 21, 0);
    fill(left + 2, top + 2, 72, 15, 255);
    fill(left + 72, top + 15, 7, 7, 0);
    Gray::of(&frame)
}

#[test]
fn a_cell_is_told_by_its_heading_and_not_by_the_cell_cursor() {
    let spot = Spot { point: Area::at(200, 335), scale: 1, edited: Vec::new() };
    let then = sheet(1, (0, 1));
    assert!(has_column_changed(&then, &sheet(3, (0, 1)), &spot));
    for selected in [(2, 16), (1, 17), (2, 17)] {
        assert!(!has_column_changed(&then, &sheet(1, selected), &spot), "{selected:?}");
        assert_eq!(likeness(&then, &sheet(1, selected), &spot), Likeness::Same, "{selected:?}");
    }
}

#[test]
fn a_hover_in_the_shade_of_a_pale_icon_changes_nothing() {
    let icon = |is_hovered| {
        let mut frame = Frame::filled(WIDTH, 300, [255; 3]);
        if is_hovered {
            frame.fill(Area { x: 128, y: 80, width: 144, height: 132 }, [246; 3]);
        }
        frame.fill(Area { x: 167, y: 92, width: 66, height: 84 }, [245; 3]);
        for y in [90, 176] {
            frame.fill(Area { x: 167, y, width: 66, height: 2 }, [222; 3]);
        }
        for y in (108..166).step_by(6) {
            frame.fill(Area { x: 176, y, width: 48, height: 2 }, [222; 3]);
        }
        Gray::of(&frame)
    };
    for x in [150, 170, 200] {
        let spot = Spot { point: Area::at(x, 136), scale: 1, edited: Vec::new() };
        assert_eq!(likeness_nearby(&icon(false), &icon(true), &spot), Likeness::Same, "at {x}");
    }
}

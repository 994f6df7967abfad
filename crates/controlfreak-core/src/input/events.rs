//! The events that clicks, chords, text and wheel turns are made of. Each list is one batch.

use crate::backend::{Axis, InputCode, InputEvent, Keystroke, NamedKey, WHEEL_NOTCH};
use crate::geometry::Point;

/// Each code that `events` press, once.
pub(crate) fn pressed_by(events: &[InputEvent]) -> Vec<InputCode> {
    distinct(events.iter().filter_map(|event| match event {
        InputEvent::Press(code) => Some(*code),
        _ => None,
    }))
}

/// Where `events` leave the pointer, if they move it.
pub(crate) fn destination(events: &[InputEvent]) -> Option<Point> {
    events.iter().rev().find_map(|event| match event {
        InputEvent::Move(point) => Some(*point),
        _ => None,
    })
}

/// The codes that hold all of `keystrokes` down together, in the order that they go down.
pub(crate) fn codes_of(keystrokes: &[Keystroke]) -> Vec<InputCode> {
    distinct(keystrokes.iter().flat_map(|it| it.modifiers.iter().chain(&it.keys)).copied())
}

pub(crate) fn press(codes: &[InputCode]) -> impl Iterator<Item = InputEvent> {
    codes.iter().copied().map(InputEvent::Press)
}

pub(crate) fn release(codes: &[InputCode]) -> impl Iterator<Item = InputEvent> {
    codes.iter().rev().copied().map(InputEvent::Release)
}

pub(crate) fn chord(codes: &[InputCode]) -> Vec<InputEvent> {
    press(codes).chain(release(codes)).collect()
}

/// It starts with a move, so that a nudge of the user's mouse cannot divert it.
pub(crate) fn click(
    at: Point,
    button: InputCode,
    count: u8,
    held: &[InputCode],
) -> Vec<InputEvent> {
    let clicks = (0..count).flat_map(|_| tap(button));
    [InputEvent::Move(at)]
        .into_iter()
        .chain(press(held))
        .chain(clicks)
        .chain(release(held))
        .collect()
}

pub(crate) fn keystroke(stroke: &Keystroke) -> impl Iterator<Item = InputEvent> {
    let taps = stroke.keys.iter().flat_map(|&key| tap(key));
    press(&stroke.modifiers).chain(taps).chain(release(&stroke.modifiers))
}

/// The nearest distance that can be sent. Any turn at all is at least one step.
pub(crate) fn round_wheel(distance: i32, resolution: i32) -> i32 {
    let steps = (distance.abs() + resolution / 2) / resolution;
    distance.signum() * steps.max(1) * resolution
}

/// One event for each notch, since some applications ignore an event's size.
pub(crate) fn wheel(axis: Axis, distance: i32) -> impl Iterator<Item = InputEvent> {
    let sizes = (1..=distance.abs()).rev().step_by(WHEEL_NOTCH as usize);
    sizes.map(move |left| InputEvent::Wheel(axis, distance.signum() * left.min(WHEEL_NOTCH)))
}

/// `steps` evenly spaced points after `from`, of which the last is `to`.
pub(crate) fn path(from: Point, to: Point, steps: u32) -> impl Iterator<Item = Point> {
    (1..=steps).map(move |step| {
        let between = |from: i32, to: i32| {
            let covered = (i64::from(to) - i64::from(from)) * i64::from(step) / i64::from(steps);
            i32::try_from(i64::from(from) + covered).unwrap_or(to)
        };
        Point::new(between(from.x, to.x), between(from.y, to.y))
    })
}

/// The start of `text` that makes one batch. Enter and Tab end it, as they may move the focus.
pub(crate) fn text_batch(text: &[char], most: usize) -> &[char] {
    let text = &text[..text.len().min(most.max(1))];
    text.split_inclusive(|&character| NamedKey::typing(character).is_some()).next().unwrap_or(text)
}

/// `text`, up to the first character of two UTF-16 units that follows one of a single unit.
pub(crate) fn before_next_pair(text: &[char]) -> &[char] {
    text.chunk_by(|before, after| before.len_utf16() >= after.len_utf16()).next().unwrap_or(text)
}

fn tap(code: InputCode) -> [InputEvent; 2] {
    [InputEvent::Press(code), InputEvent::Release(code)]
}

fn distinct(codes: impl Iterator<Item = InputCode>) -> Vec<InputCode> {
    codes.fold(Vec::new(), |mut seen, code| {
        if !seen.contains(&code) {
            seen.push(code);
        }
        seen
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn wheel_events_add_up_and_none_exceeds_a_notch(distance in -12_000..=12_000i32) {
            let mut total = 0;
            for event in wheel(Axis::Vertical, distance) {
                let InputEvent::Wheel(_, size) = event else { panic!("{event:?}") };
                prop_assert!((1..=WHEEL_NOTCH).contains(&size.abs()));
                total += size;
            }
            prop_assert_eq!(total, distance);
        }

        #[test]
        fn a_path_ends_on_its_destination(ends: [i32; 4], steps in 1..50u32) {
            let (from, to) = (Point::new(ends[0], ends[1]), Point::new(ends[2], ends[3]));
            prop_assert_eq!(path(from, to, steps).last(), Some(to));
        }

        #[test]
        fn a_batch_is_never_empty_and_never_runs_past_enter(text in "[a\n\t]{1,40}", most in 0..9usize) {
            let text: Vec<char> = text.chars().collect();
            let (_, before_last) = text_batch(&text, most).split_last().unwrap();
            prop_assert!(before_last.len() < most.max(1));
            prop_assert!(before_last.iter().all(|&character| character == 'a'));
        }
    }

    #[test]
    fn a_coarse_wheel_rounds_to_whole_notches_but_never_to_none() {
        let rounded = [0, 1, -59, 179, 180, -240].map(|distance| round_wheel(distance, 120));
        assert_eq!(rounded, [0, 120, -120, 120, 240, -240]);
        assert_eq!(round_wheel(-7, 1), -7);
    }
}

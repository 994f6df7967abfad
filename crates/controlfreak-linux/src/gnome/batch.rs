//! Sending a batch in parts, between which the user's input and the focus are looked at.
//!
//! The extension sends a part once the one before has reached its application, and stops if the user
//! has pressed something that we had yet to hear of.

use controlfreak_core::backend::{
    Axis, Delivery, GuardedEvents, InputCode, InputEvent, MOST_KEYS_AT_RISK, WHEEL_NOTCH,
};
use controlfreak_core::geometry::Point;
use controlfreak_core::{Error, Result};
use serde::Deserialize;
use serde_json::{Value, json};
use x11rb::protocol::xproto::Keycode;

use super::Shell;
use super::connection::Failure;
use super::layouts::Layout;
use crate::keys::Switch;

/// Marks a code that is a character for the input method to commit, and no key.
const COMMIT: u32 = 1 << 31;

/// Clutter's distance for one notch of a wheel.
const NOTCH: i32 = 10;

/// How many parts have reached their application. With no obstacle, the others are to be sent again.
#[derive(Deserialize)]
struct Progress {
    delivered: usize,
    obstacle: Option<Obstacle>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Obstacle {
    Interrupted,
    NoTextField,
    /// One of the desktop's typing aids would change or drop the keys.
    AidIsOn,
    Unconfirmed,
}

pub(super) fn commit_code(character: char) -> InputCode {
    InputCode(COMMIT | u32::from(character))
}

/// Mutter lets a key open a menu only until the next key event after its release. So the modifiers
/// that end a batch of keys come up after `await_application`.
pub(super) fn send(
    shell: &Shell,
    batch: &GuardedEvents<'_>,
    layout: Option<&Layout>,
    await_application: impl FnOnce(),
) -> Delivery {
    let is_modifier = |key| layout.is_some_and(|it| it.modifiers_of(key) != 0);
    let (events, releases) = batch.events.split_at(end_of_keys(batch.events, is_modifier));
    let delivery = send_parts(shell, batch, &parts(events, is_modifier).collect::<Vec<_>>());
    if releases.is_empty() || !matches!(delivery, Delivery::Complete) {
        return delivery;
    }
    await_application();
    // The chord may have moved the focus, and they come up all the same.
    match send_unguarded(shell, releases) {
        // A lock, which the chord may have caused, has released them too.
        Ok(true) => Delivery::Complete,
        Ok(false) => Obstacle::Unconfirmed.delivery(events.len()),
        Err(cause) => Delivery::Partial { accepted: events.len(), cause },
    }
}

/// Sends `events` whatever the user or the focus has done. False if the shell did not pass them on.
pub(super) fn send_unguarded(shell: &Shell, events: &[InputEvent]) -> Result<bool> {
    let request = json!({"parts": [messages(events)], "window": null, "presses": null});
    let Progress { obstacle, .. } = shell.call("send", &request)?;
    Ok(!matches!(obstacle, Some(Obstacle::Unconfirmed)))
}

/// Where the releases of modifiers begin that follow the last key of `events`, or else its length.
fn end_of_keys(events: &[InputEvent], is_modifier: impl Fn(Keycode) -> bool) -> usize {
    let ends_modifier =
        |it| matches!(it, InputEvent::Release(_)) && key_of(it).is_some_and(&is_modifier);
    let last = events.iter().rposition(|&it| !ends_modifier(it));
    let last = last.filter(|&it| key_of(events[it]).is_some_and(|key| !is_modifier(key)));
    last.map_or(events.len(), |it| it + 1)
}

fn send_parts(shell: &Shell, batch: &GuardedEvents<'_>, parts: &[&[InputEvent]]) -> Delivery {
    let window = batch.window.as_ref().map(|window| window.handle);
    let presses = || {
        let latest = shell.news.latest.lock();
        (batch.is_interrupted(latest.presses), batch.limit.map(|_| latest.presses_of_session))
    };
    let (mut rest, mut accepted) = (parts, 0);
    while !rest.is_empty() {
        let (is_interrupted, count) = presses();
        if is_interrupted {
            return Delivery::Interrupted { accepted, presses_at_risk: 0 };
        }
        let messages: Vec<_> = rest.iter().copied().map(messages).collect();
        let request = json!({"parts": messages, "window": window, "presses": count});
        let Progress { delivered, obstacle } = match shell.request("send", &request) {
            Ok((progress, _)) => progress,
            Err(Failure::Refused(cause)) => return Delivery::Partial { accepted, cause },
            Err(Failure::Unknown(cause)) => return Delivery::Unknown(cause),
        };
        let delivered = rest.split_off(..delivered.min(rest.len())).unwrap_or_default();
        accepted += delivered.iter().map(|part| part.len()).sum::<usize>();
        let last = delivered.last().copied().unwrap_or_default();
        let presses_at_risk = last.iter().filter(|it| matches!(it, InputEvent::Press(_))).count();
        match obstacle {
            None | Some(Obstacle::Interrupted) if presses().0 && presses_at_risk > 0 => {
                return Delivery::Interrupted { accepted, presses_at_risk };
            }
            Some(obstacle) => return obstacle.delivery(accepted),
            None => {}
        }
    }
    Delivery::Complete
}

impl Obstacle {
    fn delivery(self, accepted: usize) -> Delivery {
        match self {
            Self::Interrupted => Delivery::Interrupted { accepted, presses_at_risk: 0 },
            Self::NoTextField => {
                let cause = Error::platform("Typing", "the text field has lost the keyboard");
                Delivery::Partial { accepted, cause }
            }
            Self::AidIsOn => Delivery::Partial { accepted, cause: aid_is_on() },
            Self::Unconfirmed => Delivery::Unknown(Error::platform(
                "Sending input",
                "GNOME Shell did not pass it on",
            )),
        }
    }
}

/// A key or a button, as the extension names it.
pub(super) fn switch(code: InputCode) -> Value {
    match code.into() {
        Switch::Key(keycode) => json!({"key": keycode}),
        Switch::Button(number) => json!({"button": number}),
    }
}

pub(super) fn is_commit(code: InputCode) -> bool {
    code.0 & COMMIT != 0
}

/// A place a little inside the point's pixel, which stays in it whether it is floored or rounded.
pub(super) fn place(point: Point) -> [f64; 2] {
    [point.x, point.y].map(|whole| f64::from(whole) + 0.25)
}

fn committed(event: InputEvent) -> Option<char> {
    let (InputEvent::Press(code) | InputEvent::Release(code)) = event else { return None };
    char::from_u32(code.0 & !COMMIT).filter(|_| is_commit(code))
}

fn pressed_key(event: InputEvent) -> Option<Keycode> {
    key_of(event).filter(|_| matches!(event, InputEvent::Press(_)))
}

fn key_of(event: InputEvent) -> Option<Keycode> {
    let (InputEvent::Press(code) | InputEvent::Release(code)) = event else { return None };
    match code.into() {
        Switch::Key(key) if !is_commit(code) => Some(key),
        _ => None,
    }
}

/// A run of committed characters is one part. Others end before a key that would be one too many.
///
/// A chord's first key after its modifiers can open the shell's switcher, which the next would then
/// operate. So each further key begins a part.
///
/// A keystroke with modifiers is a part by itself, since Mutter may apply them to keys that it has
/// yet to pass on.
fn parts(
    events: &[InputEvent],
    is_modifier: impl Fn(Keycode) -> bool,
) -> impl Iterator<Item = &[InputEvent]> {
    let runs = events.chunk_by(move |&one, &next| {
        let is_further_key =
            pressed_key(one).is_some_and(|key| !is_modifier(key)) && pressed_key(next).is_some();
        let is_between_keystrokes =
            matches!((one, next), (InputEvent::Release(_), InputEvent::Press(_)));
        let changes_modifiers =
            is_between_keystrokes && [one, next].into_iter().filter_map(key_of).any(&is_modifier);
        committed(one).is_some() == committed(next).is_some()
            && !is_further_key
            && !changes_modifiers
    });
    runs.flat_map(|mut rest| {
        std::iter::from_fn(move || {
            let mut keys =
                rest.iter().enumerate().filter(|&(_, &event)| pressed_key(event).is_some());
            let length = keys.nth(MOST_KEYS_AT_RISK).map_or(rest.len(), |(index, _)| index);
            let length = end_of_spaces(&rest[..length]).unwrap_or(length);
            rest.split_off(..length).filter(|part| !part.is_empty())
        })
    })
}

/// Where the first run of committed spaces ends. Chromium's rich text shows such a run as one
/// space, unless it is at the end of a commit.
fn end_of_spaces(events: &[InputEvent]) -> Option<usize> {
    const TWO_SPACES: [bool; 5] = [true, true, true, true, false];
    let is_space = |event| committed(event) == Some(' ');
    let start = events.array_windows().position(|it| it.map(is_space) == TWO_SPACES)?;
    Some(start + TWO_SPACES.len() - 1)
}

fn messages(part: &[InputEvent]) -> Vec<Value> {
    let presses = part.iter().filter(|event| matches!(event, InputEvent::Press(_)));
    let text: String = presses.filter_map(|&event| committed(event)).collect();
    if !text.is_empty() {
        return vec![json!({"commit": text})];
    }
    let message = |&event| match event {
        InputEvent::Move(point) => json!({"move": place(point)}),
        InputEvent::Press(code) => json!({"press": switch(code)}),
        InputEvent::Release(code) => json!({"release": switch(code)}),
        InputEvent::Wheel(Axis::Vertical, up) => json!({"wheel": [0, -up / WHEEL_NOTCH * NOTCH]}),
        InputEvent::Wheel(Axis::Horizontal, right) => {
            json!({"wheel": [right / WHEEL_NOTCH * NOTCH, 0]})
        }
    };
    part.iter().map(message).collect()
}

fn aid_is_on() -> Error {
    let message = "Slow Keys, Bounce Keys or Mouse Keys is on, and GNOME would apply it to our keys \
                   too. Set values with `act_on_element` if you can. Ask the user to switch it off.";
    Error::unsupported(message).with("reason", "typing_aid")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_commit_ends_after_a_run_of_spaces() {
        let codes = "a b   c".chars().map(commit_code);
        let events: Vec<_> =
            codes.flat_map(|it| [InputEvent::Press(it), InputEvent::Release(it)]).collect();
        let commits: Vec<_> = parts(&events, |_| false).flat_map(messages).collect();
        assert_eq!(commits, [json!({"commit": "a b   "}), json!({"commit": "c"})]);
    }

    #[test]
    fn a_commit_is_one_part_and_keys_go_four_at_a_time() {
        let tap = |code| [InputEvent::Press(code), InputEvent::Release(code)];
        let text = "héllo 😀".chars().flat_map(|character| tap(commit_code(character)));
        let events: Vec<_> = text.chain(tap(Switch::Key(36).into()).repeat(5)).collect();
        assert_eq!(parts(&events, |_| false).map(<[_]>::len).collect::<Vec<_>>(), [14, 8, 2]);
        assert_eq!(messages(&events[..14]), [json!({"commit": "héllo 😀"})]);
    }

    #[test]
    fn a_keystroke_with_modifiers_is_a_part_by_itself() {
        let [shift, a] = [50, 38].map(|key| Switch::Key(key).into());
        let tap = [InputEvent::Press(a), InputEvent::Release(a)];
        let (down, up) = ([InputEvent::Press(shift)], [InputEvent::Release(shift)]);
        let events = [&tap[..], &down, &tap, &up, &tap, &tap].concat();
        let parts = parts(&events, |key| key == 50);
        assert_eq!(parts.map(<[_]>::len).collect::<Vec<_>>(), [2, 4, 4]);
    }

    #[test]
    fn only_modifiers_that_were_held_for_a_key_come_up_later() {
        let [alt, down] = [64, 116].map(|key| Switch::Key(key).into());
        let tap = |code| [InputEvent::Press(code), InputEvent::Release(code)];
        let with_alt = |code| [&tap(alt)[..1], &tap(code), &tap(alt)[1..]].concat();
        let end = |events: &[InputEvent]| end_of_keys(events, |key| key == 64);
        assert_eq!(end(&with_alt(down)), 3);
        assert_eq!(end(&with_alt(Switch::Button(1).into())), 4);
        assert_eq!([end(&tap(alt)), end(&tap(down))], [2, 2]);
    }

    #[test]
    fn each_further_key_of_a_chord_begins_a_part() {
        let (alt, shift, tab, down, w) = (64, 50, 23, 116, 25);
        let keys = [alt, shift, tab, down, w].map(|key| Switch::Key(key).into());
        let events = [keys.map(InputEvent::Press), keys.map(InputEvent::Release)].concat();
        let parts = parts(&events, |key| [alt, shift].contains(&key));
        assert_eq!(parts.map(<[_]>::len).collect::<Vec<_>>(), [3, 1, 6]);
    }
}

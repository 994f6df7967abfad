//! The pointer and the keyboard, by Clutter's virtual devices.

use std::sync::Arc;
use std::time::{Duration, Instant};

use controlfreak_core::backend::{
    Clearance, DRAG_RETURN_TIME, Delivery, Device, DoubleClick, Grab, GuardedEvents, HeldInput,
    HeldKind, Input, InputCode, InputEvent, Key, Keyboard, Keymap, Keystroke, MouseButton,
    NamedKey, Pace, UserPresses, WHEEL_NOTCH, WheelPlace, WindowFacts,
};
use controlfreak_core::geometry::Point;
use controlfreak_core::time::wait_until;
use controlfreak_core::{Error, Result};
use serde::Deserialize;
use serde_json::json;
use x11rb::protocol::xproto::Keycode;

use super::grabs::Grabs;
use super::keyboard::GnomeKeyboard;
use super::layouts::{Layout, Layouts};
use super::recipient::Recipients;
use super::xkb::MODIFIERS;
use super::{Shell, batch};
use crate::keys::{SIDE_BUTTONS, Switch};
use crate::process::{is_at_work, local_id};
use crate::{libraries, reaction};

const BATCH_CHARACTERS: usize = 64;

/// The first three buttons, in Clutter's mask.
const BUTTONS: u32 = 0b111 << 8;

/// The mask does not say which key or button the user holds.
const SOME_KEY: Switch = Switch::Key(0);
const SOME_BUTTON: Switch = Switch::Button(0);

/// GTK's, which GNOME has no setting for.
const DOUBLE_CLICK_DISTANCE: u32 = 5;

/// How long a press waits for a main thread that has not rested since the pointer came.
const MAIN_THREAD_LIMIT: Duration = Duration::from_secs(2);

/// How long the rest of a chord or a scroll waits for an application that goes on working.
const WORK_LIMIT: Duration = Duration::from_millis(200);

/// How long the release of a button may take to reach XWayland.
const RELEASE_LIMIT: Duration = Duration::from_secs(1);

pub(super) struct GnomeInput {
    shell: Arc<Shell>,
    recipients: Recipients,
    grabs: Grabs,
    layouts: Layouts,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Held {
    mask: u32,
    our_keys: Vec<Keycode>,
    our_buttons: Vec<u8>,
    users_keys: Vec<Keycode>,
}

impl GnomeInput {
    pub(super) fn new(shell: Arc<Shell>, recipients: Recipients, grabs: Grabs) -> Self {
        Self { shell, recipients, grabs, layouts: Layouts::default() }
    }

    fn layout(&self) -> Result<Arc<Layout>> {
        self.layouts.of(&self.shell.keyboard()?.choice)
    }
}

impl Input for GnomeInput {
    fn pointer(&self) -> Result<Point> {
        self.shell.ask("pointer")
    }

    /// A left-handed user's buttons are swapped in their own mouse only.
    fn button(&self, button: MouseButton) -> Result<InputCode> {
        let number = match button {
            MouseButton::Left => 1,
            MouseButton::Middle => 2,
            MouseButton::Right => 3,
            MouseButton::Back => SIDE_BUTTONS[0],
            MouseButton::Forward => SIDE_BUTTONS[1],
        };
        Ok(Switch::Button(number).into())
    }

    /// Many applications take less than a notch for nothing.
    fn wheel_resolution(&self) -> i32 {
        WHEEL_NOTCH
    }

    fn double_click(&self) -> Result<DoubleClick> {
        let time = Duration::from_millis(self.shell.ask("doubleClick")?);
        Ok(DoubleClick { time, distance: DOUBLE_CLICK_DISTANCE })
    }

    fn is_browser_at(&self, window: &WindowFacts, _: Point) -> bool {
        libraries::may_have_browser(window.process.id)
    }

    fn miscounts_notches_at(&self, window: &WindowFacts, _: Point) -> bool {
        libraries::may_have_browser_or_gtk4(window.process.id)
    }

    fn is_moving_window(&self) -> Result<bool> {
        self.shell.ask("isMovingWindow")
    }

    fn prepares_wheel(&self) -> bool {
        true
    }

    fn prepare_wheel(&self, place: Clearance<'_, WheelPlace>) -> Result<()> {
        let WheelPlace { window, point } = *place;
        let is_sent = self.shell.call("prepareWheel", &json!(point))?;
        // A stop need not wait for the application.
        drop(place);
        if is_sent && let Some(recipient) = self.recipients.of(window)? {
            recipient.await_read(MAIN_THREAD_LIMIT);
            recipient.await_handled(WORK_LIMIT);
        }
        Ok(())
    }

    fn await_reaction(
        &self,
        window: &WindowFacts,
        point: Option<Point>,
        timeout: Duration,
    ) -> Option<bool> {
        let id = local_id(&window.process)?;
        // Qt empties its socket on another thread, so that shows nothing of a busy main thread.
        if point.is_some() {
            wait_until(MAIN_THREAD_LIMIT, || !is_at_work(id));
        }
        let started = Instant::now();
        let left = || timeout.saturating_sub(started.elapsed());
        reaction::await_rest(id, left());
        // An application that has just drawn puts off moves and drawing until Mutter has shown that.
        self.shell.ask::<bool>("framesPainted").ok()?;
        // GTK 3 keeps back a move that entered a widget until another event follows it.
        if let Some(point) = point {
            self.shell.call::<()>("stir", &json!(point)).ok()?;
        }
        self.recipients.of(window.handle).ok()??.await_read(left());
        Some(reaction::await_rest(id, left()))
    }

    fn find_keys(&self, _: &WindowFacts, keys: &[Key]) -> Result<Vec<Option<Keystroke>>> {
        let layout = self.layout()?;
        keys.iter().map(|&key| Ok(layout.active.stroke_for(key)?.map(Keystroke::from))).collect()
    }

    fn keymap(&self, _: &WindowFacts) -> Result<Keymap> {
        Ok(self.layout()?.keymap())
    }

    /// Each batch is read before the next is sent, so no application's queue overflows.
    fn pace(&self, _: &WindowFacts) -> Result<Pace> {
        Ok(Pace {
            batch_characters: BATCH_CHARACTERS,
            interval: Duration::ZERO,
            pairs_overtake: false,
        })
    }

    fn keyboard(&self) -> Result<Box<dyn Keyboard + '_>> {
        Ok(Box::new(GnomeKeyboard::new(&self.shell, &self.layouts, &self.recipients)))
    }

    fn held(&self, also: &[InputCode]) -> Result<Vec<HeldInput>> {
        let Held { mask, our_keys, our_buttons, users_keys } = self.shell.ask("held")?;
        let layout = (!our_keys.is_empty()).then(|| self.layout()).transpose()?;
        let sets = |key| layout.as_ref().map_or(0, |it| it.modifiers_of(key));

        let mut held = Vec::new();
        let mut add = |switch: Switch, kind| held.push(HeldInput { code: switch.into(), kind });
        for &key in our_keys.iter().chain(&users_keys) {
            if sets(key) != 0 {
                add(Switch::Key(key), HeldKind::Modifier);
            } else if also.contains(&Switch::Key(key).into()) {
                add(Switch::Key(key), HeldKind::Key);
            }
        }
        let users_modifiers = our_keys.iter().fold(MODIFIERS, |rest, &key| rest & !sets(key));
        if mask & u32::from(users_modifiers) != 0 {
            add(SOME_KEY, HeldKind::Modifier);
        }
        for &button in &our_buttons {
            add(Switch::Button(button), HeldKind::Button);
        }
        let ours_in_mask = our_buttons.iter().filter(|it| !SIDE_BUTTONS.contains(it)).count();
        if (mask & BUTTONS).count_ones() as usize > ours_in_mask {
            add(SOME_BUTTON, HeldKind::Button);
        }
        Ok(held)
    }

    fn user_presses(&self) -> UserPresses {
        self.shell.news.latest.lock().presses
    }

    fn idle_time(&self) -> Option<Duration> {
        self.shell.ask("idleTime").ok().map(Duration::from_millis)
    }

    fn grab(&self, device: Device) -> Result<Grab> {
        self.grabs.of(device)
    }

    /// The extension releases whatever is down when the connection closes.
    fn set_crash_cleanup(&self, _: &[InputCode]) -> Result<()> {
        Ok(())
    }

    fn send(&self, batch: Clearance<'_, GuardedEvents<'_>>) -> Delivery {
        let await_application = || {
            let recipient =
                batch.window.as_ref().and_then(|it| self.recipients.of(it.handle).ok()?);
            if let Some(recipient) = recipient.filter(|it| !it.is_x11) {
                recipient.await_handled(WORK_LIMIT);
            }
        };
        batch::send(&self.shell, &batch, self.layouts.latest().as_deref(), await_application)
    }

    fn release(&self, codes: &[InputCode]) -> Result<()> {
        let codes = codes.iter().copied().filter(|&code| !batch::is_commit(code));
        self.shell
            .call("release", &json!({"switches": codes.map(batch::switch).collect::<Vec<_>>()}))
    }

    fn return_pointer(&self, to: Point) -> Result<()> {
        batch::send_unguarded(&self.shell, &[InputEvent::Move(to)]).map(drop)
    }

    /// If a Wayland window does not accept an X11 client's item, Mutter keeps the release from
    /// XWayland. The item would be dropped on the next X11 window that the pointer enters.
    fn confirm_drag_ended(&self, origin: &WindowFacts) -> Result<()> {
        let is_x11 = self.recipients.of(origin.handle)?.is_some_and(|it| it.is_x11);
        if !is_x11 || wait_until(RELEASE_LIMIT, || !self.grabs.is_button_down_in_xwayland()) {
            return Ok(());
        }
        let escape = self.find_keys(origin, &[Key::Named(NamedKey::Escape)])?.pop().flatten();
        let is_in_front = self.shell.foreground()? == Some(origin.handle);
        let keys = escape.filter(|_| is_in_front).map(|it| it.keys).unwrap_or_default();
        let tap: Vec<_> =
            keys.iter().flat_map(|&it| [InputEvent::Press(it), InputEvent::Release(it)]).collect();
        let outcome = if !tap.is_empty() && batch::send_unguarded(&self.shell, &tap)? {
            "so the drag was cancelled"
        } else {
            "and the drag lasts until Esc is pressed in the window that it began in"
        };
        Err(Error::platform("Dropping", format!("the window did not take the item, {outcome}")))
    }

    fn was_drop_declined(&self) -> Result<bool> {
        self.shell.ask("wasDropDeclined")
    }

    fn set_crash_return(&self, point: Option<Point>) -> Result<()> {
        let pause = DRAG_RETURN_TIME.as_millis();
        let to = point.map(|point| json!({"point": batch::place(point), "pauseMs": pause}));
        self.shell.call("setCrashReturn", &json!({"to": to}))
    }
}

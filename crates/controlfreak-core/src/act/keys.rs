//! Pressing chords and typing text.

use std::time::Duration;

use super::Executor;
use super::executor::not_responding;
use super::field_aim::FieldAim;
use crate::Result;
use crate::backend::{
    Clearance, Key, Keyboard, Keys, Modifier, NamedKey, StagedKeys, Staging, WindowFacts,
    WindowHandle,
};
use crate::error::Mismatch;
use crate::gate::Purpose;
use crate::input::{Text, events, scan_codes};
use crate::request::{KeyPress, LineBreak, Typing};
use crate::task::POLL;

/// How long an application may take over one batch of text.
const READ_LIMIT: Duration = Duration::from_secs(10);

/// How often that wait looks for a cancellation.
const READ_SLICE: Duration = Duration::from_millis(50);

/// After a failure, how long keys that were sent get to arrive before the keyboard is put back.
const LAST_KEYS: Duration = Duration::from_millis(500);

/// The pause between a text and the Enter that submits it. Fields validate on a timer: GTK's file chooser
/// ignores Enter for 150 ms after a name is typed.
const BEFORE_ENTER: Duration = Duration::from_millis(250);

impl Executor<'_> {
    pub(super) fn press_keys(&mut self, keys: &[Key]) -> Result<()> {
        self.press_chord(keys, Duration::ZERO, 1)
    }

    pub(super) fn press_repeatedly(&mut self, press: &KeyPress) -> Result<()> {
        self.check_deletion(press.keys())?;
        self.press_chord(press.keys(), press.hold, press.repeat)
    }

    /// Presses after the first are not meant for a dialog that it has opened, so they stop there.
    fn press_chord(&mut self, keys: &[Key], hold: Duration, repeat: u32) -> Result<()> {
        if keys == [Key::Named(NamedKey::Enter)] {
            self.pause_before_enter()?;
        }
        let window = (repeat > 1).then(|| self.keyboard_window()).transpose()?.map(|it| it.handle);
        self.with_keyboard(|this, keyboard| {
            (1..=repeat).try_for_each(|count| {
                let sent = this.send_chord(keyboard, window, keys, hold, count < repeat);
                sent.map_err(|error| if repeat > 1 { error.with("press", count) } else { error })
            })
        })
    }

    /// If `window` is given, the chord goes to no other.
    fn send_chord(
        &mut self,
        keyboard: &mut dyn Keyboard,
        window: Option<WindowHandle>,
        keys: &[Key],
        hold: Duration,
        is_repeated: bool,
    ) -> Result<()> {
        let approval = self.approval.as_ref();
        let staging = self.gate.authorize_staging(approval, window, Keys::Chord(keys))?;
        let purpose = Purpose::Keys(staging.window.as_ref().map(|window| window.handle));
        let mut staged = self.stage(keyboard, staging)?;
        let codes = events::codes_of(staged.keystrokes());
        if hold.is_zero() {
            self.send(purpose, &events::chord(&codes))?;
        } else {
            self.send(purpose, &events::press(&codes).collect::<Vec<_>>())?;
            self.hold(hold, purpose)?;
            self.send(purpose, &events::release(&codes).collect::<Vec<_>>())?;
        }
        if is_repeated || staged.depend_on_staging() {
            self.await_read(&mut *staged, !is_repeated)?;
        }
        Ok(())
    }

    /// Types into `window` for as long as that, and the field of `aim`, have the keyboard.
    pub(super) fn type_text(
        &mut self,
        window: &WindowFacts,
        typing: &Typing,
        aim: &mut FieldAim,
    ) -> Result<()> {
        if typing.scan_codes {
            scan_codes::check_layout(&self.task.desktop.input.keymap(window)?, &typing.text)?;
        }
        self.observer.images.note_edit(self.task.now());
        self.with_keyboard(|this, keyboard| this.send_text(keyboard, window, typing, aim))
    }

    /// The approved window that has the keyboard.
    pub(super) fn keyboard_window(&self) -> Result<WindowFacts> {
        Ok(self.check(Purpose::Keys(None))?.ok_or(Mismatch::NotForeground)?)
    }

    /// Runs `work`, and restores the keyboard however that ends.
    fn with_keyboard(
        &mut self,
        work: impl FnOnce(&mut Self, &mut dyn Keyboard) -> Result<()>,
    ) -> Result<()> {
        self.watch_reaction_to_keys()?;
        let mut keyboard = self.task.desktop.input.keyboard()?;
        let outcome = self.contain(|this| work(this, &mut *keyboard));
        if let Err(error) = keyboard.restore() {
            self.tally.warning = Some(error);
        }
        outcome
    }

    fn send_text(
        &mut self,
        keyboard: &mut dyn Keyboard,
        window: &WindowFacts,
        typing: &Typing,
        aim: &mut FieldAim,
    ) -> Result<()> {
        let (input, text) = (&self.task.desktop.input, &typing.text);
        let (characters, mut typed) = (text.characters(), 0);
        let interval =
            typing.interval.or(typing.scan_codes.then_some(scan_codes::DEFAULT_INTERVAL));
        let interval = interval.filter(|interval| !interval.is_zero());
        while typed < characters.len() {
            let rest = match &characters[typed..] {
                ['\n'] => self.pause_before_enter().map(|()| &characters[typed..])?,
                [line @ .., '\n'] => line,
                rest => rest,
            };
            aim.confirm(&self.observer, &characters[..typed])?;
            let shifts_breaks = typing.line_break == LineBreak::ShiftEnter;
            if shifts_breaks && rest[0] == '\n' {
                let chord = [Key::Modifier(Modifier::Shift), Key::Named(NamedKey::Enter)];
                self.send_chord(keyboard, Some(window.handle), &chord, Duration::ZERO, false)?;
                typed += 1;
                self.tally.detail.sent_utf16_units = Some(text.utf16_units(typed));
                continue;
            }
            let pace = input.pace(window)?;
            let most = if interval.is_some() { 1 } else { pace.batch_characters };
            let rest = if pace.pairs_overtake { events::before_next_pair(rest) } else { rest };
            let wanted = match events::text_batch(rest, most.min(self.safe_batch_characters()?)) {
                [line @ .., '\n'] if shifts_breaks => line,
                batch => batch,
            };
            let keys = if typing.scan_codes {
                scan_codes::check_batch(&input.keymap(window)?, text, typed..typed + wanted.len())?;
                Keys::ScanCodes(wanted)
            } else {
                Keys::Text(wanted)
            };
            let approval = self.approval.as_ref();
            let staging = self.gate.authorize_staging(approval, Some(window.handle), keys)?;
            // Start hands the keyboard on to Search.
            let recipient = staging.window.as_ref().map_or(window.handle, |it| it.handle);
            let mut staged = self.stage(keyboard, staging)?;

            let typed_before = typed;
            let sent = self.send_characters(&*staged, window, text, &mut typed);
            let next_due = self.task.now() + pace.interval.max(interval.unwrap_or_default());
            let read = sent.and_then(|()| self.await_read(&mut *staged, typed == characters.len()));
            if read.is_err() && self.tally.has_acted() {
                staged.await_read(LAST_KEYS).ok();
            }
            self.check_keys_kept(recipient, typed - typed_before).and(read)?;
            self.typed_at = Some(self.task.now());
            if typed < characters.len() {
                self.task.sleep_until(next_due)?;
            }
        }
        Ok(())
    }

    /// Sends one batch of `text`, and adds the characters that the system took to `typed`.
    fn send_characters(
        &mut self,
        staged: &dyn StagedKeys,
        window: &WindowFacts,
        text: &Text,
        typed: &mut usize,
    ) -> Result<()> {
        let (mut batch, mut ends) = (Vec::new(), Vec::new());
        for keystroke in staged.keystrokes() {
            batch.extend(events::keystroke(keystroke));
            // A character is typed by its last press; only releases follow that.
            ends.push(batch.len().saturating_sub(keystroke.modifiers.len() + 1));
        }
        let before = self.tally.sent_events;
        let sent = self.send(Purpose::Keys(Some(window.handle)), &batch);
        *typed += ends.partition_point(|&end| end <= self.tally.sent_events - before);
        self.tally.detail.sent_utf16_units = Some(text.utf16_units(*typed));
        sent
    }

    fn pause_before_enter(&self) -> Result<()> {
        self.typed_at.map_or(Ok(()), |typed_at| self.task.sleep_until(typed_at + BEFORE_ENTER))
    }

    /// Readies the keyboard, and waits for the application to know what the keys mean.
    fn stage<'k>(
        &self,
        keyboard: &'k mut dyn Keyboard,
        staging: Clearance<'_, Staging<'_>>,
    ) -> Result<Box<dyn StagedKeys + 'k>> {
        let mut staged = keyboard.stage(staging)?;
        self.await_application(|timeout| staged.await_known(timeout)).map(|()| staged)
    }

    /// Repeats a short `wait` until it says yes.
    fn await_application(&self, mut wait: impl FnMut(Duration) -> Result<bool>) -> Result<()> {
        let task = self.task;
        let look = || Ok(wait(READ_SLICE)?.then_some(()));
        task.cancellable(|_| task.poll(READ_LIMIT, POLL, look)?.ok_or_else(not_responding))
    }

    /// Waits for the application to read the keys that were just sent.
    fn await_read(&mut self, staged: &mut dyn StagedKeys, is_last: bool) -> Result<()> {
        let read = self.await_application(|timeout| staged.await_read(timeout));
        if read.is_err() {
            let are_lost = staged.depend_on_staging() && staged.await_read(LAST_KEYS) != Ok(true);
            // After the last batch, everything was sent but not seen to arrive.
            self.tally.is_uncertain |= is_last || are_lost;
        }
        read
    }
}

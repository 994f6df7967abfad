//! Pressing chords and typing text.

use std::time::Duration;

use super::Executor;
use super::executor::not_responding;
use crate::Result;
use crate::backend::{Keyboard, WindowFacts};
use crate::elements::Readback;
use crate::gate::Purpose;
use crate::input::{Key, NamedKey, events, scan_codes};
use crate::report::Verification;
use crate::request::Typing;
use crate::task::Task;

/// How long an application may take over one batch of text.
const CONSUME_LIMIT: Duration = Duration::from_secs(10);

/// How often that wait looks for a cancellation.
const CONSUME_SLICE: Duration = Duration::from_millis(50);

/// After a failure, how long keys that were sent get to arrive before the keyboard is put back.
const LAST_KEYS: Duration = Duration::from_millis(500);

/// How long text stands before Enter submits it. Fields validate on a timer: GTK's file chooser
/// ignores Enter for 150 ms after a name is typed.
const BEFORE_ENTER: Duration = Duration::from_millis(250);

impl Executor<'_> {
    pub(super) fn press_keys(&mut self, keys: &[Key]) -> Result<()> {
        if keys == [Key::Named(NamedKey::Enter)] {
            self.let_text_stand()?;
        }
        let window = self.keyboard_window()?;
        self.with_keyboard(window.as_ref(), |this, keyboard| {
            let controls = events::controls_of(&keyboard.resolve(keys)?);
            let purpose = Purpose::Keys(window.as_ref().map(|it| it.handle));
            keyboard.stage_chord(&|| this.clear(purpose))?;
            this.send(purpose, &events::chord(&controls))?;
            if keyboard.has_perishable_keys() {
                this.await_consumed(keyboard, true)?;
            }
            Ok(())
        })
    }

    pub(super) fn type_and_read_back(&mut self, typing: &Typing) -> Result<()> {
        let task = self.task;
        let (elements, cancelled) = (&task.state.elements, || task.check().is_err());
        let window = self.keyboard_window()?;
        let field = window.as_ref().filter(|_| self.reads_back);
        let field = field.and_then(|window| elements.focused_field(window, &cancelled));
        self.type_text(window.as_ref(), typing)?;
        if let Some(field) = field {
            let typed = String::from_iter(typing.text.characters());
            self.note_readback(elements.read_back(&field, &typed, &cancelled));
        }
        Ok(())
    }

    /// Types into `window` for as long as that has the keyboard.
    pub(super) fn type_text(
        &mut self,
        window: Option<&WindowFacts>,
        typing: &Typing,
    ) -> Result<()> {
        let purpose = Purpose::Keys(window.map(|window| window.handle));
        self.with_keyboard(window, |this, keyboard| {
            if typing.scan_codes {
                scan_codes::check_layout(&keyboard.keymap()?, &typing.text)?;
            }
            let typed = this.send_text(keyboard, purpose, typing);
            if typed.is_err() && this.tally.has_acted() {
                keyboard.await_consumed(LAST_KEYS).ok();
            }
            typed
        })
    }

    pub(super) fn keyboard_window(&self) -> Result<Option<WindowFacts>> {
        Ok(self.clear(Purpose::Keys(None))?.foreground)
    }

    /// A reading that was cut short is no evidence against the text.
    pub(super) fn note_readback(&mut self, readback: Readback) {
        self.tally.verification = match readback {
            Readback::Verified => Verification::Verified,
            Readback::Contradicted if self.task.check().is_ok() => Verification::Contradicted,
            Readback::Contradicted | Readback::Unverified => Verification::Unverified,
        };
    }

    fn with_keyboard(
        &mut self,
        window: Option<&WindowFacts>,
        work: impl FnOnce(&mut Self, &mut dyn Keyboard) -> Result<()>,
    ) -> Result<()> {
        let mut keyboard = self.task.desktop.input.keyboard(window)?;
        let outcome = self.contain(|this| work(this, &mut *keyboard));
        if let Err(error) = keyboard.restore() {
            self.tally.warning = Some(error);
        }
        outcome
    }

    fn send_text(
        &mut self,
        keyboard: &mut dyn Keyboard,
        purpose: Purpose<'_>,
        typing: &Typing,
    ) -> Result<()> {
        let text = &typing.text;
        let (characters, mut typed) = (text.characters(), 0);
        let interval =
            typing.interval.or(typing.scan_codes.then_some(scan_codes::DEFAULT_INTERVAL));
        let interval = interval.filter(|interval| !interval.is_zero());
        while typed < characters.len() {
            let rest = match &characters[typed..] {
                ['\n'] => self.let_text_stand().map(|()| &characters[typed..])?,
                [line @ .., '\n'] => line,
                rest => rest,
            };
            let pace = keyboard.pace()?;
            let most = if interval.is_some() { 1 } else { pace.batch_characters };
            let wanted = events::text_batch(rest, most);
            let keystrokes = if typing.scan_codes {
                let part = typed..typed + wanted.len();
                let keystrokes = scan_codes::keystrokes(&keyboard.keymap()?, text, part)?;
                keyboard.stage_keys(&self.clear(purpose)?, &keystrokes)?;
                keystrokes
            } else {
                keyboard.stage(&self.clear(purpose)?, wanted)?
            };

            let (mut batch, mut ends) = (Vec::new(), Vec::new());
            for keystroke in keystrokes.iter().take(wanted.len()) {
                batch.extend(events::keystroke(keystroke));
                // A character is typed by its last press; only releases follow that.
                ends.push(batch.len().saturating_sub(keystroke.modifiers.len() + 1));
            }
            let before = self.tally.sent_events;
            let sent = self.send(purpose, &batch);
            let next_due = self.task.now() + pace.interval.max(interval.unwrap_or_default());
            typed += ends.partition_point(|&end| end <= self.tally.sent_events - before);
            self.tally.detail.sent_utf16_units = Some(text.utf16_units(typed));
            sent?;

            self.await_consumed(keyboard, typed == characters.len())?;
            self.typed_at = Some(self.task.now());
            if typed < characters.len() {
                self.task.sleep_until(next_due)?;
            }
        }
        Ok(())
    }

    fn let_text_stand(&self) -> Result<()> {
        self.typed_at.map_or(Ok(()), |typed_at| self.task.sleep_until(typed_at + BEFORE_ENTER))
    }

    fn await_consumed(&mut self, keyboard: &mut dyn Keyboard, is_last: bool) -> Result<()> {
        let give_up = self.task.now() + CONSUME_LIMIT;
        let consumed = self.task.cancellable(|_| {
            loop {
                let slice_ends = self.task.now() + CONSUME_SLICE;
                if keyboard.await_consumed(CONSUME_SLICE)? {
                    return Ok(());
                }
                self.task.sleep_until(slice_ends)?;
                if self.task.now() >= give_up {
                    return Err(not_responding());
                }
            }
        });
        if consumed.is_err() {
            let are_lost =
                keyboard.has_perishable_keys() && keyboard.await_consumed(LAST_KEYS) != Ok(true);
            // After the last batch, everything was sent but not seen to arrive.
            self.tally.is_uncertain |= is_last || are_lost;
        }
        consumed
    }
}

/// Asks something that changes nothing of the keyboard as `window` sees it.
pub(super) fn ask_keyboard<T>(
    task: &Task<'_>,
    window: &WindowFacts,
    question: impl FnOnce(&mut dyn Keyboard) -> Result<T>,
) -> Result<T> {
    let mut keyboard = task.desktop.input.keyboard(Some(window))?;
    let answer = question(&mut *keyboard);
    keyboard.restore().and(answer)
}

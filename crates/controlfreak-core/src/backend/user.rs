//! What a backend notices of the user's own input: how much there was, and never what it was.

/// The most keys that may be under way at once where the user's input could spoil them.
pub const MOST_KEYS_AT_RISK: usize = 4;

/// How often the user has pressed something while the bar was showing. The counts only grow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct UserPresses {
    /// Keys, modifiers too, and mouse buttons.
    pub keys_and_buttons: u64,
    /// Turns of a wheel.
    pub wheel_turns: u64,
    /// How often counting has begun. Presses before the latest beginning may have been missed.
    pub watches: u64,
}

/// The user's presses when an action began, and which further ones stop a batch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PressLimit {
    pub(crate) at_start: UserPresses,
    pub(crate) includes_wheel: bool,
}

impl PressLimit {
    /// Whether the user has pressed something that stops the batch.
    pub fn is_exceeded(self, now: UserPresses) -> bool {
        now.keys_and_buttons != self.at_start.keys_and_buttons
            || (self.includes_wheel && now.wheel_turns != self.at_start.wheel_turns)
    }
}

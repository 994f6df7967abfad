//! What to send: keys by name, text, and the events that an action is made of.

mod chord;
pub(crate) mod events;
mod key_names;
pub(crate) mod scan_codes;
mod separate_clicks;
mod text;

pub use chord::Chord;
pub(crate) use events::pressed_by;
pub(crate) use separate_clicks::Presses;
pub use text::Text;

//! What to send: keys by name, and plans that cut an action into batches.

mod key;

pub use key::{Key, Modifier, NamedKey};

//! Keys that are pressed together.

use super::key_names;
use crate::backend::{Key, NamedKey};
use crate::{Error, Result};

/// One to [`Chord::MAX_KEYS`] different keys, modifiers first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chord(Vec<Key>);

impl Chord {
    /// The most keys in a chord.
    pub const MAX_KEYS: usize = 8;

    /// Reads key names. `["ctrl+s"]` is `["ctrl", "s"]`.
    pub fn parse(names: &[impl AsRef<str>]) -> Result<Self> {
        let mut keys = Vec::new();
        let names = names.iter().flat_map(|entry| split(entry.as_ref()));
        for (index, name) in names.enumerate().take(Self::MAX_KEYS + 1) {
            // The name is not echoed: it may be text that was meant for `type_text`.
            let key = key_names::parse(name).ok_or_else(|| {
                Error::invalid_arguments(format!(
                    "Key {} of `keys` is not a key name. Use one character, or a name such as \
                     ctrl, enter, tab, esc, up, pgdn or f5. For text, use `type_text`.",
                    index + 1
                ))
            })?;
            if keys.contains(&key) {
                return Err(Error::invalid_arguments(
                    "`keys` names a key twice. It is one chord, held together; for a sequence, \
                     use `run_actions`.",
                ));
            }
            keys.push(key);
        }
        if !(1..=Self::MAX_KEYS).contains(&keys.len()) {
            let message = format!("`keys` needs 1 to {} keys.", Self::MAX_KEYS);
            return Err(Error::invalid_arguments(message));
        }
        keys.sort_by_key(|key| !is_modifier(*key));
        Ok(Self(keys))
    }

    /// The keys, in the order that they go down.
    pub fn keys(&self) -> &[Key] {
        &self.0
    }
}

fn is_modifier(key: Key) -> bool {
    use NamedKey::{RightAlt, RightCtrl, RightShift, RightWin};
    matches!(key, Key::Modifier(_) | Key::Named(RightCtrl | RightAlt | RightShift | RightWin))
}

/// Splits at each `+` that has a name on both sides, so that `ctrl++` ends with the plus key.
fn split(entry: &str) -> impl Iterator<Item = &str> {
    let mut rest = Some(entry);
    std::iter::from_fn(move || {
        let text = rest.take()?;
        let joins = |&(at, _): &(usize, &str)| {
            !text[..at].trim().is_empty() && !text[at + 1..].trim().is_empty()
        };
        let Some((at, _)) = text.match_indices('+').find(joins) else { return Some(text) };
        rest = Some(&text[at + 1..]);
        Some(&text[..at])
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::backend::Modifier;

    const CTRL: Key = Key::Modifier(Modifier::Ctrl);

    fn keys(names: &[&str]) -> Vec<Key> {
        Chord::parse(names).unwrap().0
    }

    #[test]
    fn joined_and_listed_keys_are_the_same_chord() {
        for names in [&["ctrl+s"][..], &["Control", "S"], &["ctrl + s"], &["s", "ctrl"]] {
            assert_eq!(keys(names), [CTRL, Key::Character('s')]);
        }
    }

    #[test]
    fn plus_can_be_a_key() {
        assert_eq!(keys(&["ctrl++"]), [CTRL, Key::Character('+')]);
        assert_eq!(keys(&["+"]), [Key::Character('+')]);
        assert_eq!(keys(&["ctrl+numpad+"]), [CTRL, Key::Named(NamedKey::NumpadAdd)]);
    }

    #[test]
    fn what_is_not_one_chord_is_refused_without_an_echo() {
        for names in [&[][..], &["a", "A"], &["a+b+c+d+e+f+g+h+i"], &["ctrl+"], &["hunter2"]] {
            let error = Chord::parse(names).unwrap_err();
            assert!(!error.message.contains("hunter2"), "{error}");
        }
    }
}

//! Lending unused keycodes to the symbols that the layout lacks.

use x11rb::protocol::xproto::Keycode;
use xkeysym::Keysym;

use super::remap::Assignment;

/// Each spare key holds two symbols, the second under Shift.
pub(super) struct SpareKeys {
    /// The plain level of every key, then the shifted one.
    slots: Vec<Slot>,
    batch: u64,
}

#[derive(Clone, Copy)]
struct Slot {
    keycode: Keycode,
    shifted: bool,
    keysym: Option<Keysym>,
    /// The last batch that needed it.
    used: u64,
}

impl SpareKeys {
    pub(super) fn new(keycodes: &[Keycode], has_shift: bool) -> Self {
        let level = |shifted| {
            keycodes.iter().map(move |&keycode| Slot { keycode, shifted, keysym: None, used: 0 })
        };
        Self { slots: level(false).chain(level(true).filter(|_| has_shift)).collect(), batch: 1 }
    }

    /// Lets every symbol so far be replaced. The application must have read the previous batch,
    /// since it looks each key up only then.
    pub(super) fn begin_batch(&mut self) {
        self.batch += 1;
    }

    /// The key for `keysym` and whether it needs Shift; `None` if this batch has used them all.
    pub(super) fn lend(&mut self, keysym: Keysym) -> Option<(Keycode, bool)> {
        let slot =
            self.slots.iter_mut().min_by_key(|slot| (slot.keysym != Some(keysym), slot.used))?;
        if slot.keysym != Some(keysym) {
            if slot.used == self.batch {
                return None;
            }
            slot.keysym = Some(keysym);
        }
        slot.used = self.batch;
        Some((slot.keycode, slot.shifted))
    }

    /// Both levels of a key are always filled, since the server may take a lone capital for a letter
    /// key and make its plain level lower case.
    pub(super) fn assignments(&self) -> Vec<Assignment> {
        let levels = |keycode| {
            let mut keysyms = self
                .slots
                .iter()
                .filter(|slot| slot.keycode == keycode)
                .filter_map(|slot| slot.keysym);
            (keycode, keysyms.next().map(|plain| [plain, keysyms.next().unwrap_or(plain)]))
        };
        self.lent().into_iter().map(levels).collect()
    }

    pub(super) fn lent(&self) -> Vec<Keycode> {
        self.slots
            .iter()
            .filter(|slot| !slot.shifted && slot.keysym.is_some())
            .map(|slot| slot.keycode)
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LETTERS: [Keysym; 5] = [Keysym::A, Keysym::B, Keysym::C, Keysym::D, Keysym::E];

    #[test]
    fn a_batch_never_replaces_a_symbol_that_it_uses() {
        let mut spares = SpareKeys::new(&[8, 9], true);
        let lent = LETTERS.map(|keysym| spares.lend(keysym));
        assert_eq!(
            lent,
            [Some((8, false)), Some((9, false)), Some((8, true)), Some((9, true)), None]
        );
        assert_eq!(spares.lend(Keysym::C), Some((8, true)));
        assert_eq!(
            spares.assignments(),
            [(8, Some([Keysym::A, Keysym::C])), (9, Some([Keysym::B, Keysym::D]))]
        );

        spares.begin_batch();
        assert_eq!(
            [Keysym::A, Keysym::E].map(|keysym| spares.lend(keysym)),
            [Some((8, false)), Some((9, false))]
        );
        assert_eq!(spares.assignments()[1], (9, Some([Keysym::E, Keysym::D])));
    }

    #[test]
    fn a_lone_symbol_fills_both_levels() {
        let mut spares = SpareKeys::new(&[8, 9], true);
        spares.lend(Keysym::Eacute);
        assert_eq!(spares.assignments(), [(8, Some([Keysym::Eacute; 2]))]);
    }
}

//! The id by which clients know a desktop.

use windows::core::GUID;

pub(super) fn id_text(id: GUID) -> String {
    format!("{id:?}").to_ascii_lowercase()
}

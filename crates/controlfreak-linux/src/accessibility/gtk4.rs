//! Workarounds for GTK 4. It knows positions only within a window, says of nothing that it is
//! showing, and gives a masked entry the role and the text of an ordinary one.

use atspi_common::Granularity;
use controlfreak_core::backend::{Node, Role, State};
use controlfreak_core::geometry::Rect;
use futures_util::join;

use super::object::{Contents, MOST_ANCESTORS, Object};
use super::protocol::TEXT;
use crate::windows::bounds;

/// The widgets whose items GTK 4 does not describe.
const UNDESCRIBED: [&str; 2] = ["GtkTreeView", "GtkIconView"];

impl Object<'_> {
    /// Its place on the screen. `None` in a popover, whose own place GTK does not give.
    pub(super) async fn gtk4_bounds(&self) -> Option<Rect> {
        let own = self.extents().await?;
        let (mut object, mut inner) = (self.clone(), own);
        for _ in 0..MOST_ANCESTORS {
            let (role, name, extents, parent) =
                join!(object.role(), object.name(), object.extents(), object.parent());
            let (role, extents) = (role?, extents.unwrap_or(inner));
            let window = self.application.windows.borrow().get(&object.id()).copied();
            if let Some(window) = window {
                let content =
                    bounds::content(self.application.display.as_ref()?, window).ok()??;
                let scale = (content.width + extents.width / 2) / extents.width;
                let [left, top] =
                    [own.left, own.top].map(|it| it.saturating_mul(scale.cast_signed()));
                let [width, height] = [own.width, own.height].map(|it| it.saturating_mul(scale));
                return Some(Rect::new(left, top, width, height).offset_by(content.origin()));
            }
            // Only a popover, or what is scrolled, is much taller than the widget that it is in.
            let sticks_out = inner.height > extents.height * 3 / 2 + 8 && !role.clips();
            let is_popover = name.is_some_and(|it| it.ends_with("Popover")) || role == Role::Menu;
            if is_popover || sticks_out {
                return None;
            }
            (object, inner) = (parent?, extents);
        }
        None
    }

    /// GTK 4 names a widget that has no label after its class.
    pub(super) async fn complete_for_gtk4(&self, node: &mut Node) {
        if matches!(node.role, Role::Layout | Role::Group)
            && self.name().await.is_some_and(|name| UNDESCRIBED.contains(&name.as_str()))
        {
            node.role = Role::List;
            node.states = node.states.with(State::Undescribed, true).with(State::Childless, true);
        }
        // A notebook's tabs are all called "Tab".
        if node.role == Role::Tab
            && node.name == "Tab"
            && let Some(label) = self.child(0).await
        {
            node.name = label.name().await.unwrap_or_default();
        }
        let class = node.name.strip_prefix("Gtk").or(node.name.strip_prefix("Adw"));
        if class.is_some_and(|it| {
            it.starts_with(char::is_uppercase) && it.chars().all(char::is_alphabetic)
        }) {
            node.name.clear();
        }
    }

    /// The contents of a one-line field. `GetText` reads its buffer, but `GetStringAtOffset` reads
    /// the layout that GTK draws, so the two differ while it is masked.
    pub(super) async fn gtk4_contents(&self, characters: usize) -> Option<Contents> {
        let first_line = (0, Granularity::Line as u32);
        let drawn = self.call::<(String, i32, i32)>(TEXT, "GetStringAtOffset", &first_line);
        let (held, drawn) = join!(self.text(characters), drawn);
        Some(compare(held?, drawn?.0.chars().take(characters).collect()))
    }
}

fn compare(held: String, drawn: String) -> Contents {
    if drawn == held || !could_be_mask(&drawn) {
        Contents::Text(held)
    } else if drawn.chars().count() == held.chars().count() {
        Contents::Masked
    } else {
        // It changed between the two calls. What is drawn is never a secret.
        Contents::Text(drawn)
    }
}

/// An application may mask with any character, and GTK can leave the one last typed readable.
fn could_be_mask(drawn: &str) -> bool {
    let is_mask = |mask| drawn.chars().filter(|&character| character != mask).count() <= 1;
    drawn.is_empty() || drawn.chars().take(2).any(is_mask)
}

#[cfg(test)]
mod tests {
    use super::{Contents, compare};

    #[test]
    fn a_field_gives_only_what_it_draws() {
        let of = |held: &str, drawn: &str| compare(held.into(), drawn.into());
        for drawn in ["●●●●", "xxxx", "    ", "●●●1", "4●●●"] {
            assert_eq!(of("4711", drawn), Contents::Masked, "{drawn}");
        }
        for (held, drawn) in [("4711", "4711"), ("xxx", "xxx"), ("4711", "xxx"), ("4711", "")] {
            assert_eq!(of(held, drawn), Contents::Text(drawn.into()));
        }
    }
}

//! GTK 4 gives a masked entry the role and the text of an ordinary one.

use atspi_common::Granularity;
use futures_util::join;

use super::object::{Contents, Object};
use super::protocol::TEXT;

impl Object<'_> {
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

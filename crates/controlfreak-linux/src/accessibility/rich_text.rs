//! The text of a web page's editor for rich text, which is spread over the objects inside it.

use atspi_common::Role as NativeRole;
use futures_util::future::join_all;
use futures_util::join;

use super::object::Object;
use super::protocol::{HYPERLINK, HYPERTEXT};

/// Stands in an object's text for each object inside it.
const EMBEDDED: char = '\u{fffc}';

/// Deeper objects stay as [`EMBEDDED`], which bounds the recursion.
const MOST_DEPTH: usize = 16;

/// One object's share of the text.
struct Piece {
    text: String,
    /// Whether it has lines of its own, as a paragraph does.
    is_block: bool,
}

impl Object<'_> {
    /// The first `characters` of its text, with that of its paragraphs and links in their places.
    pub(super) async fn rich_text(&self, characters: usize) -> Option<String> {
        Some(self.expanded_text(characters, MOST_DEPTH).await?.chars().take(characters).collect())
    }

    async fn expanded_text(&self, characters: usize, depth: usize) -> Option<String> {
        let own = self.text(characters).await?;
        let Some(depth) = depth.checked_sub(1) else { return Some(own) };
        let pieces = (0..).zip(own.matches(EMBEDDED));
        let pieces = pieces.map(|(index, _)| Box::pin(self.piece(index, characters, depth)));
        Some(assemble(&own, join_all(pieces).await))
    }

    /// `None` for what has no text, such as a picture, and for a field, which may be masked.
    async fn piece(&self, index: i32, characters: usize, depth: usize) -> Option<Piece> {
        let link = self.at(self.call(HYPERTEXT, "GetLink", &index).await?)?;
        let object = self.at(link.call(HYPERLINK, "GetObject", &0).await?)?;
        let (role, attributes) = join!(object.native_role(), object.attributes());
        if matches!(role?, NativeRole::PasswordText | NativeRole::Entry | NativeRole::Image) {
            return None;
        }
        let is_block = attributes?.get("display").is_some_and(|it| !it.starts_with("inline"));
        Some(Piece { text: object.expanded_text(characters, depth).await?, is_block })
    }
}

/// `own`, with one of `pieces` in place of each [`EMBEDDED`].
fn assemble(own: &str, pieces: Vec<Option<Piece>>) -> String {
    let (mut text, mut pieces, mut follows_block) = (String::new(), pieces.into_iter(), false);
    for character in own.chars() {
        let piece = (character == EMBEDDED).then(|| pieces.next().flatten()).flatten();
        let is_block = piece.as_ref().is_some_and(|piece| piece.is_block);
        if follows_block || (is_block && !text.is_empty() && !text.ends_with('\n')) {
            text.push('\n');
        }
        match piece {
            // An empty paragraph holds a line break, only to keep its height.
            Some(Piece { text: lines, is_block: true }) => {
                text.push_str(lines.strip_suffix('\n').unwrap_or(&lines));
            }
            Some(piece) => text.push_str(&piece.text),
            None => text.push(character),
        }
        follows_block = is_block;
    }
    text
}

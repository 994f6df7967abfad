//! LibreOffice Writer's document, whose children are only the paragraphs on screen.

use atspi_common::{RelationType, Role as NativeRole, State as Flag};
use controlfreak_core::backend::{State, States};
use futures_util::future::join_all;
use futures_util::join;

use super::object::Object;

/// The most paragraphs that are followed in each direction. Each costs a call.
const MOST_PARAGRAPHS: usize = 300;

impl Object<'_> {
    pub(super) fn is_writer_document(&self, role: NativeRole) -> bool {
        self.application.is_libreoffice && role == NativeRole::DocumentText
    }

    pub(super) async fn document_states(&self, states: States) -> States {
        let (paragraphs, is_focused) = join!(self.paragraphs(), self.is_document_focused());
        let goes_on = async |end: Option<&Self>, way| match end {
            Some(end) => !end.related(way).await.is_empty(),
            None => true,
        };
        let (above, below) = join!(
            goes_on(paragraphs.first(), RelationType::FlowsFrom),
            goes_on(paragraphs.last(), RelationType::FlowsTo)
        );
        states
            .with(State::Multiline, true)
            .with(State::Focused, is_focused)
            .with(State::Paged, above || below)
    }

    /// The document never has the focus itself. The panel around its scroll pane does.
    pub(super) async fn is_document_focused(&self) -> bool {
        let flags = async { self.parent().await?.parent().await?.flags().await };
        flags.await.is_some_and(|flags| flags.contains(Flag::Focused))
    }

    /// Whether this is such a document, with the caret in its body and not in a table, a header or a
    /// frame.
    pub(super) async fn has_caret_in_body(&self) -> bool {
        if !self.native_role().await.is_some_and(|role| self.is_writer_document(role)) {
            return false;
        }
        let paragraphs = self.paragraphs().await;
        let flags = join_all(paragraphs.iter().map(Self::flags)).await;
        flags.into_iter().flatten().any(|flags| flags.contains(Flag::Focused))
    }

    /// The body, a paragraph to a line. One that runs over the end of a page counts as two. `None`
    /// if there are too many.
    pub(super) async fn document_text(&self, characters: usize) -> Option<String> {
        let start = self.paragraphs().await.into_iter().next()?;
        let (above, below) =
            join!(start.flow(RelationType::FlowsFrom), start.flow(RelationType::FlowsTo));
        let all: Vec<_> = above?.into_iter().rev().chain([start]).chain(below?).collect();
        let texts = join_all(all.iter().map(|paragraph| paragraph.text(characters))).await;
        let text = texts.into_iter().collect::<Option<Vec<_>>>()?.join("\n");
        Some(text.chars().take(characters).collect())
    }

    async fn paragraphs(&self) -> Vec<Self> {
        let children = self.children().await.unwrap_or_default();
        let roles = join_all(children.iter().map(Self::native_role)).await;
        let is_text = |role| matches!(role, Some(NativeRole::Paragraph | NativeRole::Heading));
        children.into_iter().zip(roles).filter(|it| is_text(it.1)).map(|it| it.0).collect()
    }

    /// The paragraphs that lie `way` from this one, nearest first.
    async fn flow(&self, way: RelationType) -> Option<Vec<Self>> {
        let mut found = Vec::new();
        while found.len() <= MOST_PARAGRAPHS {
            match found.last().unwrap_or(self).related(way).await.pop() {
                Some(next) => found.push(next),
                None => return Some(found),
            }
        }
        None
    }
}

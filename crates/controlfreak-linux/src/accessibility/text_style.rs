//! The font, colours and direction of a field, from its text attributes.

use std::collections::HashMap;

use atspi_common::RelationType;
use controlfreak_core::backend::TextStyle;
use futures_util::join;

use super::object::Object;
use super::protocol::TEXT;

const FONT: &str = "family-name";

const RIGHT_TO_LEFT_LANGUAGES: [&str; 9] = ["ar", "ckb", "dv", "fa", "he", "ps", "ug", "ur", "yi"];

impl Object<'_> {
    pub(super) async fn text_style(&self) -> TextStyle {
        let label_font = async {
            let label = self.related(RelationType::LabelledBy).await.into_iter().next()?;
            // A field can be among its own labels.
            (!label.is(self)).then_some(label)?.text_attributes().await.remove(FONT)
        };
        let (mut own, label_font) = join!(self.text_attributes(), label_font);
        let [colour, background] = ["fg-color", "bg-color"].map(|it| parse_colour(own.get(it)?));
        TextStyle { font: own.remove(FONT), label_font, colour, background }
    }

    /// GTK 4 tells only the language, from which it takes the direction itself.
    pub(super) async fn is_right_to_left(&self) -> bool {
        let attributes = self.text_attributes().await;
        let language = attributes.get("language").and_then(|it| it.split('-').next());
        match attributes.get("direction") {
            Some(direction) => direction == "rtl",
            None => language.is_some_and(|it| RIGHT_TO_LEFT_LANGUAGES.contains(&it)),
        }
    }

    async fn text_attributes(&self) -> HashMap<String, String> {
        self.call(TEXT, "GetDefaultAttributes", &()).await.unwrap_or_default()
    }
}

/// From `17,34,51`.
fn parse_colour(text: &str) -> Option<[u8; 3]> {
    let parts: Option<Vec<u8>> = text.split(',').map(|part| part.trim().parse().ok()).collect();
    parts?.try_into().ok()
}

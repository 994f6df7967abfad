//! Asking a browser what a click would reach.

use controlfreak_core::geometry::Point;

use super::object::Object;

impl Object<'_> {
    /// Whether the object at `point` on the screen is neither an ancestor nor a descendant of this
    /// one. `None` outside a document.
    pub(super) async fn is_covered(&self, point: Point) -> Option<bool> {
        let scale = i32::from(self.application.scale.get()?);
        let (own_path, offset) = (self.path_to_document().await?, self.position_error().await?);
        let point = Point::new(point.x / scale, point.y / scale).relative_to(offset);
        let hit = own_path.last()?.descendant_at(point).await?;
        let hit_path = hit.path_to_document().await?;
        Some(!own_path.iter().any(|it| it.is(&hit)) && !hit_path.iter().any(|it| it.is(self)))
    }
}

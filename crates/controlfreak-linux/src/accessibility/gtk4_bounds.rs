//! Where GTK 4's widgets are. It knows positions only within a window, and not where a popover is.

use atspi_common::Layer;
use controlfreak_core::backend::{NodeId, Role};
use controlfreak_core::geometry::{Point, Rect};
use futures_util::future::join_all;
use futures_util::join;

use super::gtk4_padding::Padding;
use super::object::{MOST_ANCESTORS, Object};
use super::protocol::COMPONENT;
use super::scale::Scale;

/// The most that a popover's window reaches beyond it on each side, in GTK's units.
const POPOVER_MARGIN: u32 = 4;

/// What a widget adds to the place of everything in it.
#[derive(Clone)]
pub(super) struct Level {
    role: Role,
    extents: Option<Rect>,
    is_popover: bool,
    /// Its parent's padding.
    shift: Padding,
    parent: Option<NodeId>,
}

impl Object<'_> {
    /// `own`, its extents, on the screen.
    pub(super) async fn gtk4_bounds(&self, own: Rect) -> Option<Rect> {
        let application = self.application;
        let system = application.system.as_ref()?;
        let (mut object, mut inner, mut popover) = (self.clone(), own, None);
        let mut padding = Padding::default();
        for _ in 0..MOST_ANCESTORS {
            let level = object.level().await?;
            let extents = level.extents.unwrap_or(inner);
            if level.role == Role::Alert {
                padding = padding.in_alert();
            }
            let window = application.windows.borrow().get(&object.id()).copied();
            if let Some(window) = window {
                let content = system.content(window)?;
                let scale = Scale::between(extents.width, content.width).rounded();
                let origin = match popover {
                    Some(popover) => origin_of_popover(&system.popups(window), popover, scale)?,
                    None => content.origin(),
                };
                return Some(scale.to_screen(padding.sure_part(own)?).offset_by(origin));
            }
            let parent = Self::from_id(&level.parent?, |_| Some(application)).await?;
            // Only a popover, or what is scrolled, is much taller than the widget that it is in.
            let sticks_out = inner.height > extents.height * 3 / 2 + 8 && !level.role.clips();
            match popover {
                None if level.is_popover => popover = Some(extents),
                None if application.omits_padding => padding = padding + level.shift,
                None if sticks_out && !parent.has_gtk4_scroll_bars().await => popover = Some(inner),
                _ => {}
            }
            (object, inner) = (parent, extents);
        }
        None
    }

    pub(super) async fn has_put_away_widget(path: &[(Self, Role)]) -> bool {
        join_all(path.iter().map(|(it, _)| it.level())).await.iter().any(Option::is_none)
    }

    /// `None` if it is out of sight.
    async fn level(&self) -> Option<Level> {
        self.application.levels.get(self.id(), || self.read_level()).await
    }

    async fn read_level(&self) -> Option<Level> {
        let (role, extents, parent) = join!(self.role(), self.extents(), self.parent());
        let role = role?;
        let is_popover = async { role == Role::Menu || self.is_gtk4_popover().await };
        let shift = async { parent.as_ref()?.gtk4_padding().await };
        let is_unlisted = async {
            let parent = parent.as_ref().filter(|_| self.application.omits_padding)?;
            Some(!self.is_listed_in(parent).await)
        };
        let (is_put_away, is_unlisted, is_popover, shift) =
            join!(self.is_put_away(role, extents), is_unlisted, is_popover, shift);
        let is_put_away = is_put_away || is_unlisted == Some(true);
        let (shift, parent) = (shift.unwrap_or_default(), parent.as_ref().map(Self::id));
        (!is_put_away).then_some(Level { role, extents, is_popover, shift, parent })
    }

    pub(super) async fn is_gtk4_popover(&self) -> bool {
        if !self.application.omits_padding {
            return self.name().await.is_some_and(|it| it.ends_with("Popover"));
        }
        self.call(COMPONENT, "GetLayer", &()).await == Some(Layer::Popup as u32)
    }
}

/// What to add to a position in `popover`. It is in the one popup of its size that the client has.
fn origin_of_popover(popups: &[[Rect; 2]], popover: Rect, scale: Scale) -> Option<Point> {
    let (least, most) = (scale.to_screen(popover), scale.to_screen(popover.grown(POPOVER_MARGIN)));
    let fits = |it: &&Rect| {
        (least.width..=most.width).contains(&it.width)
            && (least.height..=most.height).contains(&it.height)
    };
    let mut fitting = popups.iter().filter_map(|bounds| bounds.iter().find(fits));
    let (Some(popup), None) = (fitting.next(), fitting.next()) else { return None };
    Some(popup.centre().relative_to(least.centre()))
}

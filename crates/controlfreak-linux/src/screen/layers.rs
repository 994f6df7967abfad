//! The windows on screen, as a compositor sees them.

use controlfreak_core::Result;
use controlfreak_core::geometry::{Point, Rect};
use x11rb::protocol::shape::{ConnectionExt as _, SK};
use x11rb::protocol::xproto::{
    AtomEnum, ConnectionExt as _, GetGeometryReply, MapState, Visualid, Window, WindowClass,
};

use crate::x11::{self, INDICATOR_CLASS, Link, Query};

/// A child of the root that is on screen.
pub(crate) struct Layer {
    pub(super) window: Window,
    pub(super) visual: Visualid,
    pub(super) depth: u8,
    /// Includes its border, as its pixmap does.
    pub(super) bounds: Rect,
    /// The corner of the window itself, within the border.
    pub(super) inside: Point,
    /// The parts of `bounds` that are drawn.
    pub(super) shape: Vec<Rect>,
    /// Its `_NET_WM_WINDOW_OPACITY`, or `None` if that is absent or fully opaque.
    pub(super) opacity: Option<u32>,
}

/// Every layer but the indicators, bottom first.
pub(super) fn stack(link: &Link) -> Result<Vec<Layer>> {
    layers(link, &link.query_tree(link.root).answer()?.children)
}

/// Those of `windows` that are on screen and are no indicators.
pub(crate) fn layers(link: &Link, windows: &[Window]) -> Result<Vec<Layer>> {
    let attributes: Vec<_> =
        windows.iter().map(|&window| link.get_window_attributes(window)).collect();
    let mut asked = Vec::new();
    for (&window, attributes) in windows.iter().zip(attributes) {
        let Some(attributes) = attributes.answer_if_any()? else { continue };
        if attributes.map_state == MapState::VIEWABLE
            && attributes.class == WindowClass::INPUT_OUTPUT
        {
            let class = link.property(window, AtomEnum::WM_CLASS);
            let opacity = link.property(window, link.atoms._NET_WM_WINDOW_OPACITY);
            let (extents, shape) =
                (link.shape_query_extents(window), link.shape_get_rectangles(window, SK::BOUNDING));
            asked.push((
                window,
                attributes,
                class,
                opacity,
                extents,
                shape,
                link.get_geometry(window),
            ));
        }
    }
    let mut layers = Vec::new();
    for (window, attributes, class, opacity, extents, shape, geometry) in asked {
        let is_indicator = class.class_name()? == INDICATOR_CLASS && attributes.override_redirect;
        let opacity = opacity.word()?.filter(|&opacity| opacity != u32::MAX);
        let is_shaped = extents.answer_if_any()?.is_some_and(|extents| extents.bounding_shaped);
        let (shape, geometry) = (shape.answer_if_any()?, geometry.answer_if_any()?);
        let (false, Some(shape), Some(geometry)) = (is_indicator, shape, geometry) else {
            continue;
        };
        let (bounds, inside) = (x11::outer_rect(&geometry), inner_corner(&geometry));
        let parts = shape.rectangles.into_iter().map(|part| x11::rect(part).offset_by(inside));
        let shape = if is_shaped {
            parts.filter_map(|part| part.intersection(bounds)).collect()
        } else {
            vec![bounds]
        };
        let (visual, depth) = (attributes.visual, geometry.depth);
        layers.push(Layer { window, visual, depth, bounds, inside, shape, opacity });
    }
    Ok(layers)
}

/// Where a window's own coordinates start, as measured in its parent.
pub(super) fn inner_corner(geometry: &GetGeometryReply) -> Point {
    let border = geometry.border_width.into();
    Point::new(border, border).offset_by(x11::outer_rect(geometry).origin())
}

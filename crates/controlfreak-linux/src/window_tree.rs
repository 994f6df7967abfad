//! Finding applications' windows inside the frames that a window manager puts around them.

use std::collections::{HashMap, HashSet};

use controlfreak_core::Result;
use controlfreak_core::geometry::Point;
use x11rb::NONE;
use x11rb::protocol::xproto::{ConnectionExt as _, InputFocus, MapState, Window, WindowClass};

use crate::x11::{self, Link, Property, Query};

/// Window managers nest an application's window at most this deep in a frame.
const MAX_FRAME_DEPTH: usize = 4;

/// A top-level window.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TopLevel {
    /// The application's own window.
    pub(crate) window: Window,
    /// The child of the root that holds it, or the window itself if it has no frame.
    pub(crate) frame: Window,
}

/// The `WM_STATE` that a window manager gives to each window that it manages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WmState {
    Withdrawn,
    Normal,
    Iconic,
}

impl WmState {
    pub(crate) const ICONIC: u32 = 3;

    pub(crate) fn read(property: Property<'_>) -> Result<Self> {
        Ok(match property.word()? {
            None | Some(0) => Self::Withdrawn,
            Some(Self::ICONIC) => Self::Iconic,
            Some(_) => Self::Normal,
        })
    }
}

/// The top-level windows that are managed or on screen, topmost first.
pub(crate) fn listed(link: &Link) -> Result<Vec<TopLevel>> {
    let managed = link.property(link.root, link.atoms._NET_CLIENT_LIST);
    let stack = link.query_tree(link.root).answer()?.children;
    let heights: HashMap<_, _> = stack.iter().copied().zip(0..).collect();
    let asked: Vec<_> = stack.iter().map(|&frame| link.get_window_attributes(frame)).collect();
    let mut found = find_frames(link, &managed.words()?, |window| heights.contains_key(&window))?;

    let frames: HashSet<_> = found.iter().map(|top| top.frame).collect();
    let mut shown = Vec::new();
    for (frame, attributes) in stack.into_iter().zip(asked) {
        let is_shown = attributes.answer_if_any()?.is_some_and(|it| {
            it.map_state == MapState::VIEWABLE && it.class != WindowClass::INPUT_ONLY
        });
        if is_shown && !frames.contains(&frame) {
            shown.push(frame);
        }
    }
    found.extend(find_contents(link, &shown)?);
    found
        .sort_by_key(|top| std::cmp::Reverse(heights.get(&top.frame).copied().unwrap_or(u32::MAX)));
    Ok(found)
}

/// `window` with its frame, unless it has gone.
pub(crate) fn locate(link: &Link, window: Window) -> Result<Option<TopLevel>> {
    Ok(find_frames(link, &[window], |window| window == link.root)?.pop())
}

/// Asks whether `top` still has that frame. Only a frame's direct child can be confirmed.
pub(crate) fn is_unchanged(link: &Link, top: TopLevel) -> impl FnOnce() -> Result<bool> {
    let tree = link.query_tree(top.frame);
    move || {
        Ok(tree.answer_if_any()?.is_some_and(|it| {
            it.parent == link.root && (top.window == top.frame || it.children.contains(&top.window))
        }))
    }
}

/// Asks for the top-level window that keys go to. The root stands for the window manager. If the
/// answer is `likely`, it takes no further round trip.
pub(crate) fn focused(link: &Link, likely: Window) -> impl FnOnce() -> Result<Option<Window>> {
    let (focus, state) = (link.get_input_focus(), link.property(likely, link.atoms.WM_STATE));
    move || {
        let (focus, state) = (focus.answer()?.focus, WmState::read(state)?);
        let is_as_expected = focus == likely && state != WmState::Withdrawn;
        if is_as_expected { Ok(Some(focus)) } else { top_level_of_focus(link, focus) }
    }
}

fn top_level_of_focus(link: &Link, mut window: Window) -> Result<Option<Window>> {
    if window == NONE {
        return Ok(None);
    }
    if window == link.root || window == u32::from(InputFocus::POINTER_ROOT) {
        let pointer = link.query_pointer(link.root).answer()?;
        return at(link, Point::new(pointer.root_x.into(), pointer.root_y.into()));
    }
    loop {
        let (state, tree) = (link.property(window, link.atoms.WM_STATE), link.query_tree(window));
        let (state, tree) = (WmState::read(state)?, tree.answer_if_any()?);
        match tree {
            None => return Ok(None),
            Some(_) if state != WmState::Withdrawn => return Ok(Some(window)),
            Some(tree) if tree.parent == link.root || tree.parent == NONE => break,
            Some(tree) => window = tree.parent,
        }
    }
    // A window manager holds the focus itself while no window is active, or the active one is shaded.
    Ok(Some(if link.same_client(link.window_manager()?, window) { link.root } else { window }))
}

/// The top-level window that a click at `point` goes to. The X server respects input shapes.
pub(crate) fn at(link: &Link, point: Point) -> Result<Option<Window>> {
    let (x, y) = (x11::coordinate(point.x), x11::coordinate(point.y));
    let child_of = |parent| link.translate_coordinates(link.root, parent, x, y);
    let frame = child_of(link.root).answer()?.child;
    if frame == NONE {
        return Ok(Some(link.root));
    }
    let mut window = frame;
    while window != NONE {
        let (state, inside) = (link.property(window, link.atoms.WM_STATE), child_of(window));
        let (state, inside) = (WmState::read(state)?, inside.answer_if_any()?);
        match inside {
            None => return Ok(None),
            Some(_) if state != WmState::Withdrawn => return Ok(Some(window)),
            Some(inside) => window = inside.child,
        }
    }
    Ok(find_contents(link, &[frame])?.pop().map(|top| top.window))
}

/// Climbs from each of `windows` to the root, one level of all of them in each round trip.
fn find_frames(
    link: &Link,
    windows: &[Window],
    is_frame: impl Fn(Window) -> bool,
) -> Result<Vec<TopLevel>> {
    let mut climbing: Vec<_> =
        windows.iter().map(|&window| TopLevel { window, frame: window }).collect();
    let mut arrived = Vec::new();
    while !climbing.is_empty() {
        arrived.extend(climbing.extract_if(.., |top| is_frame(top.frame)));
        let asked: Vec<_> =
            climbing.drain(..).map(|top| (top, link.query_tree(top.frame))).collect();
        for (top, tree) in asked {
            match tree.answer_if_any()? {
                Some(tree) if tree.parent == link.root => arrived.push(top),
                Some(tree) => climbing.push(TopLevel { frame: tree.parent, ..top }),
                None => {}
            }
        }
    }
    Ok(arrived)
}

/// The managed window in each of `frames`, or else the frame itself.
fn find_contents(link: &Link, frames: &[Window]) -> Result<Vec<TopLevel>> {
    let mut level: Vec<_> = frames.iter().map(|&frame| TopLevel { window: frame, frame }).collect();
    let mut managed = HashMap::new();
    for _ in 0..MAX_FRAME_DEPTH {
        let ask = |top: TopLevel| {
            (top, link.property(top.window, link.atoms.WM_STATE), link.query_tree(top.window))
        };
        let asked: Vec<_> = level.drain(..).map(ask).collect();
        for (top, state, tree) in asked {
            let children = tree.answer_if_any()?.map(|tree| tree.children).unwrap_or_default();
            if WmState::read(state)? == WmState::Withdrawn {
                level.extend(children.into_iter().map(|window| TopLevel { window, ..top }));
            } else {
                // Where a window manager puts tabs in one frame, as Fluxbox does, the topmost is last.
                managed.insert(top.frame, top.window);
            }
        }
        level.retain(|top| !managed.contains_key(&top.frame));
    }
    let inside = |frame| TopLevel { window: managed.get(&frame).copied().unwrap_or(frame), frame };
    Ok(frames.iter().copied().map(inside).collect())
}

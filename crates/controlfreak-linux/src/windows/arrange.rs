//! Asking for a window to be activated, moved or resized.

use std::time::Duration;

use controlfreak_core::backend::{Activation, Placement, WindowState};
use controlfreak_core::geometry::Rect;
use controlfreak_core::time::{RealClock, try_wait_until};
use controlfreak_core::{Error, Result};
use x11rb::CURRENT_TIME;
use x11rb::protocol::xproto::{
    ConfigureWindowAux, ConnectionExt as _, Gravity, InputFocus, StackMode, Window,
};

use super::bounds;
use crate::window_tree::WmState;
use crate::x11::{Command, Link};

/// Marks a request as the user's own, which focus-stealing prevention lets through.
const FROM_PAGER: u32 = 2;
const RESTORE_TIMEOUT: Duration = Duration::from_millis(500);

pub(super) fn activate(link: &Link, window: Window) -> Result<Activation> {
    if window == link.root {
        return Ok(Activation::Refused);
    }
    let message = link.atoms._NET_ACTIVE_WINDOW;
    if is_managed(link, window)? && link.manager_supports(message)? {
        link.ask_manager(window, message, [FROM_PAGER, CURRENT_TIME, 0, 0, 0])?;
        return Ok(Activation::Accepted);
    }
    unminimize(link, window)?;
    link.configure_window(window, &ConfigureWindowAux::new().stack_mode(StackMode::ABOVE))
        .queue()?;
    let focused =
        link.set_input_focus(InputFocus::POINTER_ROOT, window, CURRENT_TIME).succeeds()?;
    Ok(if focused { Activation::Accepted } else { Activation::Refused })
}

pub(super) fn place(link: &Link, window: Window, placement: Placement) -> Result<()> {
    let managed = is_managed(link, window)? && link.window_manager()?.is_some();
    match placement {
        Placement::Bounds(bounds) => set_bounds(link, window, bounds, managed),
        Placement::State(WindowState::Normal) if !managed => Ok(()),
        Placement::State(_) if !managed => Err(Error::unsupported(
            "No window manager looks after this window, so it cannot be minimized or maximized. \
             Give it a position and a size instead.",
        )),
        Placement::State(WindowState::Minimized) => {
            link.ask_manager(window, link.atoms.WM_CHANGE_STATE, [WmState::ICONIC, 0, 0, 0, 0])
        }
        Placement::State(state) => set_maximized(link, window, state == WindowState::Maximized),
    }
}

fn set_bounds(link: &Link, window: Window, bounds: Rect, managed: bool) -> Result<()> {
    if managed {
        restore(link, window)?;
    }
    let Some(current) = bounds::of(link, window)? else { return Ok(()) };
    let Rect { left, top, width, height } = current.client_for(bounds);
    let (width, height) = (width.max(1), height.max(1));
    let message = link.atoms._NET_MOVERESIZE_WINDOW;
    if managed && link.manager_supports(message)? {
        let all_four = 0b1111 << 8;
        let flags = u32::from(Gravity::STATIC) | all_four | FROM_PAGER << 12;
        return link.ask_manager(
            window,
            message,
            [flags, left.cast_unsigned(), top.cast_unsigned(), width, height],
        );
    }
    let place = ConfigureWindowAux::new().x(bounds.left).y(bounds.top).width(width).height(height);
    link.configure_window(window, &place).confirm()
}

/// A maximized window has thinner borders, so the real ones can be measured only after this.
fn restore(link: &Link, window: Window) -> Result<()> {
    let atoms = &link.atoms;
    let enlarged = [
        atoms._NET_WM_STATE_MAXIMIZED_HORZ,
        atoms._NET_WM_STATE_MAXIMIZED_VERT,
        atoms._NET_WM_STATE_FULLSCREEN,
    ];
    let states = link.property(window, atoms._NET_WM_STATE).words()?;
    if !states.iter().any(|state| enlarged.contains(state)) {
        return unminimize(link, window);
    }
    let before = bounds::of(link, window)?;
    set_maximized(link, window, false)?;
    let mut previous = before;
    try_wait_until(&RealClock, RESTORE_TIMEOUT, || {
        let now = bounds::of(link, window)?;
        Ok(std::mem::replace(&mut previous, now) == now && now != before)
    })
    .map(drop)
}

fn set_maximized(link: &Link, window: Window, maximized: bool) -> Result<()> {
    let atoms = &link.atoms;
    let change = |on: bool, first, second| {
        link.ask_manager(window, atoms._NET_WM_STATE, [on.into(), first, second, FROM_PAGER, 0])
    };
    unminimize(link, window)?;
    change(false, atoms._NET_WM_STATE_FULLSCREEN, 0)?;
    change(maximized, atoms._NET_WM_STATE_MAXIMIZED_HORZ, atoms._NET_WM_STATE_MAXIMIZED_VERT)
}

fn unminimize(link: &Link, window: Window) -> Result<()> {
    match WmState::read(link.property(window, link.atoms.WM_STATE))? {
        WmState::Iconic => link.map_window(window).queue(),
        WmState::Normal | WmState::Withdrawn => Ok(()),
    }
}

fn is_managed(link: &Link, window: Window) -> Result<bool> {
    Ok(WmState::read(link.property(window, link.atoms.WM_STATE))? != WmState::Withdrawn)
}

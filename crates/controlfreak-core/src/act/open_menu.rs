//! Clicks while a menu is open. Most would only close it.

use std::time::Duration;

use super::Executor;
use super::aim::{Aim, window_at};
use crate::Result;
use crate::backend::{Device, Grab, Role, State, WindowFacts, WindowHandle};
use crate::elements::{self, ElementPoint};
use crate::gate::Purpose;
use crate::geometry::Rect;
use crate::request::Click;
use crate::task::POLL;

/// How long a menu that was just chosen from may take to go.
const CLOSING: Duration = Duration::from_millis(300);

/// How long a menu may take to open once its application has seen the hover.
const OPENING: Duration = Duration::from_millis(500);

/// How far above its menu a menu bar's label or a button's centre may be.
const OPENER_REACH: i32 = 32;

/// How far a menu's left edge may lie before the label of its item in the bar.
const CORNER: i32 = 16;

impl Executor<'_> {
    /// While a menu of a bar is open, the pointer alone opens another, and a press would close that
    /// again. Tries that if `aim` may be in such a bar, and says whether it has opened a menu.
    pub(super) fn open_menu_by_hover(&mut self, aim: &mut Aim, click: &Click) -> Result<bool> {
        let is_plain = *click == Click { duration: click.duration, ..Click::default() };
        let may_be_in_bar = matches!(role(aim), None | Some(Role::Menu | Role::MenuItem));
        if !is_plain || !may_be_in_bar || !aim.has_subject() {
            return Ok(false);
        }
        let before = self.menus_on_screen()?;
        if !before.iter().any(|it| is_just_above(aim, it.bounds))
            || before.iter().any(|it| it.bounds.contains(aim.point) || hangs_from(aim, it.bounds))
        {
            return Ok(false);
        }
        let purpose = Purpose::Approach(aim.point);
        self.check_aim(aim, purpose, &[])?;
        self.travel(aim, click.duration, purpose)?;
        self.await_hover(aim)?;
        let is_new = |menu: &&WindowFacts| before.iter().all(|it| it.bounds != menu.bounds);
        let has_opened = || {
            let menus = self.menus_on_screen()?;
            Ok(menus.iter().filter(is_new).any(|it| is_just_above(aim, it.bounds)).then_some(()))
        };
        Ok(self.task.poll(OPENING, POLL, has_opened)?.is_some())
    }

    /// Only an element or a label is refused: a click on a bare point is a way to close a menu.
    pub(super) fn check_no_menu_in_the_way(&self, aim: &Aim) -> Result<()> {
        if aim.named_bounds().is_none() {
            return Ok(());
        }
        let is_free = || Ok((!self.is_menu_in_the_way(aim)?).then_some(()));
        self.task.poll(CLOSING, POLL, is_free)?.ok_or_else(elements::behind_popup)
    }

    /// Before a call opens something in `window`. Wayland would show no second popup, and leave its
    /// opener pressed.
    pub(super) fn check_no_menu_over(&self, window: WindowHandle) -> Result<()> {
        let is_free = || {
            let is_grabbed = self.task.desktop.input.grab(Device::Pointer)? != Grab::Free;
            let menus = if is_grabbed { self.menus_on_screen()? } else { Vec::new() };
            Ok(menus.first().is_none_or(|it| it.handle == window).then_some(()))
        };
        self.task.poll(CLOSING, POLL, is_free)?.ok_or_else(elements::behind_popup)
    }

    /// Windows has no grabs, and passes the click on.
    fn is_menu_in_the_way(&self, aim: &Aim) -> Result<bool> {
        if self.task.desktop.input.grab(Device::Pointer)? == Grab::Free
            || window_at(&self.observer, aim.point)?.is_menu()
        {
            return Ok(false);
        }
        let menus = self.menus_on_screen()?;
        let may_be_opener = menus.iter().any(|it| hangs_from(aim, it.bounds));
        Ok(!(menus.is_empty() || (may_be_opener && self.may_be_open(aim)?)))
    }

    /// By its place alone, a control beside the opener, or in the next row, would pass for it.
    fn may_be_open(&self, aim: &Aim) -> Result<bool> {
        let (Some(element), Some(role)) = (aim.element(), role(aim)) else { return Ok(true) };
        let states = || self.task.cancellable(|it| self.observer.elements.states_now(element, it));
        Ok(match role {
            Role::Menu | Role::MenuItem => true,
            Role::ComboBox => !states()?.has(State::Collapsed),
            _ => states()?.has(State::Expanded),
        })
    }

    fn menus_on_screen(&self) -> Result<Vec<WindowFacts>> {
        Ok(self.observer.survey()?.on_screen().filter(|it| it.is_menu()).cloned().collect())
    }
}

fn role(aim: &Aim) -> Option<Role> {
    aim.element().and_then(ElementPoint::role)
}

fn is_just_above(aim: &Aim, menu: Rect) -> bool {
    let height = aim.named_bounds().map_or(0, |it| it.height.cast_signed());
    (0..=height.max(OPENER_REACH)).contains(&(menu.top - aim.point.y))
}

/// Whether `aim` is where the opener of `menu` would be. A click on that is meant to close it.
fn hangs_from(aim: &Aim, menu: Rect) -> bool {
    let Some(opener @ Rect { left, width, .. }) = aim.named_bounds() else { return false };
    let shares_columns = Rect { left, width, ..menu }.intersection(menu).is_some();
    let is_over_corner = (left - CORNER..=opener.centre().x).contains(&menu.left);
    match role(aim) {
        Some(Role::ComboBox) => shares_columns,
        // The bar's next items are above the menu too.
        None | Some(Role::Menu | Role::MenuItem) => is_over_corner && is_just_above(aim, menu),
        Some(_) => shares_columns && is_just_above(aim, menu),
    }
}

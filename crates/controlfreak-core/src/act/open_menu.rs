//! Refusing a click that would only close an open menu.

use std::time::Duration;

use super::Executor;
use super::aim::{Aim, window_at};
use crate::Result;
use crate::backend::{Device, Grab, Role};
use crate::elements::{self, ElementPoint};
use crate::geometry::{Point, Rect};
use crate::task::POLL;

/// How long a menu that was just chosen from may take to go.
const CLOSING: Duration = Duration::from_millis(300);

/// How far above its menu a menu bar's label or a button's centre may be.
const OPENER_REACH: i32 = 32;

/// How far a menu's left edge may lie before that of its item in the bar.
const CORNER: i32 = 8;

impl Executor<'_> {
    /// Only an element or a label is refused: a click on a bare point is a way to close a menu.
    pub(super) fn check_no_menu_in_the_way(&self, aim: &Aim) -> Result<()> {
        if !aim.is_named() {
            return Ok(());
        }
        let is_free = || Ok((!self.is_menu_in_the_way(aim)?).then_some(()));
        self.task.poll(CLOSING, POLL, is_free)?.ok_or_else(elements::behind_popup)
    }

    /// Windows has no grabs, and passes the click on.
    fn is_menu_in_the_way(&self, aim: &Aim) -> Result<bool> {
        if self.task.desktop.input.grab(Device::Pointer)? == Grab::Free
            || window_at(&self.observer, aim.point)?.is_menu()
        {
            return Ok(false);
        }
        let survey = self.observer.survey()?;
        let menus: Vec<_> = survey.on_screen().filter(|it| it.is_menu()).collect();
        let is_opener = menus.iter().any(|it| may_open(aim.point, aim.element(), it.bounds));
        Ok(!menus.is_empty() && !is_opener)
    }
}

/// Whether the thing at `point` is what `menu` hangs from, or its neighbour in a menu bar. A click
/// on those does what it should.
fn may_open(point: Point, element: Option<&ElementPoint>, menu: Rect) -> bool {
    let reach = element.map_or(0, |it| it.visible.height.cast_signed()).max(OPENER_REACH);
    let is_just_above = (0..=reach).contains(&(menu.top - point.y));
    let Some(element) = element else { return is_just_above };
    let Rect { left, width, .. } = element.visible;
    let is_over_corner = (left..left + width.cast_signed()).contains(&(menu.left + CORNER));
    let shares_columns = Rect { left, width, ..menu }.intersection(menu).is_some();
    match element.role() {
        Some(Role::ComboBox) => shares_columns,
        Some(Role::Menu) | None => is_just_above,
        // In Qt's bar the hover opens the neighbour's menu, and the click closes it again.
        Some(Role::MenuItem) => is_over_corner && is_just_above,
        Some(_) => shares_columns && is_just_above,
    }
}

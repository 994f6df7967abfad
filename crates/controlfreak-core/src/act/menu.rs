//! Choosing a menu item by its path.

use std::time::Duration;

use super::Executor;
use super::by_name::until_found;
use crate::backend::{Key, NamedKey, Verb, WindowFacts, WindowHandle};
use crate::elements::{BackgroundPlan, ElementAction, MenuItem, MenuLevel, Operation};
use crate::gate::Purpose;
use crate::observe;
use crate::request::{Click, ElementSpec, PointSpec};
use crate::task::POLL;
use crate::{Error, Result};

/// How long a menu may take to open or to close.
const REACTION: Duration = Duration::from_secs(2);

/// One walk along a path.
#[derive(Default)]
struct Walk {
    /// The menus that were open before, and are not ours to close.
    earlier_menus: Vec<WindowHandle>,
    /// Whether the client has approved those.
    allow_popups: bool,
    /// The items that have been opened, outermost first.
    opened: Vec<MenuItem>,
}

impl<'a> Executor<'a> {
    pub(super) fn choose_menu_item(&mut self, path: &[String]) -> Result<()> {
        let approval = self.approval()?.clone();
        self.check(Purpose::Element(approval.named.window.handle))?;
        if let Some((operation, plan)) = self.plan_path_in_background(path, REACTION)? {
            return self.follow_plan(&operation, plan);
        }
        let earlier_menus = self.open_menus()?;
        let mut walk =
            Walk { earlier_menus, allow_popups: approval.allow_popups, ..Walk::default() };
        // Only the target and its menus are read, so this approves no dialog.
        self.approval.iter_mut().for_each(|it| it.allow_popups = true);
        let chosen = self.walk_menus(path, &mut walk).map_err(|error| {
            let error = error.with("path_index", walk.opened.len().min(path.len() - 1));
            match self.close_menus(&walk) {
                Ok(true) => error,
                _ => error.adding("A menu may still be open."),
            }
        });
        self.approval = Some(approval);
        chosen
    }

    /// In the background: the one call that does `path`, or `None` if its menus can be opened there.
    /// The first item may take `limit` to appear.
    pub(super) fn plan_path_in_background(
        &self,
        path: &[String],
        limit: Duration,
    ) -> Result<Option<(Operation<'a>, BackgroundPlan)>> {
        let (Some(_), Some((first, rest))) = (self.gate.background, path.split_first()) else {
            return Ok(None);
        };
        let walk = Walk { earlier_menus: self.open_menus()?, ..Walk::default() };
        let find = || match self.menu_level(&walk)? {
            level if level.is_empty() => Ok(None),
            level => level.find(first).map(Some),
        };
        let item = until_found(&self.observer, limit, find)?.filter(|item| !item.is_text);
        let item = item.ok_or_else(|| {
            Error::needs_foreground("This window describes no menus, so they can only be clicked.")
        })?;
        let verb = if item.opens_menu { Verb::Expand } else { Verb::Invoke };
        let operation =
            self.observer.elements.begin(&item.reference, &ElementAction::new(verb, None)?)?;
        if let Some(plan) = self.task.cancellable(|it| operation.plan_closed_menu(rest, it))? {
            return Ok(Some((operation, plan)));
        }
        self.task.cancellable(|it| operation.plan_in_background(it)).map(|_| None)
    }

    fn walk_menus(&mut self, path: &[String], walk: &mut Walk) -> Result<()> {
        for (index, label) in path.iter().enumerate() {
            let mut item = self.find_item(label, walk)?;
            if index + 1 == path.len() && !item.opens_menu {
                return self.choose(item, walk);
            }
            if item.is_in_bar {
                self.close_earlier_menus(&item, walk)?;
                // Its items showed beside it, and so would not count as its own.
                if item.is_open {
                    item = self.find_item(label, walk)?;
                }
            }
            let sent_before = self.tally.sent_events;
            let opened = self.open(&item);
            if opened.is_ok() || self.tally.sent_events > sent_before {
                walk.opened.push(item);
            }
            opened?;
        }
        Err(self.path_too_short(walk)?)
    }

    fn find_item(&self, label: &str, walk: &Walk) -> Result<MenuItem> {
        until_found(&self.observer, REACTION, || self.menu_level(walk)?.find(label))
    }

    fn menu_level(&self, walk: &Walk) -> Result<MenuLevel<'a>> {
        let target = self.named_window()?;
        let mut windows = self.observer.survey()?.family(&target)?;
        let is_approved =
            |it: &WindowFacts| walk.allow_popups || !walk.earlier_menus.contains(&it.handle);
        windows.retain(|it| it.handle == target.handle || (it.is_menu() && is_approved(it)));
        let elements = self.observer.elements;
        observe::with_ocr(&self.observer, |ocr, cancelled| {
            elements.menu_level(&windows, walk.opened.last(), ocr, cancelled)
        })
    }

    /// What may be a command is only pointed at, so that a path that is too long runs nothing.
    fn open(&mut self, item: &MenuItem) -> Result<()> {
        if item.opens_menu {
            self.operate(item, Verb::Expand)
        } else if item.is_text && item.is_in_bar {
            self.click_item(item)
        } else {
            self.pointer_path.clear();
            self.move_pointer(&point_on(item), Duration::ZERO)
        }
    }

    fn choose(&mut self, item: MenuItem, walk: &mut Walk) -> Result<()> {
        if !item.is_text {
            return self.operate(&item, Verb::Invoke);
        }
        // Text tells nothing of its item's state. Only a command closes the menu.
        self.click_item(&item)?;
        // The command may have closed the target too.
        let has_closed = || {
            Ok(self.observer.survey()?.on_screen().all(|it| it.handle != item.window).then_some(()))
        };
        if !item.is_in_bar && self.task.poll(REACTION, POLL, has_closed)?.is_some() {
            return Ok(());
        }
        walk.opened.push(item);
        Err(self.path_too_short(walk)?)
    }

    /// The error for a last item that has run no command, with the items of any menu that it opened.
    fn path_too_short(&self, walk: &Walk) -> Result<Error> {
        let look = || Ok(Some(self.menu_level(walk)?).filter(|level| !level.is_empty()));
        let Some(level) = self.task.poll(REACTION, POLL, look)? else {
            let message = "The item was clicked, and neither closed its menu nor opened one. It \
                           may be disabled. Observe before you go on.";
            return Ok(Error::unsupported(message).with("reason", "state_not_reached"));
        };
        Ok(level.path_too_short())
    }

    /// A path from the menu bar starts with no menu open, so that what it opens can be told.
    fn close_earlier_menus(&mut self, first: &MenuItem, walk: &mut Walk) -> Result<()> {
        if first.is_open || !walk.earlier_menus.is_empty() {
            if !walk.allow_popups && !walk.earlier_menus.is_empty() {
                let message =
                    "A menu is open already. Pass `allow_popups: true` to have it closed.";
                return Err(Error::invalid_arguments(message).with("reason", "menu_open"));
            }
            walk.earlier_menus.clear();
            self.dismiss(walk)?;
            if first.is_open {
                self.operate(first, Verb::Collapse)?;
            }
        }
        Ok(())
    }

    /// Closes what the walk has opened, and says whether that is known to be done.
    fn close_menus(&mut self, walk: &Walk) -> Result<bool> {
        let Some(first) = walk.opened.first() else { return Ok(true) };
        // No Esc reaches a page in the background, which would keep its submenus open for next time.
        for inner in walk.opened[1..].iter().rev() {
            if self.gate.background.is_some() && self.is_expanded(inner) {
                self.operate(inner, Verb::Collapse)?;
            }
        }
        let has_windows = self.opened_menus(walk)? > 0;
        let is_expanded = self.is_expanded(first);
        // Esc would leave the keyboard in the menu bar of Win32, WPF and Qt. A second click does not.
        if first.is_in_bar && (has_windows || is_expanded) && self.click_item(first).is_ok() {
            let has_closed =
                || Ok((self.opened_menus(walk)? == 0 && !self.is_expanded(first)).then_some(()));
            self.task.poll(REACTION, POLL, has_closed)?;
        }
        self.dismiss(walk)?;
        if self.is_expanded(first) {
            self.operate(first, Verb::Collapse)?;
        }
        Ok(self.opened_menus(walk)? == 0)
    }

    /// Presses Esc for each of the walk's menus. One more could cancel a dialog.
    fn dismiss(&mut self, walk: &Walk) -> Result<()> {
        while let open @ 1.. = self.opened_menus(walk)? {
            self.press_keys(&[Key::Named(NamedKey::Escape)])?;
            let has_closed = || Ok((self.opened_menus(walk)? < open).then_some(()));
            if self.task.poll(REACTION, POLL, has_closed)?.is_none() {
                break;
            }
        }
        Ok(())
    }

    fn opened_menus(&self, walk: &Walk) -> Result<usize> {
        Ok(self.open_menus()?.iter().filter(|it| !walk.earlier_menus.contains(it)).count())
    }

    /// The windows of the target's menus.
    fn open_menus(&self) -> Result<Vec<WindowHandle>> {
        let family = self.observer.survey()?.family(&self.named_window()?)?;
        Ok(family.iter().filter(|it| it.is_menu()).map(|it| it.handle).collect())
    }

    fn is_expanded(&self, item: &MenuItem) -> bool {
        let task = self.task;
        self.observer.elements.is_expanded(item, &|| task.check().is_err())
    }

    fn operate(&mut self, item: &MenuItem, verb: Verb) -> Result<()> {
        self.pointer_path.clear();
        self.act_on_element(&item.reference, &ElementAction::new(verb, None)?)
    }

    fn click_item(&mut self, item: &MenuItem) -> Result<()> {
        if self.gate.background.is_some() {
            return self.operate(item, Verb::Invoke);
        }
        self.pointer_path.clear();
        self.click(&point_on(item), &Click::default())
    }
}

fn point_on(item: &MenuItem) -> PointSpec {
    PointSpec::Element(ElementSpec::Reference(item.reference.clone()))
}

//! Signals waiting calls when pixels in their area may have changed, by the Damage extension.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use controlfreak_core::Result;
use controlfreak_core::geometry::{Point, Rect};
use controlfreak_core::time::Signal;
use x11rb::NONE;
use x11rb::protocol::Event;
use x11rb::protocol::damage::{ConnectionExt as _, Damage, ReportLevel};
use x11rb::protocol::xproto::{ConnectionExt as _, Window};

use super::registry::WindowRegistry;
use crate::x11::{self, Command, Compositor, Link, Query};

/// An application that draws without pause must not keep the watcher busy.
const ANNOUNCEMENT_GAP: Duration = Duration::from_millis(4);

#[derive(Default)]
pub(super) struct Repaints {
    subscribers: Vec<Subscriber>,
    /// Empty while nobody subscribes, so that no events arrive while we are idle.
    damages: HashMap<Window, Damage>,
    /// The damages that have reported since the last announcement.
    to_reset: Vec<Damage>,
    announced: Option<Instant>,
}

struct Subscriber {
    area: Rect,
    signal: Arc<Signal>,
    due: bool,
}

impl Repaints {
    pub(super) fn subscribe(
        &mut self,
        link: &Link,
        registry: &WindowRegistry,
        area: Rect,
        signal: Arc<Signal>,
    ) -> Result<()> {
        self.subscribers.push(Subscriber { area, signal, due: false });
        if self.subscribers.len() > 1 {
            return Ok(());
        }
        // A compositor repaints the root for each frame of the glow, so watch each window instead.
        let windows = match link.compositor()? {
            Compositor::Plain => link.query_tree(link.root).answer()?.children,
            Compositor::Absent | Compositor::Shell => vec![link.root],
        };
        for window in windows.into_iter().filter(|&window| !registry.is_indicator(window)) {
            self.follow(link, window)?;
        }
        link.sync()
    }

    pub(super) fn unsubscribe(&mut self, link: &Link, signal: &Arc<Signal>) -> Result<()> {
        if let Some(index) = self.subscribers.iter().position(|it| Arc::ptr_eq(&it.signal, signal))
        {
            self.subscribers.swap_remove(index);
        }
        if self.subscribers.is_empty() {
            self.to_reset.clear();
            self.damages.drain().try_for_each(|(_, damage)| link.damage_destroy(damage).queue())?;
        }
        Ok(())
    }

    pub(super) fn handle(
        &mut self,
        link: &Link,
        registry: &WindowRegistry,
        event: &Event,
    ) -> Result<()> {
        if self.subscribers.is_empty() {
            return Ok(());
        }
        let rearranged = match event {
            Event::DamageNotify(damage) => {
                let corner = Point::new(damage.geometry.x.into(), damage.geometry.y.into());
                let area = x11::rect(damage.area).offset_by(corner);
                for subscriber in &mut self.subscribers {
                    subscriber.due |= subscriber.area.intersection(area).is_some();
                }
                if !self.to_reset.contains(&damage.damage) {
                    self.to_reset.push(damage.damage);
                }
                return Ok(());
            }
            Event::DestroyNotify(gone) => {
                self.damages.remove(&gone.window);
                return Ok(());
            }
            Event::MapNotify(shown) if shown.event == link.root => shown.window,
            Event::UnmapNotify(hidden) => hidden.window,
            Event::ConfigureNotify(moved) => moved.window,
            Event::CirculateNotify(moved) => moved.window,
            Event::PropertyNotify(change) if change.atom == link.atoms._XROOTPMAP_ID => link.root,
            _ => return Ok(()),
        };
        if !registry.is_indicator(rearranged) && !self.damages.contains_key(&link.root) {
            if matches!(event, Event::MapNotify(_)) {
                self.follow(link, rearranged)?;
            }
            self.mark_all_due();
        }
        Ok(())
    }

    pub(super) fn mark_all_due(&mut self) {
        self.subscribers.iter_mut().for_each(|subscriber| subscriber.due = true);
    }

    pub(super) fn wake_all(&self) {
        self.subscribers.iter().for_each(|subscriber| subscriber.signal.raise());
    }

    /// Raises the signals that are due, or returns the time until it will.
    pub(super) fn announce(&mut self, link: &Link) -> Result<Option<Duration>> {
        if self.to_reset.is_empty() && !self.subscribers.iter().any(|subscriber| subscriber.due) {
            return Ok(None);
        }
        if let Some(rest) = self.announced.and_then(|at| ANNOUNCEMENT_GAP.checked_sub(at.elapsed()))
        {
            return Ok(Some(rest));
        }
        // The X server does not report drawing inside an area that it has already reported. So reset
        // the damage before anybody captures, or a later change could be missed.
        self.to_reset
            .drain(..)
            .try_for_each(|damage| link.damage_subtract(damage, NONE, NONE).queue())?;
        link.sync()?;
        self.announced = Some(Instant::now());
        for subscriber in &mut self.subscribers {
            if std::mem::take(&mut subscriber.due) {
                subscriber.signal.raise();
            }
        }
        Ok(None)
    }

    fn follow(&mut self, link: &Link, window: Window) -> Result<()> {
        if self.damages.contains_key(&window) {
            return Ok(());
        }
        let damage = link.new_id()?;
        self.damages.insert(window, damage);
        link.damage_create(damage, window, ReportLevel::DELTA_RECTANGLES).queue()
    }
}

//! Everything that the engine remembers.

use std::sync::atomic::AtomicBool;
use std::sync::mpsc::Sender;
use std::sync::{Arc, OnceLock, Weak};
use std::time::Duration;

use parking_lot::Mutex;

use super::connection::Connection;
use super::{Call, Parts, Settings};
use crate::Result;
use crate::backend::{DesktopEvent, Privilege, TextRecognizer};
use crate::elements::Elements;
use crate::gate::SeatMemory;
use crate::ids::Ids;
use crate::indicator::BAR_CLEANUP_TEXT;
use crate::observe::{Baselines, Shots};
use crate::report::{StopReason, StopState};
use crate::session::{Order, Sessions};
use crate::stop::StopLatch;
use crate::targets::{Policy, References};
use crate::task::{CALL_LIMIT, Task};
use crate::time::{Clock, Signal};

/// Shared by the worker, the observers and the backend's listener. No lock in it is held across a
/// call into the backend, so status and stop never wait for one.
pub(crate) struct State {
    pub settings: Settings,
    pub privilege: Privilege,
    pub policy: Policy,
    pub clock: Arc<dyn Clock>,
    pub ids: Ids,
    pub connection: Connection,
    pub recognizer: Box<dyn TextRecognizer>,
    pub elements: Elements,
    pub stop: StopLatch,
    pub seat: SeatMemory,
    pub sessions: Mutex<Sessions>,
    pub references: Mutex<References>,
    pub shots: Shots,
    pub baselines: Baselines,
    pub windows_changed: Signal,
    pub indicator_fault: Mutex<Option<String>>,
    pub(super) is_probing: AtomicBool,
    pub(super) on_user_stop: OnceLock<Box<dyn Fn(StopState) + Send + Sync>>,
    orders: Sender<Order>,
}

impl State {
    pub(super) fn new(
        parts: Parts,
        settings: Settings,
        privilege: Privilege,
        orders: Sender<Order>,
    ) -> Arc<Self> {
        Arc::new_cyclic(|state: &Weak<Self>| {
            let (state, clock) = (Weak::clone(state), parts.platform.clock());
            let listener = move |event| state.upgrade().iter().for_each(|state| state.hear(event));
            Self {
                privilege,
                policy: Policy::new(&settings),
                ids: Ids::new(settings.seed),
                connection: Connection::new(parts.platform, Arc::new(listener)),
                recognizer: parts.recognizer,
                elements: Elements::new(parts.accessibility, Arc::clone(&clock)),
                stop: StopLatch::default(),
                seat: SeatMemory::default(),
                sessions: Mutex::default(),
                references: Mutex::default(),
                shots: Shots::default(),
                baselines: Baselines::default(),
                windows_changed: Signal::default(),
                indicator_fault: Mutex::default(),
                is_probing: AtomicBool::new(false),
                on_user_stop: OnceLock::new(),
                settings,
                clock,
                orders,
            }
        })
    }

    /// Admits a call that came at `arrived`, connects, and runs `work`.
    pub(crate) fn perform<T>(
        &self,
        call: &Call,
        arrived: Duration,
        obeys_stop: bool,
        work: impl FnOnce(&Task<'_>) -> Result<T>,
    ) -> Result<T> {
        let _running = obeys_stop.then(|| self.stop.admit()).transpose()?;
        call.check()?;
        let desktop = self.connection.desktop()?;
        let task = Task { state: self, desktop, call, deadline: arrived + CALL_LIMIT, obeys_stop };
        task.check()?;
        work(&task)
    }

    /// Hands an order to the worker, or back if the worker has quit.
    pub(crate) fn order(&self, order: Order) -> Option<Order> {
        self.orders.send(order).err().map(|unsent| unsent.0)
    }

    /// Sets the latch without blocking. Says whether this call was the first.
    pub(super) fn latch(&self, reason: StopReason) -> bool {
        let is_first = self.stop.set(reason);
        if let Some(desktop) = self.connection.current().filter(|_| is_first) {
            desktop.bar.set_text(BAR_CLEANUP_TEXT);
        }
        self.order(Order::Wake);
        is_first
    }

    fn hear(&self, event: DesktopEvent) {
        match event {
            DesktopEvent::WindowDestroyed(window) => self.references.lock().retire(Some(window)),
            DesktopEvent::DesktopSwitched => self.references.lock().retire(None),
            DesktopEvent::WindowsChanged => {}
            DesktopEvent::DisplayLost => {
                self.connection.note_loss();
                self.order(Order::Wake);
            }
            DesktopEvent::EscapePressed => {
                if self.latch(StopReason::UserStop)
                    && let Some(notify) = self.on_user_stop.get()
                {
                    notify(self.stop.state());
                }
            }
        }
        self.windows_changed.raise();
    }
}

//! What the engine's threads share, and the part of it that each layer is handed.

use std::sync::atomic::AtomicBool;
use std::sync::mpsc::Sender;
use std::sync::{Arc, OnceLock, Weak};
use std::time::Duration;

use parking_lot::Mutex;

use super::app_rules::RuleCheck;
use super::message::Message;
use super::settings::{Parts, Settings};
use crate::Result;
use crate::backend::{DesktopEvent, GlowHealth, InkFinder, Privilege, TextRecognizer};
use crate::call::Call;
use crate::connection::Connection;
use crate::elements::Elements;
use crate::gate::{BackgroundWatch, Gate, UserActivity};
use crate::geometry::Rect;
use crate::ids::Ids;
use crate::indicator::BAR_CLEANUP_TEXT;
use crate::input::Presses;
use crate::observe::{Animations, Baselines, Images, Observer, Reactions, field_pictures};
use crate::report::{Session, StopReason, StopState};
use crate::request::Job;
use crate::seat::SeatChecks;
use crate::session::Sessions;
use crate::stop::StopLatch;
use crate::targets::{Policy, Targets};
use crate::task::{CALL_LIMIT, Task};
use crate::time::{Clock, Signal};

/// What becomes of a call once desktop work has been stopped.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum AfterStop {
    Refused,
    /// As captures and lists are.
    Allowed,
}

/// Shared by the worker, the observers and the backend's listener. No lock in it is held across a
/// call into the backend, so status and stop never wait for one.
pub(super) struct Shared {
    pub allow_elevated: bool,
    pub privilege: Privilege,
    pub clock: Arc<dyn Clock>,
    pub connection: Connection,
    pub recognizer: Box<dyn TextRecognizer>,
    pub ink_finder: Box<dyn InkFinder>,
    pub elements: Elements,
    pub targets: Targets,
    pub stop: StopLatch,
    pub seat: SeatChecks,
    pub sessions: Mutex<Sessions>,
    pub baselines: Baselines,
    pub indicator_fault: Mutex<Option<String>>,
    pub user: UserActivity,
    pub is_probing: AtomicBool,
    pub rule_check: Mutex<Option<RuleCheck>>,
    pub on_user_stop: OnceLock<Box<dyn Fn(StopState) + Send + Sync>>,
    background_bar: Mutex<Option<String>>,
    background_watch: BackgroundWatch,
    ids: Arc<Ids>,
    images: Images,
    animations: Animations,
    last_presses: Mutex<Option<Presses>>,
    reactions: Reactions,
    windows_changed: Signal,
    messages: Sender<Message>,
}

impl Shared {
    pub(super) fn new(
        parts: Parts,
        settings: Settings,
        privilege: Privilege,
        messages: Sender<Message>,
    ) -> Arc<Self> {
        let Settings { allowed_apps, denied_apps, own_process, own_executable, .. } = settings;
        let policy = Policy::new(
            &allowed_apps,
            &denied_apps,
            own_process,
            own_executable,
            parts.platform.programs(),
        );
        let (ids, clock) = (Arc::new(Ids::new(settings.seed)), parts.platform.clock());
        Arc::new_cyclic(|shared: &Weak<Self>| {
            let (shared, viewer) = (Weak::clone(shared), Weak::clone(shared));
            let pictures = move |fields: &[Rect]| {
                let of = |it: Arc<Self>| field_pictures(it.connection.current()?, fields);
                viewer.upgrade().and_then(of).unwrap_or_default()
            };
            let listener = move |event| shared.upgrade().iter().for_each(|it| it.on_event(event));
            Self {
                allow_elevated: settings.allow_elevated,
                privilege,
                connection: Connection::new(parts.platform, Arc::new(listener)),
                recognizer: parts.recognizer,
                ink_finder: parts.ink_finder,
                elements: Elements::new(parts.accessibility, Arc::clone(&clock), pictures),
                targets: Targets::new(policy, Arc::clone(&ids)),
                stop: StopLatch::default(),
                seat: SeatChecks::default(),
                sessions: Mutex::default(),
                images: Images::default(),
                animations: Animations::default(),
                last_presses: Mutex::default(),
                reactions: Reactions::default(),
                baselines: Baselines::default(),
                windows_changed: Signal::default(),
                indicator_fault: Mutex::default(),
                user: UserActivity::default(),
                is_probing: AtomicBool::new(false),
                rule_check: Mutex::default(),
                on_user_stop: OnceLock::new(),
                background_bar: Mutex::default(),
                background_watch: BackgroundWatch::default(),
                ids,
                clock,
                messages,
            }
        })
    }

    /// Admits a call that came at `arrived`, connects, and runs `work`.
    pub(super) fn perform<T>(
        &self,
        call: &Call,
        arrived: Duration,
        after_stop: AfterStop,
        work: impl FnOnce(&Task<'_>) -> Result<T>,
    ) -> Result<T> {
        let stop = (after_stop == AfterStop::Refused).then_some(&self.stop);
        let _running = stop.map(StopLatch::admit).transpose()?;
        call.check()?;
        let task = Task {
            desktop: self.connection.desktop()?,
            programs: self.targets.policy.programs(),
            clock: &*self.clock,
            call,
            deadline: arrived + CALL_LIMIT,
            stop,
            seat: &self.seat,
            windows_changed: &self.windows_changed,
        };
        task.check()?;
        work(&task)
    }

    pub(super) fn observer<'a>(&'a self, task: &Task<'a>) -> Observer<'a> {
        let Self { targets, elements, images, baselines, animations, ids, .. } = self;
        let (recognizer, ink_finder) = (&*self.recognizer, &*self.ink_finder);
        Observer {
            task: *task,
            targets,
            elements,
            recognizer,
            ink_finder,
            images,
            baselines,
            animations,
            reactions: &self.reactions,
            ids,
            covered: None,
        }
    }

    pub(super) fn gate<'a>(&'a self, task: &Task<'a>) -> Gate<'a> {
        let Self { targets, stop, indicator_fault, user, .. } = self;
        let integrity = self.privilege.integrity;
        Gate {
            task: *task,
            targets,
            stop,
            last_presses: &self.last_presses,
            integrity,
            indicator_fault,
            user,
            presses_at_start: None,
            background: None,
            background_bar: &self.background_bar,
        }
    }

    /// The gate for one job.
    pub(super) fn gate_for<'a>(&'a self, task: &Task<'a>, job: &Job) -> Gate<'a> {
        let background = job.is_in_background().then_some(&self.background_watch);
        Gate { background, ..self.gate(task) }
    }

    /// Hands a message to the worker, or back if the worker has quit.
    pub(super) fn send(&self, message: Message) -> Option<Message> {
        self.messages.send(message).err().map(|unsent| unsent.0)
    }

    pub(super) fn session_report(&self) -> Session {
        let (glow, now) = (self.glow_health(), self.clock.now());
        self.sessions.lock().report(&glow, self.stop.reason().is_some(), now)
    }

    pub(super) fn glow_health(&self) -> GlowHealth {
        self.connection.current().map(|desktop| desktop.glow.health()).unwrap_or_default()
    }

    /// Sets the latch without blocking. Says whether this call was the first.
    pub(super) fn latch(&self, reason: StopReason) -> bool {
        let is_first = self.stop.set(reason);
        if let Some(desktop) = self.connection.current().filter(|_| is_first) {
            desktop.bar.set_text(BAR_CLEANUP_TEXT);
        }
        self.send(Message::Wake);
        is_first
    }

    fn on_event(&self, event: DesktopEvent) {
        match event {
            DesktopEvent::WindowDestroyed(window) => self.targets.retire(window),
            DesktopEvent::DesktopSwitched => self.targets.retire_all(),
            DesktopEvent::WindowsChanged => {}
            DesktopEvent::DisplayLost => {
                self.connection.note_loss();
                self.send(Message::Wake);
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

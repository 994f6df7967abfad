//! The way in: one method for each thing that a client can ask.

mod app_rules;
mod capabilities;
mod message;
mod observing;
mod settings;
mod shared;
mod status;
mod worker;

use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

pub use settings::{Parts, Settings};

use self::message::Message;
use self::shared::Shared;
pub use crate::call::Call;
use crate::report::{
    ActionReport, EndStatus, SessionBegun, SessionEnded, StopReason, StopState, Stopped,
};
use crate::request::{ActionRequest, SessionRequest};
use crate::session::HoldLimits;
use crate::{Error, ErrorCode, Result, act};

/// How long shutting down waits for cleanup. After that, the backend's crash cleanup takes over.
const SHUTDOWN_GRACE: Duration = Duration::from_millis(1500);

/// Sees and drives one desktop.
///
/// Observations block and may run on many threads at once. Changes return at once, run in the order
/// of their calls on the engine's own thread, and report through `done`. Status and stop never queue.
pub struct Engine {
    shared: Arc<Shared>,
}

impl Engine {
    /// Touches no display, lock or model. Refuses to run elevated unless the user has allowed it.
    pub fn new(parts: Parts, settings: Settings) -> Result<Self> {
        let privilege = parts.platform.privilege()?;
        if privilege.elevated && !settings.allow_elevated {
            return Err(Error::new(
                ErrorCode::ElevatedOperationRequiresOptIn,
                "ControlFreak is running elevated. Start the client without elevation, or add \
                 `--allow-elevated` if elevated control is intended.",
            ));
        }
        let (messages, queue) = mpsc::channel();
        let hold_limits = HoldLimits { fixed: settings.hold, longest: settings.max_hold };
        let shared = Shared::new(parts, settings, privilege, messages);
        let workers_copy = Arc::clone(&shared);
        thread::Builder::new()
            .name("mutations".to_owned())
            .spawn(move || worker::work(&workers_copy, &queue, hold_limits))
            .map_err(|error| Error::platform("Starting a thread", error))?;
        Ok(Self { shared })
    }

    /// Changes the desktop.
    pub fn act(
        &self,
        request: ActionRequest,
        call: Call,
        done: impl FnOnce(ActionReport) + Send + 'static,
    ) {
        self.submit(Message::Act(Box::new(request), call, self.shared.clock.now(), Box::new(done)));
    }

    /// Reserves the desktop and approves a window.
    pub fn begin_session(
        &self,
        request: SessionRequest,
        call: Call,
        done: impl FnOnce(Result<SessionBegun>) + Send + 'static,
    ) {
        self.submit(Message::Begin(request, call, self.shared.clock.now(), Box::new(done)));
    }

    /// Gives the desktop back, after the changes that were asked for earlier.
    pub fn end_session(&self, done: impl FnOnce(SessionEnded) + Send + 'static) {
        let is_busy = {
            let mut sessions = self.shared.sessions.lock();
            sessions.pending_ends += 1;
            sessions.active_mutations > 0
        };
        let session = || self.shared.session_report();
        if is_busy {
            self.shared.send(Message::End(None));
            done(SessionEnded { status: EndStatus::Closing, session: session() });
        } else if let Some(Message::End(Some(done))) =
            self.shared.send(Message::End(Some(Box::new(done))))
        {
            done(SessionEnded { status: EndStatus::NotOwned, session: session() });
        }
    }

    /// Ends desktop work for good. No batch starts after this returns.
    pub fn stop(&self) -> Stopped {
        self.shared.latch(StopReason::ClientStop);
        self.shared.stop.await_dispatch();
        Stopped { status: self.shared.stop.state() }
    }

    /// Has `notify` called, once, if the user presses Esc. It must not block.
    pub fn on_user_stop(&self, notify: impl Fn(StopState) + Send + Sync + 'static) {
        self.shared.on_user_stop.get_or_init(|| Box::new(notify));
    }

    /// Stops, and waits a little for held input to be released and the indicator to go.
    pub fn shut_down(&self) {
        self.shared.latch(StopReason::Shutdown);
        let (quit, has_quit) = mpsc::channel::<()>();
        self.shared.send(Message::Quit(Box::new(move |()| drop(quit))));
        has_quit.recv_timeout(SHUTDOWN_GRACE).ok();
    }

    /// After a stop, the refusal does not queue behind work that is still draining.
    fn submit(&self, message: Message) {
        let Err(error) = self.shared.stop.check() else {
            self.shared.sessions.lock().active_mutations += 1;
            self.shared.send(message);
            return;
        };
        match message {
            Message::Act(request, _, _, done) => done(act::refuse(&request.job, error)),
            Message::Begin(.., done) => done(Err(error)),
            Message::End(_) | Message::Wake | Message::Quit(_) => {}
        }
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.shared.latch(StopReason::Shutdown);
        self.shared.send(Message::Quit(Box::new(drop)));
    }
}

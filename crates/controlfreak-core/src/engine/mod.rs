//! The way in: one method for each thing that a client can ask.

mod call;
mod capabilities;
mod connection;
mod observing;
mod settings;
mod state;
mod status;

use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

pub use call::Call;
pub use settings::{Parts, Settings};
pub(crate) use state::State;

use crate::report::{
    ActionReport, EndStatus, SessionBegun, SessionEnded, StopReason, StopState, Stopped,
};
use crate::request::{ActionRequest, SessionRequest};
use crate::session::{self, Order};
use crate::{Error, ErrorCode, Result, act};

/// How long shutting down waits for cleanup. After that, the guardian takes over.
const SHUTDOWN_GRACE: Duration = Duration::from_millis(1500);

/// Sees and drives one desktop.
///
/// Observations block and may run on many threads at once. Changes return at once, run in the order
/// of their calls on the engine's own thread, and report through `done`. Status and stop never queue.
pub struct Engine {
    state: Arc<State>,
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
        let (orders, queue) = mpsc::channel();
        let state = State::new(parts, settings, privilege, orders);
        let workers_state = Arc::clone(&state);
        thread::Builder::new()
            .name("mutations".to_owned())
            .spawn(move || session::work(&workers_state, &queue))
            .map_err(|error| Error::platform("Starting a thread", error))?;
        Ok(Self { state })
    }

    /// Changes the desktop.
    pub fn act(
        &self,
        request: ActionRequest,
        call: Call,
        done: impl FnOnce(ActionReport) + Send + 'static,
    ) {
        self.submit(Order::Act(Box::new(request), call, self.state.clock.now(), Box::new(done)));
    }

    /// Reserves the desktop and approves a window.
    pub fn begin_session(
        &self,
        request: SessionRequest,
        call: Call,
        done: impl FnOnce(Result<SessionBegun>) + Send + 'static,
    ) {
        self.submit(Order::Begin(request, call, self.state.clock.now(), Box::new(done)));
    }

    /// Gives the desktop back, after the changes that were asked for earlier.
    pub fn end_session(&self, done: impl FnOnce(SessionEnded) + Send + 'static) {
        let is_busy = {
            let mut sessions = self.state.sessions.lock();
            sessions.pending_ends += 1;
            sessions.active_mutations > 0
        };
        let session = || self.state.session_report();
        if is_busy {
            self.state.order(Order::End(None));
            done(SessionEnded { status: EndStatus::Closing, session: session() });
        } else if let Some(Order::End(Some(done))) =
            self.state.order(Order::End(Some(Box::new(done))))
        {
            done(SessionEnded { status: EndStatus::NotOwned, session: session() });
        }
    }

    /// Ends desktop work for good. No batch starts after this returns.
    pub fn stop(&self) -> Stopped {
        self.state.latch(StopReason::ClientStop);
        self.state.stop.await_dispatch();
        Stopped { status: self.state.stop.state() }
    }

    /// Has `notify` called, once, if the user presses Esc. It must not block.
    pub fn on_user_stop(&self, notify: impl Fn(StopState) + Send + Sync + 'static) {
        self.state.on_user_stop.get_or_init(|| Box::new(notify));
    }

    /// Stops, and waits a little for held input to be released and the indicator to go.
    pub fn shut_down(&self) {
        self.state.latch(StopReason::Shutdown);
        let (quit, has_quit) = mpsc::channel::<()>();
        self.state.order(Order::Quit(Box::new(move |()| drop(quit))));
        has_quit.recv_timeout(SHUTDOWN_GRACE).ok();
    }

    /// After a stop, the refusal does not queue behind work that is still draining.
    fn submit(&self, order: Order) {
        let Err(error) = self.state.stop.check() else {
            self.state.sessions.lock().active_mutations += 1;
            self.state.order(order);
            return;
        };
        match order {
            Order::Act(request, _, _, done) => done(act::refuse(&request.job, error)),
            Order::Begin(.., done) => done(Err(error)),
            Order::End(_) | Order::Wake | Order::Quit(_) => {}
        }
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.state.latch(StopReason::Shutdown);
        self.state.order(Order::Quit(Box::new(drop)));
    }
}

//! The one thread that changes the desktop.

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use super::Control;
use crate::engine::{Call, State};
use crate::report::{ActionReport, EndStatus, SessionBegun, SessionEnded, SessionState};
use crate::request::{ActionRequest, SessionRequest};
use crate::task::{Task, contain_panic};
use crate::{Result, act};

/// The longest sleep while something is due to expire: a timer does not count time spent suspended.
const LONGEST_SLEEP: Duration = Duration::from_secs(1);

type Reply<T> = Box<dyn FnOnce(T) + Send>;

/// Something for the worker to do. The durations are when the calls arrived.
pub(crate) enum Order {
    Act(Box<ActionRequest>, Call, Duration, Reply<ActionReport>),
    Begin(SessionRequest, Call, Duration, Reply<Result<SessionBegun>>),
    End(Option<Reply<SessionEnded>>),
    /// Look at the stop latch and the clock.
    Wake,
    Quit(Reply<()>),
}

/// Carries out `orders` in order, until told to quit.
pub(crate) fn work(state: &State, orders: &Receiver<Order>) {
    let mut control = Control::new(state);
    loop {
        let has_baselines = state.baselines.expire(state.clock.now()).is_some();
        let sleep = match control.close_if_due() {
            Some(left) => left.min(LONGEST_SLEEP),
            None if has_baselines => LONGEST_SLEEP,
            None => Duration::MAX,
        };
        let order = orders.recv_timeout(sleep);
        control.close_if_due();
        match order {
            Ok(Order::Act(request, call, arrived, reply)) => {
                let act = |task: &Task<'_>| Ok(act::run(task, &mut control, &request));
                let report = contain_panic(|| state.perform(&call, arrived, true, act));
                if report.is_err() {
                    // Nobody knows what is held. Without a report, the call ends as `unknown`.
                    control.note_failed_cleanup();
                }
                control.close_if_due();
                state.sessions.lock().active_mutations -= 1;
                if let Ok(report) = report {
                    reply(report.unwrap_or_else(|error| act::refuse(&request.job, error)));
                }
            }
            Ok(Order::Begin(request, call, arrived, reply)) => {
                let open = |task: &Task<'_>| control.begin(task, &request);
                let begun = contain_panic(|| state.perform(&call, arrived, true, open)).flatten();
                state.sessions.lock().active_mutations -= 1;
                let status = SessionState::Armed;
                reply(begun.map(|()| SessionBegun { status, session: state.session_report() }));
            }
            Ok(Order::End(reply)) => end(state, &mut control, reply),
            Ok(Order::Wake) | Err(RecvTimeoutError::Timeout) => {}
            Ok(Order::Quit(reply)) => {
                control.close("shutdown");
                return reply(());
            }
            Err(RecvTimeoutError::Disconnected) => return,
        }
    }
}

fn end(state: &State, control: &mut Control<'_>, reply: Option<Reply<SessionEnded>>) {
    let was_open = state.sessions.lock().open.is_some();
    control.close("ended_by_client");
    state.sessions.lock().pending_ends -= 1;
    let Some(reply) = reply else { return };
    let session = state.session_report();
    let status = match (was_open, session.owns_arbitration) {
        (false, _) => EndStatus::NotOwned,
        (true, false) => EndStatus::Closed,
        (true, true) => EndStatus::Closing,
    };
    reply(SessionEnded { status, session });
}

//! What the engine asks of the thread that changes the desktop.

use std::time::Duration;

use crate::Result;
use crate::call::Call;
use crate::report::{ActionReport, SessionBegun, SessionEnded};
use crate::request::{ActionRequest, SessionRequest};

pub(super) type Reply<T> = Box<dyn FnOnce(T) + Send>;

/// The durations are when the calls arrived.
pub(super) enum Message {
    Act(Box<ActionRequest>, Call, Duration, Reply<ActionReport>),
    Begin(SessionRequest, Call, Duration, Reply<Result<SessionBegun>>),
    End(Option<Reply<SessionEnded>>),
    /// Look at the stop latch and the clock.
    Wake,
    Quit(Reply<()>),
}

//! The ways to finish a request, and how X errors become ours.

use std::io::ErrorKind;

use controlfreak_core::{Error, Result};
use x11rb::cookie::{Cookie, VoidCookie};
use x11rb::errors::{ConnectionError, ReplyError, ReplyOrIdError};
use x11rb::rust_connection::RustConnection;
use x11rb::x11_utils::TryParse;

use super::socket::Socket;

/// A request whose reply has not been read yet. Asking for many before reading any makes them all
/// cost one round trip.
pub(crate) type Pending<'a, Reply> =
    Result<Cookie<'a, RustConnection<Socket>, Reply>, ConnectionError>;

/// A request with a reply.
pub(crate) trait Query<Reply> {
    fn answer(self) -> Result<Reply>;

    /// `None` if the X server refuses, as it does about a window that has just gone.
    fn answer_if_any(self) -> Result<Option<Reply>>;
}

/// A request without a reply.
pub(crate) trait Command {
    /// Leaves it to go out with the next round trip, and ignores a refusal.
    fn queue(self) -> Result<()>;

    /// Waits for the X server to carry it out.
    fn confirm(self) -> Result<()>;

    /// Waits for the X server, and says whether it carried it out.
    fn succeeds(self) -> Result<bool>;
}

impl<Reply: TryParse> Query<Reply> for Pending<'_, Reply> {
    fn answer(self) -> Result<Reply> {
        self.map_err(failure)?.reply().map_err(failure)
    }

    fn answer_if_any(self) -> Result<Option<Reply>> {
        unless_refused(self.map_err(failure)?.reply())
    }
}

impl Command for Result<VoidCookie<'_, RustConnection<Socket>>, ConnectionError> {
    fn queue(self) -> Result<()> {
        self.map(VoidCookie::ignore_error).map_err(failure)
    }

    fn confirm(self) -> Result<()> {
        self.map_err(failure)?.check().map_err(failure)
    }

    fn succeeds(self) -> Result<bool> {
        Ok(unless_refused(self.map_err(failure)?.check())?.is_some())
    }
}

fn unless_refused<T>(outcome: Result<T, ReplyError>) -> Result<Option<T>> {
    match outcome {
        Ok(reply) => Ok(Some(reply)),
        Err(ReplyError::X11Error(_)) => Ok(None),
        Err(error) => Err(failure(error)),
    }
}

pub(crate) fn failure(error: impl Into<ReplyOrIdError>) -> Error {
    match error.into() {
        ReplyOrIdError::ConnectionError(ConnectionError::IoError(cause)) => {
            Error::no_desktop(if cause.kind() == ErrorKind::TimedOut {
                "The X server does not answer. Wait, and observe before you go on.".into()
            } else {
                format!("The X server has gone ({cause}). Ask the user to restart ControlFreak.")
            })
        }
        ReplyOrIdError::X11Error(refusal) => Error::platform(
            refusal.request_name.unwrap_or("A request to the X server"),
            format_args!("{:?} error", refusal.error_kind),
        ),
        other => Error::platform("A request to the X server", other),
    }
}

//! A socket to the X server on which every wait has a timeout.

use std::io::{self, IoSlice};
use std::os::fd::{AsFd, BorrowedFd};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::io::retry_on_intr;
use rustix::net::{AddressFamily, Shutdown};
use x11rb::errors::{ConnectError, DisplayParsingError};
use x11rb::reexports::x11rb_protocol::{parse_display::parse_display, xauth};
use x11rb::rust_connection::{DefaultStream, PollMode, RustConnection, Stream};
use x11rb::utils::RawFdContainer;

pub(crate) const COOKIE_PROTOCOL: &[u8] = b"MIT-MAGIC-COOKIE-1";
/// An X server that is silent for this long is frozen, or grabbed by another client.
const SILENCE_LIMIT: Duration = Duration::from_secs(10);

pub(crate) struct Socket {
    stream: DefaultStream,
    /// Whether the last write found the socket full.
    congested: AtomicBool,
}

/// The connection and the number of its screen.
pub(super) fn connect(
    display: Option<&str>,
    cookie: Option<&[u8]>,
) -> Result<(RustConnection<Socket>, usize), ConnectError> {
    let display = parse_display(display)?;
    let mut error = ConnectError::from(DisplayParsingError::Unknown);
    for address in display.connect_instruction() {
        match DefaultStream::connect(&address) {
            Ok((stream, (family, peer))) => {
                let (protocol, secret) = cookie
                    .map(|cookie| (COOKIE_PROTOCOL.to_vec(), cookie.to_vec()))
                    .or_else(|| xauth::get_auth(family, &peer, display.display).ok()?)
                    .unwrap_or_default();
                let socket = Socket { stream, congested: AtomicBool::new(false) };
                let screen = display.screen.into();
                return RustConnection::connect_to_stream_with_auth_info(
                    socket, screen, protocol, secret,
                )
                .map(|connection| (connection, screen));
            }
            Err(cause) => error = cause.into(),
        }
    }
    Err(error)
}

/// The number of `display`, or of the environment's, if that is on this machine.
pub(crate) fn display_number(display: Option<&str>) -> Option<u16> {
    let display = parse_display(display).ok()?;
    display.host.is_empty().then_some(display.display)
}

/// Says whether any source became ready.
pub(super) fn poll(sources: &mut [PollFd<'_>], timeout: Option<Duration>) -> io::Result<bool> {
    let timeout = timeout.and_then(|timeout| Timespec::try_from(timeout).ok());
    Ok(retry_on_intr(|| rustix::event::poll(sources, timeout.as_ref()))? > 0)
}

impl Socket {
    /// Whether file descriptors can be passed to the X server.
    pub(crate) fn is_local(&self) -> bool {
        rustix::net::getsockname(self)
            .is_ok_and(|name| name.address_family() == AddressFamily::UNIX)
    }

    pub(super) fn close(&self) {
        // It fails only if the X server has closed it already.
        rustix::net::shutdown(self, Shutdown::Both).ok();
    }

    pub(super) fn is_closed(&self) -> bool {
        let mut hang_up = [PollFd::new(self, PollFlags::RDHUP)];
        poll(&mut hang_up, Some(Duration::ZERO)).unwrap_or(true)
    }

    fn note_congestion(&self, written: io::Result<usize>) -> io::Result<usize> {
        self.congested.store(written.is_err(), Ordering::Relaxed);
        written
    }
}

impl AsFd for Socket {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.stream.as_fd()
    }
}

impl Stream for Socket {
    fn poll(&self, mode: PollMode) -> io::Result<()> {
        // x11rb polls before each request, though nearly all only go into its buffer. Skip that call.
        if mode.writable() && !self.congested.load(Ordering::Relaxed) {
            return Ok(());
        }
        let mut interest = PollFlags::empty();
        interest.set(PollFlags::IN, mode.readable());
        interest.set(PollFlags::OUT, mode.writable());
        let ready = poll(&mut [PollFd::new(self, interest)], Some(SILENCE_LIMIT))?;
        ready.then_some(()).ok_or_else(|| io::ErrorKind::TimedOut.into())
    }

    fn read(&self, buffer: &mut [u8], fds: &mut Vec<RawFdContainer>) -> io::Result<usize> {
        self.stream.read(buffer, fds)
    }

    fn write(&self, buffer: &[u8], fds: &mut Vec<RawFdContainer>) -> io::Result<usize> {
        self.note_congestion(self.stream.write(buffer, fds))
    }

    fn write_vectored(
        &self,
        buffers: &[IoSlice<'_>],
        fds: &mut Vec<RawFdContainer>,
    ) -> io::Result<usize> {
        self.note_congestion(self.stream.write_vectored(buffers, fds))
    }
}

//! Reaching an application.

use std::iter::successors;
use std::net::{Ipv4Addr, TcpStream};
use std::sync::Arc;

use parking_lot::Mutex;
use windows::Win32::Foundation::{HWND, LPARAM};
use windows::Win32::UI::Accessibility::UiaRootObjectId;
use windows::Win32::UI::WindowsAndMessaging::{
    EnumChildWindows, FindWindowExW, GetWindowThreadProcessId, HWND_MESSAGE, SendMessageW,
    WM_GETOBJECT,
};
use windows::core::{BOOL, HRESULT, Result};

use crate::protocol::{self, MAILBOX, Outcome, PORT_MESSAGE, Reply, Request, gone, unsupported};

pub(super) struct Connection {
    pub(super) process: u32,
    stream: Mutex<TcpStream>,
}

impl Connection {
    /// The connection to the process of `window`.
    pub(super) fn to(window: HWND) -> Result<Arc<Self>> {
        static OPEN: Mutex<Vec<Arc<Connection>>> = Mutex::new(Vec::new());
        let process = process_of(window);
        let mut open = OPEN.lock();
        if let Some(connection) = open.iter().find(|it| it.process == process) {
            return Ok(Arc::clone(connection));
        }
        let stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port(window)?))?;
        stream.set_nodelay(true)?;
        let connection = Arc::new(Self { process, stream: stream.into() });
        open.push(Arc::clone(&connection));
        Ok(connection)
    }

    pub(super) fn ask(&self, request: &Request) -> Result<Reply> {
        let stream = self.stream.lock();
        let outcome = protocol::send(&stream, request).and_then(|()| protocol::receive(&stream));
        let outcome: Outcome = outcome.map_err(|_| gone())?;
        outcome.map_err(|code| HRESULT(code).into())
    }
}

fn process_of(window: HWND) -> u32 {
    let mut process = 0;
    // SAFETY: the number outlives the call.
    unsafe { GetWindowThreadProcessId(window, Some(&raw mut process)) };
    process
}

/// An application starts to listen when one of its windows first hands out a provider.
fn port(window: HWND) -> Result<u16> {
    unsafe extern "system" fn lacks_provider(window: HWND, _: LPARAM) -> BOOL {
        let object = Some(LPARAM(UiaRootObjectId as isize));
        // SAFETY: the message takes plain values.
        (unsafe { SendMessageW(window, WM_GETOBJECT, None, object) }.0 == 0).into()
    }
    // SAFETY: these take plain values and constants.
    unsafe {
        if lacks_provider(window, LPARAM(0)).as_bool() {
            _ = EnumChildWindows(Some(window), Some(lacks_provider), LPARAM(0));
        }
        let after = |previous| FindWindowExW(Some(HWND_MESSAGE), previous, MAILBOX, None).ok();
        let mailbox = successors(after(None), |&previous| after(Some(previous)))
            .find(|&mailbox| process_of(mailbox) == process_of(window))
            .ok_or_else(unsupported)?;
        Ok(SendMessageW(mailbox, PORT_MESSAGE, None, None).0.try_into()?)
    }
}

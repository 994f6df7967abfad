//! Whether the login session that owns the display is locked or in the background, by logind.

use std::collections::HashMap;
use std::pin::Pin;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use controlfreak_core::backend::SeatConditions;
use controlfreak_core::{Error, Result};
use parking_lot::Mutex;
use zbus::connection::Builder;
use zbus::export::futures_core::Stream;
use zbus::{Connection, MessageStream};
use zbus::{OwnedObjectPath, OwnedVariant};

use crate::x11::{Link, display_number};

const LOGIND: &str = "org.freedesktop.login1";
const PROPERTIES: &str = "org.freedesktop.DBus.Properties";
const CALL_TIMEOUT: Duration = Duration::from_secs(2);

/// Reports nothing where there is no logind, or the display is no session's, as with Xvfb.
pub(super) struct Logind(Option<Mutex<Session>>);

struct Session {
    bus: Connection,
    path: OwnedObjectPath,
    changes: MessageStream,
    /// Good until logind announces a change, so that a check needs no round trip.
    known: Option<SeatConditions>,
}

struct Properties(HashMap<String, OwnedVariant>);

impl Logind {
    pub(super) fn find(link: &Link) -> Result<Self> {
        let terminal = link.property(link.root, link.atoms.XFREE86_VT).word()?;
        let session = zbus::block_on(Session::find(display_number(None), terminal));
        Ok(Self(session.ok().flatten().map(Mutex::new)))
    }

    pub(super) fn conditions(&self) -> Result<SeatConditions> {
        let Some(session) = &self.0 else { return Ok(SeatConditions::default()) };
        // logind is asked only after it announces a change, so silence may hide a lock.
        let silent = || Error::platform("Asking whether the session is locked", "logind is silent");
        session.lock().conditions().ok_or_else(silent)
    }
}

impl Session {
    /// Some display managers tell logind the display, and others only the virtual terminal.
    async fn find(display: Option<u16>, terminal: Option<u32>) -> zbus::Result<Option<Self>> {
        let bus = Builder::system().method_timeout(CALL_TIMEOUT).build().await?;
        let manager = Some("org.freedesktop.login1.Manager");
        let reply = bus
            .call_method(Some(LOGIND), "/org/freedesktop/login1", manager, "ListSessions", &())
            .await?;
        let sessions: Vec<(String, u32, String, String, OwnedObjectPath)> =
            reply.body().deserialize()?;
        for (.., path) in sessions {
            let Ok(session) = Properties::of(&bus, &path).await else { continue };
            let named = session.get::<&str>("Display").filter(|name| !name.is_empty());
            let same_display =
                display.is_some() && named.and_then(|name| display_number(Some(name))) == display;
            let same_terminal = terminal.is_some() && session.get("VTNr") == terminal;
            // A greeter's session, or one that has logged out, may linger on the same display.
            let is_live =
                session.get("Class") != Some("greeter") && session.get("State") != Some("closing");
            if (same_display || same_terminal) && is_live {
                let rule =
                    format!("type='signal',interface='{PROPERTIES}',path='{}'", path.as_str());
                let changes = MessageStream::for_match_rule(rule.as_str(), &bus, None).await?;
                return Ok(Some(Self { bus, path, changes, known: None }));
            }
        }
        Ok(None)
    }

    fn conditions(&mut self) -> Option<SeatConditions> {
        let mut context = Context::from_waker(Waker::noop());
        while let Poll::Ready(change) = Pin::new(&mut self.changes).poll_next(&mut context) {
            self.known = None;
            change?.ok()?;
        }
        if self.known.is_none() {
            let session = zbus::block_on(Properties::of(&self.bus, &self.path)).ok()?;
            let unlocked = session.get("LockedHint").map(|locked: bool| !locked);
            self.known = Some(SeatConditions {
                unlocked,
                connected: session.get("Active"),
                on_default_desktop: None,
            });
        }
        self.known
    }
}

impl Properties {
    async fn of(bus: &Connection, session: &OwnedObjectPath) -> zbus::Result<Self> {
        let interface = "org.freedesktop.login1.Session";
        let reply =
            bus.call_method(Some(LOGIND), session, Some(PROPERTIES), "GetAll", &interface).await?;
        Ok(Self(reply.body().deserialize()?))
    }

    fn get<'a, T: TryFrom<&'a OwnedVariant>>(&'a self, name: &str) -> Option<T> {
        self.0.get(name)?.try_into().ok()
    }
}

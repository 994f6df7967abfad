//! Following the screen savers that desktop environments run on the session bus.
//!
//! They say only whether they are active, that is, cover the screen and hold the input. None says
//! whether it will ask for a password.

use std::future::pending;
use std::pin::pin;
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{fs, thread};

use controlfreak_core::{Error, Result};
use futures_util::StreamExt as _;
use futures_util::future::{Either, join_all, select};
use parking_lot::{Condvar, Mutex};
use x11rb::protocol::res::{ClientIdMask, ClientIdSpec, ConnectionExt as _};
use zbus::{Connection, Message, MessageStream};

use crate::x11::{Link, Query, display_number};

/// How long after the start a check waits for the first answers. A later answer still counts.
const FIRST_ANSWER_TIMEOUT: Duration = Duration::from_secs(1);
const BUS: &str = "org.freedesktop.DBus";

/// A screen saver with the method `GetActive` and the signal `ActiveChanged`.
struct Service {
    name: &'static str,
    interface: &'static str,
    paths: &'static [&'static str],
}

const SERVICES: [Service; 7] = [
    // KDE and light-locker. Under GNOME and Cinnamon, this name's owner refuses `GetActive`.
    Service {
        name: "org.freedesktop.ScreenSaver",
        interface: "org.freedesktop.ScreenSaver",
        paths: &["/org/freedesktop/ScreenSaver", "/ScreenSaver"],
    },
    Service {
        name: "org.kde.screensaver",
        interface: "org.freedesktop.ScreenSaver",
        paths: &["/ScreenSaver"],
    },
    Service {
        name: "org.gnome.ScreenSaver",
        interface: "org.gnome.ScreenSaver",
        paths: &["/org/gnome/ScreenSaver"],
    },
    // GNOME Shell itself. There, the name above belongs to a proxy that starts only on demand.
    Service {
        name: "org.gnome.Shell.ScreenShield",
        interface: "org.gnome.ScreenSaver",
        paths: &["/org/gnome/ScreenSaver"],
    },
    Service {
        name: "org.mate.ScreenSaver",
        interface: "org.mate.ScreenSaver",
        paths: &["/org/mate/ScreenSaver"],
    },
    Service {
        name: "org.cinnamon.ScreenSaver",
        interface: "org.cinnamon.ScreenSaver",
        paths: &["/org/cinnamon/ScreenSaver"],
    },
    Service {
        name: "org.xfce.ScreenSaver",
        interface: "org.xfce.ScreenSaver",
        paths: &["/org/xfce/ScreenSaver"],
    },
];

/// What the screen savers said last. Only a thread of its own talks to them, so one that hangs
/// holds up no check.
pub(super) struct ScreenSavers {
    states: Arc<States>,
    first_answers_due: Instant,
}

#[derive(Default)]
struct States {
    /// In the order of [`SERVICES`].
    values: Mutex<[State; SERVICES.len()]>,
    changed: Condvar,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum State {
    #[default]
    AwaitingFirstAnswer,
    /// It is not running, serves another display, or does not tell.
    Absent,
    Inactive,
    Active,
}

impl ScreenSavers {
    pub(super) fn follow(link: Arc<Link>) -> Result<Self> {
        let states = Arc::<States>::default();
        let shared = states.clone();
        thread::Builder::new()
            .name("screen-savers".into())
            .spawn(move || zbus::block_on(follow_all(&link, &shared)))
            .map_err(|cause| Error::platform("Starting a thread", cause))?;
        Ok(Self { states, first_answers_due: Instant::now() + FIRST_ANSWER_TIMEOUT })
    }

    /// Whether any is active; `None` if this display has none.
    pub(super) fn is_active(&self) -> Option<bool> {
        let mut states = self.states.values.lock();
        while states.contains(&State::AwaitingFirstAnswer)
            && Instant::now() < self.first_answers_due
        {
            self.states.changed.wait_until(&mut states, self.first_answers_due);
        }
        let is_active = states.contains(&State::Active);
        (is_active || states.contains(&State::Inactive)).then_some(is_active)
    }
}

async fn follow_all(link: &Link, states: &States) {
    let bus = Connection::session().await.ok();
    join_all(SERVICES.iter().enumerate().map(async |(index, service)| {
        let report = |state| {
            states.values.lock()[index] = state;
            states.changed.notify_all();
        };
        if let Some(bus) = &bus {
            // It ends only with the bus, and screen savers exit when their bus does.
            drop(service.follow(bus, link, &report).await);
        }
        report(State::Absent);
    }))
    .await;
}

impl Service {
    /// Follows each process that owns the name in turn.
    async fn follow(
        &self,
        bus: &Connection,
        link: &Link,
        report: &impl Fn(State),
    ) -> zbus::Result<()> {
        let name = self.name;
        let rule = format!("type='signal',sender='{BUS}',member='NameOwnerChanged',arg0='{name}'");
        let mut owner_changes = MessageStream::for_match_rule(rule.as_str(), bus, None).await?;
        loop {
            let following = pin!(async {
                // It fails if the name has no owner.
                drop(self.follow_owner(bus, link, report).await);
                report(State::Absent);
                pending::<()>().await;
            });
            let Either::Left((Some(_), _)) = select(owner_changes.next(), following).await else {
                return Ok(());
            };
            report(State::Absent);
        }
    }

    async fn follow_owner(
        &self,
        bus: &Connection,
        link: &Link,
        report: &impl Fn(State),
    ) -> zbus::Result<()> {
        // A call to the public name could start the service. One to its owner's unique name cannot.
        let owner: String = ask_bus(bus, "GetNameOwner", self.name).await?.body().deserialize()?;
        let process = ask_bus(bus, "GetConnectionUnixProcessID", &owner).await?;
        if !serves_display(link, process.body().deserialize()?) {
            return Ok(());
        }
        let rule = format!(
            "type='signal',sender='{owner}',interface='{}',member='ActiveChanged'",
            self.interface
        );
        let mut changes = MessageStream::for_match_rule(rule.as_str(), bus, None).await?;
        let mut state = match select(changes.next(), pin!(self.ask(bus, &owner))).await {
            Either::Left((change, _)) => change.transpose()?.as_ref().map_or(State::Absent, read),
            Either::Right((answer, _)) => answer,
        };
        loop {
            report(state);
            let Some(change) = changes.next().await else { return Ok(()) };
            state = read(&change?);
        }
    }

    async fn ask(&self, bus: &Connection, owner: &str) -> State {
        for &path in self.paths {
            let call = bus.call_method(Some(owner), path, Some(self.interface), "GetActive", &());
            if let Ok(reply) = call.await {
                return read(&reply);
            }
        }
        State::Absent
    }
}

async fn ask_bus(bus: &Connection, method: &str, name: &str) -> zbus::Result<Message> {
    bus.call_method(Some(BUS), "/org/freedesktop/DBus", Some(BUS), method, &name).await
}

fn read(message: &Message) -> State {
    match message.body().deserialize() {
        Ok(true) => State::Active,
        Ok(false) => State::Inactive,
        Err(_) => State::Absent,
    }
}

/// One bus can serve several displays: an Xvfb stays usable while the user's own screen is locked.
fn serves_display(link: &Link, process: u32) -> bool {
    let every_client = ClientIdSpec { client: 0, mask: ClientIdMask::LOCAL_CLIENT_PID };
    let clients = link.res_query_client_ids(&[every_client]).answer();
    if clients.is_ok_and(|clients| clients.ids.iter().any(|client| client.value == [process])) {
        return true;
    }
    // A proxy, such as GNOME's, has no connection to the display that it speaks for.
    fs::read(format!("/proc/{process}/environ")).is_ok_and(|environment| {
        !names_another_display(&String::from_utf8_lossy(&environment), display_number(None))
    })
}

fn names_another_display(environment: &str, ours: Option<u16>) -> bool {
    let variable = |prefix| environment.split('\0').find_map(|entry| entry.strip_prefix(prefix));
    match variable("DISPLAY=") {
        Some(display) => display_number(Some(display)) != ours,
        None => variable("XDG_SESSION_TYPE=") == Some("wayland"),
    }
}

#[cfg(test)]
mod tests {
    use super::names_another_display;

    #[test]
    fn a_screen_saver_counts_unless_its_environment_names_another_display() {
        for ours in ["A=b\0DISPLAY=:7\0", "DISPLAY=:7.0\0", "OLD_DISPLAY=:0\0", ""] {
            assert!(!names_another_display(ours, Some(7)), "{ours:?}");
        }
        for another in ["DISPLAY=:0\0", "DISPLAY=:70\0", "XDG_SESSION_TYPE=wayland\0"] {
            assert!(names_another_display(another, Some(7)), "{another:?}");
        }
    }
}

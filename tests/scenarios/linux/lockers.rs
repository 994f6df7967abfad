//! Screen lockers, on a desktop without logind.

use std::fs;
use std::future::poll_fn;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use x11rb::connection::Connection as _;
use x11rb::protocol::xproto::{
    AtomEnum, ConnectionExt as _, CreateWindowAux, PropMode, WindowClass,
};
use x11rb::wrapper::ConnectionExt as _;
use zbus::connection::Builder;
use zbus::export::futures_core::Stream;
use zbus::{Connection, MessageStream};

use super::{Running, root};
use crate::prelude::*;

scenarios!(x11(Setup::STANDARD):
    nothing_is_seen_or_sent_while_i3lock_runs,
    each_screen_saver_on_the_bus_is_followed,
    a_screen_saver_that_is_already_active_refuses_the_first_call,
    a_screen_saver_is_neither_started_nor_waited_for,
    xscreensaver_counts_while_it_is_locked_and_alive,
);

const REFUSAL: &str = "control_environment_unavailable";

#[track_caller]
fn await_locked(server: &Client, is_locked: bool) {
    eventually(&format!("the desktop's being locked is {is_locked}"), || {
        let listed = server.call("list_windows", json!({}));
        if is_locked { listed["error"]["code"] == REFUSAL } else { !listed.is_error }
    });
}

#[track_caller]
fn assert_sees_nothing(server: &Client) {
    for tool in ["capture_display", "list_windows", "read_text_in_region"] {
        let message: String = server.call(tool, json!({})).refused(REFUSAL).at("/error/message");
        assert!(message.contains("locked"), "{message}");
    }
}

fn nothing_is_seen_or_sent_while_i3lock_runs(desktop: &Desktop) {
    let mut scene = Scene::new(desktop);
    let locker = Running::start(desktop, &["i3lock", "--nofork"]);
    await_locked(&scene.server, true);
    assert_sees_nothing(&scene.server);
    assert_sees_nothing(&desktop.server(&[]));
    scene.click().refused(REFUSAL);

    drop(locker);
    await_locked(&scene.server, false);
    scene.start_over(Pane::Main);
    scene.click().completed();
    scene.app.assert_input(Pane::Main, &click_at(SPOT));
}

/// Stands in for a desktop environment's screen saver.
struct ScreenSaver {
    bus: Connection,
    name: &'static str,
    interface: &'static str,
    path: &'static str,
    is_active: Arc<AtomicBool>,
}

/// Takes `name` on the desktop's bus. It answers no call until it is served.
fn own_name(desktop: &Desktop, name: &'static str) -> (Connection, MessageStream) {
    desktop.prevent_reuse();
    let address = format!("unix:path={}/bus", desktop.folder().display());
    let bus = zbus::block_on(Builder::address(address.as_str()).build()).expect("the bus");
    let calls = MessageStream::from(&bus);
    zbus::block_on(bus.request_name(name)).expect("the name");
    (bus, calls)
}

impl ScreenSaver {
    fn start(desktop: &Desktop, [name, interface, path]: [&'static str; 3], active: bool) -> Self {
        let (bus, mut calls) = own_name(desktop, name);
        let is_active = Arc::new(AtomicBool::new(active));
        let (server, state) = (bus.clone(), is_active.clone());
        let serve = async move {
            while let Some(Ok(call)) = poll_fn(|it| Pin::new(&mut calls).poll_next(it)).await {
                let call = call.header();
                if call.member().is_none_or(|member| member != "GetActive") {
                    continue;
                }
                if call.path().is_some_and(|it| it.as_str() == path)
                    && call.interface().is_some_and(|it| it == interface)
                {
                    server.reply(&call, &state.load(Ordering::SeqCst)).await?;
                } else {
                    server
                        .reply_error(&call, "org.freedesktop.DBus.Error.UnknownObject", &())
                        .await?;
                }
            }
            zbus::Result::Ok(())
        };
        std::thread::spawn(|| zbus::block_on(serve));
        Self { bus, name, interface, path, is_active }
    }

    fn set_active(&self, active: bool) {
        self.is_active.store(active, Ordering::SeqCst);
        let Self { bus, path, interface, .. } = self;
        let signal = bus.emit_signal(None::<&str>, *path, *interface, "ActiveChanged", &active);
        zbus::block_on(signal).expect("a signal");
    }

    fn quit(self) {
        zbus::block_on(self.bus.release_name(self.name)).expect("the name");
    }
}

const FREEDESKTOP: &str = "org.freedesktop.ScreenSaver";
const XFCE: [&str; 3] = ["org.xfce.ScreenSaver", "org.xfce.ScreenSaver", "/org/xfce/ScreenSaver"];

fn each_screen_saver_on_the_bus_is_followed(desktop: &Desktop) {
    let server = desktop.server(&[]);
    await_locked(&server, false);
    for service in [
        [FREEDESKTOP, FREEDESKTOP, "/org/freedesktop/ScreenSaver"],
        [FREEDESKTOP, FREEDESKTOP, "/ScreenSaver"],
        ["org.kde.screensaver", FREEDESKTOP, "/ScreenSaver"],
        ["org.gnome.ScreenSaver", "org.gnome.ScreenSaver", "/org/gnome/ScreenSaver"],
        ["org.gnome.Shell.ScreenShield", "org.gnome.ScreenSaver", "/org/gnome/ScreenSaver"],
        ["org.mate.ScreenSaver", "org.mate.ScreenSaver", "/org/mate/ScreenSaver"],
        ["org.cinnamon.ScreenSaver", "org.cinnamon.ScreenSaver", "/org/cinnamon/ScreenSaver"],
        XFCE,
    ] {
        let saver = ScreenSaver::start(desktop, service, true);
        await_locked(&server, true);
        for active in [false, true] {
            saver.set_active(active);
            await_locked(&server, active);
        }
        saver.quit();
        await_locked(&server, false);
    }
}

fn a_screen_saver_that_is_already_active_refuses_the_first_call(desktop: &Desktop) {
    let _saver = ScreenSaver::start(desktop, XFCE, true);
    assert_sees_nothing(&desktop.server(&[]));
}

fn a_screen_saver_is_neither_started_nor_waited_for(desktop: &Desktop) {
    let (bus, _unanswered) = own_name(desktop, FREEDESKTOP);
    let (services, marker) =
        (desktop.folder().join("dbus-1/services"), desktop.folder().join("ran"));
    let service =
        format!("[D-BUS Service]\nName={}\nExec=/bin/touch {}\n", XFCE[0], marker.display());
    fs::create_dir_all(&services).expect("a folder");
    fs::write(services.join(format!("{}.service", XFCE[0])), service).expect("a file");
    let daemon = Some("org.freedesktop.DBus");
    zbus::block_on(bus.call_method(daemon, "/org/freedesktop/DBus", daemon, "ReloadConfig", &()))
        .expect("a reload");

    let scene = Scene::new(desktop);
    scene.click().completed();
    scene.app.assert_input(Pane::Main, &click_at(SPOT));
    assert!(!marker.exists(), "the server started a screen saver");

    // A plain call does start it, so the assertion above can fail.
    let [name, interface, path] = XFCE;
    let call = zbus::Message::method_call(path, "GetActive").destination(name).interface(interface);
    zbus::block_on(bus.send(&call.build(&()).expect("a message"))).expect("a call");
    eventually("the bus has started the service", || marker.exists());
}

/// The real one refuses to lock for root, so this sets its properties.
fn xscreensaver_counts_while_it_is_locked_and_alive(desktop: &Desktop) {
    desktop.prevent_reuse();
    let (x11, root, replace) = (desktop.console().connection(), root(desktop), PropMode::REPLACE);
    let atom = |name: &str| {
        x11.intern_atom(false, name.as_bytes()).expect("a request").reply().expect("an atom").atom
    };
    let (daemon, plain) = (x11.generate_id().expect("an id"), CreateWindowAux::new());
    x11.create_window(0, daemon, root, 0, 0, 1, 1, 0, WindowClass::INPUT_OUTPUT, 0, &plain)
        .expect("a request");
    x11.change_property8(replace, daemon, atom("_SCREENSAVER_VERSION"), AtomEnum::STRING, b"6.06")
        .expect("a request");
    let set_status = |status| {
        let (name, value) = (atom("_SCREENSAVER_STATUS"), [atom(status), 1_700_000_000, 0]);
        let change = x11.change_property32(replace, root, name, AtomEnum::INTEGER, &value);
        change.expect("a request").check().expect("a status");
    };

    set_status("LOCK");
    let server = desktop.server(&[]);
    assert_sees_nothing(&server);
    set_status("BLANK");
    await_locked(&server, false);
    set_status("AUTH");
    await_locked(&server, true);

    x11.destroy_window(daemon).expect("a request").check().expect("the window");
    await_locked(&server, false);
    desktop.server(&[]).call("list_windows", json!({})).ok();
}

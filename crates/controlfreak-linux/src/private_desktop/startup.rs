//! Starting a private desktop's X server, bus, window manager and program.

use std::error::Error;
use std::ffi::OsStr;
use std::fs;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use controlfreak_core::time::{RealClock, try_wait_until};
use parking_lot::Mutex;
use rustix::process::{Pid, Signal};

use super::descendants;
use super::protocol::{Environment, Request, read_line};
use crate::launcher::end_with_this_thread;
use crate::x11::{COOKIE_PROTOCOL, Link};

pub(super) const START_TIMEOUT: Duration = Duration::from_secs(30);
const TOOLKIT_SETTINGS: [(&str, &str); 6] = [
    ("ACCESSIBILITY_ENABLED", "1"),
    ("GDK_BACKEND", "x11"),
    ("GVFS_DISABLE_FUSE", "1"),
    ("QT_LINUX_ACCESSIBILITY_ALWAYS_ON", "1"),
    ("QT_QPA_PLATFORM", "xcb"),
    ("XDG_SESSION_TYPE", "x11"),
];

type Failure = Box<dyn Error>;

/// The processes that make up the desktop itself: the X server, the bus and the window manager.
#[derive(Clone, Copy, Default)]
pub(super) struct Services {
    pub(super) x_server: Option<Pid>,
    /// It leads a process group, which holds the programs that it starts on demand.
    pub(super) bus: Option<Pid>,
    pub(super) window_manager: Option<Pid>,
}

/// Each process is noted in `services` at once, since the shutdown may begin before this returns.
pub(super) fn start(
    Request { size: (width, height), program }: &Request,
    folder: &Path,
    services: &Mutex<Services>,
) -> Result<Environment, Failure> {
    descendants::adopt_orphans()?;
    let mut cookie = [0; 16];
    getrandom::fill(&mut cookie)?;
    let authority = folder.join("Xauthority");
    fs::write(&authority, authority_entry(&cookie))?;
    let mut environment: Environment =
        TOOLKIT_SETTINGS.map(|(name, value)| (name.into(), value.into())).into();
    environment.extend([
        ("XAUTHORITY".into(), authority.clone().into()),
        ("XDG_RUNTIME_DIR".into(), folder.into()),
    ]);

    let mut xvfb = command("Xvfb", &environment);
    xvfb.args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-dpi", "96", "-screen", "0"]);
    xvfb.arg(format!("{width}x{height}x24")).arg("-auth").arg(&authority);
    let child = spawn(xvfb.stdout(Stdio::piped()), "xvfb")?;
    services.lock().x_server = Some(Pid::from_child(&child));
    let display = format!(":{}", read_address(child, &xvfb)?);
    environment.push(("DISPLAY".into(), display.clone().into()));

    // The bus starts the accessibility bus on demand, with the environment that it has itself.
    let mut bus = command("dbus-daemon", &environment);
    bus.args(["--session", "--nofork", "--print-address", "--address=unix:runtime=yes"]);
    let child = spawn(bus.stdout(Stdio::piped()).process_group(0), "dbus")?;
    services.lock().bus = Some(Pid::from_child(&child));
    let address = read_address(child, &bus)?;
    environment.push(("DBUS_SESSION_BUS_ADDRESS".into(), address.into()));

    let child = spawn(command("openbox", &environment).arg("--sm-disable"), "openbox")?;
    services.lock().window_manager = Some(Pid::from_child(&child));
    await_window_manager(&Link::open_display(Some(&display), Some(&cookie))?)?;

    if let [name, arguments @ ..] = program.as_slice() {
        // In a group of its own, a script that ends with `kill 0` spares the desktop.
        let started = command(name, &environment).args(arguments).process_group(0).spawn();
        started.map_err(|cause| format!("{} could not be run: {cause}", name.display()))?;
    }
    descendants::reap_in_background();
    Ok(environment)
}

/// The one entry of an authority file, good for any address and display.
fn authority_entry(cookie: &[u8]) -> Vec<u8> {
    const ANY_FAMILY: [u8; 2] = [0xFF; 2];
    let field =
        |bytes: &[u8]| [&u16::try_from(bytes.len()).unwrap_or(0).to_be_bytes(), bytes].concat();
    [ANY_FAMILY.to_vec(), field(b""), field(b""), field(COOKIE_PROTOCOL), field(cookie)].concat()
}

fn command(program: impl AsRef<OsStr>, environment: &Environment) -> Command {
    let mut command = Command::new(program);
    command.envs(environment.iter().cloned()).stdin(Stdio::null()).stdout(Stdio::null());
    // For when the supervisor itself is killed.
    end_with_this_thread(&mut command, Signal::TERM);
    command
}

fn spawn(command: &mut Command, package: &str) -> Result<Child, Failure> {
    command.spawn().map_err(|cause| {
        format!(
            "{} could not be run: {cause}. Install the package {package}",
            command.get_program().display()
        )
        .into()
    })
}

/// Waits for the address that `server`, started by `command`, prints once it is ready.
fn read_address(server: Child, command: &Command) -> Result<String, Failure> {
    read_line(server.stdout.ok_or("there is no pipe")?)
        .map_err(|cause| format!("{} failed: {cause}", command.get_program().display()).into())
}

/// Openbox announces itself before it listens, and can overlook a window that opens in between.
/// So this waits until it answers a request.
fn await_window_manager(link: &Link) -> Result<(), Failure> {
    let probe = link.create_hidden_window()?;
    let answered = try_wait_until(&RealClock, START_TIMEOUT, || {
        link.ask_manager(probe, link.atoms._NET_REQUEST_FRAME_EXTENTS, [0; 5])?;
        Ok(link.property(probe, link.atoms._NET_FRAME_EXTENTS).word()?.is_some())
    })?;
    answered.then_some(()).ok_or_else(|| "Openbox does not answer".into())
}

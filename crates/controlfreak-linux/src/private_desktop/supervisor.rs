//! The process that starts a private desktop and clears it away.

use std::error::Error;
use std::ffi::OsStr;
use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{self, Child, Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use rustix::process::Signal;

use super::{Environment, Order, Outcome, descendants, read_line};
use crate::launcher::end_with_this_thread;
use crate::patience::poll_until;
use crate::x11::{COOKIE_PROTOCOL, Link};

const START_TIMEOUT: Duration = Duration::from_secs(30);
const TOOLKIT_SETTINGS: [(&str, &str); 6] = [
    ("ACCESSIBILITY_ENABLED", "1"),
    ("GDK_BACKEND", "x11"),
    ("GVFS_DISABLE_FUSE", "1"),
    ("QT_LINUX_ACCESSIBILITY_ALWAYS_ON", "1"),
    ("QT_QPA_PLATFORM", "xcb"),
    ("XDG_SESSION_TYPE", "x11"),
];

type Failure = Box<dyn Error>;

pub(crate) fn run_supervisor() -> ! {
    let folder = tempfile::Builder::new()
        .prefix("controlfreak-")
        .permissions(Permissions::from_mode(0o700))
        .tempdir();
    match folder {
        Ok(folder) => keep(folder.path()),
        Err(cause) => report(&Err(cause.to_string())),
    }
    process::exit(0)
}

fn keep(folder: &Path) {
    let Ok(Ok(order)) = read_line(io::stdin()).map(|line| serde_json::from_str(&line)) else {
        return;
    };
    let ((started, start), (closed, close)) = (mpsc::channel(), mpsc::channel());
    let (folder, failed) = (folder.to_owned(), closed.clone());
    // Apart from this thread, so that a server that dies during the start is noticed too.
    thread::spawn(move || {
        drop(started.send(build(&order, &folder).map_err(|cause| cause.to_string())));
        // The programs end with the thread that started them.
        loop {
            thread::park();
        }
    });
    thread::spawn(move || {
        let outcome = start
            .recv_timeout(START_TIMEOUT)
            .unwrap_or_else(|_| Err("it took over 30 seconds".into()));
        report(&outcome);
        if outcome.is_err() {
            failed.send(()).ok();
        }
    });
    thread::spawn(move || {
        drop(io::copy(&mut io::stdin(), &mut io::sink()));
        closed.send(()).ok();
    });
    close.recv().ok();
    descendants::end_all();
}

fn report(outcome: &Outcome) {
    // A server that cannot hear it has closed the pipe, which ends the desktop.
    drop(serde_json::to_string(outcome).map(|line| writeln!(io::stdout(), "{line}")));
}

fn build(
    Order { size: (width, height), program }: &Order,
    folder: &Path,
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
    let display = format!(":{}", first_line(&mut xvfb, "xvfb")?);
    environment.push(("DISPLAY".into(), display.clone().into()));

    // The bus starts the accessibility bus on demand, with the environment that it has itself.
    let mut bus = command("dbus-daemon", &environment);
    bus.args(["--session", "--nofork", "--print-address", "--address=unix:runtime=yes"]);
    let address = first_line(&mut bus, "dbus")?;
    environment.push(("DBUS_SESSION_BUS_ADDRESS".into(), address.into()));

    spawn(command("openbox", &environment).arg("--sm-disable"), "openbox")?;
    await_window_manager(&Link::open_display(Some(&display), Some(&cookie))?)?;

    if let [name, arguments @ ..] = program.as_slice() {
        let started = command(name, &environment).args(arguments).spawn();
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

/// Starts a server that prints its address once it is ready.
fn first_line(command: &mut Command, package: &str) -> Result<String, Failure> {
    let stdout =
        spawn(command.stdout(Stdio::piped()), package)?.stdout.ok_or("there is no pipe")?;
    read_line(stdout)
        .map_err(|cause| format!("{} failed: {cause}", command.get_program().display()).into())
}

/// Openbox announces itself before it listens, and can overlook a window that opens in between.
/// So this waits until it answers a request.
fn await_window_manager(link: &Link) -> Result<(), Failure> {
    let probe = link.create_hidden_window()?;
    let answered = poll_until(START_TIMEOUT, || {
        link.ask_manager(probe, link.atoms._NET_REQUEST_FRAME_EXTENTS, [0; 5])?;
        Ok(link.property(probe, link.atoms._NET_FRAME_EXTENTS).word()?.is_some())
    })?;
    answered.then_some(()).ok_or_else(|| "Openbox does not answer".into())
}

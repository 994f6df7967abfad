//! An off-screen desktop: an X server, Openbox and a session bus, with Wine on top for Windows.

mod console;
mod display;
mod group;
mod wine_prefix;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::Result;

pub use self::console::Console;
use self::group::Group;
use crate::{Platform, Setup, wine};

pub(super) struct Host {
    console: Console,
    prefix: Option<PathBuf>,
    group: Group,
}

impl Host {
    pub(super) fn start(platform: Platform, setup: Setup) -> Result<Self> {
        let mut group = Group::new()?;
        let display = display::start(&mut group, setup)?;
        let left = setup.displays(platform).iter().map(|display| display.left).min().unwrap_or(0);
        let console = Console::connect(display, left, setup.dpi)?;

        let mut bus = group.command("dbus-daemon");
        bus.args(["--session", "--nofork", "--print-address"]);
        bus.arg(format!("--address=unix:path={}/bus", group.folder().display()));
        let address = group.start_and_read_line(&mut bus)?;
        group.export("DBUS_SESSION_BUS_ADDRESS", address);
        // Keeps the server from asking this machine's real logind.
        let missing = format!("unix:path={}/no-system-bus", group.folder().display());
        group.export("DBUS_SYSTEM_BUS_ADDRESS", missing);

        group.start(group.command("openbox").arg("--sm-disable").stdout(Stdio::null()))?;
        console.wait_for_manager()?;
        if setup.has_compositor {
            group.start(&mut group.command("xcompmgr"))?;
            console.wait_for_compositor()?;
        }
        let prefix =
            platform.is_wine().then(|| wine_prefix::start(&mut group, setup)).transpose()?;
        Ok(Self { console, prefix, group })
    }

    pub(super) fn folder(&self) -> &Path {
        self.group.folder()
    }

    pub(super) fn command(&self, program: &OsStr) -> Command {
        let Some(prefix) = &self.prefix else { return self.group.command(program) };
        let mut command = self.group.configure(wine::command(prefix));
        command.arg(program);
        command
    }

    pub(super) fn linux_command(&self, program: &OsStr) -> Command {
        self.group.command(program)
    }

    pub(super) fn console(&self) -> &Console {
        &self.console
    }

    /// Readies the desktop for the next test.
    pub(super) fn tidy(&self) -> Result<()> {
        self.console.tidy()
    }
}

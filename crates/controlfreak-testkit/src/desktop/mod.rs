//! Desktops to test on: off-screen ones on Linux, and the real one on Windows.

mod evidence;
#[cfg(windows)]
mod native;
mod pool;
#[cfg(target_os = "linux")]
mod simulated;

use std::ffi::OsStr;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;
use controlfreak_core::geometry::Rect;

pub use self::evidence::Evidence;
#[cfg(windows)]
use self::native::Host;
#[cfg(target_os = "linux")]
use self::simulated::Host;
#[cfg(target_os = "linux")]
pub use self::simulated::{Console, GnomeConsole, X11Console};
use crate::{Client, ClientOptions, Platform, Setup, build, paths, wine};

/// A desktop. Everything that was started on a simulated one ends with it, or with this process.
pub struct Desktop {
    /// Which programs it runs.
    pub platform: Platform,
    /// What it is like.
    pub setup: Setup,
    host: Host,
    is_unfit_for_reuse: AtomicBool,
}

impl Desktop {
    /// Starts a new desktop. Tests [borrow](Self::lend) one instead.
    pub fn start(platform: Platform, setup: Setup) -> Result<Self> {
        Ok(Self {
            platform,
            setup,
            host: Host::start(platform, setup)?,
            is_unfit_for_reuse: false.into(),
        })
    }

    /// Its displays, primary first.
    pub fn displays(&self) -> Vec<Rect> {
        self.setup.displays(self.platform)
    }

    /// How many of its coordinates a length of 1 takes: 1.5 at 150%, but on GNOME always 1.
    pub fn zoom(&self) -> f64 {
        if self.platform == Platform::Gnome { 1.0 } else { self.setup.scale() }
    }

    /// The part of its primary display that a window can fill.
    pub fn work_area(&self) -> Rect {
        const GNOME_TOP_BAR: i32 = 32;
        let display = self.displays()[0];
        let top = display.top + if self.platform == Platform::Gnome { GNOME_TOP_BAR } else { 0 };
        Rect::from_edges(display.left, top, display.right(), display.bottom())
    }

    /// A folder for files, which ends with the desktop.
    pub fn folder(&self) -> &Path {
        self.host.folder()
    }

    /// `path` as the platform's programs spell it.
    pub fn path(&self, path: &Path) -> PathBuf {
        if self.platform.is_wine() {
            return format!("Z:{}", path.display()).replace('/', "\\").into();
        }
        path.into()
    }

    /// A command that runs one of the platform's programs here. The desktop is
    /// [not reused](Self::prevent_reuse) afterwards.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        self.prevent_reuse();
        let mut command = self.tidy_command(program.as_ref());
        // Chromium chooses its window system by this.
        command.envs(self.setup.uses_xwayland.then_some(("XDG_SESSION_TYPE", "x11")));
        command
    }

    /// As [`Self::command`], for a program that leaves the desktop as it found it.
    pub(crate) fn tidy_command(&self, program: &OsStr) -> Command {
        self.host.command(program)
    }

    /// A command that runs a subcommand of the Win32 fixture, which stands in for a part of Windows.
    #[track_caller]
    pub fn fixture_subcommand(&self, name: &str) -> Command {
        let mut command = self.command(build::fixture(Platform::Windows).expect("the fixture"));
        command.arg(name);
        command
    }

    /// Has another Windows program inject a chord of these virtual-key codes.
    #[track_caller]
    pub fn inject_chord(&self, codes: &[u8]) {
        let status =
            self.fixture_subcommand("chord").args(codes.iter().map(u8::to_string)).status();
        assert!(status.expect("a program").success());
    }

    /// Starts a stand-in for Explorer's three virtual desktops. It ends when its input closes.
    #[track_caller]
    pub fn virtual_desktops(&self) -> Child {
        let shell = self
            .fixture_subcommand("desktops")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn();
        let mut shell = shell.expect("a shell");
        BufReader::new(shell.stdout.as_mut().expect("a pipe")).lines().next();
        shell
    }

    /// Under Wine, makes the bridge the UI Automation client of servers that start from now on.
    #[track_caller]
    pub fn provide_ui_automation(&self) {
        if self.platform.is_wine() {
            let bridge = self.path(&build::uia_bridge().expect("the bridge"));
            let status = self.command("regsvr32").arg("/s").arg(bridge).status();
            assert!(status.expect("regsvr32").success(), "the bridge was not registered");
        }
    }

    /// Keeps other tests from getting this desktop, because something on it has changed for good.
    pub fn prevent_reuse(&self) {
        self.is_unfit_for_reuse.store(true, Ordering::Relaxed);
    }

    /// A command that runs `binary`, a build of the server, here, with the OCR models.
    pub fn serve(&self, binary: &Path) -> Command {
        let mut command = self.host.command(binary.as_ref());
        command.env("CONTROLFREAK_OCR_MODELS", self.path(&paths::ocr_models()));
        // Continuous integration on Windows runs elevated.
        command.args(cfg!(windows).then_some("--allow-elevated"));
        command
    }

    /// A command that runs the server's debug build here.
    pub fn server_command(&self) -> Command {
        let mut command = self.serve(&build::server(self.platform).expect("the server"));
        if self.platform.is_wine() {
            wine::keep_x_requests_in_order(&mut command);
        }
        command
    }

    /// Starts the server with these `arguments`, and connects a validating client.
    #[track_caller]
    pub fn server(&self, arguments: &[&str]) -> Client {
        Client::start(self.server_command().args(arguments), ClientOptions::default())
            .expect("a server")
    }
}

#[cfg(target_os = "linux")]
impl Desktop {
    /// The screen, keyboard and mouse, as a user would see and use them.
    pub fn console(&self) -> &Console {
        self.host.console()
    }

    /// Changes one of GNOME's settings, as `gsettings set` does.
    #[track_caller]
    pub fn set_setting(&self, schema: &str, key: &str, value: &str) {
        let status = self.linux_command("gsettings").args(["set", schema, key, value]).status();
        assert!(status.expect("gsettings").success(), "{key} was not set");
    }

    /// Gives the keyboard one of XKB's layouts, such as `de`.
    #[track_caller]
    pub fn set_layout(&self, layout: &str) {
        if self.platform != Platform::Gnome {
            let status = self.linux_command("setxkbmap").arg(layout).status();
            return assert!(status.expect("setxkbmap").success());
        }
        let sources = format!("[('xkb', '{layout}')]");
        self.set_setting("org.gnome.desktop.input-sources", "sources", &sources);
        let console = self.console().gnome();
        console.wait_until("it has the layout", |state| state.layout == layout).expect("a layout");
    }

    /// A command that runs a Python `script` here, and exits as soon as that has ended. Qt 5 now and
    /// then hangs while it closes its connection to Wayland.
    pub fn python(&self, script: &str) -> Command {
        let mut command = self.command("/usr/bin/python3");
        command.args(["-u", "-c", &format!("{script}\nimport os\nos._exit(0)")]);
        command
    }

    /// A command that runs a program of [Debian 13](crate::gnome) here. It sees the workspace.
    pub fn debian_13_command(&self, program: &str) -> Command {
        let mut command = self.command("bwrap");
        command.args(["--unshare-user", "--die-with-parent", "--bind"]);
        command.arg(crate::gnome::root(self.setup.has_portals)).arg("/");
        let shared = ["/dev", "/proc", "/tmp", "/etc/passwd"].map(Path::new);
        for path in shared.into_iter().chain([self.folder(), paths::workspace()]) {
            command.arg("--dev-bind").arg(path).arg(path);
        }
        command.env("GSK_RENDERER", "cairo").env_remove("GSETTINGS_SCHEMA_DIR").arg(program);
        command
    }

    /// Every process of this desktop, from its X server to the programs on it.
    pub fn processes(&self) -> Vec<crate::Process> {
        crate::Process::all_with(&format!("TEST_DESKTOP={}", self.folder().display()))
    }

    /// A command that runs a Linux program here, also on a Wine desktop. The desktop is
    /// [not reused](Self::prevent_reuse) afterwards.
    pub fn linux_command(&self, program: impl AsRef<OsStr>) -> Command {
        self.prevent_reuse();
        self.host.linux_command(program.as_ref())
    }
}

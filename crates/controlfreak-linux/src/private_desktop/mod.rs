//! An off-screen desktop that lasts as long as the server.
//!
//! A supervisor process starts the desktop's programs and adopts all their descendants. When its pipe to
//! the server closes, which happens however the server ends, it ends them all.

mod descendants;
mod supervisor;

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::{env, fs};

use controlfreak_core::{Error, Result};
use controlfreak_helper::Role;
use serde::{Deserialize, Serialize};

pub(crate) use self::supervisor::run_supervisor;

/// Variables that would lead a program back to the user's own session.
const FOREIGN_VARIABLES: [&str; 9] = [
    "AT_SPI_BUS_ADDRESS",
    "GTK_IM_MODULE",
    "NO_AT_BRIDGE",
    "QT_IM_MODULE",
    "SESSION_MANAGER",
    "WAYLAND_DISPLAY",
    "WAYLAND_SOCKET",
    "XDG_CURRENT_DESKTOP",
    "XMODIFIERS",
];

/// Xvfb, Openbox, a session bus and a program, which only this user can reach. Dropping it waits
/// until they have gone.
#[derive(Debug)]
pub struct PrivateDesktop {
    supervisor: Child,
}

/// From the server to the supervisor.
#[derive(Serialize, Deserialize)]
struct Order {
    size: (u32, u32),
    program: Vec<OsString>,
}

/// The variables that lead to the desktop.
type Environment = Vec<(String, OsString)>;
/// From the supervisor to the server.
type Outcome = Result<Environment, String>;

impl PrivateDesktop {
    /// Starts a desktop of `size` pixels with `program`, if that is not empty, and makes it the
    /// desktop of this process and its helpers. That changes the environment, so it fails if this
    /// process has started a thread.
    pub fn start(size: (u32, u32), program: &[OsString]) -> Result<Self> {
        let failed = |cause: String| {
            Error::no_desktop(format!("The private desktop did not start: {cause}."))
        };
        let mut desktop = Self::spawn_supervisor().map_err(|cause| failed(cause.to_string()))?;
        let outcome = desktop.order(&Order { size, program: program.to_vec() });
        let environment = outcome.map_err(|cause| failed(cause.to_string()))?.map_err(failed)?;
        enter(&environment).map_err(|cause| failed(cause.to_string()))?;
        Ok(desktop)
    }

    fn spawn_supervisor() -> io::Result<Self> {
        let launcher = crate::launcher::launcher();
        let mut command = launcher.program()?;
        command.args(["--helper", Role::PrivateDesktop.name()]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        for name in FOREIGN_VARIABLES {
            command.env_remove(name);
        }
        Ok(Self { supervisor: launcher.spawn_independent(&mut command)? })
    }

    fn order(&mut self, order: &Order) -> io::Result<Outcome> {
        let pipes = self.supervisor.stdin.as_mut().zip(self.supervisor.stdout.as_mut());
        let (stdin, stdout) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        writeln!(stdin, "{}", serde_json::to_string(order)?)?;
        Ok(serde_json::from_str(&read_line(stdout)?)?)
    }
}

impl Drop for PrivateDesktop {
    fn drop(&mut self) {
        // Waiting closes the pipe first.
        drop(self.supervisor.wait());
    }
}

/// The first line from a program, without its end.
fn read_line(pipe: impl io::Read) -> io::Result<String> {
    BufReader::new(pipe).lines().next().unwrap_or_else(|| Err(io::Error::other("it ended at once")))
}

#[expect(unsafe_code, reason = "libraries and helpers find the desktop through the environment")]
fn enter(environment: &Environment) -> io::Result<()> {
    if fs::read_dir("/proc/self/task")?.count() != 1 {
        return Err(io::Error::other("the server had already started a thread"));
    }
    // SAFETY: this is the only thread, so nothing else reads the environment meanwhile.
    unsafe {
        for name in FOREIGN_VARIABLES {
            env::remove_var(name);
        }
        for (name, value) in environment {
            env::set_var(name, value);
        }
    }
    Ok(())
}

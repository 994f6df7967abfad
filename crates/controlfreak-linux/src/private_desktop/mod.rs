//! An off-screen desktop that lasts as long as the server.
//!
//! A supervisor process starts the desktop's programs and adopts all their descendants. Its
//! pipe to the server closes however the server ends, and it then shuts the desktop down. It has its
//! own process group and none of the server's streams, so the client neither kills it nor waits for it.

mod descendants;
mod protocol;
mod shutdown;
mod startup;
mod supervisor;

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::{self, Child, Stdio};
use std::{env, fs};

use controlfreak_core::{Error, Result};
use controlfreak_helper::Role;

use self::protocol::{Environment, Request, Response, read_line};
pub(crate) use self::supervisor::run_supervisor;
use crate::launcher::launcher;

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

/// Xvfb, Openbox, a session bus and a program, which only this user can reach. Dropping it starts
/// their shutdown, which goes on after this process has ended.
#[derive(Debug)]
pub struct PrivateDesktop {
    supervisor: Child,
}

impl PrivateDesktop {
    /// Starts a desktop of `size` pixels with `program`, if that is not empty, and makes it the
    /// desktop of this process and its helpers. That changes the environment, so it fails if this
    /// process has started a thread.
    pub fn start(size: (u32, u32), program: &[OsString]) -> Result<Self> {
        let failed = |cause: String| {
            Error::no_desktop(format!("The private desktop did not start: {cause}."))
        };
        let mut desktop = Self::spawn_supervisor().map_err(|cause| failed(cause.to_string()))?;
        let response = desktop.request(&Request { size, program: program.to_vec() });
        match response.unwrap_or_else(|cause| Err(cause.to_string())) {
            Ok(environment) => enter(&environment).map_err(|cause| failed(cause.to_string()))?,
            Err(cause) => {
                desktop.shut_down_and_wait();
                return Err(failed(cause));
            }
        }
        Ok(desktop)
    }

    fn shut_down_and_wait(&mut self) {
        // Waiting closes the pipe first.
        drop(self.supervisor.wait());
    }

    fn spawn_supervisor() -> io::Result<Self> {
        let launcher = launcher();
        let mut command = launcher.program()?;
        command.args(["--helper", Role::PrivateDesktop.name()]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        for name in FOREIGN_VARIABLES {
            command.env_remove(name);
        }
        Ok(Self { supervisor: launcher.spawn_independent(&mut command)? })
    }

    fn request(&mut self, request: &Request) -> io::Result<Response> {
        let pipes = self.supervisor.stdin.as_mut().zip(self.supervisor.stdout.as_mut());
        let (stdin, stdout) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        writeln!(stdin, "{}", serde_json::to_string(request)?)?;
        Ok(serde_json::from_str(&read_line(stdout)?)?)
    }
}

impl Drop for PrivateDesktop {
    fn drop(&mut self) {
        // When a container's first process ends, Linux kills every other process in it.
        if process::id() == 1 {
            self.shut_down_and_wait();
        }
    }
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

//! The X server.

use std::fs;

use anyhow::{Result, ensure};

use super::group::Group;
use crate::Setup;

const COMMON: [&str; 5] = ["-displayfd", "1", "-noreset", "-nolisten", "tcp"];

/// Starts a server, exports its `DISPLAY` and returns that.
pub(super) fn start(group: &mut Group, setup: Setup) -> Result<String> {
    let (width, height) = setup.size;
    let mut server;
    if setup.has_second_display {
        // Wine takes its monitors from RandR's outputs, of which Xvfb has only one.
        let configuration = group.folder().join("xorg.conf");
        fs::write(&configuration, dummy_configuration(width * 2, height))?;
        server = group.command("/usr/lib/xorg/Xorg");
        server.arg("-config").arg(configuration).arg("-configdir").arg(group.folder().join("none"));
        server.args(["-logfile", "xorg.log", "-novtswitch", "-sharevts"]);
    } else {
        server = group.command("Xvfb");
        server.args(["-screen", "0", &format!("{width}x{height}x24")]);
    }
    // Loading a software OpenGL driver is most of a server's start.
    server.args(COMMON).args(["-extension", "GLX", "-dpi", &setup.dpi.to_string()]);
    let display = format!(":{}", group.start_and_hear(&mut server)?);
    group.export("DISPLAY", display.clone());

    if setup.has_second_display {
        let timings =
            format!("{width} {width} {width} {width} {height} {height} {height} {height}");
        for arguments in [
            format!("--newmode test 120 {timings}"),
            "--addmode DUMMY0 test".into(),
            "--addmode DUMMY1 test".into(),
            format!(
                "--output DUMMY0 --mode test --pos {width}x0 --primary --output DUMMY1 --mode test --pos 0x0"
            ),
            // Only a probe marks the second output as connected.
            "--query".into(),
        ] {
            let status = group.command("xrandr").args(arguments.split(' ')).output()?.status;
            ensure!(status.success(), "xrandr {arguments} failed");
        }
    }
    Ok(display)
}

fn dummy_configuration(width: u32, height: u32) -> String {
    format!(
        r#"
        Section "ServerFlags"
            Option "AutoAddDevices" "false"
            Option "AutoAddGPU" "false"
        EndSection
        Section "Device"
            Identifier "dummy"
            Driver "dummy"
            VideoRam 131072
        EndSection
        Section "Screen"
            Identifier "screen"
            Device "dummy"
            DefaultDepth 24
            SubSection "Display"
                Virtual {width} {height}
            EndSubSection
        EndSection
        "#
    )
}

//! The X server.

use std::fs;

use anyhow::{Result, ensure};
use controlfreak_core::geometry::Rect;

use super::group::Group;
use crate::{Platform, Setup};

const COMMON: [&str; 5] = ["-displayfd", "1", "-noreset", "-nolisten", "tcp"];

/// Starts a server, exports its `DISPLAY` and returns that.
pub(super) fn start(group: &mut Group, setup: Setup) -> Result<String> {
    let (width, height) = setup.size;
    let displays = setup.displays(Platform::X11);
    let mut server;
    if displays.len() > 1 {
        // Wine takes its monitors from RandR's outputs, of which Xvfb has only one.
        let configuration = group.folder().join("xorg.conf");
        fs::write(&configuration, dummy_configuration(displays[0].right(), height))?;
        server = group.command("/usr/lib/xorg/Xorg");
        server.arg("-config").arg(configuration).arg("-configdir").arg(group.folder().join("none"));
        server.args(["-logfile", "xorg.log", "-novtswitch", "-sharevts"]);
    } else {
        server = group.command("Xvfb");
        server.args(["-screen", "0", &format!("{width}x{height}x24")]);
    }
    // Loading a software OpenGL driver is most of a server's start.
    server.args(COMMON).args(["-extension", "GLX", "-dpi", &setup.dpi.to_string()]);
    let display = format!(":{}", group.start_and_read_line(&mut server)?);
    group.export("DISPLAY", display.clone());

    if displays.len() > 1 {
        let timings =
            format!("{width} {width} {width} {width} {height} {height} {height} {height}");
        let mut commands = vec![format!("--newmode test 120 {timings}")];
        let mut outputs = Vec::new();
        for (index, Rect { left, .. }) in displays.iter().enumerate() {
            commands.push(format!("--addmode DUMMY{index} test"));
            outputs.push(format!("--output DUMMY{index} --mode test --pos {left}x0"));
        }
        outputs[0] += " --primary";
        // Only a probe marks the other outputs as connected.
        commands.extend([outputs.join(" "), "--query".into()]);
        for arguments in commands {
            let status = group.command("xrandr").args(arguments.split(' ')).output()?.status;
            ensure!(status.success(), "xrandr {arguments} failed");
        }
    }
    Ok(display)
}

fn dummy_configuration(width: i32, height: u32) -> String {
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

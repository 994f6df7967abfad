//! The official SDKs, with and without `initialize`. The Inspector is built on TypeScript's.

use anyhow::{Result, ensure};
use controlfreak_testkit::{Desktop, Platform, Setup, build, paths};

use crate::{provision, shell};

pub(super) fn try_all() -> Result<()> {
    provision::desktop()?;
    let python = provision::python_tools()?.join("python");
    let inspector = provision::npm("inspector", &["@modelcontextprotocol/inspector@2.19"])?;
    let (node, server) = (provision::recent_node()?, build::server(Platform::X11)?);
    let desktop = Desktop::start(Platform::X11, Setup::STANDARD)?;

    for mode in ["legacy", "2026-07-28"] {
        let script = paths::workspace().join("tests/python/client.py");
        shell::run(desktop.command(&python).arg(script).arg(mode).arg(&server))?;
        println!("The Python SDK works in mode {mode}");
    }
    for era in ["legacy", "modern"] {
        let inspect = |method: &[&str]| {
            // The Inspector passes few variables on, and so would hide the desktop.
            let mut command = desktop.command(&node);
            let set = command.get_envs().filter_map(|(name, value)| Some((name, value?)));
            let set: Vec<_> =
                set.map(|(n, v)| format!("{}={}", n.display(), v.display())).collect();
            command
                .arg(inspector.join("node_modules/.bin/mcp-inspector"))
                .arg("--cli")
                .arg(&server);
            command.args(set.iter().flat_map(|variable| ["-e", variable]));
            shell::read(command.args(["--protocol-era", era, "--method"]).args(method))
        };
        ensure!(inspect(&["tools/list", "--strict"])?.contains("click_mouse"), "no tools");
        let capture = inspect(&["tools/call", "--tool-name", "capture_display"])?;
        ensure!(capture.contains("image/png"), "no image");
        println!("The Inspector's strict check and a capture pass in the {era} era");
    }
    Ok(())
}

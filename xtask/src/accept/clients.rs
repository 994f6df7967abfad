//! Real clients read what `controlfreak setup` wrote, in a scratch home and with no network.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use anyhow::{Result, ensure};
use controlfreak_testkit::{Platform, build};

use crate::provision;

const PACKAGES: &[&str] =
    &["@anthropic-ai/claude-code@2", "@google/gemini-cli@0", "@openai/codex@0", "opencode-ai@1"];

/// Each client's name, its program in `node_modules`, and what `mcp list` says of a good entry.
/// Codex lists an entry without starting it.
const CLIENTS: [(&str, &str, &str); 4] = [
    ("claude-code", "@anthropic-ai/claude-code-linux-x64/claude", " Connected"),
    ("codex", ".bin/codex", " enabled"),
    ("opencode", "opencode-linux-x64/bin/opencode", "✓ controlfreak"),
    ("gemini", ".bin/gemini", " Connected"),
];

pub(super) fn try_all(home: &Path) -> Result<()> {
    provision::apt(&["bubblewrap"])?;
    let modules = provision::npm("clients", PACKAGES)?.join("node_modules");
    let server = home.join("Zoë's \"tools\" $5 工具/controlfreak");
    fs::create_dir(server.with_file_name(""))?;
    fs::copy(build::server(Platform::X11)?, &server)?;

    for (client, program, good) in CLIENTS {
        run_alone(home, &server, &["setup", "--clients", client])?;
        let listing = run_alone(home, &modules.join(program), &["mcp", "list"])?;
        let is_good = |line: &str| line.contains("controlfreak") && line.contains(good);
        ensure!(listing.lines().any(is_good), "{client} does not show a working entry");
    }
    Ok(())
}

/// Runs `program` with no network and none of the user's variables, able to write only in `home`.
fn run_alone(home: &Path, program: &Path, arguments: &[&str]) -> Result<String> {
    let mut sandbox = Command::new("bwrap");
    sandbox.args(["--unshare-net", "--unshare-pid", "--die-with-parent", "--ro-bind", "/", "/"]);
    sandbox.args(["--dev", "/dev", "--proc", "/proc", "--tmpfs", "/tmp", "--bind"]).args([home; 2]);
    sandbox.arg(program).args(arguments).current_dir(home);
    sandbox.env_clear().env("HOME", home).envs(env::var_os("PATH").map(|path| ("PATH", path)));
    // Gemini CLI starts no server in a folder that it does not trust.
    let output = sandbox.env("NO_COLOR", "1").env("GEMINI_CLI_TRUST_WORKSPACE", "true").output()?;
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    println!("{}", said.trim());
    ensure!(output.status.success(), "{} failed: {}", program.display(), output.status);
    Ok(said)
}

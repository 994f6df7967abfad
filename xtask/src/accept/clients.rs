//! Real clients click in a real window, through the entry that `controlfreak setup` wrote. A script
//! on loopback stands in for their model, and they have no other network.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use controlfreak_core::backend::MouseButton;
use controlfreak_core::geometry::Point;
use controlfreak_testkit::fixture::{Event, Pane};
use controlfreak_testkit::{Desktop, Platform, Setup, build, paths};
use serde_json::json;

use super::client_table::{CLIENTS, Client, PORT};
use crate::{provision, shell};

const CLICKED: Point = Point::new(211, 137);

/// The start of a PNG as a JSON value of its own, which an image dumped into text does not have.
const IMAGE_STARTS: [&str; 2] = [r#":"iVBORw0KGgo"#, r#":"data:image/png;base64,iVBORw0KGgo"#];

pub(super) fn try_all(scratch: &Path) -> Result<()> {
    provision::desktop()?;
    provision::apt(&["bubblewrap"])?;
    let packages = CLIENTS.each_ref().map(|client| client.package);
    let modules = provision::npm("clients", &packages)?.join("node_modules");
    let programs = Programs {
        server: scratch.join("Zoë's \"tools\" $5 工具/controlfreak"),
        python: provision::python_tools()?.join("python"),
        node: provision::recent_node()?,
        modules,
    };
    fs::create_dir(programs.server.with_file_name(""))?;
    fs::copy(build::server(Platform::X11)?, &programs.server)?;

    let mut failed = Vec::new();
    for client @ Client { name, .. } in &CLIENTS {
        match try_one(client, &programs, scratch) {
            Ok(()) => println!("{name} clicked, and its model got the result and the screenshot"),
            Err(error) => {
                println!("{name} failed: {error:#}");
                failed.push(name);
            }
        }
    }
    ensure!(failed.is_empty(), "these clients failed: {failed:?}");
    Ok(())
}

struct Programs {
    server: PathBuf,
    python: PathBuf,
    node: PathBuf,
    modules: PathBuf,
}

fn try_one(client: &Client, programs: &Programs, scratch: &Path) -> Result<()> {
    let desktop = Desktop::start(Platform::X11, Setup::STANDARD)?;
    let app = desktop.fixture();
    let home = scratch.join(client.name);
    let settings = home.join(client.settings_file);
    fs::create_dir_all(settings.with_file_name(""))?;
    fs::write(settings, (client.settings)())?;

    let sandboxed = |program: &Path| sandbox(&desktop, scratch, &home, &programs.node, program);
    shell::run(sandboxed(&programs.server)?.args(["setup", "--clients", client.name]))?;

    let (record, point) = (home.join("request.json"), app.on_screen(Pane::Main, CLICKED));
    let mut model = sandboxed(&programs.python)?;
    model.arg(paths::workspace().join("tests/python/stand_in_model.py")).arg(PORT.to_string());
    model
        .arg(&record)
        .arg(Pane::Main.spec().title)
        .arg(json!({"x": point.x, "y": point.y}).to_string());
    model.arg(programs.modules.join(client.program)).args(client.arguments).arg("Click.");
    shell::run(model.envs((client.variables)()))?;

    let request = fs::read_to_string(record).context("the model was never shown the tools")?;
    // Each client wraps and escapes a result in its own way.
    let has_result = request.replace('\\', "").contains(r#""input_outcome":"input_sent""#);
    ensure!(has_result, "the model did not get the click's result");
    let has_image = IMAGE_STARTS.iter().any(|start| request.contains(start));
    ensure!(has_image, "the model did not get the screenshot as an image");
    ensure!(request.contains("After Esc, ask the user"), "the model did not get the safety rules");
    let left = MouseButton::Left;
    let click = [Event::ButtonDown(left, CLICKED, Vec::new()), Event::ButtonUp(left, CLICKED)];
    app.assert_input(Pane::Main, &click);
    Ok(())
}

/// Runs `program` on `desktop` with a loopback of its own and none of the user's variables. It can
/// write only in `scratch` and in the desktop's folder.
fn sandbox(
    desktop: &Desktop,
    scratch: &Path,
    home: &Path,
    node: &Path,
    program: &Path,
) -> Result<Command> {
    let mut sandbox = Command::new("bwrap");
    sandbox.args(["--unshare-net", "--unshare-pid", "--die-with-parent", "--ro-bind", "/", "/"]);
    sandbox.args(["--dev", "/dev", "--proc", "/proc", "--tmpfs", "/tmp"]);
    sandbox.arg("--ro-bind").args(["/tmp/.X11-unix"; 2]);
    sandbox.arg("--bind").args([scratch; 2]).arg("--bind").args([desktop.folder(); 2]);
    sandbox.arg(program).current_dir(home).env_clear();

    let on_desktop = desktop.command(program);
    sandbox.envs(on_desktop.get_envs().filter_map(|(name, value)| Some((name, value?))));
    let path = env::var_os("PATH").unwrap_or_default();
    let node_folder = node.parent().filter(|_| node.is_absolute()).map(Path::to_owned);
    let path = env::join_paths(node_folder.into_iter().chain(env::split_paths(&path)))?;
    sandbox.env("PATH", path).env("HOME", home).env("NO_COLOR", "1");
    Ok(sandbox)
}

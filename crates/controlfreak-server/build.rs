//! Gives `controlfreak.exe` its manifest, icon and version information.
//!
//! Without the manifest Windows would scale every coordinate, so a missing resource compiler
//! fails the build.

use std::{env, io};

const MANIFEST: &str = "../../packaging/windows/controlfreak.manifest";
const ICON: &str = "../../packaging/windows/controlfreak.ico";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed={MANIFEST}");
    println!("cargo::rerun-if-changed={ICON}");
    if env::var_os("CARGO_CFG_WINDOWS").is_none() {
        return Ok(());
    }
    winresource::WindowsResource::new()
        .set_manifest_file(MANIFEST)
        .set_icon(ICON)
        .set("ProductName", "ControlFreak")
        .set("FileDescription", "ControlFreak MCP server")
        .set("OriginalFilename", "controlfreak.exe")
        .set("LegalCopyright", "Released under the MIT License")
        .compile_for("controlfreak")
}

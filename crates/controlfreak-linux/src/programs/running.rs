//! What `/proc` says about how a process was started.

use std::fs;
use std::path::{Path, PathBuf};

use controlfreak_core::backend::Launch;

use crate::process::executable;

pub(super) fn launch(id: u32) -> Launch {
    let (executable, words) = (executable(id), command_line(id));
    let mut package_names = Vec::from_iter(flatpak_id(id));
    package_names.extend(executable.as_deref().and_then(snap_name));
    package_names.extend(app_image(id, executable.as_deref(), &words));
    Launch {
        executable,
        arguments: words.get(1..).map(<[String]>::to_vec),
        directory: fs::read_link(format!("/proc/{id}/cwd")).ok(),
        package_names,
    }
}

/// The name that the process was started by, and the one that it has given itself since.
pub(super) fn claimed_names(id: u32) -> impl Iterator<Item = String> {
    let thread_name = read(id, "comm").trim().to_owned();
    command_line(id).into_iter().take(1).chain([thread_name])
}

fn read(id: u32, file: &str) -> String {
    String::from_utf8_lossy(&fs::read(format!("/proc/{id}/{file}")).unwrap_or_default()).into()
}

fn command_line(id: u32) -> Vec<String> {
    let line = read(id, "cmdline");
    let line = line.trim_end_matches('\0');
    // Chromium and Electron rewrite theirs as one string, with spaces between the words.
    let is_rewritten = !line.contains('\0') && !Path::new(line).exists();
    line.split_terminator(if is_rewritten { ' ' } else { '\0' }).map(str::to_owned).collect()
}

/// Flatpak puts this file in each sandbox, where the application cannot change it.
fn flatpak_id(id: u32) -> Option<String> {
    let info = read(id, "root/.flatpak-info");
    super::installed::value_in(&info, "[Application]", "name").map(str::to_owned)
}

fn snap_name(executable: &Path) -> Option<String> {
    let inside =
        ["/snap", "/var/lib/snapd/snap"].iter().find_map(|at| executable.strip_prefix(at).ok());
    Some(inside?.iter().next()?.to_string_lossy().into_owned())
}

/// The AppImage that the process's executable or script is in.
fn app_image(id: u32, executable: Option<&Path>, words: &[String]) -> Option<String> {
    let environment = read(id, "environ");
    let variable = |name| environment.split('\0').find_map(|entry| entry.strip_prefix(name));
    // Whatever an AppImage starts inherits the variables, so they alone prove nothing.
    let declared = variable("APPIMAGE=").zip(variable("APPDIR=")).filter(|(_, folder)| {
        let script = words.get(1).map(PathBuf::from).filter(|path| path.is_absolute());
        let is_run =
            script.is_some_and(|path| path.starts_with(folder) && path.ends_with("AppRun"));
        is_run || executable.is_some_and(|path| path.starts_with(folder))
    });
    if let Some((image, _)) = declared {
        return Some(image.to_owned());
    }
    // Chromium and Electron overwrite their environment, but the mount is named after the image.
    let executable = executable.filter(|path| path.to_string_lossy().contains("/.mount_"))?;
    read(id, "mounts").lines().find_map(|line| {
        let mut fields = line.split(' ').map(|field| field.replace(r"\040", " "));
        let (source, folder, kind) = (fields.next()?, fields.next()?, fields.next()?);
        (kind.starts_with("fuse.") && executable.starts_with(folder)).then_some(source)
    })
}

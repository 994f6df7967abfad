//! GNOME Shell 48, in a copy of Debian 13.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use controlfreak_testkit::gnome;

use super::debian;
use super::install::{apt, cached};
use crate::shell;

/// The buses, the settings, stand-ins for logind and GDM, and Wayland for Qt and the fixture.
const ON_THIS_MACHINE: &[&str] = &[
    "at-spi2-core",
    "dbus",
    "dconf-gsettings-backend",
    "libglib2.0-bin",
    "libxkbcommon0",
    "python3-dbusmock",
    "qtwayland5",
    "x11-utils",
];

/// The shell, and what it starts or loads by name.
const SHELL: &str = "gnome-shell,xwayland,ibus,libgl1-mesa-dri,fonts-cantarell,dash,libc-bin";

/// For tests in the GTK and libadwaita that the shell comes with.
const BINDINGS: &str = ",python3-gi,gir1.2-adw-1";

/// Files shows the portal's file chooser.
const PORTALS: &str = ",xdg-desktop-portal-gnome,nautilus";

/// Makes what the packages' scripts would have made, and the files that a session mounts over.
const FINISH: &str = r"
    libraries=$(echo /usr/lib/*-linux-gnu)
    $libraries/glib-2.0/glib-compile-schemas /usr/share/glib-2.0/schemas
    $libraries/gdk-pixbuf-2.0/gdk-pixbuf-query-loaders --update-cache
    update-mime-database -n /usr/share/mime
    fc-cache --system-only
    echo 0123456789abcdef0123456789abcdef >/etc/machine-id
    : >/etc/passwd >/etc/group
";

/// A headless GNOME desktop.
pub(crate) fn gnome(has_portals: bool) -> Result<()> {
    debian::tools()?;
    apt(ON_THIS_MACHINE)?;
    let packages = [SHELL, BINDINGS, if has_portals { PORTALS } else { "" }].concat();
    let fill = |_: &Path| unpack(&packages, &gnome::root(has_portals));
    cached(gnome::root_name(has_portals), &format!("Debian 13's {packages}"), fill).map(drop)
}

fn unpack(packages: &str, root: &Path) -> Result<()> {
    debian::unpack(packages, root)?;
    for unused in ["doc", "ibus/dicts", "locale", "man"] {
        fs::remove_dir_all(root.join("usr/share").join(unused))?;
    }
    // IBus's emoji picker takes more time to start than all the rest.
    fs::remove_file(root.join("usr/share/ibus/component/gtkextension.xml"))?;
    let mut finish = Command::new("bwrap");
    finish.args(["--unshare-user", "--clearenv", "--bind"]).arg(root).args(["/", "--dev", "/dev"]);
    shell::run(
        finish.args([
            "--setenv", "PATH", "/usr/bin", "--setenv", "HOME", "/root", "dash", "-ec", FINISH,
        ]),
    )
}

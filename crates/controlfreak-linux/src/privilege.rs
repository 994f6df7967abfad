//! Whether this process has more rights than the desktop's user.

use std::env;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use controlfreak_core::backend::{Integrity, Privilege};

use crate::x11::display_number;

/// Root on its own desktop, as in a container, is simply that desktop's user, and not elevated.
pub(crate) fn privilege() -> Privilege {
    let elevated = rustix::process::geteuid().is_root() && is_another_users_desktop();
    Privilege { elevated, integrity: Integrity::NotApplicable }
}

/// A desktop's user owns the X server's socket or, where the X server runs as root, the cookie file.
fn is_another_users_desktop() -> bool {
    let Some(display) = display_number(None) else { return false };
    let socket = PathBuf::from(format!("/tmp/.X11-unix/X{display}"));
    let home_cookies = || env::home_dir().map(|home| home.join(".Xauthority"));
    let cookies = env::var_os("XAUTHORITY").map(PathBuf::from).or_else(home_cookies);
    [Some(socket), cookies]
        .into_iter()
        .flatten()
        .any(|file| file.metadata().is_ok_and(|file| file.uid() != 0))
}

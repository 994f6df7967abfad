//! The extensions in use. A client has to announce which version of each it speaks, and check that
//! the X server's version is new enough.

use controlfreak_core::{Error, Result};
use x11rb::connection::RequestConnection;
use x11rb::protocol::composite::{self, ConnectionExt as _};
use x11rb::protocol::damage::{self, ConnectionExt as _};
use x11rb::protocol::ge::{self, ConnectionExt as _};
use x11rb::protocol::randr::{self, ConnectionExt as _};
use x11rb::protocol::render::{self, ConnectionExt as _};
use x11rb::protocol::res::{self, ConnectionExt as _};
use x11rb::protocol::shape::{self, ConnectionExt as _};
use x11rb::protocol::xfixes::{self, ConnectionExt as _};
use x11rb::protocol::xinput::{self, ConnectionExt as _};
use x11rb::protocol::xkb::{self, ConnectionExt as _};
use x11rb::protocol::xtest::{self, ConnectionExt as _};
use x11rb::rust_connection::RustConnection;

use super::reply::{Query, failure};
use super::socket::Socket;

type Version = (u32, u32);
/// Reads the X server's version from a reply that has been asked for.
type PendingVersion<'a> = Box<dyn FnOnce() -> Result<Version> + 'a>;

struct Extension {
    name: &'static str,
    minimum: Version,
    announce: fn(&RustConnection<Socket>) -> PendingVersion<'_>,
}

macro_rules! extension {
    ($module:ident >= $minimum:expr, $request:ident $arguments:tt) => {
        extension!($module >= $minimum, $request $arguments, major_version, minor_version)
    };
    ($module:ident >= $minimum:expr, $request:ident $arguments:tt, $major:ident, $minor:ident) => {
        Extension {
            name: $module::X11_EXTENSION_NAME,
            minimum: $minimum,
            announce: |connection| {
                let asked = connection.$request $arguments;
                Box::new(|| asked.answer().map(|it| (it.$major.into(), it.$minor.into())))
            },
        }
    };
}

const EXTENSIONS: [Extension; 11] = [
    // For the pixmaps of windows.
    extension!(composite >= (0, 2), composite_query_version(0, 4)),
    extension!(damage >= (1, 0), damage_query_version(1, 1)),
    extension!(ge >= (1, 0), ge_query_version(1, 0)),
    // Before 1.5 it lists no monitors, and the screen counts as one.
    extension!(randr >= (1, 2), randr_query_version(1, 5)),
    // For solid fills.
    extension!(render >= (0, 10), render_query_version(0, 11)),
    // Before 1.2 it names no processes.
    extension!(res >= (1, 0), res_query_version(1, 2), server_major, server_minor),
    // For windows that let clicks through.
    extension!(shape >= (1, 1), shape_query_version()),
    extension!(xfixes >= (1, 0), xfixes_query_version(2, 0)),
    // For raw events that name their keyboard, and arrive during other clients' grabs.
    extension!(xinput >= (2, 1), xinput_xi_query_version(2, 2)),
    // Using XKB also stops the core `MappingNotify` events, which cannot be turned off otherwise.
    extension!(xkb >= (1, 0), xkb_use_extension(1, 0), server_major, server_minor),
    extension!(xtest >= (2, 0), xtest_get_version(2, 2)),
];

/// Takes two round trips for all of them.
pub(super) fn negotiate(connection: &RustConnection<Socket>) -> Result<()> {
    for extension in &EXTENSIONS {
        connection.prefetch_extension_information(extension.name).map_err(failure)?;
    }
    let mut versions = Vec::new();
    for extension in &EXTENSIONS {
        if connection.extension_information(extension.name).map_err(failure)?.is_none() {
            return Err(extension.missing());
        }
        versions.push((extension, (extension.announce)(connection)));
    }
    for (extension, version) in versions {
        if version()? < extension.minimum {
            return Err(extension.missing());
        }
    }
    Ok(())
}

impl Extension {
    fn missing(&self) -> Error {
        let Self { name, minimum: (major, minor), .. } = self;
        Error::unsupported(format!(
            "This X server lacks the {name} extension, {major}.{minor} or newer. Enable it, or \
             start the server with --private-desktop."
        ))
    }
}

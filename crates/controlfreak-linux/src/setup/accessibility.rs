//! The desktop's accessibility setting, without which browsers and Qt describe nothing.
//!
//! at-spi2-core keeps it as the setting `org.gnome.desktop.interface toolkit-accessibility`.

use std::io;

use zbus::{Connection, OwnedVariant, Variant, block_on};

const PROPERTIES: Option<&str> = Some("org.freedesktop.DBus.Properties");
const SERVICE: Option<&str> = Some("org.a11y.Bus");
const PATH: &str = "/org/a11y/bus";
const STATUS: &str = "org.a11y.Status";

/// Whether it is on.
pub fn is_on() -> io::Result<bool> {
    status("IsEnabled")
}

/// Whether the user has switched a screen reader on.
pub fn has_screen_reader() -> io::Result<bool> {
    status("ScreenReaderEnabled")
}

fn status(name: &str) -> io::Result<bool> {
    let answer = block_on(async {
        let session = Connection::session().await?;
        let reply = session.call_method(SERVICE, PATH, PROPERTIES, "Get", &(STATUS, name)).await?;
        reply.body().deserialize::<OwnedVariant>()
    });
    answer.map_err(io::Error::other)?.try_into().map_err(io::Error::other)
}

/// Switches it on or off.
pub fn switch(on: bool) -> io::Result<()> {
    let answer = block_on(async {
        let (session, change) =
            (Connection::session().await?, (STATUS, "IsEnabled", Variant::from(on)));
        session.call_method(SERVICE, PATH, PROPERTIES, "Set", &change).await
    });
    answer.map(drop).map_err(io::Error::other)
}

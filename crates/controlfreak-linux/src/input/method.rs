//! Whether an input method would turn typed letters into something else.

use std::time::Duration;

use controlfreak_core::Result;
use x11rb::protocol::xproto::ConnectionExt as _;
use zbus::connection::Builder;
use zbus::{OwnedVariant, Structure};

use crate::x11::{Link, Query};

const CALL_TIMEOUT: Duration = Duration::from_millis(500);

/// An input method that cannot say is taken to be composing.
pub(super) fn is_composing(link: &Link) -> Result<bool> {
    for server in link.property(link.root, link.atoms.XIM_SERVERS).words()? {
        let (owner, name) = (link.get_selection_owner(server), link.get_atom_name(server));
        // The list keeps the names of servers that have ended.
        if owner.answer_if_any()?.is_some_and(|reply| reply.owner != x11rb::NONE) {
            let is_plain = match name.answer()?.name.as_slice() {
                b"@server=ibus" => zbus::block_on(ibus_is_plain()),
                b"@server=fcitx" => zbus::block_on(fcitx_is_plain()),
                _ => Ok(false),
            };
            if !is_plain.unwrap_or(false) {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

async fn ibus_is_plain() -> zbus::Result<bool> {
    let (bus, ibus) =
        (Builder::ibus().method_timeout(CALL_TIMEOUT).build().await?, Some("org.freedesktop.IBus"));
    let reply =
        bus.call_method(ibus, "/org/freedesktop/IBus", ibus, "GetGlobalEngine", &()).await?;
    let engine = Structure::try_from(reply.body().deserialize::<OwnedVariant>()?)?;
    // Its name follows the name of its type and its attachments.
    let name = engine.fields().get(2).and_then(|name| <&str>::try_from(name).ok());
    Ok(name.is_some_and(|name| name.starts_with("xkb:")))
}

async fn fcitx_is_plain() -> zbus::Result<bool> {
    let bus = Builder::session().method_timeout(CALL_TIMEOUT).build().await?;
    let (fcitx, controller) = (Some("org.fcitx.Fcitx5"), Some("org.fcitx.Fcitx.Controller1"));
    let reply =
        bus.call_method(fcitx, "/controller", controller, "CurrentInputMethod", &()).await?;
    let name: String = reply.body().deserialize()?;
    // It names none while no text field has the focus.
    Ok(name.is_empty() || name.starts_with("keyboard-"))
}

//! The self-test window's elements on the AT-SPI bus: an application, its frame and the label.

use std::thread;

use atspi_common::{Role, State};
use futures_util::StreamExt;
use zbus::message::Type;
use zbus::names::MemberName;
use zbus::{Connection, Message, MessageStream, ObjectPath, Result, Variant, block_on};

use crate::accessibility::bus::connect;
use crate::accessibility::protocol::ROOT_PATH;

/// An element's path, role and name.
type Element = (&'static str, Role, &'static str);

/// Registers with the bus, and answers its calls on another thread.
pub(super) fn publish(title: &'static str, label: &'static str) -> Result<()> {
    // Each is the only child of the one before.
    let elements = [
        (ROOT_PATH, Role::Application, "ControlFreak"),
        ("/org/a11y/atspi/accessible/frame", Role::Frame, title),
        ("/org/a11y/atspi/accessible/label", Role::Label, label),
    ];
    let bus = block_on(connect())?;
    let name = bus.unique_name().map(ToString::to_string).unwrap_or_default();
    let root = (name.clone(), ObjectPath::try_from(ROOT_PATH)?);
    let (mut messages, answering) = (MessageStream::from(&bus), bus.clone());
    thread::spawn(move || {
        block_on(async {
            while let Some(Ok(message)) = messages.next().await {
                if message.message_type() == Type::MethodCall {
                    // A caller that has gone needs no answer.
                    _ = answer(&answering, &name, &elements, &message).await;
                }
            }
        });
    });
    let (registry, socket) = (Some("org.a11y.atspi.Registry"), Some("org.a11y.atspi.Socket"));
    block_on(bus.call_method(registry, ROOT_PATH, socket, "Embed", &(root,))).map(drop)
}

async fn answer(
    bus: &Connection,
    own_name: &str,
    elements: &[Element],
    call: &Message,
) -> Result<()> {
    let (header, body) = (call.header(), call.body());
    let refuse =
        async || bus.reply_error(&header, "org.freedesktop.DBus.Error.UnknownMethod", &"").await;
    let is_asked = |(path, ..): &Element| header.path().is_some_and(|it| it == path);
    let Some(index) = elements.iter().position(is_asked) else { return refuse().await };
    let (_, role, name) = elements[index];
    let child =
        elements.get(index + 1).map(|&(path, ..)| ObjectPath::try_from(path)).transpose()?;
    let property = body.deserialize::<(&str, &str)>().map(|(_, property)| property);

    match (header.member().map(MemberName::as_str), property) {
        (Some("GetRole"), _) => bus.reply(&header, &(role as u32)).await,
        (Some("GetState"), _) => {
            let flags = [State::Enabled, State::Sensitive, State::Showing, State::Visible];
            let set = flags.into_iter().fold(0, |set, flag| set | flag as u64);
            let halves = [set, set >> 32].map(|half| (half & 0xFFFF_FFFF) as u32);
            bus.reply(&header, &halves.to_vec()).await
        }
        (Some("GetChildren"), _) => {
            bus.reply(&header, &Vec::from_iter(child.map(|path| (own_name, path)))).await
        }
        (Some("Get"), Ok("Name")) => bus.reply(&header, &Variant::from(name)).await,
        (Some("Get"), Ok("ChildCount")) => {
            bus.reply(&header, &Variant::from(i32::from(child.is_some()))).await
        }
        _ => refuse().await,
    }
}

//! Calls on one AT-SPI object. `None` is any failure: mostly the object is gone, or lacks the interface.

use controlfreak_core::backend::NodeId;
use controlfreak_core::elements::Role;
use controlfreak_core::geometry::Rect;
use futures_util::join;
use serde::Serialize;
use serde::de::DeserializeOwned;
use zbus::{Connection, Message};
use zbus::{DynamicType, OwnedObjectPath, OwnedVariant, Type};

use super::application::Application;
use super::vocabulary::{self, Flags};

pub(super) const ACCESSIBLE: &str = "org.a11y.atspi.Accessible";
pub(super) const ACTION: &str = "org.a11y.atspi.Action";
pub(super) const APPLICATION: &str = "org.a11y.atspi.Application";
pub(super) const COLLECTION: &str = "org.a11y.atspi.Collection";
pub(super) const COMPONENT: &str = "org.a11y.atspi.Component";
pub(super) const EDITABLE_TEXT: &str = "org.a11y.atspi.EditableText";
pub(super) const PROPERTIES: &str = "org.freedesktop.DBus.Properties";
pub(super) const SELECTION: &str = "org.a11y.atspi.Selection";
const TABLE: &str = "org.a11y.atspi.Table";
pub(super) const TEXT: &str = "org.a11y.atspi.Text";
pub(super) const VALUE: &str = "org.a11y.atspi.Value";

pub(crate) const ROOT_PATH: &str = "/org/a11y/atspi/accessible/root";
const NULL_PATH: &str = "/org/a11y/atspi/null";

/// `ATSPI_COORD_TYPE_SCREEN`.
pub(super) const ON_SCREEN: u32 = 0;

/// An object as messages name it: its owner on the bus, and its path.
pub(super) type Address = (String, OwnedObjectPath);

/// A row and a column.
pub(super) type Place = (i32, i32);

#[derive(Clone)]
pub(super) struct Object<'a> {
    pub(super) application: &'a Application,
    /// The application, or a process that it embeds.
    owner: String,
    path: String,
    /// For a sheet's cell, whose own path lasts only seconds: the sheet's path, and its place there.
    pub(super) cell: Option<(String, Place)>,
}

impl<'a> Object<'a> {
    pub(super) fn new(application: &'a Application, owner: String, path: String) -> Self {
        Self { application, owner, path, cell: None }
    }

    pub(super) fn id(&self) -> NodeId {
        let (name, owner) = (&self.application.name, &self.owner);
        NodeId(match &self.cell {
            Some((sheet, (row, column))) => format!("{name} {owner} {sheet} {row} {column}"),
            None => format!("{name} {owner} {}", self.path),
        })
    }

    pub(super) async fn from_id(
        id: &NodeId,
        application: impl FnOnce(&str) -> Option<&'a Application>,
    ) -> Option<Self> {
        let mut words = id.0.split(' ');
        let object =
            Self::new(application(words.next()?)?, words.next()?.into(), words.next()?.into());
        match words.next().zip(words.next()) {
            Some((row, column)) => object.cell_at((row.parse().ok()?, column.parse().ok()?)).await,
            None => Some(object),
        }
    }

    /// One of this sheet's cells.
    pub(super) async fn cell_at(&self, place: Place) -> Option<Self> {
        let cell = self.at(self.call(TABLE, "GetAccessibleAt", &place).await?)?;
        Some(Self { cell: Some((self.path.clone(), place)), ..cell })
    }

    pub(super) fn at(&self, (owner, path): Address) -> Option<Self> {
        (path.as_str() != NULL_PATH).then(|| Self::new(self.application, owner, path.to_string()))
    }

    pub(super) fn is(&self, other: &Self) -> bool {
        self.owner == other.owner && self.path == other.path
    }

    /// The socket that reaches this object directly, and the connection to it.
    pub(super) fn peer(&self) -> Option<&'a (String, Connection)> {
        self.application.peer.as_ref().filter(|_| self.owner == self.application.name)
    }

    pub(super) fn connection(&self) -> &'a Connection {
        self.peer().map_or(&self.application.bus, |(_, connection)| connection)
    }

    pub(super) async fn send(
        &self,
        connection: &Connection,
        interface: &str,
        method: &str,
        arguments: &(impl Serialize + DynamicType),
    ) -> zbus::Result<Message> {
        let (owner, path) = (Some(self.owner.as_str()), self.path.as_str());
        connection.call_method(owner, path, Some(interface), method, arguments).await
    }

    pub(super) async fn call<T: DeserializeOwned + Type>(
        &self,
        interface: &str,
        method: &str,
        arguments: &(impl Serialize + DynamicType),
    ) -> Option<T> {
        let reply = self.send(self.connection(), interface, method, arguments).await.ok()?;
        reply.body().deserialize().ok()
    }

    pub(super) async fn property<T: TryFrom<OwnedVariant>>(
        &self,
        interface: &str,
        name: &str,
    ) -> Option<T> {
        self.call::<OwnedVariant>(PROPERTIES, "Get", &(interface, name)).await?.try_into().ok()
    }

    pub(super) async fn flags(&self) -> Option<Flags> {
        Some(Flags::new(&self.call::<Vec<u32>>(ACCESSIBLE, "GetState", &()).await?))
    }

    pub(super) async fn native_role(&self) -> Option<u32> {
        self.call(ACCESSIBLE, "GetRole", &()).await
    }

    pub(super) async fn role(&self) -> Option<Role> {
        let (native_role, flags) = join!(self.native_role(), self.flags());
        Some(vocabulary::role(self.application.toolkit, native_role?, flags?))
    }

    pub(super) async fn child_count(&self) -> Option<usize> {
        self.property::<i32>(ACCESSIBLE, "ChildCount").await?.try_into().ok()
    }

    pub(super) async fn interfaces(&self) -> Vec<String> {
        self.call(ACCESSIBLE, "GetInterfaces", &()).await.unwrap_or_default()
    }

    pub(super) async fn parent(&self) -> Option<Self> {
        self.at(self.property(ACCESSIBLE, "Parent").await?)
    }

    pub(super) async fn index(&self) -> Option<i32> {
        self.call(ACCESSIBLE, "GetIndexInParent", &()).await
    }

    pub(super) async fn child(&self, index: usize) -> Option<Self> {
        self.at(self.call(ACCESSIBLE, "GetChildAtIndex", &i32::try_from(index).ok()?).await?)
    }

    pub(super) async fn children(&self) -> Option<Vec<Self>> {
        let addresses: Vec<Address> = self.call(ACCESSIBLE, "GetChildren", &()).await?;
        Some(addresses.into_iter().filter_map(|address| self.at(address)).collect())
    }

    /// In the application's own units. `None` for what is not laid out.
    pub(super) async fn extents(&self) -> Option<Rect> {
        let (left, top, width, height): (i32, i32, i32, i32) =
            self.call(COMPONENT, "GetExtents", &ON_SCREEN).await?;
        let extents = Rect::new(left, top, width.try_into().ok()?, height.try_into().ok()?);
        (left != i32::MIN && !extents.is_empty()).then_some(extents)
    }
}

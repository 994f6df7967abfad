//! Calls on one AT-SPI object. A call that fails gives `None`: usually the object is gone, or lacks
//! the interface.

use std::collections::HashMap;

use atspi_common::{CoordType, RelationType, Role as NativeRole, StateSet};
use controlfreak_core::backend::{NodeId, Role, Toolkit};
use controlfreak_core::geometry::{Point, Rect};
use futures_util::join;
use serde::Serialize;
use serde::de::DeserializeOwned;
use zbus::{Connection, DynamicType, Message, OwnedVariant, Type};

use super::application::Application;
use super::mapping;
use super::protocol::{
    ACCESSIBLE, ACTION, Address, COMPONENT, NULL_PATH, PROPERTIES, ROOT_PATH, TABLE, TEXT,
};

/// Ends a search up the tree if an application's parents form a cycle.
pub(super) const MOST_ANCESTORS: usize = 128;

/// A row and a column.
pub(super) type CellPosition = (i32, i32);

/// What a control holds, as far as it may be told.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Contents {
    Text(String),
    /// The screen does not show it.
    Masked,
}

#[derive(Clone)]
pub(super) struct Object<'a> {
    pub(super) application: &'a Application,
    /// The application, or a process that it embeds.
    owner: String,
    path: String,
    /// The path of its sheet and its position there, for a cell in LibreOffice Calc. Such a cell's
    /// own path stops working after a few seconds.
    pub(super) cell: Option<(String, CellPosition)>,
    /// The path of its list and the indices that lead to it, for a row in Swing. Such a row has a
    /// new path each time that it is asked for.
    pub(super) row: Option<(String, Vec<usize>)>,
}

impl<'a> Object<'a> {
    fn new(application: &'a Application, owner: String, path: String) -> Self {
        Self { application, owner, path, cell: None, row: None }
    }

    /// The parent of the application's windows.
    pub(super) fn root(application: &'a Application) -> Self {
        Self::new(application, application.name.clone(), ROOT_PATH.to_owned())
    }

    pub(super) fn id(&self) -> NodeId {
        let (name, owner) = (&self.application.name, &self.owner);
        NodeId(match (&self.cell, &self.row) {
            (Some((sheet, (row, column))), _) => format!("{name} {owner} {sheet} {row} {column}"),
            (_, Some((list, indices))) => {
                let indices: Vec<_> = indices.iter().map(usize::to_string).collect();
                format!("{name} {owner} {list} {}", indices.join("/"))
            }
            (None, None) => format!("{name} {owner} {}", self.path),
        })
    }

    pub(super) async fn from_id(
        id: &NodeId,
        application: impl FnOnce(&str) -> Option<&'a Application>,
    ) -> Option<Self> {
        let mut words = id.0.split(' ');
        let mut object =
            Self::new(application(words.next()?)?, words.next()?.into(), words.next()?.into());
        match (words.next(), words.next()) {
            (Some(row), Some(column)) => {
                object.cell_at((row.parse().ok()?, column.parse().ok()?)).await
            }
            (Some(indices), None) => {
                for index in indices.split('/') {
                    object = object.row_at(index.parse().ok()?).await?;
                }
                Some(object)
            }
            (None, _) => Some(object),
        }
    }

    /// A child that is known by its index.
    pub(super) async fn row_at(&self, index: usize) -> Option<Self> {
        let (list, mut indices) = self.row.clone().unwrap_or((self.path.clone(), Vec::new()));
        indices.push(index);
        Some(Self { row: Some((list, indices)), ..self.child(index).await? })
    }

    /// One of this sheet's cells.
    pub(super) async fn cell_at(&self, position: CellPosition) -> Option<Self> {
        let cell = self.at(self.call(TABLE, "GetAccessibleAt", &position).await?)?;
        Some(Self { cell: Some((self.path.clone(), position)), ..cell })
    }

    /// The object that a reply names, unless that is the null object.
    pub(super) fn at(&self, (owner, path): Address) -> Option<Self> {
        (path.as_str() != NULL_PATH).then(|| Self::new(self.application, owner, path.to_string()))
    }

    pub(super) fn is(&self, other: &Self) -> bool {
        self.owner == other.owner && self.path == other.path
    }

    /// Whether it belongs to a process that the application embeds.
    pub(super) fn is_embedded(&self) -> bool {
        self.owner != self.application.name
    }

    /// The socket that reaches this object directly, and the connection to it.
    pub(super) fn peer(&self) -> Option<&'a (String, Connection)> {
        self.application.peer.as_ref().filter(|_| !self.is_embedded())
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

    pub(super) async fn flags(&self) -> Option<StateSet> {
        Some(mapping::decode_flags(&self.call::<Vec<u32>>(ACCESSIBLE, "GetState", &()).await?))
    }

    pub(super) async fn native_role(&self) -> Option<NativeRole> {
        self.call(ACCESSIBLE, "GetRole", &()).await.map(mapping::decode_role)
    }

    pub(super) async fn role(&self) -> Option<Role> {
        let (native_role, flags) = join!(self.native_role(), self.flags());
        Some(mapping::role(self.application.toolkit, native_role?, flags?))
    }

    pub(super) async fn name(&self) -> Option<String> {
        self.property(ACCESSIBLE, "Name").await
    }

    pub(super) async fn attributes(&self) -> Option<HashMap<String, String>> {
        self.call(ACCESSIBLE, "GetAttributes", &()).await
    }

    /// The first `characters` of its text.
    pub(super) async fn text(&self, characters: usize) -> Option<String> {
        let length: i32 = self.property(TEXT, "CharacterCount").await?;
        if length == 0 {
            return Some(String::new());
        }
        let end = length.min(characters.try_into().ok()?);
        let mut text: String = self.call(TEXT, "GetText", &(0, end)).await?;
        if self.application.toolkit == Toolkit::Swing && text.is_empty() {
            return self.swing_text(end).await;
        }
        // Firefox pads each character that takes two UTF-16 units, to keep its offsets.
        if self.application.toolkit == Toolkit::Firefox {
            text.retain(|character| character != '\u{feff}');
        }
        Some(text)
    }

    pub(super) async fn action_name(&self, index: i32) -> Option<String> {
        self.call(ACTION, "GetName", &index).await
    }

    /// The objects to which it has this relation.
    pub(super) async fn related(&self, relation: RelationType) -> Vec<Self> {
        let all: Vec<(u32, Vec<Address>)> =
            self.call(ACCESSIBLE, "GetRelationSet", &()).await.unwrap_or_default();
        let wanted = all.into_iter().filter(|(kind, _)| *kind == relation as u32);
        wanted.flat_map(|(_, targets)| targets).filter_map(|target| self.at(target)).collect()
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

    pub(super) async fn last_child(&self) -> Option<Self> {
        self.child(self.child_count().await?.checked_sub(1)?).await
    }

    pub(super) async fn children(&self) -> Option<Vec<Self>> {
        let addresses: Vec<Address> = self.call(ACCESSIBLE, "GetChildren", &()).await?;
        Some(addresses.into_iter().filter_map(|address| self.at(address)).collect())
    }

    /// This object and its ancestors, nearest first, up to the document that it is in.
    pub(super) async fn path_to_document(&self) -> Option<Vec<Self>> {
        let mut path = vec![self.clone()];
        for _ in 0..MOST_ANCESTORS {
            let last = path.last()?;
            let (role, parent) = join!(last.role(), last.parent());
            if role? == Role::Document {
                return Some(path);
            }
            path.push(parent?);
        }
        None
    }

    /// The child, or some deeper descendant, at a point in the application's own units.
    pub(super) async fn descendant_at(&self, Point { x, y }: Point) -> Option<Self> {
        let point = (x, y, self.coordinates() as u32);
        self.at(self.call(COMPONENT, "GetAccessibleAtPoint", &point).await?)
    }

    fn coordinates(&self) -> CoordType {
        if self.application.toolkit == Toolkit::Gtk4 {
            CoordType::Window
        } else {
            CoordType::Screen
        }
    }

    /// In the application's own units, and in GTK 4 from the window's corner. `None` for what is not laid out.
    pub(super) async fn extents(&self) -> Option<Rect> {
        self.extents_in(self.coordinates()).await
    }

    pub(super) async fn extents_in(&self, coordinates: CoordType) -> Option<Rect> {
        self.extents_even_if_empty(coordinates).await.filter(|it| !it.is_empty())
    }

    pub(super) async fn extents_even_if_empty(&self, coordinates: CoordType) -> Option<Rect> {
        let (left, top, width, height): (i32, i32, i32, i32) =
            self.call(COMPONENT, "GetExtents", &(coordinates as u32)).await?;
        // GTK 4.18 gives part of an address as the width of a widget that it has never shown.
        let is_unset = self.application.omits_padding && width > i16::MAX.into();
        let extents = Rect::new(left, top, width.try_into().ok()?, height.try_into().ok()?);
        (left != i32::MIN && !is_unset).then_some(extents)
    }
}

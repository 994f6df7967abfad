//! Elements over AT-SPI. Requests that do not depend on each other are in flight together.

mod act;
mod application;
pub(crate) mod bus;
mod describe;
mod listing;
pub(crate) mod object;
pub(crate) mod vocabulary;

use std::collections::HashMap;

use controlfreak_core::backend::{
    Children, Host, Inspection, LISTED_CHARACTERS, Node, NodeId, Page, Primitive,
};
use controlfreak_core::geometry::Point;
use controlfreak_core::{Error, ErrorCode, Result};
use controlfreak_helper::{Performed, Provider};
use futures_util::future::join_all;
use zbus::{Connection, block_on};

use application::Application;
use object::Object;

/// How much of a value a listing fetches.
const LISTED: usize = LISTED_CHARACTERS + 1;

/// The accessibility helper's state.
#[derive(Default)]
pub(crate) struct AtSpi {
    bus: Option<Connection>,
    /// Those that have been read, by their name on the bus.
    applications: HashMap<String, Application>,
}

impl AtSpi {
    /// The top-level object that is `window`. No other process is asked anything.
    async fn frame(&mut self, window: &Host) -> Result<Option<NodeId>> {
        let bus = if let Some(bus) = self.bus.take().filter(|bus| !bus.is_closed()) {
            bus
        } else {
            self.applications.clear();
            bus::connect().await.map_err(unavailable)?
        };
        let bus = self.bus.insert(bus);
        let registered = bus::applications(bus).await.map_err(unavailable)?;
        self.applications.retain(|name, _| registered.iter().any(|(other, _)| other == name));
        for (name, _) in registered.into_iter().filter(|&(_, id)| id == window.process_id) {
            if !self.applications.contains_key(&name) {
                let application = Application::connect(bus, name.clone()).await;
                self.applications.insert(name.clone(), application);
            }
            if let Some(application) = self.applications.get(&name)
                && let Some(frame) = application.frame(window).await
            {
                return Ok(Some(frame.id()));
            }
        }
        Ok(None)
    }

    fn object(&self, id: &NodeId) -> Option<Object<'_>> {
        Object::from_id(id, |name| self.applications.get(name))
    }
}

impl Provider for AtSpi {
    fn root(&mut self, window: &Host) -> Result<Option<Node>> {
        block_on(async {
            let frame = self.frame(window).await?;
            let Some(frame) = frame.and_then(|id| self.object(&id)) else { return Ok(None) };
            frame.wake().await;
            Ok(frame.describe(LISTED).await)
        })
    }

    fn children(&mut self, pages: &[Page]) -> Vec<Option<Children>> {
        block_on(join_all(
            pages.iter().map(async |page| self.object(&page.parent)?.list(page).await),
        ))
    }

    fn inspect(&mut self, nodes: &[NodeId]) -> Vec<Option<Inspection>> {
        block_on(join_all(nodes.iter().map(async |id| self.object(id)?.inspect().await)))
    }

    fn is_covered(&mut self, node: &NodeId, point: Point) -> bool {
        block_on(async { self.object(node)?.is_covered(point).await }) == Some(true)
    }

    fn focused(&mut self, window: &Host) -> Result<Option<NodeId>> {
        block_on(async {
            let frame = self.frame(window).await?;
            let Some(frame) = frame.and_then(|id| self.object(&id)) else { return Ok(None) };
            Ok(frame.focused_field().await.map(|field| field.id()))
        })
    }

    fn perform(&mut self, primitive: &Primitive) -> Result<Performed> {
        let object = self.object(&primitive.node).ok_or_else(controlfreak_core::elements::gone)?;
        block_on(object.perform(primitive.verb, &primitive.value))
    }
}

fn unavailable(cause: impl std::fmt::Display) -> Error {
    let message = format!("The AT-SPI bus cannot be reached: {cause}. Install at-spi2-core.");
    Error::new(ErrorCode::AccessibilityUnavailable, message)
}

//! Elements over AT-SPI. Requests that do not depend on each other are in flight together.

mod application;
mod browser;
pub(crate) mod bus;
mod call_connection;
mod children;
mod content;
mod describe;
mod discovery;
mod firefox_scroll_bars;
mod focus;
mod gtk4;
mod gtk4_bounds;
mod gtk4_dialogs;
mod gtk4_entries;
mod gtk4_hit_test;
mod gtk4_padding;
mod gtk4_surroundings;
mod gtk4_visibility;
mod gtk_clickable_part;
mod hit_test;
mod libreoffice;
mod mapping;
mod object;
mod once_per_request;
mod operate;
mod placement;
pub(crate) mod protocol;
mod qt;
mod rich_text;
mod scale;
mod search;
mod swing;
mod text_style;
mod value;
mod wayland_placement;
mod window_system;
mod writer;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use controlfreak_core::backend::{
    CellArea, Children, ElementCommand, HitTest, Host, Inspection, Node, NodeId, Page, Route,
    Sought, TextStyle, WholeText,
};
use controlfreak_core::geometry::{Point, Rect};
use controlfreak_core::time::{RealClock, try_wait_until};
use controlfreak_core::{Error, ErrorCode, Result};
use controlfreak_helper::{Performed, Provider};
use futures_util::future::join_all;
use zbus::{Connection, block_on};

use application::Application;
pub(crate) use call_connection::run_keeper;
use describe::LISTED;
use object::Object;
use window_system::WindowSystem;

/// How long after the bus has started a program may still join it.
const JOIN_TIMEOUT: Duration = Duration::from_secs(1);

/// The accessibility helper's state.
#[derive(Default)]
pub(crate) struct AtSpi {
    bus: Option<Connection>,
    /// When the bus started, if our connecting started it.
    started_bus: Option<Instant>,
    system: Option<Arc<WindowSystem>>,
    /// The applications that have been read, by their name on the bus.
    applications: HashMap<String, Application>,
}

impl AtSpi {
    /// The top-level object that is `window`. No other process is asked anything.
    async fn frame(&mut self, window: &Host) -> Result<Option<Object<'_>>> {
        let names = self.applications_of(window).await?;
        self.forget_places();
        for application in names.iter().filter_map(|name| self.applications.get(name)) {
            if let Some(frame) = application.frame(window).await {
                return Ok(Some(frame));
            }
        }
        Ok(None)
    }

    /// Connects to each application in the window's process, and returns their names.
    async fn applications_of(&mut self, window: &Host) -> Result<Vec<String>> {
        let bus = self.bus().await?;
        let registered = bus::applications(&bus).await.map_err(unavailable)?;
        self.applications.retain(|name, _| registered.iter().any(|(other, _)| other == name));
        let own = registered.into_iter().filter(|&(_, id)| Some(id) == window.process_id);
        let names: Vec<_> = own.map(|(name, _)| name).collect();
        for name in &names {
            if !self.applications.contains_key(name) {
                let application =
                    Application::connect(&bus, name.clone(), self.system.clone()).await;
                self.applications.insert(name.clone(), application);
            }
        }
        Ok(names)
    }

    async fn bus(&mut self) -> Result<Connection> {
        if let Some(bus) = self.bus.clone().filter(|bus| !bus.is_closed()) {
            return Ok(bus);
        }
        self.applications.clear();
        self.system = WindowSystem::find().map(Arc::new);
        let is_running = bus::is_running();
        let bus = bus::connect().await.map_err(unavailable)?;
        self.started_bus = (!is_running).then(Instant::now);
        Ok(self.bus.insert(bus).clone())
    }

    /// Qt does not start the bus, and joins it a moment after something else has.
    fn wait_until_registered(&mut self, window: &Host) -> Result<()> {
        drop(block_on(self.bus())?);
        if let Some(rest) =
            self.started_bus.and_then(|then| JOIN_TIMEOUT.checked_sub(then.elapsed()))
        {
            try_wait_until(&RealClock, rest, || {
                Ok(!block_on(self.applications_of(window))?.is_empty())
            })?;
        }
        Ok(())
    }

    fn forget_places(&self) {
        if let Some(system) = &self.system {
            system.forget_places();
        }
        for application in self.applications.values() {
            application.levels.forget();
            application.paddings.forget();
        }
    }

    async fn object(&self, id: &NodeId) -> Option<Object<'_>> {
        Object::from_id(id, |name| self.applications.get(name)).await
    }
}

impl Provider for AtSpi {
    fn root(&mut self, window: &Host) -> Result<Option<Node>> {
        self.wait_until_registered(window)?;
        block_on(async {
            let Some(frame) = self.frame(window).await? else { return Ok(None) };
            frame.request_browser_tree().await;
            Ok(frame.describe(LISTED).await)
        })
    }

    fn children(&mut self, pages: &[Page]) -> Vec<Option<Children>> {
        block_on(join_all(
            pages.iter().map(async |page| self.object(&page.parent).await?.list(page).await),
        ))
    }

    fn search(&mut self, page: &NodeId, sought: &Sought) -> Option<Vec<Route>> {
        block_on(async { self.object(page).await?.search(sought).await })
    }

    fn inspect(&mut self, nodes: &[NodeId]) -> Vec<Option<Inspection>> {
        self.forget_places();
        block_on(join_all(
            nodes.iter().map(async |id| Box::pin(self.object(id).await?.inspect()).await),
        ))
    }

    fn bounds(&mut self, nodes: &[NodeId]) -> Vec<Option<Rect>> {
        self.forget_places();
        block_on(join_all(
            nodes.iter().map(async |id| Box::pin(self.object(id).await?.bounds()).await),
        ))
    }

    fn labels(&mut self, nodes: &[NodeId]) -> Option<Vec<Vec<NodeId>>> {
        let labels = async |id| Some(self.object(id).await?.labels().await);
        Some(block_on(join_all(nodes.iter().map(async |id| labels(id).await.unwrap_or_default()))))
    }

    fn text_styles(&mut self, fields: &[NodeId]) -> Vec<TextStyle> {
        let style = async |id| Some(self.object(id).await?.text_style().await);
        block_on(join_all(fields.iter().map(async |id| style(id).await.unwrap_or_default())))
    }

    fn hit_test(&mut self, node: &NodeId, point: Point) -> Option<HitTest> {
        self.forget_places();
        block_on(async { Box::pin(self.object(node).await?.hit_test(point)).await })
    }

    fn focused(&mut self, window: &Host) -> Result<Option<NodeId>> {
        block_on(async {
            let Some(frame) = self.frame(window).await? else { return Ok(None) };
            Ok(frame.focused().await.map(|object| object.id()))
        })
    }

    fn has_focus(&mut self, node: &NodeId) -> bool {
        block_on(async { self.object(node).await?.has_focus().await }) == Some(true)
    }

    fn whole_text(&mut self, node: &NodeId, deadline: Instant) -> Result<Option<WholeText>> {
        let Some(object) = block_on(self.object(node)) else { return Ok(None) };
        block_on(Box::pin(object.whole_text(deadline)))
    }

    fn cells(&mut self, grid: &NodeId, area: &CellArea) -> Option<Vec<Vec<String>>> {
        block_on(async { self.object(grid).await?.cell_texts(area).await })
    }

    fn perform(&mut self, primitive: &ElementCommand) -> Result<Performed> {
        let object = block_on(self.object(&primitive.node));
        let object = object.ok_or_else(controlfreak_core::backend::gone)?;
        object.application.keep_drawing();
        block_on(object.perform(primitive))
    }
}

fn unavailable(cause: impl std::fmt::Display) -> Error {
    let message = format!("The AT-SPI bus cannot be reached: {cause}. Install at-spi2-core.");
    Error::new(ErrorCode::AccessibilityUnavailable, message)
}

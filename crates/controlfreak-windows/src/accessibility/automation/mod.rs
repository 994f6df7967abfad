//! UI Automation. One request brings an element's children with all their properties.

mod element;
#[cfg(test)]
mod fake;
mod snapshot;
#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use controlfreak_core::backend::{Node, NodeId};
use controlfreak_core::elements::Role;
use controlfreak_core::geometry::Point;
use windows::Win32::System::Com::{CLSCTX_INPROC_SERVER, CoCreateInstance};
use windows::Win32::UI::Accessibility::{
    CUIAutomation8, IUIAutomation, IUIAutomation2, IUIAutomationCacheRequest, IUIAutomationElement,
    TreeScope, TreeScope_Children, TreeScope_Element, UIA_IsOffscreenPropertyId, UIA_PROPERTY_ID,
};
use windows::core::{BOOL, Interface, Result};

use super::LISTED;
use crate::sys;
use crate::window::Window;
use element::Element;
use snapshot::{PROPERTIES, Snapshot};

/// Each element that is held keeps an object alive in its application. Past this many, the half
/// that was listed longer ago is let go.
const MOST_HELD: usize = 50_000;

/// Longer than any of the server's deadlines.
const PATIENCE_MS: u32 = 60_000;

pub(super) struct Automation {
    client: IUIAutomation,
    /// An element's own properties.
    one: IUIAutomationCacheRequest,
    /// Those of its children.
    family: IUIAutomationCacheRequest,
    /// Only whether each child is on screen, for lists that may be long.
    census: IUIAutomationCacheRequest,
    /// The newer half first.
    held: RefCell<[HashMap<NodeId, Held>; 2]>,
    /// The latest listing, for its next page.
    listing: RefCell<Option<(NodeId, Rc<[Snapshot]>)>>,
}

#[derive(Clone)]
struct Held {
    element: IUIAutomationElement,
    setting: Setting,
}

/// What an element has from its ancestors.
#[derive(Clone, Copy, Default)]
struct Setting {
    /// The top-level window that it was read from.
    home: Option<Window>,
    /// There, off screen means that the drop-down is closed.
    in_combo_box: bool,
}

impl Setting {
    fn of(window: Window) -> Self {
        Self { home: Some(window), in_combo_box: false }
    }
}

impl Automation {
    pub(super) fn new() -> Result<Self> {
        Self::with_requests(cache_request)
    }

    fn with_requests(
        request: fn(
            &IUIAutomation,
            TreeScope,
            &[UIA_PROPERTY_ID],
        ) -> Result<IUIAutomationCacheRequest>,
    ) -> Result<Self> {
        // SAFETY: creates an object on a thread that has joined an apartment.
        let client: IUIAutomation =
            unsafe { CoCreateInstance(&CUIAutomation8, None, CLSCTX_INPROC_SERVER) }?;
        // By default a call fails after 2 seconds, and a busy application's elements would seem gone.
        // SAFETY: COM calls that take plain values.
        drop(client.cast::<IUIAutomation2>().and_then(|client| unsafe {
            client.SetConnectionTimeout(PATIENCE_MS)?;
            client.SetTransactionTimeout(PATIENCE_MS)
        }));
        let with_children = TreeScope(TreeScope_Element.0 | TreeScope_Children.0);
        Ok(Self {
            one: request(&client, TreeScope_Element, PROPERTIES)?,
            family: request(&client, with_children, PROPERTIES)?,
            census: request(&client, with_children, &[UIA_IsOffscreenPropertyId])?,
            client,
            held: RefCell::default(),
            listing: RefCell::default(),
        })
    }

    /// `None` unless there is more to the window than its title bar.
    pub(super) fn root(&self, window: Window) -> Option<Node> {
        // SAFETY: a COM call whose arguments outlive it.
        let root = unsafe { self.client.ElementFromHandleBuildCache(window.hwnd(), &self.family) };
        let root = Snapshot(root.ok()?);
        root.children()
            .iter()
            .find(|child| child.role() != Role::Ornament && !child.is_apart_from(Some(window)))?;
        self.hold(&root, Setting::of(window))
    }

    pub(super) fn focused(&self, window: Window) -> Option<NodeId> {
        // The system has one focus, which is another application's unless this window is in front.
        Window::foreground().filter(|&foreground| foreground == window)?;
        // SAFETY: a COM call whose argument outlives it.
        let focused = Snapshot(unsafe { self.client.GetFocusedElementBuildCache(&self.one) }.ok()?);
        Some(self.hold(&focused, Setting::of(window))?.id)
    }

    pub(super) fn is_covered(&self, id: &NodeId, point: Point) -> Option<bool> {
        const MOST_ANCESTORS: usize = 128;
        let element = self.held(id)?.element;
        // SAFETY: COM calls whose arguments outlive them.
        unsafe {
            let top = self.client.ElementFromPoint(sys::native_point(point)).ok()?;
            let walker = self.client.RawViewWalker().ok()?;
            let is_within = |inner: &IUIAutomationElement, outer: &IUIAutomationElement| {
                std::iter::successors(Some(inner.clone()), |it| walker.GetParentElement(it).ok())
                    .take(MOST_ANCESTORS)
                    .any(|it| self.client.CompareElements(&it, outer).is_ok_and(BOOL::as_bool))
            };
            // Another application's window over the point is for the check on the target to find.
            let is_same_process =
                top.CurrentProcessId().ok()? == element.CurrentProcessId().ok()?;
            Some(is_same_process && !is_within(&top, &element) && !is_within(&element, &top))
        }
    }

    /// Whether the patterns' methods first give their element the focus, as they do by default.
    fn let_calls_focus(&self, on: bool) {
        // SAFETY: a COM call that takes a plain value. Without it the default stands.
        drop(self.client.cast::<IUIAutomation2>().and_then(|it| unsafe { it.SetAutoSetFocus(on) }));
    }

    fn held(&self, id: &NodeId) -> Option<Held> {
        self.held.borrow().iter().find_map(|half| half.get(id).cloned())
    }

    /// An element that was listed, with its properties fetched when they are first needed.
    pub(super) fn recall(&self, id: &NodeId) -> Option<Element<'_>> {
        Some(Element::new(self, id.clone(), self.held(id)?))
    }

    fn hold(&self, snapshot: &Snapshot, setting: Setting) -> Option<Node> {
        let node = snapshot.node(setting.in_combo_box, LISTED)?;
        let [newer, older] = &mut *self.held.borrow_mut();
        if newer.len() >= MOST_HELD / 2 {
            *older = std::mem::take(newer);
        }
        newer.insert(node.id.clone(), Held { element: snapshot.0.clone(), setting });
        Some(node)
    }
}

fn cache_request(
    client: &IUIAutomation,
    scope: TreeScope,
    properties: &[UIA_PROPERTY_ID],
) -> Result<IUIAutomationCacheRequest> {
    // SAFETY: COM calls that take plain values. A new request filters by the control view.
    unsafe {
        let request = client.CreateCacheRequest()?;
        request.SetTreeScope(scope)?;
        properties.iter().try_for_each(|&property| request.AddProperty(property))?;
        Ok(request)
    }
}

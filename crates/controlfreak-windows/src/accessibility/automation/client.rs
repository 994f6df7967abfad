//! The connection to UI Automation, and the elements that it keeps for later requests.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use controlfreak_core::backend::{HitTest, Node, NodeId, Role, State};
use controlfreak_core::geometry::Point;
use windows::Win32::System::Com::{CLSCTX_INPROC_SERVER, CoCreateInstance};
use windows::Win32::UI::Accessibility::{
    CUIAutomation8, IUIAutomation, IUIAutomation2, IUIAutomationCacheRequest, IUIAutomationElement,
    TreeScope, TreeScope_Children, TreeScope_Descendants, TreeScope_Element,
    UIA_HasKeyboardFocusPropertyId, UIA_PROPERTY_ID, UIA_ToolTipControlTypeId,
};
use windows::core::{Interface, Result};

use super::super::native::{LISTED, takes_foreground};
use super::grid::LastRow;
use super::snapshot::{PLACE_PROPERTIES, PROPERTIES, Snapshot};
use crate::sys;
use crate::window::Window;

/// Each held element keeps an object alive in its application. Past this many, the older half is
/// released.
const MOST_HELD: usize = 50_000;

/// Ends a search up the tree if an application's parents form a cycle.
pub(super) const MOST_ANCESTORS: usize = 128;

/// Longer than any of the server's deadlines.
const CALL_TIMEOUT_MS: u32 = 60_000;

pub(in super::super) struct Automation {
    pub(super) client: IUIAutomation,
    must_keep_focus: Cell<bool>,
    /// An element's own properties.
    pub(super) element_request: IUIAutomationCacheRequest,
    /// Those of its children.
    pub(super) children_request: IUIAutomationCacheRequest,
    /// Only where each child is, for lists that may be long.
    pub(super) visibility_request: IUIAutomationCacheRequest,
    /// The newer half first.
    held: RefCell<[HashMap<NodeId, Held>; 2]>,
    /// The latest listing, for its next page.
    pub(super) listing: RefCell<Option<(NodeId, Rc<[Snapshot]>)>>,
    /// The last row that was read from a virtualised grid, for the rows after it.
    pub(super) last_row: RefCell<Option<LastRow>>,
}

#[derive(Clone)]
pub(super) struct Held {
    pub(super) element: IUIAutomationElement,
    pub(super) ancestry: Ancestry,
}

/// What an element has from its ancestors.
#[derive(Clone, Copy, Default)]
pub(super) struct Ancestry {
    /// The top-level window that it was read from.
    pub(super) home: Option<Window>,
    /// In a combo box, "off screen" only means that the drop-down is closed.
    pub(super) in_combo_box: bool,
}

impl Ancestry {
    pub(super) fn of(window: Window) -> Self {
        Self { home: Some(window), in_combo_box: false }
    }
}

impl Automation {
    pub(in super::super) fn new() -> Result<Self> {
        // SAFETY: creates an object on a thread that has joined an apartment.
        let client: IUIAutomation =
            unsafe { CoCreateInstance(&CUIAutomation8, None, CLSCTX_INPROC_SERVER) }?;
        // By default a call fails after 2 seconds, and a busy application's elements would seem gone.
        // SAFETY: COM calls that take plain values.
        drop(client.cast::<IUIAutomation2>().and_then(|client| unsafe {
            client.SetConnectionTimeout(CALL_TIMEOUT_MS)?;
            client.SetTransactionTimeout(CALL_TIMEOUT_MS)
        }));
        let with_children = TreeScope(TreeScope_Element.0 | TreeScope_Children.0);
        Ok(Self {
            element_request: cache_request(&client, TreeScope_Element, PROPERTIES)?,
            children_request: cache_request(&client, with_children, PROPERTIES)?,
            visibility_request: cache_request(&client, with_children, PLACE_PROPERTIES)?,
            client,
            must_keep_focus: Cell::new(false),
            held: RefCell::default(),
            listing: RefCell::default(),
            last_row: RefCell::default(),
        })
    }

    /// `None` unless there is more to the window than its title bar, or it is a tooltip.
    pub(in super::super) fn root(&self, window: Window) -> Option<Node> {
        // SAFETY: a COM call whose arguments outlive it.
        let root = unsafe {
            self.client.ElementFromHandleBuildCache(window.hwnd(), &self.children_request)
        };
        let root = Snapshot(root.ok()?);
        let is_content =
            |child: &Snapshot| child.role() != Role::Ornament && !child.is_apart_from(Some(window));
        let is_tooltip = root.control_type() == UIA_ToolTipControlTypeId;
        (is_tooltip || root.children().iter().any(is_content)).then_some(())?;
        self.hold(&root, Ancestry::of(window))
    }

    pub(in super::super) fn focused(&self, window: Window) -> Option<NodeId> {
        // The system has one focus, which is another application's unless this window is in front.
        Window::foreground().filter(|&foreground| foreground == window)?;
        // SAFETY: a COM call whose argument outlives it.
        let focused = Snapshot(
            unsafe { self.client.GetFocusedElementBuildCache(&self.element_request) }.ok()?,
        );
        Some(self.hold(&focused, Ancestry::of(window))?.id)
    }

    /// The control that has the focus within a window, which need not be in front.
    pub(super) fn focused_in(&self, window: Window) -> Option<Snapshot> {
        let (client, request) = (&self.client, &self.element_request);
        // SAFETY: COM calls whose arguments outlive them.
        unsafe {
            let has_focus = client
                .CreatePropertyCondition(UIA_HasKeyboardFocusPropertyId, &true.into())
                .ok()?;
            let root = client.ElementFromHandleBuildCache(window.hwnd(), request).ok()?;
            root.FindFirstBuildCache(TreeScope_Descendants, &has_focus, request).ok().map(Snapshot)
        }
    }

    pub(in super::super) fn hit_test(&self, id: &NodeId, point: Point) -> Option<HitTest> {
        let Held { element, ancestry } = self.held(id)?;
        // SAFETY: COM calls whose arguments outlive them.
        let (top, is_same_process) = unsafe {
            let top = self.client.ElementFromPoint(sys::native_point(point)).ok()?;
            let is_same_process =
                top.CurrentProcessId().ok()? == element.CurrentProcessId().ok()?;
            (top, is_same_process)
        };
        // The check on the target detects another application's window over the point.
        is_same_process.then_some(())?;
        let own = Snapshot::take(&element, &self.element_request)?;
        let may_lag = own.is_in_browser();
        let is_on_qt_element =
            own.is_in_qt_page() && own.bounds().is_some_and(|it| it.contains(point));
        let own = self.path_up(own, &[])?;
        // Qt looks for a point only within each parent, and a page's popup lies outside its own.
        let is_in_popup = ancestry.in_combo_box || own.iter().any(|(_, role)| *role == Role::Menu);
        if is_on_qt_element && is_in_popup {
            return Some(HitTest {
                hit: own.clone(),
                own,
                may_lag,
                is_estimate: false,
                is_behind_popover: false,
            });
        }
        let hit = self.path_up(Snapshot::take(&top, &self.element_request)?, &own)?;
        Some(HitTest { hit, own, may_lag, is_estimate: false, is_behind_popover: false })
    }

    pub(super) fn parent(&self, element: &Snapshot) -> Option<Snapshot> {
        // SAFETY: COM calls whose arguments outlive them.
        let parent = unsafe {
            let walker = self.client.RawViewWalker().ok()?;
            walker.GetParentElementBuildCache(&element.0, &self.element_request)
        };
        parent.ok().map(Snapshot)
    }

    pub(super) fn children(&self, element: &Snapshot) -> Vec<Snapshot> {
        Snapshot::take(&element.0, &self.children_request).map_or_else(Vec::new, |it| it.children())
    }

    /// Its node, with up to `characters` of its value.
    pub(super) fn node(
        &self,
        element: &Snapshot,
        ancestry: Ancestry,
        characters: usize,
    ) -> Option<Node> {
        let mut node = element.node(ancestry.in_combo_box, characters)?;
        if element.is_in_qt_page() {
            node.states = self.states_in_qt_page(element, ancestry, node.states);
        }
        node.states = node.states.with(State::Undescribed, self.has_lost_rows(element, node.role));
        Some(node)
    }

    /// An element and its ancestors. From the first that is in `known`, the rest are taken from that.
    fn path_up(&self, element: Snapshot, known: &[(NodeId, Role)]) -> Option<Vec<(NodeId, Role)>> {
        let (mut path, mut next) = (Vec::new(), Some(element));
        while let Some(element) = next.filter(|_| path.len() < MOST_ANCESTORS) {
            let id = element.id()?;
            if let Some(shared) = known.iter().position(|(other, _)| *other == id) {
                path.extend_from_slice(&known[shared..]);
                break;
            }
            path.push((id, element.role()));
            let is_top = element.window().is_some_and(|window| window.top_level() == window);
            next = if is_top { None } else { self.parent(&element) };
        }
        Some(path)
    }

    /// Whether the patterns' methods first give their element the focus, as they do by default.
    pub(super) fn let_calls_focus(&self, on: bool) {
        // Without it the default stands.
        drop(self.set_auto_focus(on && !self.must_keep_focus.get()));
    }

    /// Runs `calls`, none of which then gives its element the focus.
    pub(super) fn without_focus<T>(
        &self,
        calls: impl FnOnce() -> controlfreak_core::Result<T>,
    ) -> controlfreak_core::Result<T> {
        self.set_auto_focus(false).map_err(|_| takes_foreground())?;
        self.must_keep_focus.set(true);
        let outcome = calls();
        self.must_keep_focus.set(false);
        outcome
    }

    fn set_auto_focus(&self, on: bool) -> windows::core::Result<()> {
        // SAFETY: a COM call that takes a plain value.
        self.client.cast::<IUIAutomation2>().and_then(|it| unsafe { it.SetAutoSetFocus(on) })
    }

    pub(super) fn held(&self, id: &NodeId) -> Option<Held> {
        self.held.borrow().iter().find_map(|half| half.get(id).cloned())
    }

    pub(super) fn hold(&self, snapshot: &Snapshot, ancestry: Ancestry) -> Option<Node> {
        let node = self.node(snapshot, ancestry, LISTED)?;
        self.keep(node.id.clone(), snapshot, ancestry);
        Some(node)
    }

    pub(super) fn keep(&self, id: NodeId, snapshot: &Snapshot, ancestry: Ancestry) {
        let [newer, older] = &mut *self.held.borrow_mut();
        if newer.len() >= MOST_HELD / 2 {
            *older = std::mem::take(newer);
        }
        newer.insert(id, Held { element: snapshot.0.clone(), ancestry });
    }
}

pub(super) fn cache_request(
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

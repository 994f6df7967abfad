//! The controls inside a window, as its application describes them.

use std::ops::Range;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    CellArea, Clearance, Delivery, Role, Route, Sought, Span, State, States, TextStyle, WholeText,
    WindowFacts, WindowHandle,
};
use crate::geometry::{Point, Rect};
use crate::{Error, ErrorCode, Result};

/// An outline shows this many characters of a name or value. Fetch one more, to show that it is cut.
pub const LISTED_CHARACTERS: usize = 200;

/// The same for the value of an [`Inspection`].
pub const INSPECTED_CHARACTERS: usize = 100_000;

/// Reads and operates applications' controls. It starts nothing until it is first used, and never
/// asks for the value or the children of a [`Role::Password`].
///
/// If a toolkit gives the value of a masked field of another role, the backend sets
/// [`State::Masked`] or gives [the mask](is_mask) as the value. A backend that has no
/// [labels](Self::labels) gives the value with that state, for core to look for in names.
///
/// An application that does not answer in time is `target_not_responding`.
pub trait Accessibility: Send + Sync {
    /// The top of the window's tree, or `None` if the window has none. An application that builds
    /// its tree on demand, as browsers do, is asked to; the tree may still be empty on return.
    fn root(&self, window: &Host, timeouts: Timeouts<'_>) -> Result<Option<Node>>;

    /// One answer for each page, in order: its children, or `None` where the parent is gone. The
    /// pages come together so that a backend can have their requests in flight at once.
    fn children(&self, pages: &[Page], timeouts: Timeouts<'_>) -> Result<Vec<Option<Children>>>;

    /// The routes from a web `page` to the nodes that [`Sought::select`] picks. Empty too where the
    /// application cannot search, or the page is small enough to be read whole.
    fn search(&self, _page: &NodeId, _: &Sought, _: Timeouts<'_>) -> Result<Vec<Route>> {
        Ok(Vec::new())
    }

    /// One answer for each node, in order: the node as it is now, never from a cache, or `None`
    /// where it is gone.
    fn inspect(&self, nodes: &[NodeId], timeouts: Timeouts<'_>) -> Result<Vec<Option<Inspection>>>;

    /// Only the [`Inspection::bounds`] of each node, for a backend that has them for less.
    fn bounds(&self, nodes: &[NodeId], timeouts: Timeouts<'_>) -> Result<Vec<Option<Rect>>> {
        Ok(self.inspect(nodes, timeouts)?.into_iter().map(|found| found?.bounds).collect())
    }

    /// One answer for each node, in order: the nodes that a web page builds its name from. `None`
    /// where the system does not tell.
    fn labels(&self, _nodes: &[NodeId], _: Timeouts<'_>) -> Result<Option<Vec<Vec<NodeId>>>> {
        Ok(None)
    }

    /// The fields with a text in the whole web page that `node` is in, but no password. Only a
    /// backend that has no [labels](Self::labels) looks for them. Each can then be inspected.
    fn field_values(&self, _node: &NodeId, _: Timeouts<'_>) -> Result<Vec<FieldValue>> {
        Ok(Vec::new())
    }

    /// The options of a closed drop-down that has no children for them. Empty where only opening
    /// it would tell.
    fn closed_options(&self, _drop_down: &NodeId, _: Timeouts<'_>) -> Result<Vec<ClosedOption>> {
        Ok(Vec::new())
    }

    /// One answer for each field of a web page, in order: how its text is drawn.
    fn text_styles(&self, fields: &[NodeId], _: Timeouts<'_>) -> Result<Vec<TextStyle>> {
        Ok(vec![TextStyle::default(); fields.len()])
    }

    /// What a click at `point` would reach in the window that `node` is in, judged by the
    /// application's state no earlier than this call. `None` where the application cannot tell.
    fn hit_test(
        &self,
        node: &NodeId,
        point: Point,
        timeouts: Timeouts<'_>,
    ) -> Result<Option<HitTest>>;

    /// The node that has the keyboard in this window; `None` if the application does not say.
    fn focused(&self, window: &Host, timeouts: Timeouts<'_>) -> Result<Option<NodeId>>;

    /// Whether the node has the keyboard; false if it is gone. Asked before each batch of text, so
    /// it should cost the application one question.
    fn has_focus(&self, node: &NodeId, timeouts: Timeouts<'_>) -> Result<bool>;

    /// All that the node says, without scrolling, focusing or selecting. `None` if it is gone, or
    /// the application offers no more than its children do. A backend that needs many calls stops
    /// after half of the timeout, with [`Gap::Time`](super::Gap::Time).
    fn whole_text(&self, _node: &NodeId, _: Timeouts<'_>) -> Result<Option<WholeText>> {
        Ok(None)
    }

    /// The text of some cells of a [`Grid`](super::Grid), row by row, and "" for a password. `None`
    /// if any of them is gone.
    fn cells(
        &self,
        _grid: &NodeId,
        _: &CellArea,
        _: Timeouts<'_>,
    ) -> Result<Option<Vec<Vec<String>>>> {
        Ok(None)
    }

    /// Does one of the node's [`Inspection::verbs`], which counts as one event. The delivery is
    /// `Unknown` once the call has reached the application and has failed or timed out.
    fn perform(&self, command: Clearance<'_, &ElementCommand>, timeouts: Timeouts<'_>) -> Delivery;
}

/// When one call gives up.
#[derive(Clone, Copy)]
pub struct Timeouts<'a> {
    /// The call gives up after this.
    pub timeout: Duration,
    /// It also gives up soon after this turns true.
    pub cancelled: &'a (dyn Fn() -> bool + Sync),
}

/// What it takes to find a window's tree.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the fields are those of `WindowFacts`")]
pub struct Host {
    pub handle: WindowHandle,
    pub process_id: Option<u32>,
    pub title: String,
    pub bounds: Rect,
}

impl From<&WindowFacts> for Host {
    fn from(window: &WindowFacts) -> Self {
        let WindowFacts { handle, bounds, .. } = *window;
        Self { handle, process_id: window.process.id, title: window.title.clone(), bounds }
    }
}

/// The backend's name for a node, which is the same each time that the node is listed.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct NodeId(pub String);

/// One node of a tree.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Node {
    /// Which node it is.
    pub id: NodeId,
    /// What it is.
    pub role: Role,
    /// Its label, possibly empty.
    pub name: String,
    /// The text of a field or a sheet's cell, the choice of a combo box, or the number of a slider.
    /// A long text is cut at its end, and a terminal's at its start.
    pub value: Option<String>,
    /// The limits of that number, for a role that [has them](Role::has_range).
    pub range: Option<Span>,
    /// How it is.
    pub states: States,
}

/// Whether `text` is only the symbols that a browser or GTK draws in place of a masked text.
pub fn is_mask(text: &str) -> bool {
    let mut symbols = text.chars().filter(|&character| character != '\n');
    symbols.next().is_some_and(|first| "•●◦■".contains(first) && symbols.all(|it| it == first))
}

impl Node {
    /// Whether this is a field whose contents the screen does not show.
    pub fn is_masked(&self) -> bool {
        self.role == Role::Password
            || self.states.has(State::Masked)
            || (self.role.is_field() && self.value.as_deref().is_some_and(is_mask))
    }

    /// Whether its children are in a popup, outside whatever cuts off the node itself.
    pub(crate) fn holds_popup(&self) -> bool {
        self.role.opens_popup() || self.states.has(State::Popover)
    }

    /// Whether text that is typed into it becomes part of its value.
    pub(crate) fn keeps_typing(&self) -> bool {
        let has = |state| self.states.has(state);
        (self.role.is_field() || has(State::Multiline))
            && !has(State::ReadOnly)
            && !has(State::NoCaret)
    }

    /// Whether its name or value, in lower case, contains `text`.
    pub(crate) fn mentions(&self, text: &str) -> bool {
        [&self.name].into_iter().chain(&self.value).any(|own| own.to_lowercase().contains(text))
    }
}

/// A run of one node's children.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Page {
    /// Their parent.
    pub parent: NodeId,
    /// The index of the first. `None` asks for those on and around the screen.
    pub start: Option<usize>,
    /// The most to list.
    pub length: usize,
}

impl Page {
    /// Whether [`Page::range`] needs to know of a child that is on screen.
    pub fn needs_anchor(&self, total: usize) -> bool {
        self.start.is_none() && total > self.length
    }

    /// The indices that this page covers among `total` children.
    pub fn range(&self, total: usize, on_screen: Option<usize>) -> Range<usize> {
        let around = |anchor: usize| {
            anchor.saturating_sub(self.length / 2).min(total.saturating_sub(self.length))
        };
        let start = self.start.or(on_screen.map(around)).unwrap_or(0).min(total);
        start..total.min(start + self.length)
    }
}

/// The answer to a [`Page`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Children {
    /// In order, less any that vanished meanwhile.
    pub nodes: Vec<Node>,
    /// How many the parent has in all.
    pub total: usize,
}

/// A field of a web page, and its text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FieldValue {
    /// The field.
    pub field: NodeId,
    /// Its text, as in a listing, even if the screen masks it.
    pub value: String,
}

/// An option of a closed drop-down.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClosedOption {
    /// Its label.
    pub name: String,
    /// Whether it can be selected while the drop-down stays closed, with no other on the way.
    pub is_in_reach: bool,
    /// An editable drop-down may show its label although it is not.
    pub is_selected: bool,
}

/// A node, with the facts that cost too much to list.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Inspection {
    /// The node, with up to [`INSPECTED_CHARACTERS`] of its value.
    pub node: Node,
    /// Its whole extent on the virtual desktop, also where that is scrolled out of sight.
    pub bounds: Option<Rect>,
    /// What [`Accessibility::perform`] can do to it.
    pub verbs: Vec<Verb>,
    /// What answers for it.
    pub toolkit: Toolkit,
}

/// The toolkits whose calls have known faults.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it")]
pub enum Toolkit {
    /// Also Electron.
    Chromium,
    Firefox,
    Gtk3,
    Gtk4,
    Qt,
    /// A page in Qt's Chromium, as Qt describes it to Windows.
    QtWebEngine,
    Swing,
    /// The standard controls of Windows.
    Win32,
    WinForms,
    /// Also UWP's XAML.
    WinUi,
    Wpf,
    Other,
}

/// What is at a point, and where that is in the tree.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HitTest {
    /// The node at the point, and then its ancestors, at least up to the first that is in `own`.
    /// Empty if what is there has no node, as some scroll bars have none.
    pub hit: Vec<(NodeId, Role)>,
    /// The node that was asked about, and then its ancestors, as far as they are known.
    pub own: Vec<(NodeId, Role)>,
    /// True where a browser answers from a copy of the page, which catches up a moment later.
    pub may_lag: bool,
    /// True where it rests on positions that are only estimates, so that pixels must still confirm it.
    pub is_estimate: bool,
    /// True while a popover elsewhere in the window takes every click.
    pub is_behind_popover: bool,
}

/// Something to do to an element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "the names are the published values")]
pub enum Verb {
    Invoke,
    Toggle,
    Select,
    Expand,
    Collapse,
    SetValue,
    InsertText,
    Focus,
    ScrollIntoView,
}

impl Verb {
    /// Every verb.
    pub const ALL: [Self; 9] = [
        Self::Invoke,
        Self::Toggle,
        Self::Select,
        Self::Expand,
        Self::Collapse,
        Self::SetValue,
        Self::InsertText,
        Self::Focus,
        Self::ScrollIntoView,
    ];
}

/// One call into an application.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ElementCommand {
    /// The node to operate.
    pub node: NodeId,
    /// What to do to it.
    pub verb: Verb,
    /// The text for [`Verb::SetValue`] and [`Verb::InsertText`]. For [`Verb::ScrollIntoView`] on a list
    /// with [`State::FindsItems`], the name of the item to scroll to, which it need not have. For
    /// [`Verb::Select`] on a drop-down, the name of a [`ClosedOption`]. Otherwise empty.
    pub value: String,
    /// Whether the call must leave the foreground and the keyboard where they are. A backend that
    /// has no such call does nothing, and fails with `needs_foreground`.
    pub in_background: bool,
}

/// The error for an element that no longer exists.
pub fn gone() -> Error {
    stale("gone", "That element is gone")
}

/// The error for a name that several options have.
pub fn ambiguous_option() -> Error {
    Error::invalid_arguments("Several options have that name. `select` one by its own reference.")
        .with("reason", "ambiguous_option")
}

pub(crate) fn stale(reason: &str, what_happened: &str) -> Error {
    let message = format!("{what_happened}. Call `read_window` for a current reference.");
    Error::new(ErrorCode::ElementStale, message).with("reason", reason)
}

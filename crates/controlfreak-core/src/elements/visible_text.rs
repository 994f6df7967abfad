//! The texts that a window's tree places on the screen.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use super::walk::{Coverage, Tree, Walk, descendants};
use super::{Cancelled, Elements};
use crate::Result;
use crate::backend::{LISTED_CHARACTERS, Node, Role, State, WindowFacts};
use crate::geometry::Rect;
use crate::text::{ElementText, PageDialog, Shape, TextKind, TreeText, as_drawn};

/// The most nodes whose bounds are fetched in one call.
const NODES_A_CALL: usize = 256;

/// No text is legible in less. Pages give one pixel to text that is only for screen readers.
const SMALLEST_TEXT: u32 = 4;

/// No icon is taller. A larger image may have text in it.
const TALLEST_ICON: u32 = 64;

/// How far past its window a menu or a drop-down may reach.
const POPUP_REACH: u32 = 10_000;

impl Elements {
    /// The texts of `window`, as far as they are fetched by `deadline`.
    pub(crate) fn text_of(
        &self,
        window: &WindowFacts,
        deadline: Duration,
        cancelled: Cancelled<'_>,
    ) -> Result<TreeText> {
        let mut walk = Walk::new(self, Coverage::OnScreen, deadline, cancelled);
        let Some(mut tree) = walk.window(window)? else { return Ok(TreeText::default()) };
        let wanted: Vec<_> = (1..tree.len()).filter(|&it| needs_bounds(&tree[it].node)).collect();
        let ids = |tree: &Tree, indices: &[usize]| -> Vec<_> {
            indices.iter().map(|&index| tree[index].node.id.clone()).collect()
        };
        let mut places = HashMap::new();
        for indices in wanted.chunks(NODES_A_CALL).take_while(|_| self.clock.now() < deadline) {
            let answers = self.backend.bounds(&ids(&tree, indices), walk.timeouts())?;
            places
                .extend(indices.iter().zip(answers).filter_map(|(&index, it)| Some((index, it?))));
        }
        let is_cut = |node: &Node| {
            node.value.as_ref().is_some_and(|it| it.chars().count() > LISTED_CHARACTERS)
        };
        let long: Vec<_> = wanted.iter().copied().filter(|&it| is_cut(&tree[it].node)).collect();
        if !long.is_empty() {
            for (&index, found) in
                long.iter().zip(self.inspect(&ids(&tree, &long), walk.timeouts())?)
            {
                tree[index].node.value = found.and_then(|found| found.node.value);
            }
        }
        let is_placed =
            |index: &usize| places.contains_key(index) || text_of(&tree[*index].node).is_none();
        let is_whole = walk.limits.is_empty() && wanted.iter().all(is_placed);
        let mut collector =
            Collector { tree: &tree, places, window: window.bounds, found: TreeText::default() };
        collector.visit(
            0,
            Context { clip: window.bounds, document: None, paragraph: None, in_popup: false },
        );
        Ok(TreeText {
            is_complete: is_whole && !collector.found.texts.is_empty(),
            ..collector.found
        })
    }
}

/// What an element has from its place in the tree.
#[derive(Clone, Copy)]
struct Context {
    clip: Rect,
    in_popup: bool,
    /// The index of the document that it is in.
    document: Option<usize>,
    /// The index of the nearest block in that document.
    paragraph: Option<usize>,
}

struct Collector<'a> {
    tree: &'a Tree,
    places: HashMap<usize, Rect>,
    window: Rect,
    found: TreeText,
}

impl Collector<'_> {
    fn visit(&mut self, index: usize, mut context: Context) {
        let branch = &self.tree[index];
        let role = branch.node.role;
        if index > 0 && !is_on_show(&branch.node) {
            return;
        }
        let bounds = self.bounds(index);
        if let Some(visible) = bounds.and_then(|bounds| bounds.intersection(context.clip)) {
            self.note(index, visible, context);
        }
        if branch.node.holds_popup() {
            (context.clip, context.in_popup) = (self.window.grown(POPUP_REACH), true);
        } else if role == Role::Dialog {
            context.clip = self.window;
        } else if let Some(bounds) = bounds.filter(|_| role.clips()) {
            context.clip = bounds.intersection(context.clip).unwrap_or_default();
        }
        context.document = (role == Role::Document).then_some(index).or(context.document);
        if !is_inline(role) {
            context.paragraph = context.document.and(Some(index));
        }
        let mut previous = None;
        for &child in &branch.children {
            let count = self.found.texts.len();
            self.visit(child, context);
            let is_text = self.tree[child].node.role == Role::Text && context.document.is_some();
            let added = (is_text && self.found.texts.len() == count + 1).then_some(child);
            if let Some((previous, child)) = previous.zip(added) {
                self.join_last_two(previous, child, &branch.node);
            }
            // White space has no text of its own, and does not part its neighbours.
            previous = added.or(previous.filter(|_| is_text && self.tree[child].node.name == " "));
        }
    }

    fn note(&mut self, index: usize, bounds: Rect, context: Context) {
        let node = &self.tree[index].node;
        if node.role.is_field() && !node.states.has(State::ReadOnly) {
            self.found.fields.push(bounds);
        }
        if let Some(document) = context.document.filter(|_| node.role == Role::Dialog) {
            let texts_in = |top| {
                let nodes = descendants(self.tree, top).map(|index| &self.tree[index].node);
                nodes.filter(|node| is_on_show(node) && text_of(node).is_some()).count()
            };
            let is_modal = texts_in(document) == texts_in(index);
            let backdrop = self.bounds(document).filter(|_| is_modal);
            self.found.dialogs.push(PageDialog { bounds, backdrop });
        }
        let is_icon_sized = 2 * bounds.width <= 3 * bounds.height && bounds.height <= TALLEST_ICON;
        let is_box = matches!(node.role, Role::CheckBox | Role::Radio);
        let text = text_of(node).filter(|_| bounds.width.min(bounds.height) >= SMALLEST_TEXT);
        if (is_icon_sized && matches!(node.role, Role::Image | Role::Button))
            || (is_box && (is_icon_sized || text.is_none()))
            || node.role.has_range()
            || node.is_masked()
        {
            self.found.graphics.push(bounds);
        }
        let Some((kind, text)) = text else { return };
        // Chromium leaves a check box's label out of the tree, and gives the bounds of the box.
        let is_beside_node = is_box && is_icon_sized && context.document.is_some();
        let bounds = if is_beside_node { Shape::of(&text).room_after(bounds) } else { bounds };
        self.found.texts.push(ElementText {
            node: Arc::new(Node { value: None, ..node.clone() }),
            kind,
            text,
            bounds,
            clip: context.clip,
            in_document: context.document.is_some(),
            in_popup: context.in_popup,
            is_beside_node,
            paragraph: context.paragraph.filter(|_| is_inline(node.role)),
        });
    }

    /// A browser has a node for each style in a label, such as a word in bold. They are one text.
    fn join_last_two(&mut self, first: usize, second: usize, parent: &Node) {
        let [.., before, after] = &mut self.found.texts[..] else { return };
        let [first, second] = [first, second].map(|index| &self.tree[index].node.name);
        let (a, b) = (before.bounds, after.bounds);
        let is_spaced = first.ends_with(' ') || second.starts_with(' ');
        let gap = a.union(b).width.saturating_sub(a.width + b.width);
        let is_level =
            a.top < b.centre().y && b.centre().y < a.bottom() || a.intersection(b).is_some();
        let is_wrapped = is_spaced && b.top.abs_diff(a.bottom()) <= b.height / 2;
        if (is_level && 3 * gap <= a.height.min(b.height)) || is_wrapped {
            let space = if is_spaced || gap > 1 { " " } else { "" };
            before.text = format!("{}{space}{}", before.text, after.text);
            (before.bounds, before.node) = (a.union(b), Arc::new(parent.clone()));
            self.found.texts.pop();
        }
    }

    fn bounds(&self, index: usize) -> Option<Rect> {
        self.places.get(&index).copied()
    }
}

/// The text that `node` may show. Never a password's.
fn text_of(node: &Node) -> Option<(TextKind, String)> {
    use Role::{
        Alert, Button, Cell, CheckBox, ComboBox, Header, Heading, Link, ListItem, Menu, MenuItem,
        Radio, SpinButton, StatusBar, Tab, Terminal, Text, TextBox, TreeItem,
    };
    let (kind, text) = match (node.role, &node.value) {
        (TextBox | Terminal | ComboBox | SpinButton | Cell, Some(value)) => {
            let lines = value.split(['\r', '\n']).map(as_drawn).filter(|line| !line.is_empty());
            (TextKind::Value, lines.collect::<Vec<_>>().join("\n"))
        }
        (Text, _) => (TextKind::Static, as_drawn(&node.name)),
        // Win32 puts a menu item's shortcut after a tab.
        (Menu | MenuItem, _) => (TextKind::Name, as_drawn(node.name.split('\t').next()?)),
        (
            Alert | Button | Cell | CheckBox | Header | Heading | Link | ListItem | Radio
            | StatusBar | Tab | TreeItem,
            _,
        ) => (TextKind::Name, as_drawn(&node.name)),
        _ => return None,
    };
    (!text.is_empty()).then_some((kind, text))
}

fn needs_bounds(node: &Node) -> bool {
    let role = node.role;
    let has_a_place_that_matters = role.clips()
        || role.is_field()
        || role.has_range()
        || matches!(
            role,
            Role::Dialog | Role::Image | Role::Button | Role::CheckBox | Role::Terminal
        );
    is_on_show(node) && (has_a_place_that_matters || text_of(node).is_some())
}

fn is_on_show(node: &Node) -> bool {
    !node.states.has(State::Hidden) && !node.states.has(State::Offscreen)
}

fn is_inline(role: Role) -> bool {
    matches!(role, Role::Text | Role::Link)
}

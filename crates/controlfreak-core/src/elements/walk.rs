//! Fetching a tree within budgets, a level at a time so that a backend can overlap its requests.

use std::collections::{HashSet, VecDeque};
use std::time::Duration;

use super::masked_labels::PageFields;
use super::routes::{LARGE, Routes};
use super::{Cancelled, Elements, Limit, masking, prune};
use crate::backend::{
    Children, Node, NodeId, Page, Role, Sought, State, Timeouts, WindowFacts, WindowHandle,
};
use crate::time::OVERRUN;
use crate::{ErrorCode, Result};

/// The most nodes that one read fetches.
const MOST_NODES: usize = 20_000;

/// The fewest children that are asked for at once.
const PAGE_LENGTH: usize = 250;

/// The most parents in one call.
const PAGES_A_CALL: usize = 64;

/// Deeper trees are cut, which bounds every recursion over them.
const MOST_DEPTH: usize = 128;

/// A node in a [`Tree`].
pub(super) struct Branch {
    pub node: Node,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    /// How many more children it has.
    pub unread: usize,
    /// Whether its children were wanted, and never came.
    pub is_pending: bool,
    /// Whether it is a web page or another document, or lies in one.
    pub in_document: bool,
    depth: usize,
    /// Whether its children matter even while they are hidden.
    keeps_hidden: bool,
    /// In a page that was searched, [`Routes::levels`].
    levels: Option<usize>,
}

/// Nodes by index. The root is the first.
pub(super) type Tree = Vec<Branch>;

/// The indices below `top`, and `top` itself first, in reading order.
pub(super) fn descendants(tree: &Tree, top: usize) -> impl Iterator<Item = usize> {
    let mut stack = vec![top];
    std::iter::from_fn(move || {
        let index = stack.pop()?;
        stack.extend(tree[index].children.iter().rev());
        Some(index)
    })
}

/// The indices above `index`, its parent first.
pub(super) fn ancestors(tree: &Tree, index: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(tree[index].parent, |&above| tree[above].parent)
}

/// How much of a long run of children to fetch.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Coverage {
    /// One page around the children that are on screen, long enough to fill this many lines.
    NearScreen(usize),
    /// One page around those too, and nothing below a node that is off screen.
    OnScreen,
    /// One page around those too, and nothing in a sheet or a paged document. These are slow to
    /// read, and hold no menu.
    Menus,
    /// All of them.
    All,
}

/// One read's budgets, shared by its windows.
pub(super) struct Walk<'a> {
    pub elements: &'a Elements,
    pub coverage: Coverage,
    deadline: Duration,
    /// From then on, the read is likely to be cut short.
    halfway: Duration,
    cancelled: Cancelled<'a>,
    /// A node that is listed twice, by a popup and its owner or by a cycle, counts once.
    seen: HashSet<NodeId>,
    /// The window that is being walked, if that is known.
    pub window: Option<WindowHandle>,
    /// What a large web page is searched for, in place of being read whole.
    pub sought: Option<Sought>,
    routes: Routes,
    pub page_fields: PageFields,
    pub limits: Vec<Limit>,
}

impl<'a> Walk<'a> {
    pub(super) fn new(
        elements: &'a Elements,
        coverage: Coverage,
        deadline: Duration,
        cancelled: Cancelled<'a>,
    ) -> Self {
        Self {
            elements,
            coverage,
            deadline,
            halfway: (elements.clock.now() + deadline) / 2,
            cancelled,
            seen: HashSet::new(),
            window: None,
            sought: None,
            routes: Routes::default(),
            page_fields: PageFields::new(),
            limits: Vec::new(),
        }
    }

    /// A walk of its own, within the same time.
    pub(super) fn another(&self, coverage: Coverage) -> Self {
        Self::new(self.elements, coverage, self.deadline, self.cancelled)
    }

    pub(super) fn timeouts(&self) -> Timeouts<'a> {
        let left = self.deadline.saturating_sub(self.elements.clock.now());
        Timeouts { timeout: left + OVERRUN, cancelled: self.cancelled }
    }

    /// The window's tree, if it has one.
    pub(super) fn window(&mut self, window: &WindowFacts) -> Result<Option<Tree>> {
        let root = match self.elements.backend.root(&window.into(), self.timeouts()) {
            Err(error) if error.code == ErrorCode::AccessibilityUnavailable => None,
            root => root?,
        };
        self.window = Some(window.handle);
        root.map(|root| self.tree(root, false)).transpose()
    }

    /// Fetches what matters below `root`. A budget that runs out leaves the tree partial.
    pub(super) fn tree(&mut self, root: Node, in_document: bool) -> Result<Tree> {
        let mut tree = self.fetch(root, in_document)?;
        let labelled = self.labelled_by_masks(&tree)?;
        masking::withhold_quotations(&mut tree, &labelled);
        // What is on screen is read for its text, and OCR then covers the whole window.
        if self.coverage != Coverage::OnScreen && self.limits.is_empty() {
            match self.elements.mark_canvases(&mut tree, self.timeouts()) {
                Err(error) if error.code == ErrorCode::TargetNotResponding => {
                    self.reached(Limit::Time);
                }
                marked => marked?,
            }
        }
        Ok(tree)
    }

    /// The same, with names that may still quote a masked field.
    pub(super) fn fetch(&mut self, root: Node, in_document: bool) -> Result<Tree> {
        self.seen.insert(root.id.clone());
        let is_pending = !root.is_masked() || root.role == Role::ComboBox;
        let levels = self.routes.levels(&root.id, None, 0);
        let root = Branch::new(root, None, 0, false, in_document);
        let mut tree = vec![Branch { is_pending, levels, ..root }];
        let mut queue = VecDeque::from_iter(is_pending.then(|| (0, self.first_page(&tree[0]))));
        let mut known = 0;
        while !queue.is_empty() {
            if self.elements.clock.now() >= self.deadline {
                self.reached(Limit::Time);
                break;
            }
            if self.seen.len() >= MOST_NODES {
                self.reached(Limit::Nodes);
                break;
            }
            if known >= LARGE && self.search_pages(&tree)? {
                for branch in &tree {
                    self.seen.remove(&branch.node.id);
                }
                return self.fetch(tree.swap_remove(0).node, in_document);
            }
            // A partial read needs this, and would have no time left for it.
            if self.coverage != Coverage::OnScreen && self.elements.clock.now() >= self.halfway {
                self.search_for_fields(&tree);
            }
            let (parents, pages): (Vec<_>, Vec<_>) =
                queue.drain(..queue.len().min(PAGES_A_CALL)).unzip();
            let answers = match self.elements.backend.children(&pages, self.timeouts()) {
                Err(error) if error.code == ErrorCode::TargetNotResponding && tree.len() > 1 => {
                    self.reached(Limit::Time);
                    break;
                }
                answers => answers?,
            };
            for ((parent, page), answer) in parents.into_iter().zip(pages).zip(answers) {
                let Some(Children { nodes, total }) = answer else {
                    self.reached(Limit::TreeChanged);
                    continue;
                };
                known += if tree[parent].in_document { total } else { 0 };
                for node in nodes {
                    let child = self.add_child(&mut tree, parent, node, total);
                    queue.extend(child.map(|index| (index, self.first_page(&tree[index]))));
                }
                let further = self.further_pages(&mut tree[parent], page, total);
                queue.extend(further.into_iter().map(|page| (parent, page)));
            }
        }
        if let Err(error) = self.elements.mask_fields_of(&mut tree, self.window, self.timeouts()) {
            if error.code != ErrorCode::TargetNotResponding {
                return Err(error);
            }
            self.reached(Limit::Time);
        }
        Ok(tree)
    }

    fn first_page(&self, branch: &Branch) -> Page {
        let is_whole = self.coverage == Coverage::All && branch.levels.is_none();
        let length = match self.coverage {
            Coverage::NearScreen(lines) => lines.max(PAGE_LENGTH),
            Coverage::OnScreen | Coverage::Menus | Coverage::All => PAGE_LENGTH,
        };
        Page { parent: branch.node.id.clone(), start: is_whole.then_some(0), length }
    }

    /// Notes that `page` has come, and returns the others that are wanted of its `total` children.
    fn further_pages(&self, parent: &mut Branch, page: Page, total: usize) -> Vec<Page> {
        parent.is_pending = false;
        let is_searched = parent.levels.is_some();
        let covered = page.start.unwrap_or(0) + page.length;
        if page.start.is_none() || !is_searched {
            parent.unread = total.saturating_sub(covered);
        }
        match page.start {
            _ if parent.unread == 0 => Vec::new(),
            None => self.routes.pages(&page.parent).collect(),
            Some(_) if is_searched => Vec::new(),
            Some(_) => vec![Page { start: Some(covered), ..page }],
        }
    }

    /// Has the pages of `tree` searched, once in a walk, and says whether anything was found.
    fn search_pages(&mut self, tree: &Tree) -> Result<bool> {
        let Some(sought) = self.sought.take() else { return Ok(false) };
        match Routes::search(&*self.elements.backend, tree, &sought, self.timeouts()) {
            Ok(Some(routes)) => self.routes = routes,
            Err(error) if error.code != ErrorCode::TargetNotResponding => return Err(error),
            Ok(None) | Err(_) => return Ok(false),
        }
        self.reached(Limit::LargePage);
        Ok(true)
    }

    /// Adds one of `total` children, and returns its index if its own children are wanted.
    fn add_child(
        &mut self,
        tree: &mut Tree,
        parent: usize,
        mut node: Node,
        total: usize,
    ) -> Option<usize> {
        if tree[parent].node.states.has(State::DisablesParts) {
            node.states = node.states.with(State::Disabled, true).with(State::DisablesParts, true);
        }
        let Branch { depth, keeps_hidden, in_document, levels, .. } = tree[parent];
        let levels = self.routes.levels(&node.id, levels, total);
        let keeps_hidden = keeps_hidden || prune::is_closed_popover(&node, &tree[parent].node);
        if (node.states.has(State::Hidden) && !keeps_hidden) || !self.seen.insert(node.id.clone()) {
            return None;
        }
        let wanted =
            prune::children_matter(&node) || (in_document && masking::may_hide_field(&node));
        let has = |state| node.states.has(state);
        let is_skipped = match self.coverage {
            _ if levels.is_some() => levels == Some(0) && has(State::Offscreen),
            Coverage::OnScreen => has(State::Offscreen) || has(State::Hidden),
            Coverage::Menus => has(State::Sheet) || has(State::Paged),
            Coverage::NearScreen(_) | Coverage::All => false,
        };
        let index = tree.len();
        let branch = Branch::new(node, Some(parent), depth + 1, keeps_hidden, in_document);
        tree.push(Branch { is_pending: wanted, levels, ..branch });
        tree[parent].children.push(index);
        if wanted && depth + 1 >= MOST_DEPTH {
            self.reached(Limit::Nodes);
            return None;
        }
        (wanted && !is_skipped).then_some(index)
    }

    pub(super) fn reached(&mut self, limit: Limit) {
        if !self.limits.contains(&limit) {
            self.limits.push(limit);
        }
    }
}

impl Branch {
    fn new(
        mut node: Node,
        parent: Option<usize>,
        depth: usize,
        keeps_hidden: bool,
        in_document: bool,
    ) -> Self {
        masking::withhold_value(&mut node);
        let keeps_hidden = keeps_hidden || node.role == Role::ComboBox;
        let in_document = in_document || node.role == Role::Document;
        Self {
            node,
            parent,
            children: Vec::new(),
            unread: 0,
            is_pending: false,
            in_document,
            depth,
            keeps_hidden,
            levels: None,
        }
    }
}

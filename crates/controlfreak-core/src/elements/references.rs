//! The references that clients hold. One never names a second element.

use std::collections::HashMap;
use std::fmt::{self, Display};
use std::hash::BuildHasher;
use std::sync::Arc;

use crate::backend::{LISTED_CHARACTERS, Node, NodeId, Role, WindowFacts, WindowHandle, stale};
use crate::geometry::Rect;
use crate::store::MEGABYTE;
use crate::{Error, Result};

/// At either limit, the half of the references that was seen longest ago is forgotten.
const CAPACITY: usize = 50_000;
const MOST_BYTES: usize = 64 * MEGABYTE;

/// An `element_ref`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Reference(u64);

/// A node's name as an outline showed it. Lists reuse their nodes for other content, so an element
/// is the same one only while its own name and those of its row are.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct IdentifyingName {
    pub node: NodeId,
    pub name: String,
}

impl IdentifyingName {
    pub(super) fn of(node: &Node) -> Self {
        Self { node: node.id.clone(), name: name_apart_from_value(node) }
    }

    pub(super) fn is_borne_by(&self, node: &Node) -> bool {
        self.name == name_apart_from_value(node)
    }
}

/// Some sliders and drop-downs repeat their value in their name.
fn name_apart_from_value(Node { name, value, role, .. }: &Node) -> String {
    let is_chosen = role.has_range() || *role == Role::ComboBox;
    let value = value.as_deref().filter(|value| is_chosen && !value.is_empty());
    let name = value.map_or_else(|| name.clone(), |value| name.replacen(value, "", 1));
    name.trim().chars().take(LISTED_CHARACTERS).collect()
}

/// What an element has from its place in the tree.
#[derive(Clone, Debug, Default)]
#[expect(clippy::struct_excessive_bools, reason = "the facts are independent")]
pub(super) struct Ancestry {
    /// The ancestors that clip it.
    pub viewports: Arc<[NodeId]>,
    /// Its own name, and that of the child that it is named after.
    pub names: Arc<[IdentifyingName]>,
    /// The top of the tree that it was read in.
    pub root: Option<Arc<NodeId>>,
    /// The names of the row that it is, or is in.
    pub row_labels: Arc<[IdentifyingName]>,
    /// Whether that row is one of cells.
    pub in_row: bool,
    /// Whether it is part of a document, whose parts may lie over each other.
    pub in_document: bool,
    /// Whether it is part of a menu or a drop-down.
    pub in_popup: bool,
    /// Whether a masked field is in it or in its label, so that its name may quote the value.
    pub quotes_masked: bool,
}

impl Ancestry {
    /// For an option that was found by name, below `ancestors`.
    pub(super) fn of_option<'a>(option: &Node, ancestors: impl Iterator<Item = &'a Node>) -> Self {
        let label = IdentifyingName::of(option);
        let ancestors: Vec<_> = ancestors.collect();
        let in_popup = ancestors.iter().any(|it| it.role.opens_popup());
        let viewports =
            ancestors.iter().filter(|it| it.role.clips()).map(|it| it.id.clone()).collect();
        Self { viewports, row_labels: [label].into(), in_popup, ..Self::default() }
    }
}

/// What a reference names.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Subject {
    Node {
        id: NodeId,
        role: Role,
    },
    Ocr {
        text: String,
        bounds: Rect,
        /// The other texts in its row, if the window has the same text in several places.
        beside: Vec<String>,
    },
    /// A window that has no tree.
    Window(WindowHandle),
}

/// What is known of a reference.
#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub window: WindowHandle,
    pub subject: Subject,
    pub ancestry: Ancestry,
    last_seen: u64,
}

impl Entry {
    /// For an element that no client has a reference to.
    pub(super) fn unlisted(window: WindowHandle, subject: Subject, ancestry: Ancestry) -> Self {
        Self { window, subject, ancestry, last_seen: 0 }
    }

    /// Whether it is part of a menu or a drop-down, which may open outside its window.
    pub(super) fn is_in_popup(&self) -> bool {
        self.ancestry.in_popup
            || matches!(self.subject, Subject::Node { role: Role::Menu | Role::MenuItem, .. })
    }

    /// About how much memory it keeps alive. What it shares with its siblings counts for each.
    fn bytes(&self) -> usize {
        fn sum<T>(list: &Arc<[T]>, bytes: impl Fn(&T) -> usize) -> usize {
            list.iter().map(|item| size_of::<T>() + bytes(item)).sum()
        }
        let subject = match &self.subject {
            Subject::Node { id, .. } => id.0.len(),
            Subject::Ocr { text, .. } => text.len(),
            Subject::Window(_) => 0,
        };
        let Ancestry { viewports, names, row_labels, .. } = &self.ancestry;
        let label = |label: &IdentifyingName| label.node.0.len() + label.name.len();
        size_of::<(Self, Identity)>()
            + 2 * subject
            + sum(viewports, |id| id.0.len())
            + 2 * (sum(names, label) + sum(row_labels, label))
    }
}

#[derive(PartialEq, Eq, Hash)]
struct Identity {
    process: (Option<u32>, Option<u64>),
    /// Only for OCR lines: a menu's nodes outlive the windows that it opens in.
    window: Option<WindowHandle>,
    subject: Subject,
    /// Not their nodes, which a page may make anew with the same text.
    row_names: Vec<String>,
}

/// The same for an element in two outlines, even if it was renamed in between and so has a new
/// reference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct ElementKey(u64);

#[derive(Default)]
pub(super) struct References {
    by_identity: HashMap<(Identity, Vec<String>), Reference>,
    entries: HashMap<Reference, Entry>,
    issued: u64,
    sightings: u64,
    bytes: usize,
}

impl References {
    /// The reference that this element has had, or a new one.
    pub(super) fn assign(
        &mut self,
        window: &WindowFacts,
        subject: Subject,
        ancestry: Ancestry,
    ) -> (Reference, ElementKey) {
        if self.entries.len() >= CAPACITY || self.bytes >= MOST_BYTES {
            self.forget_older_half();
        }
        let names =
            |labels: &[IdentifyingName]| labels.iter().map(|label| label.name.clone()).collect();
        let identity = Identity {
            process: (window.process.id, window.process.started),
            window: matches!(subject, Subject::Ocr { .. }).then_some(window.handle),
            subject: subject.clone(),
            row_names: names(&ancestry.row_labels),
        };
        let key = ElementKey(self.by_identity.hasher().hash_one(&identity));
        let reference =
            *self.by_identity.entry((identity, names(&ancestry.names))).or_insert_with(|| {
                self.issued += 1;
                Reference(self.issued)
            });
        self.sightings += 1;
        let entry = Entry { window: window.handle, subject, ancestry, last_seen: self.sightings };
        self.bytes += entry.bytes();
        self.bytes -= self.entries.insert(reference, entry).map_or(0, |old| old.bytes());
        (reference, key)
    }

    /// Looks up `e7`, or `[e7]` as an outline has it.
    pub(super) fn resolve(&self, text: &str) -> Result<Entry> {
        let digits = text.trim().trim_matches(['[', ']']).strip_prefix(['e', 'E']);
        let number = digits.and_then(|digits| digits.parse().ok()).ok_or_else(|| {
            Error::invalid_arguments(
                "An element reference looks like `e7`. `read_window` gives them.",
            )
        })?;
        let entry = self.entries.get(&Reference(number)).cloned();
        entry.ok_or_else(|| stale("unknown", "This server does not know that element"))
    }

    fn forget_older_half(&mut self) {
        let mut ages: Vec<u64> = self.entries.values().map(|entry| entry.last_seen).collect();
        let median = *ages.select_nth_unstable(self.entries.len() / 2).1;
        self.entries.retain(|_, entry| entry.last_seen > median);
        self.bytes = self.entries.values().map(Entry::bytes).sum();
        self.by_identity.retain(|_, reference| self.entries.contains_key(reference));
    }
}

impl Display for Reference {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "e{}", self.0)
    }
}

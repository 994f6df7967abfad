//! Finding the one element that has a name.

use std::cell::Cell;

use super::listing::Listing;
use super::walk::Coverage;
use super::{Cancelled, Elements, ReadText};
use crate::backend::{Role, Sought, State, WindowFacts};
use crate::text::{MAX_QUERY_SCALARS, bare_name, whole_name};
use crate::{Error, ErrorCode, Result};

/// An element's whole name, in any case, and perhaps its role.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ElementName {
    name: String,
    role: Option<Role>,
}

impl ElementName {
    /// Checks that `name` could be one, and that `role` is a word of the outline.
    pub fn new(name: String, role: Option<&str>) -> Result<Self> {
        if !(1..=MAX_QUERY_SCALARS).contains(&name.trim().chars().count()) {
            let message = format!("`element_name` needs 1 to {MAX_QUERY_SCALARS} characters.");
            return Err(Error::invalid_arguments(message));
        }
        let role = role.map(str::parse::<Role>).transpose();
        let renamed =
            |it: Error| Error::invalid_arguments(it.message.replace("`role`", "`element_role`"));
        Ok(Self { name, role: role.map_err(renamed)? })
    }
}

impl Elements {
    /// The reference of the element of `windows` that has the `wanted` name now.
    pub(crate) fn find_named(
        &self,
        windows: &[WindowFacts],
        wanted: &ElementName,
        ocr: ReadText<'_>,
        cancelled: Cancelled<'_>,
    ) -> Result<String> {
        // What is behind a modal dialog cannot be meant, so it need not be read.
        let enabled: Vec<_> = windows.iter().filter(|it| it.is_enabled).cloned().collect();
        let (target, windows) =
            (windows[0].handle, if enabled.is_empty() { windows } else { &enabled });
        // The first look leaves out what is slow: the ends of long lists, and OCR of the target.
        let lacks_ocr = Cell::new(false);
        let of_popups = |window| {
            if window != target {
                return ocr(window);
            }
            lacks_ocr.set(true);
            Ok(Vec::new())
        };
        let sought = Sought { name: wanted.name.trim().to_lowercase(), role: wanted.role };
        let mut listing =
            self.list(windows, Coverage::NearScreen(0), Some(&sought), &of_popups, cancelled)?;
        let mut found = listing.matches(windows, wanted);
        let is_cut = |index: usize| listing.lines[index].unread > 0;
        let needs_more = match *found {
            [only] if listing.is_searched => !sought.covers(listing.lines[only].role),
            [] => lacks_ocr.get() || listing.is_searched || (0..listing.lines.len()).any(is_cut),
            [only] => listing.ancestors(only).any(is_cut),
            _ => false,
        };
        if needs_more {
            listing = self.list(windows, Coverage::All, None, ocr, cancelled)?;
            found = listing.matches(windows, wanted);
        }
        let message = match *found {
            [only] if listing.is_complete => return Ok(listing.reference(only)),
            [] => return Err(listing.not_found(wanted)),
            [_] => {
                "The window could not be read whole, so another element may have that name too. \
                 If `details.candidates` has the one that you mean, pass its `element_ref`."
            }
            _ => {
                "Several elements have that name. Add `element_role`, or pass the `element_ref` \
                 of one of `details.candidates`."
            }
        };
        Err(listing.refusal(ErrorCode::ElementAmbiguous, message, &found))
    }
}

impl Listing<'_> {
    /// The elements that a person would take the name for.
    fn matches(&self, windows: &[WindowFacts], wanted: &ElementName) -> Vec<usize> {
        let role = |index: usize| self.lines[index].role;
        let fitting: Vec<_> = self
            .shown()
            .filter(|&it| wanted.role.is_none_or(|wanted| wanted == role(it)))
            .collect();
        let window = |index| {
            let handle = self.entry(index)?.window;
            windows.iter().find(|window| window.handle == handle)
        };
        // Nothing behind a modal dialog can be meant, even while the dialog lacks the name.
        let reachable: Vec<_> =
            fitting.into_iter().filter(|&it| window(it).is_some_and(|it| it.is_enabled)).collect();
        let mut found = self.named(&reachable, &wanted.name, &[whole_name, bare_name]);

        let is_in_open_menu = |index| {
            (window(index).is_some_and(WindowFacts::is_menu) && !self.is_lone_text(index))
                || (role(index).is_option()
                    && self.entry(index).is_some_and(|it| it.ancestry.in_popup))
        };
        prefer(&mut found, is_in_open_menu);
        prefer(&mut found, |it| {
            is_control(role(it)) || self.lines[it].states.has(State::Clickable)
        });

        // What holds an element of its own name is one thing with it, as a cell is with its button.
        let all = found.clone();
        let holds = |outer, inner| self.ancestors(inner).any(|it| it == outer);
        let is_inner_meant =
            |outer, inner| role(inner).takes_clicks() && !role(outer).takes_clicks();
        let gives_way = |own, other| {
            (holds(own, other) && is_inner_meant(own, other))
                || (holds(other, own) && !is_inner_meant(other, own) && role(own) != role(other))
        };
        found.retain(|&own| !all.iter().any(|&other| gives_way(own, other)));
        found
    }

    /// Whether it is the only line of its window. On X11, GTK 4's tooltips pass for menus.
    fn is_lone_text(&self, index: usize) -> bool {
        let window = |it| self.ancestors(it).last();
        self.lines[index].role == Role::Text
            && self.shown().filter(|&it| window(it) == window(index)).count() == 1
    }

    /// Lists the elements whose names are like the wanted one, or else those of its role.
    fn not_found(&self, wanted: &ElementName) -> Error {
        let name = bare_name(&wanted.name);
        let mut candidates: Vec<_> =
            self.shown().filter(|&it| !self.lines[it].name.is_empty()).collect();
        prefer(&mut candidates, |it| {
            let own = bare_name(&self.lines[it].name);
            own.contains(&name) || (own.len() > 2 && name.contains(&own))
        });
        prefer(&mut candidates, |it| Some(self.lines[it].role) == wanted.role);
        prefer(&mut candidates, |it| is_control(self.lines[it].role));
        let message = if self.is_complete {
            "No element that can be reached has that whole name and role. Use one of \
             `details.candidates`, or open or scroll to the part that has it."
        } else {
            "The window could not be read whole, and the part that was read has no element of that \
             name. Add `element_role`, or scroll to the element and name it again."
        };
        self.refusal(ErrorCode::ElementNotFound, message, &candidates)
    }
}

/// Keeps only the elements that are `better`, if any is.
fn prefer(elements: &mut Vec<usize>, better: impl Fn(usize) -> bool) {
    if elements.iter().any(|&it| better(it)) {
        elements.retain(|&it| better(it));
    }
}

/// False for what only labels or holds a control, and often has that control's name.
fn is_control(role: Role) -> bool {
    use Role::{Alert, Dialog, Document, Group, Heading, Image, TabList, Text, Toolbar, Window};
    !matches!(
        role,
        Alert | Dialog | Document | Group | Heading | Image | TabList | Text | Toolbar | Window
    )
}

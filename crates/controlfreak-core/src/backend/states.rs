//! The states of an element.

use serde::{Deserialize, Serialize};

/// One fact about an element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// Ticked or pressed in.
    Checked,
    /// Could be ticked, and is not.
    Unchecked,
    /// Partly ticked.
    Mixed,
    /// Open.
    Expanded,
    /// Could be opened, and is not.
    Collapsed,
    /// Not open, and does not say whether it could be opened.
    MayOpen,
    /// Chosen among its siblings.
    Selected,
    /// Has the keyboard.
    Focused,
    /// Takes no input.
    Disabled,
    /// Everything in it is disabled too, and does not say so.
    DisablesParts,
    /// A field that cannot be edited.
    ReadOnly,
    /// Scrolled out of sight.
    Offscreen,
    /// Not on show, wherever one scrolls: in a closed menu, or on another tab.
    Hidden,
    /// Its id is only its position in its parent, so another element can take the id over.
    Positional,
    /// Known to have no children.
    Childless,
    /// A field whose children are icons, such as a button that clears it, and not parts of its text.
    HasIcons,
    /// A button or a text that may have controls inside it, and not only its label.
    HoldsElements,
    /// A list that can scroll to an item by its name, even to one that it has no element for.
    FindsItems,
    /// Reports `Selected` when it is.
    Selectable,
    /// A combo box that is itself a field, and has none in it.
    Editable,
    /// A menu item that opens another menu.
    Submenu,
    /// A container that shows in a window of its own, as a menu does.
    Popover,
    /// Takes clicks or the focus, although its role is not a control's.
    Clickable,
    /// A spreadsheet's grid, whose children are only the cells on screen that are filled or focused.
    Sheet,
    /// Has contents that the tree leaves out, so that only OCR can read them.
    Undescribed,
    /// A field or a document that takes Enter as a line break. An inspection has a document's text.
    Multiline,
    /// A field with no text to edit, whose value keys pick: a drop-down list, or a part of a date.
    NoCaret,
    /// A web page, or a field in one. Its tree lags behind it, and scripts may change it at any time.
    InWebPage,
    /// A document that goes on beyond its children, which are only those on screen.
    Paged,
    /// A list that has elements only for its rows near the screen.
    Virtualised,
    /// A document whose tree is still being built.
    Loading,
    /// A field that the screen shows masked, although its role is not `Password`.
    Masked,
    /// Counts as masked only because its text has not been seen. Only core sets this.
    Unseen,
    /// Its name may have been built from a masked field's value. Only core sets this.
    QuotesMasked,
    /// Text that OCR may have misread. Only core sets this.
    Doubtful,
    /// Its name has the value of a field that is not masked now. Only core sets this.
    QuotesField,
}

/// A set of [`State`]s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct States(u64);

impl States {
    /// This set, and `state` too if `holds`.
    pub fn with(self, state: State, holds: bool) -> Self {
        Self(self.0 | u64::from(holds) << state as u32)
    }

    /// This set, less `state`.
    pub fn without(self, state: State) -> Self {
        Self(self.0 & !(1 << state as u32))
    }

    /// Whether `state` holds.
    pub fn has(self, state: State) -> bool {
        self.0 & 1 << state as u32 != 0
    }

    /// Whether it is ticked, if it can be and is not partly so.
    pub fn checked(self) -> Option<bool> {
        (self.has(State::Checked) || self.has(State::Unchecked)).then(|| self.has(State::Checked))
    }

    /// What stands for a check box in the text of a table, if it is one.
    pub fn check_mark(self) -> Option<&'static str> {
        let marks = [(State::Mixed, "[-]"), (State::Checked, "[x]"), (State::Unchecked, "[ ]")];
        marks.into_iter().find_map(|(state, mark)| self.has(state).then_some(mark))
    }

    /// Whether it can be ticked.
    pub fn is_checkable(self) -> bool {
        self.checked().is_some() || self.has(State::Mixed)
    }

    /// Its words in an outline.
    pub(crate) fn words(self) -> impl Iterator<Item = &'static str> {
        [
            (State::Masked, "value_withheld"),
            (State::Checked, "checked"),
            (State::Unchecked, "unchecked"),
            (State::Mixed, "mixed"),
            (State::Expanded, "expanded"),
            (State::Collapsed, "collapsed"),
            (State::Selected, "selected"),
            (State::Focused, "focused"),
            (State::Disabled, "disabled"),
            (State::ReadOnly, "readonly"),
            (State::Multiline, "multiline"),
            (State::Submenu, "submenu"),
            (State::Clickable, "clickable"),
            (State::Offscreen, "offscreen"),
            (State::Hidden, "hidden"),
            (State::Doubtful, "doubtful"),
        ]
        .into_iter()
        .filter_map(move |(state, word)| self.has(state).then_some(word))
    }
}

impl FromIterator<(State, bool)> for States {
    fn from_iter<I: IntoIterator<Item = (State, bool)>>(facts: I) -> Self {
        facts.into_iter().fold(Self::default(), |states, (state, holds)| states.with(state, holds))
    }
}

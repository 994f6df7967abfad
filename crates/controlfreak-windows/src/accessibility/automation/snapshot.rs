//! An element with cached properties, which are read without a call to its application.

use controlfreak_core::backend::{Node, NodeId, Role, Span, State, States, is_mask, number_text};
use controlfreak_core::geometry::Rect;
use windows::Win32::System::Ole::{
    SafeArrayDestroy, SafeArrayGetElement, SafeArrayGetLBound, SafeArrayGetUBound,
};
use windows::Win32::System::Variant::VARIANT;
use windows::Win32::UI::Accessibility::{
    self as uia, IUIAutomationCacheRequest, IUIAutomationElement, IUIAutomationSelectionPattern,
    IUIAutomationTextPattern, UIA_CONTROLTYPE_ID, UIA_PATTERN_ID, UIA_PROPERTY_ID,
};
use windows::core::Interface;

use super::super::{standard, variant};
use crate::sys;
use crate::window::Window;

/// No value is among these, since a request cannot leave out the passwords.
pub(super) const PROPERTIES: &[UIA_PROPERTY_ID] = &[
    uia::UIA_RuntimeIdPropertyId,
    uia::UIA_ControlTypePropertyId,
    uia::UIA_NamePropertyId,
    uia::UIA_FrameworkIdPropertyId,
    uia::UIA_NativeWindowHandlePropertyId,
    uia::UIA_BoundingRectanglePropertyId,
    uia::UIA_IsPasswordPropertyId,
    uia::UIA_IsEnabledPropertyId,
    uia::UIA_IsOffscreenPropertyId,
    uia::UIA_HasKeyboardFocusPropertyId,
    uia::UIA_IsKeyboardFocusablePropertyId,
    uia::UIA_IsInvokePatternAvailablePropertyId,
    uia::UIA_IsTogglePatternAvailablePropertyId,
    uia::UIA_ToggleToggleStatePropertyId,
    uia::UIA_IsExpandCollapsePatternAvailablePropertyId,
    uia::UIA_ExpandCollapseExpandCollapseStatePropertyId,
    uia::UIA_IsSelectionItemPatternAvailablePropertyId,
    uia::UIA_SelectionItemIsSelectedPropertyId,
    uia::UIA_IsValuePatternAvailablePropertyId,
    uia::UIA_ValueIsReadOnlyPropertyId,
    uia::UIA_IsRangeValuePatternAvailablePropertyId,
    uia::UIA_RangeValueIsReadOnlyPropertyId,
    uia::UIA_IsScrollPatternAvailablePropertyId,
    uia::UIA_IsScrollItemPatternAvailablePropertyId,
    uia::UIA_IsTextPatternAvailablePropertyId,
];

#[derive(Clone)]
pub(super) struct Snapshot(pub(super) IUIAutomationElement);

impl Snapshot {
    /// `None` if the element is gone.
    pub(super) fn take(
        element: &IUIAutomationElement,
        request: &IUIAutomationCacheRequest,
    ) -> Option<Self> {
        // SAFETY: a COM call whose argument outlives it.
        unsafe { element.BuildUpdatedCache(request) }.ok().map(Self)
    }

    pub(super) fn children(&self) -> Vec<Self> {
        // SAFETY: COM calls that take plain values. A childless element answers with no array.
        unsafe {
            let Ok(array) = self.0.GetCachedChildren() else { return Vec::new() };
            let indices = 0..array.Length().unwrap_or(0);
            indices.filter_map(|index| array.GetElement(index).ok().map(Self)).collect()
        }
    }

    fn cached(&self, property: UIA_PROPERTY_ID) -> VARIANT {
        // SAFETY: a COM call that takes a plain value.
        unsafe { self.0.GetCachedPropertyValue(property) }.unwrap_or_default()
    }

    fn current(&self, property: UIA_PROPERTY_ID) -> VARIANT {
        // SAFETY: a COM call that takes a plain value.
        unsafe { self.0.GetCurrentPropertyValue(property) }.unwrap_or_default()
    }

    pub(super) fn is(&self, property: UIA_PROPERTY_ID) -> bool {
        variant::boolean(&self.cached(property)) == Some(true)
    }

    pub(super) fn pattern<T: Interface>(
        &self,
        pattern: UIA_PATTERN_ID,
    ) -> windows::core::Result<T> {
        // SAFETY: a COM call that takes a plain value.
        unsafe { self.0.GetCurrentPattern(pattern) }?.cast()
    }

    pub(super) fn bounds(&self) -> Option<Rect> {
        // SAFETY: a COM call without arguments.
        unsafe { self.0.CachedBoundingRectangle() }.ok().map(sys::rect).filter(|r| !r.is_empty())
    }

    pub(super) fn window(&self) -> Option<Window> {
        // SAFETY: a COM call without arguments.
        Window::new(unsafe { self.0.CachedNativeWindowHandle() }.ok()?)
    }

    /// An owned window is listed as its owner's child, but is approved and read by itself. Menus
    /// and drop-down lists belong with what opened them.
    pub(super) fn is_apart_from(&self, home: Option<Window>) -> bool {
        self.window().is_some_and(|window| window.top_level() == window && Some(window) != home)
            && !matches!(self.role(), Role::Menu | Role::List)
    }

    /// The id of a part of a Win32 menu, toolbar or tab control is its window and its index.
    fn is_positional(&self, role: Role) -> bool {
        use Role::{Button, CheckBox, Header, MenuItem, Radio, Tab};
        matches!(role, MenuItem | Tab | Button | CheckBox | Radio | Header)
            && self.window().is_none()
            && self.framework() == "Win32"
    }

    fn framework(&self) -> String {
        variant::text(&self.cached(uia::UIA_FrameworkIdPropertyId)).unwrap_or_default()
    }

    /// Whether a field is masked although `IsPassword` is false.
    fn is_masked(&self) -> bool {
        /// Enough characters to tell a mask from text that starts with a bullet.
        const SAMPLE: usize = 16;
        // Chromium and Firefox keep the value of a field that CSS masks, and mask only its text.
        if matches!(self.framework().as_str(), "Chrome" | "Gecko") {
            return self.document_text(SAMPLE).is_some_and(|text| is_mask(&text));
        }
        // A Win32 edit control can be masked by a message after it was created.
        self.window().is_some_and(|it| standard::is_edit(it) && standard::is_masked_edit(it))
    }

    fn id(&self) -> Option<NodeId> {
        // SAFETY: the array is ours to destroy, holds 32-bit integers, and is read within its bounds.
        let numbers: Option<Vec<String>> = unsafe {
            let array = self.0.GetRuntimeId().ok().filter(|array| !array.is_null())?;
            let number = |index: i32| {
                let mut number = 0i32;
                SafeArrayGetElement(array, &raw const index, (&raw mut number).cast()).ok()?;
                Some(number.to_string())
            };
            let ends = SafeArrayGetLBound(array, 1).ok().zip(SafeArrayGetUBound(array, 1).ok());
            let numbers = ends.and_then(|(first, last)| (first..=last).map(number).collect());
            drop(SafeArrayDestroy(array));
            numbers
        };
        numbers.filter(|numbers| !numbers.is_empty()).map(|numbers| NodeId(numbers.join(".")))
    }

    fn is_from_browser(&self) -> bool {
        let framework = variant::text(&self.cached(uia::UIA_FrameworkIdPropertyId));
        matches!(framework.as_deref(), Some("Chrome" | "Gecko"))
    }

    /// A list that makes its rows on demand has this pattern, by which to find the others.
    fn is_virtualised(&self, role: Role) -> bool {
        let is_now = |property| variant::boolean(&self.current(property)) == Some(true);
        matches!(role, Role::List | Role::Tree | Role::Table)
            && self.is(uia::UIA_IsScrollPatternAvailablePropertyId)
            && is_now(uia::UIA_IsItemContainerPatternAvailablePropertyId)
            && (is_now(uia::UIA_ScrollVerticallyScrollablePropertyId)
                || is_now(uia::UIA_ScrollHorizontallyScrollablePropertyId))
    }

    fn control_type(&self) -> UIA_CONTROLTYPE_ID {
        let number = variant::integer(&self.cached(uia::UIA_ControlTypePropertyId));
        UIA_CONTROLTYPE_ID(number.unwrap_or_default())
    }

    pub(super) fn role(&self) -> Role {
        let is_editable = self.is(uia::UIA_IsValuePatternAvailablePropertyId)
            && !self.is(uia::UIA_ValueIsReadOnlyPropertyId);
        match role(self.control_type()) {
            _ if self.is(uia::UIA_IsPasswordPropertyId) => Role::Password,
            Role::Document if is_editable => Role::TextBox,
            Role::Group if self.is(uia::UIA_IsScrollPatternAvailablePropertyId) => Role::Viewport,
            Role::Group if self.is(uia::UIA_IsTogglePatternAvailablePropertyId) => Role::CheckBox,
            Role::Group if self.is(uia::UIA_IsInvokePatternAvailablePropertyId) => Role::Button,
            role => role,
        }
    }

    pub(super) fn node(&self, in_combo_box: bool, characters: usize) -> Option<Node> {
        let role = self.role();
        let name = variant::text(&self.cached(uia::UIA_NamePropertyId)).unwrap_or_default();
        let is_masked = role.is_field() && role.has_value() && self.is_masked();
        let value = (role.has_value() && !is_masked).then(|| self.value(characters)).flatten();
        let value = value.map(|value| value.chars().take(characters).collect());
        let (range, states) =
            (self.range(role), self.states(role, in_combo_box).with(State::Masked, is_masked));
        Some(Node { id: self.id()?, role, name, value, range, states, label_for: Vec::new() })
    }

    fn range(&self, role: Role) -> Option<Span> {
        if !role.has_range() || !self.is(uia::UIA_IsRangeValuePatternAvailablePropertyId) {
            return None;
        }
        let limit = |property| variant::number(&self.current(property));
        Span::new(
            limit(uia::UIA_RangeValueMinimumPropertyId)?,
            limit(uia::UIA_RangeValueMaximumPropertyId)?,
        )
    }

    fn states(&self, role: Role, in_combo_box: bool) -> States {
        // A pattern that is missing still has properties, with default values.
        let state = |pattern, property| {
            variant::integer(&self.cached(property)).filter(|_| self.is(pattern))
        };
        let toggle = state(
            uia::UIA_IsTogglePatternAvailablePropertyId,
            uia::UIA_ToggleToggleStatePropertyId,
        )
        .map(uia::ToggleState);
        let expansion = state(
            uia::UIA_IsExpandCollapsePatternAvailablePropertyId,
            uia::UIA_ExpandCollapseExpandCollapseStatePropertyId,
        )
        .map(uia::ExpandCollapseState);
        let is_selected = self.is(uia::UIA_SelectionItemIsSelectedPropertyId);
        let is_radio = role == Role::Radio && toggle.is_none();
        let is_offscreen = self.is(uia::UIA_IsOffscreenPropertyId);
        let is_read_only = self.is(uia::UIA_IsValuePatternAvailablePropertyId)
            && self.is(uia::UIA_ValueIsReadOnlyPropertyId);
        let is_web = (role.is_field() || role == Role::Document) && self.is_from_browser();
        let aria = is_web.then(|| variant::text(&self.current(uia::UIA_AriaPropertiesPropertyId)));
        let has_aria = |fact| aria.iter().flatten().any(|all| all.split(';').any(|it| it == fact));
        let is_picked = role == Role::ComboBox || (is_web && role == Role::SpinButton);
        States::from_iter([
            (State::InWebPage, is_web),
            (
                State::Multiline,
                role == Role::TextBox
                    && (has_aria("multiline=true")
                        || self.control_type() == uia::UIA_DocumentControlTypeId),
            ),
            (State::Loading, role == Role::Document && has_aria("busy=true")),
            (State::NoCaret, is_picked && !self.is(uia::UIA_IsTextPatternAvailablePropertyId)),
            (State::Virtualised, self.is_virtualised(role)),
            (State::Checked, toggle == Some(uia::ToggleState_On) || (is_radio && is_selected)),
            (State::Unchecked, toggle == Some(uia::ToggleState_Off) || (is_radio && !is_selected)),
            (State::Mixed, toggle == Some(uia::ToggleState_Indeterminate)),
            (State::Expanded, expansion == Some(uia::ExpandCollapseState_Expanded)),
            (State::Collapsed, expansion == Some(uia::ExpandCollapseState_Collapsed)),
            (State::Selected, is_selected && role != Role::Radio),
            (State::Focused, self.is(uia::UIA_HasKeyboardFocusPropertyId)),
            (State::Disabled, !self.is(uia::UIA_IsEnabledPropertyId)),
            (State::ReadOnly, role.is_field() && is_read_only),
            (State::Offscreen, is_offscreen && !in_combo_box),
            (State::Hidden, is_offscreen && in_combo_box),
            (State::Positional, self.is_positional(role)),
        ])
    }

    fn value(&self, characters: usize) -> Option<String> {
        if self.is(uia::UIA_IsValuePatternAvailablePropertyId) {
            return variant::text(&self.current(uia::UIA_ValueValuePropertyId));
        }
        if self.is(uia::UIA_IsRangeValuePatternAvailablePropertyId) {
            let number = variant::number(&self.current(uia::UIA_RangeValueValuePropertyId));
            return number.map(number_text);
        }
        let Ok(list) = self.pattern::<IUIAutomationSelectionPattern>(uia::UIA_SelectionPatternId)
        else {
            return self.document_text(characters);
        };
        // SAFETY: COM calls that take plain values.
        let choice = unsafe { list.GetCurrentSelection().ok()?.GetElement(0).ok()?.CurrentName() };
        Some(String::from_utf16_lossy(&choice.ok()?))
    }

    /// At least the first `characters` of what its text pattern has.
    fn document_text(&self, characters: usize) -> Option<String> {
        let pattern: IUIAutomationTextPattern = self.pattern(uia::UIA_TextPatternId).ok()?;
        let units = (characters * 2).try_into().ok()?;
        // SAFETY: COM calls that take plain values.
        let text = unsafe { pattern.DocumentRange().ok()?.GetText(units) };
        Some(String::from_utf16_lossy(&text.ok()?))
    }
}

fn role(control_type: UIA_CONTROLTYPE_ID) -> Role {
    match control_type {
        uia::UIA_TitleBarControlTypeId
        | uia::UIA_SeparatorControlTypeId
        | uia::UIA_ThumbControlTypeId => Role::Ornament,
        uia::UIA_WindowControlTypeId => Role::Window,
        uia::UIA_DocumentControlTypeId => Role::Document,
        uia::UIA_ToolBarControlTypeId | uia::UIA_AppBarControlTypeId => Role::Toolbar,
        uia::UIA_StatusBarControlTypeId => Role::StatusBar,
        uia::UIA_MenuBarControlTypeId => Role::MenuBar,
        uia::UIA_MenuControlTypeId => Role::Menu,
        uia::UIA_MenuItemControlTypeId => Role::MenuItem,
        uia::UIA_ButtonControlTypeId | uia::UIA_SplitButtonControlTypeId => Role::Button,
        uia::UIA_CheckBoxControlTypeId => Role::CheckBox,
        uia::UIA_RadioButtonControlTypeId => Role::Radio,
        uia::UIA_ComboBoxControlTypeId => Role::ComboBox,
        uia::UIA_EditControlTypeId => Role::TextBox,
        uia::UIA_SpinnerControlTypeId => Role::SpinButton,
        uia::UIA_SliderControlTypeId => Role::Slider,
        uia::UIA_ProgressBarControlTypeId => Role::ProgressBar,
        uia::UIA_ScrollBarControlTypeId => Role::ScrollBar,
        uia::UIA_HyperlinkControlTypeId => Role::Link,
        uia::UIA_TabControlTypeId => Role::TabList,
        uia::UIA_TabItemControlTypeId => Role::Tab,
        uia::UIA_ListControlTypeId => Role::List,
        uia::UIA_ListItemControlTypeId => Role::ListItem,
        uia::UIA_TreeControlTypeId => Role::Tree,
        uia::UIA_TreeItemControlTypeId => Role::TreeItem,
        uia::UIA_TableControlTypeId | uia::UIA_DataGridControlTypeId => Role::Table,
        uia::UIA_HeaderItemControlTypeId => Role::Header,
        uia::UIA_DataItemControlTypeId => Role::Row,
        uia::UIA_TextControlTypeId | uia::UIA_ToolTipControlTypeId => Role::Text,
        uia::UIA_ImageControlTypeId => Role::Image,
        _ => Role::Group,
    }
}

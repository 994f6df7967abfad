use controlfreak_core::backend::{
    ElementCommand, Inspection, Node, NodeId, Page, Role, Span, State, Verb,
};
use controlfreak_core::geometry::Rect;
use controlfreak_helper::{Performed, Provider};
use windows::Win32::UI::Accessibility::{self as uia, UIA_CONTROLTYPE_ID};
use windows::Win32::UI::Controls::{EM_GETLINECOUNT, EM_GETMODIFY, EM_SETPASSWORDCHAR};
use windows::Win32::UI::WindowsAndMessaging::ES_MULTILINE;

use super::super::test_window::TestWindow;
use super::super::{Sources, standard};
use super::client::{Ancestry, Automation};
use super::fake::Fake;
use super::snapshot::{PROPERTIES, Snapshot};

/// The fake ignores requests, so they stay blank: not every system lets one cover children.
fn sources() -> Sources {
    let mut sources = Sources::new();
    // SAFETY: a COM call without arguments.
    let automation =
        Automation::with_requests(|client, _, _| unsafe { client.CreateCacheRequest() });
    sources.automation = Some(automation.unwrap());
    sources
}

/// Lists `children` below a new parent.
fn list(parent: UIA_CONTROLTYPE_ID, children: &[Fake]) -> (Sources, Vec<Node>) {
    let mut sources = sources();
    let root = Fake::new(-1, parent, "");
    root.0.lock().children = children.to_vec();
    let root = sources
        .automation
        .as_ref()
        .unwrap()
        .hold(&Snapshot(root.into()), Ancestry::default())
        .unwrap();
    let page = Page { parent: root.id, start: None, length: 250 };
    let nodes = sources.children(&[page]).remove(0).unwrap().nodes;
    (sources, nodes)
}

fn inspect(sources: &mut Sources, id: &NodeId) -> Option<Inspection> {
    sources.inspect(std::slice::from_ref(id)).remove(0)
}

fn edit(id: i32, value: &'static str) -> Fake {
    Fake::new(id, uia::UIA_EditControlTypeId, "Field")
        .with(uia::UIA_IsValuePatternAvailablePropertyId, true)
        .with(uia::UIA_ValueValuePropertyId, value)
}

fn calls(fake: &Fake) -> Vec<String> {
    fake.0.lock().calls.clone()
}

#[test]
fn children_come_from_their_parents_cache() {
    let toggle = |id, control_type, is_available: bool| {
        Fake::new(id, control_type, "Remember")
            .with(uia::UIA_IsTogglePatternAvailablePropertyId, is_available)
            .with(uia::UIA_ToggleToggleStatePropertyId, if is_available { 1 } else { 2 })
    };
    let children = [
        toggle(1, uia::UIA_CheckBoxControlTypeId, true),
        toggle(2, uia::UIA_ButtonControlTypeId, false),
    ];
    let (_, nodes) = list(uia::UIA_WindowControlTypeId, &children);
    assert_eq!((nodes[0].id.0.as_str(), nodes[0].name.as_str()), ("42.1", "Remember"));
    assert_eq!((nodes[0].role, nodes[0].states.checked()), (Role::CheckBox, Some(true)));
    assert!(!nodes[1].states.is_checkable());
    assert!(children.iter().all(|child| calls(child).is_empty()));
}

#[test]
fn a_password_is_never_asked_for() {
    let secret = edit(1, "hunter2").with(uia::UIA_IsPasswordPropertyId, true);
    let (mut sources, nodes) =
        list(uia::UIA_WindowControlTypeId, &[secret.clone(), edit(2, "Ada")]);
    assert_eq!((nodes[0].role, &nodes[0].value), (Role::Password, &None));
    assert_eq!(nodes[1].value.as_deref(), Some("Ada"));
    assert_eq!(inspect(&mut sources, &nodes[0].id).unwrap().node.value, None);
    assert_eq!(calls(&secret), ["BuildUpdatedCache"]);
    assert!(!PROPERTIES.contains(&uia::UIA_ValueValuePropertyId));
}

#[test]
fn an_edit_control_that_is_masked_later_is_never_asked_for_its_value() {
    let (window, field) = (TestWindow::new("Edit", 0), edit(1, "hunter2"));
    let (mut sources, nodes) = list(uia::UIA_WindowControlTypeId, std::slice::from_ref(&field));
    field.0.lock().window = Some(window.0);
    let mut value = || inspect(&mut sources, &nodes[0].id).unwrap().node.value;
    assert!(value().is_some());
    standard::send(window.0, EM_SETPASSWORDCHAR, b'*'.into(), 0);
    assert_eq!(value(), None);
}

#[test]
fn verbs_are_the_patterns_and_call_them() {
    let field = edit(1, "").with(uia::UIA_IsInvokePatternAvailablePropertyId, true);
    let (mut sources, nodes) = list(uia::UIA_WindowControlTypeId, std::slice::from_ref(&field));
    let Inspection { verbs, bounds, .. } = inspect(&mut sources, &nodes[0].id).unwrap();
    assert_eq!(
        (&verbs[..], bounds),
        (&[Verb::Invoke, Verb::SetValue][..], Some(Rect::new(-30, 10, 50, 20)))
    );
    for (verb, call) in
        [(Verb::Invoke, "Invoke"), (Verb::SetValue, "SetValue é😀"), (Verb::Focus, "SetFocus")]
    {
        let primitive = ElementCommand { node: nodes[0].id.clone(), verb, value: "é😀".into() };
        assert_eq!(sources.perform(&primitive), Ok(Performed::Taken));
        assert_eq!(calls(&field).last().unwrap(), call);
    }
}

#[test]
fn a_slider_gives_its_number_and_its_limits() {
    let slider = Fake::new(1, uia::UIA_SliderControlTypeId, "Balance")
        .with(uia::UIA_IsRangeValuePatternAvailablePropertyId, true)
        .with(uia::UIA_RangeValueValuePropertyId, 0.5)
        .with(uia::UIA_RangeValueMinimumPropertyId, -1.0)
        .with(uia::UIA_RangeValueMaximumPropertyId, 1.0);
    let (_, nodes) = list(uia::UIA_WindowControlTypeId, &[slider]);
    assert_eq!((nodes[0].value.as_deref(), nodes[0].range), (Some("0.5"), Span::new(-1.0, 1.0)));
}

#[test]
fn a_call_moves_the_focus_as_a_click_would_but_not_within_a_menu_or_drop_down() {
    use super::element::takes_focus;
    assert!(takes_focus(Verb::Invoke, Role::Button, false));
    assert!(takes_focus(Verb::SetValue, Role::TextBox, true));
    assert!(!takes_focus(Verb::Select, Role::ListItem, true));
    assert!(!takes_focus(Verb::Invoke, Role::MenuItem, false));
    assert!(!takes_focus(Verb::ScrollIntoView, Role::Button, false));
}

#[test]
fn a_read_only_range_takes_no_value() {
    let ranges = [(1, false), (2, true)].map(|(id, is_read_only)| {
        Fake::new(id, uia::UIA_SliderControlTypeId, "Level")
            .with(uia::UIA_IsRangeValuePatternAvailablePropertyId, true)
            .with(uia::UIA_RangeValueIsReadOnlyPropertyId, is_read_only)
    });
    let (mut sources, nodes) = list(uia::UIA_WindowControlTypeId, &ranges);
    assert_eq!(inspect(&mut sources, &nodes[0].id).unwrap().verbs, [Verb::SetValue]);
    assert_eq!(inspect(&mut sources, &nodes[1].id).unwrap().verbs, []);
}

#[test]
fn an_element_that_is_gone_or_unknown_is_not_operated() {
    let field = edit(1, "");
    let (mut sources, nodes) = list(uia::UIA_WindowControlTypeId, std::slice::from_ref(&field));
    assert_eq!(inspect(&mut self::sources(), &nodes[0].id), None);
    field.0.lock().is_gone = true;
    assert_eq!(inspect(&mut sources, &nodes[0].id), None);
    let primitive =
        ElementCommand { node: nodes[0].id.clone(), verb: Verb::Invoke, value: String::new() };
    assert_eq!(sources.perform(&primitive), Err(controlfreak_core::backend::gone()));
}

#[test]
fn a_long_list_is_fetched_only_around_the_screen() {
    let row = |index| {
        Fake::new(index, uia::UIA_ListItemControlTypeId, "Row")
            .with(uia::UIA_IsOffscreenPropertyId, !(3000..3020).contains(&index))
    };
    let rows: Vec<_> = (0..5000).map(row).collect();
    let (_, nodes) = list(uia::UIA_ListControlTypeId, &rows);
    assert_eq!(nodes.iter().filter(|node| !node.states.has(State::Offscreen)).count(), 20);
    assert_eq!(rows.iter().filter(|row| !calls(row).is_empty()).count(), 250);
}

#[test]
fn the_options_of_a_closed_combo_box_are_hidden() {
    let option = Fake::new(1, uia::UIA_ListItemControlTypeId, "Peru")
        .with(uia::UIA_IsOffscreenPropertyId, true);
    assert!(list(uia::UIA_ComboBoxControlTypeId, &[option]).1[0].states.has(State::Hidden));
}

#[test]
fn an_owned_window_is_no_part_of_its_owner() {
    let window = TestWindow::new("Static", 0);
    let children = [
        Fake::new(1, uia::UIA_WindowControlTypeId, "Find"),
        Fake::new(2, uia::UIA_MenuControlTypeId, "File"),
    ];
    for child in &children {
        child.0.lock().window = Some(window.0);
    }
    let (_, nodes) = list(uia::UIA_WindowControlTypeId, &children);
    assert_eq!(nodes.iter().map(|node| &node.name).collect::<Vec<_>>(), ["File"]);
}

#[test]
fn an_item_of_a_win32_menu_is_known_only_by_its_position() {
    let items = [(1, "Win32"), (2, "WPF")].map(|(id, framework)| {
        Fake::new(id, uia::UIA_MenuItemControlTypeId, "Save")
            .with(uia::UIA_FrameworkIdPropertyId, framework)
    });
    let (_, nodes) = list(uia::UIA_MenuControlTypeId, &items);
    assert_eq!([0, 1].map(|index| nodes[index].states.has(State::Positional)), [true, false]);
}

#[test]
fn an_edit_control_is_set_as_a_user_would_change_it() {
    let (window, field) = (TestWindow::new("Edit", ES_MULTILINE), edit(1, ""));
    let (mut sources, nodes) = list(uia::UIA_WindowControlTypeId, std::slice::from_ref(&field));
    field.0.lock().window = Some(window.0);
    for (value, lines) in [("one\ntwo", 2), ("", 1)] {
        let primitive =
            ElementCommand { node: nodes[0].id.clone(), verb: Verb::SetValue, value: value.into() };
        assert_eq!(sources.perform(&primitive), Ok(Performed::Taken));
        let ask = |message| standard::send(window.0, message, 0, 0);
        assert_eq!((ask(EM_GETLINECOUNT), ask(EM_GETMODIFY) != 0), (lines, true));
    }
}

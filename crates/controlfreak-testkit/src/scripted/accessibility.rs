//! Each window as a tree of two levels: itself, and its widgets.

use controlfreak_core::backend::{
    Accessibility, Children, Clearance, Delivery, ElementCommand, HitTest, Host, Inspection, Node,
    NodeId, Page, Role, State, States, Timeouts, Verb, WindowHandle,
};
use controlfreak_core::geometry::Point;
use controlfreak_core::{Error, ErrorCode, Result};

use super::{Call, ScriptedDesktop, Window, World};

/// A window, and one of its widgets or else its root.
#[derive(Clone, Copy)]
struct Place(WindowHandle, Option<usize>);

impl Place {
    fn id(self) -> NodeId {
        NodeId(serde_json::json!([self.0, self.1]).to_string())
    }

    fn of(id: &NodeId) -> Self {
        let (window, widget) = serde_json::from_str(&id.0).expect("not a scripted node");
        Self(window, widget)
    }
}

impl Accessibility for ScriptedDesktop {
    fn root(&self, window: &Host, timeouts: Timeouts<'_>) -> Result<Option<Node>> {
        self.await_answer(window.handle, timeouts)?;
        self.call(Call::Root, |world| Some(world.inspect(Place(window.handle, None))?.node))
    }

    fn children(&self, pages: &[Page], _: Timeouts<'_>) -> Result<Vec<Option<Children>>> {
        self.call(Call::Children, |world| {
            let list = |page: &Page| {
                let Place(window, widget) = Place::of(&page.parent);
                let total = widget.map_or(world.find(window)?.widgets.len(), |_| 0);
                let child = |index| Some(world.inspect(Place(window, Some(index)))?.node);
                Some(Children { nodes: page.range(total, None).filter_map(child).collect(), total })
            };
            pages.iter().map(list).collect()
        })
    }

    fn inspect(&self, nodes: &[NodeId], timeouts: Timeouts<'_>) -> Result<Vec<Option<Inspection>>> {
        nodes.iter().try_for_each(|node| self.await_answer(Place::of(node).0, timeouts))?;
        self.call(Call::InspectNodes, |world| {
            nodes.iter().map(|node| world.inspect(Place::of(node))).collect()
        })
    }

    fn hit_test(&self, node: &NodeId, point: Point, _: Timeouts<'_>) -> Result<Option<HitTest>> {
        self.with(|world| {
            let own = Place::of(node);
            let path = |place: Place| {
                let places = place.1.map(|_| place).into_iter().chain([Place(place.0, None)]);
                places.filter_map(|it| Some((it.id(), world.inspect(it)?.node.role))).collect()
            };
            let window = world.find(own.0).filter(|window| window.has_hit_test);
            let hit = window.map(|window| Place(own.0, window.widget_at(point)));
            Ok(hit.map(|hit| HitTest {
                hit: path(hit),
                own: path(own),
                may_lag: false,
                is_estimate: false,
                is_behind_popover: false,
            }))
        })
    }

    fn focused(&self, window: &Host, timeouts: Timeouts<'_>) -> Result<Option<NodeId>> {
        self.await_answer(window.handle, timeouts)?;
        self.call(Call::Focused, |world| {
            let focus = world.find(window.handle).filter(|window| window.has_tree)?.focus?;
            Some(Place(window.handle, Some(focus)).id())
        })
    }

    fn has_focus(&self, node: &NodeId, timeouts: Timeouts<'_>) -> Result<bool> {
        self.await_answer(Place::of(node).0, timeouts)?;
        self.call(Call::HasFocus, |world| {
            world.inspect(Place::of(node)).is_some_and(|it| it.node.states.has(State::Focused))
        })
    }

    fn perform(&self, command: Clearance<'_, &ElementCommand>, _: Timeouts<'_>) -> Delivery {
        let (taken, delivery) = self.delivery(Call::Perform, 1);
        self.with(|world| {
            world.expect_safeguards("an element action");
            let place = Place::of(&command.node);
            let (Place(window, Some(index)), 1, Some(_)) = (place, taken, world.inspect(place))
            else {
                return;
            };
            match command.verb {
                Verb::SetValue => {
                    world.window(window).widgets[index].value = Some(command.value.clone());
                }
                Verb::InsertText => {
                    let value = &mut world.window(window).widgets[index].value;
                    value.get_or_insert_default().push_str(&command.value);
                }
                Verb::Focus => world.window(window).focus = Some(index),
                _ => world.use_widget(window, index),
            }
        });
        delivery
    }
}

impl ScriptedDesktop {
    fn await_answer(&self, window: WindowHandle, timeouts: Timeouts<'_>) -> Result<()> {
        if self.answers_within(window, timeouts.timeout) {
            return Ok(());
        }
        Err(Error::new(ErrorCode::TargetNotResponding, "The application does not answer."))
    }
}

impl World {
    fn inspect(&self, place: Place) -> Option<Inspection> {
        let window: &Window = self.find(place.0).filter(|window| window.has_tree)?;
        let (id, bounds) = (place.id(), window.facts.bounds);
        let Some(index) = place.1 else {
            let name = window.facts.title.clone();
            let node = Node {
                id,
                role: Role::Window,
                name,
                value: None,
                range: None,
                states: States::default(),
            };
            return Some(Inspection {
                node,
                bounds: Some(bounds),
                verbs: Vec::new(),
                toolkit: window.toolkit,
            });
        };
        let widget = window.widgets.get(index)?;
        let states = widget
            .states
            .with(State::Childless, true)
            .with(State::Checked, widget.checked == Some(true))
            .with(State::Unchecked, widget.checked == Some(false))
            .with(State::Focused, window.focus == Some(index));
        let verbs = match widget.role {
            Role::Button => vec![Verb::Focus, Verb::Invoke],
            Role::CheckBox => vec![Verb::Focus, Verb::Toggle],
            Role::TextBox | Role::Password => vec![Verb::Focus, Verb::SetValue, Verb::InsertText],
            _ => Vec::new(),
        };
        let value = widget.value.clone().filter(|_| widget.role != Role::Password);
        let node =
            Node { id, role: widget.role, name: widget.name.clone(), value, range: None, states };
        Some(Inspection {
            node,
            bounds: Some(widget.bounds.offset_by(bounds.origin())),
            verbs,
            toolkit: window.toolkit,
        })
    }
}

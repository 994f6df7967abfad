//! The rules, against an application that is only a tree in memory.

mod acting;
mod content;
mod large_pages;
mod masking;
mod menus;
mod outlines;
mod pointing;
mod readback;
mod references;
mod rows;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use super::{
    ElementAction, ElementPoint, Elements, Located, OperationStep, Outline, Pointee, Reachable,
    ReadOptions,
};
use crate::backend::{
    Accessibility, CellArea, Children, Clearance, Delivery, ElementCommand, FieldValue, HitTest,
    Host, Inspection, Integrity, Node, NodeId, Page, Process, Role, Route, Sought, State, States,
    TextLine, TextStyle, Timeouts, Toolkit, Verb, WholeText, WindowFacts, WindowHandle, WindowRole,
    WindowState,
};
use crate::geometry::{Point, Rect};
use crate::time::{Clock, Signal};
use crate::{Error, ErrorCode, Result};

const ROOT: &str = "root";

#[derive(Default)]
struct World {
    nodes: HashMap<String, Inspection>,
    children: HashMap<String, Vec<String>>,
    /// The label of each control that has one.
    labels: HashMap<&'static str, &'static str>,
    /// Whether the system does not tell those, as on Windows.
    hides_labels: bool,
    styles: HashMap<&'static str, TextStyle>,
    text: Vec<TextLine>,
    whole_texts: HashMap<String, WholeText>,
    /// The filled cells of any grid, by row and column.
    cells: HashMap<(usize, usize), String>,
    on_top: Vec<&'static str>,
    now: Duration,
    /// What each listing costs.
    delay: Duration,
}

#[derive(Clone, Default)]
struct Shared(Arc<Mutex<World>>);

impl Clock for Shared {
    fn now(&self) -> Duration {
        self.0.lock().now
    }

    fn wait(&self, _: &Signal, _: u64, timeout: Duration) {
        self.sleep(timeout);
    }

    fn sleep(&self, duration: Duration) {
        self.0.lock().now += duration;
    }
}

impl Accessibility for Shared {
    fn root(&self, _: &Host, _: Timeouts<'_>) -> Result<Option<Node>> {
        Ok(self.0.lock().nodes.get(ROOT).map(|root| root.node.clone()))
    }

    fn children(&self, pages: &[Page], _: Timeouts<'_>) -> Result<Vec<Option<Children>>> {
        let world = &mut *self.0.lock();
        world.now += world.delay;
        let list = |page: &Page| {
            let ids = world.children.get(&page.parent.0)?;
            let found =
                ids[page.range(ids.len(), None)].iter().filter_map(|id| world.nodes.get(id));
            Some(Children { nodes: found.map(|it| it.node.clone()).collect(), total: ids.len() })
        };
        Ok(pages.iter().map(list).collect())
    }

    fn search(&self, page: &NodeId, sought: &Sought, _: Timeouts<'_>) -> Result<Vec<Route>> {
        let world = self.0.lock();
        let (mut open, mut named) = (vec![(&page.0, Route::new())], Vec::new());
        while let Some((id, route)) = open.pop() {
            for (index, child) in world.children[id].iter().enumerate() {
                open.push((child, [&route[..], &[(NodeId(child.clone()), index)]].concat()));
            }
            let node = &world.nodes[id].node;
            named.extend(sought.covers(node.role).then(|| (route, node.name.clone())));
        }
        Ok(sought.select(named))
    }

    fn inspect(&self, nodes: &[NodeId], _: Timeouts<'_>) -> Result<Vec<Option<Inspection>>> {
        Ok(nodes.iter().map(|id| self.0.lock().nodes.get(&id.0).cloned()).collect())
    }

    fn labels(&self, nodes: &[NodeId], _: Timeouts<'_>) -> Result<Option<Vec<Vec<NodeId>>>> {
        let label = |id: &NodeId| self.0.lock().labels.get(&*id.0).map(|&it| NodeId(it.into()));
        let tells = !self.0.lock().hides_labels;
        Ok(tells.then(|| nodes.iter().map(|id| Vec::from_iter(label(id))).collect()))
    }

    /// It takes as long as a listing.
    fn field_values(&self, _: &NodeId, timeouts: Timeouts<'_>) -> Result<Vec<FieldValue>> {
        let world = &mut *self.0.lock();
        if !world.hides_labels {
            return Ok(Vec::new());
        }
        if timeouts.timeout < world.delay {
            return Err(Error::new(ErrorCode::TargetNotResponding, "Too late."));
        }
        world.now += world.delay;
        let fields = world.nodes.values().map(|it| &it.node).filter(|it| it.role == Role::TextBox);
        let value = |it: &Node| Some(FieldValue { field: it.id.clone(), value: it.value.clone()? });
        Ok(fields.filter_map(value).collect())
    }

    fn text_styles(&self, fields: &[NodeId], _: Timeouts<'_>) -> Result<Vec<TextStyle>> {
        let style = |id: &NodeId| self.0.lock().styles.get(&*id.0).cloned().unwrap_or_default();
        Ok(fields.iter().map(style).collect())
    }

    /// The node itself is hit, unless one of `on_top` holds the point.
    fn hit_test(&self, node: &NodeId, point: Point, _: Timeouts<'_>) -> Result<Option<HitTest>> {
        let world = self.0.lock();
        let path = |id: &str| {
            let parent = |id: &String| world.children.iter().find(|(_, it)| it.contains(id));
            let ids = std::iter::successors(Some(id.to_owned()), |id| Some(parent(id)?.0.clone()));
            ids.filter_map(|id| Some((NodeId(id.clone()), world.nodes.get(&id)?.node.role)))
                .collect()
        };
        let holds = |id: &&str| {
            world.nodes.get(*id).and_then(|it| it.bounds).is_some_and(|it| it.contains(point))
        };
        let hit = world.on_top.iter().copied().find(holds).unwrap_or(&node.0);
        Ok(Some(HitTest {
            hit: path(hit),
            own: path(&node.0),
            may_lag: false,
            is_estimate: false,
            is_behind_popover: false,
        }))
    }

    fn focused(&self, _: &Host, _: Timeouts<'_>) -> Result<Option<NodeId>> {
        let world = self.0.lock();
        let focused = world.nodes.values().find(|it| it.node.states.has(State::Focused));
        Ok(focused.map(|it| it.node.id.clone()))
    }

    fn has_focus(&self, _: &NodeId, _: Timeouts<'_>) -> Result<bool> {
        unreachable!("these tests do not type")
    }

    fn whole_text(&self, node: &NodeId, _: Timeouts<'_>) -> Result<Option<WholeText>> {
        Ok(self.0.lock().whole_texts.get(&node.0).cloned())
    }

    fn cells(
        &self,
        _: &NodeId,
        area: &CellArea,
        _: Timeouts<'_>,
    ) -> Result<Option<Vec<Vec<String>>>> {
        let world = &mut *self.0.lock();
        world.now += world.delay;
        let cell = |place| world.cells.get(&place).cloned().unwrap_or_default();
        let row = |row| area.columns.clone().map(|column| cell((row, column))).collect();
        Ok(Some(area.rows.clone().map(row).collect()))
    }

    fn perform(&self, _: Clearance<'_, &ElementCommand>, _: Timeouts<'_>) -> Delivery {
        unreachable!("these tests take the steps themselves")
    }
}

struct App {
    world: Shared,
    elements: Elements,
}

impl App {
    fn new() -> Self {
        let world = Shared::default();
        let elements =
            Elements::new(Box::new(world.clone()), Arc::new(world.clone()), |_| Vec::new());
        let app = Self { world, elements };
        app.add("", ROOT, Role::Window, "App");
        app
    }

    fn add(&self, parent: &str, id: &str, role: Role, name: &str) {
        let (name, states) = (name.into(), States::default());
        let node = Node { id: NodeId(id.into()), role, name, value: None, range: None, states };
        let bounds = Some(Rect::new(0, 0, 100, 100));
        let mut world = self.world.0.lock();
        world.nodes.insert(
            id.into(),
            Inspection { node, bounds, verbs: Vec::new(), toolkit: Toolkit::Other },
        );
        world.children.insert(id.into(), Vec::new());
        world.children.entry(parent.into()).or_default().push(id.into());
    }

    fn change(&self, id: &str, change: impl FnOnce(&mut Inspection)) {
        change(self.world.0.lock().nodes.get_mut(id).unwrap());
    }

    fn set(&self, id: &str, state: State) {
        self.change(id, |it| it.node.states = it.node.states.with(state, true));
    }

    fn read(&self, options: &ReadOptions) -> Result<Outline> {
        let ocr = |_| Ok(self.world.0.lock().text.clone());
        self.elements.read(&[window()], options, &ocr, &|| false)
    }

    fn outline(&self) -> String {
        self.read(&ReadOptions::default()).unwrap().outline
    }

    /// The texts on show, and whether they are known to be all.
    fn visible_texts(&self) -> (Vec<String>, bool) {
        let deadline = self.world.now() + ReadOptions::default().timeout;
        let found = self.elements.text_of(&window(), deadline, &|| false).unwrap();
        (found.texts.into_iter().map(|it| it.text).collect(), found.is_complete)
    }

    fn locate(&self, reference: &str) -> Result<Located> {
        self.elements.locate(reference, &|_| Ok(self.world.0.lock().text.clone()), &|| false)
    }

    fn point_on(&self, pointee: Pointee) -> Result<ElementPoint> {
        self.elements.choose_point(
            pointee,
            &reachable(),
            &|_| Ok(self.world.0.lock().text.clone()),
            &|| false,
        )
    }

    fn aim(&self, reference: &str) -> Result<Point> {
        Ok(self.point_on(self.elements.pointee(reference)?)?.point)
    }

    /// Where each step clicks, if it does.
    fn clicks(&self, steps: &[OperationStep]) -> Vec<Option<Point>> {
        let click = |step: &OperationStep| match step {
            OperationStep::Click(pointee) => {
                Some(self.point_on((**pointee).clone()).unwrap().point)
            }
            _ => None,
        };
        steps.iter().map(click).collect()
    }

    /// The steps of an action, each of which has the `effect` that the test gives it.
    fn steps(
        &self,
        reference: &str,
        verb: Verb,
        value: Option<&str>,
        effect: impl Fn(&OperationStep),
    ) -> Result<Vec<OperationStep>> {
        let action = ElementAction::new(verb, value.map(Into::into))?;
        let mut operation = self.elements.begin(reference, &action)?;
        let mut steps = Vec::new();
        while let Some(step) = operation.next_step(&|| false)? {
            effect(&step);
            steps.push(step);
        }
        Ok(steps)
    }
}

fn reachable() -> Reachable {
    Reachable { window: window().bounds, displays: vec![Rect::new(0, 0, 1000, 1000)] }
}

fn window() -> WindowFacts {
    WindowFacts {
        handle: WindowHandle(1),
        title: "App".into(),
        class_name: String::new(),
        process: Process {
            id: Some(7),
            started: None,
            name: None,
            integrity: Integrity::NotApplicable,
        },
        hosted_process: None,
        bounds: Rect::new(0, 0, 100, 100),
        state: WindowState::Normal,
        role: WindowRole::Ordinary,
        owner: None,
        is_shown: true,
        is_enabled: true,
        is_tool_window: false,
        on_current_desktop: None,
    }
}

#[track_caller]
fn reason<T: std::fmt::Debug>(outcome: Result<T>) -> String {
    outcome.unwrap_err().details.unwrap()["reason"].as_str().unwrap().into()
}

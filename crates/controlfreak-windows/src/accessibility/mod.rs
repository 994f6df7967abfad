//! Elements through UI Automation or, where that lists nothing, MSAA and the standard controls' own
//! messages. No call here gives up by itself: the server ends the helper at its deadline.

mod automation;
mod msaa;
mod place;
mod standard;
#[cfg(test)]
mod test_window;
mod variant;

use controlfreak_core::Result;
use controlfreak_core::backend::{
    Children, Host, INSPECTED_CHARACTERS, Inspection, LISTED_CHARACTERS, Node, NodeId, Page,
    Primitive, Verb,
};
use controlfreak_core::elements::gone;
use controlfreak_core::geometry::{Point, Rect};
use controlfreak_helper::{Performed, Provider};
use windows::Win32::System::Com::{COINIT_MULTITHREADED, CoInitializeEx};

use crate::window::Window;
use automation::Automation;

/// How much of a value a listing fetches.
const LISTED: usize = LISTED_CHARACTERS + 1;

/// An element, from whichever source. `None` means that it is gone.
trait Part {
    /// With at least `characters` of its value, if that is so long.
    fn node(&self, characters: usize) -> Option<Node>;

    fn bounds(&self) -> Option<Rect>;

    fn offers(&self, node: &Node, verb: Verb) -> bool;

    fn children(&self, _: &Page) -> Option<Children> {
        Some(Children::default())
    }

    /// Does what it [offers](Part::offers).
    fn perform(&self, verb: Verb, value: &str) -> Result<Performed>;
}

/// The accessibility helper's state.
pub(crate) struct Sources {
    automation: Option<Automation>,
}

impl Sources {
    /// For a thread without windows, as UI Automation requires.
    pub(crate) fn new() -> Self {
        // SAFETY: takes no pointer. A failure shows when the first object is asked for.
        _ = unsafe { CoInitializeEx(None, COINIT_MULTITHREADED) };
        Self { automation: Automation::new().ok() }
    }

    fn part(&self, id: &NodeId) -> Option<Box<dyn Part + '_>> {
        place::resolve(id).or_else(|| Some(Box::new(self.automation.as_ref()?.recall(id)?)))
    }
}

impl Provider for Sources {
    fn root(&mut self, host: &Host) -> Result<Option<Node>> {
        let window = Window::from(host.handle);
        msaa::wake_browser(window);
        let automated = self.automation.as_ref().and_then(|automation| automation.root(window));
        Ok(automated.or_else(|| place::of_window(window)?.node(LISTED)))
    }

    fn children(&mut self, pages: &[Page]) -> Vec<Option<Children>> {
        pages.iter().map(|page| self.part(&page.parent)?.children(page)).collect()
    }

    fn inspect(&mut self, nodes: &[NodeId]) -> Vec<Option<Inspection>> {
        let inspect = |id| {
            let part = self.part(id)?;
            let node = part.node(INSPECTED_CHARACTERS + 1)?;
            let verbs = Verb::ALL.into_iter().filter(|&verb| part.offers(&node, verb)).collect();
            Some(Inspection { node, bounds: part.bounds(), verbs })
        };
        nodes.iter().map(inspect).collect()
    }

    fn is_covered(&mut self, node: &NodeId, point: Point) -> bool {
        self.automation.as_ref().and_then(|automation| automation.is_covered(node, point))
            == Some(true)
    }

    fn focused(&mut self, host: &Host) -> Result<Option<NodeId>> {
        let window = Window::from(host.handle);
        let control = standard::focus_of(window).filter(|control| control.top_level() == window);
        // An edit control answers in microseconds, where UI Automation takes milliseconds.
        let edit = control.filter(|&control| standard::is_edit(control)).and_then(place::id_of);
        Ok(edit.or_else(|| self.automation.as_ref()?.focused(window)))
    }

    fn perform(&mut self, primitive: &Primitive) -> Result<Performed> {
        self.part(&primitive.node).ok_or_else(gone)?.perform(primitive.verb, &primitive.value)
    }
}

/// A COM method that failed may have done part of its work, and its message may repeat the value.
fn performed(outcome: windows::core::Result<()>) -> Performed {
    outcome.map_or_else(|error| Performed::InDoubt(error.code().to_string()), |()| Performed::Taken)
}

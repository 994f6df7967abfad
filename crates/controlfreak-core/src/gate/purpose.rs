//! What a check is for, which decides what it looks at.

use crate::backend::{Device, InputEvent, WindowHandle};
use crate::geometry::Point;
use crate::targets::Reference;

/// What is about to be done.
#[derive(Clone, Copy)]
pub(crate) enum Purpose<'a> {
    /// Bringing the window to the front, wherever it now is.
    Activate,
    /// Something without input events, for which the window need not be in front.
    InBackground,
    /// Something without input events, for which it must be.
    InForeground,
    /// Operating an element of this window.
    Element(WindowHandle),
    /// Sending keys. If a window is given, it must still be the one that has the keyboard.
    Keys(Option<WindowHandle>),
    /// Moving towards this point, with no press to follow.
    Hover(Point),
    /// Moving towards this point, to press there.
    Approach(Point),
    /// Pressing, releasing or scrolling at this point.
    Press(Point),
    /// Dragging over this point, or letting go there.
    Drag(Point),
    /// Dragging over any window, on the way to this one.
    DragTowards(&'a Reference),
    /// Dropping at this point of this window.
    Drop(&'a Reference, Point),
}

impl Purpose<'_> {
    pub(super) fn device(self) -> Option<Device> {
        match self {
            Self::Activate | Self::InBackground | Self::InForeground | Self::Element(_) => None,
            Self::Keys(_) => Some(Device::Keyboard),
            _ => Some(Device::Pointer),
        }
    }

    /// Whether a check for this purpose looks at the place where `events` would take effect.
    pub(super) fn covers(self, events: &[InputEvent]) -> bool {
        let is_move = |event: &InputEvent| matches!(event, InputEvent::Move(_));
        match self {
            Self::Activate | Self::InBackground | Self::InForeground | Self::Element(_) => false,
            Self::Keys(_) => events
                .iter()
                .all(|event| matches!(event, InputEvent::Press(_) | InputEvent::Release(_))),
            Self::Hover(_) | Self::Approach(_) | Self::DragTowards(_) => events.iter().all(is_move),
            Self::Press(point) | Self::Drag(point) | Self::Drop(_, point) => {
                matches!(events, [InputEvent::Move(to), rest @ ..]
                    if *to == point && !rest.iter().any(is_move))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::backend::InputCode;

    #[test]
    fn a_check_covers_only_events_at_the_place_that_it_looked_at() {
        let (here, other) = (Point::new(1, 1), Point::new(2, 2));
        let press = InputEvent::Press(InputCode(1));
        let [to_here, to_other] = [here, other].map(InputEvent::Move);
        assert!(Purpose::Press(here).covers(&[to_here, press]));
        assert!(!Purpose::Press(here).covers(&[to_other, press]));
        assert!(!Purpose::Press(here).covers(&[to_here, to_other, press]));
        assert!(!Purpose::Press(here).covers(&[press]));
        assert!(!Purpose::Hover(here).covers(&[to_here, press]));
        assert!(!Purpose::Keys(None).covers(&[to_here, press]));
        assert!(!Purpose::InForeground.covers(&[press]));
    }
}

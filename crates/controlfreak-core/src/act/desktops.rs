//! Switching virtual desktops.

use std::time::Duration;

use super::Executor;
use crate::backend::{DesktopList, Direction, SwitchMethod};
use crate::gate::Purpose;
use crate::task::POLL;
use crate::{Error, ErrorCode, Result};

/// How long one switch may take, animation included.
const SWITCH_LIMIT: Duration = Duration::from_secs(2);

impl Executor<'_> {
    pub(super) fn switch_desktop(&mut self, direction: Direction, steps: u32) -> Result<()> {
        let desktops = &self.task.desktop.desktops;
        for step in 1..=steps {
            let list = desktops.list()?;
            let from = current(&list).ok_or_else(|| {
                Error::unsupported(
                    "This system reports no virtual desktops, so none can be reached.",
                )
            })?;
            let neighbour = match direction {
                Direction::Left => from.checked_sub(1),
                Direction::Right => Some(from + 1),
            };
            let neighbour = neighbour.and_then(|index| list.desktops.get(index));
            match (desktops.switch_method(direction), neighbour) {
                (SwitchMethod::Chord(keys), _) if neighbour.is_some() || !is_complete(&list) => {
                    self.press_keys(&keys)?;
                }
                (SwitchMethod::Request, Some(neighbour)) => {
                    let approval = self.approval.as_ref();
                    desktops
                        .request(self.gate.authorize_desktop_switch(approval, &neighbour.id)?)?;
                }
                _ => return self.stop_at_the_end(),
            }
            self.await_switch(&list.desktops[from].id)?;
            self.tally.detail.completed_steps = Some(step);
            self.tally.detail.changed = Some(true);
        }
        Ok(())
    }

    fn stop_at_the_end(&mut self) -> Result<()> {
        if !self.tally.has_acted() {
            self.check(Purpose::InForeground)?;
        }
        let message = "There is no further desktop in that direction.";
        self.tally.warning = Some(Error::new(ErrorCode::RequestAdjusted, message));
        Ok(())
    }

    fn await_switch(&mut self, from: &str) -> Result<()> {
        let has_switched = || {
            let list = self.task.desktop.desktops.list()?;
            Ok(current(&list).filter(|&index| list.desktops[index].id != from))
        };
        self.tally.is_uncertain = true;
        self.task.poll(SWITCH_LIMIT, POLL, has_switched)?.ok_or_else(|| {
            let message = "The desktop was not seen to switch. Observe before you go on.";
            Error::new(ErrorCode::SettleTimeout, message)
        })?;
        (self.tally.is_uncertain, self.tally.has_requested) = (false, true);
        // Not every system announces the switch.
        self.observer.targets.retire_all();
        Ok(())
    }
}

fn current(list: &DesktopList) -> Option<usize> {
    list.desktops.iter().position(|desktop| desktop.is_current)
}

fn is_complete(list: &DesktopList) -> bool {
    list.includes_empty_desktops && list.order_available
}

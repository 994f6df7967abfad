//! Hearing of windows that come and go, and of desktop switches.

use std::cell::{OnceCell, RefCell};
use std::sync::Arc;

use controlfreak_core::Result;
use controlfreak_core::backend::{DesktopEvent, Listener};
use parking_lot::Mutex;
use windows::Win32::Foundation::HWND;
use windows::Win32::UI::Accessibility::{HWINEVENTHOOK, SetWinEventHook};
use windows::Win32::UI::WindowsAndMessaging::{
    CHILDID_SELF, EVENT_OBJECT_CLOAKED, EVENT_OBJECT_DESTROY, EVENT_OBJECT_HIDE,
    EVENT_OBJECT_NAMECHANGE, EVENT_OBJECT_UNCLOAKED, EVENT_SYSTEM_DESKTOPSWITCH,
    EVENT_SYSTEM_FOREGROUND, EVENT_SYSTEM_MINIMIZEEND, EVENT_SYSTEM_MINIMIZESTART, OBJID_WINDOW,
    WINEVENT_OUTOFCONTEXT,
};
use windows::core::{GUID, Owned};

use crate::desktops;
use crate::pump::{Pump, PumpState};
use crate::sys::last_error;
use crate::window::Window;

/// Inclusive ranges of events. They leave out the frequent ones, such as every pointer move.
const EVENTS: [(u32, u32); 6] = [
    (EVENT_SYSTEM_FOREGROUND, EVENT_SYSTEM_FOREGROUND),
    (EVENT_SYSTEM_MINIMIZESTART, EVENT_SYSTEM_MINIMIZEEND),
    (EVENT_SYSTEM_DESKTOPSWITCH, EVENT_SYSTEM_DESKTOPSWITCH),
    (EVENT_OBJECT_DESTROY, EVENT_OBJECT_HIDE),
    (EVENT_OBJECT_NAMECHANGE, EVENT_OBJECT_NAMECHANGE),
    (EVENT_OBJECT_CLOAKED, EVENT_OBJECT_UNCLOAKED),
];

thread_local! {
    // An event callback is given no context.
    static LISTENER: OnceCell<Listener> = const { OnceCell::new() };
    static VIRTUAL_DESKTOP: RefCell<Option<GUID>> = RefCell::new(desktops::current());
}

pub(super) struct Watcher {
    listener: Listener,
    pump: Mutex<Pump<Hooks>>,
}

struct Hooks {
    _installed: Vec<Owned<HWINEVENTHOOK>>,
}

impl PumpState for Hooks {}

impl Watcher {
    pub(super) fn start(listener: Listener) -> Result<Self> {
        Ok(Self { pump: Mutex::new(start_pump(&listener)?), listener })
    }

    /// Windows queues an event as it happens, and the pump empties its queue before any job.
    pub(super) fn catch_up(&self) -> Result<()> {
        let mut pump = self.pump.lock();
        pump.call(|_| notice_virtual_desktop()).inspect_err(|_| {
            if let Ok(replacement) = start_pump(&self.listener) {
                *pump = replacement;
                (self.listener)(DesktopEvent::DesktopSwitched);
            }
        })
    }
}

fn start_pump(listener: &Listener) -> Result<Pump<Hooks>> {
    let listener = Arc::clone(listener);
    Pump::start("The window watcher", move || {
        LISTENER.with(|slot| _ = slot.set(listener));
        notice_virtual_desktop();
        Ok(Hooks { _installed: EVENTS.into_iter().map(hook).collect::<Result<_>>()? })
    })
}

fn hook((first, last): (u32, u32)) -> Result<Owned<HWINEVENTHOOK>> {
    // SAFETY: the callback has the right signature, and the hook is new, so nothing else owns it.
    let hook = unsafe {
        Owned::new(SetWinEventHook(first, last, None, Some(on_event), 0, 0, WINEVENT_OUTOFCONTEXT))
    };
    if hook.is_invalid() { Err(last_error("SetWinEventHook")) } else { Ok(hook) }
}

extern "system" fn on_event(
    _: HWINEVENTHOOK,
    event: u32,
    hwnd: HWND,
    object: i32,
    child: i32,
    _thread: u32,
    _time: u32,
) {
    if event == EVENT_SYSTEM_DESKTOPSWITCH {
        return tell(DesktopEvent::DesktopSwitched);
    }
    let is_window = object == OBJID_WINDOW.0 && child.cast_unsigned() == CHILDID_SELF;
    let Some(window) = Window::new(hwnd).filter(|_| is_window) else { return };
    match event {
        EVENT_OBJECT_DESTROY => tell(DesktopEvent::WindowDestroyed(window.handle())),
        EVENT_SYSTEM_FOREGROUND | EVENT_OBJECT_CLOAKED | EVENT_OBJECT_UNCLOAKED => {
            notice_virtual_desktop();
        }
        _ => {}
    }
    if window.top_level() == window {
        tell(DesktopEvent::WindowsChanged);
    }
}

/// No event announces a switch of virtual desktops, so look whenever one may have happened.
fn notice_virtual_desktop() {
    let now = desktops::current();
    if VIRTUAL_DESKTOP.replace(now) != now {
        tell(DesktopEvent::DesktopSwitched);
    }
}

fn tell(event: DesktopEvent) {
    LISTENER.with(|listener| listener.get().map(|listener| listener(event)));
}

#[cfg(test)]
mod tests {
    use controlfreak_core::geometry::Rect;
    use windows::Win32::UI::WindowsAndMessaging::WINDOW_STYLE;

    use super::*;
    use crate::stand_in::{StandIn, take_turn};

    #[test]
    fn a_watcher_that_dies_costs_one_call_and_every_reference_and_is_replaced() {
        let _turn = take_turn();
        let heard = Arc::<Mutex<Vec<_>>>::default();
        let log = Arc::clone(&heard);
        let watcher = Watcher::start(Arc::new(move |event| log.lock().push(event))).unwrap();
        watcher.pump.lock().post(|_| panic!("the watcher dies"));
        assert!(watcher.catch_up().is_err());
        assert!(heard.lock().contains(&DesktopEvent::DesktopSwitched));

        let gone = StandIn::new(Rect::new(0, 0, 10, 10), WINDOW_STYLE(0)).window.handle();
        watcher.catch_up().unwrap();
        assert!(heard.lock().contains(&DesktopEvent::WindowDestroyed(gone)));
    }
}

//! What the engine says about itself.

use std::sync::atomic::Ordering;
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use super::{Call, Engine, State};
use crate::backend::{GlowHealth, Integrity};
use crate::report::{
    BackendStatus, Containment, EngineStatus, Health, IndicatorState, IndicatorStatus,
    PrivilegeReport, Session, SessionState, StopState, milliseconds,
};
use crate::session::Order;

/// How long status waits to hear whether the desktop can be reached.
const PROBE_PATIENCE: Duration = Duration::from_millis(70);

impl Engine {
    /// The engine's state. It answers promptly even if the desktop does not.
    pub fn status(&self) -> EngineStatus {
        self.probe();
        let state = &self.state;
        state.order(Order::Wake);
        let (session, glow) = (state.session_report(), state.glow_health());
        let failure = state.indicator_fault.lock().clone().or(glow.failure);
        let indicator = match (&failure, session.owns_arbitration) {
            (Some(_), _) => IndicatorState::Failed,
            (None, true) => IndicatorState::Visible,
            (None, false) => IndicatorState::Dormant,
        };
        let (reason, stop_state) = (state.connection.fault(), state.stop.state());
        let is_degraded =
            reason.is_some() || failure.is_some() || stop_state == StopState::CleanupFailed;
        EngineStatus {
            status: if is_degraded { Health::Degraded } else { Health::Ready },
            backend: BackendStatus {
                name: state.connection.platform.name(),
                connected: state.connection.current().is_some() && !state.connection.is_lost(),
                reason,
                unreported_checks: state.seat.unreported(),
            },
            session,
            safety_indicator: IndicatorStatus {
                status: indicator,
                reason: failure.or(glow.narrow_because),
            },
            stop_state,
            stop_reason: state.stop.reason(),
            privilege: state.privilege_report(),
        }
    }

    /// Looks for the desktop on another thread, unless it is known to be there.
    fn probe(&self) {
        let connection = &self.state.connection;
        let is_usable = connection.current().is_some() && connection.fault().is_none();
        if is_usable || self.state.is_probing.swap(true, Ordering::SeqCst) {
            return;
        }
        let (state, (probing, has_probed)) = (Arc::clone(&self.state), mpsc::channel::<()>());
        let probe = move || {
            let seat = state.perform(&Call::new(), state.clock.now(), false, |task| {
                task.check_seat()?;
                task.layout()
            });
            state.connection.note_outcome(seat.err().as_ref());
            state.is_probing.store(false, Ordering::SeqCst);
            drop(probing);
        };
        if thread::Builder::new().spawn(probe).is_err() {
            self.state.is_probing.store(false, Ordering::SeqCst);
        }
        has_probed.recv_timeout(PROBE_PATIENCE).ok();
    }
}

impl State {
    pub(crate) fn session_report(&self) -> Session {
        let (glow, now) = (self.glow_health(), self.clock.now());
        let sessions = self.sessions.lock();
        let open = sessions.open.as_ref();
        let left =
            open.and_then(|it| it.closes_at(&self.settings)).map(|at| at.saturating_sub(now));
        let is_ending = self.stop.reason().is_some()
            || sessions.pending_ends > 0
            || left.is_some_and(|left| left.is_zero());
        Session {
            state: match open {
                None => SessionState::Dormant,
                Some(_) if is_ending => SessionState::Closing,
                Some(open) if open.idle_since.is_none() => SessionState::Acting,
                Some(_) => SessionState::Armed,
            },
            approved_target_ref: open.and_then(|it| it.approved_reference()).map(str::to_owned),
            active_mutations: sessions.active_mutations,
            hold_ms: open.map(|open| milliseconds(open.hold(&self.settings))),
            time_until_close_ms: left.filter(|_| self.stop.reason().is_none()).map(milliseconds),
            owns_arbitration: open.is_some(),
            draining: is_ending && sessions.active_mutations > 0,
            last_cleanup_reason: sessions.last_cleanup_reason,
            restart_count: glow.restart_count,
            containment: match glow.contained {
                None => Containment::NotStarted,
                Some(true) => Containment::Enforced,
                Some(false) => Containment::Cooperative,
            },
        }
    }

    pub(super) fn privilege_report(&self) -> PrivilegeReport {
        PrivilegeReport {
            server_elevated: self.privilege.elevated,
            windows_integrity_level: match self.privilege.integrity {
                Integrity::NotApplicable => None,
                Integrity::Unreadable => Some("unknown"),
                Integrity::Level(..0x1000) => Some("untrusted"),
                Integrity::Level(0x1000..0x2000) => Some("low"),
                Integrity::Level(0x2000..0x3000) => Some("medium"),
                Integrity::Level(0x3000..0x4000) => Some("high"),
                Integrity::Level(0x4000..) => Some("system"),
            },
            elevated_operation_allowed: self.settings.allow_elevated,
        }
    }

    fn glow_health(&self) -> GlowHealth {
        self.connection.current().map(|desktop| desktop.glow.health()).unwrap_or_default()
    }
}

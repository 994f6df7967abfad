//! What the user's `--allow-app` and `--deny-app` rules match now.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use super::shared::{AfterStop, Shared};
use super::{Call, Engine};
use crate::report::AppRule;

/// How long an answer that came too late for one status is still good for the next.
const FRESH_FOR: Duration = Duration::from_secs(1);

/// A check that runs on its own thread. It sends its answer, and when it had it.
pub(super) type RuleCheck = Receiver<(Vec<AppRule>, Instant)>;

impl Engine {
    /// What each rule matches. Unlike [`Engine::status`], it waits for the desktop.
    pub fn app_rules(&self, call: &Call) -> Vec<AppRule> {
        self.shared.check_app_rules(call)
    }

    /// What each rule matches, as far as the desktop says by `deadline`. A check that is late is
    /// kept for the next call, so a hung desktop holds one thread and no more.
    pub(super) fn app_rules_by(&self, deadline: Instant) -> Vec<AppRule> {
        let shared = &self.shared;
        let mut earlier = shared.rule_check.lock().take();
        while shared.targets.policy.is_restricted() {
            let is_earlier = earlier.is_some();
            let check = earlier.take().unwrap_or_else(|| self.start_rule_check());
            match check.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok((rules, when)) if when.elapsed() < FRESH_FOR => return rules,
                Err(RecvTimeoutError::Timeout) => *shared.rule_check.lock() = Some(check),
                _ if is_earlier => continue,
                _ => {}
            }
            break;
        }
        shared.targets.policy.unchecked_rules()
    }

    fn start_rule_check(&self) -> RuleCheck {
        let (shared, (answer, check)) = (Arc::clone(&self.shared), mpsc::channel());
        let run = move || drop(answer.send((shared.check_app_rules(&Call::new()), Instant::now())));
        // If no thread starts, the channel closes and the rules stay unchecked.
        drop(thread::Builder::new().name("app-rules".into()).spawn(run));
        check
    }
}

impl Shared {
    fn check_app_rules(&self, call: &Call) -> Vec<AppRule> {
        if !self.targets.policy.is_restricted() {
            return Vec::new();
        }
        let checked = self.perform(call, self.clock.now(), AfterStop::Allowed, |task| {
            task.check_seat()?;
            self.targets.policy.check_rules(&task.desktop.windows.list()?)
        });
        checked.unwrap_or_else(|_| self.targets.policy.unchecked_rules())
    }
}

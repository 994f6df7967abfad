//! A running form, and what its own model holds.

use std::collections::HashMap;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::thread;

use parking_lot::Mutex;
use serde::Deserialize;

#[derive(Deserialize)]
struct Report {
    key: String,
    value: String,
}

pub(super) struct Form {
    child: Child,
    model: Arc<Mutex<HashMap<String, String>>>,
}

impl Form {
    pub(super) fn start(mut command: Command) -> Self {
        let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child = child.expect("run `cargo xtask provision`");
        let lines = BufReader::new(child.stdout.take().expect("a pipe")).lines();
        let model = Arc::<Mutex<HashMap<_, _>>>::default();
        let reported = Arc::clone(&model);
        thread::spawn(move || {
            for line in lines.map_while(Result::ok) {
                if let Ok(Report { key, value }) = serde_json::from_str(&line) {
                    reported.lock().insert(key, value);
                }
            }
        });
        Self { child, model }
    }

    /// What it last reported for `key`.
    pub(super) fn value(&self, key: &str) -> Option<String> {
        self.model.lock().get(key).cloned()
    }
}

impl Drop for Form {
    fn drop(&mut self) {
        // What it started ends with the desktop, which is not reused.
        _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

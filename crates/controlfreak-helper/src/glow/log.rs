//! The opt-in log of the glow helper's life. It holds no desktop content.

use std::fmt::Display;
use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

#[derive(Clone)]
pub(super) struct Log(pub(super) Option<Arc<File>>);

impl Log {
    /// A log that cannot be opened is no reason to withhold the glow.
    pub(super) fn open(path: Option<&Path>) -> Self {
        let file = path.and_then(|path| File::options().create(true).append(true).open(path).ok());
        Self(file.map(Arc::new))
    }

    pub(super) fn note(&self, event: impl Display) {
        let Some(mut file) = self.0.as_deref() else { return };
        let time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64();
        let line = format!("{time:.3} server {}: {event}\n", std::process::id());
        drop(file.write_all(line.as_bytes()));
    }
}

//! Windows' own OCR engine, in a helper that can be killed if it hangs.

#[cfg(test)]
mod tests;
mod tile;
mod tiling;
mod winrt;

use std::time::Duration;

use controlfreak_core::Result;
use controlfreak_core::backend::{Recognition, TextRecognizer};
use controlfreak_helper::{CallError, Helper, Role};
use controlfreak_pixels::Frame;
use serde::{Deserialize, Serialize};

use self::winrt::unavailable;
use crate::launcher::launcher;

const DEADLINE: Duration = Duration::from_secs(30);
/// Long enough to start the helper on a busy machine. Added to [`DEADLINE`], it stays below
/// clients' timeouts.
const PROBE_DEADLINE: Duration = Duration::from_secs(15);

/// `Windows.Media.Ocr`. Its helper starts on first use and stays warm.
pub struct SystemOcr(Helper<Job, Recognition>);

#[derive(Serialize, Deserialize)]
pub(crate) struct Job {
    language: Option<String>,
    frame: Frame,
}

impl Default for SystemOcr {
    fn default() -> Self {
        Self(Helper::new(launcher(), Role::SystemOcr))
    }
}

impl TextRecognizer for SystemOcr {
    fn recognize(
        &self,
        frame: &Frame,
        language: Option<&str>,
        cancelled: &(dyn Fn() -> bool + Sync),
    ) -> Result<Recognition> {
        let job = |frame| Job { language: language.map(str::to_owned), frame };
        // An empty frame shows whether there is an engine, before megabytes are sent to none.
        match self.0.call(&job(Frame::filled(0, 0, [0; 3])), PROBE_DEADLINE, cancelled) {
            Ok(_) => Ok(self.0.call(&job(frame.clone()), DEADLINE, cancelled)?),
            Err(CallError::Failed(error)) => Err(error),
            Err(_) if cancelled() => Err(CallError::Cancelled.into()),
            Err(cause) => Err(unavailable(format!("Windows OCR did not start: {cause}."))),
        }
    }
}

/// The helper's side.
pub(crate) fn read() -> impl FnMut(Job, &(dyn Fn() -> bool + Sync)) -> Result<Recognition> {
    let mut warm = None;
    move |Job { language, frame }, cancelled| {
        let engine = match warm.take() {
            Some((asked, engine)) if asked == language => engine,
            _ => winrt::Engine::new(language.as_deref())?,
        };
        let (_, engine) = warm.insert((language, engine));
        let page =
            tiling::read(&frame, engine.longest_side, |sheet| engine.read(sheet, cancelled))?;
        Ok(Recognition {
            engine: "system".to_owned(),
            language: Some(engine.language.clone()),
            scripts: vec![engine.script.clone()],
            ..page
        })
    }
}

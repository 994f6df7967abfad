//! The calls to `Windows.Media.Ocr`, and nothing else.

use std::time::Duration;

use controlfreak_core::time::wait_until;
use controlfreak_core::{Error, ErrorCode, Result};
use controlfreak_helper::CallError;
use controlfreak_pixels::Frame;
use windows::Globalization::Language;
use windows::Graphics::Imaging::{BitmapAlphaMode, BitmapPixelFormat, SoftwareBitmap};
use windows::Media::Ocr::{OcrEngine, OcrResult, OcrWord};
use windows::Storage::Streams::DataWriter;
use windows::core::RuntimeType;
use windows_future::{AsyncStatus, IAsyncOperation};

use super::tile::{Reading, SeenWord};
use crate::sys::failed;

pub(super) struct Engine {
    native: OcrEngine,
    /// The BCP-47 tag of the one language that it reads.
    pub(super) language: String,
    /// The ISO 15924 code of that language's script.
    pub(super) script: String,
    pub(super) longest_side: u32,
}

impl Engine {
    /// An engine for the `wanted` language; or else for the user's, or any that is installed.
    pub(super) fn new(wanted: Option<&str>) -> Result<Self> {
        let missing = |cause| unavailable(format!("Windows OCR is not available here: {cause}."));
        // The first activation joins the multithreaded apartment, so nothing waits on a message loop.
        let languages = OcrEngine::AvailableRecognizerLanguages().map_err(missing)?;
        let installed: Vec<_> = languages.into_iter().filter_map(|it| tag(&it).ok()).collect();
        let named =
            |tag: &str| OcrEngine::TryCreateFromLanguage(&Language::CreateLanguage(&tag.into())?);
        let users = || OcrEngine::TryCreateFromUserProfileLanguages().ok();
        let native = choose(wanted, &installed, |tag| named(tag).ok(), users)?;
        let language = native.RecognizerLanguage().map_err(missing)?;
        Ok(Self {
            language: tag(&language).map_err(missing)?,
            script: language.Script().map_err(missing)?.to_string_lossy(),
            longest_side: OcrEngine::MaxImageDimension().map_err(missing)?,
            native,
        })
    }

    pub(super) fn read(&self, image: &Frame, cancelled: &dyn Fn() -> bool) -> Result<Reading> {
        let bitmap = bitmap(image).map_err(failed("Making a bitmap for Windows OCR"))?;
        let operation = self.native.RecognizeAsync(&bitmap).map_err(failed("Windows OCR"))?;
        reading(&finish(&operation, cancelled)?).map_err(failed("Reading Windows OCR's result"))
    }
}

/// Picks an engine. Windows itself decides which installed language serves a tag.
pub(super) fn choose<E>(
    wanted: Option<&str>,
    installed: &[String],
    named: impl Fn(&str) -> Option<E>,
    users: impl FnOnce() -> Option<E>,
) -> Result<E> {
    let engine = match wanted {
        Some(tag) => named(tag),
        None => users().or_else(|| installed.iter().find_map(|tag| named(tag))),
    };
    engine.ok_or_else(|| {
        let problem = match installed {
            [] => "Windows OCR has no language pack".to_owned(),
            tags => format!("Windows OCR reads only {}", tags.join(", ")),
        };
        unavailable(format!("{problem}; the user can add one in Settings > Time & language."))
    })
}

fn tag(language: &Language) -> windows::core::Result<String> {
    Ok(language.LanguageTag()?.to_string_lossy())
}

fn bitmap(image: &Frame) -> windows::core::Result<SoftwareBitmap> {
    let writer = DataWriter::new()?;
    writer.WriteBytes(image.bytes())?;
    let (width, height) = (image.width().cast_signed(), image.height().cast_signed());
    let (format, alpha) = (BitmapPixelFormat::Bgra8, BitmapAlphaMode::Premultiplied);
    SoftwareBitmap::CreateCopyWithAlphaFromBuffer(
        &writer.DetachBuffer()?,
        format,
        width,
        height,
        alpha,
    )
}

/// Waits for `operation`, or passes a cancellation on to it. The server enforces the deadline.
pub(super) fn finish<T: RuntimeType>(
    operation: &IAsyncOperation<T>,
    cancelled: &dyn Fn() -> bool,
) -> Result<T> {
    wait_until(Duration::from_hours(1), || {
        cancelled() || operation.Status() != Ok(AsyncStatus::Started)
    });
    if cancelled() {
        _ = operation.Cancel();
        return Err(CallError::Cancelled.into());
    }
    operation.GetResults().map_err(failed("Windows OCR"))
}

pub(super) fn reading(result: &OcrResult) -> windows::core::Result<Reading> {
    let word = |word: OcrWord| {
        let place = word.BoundingRect()?;
        let [left, top, width, height] =
            [place.X, place.Y, place.Width, place.Height].map(f64::from);
        Ok(SeenWord { text: word.Text()?.to_string_lossy(), left, top, width, height })
    };
    let lines =
        result.Lines()?.into_iter().map(|line| line.Words()?.into_iter().map(word).collect());
    // The angle is null where Windows could not tell it.
    let degrees = result.TextAngle().and_then(|angle| angle.Value()).unwrap_or(0.0);
    Ok(Reading { degrees, lines: lines.collect::<windows::core::Result<_>>()? })
}

pub(super) fn unavailable(message: String) -> Error {
    Error::new(ErrorCode::OcrUnavailable, message)
}

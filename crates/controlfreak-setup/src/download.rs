//! Fetches the OCR models. This is the only code in ControlFreak that uses the network.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use controlfreak_ocr::models::ModelFile;
use indicatif::{ProgressBar, ProgressStyle};
use ureq::Agent;
use ureq::tls::TlsConfig;

use crate::{FileGuards, staging};

/// How long a server may stay silent. A slow download takes as long as it needs.
const SILENCE_TIMEOUT: Duration = Duration::from_secs(30);

const PROGRESS: &str = "{msg} {wide_bar} {decimal_bytes}/{decimal_total_bytes} {eta}";

/// Whether a file had to be fetched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fetched {
    /// A good copy was there.
    Already,
    /// It was missing or damaged, and is good now.
    Now,
}

/// Why a model is not in its folder.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each message says it")]
pub enum DownloadError {
    #[error("could not download it ({0})")]
    Transfer(#[from] ureq::Error),
    #[error("the download's SHA-256 is not the published one, so it was discarded")]
    WrongContents,
    #[error("could not save it ({0})")]
    Save(std::io::Error),
}

/// Puts an intact `model` in `folder`, from its publisher or from the folder at the URL `mirror`.
/// Shows a progress bar if stderr is a terminal. Nothing unchecked reaches the disk.
pub fn fetch(
    guards: &dyn FileGuards,
    model: &ModelFile,
    folder: &Path,
    mirror: Option<&str>,
) -> Result<Fetched, DownloadError> {
    if model.read(folder).is_ok() {
        return Ok(Fetched::Already);
    }
    let mirrored = mirror.map(|mirror| format!("{}/{}", mirror.trim_end_matches('/'), model.name));
    let contents = download(model, mirrored.as_deref().unwrap_or(model.url))?;
    if !model.matches(&contents) {
        return Err(DownloadError::WrongContents);
    }
    staging::save(guards, &folder.join(model.name), &contents).map_err(DownloadError::Save)?;
    Ok(Fetched::Now)
}

/// Stops one byte past the right size, however much the server sends.
fn download(model: &ModelFile, url: &str) -> Result<Vec<u8>, ureq::Error> {
    #[expect(
        deprecated,
        reason = "post-quantum secrecy is of no use for public, hash-checked files"
    )]
    let cryptography = Arc::new(rustls::crypto::ring::default_provider());
    let agent: Agent = Agent::config_builder()
        .tls_config(TlsConfig::builder().unversioned_rustls_crypto_provider(cryptography).build())
        .user_agent(concat!("controlfreak/", env!("CARGO_PKG_VERSION")))
        .timeout_resolve(Some(SILENCE_TIMEOUT))
        .timeout_connect(Some(SILENCE_TIMEOUT))
        .timeout_per_read(Some(SILENCE_TIMEOUT))
        .build()
        .into();
    let body = agent.get(url).call()?.into_body().into_reader();

    let style = ProgressStyle::with_template(PROGRESS).expect("the template is well formed");
    let progress = ProgressBar::new(model.bytes).with_style(style).with_message(model.name);
    let mut contents = Vec::new();
    progress.wrap_read(body.take(model.bytes + 1)).read_to_end(&mut contents)?;
    Ok(contents)
}

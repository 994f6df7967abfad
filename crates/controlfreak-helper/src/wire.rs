//! Messages on a pipe: a length of four bytes, then postcard.

use std::io::{self, Read, Write};

use controlfreak_core::error::{Error, ErrorCode, Mismatch};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

const HEADER_BYTES: usize = 4;
/// Holds the pixels of four 8K displays.
const MAX_MESSAGE_BYTES: u32 = 1 << 29;

/// From the server to a helper.
#[derive(Serialize, Deserialize)]
pub(crate) enum ToHelper<Request> {
    Run(Request),
    /// Gives up the request that is running, if one still is.
    Cancel,
}

/// From a helper to the server, once for each request.
pub(crate) type Reply<Response> = Result<Response, WireError>;

/// [`Error`], whose free-form details postcard cannot carry as they are.
#[derive(Serialize, Deserialize)]
pub(crate) struct WireError {
    code: ErrorCode,
    message: String,
    retryable: bool,
    details_json: Option<String>,
    mismatch: Option<Mismatch>,
}

impl From<Error> for WireError {
    fn from(Error { code, message, retryable, details, mismatch }: Error) -> Self {
        let details_json = details.and_then(|details| serde_json::to_string(&details).ok());
        Self { code, message, retryable, details_json, mismatch }
    }
}

impl From<WireError> for Error {
    fn from(WireError { code, message, retryable, details_json, mismatch }: WireError) -> Self {
        let details = details_json.and_then(|json| serde_json::from_str(&json).ok());
        Self { code, message, retryable, details, mismatch }
    }
}

/// `message`, ready for one write.
pub(crate) fn pack(message: &impl Serialize) -> io::Result<Vec<u8>> {
    let mut packet = vec![0; HEADER_BYTES];
    postcard::to_io(message, &mut packet).map_err(io::Error::other)?;
    let length = u32::try_from(packet.len() - HEADER_BYTES).unwrap_or(u32::MAX);
    packet[..HEADER_BYTES].copy_from_slice(&within_limit(length)?.to_le_bytes());
    Ok(packet)
}

pub(crate) fn send(mut pipe: impl Write, message: &impl Serialize) -> io::Result<()> {
    pipe.write_all(&pack(message)?)?;
    pipe.flush()
}

pub(crate) fn receive<T: DeserializeOwned>(mut pipe: impl Read) -> io::Result<T> {
    let mut header = [0; HEADER_BYTES];
    pipe.read_exact(&mut header)?;
    let mut body = vec![0; within_limit(u32::from_le_bytes(header))? as usize];
    pipe.read_exact(&mut body)?;
    postcard::from_bytes(&body).map_err(io::Error::other)
}

fn within_limit(length: u32) -> io::Result<u32> {
    if length > MAX_MESSAGE_BYTES {
        return Err(io::Error::other("the message is larger than 512 MiB"));
    }
    Ok(length)
}

//! What one client may ask of the server. Going past a limit gets a refusal that names it.

use std::time::Duration;

/// The longest message, in bytes. The longest valid `type_text`, fully escaped, is an eighth of it.
pub(crate) const MESSAGE_BYTES: usize = 1 << 20;

/// The deepest nesting of arrays and objects in a message.
pub(crate) const NESTING: usize = 32;

/// The most fields and items in a message. The largest valid `run_actions` has under a quarter.
pub(crate) const VALUES: usize = 4096;

/// The most calls that may be queued or running. Status and stop are not counted.
pub(crate) const PENDING_CALLS: usize = 256;

/// The most observations that run at once.
pub(crate) const OBSERVERS: usize = 16;

/// Every reply is shorter than this, in bytes.
pub(crate) const REPLY_BYTES: usize = 1_000_000;

/// With this many messages unread by the client, observations wait before they make more.
pub(crate) const UNREAD_BEFORE_OBSERVERS_WAIT: usize = 16;

/// With this many messages unread by the client, the server stops reading requests.
pub(crate) const UNREAD_BEFORE_READER_WAITS: usize = 1024;

/// How long such a client may go without reading before the server ends. The server cannot wait
/// for ever: while it reads no input, it would miss a stop request or a disconnection.
pub(crate) const STALLED_CLIENT_TIMEOUT: Duration = Duration::from_secs(1);

/// How long calls under way have to answer once the client has disconnected.
pub(crate) const SHUTDOWN_REPLY_TIMEOUT: Duration = Duration::from_millis(700);

/// How long a call may go unanswered. The engine ends calls sooner, unless the system hangs it.
pub(crate) const CALL_TIMEOUT: Duration = Duration::from_secs(50);

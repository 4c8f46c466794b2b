//! What one client may ask of the server.

/// The largest message, and so the largest upload, in bytes.
pub const MESSAGE_BYTES: usize = 32 << 20;

/// The most commas in a text message. Each may stand for a JSON value, which takes far more
/// memory than its text.
pub const MESSAGE_COMMAS: usize = 100_000;

/// Messages beyond this many a second wait their turn.
pub const MESSAGES_PER_SECOND: u32 = 2_000;

/// Bytes beyond this many a second wait their turn.
pub const BYTES_PER_SECOND: u32 = 32 << 20;

/// The requests of one script that are read ahead while an earlier one runs.
pub(crate) const QUEUED_REQUESTS: usize = 16;

/// A message of up to this many bytes is always taken, however many large ones others have sent.
pub const SMALL_MESSAGE: usize = 256 << 10;

/// Connections beyond one for each client, for fetching the page. Further ones wait their turn.
pub const SPARE_CONNECTIONS: usize = 256;

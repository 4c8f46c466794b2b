//! One socket, held to the limits on size and rate.

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::extract::ws::{CloseFrame, Message, WebSocket, close_code};
use serde::de::DeserializeOwned;
use tokio::sync::{Notify, OwnedSemaphorePermit};
use tokio::time::{sleep_until, timeout};

use crate::door::Meter;
use crate::limits;
use crate::throttle::Throttle;

/// The bytes that come before a ping or pong from a client.
const CONTROL_HEADER: usize = 6;

/// The socket has closed, for whatever reason.
pub(crate) struct Closed;

pub(crate) struct Connection {
    socket: WebSocket,
    meter: Meter,
    patience: Duration,
    messages: Throttle,
    bytes: Throttle,
    next_read: Instant,
    _seat: OwnedSemaphorePermit,
}

impl Connection {
    pub fn new(
        socket: WebSocket,
        meter: Meter,
        seat: OwnedSemaphorePermit,
        patience: Duration,
    ) -> Self {
        meter.note_socket();
        let now = Instant::now();
        Self {
            socket,
            meter,
            patience,
            messages: Throttle::new(limits::MESSAGES_PER_SECOND, now),
            bytes: Throttle::new(limits::BYTES_PER_SECOND, now),
            next_read: now,
            _seat: seat,
        }
    }

    /// The next message. None is lost if the future is dropped, as in a `select!`.
    pub async fn receive(&mut self) -> Result<Message, Closed> {
        if self.next_read > Instant::now() {
            sleep_until(self.next_read.into()).await;
        }
        let message = match self.socket.recv().await.ok_or(Closed)? {
            Ok(message) => message,
            Err(error) => return Err(self.close_because(&error).await),
        };
        let length = length(&message);
        // Pings and pongs may come between the parts of another message.
        self.meter.note_message(match message {
            Message::Ping(_) | Message::Pong(_) => length + CONTROL_HEADER,
            _ => usize::MAX,
        });
        let now = Instant::now();
        self.next_read = now + self.messages.spend(1, now).max(self.bytes.spend(length, now));
        Ok(message)
    }

    /// A client that stops reading must not keep its seat for ever.
    pub async fn send(&mut self, message: impl Into<Message>) -> Result<(), Closed> {
        let sent = timeout(10 * self.patience, self.socket.send(message.into())).await;
        sent.ok().and_then(Result::ok).ok_or(Closed)
    }

    /// Reading cannot go on after a message that is too long or breaks the protocol.
    async fn close_because(&mut self, error: &axum::Error) -> Closed {
        // A close frame holds 123 bytes of reason.
        let mut reason = error.to_string();
        reason.truncate(reason.floor_char_boundary(123));
        let frame = CloseFrame { code: close_code::POLICY, reason: reason.into() };
        let farewell = self.send(Message::Close(Some(frame)));
        let _ = timeout(Duration::from_secs(1), farewell).await;
        Closed
    }
}

pub(crate) fn length(message: &Message) -> usize {
    match message {
        Message::Text(text) => text.len(),
        Message::Binary(bytes) | Message::Ping(bytes) | Message::Pong(bytes) => bytes.len(),
        Message::Close(_) => 0,
    }
}

/// Reads a text message, or says what is wrong with it.
pub(crate) fn parse<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    if text.bytes().filter(|&byte| byte == b',').count() > limits::MESSAGE_COMMAS {
        return Err(format!("a message may hold at most {} commas", limits::MESSAGE_COMMAS));
    }
    serde_json::from_str(text).map_err(|error| format!("the message is not understood: {error}"))
}

/// A signal to wait on, and the function with which a board gives it.
pub(crate) fn doorbell() -> (Arc<Notify>, impl Fn() + Send + Sync + 'static) {
    let bell = Arc::new(Notify::new());
    let rung = bell.clone();
    (bell, move || rung.notify_one())
}

//! A script's socket: a JSON reply to each JSON request, and the universe whenever it changes.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::ws::Message;
use lidka_host::protocol::{Reply, Request};
use lidka_host::{Board, Role, Script};
use serde::Serialize;
use serde_json::{Map, Value};
use tokio::sync::Notify;
use tokio::task::spawn_blocking;
use tokio::time::timeout;

use crate::connection::{self, Closed, Connection};
use crate::limits;
use crate::site::Site;

/// A `pause` cancels the request before it only once that has run for this long, so that a script
/// may send several short requests without waiting for each reply.
const PATIENCE: Duration = Duration::from_millis(500);

/// A script on a board. Dropping it ends any jump that the script was waiting for.
pub(crate) struct Member {
    script: Arc<Script>,
    changed: Arc<Notify>,
    quiet: bool,
    queue: VecDeque<Call>,
}

struct Call {
    bytes: usize,
    id: Option<Value>,
    request: Result<Request, String>,
}

#[derive(Serialize)]
struct Envelope {
    #[serde(flatten)]
    reply: Reply,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<Value>,
}

impl Member {
    pub fn join(board: &Board, role: Role, quiet: bool) -> Self {
        let (changed, ring) = connection::doorbell();
        Self { script: Arc::new(board.script(role, ring)), changed, quiet, queue: VecDeque::new() }
    }

    pub async fn serve(mut self, mut connection: Connection, site: &Site) {
        while self.take_turn(&mut connection, site).await.is_ok() {}
    }

    async fn take_turn(&mut self, connection: &mut Connection, site: &Site) -> Result<(), Closed> {
        if let Some(Call { id, request, .. }) = self.queue.pop_front() {
            let reply = match request {
                Ok(request) => self.perform(request, connection).await?,
                Err(message) => Reply::Error { message },
            };
            return connection.send(Envelope { reply, id }).await;
        }
        tokio::select! {
            message = connection.receive() => self.queue.extend(Call::read(message?)),
            () = self.changed.notified(), if !self.quiet => {
                if let Some(reply) = site.in_turn(|| self.script.changed()).await {
                    connection.send(Envelope { reply, id: None }).await?;
                }
            }
        }
        Ok(())
    }

    /// Goes on reading during a long request, to notice a `pause` or a closed socket.
    async fn perform(
        &mut self,
        request: Request,
        connection: &mut Connection,
    ) -> Result<Reply, Closed> {
        let script = self.script.clone();
        let mut work = spawn_blocking(move || script.request(request));
        let outcome = match timeout(PATIENCE, &mut work).await {
            Ok(outcome) => outcome,
            Err(_) => loop {
                if self.queue.iter().any(|call| call.request == Ok(Request::Pause)) {
                    self.script.cancel();
                }
                tokio::select! {
                    outcome = &mut work => break outcome,
                    message = connection.receive(), if self.can_read_ahead() => {
                        self.queue.extend(Call::read(message?));
                    }
                }
            },
        };
        Ok(outcome.unwrap_or_else(|failure| Reply::Error { message: failure.to_string() }))
    }

    fn can_read_ahead(&self) -> bool {
        self.queue.len() < limits::QUEUED_REQUESTS
            && self.queue.iter().all(|call| call.bytes <= limits::SMALL_MESSAGE)
    }
}

impl Drop for Member {
    fn drop(&mut self) {
        self.script.cancel();
    }
}

impl Call {
    /// `None` for the messages that only keep the socket going.
    fn read(message: Message) -> Option<Self> {
        let bytes = connection::length(&message);
        let refused = |message| Self { bytes, id: None, request: Err(message) };
        match message {
            Message::Text(text) => Some(
                connection::parse(&text).map_or_else(refused, |fields| Self::new(bytes, fields)),
            ),
            Message::Binary(_) => Some(refused("a request must be JSON text".into())),
            Message::Ping(_) | Message::Pong(_) | Message::Close(_) => None,
        }
    }

    fn new(bytes: usize, mut fields: Map<String, Value>) -> Self {
        let id = fields.remove("id");
        let mut request = Value::Object(fields);
        spell_numbers(&mut request);
        Self {
            bytes,
            id,
            request: serde_json::from_value(request).map_err(|error| error.to_string()),
        }
    }
}

/// Requests carry numbers as text, since they may be huge, but a script may write small ones bare.
fn spell_numbers(value: &mut Value) {
    match value {
        Value::Number(number) => *value = number.to_string().into(),
        Value::Object(fields) => fields.values_mut().for_each(spell_numbers),
        _ => {}
    }
}

impl From<Envelope> for Message {
    fn from(envelope: Envelope) -> Self {
        Self::text(serde_json::to_string(&envelope).expect("a reply is plain data"))
    }
}

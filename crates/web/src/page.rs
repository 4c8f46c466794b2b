//! A page's socket: its inputs go to the board, and it is sent a frame when it has room for one.
//!
//! Nothing is rendered until the page says that it is ready, so a slow page skips frames, holds
//! one at most, and delays nobody.

use std::convert::Infallible;
use std::sync::LazyLock;

use axum::body::Bytes;
use axum::extract::ws::Message;
use lidka_host::protocol::{Effect, Input, View};
use lidka_host::{Client, Role, Update};
use tokio::task::block_in_place;
use tokio::time::{Instant, sleep_until};

use crate::connection::{self, Closed, Connection};
use crate::limits::MESSAGE_BYTES;
use crate::site::Site;
use crate::wire::{FrameHeader, FromPage, ToPage};

static CATALOGUE: LazyLock<Bytes> =
    LazyLock::new(|| ToPage::Catalogue { catalogue: lidka_host::catalogue() }.pack(&[]));

struct Page {
    client: Client,
    /// What the page was last told.
    shown: Option<View>,
    /// What was wrong with a message from the page, for its next update.
    complaint: Option<Effect>,
    is_ready: bool,
    has_news: bool,
}

pub(crate) async fn serve(mut connection: Connection, site: &Site, role: Role) {
    let Err(Closed) = converse(&mut connection, site, role).await;
}

async fn converse(
    connection: &mut Connection,
    site: &Site,
    role: Role,
) -> Result<Infallible, Closed> {
    let hello = ToPage::Hello {
        version: env!("CARGO_PKG_VERSION"),
        edit_key: (role == Role::Edit).then_some(&site.keys.edit),
        watch_key: &site.keys.watch,
        max_message: MESSAGE_BYTES,
    };
    connection.send(Message::Binary(block_in_place(|| CATALOGUE.clone()))).await?;
    connection.send(Message::Binary(hello.pack(&[]))).await?;

    let (news, ring) = connection::doorbell();
    let client = block_in_place(|| site.board.connect(role, ring));
    let mut page = Page { client, shown: None, complaint: None, is_ready: false, has_news: true };
    let (mut heard, mut pinged) = (Instant::now(), false);
    loop {
        tokio::select! {
            message = connection.receive() => {
                page.take(message?);
                (heard, pinged) = (Instant::now(), false);
            }
            () = news.notified(), if !page.has_news => page.has_news = true,
            () = sleep_until(heard + site.patience) => {
                if pinged {
                    return Err(Closed);
                }
                connection.send(Message::Ping(Bytes::new())).await?;
                (heard, pinged) = (Instant::now(), true);
            }
        }
        if page.is_ready && page.has_news {
            for packet in site.in_turn(|| page.gather()).await {
                connection.send(Message::Binary(packet)).await?;
            }
        }
    }
}

impl Page {
    fn take(&mut self, message: Message) {
        let message = match message {
            Message::Text(text) => connection::parse(&text),
            Message::Binary(bytes) => read_upload(&bytes).map(|input| FromPage::Input { input }),
            Message::Ping(_) | Message::Pong(_) | Message::Close(_) => return,
        };
        match message {
            Ok(FromPage::Ready) => return self.is_ready = true,
            Ok(FromPage::Input { input }) => block_in_place(|| self.client.send(input)),
            Err(complaint) => self.complaint = Some(Effect::error(complaint)),
        }
        self.has_news = true;
    }

    /// Any downloads, and then the update; nothing if nothing has changed.
    fn gather(&mut self) -> Vec<Bytes> {
        self.has_news = false;
        let Update { view, effects: all_effects, frame } = self.client.poll();
        let (mut packets, mut effects) = (Vec::new(), Vec::from_iter(self.complaint.take()));
        for effect in all_effects {
            match effect {
                Effect::Download { name, mime, bytes } => {
                    packets.push(ToPage::Download { name: &name, mime: &mime }.pack(&bytes));
                }
                effect => effects.push(effect),
            }
        }
        if frame.is_some() || !effects.is_empty() || self.shown.as_ref() != Some(&view) {
            let mut cells = Vec::new();
            let update = ToPage::Update {
                view: serde_json::value::to_raw_value(&view.changes_since(self.shown.as_ref()))
                    .expect("a view is plain data"),
                effects,
                frame: frame.map(|frame| FrameHeader::split(frame, &mut cells)),
            };
            packets.push(update.pack(&cells));
            self.shown = Some(view);
            self.is_ready = false;
        }
        packets
    }
}

/// An upload is the file's name, a zero byte and the file.
fn read_upload(message: &[u8]) -> Result<Input, String> {
    let end = message.iter().position(|&byte| byte == 0).ok_or("the upload has no name")?;
    let name = String::from_utf8_lossy(&message[..end]).into_owned();
    Ok(Input::OpenFile { name, bytes: message[end + 1..].to_vec() })
}

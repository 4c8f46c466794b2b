//! Accepts connections, and holds them to the limits that apply beneath HTTP and WebSockets: on
//! their number, on the time that one may take to become a socket, and on memory for messages.

use std::io;
use std::net::SocketAddr;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::task::{Context, Poll, ready};
use std::time::Duration;

use axum::extract::connect_info::Connected;
use axum::serve::{IncomingStream, Listener};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{Sleep, sleep};

use crate::{Options, limits};

pub(crate) struct Door {
    listener: TcpListener,
    places: Arc<Semaphore>,
    /// A permit is a byte.
    message_memory: Arc<Semaphore>,
    patience: Duration,
}

/// One connection.
pub(crate) struct Line {
    stream: TcpStream,
    meter: Meter,
    deadline: Pin<Box<Sleep>>,
    /// For the largest message so far, since the socket keeps a buffer of that size.
    memory: OwnedSemaphorePermit,
    _place: OwnedSemaphorePermit,
}

/// How a socket tells its line what has become of the bytes.
#[derive(Clone, Default)]
pub(crate) struct Meter(Arc<Readings>);

#[derive(Default)]
struct Readings {
    is_socket: AtomicBool,
    /// The bytes that have arrived of a message that is not yet whole.
    unfinished: AtomicUsize,
}

impl Door {
    pub fn new(listener: TcpListener, options: &Options) -> Self {
        let permits = |count: usize| Arc::new(Semaphore::new(count.min(Semaphore::MAX_PERMITS)));
        Self {
            listener,
            places: permits(options.max_clients.saturating_add(limits::SPARE_CONNECTIONS)),
            message_memory: permits(options.message_memory),
            patience: options.patience,
        }
    }
}

impl Listener for Door {
    type Io = Line;
    type Addr = SocketAddr;

    async fn accept(&mut self) -> (Line, SocketAddr) {
        const IS_OPEN: &str = "the semaphore is never closed";
        let place = self.places.clone().acquire_owned().await.expect(IS_OPEN);
        let memory = self.message_memory.clone().try_acquire_many_owned(0).expect(IS_OPEN);
        let (stream, address) = Listener::accept(&mut self.listener).await;
        // With Nagle's algorithm a small frame may wait 40 ms. If this fails, it only does.
        stream.set_nodelay(true).ok();
        let deadline = Box::pin(sleep(self.patience));
        (Line { stream, meter: Meter::default(), deadline, memory, _place: place }, address)
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.listener.local_addr()
    }
}

impl Meter {
    pub fn note_socket(&self) {
        self.0.is_socket.store(true, Relaxed);
    }

    /// `bytes` have become a whole message.
    pub fn note_message(&self, bytes: usize) {
        let unfinished = &self.0.unfinished;
        unfinished.store(unfinished.load(Relaxed).saturating_sub(bytes), Relaxed);
    }
}

impl Connected<IncomingStream<'_, Door>> for Meter {
    fn connect_info(stream: IncomingStream<'_, Door>) -> Self {
        stream.io().meter.clone()
    }
}

impl Line {
    fn check_time(&mut self, context: &mut Context<'_>) -> io::Result<()> {
        if !self.meter.0.is_socket.load(Relaxed) && self.deadline.as_mut().poll(context).is_ready()
        {
            return Err(io::ErrorKind::TimedOut.into());
        }
        Ok(())
    }

    fn make_room(&mut self, arrived: usize) -> io::Result<()> {
        let unfinished = self.meter.0.unfinished.fetch_add(arrived, Relaxed) + arrived;
        let lacking = unfinished.saturating_sub(limits::SMALL_MESSAGE + self.memory.num_permits());
        if lacking > 0 {
            let more = self.memory.semaphore().clone().try_acquire_many_owned(lacking as u32);
            self.memory.merge(more.map_err(|_| {
                io::Error::other("the server has no more memory for large messages")
            })?);
        }
        Ok(())
    }
}

impl AsyncRead for Line {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        self.check_time(context)?;
        let before = buffer.filled().len();
        ready!(Pin::new(&mut self.stream).poll_read(context, buffer))?;
        Poll::Ready(self.make_room(buffer.filled().len() - before))
    }
}

impl AsyncWrite for Line {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.check_time(context)?;
        Pin::new(&mut self.stream).poll_write(context, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}

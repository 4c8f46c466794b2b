//! A server on a free port, and blocking clients for it.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpStream};
use std::thread::sleep;
use std::time::{Duration, Instant};

use flate2::read::DeflateDecoder;
use lidka_host::{Host, Settings};
use lidka_web::{Options, Server};
use serde_json::{Value, json};
use tungstenite::client::IntoClientRequest;
use tungstenite::{HandshakeError, Message, WebSocket};

const PATIENCE: Duration = Duration::from_secs(120);

pub struct Fixture {
    pub server: Server,
    host: Host,
}

impl Fixture {
    pub fn new() -> Self {
        Self::with(Options::default())
    }

    pub fn with(options: Options) -> Self {
        let host = Host::start(Settings::default(), None, None);
        let server = Server::start(&host, host.main_board(), &Options { port: 0, ..options });
        Self { server: server.unwrap(), host }
    }

    fn address(&self) -> SocketAddr {
        (Ipv4Addr::LOCALHOST, self.server.address().port()).into()
    }

    pub fn stream(&self) -> Stream {
        let stream = TcpStream::connect(self.address()).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.set_nodelay(true).unwrap();
        Stream(stream)
    }

    /// Opens `/socket?query`, or gives the status with which it was refused.
    pub fn open(&self, query: &str, headers: &[(&'static str, &str)]) -> Result<Socket, u16> {
        let address = format!("ws://{}/socket?{query}", self.address());
        let mut request = address.into_client_request().unwrap();
        for &(name, value) in headers {
            request.headers_mut().insert(name, value.parse().unwrap());
        }
        match tungstenite::client(request, self.stream()) {
            Ok((socket, _)) => Ok(Socket(socket)),
            Err(HandshakeError::Failure(tungstenite::Error::Http(response))) => {
                Err(response.status().as_u16())
            }
            Err(error) => panic!("{error}"),
        }
    }

    pub fn script(&self, query: &str) -> Socket {
        self.open(query, &[]).unwrap()
    }

    pub fn page(&self, query: &str) -> Page {
        let mut socket = self.script(&format!("page=true&{query}"));
        assert_eq!(socket.packet().0["type"], "catalogue");
        let mut page = Page { hello: socket.packet().0, socket, view: json!({}), effects: vec![] };
        page.input(json!({"type": "resize", "width": 200, "height": 100, "density": 1}));
        page
    }

    /// The whole response to a GET.
    pub fn get(&self, path: &str, host: &str) -> String {
        let mut stream = self.stream();
        write!(stream, "GET {path} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n").unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        response
    }
}

impl Drop for Fixture {
    fn drop(&mut self) {
        self.host.shut_down().unwrap();
    }
}

/// A read with a time-out is interrupted when the process is suspended; this one tries again.
pub struct Stream(TcpStream);

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.0.read(buffer) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => self.read(buffer),
            outcome => outcome,
        }
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

pub struct Socket(pub WebSocket<Stream>);

impl Socket {
    pub fn send(&mut self, message: Value) {
        self.0.send(Message::text(message.to_string())).unwrap();
    }

    pub fn receive(&mut self) -> Value {
        serde_json::from_slice(&self.data()).unwrap()
    }

    pub fn ask(&mut self, message: Value) -> Value {
        self.send(message);
        self.receive()
    }

    /// A packet's header and payload.
    pub fn packet(&mut self) -> (Value, Vec<u8>) {
        let mut bytes = Vec::new();
        DeflateDecoder::new(&self.data()[..]).read_to_end(&mut bytes).unwrap();
        let (length, rest) = bytes.split_first_chunk().unwrap();
        let (header, payload) = rest.split_at(u32::from_le_bytes(*length) as usize);
        (serde_json::from_slice(header).unwrap(), payload.to_vec())
    }

    fn data(&mut self) -> Vec<u8> {
        loop {
            let message = self.0.read().unwrap();
            if !message.is_ping() {
                return message.into_data().into();
            }
        }
    }
}

/// What a browser would know.
pub struct Page {
    pub socket: Socket,
    pub hello: Value,
    pub view: Value,
    pub effects: Vec<Value>,
}

impl Page {
    pub fn input(&mut self, input: Value) {
        self.socket.send(json!({"type": "input", "input": input}));
    }

    pub fn act(&mut self, action: &str) {
        self.input(json!({"type": "action", "action": action}));
    }

    /// Asks for an update and takes the next packet.
    pub fn next(&mut self) -> (Value, Vec<u8>) {
        self.socket.send(json!({"type": "ready"}));
        let (header, payload) = self.socket.packet();
        for (name, section) in header["view"].as_object().into_iter().flatten() {
            self.view[name] = section.clone();
        }
        self.effects.extend(header["effects"].as_array().into_iter().flatten().cloned());
        (header, payload)
    }

    pub fn until(&mut self, is_so: impl Fn(&Self) -> bool) {
        while !is_so(self) {
            self.next();
        }
    }

    pub fn until_population(&mut self, population: &str) {
        self.until(|page| page.view["status"]["population"] == population);
    }
}

pub fn eventually<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(outcome) = attempt() {
            return outcome;
        }
        assert!(start.elapsed() < PATIENCE, "it never happened");
        sleep(Duration::from_millis(10));
    }
}

pub fn reset(pattern: &str) -> Value {
    json!({"type": "reset", "pattern": pattern})
}

pub fn request(kind: &str) -> Value {
    json!({"type": kind})
}

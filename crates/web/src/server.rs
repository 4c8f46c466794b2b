//! Starting and stopping, on threads of the server's own.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use lidka_host::{Board, Host};
use tokio::runtime::Runtime;

use crate::access::Keys;
use crate::door::{Door, Meter};
use crate::guard::Guard;
use crate::site::Site;

/// Where to listen, and for how many.
#[derive(Clone, Debug)]
pub struct Options {
    /// An address or name of this machine. Beyond loopback, visitors need a link with a key.
    pub host: String,
    /// 0 takes any free port.
    pub port: u16,
    /// Further names by which visitors may reach the server.
    pub allowed_hosts: Vec<String>,
    /// The most pages and scripts connected at once.
    pub max_clients: usize,
    /// The bytes for large messages. Each client takes as many as its largest, until it leaves.
    pub message_memory: usize,
    /// The time that a connection has to fetch a file or become a socket. A page that is silent
    /// for this long is pinged, and dropped if it stays so as long again.
    pub patience: Duration,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            host: "127.0.0.1".into(),
            port: 4000,
            allowed_hosts: Vec::new(),
            max_clients: 256,
            message_memory: 512 << 20,
            patience: Duration::from_secs(30),
        }
    }
}

/// Why the server did not start.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot listen on {host}, port {port}: {cause}")]
    Listen { host: String, port: u16, cause: io::Error },
    #[error("cannot start the server: {0}")]
    Start(#[from] io::Error),
    #[error("cannot make unguessable links: {0}")]
    Keys(getrandom::Error),
}

impl Error {
    /// Whether another port might do.
    pub fn is_port_taken(&self) -> bool {
        matches!(self, Self::Listen { cause, .. } if cause.kind() == io::ErrorKind::AddrInUse)
    }
}

/// A running server. Dropping it closes every connection, and leaves the boards as they are.
pub struct Server {
    /// Taken when dropped.
    runtime: Option<Runtime>,
    address: SocketAddr,
    url: String,
    watch_url: String,
}

impl Server {
    /// Serves `board` at the root address, and the private boards of `host` by their links.
    /// Returns as soon as the port is open.
    pub fn start(host: &Host, board: Board, options: &Options) -> Result<Self, Error> {
        let name = options.host.trim_matches(['[', ']']);
        let listener = TcpListener::bind((name, options.port)).map_err(|cause| Error::Listen {
            host: name.into(),
            port: options.port,
            cause,
        })?;
        let address = listener.local_addr()?;

        let beyond_loopback = !address.ip().is_loopback();
        let names = options.allowed_hosts.iter().cloned().chain([name.into()]).collect();
        // A proxy that passes on a further name may bring anyone to loopback.
        let keys = if beyond_loopback || !options.allowed_hosts.is_empty() {
            Keys::unguessable().map_err(Error::Keys)?
        } else {
            Keys::for_loopback()
        };
        let public = SocketAddr::new(reachable(address.ip()), address.port());
        let link = |key: &str| match key {
            "" => format!("http://{public}/"),
            key => format!("http://{public}/?key={key}"),
        };
        let (url, watch_url) = (link(&keys.edit), link(&keys.watch));

        let site = Arc::new(Site::new(host.clone(), board, keys, options));
        let router = site.router(Guard { beyond_loopback, names });
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .thread_name("lidka-web")
            .enable_all()
            .build()?;
        listener.set_nonblocking(true)?;
        let _entered = runtime.enter();
        let door = Door::new(tokio::net::TcpListener::from_std(listener)?, options);
        let service = router.into_make_service_with_connect_info::<Meter>();
        runtime.spawn(axum::serve(door, service).into_future());
        Ok(Self { runtime: Some(runtime), address, url, watch_url })
    }

    /// The address and port that were bound.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// The link that edits the board.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// The link that only watches it.
    pub fn watch_url(&self) -> &str {
        &self.watch_url
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}

/// An address for a link: "every interface" is none that a visitor could type.
fn reachable(bound: IpAddr) -> IpAddr {
    if !bound.is_unspecified() {
        return bound;
    }
    let loopback =
        if bound.is_ipv4() { Ipv4Addr::LOCALHOST.into() } else { Ipv6Addr::LOCALHOST.into() };
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    interfaces
        .iter()
        .filter(|interface| interface.is_oper_up())
        .filter(|interface| !interface.is_loopback() && !interface.is_link_local())
        .map(|interface| interface.ip())
        .find(|address| address.is_ipv4() == bound.is_ipv4())
        .unwrap_or(loopback)
}

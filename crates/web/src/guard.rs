//! Keeps other web sites out.
//!
//! A browser lets any site open a WebSocket to a loopback address, and lets a site that
//! controls its own DNS pass for this server. The first shows in `Origin`, the second in `Host`.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use crate::refusal::Refusal;

const SECURITY_HEADERS: [(header::HeaderName, &str); 3] = [
    (
        header::CONTENT_SECURITY_POLICY,
        // Only notebooks on the viewer's own machine may put the page in a frame.
        "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; \
         form-action 'none'; frame-ancestors 'self' localhost:* 127.0.0.1:* vscode-webview: \
         vscode-file:",
    ),
    // The address holds the key to a board.
    (header::REFERRER_POLICY, "no-referrer"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
];

/// The names under which this server may be reached.
pub(crate) struct Guard {
    pub beyond_loopback: bool,
    pub names: Vec<String>,
}

impl Guard {
    fn check(&self, headers: &HeaderMap) -> Result<(), Refusal> {
        let host = headers.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or("");
        if !host.parse::<Authority>().is_ok_and(|authority| self.is_ours(authority.host())) {
            return Err(Refusal::ForeignHost);
        }
        match headers.get(header::ORIGIN) {
            Some(origin) if !is_origin_of(origin, host) => Err(Refusal::ForeignOrigin),
            _ => Ok(()),
        }
    }

    /// Any port will do, so that tunnels work.
    fn is_ours(&self, name: &str) -> bool {
        let is_named = |ours: &str| name.eq_ignore_ascii_case(ours);
        match name.trim_matches(['[', ']']).parse::<IpAddr>() {
            Ok(address) => self.beyond_loopback || address.is_loopback(),
            Err(_) => is_named("localhost") || self.names.iter().any(|ours| is_named(ours)),
        }
    }
}

fn is_origin_of(origin: &HeaderValue, host: &str) -> bool {
    let Some((scheme, authority)) = origin.to_str().ok().and_then(|text| text.split_once("://"))
    else {
        return false;
    };
    matches!(scheme, "http" | "https") && authority.eq_ignore_ascii_case(host)
}

/// Refuses foreign requests, and adds the security headers to every response.
pub(crate) async fn protect(
    State(guard): State<Arc<Guard>>,
    request: Request,
    next: Next,
) -> Response {
    let mut response = match guard.check(request.headers()) {
        Ok(()) => next.run(request).await,
        Err(refusal) => refusal.into_response(),
    };
    for (name, value) in SECURITY_HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    // Only a socket may stay connected, so a browser must not count on a second request.
    response.headers_mut().entry(header::CONNECTION).or_insert(HeaderValue::from_static("close"));
    response
}

//! Why a request is turned away.

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};

/// The page shows these words to the visitor.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("lidka does not answer to this host name. To allow it, serve with --allow-host NAME.")]
    ForeignHost,
    #[error("lidka does not take requests from other web sites.")]
    ForeignOrigin,
    #[error("This link does not open the board. Ask for a new one: links end with their server.")]
    WrongKey,
    #[error("There is no such board.")]
    NoSuchBoard,
    #[error("The server has as many visitors as it allows.")]
    Full,
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let status = match self {
            Self::ForeignHost | Self::ForeignOrigin | Self::WrongKey => StatusCode::FORBIDDEN,
            Self::NoSuchBoard => StatusCode::NOT_FOUND,
            Self::Full => StatusCode::SERVICE_UNAVAILABLE,
        };
        (status, self.to_string()).into_response()
    }
}

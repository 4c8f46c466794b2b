//! The shared page and its server.

//! The editor as pure state: boards, viewers, timeline and actions.

pub mod protocol;

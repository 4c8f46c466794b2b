//! Frames and pictures of patterns.

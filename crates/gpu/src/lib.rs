//! Bounded boards on any GPU.

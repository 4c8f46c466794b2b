//! Giving freed memory back to the system.
#![allow(unsafe_code)]

/// glibc keeps tens of megabytes of what is freed, which HashLife's own mappings cannot reuse.
pub fn trim() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it may be called at any time, and touches only memory that is free.
    unsafe {
        libc::malloc_trim(0);
    }
}

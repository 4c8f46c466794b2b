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

/// From now on, has large blocks go back as they are freed. Otherwise glibc keeps up to 64 MB of
/// them for each thread, where [`trim`] cannot reach.
pub fn return_large_blocks() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it may be called at any time, and changes only where blocks come from and go.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 1 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 2 << 20);
    }
}

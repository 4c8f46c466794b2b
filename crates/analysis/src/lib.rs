//! Identification, object separation and censuses.

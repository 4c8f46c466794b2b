//! Reproducible, resumable soup searches.

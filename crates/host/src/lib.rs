//! Runs sessions: workers, clock, supervision and autosave.

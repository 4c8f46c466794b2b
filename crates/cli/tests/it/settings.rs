//! `lidka settings`.

//! `lidka run`.

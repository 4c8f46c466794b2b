//! `lidka usage`.

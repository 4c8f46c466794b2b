//! `lidka analysis`.

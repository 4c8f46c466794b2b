//! `lidka render`.

//! `lidka serve`.

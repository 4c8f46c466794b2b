//! Engines that advance a world, and the automatic choice among them.

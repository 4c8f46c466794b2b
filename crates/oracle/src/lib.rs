//! A naive stepper and test strategies, for tests only.

//! Stands in for machine code on processors that have no encoder.

use crate::{Logic, Rows};

#[derive(Debug)]
pub enum Native {}

impl Native {
    pub fn new(_: impl Logic, _lanes: usize) -> Option<Self> {
        None
    }

    pub fn step_row(&self, _rows: [&[u32]; 3], _results: &mut [u32]) {
        match *self {}
    }

    pub fn step_strip<'a>(&self, _rows: &'a mut [u32]) -> &'a mut [u32] {
        match *self {}
    }

    pub fn step_six<V: Rows>(&self, _rows: [V; 6]) -> [V; 4] {
        match *self {}
    }
}

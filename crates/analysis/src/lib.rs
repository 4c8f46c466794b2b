//! What a pattern is, and what it leaves behind.
//!
//! [`identify`] names a whole pattern. [`census`] runs one until it settles and lists its objects
//! as Catagolue would. Everything that runs a pattern ends early when its [`Stop`] asks.
//!
//! ```
//! use lidka_analysis::{Kind, Stop, census, identify};
//!
//! let glider = lidka_formats::read(b"bo$2bo$3o!")?.world;
//! let identity = identify(&glider, &Stop::new())?;
//! assert_eq!(identity.kind, Kind::Spaceship);
//! assert_eq!(identity.speed.as_deref(), Some("c/4 diagonal"));
//!
//! let r_pentomino = lidka_formats::read(b"b2o$2o$bo!")?.world;
//! let ash = census(&r_pentomino, &Stop::new())?;
//! assert_eq!(ash.world.generation, 1103u32.into());
//! assert_eq!((&*ash.entries[0].apgcode, ash.entries[0].places.len()), ("xs4_33", 8));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod apgcode;
mod bounded;
mod catalogue;
mod census;
mod clusters;
mod encounter;
mod error;
mod growth;
mod identify;
mod matching;
mod names;
mod objects;
mod orbit;
mod periodicity;
mod run;
mod settle;
mod shape;
mod source;
mod split;
mod stepper;

pub use census::{Census, Entry, census, census_with};
pub use error::{Error, Result};
pub use identify::{Identity, Kind, identify, identify_with};
pub use lidka_engines::Stop;
pub use matching::{Needle, find, replace};
pub use names::common_name;
pub use objects::{components, object_at};
pub use orbit::Motion;
pub use periodicity::periodicity;
pub use run::population_series;

/// The parts of a census, for searches that run patterns in their own way.
pub mod ash {
    pub use crate::catalogue::{Catalogue, Form, Object, Survey, Unknowns};
    pub use crate::encounter::next_encounter;
    pub use crate::growth::{Growth, UNIDENTIFIED};
    pub use crate::orbit::Orbit;
    pub use crate::settle::{Ash, Limits, settle};
    pub use crate::shape::{Rect, Shape};
}

//! The editor as pure state, with no clock, thread or file.
//!
//! A [`Session`] is one universe with its timeline and undo history. Each client looks at it
//! through a [`Viewer`], which turns [`protocol::Input`] into edits. A session computes no
//! generation itself: it issues an [`Order`], and whoever runs it delivers the result.
//!
//! ```
//! use lidka_pattern::{Pattern, World};
//! use lidka_rules::Rule;
//! use lidka_session::protocol::{Action, Button, Input};
//! use lidka_session::{Session, Speed, Viewer};
//!
//! let empty = World::new(Pattern::empty(), Rule::life());
//! let mut session = Session::new(empty.into(), Speed::default(), 64 << 20);
//! let mut viewer = Viewer::new(20.0, true);
//! let click = Input::PointerDown { x: 50.0, y: 50.0, button: Button::Primary, shift: false };
//! for input in [Input::Resize { width: 400, height: 300, density: 1.0 }, click] {
//!     viewer.input(input, &mut session).unwrap();
//! }
//! assert_eq!(session.world().pattern.population(), 1u8.into());
//!
//! viewer.input(Action::Step.into(), &mut session).unwrap();
//! assert_eq!(session.order().unwrap().by, 1u8.into());
//! ```

pub mod editing;
mod fill;
mod link;
pub mod protocol;
mod session;
mod speed;
mod timeline;
pub mod universe;
mod viewer;

use std::fmt;

pub use link::{Link, Moment};
pub use session::{Edit, Gesture, Order, Paper, Session, USUAL_ROOM};
pub use speed::Speed;
pub use timeline::Checkpoint;
pub use viewer::{Clip, Forecast, Preferences, Trial, Viewer};

/// Why something was not done, in words for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal(pub String);

pub type Result<T = (), E = Refusal> = std::result::Result<T, E>;

impl Refusal {
    pub fn new(text: impl Into<String>) -> Self {
        Self(text.into())
    }

    pub fn watching() -> Self {
        Self::new("You can only watch this board. Fork it for a copy of your own.")
    }
}

impl<E: std::error::Error> From<E> for Refusal {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

/// A float near `number` that is finite, since JSON has no infinity.
fn roughly(number: &num_bigint::BigUint) -> f64 {
    num_traits::ToPrimitive::to_f64(number).unwrap_or(f64::MAX).min(1e300)
}

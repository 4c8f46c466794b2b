//! Frames and pictures of patterns: the one renderer behind window, page, PNG, SVG and GIF.
//!
//! A [`Camera`] says what is in view, and a [`Renderer`] turns that part of a world into a
//! [`Frame`]: one byte a cell in each layer, and shapes on top. The time this takes depends on the
//! pixels, never on the cells. Pixels are device pixels, with y growing downward.
//!
//! ```
//! use lidka_pattern::{Pattern, World};
//! use lidka_render::{Camera, Look, Renderer};
//! use lidka_rules::Rule;
//!
//! let blinker = World::new(Pattern::from_points([(0, 0), (1, 0), (2, 0)]), Rule::life());
//! let camera = Camera::new(640, 480, 20.0);
//! let frame = Renderer::default().render(&blinker, &camera, &Look::default());
//! assert_eq!(frame.layers[0].values.iter().filter(|&&state| state == 1).count(), 3);
//! ```

mod ages;
mod bitmap;
mod camera;
#[cfg(feature = "film")]
mod film;
mod frame;
mod grid;
mod lattice;
mod magnify;
mod neighbours;
mod picture;
mod renderer;
mod sample;
#[cfg(feature = "film")]
mod storyboard;
mod svg;
mod theme;
mod thumbnail;

pub use camera::{Camera, LONGEST_SIDE};
#[cfg(feature = "film")]
pub use film::{Film, MOST_FRAMES, gif, gif_with};
pub use frame::{Frame, Layer, Mark, Placement, Shape};
pub use neighbours::{Outlook, outlook};
pub use picture::{Picture, png};
pub use renderer::Renderer;
pub use svg::svg;
pub use theme::{Colouring, Look, Rgba, Theme, legend, state_colours};
pub use thumbnail::{Thumbnail, thumbnail};

/// Why a picture could not be made.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the view is not written as x_y_level_scale")]
    NotAView,
    #[error("the cell size must be a positive number of pixels, at most 256")]
    CellSize,
    #[error(
        "a picture may have {LONGEST_SIDE} pixels a side and {} million in all: \
         choose a smaller size or cell size",
        picture::MOST_PIXELS >> 20
    )]
    TooLarge,
    #[error("cannot encode the PNG: {0}")]
    Png(#[from] png::EncodingError),
    #[cfg(feature = "film")]
    #[error("a GIF has from 1 to {MOST_FRAMES} frames")]
    FrameCount,
    #[cfg(feature = "film")]
    #[error("the step between frames must be at least one generation")]
    NoStep,
    #[cfg(feature = "film")]
    #[error("a GIF may have {} million pixels in all: choose fewer or smaller frames", film::MOST_PIXELS >> 20)]
    TooLong,
    #[cfg(feature = "film")]
    #[error("the GIF was cancelled")]
    Stopped,
    #[cfg(feature = "film")]
    #[error("cannot encode the GIF: {0}")]
    Gif(#[from] gif::EncodingError),
    #[cfg(feature = "film")]
    #[error(transparent)]
    Engine(#[from] lidka_engines::EngineError),
    #[cfg(feature = "film")]
    #[error(transparent)]
    Analysis(#[from] lidka_analysis::Error),
}

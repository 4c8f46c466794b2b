//! The desktop window.
//!
//! It knows nothing of Life or of editing: it sends what the user does to a board, and paints the
//! view and the frame that come back. Menus, keys, palette and help all come from the action table.
//!
//! ```no_run
//! use lidka_desktop::Options;
//! use lidka_host::{Host, Settings};
//!
//! let host = Host::start(Settings::default(), None, None);
//! lidka_desktop::run(&host, Options::default())?;
//! # Ok::<(), lidka_desktop::Error>(())
//! ```

mod board;
mod desk;
mod dialogs;
mod floating;
mod input;
mod keys;
mod notices;
mod pickers;
mod plot;
mod sharing;
mod side;
mod style;
mod top_bar;
mod transport;
mod widgets;
mod window;

use eframe::egui::ViewportBuilder;
use lidka_host::Host;

pub use eframe::Error;
pub use sharing::{Reach, Serve, Served};
pub use window::Window;

/// What the window needs besides a host.
#[derive(Default)]
pub struct Options {
    /// Serves a board to browsers. Without it, the Share action says that this build cannot.
    pub serve: Option<Serve>,
    /// Ask for paths in the window itself, rather than in the system's file dialogs.
    pub typed_paths: bool,
}

/// Shows the host's main board until the window is closed. Call it on the main thread.
pub fn run(host: &Host, options: Options) -> Result<(), Error> {
    let icon = eframe::icon_data::from_png_bytes(include_bytes!("../../../assets/lidka.png"));
    let viewport = ViewportBuilder::default()
        .with_title("lidka")
        .with_app_id("lidka")
        .with_inner_size([1280.0, 800.0])
        .with_min_inner_size([720.0, 480.0])
        .with_icon(icon.expect("the icon is a PNG"));
    // Dithering would speckle the cells' flat colours.
    let native = eframe::NativeOptions { viewport, dithering: false, ..Default::default() };
    let board = host.main_board();
    eframe::run_native(
        "lidka",
        native,
        Box::new(|start| Ok(Box::new(Window::new(&start.egui_ctx, &board, options)))),
    )
}

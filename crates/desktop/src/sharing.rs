//! Serving the window's board to browsers. The server itself is the caller's.

use std::any::Any;

use lidka_host::Board;

/// Who can reach a shared board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    ThisComputer,
    /// Whoever is on the same network and has a link.
    Network,
}

/// A board that is being served.
pub struct Served {
    pub edit_url: String,
    pub watch_url: String,
    /// Dropping this stops the server.
    pub server: Box<dyn Any>,
}

/// Starts a server on a board, or says why it cannot.
pub type Serve = Box<dyn FnMut(Board, Reach) -> Result<Served, String>>;

pub(crate) struct Sharing {
    serve: Option<Serve>,
    pub current: Option<Share>,
}

pub(crate) struct Share {
    pub served: Served,
    pub reach: Reach,
    board: Board,
}

impl Share {
    /// A link that opens `fragment` on a private board, and gives no right to edit the shared one.
    pub fn link(&self, fragment: &str) -> String {
        format!("{}#{fragment}", self.served.watch_url)
    }
}

impl Sharing {
    pub fn new(serve: Option<Serve>) -> Self {
        Self { serve, current: None }
    }

    /// Serves `board` in place of any other. With no `reach`, that stays as it was.
    pub fn start(&mut self, board: Board, reach: Option<Reach>) -> Result<&Share, String> {
        let reach =
            reach.or(self.current.as_ref().map(|share| share.reach)).unwrap_or(Reach::ThisComputer);
        // The old server goes first, so that the new one can have its port.
        let kept = self
            .current
            .take()
            .filter(|share| share.reach == reach && share.board.id() == board.id());
        let share = match kept {
            Some(share) => share,
            None => {
                let serve =
                    self.serve.as_mut().ok_or("This lidka was built without the page's server.")?;
                Share { served: serve(board.clone(), reach)?, reach, board }
            }
        };
        Ok(self.current.insert(share))
    }

    /// [`Share::link`], on whatever is being served or else on `board`.
    pub fn link(&mut self, board: Board, fragment: &str) -> Result<String, String> {
        let board = self.current.as_ref().map_or(board, |share| share.board.clone());
        Ok(self.start(board, None)?.link(fragment))
    }
}

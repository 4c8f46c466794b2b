//! Sessions and viewers alone, with the oracle as their engine.

mod fill;
mod forecast;
mod protocol;
mod timeline;

use lidka_session::{Checkpoint, Session, Speed};

const PLENTY: usize = 1 << 30;

fn session(name: &str, memory: usize) -> Session {
    Session::new(
        lidka_formats::Loader::default().resolve_name(name).unwrap(),
        Speed::default(),
        memory,
    )
}

/// Carries out the session's orders, and gives the generations that this took.
fn work(session: &mut Session) -> u32 {
    let mut computed = 0;
    while let Some(order) = session.order() {
        let by = u32::try_from(order.by).unwrap();
        session.deliver(order.epoch, Checkpoint::new(lidka_oracle::advance(&order.from, by)));
        computed += by;
    }
    computed
}

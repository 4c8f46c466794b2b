//! Engines that panic.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use lidka_engines::{Engine, EngineError, Options, Stats, Stop};
use lidka_host::protocol::Level;
use lidka_host::{Role, Settings};
use lidka_pattern::{BigUint, World};

use crate::user::{User, host, library};

const FATAL_GENERATION: u32 = 40;

/// A real engine, one of whose workers panics after passing [`FATAL_GENERATION`].
struct Faulty {
    engine: Box<dyn Engine>,
    options: Options,
    panics_left: Arc<AtomicUsize>,
}

impl Engine for Faulty {
    fn load(&mut self, world: &World) -> Result<(), EngineError> {
        self.engine.load(world)
    }

    fn advance(&mut self, by: &BigUint, stop: &Stop) -> Result<BigUint, EngineError> {
        let done = self.engine.advance(by, stop)?;
        let take_one = || {
            self.panics_left
                .fetch_update(Ordering::Relaxed, Ordering::Relaxed, |left| left.checked_sub(1))
        };
        if self.engine.snapshot()?.generation > FATAL_GENERATION.into() && take_one().is_ok() {
            self.options.pool().expect("two threads").install(|| panic!("a tile went wrong"));
        }
        Ok(done)
    }

    fn snapshot(&mut self) -> Result<World, EngineError> {
        self.engine.snapshot()
    }

    fn stats(&self) -> Stats {
        self.engine.stats()
    }
}

/// A user who has drawn on a pattern at generation 10, and what that must become.
fn drawn_on(panics: usize) -> (User, World) {
    let panics_left = Arc::new(AtomicUsize::new(panics));
    let settings = Settings {
        evolution_rate: Duration::from_millis(1),
        engine: Options { threads: 2, ..Options::default() },
        new_engine: Arc::new(move |options| {
            let engine = lidka_engines::new_engine(options)?;
            Ok(Box::new(Faulty {
                engine,
                options: options.clone(),
                panics_left: Arc::clone(&panics_left),
            }))
        }),
        ..Settings::default()
    };
    let mut user = User::join(&host(settings).main_board(), Role::Edit);
    user.open("r-pentomino");
    user.go_to("10");
    user.drag((8, -3), (8, 4));
    let drawn = user.world();
    assert_ne!(drawn, lidka_oracle::advance(&library("r-pentomino"), 10));
    (user, drawn)
}

fn undisturbed(drawn: &World, reached: &World) -> World {
    lidka_oracle::advance(drawn, (&reached.generation - &drawn.generation).try_into().unwrap())
}

#[test]
fn a_panic_in_mid_run_changes_no_cell() {
    let (mut user, drawn) = drawn_on(2);
    let mut other = User::join(&user.client.board(), Role::Watch);
    user.press("Enter");
    user.wait_until("the run to pass the fault", |user| user.view.status.position > 80.0);
    user.press("Enter");
    assert_eq!(user.world(), undisturbed(&drawn, &user.world()));

    other.poll();
    assert!(other.take_notice(Level::Warning).unwrap().contains("restarted from generation 40"));
    assert_eq!(other.view.engine.restarts, ["After generation 40: a tile went wrong"; 2]);
}

#[test]
fn a_panic_that_recurs_pauses_the_board_and_loses_nothing() {
    let (mut user, drawn) = drawn_on(3);
    user.client.send(lidka_host::protocol::Action::Run);
    user.wait_until("the pause", |user| !user.view.status.running);
    assert!(user.take_notice(Level::Error).unwrap().contains("keeps failing: a tile went wrong"));
    assert_eq!(user.world(), lidka_oracle::advance(&drawn, FATAL_GENERATION - 10));

    user.go_to("100");
    assert_eq!(user.world(), lidka_oracle::advance(&drawn, 90));
}

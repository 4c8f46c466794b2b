use lidka_pattern::{BigRect, Combine, Pattern, Transform, World};
use lidka_session::protocol::{Action, Input};
use lidka_session::{Checkpoint, Session, Viewer};

use crate::{PLENTY, session, work};

fn go_to(session: &mut Session, generation: u32) -> u32 {
    session.go_to("jump", generation.into());
    work(session)
}

fn add_block(session: &mut Session, x: i64) {
    let block = Pattern::filled(&BigRect::new(x, -200, 2u8, 2u8), 1);
    session.edit("drawing", session.world().pattern.combine(&block, Combine::Or)).unwrap();
}

#[test]
fn a_thinned_timeline_keeps_its_budget_and_every_generation() {
    const MEMORY: usize = 200_000;
    let mut session = session("glider", MEMORY);
    let mut history: Vec<World> = Vec::new();
    for generation in 0..500 {
        go_to(&mut session, generation);
        if generation % 100 == 50 {
            add_block(&mut session, generation.into());
        }
        history.push(session.world().clone());
        assert!(session.memory_used() <= MEMORY);
    }
    assert_eq!(go_to(&mut session, 498), 0, "a recent generation was not kept");
    let mut recomputed = 0;
    for generation in [0, 49, 50, 51, 333, 149, 7, 499, 250] {
        recomputed += go_to(&mut session, generation);
        assert_eq!(session.world(), &history[generation as usize]);
    }
    assert!(recomputed > 0, "nothing had been thinned");
}

#[test]
fn edits_beyond_the_budget_merge_but_the_start_and_the_present_stay() {
    const MEMORY: usize = 100_000;
    let mut session = session("glider", MEMORY);
    let start = session.world().clone();
    for generation in 1..=100 {
        go_to(&mut session, generation);
        add_block(&mut session, 40 * i64::from(generation % 8));
    }
    let present = session.world().clone();
    for generation in (0..=100).rev() {
        go_to(&mut session, generation);
        assert!(session.memory_used() <= MEMORY);
    }
    assert_eq!(session.world(), &start);
    go_to(&mut session, 100);
    assert_eq!(session.world(), &present);
}

#[test]
fn a_result_from_before_an_edit_is_dropped() {
    let mut session = session("glider", PLENTY);
    session.go_to("jump", 8u8.into());
    let stale = session.order().unwrap();
    add_block(&mut session, 0);
    assert!(!session.still_wants(&stale));
    session.deliver(stale.epoch, Checkpoint::new(lidka_oracle::advance(&stale.from, 8)));
    assert_eq!(session.status().generation, "0");
    work(&mut session);
    assert_eq!((&*session.status().generation, &*session.status().population), ("8", "9"));
}

#[test]
fn a_run_stops_at_the_generation_of_death_whatever_its_step() {
    for level in [0, 8, 11, 15, 17] {
        let mut session = session("diehard", PLENTY);
        let mut viewer = Viewer::new(20.0, true);
        for input in [Input::SetSpeed { level }, Action::Run.into()] {
            viewer.input(input, &mut session).unwrap();
        }
        while session.is_running() {
            session.tick(&1u8.into());
            work(&mut session);
        }
        assert_eq!(
            (&*session.status().generation, session.plot().generations.last()),
            ("130", Some(&130.0))
        );
    }
}

#[test]
fn groundwork_makes_steps_back_free_after_a_jump() {
    let mut session = session("r-pentomino", PLENTY);
    go_to(&mut session, 60);
    while let Some(order) = session.groundwork() {
        let reached = lidka_oracle::advance(&order.from, order.by.try_into().unwrap());
        session.deliver(order.epoch, Checkpoint::new(reached));
    }
    assert_eq!(session.status().generation, "60");
    assert_eq!([59, 58, 57, 56].map(|generation| go_to(&mut session, generation)), [0; 4]);
}

#[test]
fn a_long_plot_stays_small_and_keeps_its_peak() {
    let mut session = session("diehard", PLENTY);
    let mut peak = 0;
    for generation in 0..3000 {
        go_to(&mut session, generation);
        peak = peak.max(session.status().population.parse().unwrap());
    }
    let plot = session.plot();
    assert!(plot.generations.len() < 1000 && plot.generations.is_sorted());
    assert_eq!((plot.generations[0], plot.generations.last()), (0.0, Some(&2999.0)));
    assert_eq!(session.status().peak, u32::to_string(&peak));
}

#[test]
fn a_peak_is_marked_while_a_higher_one_may_have_been_skipped() {
    let mut session = session("diehard", PLENTY);
    go_to(&mut session, 130);
    assert_eq!(session.status().peak, "7+");
    for generation in 1..1500 {
        go_to(&mut session, generation);
    }
    assert_eq!(session.status().peak, "40");
    assert_eq!(session.plot().ends, ["0", "1,499"]);

    go_to(&mut session, 1000);
    add_block(&mut session, 0);
    assert_eq!(session.status().peak, "40", "an edit after the peak");
    session.reset();
    assert_eq!(session.status().peak, "7");
    session.undo();
    assert_eq!(session.status().peak, "40");

    go_to(&mut session, 50);
    add_block(&mut session, 0);
    assert!(session.status().peak.ends_with('+'), "the samples before this edit were thinned");
}

#[test]
fn an_edit_is_charged_only_for_what_it_changes() {
    let mut session = session("empty", PLENTY);
    let scattered = Pattern::from_points((0..10_000).map(|at| (at % 100 * 32, at / 100 * 32)));
    let whole = scattered.heap_bytes();
    session.edit("drawing", scattered).unwrap();
    assert!(session.memory_used().abs_diff(whole) < whole / 100);
    add_block(&mut session, 0);
    assert!(session.memory_used().abs_diff(whole) < whole / 100);
    session.edit("flip", session.world().pattern.transformed(Transform::FlipX)).unwrap();
    assert!(session.memory_used().abs_diff(2 * whole) < whole / 50);
}

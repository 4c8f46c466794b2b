//! Times 1920 x 1080 frames at every zoom, of a file or else of a 4096 x 4096 soup.
//!
//!     cargo run --release -p lidka-render --example frames [FILE]

use std::hint::black_box;
use std::path::PathBuf;
use std::time::Instant;

use lidka_pattern::{BigPoint, Leaf, Pattern, World};
use lidka_render::{Camera, Colouring, Look, Renderer, Theme};
use lidka_rules::Rule;
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

const REPEATS: usize = 9;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let world = match std::env::args_os().nth(1).map(PathBuf::from) {
        Some(path) => lidka_formats::Loader::installed().open(&path)?.world,
        None => soup(),
    };
    let bounds = world.pattern.bounds().ok_or("the pattern is empty")?;
    let plain = Look::default();
    let looks = [
        (plain, false),
        (Look { theme: Theme::Age, ..plain }, false),
        (Look { colouring: Colouring::Neighbours, ..plain }, false),
        (Look { colouring: Colouring::Teaching, ..plain }, false),
        (plain, true),
    ];
    println!("{} cells; median milliseconds a frame", world.pattern.population());
    println!(
        "{:>9} {:>9} {:>9} {:>9} {:>9} {:>9}",
        "zoom", "states", "age", "counts", "teaching", "hexagons"
    );
    for zoom in (-10..=5).rev().chain([-20, -100]) {
        let mut camera = Camera::new(1920, 1080, f64::from(zoom).exp2());
        camera.centre_on_rect(&bounds);
        print!("{:>9}", camera.zoom_label());
        for (look, hexagonal) in &looks {
            camera.set_hexagonal(*hexagonal);
            print!(" {:>9.2}", milliseconds(&world, &camera, look));
        }
        println!();
    }
    let mut camera = Camera::new(1600, 1200, 4.0);
    camera.centre_on_rect(&bounds);
    println!("400 x 300 cells: {:.3}", milliseconds(&world, &camera, &plain));
    Ok(())
}

fn milliseconds(world: &World, camera: &Camera, look: &Look) -> f64 {
    let mut renderer = Renderer::default();
    let mut times = [(); REPEATS].map(|()| {
        let started = Instant::now();
        black_box(renderer.render(world, camera, look));
        started.elapsed()
    });
    times.sort();
    times[REPEATS / 2].as_secs_f64() * 1000.0
}

fn soup() -> World {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut leaf = || Leaf::from_plane(std::array::from_fn(|_| random.next_u32()));
    let leaves = (0..128 * 128).map(|index| (index % 128, index / 128, leaf()));
    World::new(Pattern::from_leaves(&BigPoint::ZERO, leaves), Rule::life())
}

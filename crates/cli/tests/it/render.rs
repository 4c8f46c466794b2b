//! `lidka render`.

use std::fs::File;
use std::io::BufReader;

use crate::support::{Sandbox, assert_has};

/// The palette indices of each frame of a GIF made at one pixel a cell, so that 1 is a live cell.
fn gif_frames(arguments: &str) -> Vec<Vec<u8>> {
    gif_frames_in(&Sandbox::new(), arguments)
}

fn gif_frames_in(sandbox: &Sandbox, arguments: &str) -> Vec<Vec<u8>> {
    sandbox.stdout(&format!("render {arguments} -o out.gif --cell-size 1"));
    let decoder = gif::Decoder::new(File::open(sandbox.path("out.gif")).unwrap()).unwrap();
    assert_eq!(decoder.repeat(), gif::Repeat::Infinite);
    decoder.into_iter().map(|frame| frame.unwrap().buffer.into_owned()).collect()
}

fn population(pixels: &[u8]) -> usize {
    pixels.iter().filter(|&&index| index == 1).count()
}

fn populations(arguments: &str) -> Vec<usize> {
    gif_frames(arguments).iter().map(|frame| population(frame)).collect()
}

#[test]
fn a_gif_closes_on_the_period() {
    assert_eq!(populations("pulsar"), [48, 56, 72]);
    assert_eq!(populations("pulsar --gens 1 --step 2"), [56, 48, 72]);
    assert_eq!(populations("block"), [4]);
}

#[test]
fn a_gif_follows_a_spaceship() {
    assert_eq!(populations("glider"), [5; 4]);
    let frames = gif_frames("xq4_6frc --frames 41");
    assert_eq!(frames[40], frames[0]);
    assert_ne!(frames[1], frames[0]);
}

#[test]
fn a_gun_starts_with_its_stream_already_at_the_edge() {
    let frames = gif_frames("gosper-glider-gun");
    assert_eq!(frames.len(), 30);
    assert!(population(&frames[0]) > 36);
    let changed = |a: &[u8], b: &[u8]| a.iter().zip(b).filter(|(a, b)| a != b).count();
    let most = frames.windows(2).map(|pair| changed(&pair[0], &pair[1])).max().unwrap();
    assert!(changed(&frames[29], &frames[0]) <= most, "the loop jumps");
}

#[test]
fn a_pattern_that_dies_is_filmed_to_its_end() {
    let populations = populations("diehard");
    assert_eq!((populations.len(), &populations[129..]), (131, &[2, 0][..]));
}

#[test]
fn ages_and_trails_loop_too() {
    let frames = gif_frames("blinker --theme age --frames 4");
    assert_eq!((&frames[0], &frames[1]), (&frames[2], &frames[3]));
}

#[test]
fn a_png_shows_the_generation_asked_for() {
    let sandbox = Sandbox::new();
    let report =
        sandbox.json("render r-pentomino --gens 1103 -o ash.PNG --cell-size 1 --size 600x600");
    assert_eq!(report["generation"], 1103);
    let file = BufReader::new(File::open(sandbox.path("ash.PNG")).unwrap());
    let mut pixels = vec![0; 600 * 600];
    png::Decoder::new(file).read_info().unwrap().next_frame(&mut pixels).unwrap();
    assert_eq!(population(&pixels), 116);
}

#[test]
fn an_svg_takes_the_options_for_looks() {
    let sandbox = Sandbox::new();
    sandbox.stdout("render blinker -o lesson.svg --light --colour teaching --region -5,-5,10,10");
    let svg = sandbox.read("lesson.svg");
    assert_has(&svg, r##"<rect width="240" height="240" fill="#ffffff"/>"##);
    assert_eq!(svg.matches(">3</text>").count(), 2);
}

#[test]
fn what_cannot_be_drawn_is_refused_and_leaves_no_file() {
    let sandbox = Sandbox::new();
    for (arguments, status, cause) in [
        ("-o out.jpg", 1, ".png, .svg or .gif"),
        ("-o out.png --frames 3", 2, "for a .gif"),
        ("-o out.gif --frames 0", 1, "from 1 to"),
        ("-o out.gif --step 0", 1, "at least one generation"),
        ("-o out.png --size 99999x10", 1, "pixels a side"),
        ("-o out.png --size 100", 2, "1920x1080"),
        ("-o out.png --region 0,0,0,5", 2, "at least 1"),
    ] {
        assert_has(&sandbox.stderr(&format!("render glider {arguments}"), status), cause);
    }
    assert!(["out.jpg", "out.png", "out.gif"].iter().all(|name| !sandbox.path(name).exists()));
}

#[test]
fn a_gif_of_a_large_oscillator_closes_too() {
    let sandbox = Sandbox::new();
    sandbox.write("blinkers.rle", format!("{}5$", "3o2b".repeat(200)).repeat(200) + "!");
    assert_eq!(gif_frames_in(&sandbox, "blinkers.rle").len(), 2);
}

//! Zips, images, and the places where a rule file may be.

use std::fs;
use std::io::{Cursor, Write};

use lidka_formats::{ErrorKind, Loader, read};
use lidka_pattern::Pattern;
use tempfile::tempdir;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::support::{FALL_RULE, GLIDER_RLE, assert_says, document, glider_at};

const SAND: &str = "x = 1, y = 1, rule = Fall\nB!";

fn zip(members: &[(&str, &str)]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in members {
        writer.start_file(*name, SimpleFileOptions::default()).unwrap();
        writer.write_all(text.as_bytes()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn png(width: u32, colour: png::ColorType, pixels: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let height = (pixels.len() / colour.samples()) as u32 / width;
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(colour);
    encoder.write_header().unwrap().write_image_data(pixels).unwrap();
    bytes
}

#[test]
fn a_zip_opens_as_its_one_pattern_with_its_rule() {
    let bundle = zip(&[
        ("README.txt", "Hello"),
        ("picture.png", ""),
        ("__MACOSX/._sand.rle", ""),
        ("demo/SAND.RLE", SAND),
        ("rules/Fall.rule", FALL_RULE),
    ]);
    assert_eq!(document(&bundle).world.rule.to_string(), "Fall");
    assert_says(read(&bundle[..bundle.len() - 30]), "zip data is damaged");
    assert_says(read(&zip(&[("run.lua", "")])), "holds no pattern");
    assert_says(read(&zip(&[("bad.rle", "x = 1, y = 1\n?")])), "bad.rle: line 2:");
}

#[test]
fn one_of_several_patterns_is_chosen_by_path() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("two.zip");
    fs::write(&path, zip(&[("a.rle", "o!"), ("ships/b.rle", GLIDER_RLE)])).unwrap();
    let loader = Loader::default();
    assert_says(
        loader.open(&path),
        "2 patterns; open one as FILE.zip/NAME: \"a.rle\", \"ships/b.rle\"",
    );
    let chosen = loader.resolve(path.join("ships/b.rle").to_str().unwrap());
    assert_eq!(chosen.unwrap().world.pattern, glider_at(0, 0));
    assert_says(loader.open(&path.join("c.rle")), "the zip has no \"c.rle\"");
}

#[test]
fn rule_files_are_looked_for_inside_then_beside_then_in_each_folder() {
    let (home, first, second) = (tempdir().unwrap(), tempdir().unwrap(), tempdir().unwrap());
    let loader = Loader {
        rule_folders: vec![first.path().into(), second.path().into()],
        ..Loader::default()
    };
    let path = home.path().join("sand.rle");
    fs::write(&path, SAND).unwrap();
    assert_eq!(loader.open(&path).unwrap_err().kind(), ErrorKind::MissingRule);

    let with_states = |states: u16| FALL_RULE.replace("n_states:3", &format!("n_states:{states}"));
    for (folder, states) in [(&second, 3), (&first, 4), (&home, 5)] {
        fs::write(folder.path().join("Fall.rule"), with_states(states)).unwrap();
        assert_eq!(loader.open(&path).unwrap().world.rule.states(), states);
    }
    fs::write(&path, format!("{SAND}\n{}", with_states(6))).unwrap();
    assert_eq!(loader.open(&path).unwrap().world.rule.states(), 6);
}

#[test]
fn a_rule_name_cannot_lead_out_of_the_rule_folders() {
    let home = tempdir().unwrap();
    fs::create_dir(home.path().join("rules")).unwrap();
    fs::write(home.path().join("Fall.rule"), FALL_RULE).unwrap();
    let loader = Loader { rule_folders: vec![home.path().join("rules")], ..Loader::default() };
    for name in ["../Fall".into(), home.path().join("Fall").display().to_string()] {
        assert!(loader.read(SAND.replace("Fall", &name).as_bytes()).is_err());
    }
}

#[test]
fn pixels_live_unless_white_or_transparent() {
    let pixels = [[255, 255, 255, 255], [255, 254, 255, 255], [0, 0, 0, 0], [0, 0, 0, 1]];
    let colour = png(2, png::ColorType::Rgba, pixels.as_flattened());
    assert_eq!(document(&colour).world.pattern, Pattern::from_points([(1, 0), (1, 1)]));
    assert_says(read(&colour[..colour.len() / 2]), "image is damaged");

    let mut grey = [255; 80];
    (grey[33], grey[40]) = (0, 128);
    let grey = png(40, png::ColorType::Grayscale, &grey);
    assert_eq!(document(grey).world.pattern, Pattern::from_points([(33, 0), (0, 1)]));
}

#[test]
fn a_gif_gives_its_first_frame() {
    let mut encoder = gif::Encoder::new(Vec::new(), 3, 3, &[255, 255, 255, 0, 0, 0]).unwrap();
    for pixels in [[0, 1, 0, 0, 0, 1, 1, 1, 1], [1; 9]] {
        encoder.write_frame(&gif::Frame::from_indexed_pixels(3, 3, pixels, None)).unwrap();
    }
    assert_eq!(document(encoder.into_inner().unwrap()).world.pattern, glider_at(0, 0));
}

#[test]
fn a_vast_image_is_refused_from_its_header() {
    let mut bytes = Vec::new();
    let mut writer = png::Encoder::new(&mut bytes, 100_000, 100_000).write_header().unwrap();
    writer.write_chunk(png::chunk::IDAT, &[0; 8]).unwrap();
    drop(writer);
    assert_says(read(&bytes), "the image is too large");
}

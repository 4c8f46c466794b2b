//! Animated GIFs.

use std::borrow::Cow;

use lidka_engines::{Options, Stop};
use lidka_pattern::{BigUint, World};

use crate::bitmap::Bitmap;
use crate::storyboard::Storyboard;
use crate::{Error, Picture, Renderer, Theme, ages};

/// The most frames that a GIF may have.
pub const MOST_FRAMES: u32 = 10_000;
/// The most pixels in all of a GIF's frames together.
pub(crate) const MOST_PIXELS: u64 = 1 << 32;
/// With no size given, cells shrink below a pixel to keep the frames within this.
const LONGEST_USUAL_SIDE: f64 = 1024.0;

/// How to animate a picture. By default it loops on the pattern's period and follows a spaceship.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Film {
    pub frames: Option<u32>,
    /// Generations from one frame to the next.
    pub step: Option<BigUint>,
    /// How long each frame shows. A GIF counts in tens of milliseconds, and at least 20.
    pub delay_ms: u32,
}

impl Default for Film {
    fn default() -> Self {
        Self { frames: None, step: None, delay_ms: 100 }
    }
}

/// A looping GIF file of `world` as it runs.
pub fn gif(world: &World, picture: &Picture, film: &Film, stop: &Stop) -> Result<Vec<u8>, Error> {
    gif_with(world, picture, film, &Options::default(), stop)
}

/// As [`gif()`], with a choice of engine, threads and memory.
pub fn gif_with(
    world: &World,
    picture: &Picture,
    film: &Film,
    options: &Options,
    stop: &Stop,
) -> Result<Vec<u8>, Error> {
    let story = Storyboard::plan(world, picture, film, options, stop)?;
    let camera = picture.camera(&story.region, LONGEST_USUAL_SIDE)?;
    let (width, height) = camera.size();
    if u64::from(width) * u64::from(height) * u64::from(story.frames) > MOST_PIXELS {
        return Err(Error::TooLong);
    }
    // Ages and trails close only if the first frame remembers the end of the loop.
    let remembers = story.closes && picture.look.theme == Theme::Age;
    let lead_in = if remembers { ages::MEMORY.next_multiple_of(story.frames) } else { 0 };
    let delay = u16::try_from(film.delay_ms.div_ceil(10).max(2)).unwrap_or(u16::MAX);
    let (width, height) = (width as u16, height as u16);

    let (mut renderer, mut encoder) = (Renderer::default(), None);
    story.play(lead_in + story.frames, stop, |index, world| {
        let (cells, [x, y]) = story.drift_at(index);
        let mut camera = camera.clone();
        camera.shift(&cells, [x, y]);
        let bitmap = Bitmap::draw(&mut renderer, world, &camera, &picture.look);
        if index < lead_in {
            return Ok(());
        }
        let encoder = match &mut encoder {
            Some(encoder) => encoder,
            None => {
                let encoder =
                    encoder.insert(gif::Encoder::new(Vec::new(), width, height, &bitmap.rgb())?);
                encoder.set_repeat(gif::Repeat::Infinite)?;
                encoder
            }
        };
        let buffer = Cow::Owned(bitmap.pixels.values);
        Ok(encoder.write_frame(&gif::Frame {
            width,
            height,
            delay,
            buffer,
            ..gif::Frame::default()
        })?)
    })?;
    Ok(encoder.ok_or(Error::FrameCount)?.into_inner()?)
}

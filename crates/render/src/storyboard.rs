//! Which generations and cells a GIF shows, so that it loops and follows what moves.

use std::time::Duration;

use lidka_analysis::{Identity, Kind, identify_with, periodicity};
use lidka_engines::{Options, Stop, new_engine};
use lidka_pattern::{BigInt, BigPoint, BigRect, BigUint, World};
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};

use crate::camera::to_f64;
use crate::picture::widened;
use crate::{Error, Film, MOST_FRAMES, Picture};

/// The frames of a pattern that does not repeat.
const USUAL_FRAMES: u32 = 100;
/// A longer period is shown in longer steps, if it divides.
const LONGEST_USUAL_LOOP: u64 = 400;
/// Identifying a larger pattern would take longer than filming it, so it is only tried for a period.
const LARGEST_IDENTIFIED: u32 = 100_000;
/// A pattern that is not identified by then is taken not to repeat.
const TIME_TO_IDENTIFY: Duration = Duration::from_secs(5);
/// Cells around a gun or a puffer, in which to see what it sends out.
const ROOM_FOR_OUTPUT: u32 = 10;
/// How many periods a gun's stream may take to fill the picture.
const MOST_WARMING_PERIODS: u32 = 64;

pub(crate) struct Storyboard {
    options: Options,
    first: World,
    step: BigUint,
    pub frames: u32,
    /// The cells shown in the first frame.
    pub region: BigRect,
    /// Whether the frame after the last would be the first again.
    pub closes: bool,
    /// The view moves by `travel` cells in `period` generations.
    travel: BigPoint,
    period: u64,
}

impl Storyboard {
    pub fn plan(
        world: &World,
        picture: &Picture,
        film: &Film,
        options: &Options,
        stop: &Stop,
    ) -> Result<Self, Error> {
        if film.frames.is_some_and(|frames| !(1..=MOST_FRAMES).contains(&frames)) {
            return Err(Error::FrameCount);
        }
        if film.step.as_ref().is_some_and(Zero::is_zero) {
            return Err(Error::NoStep);
        }
        let Identity { kind, period, displacement, generation, .. } =
            behaviour(world, options, &stop.within(TIME_TO_IDENTIFY))?;
        let period = period.filter(|_| !matches!(kind, Kind::Dies | Kind::Settles));
        let moves = matches!(kind, Kind::Spaceship | Kind::Puffer);
        let (dx, dy) = displacement.filter(|_| moves).unwrap_or((0, 0));

        let step = film.step.clone().unwrap_or_else(|| match (film.frames, period) {
            (None, Some(period)) => usual_step(period).into(),
            _ => 1u8.into(),
        });
        let lap = period.and_then(|period| (period / BigUint::from(period).gcd(&step)).to_u32());
        let usual_frames = match (lap, generation) {
            (Some(lap @ ..=MOST_FRAMES), _) => lap,
            (_, Some(end)) if end >= world.generation => {
                let to_the_end = ((end - &world.generation).div_ceil(&step) + 1u8).to_u32();
                to_the_end
                    .filter(|&frames| u64::from(frames) <= LONGEST_USUAL_LOOP)
                    .unwrap_or(USUAL_FRAMES)
            }
            _ => USUAL_FRAMES,
        };
        let frames = film.frames.unwrap_or(usual_frames);
        let mut story = Self {
            options: options.clone(),
            first: world.clone(),
            step,
            frames,
            region: picture.region(&world.rule, None),
            closes: lap.is_some_and(|lap| frames.is_multiple_of(lap)),
            travel: BigPoint::new(dx, dy),
            period: period.unwrap_or(1),
        };
        let mut bounds = story.bounds(stop)?;
        if matches!(kind, Kind::Gun | Kind::Puffer) && film.frames.is_none() {
            bounds = bounds.map(|bounds| widened(&bounds, ROOM_FOR_OUTPUT));
            story.region = picture.region(&world.rule, bounds);
            story.warm_up(stop)?;
        } else {
            story.region = picture.region(&world.rule, bounds);
        }
        Ok(story)
    }

    /// Shows each of the first `frames` worlds to `show`, with its index.
    pub fn play(
        &self,
        frames: u32,
        stop: &Stop,
        show: impl FnMut(u32, &World) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.play_by(&self.step, frames, stop, show)
    }

    fn play_by(
        &self,
        step: &BigUint,
        frames: u32,
        stop: &Stop,
        mut show: impl FnMut(u32, &World) -> Result<(), Error>,
    ) -> Result<(), Error> {
        show(0, &self.first)?;
        let mut engine = new_engine(&self.options)?;
        engine.load(&self.first)?;
        for index in 1..frames {
            if stop.requested() || engine.advance(step, stop)? != *step {
                return Err(Error::Stopped);
            }
            show(index, &engine.snapshot()?)?;
        }
        Ok(())
    }

    /// How far the view has moved by a frame: whole cells, and the fractions left over.
    pub fn drift_at(&self, frame: u32) -> (BigPoint, [f64; 2]) {
        let generations = BigInt::from(&self.step * frame);
        let along = |travel: &BigInt| (travel * &generations).div_mod_floor(&self.period.into());
        let ((x, x_rest), (y, y_rest)) = (along(&self.travel.x), along(&self.travel.y));
        (BigPoint { x, y }, [x_rest, y_rest].map(|rest| to_f64(&rest) / self.period as f64))
    }

    /// The cells that any frame has, as seen by the moving view.
    fn bounds(&self, stop: &Stop) -> Result<Option<BigRect>, Error> {
        let mut all: Option<BigRect> = None;
        self.play(self.frames, stop, |index, world| {
            let seen =
                world.pattern.bounds().map(|bounds| bounds.shifted(&-&self.drift_at(index).0));
            all = all.take().into_iter().chain(seen).reduce(|all, seen| all.union(&seen));
            Ok(())
        })?;
        Ok(all)
    }

    /// Starts from the first period after which the picture repeats: when a gun's stream or a
    /// puffer's exhaust has reached the edge.
    fn warm_up(&mut self, stop: &Stop) -> Result<(), Error> {
        let mut laps: Vec<(World, BigRect)> = Vec::new();
        self.play_by(&self.period.into(), MOST_WARMING_PERIODS, stop, |_, world| {
            let region =
                laps.last().map_or(self.region.clone(), |(_, region)| region.shifted(&self.travel));
            laps.push((world.clone(), region));
            Ok(())
        })?;
        // What is just outside decides the frames in between.
        let seen = |(world, region): &(World, BigRect)| {
            world.pattern.clipped(&widened(region, ROOM_FOR_OUTPUT)).shifted(&-&region.top_left())
        };
        match laps.windows(2).find(|pair| seen(&pair[0]) == seen(&pair[1])) {
            Some(pair) => (self.first, self.region) = pair[0].clone(),
            None => self.closes = false,
        }
        Ok(())
    }
}

fn behaviour(world: &World, options: &Options, stop: &Stop) -> Result<Identity, Error> {
    if world.pattern.population() <= LARGEST_IDENTIFIED.into() {
        return Ok(identify_with(world, options, stop)?);
    }
    let motion = periodicity(world, USUAL_FRAMES.into(), stop).ok().flatten();
    Ok(motion.map_or_else(Identity::default, |motion| Identity {
        kind: if motion.travels() { Kind::Spaceship } else { Kind::Oscillator },
        period: Some(motion.period),
        displacement: Some((motion.dx, motion.dy)),
        ..Identity::default()
    }))
}

/// The step that divides `period` into the most frames that are not too many.
fn usual_step(period: u64) -> u64 {
    let frames =
        (1..=LONGEST_USUAL_LOOP.min(period)).rev().find(|&frames| period.is_multiple_of(frames));
    frames
        .filter(|&frames| frames * 8 > LONGEST_USUAL_LOOP.min(period))
        .map_or(1, |frames| period / frames)
}

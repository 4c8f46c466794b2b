//! Whether objects that are apart now will stay apart.

use hashbrown::HashMap;

use crate::catalogue::Object;
use crate::orbit::Orbit;

/// A box that moves at a steady speed and always holds an object. Each field is for x, then y.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Track {
    low: [f64; 2],
    high: [f64; 2],
    velocity: [f64; 2],
}

impl Track {
    pub fn of(orbit: &Orbit) -> Self {
        let velocity = [orbit.motion.dx, orbit.motion.dy]
            .map(|cells| cells as f64 / orbit.motion.period as f64);
        let mut track = Self { low: [f64::INFINITY; 2], high: [f64::NEG_INFINITY; 2], velocity };
        for (time, area) in orbit.phases.iter().filter_map(|phase| phase.bounds()).enumerate() {
            let (low, high) =
                ([area.left as f64, area.top as f64], [area.right as f64, area.bottom as f64]);
            track = track.hull(
                Self { low, high, velocity }.shifted(velocity.map(|speed| -speed * time as f64)),
            );
        }
        track
    }

    fn shifted(self, by: [f64; 2]) -> Self {
        let shift = |corner: [f64; 2]| [corner[0] + by[0], corner[1] + by[1]];
        Self { low: shift(self.low), high: shift(self.high), ..self }
    }

    /// The track that holds this one and another of the same velocity.
    fn hull(self, other: Self) -> Self {
        let low = [0, 1].map(|axis| self.low[axis].min(other.low[axis]));
        Self { low, high: [0, 1].map(|axis| self.high[axis].max(other.high[axis])), ..self }
    }

    /// The first time from now at which the boxes are at most `gap` apart.
    fn meets(&self, other: &Self, gap: f64) -> Option<f64> {
        let (mut from, mut until) = (0f64, f64::INFINITY);
        for axis in 0..2 {
            let speed = self.velocity[axis] - other.velocity[axis];
            let (least, most) =
                (other.low[axis] - gap - self.high[axis], other.high[axis] + gap - self.low[axis]);
            if speed != 0.0 {
                let (a, b) = (least / speed, most / speed);
                (from, until) = (from.max(a.min(b)), until.min(a.max(b)));
            } else if least > 0.0 || most < 0.0 {
                return None;
            }
        }
        (from <= until).then_some(from)
    }
}

/// The generations until two of the objects might come within `influence` of each other, if ever.
///
/// Objects that keep pace are taken to be apart for good. The others are judged by their boxes, so
/// a near miss counts as an encounter until it is over.
pub fn next_encounter(objects: &[Object], influence: i64) -> Option<u64> {
    let mut fleets = HashMap::<_, Vec<Track>>::new();
    for Object { form, x, y } in objects {
        let track = form.track.shifted([*x as f64, *y as f64]);
        fleets.entry(form.orbit.motion.velocity()).or_default().push(track);
    }
    let mut fleets: Vec<_> = fleets.into_values().collect();
    fleets.sort_by_key(Vec::len);
    // The half cell absorbs rounding.
    let gap = influence as f64 + 0.5;
    let mut soonest = None;
    for (index, fleet) in fleets.iter().enumerate() {
        let hull = fleet.iter().copied().reduce(Track::hull)?;
        let visitors =
            fleets[..index].iter().flatten().filter(|track| track.meets(&hull, gap).is_some());
        let times =
            visitors.flat_map(|visitor| fleet.iter().filter_map(|track| visitor.meets(track, gap)));
        soonest = times.map(|time| time as u64).chain(soonest).min();
    }
    soonest
}

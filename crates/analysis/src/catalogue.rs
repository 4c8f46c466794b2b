//! Turning clusters of cells into named objects, and remembering the answers.

use std::sync::Arc;

use hashbrown::HashMap;
use lidka_engines::Stop;
use lidka_rules::Rule;

use crate::apgcode::Coder;
use crate::encounter::Track;
use crate::orbit::Orbit;
use crate::shape::Shape;
use crate::split::split;
use crate::stepper::{Stepper, is_alike_after};
use crate::{Result, clusters};

/// The catalogue starts afresh at this many remembered cells, so a long search stays small.
const MAX_REMEMBERED_CELLS: u64 = 1 << 17;

/// An object in one phase and orientation.
#[derive(Debug)]
pub struct Form {
    pub apgcode: String,
    pub orbit: Orbit,
    pub(crate) track: Track,
}

/// A form whose cells count from a place.
#[derive(Clone, Debug)]
pub struct Object {
    pub form: Arc<Form>,
    pub x: i64,
    pub y: i64,
}

impl Object {
    /// Its cells `generations` from now, in either direction.
    pub fn cells_at(&self, generations: i64) -> Shape {
        self.form.orbit.at(generations).shifted(self.x, self.y)
    }

    pub(crate) fn population_at(&self, generations: i64) -> u64 {
        self.form.orbit.phase(generations).0.population()
    }
}

/// A pattern, taken apart.
#[derive(Debug, Default)]
pub struct Survey {
    pub objects: Vec<Object>,
    /// The clusters that were not seen to repeat.
    pub unknown: Vec<Shape>,
}

/// What a survey does on meeting a cluster that does not repeat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unknowns {
    /// It goes on to the others.
    List,
    /// It ends there, incomplete.
    Abandon,
}

struct Known {
    period: u64,
    objects: Vec<Object>,
}

/// The objects of one rule. Every shape that it is given must be at an even generation.
///
/// What it remembers never changes an answer.
pub struct Catalogue {
    stepper: Stepper,
    coder: Coder,
    known: HashMap<Shape, Known>,
    remembered_cells: u64,
}

impl Catalogue {
    pub fn new(rule: &Arc<Rule>, stop: &Stop) -> Self {
        let stepper = Stepper::new(rule, stop);
        Self { coder: Coder::new(&stepper), stepper, known: HashMap::new(), remembered_cells: 0 }
    }

    /// Cells up to this far apart have a neighbour in common.
    pub fn influence(&self) -> i64 {
        2 * self.stepper.reach()
    }

    /// Separates `live`, given every place that cells cover from now until `window` generations
    /// later. Clusters that keep apart for that long, and repeat within it, are objects.
    pub fn survey(
        &mut self,
        live: &Shape,
        envelope: &Shape,
        window: u64,
        unknowns: Unknowns,
    ) -> Result<Survey> {
        let mut survey = Survey::default();
        for cluster in clusters::within(live, envelope, self.influence()) {
            if !self.resolve(&cluster, window, &mut survey.objects)? {
                survey.unknown.push(cluster);
                if unknowns == Unknowns::Abandon {
                    break;
                }
            }
        }
        Ok(survey)
    }

    /// Whether `cluster`, left alone, repeats within `max_period`. If so, its objects are added.
    pub fn resolve(
        &mut self,
        cluster: &Shape,
        max_period: u64,
        objects: &mut Vec<Object>,
    ) -> Result<bool> {
        let Some(first) = cluster.cells().first() else { return Ok(true) };
        let odd = !is_alike_after(self.stepper.rule(), 0, first.x, first.y);
        let (x, y) = (first.x - i64::from(odd), first.y);
        let shape = cluster.clone().shifted(-x, -y);
        let mut place = |known: &Known| {
            let repeats = known.period <= max_period;
            let moved = |object: &Object| Object {
                form: Arc::clone(&object.form),
                x: object.x + x,
                y: object.y + y,
            };
            objects.extend(known.objects.iter().filter(|_| repeats).map(moved));
            repeats
        };
        if let Some(known) = self.known.get(&shape) {
            return Ok(place(known));
        }
        let Some(orbit) = Orbit::find(&mut self.stepper, shape.clone(), 0, max_period)? else {
            return Ok(false);
        };
        let cells = orbit.phases.iter().map(Shape::population).sum::<u64>();
        let known = Known { period: orbit.motion.period, objects: self.objects_in(orbit)? };
        place(&known);
        if self.remembered_cells > MAX_REMEMBERED_CELLS.max(4 * cells) {
            self.known.clear();
            self.remembered_cells = 0;
        }
        self.remembered_cells += if known.objects.len() == 1 { cells } else { shape.population() };
        self.known.insert(shape, known);
        Ok(true)
    }

    /// Whether a small cluster of `cells` that has some `restless` ones soon becomes two of itself.
    pub fn finds_replicator(&mut self, cells: &Shape, restless: &Shape) -> Result<bool> {
        const MAX_CELLS: u64 = 150;
        const TRIED: usize = 8;
        const GENERATIONS: u64 = 200;
        // In some phases a replicator is in several pieces.
        let mut clusters = clusters::within(cells, cells, 2 * self.influence());
        clusters.retain(|cluster| {
            cluster.population() <= MAX_CELLS && cluster.without(restless) != *cluster
        });
        // The ends of a line of replicators are the least disturbed.
        if clusters.len() > TRIED {
            clusters.drain(TRIED / 2..clusters.len() - TRIED / 2);
        }
        for cluster in &clusters {
            let mut later = cluster.clone();
            for generation in 0..GENERATIONS {
                later = self.stepper.step(&later, generation)?;
                if later.is_two_of(cluster) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    fn objects_in(&mut self, orbit: Orbit) -> Result<Vec<Object>> {
        let parts = split(&orbit, &mut self.stepper)?;
        if parts.len() == 1 {
            let apgcode = self.coder.code(&orbit, &mut self.stepper)?;
            let form = Arc::new(Form { apgcode, track: Track::of(&orbit), orbit });
            return Ok(vec![Object { form, x: 0, y: 0 }]);
        }
        let mut objects = Vec::new();
        for part in &parts {
            self.resolve(part, orbit.motion.period, &mut objects)?;
        }
        Ok(objects)
    }
}

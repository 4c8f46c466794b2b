//! Splitting pseudo-objects, such as two blocks side by side, into true ones.
//!
//! An island is a set of cells that are connected through space and time. Islands that are near
//! each other may need each other, as the halves of a table on table do, by preventing births.
//! The objects are the finest grouping of islands in which each group runs alone as it does in the
//! whole.

use crate::Result;
use crate::clusters::{Sets, label};
use crate::orbit::Orbit;
use crate::shape::Shape;
use crate::stepper::Stepper;

/// After this many guesses at which islands belong together, the best grouping so far stands.
const MAX_GUESSES: u32 = 2000;

/// The first phase of each object in `orbit`, which starts at an even generation.
pub(crate) fn split(orbit: &Orbit, stepper: &mut Stepper) -> Result<Vec<Shape>> {
    let islands = Islands::of(orbit, stepper.reach());
    let count = islands.phases[0].len();
    if count == 1 {
        return Ok(vec![orbit.phases[0].clone()]);
    }
    let mut search = Search { islands, stepper, best: vec![(0..count).collect()], guesses: 0 };
    search.explore(Grouping {
        members: (0..count).map(|island| vec![island]).collect(),
        group_of: (0..count).collect(),
        unchecked: (0..count).collect(),
        groups: count,
    })?;
    Ok(search.best.iter().map(|members| search.islands.cells(members, 0)).collect())
}

struct Islands<'a> {
    orbit: &'a Orbit,
    /// For each phase, the island of each of its cells.
    of_cell: Vec<Vec<usize>>,
    /// For each phase, the cells of each island.
    phases: Vec<Vec<Shape>>,
}

impl<'a> Islands<'a> {
    fn of(orbit: &'a Orbit, reach: i64) -> Self {
        // The cells of all phases are numbered in one sequence.
        let mut starts = vec![0];
        for phase in &orbit.phases {
            starts.push(starts[starts.len() - 1] + phase.cells().len());
        }
        let period = orbit.phases.len();
        let mut sets = Sets::new(starts[period]);
        for (time, phase) in orbit.phases.iter().enumerate() {
            let next = orbit.at(time as i64 + 1);
            let both = Shape::union([phase, &next]);
            let labels = label(&both, reach);
            let mut first_with_label = vec![None; labels.count];
            for (shape, start) in [(phase, starts[time]), (&next, starts[(time + 1) % period])] {
                for (number, index) in (start..).zip(shape.indices_in(&both)) {
                    sets.join(number, *first_with_label[labels.of[index]].get_or_insert(number));
                }
            }
        }
        let labels = sets.labels();
        let of_cell: Vec<_> =
            starts.windows(2).map(|ends| labels.of[ends[0]..ends[1]].to_vec()).collect();
        let parts =
            |(phase, of): (&Shape, &Vec<usize>)| phase.partition(of.iter().copied(), labels.count);
        Self { orbit, phases: orbit.phases.iter().zip(&of_cell).map(parts).collect(), of_cell }
    }

    /// The cells of some islands at a time from 0 to the period.
    fn cells(&self, members: &[usize], time: usize) -> Shape {
        let phase = &self.phases[time % self.phases.len()];
        let (_, dx, dy) = self.orbit.phase(time as i64);
        Shape::union(members.iter().map(|&island| &phase[island])).shifted(dx, dy)
    }
}

#[derive(Clone)]
struct Grouping {
    /// The islands of each group; empty once it has joined another.
    members: Vec<Vec<usize>>,
    group_of: Vec<usize>,
    unchecked: Vec<usize>,
    groups: usize,
}

impl Grouping {
    fn merge(&mut self, group: usize, other: usize) {
        for island in std::mem::take(&mut self.members[other]) {
            self.group_of[island] = group;
            self.members[group].push(island);
        }
        self.unchecked.push(group);
        self.groups -= 1;
    }
}

struct Search<'a> {
    islands: Islands<'a>,
    stepper: &'a mut Stepper,
    best: Vec<Vec<usize>>,
    guesses: u32,
}

impl Search<'_> {
    /// Merges groups until each runs alone, trying every choice where there are several.
    fn explore(&mut self, grouping: Grouping) -> Result<()> {
        let mut pending = vec![grouping];
        while let Some(mut grouping) = pending.pop() {
            while grouping.groups > self.best.len() {
                let Some(group) = grouping.unchecked.pop() else {
                    self.best = grouping
                        .members
                        .into_iter()
                        .filter(|members| !members.is_empty())
                        .collect();
                    break;
                };
                let helpers = self.helpers(&grouping, group)?;
                let Some((&first, others)) = helpers.split_first() else { continue };
                for &other in others.iter().take((MAX_GUESSES - self.guesses) as usize) {
                    self.guesses += 1;
                    let mut guess = grouping.clone();
                    guess.merge(group, other);
                    pending.push(guess);
                }
                grouping.merge(group, first);
            }
        }
        Ok(())
    }

    /// The groups of which `group` needs at least one; none if it runs alone.
    fn helpers(&mut self, grouping: &Grouping, group: usize) -> Result<Vec<usize>> {
        let members = &grouping.members[group];
        let reach = self.stepper.reach();
        for (time, whole) in self.islands.orbit.phases.iter().enumerate() {
            let alone = self.stepper.step(&self.islands.cells(members, time), time as u64)?;
            let groups_near = |(x, y)| {
                let groups = whole
                    .near(x, y, reach)
                    .map(|cell| grouping.group_of[self.islands.of_cell[time][cell]]);
                let mut groups: Vec<_> = groups.filter(|&other| other != group).collect();
                groups.sort_unstable();
                groups.dedup();
                groups
            };
            let expected = self.islands.cells(members, time + 1);
            if let Some(fewest) = alone.differences(&expected).map(groups_near).min_by_key(Vec::len)
            {
                return Ok(fewest);
            }
        }
        Ok(Vec::new())
    }
}

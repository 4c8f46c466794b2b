//! What a pattern leaves behind, and when.

use hashbrown::HashMap;
use lidka_engines::{Options, Stop};
use lidka_pattern::{BigPoint, BigRect, Pattern, World};
use lidka_rules::{Rule, Topology};

use crate::Result;
use crate::bounded::run_to_cycle;
use crate::catalogue::{Catalogue, Object};
use crate::growth::UNIDENTIFIED;
use crate::names::common_name;
use crate::objects::{Dissection, dissect};
use crate::run::{Run, first_that, plain, population};
use crate::settle::{Ash, Limits, settle};
use crate::shape::Shape;

/// The objects that a pattern has become.
#[derive(Clone, Debug)]
pub struct Census {
    /// If not, the entries are what there was when the run was given up, and include the things
    /// that were still growing or changing.
    pub settled: bool,
    /// The first generation at which the objects are all there is, or else the last one surveyed.
    /// The traces of a History rule are left out.
    pub world: World,
    /// The commonest first.
    pub entries: Vec<Entry>,
}

/// All the objects of one kind.
#[derive(Clone, Debug)]
pub struct Entry {
    pub apgcode: String,
    pub name: Option<String>,
    /// One of them, with its corner at (0, 0).
    pub pattern: Pattern,
    /// Where each lies in the census's world.
    pub places: Vec<BigRect>,
}

/// Runs `world` until it settles, and separates what is left as Catagolue does.
///
/// A pattern that never settles is given up after about a million generations, and sooner if it
/// is seen to grow for ever.
pub fn census(world: &World, stop: &Stop) -> Result<Census> {
    census_with(world, &Options::default(), stop)
}

/// As [`census`], with a choice of engine, threads and memory.
pub fn census_with(world: &World, options: &Options, stop: &Stop) -> Result<Census> {
    let world = plain(world);
    let Topology::Bounded(grid) = world.rule.topology() else {
        let ash = settle(
            &world,
            &mut Catalogue::new(&world.rule, stop),
            Limits::default(),
            options,
            stop,
        )?;
        let settled = ash.restless.is_empty();
        let (world, lag) =
            if settled { when_settled(&ash, options, stop)? } else { (ash.world, 0) };
        let others = ash.restless.iter().map(|(growth, cells)| (&*growth.apgcode, cells));
        return Ok(Census {
            settled,
            entries: entries(&world.rule, &ash.objects, lag, others, &ash.anchor),
            world,
        });
    };
    let ending = run_to_cycle(&world, grid, options, stop)?;
    let Dissection { survey, anchor, lag } = dissect(&ending.world, options, stop)?;
    let others = survey.unknown.iter().map(|cells| (UNIDENTIFIED, cells));
    let entries = entries(&world.rule, &survey.objects, lag, others, &anchor);
    Ok(Census { settled: ending.repeats, world: ending.world, entries })
}

/// The first world that is just the objects of settled `ash`, wound back, and how many generations
/// after the ash it comes: zero or fewer.
pub(crate) fn when_settled(ash: &Ash, options: &Options, stop: &Stop) -> Result<(World, i64)> {
    let is_settled = |elapsed: u64, pattern: &Pattern| {
        let lag = elapsed as i64 - ash.elapsed as i64;
        let cells = || ash.objects.iter().flat_map(|object| object.cells_at(lag).cells().to_vec());
        ash.objects.iter().map(|object| object.population_at(lag)).sum::<u64>()
            == population(pattern)
            && Pattern::from_cells(cells()).shifted(&ash.anchor) == *pattern
    };
    let late =
        ash.history.partition_point(|(elapsed, world)| !is_settled(*elapsed, &world.pattern));
    let late = late.min(ash.history.len() - 1);
    let world = match late.checked_sub(1) {
        None => ash.history[0].1.clone(),
        Some(early) => first_that(
            &mut Run::new(&ash.world, options, stop)?,
            ash.history[early].clone(),
            ash.history[late].clone(),
            |run| Ok(is_settled(run.elapsed(), &run.pattern()?)),
        )?,
    };
    let lag = i64::try_from(&ash.world.generation - &world.generation).unwrap_or(i64::MAX);
    Ok((world, -lag))
}

fn entries<'a>(
    rule: &Rule,
    objects: &'a [Object],
    lag: i64,
    others: impl Iterator<Item = (&'a str, &'a Shape)>,
    anchor: &BigPoint,
) -> Vec<Entry> {
    let objects = objects.iter().map(|object| (&*object.form.apgcode, object.cells_at(lag)));
    let mut entries = HashMap::new();
    for (apgcode, cells) in objects.chain(others.map(|(apgcode, cells)| (apgcode, cells.clone()))) {
        let Some(area) = cells.bounds() else { continue };
        let entry = entries.entry(apgcode).or_insert_with(|| Entry {
            apgcode: apgcode.into(),
            name: common_name(rule, apgcode),
            pattern: cells.to_pattern(&BigPoint::new(-area.left, -area.top)),
            places: Vec::new(),
        });
        entry.places.push(area.to_big(anchor));
    }
    let mut entries: Vec<_> = entries.into_values().collect();
    entries.sort_by(|a, b| {
        b.places.len().cmp(&a.places.len()).then_with(|| a.apgcode.cmp(&b.apgcode))
    });
    entries
}

//! The objects on a board as it is now, whether or not it has settled.

use lidka_engines::{Options, Stop};
use lidka_pattern::{BigPoint, BigRect, Cell, Pattern, World};
use lidka_rules::{Grid, Joins, Topology};

use crate::catalogue::{Catalogue, Object, Survey, Unknowns};
use crate::run::{Run, Window, anchor_for, plain, population};
use crate::settle::{Limits, check_size, settle};
use crate::shape::Shape;
use crate::{Result, clusters};

/// How long to watch, in turn. Short windows find things that are about to be disturbed, and long
/// ones find long periods.
const WINDOWS: [u64; 3] = [4, 32, 256];
/// The most cells to watch, summed over generations.
const BUDGET: u64 = 1 << 25;

/// The board, taken apart.
pub(crate) struct Dissection {
    pub survey: Survey,
    pub anchor: BigPoint,
    /// The generations since the survey's; the catalogue needs an even one.
    pub lag: i64,
}

/// Separates the objects of `world` without running it to its end.
///
/// Whatever does not repeat is given as clusters of cells that are about to interact.
pub fn components(world: &World, stop: &Stop) -> Result<Vec<Pattern>> {
    let world = plain(world);
    let Dissection { survey, anchor, lag } = dissect(&world, &Options::default(), stop)?;
    let live = Shape::of(&world.pattern, &anchor)?;
    let mut parts: Vec<_> = survey.objects.iter().map(|object| object.cells_at(lag)).collect();
    parts.retain(|part| part.cells().iter().all(|cell| live.get(cell.x, cell.y) == cell.state));
    if lag == 0 {
        parts.extend(survey.unknown);
    } else {
        let rest = live.without(&Shape::union(&parts));
        parts.extend(clusters::within(&rest, &rest, 2 * i64::from(world.rule.reach())));
    }
    Ok(parts.iter().map(|part| part.to_pattern(&anchor)).collect())
}

/// Takes each cell's object from the shortest window that explains it.
pub(crate) fn dissect(world: &World, options: &Options, stop: &Stop) -> Result<Dissection> {
    check_size(world)?;
    let anchor = anchor_for(&world.pattern);
    let mut run = Run::new(world, options, stop)?;
    let ahead = world.rule.alternates() && world.generation.bit(0);
    run.advance(ahead.into())?;
    let mut window = Window::open(&mut run, &anchor)?;
    let mut catalogue = Catalogue::new(&world.rule, stop);
    let wrap = Wrap::of(world, &anchor);
    let mut survey = Survey::default();
    for length in WINDOWS {
        window.extend(&mut run, length, BUDGET)?;
        let (live, envelope) = (wrap.unrolled(&window.live), wrap.unrolled(&window.envelope));
        let latest = catalogue.survey(&live, &envelope, window.length, Unknowns::List)?;
        survey = if length == WINDOWS[0] { latest } else { refined(survey, latest) };
        if survey.unknown.is_empty() || window.cost >= BUDGET {
            break;
        }
    }
    survey.objects.retain(|object| wrap.is_home(object.x, object.y));
    survey.unknown = survey
        .unknown
        .iter()
        .map(|cluster| cluster.filtered(|cell| wrap.is_home(cell.x, cell.y)))
        .collect();
    survey.unknown.retain(|cluster| cluster.population() > 0);
    Ok(Dissection { survey, anchor, lag: -i64::from(ahead) })
}

/// The objects of the longer window, and those of the shorter that it left unknown.
fn refined(shorter: Survey, mut longer: Survey) -> Survey {
    let unknown = Shape::union(&longer.unknown);
    let is_unknown = |cell: &Cell| unknown.get(cell.x, cell.y) != 0;
    let kept = shorter
        .objects
        .into_iter()
        .filter(|object| object.cells_at(0).cells().iter().all(is_unknown));
    longer.objects.extend(kept);
    let mut unknown: Vec<_> =
        shorter.unknown.iter().map(|cluster| cluster.filtered(is_unknown)).collect();
    unknown.retain(|cluster| cluster.population() > 0);
    Survey { objects: longer.objects, unknown }
}

/// A torus, which is unrolled a little so that objects across its seams are seen whole.
struct Wrap(Option<(Grid, i64, i64)>);

impl Wrap {
    const MARGIN: i64 = 128;

    fn of(world: &World, anchor: &BigPoint) -> Self {
        let Topology::Bounded(grid @ Grid { joins: Joins::Torus { .. }, .. }) =
            *world.rule.topology()
        else {
            return Self(None);
        };
        let (left, top) = grid.corner();
        Self((&BigPoint::new(left, top) - anchor).to_i64().map(|(left, top)| (grid, left, top)))
    }

    fn is_within(&self, margin: i64, x: i64, y: i64) -> bool {
        let fits = |offset: i64, side: u32| {
            side == 0 || (-margin..i64::from(side) + margin).contains(&offset)
        };
        self.0.is_none_or(|(grid, left, top)| {
            fits(x - left, grid.width) && fits(y - top, grid.height)
        })
    }

    fn is_home(&self, x: i64, y: i64) -> bool {
        self.is_within(0, x, y)
    }

    fn unrolled(&self, shape: &Shape) -> Shape {
        let Some((Grid { width, height, joins: Joins::Torus { shift_x, shift_y } }, ..)) = self.0
        else {
            return shape.clone();
        };
        let laps = (-1..=1).flat_map(|across| (-1..=1).map(move |down| (across, down)));
        let images = laps.flat_map(|(across, down)| {
            let dx = across * i64::from(width) - down * i64::from(shift_x);
            let dy = down * i64::from(height) - across * i64::from(shift_y);
            shape.cells().iter().map(move |cell| Cell { x: cell.x + dx, y: cell.y + dy, ..*cell })
        });
        Shape::new(images.filter(|cell| self.is_within(Self::MARGIN, cell.x, cell.y)).collect())
    }
}

/// The object at or beside `cell`, alone on the open plane, or `None` if nothing is there.
///
/// Part of a gun or puffer gives all of it, but a spaceship in its stream gives just that. Part of
/// something that does not repeat gives all the cells that it is about to interact with.
pub fn object_at(world: &World, cell: &BigPoint, stop: &Stop) -> Result<Option<World>> {
    const CLICK_SLACK: i64 = 2;
    const RADII: [i64; 3] = [128, 512, 2048];
    const MAX_POPULATION: u64 = 1 << 16;
    let anchor = BigPoint { x: &cell.x >> 1 << 1, y: &cell.y >> 1 << 1 };
    let (x, y) = (i64::from(cell.x.bit(0)), i64::from(cell.y.bit(0)));
    let around = |radius: i64| {
        let area =
            BigRect::spanning(&BigPoint::new(-radius, -radius), &BigPoint::new(radius, radius));
        let mut nearby = plain(&world.with_pattern(world.pattern.clipped(&area.shifted(&anchor))));
        nearby.rule = nearby.rule.with_topology(Topology::Open).into();
        nearby
    };
    let mut nearby = around(RADII[0]);
    let live = Shape::of(&nearby.pattern, &anchor)?;
    let close = live.near(x, y, CLICK_SLACK).map(|index| live.cells()[index]);
    let Some(seed) = close.min_by_key(|cell| (cell.x - x).pow(2) + (cell.y - y).pow(2)) else {
        return Ok(None);
    };

    let mut found = pick(&nearby, &anchor, seed, stop)?;
    for radii in RADII.windows(2) {
        let is_cut_off =
            found.cells().iter().any(|cell| cell.x.abs().max(cell.y.abs()) > radii[0] - 16);
        let wider = around(radii[1]);
        if !is_cut_off || population(&wider.pattern) > MAX_POPULATION {
            break;
        }
        nearby = wider;
        found = pick(&nearby, &anchor, seed, stop)?;
    }
    Ok(Some(nearby.with_pattern(found.to_pattern(&anchor))))
}

/// The cells that belong with `seed`.
fn pick(world: &World, anchor: &BigPoint, seed: Cell, stop: &Stop) -> Result<Shape> {
    let options = Options { threads: 1, ..Options::default() };
    let mut run = Run::new(world, &options, stop)?;
    let mut window = Window::open(&mut run, anchor)?;
    let mut catalogue = Catalogue::new(&world.rule, stop);
    let has_seed = |shape: &Shape| shape.get(seed.x, seed.y) != 0;
    let can_resolve = !(world.rule.alternates() && world.generation.bit(0));
    let (mut cluster, mut briefly) = (Shape::default(), None::<Object>);
    for length in WINDOWS {
        window.extend(&mut run, length, BUDGET)?;
        let clusters = clusters::within(&window.live, &window.envelope, catalogue.influence());
        cluster = clusters.into_iter().find(has_seed).unwrap_or_default();
        let mut objects = Vec::new();
        let repeats = can_resolve && catalogue.resolve(&cluster, window.length, &mut objects)?;
        briefly = objects.into_iter().find(|object| has_seed(&object.cells_at(0))).or(briefly);
        if let Some(object) = &briefly
            && (object.form.orbit.motion.travels() || (repeats && length == WINDOWS[2]))
        {
            return Ok(object.cells_at(0));
        }
    }
    let Some(object) = briefly else { return Ok(cluster) };
    // A block in a gun stands still between the bees' visits.
    let limits =
        Limits { generations: 1 << 13, growth: 1 << 13, first_look: 0, ..Limits::default() };
    let ash = settle(
        &world.with_pattern(cluster.to_pattern(anchor)),
        &mut catalogue,
        limits,
        &options,
        stop,
    )?;
    let is_part_of_growth = |(growth, cells): &(crate::growth::Growth, Shape)| {
        let seed_there = (anchor - &ash.anchor).to_i64().map(|(dx, dy)| (seed.x + dx, seed.y + dy));
        growth.period.is_some()
            && seed_there.is_some_and(|(x, y)| cells.near(x, y, 4).next().is_some())
    };
    Ok(if ash.restless.iter().any(is_part_of_growth) { cluster } else { object.cells_at(0) })
}

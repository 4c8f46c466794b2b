//! The `Pattern` class. Doc comments here become Python's docstrings.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::sync::Arc;

use lidka_formats::{Document, Format, Metadata};
use lidka_pattern::{BigInt, BigPoint, Combine, Pattern as Cells, Transform, World};
use lidka_render::Film;
use numpy::{PyArray1, PyArray2};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyString};

use crate::arguments::{
    Area, RuleArgument, Subscript, check_joinable, natural, rule_or_life, to_box, to_int,
};
use crate::errors::{PatternError, Result, bad_value};
use crate::jobs::{abandonable, is_small};
use crate::pictures::{Medium, styled};
use crate::stepping::{self, Choices};
use crate::{analysis, arrays, files};

type Object<'py> = Bound<'py, PyAny>;

/// Cells, with their rule and generation. x grows rightward and y downward.
///
/// `text` is the content of a pattern file in any format, or an apgcode. `rule` replaces the rule
/// that it names, or Life; it is a rule string or name, or the path of a `.rule` file.
///
/// Patterns are immutable, hashable and picklable. Two are equal if they have the same cells in the
/// same places and the same rule, whatever their generations.
///
/// >>> Pattern("bo$2bo$3o!").advance(4) == Pattern("bo$2bo$3o!").shift(1, 1)
/// True
#[pyclass(frozen, mapping, weakref, module = "lidka")]
pub struct Pattern {
    pub world: Arc<World>,
    /// A file's name and comments, which do not pass to patterns made from this one.
    pub metadata: Option<Box<Metadata>>,
}

impl From<World> for Pattern {
    fn from(world: World) -> Self {
        Self { world: world.into(), metadata: None }
    }
}

impl Pattern {
    /// Refuses states that the rule lacks, and warns of cells outside its grid as it drops them.
    pub fn checked(py: Python<'_>, world: World) -> Result<Self> {
        let (highest, rule) = (world.pattern.highest_state(), &world.rule);
        if u16::from(highest) >= rule.states() {
            let last = rule.states() - 1;
            let message = format!("state {highest} is not in {rule}, which has states 0 to {last}");
            return Err(PatternError::new_err(message).into());
        }
        Self::on_its_grid(py, world)
    }

    fn on_its_grid(py: Python<'_>, world: World) -> Result<Self> {
        let inside = world.clipped_to_grid();
        if !inside.pattern.is_same_tree(&world.pattern) {
            files::warn(py, &format!("cells outside the grid of {} were dropped", world.rule))?;
        }
        Ok(inside.into())
    }

    pub fn document(&self) -> Document {
        Document::new(
            World::clone(&self.world),
            self.metadata.as_deref().cloned().unwrap_or_default(),
        )
    }

    fn transformed(&self, py: Python<'_>, transform: Transform) -> Result<Self> {
        Self::on_its_grid(
            py,
            self.world.with_pattern(py.detach(|| self.world.pattern.transformed(transform))),
        )
    }

    /// Work on the cells of two patterns, which may take long if either is large.
    fn work_with<T: Send + 'static>(
        &self,
        py: Python<'_>,
        other: &Self,
        work: impl FnOnce(&Cells, &Cells) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (own, other) = (self.world.pattern.clone(), other.world.pattern.clone());
        abandonable(py, is_small(&own) && is_small(&other), move || work(&own, &other))
    }

    fn combined(&self, py: Python<'_>, other: &Self, how: Combine) -> Result<Self> {
        check_joinable(&self.world.pattern, &other.world.pattern)?;
        let cells = self.work_with(py, other, move |own, other| Ok(own.combine(other, how)))?;
        let world = self.world.with_pattern(cells);
        if self.world.rule == other.world.rule {
            Ok(world.into())
        } else {
            Self::checked(py, world)
        }
    }
}

#[pymethods]
impl Pattern {
    #[new]
    #[pyo3(signature = (text=None, rule=None), text_signature = "(text='', rule=None)")]
    fn new(py: Python<'_>, text: Option<&Object<'_>>, rule: Option<RuleArgument>) -> Result<Self> {
        let text = match text {
            None => &[],
            Some(text) if text.is_instance_of::<PyString>() => text.extract::<&str>()?.as_bytes(),
            Some(other) => other.extract::<&[u8]>().map_err(|_| {
                PyTypeError::new_err(
                    "text must be str or bytes; see also load, from_numpy and from_cells",
                )
            })?,
        };
        files::read(py, text, rule)
    }

    /// A pattern from a two-dimensional array of states, indexed `[y, x]`.
    ///
    /// Its first element lies at `corner`; by default at (0, 0), or centred on a bounded grid.
    #[staticmethod]
    #[pyo3(signature = (array, rule=None, *, corner=None))]
    fn from_numpy(
        array: &Object<'_>,
        rule: Option<RuleArgument>,
        corner: Option<[BigInt; 2]>,
    ) -> Result<Self> {
        let rule = rule_or_life(rule);
        let (cells, usual_corner) = arrays::from_states(array, &rule)?;
        let corner = corner.map_or(usual_corner, |[x, y]| BigPoint { x, y });
        Self::checked(array.py(), World::new(cells.shifted(&corner), rule))
    }

    /// A pattern from an array or any iterable of (x, y), or of (x, y, state).
    #[staticmethod]
    #[pyo3(signature = (cells, rule=None))]
    fn from_cells(cells: &Object<'_>, rule: Option<RuleArgument>) -> Result<Self> {
        Self::checked(cells.py(), World::new(arrays::from_cells(cells)?, rule_or_life(rule)))
    }

    /// The rule in its canonical spelling, with any bounded grid, as in `B3/S23:T64,64`.
    #[getter]
    fn rule(&self) -> String {
        self.world.rule.to_string()
    }

    /// How many generations it has run, including those that its file had.
    #[getter]
    fn generation<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        to_int(py, &self.world.generation)
    }

    /// The number of cells that are not in state 0.
    #[getter]
    fn population<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        to_int(py, &self.world.pattern.population())
    }

    /// The smallest `Box` that holds every cell, or `None` if there are none.
    #[getter]
    fn bbox<'py>(&self, py: Python<'py>) -> PyResult<Option<Object<'py>>> {
        self.world.pattern.bounds().map(|bounds| to_box(py, &bounds)).transpose()
    }

    /// The title in the file that it came from.
    #[getter]
    fn name(&self) -> Option<&str> {
        self.metadata.as_ref()?.name.as_deref()
    }

    /// The lines of comment in the file that it came from.
    #[getter]
    fn comments(&self) -> &[String] {
        self.metadata.as_ref().map_or(&[], |metadata| &metadata.comments)
    }

    /// The pattern so many generations later; any size of integer will do.
    ///
    /// `engine` is `auto`, `dense`, `tiles`, `hash` or `gpu`, and `memory` is in bytes. By default
    /// lidka picks the engine, and may use every core and half of the memory.
    #[pyo3(signature = (generations, *, engine="auto", threads=None, memory=None))]
    fn advance(
        &self,
        generations: &Object<'_>,
        engine: &str,
        threads: Option<i64>,
        memory: Option<i64>,
    ) -> Result<Self> {
        let (by, choices) =
            (natural("generations", generations)?, Choices::new(engine, threads, memory)?);
        Ok(Self {
            world: stepping::advance(generations.py(), &self.world, &by, choices)?,
            metadata: None,
        })
    }

    /// The population now and every `step` generations, up to and including `generations` from now.
    #[pyo3(signature = (generations, step=BigInt::from(1)), text_signature = "($self, generations, step=1)")]
    fn populations<'py>(
        &self,
        generations: &Object<'py>,
        step: BigInt,
    ) -> Result<Bound<'py, PyArray1<i64>>> {
        analysis::populations(
            generations.py(),
            &self.world,
            &natural("generations", generations)?,
            &step,
        )
    }

    /// The same cells under another rule.
    fn with_rule(&self, py: Python<'_>, rule: RuleArgument) -> Result<Self> {
        Self::checked(py, World { rule: rule.0, ..World::clone(&self.world) })
    }

    /// The same cells, counted as another generation.
    fn with_generation(&self, generation: &Object<'_>) -> Result<Self> {
        Ok(World { generation: natural("generation", generation)?, ..World::clone(&self.world) }
            .into())
    }

    /// The pattern moved right by `dx` and down by `dy`.
    fn shift(&self, py: Python<'_>, dx: BigInt, dy: BigInt) -> Result<Self> {
        Self::on_its_grid(
            py,
            self.world.with_pattern(self.world.pattern.shifted(&BigPoint::new(dx, dy))),
        )
    }

    /// The pattern moved so that its bounding box starts at (x, y).
    fn move_to(&self, py: Python<'_>, x: BigInt, y: BigInt) -> Result<Self> {
        let corner = self.world.pattern.bounds().map_or(BigPoint::ZERO, |bounds| bounds.top_left());
        self.shift(py, x - corner.x, y - corner.y)
    }

    /// The pattern with left and right swapped: x becomes -x.
    fn flip_x(&self, py: Python<'_>) -> Result<Self> {
        self.transformed(py, Transform::FlipX)
    }

    /// The pattern with top and bottom swapped: y becomes -y.
    fn flip_y(&self, py: Python<'_>) -> Result<Self> {
        self.transformed(py, Transform::FlipY)
    }

    /// The pattern with x and y swapped.
    fn transpose(&self, py: Python<'_>) -> Result<Self> {
        self.transformed(py, Transform::Transpose)
    }

    /// The pattern turned clockwise about cell (0, 0), by a multiple of 90 degrees.
    #[pyo3(signature = (degrees=90))]
    fn rotate(&self, py: Python<'_>, degrees: i64) -> Result<Self> {
        let transform = match degrees.rem_euclid(360) {
            0 => Transform::Identity,
            90 => Transform::RotateClockwise,
            180 => Transform::RotateHalf,
            270 => Transform::RotateAnticlockwise,
            _ => return Err(bad_value(format!("degrees must be a multiple of 90, not {degrees}"))),
        };
        self.transformed(py, transform)
    }

    /// Every (dx, dy) by which `needle` can be shifted to match, as an array in reading order.
    ///
    /// No other cell may lie within `margin` of a match. If `dead` is given, its cells are the
    /// places that must be empty instead.
    #[pyo3(signature = (needle, *, margin=1, dead=None))]
    fn find<'py>(
        &self,
        py: Python<'py>,
        needle: &Self,
        margin: i64,
        dead: Option<&Self>,
    ) -> Result<Bound<'py, PyArray2<i64>>> {
        let sought = analysis::needle(needle, margin, dead)?;
        let find = move |cells: &_, _: &_| Ok(lidka_analysis::find(cells, &sought)?);
        arrays::to_cells(py, &self.work_with(py, needle, find)?, false)
    }

    /// The pattern with each match of `needle` changed for `replacement`, shifted alike.
    ///
    /// Matches are as for `find`. With `any_orientation`, both are also tried flipped and turned.
    #[pyo3(signature = (needle, replacement, *, margin=1, dead=None, any_orientation=false))]
    fn replace(
        &self,
        py: Python<'_>,
        needle: &Self,
        replacement: &Self,
        margin: i64,
        dead: Option<&Self>,
        any_orientation: bool,
    ) -> Result<Self> {
        let needle = analysis::needle(needle, margin, dead)?;
        check_joinable(&needle.live, &replacement.world.pattern)?;
        let orientations =
            if any_orientation { &Transform::ALL[..] } else { &[Transform::Identity] };
        let cells = self.work_with(py, replacement, move |cells, replacement| {
            Ok(lidka_analysis::replace(cells, &needle, replacement, orientations)?)
        })?;
        Self::checked(py, self.world.with_pattern(cells))
    }

    /// What the pattern is, taken as a whole: an `Identity`.
    fn identify<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        analysis::identify(py, &self.world)
    }

    /// Run the pattern until it settles, and count what it leaves: a `Census`.
    fn census<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        analysis::census(py, &self.world)
    }

    /// The separate objects of this generation, each in its place.
    fn objects(&self, py: Python<'_>) -> Result<Vec<Self>> {
        analysis::objects(py, &self.world)
    }

    /// The states in `box` as an array of bytes, indexed `[y, x]`.
    ///
    /// By default the box is the whole of a finite grid, or else the bounding box.
    #[pyo3(signature = (r#box=None))]
    fn to_numpy<'py>(
        &self,
        py: Python<'py>,
        r#box: Option<Area>,
    ) -> Result<Bound<'py, PyArray2<u8>>> {
        arrays::to_states(py, &self.world, r#box.map(|area| area.0))
    }

    /// An array with a row of (x, y) for each cell, in reading order; with `states`, (x, y, state).
    #[pyo3(signature = (*, states=false))]
    fn to_cells<'py>(&self, py: Python<'py>, states: bool) -> Result<Bound<'py, PyArray2<i64>>> {
        arrays::to_cells(py, &self.world.pattern, states)
    }

    /// The text of a file: `rle`, `mc`, `cells`, `lif` (Life 1.06) or `life` (Life 1.05).
    #[pyo3(signature = (format="rle"))]
    fn to_text(&self, py: Python<'_>, format: &str) -> Result<String> {
        String::from_utf8(files::write(py, self, format.parse()?)?).map_err(bad_value)
    }

    /// Write a file in the format of its extension, as for `to_text` and with an optional `.gz`,
    /// or a picture: `.png`, `.svg` or `.gif`.
    fn save(&self, py: Python<'_>, path: PathBuf) -> Result<()> {
        files::save(py, self, &path)
    }

    /// A still `Image`, in `png` or `svg`.
    ///
    /// Its style takes `cell_size` and `size` in pixels, the `box` to show, `dark`, `grid`, and
    /// `theme`: `classic`, `ink`, `age` or `colour-safe`.
    #[pyo3(signature = (format="png", **style))]
    fn picture<'py>(
        &self,
        py: Python<'py>,
        format: &str,
        style: Option<&Bound<'py, PyDict>>,
    ) -> Result<Object<'py>> {
        let medium = Medium::named(format)
            .ok_or_else(|| bad_value(format!("format must be png or svg, not {format:?}")))?;
        medium.image(py, &self.world, &styled(&self.world, style)?)
    }

    /// An animated `Image`, which by default loops on the period and follows a spaceship.
    ///
    /// `step` is the generations between frames. The style is as for `picture`.
    #[pyo3(signature = (frames=None, *, step=None, delay_ms=100, **style))]
    fn animate<'py>(
        &self,
        py: Python<'py>,
        frames: Option<u32>,
        step: Option<&Object<'py>>,
        delay_ms: u32,
        style: Option<&Bound<'py, PyDict>>,
    ) -> Result<Object<'py>> {
        let step = step.map(|step| natural("step", step)).transpose()?;
        Medium::Gif(Film { frames, step, delay_ms }).image(
            py,
            &self.world,
            &styled(&self.world, style)?,
        )
    }

    /// Serve lidka's page on this pattern, and return its `Board` at once.
    ///
    /// A notebook shows the page in place; elsewhere a browser opens, unless `browser` says
    /// otherwise. The page lasts until the board is closed or Python exits: see `Board.wait`.
    #[pyo3(signature = (*, port=0, browser=None))]
    fn view<'py>(
        this: &Bound<'py, Self>,
        port: u16,
        browser: Option<bool>,
    ) -> PyResult<Object<'py>> {
        this.py().import("lidka._board")?.call_method1("view", (this, port, browser))
    }

    fn __getitem__<'py>(&self, key: &Object<'py>) -> Result<Object<'py>> {
        let (py, cells) = (key.py(), &self.world.pattern);
        Ok(match Subscript::new(key, || cells.bounds())? {
            Subscript::Cell(cell) => cells.get(&cell).into_bound_py_any(py)?,
            Subscript::Area(area) => {
                Self::from(self.world.with_pattern(py.detach(|| cells.clipped(&area))))
                    .into_bound_py_any(py)?
            }
        })
    }

    fn __contains__(&self, cell: [BigInt; 2]) -> bool {
        let [x, y] = cell;
        self.world.pattern.get(&BigPoint { x, y }) != 0
    }

    fn __or__(&self, py: Python<'_>, other: &Self) -> Result<Self> {
        self.combined(py, other, Combine::Or)
    }

    fn __and__(&self, py: Python<'_>, other: &Self) -> Result<Self> {
        self.combined(py, other, Combine::And)
    }

    fn __xor__(&self, py: Python<'_>, other: &Self) -> Result<Self> {
        self.combined(py, other, Combine::Xor)
    }

    fn __sub__(&self, py: Python<'_>, other: &Self) -> Result<Self> {
        self.combined(py, other, Combine::Subtract)
    }

    fn __le__(&self, py: Python<'_>, other: &Self) -> Result<bool> {
        self.work_with(py, other, |own, other| Ok(own.combine(other, Combine::Subtract).is_empty()))
    }

    fn __ge__(&self, py: Python<'_>, other: &Self) -> Result<bool> {
        other.__le__(py, self)
    }

    fn __eq__(&self, py: Python<'_>, other: &Self) -> Result<bool> {
        let (a, b) = (&self.world, &other.world);
        Ok(a.rule == b.rule
            && a.pattern.bounds() == b.pattern.bounds()
            && self.work_with(py, other, |own, other| Ok(own == other))?)
    }

    fn __hash__(&self, py: Python<'_>) -> Result<u64> {
        self.work_with(py, self, |cells, _| {
            let mut hasher = DefaultHasher::new();
            cells.hash(&mut hasher);
            Ok(hasher.finish())
        })
    }

    fn __bool__(&self) -> bool {
        !self.world.pattern.is_empty()
    }

    fn __repr__(&self) -> String {
        let World { pattern, rule, generation } = &*self.world;
        let place = pattern
            .bounds()
            .map(|it| format!(" in {} x {} from ({}, {})", it.width, it.height, it.x, it.y));
        let (population, place) = (pattern.population(), place.unwrap_or_default());
        format!("<lidka.Pattern: population {population}{place}, {rule}, generation {generation}>")
    }

    fn _repr_png_<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyBytes>> {
        Ok(PyBytes::new(py, &Medium::Png.render(py, &self.world, &styled(&self.world, None)?)?))
    }

    fn __reduce__<'py>(
        &self,
        py: Python<'py>,
    ) -> Result<(Object<'py>, (u32, Bound<'py, PyBytes>))> {
        let macrocell = PyBytes::new(py, &files::write(py, self, Format::Macrocell)?);
        Ok((py.import("lidka._lidka")?.getattr("_unpickle")?, (files::PICKLE_VERSION, macrocell)))
    }
}

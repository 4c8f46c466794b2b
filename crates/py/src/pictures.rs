//! Still and moving pictures of a pattern.

use std::path::Path;

use lidka_pattern::World;
use lidka_render::{Film, Look, Picture};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};

use crate::arguments::{Area, value_class};
use crate::errors::{Result, bad_value};
use crate::jobs;

#[derive(Clone)]
pub enum Medium {
    Png,
    Svg,
    Gif(Film),
}

impl Medium {
    pub fn named(extension: &str) -> Option<Self> {
        match extension.to_ascii_lowercase().as_str() {
            "png" => Some(Self::Png),
            "svg" => Some(Self::Svg),
            "gif" => Some(Self::Gif(Film::default())),
            _ => None,
        }
    }

    pub fn of_path(path: &Path) -> Option<Self> {
        Self::named(path.extension()?.to_str()?)
    }

    /// The bytes of a file that shows `world`.
    pub fn render(&self, py: Python<'_>, world: &World, picture: &Picture) -> Result<Vec<u8>> {
        match self {
            Self::Png => Ok(py.detach(|| lidka_render::png(world, picture))?),
            Self::Svg => Ok(py.detach(|| lidka_render::svg(world, picture))?),
            Self::Gif(film) => jobs::interruptible(py, "Animating", |stop| {
                Ok(lidka_render::gif(world, picture, film, stop)?)
            }),
        }
    }

    /// A `lidka.Image` of `world`.
    pub fn image<'py>(
        &self,
        py: Python<'py>,
        world: &World,
        picture: &Picture,
    ) -> Result<Bound<'py, PyAny>> {
        let media_type = match self {
            Self::Png => "image/png",
            Self::Svg => "image/svg+xml",
            Self::Gif(_) => "image/gif",
        };
        let data = PyBytes::new(py, &self.render(py, world, picture)?);
        Ok(value_class(py, "Image")?.call1((data, media_type))?)
    }
}

/// How `world` is shown, given the keywords of `Style` in `lidka/_lidka.pyi`.
pub fn styled(world: &World, style: Option<&Bound<'_, PyDict>>) -> Result<Picture> {
    let look = Look { dark: false, ..Look::default() };
    let mut picture = Picture { look, hexagonal: world.rule.is_hexagonal(), ..Picture::default() };
    for (keyword, value) in style.into_iter().flatten() {
        match keyword.to_string().as_str() {
            "cell_size" => picture.cell_size = value.extract()?,
            "size" => picture.size = value.extract()?,
            "box" => picture.region = value.extract::<Option<Area>>()?.map(|area| area.0),
            "dark" => picture.look.dark = value.extract()?,
            "grid" => picture.look.grid = value.extract()?,
            "theme" => {
                let theme = serde_json::from_value(value.extract::<String>()?.into());
                picture.look.theme = theme.map_err(|error| bad_value(format!("theme: {error}")))?;
            }
            other => {
                return Err(
                    PyTypeError::new_err(format!("unexpected keyword argument '{other}'")).into()
                );
            }
        }
    }
    Ok(picture)
}

//! An engine for large bounded boards that runs on any GPU, through wgpu.
//!
//! Give [`Gpu`] to the engines' options. The automatic choice then tries it where there is real
//! hardware, and [`EngineChoice::Gpu`](lidka_engines::EngineChoice) insists on it.
//!
//! ```
//! use std::sync::Arc;
//!
//! use lidka_engines::{Options, Stop, new_engine};
//! use lidka_pattern::{Pattern, World};
//! use lidka_rules::Rule;
//!
//! let options = Options { accelerator: Some(Arc::new(lidka_gpu::Gpu::default())), ..Options::default() };
//! let r_pentomino = Pattern::from_points([(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)]);
//! let mut engine = new_engine(&options)?;
//! engine.load(&World::new(r_pentomino, "B3/S23:T1024,1024".parse::<Rule>()?))?;
//! engine.advance(&1103u32.into(), &Stop::new())?;
//! assert_eq!(engine.population()?, 116u32.into());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod board;
mod device;
mod engine;
mod layout;
mod logic;
#[cfg(test)]
mod tests;

use std::sync::OnceLock;

use lidka_engines::{Accelerator, Engine, EngineError, Options};

use crate::board::Room;
use crate::device::Device;
use crate::engine::GpuEngine;

const NAME: &str = "gpu";

/// Makes engines on the machine's best adapter. No driver is loaded until one is needed.
#[derive(Debug, Default)]
pub struct Gpu {
    adapter: OnceLock<Result<wgpu::Adapter, wgpu::RequestAdapterError>>,
}

impl Gpu {
    /// The adapter's name and kind, for reports.
    pub fn describe(&self) -> Result<String, EngineError> {
        let info = self.adapter()?.get_info();
        Ok(format!("{} ({:?}, {})", info.name, info.device_type, info.backend))
    }

    fn adapter(&self) -> Result<&wgpu::Adapter, EngineError> {
        self.adapter.get_or_init(device::find_adapter).as_ref().map_err(|error| {
            unsupported(format!(
                "no GPU with a Vulkan, Metal or DirectX 12 driver was found ({error})"
            ))
        })
    }
}

impl Accelerator for Gpu {
    fn new_engine(
        &self,
        options: &Options,
        hardware_only: bool,
    ) -> Result<Box<dyn Engine>, EngineError> {
        let adapter = self.adapter()?;
        let info = adapter.get_info();
        if hardware_only && info.device_type == wgpu::DeviceType::Cpu {
            return Err(unsupported(format!("{} only imitates a GPU in software", info.name)));
        }
        let device = Device::open(adapter)
            .map_err(|error| unsupported(format!("{} could not be opened: {error}", info.name)))?;
        let room = Room { band_bytes: layout::BAND_BYTES, total_bytes: options.memory as u64 };
        Ok(Box::new(GpuEngine::new(device, room)))
    }
}

fn unsupported(reason: impl Into<String>) -> EngineError {
    EngineError::unsupported(NAME, reason)
}

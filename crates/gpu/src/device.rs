//! The connection to an adapter, and the few things that the engine does with it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};

use lidka_engines::EngineError;

use crate::layout;

/// A PCI vendor number.
const NVIDIA: u32 = 0x10DE;

/// The fastest adapter there is. wgpu's `WGPU_BACKEND` and `WGPU_POWER_PREF` variables apply.
pub(crate) fn find_adapter() -> Result<wgpu::Adapter, wgpu::RequestAdapterError> {
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let power_preference =
        wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
    let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
    pollster::block_on(instance.request_adapter(&options))
}

#[derive(Clone, Debug)]
pub(crate) struct Device {
    pub wgpu: wgpu::Device,
    pub queue: wgpu::Queue,
    /// Whether any function of three inputs is one instruction, as with NVIDIA's `LOP3`.
    pub three_input_gates: bool,
    /// The first thing to have gone wrong, after which nothing on the device is trusted.
    fault: Arc<OnceLock<String>>,
}

impl Device {
    pub fn open(adapter: &wgpu::Adapter) -> Result<Self, wgpu::RequestDeviceError> {
        let (wgpu, queue) = pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
            label: Some("lidka"),
            required_limits: wgpu::Limits::downlevel_defaults(),
            ..Default::default()
        }))?;
        let fault = Arc::new(OnceLock::new());
        let on_loss = Arc::clone(&fault);
        wgpu.set_device_lost_callback(move |reason, message| {
            on_loss.get_or_init(|| format!("{reason:?} {message}").trim_end().to_owned());
        });
        let on_error = Arc::clone(&fault);
        wgpu.on_uncaptured_error(Arc::new(move |error| {
            on_error.get_or_init(|| error.to_string());
        }));
        Ok(Self { wgpu, queue, three_input_gates: adapter.get_info().vendor == NVIDIA, fault })
    }

    /// Compiles the `main` of `source`, which may use everything in `band.wgsl`.
    pub fn pipeline(&self, label: &str, source: &str) -> wgpu::ComputePipeline {
        let source = layout::wgsl_constants() + include_str!("shaders/band.wgsl") + source;
        let module = self.wgpu.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some(label),
            source: wgpu::ShaderSource::Wgsl(source.into()),
        });
        self.wgpu.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(label),
            layout: None,
            module: &module,
            entry_point: Some("main"),
            compilation_options: wgpu::PipelineCompilationOptions::default(),
            cache: None,
        })
    }

    pub fn uniform(&self, value: &impl bytemuck::Pod) -> wgpu::Buffer {
        let bytes = bytemuck::bytes_of(value);
        let buffer = self.buffer(bytes.len() as u64, wgpu::BufferUsages::UNIFORM);
        self.queue.write_buffer(&buffer, 0, bytes);
        buffer
    }

    /// A buffer of zeros for shaders to read and write.
    pub fn storage(&self, bytes: u64) -> wgpu::Buffer {
        self.buffer(bytes, wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC)
    }

    /// Like [`Device::storage`], but `None` if the device has no room.
    pub fn storage_if_room(&self, bytes: u64) -> Option<wgpu::Buffer> {
        let scope = self.wgpu.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        let buffer = self.storage(bytes);
        pollster::block_on(scope.pop()).is_none().then_some(buffer)
    }

    fn buffer(&self, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.wgpu.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage: usage | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        })
    }

    /// Prepares to run `pipeline` with `buffers` as its bindings, in order.
    pub fn dispatch(
        &self,
        pipeline: &wgpu::ComputePipeline,
        buffers: &[&wgpu::Buffer],
        groups: [u32; 2],
    ) -> Dispatch {
        let entries: Vec<_> = (0..)
            .zip(buffers)
            .map(|(binding, buffer)| wgpu::BindGroupEntry {
                binding,
                resource: buffer.as_entire_binding(),
            })
            .collect();
        let bindings = self.wgpu.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &entries,
        });
        Dispatch { pipeline: pipeline.clone(), bindings, groups }
    }

    /// Starts `dispatches`, each of which sees what the earlier ones wrote.
    pub fn submit<'a>(
        &self,
        dispatches: impl IntoIterator<Item = &'a Dispatch>,
    ) -> wgpu::SubmissionIndex {
        let mut encoder = self.wgpu.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        for Dispatch { pipeline, bindings, groups: [x, y] } in dispatches {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, bindings, &[]);
            pass.dispatch_workgroups(*x, *y, 1);
        }
        drop(pass);
        self.queue.submit([encoder.finish()])
    }

    /// Waits for one submission, or for all of them.
    pub fn wait(&self, submission_index: Option<wgpu::SubmissionIndex>) -> Result<(), EngineError> {
        self.check()?;
        // wgpu panics here, instead of returning an error, if the driver reports the device lost.
        let wait = || self.wgpu.poll(wgpu::PollType::Wait { submission_index, timeout: None });
        let outcome = catch_unwind(AssertUnwindSafe(wait));
        self.check()?;
        match outcome {
            Ok(Ok(_)) => Ok(()),
            Ok(Err(error)) => Err(self.fail(error.to_string())),
            Err(_) => Err(self.fail("the driver stopped answering".into())),
        }
    }

    /// Copies `buffer` off the device and shows its words to `view`.
    pub fn read<T>(
        &self,
        buffer: &wgpu::Buffer,
        view: impl FnOnce(&[u32]) -> T,
    ) -> Result<T, EngineError> {
        let copy = self.buffer(buffer.size(), wgpu::BufferUsages::MAP_READ);
        let mut encoder = self.wgpu.create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(buffer, 0, &copy, 0, None);
        self.queue.submit([encoder.finish()]);
        // A failure to map shows again when the range is asked for.
        copy.map_async(wgpu::MapMode::Read, .., |_| ());
        self.wait(None)?;
        let bytes = copy.get_mapped_range(..).map_err(|error| self.fail(error.to_string()))?;
        Ok(view(bytemuck::cast_slice(&bytes)))
    }

    pub fn check(&self) -> Result<(), EngineError> {
        self.fault.get().map_or(Ok(()), |fault| Err(EngineError::DeviceLost(fault.clone())))
    }

    fn fail(&self, fault: String) -> EngineError {
        EngineError::DeviceLost(self.fault.get_or_init(|| fault).clone())
    }
}

/// A shader with its buffers and its number of workgroups.
pub(crate) struct Dispatch {
    pipeline: wgpu::ComputePipeline,
    bindings: wgpu::BindGroup,
    groups: [u32; 2],
}

//! How engines are chosen, and what they may use.

use std::fmt::Debug;
use std::num::NonZero;
use std::str::FromStr;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use hashbrown::HashMap;
use lidka_kernel::Isa;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{Engine, EngineError};

/// Settings for [`new_engine`](crate::new_engine). None of them changes a result.
#[derive(Clone, Debug)]
pub struct Options {
    pub engine: EngineChoice,
    /// At least 1. The default is every core.
    pub threads: usize,
    /// In bytes. The default is half of the machine's memory, or of the container's.
    pub memory: usize,
    pub isa: Isa,
    pub accelerator: Option<Arc<dyn Accelerator>>,
}

impl Default for Options {
    fn default() -> Self {
        static MACHINE: LazyLock<(usize, usize)> = LazyLock::new(|| {
            (std::thread::available_parallelism().map_or(1, NonZero::get), machine_memory() / 2)
        });
        let (threads, memory) = *MACHINE;
        Self { engine: EngineChoice::Auto, threads, memory, isa: Isa::best(), accelerator: None }
    }
}

impl Options {
    /// What an engine that stores every cell may take. A snapshot needs about as much again.
    pub(crate) fn memory_for_cells(&self) -> usize {
        self.memory / 2
    }

    /// The process's pool of this many threads, started on first use; `None` for one thread, or
    /// if the system has no more to give.
    pub fn pool(&self) -> Option<Arc<ThreadPool>> {
        type Pools = HashMap<(u32, usize), Option<Arc<ThreadPool>>>;
        static POOLS: LazyLock<Mutex<Pools>> = LazyLock::new(Mutex::default);
        if self.threads < 2 {
            return None;
        }
        let builder = ThreadPoolBuilder::new()
            .num_threads(self.threads)
            .thread_name(|n| format!("lidka-worker-{n}"));
        let mut pools = POOLS.lock().unwrap_or_else(PoisonError::into_inner);
        // A forked child inherits the map but none of the threads, hence the process id.
        pools
            .entry((std::process::id(), self.threads))
            .or_insert_with(|| builder.build().ok().map(Arc::new))
            .clone()
    }
}

fn machine_memory() -> usize {
    const IF_UNKNOWN: u64 = 4 << 30;
    let total = sysinfo::System::new().map_or(0, |mut system| {
        system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
        system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory)
    });
    usize::try_from(if total == 0 { IF_UNKNOWN } else { total }).unwrap_or(usize::MAX)
}

/// Which engine to use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum EngineChoice {
    /// Measures the others during the run and uses the fastest.
    #[default]
    Auto,
    Dense,
    Tiles,
    Hash,
    Gpu,
}

impl EngineChoice {
    pub const ALL: [Self; 5] = [Self::Auto, Self::Dense, Self::Tiles, Self::Hash, Self::Gpu];

    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Dense => "dense",
            Self::Tiles => "tiles",
            Self::Hash => "hash",
            Self::Gpu => "gpu",
        }
    }
}

impl FromStr for EngineChoice {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::ALL.into_iter().find(|choice| choice.name() == name).ok_or_else(|| {
            format!(
                "there is no engine called {name:?}; choose from {}",
                Self::ALL.map(Self::name).join(", ")
            )
        })
    }
}

/// Makes engines that run on a GPU.
pub trait Accelerator: Debug + Send + Sync {
    /// An engine on the best adapter; with `hardware_only`, never on a software one.
    fn new_engine(
        &self,
        options: &Options,
        hardware_only: bool,
    ) -> Result<Box<dyn Engine>, EngineError>;
}
